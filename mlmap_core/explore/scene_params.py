"""The frozen settings of an explorer."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NoReturn

Changes = Mapping[str, Any]


class Params(dict[str, Any]):
    """A read-only mapping whose entries are also attributes: `p["alpha"]` or `p.alpha`.

    It is a dict because Python unpacks those without `keys`, which a parameter may be called.
    """

    def __init__(self, values: Changes) -> None:
        super().__init__(values)
        self.__dict__.update(self)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"There is no parameter {name!r}; there are: {', '.join(self)}.")

    def __setattr__(self, name: str, value: Any = None) -> NoReturn:
        raise AttributeError(f"Parameters are read-only. Use the explorer's .set({name}=...).")

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("Parameters are read-only. Use the explorer's .set(...).")

    __setitem__ = __delitem__ = clear = pop = popitem = setdefault = update = _refuse

    def __or__(self, changes: Changes) -> Params:  # type: ignore[override]
        return Params({**self, **changes})

    __ior__ = __or__  # type: ignore[assignment]

    def __reduce__(self) -> tuple[Any, ...]:
        return Params, ({**self},)


def same(first: Any, second: Any) -> bool:
    """Whether two values are surely equal. Arrays and tables are so only to themselves."""
    try:
        return first is second or bool(first == second)
    except ValueError:
        return False

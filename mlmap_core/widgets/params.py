"""The frozen settings of an explorer."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any


class Params(Mapping[str, Any]):
    """A read-only mapping whose entries are also attributes: `p["alpha"]` or `p.alpha`."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self.__dict__.update(values)

    def __getitem__(self, name: str) -> Any:
        return self.__dict__[name]

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"There is no parameter {name!r}; there are: {', '.join(self)}.")

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(f"Parameters are read-only. Use the explorer's .set({name}=...).")

    def __iter__(self) -> Iterator[str]:
        return iter(self.__dict__)

    def __len__(self) -> int:
        return len(self.__dict__)

    def __or__(self, changes: Mapping[str, Any]) -> Params:
        return Params({**self, **changes})

    def __repr__(self) -> str:
        return repr(self.__dict__)

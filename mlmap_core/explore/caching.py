"""Results that a scene keeps until a parameter that they depend on changes."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

from .scene_params import Changes, Params, same

Method = TypeVar("Method", bound=Callable[..., Any])

KEPT = 2  # one for the settings at rest, and one for a frame that is fetched ahead


def cached(method: Method) -> Method:
    """Keep the result of `method(self, p, ...)` until a parameter that it has read changes."""

    @functools.wraps(method)
    def lookup(scene: Any, p: Params, /, *args: Any, **kwargs: Any) -> Any:
        results = vars(scene).setdefault("_cached", {}).setdefault(method, [])
        for index, (read, arguments, result) in enumerate(results):
            is_current = all(same(_peek(p, name), value) for name, value in read.items())
            if is_current and same(arguments, (args, kwargs)):
                results.insert(0, results.pop(index))
                for name in read:
                    p[name]  # a cached caller depends on these too
                return result
        watched = Watched(p)
        result = method(scene, cast(Params, watched), *args, **kwargs)
        results[:] = [(watched._read, (args, kwargs), result), *results][:KEPT]
        return result

    return cast(Any, lookup)


class Watched:
    """Parameters that note which of them are read."""

    def __init__(self, params: Params | Watched) -> None:
        self._params = params
        self._read: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        self._read[name] = value = self._params[name]
        return value

    def __getattr__(self, name: str) -> Any:
        return self[name] if name in self else getattr(self | {}, name)

    def __contains__(self, name: str) -> bool:
        return name in self._params

    def __iter__(self) -> Iterator[str]:
        return iter(self._params)

    def __or__(self, changes: Changes) -> Params:
        return Params({name: self[name] for name in self if name not in changes}) | changes


def _peek(p: Params | Watched, name: str) -> Any:
    while isinstance(p, Watched):
        p = p._params
    return p[name]

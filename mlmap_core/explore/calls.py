"""The call that made an explorer, and the call that would make it again as it is now."""

import ast
import inspect
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from mlmap_core.discovery import explorer_modules

from .scene_params import Params, same


class Maker(NamedTuple):
    """The function that users call, if any, and the data that it was given, as source text."""

    name: str
    function: Callable[..., Any] | None
    data: Mapping[str, str]

    @property
    def is_in_course(self) -> bool:
        module = explorer_modules().get(self.name)
        return self.function is not None and self.function.__module__ == module

    def defaults(self, params: Params) -> Params:
        """The function's own, and `params` for the rest."""
        arguments = inspect.signature(self.function).parameters.values() if self.function else ()
        given = [each for each in arguments if each.default is not each.empty]
        return params | {each.name: each.default for each in given if each.name in params}

    def call(self, params: Params, defaults: Params) -> str:
        if self.function is None:
            arguments = [f"{self.name}()", *(f"{name}={params[name]!r}" for name in params)]
            return f"mm.Explorer({', '.join(arguments)})"
        changed = {n: repr(params[n]) for n in params if not same(params[n], defaults[n])}
        arguments = [f"{name}={text}" for name, text in {**self.data, **changed}.items()]
        return f"{'explore.' * self.is_in_course}{self.name}({', '.join(arguments)})"


def is_literal(value: Any) -> bool:
    """Whether its `repr` can be read back without running any code."""
    try:
        return same(ast.literal_eval(repr(value)), value)
    except (ValueError, SyntaxError):
        return False

"""Where hidden tests run: in the student's kernel, but in a namespace of their own.

So a test's variables never replace a helper of hers, and her `sum = 0` never breaks a test.
"""

import builtins
from collections.abc import Sequence
from types import ModuleType
from typing import Any

import numpy as np
from IPython.core.getipython import get_ipython

from mlmap_core import practice
from mlmap_core.practice import values


def namespace_for_tests(key_source: str, answers: dict[str, Any]) -> dict[str, Any]:
    """The student's names, the key's functions as `KEY`, and the tools of a test."""
    key = ModuleType("key")
    exec(key_source, vars(key))
    hers = {name: value for name, value in answers.items() if name not in vars(builtins)}
    tools = {"np": np, "practice": practice, "Exercise": practice.Exercise}
    return hers | tools | {"KEY": key, "require_value": require_value}


def set_up_hidden_tests(key_source: str) -> None:
    """Define the cell magic `%%hidden_test`, with the notebook's variables as they are now."""
    shell: Any = get_ipython()
    namespace = namespace_for_tests(key_source, shell.user_ns)
    shell.register_magic_function(lambda _, test: exec(test, namespace), "cell", "hidden_test")


def require_value(
    name: str,
    value: Any,
    expected: Any,
    *,
    tolerance: float = 5e-3,
    margin: float = 0,
    mistakes: Sequence[tuple[Any, str]] = (),
) -> None:
    """Raise AssertionError unless the variable `name` is right. It never tells the answer.

    A number may be off by the share `tolerance`, which allows three digits, plus `margin`.
    `mistakes` pairs a wrong value with what to say of it. A set that is expected
    may be given as any collection, in any order.
    """
    value = values.bounded(value)

    def matches(other: Any) -> bool:
        if isinstance(other, set):
            is_collection = hasattr(value, "__len__") and getattr(value, "ndim", 1) == 1
            return (
                is_collection and len(value) == len(other) and all(x in list(value) for x in other)
            )
        if values.shape(other) is None or values.shape(value) != values.shape(other):
            return values.same(value, other, tolerance)
        return np.allclose(values.flatten(value), values.flatten(other), tolerance, margin + 1e-12)

    if matches(expected):
        return
    advice = [message for mistake, message in mistakes if matches(mistake)]
    if values.shape(expected) not in (None, values.shape(value)):
        advice.append(f"It should be {values.describe(expected)}.")
    raise AssertionError(
        " ".join([f"`{name}` is {values.show(value)}, which is not right.", *advice[:1]])
    )

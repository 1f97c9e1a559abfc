"""Comparing and showing the values that go into and come out of an exercise."""

import numbers
import re
import reprlib
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

MOST_ITEMS = 10**6
DEEPEST = 20
_SHORT = reprlib.Repr()  # it also survives a `__repr__` that raises
_SHORT.maxstring = _SHORT.maxother = 200


@dataclass(frozen=True)
class Unwieldy:
    """Stands in for a result that could not be compared or shown."""

    description: str

    def __repr__(self) -> str:
        return self.description


def bounded(value: Any) -> Any:
    """The value itself, if the other functions here can get to the end of it."""
    waiting, items = [(value, 0)], 0
    while waiting:
        part, depth = waiting.pop()
        if isinstance(part, int) and part.bit_length() > 1024:
            return Unwieldy("an integer of more than 300 digits")
        if depth > DEEPEST:
            kind = type(value).__name__
            return Unwieldy(f"a {kind} that contains itself, or is nested over {DEEPEST} deep")
        if isinstance(part, np.ndarray):
            size = part.size
            inner: Any = part.flat if part.dtype == object else ()
        elif isinstance(part, dict):
            size, inner = len(part), part.values()
        elif isinstance(part, Sequence | set) and not isinstance(part, str | bytes):
            size, inner = len(part), part
        else:
            continue
        items += size
        if items > MOST_ITEMS:
            return Unwieldy(f"more than {MOST_ITEMS:,} values")
        waiting += [(item, depth + 1) for item in inner]
    return value


def as_numbers(value: Any) -> np.ndarray | None:
    """A number, list or array as an array of floats. None for anything else."""
    try:
        array = np.asarray(value)
        is_numeric = array.dtype.kind in "biuf" or (
            array.dtype == object and all(isinstance(x, numbers.Number) for x in array.flat)
        )
        return array.astype(float) if is_numeric else None
    except (TypeError, ValueError, OverflowError):  # ragged, complex, or beyond a float
        return None


def flatten(value: Any) -> np.ndarray:
    """All the numbers in a value, even in a tuple of differently shaped arrays."""
    array = as_numbers(value)
    if array is not None:
        return array.ravel()
    if isinstance(value, tuple | list) and value:
        return np.concatenate([flatten(part) for part in value])
    return np.empty(0)


def shape(value: Any) -> tuple[Any, ...] | None:
    """An array's shape, or the shapes in a ragged tuple. None for what is not made of numbers."""
    array = as_numbers(value)
    if array is not None:
        return array.shape
    if isinstance(value, tuple | list):
        shapes = tuple(shape(part) for part in value)
        return None if None in shapes else shapes
    return None


def same(actual: Any, expected: Any, tolerance: float) -> bool:
    """Whether two values agree, whichever mixture of lists, tuples and arrays holds them."""
    if shape(expected) is not None:
        return shape(actual) == shape(expected) and np.allclose(
            flatten(actual), flatten(expected), tolerance, tolerance / 1000, equal_nan=True
        )
    if isinstance(expected, tuple | list):
        parts = actual.tolist() if isinstance(actual, np.ndarray) else actual
        return (
            isinstance(parts, tuple | list)
            and len(parts) == len(expected)
            and all(same(a, e, tolerance) for a, e in zip(parts, expected, strict=True))
        )
    if isinstance(expected, np.ndarray):
        return same(actual, expected.tolist(), tolerance)
    if isinstance(expected, dict):
        return (
            isinstance(actual, dict)
            and actual.keys() == expected.keys()
            and all(same(actual[key], expected[key], tolerance) for key in expected)
        )
    return isinstance(actual, type(expected)) and bool(actual == expected)


def describe(value: Any) -> str:
    """What kind of thing a value is, to finish the sentence "It returns ..."."""
    if isinstance(value, Unwieldy):
        return value.description
    if isinstance(value, tuple):
        parts = [describe(part) for part in value]
        if len(parts) > 1 and set(parts) == {"one number"}:
            return f"a tuple of {len(parts)} numbers"
        if not 1 <= len(parts) <= 3:
            return f"a tuple of length {len(parts)}"
        return f"a tuple ({', '.join(parts)})"
    array = as_numbers(value)
    if array is None:
        return "text" if isinstance(value, str) else f"a value of type `{type(value).__name__}`"
    return "one number" if array.ndim == 0 else f"an array of shape `{array.shape}`"


def show(value: Any, digits: int = 5) -> str:
    """A value in a few lines, rounded so that it reads the same on every machine."""
    if isinstance(value, tuple) and len(value) <= 40:
        parts = [show(part, digits) for part in value]
        separator = ",\n" if any("\n" in part for part in parts) else ", "
        return "(" + separator.join(parts).replace("\n", "\n ") + ")"
    if callable(value) and hasattr(value, "__name__"):
        return str(value.__name__)
    array = as_numbers(value)
    if array is None or isinstance(value, bool):
        return re.sub(r" at 0x[0-9a-fA-F]+", "", _SHORT.repr(value))[:300]
    return np.array2string(
        array.astype(bool) if np.asarray(value).dtype == bool else array,
        separator=", ",
        formatter={"float_kind": lambda x: f"{x + 0.0:.{digits}g}", "bool": str},
        threshold=40,
        max_line_width=sys.maxsize,
    )

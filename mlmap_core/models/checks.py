"""Checks on arguments, each with an error that names the argument and the cause."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlmap_core.numerics import Array as Array

Seed = int | np.random.Generator | None


def numeric(name: str, values: ArrayLike) -> Array:
    """A copy of `values` as floats."""
    try:
        array = np.array(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be numeric: {error}") from None
    if isinstance(values, str):
        raise ValueError(f"{name} must be numeric, but is the text {values!r}.")
    return array


def finite(name: str, values: ArrayLike, ndim: int | None = None) -> Array:
    """A copy of `values` as floats, none of them NaN or infinite."""
    array = numeric(name, values)
    if ndim is not None and array.ndim != ndim:
        expected = "a single number" if ndim == 0 else "a flat list of numbers"
        raise ValueError(f"{name} must be {expected}, but has shape {array.shape}.")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite, but contains NaN or infinity.")
    return array


def non_negative(name: str, values: ArrayLike, ndim: int = 0) -> Array:
    array = finite(name, values, ndim)
    if (array < 0).any():
        raise ValueError(f"{name} cannot be negative, but got {array.min():g}.")
    return array


def positive(name: str, values: ArrayLike, ndim: int = 0) -> Array:
    array = finite(name, values, ndim)
    if (array <= 0).any():
        raise ValueError(f"{name} must be positive, but got {array.min():g}.")
    return array


def probability(name: str, values: ArrayLike) -> Array:
    array = finite(name, values)
    outside = array[(array < 0) | (array > 1)]
    if outside.size:
        raise ValueError(f"{name} must lie between 0 and 1, but got {outside[0]:g}.")
    return array


def equal_tails(name: str, mass: float) -> Array:
    """The two cumulative probabilities between which the central `mass` lies."""
    if isinstance(mass, bool):
        raise ValueError(f"{name} must be a probability such as 0.95, but got {mass}.")
    tail = (1 - probability(name, finite(name, mass, ndim=0))) / 2
    return np.array([tail, 1 - tail])


def generator(size: int, seed: Seed) -> np.random.Generator:
    """The source of `size` random draws."""
    whole_number("size", size, at_least=0)
    return np.random.default_rng(seed)


def whole_number(name: str, value: Any, at_least: int) -> None:
    if not isinstance(value, int | np.integer) or value < at_least:
        raise ValueError(f"{name} must be a whole number, at least {at_least}, but got {value!r}.")

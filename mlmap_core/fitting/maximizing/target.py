"""The user's functions as one function of an array, with every mistake in the request named."""

import inspect
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from mlmap_core.models.checks import Array, finite

Bounds = Mapping[str, tuple[float | None, float | None]]
Term = Callable[[Array], float]


@dataclass(frozen=True, eq=False)
class Target:
    """What is maximized: ℓ, plus the log prior if there is one. Arrays follow `names`.

    Each function gives −∞ where the user's is undefined. Silence NumPy's warnings around them.
    """

    names: tuple[str, ...]
    low: Array  # −∞ where there is no bound
    high: Array
    log_likelihood: Term
    log_prior: Term | None = None

    def __call__(self, x: Array) -> float:
        for j, low, high in self.limits:
            if not low <= x[j] <= high:
                return -math.inf
        if self.log_prior is None:
            return self.log_likelihood(x)
        prior = self.log_prior(x)
        total = prior if prior == -math.inf else prior + self.log_likelihood(x)
        return -math.inf if math.isnan(total) else total

    @cached_property
    def limits(self) -> list[tuple[int, float, float]]:
        """The position and the bounds of each parameter that has any."""
        bounded = np.flatnonzero(np.isfinite(self.low) | np.isfinite(self.high))
        return [(j, *self.bounds(j)) for j in bounded.tolist()]

    def bounds(self, j: int) -> tuple[float, float]:
        return float(self.low[j]), float(self.high[j])

    def without_prior(self) -> "Target":
        return replace(self, log_prior=None)

    def negated(self) -> "Target":
        """The target that the user meant, if their function returns −ℓ."""

        def opposite(x: Array) -> float:
            value = self.log_likelihood(x)
            return -value if math.isfinite(value) else -math.inf

        return replace(self, log_likelihood=opposite, log_prior=None)

    def listed(self, indices: Iterable[int], x: Array | None = None) -> str:
        """Some of the names for a message, with their values if given."""
        return ", ".join(
            f"'{self.names[j]}'" if x is None else f"{self.names[j]} = {x[j]:.6g}" for j in indices
        )


def read_request(
    log_likelihood: Any, start: Any, bounds: Bounds | None, log_prior: Any
) -> tuple[Target, Array]:
    """The target, and the start as an array."""
    if not isinstance(start, Mapping) or not start or not all(isinstance(n, str) for n in start):
        raise ValueError('start must give each parameter a first value by name, as in {"rate": 1}.')
    names = tuple(start)
    x = np.array([finite(f"start[{name!r}]", start[name], ndim=0) for name in names])
    low, high = _read_bounds({} if bounds is None else bounds, names, x)
    likelihood = _term("log_likelihood", log_likelihood, names, x, needs_all=True)
    prior = None if log_prior is None else _term("log_prior", log_prior, names, x, needs_all=False)
    return Target(names, low, high, likelihood, prior), x


def _read_bounds(bounds: Bounds, names: tuple[str, ...], x: Array) -> tuple[Array, Array]:
    if not isinstance(bounds, Mapping):
        raise ValueError(f"bounds must go by name, as in {{{names[0]!r}: (0, None)}}.")
    low, high = np.full(len(x), -np.inf), np.full(len(x), np.inf)
    for name, pair in bounds.items():
        if name not in names:
            raise ValueError(f"bounds names {name!r}, but start has only {_quoted(names)}.")
        j = names.index(name)
        try:
            first, second = pair
            low[j] = -np.inf if first is None else first
            high[j] = np.inf if second is None else second
        except (TypeError, ValueError):
            raise ValueError(
                f"bounds[{name!r}] must be a pair (low, high), with None for no bound, "
                f"but is {pair!r}."
            ) from None
        if not low[j] < high[j]:
            raise ValueError(f"bounds[{name!r}] must have low < high, but is {pair!r}.")
        if not low[j] <= x[j] <= high[j]:
            raise ValueError(f"The start, {name} = {x[j]:g}, is outside its bounds {pair!r}.")
    return low, high


def _term(role: str, function: Any, names: tuple[str, ...], start: Array, needs_all: bool) -> Term:
    taken = [(name, names.index(name)) for name in _names_taken(role, function, names, needs_all)]
    _check_first_value(role, function(**{name: start[j] for name, j in taken}), names, start)

    def term(x: Array) -> float:
        try:
            value = function(**{name: x[j] for name, j in taken})
        except (ArithmeticError, ValueError):  # as from math.log(-1): outside the model
            return -math.inf
        value = float(value if isinstance(value, float) else np.asarray(value).item())
        return -math.inf if math.isnan(value) else value

    return term


def _names_taken(role: str, function: Any, names: tuple[str, ...], needs_all: bool) -> list[str]:
    if not callable(function):
        raise ValueError(
            f"{role} must be a function of {_quoted(names)}, but is of type "
            f"{type(function).__name__}. Pass the function itself, without calling it."
        )
    parameters = inspect.signature(function).parameters.values()
    by_name = [p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
    accepted = [p.name for p in by_name]
    takes_any = any(p.kind is p.VAR_KEYWORD for p in parameters)
    taken = [name for name in names if takes_any or name in accepted]
    if needs_all and (unknown := [name for name in names if name not in taken]):
        raise ValueError(
            f"start names {_quoted(unknown)}, which {role} does not take. "
            f"It takes {_quoted(accepted) or 'nothing by name'}."
        )
    if missing := [p.name for p in by_name if p.default is p.empty and p.name not in names]:
        raise ValueError(
            f"{role} takes {_quoted(missing)}, but start has only {_quoted(names)}. Give each "
            "parameter a start, and let the function read the data from a variable outside it."
        )
    return taken


def _check_first_value(role: str, value: Any, names: tuple[str, ...], start: Array) -> None:
    if value is None:
        raise ValueError(f"{role} returned None. Does it end with a return statement?")
    values = np.asarray(value)
    if values.dtype.kind not in "fiu":
        raise ValueError(f"{role} must return a real number, but returned {value!r:.60}.")
    if values.size != 1:
        each = "point" if role == "log_likelihood" else "parameter"
        raise ValueError(
            f"{role} returned {values.size:,} values, perhaps one for each {each}. It must "
            "return one number: add them up with np.sum."
        )
    if not math.isfinite(number := values.item()):
        where = ", ".join(f"{name} = {x:g}" for name, x in zip(names, start, strict=True))
        cause = (
            "Look for the log or root of a negative number, 0 × log 0, or missing values in the "
            "data."
            if math.isnan(number)
            else "Start inside the bounds, where the data are possible. Add up logs, and do not "
            "take the log of a product, which underflows to 0."
        )
        shown = "NaN" if math.isnan(number) else number
        raise ValueError(f"{role} is {shown} at the start, {where}. {cause}")


def _quoted(names: Iterable[str]) -> str:
    return ", ".join(map(repr, names))

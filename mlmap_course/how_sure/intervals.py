"""Three 95% intervals for a coin's bias, and how often each holds it."""

import functools

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from mlmap_core.models.checks import Array

STDERRS = float(special.ndtri(0.975))  # 1.96
FALL = STDERRS**2 / 2  # 1.92

#: Each kind of interval, and the style in which it is drawn.
KINDS = {"standard error": "current", "likelihood": "likelihood", "credible": "posterior"}


def log_likelihood(mu: ArrayLike, heads: ArrayLike, n: int) -> Array:
    return special.xlogy(heads, mu) + special.xlog1py(n - np.asarray(heads), -np.asarray(mu))


def stderr(heads: Array | int, n: int) -> Array:
    return np.sqrt(heads / n * (1 - heads / n) / n)


def interval(kind: str, heads: ArrayLike, n: int) -> Array:
    """The low and the high end, along a new last axis."""
    heads = np.asarray(heads, dtype=float)[..., None]
    if kind == "standard error":
        return heads / n + STDERRS * stderr(heads, n) * [-1, 1]
    if kind == "credible":  # under a flat prior
        return special.betaincinv(heads + 1, n - heads + 1, [0.025, 0.975])
    level = log_likelihood(heads / n, heads, n) - FALL
    inside, outside = heads / n, np.array([0.0, 1.0])
    for _ in range(24):
        middle = (inside + outside) / 2
        is_high = log_likelihood(middle, heads, n) >= level
        inside, outside = np.where(is_high, middle, inside), np.where(is_high, outside, middle)
    return outside


@functools.lru_cache(maxsize=8)
def every_interval(kind: str, n: int) -> Array:
    """A row for each number of heads, from 0 to n. Both ends rise from row to row."""
    return interval(kind, np.arange(n + 1), n)


def share_covered(kind: str, mu: ArrayLike, n: int) -> Array:
    """The exact probability that n tosses give an interval that holds μ."""
    low, high = every_interval(kind, n).T
    # Too few heads leave the high end below μ, and too many put the low end above it.
    fewest = np.searchsorted(np.minimum(high, 1), mu)
    most = np.searchsorted(np.maximum(low, 0), mu, side="right") - 1
    return special.bdtrc(fewest - 1, n, mu) - special.bdtrc(most, n, mu)

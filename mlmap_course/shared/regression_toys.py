"""Seeded toy data for the regression explorers."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from .supplied import Sample

Array = NDArray[np.float64]
BELL_MEAN, BELL_SD = 5.0, 1.5


def bell(n: int, seed: int) -> Array:
    """Draws from one Gaussian. A larger n keeps the earlier draws."""
    # Of the generator's streams, this is one whose first sample is typical, with no clumps.
    return np.random.default_rng([seed, 23]).normal(BELL_MEAN, BELL_SD, n)


def line(n: int, seed: int) -> Sample:
    """y = 1 + 0.8x with noise of standard deviation 1, for x between −5 and 5."""
    rng = np.random.default_rng(seed)
    x = _spread(rng, n) * 5
    return Sample(x[:, None], 1 + 0.8 * x + rng.normal(size=n), ("x",))


def plane(weights: Array, seed: int, n: int = 30) -> Sample:
    """y = wᵀx with noise of standard deviation 1, for x in the square from −2.5 to 2.5."""
    rng = np.random.default_rng(seed)
    X = np.column_stack([_spread(rng, n), rng.permutation(_spread(rng, n))]) * 2.5
    return Sample(X, X @ weights + rng.normal(size=n), ("x₁", "x₂"))


def true_wave(x: Array) -> Array:
    return np.sin(np.pi * x)


def wave(n: int, noise_sd: float, seed: int, *, held_out: bool = False) -> Sample:
    """`true_wave` with noise, for x between −1 and 1. Held-out points are independent draws."""
    rng = np.random.default_rng([seed, held_out])
    x = _spread(rng, n)
    return Sample(x[:, None], true_wave(x) + noise_sd * rng.normal(size=n), ("x",))


def _spread(rng: np.random.Generator, n: int) -> Array:
    """One point in each of n equal parts of (−1, 1), so that there are no clumps or wide gaps."""
    return (np.arange(n) + rng.uniform(0.15, 0.85, n)) * 2 / n - 1

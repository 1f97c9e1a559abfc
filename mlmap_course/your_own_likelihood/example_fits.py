"""The fits that `likelihood_surface` shows when it is given none."""

import functools

import numpy as np

from mlmap_core.fitting.maximizing.maximum import Maximum
from mlmap_core.fitting.maximizing.target import read_request
from mlmap_core.models.poisson import Gamma

HOURS = np.array([12.0, 31, 38, 45, 52, 64, 90])  # invented, as are the counts
COUNTS = np.array([3, 5])


def weibull(shape: float, scale: float) -> float:
    z = HOURS / scale
    return np.sum(np.log(shape / scale) + (shape - 1) * np.log(z) - z**shape)


def poisson(mu: float) -> float:
    return np.sum(COUNTS * np.log(mu) - mu)


def uniform(high: float) -> float:
    return -len(HOURS) * np.log(high) if high >= HOURS.max() else -np.inf


def two_means(first: float, second: float) -> float:
    """Only their sum meets the data."""
    return -np.sum((COUNTS - first - second) ** 2) / 2


START, POSITIVE = {"shape": 1, "scale": 50}, {"shape": (0, None), "scale": (0, None)}
#: The arguments of `maximize`.
EXAMPLES = {
    "Weibull lifetimes": (weibull, START, POSITIVE, None),
    "Weibull, with a prior": (
        weibull,
        START,
        POSITIVE,
        lambda shape: Gamma(9, 8).log_density(shape),
    ),
    "Counts, with a prior": (poisson, {"mu": 1}, {"mu": (0, None)}, Gamma(2, 1).log_density),
    "A cliff": (uniform, {"high": 100}, None, None),
    "A flat direction": (two_means, {"first": 1, "second": 1}, None, None),
}


@functools.cache
def example_fit(name: str) -> Maximum:
    """Without `maximize`'s warnings, which the explorer shows in its readout."""
    return Maximum(*read_request(*EXAMPLES[name]))

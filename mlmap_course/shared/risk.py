"""How far a coin's estimate is from the truth, on average over all the tosses that could occur."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln, xlog1py, xlogy

from mlmap_core.models.bernoulli import Beta
from mlmap_core.models.checks import Array


def heads_probabilities(n: int, mu: float) -> Array:
    """P(N₁ = k) for k = 0, …, n: the binomial distribution."""
    k = np.arange(n + 1)
    log_orders = gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)
    return np.exp(log_orders + xlogy(k, mu) + xlog1py(n - k, -mu))


def mean_squared_error(mu: ArrayLike, n: int, prior: Beta) -> Array:
    """E[(MAP − μ)²] = variance + bias², for α and β of at least 1. Beta(1, 1) gives the MLE's."""
    mu = np.asarray(mu, dtype=float)
    tosses = n + prior.alpha + prior.beta - 2  # real and imaginary
    variance = n * mu * (1 - mu) / tosses**2
    bias = (n * mu + prior.alpha - 1) / tosses - mu
    return variance + bias**2

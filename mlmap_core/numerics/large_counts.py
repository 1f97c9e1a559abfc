"""Beta, Dirichlet and Gamma densities for huge counts, where the plain formula loses digits.

At counts of 10⁹ it subtracts terms near 10¹⁰ to get a log density near 10. Writing the density
as a ratio of Gamma densities lets Stirling's series cancel those terms exactly.
"""

import numpy as np

from . import Array
from .special import log_gamma, xlogy

LARGE = 1e5


def with_digits_restored(log_density: Array, p: Array, alpha: Array) -> Array:
    """Dirichlet(α)'s `log_density` at p, shape (..., K), with the lost digits restored."""
    total = alpha.sum()
    if total < LARGE:
        return log_density
    usable = np.isfinite(log_density)
    factors = gamma_log_density(total * np.where(usable[..., None], p, 1), alpha).sum(axis=-1)
    precise = factors - gamma_log_density(total, total) + (len(alpha) - 1) * np.log(total)
    return np.where(usable, precise, log_density)


def gamma_log_density(x: Array, shape: Array) -> Array:
    """log(x^(shape−1) e⁻ˣ / Γ(shape))"""
    plain = xlogy(shape - 1, x) - x - log_gamma(shape)
    excess = (x - shape) / shape
    at_shape = -0.5 * np.log(2 * np.pi * shape) - 1 / (12 * shape)
    precise = at_shape + xlogy(shape - 1, excess, np.log1p) - shape * excess
    return np.where(shape < 1000, plain, precise)

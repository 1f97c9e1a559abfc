"""Special functions. The densities need NumPy alone, since the site has no SciPy."""

import math

import numpy as np
from numpy.typing import ArrayLike

from . import Array

log_gamma = np.vectorize(math.lgamma, otypes=[float])


def xlogy(x: ArrayLike, y: ArrayLike, log: np.ufunc = np.log) -> Array:
    """x log y, where 0 log 0 is 0. With `log=np.log1p` it is x log(1 + y)."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(np.equal(x, 0), 0.0, np.multiply(x, log(y)))[()]


def with_digits_restored(log_density: Array, p: Array, alpha: Array) -> Array:
    """Dirichlet(α)'s `log_density` at p, shape (..., K), with the lost digits restored.

    At counts of 10⁹ the plain formula subtracts terms near 10¹⁰ to get a log density near 10. As
    a ratio of Gamma densities, Stirling's series cancels those terms exactly.
    """
    total = alpha.sum()
    if total < 1e5:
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


def beta_with_tails(low: float, high: float, tail: float) -> tuple[float, float]:
    """The α and β that leave probability `tail` below `low`, and the same above `high`."""
    from scipy.optimize import brentq
    from scipy.special import betainc, btdtrib

    def beta_for(alpha: float) -> float:
        return float(btdtrib(alpha, tail, low))

    def excess_above(log_alpha: float) -> float:
        alpha = np.exp(log_alpha)
        return float(betainc(beta_for(alpha), alpha, 1 - high)) - tail

    # A larger α makes the distribution narrower, so the excess falls.
    direction = 1 if excess_above(0) > 0 else -1
    for k in range(direction, 30 * direction, direction):
        if direction * excess_above(k) <= 0:
            alpha = float(np.exp(brentq(excess_above, k - direction, k, xtol=1e-14)))
            return alpha, beta_for(alpha)
    raise ValueError(f"The interval from {low!r} to {high!r} is too narrow to find a Beta for.")

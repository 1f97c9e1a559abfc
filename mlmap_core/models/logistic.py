"""Logistic regression: y ~ Bernoulli(μ), with μ = g(Xw).

X is (n, p) with the column of ones first, y is (n,) of 0s and 1s, and w is (p,).
With grouped data, row i stands for `counts[i]` equal points.
"""

import numpy as np
from numpy.typing import ArrayLike

from .checks import Array, probability
from .objective import Objective
from .priors import GaussianPrior


def sigmoid(z: ArrayLike) -> Array:
    """g(z) = 1 / (1 + e⁻ᶻ): from log-odds to probability."""
    with np.errstate(over="ignore"):  # e⁻ᶻ may be infinite, and then g is 0, as it should be
        return 1 / (1 + np.exp(np.negative(z, dtype=float)))


def logit(p: ArrayLike) -> Array:
    """log(p / (1 − p)): from probability to log-odds, the inverse of the sigmoid."""
    p = probability("p", p)
    with np.errstate(divide="ignore"):
        return np.log(p / (1 - p))


def loss(w: Array, X: Array, y: Array, counts: Array | float = 1) -> Array:
    """−ℓ = −Σ [y log μ + (1 − y) log(1 − μ)]. A grid of weights (..., p) gives (...)."""
    # Each term is log(1 + e⁻ᵐ), where the margin m is z for label 1 and −z for label 0.
    # Written this way, the exponent is never positive, so nothing overflows.
    margin = (2 * y - 1) * (w @ X.T)
    each_point = np.log1p(np.exp(-np.abs(margin))) - np.minimum(margin, 0)
    return (counts * each_point).sum(axis=-1)


def gradient(w: Array, X: Array, y: Array, counts: Array | float = 1) -> Array:
    """Xᵀ(μ − y). Shape (p,)."""
    return X.T @ (counts * (sigmoid(X @ w) - y))


def hessian(w: Array, X: Array, y: Array, counts: Array | float = 1) -> Array:
    """XᵀSX, with S = diag(μ(1 − μ)). Shape (p, p)."""
    s = counts * point_weights(w, X)
    return (X.T * s) @ X


def point_weights(w: Array, X: Array) -> Array:
    """μ(1 − μ), the weight that IRLS gives each point: largest on the boundary. Shape (n,)."""
    odds = np.exp(-np.abs(X @ w))  # of the less likely label, since 1 − μ may round to 0
    return odds / (1 + odds) ** 2


def working_data(w: Array, X: Array, y: Array) -> tuple[Array, Array]:
    """IRLS's point weights s = μ(1 − μ) and targets z + (y − μ) / s. Both (n,)."""
    z = X @ w
    s = np.maximum(point_weights(w, X), 1e-16)
    return s, z + (y - sigmoid(z)) / s


def objective(
    X: Array,
    y: ArrayLike,
    prior: GaussianPrior | None = None,
    *,
    intercept: bool = True,
    counts: Array | None = None,
) -> Objective:
    """J for these data. `intercept` says that X's first column is the ones, free of the prior."""
    y = np.asarray(y, dtype=float)
    if not ((y == 0) | (y == 1)).all():
        raise ValueError("The labels in y must be 0 or 1.")
    return Objective(X, y, loss, gradient, hessian, prior, intercept, counts, working_data)

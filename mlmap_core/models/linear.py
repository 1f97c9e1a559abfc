"""Linear regression: y ~ N(Xw, σ²).

X is (n, p) with the column of ones first, y is (n,), and w is (p,) with the intercept first.
"""

from functools import partial

import numpy as np

from mlmap_core.numerics.linear_algebra import column_lengths

from .checks import Array, non_negative, positive
from .gaussian import log_density
from .objective import Objective
from .priors import GaussianPrior


def loss(w: Array, X: Array, y: Array, noise_sd: float = 1.0) -> Array:
    """−ℓ = (n/2) log 2πσ² + RSS / 2σ². A grid of weights (..., p) gives (...)."""
    return -log_density(y, w @ X.T, noise_sd).sum(axis=-1)


def gradient(w: Array, X: Array, y: Array, noise_sd: float = 1.0) -> Array:
    """Xᵀ(Xw − y) / σ². Shape (p,)."""
    return X.T @ (X @ w - y) / noise_sd**2


def hessian(w: Array, X: Array, y: Array, noise_sd: float = 1.0) -> Array:
    """XᵀX / σ², the same at every w. Shape (p, p)."""
    return X.T @ X / noise_sd**2


def working_data(w: Array, X: Array, y: Array, noise_sd: float = 1.0) -> tuple[Array, Array]:
    """IRLS's point weights and targets. They do not depend on w, so one step is enough."""
    return np.full(len(y), 1 / noise_sd**2), y


def objective(
    X: Array,
    y: Array,
    prior: GaussianPrior | None = None,
    *,
    noise_sd: float = 1.0,
    intercept: bool = True,
) -> Objective:
    """J for these data. `intercept` says that X's first column is the ones, free of the prior."""
    positive("noise_sd", noise_sd)
    J, slope, H = (partial(formula, noise_sd=noise_sd) for formula in (loss, gradient, hessian))
    irls = partial(working_data, noise_sd=noise_sd)
    return Objective(X, y, J, slope, H, prior, intercept, working_data=irls)


def least_squares(X: Array, y: Array) -> Array:
    """The MLE: a w that solves XᵀXw = Xᵀy.

    Forming XᵀX would lose half the digits, so this factors X itself, with columns of length 1.
    """
    lengths = column_lengths(X)
    return np.linalg.lstsq(X / lengths, y, rcond=1e-14)[0] / lengths


def ridge(X: Array, y: Array, strength: float, *, intercept: bool = True) -> Array:
    """The w that minimizes RSS + λ‖w‖²: MAP under GaussianPrior(τ), with strength λ = σ²/τ².

    The prior acts as imaginary data: one more row for each weight, saying that it is zero.
    """
    non_negative("strength", strength)
    imaginary = np.sqrt(strength) * np.eye(X.shape[1])[int(intercept) :]
    return least_squares(np.vstack([X, imaginary]), np.append(y, np.zeros(len(imaginary))))

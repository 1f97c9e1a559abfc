"""Fit linear regression to plain arrays, and diagnose the result without a warning."""

from dataclasses import dataclass, replace

import numpy as np

from mlmap_core.models import linear
from mlmap_core.models.checks import Array, positive
from mlmap_core.models.lasso import coordinate_descent
from mlmap_core.models.priors import GaussianPrior, LaplacePrior

from .whitening import ROUNDING, whiten


@dataclass(frozen=True, eq=False)
class LinearFit:
    weights: Array  # (p,)
    spread: Array  # (p, r): the weights' covariance is spread @ spread.T; NaN if there is none
    rss: float
    rank: int
    constant: tuple[int, ...] = ()  # columns of X, as in `whitening.Basis`
    collinear: tuple[int, ...] = ()  # for the lasso, those that can trade weight
    converged: bool = True
    residual_sd: float = 1  # the estimate of σ that `spread` rests on
    freedom: float = np.inf  # the degrees of freedom of that estimate, if σ is not taken as known
    noise_sd: float = 1  # the σ in force: 0 if it was to be estimated, and the fit is exact

    @property
    def stderr(self) -> Array:
        return np.linalg.norm(self.spread, axis=1)


def fit_linear(
    X: Array,
    y: Array,
    prior: GaussianPrior | LaplacePrior | None = None,
    *,
    noise_sd: float | None = None,
    intercept: bool = True,
    counts: Array | None = None,
) -> LinearFit:
    """Least squares, ridge or lasso. X has its column of ones first, if `intercept`."""
    if noise_sd is not None:
        noise_sd = float(positive("noise_sd", noise_sd))
    if prior is None:
        mle = _least_squares(X, y, counts, X[:0], np.zeros(X.shape[1]))
        n = len(X) if counts is None else counts.sum()
        freedom = n - mle.rank
        sd = float(np.sqrt(mle.rss / freedom)) if freedom > 0 else np.nan
        noise_sd = noise_sd or float(np.sqrt(mle.rss / n))
        return replace(
            mle, spread=sd * mle.spread, residual_sd=sd, freedom=freedom, noise_sd=noise_sd
        )

    sd = noise_sd or fit_linear(X, y, counts=counts).noise_sd
    if sd == 0:
        raise ValueError(
            "Least squares fits these data exactly, so the noise cannot be estimated and "
            "the prior cannot be weighed against it. Pass noise_sd."
        )
    if isinstance(prior, LaplacePrior):
        result = _lasso(X, y, counts, sd**2 / prior.scale, intercept)
    else:
        objective = linear.objective(X, y, prior, intercept=intercept)
        result = _least_squares(X, y, counts, sd * objective.penalty, objective.prior_mean)
    return replace(result, spread=sd * result.spread, residual_sd=sd, noise_sd=sd)


def _least_squares(
    X: Array, y: Array, counts: Array | None, penalty: Array, mean: Array
) -> LinearFit:
    """Minimize RSS + ‖R(w − m)‖², as if σ were 1."""
    basis = whiten(X, penalty, counts)
    root = 1.0 if counts is None else np.sqrt(counts)
    Z, R = basis.Z, penalty @ basis.to_user
    targets, imaginary_targets = root * y, penalty @ mean
    # The columns are so nearly orthonormal that the normal equations lose nothing.
    factor = np.linalg.inv(np.linalg.cholesky(Z.T @ Z + R.T @ R)).T
    v = np.zeros(Z.shape[1])
    for _ in range(2):  # the second round fits what rounding left of the first
        v += factor @ (factor.T @ ((targets - Z @ v) @ Z + (imaginary_targets - R @ v) @ R))
    w, rss = basis.to_user @ v, float(np.sum((targets - Z @ v) ** 2))
    rounding = ROUNDING * np.linalg.norm(root * (np.abs(X) @ np.abs(w)))
    exact = not len(R) and (len(v) == len(y) or np.sqrt(rss) <= rounding)
    # A column of zeros keeps the NaN of an undetermined weight when the rank is 0.
    spread = basis.to_user @ factor if len(v) else np.zeros((len(w), 1))
    spread[basis.undetermined] = np.nan
    rss = 0.0 if exact else rss
    return LinearFit(w, spread, rss, len(v), basis.constant, basis.collinear)


def _lasso(X: Array, y: Array, counts: Array | None, strength: float, intercept: bool) -> LinearFit:
    first, root = int(intercept), np.ones(len(y)) if counts is None else np.sqrt(counts)
    means = first * np.average(X[:, first:], axis=0, weights=counts)
    level = first * np.average(y, weights=counts)
    centred, targets = root[:, None] * (X[:, first:] - means), root * (y - level)
    w, converged = coordinate_descent(centred, targets, strength)
    residuals = targets - centred @ w
    # Weight can only be traded among the columns that pull as hard as the prior does.
    tied = np.flatnonzero(np.abs(residuals @ centred) >= strength * (1 - 1e-6))
    trading = whiten(centred[:, tied], X[:0, tied]).collinear if tied.size else ()
    return LinearFit(
        weights=np.append(level - means @ w, w) if intercept else w,
        spread=np.full((X.shape[1], 1), np.nan),
        rss=float(residuals @ residuals),
        rank=first + int(np.count_nonzero(w)),
        collinear=tuple(first + int(tied[j]) for j in trading),
        converged=converged,
    )

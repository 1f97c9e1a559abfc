"""Linear regression as a scikit-learn estimator: least squares, ridge or lasso, by its prior."""

import warnings
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin
from sklearn.exceptions import ConvergenceWarning

from ..models import linear
from ..models.checks import Array, finite, positive
from ..models.gaussian import log_density
from ..models.lasso import coordinate_descent
from ..models.priors import GaussianPrior, LaplacePrior, penalty_matrix
from .base import LinearModel
from .problems import CollinearityWarning, lasso_tie_message
from .scaling import ROUNDING, Basis, whiten


class LinearRegression(RegressorMixin, LinearModel):
    """y ~ N(wᵀx + b, σ²), fitted by maximum likelihood, or by MAP if there is a prior.

    Parameters
    ----------
    prior : None (least squares), GaussianPrior (ridge) or LaplacePrior (lasso)
    noise_sd : σ, which weighs the data against the prior. None is the MLE's √(RSS/n).
    fit_intercept : whether to fit b, which never has a prior

    Attributes
    ----------
    coef_ : w, shape (d,)
    intercept_ : b
    noise_sd_ : the σ in force
    log_likelihood_ : ℓ at the fitted weights and that σ, without the prior
    """

    def __init__(
        self,
        prior: GaussianPrior | LaplacePrior | None = None,
        noise_sd: float | None = None,
        fit_intercept: bool = True,
    ) -> None:
        self.prior = prior
        self.noise_sd = noise_sd
        self.fit_intercept = fit_intercept

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to features X, shape (n, d), and targets y, shape (n,)."""
        with self._all_or_nothing():
            self._fit(X, y)
        return self

    def _fit(self, X: ArrayLike, y: ArrayLike) -> None:
        X, y = self._training_data(X, y)
        y = finite("y", y)
        n, p = X.shape
        gaussian = None if isinstance(self.prior, LaplacePrior) else self.prior
        penalty = penalty_matrix(gaussian, p, self.fit_intercept)

        w, spread, rss, basis = _least_squares(X, y, penalty[:0])
        sd = np.sqrt(rss / n) if self.noise_sd is None else positive("noise_sd", self.noise_sd)
        if sd == 0 and self.prior is not None:
            raise ValueError(
                "Least squares fits these data exactly, so the noise cannot be estimated and "
                "the prior cannot be weighed against it. Pass noise_sd."
            )

        if self.prior is None:
            freedom = n - basis.Z.shape[1]
            stderr = spread * (np.sqrt(rss / freedom) if freedom else np.nan)
        elif isinstance(self.prior, GaussianPrior):
            w, spread, rss, basis = _least_squares(X, y, sd * penalty)
            stderr = spread * sd
        else:
            w = self._lasso(X, y, float(sd**2 / self.prior.scale))
            stderr = np.full(p, np.nan)

        self._weights, self._stderr = w, stderr
        self.coef_, intercept = self._split(w)
        self.intercept_ = float(intercept)
        self.noise_sd_ = float(sd)
        self.log_likelihood_ = float(log_density(y, X @ w, sd).sum()) if sd else np.inf
        if not isinstance(self.prior, LaplacePrior):
            self._warn_if_redundant(basis.constant, basis.collinear)

    def predict(self, X: ArrayLike) -> Array:
        """The mean of y at each row of X. Shape (n,)."""
        return self._scores(X)

    def _lasso(self, X: Array, y: Array, strength: float) -> Array:
        w, converged = coordinate_descent(X, y, strength, self.fit_intercept, max_sweeps=1000)
        if not converged:
            message = "The lasso did not converge. Drop nearly collinear columns."
            warnings.warn(message, ConvergenceWarning, stacklevel=4)
        # Weight can only be traded among the columns that pull as hard as the prior does.
        first = int(self.fit_intercept)
        centred = X[:, first:] - first * X[:, first:].mean(axis=0)
        tied = np.flatnonzero(np.abs(centred.T @ (y - X @ w)) >= strength * (1 - 1e-6))
        if tied.size and (collinear := whiten(centred[:, tied], X[:0, tied]).collinear):
            names = [self._terms[first + tied[j]] for j in collinear]
            warnings.warn(lasso_tie_message(names), CollinearityWarning, stacklevel=4)
        return w


def _least_squares(X: Array, y: Array, penalty: Array) -> tuple[Array, Array, float, Basis]:
    """Minimize RSS + ‖Rw‖². Returns w, its standard errors if σ were 1, the RSS, and the basis."""
    basis = whiten(X, penalty)
    rows = np.vstack([basis.Z, penalty @ basis.to_user])
    v = linear.least_squares(rows, np.append(y, np.zeros(len(penalty))))
    w = basis.to_user @ v
    variances = np.sum(basis.to_user @ np.linalg.inv(rows.T @ rows) * basis.to_user, axis=1)
    rss = float(np.sum((y - basis.Z @ v) ** 2))
    rounding = ROUNDING * np.linalg.norm(np.abs(X) @ np.abs(w))
    exact = len(v) == len(y) or np.sqrt(rss) <= rounding
    return w, np.where(basis.undetermined, np.nan, np.sqrt(variances)), 0 if exact else rss, basis

"""Linear regression as a scikit-learn estimator: least squares, ridge or lasso, by its prior."""

import warnings

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin
from sklearn.exceptions import ConvergenceWarning

from mlmap_core.models.checks import Array, finite
from mlmap_core.models.priors import GaussianPrior, LaplacePrior

from .linear_fit import fit_linear
from .linear_model import LinearModel
from .whitening import CollinearityWarning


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
    aic_ : 2k − 2ℓ, where k counts the parameters that the data decide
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

    def _fit(self, X: Array, y: Array, counts: Array | None) -> None:
        y = finite("y", y)
        result = fit_linear(
            X, y, self.prior, noise_sd=self.noise_sd, intercept=self.fit_intercept, counts=counts
        )
        sd = result.noise_sd
        self._weights, self._stderr = result.weights, result.stderr
        self.coef_, intercept = self._split(result.weights)
        self.intercept_ = float(intercept)
        self.noise_sd_ = sd
        self._spread, self._freedom = result.spread, result.freedom
        self._residual_sd = result.residual_sd
        self._is_lasso = isinstance(self.prior, LaplacePrior)
        n = len(y) if counts is None else counts.sum()
        self.log_likelihood_ = (
            float(-n * np.log(np.sqrt(2 * np.pi) * sd) - result.rss / sd**2 / 2) if sd else np.inf
        )
        parameters = result.rank - self._decided_by_prior(self.prior) + (self.noise_sd is None)
        self.aic_ = 2 * parameters - 2 * self.log_likelihood_

        if not result.converged:
            message = "The lasso did not converge. Drop nearly collinear columns."
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        if not self._is_lasso:
            self._warn_if_redundant(result.constant, result.collinear)
        elif result.collinear:
            message = (
                f"The lasso's weights may not be unique, because {self._named(result.collinear)} "
                "are collinear. Drop the redundant columns, or pass prior=GaussianPrior(scale)."
            )
            warnings.warn(message, CollinearityWarning, stacklevel=3)

    def predict(self, X: ArrayLike) -> Array:
        """The mean of y at each row of X. Shape (n,)."""
        return self._design(X)[:, int(self.fit_intercept) :] @ self.coef_ + self.intercept_

    def predict_interval(
        self, X: ArrayLike, mass: float = 0.95, *, noise: bool = True
    ) -> tuple[Array, Array]:
        """The lower and upper ends of an interval for a new y at each row of X. Each is (n,).

        With `noise=False` the interval is for the mean of y: the fitted line itself.
        """
        spread, design = self._known_spread(), self._design(X)
        centre, line_sd = design @ self._weights, np.linalg.norm(design @ spread, axis=1)
        sd = np.hypot(line_sd, self._residual_sd) if noise else line_sd
        reach = self._stderrs_for("mass", mass) * sd
        return centre - reach, centre + reach

    def _why_no_stderr(self) -> str:
        if self._is_lasso:
            return "the lasso's posterior has corners, and no Gaussian stands in for it"
        if self._freedom <= 0:
            return "it has as many weights as points, so nothing is left to estimate the noise"
        return super()._why_no_stderr()

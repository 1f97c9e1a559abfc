"""What the three regressions share: a table of their weights, and how sure these are."""

import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit
from sklearn.utils.validation import check_is_fitted

from mlmap_core.models.checks import Array, Seed, equal_tails, generator
from mlmap_core.models.priors import GaussianPrior

from .estimator import Estimator, listed
from .whitening import CollinearityWarning

TOO_LITTLE_WEIGHT = (
    "sample_weight counts equal rows, and it sums to {:g}, so the fit has too few points to say "
    "how sure it is. If the weights are shares, multiply them by the number of points."
)


class LinearModel(Estimator):
    coef_: Array
    intercept_: Any
    _weights: Array  # the intercept first, if there is one
    _stderr: Array
    _spread: Array  # the covariance of the rows of `summary` is _spread @ _spread.T
    _freedom: float  # the degrees of freedom of Student's t; infinite for a Gaussian

    def summary(self, interval: float | None = None) -> pd.DataFrame:
        """A row for each term, the intercept first, with its `estimate` and `stderr`.

        `interval=0.95` adds the `lower` and `upper` ends of 95% intervals.
        """
        check_is_fitted(self)
        if self._total_weight and (self._freedom <= 0 or np.isclose(self._total_weight, 1)):
            warnings.warn(TOO_LITTLE_WEIGHT.format(self._total_weight), stacklevel=2)
        (index, estimate), stderr = self._summary_rows(), self._stderr.ravel()
        table = pd.DataFrame({"estimate": estimate, "stderr": stderr}, index=index)
        if interval is None:
            return table
        reach = self._stderrs_for("interval", interval) * stderr
        return table.assign(lower=estimate - reach, upper=estimate + reach)

    @property
    def covariance_(self) -> Array:
        """The covariance of the estimates, in the order of the rows of `summary()`."""
        check_is_fitted(self)
        stderr, covariance = self._stderr.ravel(), self._spread @ self._spread.T
        unknown = ~np.isfinite(stderr)
        covariance[unknown] = covariance[:, unknown] = np.nan
        np.fill_diagonal(covariance, stderr**2)
        return covariance

    def draw_weights(self, size: int, seed: Seed = None) -> Array:
        """Weights drawn from the Gaussian with the fit as its mean, and `covariance_`.

        The shape is (size, p), or (size, K, p) for softmax, with the intercept first.
        """
        spread = self._known_spread()
        noise = generator(size, seed).standard_normal((size, spread.shape[-1]))
        return self._weights + np.tensordot(noise, spread, axes=(1, -1))

    def _summary_rows(self) -> tuple[pd.Index, Array]:
        return pd.Index(self._terms, name="term"), self._weights

    def _stderrs_for(self, name: str, mass: float) -> float:
        """How many standard errors an interval of this mass reaches to either side."""
        upper = equal_tails(name, mass)[1]
        return ndtri(upper) if np.isinf(self._freedom) else stdtrit(self._freedom, upper)

    def _known_spread(self) -> Array:
        """The spread, with a row for each of `_weights`. Raises if there is none to give."""
        check_is_fitted(self)
        if self._total_weight and self._freedom <= 0:
            raise ValueError(TOO_LITTLE_WEIGHT.format(self._total_weight))
        if np.isinf(self._stderr).any():
            cause = "the classes are separated, so the data do not bound the weights"
        elif np.isnan(self._stderr).any():
            cause = self._why_no_stderr()
        else:
            return self._by_weight(self._spread)
        raise ValueError(
            f"This fit cannot say how sure it is: {cause}. Fit with prior=GaussianPrior(scale)."
        )

    def _why_no_stderr(self) -> str:
        return "some columns are constant or collinear, so their weights are not determined"

    def _decided_by_prior(self, prior: Any) -> float:
        """How many of the weights the prior decides: tr(covariance × the prior's precision)."""
        if not isinstance(prior, GaussianPrior):
            return 0.0
        variances = np.sum(self._by_weight(self._spread) ** 2, axis=-1)
        return float(np.nansum(self._split(variances)[0] / np.square(prior.scale)))

    def _by_weight(self, spread: Array) -> Array:
        """From a row for each row of `summary` to a row for each of `_weights`."""
        return spread

    def _split(self, weights: Array) -> tuple[Array, Array]:
        """(coef, intercept), from weights that start with the intercept if there is one."""
        if self.fit_intercept:
            return weights[..., 1:].copy(), weights[..., 0].copy()
        return weights.copy(), np.zeros(weights.shape[:-1])

    def _named(self, columns: Iterable[int]) -> str:
        return listed([self._terms[j] for j in columns])

    def _warn_if_redundant(self, constant: tuple[int, ...], collinear: tuple[int, ...]) -> None:
        causes = []
        if constant:
            causes.append(f"{self._named(constant)} {'are' if constant[1:] else 'is'} constant")
        if collinear:
            causes.append(f"{self._named(collinear)} are collinear (one follows from the others)")
        if causes:
            message = (
                f"The weights are not unique, because {', and '.join(causes)}. Of those that fit "
                "equally well, the smallest were taken. Drop the redundant columns, or pass "
                "prior=GaussianPrior(scale)."
            )
            warnings.warn(message, CollinearityWarning, stacklevel=4)

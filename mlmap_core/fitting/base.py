"""What the three estimators share: reading X and y, naming the terms, and saying how sure."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtri, stdtrit
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from mlmap_core.models.checks import Array, Seed, equal_tails, generator
from mlmap_core.models.objective import with_ones
from mlmap_core.models.priors import GaussianPrior

from .inputs import counts_of, explain_flat, name_text_column
from .problems import CollinearityWarning, collinearity_message

LARGEST = 1e150  # beyond this, squares overflow


class LinearModel(BaseEstimator):
    fit_intercept: bool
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

    @contextmanager
    def _all_or_nothing(self) -> Iterator[None]:
        """A fit that fails, or is interrupted, leaves the previous one whole."""
        before = dict(self.__dict__)
        try:
            yield
        except BaseException:
            self.__dict__ = before
            raise

    def _training_data(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None
    ) -> tuple[Array, NDArray[Any], Array | None]:
        """The design matrix, y as a flat array, and the counts. Rows that count 0 are left out."""
        name = type(self).__name__
        if y is None:
            raise ValueError(f"{name} requires y to be passed, but the target y is None.")
        if self.fit_intercept not in (True, False):
            raise ValueError(f"fit_intercept must be True or False, not {self.fit_intercept!r}.")
        features = self._features(X, reset=True)
        values = y if isinstance(y, np.ndarray | pd.Series) else np.asarray(y, dtype=object)
        if (missing := np.count_nonzero(pd.isna(values))) > 0:
            raise ValueError(f"y is missing (NaN) in {missing} of its rows. Drop those rows.")
        target = column_or_1d(y, warn=True)
        if len(features) != len(target):
            raise ValueError(
                f"X and y differ in length: X has {len(features)} rows, but y has {len(target)}."
            )
        self._terms = ["intercept"] * bool(self.fit_intercept) + self._column_names(X)
        if sample_weight is None:
            return self._design(features), target, None
        counts = counts_of(sample_weight, len(features))
        kept = counts > 0
        return self._design(features[kept]), target[kept], counts[kept]

    def _design(self, features: Array) -> Array:
        return with_ones(features) if self.fit_intercept else features

    def _features(self, X: ArrayLike, reset: bool) -> Array:
        try:
            features = validate_data(self, X, reset=reset, dtype=float, ensure_all_finite=False)
        except (TypeError, ValueError):
            explain_flat(X, None if reset else self.n_features_in_)
            name_text_column(X)
            raise
        if not -LARGEST < features.min() <= features.max() < LARGEST:
            row, column = np.argwhere(~(np.abs(features) < LARGEST))[0]
            value = features[row, column]
            cause = "a missing value (NaN)" if np.isnan(value) else f"{value:g}, which is too large"
            raise ValueError(
                f"Column '{self._column_names(X)[column]}' of X contains {cause}, first at "
                f"position {row}. Drop those rows, or fill them in."
            )
        return features

    def _column_names(self, X: ArrayLike) -> list[str]:
        unnamed = [f"x{j}" for j in range(self.n_features_in_)]
        return [str(name) for name in getattr(X, "columns", unnamed)]

    def _scores(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        return self._features(X, reset=False) @ self.coef_.T + self.intercept_

    def _split(self, weights: Array) -> tuple[Array, Array]:
        """(coef, intercept), from weights that start with the intercept if there is one."""
        if self.fit_intercept:
            return weights[..., 1:].copy(), weights[..., 0].copy()
        return weights.copy(), np.zeros(weights.shape[:-1])

    def _warn_if_redundant(self, constant: tuple[int, ...], collinear: tuple[int, ...]) -> None:
        if constant or collinear:
            message = collinearity_message(
                [self._terms[j] for j in constant], [self._terms[j] for j in collinear]
            )
            warnings.warn(message, CollinearityWarning, stacklevel=4)

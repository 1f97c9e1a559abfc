"""What the three estimators share: reading X and y, naming the terms, and the summary table."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from ..models.checks import Array
from ..models.objective import with_ones
from .problems import CollinearityWarning, collinearity_message


class LinearModel(BaseEstimator):
    fit_intercept: bool
    coef_: Array
    intercept_: Any
    _weights: Array  # the intercept first, if there is one
    _stderr: Array

    def summary(self) -> pd.DataFrame:
        """A row for each term, the intercept first, with its `estimate` and `stderr`."""
        check_is_fitted(self)
        index = pd.Index(self._terms, name="term")
        return pd.DataFrame({"estimate": self._weights, "stderr": self._stderr}, index=index)

    @contextmanager
    def _all_or_nothing(self) -> Iterator[None]:
        """A fit that fails, or is interrupted, leaves the previous one whole."""
        before = dict(self.__dict__)
        try:
            yield
        except BaseException:
            self.__dict__ = before
            raise

    def _training_data(self, X: ArrayLike, y: ArrayLike) -> tuple[Array, NDArray[Any]]:
        """The design matrix, with its ones if there is an intercept, and y as a flat array."""
        name = type(self).__name__
        if y is None:
            raise ValueError(f"{name} requires y to be passed, but the target y is None.")
        if self.fit_intercept not in (True, False):
            raise ValueError(f"fit_intercept must be True or False, not {self.fit_intercept!r}.")
        features = self._features(X, reset=True)
        if (missing := np.count_nonzero(pd.isna(np.asarray(y, dtype=object)))) > 0:
            raise ValueError(f"y is missing (NaN) in {missing} of its rows. Drop those rows.")
        target = column_or_1d(y, warn=True)
        if len(features) != len(target):
            raise ValueError(
                f"X and y differ in length: X has {len(features)} rows, but y has {len(target)}."
            )
        self._terms = ["intercept"] * bool(self.fit_intercept) + self._column_names(X)
        return (with_ones(features) if self.fit_intercept else features), target

    def _features(self, X: ArrayLike, reset: bool) -> Array:
        try:
            features = validate_data(self, X, reset=reset, dtype=float, ensure_all_finite=False)
        except (TypeError, ValueError):
            _name_text_column(X)
            raise
        usable = (features > -1e150) & (features < 1e150)  # beyond this, squares overflow
        if not usable.all():
            row, column = np.argwhere(~usable)[0]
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


def _name_text_column(X: ArrayLike) -> None:
    """NumPy's error quotes the value that is not a number; a table can say where it is."""
    if isinstance(X, pd.DataFrame):
        for name, column in X.items():
            if column.dtype.kind in "mM" or (
                pd.to_numeric(column, errors="coerce").count() < column.count()
            ):
                raise ValueError(
                    f"Column '{name}' of X is not numeric. Leave it out, or convert it: "
                    "pandas.get_dummies turns categories into columns of 0 and 1."
                ) from None

"""Where every estimator's `fit` begins: X and y are read, and a mistake in them is named."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from mlmap_core.models.checks import Array, finite, non_negative
from mlmap_core.models.objective import with_ones
from mlmap_core.models.softmax import softmax

LARGEST = 1e150  # beyond this, squares overflow


class Estimator(BaseEstimator):
    fit_intercept = False

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit to features X, shape (n, d), and targets or labels y, shape (n,).

        A row whose `sample_weight` is 3 counts as three equal rows.
        """
        before = dict(self.__dict__)
        try:
            self._fit(*self._training_data(X, y, sample_weight))
        except BaseException:  # A fit that fails, or is interrupted, leaves the last one whole.
            self.__dict__ = before
            raise
        return self

    def _fit(self, X: Array, y: NDArray[Any], counts: Array | None) -> None:
        raise NotImplementedError

    def _training_data(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None
    ) -> tuple[Array, NDArray[Any], Array | None]:
        """The design matrix, y as a flat array, and the counts. Rows that count 0 are left out."""
        name = type(self).__name__
        if y is None:
            raise ValueError(f"{name} requires y to be passed, but the target y is None.")
        if self.fit_intercept not in (True, False):
            raise ValueError(f"fit_intercept must be True or False, not {self.fit_intercept!r}.")
        design = self._design(X, reset=True)
        values = y if isinstance(y, np.ndarray | pd.Series) else np.asarray(y, dtype=object)
        if (missing := np.count_nonzero(pd.isna(values))) > 0:
            raise ValueError(f"y is missing (NaN) in {missing} of its rows. Drop those rows.")
        target = column_or_1d(y, warn=True)
        if len(design) != len(target):
            raise ValueError(
                f"X and y differ in length: X has {len(design)} rows, but y has {len(target)}."
            )
        self._terms = ["intercept"] * bool(self.fit_intercept) + self._column_names(X)
        counts = None if sample_weight is None else _counts_of(sample_weight, len(design))
        self._total_weight = None if counts is None else counts.sum()
        if counts is None:
            return design, target, None
        return design[counts > 0], target[counts > 0], counts[counts > 0]

    def _design(self, X: ArrayLike, reset: bool = False) -> Array:
        """X as finite floats, after a column of ones if there is an intercept."""
        if not reset:
            check_is_fitted(self)
        try:
            features = validate_data(self, X, reset=reset, dtype=float, ensure_all_finite=False)
        except (TypeError, ValueError):
            _explain_flat(X, None if reset else self.n_features_in_)
            _name_text_column(X)
            raise
        if not -LARGEST < features.min() <= features.max() < LARGEST:
            row, column = np.argwhere(~(np.abs(features) < LARGEST))[0]
            value = features[row, column]
            cause = "a missing value (NaN)" if np.isnan(value) else f"{value:g}, which is too large"
            raise ValueError(
                f"Column '{self._column_names(X)[column]}' of X contains {cause}, first at "
                f"position {row}. Drop those rows, or fill them in."
            )
        return with_ones(features) if self.fit_intercept else features

    def _column_names(self, X: ArrayLike) -> list[str]:
        unnamed = [f"x{j}" for j in range(self.n_features_in_)]
        return [str(name) for name in getattr(X, "columns", unnamed)]


class Classifier(ClassifierMixin, Estimator):
    """Labels are whole numbers, strings or booleans."""

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The most probable label for each row of X. Shape (n,)."""
        best = self._class_scores(X).argmax(axis=1)
        return self.classes_[best]

    def predict_proba(self, X: ArrayLike) -> Array:
        """Each class's probability, in the order of `classes_`. Shape (n, K)."""
        return softmax(self._class_scores(X))

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The share of rows whose label is predicted correctly."""
        return super().score(X, _typed(y), sample_weight)

    def _class_scores(self, X: ArrayLike) -> Array:
        """The log of each class's probability, up to a constant in each row. Shape (n, K)."""
        raise NotImplementedError

    def _encode(self, y: NDArray[Any]) -> NDArray[np.intp]:
        """Set `classes_`, and give each label's position among them."""
        y = _typed(y)
        if y.dtype.kind == "f" and (finite("y", y) % 1).any():
            raise ValueError(
                "Unknown label type: y is continuous, not a set of classes. Use LinearRegression."
            )
        try:
            self.classes_, labels = np.unique(y, return_inverse=True)
        except TypeError:
            message = "The labels in y mix text with numbers. Make them all one kind."
            raise ValueError(message) from None
        if len(self.classes_) < 2:
            raise ValueError(f"y has only one class, {y.tolist()[0]!r}, and needs at least two.")
        return labels


def listed(names: Sequence[str]) -> str:
    """Names of columns, for a message."""
    shown = ", ".join(f"'{name}'" for name in names[:20])
    return shown if len(names) <= 20 else f"{shown} and {len(names) - 20} more"


def _typed(y: ArrayLike) -> NDArray[Any]:
    """A column that once had gaps holds its numbers or booleans as objects: restore their type."""
    y = np.asarray(y)
    return pd.Series(y.ravel()).infer_objects().to_numpy() if y.dtype == object else y


def _counts_of(sample_weight: ArrayLike, rows: int) -> Array:
    counts = non_negative("sample_weight", np.asarray(sample_weight), ndim=1)
    if len(counts) != rows:
        raise ValueError(f"sample_weight has {len(counts)} values, but X has {rows} rows.")
    if not counts.any():
        raise ValueError("sample_weight is zero in every row, so there is nothing to fit.")
    return counts


def _explain_flat(X: Any, features: int | None) -> None:
    """Say how to make a table of a single number or a flat list. `features` is None in a fit."""
    if hasattr(X, "toarray") or (dimensions := np.asarray(X, dtype=object).ndim) > 1:
        return
    if dimensions == 0 and not np.isscalar(X) or dimensions and any(np.ndim(x) for x in X):
        return  # not data at all, or rows of different lengths
    if dimensions == 0:
        found, cure = "a single value", f"write [[{X}]]"
    elif features is not None and features > 1:
        found, cure = "a flat list", f"for one point with {features} features, write [x]"
    elif isinstance(X, pd.Series) and X.name is not None:
        found, cure = "a single column", f"use two pairs of brackets, as in table[[{X.name!r}]]"
    else:
        found, cure = "a flat list", "if x holds one feature, write np.reshape(x, (-1, 1))"
    raise ValueError(
        f"X must be a table, with a row for each point and a column for each feature, but it is "
        f"{found}. Reshape your data: {cure}."
    ) from None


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

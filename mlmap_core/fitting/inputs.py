"""Checks on the data given to an estimator, where scikit-learn's would puzzle a beginner."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mlmap_core.models.checks import Array, non_negative


def counts_of(sample_weight: ArrayLike, rows: int) -> Array:
    counts = non_negative("sample_weight", np.asarray(sample_weight), ndim=1)
    if len(counts) != rows:
        raise ValueError(f"sample_weight has {len(counts)} values, but X has {rows} rows.")
    if not counts.any():
        raise ValueError("sample_weight is zero in every row, so there is nothing to fit.")
    return counts


def explain_flat(X: Any, features: int | None) -> None:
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


def name_text_column(X: ArrayLike) -> None:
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

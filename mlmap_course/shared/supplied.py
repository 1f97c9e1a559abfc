"""Check the `X` and `y` that a user hands to an explorer."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Sample:
    """`X` is (n, features). `y` is (n,): numbers, or classes counted from 0."""

    X: NDArray[np.float64]
    y: NDArray[Any]
    feature_names: tuple[str, ...]
    target_name: str = "y"
    class_names: tuple[str, ...] = ()


def supplied(
    X: Any, y: Any, *, features: int, classes: tuple[int, int] | None = None
) -> Sample | None:
    """A checked copy of lists, arrays or pandas objects, or None if the user gave no data.

    `classes` is the least and the most that the explorer can show; None means a numeric y.
    """
    if X is None and y is None:
        return None
    if X is None or y is None:
        raise ValueError("Give both X and y, or neither.")
    points = _numbers("X", X)
    if points.ndim == 1 and features == 1:
        points = points[:, None]
    if points.ndim != 2 or points.shape[1] != features:
        raise ValueError(
            f"X must have one row for each point and {features} "
            f"column{'s' * (features > 1)}, but its shape is {points.shape}."
        )
    targets = np.asarray(y, dtype=object) if classes else _numbers("y", y)
    if targets.shape not in [(len(points),), (len(points), 1)]:
        raise ValueError(
            f"y must have one value for each of the {len(points)} rows of X, "
            f"but its shape is {targets.shape}."
        )
    if len(points) < 2:
        raise ValueError(f"X must have at least 2 rows, not {len(points)}.")
    names = _names(X, ["x"] if features == 1 else [f"x{'₁₂₃₄₅'[j]}" for j in range(features)])
    for name, column in zip(names, points.T, strict=True):
        if np.ptp(column) == 0:
            raise ValueError(f"Column {name!r} of X is constant, so there is nothing to plot.")
    target_name = _names(y, ["y"])[0]
    if classes is None:
        return Sample(points, targets.ravel(), names, target_name)
    labels, class_names = _classes(targets.ravel(), *classes)
    return Sample(points, labels, names, target_name, class_names)


def _numbers(name: str, values: Any) -> NDArray[np.float64]:
    try:
        array = np.array(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a table of numbers with no gaps: {error}") from None
    if array.ndim and not np.isfinite(array).all():
        raise ValueError(_missing(name, np.argwhere(~np.isfinite(array))[0, 0]))
    return array


def _classes(values: NDArray[Any], least: int, most: int) -> tuple[NDArray[Any], tuple[str, ...]]:
    for row, value in enumerate(values):
        # Comparing pandas' missing value gives itself, which is neither True nor False.
        if value is None or str(value == value) != "True":
            raise ValueError(_missing("y", row))
    try:
        names, labels = np.unique(values, return_inverse=True)
    except TypeError:
        raise ValueError("y mixes text and numbers. Use one kind of label.") from None
    if not least <= len(names) <= most:
        wanted = f"{least}" if least == most else f"{least} to {most}"
        raise ValueError(f"y must have {wanted} different labels, but it has {len(names)}.")
    return labels, tuple(map(str, names))


def _missing(name: str, row: int) -> str:
    return f"{name} has a missing or infinite value in row {row}. Drop such rows first."


def _names(data: Any, otherwise: list[str]) -> tuple[str, ...]:
    """The column names of a DataFrame, or the name of a Series."""
    name = getattr(data, "name", None)
    return tuple(map(str, getattr(data, "columns", otherwise if name is None else [name])))

"""Two classes of points, and the units in which the weights see them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from mlmap_core.models.checks import Array
from mlmap_core.models.objective import with_ones

from .moved_points import Moved, after_moves
from .supplied import Sample, supplied

MOST_ROWS = 5000


def users_sample(X: Any, y: Any, features: tuple[int, ...]) -> Sample | None:
    """The user's two classes, with one of these numbers of features, or None."""
    shape = np.asarray(X, dtype=object).shape
    columns = shape[1] if len(shape) == 2 else 1
    if len(shape) == 2 and len(features) > 1 and columns not in features:
        raise ValueError(f"X must have 1 or 2 columns, but its shape is {shape}.")
    wanted = columns if columns in features else features[0]
    sample = supplied(X, y, features=wanted, classes=(2, 2))
    if sample and len(sample.y) > MOST_ROWS:
        raise ValueError(
            f"X has {len(sample.y):,} rows, and this explorer draws at most {MOST_ROWS:,}. "
            "Pass a random part of them."
        )
    return sample


@dataclass(frozen=True, eq=False)
class Problem:
    """The weights multiply (x − centre) / scale. The axes show x itself."""

    sample: Sample
    centre: Array
    scale: Array

    @classmethod
    def of(cls, sample: Sample, *, standardize: bool) -> Problem:
        if standardize:
            return cls(sample, sample.X.mean(axis=0), sample.X.std(axis=0))
        return cls(sample, np.zeros(sample.X.shape[1]), np.ones(sample.X.shape[1]))

    @property
    def features(self) -> int:
        return len(self.scale)

    @property
    def y(self) -> Array:
        return self.sample.y

    @cached_property
    def X(self) -> Array:
        """The ones column, then the features as the weights see them."""
        return with_ones((self.sample.X - self.centre) / self.scale)

    @cached_property
    def points(self) -> Array:
        """Where the points are drawn, (n, 2). With one feature, the label is the height."""
        return self.sample.X if self.features == 2 else np.column_stack([self.sample.X, self.y])

    def with_moves(self, moved: Moved) -> Problem:
        """The same units, so that dragging one point does not move the others."""
        X = after_moves(self.points, moved)[:, : self.features]
        return replace(self, sample=replace(self.sample, X=X))

    def in_data_units(self, w: Array) -> Array:
        """The intercept and weights that give the same scores from x itself."""
        slopes = w[1:] / self.scale
        return np.append(w[0] - slopes @ self.centre, slopes)

    def weight_label(self, name: str) -> str:
        return name if np.abs(self.scale - 1).max() < 1e-5 else f"{name}, per s.d."

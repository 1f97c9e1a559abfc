"""Polynomial regression: linear regression on the standardized powers of x."""

from __future__ import annotations

import numpy as np

from mlmap_core.models.checks import Array
from mlmap_core.models.linear import least_squares
from mlmap_course.shared.supplied import Sample

from .ridge_path import ridge_path

HIGHEST_DEGREE = 12


class Polynomials:
    """Fits to `training`, scored also on `held_out`. Weights have the intercept first."""

    def __init__(self, training: Sample, held_out: Sample) -> None:
        self.training, self.held_out = training, held_out
        x = training.X[:, 0]
        self._middle, self._half_range = (x.max() + x.min()) / 2, np.ptp(x) / 2 or 1
        self._distinct = len(np.unique(x))
        powers = self._powers(x, HIGHEST_DEGREE)[:, 1:]
        spread = powers.std(axis=0)
        self._means = np.append(0, powers.mean(axis=0))
        self._spreads = np.append(1, np.where(spread > 1e-12, spread, 1))

    def _powers(self, x: Array, degree: int) -> Array:
        return np.vander((x - self._middle) / self._half_range, degree + 1, increasing=True)

    def features(self, x: Array, degree: int) -> Array:
        """A column of ones, then each power, standardized as on the training points."""
        return (self._powers(x, degree) - self._means[: degree + 1]) / self._spreads[: degree + 1]

    def mle(self, degree: int) -> Array:
        """All NaN if there are too few distinct x to settle the weights."""
        if degree >= self._distinct:
            return np.full(degree + 1, np.nan)
        return least_squares(self.features(self.training.X[:, 0], degree), self.training.y)

    def map(self, degree: int, strengths: Array) -> Array:
        """One row of weights for each λ."""
        return ridge_path(self.features(self.training.X[:, 0], degree), self.training.y, strengths)

    def predict(self, w: Array, x: Array) -> Array:
        return w @ self.features(x, w.shape[-1] - 1).T

    def errors(self, w: Array) -> Array:
        """The root mean squared error on the training points, and on the held-out points."""
        residuals = (s.y - self.predict(w, s.X[:, 0]) for s in (self.training, self.held_out))
        return np.sqrt([np.mean(r**2, axis=-1) for r in residuals])

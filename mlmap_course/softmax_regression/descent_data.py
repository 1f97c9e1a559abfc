"""The data sets of `softmax_descent`, standardized for the optimizer."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mlmap_core.fitting.classifier_fit import Fit, fit
from mlmap_core.models import softmax
from mlmap_core.models.checks import Array
from mlmap_core.models.objective import Objective, with_ones
from mlmap_core.models.priors import GaussianPrior
from mlmap_course.shared.nearby_maps import NearbyMaps
from mlmap_course.shared.real_columns import penguin_columns
from mlmap_course.shared.step_sizes import safe_step, sharpest_curvature
from mlmap_course.shared.supplied import Sample

from .multiclass_toys import clouds

MOST_DRAWN = 1000
START_LENGTH = 5


def penguin_bills() -> Sample:
    *bills, species = penguin_columns("bill_length_mm", "bill_depth_mm", "species")
    names, labels = np.unique(species, return_inverse=True)
    features = ("bill length (mm)", "bill depth (mm)")
    return Sample(np.column_stack(bills), labels, features, "species", tuple(map(str, names)))


SAMPLES: dict[str, Callable[[], Sample]] = {
    "penguins": penguin_bills,
    "2 classes": lambda: clouds(2),
    "3 classes": lambda: clouds(3),
    "4 classes": lambda: clouds(4),
    "5 classes": lambda: clouds(5),
    "separable": lambda: clouds(3, spread=0.45),
}


class Standardized:
    """A sample whose features have mean 0 and standard deviation 1, after a column of ones."""

    def __init__(self, sample: Sample) -> None:
        self.sample, self.classes = sample, len(sample.class_names)
        self.mean, self.sd = sample.X.mean(axis=0), sample.X.std(axis=0)
        self.X = np.asfortranarray(with_ones((sample.X - self.mean) / self.sd))
        self.maps = NearbyMaps(self.objective(None))

    def objective(self, prior: GaussianPrior | None) -> Objective:
        return softmax.objective(self.X, self.sample.y, prior)

    @cached_property
    def mle(self) -> Fit:
        return fit(self.objective(None))

    @cached_property
    def curvature(self) -> float:
        return sharpest_curvature(self.X, softmax=True)

    def safe_rate(self, prior: GaussianPrior | None) -> float:
        return safe_step(len(self.X), self.curvature, float(prior.scale) if prior else np.inf)

    def start(self, seed: int) -> Array:
        """Poor weights that still give each class a region: a fan of arrows, turned at random.

        The fan is off centre, so that different starts end at different but equivalent weights.
        """
        rng = np.random.default_rng(seed)
        angles = 2 * np.pi * (rng.permutation(self.classes) / self.classes + rng.uniform())
        slopes = START_LENGTH * np.column_stack([np.cos(angles), np.sin(angles)])
        return np.column_stack([np.zeros(self.classes), slopes + rng.uniform(-2, 2, size=2)])

    def in_data_units(self, W: Array) -> Array:
        """The weights that give the same scores on the features as they were measured."""
        slopes = W[:, 1:] / self.sd
        return np.column_stack([W[:, 0] - slopes @ self.mean, slopes])

    @cached_property
    def drawn_rows(self) -> NDArray[np.intp]:
        """All rows, or about `MOST_DRAWN`: the same share of each class, but never none of one."""
        share = min(1, MOST_DRAWN / len(self.X))
        rng = np.random.default_rng(0)
        by_class = [np.flatnonzero(self.sample.y == k) for k in range(self.classes)]
        kept = [rng.permutation(rows)[: max(10, round(share * len(rows)))] for rows in by_class]
        return np.sort(np.concatenate(kept))

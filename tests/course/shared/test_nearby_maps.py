"""A MAP that is reached from its neighbours is the one that Newton's method finds from zero."""

from dataclasses import replace

import numpy as np
import pytest

from mlmap_core.models import logistic
from mlmap_core.models.optimizers import Newton, minimize
from mlmap_core.models.priors import GaussianPrior
from mlmap_course.optimizers.runs import objective_of
from mlmap_course.shared import two_classes
from mlmap_course.shared.nearby_maps import NearbyMaps
from mlmap_course.shared.two_class_problem import Problem
from mlmap_course.softmax_regression.descent_data import SAMPLES, Standardized

X = np.column_stack([np.ones(6), [-3, -2, -1, 1, 2, 5]])
OBJECTIVES = {
    "softmax": lambda: Standardized(SAMPLES["penguins"]()).objective(None),
    "softmax, separated": lambda: Standardized(SAMPLES["separable"]()).objective(None),
    "unscaled": lambda: objective_of(Problem.of(two_classes.penguin_sex(), standardize=False)),
    "separated": lambda: logistic.objective(X, np.array([0, 0, 0, 1, 1, 1])),
    "in millions": lambda: logistic.objective(X * [1, 1e6], np.array([0, 1, 0, 1, 1, 0])),
}


@pytest.mark.parametrize("name", OBJECTIVES)
def test_at_every_scale(name):
    maps = NearbyMaps(objective := OBJECTIVES[name]())
    for scale in [0.01, 0.7, 1, 5, *np.geomspace(0.001, 1000, 20)]:
        expected = minimize(replace(objective, prior=GaussianPrior(scale)), Newton()).weights[-1]
        assert np.abs(objective.X @ (maps.weights(scale) - expected).T).max() < 1e-5  # in scores

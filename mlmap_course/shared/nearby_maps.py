"""The MAP at every position of a prior's slider, without a whole fit at each."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from mlmap_core.fitting.classifier_fit import fit
from mlmap_core.models.checks import Array
from mlmap_core.models.objective import Objective
from mlmap_core.models.optimizers import newton_step
from mlmap_core.models.priors import GaussianPrior

RUNGS = 2  # prior scales in each factor of ten whose MAP is kept
LAST_CHANGE = 1e-3  # of any score. The error after a step of Newton's is about its square.


class NearbyMaps:
    """`objective` has no prior, and every class has a point."""

    def __init__(self, objective: Objective) -> None:
        self.objective = objective
        self._by_rung: dict[int, Array] = {}

    def weights(self, prior_scale: float) -> Array:
        """From between the MAPs of two nearby scales, two of Newton's steps are usually enough."""
        objective = self._with_prior(prior_scale)
        place = RUNGS * math.log10(prior_scale)
        share = place % 1
        w = (1 - share) * self._at(math.floor(place)) + share * self._at(math.ceil(place))
        for _ in range(3):
            step = newton_step(objective, w, objective.gradient(w), objective.hessian(w))
            w = w + step
            if np.abs(objective.X @ step.T).max() < LAST_CHANGE:
                return w
        return fit(objective).path.weights[-1]

    def _at(self, rung: int) -> Array:
        if rung not in self._by_rung:
            self._by_rung[rung] = fit(self._with_prior(10 ** (rung / RUNGS))).path.weights[-1]
        return self._by_rung[rung]

    def _with_prior(self, scale: float) -> Objective:
        return replace(self.objective, prior=GaussianPrior(scale))

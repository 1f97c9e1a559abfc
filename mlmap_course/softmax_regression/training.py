"""What the two animations of gradient descent share."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from mlmap_core import Checkbox, Slider
from mlmap_core.explore.scene_params import Params
from mlmap_core.models.checks import Array
from mlmap_core.models.optimizers import Path
from mlmap_core.models.priors import GaussianPrior

PRIOR = Checkbox("prior (MAP)")
PRIOR_SCALE = Slider("prior τ", 0.1, 10, log=True, limits=(0.01, 1000), only_if="prior")


def prior_of(p: Params) -> GaussianPrior | None:
    return GaussianPrior(p.prior_scale) if p.prior else None


def overshoots(path: Path) -> str:
    """A sentence on the steps that raise J by more than rounding, or "" if none does."""
    rises = np.diff(path.losses) > 1e-9 * (1 + path.losses[1:])
    if not rises.any():
        return ""
    return f"A step this large can overshoot: J goes up on {rises.sum()} of the {len(rises)} steps."


def accuracy(weights: Array, X: Array, labels: NDArray[np.int64]) -> Array:
    """The share of points whose own class has the highest score, for each W of a stack.

    A tie, as at W = 0, counts as a guess among all the classes.
    """
    classes = weights.shape[1]
    own = np.ravel_multi_index((labels, np.arange(len(X))), (classes, len(X)))
    columns, right = np.ascontiguousarray(X.T), []
    for W in weights:
        scores = W @ columns
        own_score = scores.take(own)
        scores.put(own, -np.inf)
        lead = own_score - scores.max(axis=0)
        right.append(np.count_nonzero(lead > 0) + np.count_nonzero(lead == 0) / classes)
    return np.array(right) / len(X)

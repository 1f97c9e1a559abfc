"""Newton's method for every position of the stray point, in one loop.

On eleven points, a step spends nearly all its time in calling NumPy, and a stack shares the calls.
"""

from __future__ import annotations

import numpy as np

from mlmap_core.models.checks import Array
from mlmap_core.models.logistic import sigmoid
from mlmap_core.models.objective import Objective
from mlmap_core.models.optimizers import Path

STEPS = 20


def stray_runs(objective: Objective, places: Array) -> dict[float, Path]:
    """The run from zero, for each place of the last point of a logistic problem with one feature.

    These are full steps: on the points of `one_stray`, `Newton` never has to halve one.
    """
    X, y = np.tile(objective.X, (len(places), 1, 1)), objective.y[:, None]
    X[:, -1, 1] = places
    precision = objective.penalty.T @ objective.penalty
    weights = np.zeros((STEPS + 1, len(places), 2, 1))
    for t, w in enumerate(weights[:-1]):
        z = X @ w
        gradient = X.mT @ (sigmoid(z) - y) + precision @ w
        hessian = X.mT @ (sigmoid(z) * sigmoid(-z) * X) + precision
        step = -np.linalg.solve(hessian, gradient)
        weights[t + 1] = w + step
    losses = np.logaddexp(0, (1 - 2 * y) * (X @ weights)).sum(axis=(2, 3))
    losses += objective.prior_loss(weights[..., 0])
    has_settled = np.abs(step).max(axis=(1, 2)) < 1e-9
    return {
        place: Path(weights[:, run, :, 0], losses[:, run], "converged" if settled else "max_steps")
        for run, (place, settled) in enumerate(zip(places.tolist(), has_settled, strict=True))
    }

"""What the two animations of gradient descent share."""

from __future__ import annotations

import ipywidgets
import numpy as np
from numpy.typing import NDArray

from ...models.checks import Array
from ...models.objective import Objective
from ...models.paths import Path
from ...models.priors import GaussianPrior
from ...widgets.controls import checkbox, log_slider
from ...widgets.params import Params

TOO_LARGE = "The step is too large: it overshoots, and J does not settle. Lower η."
EXPLODED = 1e6  # an average top score at which a run is given up


def prior_controls(narrowest: float) -> dict[str, ipywidgets.ValueWidget]:
    return {
        "prior": checkbox("prior (MAP)"),
        "prior_scale": log_slider("prior τ", narrowest, 10, limits=(0.01, 1000)),
    }


def prior_of(p: Params) -> GaussianPrior | None:
    return GaussianPrior(p.prior_scale) if p.prior else None


def descend(objective: Objective, start: Array, learning_rate: float, steps: int) -> Path:
    """The iterates of `GradientDescent` on a softmax objective, quickly enough for a slider.

    J and its gradient share one pass over the data, and what involves only Y is computed once.
    """
    X, columns = objective.X, np.ascontiguousarray(objective.X.T)
    observed = objective.y.T @ X
    precision = np.sum(objective.penalty**2, axis=0)  # 1/τ² for each column of W, or 0
    rate = learning_rate / len(X)
    shrink, pull = 1 - rate * precision, rate * observed
    W, weights, log_totals = start, [], []
    for _ in range(steps + 1):
        P = W @ columns  # (K, n): the scores, which become probabilities in place
        top = P.max(axis=0)
        P -= top
        total = np.exp(P, out=P).sum(axis=0)
        P /= total
        weights.append(W)
        log_totals.append((top + np.log(total)).sum())
        if log_totals[-1] > EXPLODED * len(X):
            break
        W = shrink * W + pull - rate * (P @ X)
    path = np.array(weights)
    losses = log_totals + np.sum(path * (precision * path / 2 - observed), axis=(1, 2))
    settles = len(path) > steps and _settles(path, losses, rate)
    return Path(path, np.maximum(losses, 0), "max_steps" if settles else "diverged")


def _settles(weights: Array, losses: Array, rate: float) -> bool:
    """Does each step in the last quarter win some of the fall in J that the slope promises?"""
    recent = slice(-len(losses) // 4, None)
    promised = np.sum(np.diff(weights[recent], axis=0) ** 2, axis=(1, 2)) / rate
    return bool(np.all(-np.diff(losses[recent]) > promised / 1000 - 1e-8 * (1 + losses[-1])))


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

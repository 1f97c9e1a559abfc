"""The gradient and loss of `models.logistic` and `models.softmax`, for many runs at once.

`weights` is (steps, runs, ...), and its owner fills it one step at a time. No prior is counted.
"""

from __future__ import annotations

import numpy as np

from mlmap_core.models.checks import Array
from mlmap_core.models.objective import Objective

FACTORS = 128  # in one product. Each is at most the number of classes, so it cannot overflow.


def logistic_gradients(w: Array, X: Array, y: Array) -> Array:
    """`logistic.gradient` at each row of `w`. Its exponential may overflow, to no harm."""
    errors = 1 / (1 + np.exp(-(X @ w[:, :, None]))) - y[:, None]
    return (X.T @ errors)[:, :, 0]


class LogisticStack:
    def __init__(self, objective: Objective, weights: Array) -> None:
        self.objective, self.weights = objective, weights

    def gradients(self, step: int, out: Array) -> None:
        out[:] = logistic_gradients(self.weights[step], self.objective.X, self.objective.y)

    def losses(self, run: int, count: int) -> Array:
        return self.objective.losses(self.weights[:count, run].copy())


class SoftmaxStack:
    """Each step works in place, and notes what its loss needs, so no power is computed twice."""

    def __init__(self, objective: Objective, weights: Array) -> None:
        steps, runs, classes, _ = weights.shape
        self.weights, self.X = weights, objective.X
        self.Y = np.tile(objective.y.T, (runs, 1, 1))  # quicker to subtract than to broadcast
        self.Z = np.empty((runs, classes, len(self.X)))
        self.flat_Z, self.flat_Y = self.Z.reshape(runs, 1, -1), self.Y[0].ravel()
        self.by_point = np.empty((runs, 1, len(self.X)))
        self.groups = np.arange(0, len(self.X), FACTORS)
        self.own_scores = np.zeros((steps, runs, 1))
        self.products = np.ones((steps, runs, 1, len(self.groups)))

    def gradients(self, step: int, out: Array) -> None:
        Z, by_point = self.Z, self.by_point
        np.matmul(self.weights[step], self.X.T, out=Z)
        Z -= np.maximum.reduce(Z, axis=1, keepdims=True, out=by_point)
        np.matmul(self.flat_Z, self.flat_Y, out=self.own_scores[step])
        np.exp(Z, out=Z)
        Z /= np.add.reduce(Z, axis=1, keepdims=True, out=by_point)
        # The logarithm of a product is far quicker than a sum of logarithms.
        np.multiply.reduceat(by_point, self.groups, axis=2, out=self.products[step])
        Z -= self.Y
        np.matmul(Z, self.X, out=out)

    def losses(self, run: int, count: int) -> Array:
        return np.log(self.products[:count, run, 0]).sum(axis=1) - self.own_scores[:count, run, 0]

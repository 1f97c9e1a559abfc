"""What the optimizers minimize: J = negative log-likelihood + negative log prior."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .checks import Array

Formula = Callable[[Array, Array, Array], Array]  # a function of (w, X, y)


def with_ones(features: ArrayLike) -> Array:
    """X: a column of ones for the intercept, then the features. (n, d) or (n,) -> (n, d + 1)."""
    features = np.asarray(features, dtype=float)
    return np.column_stack([np.ones(len(features)), features])


def row_blocks(n: int) -> list[slice]:
    """Work on a large X is faster in pieces that fit in the processor's cache."""
    return [slice(first, first + 2048) for first in range(0, n, 2048)]


@dataclass(frozen=True, eq=False)
class Objective:
    """A model's formulas, bound to data and a prior. Each model's `objective` builds one.

    To descend along another gradient: `dataclasses.replace(objective, data_gradient=yours)`.
    """

    X: Array  # (n, p)
    y: Array  # (n,), or (n, K) indicators for softmax
    penalty: Array  # R, shape (m, p): the prior adds ½‖Rw‖² to J. No prior is no rows.
    data_loss: Formula
    data_gradient: Formula
    data_hessian: Formula
    working_data: Callable[[Array, Array, Array], tuple[Array, Array]] | None = None  # for IRLS

    def __post_init__(self) -> None:
        if len(self.X) != len(self.y):
            raise ValueError(f"X has {len(self.X)} rows, but y has {len(self.y)}.")

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of the weights: (p,), or (K, p) for softmax."""
        return self.y.shape[1:] + self.X.shape[1:]

    @property
    def has_prior(self) -> bool:
        return len(self.penalty) > 0

    def loss(self, w: Array) -> Array:
        """J(w). For linear and logistic, a whole grid of weights (..., p) gives (...)."""
        if not self.has_prior:
            return self.data_loss(w, self.X, self.y)
        own_axes = tuple(range(-len(self.shape), 0))
        prior_term = 0.5 * np.sum((w @ self.penalty.T) ** 2, axis=own_axes)
        return self.data_loss(w, self.X, self.y) + prior_term

    def gradient(self, w: Array, rows: NDArray[np.intp] | slice = slice(None)) -> Array:
        """∇J(w), shaped like w; or, given some rows, the unbiased estimate from those alone."""
        X, y = self.X[rows], self.y[rows]
        data_term = np.asarray(self.data_gradient(w.copy(), X, y), dtype=float)
        if data_term.shape != self.shape:
            raise ValueError(f"The gradient has shape {data_term.shape}, but w has {self.shape}.")
        return data_term * (len(self.X) / len(X)) + w @ self.penalty.T @ self.penalty

    def hessian(self, w: Array) -> Array:
        """The second derivatives of J in the order of `w.ravel()`. Shape (w.size, w.size)."""
        return self._hessian(w) if w.any() else self._hessian_at_zero.copy()

    def _hessian(self, w: Array) -> Array:
        blocks = row_blocks(len(self.X))  # H is a sum over points
        return sum(
            (self.data_hessian(w, self.X[b], self.y[b]) for b in blocks), self._prior_hessian
        )

    @cached_property
    def _hessian_at_zero(self) -> Array:
        return self._hessian(np.zeros(self.shape))

    @cached_property
    def _prior_hessian(self) -> Array:
        rows = self.y[0].size  # of weights: K for softmax, and otherwise 1
        return np.kron(np.eye(rows), self.penalty.T @ self.penalty).astype(float)

    @cached_property
    def scale(self) -> Array:
        """How strongly J depends on each weight, shaped like w. It frees tolerances of units."""
        curvature = np.diag(self._hessian_at_zero).reshape(self.shape)
        return np.sqrt(np.where(curvature > 0, curvature, 1))

"""What the optimizers minimize: J = negative log-likelihood + negative log prior."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlmap_core.numerics.linear_algebra import blocks

from .checks import Array
from .priors import GaussianPrior, check_prior

Formula = Callable[..., Array]  # a function of (w, X, y), and of the counts if there are any
Rows = NDArray[np.intp] | slice


def with_ones(features: ArrayLike) -> Array:
    """X: a column of ones for the intercept, then the features. (n, d) or (n,) -> (n, d + 1)."""
    features = np.asarray(features, dtype=float)
    return np.column_stack([np.ones(len(features)), features])


@dataclass(frozen=True, eq=False)
class Objective:
    """A model's formulas, bound to data and a prior. Each model's `objective` builds one.

    To descend along another gradient: `dataclasses.replace(objective, data_gradient=yours)`.
    """

    X: Array  # (n, p)
    y: Array  # (n,), or (n, K) indicators for softmax
    data_loss: Formula
    data_gradient: Formula
    data_hessian: Formula
    prior: GaussianPrior | None = None
    intercept: bool = True  # whether the first weight is the intercept, which has no prior
    counts: Array | None = None  # how many equal points each row stands for; None is one each
    working_data: Callable[[Array, Array, Array], tuple[Array, Array]] | None = None  # for IRLS

    def loss(self, w: Array) -> Array:
        """J(w). A whole grid or path of weights gives J at each."""
        return self.data_loss(w, *self.data()) + self.prior_loss(w)

    def gradient(self, w: Array, rows: Rows | None = None) -> Array:
        """∇J(w), shaped like w; or, given some rows, the unbiased estimate from those alone."""
        data = self.data(rows)
        data_term = np.asarray(self.data_gradient(w.copy(), *data), dtype=float)
        if data_term.shape != w.shape:
            raise ValueError(f"The gradient has shape {data_term.shape}, but w has {w.shape}.")
        if rows is not None:
            data_term = data_term * (len(self.X) / len(data[0]))
        return data_term + self.prior_gradient(w) if self.prior else data_term

    def hessian(self, w: Array) -> Array:
        """The second derivatives of J in the order of `w.ravel()`. Shape (w.size, w.size)."""
        return self.data_hessian(w, *self.data()) + self.prior_hessian

    def prior_loss(self, w: Array) -> Array | float:
        if self.prior is None:
            return 0.0
        by_row = self.prior.loss(w[..., int(self.intercept) :])
        return by_row.sum(axis=-1) if len(self.shape) == 2 else by_row

    def prior_gradient(self, w: Array) -> Array:
        gradient, first = np.zeros(w.shape), int(self.intercept)
        if self.prior:
            gradient[..., first:] = self.prior.gradient(w[..., first:])
        return gradient

    @cached_property
    def prior_hessian(self) -> Array | float:
        """RᵀR for each row of weights: softmax has K rows, and the others one."""
        if self.prior is None:
            return 0.0
        return np.kron(np.eye(self.y[0].size), self.penalty.T @ self.penalty).astype(float)

    @cached_property
    def penalty(self) -> Array:
        """The prior as imaginary rows of X: R, such that its loss is ½‖R(w − m)‖²."""
        rows = np.eye(self.X.shape[1])[int(self.intercept) :]
        return rows / np.reshape(self.prior.scale, (-1, 1)) if self.prior else rows[:0]

    @cached_property
    def prior_mean(self) -> Array:
        """m, shaped like w, with 0 for the intercept."""
        mean = np.zeros(self.shape)
        mean[..., int(self.intercept) :] = self.prior.mean if self.prior else 0
        return mean

    def data(self, rows: Rows | None = None) -> tuple[Array, ...]:
        """What the formulas take after w: X and y, and the counts if there are any."""
        whole = (self.X, self.y) if self.counts is None else (self.X, self.y, self.counts)
        return whole if rows is None else tuple(part[rows] for part in whole)

    def losses(self, path: Array) -> Array:
        """J at each of many weights, a few at a time."""
        return np.concatenate([self.loss(path[some]) for some in blocks(len(path), self.y.size)])

    @property
    def n(self) -> float:
        """The number of points."""
        return len(self.X) if self.counts is None else float(self.counts.sum())

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of the weights: (p,), or (K, p) for softmax."""
        return self.y.shape[1:] + self.X.shape[1:]

    @cached_property
    def scale(self) -> Array:
        """How strongly J depends on each weight, shaped like w. It frees tolerances of units."""
        from_data = np.einsum("ij,ij->j", self.X, self.X) * self.n / len(self.X)
        curvature = from_data / 4 + np.sum(self.penalty**2, axis=0)  # μ(1 − μ) is at most ¼
        return np.broadcast_to(np.sqrt(np.where(curvature > 0, curvature, 1)), self.shape)

    def __post_init__(self) -> None:
        if len(self.X) != len(self.y):
            raise ValueError(f"X has {len(self.X)} rows, but y has {len(self.y)}.")
        check_prior(self.prior, (*self.shape[:-1], self.shape[-1] - int(self.intercept)))

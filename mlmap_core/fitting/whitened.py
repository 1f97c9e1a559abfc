"""An objective in the coordinates of `scaling.whiten`, evaluated quickly on many rows."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from mlmap_core.models.checks import Array
from mlmap_core.models.objective import Formula, Objective, Rows
from mlmap_core.models.softmax import scores, softmax
from mlmap_core.numerics.blocks import row_blocks

from .scaling import Basis


class Whitened(Objective):
    """J as a function of v, where the user's weights are w = Tv. Nothing is computed twice."""

    def __init__(
        self, original: Objective, basis: Basis, on_step: Callable[[], None] | None = None
    ) -> None:
        self.original, self.basis, self.on_step = original, basis, on_step
        self._losses: dict[bytes, Array] = {}
        self._last_hessian: tuple[Array, Array] | None = None
        super().__init__(
            basis.Z,
            original.y,
            original.data_loss,
            original.data_gradient,
            original.data_hessian,
            original.prior,
            original.intercept,
            original.counts,
            original.working_data,
        )

    def __post_init__(self) -> None:
        """The original has been checked."""

    def loss(self, w: Array) -> Array:
        key = w.tobytes()
        if key not in self._losses:
            self._losses[key] = self.data_loss(w, *self.data())
        return self._losses[key] + self.prior_loss(w)

    def log_likelihood(self, w: Array) -> float:
        self.loss(w)
        return -float(self._losses[w.tobytes()])

    def losses(self, path: Array) -> Array:
        return np.array([self.loss(w) for w in path])

    def gradient(self, w: Array, rows: Rows | None = None) -> Array:
        if w.ndim == 1 or rows is not None or self.log_likelihood(w) < -1e-3:
            return super().gradient(w, rows)
        # Each point's own class has P so near 1 that P − 1 is rounding. Add up the others instead.
        others = softmax(scores(w, self.X)) * (1 - self.y)
        residuals = others - self.y * others.sum(axis=1, keepdims=True)
        counts = 1 if self.counts is None else self.counts
        return (counts * residuals.T) @ self.X + self.prior_gradient(w)

    def hessian(self, w: Array) -> Array:
        if self.on_step:
            self.on_step()
        if not self._still_holds(w):
            self._last_hessian = w, self._data_hessian(w)
        assert self._last_hessian is not None
        return self._last_hessian[1] + self.prior_hessian

    def _still_holds(self, w: Array) -> bool:
        """Newton's last step is tiny. If no score moves by 10⁻⁹, nor does H by more of itself."""
        if self._last_hessian is None or len(self._blocks) == 1:
            return False
        step = w - self._last_hessian[0]
        return bool(np.abs(step).max(initial=0) < 1e-5 and np.abs(step @ self.X.T).max() < 1e-9)

    def _data_hessian(self, w: Array) -> Array:
        if w.any() or self.counts is not None:
            return self._sum_over_blocks(self.data_hessian, w)
        # At zero all points have the same probabilities, so H is XᵀX times that of one point.
        one_point = self.data_hessian(np.zeros((*w.shape[:-1], 1)), np.ones((1, 1)), self.y[:1])
        return np.kron(one_point, self.X.T @ self.X).astype(float)

    def _sum_over_blocks(self, formula: Formula, w: Array) -> Array:
        first, *rest = self._blocks
        return sum((formula(w, *block) for block in rest), formula(w, *first))

    @cached_property
    def _blocks(self) -> list[tuple[Array, ...]]:
        return [self.data(rows) for rows in row_blocks(len(self.X))]

    def prior_loss(self, w: Array) -> Array | float:
        return self.original.prior_loss(w @ self.basis.to_user.T) if self.prior else 0.0

    def prior_gradient(self, w: Array) -> Array:
        return self.original.prior_gradient(w @ self.basis.to_user.T) @ self.basis.to_user

    @cached_property
    def scale(self) -> Array:
        return np.full(self.shape, np.sqrt(self.n / len(self.X) / 4))

    @cached_property
    def penalty(self) -> Array:
        return self.original.penalty @ self.basis.to_user

    @cached_property
    def prior_mean(self) -> Array:
        return self.original.prior_mean @ self.basis.from_user.T

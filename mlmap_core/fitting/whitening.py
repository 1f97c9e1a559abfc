"""A change of coordinates that makes any design matrix well behaved, and finds redundant columns.

Newton's method takes the same steps in any coordinates, so this changes the rounding error and
nothing else.
"""

from dataclasses import dataclass, fields
from functools import cached_property, reduce

import numpy as np
from numpy.typing import NDArray

from mlmap_core.models.checks import Array
from mlmap_core.models.objective import Objective, Rows
from mlmap_core.models.softmax import scores, softmax
from mlmap_core.numerics.linear_algebra import row_blocks

ROUNDING = 1e-14  # relative differences below this may be rounding alone


class CollinearityWarning(UserWarning):
    """Some columns are constant or repeat others, so many weights fit equally well."""


@dataclass(frozen=True, eq=False)
class Basis:
    """Z = XT, with columns of length 1 at right angles. Weights v on Z are w = Tv on X."""

    Z: Array  # (n, r), where r is the rank
    to_user: Array  # T, (p, r); of all w with the same scores, Tv has the smallest norm
    from_user: Array  # (r, p)
    undetermined: NDArray[np.bool_]  # (p,): the weights that the data cannot pin down
    constant: tuple[int, ...]  # columns of X that only repeat the intercept, or are zero
    collinear: tuple[int, ...]  # columns of X that take part in any other linear relation


def has_intercept(X: Array, penalty: Array) -> bool:
    """Is the first column all ones, and free of the prior?"""
    return bool((X[:, 0] == 1).all() and not penalty[:, 0].any())


def whiten(X: Array, penalty: Array, counts: Array | None = None) -> Basis:
    """The basis for X, counting the prior's imaginary rows `penalty` as part of the data.

    With `counts`, each row of Z is also multiplied by the square root of its count.
    """
    n, first = len(X), int(has_intercept(X, penalty))
    table = np.empty((n + len(penalty), X.shape[1]), order="F")
    for rows in row_blocks(n):
        table[:n][rows] = X[rows]
    table[n:] = penalty
    columns = table[:, first:]
    means = np.average(columns[:n], axis=0, weights=counts) * first
    columns[:n] -= means
    total, roots = (n, 1.0) if counts is None else (counts.sum(), np.sqrt(counts))
    if counts is not None:
        columns[:n] *= np.reshape(roots, (-1, 1))
    lengths = _lengths(columns)
    raw_lengths = np.hypot(lengths, np.sqrt(total) * means)
    constant = lengths <= ROUNDING * raw_lengths
    columns[:, constant], lengths[constant], raw_lengths[constant] = 0, 1, 1
    columns /= lengths

    sizes, directions = _principal_directions(columns)
    # A column near 10⁹ that varies by 1 has lost nine digits, so its noise is that much larger.
    noise = ROUNDING * _lengths(directions * (raw_lengths / lengths)[:, None])
    real = sizes > noise
    rotation = directions[:, real] / sizes[real]
    rotation[constant] = 0
    null = directions[:, ~real]
    null[np.abs(null) < np.clip(10 * noise[~real], 1e-10, 1e-3)] = 0
    redundant = np.count_nonzero(null, axis=1) > 0

    to_user, null = rotation / lengths[:, None], null / lengths[:, None]
    if redundant.any():
        to_user -= null @ np.linalg.lstsq(null, to_user)[0]
    from_user = (directions[:, real] * sizes[real]).T * lengths

    Z = table[:n, : first + real.sum()]  # overwritten in place, to save a copy of the data
    for rows in row_blocks(n):
        Z[rows, first:] = (rotation.T @ columns[:n][rows].T).T
    undetermined = redundant
    if first:
        root_n = np.sqrt(total)
        Z[:, 0] = roots / root_n
        to_user = _bordered(1 / root_n, -means @ to_user, to_user)
        from_user = _bordered(root_n, root_n * means, from_user)
        moves_intercept = np.abs(means @ null) > 1e-8 * (raw_lengths / root_n @ np.abs(null))
        undetermined = np.append(moves_intercept.any(), redundant)
    return Basis(
        Z,
        to_user,
        from_user,
        undetermined,
        constant=tuple((np.flatnonzero(constant) + first).tolist()),
        collinear=tuple((np.flatnonzero(redundant & ~constant) + first).tolist()),
    )


def _lengths(columns: Array) -> Array:
    return np.sqrt(np.einsum("ij,ij->j", columns, columns))


def _principal_directions(columns: Array) -> tuple[Array, Array]:
    """The singular values and right singular vectors (as columns), one of each for each column."""
    squares, directions = np.linalg.eigh(columns.T @ columns)
    if (squares > 1e-8).all():
        return np.sqrt(squares), directions
    # Squaring is fast but loses half the digits, and here they are needed.
    _, sizes, rows = np.linalg.svd(np.linalg.qr(columns, mode="r"))
    return np.pad(sizes, (0, len(rows) - len(sizes))), rows.T


def _bordered(corner: float, top: Array, rest: Array) -> Array:
    return np.block([[np.array(corner), top], [np.zeros((len(rest), 1)), rest]])


class Whitened(Objective):
    """J as a function of v, where the user's weights are w = Tv. Nothing is computed twice."""

    def __init__(self, original: Objective, basis: Basis) -> None:
        self.original, self.basis = original, basis
        self._losses: dict[bytes, Array] = {}
        self._last_hessian: tuple[Array, Array] | None = None
        vars(self).update({f.name: getattr(original, f.name) for f in fields(original)}, X=basis.Z)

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
        if not self._still_holds(w):
            self._last_hessian = w, self._data_hessian(w)
        assert self._last_hessian is not None
        return self._last_hessian[1] + self.prior_hessian

    def _still_holds(self, w: Array) -> bool:
        """Newton's last step is tiny. If no score moves by 10⁻⁹, nor does H by more of itself."""
        if self._last_hessian is None or len(row_blocks(len(self.X))) == 1:
            return False
        step = w - self._last_hessian[0]
        return bool(np.abs(step).max(initial=0) < 1e-5 and np.abs(step @ self.X.T).max() < 1e-9)

    def _data_hessian(self, w: Array) -> Array:
        if w.any() or self.counts is not None:
            parts = (self.data_hessian(w, *self.data(rows)) for rows in row_blocks(len(self.X)))
            return reduce(np.add, parts)
        # At zero all points have the same probabilities, so H is XᵀX times that of one point.
        one_point = self.data_hessian(np.zeros((*w.shape[:-1], 1)), np.ones((1, 1)), self.y[:1])
        return np.kron(one_point, self.X.T @ self.X).astype(float)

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

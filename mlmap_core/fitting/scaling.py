"""A change of coordinates that makes any design matrix well behaved, and finds redundant columns.

Newton's method takes the same steps in any coordinates, so this changes the rounding error and
nothing else.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mlmap_core.models.checks import Array
from mlmap_core.numerics.blocks import row_blocks

ROUNDING = 1e-14  # relative differences below this may be rounding alone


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
    """[[corner, top], [0, rest]]"""
    matrix = np.zeros((len(rest) + 1, len(top) + 1))
    matrix[0, 0], matrix[0, 1:], matrix[1:, 1:] = corner, top, rest
    return matrix

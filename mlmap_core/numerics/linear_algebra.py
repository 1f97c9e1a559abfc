"""Linear algebra on matrices that may be large, badly scaled, or singular."""

import numpy as np

from . import Array


def solve_semidefinite(H: Array, gradient: Array, scale: Array) -> Array:
    """H⁻¹∇J, shaped like the gradient. `scale` gives the size of each weight's effect."""
    scale = scale.ravel()
    H = H / np.outer(scale, scale)
    # A trace of extra curvature keeps H invertible in directions where J is flat.
    H.flat[:: len(H) + 1] += 1e-15 * np.trace(H) + 1e-30
    return (np.linalg.solve(H, gradient.ravel() / scale) / scale).reshape(gradient.shape)


def column_lengths(X: Array) -> Array:
    """What to divide by, to give each column length 1. A column of zeros gets 1."""
    lengths = np.linalg.norm(X, axis=0)
    return np.where(lengths > 0, lengths, 1)


def skip_zigzag(w: Array, gram: Array, overlap: Array, thresholds: Array) -> Array:
    """A shortcut for the lasso's coordinate descent, which zigzags on correlated columns.

    While no weight changes sign the objective is quadratic, so head straight for its minimum.
    If a weight reaches zero on the way, leave it there and go on with the rest.
    """
    w = w.copy()
    while (on := np.flatnonzero(w)).size:
        downhill = overlap[on] - gram[on] @ w - thresholds[on] * np.sign(w[on])
        step = np.linalg.solve(gram[np.ix_(on, on)] + 1e-13 * np.eye(len(on)), downhill)
        shrinkage = -step / w[on]
        first = shrinkage.argmax()
        w[on] += step / max(shrinkage[first], 1)
        if shrinkage[first] <= 1:
            break
        w[on[first]] = 0
    return w


def blocks(count: int, numbers_each: int) -> list[slice]:
    """Slices that cover `count` items, of `numbers_each` numbers, and fit the CPU's cache."""
    size = max(2**15 // max(numbers_each, 1), 1)
    return [slice(first, first + size) for first in range(0, count, size)]


def row_blocks(n: int) -> list[slice]:
    """Slices over the rows of a design matrix: long enough to repay a matrix product's set-up."""
    return [slice(first, first + 2048) for first in range(0, n, 2048)]

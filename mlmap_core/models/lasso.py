"""The lasso: linear regression under a Laplace prior."""

import numpy as np

from mlmap_core.numerics.linear_algebra import column_lengths, skip_zigzag

from .checks import Array


def soft_threshold(value: Array | float, threshold: Array | float) -> Array:
    """Move `value` towards zero by `threshold`, and stop at zero."""
    return value - np.minimum(np.maximum(value, -threshold), threshold)


def coordinate_descent(
    X: Array, y: Array, strength: float, max_sweeps: int = 1000
) -> tuple[Array, bool]:
    """The w that minimizes RSS/2 + λΣ|wⱼ|, found one weight at a time, and whether it converged.

    It is the MAP under LaplacePrior(b), with strength λ = σ²/b. X has no column of ones: the best
    line passes through the means, so centring X and y removes the intercept.
    """
    lengths = column_lengths(X)
    X, thresholds = X / lengths, strength / lengths
    gram, overlap = X.T @ X, X.T @ y
    w = np.zeros(X.shape[1])
    for _ in range(max_sweeps):
        before = w.copy()
        for j in range(len(w)):
            w[j] = soft_threshold(w[j] + overlap[j] - gram[j] @ w, thresholds[j])
        if np.linalg.norm(w - before) <= 1e-12 * (np.linalg.norm(y) + np.linalg.norm(w)):
            return w / lengths, True
        w = skip_zigzag(w, gram, overlap, thresholds)
    return w / lengths, False

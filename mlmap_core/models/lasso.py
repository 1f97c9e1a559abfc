"""The lasso: linear regression under a Laplace prior. Shapes are as in `linear`."""

import numpy as np

from mlmap_core.numerics.solving import column_lengths, skip_zigzag

from .checks import Array, non_negative


def soft_threshold(value: Array | float, threshold: Array | float) -> Array:
    """Move `value` towards zero by `threshold`, and stop at zero."""
    return value - np.minimum(np.maximum(value, -threshold), threshold)


def lasso(
    X: Array, y: Array, strength: float, *, intercept: bool = True, max_sweeps: int = 1000
) -> Array:
    """The w that minimizes RSS/2 + λΣ|wⱼ|: MAP under LaplacePrior(b), with strength λ = σ²/b."""
    non_negative("strength", strength)
    return coordinate_descent(X, y, strength, intercept, max_sweeps)[0]


def coordinate_descent(
    X: Array, y: Array, strength: float, intercept: bool, max_sweeps: int
) -> tuple[Array, bool]:
    """Minimize over one weight at a time. Returns the weights, and whether they converged."""
    if intercept:  # The best line passes through the means, so centring removes the intercept.
        means = X[:, 1:].mean(axis=0)
        w, converged = coordinate_descent(
            X[:, 1:] - means, y - y.mean(), strength, False, max_sweeps
        )
        return np.append(y.mean() - means @ w, w), converged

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

"""Ridge regression at many strengths for the price of one. Shapes are as in `linear`."""

import numpy as np

from mlmap_core.models.checks import Array


def ridge_path(X: Array, y: Array, strengths: Array) -> Array:
    """`linear.ridge` at each positive λ, with a free intercept. Shape (len(strengths), p).

    Along a direction in which the centred X has singular value s, least squares divides by s,
    and ridge multiplies by s / (s² + λ).
    """
    means = X[:, 1:].mean(axis=0)
    U, s, Vt = np.linalg.svd(X[:, 1:] - means, full_matrices=False)
    w = (s / (s**2 + strengths[:, None]) * (U.T @ (y - y.mean()))) @ Vt
    return np.column_stack([y.mean() - w @ means, w])

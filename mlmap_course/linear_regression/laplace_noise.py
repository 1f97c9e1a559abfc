"""A straight line under Laplace noise, whose MLE minimizes the absolute residuals Σ|rᵢ|."""

import numpy as np

from mlmap_core.models.checks import Array


def least_absolute_line(x: Array, y: Array) -> Array:
    """An intercept and slope that minimize Σ|yᵢ − b − wxᵢ|. x and y are (n,), and x must vary.

    For any slope the best intercept is the median residual. What remains is convex in the slope,
    so bisection on the sign of its derivative finds the minimum.
    """
    half = len(x) // 2
    centred = x - x.mean()

    def derivative(slope: float) -> float:
        by_residual = centred[np.argsort(y - slope * centred)]
        return by_residual[:half].sum() - by_residual[-half:].sum()

    high = np.ptp(y) / np.ptp(x)
    while high and (derivative(high) < 0 or derivative(-high) > 0):
        high *= 2
    low = -high
    for _ in range(50):
        slope = (low + high) / 2
        low, high = (slope, high) if derivative(slope) < 0 else (low, slope)
    return np.array([np.median(y - slope * x), slope])

"""Naive Bayes: a die picks the class k, and then feature j is a coin with probability μₖⱼ.

X is (n, d), of 0s and 1s. Y is (n, K), with a 1 in each row at the point's class, or the number
of equal points that the row stands for. μ is (K, d), and the shares π are (K,).
"""

import numpy as np

from .checks import Array


def class_shares(Y: Array) -> Array:
    """The MLE of π: Nₖ / n. Shape (K,)."""
    return Y.sum(axis=0) / Y.sum()


def feature_probabilities(X: Array, Y: Array, alpha: float = 1, beta: float = 1) -> Array:
    """The MAP of each μₖⱼ under Beta(α, β). The flat Beta(1, 1) gives the MLE. Shape (K, d)."""
    on = np.maximum(Y.T @ X + (alpha - 1), 0)
    off = np.maximum(Y.T @ (1 - X) + (beta - 1), 0)
    return on / (on + off)


def log_joint(X: Array, shares: Array, mu: Array) -> Array:
    """log πₖ + Σⱼ [xⱼ log μₖⱼ + (1 − xⱼ) log(1 − μₖⱼ)]. Its softmax is P(k | x). Shape (n, K)."""
    return np.log(shares) + _sum_of_logs(X, mu) + _sum_of_logs(1 - X, 1 - mu)


def linear_weights(shares: Array, mu: Array) -> Array:
    """W, intercepts first, with log p(x, k) = bₖ + wₖᵀx. It needs 0 < μ < 1. Shape (K, d + 1)."""
    intercepts = np.log(shares) + np.log(1 - mu).sum(axis=1)
    return np.column_stack([intercepts, np.log(mu / (1 - mu))])


def _sum_of_logs(happened: Array, p: Array) -> Array:
    """Σ log p over what happened. One thing that had probability 0 makes it −∞."""
    vetoed = happened @ (p == 0).T > 0
    return np.where(vetoed, -np.inf, happened @ np.log(np.where(p == 0, 1, p)).T)

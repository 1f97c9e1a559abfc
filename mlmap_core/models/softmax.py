"""Softmax regression: y ~ Categorical(P), with P = softmax(XWᵀ).

X is (n, p) with the column of ones first. Y is (n, K), with a 1 in each row at the point's
class. W is (K, p), one row a class, with the intercepts in its first column.
"""

from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import ArrayLike

from .checks import Array
from .objective import Objective
from .priors import GaussianPrior, penalty_matrix


def softmax(z: ArrayLike) -> Array:
    """exp(zₖ) / Σ exp(zⱼ) along the last axis: from scores to probabilities."""
    z = np.asarray(z, dtype=float)
    # Adding one number to every score changes nothing, so make the largest zero.
    powers = np.exp(z - z.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def one_hot(labels: ArrayLike, classes: int | None = None) -> Array:
    """Y, from labels 0 to K − 1. (n,) -> (n, K)."""
    labels = np.asarray(labels)
    Y = labels[:, None] == np.arange(classes or int(labels.max()) + 1)
    if not Y.any(axis=1).all():
        raise ValueError("The labels must be whole numbers from 0 to K − 1.")
    return Y.astype(float, order="F")


def scores(W: Array, X: Array) -> Array:
    """Z = XWᵀ. Shape (n, K)."""
    return (W @ X.T).T  # stored class by class, which makes sums over the classes fast


def loss(W: Array, X: Array, Y: Array) -> Array:
    """The cross-entropy, −ℓ = −Σᵢ Σₖ Yᵢₖ log Pᵢₖ."""
    Z = scores(W, X)
    Z = Z - Z.max(axis=1, keepdims=True)
    log_P = Z - np.log(np.exp(Z).sum(axis=1, keepdims=True))
    return -np.sum(Y * log_P)


def gradient(W: Array, X: Array, Y: Array) -> Array:
    """(P − Y)ᵀX. Shape (K, p)."""
    return (softmax(scores(W, X)) - Y).T @ X


def hessian(W: Array, X: Array, Y: Array) -> Array:
    """Block (j, k) is XᵀSX, with S = diag(Pⱼ(δⱼₖ − Pₖ)). Shape (Kp, Kp)."""
    P = softmax(scores(W, X))
    K, p = W.shape
    H = np.empty((K, p, K, p))
    for j, k in combinations_with_replacement(range(K), 2):
        s = P[:, j] * ((j == k) - P[:, k])
        H[j, :, k] = H[k, :, j] = (X.T * s) @ X
    return H.reshape(K * p, K * p)


def objective(
    X: Array, Y: ArrayLike, prior: GaussianPrior | None = None, *, intercept: bool = True
) -> Objective:
    """J for these data, with the prior on all K rows. Y may also be (n,) labels 0 to K − 1."""
    Y = one_hot(Y) if np.ndim(Y) == 1 else np.asarray(Y, dtype=float)
    penalty = penalty_matrix(prior, X.shape[1], intercept)
    return Objective(X, Y, penalty, loss, gradient, hessian)

"""Gaussian classes: a die picks the class k, and then x ~ N(μₖ, Σₖ).

X is (n, d), with no column of ones. Y and the shares π are as in `naive_bayes`.
The means are (K, d), and the covariances (K, d, d).
"""

import numpy as np

from .checks import Array


def class_means(X: Array, Y: Array) -> Array:
    """The MLE of each μₖ: the mean of its class's points. Shape (K, d)."""
    return Y.T @ X / Y.sum(axis=0)[:, None]


def class_covariances(X: Array, Y: Array) -> Array:
    """The MLE of each Σₖ: the mean of (x − μₖ)(x − μₖ)ᵀ in its class. Shape (K, d, d)."""
    classes = zip(Y.T, class_means(X, Y), strict=True)
    return np.array([(y * (X - mean).T) @ (X - mean) / y.sum() for y, mean in classes])


def shared_covariance(X: Array, Y: Array) -> Array:
    """The MLE of one Σ for all the classes: Σₖ averaged by their shares. Shape (d, d)."""
    return np.average(class_covariances(X, Y), axis=0, weights=Y.sum(axis=0))


def log_density(X: Array, mean: Array, covariance: Array) -> Array:
    """log N(x | μ, Σ) = −½ (x − μ)ᵀΣ⁻¹(x − μ) − ½ log det 2πΣ. Shape (n,)."""
    root = np.linalg.cholesky(covariance)  # Σ = LLᵀ, so L does what σ does in one dimension
    z = np.linalg.solve(root, (X - mean).T)
    return -np.sum(z**2, axis=0) / 2 - np.log(np.sqrt(2 * np.pi) * np.diag(root)).sum()


def log_joint(X: Array, shares: Array, means: Array, covariances: Array) -> Array:
    """log πₖ + log N(x | μₖ, Σₖ). Its softmax is P(k | x). Shape (n, K)."""
    classes = zip(means, covariances, strict=True)
    return np.log(shares) + np.column_stack([log_density(X, *each) for each in classes])


def linear_weights(shares: Array, means: Array, covariance: Array) -> Array:
    """With one Σ, softmax's W: bₖ = log πₖ − ½ μₖᵀΣ⁻¹μₖ, then wₖ = Σ⁻¹μₖ. Shape (K, d + 1).

    With two classes, the second row minus the first is logistic regression's (b, w).
    """
    w = np.linalg.solve(covariance, means.T).T
    return np.column_stack([np.log(shares) - np.sum(w * means, axis=1) / 2, w])

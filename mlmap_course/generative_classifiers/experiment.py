"""Gaussian naive Bayes and logistic regression, fitted to many simulated training sets.

Each class is a Gaussian in 20 dimensions, in which every feature has variance 1 and every two
have the same correlation. Weights have the intercept first, and all the sets are fitted at once.
"""

import functools
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from mlmap_core.models.checks import Array
from mlmap_core.models.logistic import sigmoid

SIZES = (10, 20, 50, 100, 200, 500, 1000)
SETS, FEATURES = 20, 20
GAP = np.repeat([0.7, 0.0], FEATURES // 2)  # class 1's mean is GAP/2, and class 0's is −GAP/2
LABELS = np.arange(SIZES[-1]) % 2


class Fits(NamedTuple):
    weights: Array  # (sizes, sets, 1 + features)
    errors: Array  # (sizes,): the mean over the sets


def covariance(correlation: float) -> Array:
    return (1 - correlation) * np.eye(FEATURES) + correlation


@functools.cache
def training_sets(correlation: float) -> Array:
    """Shape (sets, points, features). A smaller set is the start of a larger one."""
    noise = np.random.default_rng(0).standard_normal((SETS, SIZES[-1], FEATURES))
    return noise @ np.linalg.cholesky(covariance(correlation)).T + np.outer(LABELS - 0.5, GAP)


def best_weights(correlation: float) -> Array:
    return np.append(0, np.linalg.solve(covariance(correlation), GAP))


def error(weights: Array, correlation: float) -> Array:
    """The exact chance of misreading a new point: in each class, the score is a Gaussian."""
    b, w = weights[..., 0], weights[..., 1:]
    middle, sd = w @ GAP / 2, np.sqrt(np.sum(w @ covariance(correlation) * w, axis=-1))
    return (ndtr((-middle - b) / sd) + ndtr((b - middle) / sd)) / 2


@functools.cache
def naive_fits(correlation: float) -> Fits:
    weights = np.array([_naive(training_sets(correlation)[:, :n]) for n in SIZES])
    return Fits(weights, error(weights, correlation).mean(axis=1))


@functools.cache
def logistic_fits(correlation: float, prior_scale: float) -> Fits:
    weights = np.array([_logistic(training_sets(correlation)[:, :n], prior_scale) for n in SIZES])
    return Fits(weights, error(weights, correlation).mean(axis=1))


def _naive(X: Array) -> Array:
    """Each feature has one variance for both classes, which are equally common."""
    zeros, ones = X[:, ::2], X[:, 1::2]
    mean0, mean1 = zeros.mean(axis=1), ones.mean(axis=1)
    w = (mean1 - mean0) / ((zeros.var(axis=1) + ones.var(axis=1)) / 2)
    return np.column_stack([-np.sum(w * (mean0 + mean1) / 2, axis=1), w])


def _logistic(points: Array, prior_scale: float) -> Array:
    """The MAP, by Newton's method."""
    X, y = np.insert(points, 0, 1, axis=2), LABELS[: points.shape[1], None]
    transposed = np.ascontiguousarray(X.transpose(0, 2, 1))
    penalty = np.diag([0, *[prior_scale**-2] * FEATURES])
    w = np.zeros((SETS, 1 + FEATURES, 1))
    for _ in range(50):
        mu = sigmoid(X @ w)
        hessian = transposed @ (mu * (1 - mu) * X) + penalty
        step = np.linalg.solve(hessian, transposed @ (mu - y) + penalty @ w)
        w -= step
        if np.abs(step).max() < 1e-3:  # what is left is about the square of this
            break
    return w[..., 0]

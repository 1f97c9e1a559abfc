"""The Gaussian posteriors of a line and of a boundary, and predictions that average over them."""

import functools
from typing import NamedTuple

import numpy as np
from scipy.special import expit, ndtri

from mlmap_core.models import linear, logistic
from mlmap_core.models.checks import Array
from mlmap_core.models.objective import with_ones
from mlmap_core.models.optimizers import Newton, minimize
from mlmap_core.models.priors import GaussianPrior

NOISE_SD = 0.5
BELL = ndtri((np.arange(400) + 0.5) / 400)  # equally likely values of a standard Gaussian


class Posterior(NamedTuple):
    """A bell around the MAP, with the covariance H⁻¹. The intercept is first."""

    peak: Array
    covariance: np.ndarray

    def draws(self, standard: Array) -> Array:
        """From rows of standard Gaussian numbers."""
        return self.peak + standard[:, : len(self.peak)] @ np.linalg.cholesky(self.covariance).T

    def score(self, features: Array) -> tuple[Array, Array]:
        """The mean and the standard deviation of the score at each row."""
        X = with_ones(features)
        return X @ self.peak, np.sqrt(np.sum(X @ self.covariance * X, axis=1))


def of_line(points: Array, scale: float) -> Posterior:
    """This one is exact, since J is a parabola."""
    X, y = with_ones(points[:, :1]), points[:, 1]
    peak = linear.ridge(X, y, (NOISE_SD / scale) ** 2)
    hessian = linear.hessian(peak, X, y, NOISE_SD) + np.diag([0, scale**-2])
    return Posterior(peak, np.linalg.inv(hessian))


def of_boundary(points: Array, labels: Array, scale: float) -> Posterior:
    """The Laplace approximation."""
    objective = logistic.objective(with_ones(points), labels, GaussianPrior(scale))
    peak = minimize(objective, Newton()).weights[-1]
    return Posterior(peak, np.linalg.inv(objective.hessian(peak)))


def averaged_probability(mean: Array, sd: Array) -> Array:
    """The mean of g(z), for a Gaussian score z."""
    return expit(mean[..., None] + sd[..., None] * BELL).mean(axis=-1)


def score_for_nine_tenths(sd: Array) -> Array:
    """The mean score at which the averaged probability is 0.9. With no doubt it is log 9."""
    return np.interp(sd, *_nine_tenths_table())


@functools.cache
def _nine_tenths_table() -> tuple[Array, Array]:
    sd = np.r_[0, np.geomspace(0.1, 1e6, 100)]
    low, high = np.zeros_like(sd), 3 + 2 * sd
    for _ in range(16):
        middle = (low + high) / 2
        short = averaged_probability(middle, sd) < 0.9
        low, high = np.where(short, middle, low), np.where(short, high, middle)
    return sd, high

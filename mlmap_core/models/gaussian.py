"""The Gaussian: as a model of data, and as the conjugate prior on that model's mean."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .checks import Array, Seed, equal_tails, finite, generator, numeric, positive


def log_density(x: Array, mean: Array | float, sd: Array | float) -> Array:
    """log N(x | mean, sd²), element by element."""
    return -0.5 * ((x - mean) / sd) ** 2 - np.log(sd) - 0.5 * np.log(2 * np.pi)


def gaussian_mle(x: ArrayLike) -> "Gaussian":
    """The Gaussian that makes x most probable. Its variance divides by n, not n − 1."""
    x = finite("x", x, ndim=1)
    if len(x) == 0:
        raise ValueError("With no data the likelihood is flat, so the MLE is not unique.")
    if x.min() == x.max():
        raise ValueError(
            "No MLE exists when all values are equal: the likelihood grows without limit "
            "as sd shrinks to zero."
        )
    mean = x.mean()
    variance = np.mean((x - mean) ** 2)
    return Gaussian(float(mean), float(np.sqrt(variance)))


@dataclass(frozen=True)
class Gaussian:
    """The normal distribution with this mean and standard deviation."""

    mean: float
    sd: float

    def __post_init__(self) -> None:
        finite("mean", self.mean, ndim=0)
        positive("sd", self.sd)

    def log_density(self, x: ArrayLike) -> Array:
        """−(x − mean)² / 2sd² − log √(2π sd²)"""
        return log_density(finite("x", x), self.mean, self.sd)

    def pdf(self, x: ArrayLike) -> Array:
        """The density at x."""
        return np.exp(self.log_density(x))

    def cdf(self, x: ArrayLike) -> Array:
        """The probability of a value of x or less."""
        from scipy.special import ndtr

        return ndtr((numeric("x", x) - self.mean) / self.sd)

    @property
    def mode(self) -> float:
        """Where the density is highest, which is at the mean."""
        return float(self.mean)

    def interval(self, mass: float = 0.95) -> tuple[float, float]:
        """The central interval that holds `mass`, leaving equal tails on either side."""
        from scipy.special import ndtri

        low, high = self.mean + self.sd * ndtri(equal_tails("mass", mass))
        return float(low), float(high)

    def sample(self, size: int, seed: Seed = None) -> Array:
        """Independent draws. The same `seed` gives the same draws."""
        return generator(size, seed).normal(self.mean, self.sd, size)

    def update(self, x: ArrayLike, noise_sd: float) -> "Gaussian":
        """The posterior on an unknown mean, after measurements x of it with known noise.

        Precisions (1 / variance) add, and the new mean is the precision-weighted average.
        """
        x = finite("x", x)
        positive("noise_sd", noise_sd)
        precision = 1 / self.sd**2 + x.size / noise_sd**2
        mean = (self.mean / self.sd**2 + x.sum() / noise_sd**2) / precision
        return Gaussian(float(mean), float(precision**-0.5))

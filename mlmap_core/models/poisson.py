"""Counts that are Poisson with mean μ, and the Gamma prior on μ."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mlmap_core.numerics.special import gamma_log_density

from .checks import Array, Seed, equal_tails, finite, generator, non_negative, numeric, positive


@dataclass(frozen=True)
class Gamma:
    """The distribution on μ ≥ 0 with density βᵅ μ^(α−1) e^(−βμ) / Γ(α).

    α is the shape and β the rate. SciPy and NumPy take the scale, which is 1 / β.
    """

    alpha: float
    beta: float

    def __post_init__(self) -> None:
        positive("alpha", self.alpha)
        positive("beta", self.beta)

    def log_density(self, mu: ArrayLike) -> Array:
        """(α − 1) log μ − βμ + α log β − log Γ(α), and −∞ below zero."""
        mu = finite("mu", mu)
        at_rate_one = gamma_log_density(self.beta * np.abs(mu), np.array(self.alpha, float))
        return np.where(mu < 0, -np.inf, at_rate_one + np.log(self.beta))[()]

    def pdf(self, mu: ArrayLike) -> Array:
        """The density at μ: zero below 0, and infinite at 0 if α < 1."""
        return np.exp(self.log_density(mu))

    def cdf(self, mu: ArrayLike) -> Array:
        """The probability of a value of μ or less."""
        from scipy.special import gammainc

        return gammainc(self.alpha, self.beta * np.maximum(numeric("mu", mu), 0))

    @property
    def mean(self) -> float:
        """α / β, which is also the expected value of the next count."""
        return float(self.alpha / self.beta)

    @property
    def mode(self) -> float:
        """Where the density is highest: (α − 1) / β, or 0 if α < 1."""
        return float(max(self.alpha - 1, 0) / self.beta)

    def interval(self, mass: float = 0.95) -> tuple[float, float]:
        """The central interval that holds `mass`, leaving equal tails on either side."""
        from scipy.special import gammaincinv

        low, high = gammaincinv(self.alpha, equal_tails("mass", mass)) / self.beta
        return float(low), float(high)

    def sample(self, size: int, seed: Seed = None) -> Array:
        """Independent draws of μ. The same `seed` gives the same draws."""
        return generator(size, seed).gamma(self.alpha, 1 / self.beta, size)

    def update(self, counts: ArrayLike) -> "Gamma":
        """The posterior after n counts, or after one: Gamma(α + Σ counts, β + n)."""
        counts = non_negative("counts", np.atleast_1d(finite("counts", counts)), ndim=1)
        return Gamma(self.alpha + float(counts.sum()), self.beta + len(counts))

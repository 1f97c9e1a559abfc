"""A coin that lands heads with probability μ, and the Beta prior on μ."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mlmap_core.numerics.special import beta_with_tails, log_gamma, with_digits_restored, xlogy

from . import checks
from .checks import Array, Seed


def log_likelihood(mu: ArrayLike, heads: float, tails: float) -> Array:
    """ℓ(μ) = N₁ log μ + N₀ log(1 − μ), for one μ or an array. 0 log 0 counts as 0."""
    _check_counts(heads, tails)
    mu = checks.probability("mu", mu)
    return xlogy(heads, mu) + xlogy(tails, -mu, np.log1p)


def bernoulli_mle(heads: float, tails: float) -> float:
    """The μ that makes the tosses most probable: N₁ / n."""
    _check_counts(heads, tails)
    if heads == tails == 0:
        raise ValueError("With no data the likelihood is flat, so the MLE is not unique.")
    return float(heads) / (float(heads) + float(tails))


def bernoulli_map(heads: float, tails: float, alpha: float, beta: float) -> float:
    """The most probable μ after the tosses, under a Beta(α, β) prior: the posterior's mode."""
    return Beta(alpha, beta).update(heads, tails).mode


@dataclass(frozen=True)
class Beta:
    """The distribution on [0, 1] with density μ^(α−1) (1 − μ)^(β−1) / B(α, β)."""

    alpha: float
    beta: float

    def __post_init__(self) -> None:
        checks.positive("alpha", self.alpha)
        checks.positive("beta", self.beta)

    @classmethod
    def from_interval(cls, low: float, high: float, mass: float = 0.95) -> "Beta":
        """The Beta that puts `mass` between `low` and `high`, and equal tails on either side."""
        if not 0 < checks.finite("low", low, ndim=0) < checks.finite("high", high, ndim=0) < 1:
            raise ValueError(f"The ends must have 0 < low < high < 1, but are {low} and {high}.")
        if not 0 < (tail := checks.equal_tails("mass", mass)[0]) < 0.5:
            raise ValueError(f"mass must be more than 0 and less than 1, but got {mass}.")
        return cls(*beta_with_tails(low, high, tail))

    def log_density(self, mu: ArrayLike) -> Array:
        """(α − 1) log μ + (β − 1) log(1 − μ) − log B(α, β), and −∞ outside [0, 1]."""
        mu = checks.finite("mu", mu)
        log_shape = xlogy(self.alpha - 1, mu) + xlogy(self.beta - 1, -mu, np.log1p)
        shapes = np.array([self.alpha, self.beta], float)
        log_area = log_gamma(shapes).sum() - log_gamma(shapes.sum())
        log_density = np.where((mu < 0) | (mu > 1), -np.inf, log_shape - log_area)
        return with_digits_restored(log_density, np.stack([mu, 1 - mu], axis=-1), shapes)[()]

    def pdf(self, mu: ArrayLike) -> Array:
        """The density at μ: zero outside [0, 1], infinite at 0 if α < 1 and at 1 if β < 1."""
        return np.exp(self.log_density(mu))

    def cdf(self, mu: ArrayLike) -> Array:
        """The probability of a value of μ or less."""
        from scipy.special import betainc

        return betainc(self.alpha, self.beta, np.clip(checks.numeric("mu", mu), 0, 1))

    @property
    def mean(self) -> float:
        """α / (α + β), which is also the probability that the next toss is heads."""
        return float(self.alpha / (self.alpha + self.beta))

    @property
    def mode(self) -> float:
        """Where the density is highest. Raises ValueError if that is not one point."""
        alpha, beta = self.alpha, self.beta
        name = f"Beta({alpha:g}, {beta:g})"
        if alpha == beta == 1:
            raise ValueError(f"{name} is flat, so its mode is not unique.")
        if alpha < 1 and beta < 1:
            raise ValueError(
                f"{name} is U-shaped, infinite at both 0 and 1, so its mode is not unique."
            )
        if alpha < 1:
            return 0.0
        if beta < 1:
            return 1.0
        return float((alpha - 1) / ((alpha - 1) + (beta - 1)))

    def interval(self, mass: float = 0.95) -> tuple[float, float]:
        """The central interval that holds `mass`, leaving equal tails on either side."""
        from scipy.special import betaincinv

        low, high = betaincinv(self.alpha, self.beta, checks.equal_tails("mass", mass))
        return float(low), float(high)

    def sample(self, size: int, seed: Seed = None) -> Array:
        """Independent draws of μ. The same `seed` gives the same draws."""
        return checks.generator(size, seed).beta(self.alpha, self.beta, size)

    def update(self, heads: float, tails: float) -> "Beta":
        """The posterior after these tosses: Beta(α + N₁, β + N₀)."""
        _check_counts(heads, tails)
        return Beta(self.alpha + heads, self.beta + tails)


def _check_counts(heads: float, tails: float) -> None:
    checks.non_negative("heads", heads)
    checks.non_negative("tails", tails)

"""A die whose K faces have probabilities p, and the Dirichlet prior on p."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mlmap_core.numerics.special import log_gamma, with_digits_restored, xlogy

from .checks import Array, finite, non_negative, positive


def categorical_mle(counts: ArrayLike) -> Array:
    """Each category's share of the counts, Nₖ / n. Shape (K,)."""
    counts = non_negative("counts", counts, ndim=1)
    if counts.sum() == 0:
        raise ValueError("With no data the likelihood is flat, so the MLE is not unique.")
    return counts / counts.sum()


def categorical_map(counts: ArrayLike, alpha: ArrayLike) -> Array:
    """The posterior's mode under a Dirichlet(α) prior. One α stands for the same in all K."""
    if np.ndim(alpha) == 0:
        alpha = np.full(np.size(counts), alpha)
    return Dirichlet(alpha).update(counts).mode


@dataclass(frozen=True, init=False)
class Dirichlet:
    """The distribution on probability vectors with density Π pₖ^(αₖ−1) / B(α)."""

    alpha: tuple[float, ...]

    def __init__(self, alpha: ArrayLike) -> None:
        alpha = positive("alpha", alpha, ndim=1)
        if len(alpha) < 2:
            raise ValueError("alpha needs one value for each of at least two categories.")
        object.__setattr__(self, "alpha", tuple(alpha.tolist()))

    def pdf(self, p: ArrayLike) -> Array:
        """The density at p, shape (K,) or (..., K). It is zero where an entry is negative."""
        alpha, p = np.array(self.alpha), finite("p", p)
        if p.shape[-1:] != alpha.shape:
            raise ValueError(f"p needs {len(alpha)} probabilities, but has shape {p.shape}.")
        if not np.allclose(p.sum(axis=-1), 1, rtol=0, atol=1e-6):
            raise ValueError("The probabilities in p must sum to 1.")
        log_factors = xlogy(alpha - 1, p)
        # Where one factor is zero and another infinite there is no limit; the zero wins.
        vanishes = ((p < 0) | (log_factors == -np.inf)).any(axis=-1, keepdims=True)
        log_shape = np.where(vanishes, -np.inf, log_factors).sum(axis=-1)
        log_density = log_shape + log_gamma(alpha.sum()) - log_gamma(alpha).sum()
        return np.exp(with_digits_restored(log_density, p, alpha))

    @property
    def mean(self) -> Array:
        """αₖ / Σα, which is also the probability of each category on the next draw."""
        return np.array(self.alpha) / sum(self.alpha)

    @property
    def mode(self) -> Array:
        """Where the density is highest. Raises ValueError if that is not one point."""
        alpha = np.array(self.alpha)
        name = f"Dirichlet({', '.join(f'{a:g}' for a in alpha)})"
        if (alpha == 1).all():
            raise ValueError(f"{name} is flat, so its mode is not unique.")
        if (alpha >= 1).all():
            return (alpha - 1) / (alpha - 1).sum()
        if len(alpha) == 2 and alpha.max() >= 1:
            return (alpha >= 1).astype(float)
        raise ValueError(
            f"{name} is infinite wherever a category with α < 1 has probability 0, "
            "so its mode is not unique."
        )

    def update(self, counts: ArrayLike) -> "Dirichlet":
        """The posterior after these counts: Dirichlet(α + N)."""
        counts = non_negative("counts", counts, ndim=1)
        if len(counts) != len(self.alpha):
            raise ValueError(
                f"counts has length {len(counts)}, but alpha has length {len(self.alpha)}."
            )
        return Dirichlet(np.array(self.alpha) + counts)

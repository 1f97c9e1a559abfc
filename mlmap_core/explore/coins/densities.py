"""How to frame Beta densities, from the flat to the needle-thin and the infinite."""

import math

import numpy as np

from ...drawing.axes import ceiling
from ...drawing.text import short
from ...models.bernoulli import Beta
from ...models.checks import Array

SHAPE_LIMITS = (0.01, 1_000_000)  # for α and β


def name(density: Beta) -> str:
    return f"Beta({short(density.alpha)}, {short(density.beta)})"


def mode_or_none(density: Beta) -> float | None:
    try:
        return density.mode
    except ValueError:
        return None


def spread(density: Beta) -> float:
    """The standard deviation."""
    return math.sqrt(density.mean * (1 - density.mean) / (density.alpha + density.beta + 1))


def grid(density: Beta, low: float = 0, high: float = 1) -> Array:
    """Values of μ that are close together wherever the density changes quickly."""
    near_peak = density.mean + spread(density) * np.linspace(-6, 6, 97)
    near_ends = np.geomspace(1e-7, 0.02, 16)
    mu = np.concatenate([np.linspace(low, high, 161), near_peak, near_ends, 1 - near_ends])
    return np.unique(np.clip(mu, low, high))


def peak(density: Beta) -> float:
    """The height that an axis should make room for. An infinite end has to run off the top."""
    if min(density.alpha, density.beta) < 1:
        inset = spread(density) / 4
        return float(density.pdf([inset, 1 - inset]).max())
    return float(density.pdf(mode_or_none(density) or 0))


def top_for(*densities: Beta) -> float:
    """A coarse upper limit for the density axis."""
    highest = max(map(peak, densities))
    return 1.05 * ceiling(highest / 1.03, least=5)


def window(*densities: Beta) -> tuple[float, float]:
    """The range of μ to show: all of it, unless every curve would be a needle."""
    low = max(0, min(d.mean - 5 * spread(d) for d in densities))
    high = min(1, max(d.mean + 5 * spread(d) for d in densities))
    if high - low > 0.1:
        return 0, 1
    tick = ceiling(high - low) / 2
    return round(math.floor(low / tick) * tick, 9), min(1, round(math.ceil(high / tick) * tick, 9))

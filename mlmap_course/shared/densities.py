"""How to frame Beta densities, from the flat to the needle-thin and the infinite."""

from __future__ import annotations

import functools
import math
from typing import Any, Protocol, TypeVar

import numpy as np

from mlmap_core.explore.drawing.panel import Panel
from mlmap_core.models.bernoulli import Beta
from mlmap_core.models.checks import Array
from mlmap_course.shared.limits import ceiling
from mlmap_course.shared.wording import fixed

SHAPE_LIMITS = (0.01, 1_000_000)  # for α and β
MU_LABEL = "μ, the probability of heads"
NEAR_ENDS = np.r_[np.geomspace(1e-7, 0.02, 16), 1 - np.geomspace(1e-7, 0.02, 16)]
NEAR_PEAK = np.linspace(-6, 6, 97)  # in standard deviations

Point = TypeVar("Point", covariant=True)


class Peaked(Protocol[Point]):
    """A Beta or a Dirichlet."""

    @property
    def mode(self) -> Point: ...


def shapes_text(*shapes: float) -> str:
    """Shapes are counts, so they are written out in full. Commas only part one from the next."""
    return ", ".join(f"{shape:.10g}" for shape in shapes)


def name(density: Beta) -> str:
    return f"Beta({shapes_text(density.alpha, density.beta)})"


def scaled_likelihood(heads: int, tails: int) -> Beta:
    """Scaled to area 1, a coin's likelihood has the shape of a Beta. Its mode is the MLE."""
    return Beta(heads + 1, tails + 1)


def mode_or_none(density: Peaked[Point]) -> Point | None:
    try:
        return density.mode
    except ValueError:
        return None


def estimate_text(estimate: float | None, decimals: int = 3) -> str:
    return "not unique" if estimate is None else fixed(estimate, decimals)


def interval_text(low: float, high: float, decimals: int) -> str:
    """With more decimals, if it takes more to show two digits of the width."""
    decimals = max(decimals, 1 - math.floor(math.log10(high - low)))
    return f"{fixed(low, decimals)} to {fixed(high, decimals)}"


def spread(density: Beta) -> float:
    """The standard deviation."""
    return math.sqrt(density.mean * (1 - density.mean) / (density.alpha + density.beta + 1))


def grid(density: Beta, low: float = 0, high: float = 1) -> Array:
    """Values of μ that are close together wherever the density changes quickly."""
    near_peak = density.mean + spread(density) * NEAR_PEAK
    mu = np.concatenate([np.linspace(low, high, 161), near_peak, NEAR_ENDS])
    return np.unique(np.clip(mu, low, high))


@functools.lru_cache(maxsize=16)
def curve(density: Beta, low: float, high: float) -> tuple[Array, Array]:
    """Values of μ, and the density at each. A slider leaves some curves as they were."""
    mu = grid(density, low, high)
    return mu, density.pdf(mu)


@functools.lru_cache(maxsize=16)
def height(density: Beta, mu: float) -> float:
    return float(density.pdf(mu))


def draw(ax: Panel, density: Beta, style: str, **look: Any) -> None:
    ax.density(*curve(density, *ax.xlim), style, **look)


def stem(ax: Panel, density: Beta, at: float | None, style: str, label: str) -> None:
    """From the axis up to the curve."""
    ax.stem(at, height(density, at or 0), style, label=label)


def peak(density: Beta) -> float:
    """The height that an axis should make room for. An infinite end has to run off the top."""
    if min(density.alpha, density.beta) < 1:
        inset = spread(density) / 4
        return max(height(density, inset), height(density, 1 - inset))
    return height(density, mode_or_none(density) or 0)


def top_for(*densities: Beta) -> float:
    """A coarse upper limit for the density axis: 5, 10, 20, 30, 50, 60, 100, 150, ..."""
    highest = max(map(peak, densities)) / 1.03
    return 1.05 * min(ceiling(highest, least=5), 3 * ceiling(highest / 3, least=10))


def window(*densities: Beta) -> tuple[float, float]:
    """The range of μ to show: all of it, unless every curve would be a needle."""
    low = max(0, min(d.mean - 5 * spread(d) for d in densities))
    high = min(1, max(d.mean + 5 * spread(d) for d in densities))
    if high - low > 0.1:
        return 0, 1
    tick = ceiling(high - low) / 2
    return round(math.floor(low / tick) * tick, 9), min(1, round(math.ceil(high / tick) * tick, 9))

"""Where a panel lies on the picture, and which of the data's values it shows."""

import math
from typing import NamedTuple

import numpy as np

from mlmap_core.explore.rendering.geometry import Array

Range = tuple[float, float]


class Scale(NamedTuple):
    """One direction of a panel: `limits` in the data's units run along `length` pixels."""

    limits: Range
    start: float
    length: float
    log: bool = False

    def pixels(self, values: Array) -> Array:
        first, last = map(math.log10, self.limits) if self.log else self.limits
        with np.errstate(all="ignore"):  # what cannot be placed becomes a gap
            values = np.log10(values) if self.log else values
            return self.start + (values - first) * (self.length / (last - first))

    def value(self, pixel: float) -> float:
        """The value that a pointer at this pixel means, with no more digits than it can aim."""
        (first, last), share = self.limits, min(max((pixel - self.start) / self.length, 0), 1)
        value = first * (last / first) ** share if self.log else first + share * (last - first)
        decimals = 3 - math.floor(math.log10(abs(last - first)))
        value = float(f"{value:.3g}") if self.log else round(value, decimals)
        return float(min(max(value, min(self.limits)), max(self.limits)))

    def within(self, pixels: Array) -> Array:
        return np.clip(np.nan_to_num(pixels), self.start, self.start + self.length)


class View(NamedTuple):
    x: Scale
    y: Scale

    @property
    def box(self) -> tuple[float, float, float, float]:
        return self.x.start, self.y.start, self.x.length, self.y.length

    def pixels(self, points: Array, shares: str = "") -> Array:
        """From (n, 2) points. Along the axes named in `shares`, 0 and 1 are the panel's edges."""
        placed = np.empty_like(points)
        for k, (name, scale) in enumerate(zip("xy", self, strict=True)):
            column = points[:, k]
            is_share = name in shares
            placed[:, k] = scale.start + column * scale.length if is_share else scale.pixels(column)
        return placed

"""Which of a slider's positions are recorded."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator

from mlmap_core.explore.controls import Slider

STRIDES = (1, 2, 4, 5, 10, 20, 25, 40, 50)  # in notches, times any power of 100
CROWDED = 0.45  # of a stride: a stop this near a wanted value gives way to it


def stops(slider: Slider, wanted: Collection[float], most: int) -> list[float]:
    """The `wanted` values, the ends, and at most `most` evenly spaced round values."""
    low, high = min(slider.low, *wanted), max(slider.high, *wanted)

    def notch(value: float) -> float:
        return (math.log10(value) if slider.log else value) / slider.step_size

    def value(notch: float) -> float:
        if slider.log:
            return float(f"{10 ** (notch * slider.step_size):.3g}")
        return slider.snapped(notch * slider.step_size, low if notch < 0 else high)

    stride = next(each for each in _strides() if notch(high) - notch(low) <= each * most + 1e-6)
    fixed = {low, high, *wanted}
    multiples = range(math.ceil(notch(low) / stride), math.floor(notch(high) / stride) + 1)
    grid = [
        value(stride * multiple)
        for multiple in multiples
        if all(abs(multiple - notch(other) / stride) > CROWDED for other in fixed)
    ]
    return sorted({int(stop) if slider.is_whole else float(stop) for stop in (*fixed, *grid)})


def _strides() -> Iterator[int]:
    scale = 1
    while True:
        yield from (scale * stride for stride in STRIDES)
        scale *= 100


def thinned(count: int, keep: int, most: int) -> list[int]:
    """About `most` of an animation's frames, with `keep`, the last, and all of the first ten."""
    return sorted({*range(min(count, 11)), *range(0, count, -(-count // most)), keep, count - 1})

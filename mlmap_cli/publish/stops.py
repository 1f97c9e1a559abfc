"""Which of a slider's values, and which of an animation's steps, are recorded."""

from __future__ import annotations

import itertools
import math
from collections.abc import Collection, Iterator, Sequence

from mlmap_core.explore.controls import Slider

STRIDES = (1, 2, 4, 5, 10, 20, 25, 40, 50)  # in notches, times any power of 100
# The values within one power of ten on a logarithmic slider, from the finest choice down.
DECADES = (
    (1, 1.1, 1.2, 1.4, 1.5, 1.7, 2, 2.2, 2.5, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 9),
    (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8),
    (1, 1.5, 2, 3, 5, 7),
    (1, 2, 3, 5),
    (1, 2, 5),
    (1, 3),
    (1,),
)
SMALL_COUNTS = 8  # where there is room, a count keeps every value up to this
FIRST_STEPS = 10  # every run keeps these


def stops(slider: Slider, wanted: Collection[float], most: int) -> list[float]:
    """The `wanted` values, the ends, and about `most` round values, or fewer."""
    low, high = min(slider.low, *wanted), max(slider.high, *wanted)
    grid = _by_factors(low, high, most) if slider.log else _by_strides(slider, low, high, most)
    values = (low, high, *wanted, *(value for value in grid if low < value < high))
    return sorted({int(value) if slider.is_whole else float(value) for value in values})


def _by_factors(low: float, high: float, most: int) -> list[float]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
    fitting = (each for each in DECADES if len(each) * math.log10(high / low) <= most + 1e-6)
    return [float(f"{first}e{power}") for first in next(fitting, (1,)) for power in powers]


def _by_strides(slider: Slider, low: float, high: float, most: int) -> list[float]:
    size = slider.step_size
    stride = size * next(each for each in _strides() if (high - low) / size <= each * most + 1e-6)
    multiples = range(math.ceil(low / stride), math.floor(high / stride) + 1)
    grid = [slider.snapped(stride * n, low if n < 0 else high) for n in multiples]
    is_count = slider.is_whole and size == 1 and low >= 0 and most > 2 * SMALL_COUNTS
    return grid + list(range(SMALL_COUNTS + 1)) * is_count


def _strides() -> Iterator[int]:
    for power in itertools.count():
        yield from (100**power * stride for stride in STRIDES)


def run_steps(steps: Sequence[int], evenly: int = 0) -> list[int]:
    """Before the last: the first few, then ever fewer, and about `evenly` more along the run.

    All runs thin out alike, so that the player can stay where it is when the run changes.
    """
    count = len(steps) - 1
    later = (round(first * 10**power) for power in range(1, 9) for first in DECADES[1])
    kept = {
        *range(FIRST_STEPS),
        *later,
        *(range(0, count, -(-count // evenly) or 1) if evenly else ()),
    }
    return [int(steps[index]) for index in sorted(kept) if index < count]

"""What the two hand-driven explorers share: classes A, B and C, and a number for each."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlmap_core.explore.drawing.panel import Panel
from mlmap_core.explore.drawing.style import CLASS_COLORS
from mlmap_core.models.checks import Array
from mlmap_course.shared.wording import fixed

NAMES = ("A", "B", "C")


def class_bars(ax: Panel, heights: Array) -> None:
    """One bar for each class, at x = 0, 1 and 2."""
    ax.set(xlim=(-0.6, 2.6), xticks=range(3), xticklabels=NAMES, xlabel="class")
    for k, height in enumerate(heights):
        ax.bars(k, height, 0.7, color=CLASS_COLORS[k])


def listed(values: Iterable[float], decimals: int) -> str:
    return f"({', '.join(fixed(value, decimals) for value in values)})"


def as_tuples(name: str, value: ArrayLike, shape: tuple[int, ...], largest: float) -> Any:
    """A parameter as nested tuples of floats, or a ValueError that says what it should be."""
    try:
        array = np.array(value, dtype=float)
    except (TypeError, ValueError):
        array = np.empty(0)
    if array.shape != shape or not (np.abs(array) <= largest).all():
        wanted = " rows of ".join(map(str, shape))
        raise ValueError(
            f"{name} must be {wanted} numbers from {-largest:,} to {largest:,}, not {value!r}."
        )
    rows = (array.round(10) + 0.0).tolist()
    return tuple(map(tuple, rows)) if array.ndim == 2 else tuple(rows)


def winner(probabilities: Array) -> str:
    """In words: which class the argmax picks."""
    best = [NAMES[k] for k in np.flatnonzero(probabilities > probabilities.max() - 1e-12)]
    if len(best) == 1:
        return f"class {best[0]} is the most probable"
    return "all three classes tie" if len(best) == 3 else f"{best[0]} and {best[1]} tie"

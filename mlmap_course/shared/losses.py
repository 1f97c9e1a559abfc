"""The loss against the step number, for an animation."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlmap_core.explore.drawing.panel import Panel


@functools.lru_cache(maxsize=16)
def frame_steps(last: int, frames: int = 300) -> list[int]:
    """Which steps from 0 to `last` to show: each early one, where much happens, then ever fewer."""
    if last < frames:
        return list(range(last + 1))
    spread = np.rint(last * np.linspace(0, 1, frames) ** 3).astype(int)
    return np.maximum(spread, np.arange(frames)).tolist()


def loss_curve(ax: Panel, losses: NDArray[np.float64], step: int, **look: Any) -> None:
    """The losses up to `step`, and a dot on the latest. One too high waits at the top."""
    low, high = ax.ylim
    shown = np.fmin(losses[: step + 1], high + (high - low))
    ax.plot(np.arange(len(shown)), shown, style="current", **look)
    ax.dot(len(shown) - 1, min(shown[-1], high), markersize=6, clip_on=shown[-1] < low)

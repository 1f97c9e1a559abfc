"""The record of an optimizer's run, and the reason that it ended."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from .checks import Array
from .objective import Objective

StopReason = Literal["converged", "max_steps", "diverged", "separated"]


@dataclass(frozen=True, eq=False)
class Path:
    """Every iterate from the start on, intercept first, and J at each. All are finite."""

    weights: Array  # (steps + 1, p), or (steps + 1, K, p) for softmax
    losses: Array  # (steps + 1,)
    stop_reason: StopReason


def record(
    objective: Objective, start: Array, steps: Iterator[Array], max_steps: int, noisy: bool
) -> Path:
    """Follow `steps` until they end, the loss explodes, or `max_steps` have been taken."""
    weights, losses = [start], [objective.loss(start)]

    def ending(reason: StopReason) -> Path:
        return Path(np.array(weights), np.array(losses), reason)

    with np.errstate(over="ignore", invalid="ignore"):
        for w in steps:
            if len(weights) > max_steps:
                failing = _lost(objective, losses) if noisy else _unsettled(weights, losses)
                return ending("diverged" if failing else "max_steps")
            loss = objective.loss(w)
            if not np.isfinite(loss):
                return ending("diverged")
            weights.append(w)
            losses.append(loss)
            if loss > 1e6 * (abs(losses[0]) + len(objective.X)):
                return ending("diverged")
    return ending("converged")


def _unsettled(weights: list[Array], losses: list[Array]) -> bool:
    """Is the path still climbing or bouncing? A small enough step never raises the loss."""
    recent = np.array(losses[-max(len(losses) // 4, 3) :])
    if np.diff(recent).max() > 1e-10 * (1 + abs(recent[-1])):
        return True
    if len(weights) < 4:
        return False
    # A bounce between two points of equal loss: each step undoes the last, and is no shorter.
    earlier, previous, last = np.diff(weights[-4:], axis=0)
    no_shorter = np.linalg.norm(last) >= 0.9999 * np.linalg.norm(earlier)
    return bool(np.sum(previous * last) < 0 and no_shorter)


def _lost(objective: Objective, losses: list[Array]) -> bool:
    """Noisy steps always bounce. They fail if they end far above both the start and w = 0."""
    baseline = max(float(losses[0]), float(objective.loss(np.zeros(objective.shape))))
    recent = np.mean(losses[-max(len(losses) // 4, 1) :])
    return bool(recent > baseline + abs(baseline) / 2)

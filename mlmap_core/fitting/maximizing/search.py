"""Climb the target with SciPy's BFGS, and with Nelder–Mead where it is not smooth.

Far out, a formula's rounding can be larger than any real rise. So each round of the search stays
within a box, and ends on a point whose rise is more than the rounding measured there.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize

from mlmap_core.models.checks import Array

from .differences import Parabola, natural_steps, noise_at, noticeable, parabola_at
from .target import Target


@dataclass(frozen=True, eq=False)
class Summit:
    """Where a search ended."""

    x: Array
    height: float
    noise: float  # a difference in height below this is no evidence
    steps: Array  # as from `natural_steps`
    parabola: Parabola | None = None  # None unless this is a smooth peak
    settled: bool = True  # False if the target was still rising

    @classmethod
    def at(cls, target: Target, x: Array, free: Sequence[int]) -> "Summit":
        height, steps = target(x), natural_steps(target, x, free)
        return cls(x, height, noise_at(target, x, height, steps), steps)

    def above(self, other: "Summit", by: float = 1e-9) -> bool:
        return self.height > other.height + by + self.noise + other.noise


def climb(target: Target, x: Array, free: Sequence[int], rounds: int = 60) -> Summit:
    """Move the `free` parameters to a local maximum.

    Each round measures the scales afresh, since those at a poor start say little about the top.
    """
    here, parabola = Summit.at(target, x, free), None
    for _ in range(rounds if free else 0):
        before, axes = here, parabola.spread if parabola else here.steps
        here = _believed(target, here, free, _bfgs(target, here, axes))
        if here.height > 1e100:
            break
        if here.height - before.height > 1000 * noticeable(here.height):
            parabola = None
            continue
        stalled = not here.above(before)
        parabola = parabola_at(target, here.x, here.noise, axes if parabola else here.steps)
        # A slope that levels off for ever fits a parabola too, but never has its top close by.
        if parabola and (distance := np.linalg.norm(parabola.to_top)) < parabola.reach / 10:
            if stalled or distance < 1e-5:
                x = here.x + parabola.spread @ parabola.to_top
                return replace(here, x=x, height=target(x), parabola=parabola)
        elif not here.above(before, by=1e-3) or not parabola:
            here = _believed(target, here, free, _nelder_mead(target, here, here.steps))
            if len(free) > 1 and not here.above(before, by=1e-3):
                for axis in here.steps.T:  # A simplex jams against one cliff, short of the next.
                    here = _believed(target, here, free, _nelder_mead(target, here, axis[:, None]))
            if not here.above(before):
                return here
    return replace(here, settled=not free)


class Trail:
    """The target within a box around the start, and each point that was the highest so far."""

    def __init__(self, target: Target, start: Summit, reach: float) -> None:
        x, self.target, self.points, self.height = start.x, target, [start.x], start.height
        size, unbounded = np.abs(x), np.isinf(target.low) & np.isinf(target.high)
        far = np.where(unbounded, reach, 10) * (1 + size)
        # It may be a logarithm, and at e³⁵ a formula can be senseless with no noise to show it.
        far = np.where(unbounded & (size < 40), np.fmin(far, np.fmax(16 - size, size / 3)), far)
        self.low = np.fmax(x - far, target.low + (x - target.low) / 100)
        self.high = np.fmin(x + far, target.high + (x - target.high) / 100)

    def __call__(self, x: Array) -> float:
        x = np.minimum(np.maximum(x, self.low), self.high)
        if (height := self.target(x)) > self.height:
            self.height = height
            self.points.append(x)
        return height


def _believed(target: Target, start: Summit, free: Sequence[int], trail: Trail) -> Summit:
    """The point of the trail that is highest once its own noise is taken off."""
    best = start
    for x in trail.points[:0:-3]:
        there = Summit.at(target, x, free)
        if there.height < best.height - best.noise:
            break
        best = max(best, there, key=lambda point: point.height - point.noise)
        if there.noise < 1e-9 + 2 * start.noise:
            break
    return best


def _bfgs(target: Target, start: Summit, axes: Array) -> Trail:
    """Climb along `axes` by the slopes.

    A bounded parameter moves on a log or log-odds scale, so that it cannot leave its bounds.
    That changes the route alone: the heights are the user's own, with no Jacobian.
    """
    x, trail, unit = start.x, Trail(target, start, reach=10), 2 * noticeable(start.height)
    axes, limits = axes.copy(), []
    for j, low, high in target.limits:
        if low < x[j] < high:
            below, above = float(1 / (x[j] - low)), float(1 / (high - x[j]))
            limits.append((j, below, above))
            axes[j] *= below + above
            axes /= np.maximum(np.abs(axes[j]), 1)  # no first step of more than a factor e
        else:
            axes[j] = 0  # Only Nelder–Mead can leave a bound.

    def cost(t: Array) -> float:
        move = axes @ t
        for j, below, above in limits:
            u = max(min(move.item(j), 300), -300)
            move[j] = math.expm1(u) / (below + above * math.exp(u))
        fall = (start.height - trail(x + move)) / unit
        # The line search needs finite values, of a size that a parabola can follow.
        return max(fall, -1e100) if fall < 100 else min(100 + 100 * math.log(fall / 100), 1e5)

    h = min(start.noise / unit, 1e-3) ** (1 / 3)
    nudges = h * np.eye(axes.shape[1])

    def slopes(t: Array) -> Array:
        return np.array([cost(t + nudge) - cost(t - nudge) for nudge in nudges]) / (2 * h)

    options = {"gtol": max(1e-6, h**2 / 10)}
    minimize(cost, np.zeros(len(nudges)), jac=slopes, method="BFGS", options=options)
    return trail


def _nelder_mead(target: Target, start: Summit, axes: Array) -> Trail:
    """Climb along `axes` without using slopes."""
    x, trail, count = start.x, Trail(target, start, reach=0.5), axes.shape[1]
    uphill = [1 if trail(x + axis) >= trail(x - axis) else -1 for axis in axes.T]
    simplex = np.vstack([np.zeros(count), np.diag(uphill)])
    stops = {"xatol": 1e-12, "fatol": np.inf, "maxfev": 300 * count}
    options = {"initial_simplex": simplex, "adaptive": count > 2, **stops}
    minimize(lambda t: -trail(x + axes @ t), simplex[0], method="Nelder-Mead", options=options)
    return trail

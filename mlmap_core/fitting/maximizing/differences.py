"""What nearby values of the target tell: each parameter's scale, and the shape of a peak."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from mlmap_core.models.checks import Array

from .target import Target


def moved(x: Array, j: int, value: float) -> Array:
    """A copy of x, with parameter j at this value."""
    x = x.copy()
    x[j] = value
    return x


def noticeable(height: float) -> float:
    """A change in the target that matters: ½, as over one standard error, or more if it is huge."""
    return 0.5 + 1e-9 * abs(height)


def rounding(height: float) -> float:
    """A change in the target that may be rounding alone."""
    return 1e-12 + 1e-14 * abs(height)


def natural_steps(target: Target, x: Array, free: Sequence[int]) -> Array:
    """A column for each free parameter: a move of it alone that changes the target noticeably."""
    height, steps = target(x), np.zeros((len(x), len(free)))
    for column, j in enumerate(free):
        step = first = abs(x[j]) / 10 or 0.1
        too_small, too_large = 0.0, math.inf
        for _ in range(40):
            sides = (target(moved(x, j, x[j] + side)) for side in (step, -step))
            changes = [abs(side - height) for side in sides if math.isfinite(side)]
            ratio = max(changes, default=math.inf) / noticeable(height)
            if 0.1 < ratio < 10 or too_large < 2 * too_small:
                break
            too_small, too_large = (step, too_large) if ratio < 1 else (too_small, step)
            step *= min(max(ratio, 1e-6), 1e6) ** -0.5
            if not too_small < step < too_large:
                step = math.sqrt(too_small) * math.sqrt(too_large)
        else:
            step = first  # nothing depends on it
        steps[j, column] = step
    return steps


@dataclass(frozen=True, eq=False)
class Parabola:
    """The target near a smooth peak."""

    spread: Array  # (parameters, free ones): the covariance is spread @ spread.T
    distance: float  # from the point to the top, in standard errors


def parabola_at(target: Target, x: Array, axes: Array) -> Parabola | None:
    """The parabola along `axes`, or None unless the target curves down smoothly in all of them."""
    height = target(x)
    size = min(max(3 * (2e-16 * abs(height)) ** (1 / 6), 0.02), 0.5)  # balances the two errors
    for _ in range(5):
        near, far = (_derivatives(target, x, height, axes, step) for step in (size, 2 * size))
        # Richardson's extrapolation cancels the error that grows with the square of the step.
        slope, curvature = ((4 * a - b) / 3 for a, b in zip(near, far, strict=True))
        if not np.isfinite(curvature).all():  # a bound is close by
            size /= 8
            continue
        sizes, directions = np.linalg.eigh(curvature)
        whitening = directions / np.sqrt(np.maximum(np.abs(sizes), 1e-6))
        if sizes[0] < -0.01:
            return None
        if sizes[0] < 0.02:  # Parameters that move together: measure again along their valley.
            axes = axes @ whitening
            if np.abs(axes).max() > 1e9 * (1 + np.abs(x).max()):
                return None
        elif np.abs(whitening.T @ (near[1] - far[1]) @ whitening).max() > 0.005:
            size /= 8  # The curvature depends on the step: a lopsided peak, or a corner.
        else:
            return Parabola(axes @ whitening, float(np.linalg.norm(slope @ whitening)))
    return None


def _derivatives(
    target: Target, x: Array, height: float, axes: Array, step: float
) -> tuple[Array, Array]:
    """The slopes along the axes, and minus the second derivatives, by central differences."""
    moves = step * axes.T
    ahead, behind = (np.array([target(x + s * move) - height for move in moves]) for s in (1, -1))
    second = np.diag(ahead + behind)
    for i, j in combinations(range(len(moves)), 2):
        both = moves[i] + moves[j]
        together = (target(x + both) - height) + (target(x - both) - height)
        second[i, j] = second[j, i] = (together - second[i, i] - second[j, j]) / 2
    return (ahead - behind) / (2 * step), -second / step**2

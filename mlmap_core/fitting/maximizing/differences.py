"""What nearby values of the target tell: its scales, its rounding, and the shape of a peak."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from mlmap_core.models.checks import Array

from .target import Target

PROBES = np.sqrt([2, 5, 11, 19, 29, 41, 59, 79]) / 2000  # uneven, so that rounding cannot keep step
NOT_CUBIC = np.linalg.svd(np.vander(PROBES / PROBES[-1], 4))[0][:, 4:]


def moved(x: Array, j: int, value: float) -> Array:
    """A copy of x, with parameter j at this value."""
    x = x.copy()
    x[j] = value
    return x


def noticeable(height: float) -> float:
    """A change in the target that matters: ½, as over one standard error, or more if it is huge."""
    return 0.5 + 1e-9 * abs(height)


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
            # All that happens to a positive parameter may happen just short of 0: look there too.
            limit = 0.999 * abs(x[j]) if step < 0.99 * abs(x[j]) else math.inf
            step = min(step * min(max(ratio, 1e-6), 1e6) ** -0.5, limit)
            if not too_small < step < too_large:
                step = math.sqrt(too_small) * math.sqrt(too_large)
        else:
            step = first  # nothing depends on it
        steps[j, column] = step
    return steps


def noise_at(target: Target, x: Array, height: float, steps: Array) -> float:
    """The largest change in the target that rounding alone may make here.

    Over a very short stretch a smooth function is a cubic, so whatever else it shows is rounding.
    """
    room = np.abs([steps.sum(axis=1), x, x - target.low, x - target.high])
    line = np.where(room[0] > 0, np.where(room > 0, room, np.inf).min(axis=0), 0)
    least, scatter = 1e-13 + 1e-14 * abs(height), math.inf
    for side, margin in ((1, 10), (-1, 50)):  # A corner or a cliff spoils only one side.
        rises = np.array([target(x + side * probe * line) - height for probe in PROBES])
        scatter = np.fmin(scatter, margin * np.linalg.norm(rises @ NOT_CUBIC) / 2)
        if scatter < 100 * least:
            break
    stairs = (2 * _stair(target, x + step / 10, step) for step in np.diag(line)[line > 0])
    return float(max(least, scatter if scatter < math.inf else 0, *stairs))


def _stair(target: Target, x: Array, step: Array) -> float:
    """In single precision a slope is a staircase, and looks smooth on each stair. Its height."""
    height = target(x)
    for k in range(9):
        if change := abs(target(x + 1e-7 * 4**k * step) - height):
            return change if k and change < 0.01 else 0
    return 0


@dataclass(frozen=True, eq=False)
class Parabola:
    """The target near a smooth peak."""

    spread: Array  # (parameters, free ones): the covariance is spread @ spread.T
    to_top: Array  # in standard errors, along the columns of `spread`
    reach: float  # how many standard errors away the target was seen to follow it


def parabola_at(target: Target, x: Array, noise: float, axes: Array) -> Parabola | None:
    """The parabola along `axes`, or None unless the target curves down smoothly in all of them."""
    height, size = target(x), min(max(1.5 * noise ** (1 / 6), 0.02), 0.5)  # balances two errors
    for attempt in range(1, 13):
        near, far = (_derivatives(target, x, height, axes, step) for step in (size, 2 * size))
        # Richardson's extrapolation cancels the error that grows with the square of the step.
        slope, curvature = ((4 * a - b) / 3 for a, b in zip(near, far, strict=True))
        if (blur := noise / size**2) > 0.1 or np.abs(axes).max() > 1e9 * (1 + np.abs(x).max()):
            return None
        if not np.isfinite(curvature).all():  # a bound is close by
            size /= 3
            continue
        sizes, directions = np.linalg.eigh(curvature)
        whitening = directions / np.sqrt(np.maximum(np.abs(sizes), 1e-4))
        unsteady = np.abs(whitening.T @ (near[1] - far[1]) @ whitening).max()
        if sizes[0] < -0.01 and unsteady < 0.1:
            return None
        if -0.01 < sizes[0] < 0.02:  # Parameters that move together: measure along their valley.
            axes = axes @ whitening
        elif unsteady > 0.005 * attempt + blur:
            size /= 3  # The curvature depends on the step: a lopsided peak, or a corner.
        else:
            return Parabola(axes @ whitening, slope @ whitening, size * sizes[0] ** 0.5)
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

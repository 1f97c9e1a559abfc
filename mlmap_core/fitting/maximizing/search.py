"""Climb the target: with Minuit's Migrad, and with Nelder–Mead where it is not smooth."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from iminuit import Minuit

from mlmap_core.models.checks import Array

from .differences import Parabola, natural_steps, noticeable, parabola_at, rounding
from .target import Target

ROUNDS = 25


@dataclass(frozen=True, eq=False)
class Summit:
    """Where a search ended."""

    x: Array
    height: float
    parabola: Parabola | None  # None unless this is a smooth peak
    settled: bool = True  # False if the target was still rising


def climb(target: Target, x: Array, free: Sequence[int]) -> Summit:
    """Move the `free` parameters to a local maximum.

    Each round measures the scales afresh, since those at a poor start say little about the top.
    """
    height, parabola = target(x), None
    if not free:
        return Summit(x, height, Parabola(np.zeros((len(x), 0)), 0))
    axes = natural_steps(target, x, free)
    for round_ in range(ROUNDS):
        before = height
        x, height, succeeded = migrad(
            target, x, height, axes, tolerance=1e-13 if parabola else 1e-9
        )
        if height == math.inf:
            break
        stalled = height - before <= rounding(height)
        axes = parabola.spread if parabola and stalled else natural_steps(target, x, free)
        parabola = parabola_at(target, x, axes)
        if parabola and parabola.distance < (1e-3 + rounding(height) ** 0.5 if stalled else 1e-6):
            return Summit(x, height, parabola)
        if parabola and not stalled and (parabola.distance < 1 or round_ == 0):
            axes = parabola.spread
        elif round_ > 0 or not succeeded or height - before < 10 * noticeable(height):
            x, height = nelder_mead(target, x, axes)
            if len(free) > 1 and height - before < 1e-3 * noticeable(height):
                for axis in axes.T:  # A simplex jams against one cliff, short of the next.
                    x, height = nelder_mead(target, x, axis[:, None])
            if not height - before > 100 * rounding(height) or height > 1e100:
                return Summit(x, height, None, settled=height <= 1e100)
            axes, parabola = natural_steps(target, x, free), None
    return Summit(x, height, None, settled=False)


def migrad(
    target: Target, x: Array, start_height: float, axes: Array, tolerance: float
) -> tuple[Array, float, bool]:
    """The best point found along `axes`, its height, and whether Migrad reports success.

    A bounded parameter moves on a log or log-odds scale, so that it cannot leave its bounds.
    That changes the route alone: the heights are the user's own, with no Jacobian.
    """
    unit, best = 2 * noticeable(start_height), (start_height, x)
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
        nonlocal best
        if not any(t.tolist()):
            return 0
        move = axes @ t
        for j, below, above in limits:
            u = max(min(move.item(j), 300), -300)
            move[j] = math.expm1(u) / (below + above * math.exp(u))
        point = x + move
        height = target(point)
        if height > best[0]:
            best = height, point
        fall = (start_height - height) / unit
        # Migrad's line search needs finite values, of a size that a parabola can follow.
        return max(fall, -1e100) if fall < 100 else min(100 + 100 * math.log(fall / 100), 1e5)

    count = axes.shape[1]
    minuit = Minuit(cost, np.zeros(count), name=[f"t{k}" for k in range(count)])
    minuit.errordef, minuit.errors, minuit.strategy = Minuit.LIKELIHOOD, 1, 0
    minuit.tol = 1000 * max(tolerance, rounding(start_height) / 100)  # Minuit divides it by 1000
    level, minuit.print_level = minuit.print_level, -1  # Its complaints would print in the cell.
    try:
        minuit.migrad(iterate=1, use_simplex=False)
    finally:
        minuit.print_level = level
    return best[1], best[0], minuit.valid


def nelder_mead(target: Target, x: Array, axes: Array) -> tuple[Array, float]:
    """The best point found along `axes` without using slopes, and its height."""
    from scipy.optimize import minimize  # slow to import, and a smooth fit never gets here

    def point(t: Array) -> Array:
        return np.clip(x + axes @ t, target.low, target.high)

    count = axes.shape[1]
    uphill = [1 if target(x + axis) >= target(x - axis) else -1 for axis in axes.T]
    result = minimize(
        lambda t: -target(point(t)),
        np.zeros(count),
        method="Nelder-Mead",
        options={
            "initial_simplex": np.vstack([np.zeros(count), np.diag(uphill)]),
            "xatol": 1e-12,
            "fatol": np.inf,
            "maxfev": 300 * count,
            "adaptive": count > 2,
        },
    )
    return (point(result.x), -float(result.fun)) if -result.fun > target(x) else (x, target(x))

"""When a search does not end on a smooth peak: find out why, and say it plainly."""

import math
from dataclasses import replace

import numpy as np

from mlmap_core.models.checks import Array

from .differences import Parabola, moved, natural_steps, rounding
from .profiles import Profile
from .search import Summit, climb
from .target import Target

NEGATED = (
    "The function looks negated: it has a minimum at {}. If it returns a loss or a negative "
    "log-likelihood, change its sign."
)


class MaximumWarning(UserWarning):
    """The maximum is not a single smooth peak, so some of what is said of it does not hold."""


class NoMaximum(ValueError):
    """The target keeps rising."""


def find_maximum(target: Target, start: Array) -> tuple[Summit, list[str]]:
    """The maximum, and the doubts about it. Parameters with no standard error have no spread."""
    everything = list(range(len(start)))
    top = climb(target, start, everything)
    if not top.parabola:
        top = _with_signs_kept(target, start, top)
    if top.parabola:
        doubtful = target.log_prior and _likelihood_curves_up(target, top.x, top.parabola)
        return top, _if_negated(target, top.x) if doubtful else []

    if growing := _growing(target, start, top):
        raise NoMaximum(_no_maximum(target, start, top, growing, "grows without limit"))
    cliffs = [j for j in everything if _at_cliff(target, top, j)]
    level = {j: _moves_freely(target, top, j) for j in everything if j not in cliffs}
    if running := [j for j in level if level[j] and _runs_away(target, start, top, j)]:
        raise NoMaximum(_no_maximum(target, start, top, running, "keeps rising"))
    if not top.settled:
        unsettled = (
            f"The search did not settle, so {target.listed(everything, top.x)} may not be a "
            "maximum. Try another start, or add bounds."
        )
        return top, [unsettled, *_if_negated(target, start)]
    flat = [j for j in level if level[j]]
    x, on_bound = _onto_bounds(target, top, [j for j in everything if j not in flat])
    cliffs = [j for j in cliffs if j not in on_bound]

    rest = [j for j in everything if j not in flat + on_bound + cliffs]
    corners = [j for j in rest if _at_corner(target, x, j)]
    rest = [j for j in rest if j not in corners]
    doubts = []
    if flat:
        advice = "Remove a parameter, or add a log_prior."
        if 0 < top.height < 1e-6:
            advice = "Does the function return the likelihood itself, and not its log?"
        doubts.append(
            f"{_name(target)} is flat in a direction that moves {target.listed(flat)}: other "
            "values fit equally well, so the estimate is one of many and has no standard error. "
            f"{advice}"
        )
    if on_bound:
        doubts.append(
            f"The maximum is on a bound, at {target.listed(on_bound, x)}. There is no peak with a "
            "curvature to measure, so the standard error means nothing and is given as NaN."
        )
        doubts += _if_negated(target, start)
    if cliffs:
        doubts.append(
            f"The maximum is at a cliff: {_name(target).lower()} drops abruptly just past "
            f"{target.listed(cliffs, x)}. The standard error means nothing there and is given as "
            "NaN, and an interval need not have its stated coverage."
        )
    if corners:
        doubts.append(
            f"The maximum is at a corner, as abs() makes, at {target.listed(corners, x)}. It has "
            "no curvature, so the standard error means nothing and is given as NaN."
        )
    # One flat parameter stays free: holding them all would hide their share of the others' errors.
    for free in ([*rest, *flat[1:]], rest) if flat[1:] else (rest,):
        held = climb(target, x, free) if doubts else top
        if held.parabola:
            spread = held.parabola.spread.copy()
            spread[flat] = 0
            return replace(held, parabola=Parabola(spread, 0)), doubts
    doubts.append(
        f"{_name(target)} has no steady curvature in {target.listed(rest)}, so the standard error "
        "means nothing and is given as NaN."
    )
    return held, doubts


def _with_signs_kept(target: Target, start: Array, top: Summit) -> Summit:
    """A formula may give nonsense for a negative shape or rate. Is there a peak short of zero?"""
    crossed = (start * top.x < 0) & (target.low < 0) & (target.high > 0)
    if top.settled or not crossed.any():
        return top
    low = np.where((start > 0) & (target.low < 0), 0, target.low)
    high = np.where((start < 0) & (target.high > 0), 0, target.high)
    again = climb(replace(target, low=low, high=high), start, range(len(start)))
    return again if again.parabola else top


def _name(target: Target) -> str:
    return "The log posterior" if target.log_prior else "The log-likelihood"


def _no_maximum(target: Target, start: Array, top: Summit, moving: list[int], verb: str) -> str:
    advice = _if_negated(target, start) or [
        "Bounds, a log_prior or another start may lead to a local maximum."
    ]
    return (
        f"No maximum was found. {_name(target)} {verb} with a change in {target.listed(moving)}, "
        f"and the search gave up at {target.listed(moving, top.x)}. {advice[0]}"
    )


def _if_negated(target: Target, start: Array) -> list[str]:
    everything = range(len(start))
    bottom = climb(target.negated(), start, everything)
    return [NEGATED.format(target.listed(everything, bottom.x))] if bottom.parabola else []


def _likelihood_curves_up(target: Target, x: Array, parabola: Parabola) -> bool:
    """A prior can make a peak out of a negated likelihood, which is a bowl in every direction."""
    likelihood = target.without_prior()
    height = likelihood(x)
    bends = (likelihood(x + a) + likelihood(x - a) - 2 * height for a in parabola.spread.T / 10)
    return all(bend > 100 * rounding(height) for bend in bends)


def _growing(target: Target, start: Array, top: Summit) -> list[int]:
    """The parameters that have gone to an extreme, with the target still rising steeply."""
    found = []
    for j, (first, last) in enumerate(zip(start, top.x, strict=True)):
        if not abs(last) < 1e15 * (1 + abs(first)):
            back = [last / 1000]
        else:  # A scale that has no bound collapses to 0 all the same.
            edges = (target.low[j], target.high[j], 0)
            close = [e for e in edges if abs(last - e) < 1e-12 * abs(first - e)]
            back = [e + 1000 * (last - e or np.spacing(e) * np.sign(first - e)) for e in close]
        if any(not top.height - target(moved(top.x, j, value)) < 0.01 for value in back):
            found.append(j)
    everything = list(range(len(start)))
    return found or everything if top.height > 1e100 else found


def _at_cliff(target: Target, top: Summit, j: int) -> bool:
    """Does the tiniest step lose as much as one ten times as long?"""
    tiny = 1e-9 * (abs(top.x[j]) + natural_steps(target, top.x, [j])[j, 0])
    for step in (tiny, -tiny):
        near, far = (top.height - target(moved(top.x, j, top.x[j] + k * step)) for k in (1, 10))
        inside = target.low[j] <= top.x[j] + step <= target.high[j]
        if inside and near > 1e-3 and far <= 2 * near:
            return True
    return False


def _at_corner(target: Target, x: Array, j: int) -> bool:
    """A step a tenth as long loses a hundredth as much on a parabola, but a tenth at a corner."""
    height, step = target(x), natural_steps(target, x, [j])[j, 0] * 1e-6
    near, far = (
        sum(height - target(moved(x, j, x[j] + side * k * step)) for side in (1, -1))
        for k in (1, 10)
    )
    return near > 100 * rounding(height) and far < 20 * near


def _level(top: Summit, height: float) -> bool:
    return height >= top.height - 1e-9 - 100 * rounding(top.height)


def _moves_freely(target: Target, top: Summit, j: int) -> bool:
    """Can this parameter move a fair way at no cost, if the others follow?"""
    profile = Profile(target, top, j)
    step = max(profile.step / 20, 1e-6 * abs(top.x[j]))
    return any(_level(top, profile(top.x[j] + side)) for side in (step, -step))


def _runs_away(target: Target, start: Array, top: Summit, j: int) -> bool:
    """Is the profile lower where the search began, and no lower far beyond where it ended?"""
    travelled, profile = top.x[j] - start[j], Profile(target, top, j)
    if travelled == 0:
        return False
    profile.drift = (top.x - start) / travelled
    first_stretch = np.sign(travelled) * min(abs(travelled), 1 + abs(start[j])) / 10
    beyond = (top.x[j] + k * travelled for k in (1, 10))
    return all(_level(top, profile(value)) for value in beyond) and not any(
        profile(value) > top.height - 1e-6 for value in (start[j] + first_stretch, start[j])
    )


def _onto_bounds(target: Target, top: Summit, candidates: list[int]) -> tuple[Array, list[int]]:
    """Put on its bound each parameter that is next to it, where the target is defined there."""
    x, found = top.x, list[int]()
    for j in candidates:
        bound = min(target.low[j], target.high[j], key=lambda bound: abs(bound - x[j]))
        if math.isinf(bound):
            continue
        for value in (bound, bound + (x[j] - bound) / 1000, np.nextafter(bound, x[j])):
            if _level(top, target(moved(x, j, value))):
                x, found = moved(x, j, value), [*found, j]
                break
    return x, found

"""When a search does not end on a smooth peak: find out why, and say it plainly."""

import math
import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np

from mlmap_core.models.checks import Array

from .differences import moved
from .profiles import Profile
from .search import Summit, climb
from .target import Target

DOUBTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


class MaximumWarning(UserWarning):
    """The maximum is not a single smooth peak, so some of what is said of it does not hold."""


class NoMaximum(ValueError):
    """The target keeps rising."""


def find_maximum(target: Target, start: Array) -> tuple[Summit, Array, list[str]]:
    """The maximum, its standard errors (NaN where there is none), and the doubts about it."""
    top = _search(target, start)
    if top.parabola:
        errors = np.linalg.norm(top.parabola.spread, axis=1)
        doubts = _if_negated(target, top.x) if _prior_hides_a_bowl(target, top) else []
    else:
        top, errors, doubts = _diagnose(target, start, top)
    return top, errors, [DOUBTS["not_a_log"]] if _fades_to_zero(target, top.x) else doubts


def _diagnose(target: Target, start: Array, top: Summit) -> tuple[Summit, Array, list[str]]:
    everything, errors = list(range(len(start))), np.full(len(start), np.nan)
    if growing := [j for j in everything if top.height > 1e100 or _grows(target, start, top, j)]:
        raise _no_maximum(target, start, top, growing, "grows without limit")
    cliffs = [j for j in everything if _at_cliff(target, top, j)]
    if running := [j for j in everything if j not in cliffs and _runs_away(target, start, top, j)]:
        limit = f" towards {round(top.height - top.noise, 3) + 0:.3f}" if top.settled else ""
        raise _no_maximum(target, start, top, running, f"keeps rising{limit}")
    unsettled, flat = DOUBTS["unsettled"].format(target.listed(everything, top.x)), []
    for j in everything:
        if not top.settled or (aside := _best_aside(target, top, j)).above(top):
            return top, errors, [unsettled, *_if_negated(target, start)]
        flat += [] if j in cliffs or top.above(aside, by=1e-11) else [j]
    top, on_bound = _onto_bounds(target, top, [j for j in everything if j not in flat])
    cliffs = [j for j in cliffs if j not in on_bound]
    rest = [j for j in everything if j not in flat + on_bound + cliffs]
    corners = [j for j in rest if _at_corner(target, top, j)]
    rest = [j for j in rest if j not in corners]
    kinds = {"flat": flat, "on_bound": on_bound, "cliff": cliffs, "corner": corners}
    doubts = [
        DOUBTS[kind].format(names=target.listed(found), values=target.listed(found, top.x))
        for kind, found in kinds.items()
        if found
    ]
    doubts += _if_negated(target, start) if on_bound else []
    # One flat parameter stays free: holding them all would hide their share of the others' errors.
    for free in ([*rest, *flat[1:]], rest) if doubts and rest else ():
        if parabola := climb(target, top.x, free).parabola:
            errors[rest] = np.linalg.norm(parabola.spread[rest], axis=1)
            return top, errors, doubts
    return top, errors, [*doubts, unsettled] if rest else doubts


def _search(target: Target, start: Array) -> Summit:
    everything = range(len(start))
    top = climb(target, start, everything)
    if not top.parabola:
        # It may have stopped on a ridge where two terms coincide, or met the nonsense that a
        # formula gives for a negative shape or rate. Try from halfway, keeping the start's signs.
        low = np.where(start > 0, np.maximum(target.low, 0), target.low)
        high = np.where(start < 0, np.minimum(target.high, 0), target.high)
        halfway = np.where(top.settled & (start * top.x > 0), (start + top.x) / 2, start)
        if target(halfway) > -math.inf:
            again = climb(replace(target, low=low, high=high), halfway, everything, rounds=16)
            if again.parabola and (again.above(top) or not top.settled and any(start * top.x < 0)):
                top = again
    for j in np.flatnonzero(start * top.x < 0).tolist():  # A formula may ignore a scale's sign.
        if abs(target(mirrored := moved(top.x, j, -top.x[j])) - top.height) <= top.noise:
            top = climb(target, mirrored, everything)
    return top


def _no_maximum(
    target: Target, start: Array, top: Summit, moving: list[int], verb: str
) -> NoMaximum:
    name = "log posterior" if target.log_prior else "log-likelihood"
    ways = (f"{target.listed([j])} {'grows' if top.x[j] > start[j] else 'falls'}" for j in moving)
    usual = "A simpler model may fit as well. Bounds, a log_prior or another start may give a peak."
    other = DOUBTS["not_a_log"] if _fades_to_zero(target, start) else usual
    advice = _if_negated(target, start) or [other]
    return NoMaximum(
        f"No finite maximum was found: the {name} {verb} as {' and '.join(ways)}. {advice[0]}"
    )


def _if_negated(target: Target, start: Array) -> list[str]:
    everything = range(len(start))
    bottom = climb(target.negated(), start, everything, rounds=10)
    doubt = DOUBTS["negated"].format(target.listed(everything, bottom.x))
    return [doubt] if bottom.parabola else []


def _prior_hides_a_bowl(target: Target, top: Summit) -> bool:
    """A prior can make a peak out of a negated likelihood, which curves up in every direction."""
    x, own = top.x, target.without_prior()
    return all(own(x + a) + own(x - a) - 2 * own(x) > 100 * top.noise for a in top.steps.T / 10)


def _fades_to_zero(target: Target, x: Array) -> bool:
    """Far from its peak a log-likelihood is negative, where a likelihood only comes close to 0."""
    own = target.without_prior()
    if not (height := own(x)) > 0:
        return False
    for j, value in enumerate(x):
        # A probability with no bounds makes nonsense above 1, so look at only one side of that.
        values = value * np.geomspace(1e-6, 1e6, 13)
        heights = np.array([own(moved(x, j, v)) for v in values if not 0 < value < 1 <= v])
        heights = heights[np.isfinite(heights)]
        if heights.min() < 0:
            return False
        if min(heights[0], heights[-1]) < height / 1000:
            return True
    return False


def _grows(target: Target, start: Array, top: Summit, j: int) -> bool:
    """Has this parameter gone to an extreme, with the target still rising steeply?"""
    first, last = start[j], top.x[j]
    # A scale that has no bound collapses to 0 all the same.
    close = [e for e in (*target.bounds(j), 0) if abs(last - e) < 1e-12 * abs(first - e)]
    back = [e + 1000 * (last - e or np.spacing(e) * np.sign(first - e)) for e in close]
    back += [] if abs(last) < 1e15 * (1 + abs(first)) else [last / 1000]
    return any(not top.height - target(moved(top.x, j, value)) < 0.01 for value in back)


def _at_cliff(target: Target, top: Summit, j: int) -> bool:
    """Does the tiniest step lose as much as one ten times as long?"""
    tiny = 1e-9 * (abs(top.x[j]) + top.steps[j, j])
    for step in (tiny, -tiny):
        near, far = (top.height - target(moved(top.x, j, top.x[j] + k * step)) for k in (1, 10))
        inside = target.low[j] <= top.x[j] + step <= target.high[j]
        if inside and near > 1e-3 + top.noise and far <= 2 * near:
            return True
    return False


def _at_corner(target: Target, top: Summit, j: int) -> bool:
    """A step a tenth as long loses a hundredth as much on a parabola, but a tenth at a corner."""
    step = top.steps[:, j] * max(1e-6, 100 * top.noise)
    near, far = (2 * top.height - target(top.x + s) - target(top.x - s) for s in (step, 10 * step))
    return near > 2 * top.noise and far < 20 * near


def _best_aside(target: Target, top: Summit, j: int) -> Summit:
    """The best height with this parameter a long way off and the rest refitted, or a short way."""
    profile, step = Profile(target, top, j), top.steps[j, j]
    far = [profile(top.x[j] + side * max(step, abs(top.x[j]) / 2)) for side in (1, -1)]
    near = [replace(top, height=target(top.x + top.steps[:, j] / side)) for side in (20, -20)]
    return max(*far, *near, key=lambda point: point.height)


def _runs_away(target: Target, start: Array, top: Summit, j: int) -> bool:
    """Is the profile lower where the search began, and no lower far beyond where it ended?"""
    if (travelled := top.x[j] - start[j]) == 0:
        return False
    profile = Profile(target, top, j)
    profile.drift = (top.x - start) / travelled
    first_stretch = np.sign(travelled) * min(abs(travelled), 1 + abs(start[j])) / 10
    beyond = (profile(top.x[j] + k * travelled) for k in (0.1, 0.4))
    behind = (profile(start[j] + stretch) for stretch in (first_stretch, 0))
    return not any(map(top.above, beyond)) and all(top.above(point, 1e-6) for point in behind)


def _onto_bounds(target: Target, top: Summit, candidates: list[int]) -> tuple[Summit, list[int]]:
    """Find each parameter that is next to a bound, and put it there if the target allows."""
    found = []
    for j in candidates:
        gap, bound = min((abs(bound - top.x[j]), bound) for bound in target.bounds(j))
        if gap < top.steps[j, j] * max(1e-6, math.sqrt(top.noise)):
            found.append(j)
            height = target(x := moved(top.x, j, bound))
            top = replace(top, x=x, height=height) if abs(height - top.height) < 1e-4 else top
    return top, found

"""Where to look around a fit of `maximize`, and the heights there. The peak's height is 0."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from mlmap_core.explore.drawing.view import Range
from mlmap_core.fitting.maximizing.diagnosis import NoMaximum
from mlmap_core.fitting.maximizing.differences import parabola_at
from mlmap_core.fitting.maximizing.maximum import Maximum
from mlmap_core.fitting.maximizing.profiles import Profile
from mlmap_core.fitting.maximizing.search import Summit
from mlmap_core.fitting.maximizing.target import Target
from mlmap_core.models.checks import Array

DEEPEST = -1e4  # stands for −∞, so that a cliff is drawn as one
EACH_SIDE = 24  # grid lines on each side of the peak


class Surface(NamedTuple):
    """Three arrays of one shape."""

    across: Array
    up: Array
    heights: Array


def without_prior(fit: Maximum) -> Maximum | None:
    """The MLE nearest to a MAP, or None if the likelihood has no maximum."""
    fit.check_data()
    try:
        return Maximum(fit.target.without_prior(), fit.top.x)
    except NoMaximum:
        return None


def fall_for(mass: float) -> float:
    """How far below the peak an interval ends: 1.92 for 95%."""
    return float(ndtri((1 + mass) / 2)) ** 2 / 2


@np.errstate(all="ignore")
def interval(fit: Maximum, j: int, fall: float) -> Range:
    profile, stderrs = _profile(fit, j), math.sqrt(2 * fall)
    return profile.end(-1, stderrs), profile.end(1, stderrs)


@np.errstate(all="ignore")
def window(fits: list[Maximum], j: int) -> Range:
    """The values of a parameter at which any of these fits' profiles is still high."""
    ends = []
    for fit in fits:
        centre, step = fit.top.x[j], _profile(fit, j).step
        for near, far in zip(
            interval(fit, j, 2) - centre, interval(fit, j, 5) - centre, strict=True
        ):
            if abs(near) > 100 * step:  # flat, or nearly so: any stretch will show it
                near = far = math.copysign(4 * step, near)
            ends.append(centre + min(far, 3 * near, key=abs))
    spare = 0.06 * (max(ends) - min(ends)) or step
    return float(min(ends) - spare), float(max(ends) + spare)


@np.errstate(all="ignore")
def profile_curve(fit: Maximum, j: int, limits: Range) -> tuple[Array, Array]:
    """Values of a parameter within its bounds, and the profile's height at each."""
    profile = _profile(fit, j)
    values = _spaced(profile.centre, profile.step, _bounded(fit.target, j, limits))
    heights = np.array([point.height for point in _followed(profile, values)])
    return values, np.maximum(heights - fit.top.height, DEEPEST)


@np.errstate(all="ignore")
def surface(fit: Maximum, pair: tuple[int, int], limits: tuple[Range, Range]) -> Surface:
    """Over two parameters, with any others held at the estimate.

    The grid bends to follow the ridge, which can be far thinner than the cells of a square grid.
    """
    fit.check_data()
    top, plane = fit.top, _plane(fit, list(pair))
    peak = top.x[list(pair)]
    ridge = Profile(plane, _summit(plane, peak), 0)
    columns = _spaced(peak[0], ridge.step, _bounded(plane, 0, limits[0]))
    step, reach = ridge.top.steps[1, 1], _bounded(plane, 1, limits[1])
    up = np.column_stack([_spaced(point.x[1], step, reach) for point in _followed(ridge, columns)])
    across = np.broadcast_to(columns, up.shape)
    heights = np.apply_along_axis(plane, -1, np.stack([across, up], axis=-1))
    return Surface(across, up, np.clip(heights - top.height, DEEPEST, -DEEPEST))


def _profile(fit: Maximum, j: int) -> Profile:
    return fit.profile(fit.target.names[j])


def _followed(profile: Profile, values: Array) -> list[Summit]:
    """The profile at each value, found from the peak outwards so that each search starts well."""
    for value in sorted(values, key=lambda value: abs(value - profile.centre)):
        profile(value)
    return [profile(value) for value in values]


def _plane(fit: Maximum, pair: list[int]) -> Target:
    """What the fit maximized, as a function of two of its parameters."""
    whole = fit.target

    def height(two: Array) -> float:
        x = fit.top.x.copy()
        x[pair] = two
        return whole(x)

    return Target(tuple(whole.names[j] for j in pair), whole.low[pair], whole.high[pair], height)


def _summit(plane: Target, peak: Array) -> Summit:
    top = Summit.at(plane, peak, [0, 1])
    return replace(top, parabola=parabola_at(plane, peak, top.noise, top.steps))


def _bounded(target: Target, j: int, limits: Range) -> Range:
    return max(limits[0], target.low[j]), min(limits[1], target.high[j])


def _spaced(centre: float, step: float, limits: Range) -> Array:
    """From one limit to the other, closest together within a step of the centre."""
    centre = min(max(centre, limits[0]), limits[1])
    shares = np.linspace(1e-6, 1, EACH_SIDE)  # the first lies just past any cliff at the centre
    below, above = np.arcsinh((np.array(limits) - centre) / step)
    offsets = np.concatenate([below * shares[::-1], [0], above * shares])
    return np.clip(centre + step * np.sinh(offsets), *limits)

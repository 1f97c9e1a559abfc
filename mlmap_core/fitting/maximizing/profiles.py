"""The profile of a parameter: the best that the others can do while it is held at a value."""

import math
from dataclasses import replace
from itertools import product

import numpy as np
from scipy.optimize import brentq

from mlmap_core.models.checks import Array

from .differences import moved
from .search import Summit, climb
from .target import Target


class Profile:
    """Call it with a value of parameter j. Each search starts from the nearest earlier answer."""

    def __init__(self, target: Target, top: Summit, j: int) -> None:
        self.target, self.top, self.j, self.centre = target, top, j, float(top.x[j])
        self.others = [k for k in range(len(top.x)) if k != j]
        self.found = {self.centre: top}
        self.axes: Array | None = None  # for the others, at a smooth peak
        self.drift = np.zeros(len(top.x))  # how the others follow this one
        self.step = float(top.steps[j, j])
        if top.parabola and (spread := top.parabola.spread).shape[1] == len(top.x):
            self.step = float(np.linalg.norm(spread[j]))
            self.drift = spread @ spread[j] / self.step**2
            self.axes = spread @ np.linalg.svd(spread[[j]])[2][1:].T
            self.axes[j] = 0

    def __call__(self, value: float) -> Summit:
        if value not in self.found:
            self.found[value] = self._best_at(value)
        return self.found[value]

    @np.errstate(all="ignore")
    def _best_at(self, value: float) -> Summit:
        x = self._start_at(value)
        # Near the peak and away from the bounds, the peak's scales and rounding still hold.
        near = abs(value - self.centre) < min(4 * self.step, 5 + abs(self.centre))
        clear = all(30 * abs(value - b) >= abs(self.centre - b) for b in self.target.bounds(self.j))
        if near and clear and (best := self._by_newton(x)):
            return best
        if not math.isfinite(height := self.target(x)):
            return replace(self.top, x=x, height=height)
        best = climb(self.target, x, self.others, rounds=12)
        return replace(best, noise=max(best.noise, Summit.at(self.target, best.x, [self.j]).noise))

    def _by_newton(self, x: Array) -> Summit | None:
        """A few steps along the peak's own axes are much quicker than a search, if they arrive."""
        if self.axes is None:
            return None
        h = max(1e-3, 10 * math.sqrt(self.top.noise))
        for _ in range(6):
            height = self.target(x)
            ahead, behind = ([self.target(x + s * a) for a in self.axes.T] for s in (h, -h))
            bend = 2 * height - np.add(ahead, behind)
            if not (np.isfinite(bend) & (bend > 0)).all():
                break
            move = h * np.subtract(ahead, behind) / bend / 2
            if move @ move < 1e-7 + self.top.noise:
                return replace(self.top, x=x, height=height)
            x = x + self.axes @ move
        return None

    def _start_at(self, value: float) -> Array:
        """A point with this value: a possible point, if one can be found."""
        possible = (found.x for found in self.found.values() if found.height > -math.inf)
        nearest = min(possible, key=lambda x: abs(x[self.j] - value))
        held, shift = moved(nearest, self.j, value), value - nearest[self.j]
        x = max(moved(nearest + self.drift * shift, self.j, value), held, key=self.target)
        tries = product(shift * 4.0 ** np.arange(-4, 8), self.others, (1, -1))
        while self.target(x) == -math.inf and (move := next(tries, None)):
            distance, k, side = move
            x = moved(held, k, held[k] + side * distance)
        return x

    def end(self, side: int, stderrs: float) -> float:
        """Where the profile has fallen by stderrs² / 2 on this side; failing that, the bound."""
        bound = self.target.bounds(self.j)[side > 0]

        def miss(value: float) -> float:
            # The root of the fall is nearly a straight line, so few steps find the crossing.
            gap = math.sqrt(2 * min(max(self.top.height - self(value).height, 0), 1000)) - stderrs
            return 0 if abs(gap) < 3e-7 else gap

        inner, distance = self.centre, self.step * stderrs
        if inner == bound or stderrs == 0:
            return inner
        for attempt in range(60 if stderrs < math.inf else 0):
            if abs(inner) < 50 and np.isinf(self.target.bounds(self.j)).all():
                # It may be a logarithm, in which a few units take a formula from sound to noise.
                distance = min(distance, abs(inner - self.centre) + 5)
            outer = self.centre + side * distance
            if side * (outer - bound) >= 0:
                outer = bound + (inner - bound) / 8
            if outer in (inner, bound):
                break
            there = self(outer)
            if there.noise > 1e-3 + 100 * self.top.noise and not self.top.above(there, stderrs**2):
                break  # From here on, rounding alone would make it fall.
            if miss(outer) >= 0:
                return float(brentq(miss, inner, outer, xtol=1e-10 * abs(outer - inner)))
            far = max(1e6 * self.step, abs(self.centre))  # at a cliff, the step alone is tiny
            if distance > far and abs(there.height - self(inner).height) < 1e-5:
                break  # It has levelled off.
            reached = 1 + miss(outer) / stderrs
            inner, distance = outer, distance * min((1.01 + attempt / 2) / max(reached, 0.1), 10)
        return bound

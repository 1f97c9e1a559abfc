"""The profile of a parameter: the best that the others can do while it is held at a value."""

import math

import numpy as np

from mlmap_core.models.checks import Array

from .differences import moved, natural_steps
from .search import Summit, climb, migrad
from .target import Target

CLOSE = 1e-4  # how near the level a profile must come, before a straight line does the rest


class Profile:
    """Call it with a value of parameter j. Each search starts from the nearest earlier answer."""

    def __init__(self, target: Target, top: Summit, j: int) -> None:
        self.target, self.top, self.j = target, top, j
        self.others = [k for k in range(len(top.x)) if k != j]
        self.found = {float(top.x[j]): (top.height, top.x)}
        self.axes: Array | None = None  # for the others, at a smooth peak
        self.drift = np.zeros(len(top.x))  # how the others follow this one
        if top.parabola and top.parabola.spread.shape[1] == len(top.x):
            spread = top.parabola.spread
            self.step = float(np.linalg.norm(spread[j]))
            self.drift = spread @ spread[j] / self.step**2
            self.axes = spread @ np.linalg.svd(spread[[j]])[2][1:].T
            self.axes[j] = 0
        else:
            self.step = float(natural_steps(target, top.x, [j])[j, 0])

    def __call__(self, value: float) -> float:
        value = float(value)
        if value not in self.found:
            self.found[value] = self._best_at(value)
        return self.found[value][0]

    def _best_at(self, value: float) -> tuple[float, Array]:
        height, x = self._start_at(value)
        if not self.others or not math.isfinite(height):
            return height, x
        if self.axes is not None:
            x, height, succeeded = migrad(self.target, x, height, self.axes, tolerance=1e-7)
            if succeeded:
                return height, x
        summit = climb(self.target, x, self.others)
        return summit.height, summit.x

    def _start_at(self, value: float) -> tuple[float, Array]:
        """A point with this value, after its height: a possible point, if one can be found."""
        possible = (x for height, x in self.found.values() if height > -math.inf)
        nearest = min(possible, key=lambda x: abs(x[self.j] - value))
        held = moved(nearest, self.j, value)
        following = moved(nearest + self.drift * (value - nearest[self.j]), self.j, value)
        height = self.target(following)
        if height > self.top.height - 10:
            return height, following
        height, x = max((height, following), (self.target(held), held), key=lambda pair: pair[0])
        if height > -math.inf:
            return height, x
        for distance in abs(value - nearest[self.j]) * 4.0 ** np.arange(-4, 8):
            for k in self.others:
                for side in (distance, -distance):
                    if (height := self.target(x := moved(held, k, held[k] + side))) > -math.inf:
                        return height, x
        return -math.inf, held

    def end(self, side: int, stderrs: float) -> float:
        """Where the profile has fallen by stderrs² / 2 on this side; failing that, the bound."""
        from scipy.optimize import brentq  # slow to import

        centre = float(self.top.x[self.j])
        bound = float((self.target.high if side > 0 else self.target.low)[self.j])

        misses = {centre: -stderrs}

        def miss(value: float) -> float:
            # The root of the fall is nearly a straight line, so few steps find the crossing.
            fall = self.top.height - self(value)
            misses[value] = math.sqrt(2 * min(max(fall, 0), 1000)) - stderrs
            return 0 if abs(misses[value]) < CLOSE * stderrs else misses[value]

        inner, distance = centre, self.step * stderrs
        if centre == bound or stderrs == 0:
            return centre
        for attempt in range(40 if stderrs < math.inf else 0):
            outer = centre + side * distance
            if side * (outer - bound) >= 0:
                outer = bound + (inner - bound) / 8
            if outer in (inner, bound):
                break
            if miss(outer) >= 0:
                end = float(brentq(miss, inner, outer, xtol=1e-10 * abs(outer - inner)))
                if miss(end) != 0:  # The profile jumps past the level.
                    return end
                other = min(misses.keys() - {end}, key=lambda value: abs(value - end))
                slope = (misses[end] - misses[other]) / (end - other)
                return end - misses[end] / slope  # the last short stretch, along a straight line
            far = max(1e6 * self.step, abs(centre))  # at a cliff, the step alone is tiny
            if distance > far and self(outer) > self.top.height - 1e-3:
                break  # It is flat. Farther out, rounding alone would make it fall.
            reached = max(1 + misses[outer] / stderrs, 0.1)
            inner, distance = outer, distance / reached * (1.01 + attempt / 2)
        return bound

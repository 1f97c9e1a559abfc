"""The surroundings of any fit of `maximize`: a curve, or contours with their profiles."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from mlmap_core import Choice, Scene, cached, explorer
from mlmap_core.explore.drawing.panel import Panel
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.drawing.style import GREY, STYLES
from mlmap_core.explore.drawing.text import short
from mlmap_core.explore.drawing.view import Range
from mlmap_core.explore.scene_params import Changes, Params
from mlmap_core.fitting.maximizing.maximum import Maximum
from mlmap_core.models.checks import Array
from mlmap_course.shared.levels import level_lines, levels_above
from mlmap_course.shared.looks import tint
from mlmap_course.shared.wording import fixed, plain, significant

from . import landscape
from .example_fits import EXAMPLES, example_fit

CONTOUR_FALLS = np.arange(1, 6)
FLOOR = -6
CURVES = {"mle": ("likelihood", "ℓ"), "map": ("posterior", "ℓ + log prior")}
SIZES = {"mle": 10, "map": 7}  # both show when they coincide


@explorer(data=["fit"])
def likelihood_surface(
    fit: Maximum | None = None,
    across: str | None = None,
    up: str | None = None,
    mass: float = 0.95,
    example: str = "Weibull lifetimes",
) -> Scene:
    """Show the log-likelihood around a fit of `mm.maximize`, with its MLE, MAP and intervals.

    One parameter gives a curve. More give the contours of the two that `across` and `up` name, by
    default the first two, and their profiles. With no fit, it shows an `example`.
    """
    return LikelihoodSurface(fit)


class Ruler(NamedTuple):
    """A parameter's axis. It shows (value − offset) / unit, so that the ticks stay short."""

    name: str
    limits: Range
    offset: float
    unit: float

    @classmethod
    def over(cls, name: str, limits: Range) -> Ruler:
        low, high = limits
        far_out = abs(low) > 200 * (high - low)
        offset = round(low, -math.ceil(math.log10(high - low))) if far_out else 0
        power = math.floor(math.log10(max(abs(low - offset), abs(high - offset))))
        return cls(name, limits, offset, 1 if -2 < power < 4 else 10.0**power)

    def __call__(self, values: Array | Range | float) -> Array:
        return (np.asarray(values) - self.offset) / self.unit

    @property
    def label(self) -> str:
        label = plain(self.name, 12 if self.offset else 18)
        if self.offset:
            label = f"{label} {'−' if self.offset > 0 else '+'} {abs(self.offset):.15g}"
        if self.unit == 1:
            return label
        return f"({label}) / {short(self.unit)}" if self.offset else f"{label} / {short(self.unit)}"

    def text(self, value: float) -> str:
        """With enough digits to tell apart the values on this axis."""
        low, high = self.limits
        decimals = 2 - math.floor(math.log10((high - low) / 2))
        if 0 <= decimals <= 5 and abs(value) < 1e7 or value == 0 or math.isinf(value):
            return fixed(value, min(max(decimals, 0), 5))
        return significant(value, max(3, decimals + math.ceil(math.log10(abs(value)))))


class LikelihoodSurface(Scene):
    def _names(self, p: Params) -> tuple[str, ...]:
        return self._fit(p).target.names

    example: Choice | None = Choice("example", list(EXAMPLES))
    across: Choice | None = Choice("across", _names)
    up: Choice | None = Choice("up", _names)
    mass = Choice("interval", {f"{mass:.0%}": mass for mass in (0.5, 0.8, 0.9, 0.95, 0.99)})

    presets = {name: {"example": name} for name in EXAMPLES}

    def __init__(self, fit: Maximum | None) -> None:
        self.given = fit
        if fit is None:
            return
        if not isinstance(fit, Maximum):
            raise ValueError(f"fit must be a result of mm.maximize, not a {type(fit).__name__}.")
        self.example, self.presets = None, {}
        if len(fit.estimate) == 1:
            self.across = self.up = None

    def _fit(self, p: Params) -> Maximum:
        return self.given or example_fit(p.example)

    def _shown(self, p: Params) -> tuple[int, ...]:
        """The positions of the one or two parameters in the picture."""
        names = self._names(p)
        spare = (name for name in names if name not in (p.across, p.up))
        chosen = [next(spare) if name is None else name for name in (p.across, p.up)[: len(names)]]
        return tuple(map(names.index, chosen))

    def derived(self, p: Params) -> Changes:
        names, shown = self._names(p), self._shown(p)
        return {"across": names[shown[0]], "up": names[shown[-1]]}

    def disabled(self, p: Params) -> tuple[str, ...]:
        return ("across", "up") if len(self._names(p)) == 1 else ()

    def translate(self, p: Params, changes: Changes) -> Changes:
        if changes.get("example", p.example) != p.example:
            changes = {"across": None, "up": None, **changes}
        new = p | changes
        for name in (new.across, new.up):
            if name is not None:
                self._fit(new).profile(name)  # which refuses an unknown name
        if new.across is None or new.across != new.up or len(self._names(new)) == 1:
            return changes
        if "across" in changes and "up" in changes:
            raise ValueError(f"across and up must differ, but both are {new.up!r}.")
        return {"across": p.up, "up": p.across, **changes}  # they change places

    @cached
    def _fits(self, p: Params) -> dict[str, Maximum]:
        """By the style of the estimate. The fit that was asked for is last."""
        fit = self._fit(p)
        if fit.target.log_prior is None:
            return {"mle": fit}
        mle = landscape.without_prior(fit)
        return {"mle": mle, "map": fit} if mle else {"map": fit}

    @cached
    def _profiles(self, p: Params) -> list[tuple[Ruler, dict[str, tuple[Array, Array]]]]:
        fits, found = self._fits(p), []
        for j in self._shown(p):
            limits = landscape.window(list(fits.values()), j)
            curves = {key: landscape.profile_curve(each, j, limits) for key, each in fits.items()}
            found.append((Ruler.over(self._names(p)[j], limits), curves))
        return found

    @cached
    def _surfaces(self, p: Params) -> dict[str, landscape.Surface]:
        if len(self._shown(p)) == 1:
            return {}
        (first, second), ((across, _), (up, _)) = self._shown(p), self._profiles(p)
        return {
            key: landscape.surface(fit, (first, second), (across.limits, up.limits))
            for key, fit in self._fits(p).items()
        }

    @cached
    def _intervals(self, p: Params) -> list[Range]:
        fall = landscape.fall_for(p.mass)
        return [landscape.interval(self._fit(p), j, fall) for j in self._shown(p)]

    def plot(self, p: Params, figure: Sheet) -> None:
        if len(self._shown(p)) == 1:
            self._plot_profile(p, figure.panel(ylabel="height, from the peak"), 0)
            return
        plane, *sides = figure.panels(3, 2, 2, left=0.8, gap=(0.72, 0.5), right=0.3)
        self._plot_contours(p, plane)
        for index, ax in enumerate(sides):
            self._plot_profile(p, ax, index)
            ax.set(title="Profile")
        sides[0].set(ylabel="height, from the peak")
        figure.legend("ℓ", "ℓ + log prior", "MLE", "MAP")

    def _plot_contours(self, p: Params, ax: Panel) -> None:
        (across, _), (up, _) = self._profiles(p)
        ax.set(xlim=across(across.limits), ylim=up(up.limits), title="Contours")
        ax.set(xlabel=across.label, ylabel=up.label)
        edge = -math.sqrt(landscape.fall_for(p.mass))
        for key, fit in self._fits(p).items():
            x, y, heights = self._surfaces(p)[key]
            # The root of the fall is nearly linear, so its contours are right between grid lines.
            grid = across(x), up(y), np.sign(heights) * np.sqrt(np.abs(heights))
            if fit is self._fit(p):
                inside = levels_above(*grid, edge)[0]
                ax.fill(*inside.T, color=tint(STYLES[key]["color"], 0.16))
                ax.contours(level_lines(*grid, -np.sqrt(CONTOUR_FALLS)))
            ax.plot(*level_lines(*grid, edge).T, style=key)
            first, second = fit.top.x[list(self._shown(p))]
            ax.dot(across(first), up(second), style=key, label=key.upper(), markersize=SIZES[key])

    def _plot_profile(self, p: Params, ax: Panel, index: int) -> None:
        j, (ruler, curves) = self._shown(p)[index], self._profiles(p)[index]
        highest = max(heights.max() for _, heights in curves.values())
        ax.set(xlim=ruler(ruler.limits), ylim=(FLOOR, min(highest, 12) + 0.5), xlabel=ruler.label)
        for key, fit in self._fits(p).items():
            values, heights = curves[key]
            style, label = CURVES[key]
            ax.plot(ruler(values), heights, style=style, label=label)
            ax.dot(ruler(fit.top.x[j]), 0, style=key, label=key.upper(), markersize=SIZES[key])
        ends = ruler(np.clip(self._intervals(p)[index], *ruler.limits))
        level = [-landscape.fall_for(p.mass)] * 2
        ax.plot(ends, level, style="current", label=f"{p.mass:.0%} interval")
        target = self._fit(p).target
        for bound in (target.low[j], target.high[j]):
            if ruler.limits[0] < bound < ruler.limits[1]:
                ax.axvline(float(ruler(bound)), color=GREY, linewidth=1, label="bound")

    def numbers(self, p: Params) -> dict[str, str]:
        fit, numbers = self._fit(p), {}
        for (ruler, _), ends in zip(self._profiles(p), self._intervals(p), strict=True):
            low, high = map(ruler.text, ends)
            numbers[ruler.name] = f"{ruler.text(fit.estimate[ruler.name])} ({low} to {high})"
        return numbers

    def describe(self, p: Params) -> str:
        fit, fits = self._fit(p), self._fits(p)
        height = "ℓ + log prior" if "map" in fits else "ℓ"
        within = f"within {fixed(landscape.fall_for(p.mass), 2)} of"
        estimate = "the MAP" if "map" in fits else "the MLE"
        if len(fit.estimate) == 1:
            said = [f"The interval is where {height} stays {within} its value at {estimate}."]
        else:
            held = " with the other parameters held there" if len(fit.estimate) > 2 else ""
            said = [
                f"In the shaded region {height} is {within} its value at {estimate}{held}. The "
                "thin contours are 1 apart. A profile is the best height for each value of one "
                "parameter, with the rest fitted again."
            ]
        if len(fits) == 2:
            said.append("ℓ alone is dashed, and is measured from its own peak.")
            said += [f"Without the prior: {doubt}" for doubt in fits["mle"].doubts[:1]]
        elif "map" in fits:
            said.append("Without the prior the search finds no maximum, so no MLE is marked.")
        seen = [curves[[*fits][-1]][1] for _, curves in self._profiles(p)]
        seen += [surface.heights for surface in self._surfaces(p).values()][-1:]
        if max(heights.max() for heights in seen) > 0.01:
            said.append("Some points in view are higher than the fit. Try another start.")
        return " ".join([*said, *fit.doubts])

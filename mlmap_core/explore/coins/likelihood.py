"""The likelihood of some tosses, built from one factor for each."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable

import ipywidgets
import numpy as np
from matplotlib.figure import Figure

from ...drawing.axes import ceiling, label, legend, panels
from ...drawing.curves import Density, curve, dot, stem
from ...drawing.text import SUPERSCRIPTS, count, fixed, short, significant
from ...models.bernoulli import bernoulli_mle, log_likelihood
from ...widgets.controls import checkbox, slider
from ...widgets.explorer import Explorer
from ...widgets.params import Params
from ...widgets.scene import Changes, Handle, Scene
from . import densities
from .factors import MOST_BARS, Factors
from .tosses import count_tosses, read_tosses, toss_controls

BENT_COIN = 0.7  # the bias of the coin that the buttons toss
LN10 = math.log(10)
MOST_UNSCALED = 5  # with more tosses, L is drawn as a share of its peak


def likelihood(
    heads: int = 3,
    tails: int = 1,
    mu: float = 0.4,
    *,
    tosses: str = "",
    log: bool = False,
    seed: int = 0,
) -> Explorer:
    """Try a bias μ on some tosses, and see each toss's factor and their product L(μ).

    `tosses`, such as "HHTH", "1 0 1 1" or "120 heads 80 tails", takes the place of the counts.
    """
    settings = {"mu": mu, "tosses": tosses, "log": log, "seed": seed}
    return Explorer(Likelihood(), likelihood, heads=heads, tails=tails, **settings)


def runs(p: Params) -> list[tuple[int, int]]:
    """The tosses in order. If only the counts are known, the heads come first."""
    return read_tosses(p.tosses) or [(1, p.heads), (0, p.tails)]


def mle(p: Params) -> float | None:
    return bernoulli_mle(p.heads, p.tails) if p.heads + p.tails else None


def ell(p: Params, mu: float | None) -> float:
    """ℓ(μ). With no tosses there is no MLE to pass, and ℓ is 0 everywhere."""
    return float(log_likelihood(mu or 0, p.heads, p.tails))


def from_log(value: float) -> str:
    """exp(value) as text, also where it is too small for a float."""
    if value > -700 or math.isinf(value):
        return significant(math.exp(value))
    exponent = math.floor(value / LN10)
    mantissa, carry = f"{math.exp(value - exponent * LN10):.2e}".split("e")
    return f"{mantissa}×10{raised(exponent + int(carry))}"


def raised(exponent: int) -> str:
    return str(exponent).translate(SUPERSCRIPTS)


def toss(times: int, p: Params) -> Changes:
    """Add tosses of the bent coin, keeping their order for as long as the picture shows it."""
    n = p.heads + p.tails
    new = np.random.default_rng([p.seed, n]).random(times) < BENT_COIN
    if n + times > MOST_BARS:
        return {"heads": p.heads + int(new.sum()), "tails": p.tails + int((~new).sum())}
    so_far = "".join("TH"[side] * repeats for side, repeats in runs(p))
    return {"tosses": so_far + "".join("TH"[int(side)] for side in new)}


class Likelihood(Scene):
    presets = {
        "1, 1, 0": {"tosses": "1 1 0"},
        "1, 0, 1, 1": {"tosses": "1 0 1 1"},
        "Four heads in four": {"heads": 4, "tails": 0},
        "6 of 10": {"heads": 6, "tails": 4, "mu": 0.5},
        "60 of 100": {"heads": 60, "tails": 40, "mu": 0.5},
        "600 of 1,000": {"heads": 600, "tails": 400, "mu": 0.5},
        "Too small for a float": {"heads": 1200, "tails": 800, "log": True},
    }

    def controls(self) -> dict[str, ipywidgets.ValueWidget]:
        return {
            "mu": slider("try μ", 0, 1, 0.01),
            **toss_controls(),
            "log": checkbox("take logs"),
        }

    def buttons(self) -> dict[str, Callable[[Params], Changes]]:
        return {
            "Toss once": functools.partial(toss, 1),
            "Toss 10": functools.partial(toss, 10),
            "Clear": lambda p: {"heads": 0, "tails": 0, "seed": p.seed + 1},
            "Go to the MLE": lambda p: {"mu": p.mu if mle(p) is None else mle(p)},
        }

    def translate(self, p: Params, changes: Changes) -> Changes:
        if changes.get("tosses", "").strip():
            heads, tails = count_tosses(changes["tosses"])
            return {**changes, "heads": heads, "tails": tails}
        if "heads" in changes or "tails" in changes:
            return {**changes, "tosses": ""}
        return changes

    def setup(self, figure: Figure) -> None:
        left, self.ax = panels(figure, (2, 3), top=0.6, gap=0.86)
        self.factors = Factors(left)
        self.curve = Density(self.ax, "likelihood")
        self.mle = stem(self.ax, "mle")
        self.guide = curve(self.ax, "current", linewidth=0.8)
        self.current = dot(self.ax, "current", clip_on=False, zorder=6)
        tails, heads = (bars.patch for bars in self.factors.bars)
        bars = {"H: heads, μ": heads, "T: tails, 1 − μ": tails}
        curves = {"likelihood": self.curve.line, "MLE": self.mle, "your μ": self.current}
        legend(figure, {**bars, **curves})

    def draw(self, p: Params) -> None:
        shape, best = densities.scaled_likelihood(p.heads, p.tails), mle(p)
        window = (0, 1) if p.log else densities.window(shape)
        # A share of the peak is worked out from ℓ, so it never underflows. It also keeps the
        # axis still while each new toss shrinks L.
        peak = ell(p, best)
        relative = not p.log and p.heads + p.tails > MOST_UNSCALED
        unit = peak if relative else 0
        if p.log:
            floor, top = -ceiling(1.4 * (p.heads + p.tails), least=5), 0.0
        else:
            floor, top = 0.0, 1.06 * ceiling(math.exp(peak - unit) / 1.01)
        if self.changed("factors", (p.log, merged := p.heads + p.tails > MOST_BARS)):
            self.factors.set_axis(p.log, merged)
        if self.changed("axes", (window, floor, top, relative)):
            self._set_axes(window, floor, top, relative)

        mu = densities.grid(shape, *window)
        values = log_likelihood(np.r_[mu, p.mu, best or 0], p.heads, p.tails)
        heights = np.maximum(values, 2 * floor) if p.log else np.exp(values - unit)
        self.curve.set_data(mu, heights[:-2])
        self.curve.fill.set_visible(not p.log)
        self.mle.set_visible(best is not None)
        self.mle.set_data([best or 0] * 2, [floor, heights[-1]])

        # A point that is out of view waits at the edge, and points to where it is.
        x, y = self.spot = float(np.clip(p.mu, *window)), max(float(heights[-2]), floor)
        arrow = "<" if p.mu < x else ">" if p.mu > x else "v" if heights[-2] < floor else "o"
        self.current.set(data=([x], [y]), marker=arrow)
        self.guide.set_data([window[0], x, x], [y, y, floor])
        self.factors.set_data(runs(p), p.mu, p.log)

    def _set_axes(
        self, window: tuple[float, float], floor: float, top: float, relative: bool
    ) -> None:
        log = floor < 0
        self.ax.set(xlim=window, ylim=(floor, top))
        name = "ℓ(μ)" if log else "L(μ), as a share of its peak" if relative else "L(μ)"
        across = densities.MU_LABEL + ("" if window == (0, 1) else " (zoomed in)")
        label(self.ax, across, name, f"…to get the {'log-' if log else ''}likelihood")

    def handles(self, p: Params) -> list[Handle]:
        return [Handle("your μ", self.ax, *self.spot, lambda x, _: {"mu": x}, along="x")]

    def numbers(self, p: Params) -> dict[str, str]:
        best = mle(p)
        return {
            "L(μ)": from_log(ell(p, p.mu)),
            "ℓ(μ)": fixed(ell(p, p.mu)),
            "MLE": densities.estimate_text(best),
            "L(μ) / L(MLE)": from_log(ell(p, p.mu) - ell(p, best)),
        }

    def describe(self, p: Params) -> str:
        best = mle(p)
        if best is None:
            return "With no tosses there are no factors: L is 1 for every μ. Toss or type some."
        mu, rest = short(round(p.mu, 4)), short(round(1 - p.mu, 4))
        if p.log:
            formula = f"ℓ({mu}) = {p.heads} log {mu} + {p.tails} log {rest}"
        else:
            formula = f"L({mu}) = {mu}{raised(p.heads)} × {rest}{raised(p.tails)}"
        if math.isinf(ell(p, p.mu)):
            verdict = f"This μ calls {'tails' if p.mu else 'heads'} impossible, yet it came up."
        elif best in (0, 1):
            unseen = "tails" if best else "heads"
            verdict = f"The peak is at the end, μ = {short(best)}, which calls {unseen} impossible."
        elif abs(p.mu - best) < 5e-5:
            verdict = "This is the peak: no other μ makes these tosses as probable."
        else:
            verdict = f"A slightly {'larger' if p.mu < best else 'smaller'} μ would score higher."
        if p.mu not in (0, 1) and math.exp(ell(p, p.mu)) == 0:
            verdict += " In floating point, L rounds to 0."
        return f"For {count(p.heads, 'head')} and {count(p.tails, 'tail')}, {formula}. {verdict}"

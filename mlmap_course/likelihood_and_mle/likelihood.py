"""The likelihood of some tosses, built from one factor for each."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable

import numpy as np

from mlmap_core import Checkbox, Scene, Slider, cached, explorer
from mlmap_core.explore.drawing.panel import Panel
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.drawing.text import SUPERSCRIPTS, short
from mlmap_core.explore.scene_params import Changes, Params
from mlmap_core.models.bernoulli import bernoulli_mle, log_likelihood
from mlmap_course.shared import densities
from mlmap_course.shared.limits import ceiling
from mlmap_course.shared.tosses import HEADS, TAILS, TYPED, count_tosses, read_tosses
from mlmap_course.shared.wording import count, fixed, significant

from .factors import MOST_BARS, draw_factors

BENT_COIN = 0.7  # the bias of the coin that the buttons toss
LN10 = math.log(10)
NOTCH = 0.01  # of the slider for μ
MOST_UNSCALED = 5  # with more tosses, L is drawn as a share of its peak


@explorer
def likelihood(
    heads: int = 3,
    tails: int = 1,
    mu: float = 0.4,
    *,
    tosses: str = "",
    log: bool = False,
    seed: int = 0,
) -> Scene:
    """Try a bias μ on some tosses, and see each toss's factor and their product L(μ).

    `tosses`, such as "HHTH", "1 0 1 1" or "120 heads 80 tails", takes the place of the counts.
    """
    return Likelihood()


def runs(p: Params) -> list[tuple[int, int]]:
    """The tosses in order. If only the counts are known, the heads come first."""
    return read_tosses(p.tosses) or [(1, p.heads), (0, p.tails)]


def from_log(value: float) -> str:
    """exp(value) as text, also where it is too small for a float."""
    if value > -700 or math.isinf(value):
        return significant(math.exp(value))
    exponent = math.floor(value / LN10)
    mantissa, carry = f"{math.exp(value - exponent * LN10):.2e}".split("e")
    return f"{mantissa}×10{raised(exponent + int(carry))}"


def raised(exponent: int) -> str:
    return str(exponent).translate(SUPERSCRIPTS)


def formula(p: Params) -> str:
    """With four digits of μ or of 1 − μ, whichever is smaller."""
    decimals = 3 - math.floor(math.log10(min(p.mu, 1 - p.mu) or 1))
    mu, rest = short(round(p.mu, decimals)), short(round(1 - p.mu, decimals))
    if p.log:
        return f"ℓ({mu}) = {p.heads:,} log {mu} + {p.tails:,} log {rest}"
    first, second = (f"({base})" if "⁻" in base else base for base in (mu, rest))
    return f"L({mu}) = {first}{raised(p.heads)} × {second}{raised(p.tails)}"


def toss(times: int, p: Params) -> Changes:
    """Add tosses of the bent coin, keeping their order for as long as the picture shows it."""
    n = p.heads + p.tails
    new = np.random.default_rng([p.seed, n]).random(times) < BENT_COIN
    if n + times > MOST_BARS:
        return {"heads": p.heads + int(new.sum()), "tails": p.tails + int((~new).sum())}
    so_far = "".join("TH"[side] * repeats for side, repeats in runs(p))
    return {"tosses": so_far + "".join("TH"[int(side)] for side in new)}


class Likelihood(Scene):
    mu = Slider("try μ", 0, 1, NOTCH)
    heads, tails, tosses = HEADS, TAILS, TYPED
    log = Checkbox("take logs")

    presets = {
        "1, 1, 0": {"tosses": "1 1 0"},
        "1, 0, 1, 1": {"tosses": "1 0 1 1"},
        "Four heads in four": {"heads": 4, "tails": 0},
        "6 of 10": {"heads": 6, "tails": 4, "mu": 0.5},
        "60 of 100": {"heads": 60, "tails": 40, "mu": 0.5},
        "600 of 1,000": {"heads": 600, "tails": 400, "mu": 0.5},
        "Too small for a float": {"heads": 1200, "tails": 800, "log": True},
    }

    def buttons(self) -> dict[str, Callable[[Params], Changes]]:
        return {
            "Toss once": functools.partial(toss, 1),
            "Toss 10": functools.partial(toss, 10),
            "Clear": lambda p: {"heads": 0, "tails": 0, "seed": p.seed + 1},
            "Go to the MLE": lambda p: {"mu": p.mu if self.mle(p) is None else self.mle(p)},
        }

    def translate(self, p: Params, changes: Changes) -> Changes:
        if changes.get("tosses", "").strip():
            heads, tails = count_tosses(changes["tosses"])
            return {**changes, "heads": heads, "tails": tails}
        if "heads" in changes or "tails" in changes:
            return {**changes, "tosses": ""}
        return changes

    @cached
    def mle(self, p: Params) -> float | None:
        return bernoulli_mle(p.heads, p.tails) if p.heads + p.tails else None

    @cached
    def scores(self, p: Params) -> list[float]:
        """ℓ at your μ, and at the peak. With no tosses, it is 0 everywhere."""
        return log_likelihood([p.mu, self.mle(p) or 0], p.heads, p.tails).tolist()

    def plot(self, p: Params, figure: Sheet) -> None:
        factors, product = figure.panels(2, 3, gap=0.86)
        draw_factors(factors, runs(p), p.mu, p.log)
        self._product(p, product)

    def _product(self, p: Params, ax: Panel) -> None:
        shape, n = densities.scaled_likelihood(p.heads, p.tails), p.heads + p.tails
        window = (0, 1) if p.log else densities.window(shape)
        zoomed = "" if window == (0, 1) else " (zoomed in)"
        ax.set(xlim=window, xlabel=densities.MU_LABEL + zoomed)
        mu, (yours, peak) = densities.grid(shape, *window), self.scores(p)
        values = log_likelihood(mu, p.heads, p.tails)
        if p.log:
            floor = -ceiling(1.4 * n, least=5)
            ax.set(ylim=(floor, 0), ylabel="ℓ(μ)", title="…to get the log-likelihood")
            ax.plot(mu, np.maximum(values, 2 * floor), style="likelihood", label="likelihood")
        else:
            # A share of the peak is worked out from ℓ, so it never underflows. It also keeps the
            # axis still while each new toss shrinks L.
            unit, name = (peak, "L(μ) / L(MLE)") if n > MOST_UNSCALED else (0, "L(μ)")
            floor, yours, peak = 0, math.exp(yours - unit), math.exp(peak - unit)
            top = 1.06 * ceiling(peak / 1.01)
            ax.set(ylim=(0, top), ylabel=name, title="…to get the likelihood")
            ax.density(mu, np.exp(values - unit), "likelihood", label="likelihood")
        ax.stem(self.mle(p), peak, "mle", markersize=10, label="MLE")

        # A point that is out of view waits at the edge, and points to where it is.
        x, y = min(max(p.mu, window[0]), window[1]), max(yours, floor)
        arrow = "<" if p.mu < x else ">" if p.mu > x else "v" if yours < floor else "o"
        ax.plot([window[0], x, x], [y, y, floor], style="current", linewidth=0.8)
        ax.dot(x, y, marker=arrow, clip_on=False, zorder=6, label="your μ", drag="mu")

    def numbers(self, p: Params) -> dict[str, str]:
        yours, peak = self.scores(p)
        return {
            "L(μ)": from_log(yours),
            "ℓ(μ)": fixed(yours),
            "MLE": densities.estimate_text(self.mle(p)),
            "L(μ) / L(MLE)": from_log(yours - peak),
        }

    def describe(self, p: Params) -> str:
        best, yours = self.mle(p), self.scores(p)[0]
        if best is None:
            return "With no tosses there are no factors: L is 1 for every μ. Toss or type some."
        if math.isinf(yours):
            verdict = f"This μ calls {'tails' if p.mu else 'heads'} impossible, yet it came up."
        elif best in (0, 1):
            unseen = "tails" if best else "heads"
            verdict = f"The peak is at the end, μ = {short(best)}, which calls {unseen} impossible."
        elif p.mu == best:
            verdict = "This is the peak: no other μ makes these tosses as probable."
        elif round(abs(p.mu - best), 12) < NOTCH:  # the next notch could be further from it
            verdict = f"The peak is less than {NOTCH} {'above' if p.mu < best else 'below'} this μ."
        else:
            verdict = f"A slightly {'larger' if p.mu < best else 'smaller'} μ would score higher."
        if math.isfinite(yours) and math.exp(yours) == 0:
            verdict += " In floating point, L rounds to 0."
        tosses = f"{count(p.heads, 'head')} and {count(p.tails, 'tail')}"
        return f"For {tosses}, {formula(p)}. {verdict}"

"""A hundred classes toss the same coin, and each reports a 95% interval."""

from __future__ import annotations

import numpy as np
from scipy.special import bdtr

from mlmap_core import Choice, Scene, Slider, cached, explorer
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.drawing.style import GREY, INK, SKY, VERMILION
from mlmap_core.explore.drawing.text import short
from mlmap_core.explore.scene_params import Params
from mlmap_core.models.checks import Array
from mlmap_course.shared.buttons import next_seed
from mlmap_course.shared.wording import count

from .intervals import KINDS, every_interval, share_covered

CLASSES = 100
ZOOM_FROM = 150  # tosses: on the whole axis, such short intervals hide whether they hold μ
MU = np.linspace(0.0025, 0.9975, 399)


@explorer
def coverage(
    mu: float = 0.6, n: int = 10, kind: str = "standard error", seed: int = 0, step: int = CLASSES
) -> Scene:
    """Count how many of a hundred 95% intervals hold the true μ, each from n tosses of its own."""
    return Coverage()


class Coverage(Scene):
    mu = Slider("true μ", 0.01, 0.99, 0.01)
    n = Slider("tosses n", 1, 200, limits=(1, 1000))
    kind = Choice("interval", list(KINDS))

    presets = {
        "Many tosses": {"n": 200},
        "A rare outcome": {"mu": 0.1},
        "Rare, by likelihood": {"mu": 0.1, "kind": "likelihood"},
        "Rare, by posterior": {"mu": 0.1, "kind": "credible"},
    }
    step_name = "class"

    def steps(self, p: Params) -> range:
        return range(CLASSES + 1)

    def buttons(self) -> dict:
        return {"Toss again": next_seed}

    @cached
    def _heads(self, p: Params) -> np.ndarray:
        """Each class keeps its luck, as a quantile, so that the sliders move it smoothly."""
        luck = np.random.default_rng(p.seed).random(CLASSES)
        return np.searchsorted(bdtr(np.arange(p.n), p.n, p.mu), luck)

    @cached
    def _long_run(self, p: Params) -> Array:
        return 100 * share_covered(p.kind, MU, p.n)

    def _so_far(self, p: Params) -> tuple[Array, Array, np.ndarray]:
        """The ends of the intervals, and whether each holds μ."""
        low, high = every_interval(p.kind, p.n)[self._heads(p)[: p.step]].T
        return low, high, (low <= p.mu) & (p.mu <= high)

    def plot(self, p: Params, figure: Sheet) -> None:
        classes, long_run = figure.panels(5, 3, right=0.25)
        classes.set(xlim=(-1, CLASSES + 2), xlabel="class", ylabel="μ")
        classes.set(ylim=(-0.2, 1.2), yticks=(0, 0.5, 1), title="One interval from each class")
        if p.n >= ZOOM_FROM:
            ticks = [tick for tick in np.arange(11) / 10 if abs(tick - p.mu) < 0.25]
            classes.set(ylim=(p.mu - 0.25, p.mu + 0.25), yticks=ticks)
        low, high, holds = self._so_far(p)
        place, miss = np.arange(1, p.step + 1), {"color": VERMILION, "label": "misses μ"}
        classes.vlines(place[holds], low[holds], high[holds], color=SKY, label="holds μ")
        classes.vlines(place[~holds], low[~holds], high[~holds], **miss)
        middles = (low + high)[~holds] / 2  # these show an interval with no width, too
        classes.plot(place[~holds], middles, linestyle="none", marker="x", markersize=4, **miss)
        classes.axhline(p.mu, style="truth", color=INK, label="true μ")

        long_run.set(xlim=(0, 1), ylim=(0, 104), xticks=(0, 0.5, 1), title="In the long run")
        long_run.set(xlabel="true μ", ylabel="% that hold μ")
        long_run.plot(MU, self._long_run(p), color=SKY, linewidth=1.4)
        long_run.axhline(95, color=GREY, linewidth=0.8, label="95%")
        long_run.dot(p.mu, 100 * share_covered(p.kind, p.mu, p.n), drag="mu", clip_on=False)

    def numbers(self, p: Params) -> dict[str, str]:
        return {
            "hold μ": f"{self._so_far(p)[2].sum()} of {p.step}",
            "in the long run": f"{share_covered(p.kind, p.mu, p.n):.1%}",
        }

    def describe(self, p: Params) -> str:
        low, high, _ = self._so_far(p)
        said = (
            f"The coin has μ = {short(p.mu)}. Each class tosses it {count(p.n, 'time')}, and "
            f"reports its 95% {p.kind} interval."
        )
        if points := int(np.sum(low == high)):
            said += (
                f" {count(points, 'class', 'classes')} saw only heads or only tails, which gives "
                "an interval with no width."
            )
        return said

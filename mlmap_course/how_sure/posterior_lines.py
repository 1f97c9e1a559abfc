"""Lines, or boundaries, drawn from the posterior, and the prediction that averages over them."""

from __future__ import annotations

import numpy as np
from scipy.special import expit, logit, ndtr

from mlmap_core import Choice, Scene, Slider, cached, explorer
from mlmap_core.explore.drawing.handles import Along
from mlmap_core.explore.drawing.panel import Panel
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.drawing.style import BLUE, GREY, PURPLE
from mlmap_core.explore.scene_params import Changes, Params
from mlmap_core.models.checks import Array
from mlmap_core.models.gaussian import Gaussian
from mlmap_course.shared.buttons import next_seed
from mlmap_course.shared.classes import class_points
from mlmap_course.shared.levels import levels_above
from mlmap_course.shared.looks import tint
from mlmap_course.shared.moved_points import Moved, after_moves, checked_moves, point_handles
from mlmap_course.shared.wording import fixed

from . import posteriors
from .intervals import STDERRS
from .posteriors import NOISE_SD, Posterior

MOST, DRAWS, EDGE = 60, 30, 6
AXIS = np.linspace(-EDGE, EDGE, 49)
PLANE = np.stack(np.meshgrid(AXIS, AXIS), axis=-1).reshape(-1, 2)
BINS = np.linspace(0, 1, 11)
DRAWN = {"color": tint(BLUE, 0.35), "linewidth": 0.6, "label": "draws"}
BAND = tint(PURPLE, 0.16)


@explorer
def posterior_lines(
    model: str = "line",
    n: int = 8,
    scale: float = 2,
    probe: tuple[float, float] = (4, 0),
    seed: int = 0,
    moved: Moved = (),
) -> Scene:
    """Draw lines or boundaries from the posterior, and compare their average with the MAP alone.

    `scale` is the τ of a Gaussian prior on the weights. `probe` is where to predict.
    """
    return PosteriorLines()


def labels_of(p: Params) -> np.ndarray:
    return np.arange(p.n) % 2


class PosteriorLines(Scene):
    model = Choice("model", ["line", "boundary"])
    n = Slider("points n", 2, MOST)
    scale = Slider("prior τ", 0.1, 10, log=True)

    presets = {
        "A line, among the data": {"probe": (0, 0)},
        "A line, from 60 points": {"n": MOST},
        "A boundary, near the data": {"model": "boundary", "n": 20, "probe": (1.5, 0)},
        "A boundary, far away": {"model": "boundary", "n": 20, "probe": (3, 5.5)},
    }

    def buttons(self) -> dict:
        return {"New sample": next_seed}

    def translate(self, p: Params, changes: Changes) -> Changes:
        changes = dict(changes)
        if any(changes.get(name, p[name]) != p[name] for name in ("model", "seed")):
            changes.setdefault("moved", ())
        if "moved" in changes:
            changes["moved"] = checked_moves(changes["moved"], MOST)
        if "probe" in changes:
            try:
                x, y = map(float, changes["probe"])
            except (TypeError, ValueError):
                x = y = np.nan
            if not (abs(x) <= EDGE and abs(y) <= EDGE):
                raise ValueError(f"probe must be two numbers from −{EDGE} to {EDGE}, like (4, 0).")
            changes["probe"] = x, y
        return changes

    @cached
    def _points(self, p: Params) -> Array:
        first, second = np.random.default_rng(p.seed).normal(size=(MOST, 2)).T
        if p.model == "line":
            points = np.column_stack([first, 0.5 * first + NOISE_SD * second])
        else:
            points = np.column_stack([first + 2 * (np.arange(MOST) % 2) - 1, 0.6 * second])
        return after_moves(points, p.moved)[: p.n]

    @cached
    def _posterior(self, p: Params) -> Posterior:
        if p.model == "line":
            return posteriors.of_line(self._points(p), p.scale)
        return posteriors.of_boundary(self._points(p), labels_of(p), p.scale)

    @cached
    def _draws(self, p: Params) -> Array:
        return self._posterior(p).draws(np.random.default_rng([p.seed, 1]).normal(size=(DRAWS, 3)))

    @cached
    def _unsure_region(self, p: Params) -> Array:
        mean, sd = self._posterior(p).score(PLANE)
        sureness = np.abs(mean / posteriors.score_for_nine_tenths(sd)).reshape(len(AXIS), -1)
        return levels_above(AXIS, AXIS, -sureness, -1)[0]

    def _score(self, p: Params) -> tuple[float, float]:
        """Its mean and standard deviation at the probe."""
        mean, sd = self._posterior(p).score(np.array([p.probe[: 1 if p.model == "line" else 2]]))
        return mean.item(), sd.item()

    def _averaged(self, p: Params) -> float:
        return posteriors.averaged_probability(*map(np.array, self._score(p))).item()

    def plot(self, p: Params, figure: Sheet) -> None:
        data, prediction = figure.panels(3, 2, right=0.25)
        data.set(xlim=(-EDGE, EDGE), ylim=(-EDGE, EDGE), title=f"{DRAWS} draws from the posterior")
        prediction.set(title="At the probe")
        (self._plot_line if p.model == "line" else self._plot_boundary)(p, data, prediction)
        point_handles(data, self._points(p), p.moved)
        figure.legend("MAP", "draws", "average")

    def _plot_line(self, p: Params, data: Panel, prediction: Panel) -> None:
        data.set(xlabel="x", ylabel="y")
        mean, sd = self._posterior(p).score(AXIS[:, None])
        reach, ends = STDERRS * np.hypot(sd, NOISE_SD), np.array([-EDGE, EDGE])
        data.fill_between(AXIS, mean - reach, mean + reach, color=BAND, label="95% of new y")
        heights = self._draws(p) @ [[1, 1], ends]
        data.strokes(np.stack(np.broadcast_arrays(ends, heights), axis=-1), **DRAWN)
        data.plot(ends, mean[[0, -1]], style="posterior", label="MAP")
        data.plot(*self._points(p).T, style="data")
        centre, doubt = self._score(p)
        data.axvline(p.probe[0], color=GREY, linewidth=0.8)
        self._plot_probe(data, p.probe[0], min(max(centre, -EDGE), EDGE), "x")

        y = centre + np.linspace(-4, 4, 81)
        prediction.set(xlim=(round(centre) - 3.5, round(centre) + 3.5), ylim=(0, 0.85))
        prediction.set(xlabel="a new y", ylabel="density")
        prediction.density(y, Gaussian(centre, NOISE_SD).pdf(y), "map", fill=0.06)
        averaged = Gaussian(centre, float(np.hypot(doubt, NOISE_SD)))
        prediction.density(y, averaged.pdf(y), "mean", label="average")

    def _plot_boundary(self, p: Params, data: Panel, prediction: Panel) -> None:
        data.set(xlabel="x₁", ylabel="x₂")
        data.fill(*self._unsure_region(p).T, color=BAND, label="average is 0.1 to 0.9")
        peak = self._posterior(p).peak
        data.strokes(_boundaries(self._draws(p)), **DRAWN)
        data.strokes(_boundaries(peak[None]), style="posterior", label="MAP")
        sides = peak + np.outer(logit([0.1, 0.9]), [1, 0, 0])
        data.strokes(_boundaries(sides), style="truth", color=BLUE)
        class_points(data, self._points(p), labels_of(p), ["", ""])
        self._plot_probe(data, p.probe[0], p.probe[1], "xy")

        mean, sd = self._score(p)
        prediction.set(xlim=(0, 1), ylim=(0, 100), xticks=(0, 0.5, 1), xtickpad=2)
        prediction.set(xlabel="probability of a triangle", ylabel="% of the posterior")
        shares = 100 * np.diff(ndtr((logit(BINS) - mean) / sd))
        prediction.bars(BINS[1:] - 0.05, shares, 0.09, color=tint(BLUE, 0.3))
        prediction.stem(float(expit(mean)), 100, "map")
        prediction.stem(self._averaged(p), 100, "mean", label="average", markersize=7)

    def _plot_probe(self, ax: Panel, x: float, y: float, along: Along) -> None:
        ax.dot(x, y, marker="P", markersize=10, label="probe", clip_on=False)
        ax.handle("probe", x, y, lambda x, y: {"probe": (x, y if "y" in along else 0)}, along=along)

    def numbers(self, p: Params) -> dict[str, str]:
        mean, sd = self._score(p)
        if p.model == "boundary":
            return {"MAP alone": fixed(expit(mean), 2), "average": fixed(self._averaged(p), 2)}
        reach = {"MAP alone": STDERRS * NOISE_SD, "average": STDERRS * np.hypot(sd, NOISE_SD)}
        return {k: f"{fixed(mean - v, 2)} to {fixed(mean + v, 2)}" for k, v in reach.items()}

    def describe(self, p: Params) -> str:
        mean, sd = self._score(p)
        if p.model == "line":
            return (
                f"At x = {fixed(p.probe[0], 1)} the heights of the lines have the standard "
                f"deviation {fixed(sd, 2)}. The MAP alone leaves that out, and allows only for the "
                f"noise, σ = {NOISE_SD}. Each range is the middle 95% of its bell."
            )
        return (
            f"Under the Laplace approximation, {ndtr(-abs(mean) / sd):.0%} of the boundaries "
            "disagree with the MAP about the probe. Between the dotted lines the MAP's "
            "probability is from 0.1 to 0.9."
        )


def _boundaries(weights: Array) -> Array:
    """For each row (b, w₁, w₂), two far points at which the score is zero."""
    b, w = weights[:, :1], weights[:, 1:]
    length = np.maximum(np.linalg.norm(w, axis=1, keepdims=True), 1e-9)
    nearest, along = -b * w / length**2, 2 * EDGE * w[:, ::-1] * (-1, 1) / length
    return np.stack([nearest - along, nearest + along], axis=1)

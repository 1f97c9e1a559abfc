"""The MLE closes in on the member of its family that is nearest to the truth."""

from __future__ import annotations

import functools
from numbers import Integral

import numpy as np

from mlmap_core import Choice, Scene, cached, explorer
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.drawing.style import FAINT, GREY
from mlmap_core.explore.scene_params import Changes, Params
from mlmap_core.models import gaussian
from mlmap_core.models.checks import Array
from mlmap_course.shared.buttons import next_seed
from mlmap_course.shared.limits import ceiling
from mlmap_course.shared.wording import fixed

Member = tuple[float, float]  # of a family: its centre and its scale

FEWEST, MOST = 5, 5000
SIZES = np.unique(np.geomspace(FEWEST, MOST, 120).round().astype(int))
STEP = 0.005
Y = np.linspace(-20, 20, 8001)  # STEP apart: fine enough to add up in place of integrating
VIEW = np.linspace(-5, 5, 201)
BINS = np.linspace(-5, 5, 41)


def log_density(family: str, y: Array, member: Member) -> Array:
    centre, scale = member
    if family == "Gaussian":
        return gaussian.log_density(y, centre, scale)
    return -np.abs(y - centre) / scale - np.log(2 * scale)


def bell(centre: float, sd: float) -> Array:
    return np.exp(gaussian.log_density(Y, centre, sd))


TRUTHS = {
    "two humps": 0.65 * bell(-1.2, 0.6) + 0.35 * bell(2, 0.6),
    "skewed": np.maximum(Y + 2, 0) * np.exp(-(Y + 2)),  # Gamma(2, 1), moved to the mean 0
    "Gaussian": bell(0, 1),
    "Laplace": np.exp(-np.abs(Y)) / 2,
}


@explorer
def wrong_family(
    truth: str = "two humps", family: str = "Gaussian", seed: int = 0, step: int = 30
) -> Scene:
    """Fit a Gaussian or a Laplace density to more and more points. `step` is their number."""
    return WrongFamily()


def quantiles(truth: str, shares: Array) -> Array:
    below = np.cumsum(TRUTHS[truth])
    return np.interp(shares, below / below[-1], Y + STEP / 2)


def mle(family: str, y: Array) -> Member:
    if family == "Gaussian":
        return float(y.mean()), float(y.std())
    return float(np.median(y)), float(np.abs(y - np.median(y)).mean())


@functools.cache
def nearest(truth: str, family: str) -> Member:
    """The MLE's formulas, with averages over the truth in place of those over a sample."""
    shares = TRUTHS[truth] * STEP
    if family == "Gaussian":
        return float(shares @ Y), float(np.sqrt(shares @ (Y - shares @ Y) ** 2))
    median = quantiles(truth, np.array(0.5))
    return float(median), float(shares @ np.abs(Y - median))


@functools.cache
def entropy(truth: str) -> float:
    density = TRUTHS[truth][TRUTHS[truth] > 0]
    return float(-STEP * density @ np.log(density))


def divergence(truth: str, family: str, member: Member) -> float:
    """KL: the cross-entropy, less the entropy of the truth."""
    cross_entropy = -STEP * np.sum(TRUTHS[truth] * log_density(family, Y, member))
    return max(float(cross_entropy) - entropy(truth), 0)


class WrongFamily(Scene):
    truth = Choice("truth", list(TRUTHS))
    family = Choice("family", ["Gaussian", "Laplace"])

    presets = {
        "Two humps, one bell": {"step": MOST},
        "The right family": {"truth": "Gaussian", "step": MOST},
        "Skewed, one bell": {"truth": "skewed", "step": MOST},
        "Skewed, by Laplace": {"truth": "skewed", "family": "Laplace", "step": MOST},
    }

    def steps(self, p: Params) -> list[int]:
        return SIZES.tolist()

    def step_label(self, p: Params) -> str:
        return f"{p.step:,} of {MOST:,} points"

    def buttons(self) -> dict:
        return {"New sample": next_seed}

    def translate(self, p: Params, changes: Changes) -> Changes:
        too_few = isinstance(step := changes.get("step"), Integral) and 0 <= int(step) < FEWEST
        return {**changes, "step": FEWEST} if too_few else changes

    @cached
    def _sample(self, p: Params) -> Array:
        return quantiles(p.truth, np.random.default_rng(p.seed).random(MOST))

    @cached
    def _divergence(self, p: Params, n: int) -> float:
        return divergence(p.truth, p.family, mle(p.family, self._sample(p)[:n]))

    @cached
    def _history(self, p: Params) -> Array:
        return np.array([self._divergence(p, n) for n in SIZES])

    @cached
    def _floor(self, p: Params) -> float:
        return divergence(p.truth, p.family, nearest(p.truth, p.family))

    def plot(self, p: Params, figure: Sheet) -> None:
        densities, distance = figure.panels(3, 2, gap=0.9, right=0.3)
        densities.set(xlim=(-5, 5), ylim=(0, 0.65), xlabel="y", ylabel="density", title="The fit")
        sample, width = self._sample(p)[: p.step], BINS[1] - BINS[0]
        heights = np.histogram(sample, BINS)[0] / (p.step * width)
        densities.bars(BINS[1:] - width / 2, heights, width, color=FAINT, label="sample")
        densities.plot(VIEW, np.interp(VIEW, Y, TRUTHS[p.truth]), style="truth", label="truth")
        for member, style, label in [
            (nearest(p.truth, p.family), "current", f"nearest {p.family}"),
            (mle(p.family, sample), "likelihood", "MLE"),
        ]:
            y = np.union1d(VIEW, member[0])
            densities.plot(y, np.exp(log_density(p.family, y, member)), style=style, label=label)

        top = ceiling(min(self._history(p).max(), 0.5 + self._floor(p)), least=0.1)
        distance.set(xlim=(FEWEST / 1.2, MOST * 1.3), ylim=(-top / 30, top), xscale="log")
        distance.set(xlabel="points n", ylabel="KL divergence", title="How far from the truth")
        distance.fill_between(distance.xlim, 0, self._floor(p), color=GREY, alpha=0.12)
        if self._floor(p) > top / 8:
            middle = (FEWEST * MOST) ** 0.5, self._floor(p) / 2
            distance.text(*middle, "out of reach", ha="center", va="center")
        distance.axhline(self._floor(p), style="current")
        earlier = p.step > SIZES
        so_far = np.r_[self._history(p)[earlier], self._divergence(p, p.step)]
        distance.plot(np.r_[SIZES[earlier], p.step], so_far, style="mle")
        distance.dot(p.step, so_far[-1], style="mle")

    def numbers(self, p: Params) -> dict[str, str]:
        members = {"MLE": mle(p.family, self._sample(p)[: p.step])}
        members["nearest"] = nearest(p.truth, p.family)
        return {k: f"centre {fixed(c, 2)}, scale {fixed(s, 2)}" for k, (c, s) in members.items()}

    def describe(self, p: Params) -> str:
        said = (
            f"With {p.step:,} points, the KL divergence from the truth to the MLE is "
            f"{fixed(self._divergence(p, p.step), 4)}."
        )
        if p.truth == p.family:
            return f"{said} The truth is in the family, so the least possible is 0."
        least = fixed(self._floor(p), 4)
        return f"{said} No {p.family} density gets below {least}, however many points there are."

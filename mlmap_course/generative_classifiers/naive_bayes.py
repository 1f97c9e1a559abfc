"""Draw a digit, and see the evidence that naive Bayes takes from each pixel."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlmap_core import Choice, Explorer, Scene, Slider, cached
from mlmap_core.datasets.real import digits
from mlmap_core.explore.drawing.panel import Panel
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.drawing.style import BLUE, FAINT, INK, ORANGE, SKY
from mlmap_core.explore.scene_params import Changes, Params
from mlmap_core.models.checks import Array
from mlmap_core.models.naive_bayes import class_shares, feature_probabilities, log_joint
from mlmap_core.models.softmax import softmax
from mlmap_course.shared.wording import count, fixed

from . import sketch

POOL, HELD_OUT = 1000, 797  # the first images may be counted, and the rest never are
DIGITS = np.arange(10)
BLANK = sketch.as_text(np.zeros(64))
FULL_SQUARE = 3  # the evidence, in log-odds, at which a pixel's square stops growing


def naive_bayes(
    *,
    image: int = 32,
    n: int = 100,
    alpha: float = 2,
    copies: int = 1,
    tool: str = "draw",
    drawn: str = "",
    pen: sketch.Pen = (0, 3, sketch.NO_PIXEL),
) -> Explorer:
    """Read a digit by naive Bayes, fitted to the first `n` images under a Beta(α, α) prior.

    It reads `drawn`, which is 8 rows of 8 signs, "#" for ink and "." for none. If that is empty,
    it reads `image`, one of the 797 held-out images. Each pixel is counted `copies` times.
    """
    model = {"n": n, "alpha": alpha, "copies": copies}
    drawing = {"tool": tool, "drawn": drawn, "pen": pen}
    explorer = Explorer(DigitReader(), naive_bayes, image=image, **model, **drawing)
    explorer.children = (*explorer.children, sketch.PenInput())
    explorer.add_class("mlmap-sketch")
    return explorer


@functools.cache
def images() -> tuple[Array, NDArray[np.int64]]:
    levels, labels = digits()
    return (levels > 7).astype(float), labels


class Reading(NamedTuple):
    """What the model makes of one image. `first` and `second` are the two leading digits."""

    pixels: Array
    probabilities: Array | None  # None if every digit is ruled out
    vetoes: NDArray[np.bool_]  # (10, 64): which pixels have probability 0 under each digit
    first: int
    second: int
    evidence: Array  # (64,): each pixel's term in the log-odds of the first against the second


class DigitReader(Scene):
    alpha = Slider("prior α = β", 1, 20, 0.1, limits=(1, 1000))
    n = Slider("train on n", 10, POOL, 10)
    copies = Slider("copies of a pixel", 1, 5, 1)
    image = Slider("new image", 0, 99, 1, limits=(0, HELD_OUT - 1))
    tool = Choice("pen", sketch.TOOLS)

    presets = {
        "Add one": {},
        "The MLE": {"alpha": 1},
        "A strong prior": {"alpha": 20},
        "Five copies": {"copies": 5},
        "Sure, and wrong": {"image": 10},
        "1,000 images": {"n": 1000},
    }

    def buttons(self) -> dict[str, Callable[[Params], Changes]]:
        return {"Clear": lambda p: {"drawn": BLANK, "tool": "draw"}}

    def translate(self, p: Params, changes: Changes) -> Changes:
        drawn = changes.get("drawn", p.drawn if changes.get("image", p.image) == p.image else "")
        drawn = "" if drawn == "" else sketch.as_text(sketch.as_pixels(drawn))
        return {**changes, "drawn": drawn, "pen": sketch.checked_pen(changes.get("pen", p.pen))}

    @cached
    def model(self, p: Params) -> tuple[Array, Array]:
        """The class shares, and each digit's 64 coins."""
        X, y = images()
        Y = np.eye(10)[y[: p.n]]
        return class_shares(Y), feature_probabilities(X[: p.n], Y, p.alpha, p.alpha)

    def scores(self, p: Params, X: Array) -> Array:
        shares, mu = self.model(p)
        return np.log(shares) + p.copies * log_joint(X, np.ones(10), mu)

    @cached
    def held_out(self, p: Params) -> tuple[int, int]:
        """How many of those images are read rightly, and how many are ruled out of every digit."""
        X, y = images()
        scores = self.scores(p, X[POOL:])
        impossible = np.isinf(scores.max(axis=1))
        return int(np.sum((scores.argmax(axis=1) == y[POOL:]) & ~impossible)), int(impossible.sum())

    @cached
    def reading(self, p: Params) -> Reading:
        pixels = sketch.as_pixels(p.drawn) if p.drawn else images()[0][POOL + p.image]
        shares, mu = self.model(p)
        factors = np.where(pixels, mu, 1 - mu)
        vetoes = factors == 0
        logs = p.copies * np.log(np.where(vetoes, 1, factors))
        # Digits that are ruled out come last, and the nearest misses first among them.
        first, second = np.lexsort([-np.log(shares) - logs.sum(axis=1), vetoes.sum(axis=1)])[:2]
        against_first, against_second = vetoes[first], vetoes[second]
        evidence = np.select(
            [against_first & against_second, against_first, against_second],
            [0, -np.inf, np.inf],
            logs[first] - logs[second],
        )
        chances = None if against_first.any() else softmax(self.scores(p, pixels[None]))[0]
        return Reading(pixels, chances, vetoes, int(first), int(second), evidence)

    def plot(self, p: Params, figure: Sheet) -> None:
        drawing, evidence, bars = figure.panels(1, 1, 0.85, left=0.1, gap=(0.15, 0.6))
        reading = self.reading(p)
        title = {"draw": "Draw here", "erase": "Erase here", "move": "Move the pen"}[p.tool]
        sketch.show_grid(drawing, title)
        sketch.squares(drawing, reading.pixels, color=INK)
        sketch.add_pen(drawing, p, reading.pixels)
        plot_evidence(evidence, reading)

        bars.set(xlim=(-0.7, 9.7), ylim=(0, 1.02), xticks=DIGITS.tolist(), xlabel="digit")
        bars.set(title="P(digit | image)")
        if reading.probabilities is not None:
            bars.bars(DIGITS, reading.probabilities, color=BLUE)
        ruled_out = DIGITS[reading.vetoes.any(axis=1)]
        bars.dot(ruled_out, np.full(len(ruled_out), 0.05), style="mle", label="probability 0")

    def numbers(self, p: Params) -> dict[str, str]:
        reading, (right, impossible) = self.reading(p), self.held_out(p)
        return {
            f"P({reading.first} | image)": chance_text(reading),
            "new images read rightly": f"{right / HELD_OUT:.1%}",
            "impossible under every digit": f"{impossible} of {HELD_OUT}",
        }

    def describe(self, p: Params) -> str:
        reading, shares = self.reading(p), self.model(p)[0]
        first, second = reading.first, reading.second
        truth = "" if p.drawn else f"The image's label is {images()[1][POOL + p.image]}. "
        if reading.probabilities is None:
            fewest = count(int(reading.vetoes[first].sum()), "pixel")
            return (
                f"{truth}Every digit is ruled out: even the nearest miss, {first}, has {fewest} "
                "with probability 0. Raise α above 1 to get an answer."
            )
        if reading.vetoes[second].any():
            return f"{truth}Only {first} is left. Each other digit has a pixel with probability 0."
        pixels, prior = reading.evidence.sum(), np.log(shares[first] / shares[second])
        verdict = "The two tie." if pixels + prior < 1e-9 else f"It is read as {first}."
        return (
            f"{truth}In the log-odds of {first} against {second}, the pixels add up to "
            f"{fixed(pixels, 2)}, and the class shares give {fixed(prior, 2)}. {verdict}"
        )


def chance_text(reading: Reading) -> str:
    if reading.probabilities is None:
        return "0/0"
    chance, is_certain = reading.probabilities[reading.first], reading.vetoes[reading.second].any()
    return "above 0.999" if chance > 0.999 and not is_certain else fixed(chance)


def plot_evidence(ax: Panel, reading: Reading) -> None:
    first, second = reading.first, reading.second
    areas = 0.8 * np.clip(reading.evidence / FULL_SQUARE, -1, 1)
    sketch.show_grid(ax, f"Evidence: {first} against {second}")
    sketch.squares(ax, reading.pixels, color=FAINT, label="ink")
    sketch.squares(ax, areas.clip(min=0), color=ORANGE, label="for the leader")
    sketch.squares(ax, (-areas).clip(min=0), color=SKY, label="for the runner-up")
    ax.dot(*sketch.places(reading.vetoes[[first, second]].any(axis=0)), style="mle", markersize=11)

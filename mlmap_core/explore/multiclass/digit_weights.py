"""Ten rows of weights, drawn as images, while gradient descent learns to read digits."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import ipywidgets
import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter
from numpy.typing import NDArray

from ...datasets.real import digits
from ...drawing.axes import label, legend, panels
from ...drawing.curves import curve, dot
from ...drawing.losses import frame_steps
from ...drawing.style import INK
from ...drawing.text import fixed
from ...models import softmax
from ...models.checks import Array
from ...models.objective import with_ones
from ...models.paths import Path
from ...widgets.controls import log_slider, slider
from ...widgets.explorer import Explorer
from ...widgets.params import Params
from ...widgets.scene import Scene, cached
from .digit_tiles import SIDE, Mosaic, outline, pixel_grid
from .training import TOO_LARGE, accuracy, descend, prior_controls, prior_of

STEPS = 120
POOL, HELD_OUT = 1000, 797  # the first images may be trained on, and the rest never are
STRONGEST = 1.5  # the weight with the deepest colour, the same in every run


def digit_weights(
    *,
    image: int = 1,
    n: int = 500,
    learning_rate: float = 2,
    prior: bool = True,
    prior_scale: float = 1,
    step: int = 0,
) -> Explorer:
    """Animate softmax regression on the first `n` handwritten digits, from weights of zero.

    The last 797 are held out, and `image` picks one of those to classify. Pixels run from 0 to 1
    and are centred for the optimizer, which changes only the intercepts of the optimum.
    """
    return Explorer(
        DigitWeights(),
        digit_weights,
        image=image,
        n=n,
        learning_rate=learning_rate,
        prior=prior,
        prior_scale=prior_scale,
        step=step,
    )


@dataclass(frozen=True)
class Run:
    """A path, with the accuracy at each of its steps."""

    path: Path
    X_held_out: Array
    training: Array
    held_out: Array


class DigitWeights(Scene):
    presets = {
        "MAP": {},
        "No prior": {"prior": False, "learning_rate": 10},
        "Narrow prior": {"prior_scale": 0.2},
        "Few images": {"n": 30},
        "1,000 images": {"n": 1000, "learning_rate": 5},
    }

    def controls(self) -> dict[str, ipywidgets.ValueWidget]:
        return {
            "image": slider("new image", 0, 99, 1, limits=(0, HELD_OUT - 1)),
            "n": slider("train on n", 10, POOL, 10),
            "learning_rate": log_slider("step size η", 0.1, 30, limits=(0.001, 1000)),
            **prior_controls(narrowest=0.1),
        }

    def disabled(self, p: Params) -> list[str]:
        return [] if p.prior else ["prior_scale"]

    @cached_property
    def data(self) -> tuple[Array, NDArray[np.int64]]:
        pixels, labels = digits()
        return pixels / 16, labels

    @cached("n", "learning_rate", "prior", "prior_scale")
    def run(self, p: Params) -> Run:
        pixels, y = self.data
        X = with_ones(pixels - pixels[: p.n].mean(axis=0))
        objective = softmax.objective(X[: p.n], y[: p.n], prior_of(p))
        path = descend(objective, np.zeros(objective.shape), p.learning_rate, STEPS)
        training = accuracy(path.weights, X[: p.n], y[: p.n])
        return Run(path, X[POOL:], training, accuracy(path.weights, X[POOL:], y[POOL:]))

    def probabilities(self, p: Params) -> Array:
        run = self.run(p)
        return softmax.softmax(run.path.weights[p.step] @ run.X_held_out[p.image])

    def steps(self, p: Params) -> list[int]:
        return frame_steps(len(self.run(p).path.losses) - 1)

    def setup(self, figure: Figure) -> None:
        new = figure.add_axes((0.02, 0.33, 0.115, 0.36))
        label(new, title="New image")
        outline(new, 0, 0)
        self.image = pixel_grid(new, SIDE, SIDE, "Greys", 0, 1)
        self.mosaic = Mosaic(figure.add_axes((0.165, 0.05, 0.525, 0.86)), STRONGEST)
        (scores,) = panels(figure, left=6.2, right=0.15, top=0.6)
        label(scores, "step", title="Accuracy")
        scores.set(xlim=(-STEPS / 40, STEPS), ylim=(0, 1.02))
        scores.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        self.training = curve(scores, "truth")
        self.held_out = curve(scores, "current")
        self.head = dot(scores, "current", markersize=6, clip_on=False)
        colors = self.mosaic.mesh.cmap
        legend(
            figure,
            {
                "positive weight": Patch(color=colors(0.88)),
                "negative": Patch(color=colors(0.12)),
                "probability": Patch(color=INK),
                "training": self.training,
                "held out": self.held_out,
            },
        )

    def draw(self, p: Params) -> None:
        run, so_far = self.run(p), np.arange(p.step + 1)
        self.image.set_array(self.data[0][POOL + p.image].reshape(SIDE, SIDE))
        self.mosaic.set_data(run.path.weights[p.step, :, 1:], self.probabilities(p))
        self.training.set_data(so_far, run.training[so_far])
        self.held_out.set_data(so_far, run.held_out[so_far])
        self.head.set_data([p.step], [run.held_out[p.step]])

    def numbers(self, p: Params) -> dict[str, str]:
        run = self.run(p)
        return {
            "loss J": fixed(run.path.losses[p.step], 1),
            "training": f"{run.training[p.step]:.1%}",
            "held out": f"{run.held_out[p.step]:.1%}",
            "size ‖W‖": fixed(float(np.linalg.norm(run.path.weights[p.step, :, 1:])), 1),
        }

    def describe(self, p: Params) -> str:
        truth, P = self.data[1][POOL + p.image], self.probabilities(p)
        if p.step == 0:
            reading = "All weights start at zero, so every digit has probability 0.1."
        else:
            guess = int(P.argmax())
            verdict = "rightly" if guess == truth else "wrongly"
            chance = "above 0.99" if P[guess] > 0.99 else f"{P[guess]:.2f}"
            reading = f"The new {truth} is {verdict} read as {guess}, with probability {chance}."
        if self.run(p).path.stop_reason == "diverged":
            return f"{reading} {TOO_LARGE}"
        if not p.prior:  # The whole data set is separable, and so is every part of it.
            return f"{reading} No MLE exists: the digits are separable, so ‖W‖ grows for ever."
        return f"{reading} The prior keeps the weights finite."

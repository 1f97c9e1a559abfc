"""Ten rows of weights, drawn as images, while gradient descent learns to read digits."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mlmap_core import Scene, Slider, cached, explorer
from mlmap_core.datasets.real import digits
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.scene_params import Params
from mlmap_core.models import softmax
from mlmap_core.models.checks import Array
from mlmap_core.models.objective import with_ones
from mlmap_core.models.optimizers import GradientDescent, Path, minimize
from mlmap_course.shared.losses import frame_steps
from mlmap_course.shared.wording import fixed

from .digit_tiles import tiles
from .training import PRIOR, PRIOR_SCALE, accuracy, overshoots, prior_of

STEPS = 120
POOL, HELD_OUT = 1000, 797  # the first images may be trained on, and the rest never are


@explorer
def digit_weights(
    *,
    image: int = 1,
    n: int = 500,
    learning_rate: float = 2,
    prior: bool = True,
    prior_scale: float = 1,
    step: int = 0,
) -> Scene:
    """Animate softmax regression on the first `n` handwritten digits, from weights of zero.

    The last 797 are held out, and `image` picks one of those to classify. Pixels run from 0 to 1
    and are centred for the optimizer, which changes only the intercepts of the optimum.
    """
    return DigitWeights()


@dataclass(frozen=True)
class Run:
    """A path, with the accuracy at each of its steps."""

    path: Path
    X_held_out: Array
    training: Array
    held_out: Array


class DigitWeights(Scene):
    image = Slider("new image", 0, 99, 1, limits=(0, HELD_OUT - 1))
    n = Slider("train on n", 10, POOL, 10)
    learning_rate = Slider("step size η", 0.1, 30, log=True, limits=(0.001, 1000))
    prior, prior_scale = PRIOR, PRIOR_SCALE

    presets = {
        "MAP": {},
        "No prior": {"prior": False, "learning_rate": 10},
        "Narrow prior": {"prior_scale": 0.2},
        "Few images": {"n": 30},
        "1,000 images": {"n": 1000, "learning_rate": 5},
    }

    @cached_property
    def data(self) -> tuple[Array, NDArray[np.int64]]:
        pixels, labels = digits()
        return pixels / 16, labels

    @cached
    def run(self, p: Params) -> Run:
        pixels, y = self.data
        X = with_ones(pixels - pixels[: p.n].mean(axis=0))
        objective = softmax.objective(X[: p.n], y[: p.n], prior_of(p))
        path = minimize(objective, GradientDescent(p.learning_rate, max_steps=STEPS))
        W, rough = path.weights.astype("float32"), X.astype("float32")  # twice as fast to score
        training = accuracy(W, rough[: p.n], y[: p.n])
        return Run(path, X[POOL:], training, accuracy(W, rough[POOL:], y[POOL:]))

    def probabilities(self, p: Params) -> Array:
        run = self.run(p)
        return softmax.softmax(run.path.weights[p.step] @ run.X_held_out[p.image])

    def steps(self, p: Params) -> list[int]:
        return frame_steps(len(self.run(p).path.losses) - 1)

    def plot(self, p: Params, figure: Sheet) -> None:
        images, scores = figure.panels(5.4, 1.65, left=0.12, right=0.2, gap=0.63)
        run, so_far = self.run(p), np.arange(p.step + 1)
        new, weights = self.data[0][POOL + p.image], run.path.weights[p.step, :, 1:]
        tiles(images, new, weights, self.probabilities(p), stacked=figure.narrow)
        scores.set(xlim=(-STEPS / 40, STEPS), xlabel="step", title="Accuracy")
        scores.set(ylim=(0, 1.02), yticklabels=percent)
        scores.plot(so_far, run.training[so_far], style="truth", label="training")
        scores.plot(so_far, run.held_out[so_far], style="current", label="held out")
        scores.dot(p.step, run.held_out[p.step], markersize=6, clip_on=False)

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
        if rises := overshoots(self.run(p).path):
            return f"{reading} {rises}"
        if not p.prior:  # The whole data set is separable, and so is every part of it.
            return f"{reading} No MLE exists: the digits are separable, so J has no lowest point."
        return f"{reading} With the prior, J has a lowest point: the MAP."


def percent(share: float) -> str:
    return f"{share:.0%}"

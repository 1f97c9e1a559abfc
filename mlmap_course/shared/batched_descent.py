"""Gradient descent for several positions of a slider in one loop.

On a few hundred points, a step spends most of its time in calling NumPy, and a stack of weights
shares those calls. Each run does the arithmetic of `models.optimizers` in the same order: with a
large η, a different rounding error would grow into a different path.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mlmap_core import Scene
from mlmap_core.explore.scene_params import Params
from mlmap_core.models.checks import Array
from mlmap_core.models.objective import Objective
from mlmap_core.models.optimizers import SGD, GradientDescent, Path, judged
from mlmap_core.models.priors import GaussianPrior

from .stacked_formulas import LogisticStack, SoftmaxStack, logistic_gradients

MOST_SCORES = 2**13  # in one step of a batch. More would hold back its first frame.
MOST_KEPT = 64


class Setting(NamedTuple):
    learning_rate: float
    prior_scale: float | None = None


class BatchedScene(Scene):
    """A scene with the slider `learning_rate`, and perhaps `prior` and `prior_scale`."""

    expected: tuple[str, Sequence[float]] = "", ()

    def expect(self, name: str, values: Sequence[float]) -> None:
        self.expected = name, values

    def settings(self, p: Params) -> list[Setting]:
        """That of `p`, and then those that are likely to be asked for next."""
        now = Setting(p.learning_rate, p.prior_scale if "prior" in p and p.prior else None)
        name, values = self.expected
        if name not in Setting._fields or getattr(now, name) not in values:
            return [now]
        return [now, *(now._replace(**{name: value}) for value in values)]


class Descents:
    """The runs of gradient descent from one start. `objective` has no prior."""

    def __init__(self, objective: Objective, start: Array, steps: int) -> None:
        self.objective, self.start, self.steps = objective, start, steps
        self._paths: dict[Setting, Path] = {}

    def path(self, settings: Sequence[Setting]) -> Path:
        """The run at the first setting. If it is new, some of the others are made with it."""
        if settings[0] not in self._paths:
            # A first run is made alone: it comes of new data or a new start, not of a slider.
            room = max(MOST_SCORES // self.objective.y.size, 1) if self._paths else 1
            batch = [each for each in dict.fromkeys(settings) if each not in self._paths][:room]
            with np.errstate(over="ignore", invalid="ignore"):
                made = zip(batch, self._run(batch), strict=True)
            self._paths = dict([*list(self._paths.items())[-MOST_KEPT:], *made])
        return self._paths[settings[0]]

    def _run(self, batch: list[Setting]) -> list[Path]:
        objective, first = self.objective, int(self.objective.intercept)
        by_run = (len(batch), *[1] * self.start.ndim)
        rates = np.reshape([each.learning_rate for each in batch], by_run) / objective.n
        # As in `minimize`, one step too many tells a run that converged from one that ran out.
        weights = np.zeros((self.steps + 2, len(batch), *self.start.shape))
        weights[0], gradients = self.start, np.zeros_like(weights)
        scales = np.full(weights[0].shape, np.inf)  # an intercept has no prior
        scales[..., first:] = np.reshape([each.prior_scale or np.inf for each in batch], by_run)
        formulas = (SoftmaxStack if self.start.ndim == 2 else LogisticStack)(objective, weights)
        for step in range(self.steps + 1):
            w, gradient = weights[step], gradients[step]
            formulas.gradients(step, out=gradient)
            if batch[0].prior_scale:
                gradient += w / scales / scales
            np.subtract(w, rates * gradient, out=weights[step + 1])
            if step % 32 == 0 and _is_flat(objective, gradient).all():
                break

        paths = []
        overflows = ~(np.sum(weights.reshape(*weights.shape[:2], -1) ** 2, axis=2) < 1e200)
        for run, (rate, scale) in enumerate(batch):
            own = replace(objective, prior=GaussianPrior(scale)) if scale else objective
            last = int(np.argmax(overflows[:, run] | _is_flat(own, gradients[:, run])))
            kept = weights[: min(last, self.steps) + 1, run].copy()
            losses = formulas.losses(run, len(kept)) + own.prior_loss(kept)
            paths.append(judged(own, GradientDescent(rate), kept, losses, last > self.steps))
        return paths


class StochasticDescents(Descents):
    """The runs of SGD for logistic regression with no prior. A wild run is not cut short."""

    def __init__(self, objective: Objective, start: Array, steps: int, batch_size: int) -> None:
        super().__init__(objective, start, steps)
        self.size = min(batch_size, len(objective.X))

    def _run(self, batch: list[Setting]) -> list[Path]:
        X, y, n = self.objective.X, self.objective.y, len(self.objective.X)
        random, points = np.random.default_rng(SGD.seed), self.steps * self.size
        order = np.concatenate([random.permutation(n) for _ in range(points // n + 1)])
        rates = np.array([[each.learning_rate] for each in batch])
        weights = np.empty((self.steps + 1, len(batch), len(self.start)))
        weights[0] = self.start
        for step, rows in enumerate(order[:points].reshape(self.steps, self.size)):
            gradient = logistic_gradients(weights[step], X[rows], y[rows]) * (n / self.size)
            np.subtract(weights[step], rates * gradient / n, out=weights[step + 1])
        paths = np.ascontiguousarray(weights.swapaxes(0, 1))
        return [Path(path, self.objective.losses(path), "max_steps") for path in paths]


def _is_flat(objective: Objective, gradients: Array) -> Array:
    """For each of a stack of gradients, whether `GradientDescent` would stop there."""
    small = np.abs(gradients) <= 1e-8 * np.sqrt(objective.n) * objective.scale
    return small.reshape(len(small), -1).all(axis=1)

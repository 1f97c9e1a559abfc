"""Four ways down to the minimum of J. Each `steps` yields weights until it has converged."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from itertools import islice
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from mlmap_core.numerics import stopping
from mlmap_core.numerics.linear_algebra import solve_semidefinite

from .checks import Array, finite, positive, whole_number
from .linear import least_squares
from .objective import Objective


@dataclass(frozen=True, eq=False)
class Path:
    """Every iterate from the start on, intercept first, and J at each. All are finite."""

    weights: Array  # (steps + 1, p), or (steps + 1, K, p) for softmax
    losses: Array  # (steps + 1,)
    stop_reason: Literal["converged", "max_steps", "diverged", "separated"]


@dataclass(frozen=True, kw_only=True)
class Optimizer(ABC):
    """`start` holds the first weights, intercept first; None is all zeros."""

    max_steps: int = 100
    start: ArrayLike | None = None

    def __post_init__(self) -> None:
        whole_number("max_steps", self.max_steps, at_least=1)

    def first_weights(self, shape: tuple[int, ...]) -> Array:
        start = np.zeros(shape) if self.start is None else finite("start", self.start)
        if start.shape != shape:
            raise ValueError(
                f"start has shape {start.shape}, but the weights have shape {shape}, "
                "counting the intercept (first) if there is one."
            )
        return start

    @abstractmethod
    def steps(self, objective: Objective, w: Array) -> Iterator[Array]: ...


def minimize(objective: Objective, optimizer: Optimizer) -> Path:
    """Run the optimizer from its start, and record every step.

    On separated classes J flattens out, which looks like convergence from here.
    `fitting.classifier_fit.fit` tells the two apart.
    """
    start = optimizer.first_weights(objective.shape)
    weights = [start]
    with np.errstate(over="ignore", invalid="ignore"):
        # Asking for one step too many tells a run that converged from one that ran out.
        for w in islice(optimizer.steps(objective, start), optimizer.max_steps + 1):
            weights.append(w)
            if stopping.overflows(w):
                break
        kept = np.array(weights[: optimizer.max_steps + 1])
        return judged(objective, optimizer, kept, objective.losses(kept), len(weights) > len(kept))


@dataclass(frozen=True)
class GradientDescent(Optimizer):
    """w ← w − η∇J/n, with η = `learning_rate`."""

    learning_rate: float
    _: KW_ONLY
    max_steps: int = 10_000

    def __post_init__(self) -> None:
        super().__post_init__()
        positive("learning_rate", self.learning_rate)

    def steps(self, objective: Objective, w: Array) -> Iterator[Array]:
        n = objective.n
        rate, flat = self.learning_rate / n, 1e-8 * np.sqrt(n) * objective.scale
        while True:
            gradient = objective.gradient(w)
            if (np.abs(gradient) <= flat).all():
                return
            w = w - rate * gradient
            yield w


@dataclass(frozen=True)
class SGD(Optimizer):
    """Gradient descent on `batch_size` points at a time, in a new random order on each pass.

    t steps are t · batch_size / n passes over the data. The noise never dies down, so SGD
    takes all its steps, and ends near the optimum and not on it.
    """

    learning_rate: float
    _: KW_ONLY
    batch_size: int = 16
    max_steps: int = 2000
    seed: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        positive("learning_rate", self.learning_rate)
        whole_number("batch_size", self.batch_size, at_least=1)
        whole_number("seed", self.seed, at_least=0)

    def steps(self, objective: Objective, w: Array) -> Iterator[Array]:
        n, rows = objective.n, len(objective.X)
        random = np.random.default_rng(self.seed)
        queue, size = random.permutation(rows), min(self.batch_size, rows)
        while True:
            if len(queue) < size:
                queue = np.append(queue, random.permutation(rows))
            batch, queue = queue[:size], queue[size:]
            w = w - self.learning_rate * objective.gradient(w, batch) / n
            yield w


@dataclass(frozen=True)
class Newton(Optimizer):
    """w ← w − H⁻¹∇J. If `damped`, a step that does not lower J enough is halved until it does."""

    damped: bool = True

    def steps(self, objective: Objective, w: Array) -> Iterator[Array]:
        while True:
            gradient = objective.gradient(w)
            step = newton_step(objective, w, gradient, objective.hessian(w))
            arrived = _is_last_step(objective, w, gradient, step)
            if self.damped:
                step = _halve_until_downhill(objective, w, gradient, step)
            w = w + step
            yield w
            if arrived:
                return


@dataclass(frozen=True)
class IRLS(Optimizer):
    """Iteratively reweighted least squares: undamped Newton, as one weighted regression a step."""

    def steps(self, objective: Objective, w: Array) -> Iterator[Array]:
        if objective.working_data is None:
            raise ValueError(
                "IRLS is not offered for softmax regression, where each point would need a "
                "matrix of weights. Newton(damped=False) takes the steps that it would take."
            )
        X, y, R = objective.X, objective.y, objective.penalty
        while True:
            point_weights, targets = objective.working_data(w, X, y)
            root = np.sqrt(point_weights * (1 if objective.counts is None else objective.counts))
            # As in ridge, the prior is a few imaginary rows whose targets come from its mean.
            solution = least_squares(
                np.vstack([root[:, None] * X, R]),
                np.append(root * targets, R @ objective.prior_mean),
            )
            yield solution
            if _is_last_step(objective, w, objective.gradient(w), solution - w):
                return
            w = solution


def newton_step(objective: Objective, w: Array, gradient: Array, hessian: Array) -> Array:
    """−H⁻¹∇J, shaped like w."""
    step = -solve_semidefinite(hessian, gradient, objective.scale)
    if w.ndim == 2:  # Softmax ignores a shift of all rows: centre them on the prior's mean, or 0.
        step -= (w + step - objective.prior_mean).mean(axis=0)
    return step


def _halve_until_downhill(objective: Objective, w: Array, gradient: Array, step: Array) -> Array:
    """Shorten the step until J falls by a tenth of what the slope promises."""
    loss = objective.loss(w)
    rounding = 1e-13 * (1 + abs(loss))
    for _ in range(200):
        if objective.loss(w + step) <= loss + np.vdot(gradient, step) / 10 + rounding:
            break
        step = step / 2
    return step


def _is_last_step(objective: Objective, w: Array, gradient: Array, step: Array) -> bool:
    one_point = min(1, objective.n / len(objective.X))
    if not stopping.promises_nothing(gradient, step, one_point + abs(float(objective.loss(w)))):
        return False
    # A wide prior makes J very flat, but it does have a minimum: wait for the scores to settle.
    return objective.prior is None or stopping.scores_have_settled(objective.X, w, step)


def judged(
    objective: Objective, optimizer: Optimizer, weights: Array, losses: Array, ran_out: bool
) -> Path:
    """The path through these weights, with the reason that it ends."""
    if (kept := stopping.steps_until_explosion(losses, objective.n)) is not None:
        return Path(weights[: kept + 1], losses[: kept + 1], "diverged")
    if stopping.overflows(weights[-1]):
        return Path(weights, losses, "diverged")
    if not ran_out:
        return Path(weights, losses, "converged")
    if isinstance(optimizer, SGD):
        failing = stopping.ends_far_above(losses, float(objective.loss(0 * weights[0])))
    else:
        failing = stopping.climbs_or_bounces(weights, losses)
    return Path(weights, losses, "diverged" if failing else "max_steps")

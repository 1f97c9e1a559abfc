"""Runs that are made together must be those of the plain optimizers, however wild they are."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from mlmap_core import explore
from mlmap_core.explore.explorer import state_of, widget_of
from mlmap_core.models import logistic
from mlmap_core.models.optimizers import SGD, GradientDescent, Path, minimize
from mlmap_core.models.priors import GaussianPrior
from mlmap_course.shared.batched_descent import Descents, Setting, StochasticDescents
from mlmap_course.softmax_regression.descent_data import SAMPLES, Standardized


def plain(runs, settings):
    """Stands in for `Descents.path`."""
    (rate, scale), objective = settings[0], runs.objective
    if isinstance(runs, StochasticDescents):
        steps = SGD(rate, batch_size=runs.size).steps(objective, runs.start)
        weights = np.array([runs.start, *islice(steps, runs.steps)])
        return Path(weights, objective.losses(weights), "max_steps")
    objective = replace(objective, prior=scale and GaussianPrior(scale))
    return minimize(objective, GradientDescent(rate, max_steps=runs.steps, start=runs.start))


def two_classes(intercept):
    rng = np.random.default_rng(0)
    X = np.column_stack([np.ones(30), rng.normal(size=(30, 2))])
    y = X[:, 1] + rng.normal(size=30) > 0
    return logistic.objective(X[:, :2] if intercept else X[:, 1:], y, intercept=intercept)


def five_classes():
    data = Standardized(SAMPLES["5 classes"]())
    return Descents(data.objective(None), data.start(0), 100)


@pytest.mark.parametrize(
    "make",
    [
        lambda: Descents(two_classes(True), np.array([-1.5, 2]), 100),
        lambda: Descents(two_classes(False), np.array([-1.5, 2]), 100),
        five_classes,
    ],
)
def test_every_run_has_the_plain_optimizers_steps_and_ends_as_it_does(make):
    runs, reasons = make(), set()
    for scale in (None, 1e-3, 0.1, 0.2, 2):
        settings = [Setting(rate, scale) for rate in (1e-6, 0.1, 0.25, 1, 2, 4, 30, 1e4)]
        for first in range(len(settings)):
            path, expected = runs.path(settings[first:]), plain(runs, settings[first:])
            assert np.array_equal(path.weights, expected.weights)
            assert path.losses == pytest.approx(expected.losses, rel=1e-12)
            assert path.stop_reason == expected.stop_reason
            reasons.add(path.stop_reason)
    assert reasons == {"converged", "max_steps", "diverged"}


def swept(name, slider, call):
    state = state_of(getattr(explore, name)(**call, step=10**6))
    control = state.controls()[slider]
    spread = np.geomspace(control.low, control.high, 6).tolist()
    values = [control.checked(slider, control.snapped(value, control.low)) for value in spread]
    state.scene.expect(slider, values)
    return [state.frame_at(state.resolve({slider: value})).content for value in values]


@pytest.mark.parametrize(
    ("name", "slider", "call"),
    [
        ("softmax_descent", "learning_rate", {}),
        ("softmax_descent", "prior_scale", {"prior": True, "learning_rate": 6}),
        ("descent", "learning_rate", {"standardize": False}),
        ("descent", "prior_scale", {"prior": True}),
        ("optimizer_race", "learning_rate", {"by": "passes", "batch_size": 7}),
        ("optimizer_race", "batch_size", {}),
    ],
)
def test_frames_fetched_ahead_are_those_of_the_plain_optimizer(name, slider, call, monkeypatch):
    together = swept(name, slider, call)
    monkeypatch.setattr(Descents, "path", plain)
    assert together == swept(name, slider, call)


def test_a_slider_trains_in_batches_and_a_dragged_start_trains_one_run(monkeypatch):
    sizes, run = [], Descents._run
    monkeypatch.setattr(
        Descents, "_run", lambda runs, batch: sizes.append(len(batch)) or run(runs, batch)
    )
    explorer = explore.descent()
    ahead = {"kind": "ahead", "name": "learning_rate", "values": [1, 2, 3, 4], "budget": 10**6}
    widget_of(explorer)._reply_to({**ahead, "held": [], "narrow": False})
    explorer.set(start=(1, 1))
    assert sizes == [1, 3, 1]

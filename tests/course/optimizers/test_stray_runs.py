"""The runs that `separation` makes together must be those of the plain Newton's method."""

from itertools import product

import numpy as np
import pytest

from mlmap_core import explore
from mlmap_core.explore.explorer import state_of
from mlmap_course.optimizers.runs import RunScene
from mlmap_course.optimizers.separation import NOTCHES, STRAY, Separation

PRIORS = [
    {},
    {"prior": True, "prior_scale": 0.001},
    {"prior": True, "prior_on_intercept": True},
    {"prior": True, "prior_scale": 1000},
]


def test_there_is_a_run_for_every_notch_of_the_slider():
    state = state_of(explore.separation())
    notches = {STRAY.snapped(value, 0) for value in np.linspace(STRAY.low, STRAY.high, 500)}
    assert set(state.scene.runs_by_stray(state.params)) == notches


def swept(call):
    state = state_of(explore.separation(**call))
    state.scene.expect("stray", NOTCHES.tolist())
    settings = [state.resolve({"stray": place}) for place in NOTCHES.tolist()]
    paths = np.array([state.scene.path(p) for p in settings])
    return paths, [state.frame_at(p).readout for p in settings[::4]]


@pytest.mark.parametrize("call", PRIORS, ids=str)
def test_the_steps_and_the_sentences_are_those_of_the_plain_method(call, monkeypatch):
    paths, readouts = swept(call)
    monkeypatch.setattr(Separation, "runs_by_stray", lambda *_: {})
    plain_paths, plain_readouts = swept(call)
    assert paths == pytest.approx(plain_paths, rel=1e-6, abs=1e-6)
    assert readouts == plain_readouts


def test_no_step_raises_the_loss_whatever_the_prior():
    state = state_of(explore.separation(prior=True))
    for scale, on_intercept in product(np.geomspace(1e-3, 1e3, 25), (False, True)):
        p = state.params | {"prior_scale": scale, "prior_on_intercept": on_intercept}
        losses = np.array([run.losses for run in state.scene.runs_by_stray(p).values()])
        assert np.diff(losses).max() < 1e-12


def test_the_contours_are_those_of_all_the_points():
    state = state_of(explore.separation(stray=0.35, moved=((2, 0.4, 0),)))
    arguments = state.params, (-3, 5), (-2, 9)
    heights = state.scene.data_losses(*arguments)[1]
    assert heights == pytest.approx(RunScene.data_losses(state.scene, *arguments)[1], rel=1e-12)

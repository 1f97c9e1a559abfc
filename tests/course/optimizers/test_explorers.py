"""The explorers of the optimizers, against independent fits."""

import re

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from mlmap_core.models.optimizers import SGD, minimize
from mlmap_course.shared import two_classes
from tools import explorer_tour as touring

pytestmark = pytest.mark.filterwarnings("error")
LAST = 10**9


def shown(explorer, label):
    text = explorer._state.scene.numbers(explorer.params)[label]
    found = [float(n.replace("−", "-")) for n in re.findall(r"−?\d+\.?\d*", text)]
    return found if len(found) > 1 else found[0]


def logit_fit(X, y):
    return sm.Logit(y, X).fit(disp=0)


def standardized(X):
    return (X - X.mean(axis=0)) / X.std(axis=0)


def right_gradient(w, X, y):
    return X.T @ (expit(X @ w) - y)


def descent_path(explorer):
    return explorer._state.scene.run(explorer.params).path


def test_descent_shows_the_real_iterates_and_the_real_optimum(make):
    sample = two_classes.two_features(40, 0)
    explorer, w = make("descent", step=7), np.array([-1.5, 2])
    for _ in range(7):
        w = w - right_gradient(w, sample.X, sample.y) / 40
    assert [shown(explorer, "w₁"), shown(explorer, "w₂")] == pytest.approx(w, abs=0.005)
    assert shown(explorer, "least J") == pytest.approx(-logit_fit(sample.X, sample.y).llf, abs=5e-4)
    assert list(explorer._state.steps())[:20] == list(range(20))


def test_descent_with_a_prior_reaches_the_map_and_leaves_b_free(make):
    sample = two_classes.one_feature(40, 0)
    oracle = LogisticRegression(C=0.25, tol=1e-10).fit(standardized(sample.X), sample.y)
    explorer = make("descent", data="one feature", prior=True, prior_scale=0.5, step=LAST)
    expected = [oracle.intercept_[0], oracle.coef_[0, 0]]
    assert [shown(explorer, "b"), shown(explorer, "w")] == pytest.approx(expected, abs=0.006)


def test_the_stable_step_size_is_where_descent_stops_settling(make):
    explorer = make("descent", start=(1.4, 0.5))
    limit = shown(explorer, "near the minimum, stable for η below")
    for factor, settles in [(0.9, True), (1.1, False)]:
        explorer.set(learning_rate=factor * limit)
        gap = descent_path(explorer).losses[-1] - shown(explorer, "least J")
        assert (gap < 0.001) == settles
        assert ("never" not in explorer.readout) == settles


@pytest.mark.parametrize(
    ("preset", "stop_reason", "words"),
    [
        ("Too small a step", "max_steps", "too slowly"),
        ("Too large a step", "diverged", "step is too large"),
        ("Unscaled features", "diverged", "Unscaled features"),
        ("A narrow prior", "diverged", "widen the prior"),
        ("Penguins, unscaled", "max_steps", "crawls"),
    ],
)
def test_the_failing_presets_of_descent_fail(make, preset, stop_reason, words):
    explorer = make("descent", preset=preset)
    path = descent_path(explorer)
    assert path.stop_reason == stop_reason
    assert path.losses[-10:].mean() > shown(explorer, "least J") + 1
    assert words in explorer.readout


@pytest.mark.parametrize(
    ("settings", "culprit"),
    [
        ({"prior": True, "prior_scale": 0.115}, "widen the prior"),
        ({"prior": True, "learning_rate": 100}, "step is too large"),
        ({"data": "two coins", "standardize": False, "learning_rate": 20}, "step is too large"),
    ],
)
def test_divergence_is_blamed_on_its_real_cause(make, settings, culprit):
    assert culprit in make("descent", **settings).readout


def test_newton_and_irls_take_the_same_steps_to_the_mle(make):
    sample, explorer = two_classes.two_features(40, 0), make("optimizer_race")
    runs = explorer._state.scene.runs(explorer.params)
    assert runs["Newton"].weights[:5] == pytest.approx(runs["IRLS"].weights[:5])
    assert runs["IRLS"].weights[-1] == pytest.approx(logit_fit(sample.X, sample.y).params)


def test_undamped_newton_follows_w_minus_sinh_w(make):
    explorer = make("optimizer_race")
    for start, words in [(2.17, "arrive together"), (2.18, "Newton and IRLS diverge")]:
        explorer.preset(f"Newton from {start}")
        w = explorer._state.scene.runs(explorer.params)["Newton"].weights[:7, 1]
        assert w == pytest.approx([start, *(w - np.sinh(w))[:-1]])
        assert words in explorer.readout
    explorer.preset("Damped from 2.18")
    assert "Damped Newton arrives" in explorer.readout


def test_sgd_has_a_noise_floor_that_sinks_with_the_step_size(make):
    explorer = make("optimizer_race", preset="SGD's noise floor")

    def floor():
        return float(re.search(r"noise floor: .* averages ([\d.]+)", explorer.readout)[1])

    high = floor()
    assert "descent: arrived" in explorer.readout
    explorer.set(learning_rate=0.3)
    assert 0 < floor() < high / 10


@pytest.mark.parametrize("by", ["steps", "passes"])
def test_a_step_that_is_too_small_is_not_called_a_noise_floor(make, by):
    explorer = make("optimizer_race", learning_rate=0.01, by=by)
    assert "noise floor" not in explorer.readout


@pytest.mark.parametrize("name", ["descent", "optimizer_race", "separation"])
def test_the_axes_stay_still_while_any_preset_plays(make, name):
    explorer = make(name)
    for preset in explorer.presets:
        explorer.preset(preset)
        limits = set()
        for step in (0, 1, 5, LAST):
            explorer.set(step=step)
            limits.add(tuple((ax.xlim, ax.ylim) for ax in touring.panels(explorer)))
        assert len(limits) == 1, preset


def test_descent_keeps_its_step_through_a_drag_of_the_step_size(make):
    explorer, seen = make("descent", prior=True, step=15), []
    for rate in (2, 5, 13, 100, 10_000, 13, 5, 1):
        explorer.set(learning_rate=rate)
        seen.append(explorer.params.step)
    assert min(seen) < 15  # some of these runs end sooner
    assert seen[-1] == 15


@pytest.mark.parametrize(("by", "words"), [("steps", "step 3 of 40"), ("passes", "pass 3 of 40")])
def test_the_race_names_what_it_counts(make, by, words):
    assert make("optimizer_race", by=by, step=3)._state.frame().position == words


def test_a_dragged_start_changes_the_path_but_not_the_estimate(make):
    sample, explorer = two_classes.one_stray(-1.9), make("separation", start=(-4, 9), step=0)
    assert (shown(explorer, "b"), shown(explorer, "w")) == (-4, 9)
    explorer.set(step=LAST)
    oracle = logit_fit(sm.add_constant(sample.X), sample.y).params
    assert [shown(explorer, "b"), shown(explorer, "w")] == pytest.approx(oracle, abs=0.005)


def test_by_passes_sgd_takes_one_step_for_each_batch(make):
    explorer = make("optimizer_race", by="passes", batch_size=8, step=3)
    so_far = {n: explorer._state.scene.so_far(explorer.params)[n][1] for n in ("descent", "SGD")}
    assert (len(so_far["descent"]) - 1, len(so_far["SGD"]) - 1) == (3, 15)
    scene, p = explorer._state.scene, explorer.params
    library = minimize(scene.objective(p), SGD(1, batch_size=8, max_steps=200, start=p.start))
    assert scene.sgd(p).losses == pytest.approx(library.losses)


@pytest.mark.parametrize(
    ("preset", "runaway"),
    [
        ("Separated", "w"),
        ("Iris setosa", "w"),
        ("Four heads", "b"),
        ("Four heads, prior on w", "b"),
    ],
)
def test_the_right_weight_runs_away(make, preset, runaway):
    explorer = make("separation", preset=preset)
    assert "does not exist" in explorer.readout
    last = abs(shown(explorer, runaway))
    explorer.set(step=explorer.params.step - 1)
    assert last - abs(shown(explorer, runaway)) > 0.9


def test_the_mle_is_lost_as_the_stray_point_passes_the_last_of_the_other_class(make):
    explorer, sample = make("separation", stray=-0.65), two_classes.one_stray(-0.65)
    oracle = logit_fit(sm.add_constant(sample.X), sample.y)
    assert shown(explorer, "MLE") == pytest.approx(oracle.params, abs=0.005)
    explorer.set(stray=-0.6)
    assert "MLE: does not exist" in explorer.readout


def test_a_prior_cures_separation(make):
    explorer = make("separation", preset="Separated, with a prior")
    sample = two_classes.one_stray(explorer.params.stray)
    oracle = LogisticRegression(C=4, tol=1e-10).fit(sample.X, sample.y)
    expected = [oracle.intercept_[0], oracle.coef_[0, 0]]
    assert shown(explorer, "MAP") == pytest.approx(expected, abs=0.005)


def test_dragged_points_do_not_carry_over_to_other_data(make):
    explorer = make("separation", moved=((9, 0.0, 1.0),))
    explorer.set(data="four heads")
    assert explorer.params.moved == ()

"""The explorers of logistic regression and its optimizers, against independent fits."""

import re
import sys
import threading
import time

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from mlmap_core import explore
from mlmap_core.models.optimizers import SGD, minimize
from mlmap_course.optimizers import student_gradient
from mlmap_course.shared import two_classes
from tools import explorer_tour as touring

pytestmark = pytest.mark.filterwarnings("error")
LAST = 10**9


@pytest.fixture
def make():
    made = []

    def make(name, *data, preset=None, **params):
        made.append(getattr(explore, name)(*data, **params))
        if preset:
            made[-1].preset(preset)
        return made[-1]

    yield make
    for explorer in made:
        explorer.close()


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


@pytest.mark.parametrize("distance", [0, 1.8, 12])
def test_the_line_and_the_sigmoid_cut_where_other_fits_do(make, distance):
    exam = two_classes.exam()
    x = np.append(exam.X, exam.X.mean() + distance * exam.X.std())
    y = np.append(exam.y, 1)
    explorer = make("threshold_vs_sigmoid", distance=distance)
    slope, intercept = np.polyfit(x, y, 1)
    b, w = logit_fit(sm.add_constant(x), y).params
    assert shown(explorer, "line cuts at") == pytest.approx((0.5 - intercept) / slope, abs=0.005)
    assert shown(explorer, "sigmoid cuts at") == pytest.approx(-b / w, abs=0.005)
    assert shown(explorer, "line's mistakes") == np.sum((intercept + slope * x > 0.5) != y)


def test_odds_on_three_scales(make):
    explorer = make("odds", x=1, w=np.log(3), b=0)
    assert shown(explorer, "probability") == [0.75, 0.9]
    assert shown(explorer, "odds") == [3, 9]
    assert shown(explorer, "log-odds") == [1.1, 2.2]


def test_the_mle_answers_a_dragged_point_and_the_button_reaches_it(make):
    sample = two_classes.two_features(24, 0)
    X = sm.add_constant(sample.X)
    X[3, 1:] = -2, 1.5
    oracle = logit_fit(X, sample.y)
    explorer = make("logistic_boundary", moved=[[3, -2, 1.5]])
    assert shown(explorer, "MLE's J") == pytest.approx(-oracle.llf, abs=5e-4)
    assert shown(explorer, "your J") == pytest.approx(-oracle.model.loglike([0.5, -1, 2]), abs=5e-4)
    touring.press(explorer, "Go to the MLE")
    p = explorer.params
    assert [p.b, p.w1, p.w2] == pytest.approx(oracle.params, abs=1e-4)
    assert "You are at the MLE" in explorer.readout


def test_the_boundary_and_the_arrow_follow_the_hand_in_the_users_units(make):
    sample = two_classes.two_features(24, 0)
    explorer = make("logistic_boundary", sample.X * [1000, 0.01] + [5000, 3], sample.y)
    explorer.set(**touring.ring(explorer, "the arrow w").move(5720, 2.9964))
    assert (explorer.params.w1, explorer.params.w2) == pytest.approx((2, -1))
    explorer.set(**touring.ring(explorer, "the boundary").move(5500, 3.0))
    assert explorer.params.b == pytest.approx(-1)


@pytest.mark.parametrize(
    ("moved", "complaint"),
    [([(24, 0, 0)], "rows run from 0 to 23"), ([(0, np.nan, 0)], "two numbers"), (3, "like")],
)
def test_bad_moves_are_refused(make, moved, complaint):
    with pytest.raises(ValueError, match=complaint):
        make("logistic_boundary", moved=moved)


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
    so_far = {n: explorer._state.scene.so_far(explorer.params, n)[1] for n in ("descent", "SGD")}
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


TAKE_DATA = [
    ("threshold_vs_sigmoid", 1),
    ("logistic_boundary", 2),
    ("descent", 1),
    ("descent", 2),
    ("optimizer_race", 1),
    ("optimizer_race", 2),
    ("separation", 1),
]


@pytest.mark.parametrize(("name", "features"), TAKE_DATA)
def test_users_data_is_drawn_in_its_own_units_and_names(make, name, features):
    sample = two_classes.two_features(30, 1)
    table = pd.DataFrame(sample.X * [900, 0.002] + [4000, 7], columns=["$ paid $", "pH"])
    labels = np.array(["_declined the offer", "start"])[sample.y]
    explorer = make(name, table.iloc[:, :features], labels)
    for preset in explorer.presets:
        explorer.preset(preset)
        assert touring.label_problems(explorer) == [], preset
    ax = touring.panels(explorer)[0]
    assert ax.settings["xlabel"] == "$ paid $"
    assert ax.xlim[0] < table.iloc[:, 0].min() < table.iloc[:, 0].max() < ax.xlim[1]
    assert explorer._state.call(explorer.params).startswith(f"explore.{name}(X=X, y=y")


@pytest.mark.parametrize(("name", "features"), TAKE_DATA)
def test_users_data_of_the_wrong_shape_is_refused_and_separated_data_explained(
    make, name, features
):
    X, y = np.array([[0.0, 1], [1, 0], [3, 4], [4, 3]])[:, :features], [0, 0, 1, 1]
    with pytest.raises(ValueError, match=r"column.*shape is \(4, 3\)"):
        make(name, np.eye(4, 3), y)
    with pytest.raises(ValueError, match="2 different labels"):
        make(name, X, [0, 1, 2, 2])
    assert re.search("no MLE|no minimum", make(name, X, y).readout)


@pytest.mark.parametrize("data", ["one feature", "two features"])
def test_a_students_gradient_drives_the_path_and_cannot_corrupt_the_data(make, data):
    first_columns = set()

    def careless(w, X, y):
        first_columns.update(X[:, 0])
        answer = right_gradient(w, X, y)
        w[:], X[:], y[:] = 9, 9, 9
        return list(answer)

    ours, theirs = (make("descent", data=data, prior=True, gradient=g) for g in (None, careless))
    assert descent_path(theirs).weights == pytest.approx(descent_path(ours).weights)
    assert first_columns == {1}
    assert "Your gradient matches ∇J along this path" in theirs.readout
    assert "gradient=careless" in theirs._state.call(theirs.params)


def test_a_flipped_sign_climbs(make):
    explorer = make("descent", gradient=lambda w, X, y: -right_gradient(w, X, y))
    losses = descent_path(explorer).losses
    assert len(losses) > 20
    assert (np.diff(losses) > 0).all()
    assert "sign flipped" in explorer.readout


@pytest.mark.parametrize(
    ("gradient", "words"),
    [
        (lambda w, X, y: None, "returns nothing yet"),
        (lambda w, X, y: expit(X @ w) - y, r"shape \(40,\), but w has shape \(3,\)"),
        (lambda w, X, y: right_gradient(w, X, y)[:, None], r"shape \(3, 1\)"),
        (lambda w, X, y: "up", "'up', not an array of numbers"),
        (lambda w, X, y: w * np.nan, "NaN or infinity"),
        (lambda w, X, y: X @ y, r"raised ValueError on line \d+"),
        (lambda w: w, "raised TypeError.*1 positional argument"),
        (lambda w, X, y: sys.exit(), "raised SystemExit"),
        (lambda w, X, y: 10**5000, "returned an integer of more than 300 digits"),
        (lambda w, X, y: right_gradient(w, X, y) / len(y), "0.0250 times ∇J"),
        (lambda w, X, y: X.T @ (X @ w - y), r"At step 0 your gradient is \(.*\), but ∇J is"),
        (lambda w, X, y: 0 * w, "At step 0 your gradient is"),
        (lambda w, X, y: right_gradient(w, X, y) if w[1] < 0 else [][0], r"After \d steps.*Index"),
    ],
)
def test_a_faulty_gradient_is_explained_in_the_readout(make, gradient, words):
    assert re.search(words, make("descent", gradient=gradient, step=LAST).readout)


@pytest.mark.parametrize(
    "gradient",
    [
        lambda w, X, y: X.T @ (expit(X[:, 1:] @ w[1:]) - y),
        lambda w, X, y: X.T @ (np.exp(X @ w) / (1 + np.exp(X @ w)) - y),
        lambda w, X, y: X.T @ np.subtract(expit(X @ w), y, out=y.astype(float, copy=False)),
    ],
    ids=["no intercept", "overflows", "changes y"],
)
def test_a_gradient_that_the_checker_refuses_is_not_called_right(make, gradient):
    readout = make("descent", gradient=gradient, step=LAST).readout
    assert "matches ∇J along this path, but fails the exercise at w = (" in readout


def test_a_gradient_that_was_called_and_not_passed_is_refused(make):
    with pytest.raises(ValueError, match="no brackets"):
        make("descent", gradient=np.zeros(2))


def test_only_the_students_own_printing_is_held_back(make, capsys):
    def chatty(w, X, y):
        print("w is", w)
        print("oh", file=sys.stderr)
        if w[1] == -1.5:
            bystander = threading.Thread(target=print, args=["from another thread"])
            bystander.start()
            bystander.join()
        return right_gradient(w, X, y)

    stdout = sys.stdout
    assert "your code printed: w is [" in make("descent", gradient=chatty).readout
    assert tuple(capsys.readouterr()) == ("from another thread\n", "")
    assert sys.stdout is stdout


def test_an_endless_loop_is_ended_and_not_called_again(make, monkeypatch):
    monkeypatch.setattr(student_gradient, "SECONDS", 0.5)
    calls = []

    def endless(w, X, y):
        calls.append(w)
        while True:
            print("still here")

    explorer = make("descent", gradient=endless)
    explorer.set(learning_rate=2)
    assert "did not return within 0.5 seconds" in explorer.readout
    assert len(calls) == 1


def test_a_slow_gradient_keeps_the_steps_that_it_made(make, monkeypatch):
    monkeypatch.setattr(student_gradient, "SECONDS", 1.0)

    def slow(w, X, y):
        time.sleep(0.03)
        return right_gradient(w, X, y)

    explorer = make("descent", gradient=slow)
    assert "Your gradient is slow" in explorer.readout
    assert 1 < len(descent_path(explorer).losses) < 40

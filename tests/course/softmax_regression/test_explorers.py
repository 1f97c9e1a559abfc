"""The four explorers of softmax regression, against scikit-learn and SciPy."""

import re

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.path import Path
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression

from mlmap_core import datasets, explore
from mlmap_core.explore.drawing.style import CLASS_COLORS
from mlmap_core.explore.explorer import state_of
from mlmap_course.shared.looks import tint
from mlmap_course.shared.shaded_regions import DEEPER, PALEST
from mlmap_course.softmax_regression.descent_data import SAMPLES
from tools.explorer_tour import handle, label_problems, panels, plotted

END = 10**6  # a step past the end means the last


def number(explorer, label):
    text = dict(state_of(explorer).frame().numbers)[label]
    values = [
        float(x) for x in re.findall(r"-?[\d.]+", re.sub(r",(?=\d)", "", text.replace("−", "-")))
    ]
    return values[0] if len(values) == 1 else values


def marks(panel, method, **style):
    found = [mark for _, mark in panel.marks if mark.method == method]
    return [mark for mark in found if style.items() <= dict(mark.style).items()]


def drag(explorer, label, x, y):
    explorer.set(**handle(explorer, label).move(x, y))


def oracle(X, y, tau=None):
    """scikit-learn's fit, and J there."""
    rows = 2 if len(set(y)) == 2 else 1  # it fits two classes with one row, their difference
    C = rows * tau**2 if tau else 1e12
    model = LogisticRegression(C=C, solver="newton-cg", tol=1e-9).fit(X, y)
    own = model.predict_proba(X)[np.arange(len(y)), y]
    return model, np.sum(model.coef_**2) / (2 * C) - np.log(own).sum()


def standardized(X):
    return (X - X.mean(axis=0)) / X.std(axis=0)


def clouds(classes=3, n=60):
    y = np.arange(n) % classes
    return np.random.default_rng(0).normal(size=(n, 2)) + y[:, None], y


def test_scores_become_probabilities_and_a_point():
    explorer = explore.softmax_scores((0.5, -2, 1), shift=700, scale=1.5, sigmoids=True)
    P = softmax([0.75, -3, 1.5])
    assert number(explorer, "softmax(z)") == pytest.approx(P, abs=5e-4)
    point = handle(explorer, "point")[1:3]
    assert point == pytest.approx([P[1] + P[2] / 2, P[2] * np.sqrt(3) / 2])
    explorer.set(shift=0)
    assert number(explorer, "sigmoids") == pytest.approx(expit([0.75, -3, 1.5]), abs=5e-4)
    drag(explorer, "point", 0.55, 0.5 * np.sqrt(3) / 2)
    assert number(explorer, "softmax(z)") == pytest.approx([0.2, 0.3, 0.5], abs=0.02)


@pytest.mark.parametrize(
    "change", [{"shift_1": 2, "shift_2": -1}, {"pinned": "A"}, {"pinned": "C"}]
)
def test_shifting_or_pinning_changes_the_scores_and_no_probability(change):
    W, b, x = np.array([(-1, 2), (2, 0.5), (0, -2)]), np.array([0.5, 0, -1]), (0.4, 0.3)
    explorer = explore.softmax_weights(W, b, x=x)
    assert number(explorer, "scores") == pytest.approx(W @ x + b, abs=0.005)
    explorer.set(**change)
    assert number(explorer, "scores") != pytest.approx(W @ x + b, abs=0.1)
    assert number(explorer, "probabilities") == pytest.approx(softmax(W @ x + b), abs=5e-4)
    drag(explorer, "row B", 1, -1)
    assert plotted(explorer, "B")[0] == pytest.approx([1, -1], abs=0.02)


def test_a_pin_leaves_every_tip_in_view():
    explorer = explore.softmax_weights([(-4, 2), (4, 2), (0, -4)], pinned="A")
    assert plotted(explorer, "B")[0, 0] == 8 < panels(explorer)[0].xlim[1]


@pytest.mark.parametrize(
    "far",
    [
        {"shift_1": 2000},
        {"shift_1": -2000, "shift_2": 2000, "x": (1000, -1000)},
        {"weights": [(1000, -1000), (-1000, 1000), (0, 0)], "pinned": "A"},
        {"weights": [(1000, 1000)] * 3, "intercepts": (1000, -1000, 0)},
    ],
)
def test_whatever_weights_the_call_accepts_can_be_dragged(far):
    explorer = explore.softmax_weights(**far)
    state = state_of(explorer)
    for label in [each.label for each in state.frame().picture.handles]:
        reached = set()
        for corner in [(0, 0), (1, 1)]:
            explorer.reset()
            state.drag(label, *corner)
            reached.add(repr(explorer.params))
        assert len(reached) == 2 or label == "all rows", label


def test_a_large_step_that_arrives_is_not_called_too_large():
    explorer = explore.softmax_descent(data="2 classes", learning_rate=40, step=END)
    sample = SAMPLES["2 classes"]()
    _, lowest = oracle(standardized(sample.X), sample.y)
    assert number(explorer, "loss J") == pytest.approx(lowest, abs=0.006)
    assert "J has reached its lowest value" in explorer.readout


@pytest.mark.parametrize("data", SAMPLES)
@pytest.mark.parametrize("tau", [None, 1])
def test_descent_ends_at_the_optimum_of_scikit_learn(data, tau):
    rate = 20 if (data, tau) == ("penguins", None) else 5
    explorer = explore.softmax_descent(data=data, learning_rate=rate, prior=bool(tau), step=END)
    sample = SAMPLES[data]()
    X = standardized(sample.X)
    model, lowest = oracle(X, sample.y, tau)
    if data == "separable" and not tau:
        assert model.score(X, sample.y) == 1
        assert "No MLE exists" in explorer.readout
        return
    assert number(explorer, f"J at {'MAP' if tau else 'MLE'}") == pytest.approx(lowest, abs=0.006)
    assert number(explorer, "loss J") == pytest.approx(lowest, abs=0.1)
    assert number(explorer, "accuracy") == pytest.approx(100 * model.score(X, sample.y), abs=0.06)
    ends = marks(panels(explorer)[0], "plot", linewidth=0.9)[0].points
    ends = (ends[~np.isnan(ends[:, 0])] - sample.X.mean(axis=0)) / sample.X.std(axis=0)
    *_, second, first = np.sort(model.predict_proba(ends)).T
    assert len(ends) >= 2 * (len(sample.class_names) - 1)
    assert first == pytest.approx(second, abs=1e-3)


def test_each_spot_has_the_tone_of_its_probability_in_the_units_of_the_data():
    plane, _ = panels(explore.softmax_descent(learning_rate=6, prior=True, step=END))
    sample = SAMPLES["penguins"]()
    X = standardized(sample.X)
    P = oracle(X, sample.y, tau=1)[0].predict_proba(X)
    painted = np.zeros((len(X), 3))
    for fill in marks(plane, "fill"):
        if len(outline := fill.points[~np.isnan(fill.points[:, 0])]):
            painted[Path(outline).contains_points(sample.X)] = dict(fill.style)["color"]
    shares = np.array([PALEST, *DEEPER.values()])[np.searchsorted(list(DEEPER), P.max(axis=1))]
    expected = [tint(CLASS_COLORS[k], s) for k, s in zip(P.argmax(axis=1), shares, strict=True)]
    assert np.isclose(painted, expected).all(axis=1).mean() > 0.99


def test_the_presets_that_fail_say_so_and_no_others():
    explorer = explore.softmax_descent()
    for preset in explorer.presets:
        explorer.preset(preset)
        assert ("too large" in explorer.readout) == (preset == "Step too large")
        assert ("No MLE" in explorer.readout) == (preset == "Separable, no MLE")


def test_a_bounce_between_two_equal_losses_is_a_step_too_large():
    X, y = [[1, 1], [1, -1], [-1, 1], [-1, -1]] * 2, [0] * 4 + [1] * 4
    assert "too large" in explore.softmax_descent(X, y, learning_rate=10).readout


@pytest.mark.parametrize("classes", [2, 5])
def test_the_users_data_are_fitted_and_their_names_stay_text(classes):
    X, y = clouds(classes)
    table = pd.DataFrame(X * [1e4, 1e-3] + [1e6, 0], columns=["price in $ and $", r"_$\oops$"])
    names = np.array(["$ and $", "MLE", "_hidden", "b" * 200 + "1", "b" * 200 + "2"])
    explorer = explore.softmax_descent(table, names[y])
    lowest = oracle(standardized(X), y)[1]
    assert number(explorer, "J at MLE") == pytest.approx(lowest, abs=0.006)
    layers = state_of(explorer).frame().picture.layers
    texts = [each["text"] for layer in layers for each in layer.operations if "text" in each]
    assert {"price in $ and $", r"_$\oops$", *names[: min(classes, 3)]} <= set(texts)
    assert texts.count("MLE") == 2
    assert len({text for text in texts if text.startswith("bb")}) == max(classes - 3, 0)
    assert label_problems(explorer) == []


def test_a_large_table_is_all_fitted_but_not_all_drawn():
    X, y = clouds(2, n=3000)
    y[:4] = 2
    explorer = explore.softmax_descent(X, y)
    assert number(explorer, "J at MLE") == pytest.approx(oracle(X, y)[1], abs=0.006)
    assert "All 3,000 points are fitted" in explorer.readout
    assert [len(plotted(explorer, name)) for name in "012"] == [499, 499, 4]


X, Y = clouds()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: explore.softmax_descent(X), "both X and y"),
        (lambda: explore.softmax_descent(X.T, Y), r"2 columns.*\(2, 60\)"),
        (lambda: explore.softmax_descent(X[:, 0], Y), r"2 columns.*\(60,\)"),
        (lambda: explore.softmax_descent(X, Y[1:]), "each of the 60 rows"),
        (lambda: explore.softmax_descent(X, np.eye(3)[Y]), r"one value.*\(60, 3\)"),
        (lambda: explore.softmax_descent(X, 0 * Y), "2 to 5 different labels, but it has 1"),
        (lambda: explore.softmax_descent(*clouds(6)), "but it has 6"),
        (lambda: explore.softmax_descent(X * [1, 0], Y), "constant"),
        (lambda: explore.softmax_descent(X * [1, np.nan], Y), "missing"),
        (lambda: explore.softmax_descent(X, Y, data="separable"), "not both"),
        (lambda: explore.softmax_descent(data="iris"), "data must be one of"),
        (lambda: explore.softmax_descent(seed=-1), "seed"),
        (lambda: explore.softmax_scores((1, 2)), "scores must be 3 numbers"),
        (lambda: explore.softmax_weights([(1, 2, 3)] * 2), "weights must be 3 rows of 2"),
        (lambda: explore.digit_weights(n=5000), "n must be"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_digits_are_read_as_by_scikit_learn():
    pixels, y = datasets.digits()
    X = pixels / 16
    model, lowest = oracle(X[:200], y[:200], tau=0.3)
    explorer = explore.digit_weights(image=7, n=200, prior_scale=0.3, step=END)
    assert number(explorer, "loss J") == pytest.approx(lowest, abs=0.06)
    for label, rows in [("training", slice(200)), ("held out", slice(1000, None))]:
        assert number(explorer, label) == pytest.approx(
            100 * model.score(X[rows], y[rows]), abs=0.06
        )
    P = model.predict_proba(X[[1007]])[0]
    assert f"as {P.argmax()}, with probability {P.max():.2f}" in explorer.readout
    shape, cells = marks(panels(explorer)[0], "imshow")[-1].extra
    tiles = np.frombuffer(cells, np.uint8).reshape(shape)[::-1]
    colors = matplotlib.colormaps["RdBu_r"]((model.coef_[6] + 1.5) / 3, bytes=True)
    assert np.abs(tiles[13:21, 9:17].reshape(64, 4).astype(int) - colors).max() <= 4
    explorer.set(step=0)
    assert number(explorer, "held out") == 10

"""The readouts and pictures of lesson 04's explorers, against SciPy and scikit-learn."""

import numpy as np
import pytest
from matplotlib.path import Path
from scipy import optimize, stats
from sklearn.linear_model import LinearRegression

from mlmap_core import explore
from mlmap_core.explore.explorer import state_of
from mlmap_course.linear_regression.laplace_noise import least_absolute_line
from mlmap_course.linear_regression.plane_view import bands
from mlmap_course.linear_regression.regression_line import toy_sample
from mlmap_course.shared import regression_toys as toys
from mlmap_course.shared.real_columns import penguin_columns
from tests.course.readouts import shown
from tools import explorer_tour as touring

pytestmark = pytest.mark.filterwarnings("error")
FLIPPER, BILL, MASS = penguin_columns("flipper_length_mm", "bill_length_mm", "body_mass_g")


def move(explorer, label, x, y):
    explorer.set(**touring.handle(explorer, label).move(x, y))


def least_absolute_error(x, y):
    """The smallest Σ|r|, from a linear program."""
    n = len(x)
    rows = np.column_stack([np.ones(n), x, np.eye(n), -np.eye(n)])
    bounds = [(None, None)] * 2 + [(0, None)] * (2 * n)
    return optimize.linprog(np.r_[0, 0, np.ones(2 * n)], A_eq=rows, b_eq=y, bounds=bounds).fun


@pytest.mark.parametrize("n", [2, 3, 8, 9, 40])
@pytest.mark.parametrize("ties", [False, True])
def test_the_laplace_line_has_the_least_absolute_error(n, ties):
    rng = np.random.default_rng(n)
    for _ in range(5):
        x, y = np.r_[200, 204, rng.uniform(200, 204, n - 2)], rng.standard_t(1, n)
        x, y = (x.round(), y.round()) if ties else (x, y)
        b, w = least_absolute_line(x, y)
        assert np.abs(y - b - w * x).sum() == pytest.approx(least_absolute_error(x, y), abs=1e-7)


@pytest.mark.parametrize("own", [None, MASS])
def test_gaussian_fit_scores_the_bell_and_finds_the_mle(own):
    x = toys.bell(8, 0) if own is None else own
    mean, sd = stats.norm.fit(x)
    explorer = explore.gaussian_fit(own, mean=1.1 * mean, sd=2 * sd)
    yours = stats.norm.logpdf(x, 1.1 * mean, 2 * sd).sum()
    assert shown(explorer, "your ℓ") == pytest.approx(yours, abs=0.005)
    assert shown(explorer, "MLE of σ") == pytest.approx(sd, rel=0.005)
    explorer.preset("The MLE")
    best = stats.norm.logpdf(x, mean, sd).sum()
    assert shown(explorer, "your ℓ") == pytest.approx(best, abs=0.005)
    for preset in ("Too narrow", "Too wide"):
        explorer.preset(preset)
        assert preset.lower() in explorer.readout


def test_one_point_has_no_gaussian_mle():
    assert "MLE: does not exist" in explore.gaussian_fit(n=1, sd="mle").readout


def test_regression_line_scores_the_line_and_links_it_to_the_dot():
    sample, explorer = toy_sample(0), explore.regression_line(noise_sd=2)
    move(explorer, "slope and intercept", 0.5, -2)
    means = 0.5 * sample.X[:, 0] - 2
    expected = stats.norm.logpdf(sample.y, means, 2).sum()
    assert shown(explorer, "your ℓ") == pytest.approx(expected, abs=0.005)
    assert shown(explorer, "your RSS") == pytest.approx(np.sum((sample.y - means) ** 2), rel=0.005)
    bars = np.diff(
        touring.plotted(explorer, "factors of the likelihood")[:, 0].reshape(-1, 3)[:, :2]
    ).ravel()
    densities = stats.norm.pdf(sample.y, means, 2)
    assert bars / bars.sum() == pytest.approx(densities / densities.sum())

    end = touring.handle(explorer, "slope of the line")
    move(explorer, end.label, end.x, -2 + end.x)
    dot = touring.handle(explorer, "slope and intercept")
    assert (dot.x, dot.y) == pytest.approx((1, -2))


def test_the_fit_follows_a_dragged_point_whatever_the_noise():
    sample, explorer = toy_sample(0), explore.regression_line(slope="mle", intercept="mle")
    move(explorer, "point 1", -1, 6)
    oracle = stats.linregress(np.r_[-1, sample.X[1:, 0]], np.r_[6, sample.y[1:]])
    for noise_sd in (0.3, 4):
        explorer.set(noise_sd=noise_sd)
        dot = touring.handle(explorer, "slope and intercept")
        assert (dot.x, dot.y) == pytest.approx((oracle.slope, oracle.intercept))


def test_regression_line_reports_in_the_users_units():
    explorer = explore.regression_line(FLIPPER, MASS)
    explorer.preset("The MLE")
    oracle = stats.linregress(FLIPPER, MASS)
    assert f"w = {oracle.slope:.1f}, b = −{-oracle.intercept:,.0f}" in explorer.readout


def test_points_on_a_line_leave_no_mle_of_the_noise():
    explorer = explore.regression_line([1, 2, 3], [2, 4, 6], noise_sd="mle")
    assert "grows without limit" in explorer.readout


def arrows_and_letters(explorer):
    marks = [mark for zorder, mark in touring.panels(explorer)[1].marks if zorder > 1]
    return ([mark for mark in marks if mark.method == kind] for kind in ("fill", "text"))


@pytest.mark.parametrize("rotation", [0, 110, -90])
def test_arrow_c_alone_has_the_direction_of_w(rotation):
    explorer = explore.regression_plane(rotation=rotation)
    assert "w:" not in explorer.readout and "uphill" not in explorer.readout
    arrows, _ = arrows_and_letters(explorer)
    assert len(arrows) == 4 and len({arrow.style for arrow in arrows}) == 1
    angle = np.radians(25 + rotation)
    sample = toys.plane(1.5 * np.array([np.cos(angle), np.sin(angle)]), 0)
    w = LinearRegression().fit(sample.X, sample.y).coef_
    explorer.set(show_w=True)
    assert shown(explorer, "w") == pytest.approx(w, rel=0.005)
    arrows, letters = arrows_and_letters(explorer)
    assert [dict(letter.style)["s"] for letter in letters] == list("ABCD")
    places = np.vstack([letter.points for letter in letters])
    a, b, c, d = places @ w / np.linalg.norm(places, axis=1) / np.linalg.norm(w)
    assert [a, b, c] == pytest.approx([-1, 0, 1])
    assert 0.3 < d < 0.8
    tip = arrows[2].points[3]
    assert tip * state_of(explorer).scene.half[:2] == pytest.approx(w)


@pytest.mark.parametrize(
    "w", [(0.1, 0.5, -0.3), (0, 0.5, 0), (0.1, 0, -2), (0, 0.25, 0.25), (0.25, 0, 0), (0, -3, 1)]
)
def test_each_place_on_the_map_lies_in_the_band_of_its_height(w):
    w, levels = np.array(w, dtype=float), np.r_[-1e9, np.arange(-4, 5) / 4, 1e9]
    places = np.random.default_rng(0).uniform(-1, 1, (300, 2))
    expected = levels[np.digitize(w[0] + places @ w[1:], levels) - 1]
    outlines, lows = bands(w, levels)
    assert set(expected) <= set(lows)
    for outline, low in zip(outlines, lows, strict=True):
        assert list(Path(outline).contains_points(places)) == list(expected == low)


def test_regression_plane_reports_in_the_users_units():
    X = np.column_stack([FLIPPER, BILL])
    explorer, oracle = (
        explore.regression_plane(X, MASS, show_w=True),
        LinearRegression().fit(X, MASS),
    )
    assert shown(explorer, "w") == pytest.approx(oracle.coef_, rel=0.005)
    assert shown(explorer, "b") == pytest.approx(oracle.intercept_, rel=0.005)
    assert "collinear" in explore.regression_plane(np.outer(BILL, [1, 2]), MASS).readout


def test_an_outlier_drags_the_gaussian_line_and_not_the_laplace_line():
    explorer, sample = explore.noise_model(), toys.line(8, 0)
    laplace = shown(explorer, "slope, Laplace")
    for height in (8, 13):
        move(explorer, "outlier", 4.5, height)
        oracle = stats.linregress(np.r_[sample.X[:, 0], 4.5], np.r_[sample.y, height])
        assert shown(explorer, "slope, Gaussian") == pytest.approx(oracle.slope, rel=0.005)
        assert shown(explorer, "slope, Laplace") == laplace


@pytest.mark.parametrize("y", [MASS, MASS * 1e-6, np.ones_like(MASS)], ids=["g", "t", "constant"])
@pytest.mark.parametrize("name", ["regression_line", "regression_plane", "noise_model"])
def test_users_data_is_drawn_at_every_preset(name, y):
    X = np.column_stack([FLIPPER, BILL]) if name == "regression_plane" else FLIPPER
    explorer = getattr(explore, name)(X, y)
    for preset in explorer.presets:
        explorer.preset(preset)
        assert "undefined" not in explorer.readout
    assert touring.label_problems(explorer) == []
    assert "(X=X, y=y" in state_of(explorer).call(explorer.params)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: explore.gaussian_fit([[1, 2], [3, 4]]), "1 column"),
        (lambda: explore.gaussian_fit(sd=0), "sd must be a number from"),
        (lambda: explore.regression_line(slope="best"), "a number or 'mle'"),
        (lambda: explore.regression_line(moved=((8, 0, 0),)), "row 8"),
        (lambda: explore.regression_plane(FLIPPER, MASS), "2 columns"),
        (lambda: explore.regression_plane(probe=(2, 0)), "from 0 to 1"),
        (lambda: explore.noise_model(FLIPPER, MASS[1:]), "one value for each"),
    ],
)
def test_bad_input_is_refused_by_name(call, message):
    with pytest.raises(ValueError, match=message):
        call()

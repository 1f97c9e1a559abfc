"""The readouts and pictures of lesson 05's explorers, against SciPy and scikit-learn."""

import numpy as np
import pytest
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from mlmap_core import explore
from mlmap_core.explore.explorer import state_of
from mlmap_core.explore.scene_params import Params
from mlmap_course.priors_as_regularization.prior_geometry import SCALES, map_path, problem
from mlmap_course.priors_as_regularization.ridge_path import ridge_path
from mlmap_course.shared import regression_toys as toys
from mlmap_course.shared.real_columns import penguin_columns
from tests.course.readouts import shown
from tools import explorer_tour as touring

pytestmark = pytest.mark.filterwarnings("error")
FLIPPER, BILL, MASS = penguin_columns("flipper_length_mm", "bill_length_mm", "body_mass_g")


@pytest.mark.parametrize("shape", [(20, 3), (4, 9)])
def test_the_ridge_path(shape):
    rng = np.random.default_rng(0)
    X, y, strengths = rng.normal(3, 1, shape), rng.normal(size=shape[0]), np.array([1e-3, 1, 50])
    path = ridge_path(np.column_stack([np.ones(len(y)), X]), y, strengths)
    for w, strength in zip(path, strengths, strict=True):
        oracle = Ridge(strength).fit(X, y)
        assert w == pytest.approx([oracle.intercept_, *oracle.coef_])


@pytest.mark.parametrize(("degree", "scale"), [(3, 0.1), (7, 1), (8, 30)])
def test_polynomial_prior_is_ridge_on_standardized_powers(degree, scale):
    explorer = explore.polynomial_prior(degree=degree, prior_scale=scale)
    training, held_out = toys.wave(10, 0.25, 0), toys.wave(100, 0.25, 0, held_out=True)
    middle = (training.X.max() + training.X.min()) / 2
    for name, model in [("MLE", LinearRegression()), ("MAP", Ridge((0.25 / scale) ** 2))]:
        oracle = make_pipeline(PolynomialFeatures(degree), StandardScaler(), model)
        oracle.fit(training.X - middle, training.y)
        for part, sample in [("training", training), ("held out", held_out)]:
            error = np.sqrt(np.mean((sample.y - oracle.predict(sample.X - middle)) ** 2))
            assert shown(explorer, f"{name} {part}") == pytest.approx(float(f"{error:.2g}"))


def test_the_ring_of_the_prior_moves_smoothly_along_its_log_axis():
    explorer = explore.polynomial_prior()
    state, scales = state_of(explorer), []
    explorer.set(prior_scale=0.01)
    first = state.handle("prior scale")
    explorer.set(prior_scale=1000)
    for left in np.linspace(first.left, state.handle("prior scale").left, 41):
        state.drag("prior scale", left, first.top)
        scales.append(explorer.params.prior_scale)
    assert np.log10(scales) == pytest.approx(np.linspace(-2, 3, 41), abs=0.015)


def test_the_polynomial_presets_do_what_they_say():
    explorer = explore.polynomial_prior()
    assert shown(explorer, "MLE training") == 0
    right = shown(explorer, "MAP held out")
    for preset, word in [("Prior too narrow", "underfits"), ("Prior too wide", "overfits")]:
        explorer.preset(preset)
        assert word in explorer.readout
        assert shown(explorer, "MAP held out") > 2 * right
    explorer.preset("More weights than points")
    assert "MLE: not unique" in explorer.readout and "close to its lowest" in explorer.readout
    for degree, verdict in [
        (1, "underfits"),
        (3, "its lowest"),
        (7, "its lowest"),
        (9, "overfits"),
    ]:
        explorer.set(prior=False, degree=degree)
        assert verdict in explorer.readout


@pytest.mark.parametrize("prior", ["gaussian", "laplace"])
@pytest.mark.parametrize("correlation", [-0.9, 0, 0.3, 0.95])
@pytest.mark.parametrize("mle", [(2, 0.8), (2.8, -0.6), (0, 1), (1, 1), (-1, 1), (0, 0)])
def test_the_path_of_the_map(prior, correlation, mle):
    p = Params({"prior": prior, "correlation": correlation, "mle_w1": mle[0], "mle_w2": mle[1]})
    _, X = problem(p)
    for scale, w in zip(SCALES[::20], map_path(p, SCALES[::20]), strict=True):
        lasso = Lasso(1 / (2 * scale), fit_intercept=False, tol=1e-12, max_iter=100_000)
        oracle = Ridge(1 / scale**2, fit_intercept=False) if prior == "gaussian" else lasso
        expected = oracle.fit(X, X @ mle).coef_ if any(mle) else [0, 0]
        assert w == pytest.approx(expected, abs=1e-6)


def test_only_the_lasso_reaches_zero():
    explorer = explore.prior_geometry()
    zeros = {}
    for preset in explorer.presets:
        explorer.preset(preset)
        w = np.array([shown(explorer, "MAP w₁"), shown(explorer, "MAP w₂")])
        on_path = map_path(explorer.params, np.array([explorer.params.prior_scale]))[0]
        assert w == pytest.approx(on_path, rel=0.005)
        zeros[preset] = np.sum(w == 0)
    expected = {"Lasso at a corner": 1, "Lasso keeps nothing": 2, "Near twins, lasso": 1}
    assert {preset: count for preset, count in zeros.items() if count} == expected


@pytest.mark.parametrize("y", [MASS, MASS * 1e-6, np.ones_like(MASS)], ids=["g", "t", "constant"])
def test_users_data_is_drawn_at_every_preset(y):
    explorer = explore.polynomial_prior(FLIPPER, y)
    for preset in explorer.presets:
        explorer.preset(preset)
        assert "undefined" not in explorer.readout
    assert touring.label_problems(explorer) == []
    assert "(X=X, y=y" in state_of(explorer).call(explorer.params)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: explore.polynomial_prior([1, 2, 3], [1, 2, 4]), "at least 6 rows"),
        (lambda: explore.prior_geometry("ridge"), "'gaussian', 'laplace'"),
    ],
)
def test_bad_input_is_refused_by_name(call, message):
    with pytest.raises(ValueError, match=message):
        call()

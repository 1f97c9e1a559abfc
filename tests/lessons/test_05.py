"""The numbers that lesson 05 quotes, against scikit-learn."""

import nbformat
import numpy as np
import pytest
from scipy import optimize
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.preprocessing import StandardScaler, scale

from mlmap_core import datasets
from mlmap_core.practice.lessons import priors_as_regularization as content
from tools.lessons import NOTEBOOKS

DIABETES = load_diabetes(scaled=False)
TRAINING, VALIDATION, TEST = slice(40), slice(40, 242), slice(242, None)
Z, Y = StandardScaler().fit(DIABETES.data[TRAINING]).transform(DIABETES.data), DIABETES.target
MLE = LinearRegression().fit(Z[TRAINING], Y[TRAINING])
SCALES = np.geomspace(0.1, 1000, 41)


@pytest.fixture(scope="module")
def printed():
    cells = nbformat.read(NOTEBOOKS / "05_priors_as_regularization.ipynb", as_version=4).cells
    return " ".join(out.get("text", "") for cell in cells for out in cell.get("outputs", []))


def error(model, rows):
    return np.sqrt(np.mean((Y[rows] - model.predict(Z[rows])) ** 2))


def ridge(tau):
    return Ridge(error(MLE, TRAINING) ** 2 / tau**2).fit(Z[TRAINING], Y[TRAINING])


def lasso(tau):
    model = Lasso(error(MLE, TRAINING) ** 2 / (40 * tau), tol=1e-10, max_iter=100_000)
    return model.fit(Z[TRAINING], Y[TRAINING])


def kept(model):
    return {DIABETES.feature_names[j] for j in np.flatnonzero(model.coef_)}


def test_the_polynomial_weights(printed):
    x = np.linspace(-1, 1, 10)
    y = np.sin(np.pi * x) + np.random.default_rng(4).normal(0, 0.25, size=10)
    features = scale(np.vander(x, 10, increasing=True)[:, 1:])
    mle, estimate = (m.fit(features, y).coef_ for m in (LinearRegression(), Ridge(0.25**2)))
    for weights in (mle, estimate):
        assert printed.count(" ".join(f"{weight:7.2f}" for weight in weights)) == 2
    assert np.abs(mle).max() > 100 and np.abs(estimate).max() < 2


def test_ridge_depends_on_the_unit(printed):
    birds = datasets.penguins().dropna(subset=["flipper_length_mm", "body_mass_g"])
    X, y = birds[["flipper_length_mm"]], birds["body_mass_g"]
    variance = np.mean((y - LinearRegression().fit(X, y).predict(X)) ** 2)
    for unit, size in [("millimetres", 1), ("metres", 1000)]:
        slope = Ridge(variance / 100**2).fit(X / size, y).coef_[0] / size
        assert f"in {unit}: {slope:.1f} g per mm" in printed


@pytest.mark.parametrize(("fit", "features"), [(ridge, 10), (lasso, 9)])
def test_the_chosen_prior_beats_the_mle(fit, features, printed):
    tau = min(SCALES, key=lambda tau: error(fit(tau), VALIDATION))
    model = fit(tau)
    assert len(kept(model)) == features
    assert f"{error(model, TEST):.1f}, with τ = {tau:.1f} and {features} features" in printed
    assert f"MLE:   test error {error(MLE, TEST):.1f}" in printed
    assert error(model, TEST) < error(MLE, TEST)


def test_what_the_prose_reads_off_the_paths():
    assert [kept(lasso(tau)) for tau in (0.1, 1, 3)] == [set(), {"s5"}, {"s5", "bmi"}]
    assert error(lasso(3), TEST) < error(MLE, TEST)
    s1 = DIABETES.feature_names.index("s1")
    assert MLE.coef_[s1] < -50
    assert max(abs(fit(8).coef_[s1]) for fit in (ridge, lasso)) < 10


def test_the_reference_solutions():
    X = np.column_stack([np.ones(40), Z[TRAINING]])
    w = content.ridge(X, Y[TRAINING], error(MLE, TRAINING), 5)
    assert w == pytest.approx([ridge(5).intercept_, *ridge(5).coef_])
    for m in (-3, -0.4, 0.9, 2):
        best = optimize.minimize_scalar(lambda w, m=m: (w - m) ** 2 / 2 + abs(w)).x
        assert content.soft_threshold(np.array([m]), 1) == pytest.approx([best], abs=1e-6)

"""The numbers and claims in the lesson on optimizers."""

import nbformat
import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.linear_model import LogisticRegression

from mlmap_core import datasets, explore
from mlmap_core.practice.lessons import optimizers as lesson
from tools.lessons import NOTEBOOKS

CELLS = nbformat.read(NOTEBOOKS / "07_optimizers.ipynb", as_version=4).cells
PRINTED = "".join(output.get("text", "") for cell in CELLS for output in cell.get("outputs", []))


def test_descent_and_four_steps_of_irls_reach_the_penguins_mle():
    birds = datasets.penguins().dropna()
    X = sm.add_constant(birds["body_mass_g"] / 1000)
    b, w = sm.Logit(birds["sex"] == "male", X).fit(disp=0).params
    assert f"\nb = {b:.4f},  w = {w:.4f}" in PRINTED
    assert f"step 4:  b = {b:.6f},  w = {w:.6f}" in PRINTED


@pytest.mark.parametrize(("start", "converges"), [(2.17, True), (2.18, False)])
def test_undamped_newton_on_two_points(start, converges):
    path = [start]
    for _ in range(7):
        path.append(path[-1] - np.sinh(path[-1]))
    assert " ".join(f"{w:7.2f}" for w in path[:7]) in PRINTED
    assert abs(path[-1]) < 1e-5 if converges else abs(path[-1]) > 1e10


def test_the_narrow_prior_multiplies_the_weights_by_minus_one_and_a_half():
    explorer = explore.descent()
    explorer.preset("A narrow prior")
    *_, before, after = explorer._state.scene.run(explorer.params).path.weights
    assert after / before == pytest.approx([-1.5, -1.5], abs=0.01)


def test_the_unscaled_feature_is_eight_times_as_spread_out():
    explorer = explore.descent(standardize=False)
    X = explorer._state.scene.objective(explorer.params).X
    assert X.shape == (40, 2)
    assert X.std(axis=0) == pytest.approx([1, 8])


@pytest.mark.parametrize("corner", [(-2.2, 2.8), (-2.2, -2.8), (3.5, 3.5), (3.5, -2.8)])
def test_irls_flies_off_from_the_corners(corner):
    assert "IRLS, undamped, diverges" in explore.optimizer_race(start=corner).readout


@pytest.mark.parametrize("tau", [1, 10, 100])
def test_the_map_for_setosa(tau):
    iris = datasets.iris()
    model = LogisticRegression(C=tau**2, solver="newton-cholesky", tol=1e-12)
    model.fit(iris[["petal_length_cm"]], iris["species"] == "setosa")
    b, w = model.intercept_[0], model.coef_[0, 0]
    assert f"τ = {tau:3}:  w = {w:6.2f},  boundary {-b / w:.2f} cm" in PRINTED
    assert 1.9 < -b / w < 3.0


def test_a_prior_on_the_intercept_can_match_beta_two_two():
    b = np.log(5)  # the logit of 5/6
    tau = float(np.sqrt(b / (4 / 6)))
    prior = {"prior": True, "prior_on_intercept": True, "prior_scale": tau}
    assert f"MAP: b = {b:.2f}, w = 0.00" in explore.separation(data="four heads", **prior).readout


def test_the_reference_solutions():
    for w, X, y in lesson.GRADIENT_CASES[:3]:
        model = sm.Logit(y, X)
        assert lesson.my_gradient(w, X, y) == pytest.approx(-model.score(w))
        newton = w - np.linalg.inv(model.hessian(w)) @ model.score(w)
        assert lesson.newton_step(w, X, y) == pytest.approx(newton)
    best = LogisticRegression(C=4, tol=1e-12).fit(X[:, 1:], y)
    w = np.append(best.intercept_, best.coef_)
    assert lesson.descent_step(w, X, y, 1.0, 2.0) == pytest.approx(w, abs=1e-6)

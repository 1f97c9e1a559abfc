"""The numbers and claims in the lesson on optimizers."""

import re

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from mlmap_core import datasets, explore
from mlmap_course.optimizers import practice as lesson
from mlmap_course.shared import two_classes
from tools.explorer_tour import panels
from tools.replay import replay

AS_TYPED = str.maketrans("−", "-", ",")
COIN = sm.Logit([1, 1, 1, 0], np.ones((4, 1)))


def shown(explorer, label):
    return float(re.search(rf"\b{label}: (−?[\d.,]+)", explorer.readout)[1].translate(AS_TYPED))


def test_the_steps_by_hand_on_the_coin(page):
    descent, newton = np.zeros(1), np.zeros(1)
    for _ in range(2):
        descent = descent + COIN.score(descent) / 4
        slope, curvature = -COIN.score(newton)[0], -COIN.hessian(newton)[0, 0]
        newton = newton - slope / curvature
        assert f"$J' = {round(slope, 3):g}$ and $J'' = {round(curvature, 3):g}$" in page.prose
        for b in (*descent, *newton):
            assert rf"$\;b = {round(b, 3):g}$" in page.prose
    assert f"The MLE is {COIN.fit(disp=0).params[0]:.3f}." in page.prose


def test_the_gradient_of_two_students_as_a_matrix_product(page):
    students = sm.Logit([0, 0], [[1, 2], [1, 5]])
    mu = students.predict([-2, 0.5]).round(2)
    assert "those numbers were {} and {}.".format(*mu) in page.prose
    assert r"= \begin{{pmatrix}} {:.2f} \\ {:.2f} ".format(*students.exog.T @ mu) in page.prose


def test_descent_settles_just_below_the_printed_limit_and_not_above(page):
    good, _, below, _, above = replay("optimizers", "stability limit")
    assert f"Here that limit is {shown(good, 'stable for η below')}." in page.prose
    rates = below.params.learning_rate, above.params.learning_rate
    assert "settles at {:g}, and does not at {:g}".format(*rates) in page.prose
    assert shown(below, "J") == shown(below, "least J")
    assert shown(above, "J") > shown(above, "least J") + 0.1


def test_without_the_sigmoid_descent_finds_the_least_squares_line():
    x, y = np.array([-2.0, -1, 0, 1, 2, 3]), np.array([0, 0, 1, 0, 1, 1])
    explorer = explore.descent(x[:, None], y, gradient=lambda w, X, y: X.T @ (X @ w - y), step=100)
    line = np.polyfit((x - x.mean()) / x.std(), y, 1)
    assert [shown(explorer, "w"), shown(explorer, "b")] == pytest.approx(line, abs=0.005)


def test_the_step_sizes_of_the_race(page):
    passes, noisy = (replay("optimizers", name)[-1] for name in ("by passes", "noise floor"))
    assert rf"a smaller $\eta$, {passes.params.learning_rate}.)" in page.prose
    assert rf"which has $\eta = {noisy.params.learning_rate}$" in page.prose


def test_one_pass_of_sgd_beats_one_step_of_descent(page):
    for line in ("step   1", "after one pass"):
        w = float(re.search(rf"{line}:.* w = (\S+)", page.printed)[1])
        assert f"reached $w = {w:.2f}$" in page.prose


def test_where_one_pass_of_sgd_ends_with_other_shuffles(page):
    birds, rng = datasets.penguins().dropna(), np.random.default_rng(1)
    mass, y = birds["body_mass_g"].to_numpy(), (birds["sex"] == "male").to_numpy()
    X, W = sm.add_constant((mass - mass.mean()) / mass.std()), np.zeros((1000, 2))
    for rows in np.split(rng.permuted(np.tile(np.arange(333), (1000, 1)), axis=1), 37, axis=1):
        errors = expit(np.einsum("rij,rj->ri", X[rows], W)) - y[rows]
        W -= 0.5 * np.einsum("ri,rij->rj", errors, X[rows]) / 9
    low, high = np.percentile(W[:, 1], [5, 95])
    assert f"between about {low:.1f} and {high:.1f}," in page.prose


def test_descent_and_four_steps_of_irls_reach_the_penguins_mle(page):
    birds = datasets.penguins().dropna()
    X = sm.add_constant(birds["body_mass_g"] / 1000)
    b, w = sm.Logit(birds["sex"] == "male", X).fit(disp=0).params
    assert f"in kilograms:  b = {b:.4f},  w = {w:.4f}" in page.printed
    assert f"${b:.4f}$ and ${w:.4f}$" in page.prose
    assert f"step 4:  b = {b:.6f},  w = {w:.6f}" in page.printed


@pytest.mark.parametrize(("start", "converges"), [(2.17, True), (2.18, False)])
def test_undamped_newton_on_two_points(start, converges, page):
    path = [start]
    for _ in range(7):
        path.append(path[-1] - np.sinh(path[-1]))
    assert " ".join(f"{w:7.2f}" for w in path[:7]) in page.printed
    assert abs(path[-1]) < 1e-5 if converges else abs(path[-1]) > 1e10


def test_the_narrow_prior_multiplies_the_weights_by_minus_one_and_a_half():
    before, after = (
        shot for shot in replay("optimizers", "narrow prior") if shot.step.verb == "go"
    )
    assert shown(after, "w₁") / shown(before, "w₁") == pytest.approx(-1.5, abs=0.01)


def test_the_smaller_step_settles_under_the_narrow_prior(page):
    end = replay("optimizers", "narrow prior")[-1]
    assert rf"Lower $\eta$ to {end.params.learning_rate}, and the run settles" in page.prose
    assert shown(end, "J") == shown(end, "least J")


def test_a_feature_eight_times_as_large_allows_a_64th_of_the_step(page):
    scaled, unscaled = (
        shown(explore.descent(standardize=standardize), "stable for η below")
        for standardize in (True, False)
    )
    assert f"second derivative gains {scaled / unscaled:.0f}." in page.prose


def test_the_presets_compare_separated_classes_with_and_without_a_prior(page):
    free, explorer = replay("optimizers", "separated")
    stray = free.params.stray
    assert f"At step {free.params.step}, $w$ is about {shown(free, 'w'):.0f} " in page.prose
    assert explorer.params.stray == stray
    sample = two_classes.one_stray(stray)
    assert sample.X[sample.y == 0].max() < sample.X[sample.y == 1].min()
    model = LogisticRegression(C=explorer.params.prior_scale**2, tol=1e-10).fit(sample.X, sample.y)
    assert shown(explorer, "w") == pytest.approx(model.coef_[0, 0], abs=0.005)
    assert f"settle at $w = {model.coef_[0, 0]:.2f}$" in page.prose


def test_the_same_prior_does_little_where_the_classes_overlap(page):
    explorer, weights = explore.separation(), []
    tau, sample = explorer.params.prior_scale, two_classes.one_stray(explorer.params.stray)
    for preset, C in [("No prior", 1e12), ("With a prior", tau**2)]:
        explorer.preset(preset)
        weights.append(LogisticRegression(C=C, tol=1e-10).fit(sample.X, sample.y).coef_[0, 0])
        assert shown(explorer, "w") == pytest.approx(weights[-1], abs=0.005)
    assert "moves $w$ from {:.2f} to {:.2f}".format(*weights) in page.prose
    assert rf"prior on $w$ with $\tau = {tau}$" in page.prose


def test_torgersen_island_is_quasi_separated(page):
    birds = datasets.penguins()
    x, y = birds["island"] == "Torgersen", birds["species"] == "Adelie"
    assert y[x].all()
    assert f"All {x.sum()} penguins on Torgersen" in page.prose
    assert f"Elsewhere, {y[~x].sum()} of {(~x).sum()} are" in page.prose
    assert f"settles at ${logit(y[~x].mean()):.2f}$" in page.prose
    assert "'on_torgersen'" in page.printed
    for tau in (1, 10, 100):
        model = LogisticRegression(C=tau**2, solver="newton-cholesky", tol=1e-12)
        model.fit(x.to_frame(), y)
        assert f"b = {model.intercept_[0]:.2f},  w = {model.coef_[0, 0]:5.2f}" in page.printed


@pytest.mark.parametrize("corner", [(-2.2, 2.8), (-2.2, -2.8), (3.5, 3.5), (3.5, -2.8)])
def test_irls_flies_off_from_the_corners(corner):
    assert "IRLS, undamped, diverges" in explore.optimizer_race(start=corner).readout


@pytest.mark.parametrize("tau", [1, 10, 100])
def test_the_map_for_setosa(tau, page):
    iris = datasets.iris()
    model = LogisticRegression(C=tau**2, solver="newton-cholesky", tol=1e-12)
    model.fit(iris[["petal_length_cm"]], iris["species"] == "setosa")
    b, w = model.intercept_[0], model.coef_[0, 0]
    assert f"τ = {tau:3}:  w = {w:6.2f},  boundary {-b / w:.2f} cm" in page.printed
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


def estimates_in_the_legend(explorer):
    return {label for panel in panels(explorer) for label, _ in panel.labelled} & {"MLE", "MAP"}


def test_the_legend_names_an_estimate_only_where_it_exists():
    explorer = explore.separation()
    for preset in explorer.presets:
        explorer.preset(preset)
        existing = set(re.findall(r"(MLE|MAP): b", explorer.readout))
        assert estimates_in_the_legend(explorer) == existing, preset


@pytest.mark.parametrize("name", ["descent", "optimizer_race", "logistic_boundary"])
def test_no_legend_names_an_mle_for_separated_points(name):
    make, X = getattr(explore, name), [[-2, 0], [-1, 1], [1, -1], [2, 0.5]]
    assert estimates_in_the_legend(make(X, [0, 0, 1, 1])) == set()
    assert estimates_in_the_legend(make()) == {"MLE"}


@pytest.mark.parametrize(
    ("question", "telltale"),
    [
        ("mle_or_descent", "mle|lowest point|same weights"),
        ("narrow_prior_step", "curvature of its own|has become too large"),
        ("sgd_for_ever", "wander|noise floor"),
        ("newton_from_afar", "overshoot|always work|diverge|damp"),
        ("no_overlap", "no mle|no minimum|no lowest|nothing to find|runs? away"),
    ],
)
def test_no_prediction_is_given_away(question, telltale, in_sight):
    assert not re.findall(telltale, in_sight(question))

"""The numbers that lesson 05 quotes, against scikit-learn."""

import functools
import re

import numpy as np
import pytest
from scipy import optimize
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

from mlmap_core import datasets, explore
from mlmap_course.priors_as_regularization import practice as content
from tests.course.readouts import quoted
from tools.replay import replay

DIABETES = load_diabetes(scaled=False)
TRAINING, TEST = np.arange(40), np.arange(242, 442)
X, Y = DIABETES.data, DIABETES.target
SCALES = np.geomspace(0.1, 1000, 41)


def fitted(model, rows):
    return make_pipeline(StandardScaler(), model).fit(X[rows], Y[rows])


def misses(model, rows):
    return Y[rows] - model.predict(X[rows])


def error(model, rows):
    return np.sqrt(np.mean(misses(model, rows) ** 2))


@functools.cache
def noise_variance(*rows):
    return error(fitted(LinearRegression(), list(rows)), list(rows)) ** 2


def ridge(tau, rows=TRAINING):
    return fitted(Ridge(noise_variance(*rows) / tau**2), rows)


def lasso(tau, rows=TRAINING):
    strength = noise_variance(*rows) / (len(rows) * tau)
    return fitted(Lasso(strength, tol=1e-8, max_iter=100_000), rows)


@functools.cache
def fold_errors(fit, tau):
    return np.array([error(fit(tau, rest), fold) for rest, fold in KFold(5).split(TRAINING)])


def cross_validation_error(fit, tau):
    return np.sqrt(np.mean(fold_errors(fit, tau) ** 2))


def chosen(fit):
    return min(SCALES, key=functools.partial(cross_validation_error, fit))


MLE = fitted(LinearRegression(), TRAINING)


def kept(model):
    return [DIABETES.feature_names[j] for j in np.flatnonzero(model[-1].coef_)]


def test_the_polynomial_weights(page):
    x = np.linspace(-1, 1, 10)
    y = np.sin(np.pi * x) + np.random.default_rng(4).normal(0, 0.25, size=10)
    features = scale(np.vander(x, 10, increasing=True)[:, 1:])
    mle, estimate = (m.fit(features, y).coef_ for m in (LinearRegression(), Ridge(0.25**2)))
    for weights in (mle, estimate):
        assert page.printed.count(" ".join(f"{weight:7.2f}" for weight in weights)) == 2
    assert f"one weight is −{-mle.min():.0f}" in page.prose
    assert np.abs(estimate).max() < 2


def test_the_answer_to_the_opening_question(page):
    readout = explore.polynomial_prior(degree=9, prior_scale=1).readout
    mle, estimate = map(float, re.findall(r"held out: ([\d.]+)", readout))
    assert f"all ten points misses new points by about {mle:.1f}" in page.prose
    assert f"none of the ten, and misses new points by about {estimate:.1f}" in page.prose


def test_the_two_points(page):
    x, y = [[-1], [1]], [-2, 2]
    slopes = {
        tau: [model.fit(x, y).coef_[0] for model in (Ridge(1 / tau**2), Lasso(1 / (2 * tau)))]
        for tau in (1, 0.5, 0.2)
    }
    for tau, (by_ridge, by_lasso) in slopes.items():
        assert f"τ = {tau:3}:  ridge {by_ridge:.3f}   lasso {by_lasso:z.3f}" in page.printed
    assert f"zero at $w = {3 * slopes[1][0]:g}/3$" in page.prose
    assert f"shrunk the weight from 2 to {slopes[1][1]:g}" in page.prose


def test_ridge_depends_on_the_unit(page):
    birds = datasets.penguins().dropna(subset=["flipper_length_mm", "body_mass_g"])
    X, y = birds[["flipper_length_mm"]], birds["body_mass_g"]
    variance = np.mean((y - LinearRegression().fit(X, y).predict(X)) ** 2)
    for unit, size in [("millimetres", 1), ("metres", 1000)]:
        slope = Ridge(variance / 100**2).fit(X / size, y).coef_[0] / size
        assert f"in {unit}: {slope:.1f} g per mm" in page.printed


def test_the_five_folds(page):
    errors = fold_errors(ridge, 10)
    assert f"each fold: {' '.join(f'{e:.0f}' for e in errors)}\n" in page.printed
    assert f"cross-validation error: {cross_validation_error(ridge, 10):.1f}" in page.printed
    assert f"errors from {errors.min():.0f} to {errors.max():.0f}" in page.prose


@pytest.mark.parametrize(("fit", "features"), [(ridge, 10), (lasso, 3)])
def test_a_prior_chosen_inside_the_40_beats_the_mle_of_the_40(fit, features, page):
    tau, model = chosen(fit), fit(chosen(fit))
    assert len(kept(model)) == features
    assert 3 < tau < 10.01
    assert f"{error(model, TEST):.1f}, with τ = {tau:.1f} and {features} features" in page.printed
    assert f"{fit.__name__} by {error(model, TEST):.1f}" in page.prose
    assert f"MLE:   test error {error(MLE, TEST):.1f}" in page.printed
    assert f"the MLE misses new ones by {error(MLE, TEST):.1f}" in page.prose
    assert error(model, TEST) < error(MLE, TEST)
    assert error(model, TRAINING) > error(MLE, TRAINING)


def test_cross_validation_ranks_the_priors_the_other_way(page):
    assert "the lasso's lowest error is a little below ridge's, yet ridge does better" in page.prose
    by_ridge, by_lasso = (cross_validation_error(fit, chosen(fit)) for fit in (ridge, lasso))
    assert 0.95 * by_ridge < by_lasso < by_ridge
    assert error(ridge(chosen(ridge)), TEST) < error(lasso(chosen(lasso)), TEST)


def test_more_patients_beat_either_prior(page):
    from_more = error(fitted(LinearRegression(), np.arange(242)), TEST)
    assert f"from 242 patients: test error {from_more:.1f}" in page.printed
    assert "lower than any of the three" in page.prose
    assert all(from_more < error(fit(chosen(fit)), TEST) for fit in (ridge, lasso))


def test_the_features_that_the_lasso_keeps(page):
    for tau in (0.5, 1, 3, 6, 20, 100):
        assert f"τ = {tau:3}: {' '.join(kept(lasso(tau))) or 'none'}\n" in page.printed


def test_a_narrower_prior_can_turn_a_weight_round_and_enlarge_it(page):
    preset, *narrowing = replay("priors_as_regularization", "near twins")
    assert f"**{preset.step.target}** above, $w_2$ does both" in page.prose
    weights = [quoted("w₂: (.+?);", shot.readout) for shot in narrowing]
    assert weights[0] < 0 < weights[1] < weights[2]


def test_a_feature_leaves_the_lasso_and_returns_with_the_other_sign(page):
    told = r"(\w+) is kept at \D+(\d+)\$, dropped at \D+(\d+)\$, and kept again at \D+(\d+)"
    name, *scales = re.search(told, page.prose).groups()
    j = DIABETES.feature_names.index(name)
    first, between, last = (lasso(int(tau))[-1].coef_[j] for tau in scales)
    assert between == 0
    assert first * last < 0


def test_both_priors_shrink_the_large_weight(page):
    told = r"gives (\w+) a weight below −(\d+), .* to under (\d+) in size by \D+(\d+)"
    name, large, small, tau = re.search(told, page.prose).groups()
    j = DIABETES.feature_names.index(name)
    assert MLE[-1].coef_[j] < -int(large)
    assert max(abs(fit(int(tau))[-1].coef_[j]) for fit in (ridge, lasso)) < int(small)


def test_the_reference_solutions():
    design = np.column_stack([np.ones(40), scale(X[TRAINING])])
    w = content.ridge(design, Y[TRAINING], error(MLE, TRAINING), 5)
    assert w == pytest.approx([ridge(5)[-1].intercept_, *ridge(5)[-1].coef_])
    for m in (-3, -0.4, 0.9, 2):
        best = optimize.minimize_scalar(lambda w, m=m: (w - m) ** 2 / 2 + abs(w)).x
        assert content.soft_threshold(np.array([m]), 1) == pytest.approx([best], abs=1e-6)


@pytest.mark.parametrize(
    ("question", "telltale"),
    [
        ("raising_the_degree", "overfit|too much|can fail"),
        ("metres_or_millimetres", "depends on the units|scale the features"),
        ("which_prior_gives_zeros", "zero|sharp"),
    ],
)
def test_no_prediction_is_given_away(question, telltale, in_sight):
    assert not re.findall(telltale, in_sight(question))

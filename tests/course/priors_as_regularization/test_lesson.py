"""The numbers that lesson 05 quotes, against scikit-learn."""

import re

import numpy as np
import pytest
from scipy import optimize, stats
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.preprocessing import StandardScaler, scale

from mlmap_core import datasets, explore
from mlmap_course.priors_as_regularization import practice as content

DIABETES = load_diabetes(scaled=False)
TRAINING, VALIDATION, TEST = slice(40), slice(40, 242), slice(242, None)
Z, Y = StandardScaler().fit(DIABETES.data[TRAINING]).transform(DIABETES.data), DIABETES.target
MLE = LinearRegression().fit(Z[TRAINING], Y[TRAINING])
SCALES = np.geomspace(0.1, 1000, 41)


def error(model, rows):
    return np.sqrt(np.mean((Y[rows] - model.predict(Z[rows])) ** 2))


def ridge(tau):
    return Ridge(error(MLE, TRAINING) ** 2 / tau**2).fit(Z[TRAINING], Y[TRAINING])


def lasso(tau):
    model = Lasso(error(MLE, TRAINING) ** 2 / (40 * tau), tol=1e-10, max_iter=100_000)
    return model.fit(Z[TRAINING], Y[TRAINING])


def kept(model):
    return [DIABETES.feature_names[j] for j in np.flatnonzero(model.coef_)]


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


@pytest.mark.parametrize(("fit", "features"), [(ridge, 10), (lasso, 9)])
def test_the_chosen_prior_beats_the_mle(fit, features, page):
    tau = min(SCALES, key=lambda tau: error(fit(tau), VALIDATION))
    model = fit(tau)
    assert len(kept(model)) == features
    assert f"{error(model, TEST):.1f}, with τ = {tau:.1f} and {features} features" in page.printed
    assert f"MLE:   test error {error(MLE, TEST):.1f}" in page.printed
    assert error(model, TEST) < error(MLE, TEST)


def test_the_features_that_the_lasso_keeps(page):
    for tau in (0.5, 1, 3, 6, 20, 100):
        assert f"τ = {tau:3}: {' '.join(kept(lasso(tau))) or 'none'}\n" in page.printed
    tau, *names = re.search(r"= (\d+)\$ it keeps just two, (\w+) and (\w+),", page.prose).groups()
    assert set(kept(lasso(int(tau)))) == set(names)
    assert error(lasso(int(tau)), VALIDATION) < error(lasso(SCALES[-1]), VALIDATION)


def test_only_the_gains_over_the_mle_are_more_than_luck(page):
    assert "small enough to be the luck of these 200 patients" in page.prose
    scales = map(float, re.findall(r"with τ = ([\d.]+) and", page.printed))
    models = [MLE, *(fit(tau) for fit, tau in zip((ridge, lasso), scales, strict=True))]
    by_mle, by_ridge, by_lasso = ((Y[TEST] - model.predict(Z[TEST])) ** 2 for model in models)
    assert stats.ttest_rel(by_ridge, by_lasso).pvalue > 0.1
    assert max(stats.ttest_rel(by_mle, other).pvalue for other in (by_ridge, by_lasso)) < 0.01


def test_a_narrower_prior_can_turn_a_weight_round_and_enlarge_it(page):
    explorer = explore.prior_geometry()
    explorer.preset(re.search(r"\*\*([^*]+)\*\* above, \$w_2\$ does both", page.prose)[1])
    weights = []
    for tau in (30, 2, 1):
        explorer.set(prior_scale=tau)
        weights.append(float(re.search("w₂: (.+?);", explorer.readout)[1].replace("−", "-")))
    assert weights[0] < 0 < weights[1] < weights[2]


def test_a_feature_leaves_the_lasso_and_returns_with_the_other_sign(page):
    told = r"(\w+) is kept at \D+(\d+)\$, dropped at \D+(\d+)\$, and kept again at \D+(\d+)"
    name, *scales = re.search(told, page.prose).groups()
    j = DIABETES.feature_names.index(name)
    first, between, last = (lasso(int(tau)).coef_[j] for tau in scales)
    assert between == 0
    assert first * last < 0


def test_both_priors_shrink_the_large_weight(page):
    told = r"gives (\w+) a weight below −(\d+), .* to under (\d+) in size by \D+(\d+)"
    name, large, small, tau = re.search(told, page.prose).groups()
    j = DIABETES.feature_names.index(name)
    assert MLE.coef_[j] < -int(large)
    assert max(abs(fit(int(tau)).coef_[j]) for fit in (ridge, lasso)) < int(small)


def test_the_reference_solutions():
    X = np.column_stack([np.ones(40), Z[TRAINING]])
    w = content.ridge(X, Y[TRAINING], error(MLE, TRAINING), 5)
    assert w == pytest.approx([ridge(5).intercept_, *ridge(5).coef_])
    for m in (-3, -0.4, 0.9, 2):
        best = optimize.minimize_scalar(lambda w, m=m: (w - m) ** 2 / 2 + abs(w)).x
        assert content.soft_threshold(np.array([m]), 1) == pytest.approx([best], abs=1e-6)

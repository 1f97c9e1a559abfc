"""Intervals, draws, AIC, counts of rows, and priors with a mean."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import optimize, special, stats

import mlmap_core as mm

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
random = np.random.default_rng(0)
X = random.normal(size=(90, 2)) * [1, 3] + [5, 0]
DESIGN = sm.add_constant(X)
LINE = X @ [1, -0.3] - 5 + random.logistic(size=90)
TARGETS = {
    mm.LinearRegression: LINE,
    mm.LogisticRegression: (LINE > 0) * 1,
    mm.SoftmaxRegression: np.digitize(LINE, [-1, 1]),
}
ORACLES = dict(zip(TARGETS, (sm.OLS, sm.Logit, sm.MNLogit), strict=True))
COUNTS = random.integers(0, 4, size=90)
every_model = pytest.mark.parametrize("model", TARGETS)


@every_model
def test_intervals_covariance_and_aic_are_those_of_statsmodels(model):
    ours, theirs = model().fit(X, TARGETS[model]), ORACLES[model](TARGETS[model], DESIGN).fit()
    assert list(ours.summary()) == ["estimate", "stderr"]
    ends = ours.summary(interval=0.9)[["lower", "upper"]]
    assert_allclose(ends, theirs.conf_int(0.1).reshape(-1, 2), rtol=1e-6)
    assert_allclose(ours.covariance_, theirs.cov_params(), rtol=1e-6)
    # statsmodels does not count σ as a parameter.
    assert_allclose(ours.aic_, theirs.aic + 2 * (model is mm.LinearRegression))


def test_intervals_for_predictions_are_those_of_statsmodels():
    line, theirs = mm.LinearRegression().fit(X, LINE), sm.OLS(LINE, DESIGN).fit().get_prediction()
    for noise in (True, False):
        assert_allclose(line.predict_interval(X, 0.8, noise=noise), theirs.conf_int(noise, 0.2).T)
    theirs = sm.GLM(LINE > 0, DESIGN, sm.families.Binomial()).fit(tol=1e-13).get_prediction()
    for model in (mm.LogisticRegression, mm.SoftmaxRegression):
        ends = np.array(model().fit(X, LINE > 0).predict_interval(X))
        assert_allclose(ends[..., 1], theirs.conf_int().T, rtol=1e-6)
        assert_allclose(ends[..., 0], 1 - theirs.conf_int().T[::-1], rtol=1e-6)


def test_softmax_intervals_hold_the_probabilities_of_drawn_weights():
    fitted = mm.SoftmaxRegression().fit(X, TARGETS[mm.SoftmaxRegression], np.full(90, 100))
    drawn = special.softmax(fitted.draw_weights(20_000, seed=0) @ DESIGN[:4].T, axis=1)
    lower, upper = fitted.predict_interval(X[:4], 0.8)
    assert_allclose((drawn < lower.T).mean(axis=0), 0.1, atol=0.015)
    assert_allclose((drawn > upper.T).mean(axis=0), 0.1, atol=0.015)


@every_model
@pytest.mark.parametrize("prior", [None, mm.GaussianPrior(0.2)])
def test_draws_have_the_mean_and_covariance_of_the_fit(model, prior):
    fitted = model(prior).fit(X, TARGETS[model])
    draws, table = fitted.draw_weights(20_000, seed=0), fitted.summary()
    if draws.ndim == 3:
        draws = (draws[:, 1:] - draws[:, :1]).reshape(len(draws), -1)
    standard = (draws - table.estimate.to_numpy()) / table.stderr.to_numpy()
    correlation = fitted.covariance_ / np.outer(table.stderr, table.stderr)
    assert_allclose(standard.mean(axis=0), 0, atol=0.03)
    assert_allclose(np.cov(standard.T), correlation, atol=0.04)


@every_model
def test_aic_counts_only_the_weights_that_the_prior_leaves_to_the_data(model):
    y = TARGETS[model]
    wide, narrow = (model(mm.GaussianPrior(scale)).fit(X, y) for scale in (1e6, 1e-6))
    assert_allclose(wide.aic_, model().fit(X, y).aic_)
    left = 1 if model is mm.LogisticRegression else 2  # intercepts, and σ
    assert_allclose(narrow.aic_ / 2 + narrow.log_likelihood_, left, atol=1e-6)


@pytest.mark.parametrize(
    "estimator",
    [
        *(
            model(prior, fit_intercept=intercept)
            for model in TARGETS
            for prior in (None, mm.GaussianPrior([0.3, 2], mean=1))
            for intercept in (True, False)
        ),
        mm.LinearRegression(mm.LaplacePrior(0.05)),
        mm.LogisticRegression(mm.GaussianPrior(0.3, mean=1), mm.IRLS()),
    ],
    ids=repr,
)
def test_a_sample_weight_is_a_count_of_rows(estimator):
    y, results = TARGETS[type(estimator)], []
    for data in ((X, y, COUNTS), (X.repeat(COUNTS, axis=0), y.repeat(COUNTS))):
        estimator.fit(*data)
        results.append([*estimator.summary(0.9).to_numpy().flat, estimator.aic_])
    assert_allclose(*results, rtol=1e-7)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_descent_takes_the_same_steps_on_counted_rows_as_on_repeated_ones():
    y, prior = LINE > 0, mm.GaussianPrior(1)
    model = mm.LogisticRegression(prior, mm.GradientDescent(0.1, max_steps=20))
    repeated = model.fit(X.repeat(COUNTS, axis=0), y.repeat(COUNTS)).path_.weights
    assert_allclose(model.fit(X, y, COUNTS).path_.weights, repeated)
    model.set_params(optimizer=mm.SGD(0.1, batch_size=90, max_steps=20))
    assert_allclose(model.fit(X, y, COUNTS).path_.weights, repeated)


@pytest.mark.parametrize("size", [1e-12, 1, 1e12])
def test_successes_out_of_trials(size):
    dose, responded = np.arange(1, 6), np.array([2, 6, 11, 16, 19])
    counts = size * np.r_[responded, 20 - responded]
    fitted = mm.LogisticRegression().fit(np.c_[np.r_[dose, dose]], np.repeat([1, 0], 5), counts)
    table = fitted.summary() * [1, np.sqrt(size)]
    assert_allclose(table, [[-3.3692, 0.7035], [1.2117, 0.2301]], atol=5e-5)


@pytest.mark.parametrize(
    ("model", "mean"),
    [*((model, [2, -1]) for model in TARGETS), (mm.SoftmaxRegression, [[1, 0], [2, 1], [0, 3]])],
)
def test_a_prior_with_a_mean_and_a_scale_for_each_weight(model, mean):
    y, scale = TARGETS[model], [0.2, 0.5]
    options = {"noise_sd": 2} if model is mm.LinearRegression else {}
    fitted = model(mm.GaussianPrior(scale, mean), **options).fit(X, y)

    def loss(flat):
        W = flat.reshape(-1, 3)
        z = DESIGN @ W.T
        if model is mm.LinearRegression:
            data = stats.norm.logpdf(y, z[:, 0], 2)
        else:
            z = np.c_[0 * z, z] if model is mm.LogisticRegression else z
            data = special.log_softmax(z, axis=1)[np.arange(90), y]
        return -data.sum() + np.sum(((W[:, 1:] - mean) / scale) ** 2) / 2

    best = optimize.minimize(loss, np.zeros(3 * np.size(fitted.intercept_))).x
    assert_allclose(np.atleast_2d(fitted.coef_), best.reshape(-1, 3)[:, 1:], atol=1e-4)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("estimator", "features", "y", "cause"),
    [
        (mm.LogisticRegression(), X, X[:, 1] > 0, "separated"),
        (mm.SoftmaxRegression(), np.c_[X, X], LINE > 0, "collinear"),
        (mm.LinearRegression(), np.c_[X, X], LINE, "collinear"),
        (mm.LinearRegression(), X[:3], LINE[:3], "as many weights as points"),
        (mm.LinearRegression(mm.LaplacePrior(1)), X, LINE, "lasso"),
    ],
)
def test_a_fit_that_cannot_say_how_sure_it_is_says_why(estimator, features, y, cause):
    estimator.fit(features, y)
    assert not np.isfinite(estimator.summary(0.95).upper.iloc[-1])
    assert not np.isfinite(estimator.covariance_[-1]).any()
    for call in (lambda: estimator.draw_weights(1), lambda: estimator.predict_interval(features)):
        with pytest.raises(ValueError, match=cause):
            call()


@every_model
def test_mistakes_are_named(model):
    y = TARGETS[model]
    fitted = model().fit(X, y)
    for call, cause in (
        (lambda: fitted.summary(95), "interval must lie between 0 and 1"),
        (lambda: fitted.summary(True), "such as 0.95"),
        (lambda: fitted.fit(X, y, -COUNTS), "sample_weight cannot be negative"),
        (lambda: fitted.fit(X, y, COUNTS[1:]), "89 values, but X has 90 rows"),
        (lambda: model(mm.GaussianPrior([1, 2, 3])).fit(X, y), "one for each column of X"),
        (lambda: fitted.fit(X[:, 0], y), r"np.reshape\(x, \(-1, 1\)\)"),
        (lambda: fitted.fit(pd.Series(X[:, 0], name="mass"), y), r"table\[\['mass'\]\]"),
        (lambda: fitted.predict([1, 2]), r"one point with 2 features, write \[x\]"),
        (lambda: fitted.predict(3), r"write \[\[3\]\]"),
    ):
        with pytest.raises(ValueError, match=cause):
            call()


@pytest.mark.parametrize("classes", [2, 3, 12])
def test_softmax_intervals_are_the_delta_method_class_by_class(classes):
    fitted = mm.SoftmaxRegression(mm.GaussianPrior(2)).fit(X, np.arange(90) % classes)
    points = np.r_[DESIGN[:3], [[1, 300, -200]]]
    weights, ends = fitted.summary().estimate.to_numpy(), fitted.predict_interval(points[:, 1:])
    for i, x in enumerate(points):
        scores = np.r_[0, weights.reshape(-1, 3) @ x]
        for k, own in enumerate(np.eye(classes)):
            rivals = np.where(own, -np.inf, scores)
            slope = np.kron((own - special.softmax(rivals))[1:], x)
            reach = stats.norm.ppf([0.025, 0.975]) * np.sqrt(slope @ fitted.covariance_ @ slope)
            expected = special.expit(scores[k] - special.logsumexp(rivals) + reach)
            assert_allclose([end[i, k] for end in ends], expected, rtol=1e-7)


@every_model
def test_sample_weights_that_sum_to_one_are_named(model):
    fitted = model().fit(X, TARGETS[model], np.full(90, 1 / 90))
    assert_allclose(fitted.coef_, model().fit(X, TARGETS[model]).coef_, rtol=1e-6)
    with pytest.warns(UserWarning, match="sample_weight.*sums to 1,.*multiply") as caught:
        fitted.summary()
    assert caught[0].filename == __file__
    if model is mm.LinearRegression:
        with pytest.raises(ValueError, match="sample_weight.*sums to 1,"):
            fitted.predict_interval(X)

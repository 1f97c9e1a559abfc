"""Scales, redundant columns, bad input, and the forms that data comes in."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import linear_model
from sklearn.exceptions import ConvergenceWarning

import mlmap_core as mm

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
CLASSIFIERS = [mm.LogisticRegression, mm.SoftmaxRegression]
every_model = pytest.mark.parametrize("model", [mm.LinearRegression, *CLASSIFIERS])

random = np.random.default_rng(0)
X = pd.DataFrame(random.normal(size=(200, 3)), columns=["mass", "$a_b$ <i>", "year"])
y = (X @ [1, -1, 0.5] + random.logistic(size=200) > 0).astype(int)


@every_model
@pytest.mark.parametrize(
    ("scales", "offsets"), [([800, 1e-9, 1], [4000, 0, 2008]), ([1e9, 1, 1e-3], [5e9, 1e9, 0])]
)
def test_weights_come_in_the_users_units(model, scales, offsets):
    raw = X * scales + offsets
    plain, fitted = model().fit(X, y), model().fit(raw, y)
    assert_allclose(fitted.coef_ * scales, plain.coef_, rtol=1e-6)
    assert_allclose(fitted.summary().stderr[1:] * scales, plain.summary().stderr[1:], rtol=1e-6)
    assert_allclose(fitted.predict(raw), plain.predict(X), atol=1e-6)
    if model in CLASSIFIERS:
        last = np.atleast_2d(fitted.path_.weights[-1])
        assert_allclose(last, np.c_[fitted.intercept_, fitted.coef_])


def test_an_ill_conditioned_polynomial_is_not_mistaken_for_collinear():
    powers = np.vander(np.arange(21.0), 9, increasing=True)[:, 1:]
    fitted = mm.LinearRegression().fit(powers, 1 + powers @ 0.5 ** np.arange(1, 9))
    assert_allclose(fitted.summary().estimate, 0.5 ** np.arange(9), rtol=1e-5)


@every_model
@pytest.mark.parametrize(
    ("extra", "named"),
    [
        (X.mass / 1000, "because 'mass', 'extra' are collinear"),
        (X.year / 3 + 1e9, "because 'year', 'extra' are collinear"),
        (X.mass - 2 * X.year, "because 'mass', 'year', 'extra' are collinear"),
        (0.1, "because 'extra' is constant\\."),
        (0, "because 'extra' is constant\\."),
    ],
)
def test_redundant_columns_are_named_and_get_the_smallest_weights(model, extra, named):
    wide, plain = X.assign(extra=extra), model().fit(X, y)
    with pytest.warns(mm.CollinearityWarning, match=named):
        fitted = model().fit(wide, y)
    assert_allclose(fitted.log_likelihood_, plain.log_likelihood_, rtol=1e-7)
    smallest = np.linalg.lstsq(wide - wide.mean(), (X - X.mean()) @ plain.coef_.T, rcond=1e-6)[0]
    assert_allclose(fitted.coef_, smallest.T, atol=1e-6)
    stderr = fitted.summary().stderr.to_numpy()
    assert np.isnan(stderr[-1])
    assert_allclose(stderr[2], plain.summary().stderr.iloc[2], rtol=1e-6)
    assert model(mm.GaussianPrior(1)).fit(wide, y).summary().notna().all(axis=None)


def test_separation_and_collinearity_together_are_both_reported():
    with pytest.warns(UserWarning) as caught:
        mm.LogisticRegression().fit(X.assign(copy=X.year), X.mass > 0)
    assert [w.category for w in caught] == [mm.SeparationWarning, mm.CollinearityWarning]
    assert {w.filename for w in caught} == {__file__}


def test_more_columns_than_rows():
    with pytest.warns(mm.CollinearityWarning):
        fitted = mm.LinearRegression().fit(X[:3], [1, 2, 4])
    assert_allclose(fitted.coef_, linear_model.LinearRegression().fit(X[:3], [1, 2, 4]).coef_)


@every_model
def test_nothing_but_zeros(model):
    with pytest.warns(mm.CollinearityWarning):
        assert not model(fit_intercept=False).fit(0 * X, y).coef_.any()


def test_the_lasso_warns_of_twins_only_when_it_uses_them():
    twins = X.assign(twin=X.mass)
    with pytest.warns(mm.CollinearityWarning, match="'mass', 'twin'"):
        mm.LinearRegression(mm.LaplacePrior(1)).fit(twins, y)
    assert not mm.LinearRegression(mm.LaplacePrior(1e-6)).fit(twins, y).coef_.any()


def test_an_exact_fit_needs_noise_sd_only_with_a_prior():
    line = 0.1 * X.mass + 0.3
    assert mm.LinearRegression().fit(X, line).noise_sd_ == 0
    with pytest.raises(ValueError, match="Pass noise_sd"):
        mm.LinearRegression(mm.GaussianPrior(1)).fit(X, line)
    assert mm.LinearRegression(mm.GaussianPrior(1), noise_sd=2).fit(X, line).noise_sd_ == 2


@pytest.mark.parametrize("model", CLASSIFIERS)
@pytest.mark.parametrize(
    ("optimizer", "reason"),
    [
        (mm.Newton(max_steps=1), "max_steps"),
        (mm.GradientDescent(0.01, max_steps=50), "max_steps"),
        (mm.SGD(0.1, max_steps=50), "max_steps"),
        (mm.GradientDescent(100, max_steps=50), "diverged"),
    ],
)
def test_not_converging_is_its_own_warning(model, optimizer, reason):
    with pytest.warns(ConvergenceWarning, match=reason):
        fitted = model(optimizer=optimizer).fit(X, y)
    assert fitted.path_.stop_reason == reason
    assert_allclose(-fitted.log_likelihood_, fitted.path_.losses[-1])


def test_descent_sees_raw_features_and_newton_does_not_mind():
    descent = mm.LogisticRegression(optimizer=mm.GradientDescent(1, max_steps=500))
    assert_allclose(descent.fit(X, y).coef_, mm.LogisticRegression().fit(X, y).coef_, rtol=1e-6)
    with pytest.warns(ConvergenceWarning, match="standardize"):
        descent.fit(X * [1000, 1, 1], y)


def test_start_is_in_the_users_units():
    raw, start = X * 10 + 5, [0.1, 0.02, -0.03, 0.04]
    path = mm.LogisticRegression(optimizer=mm.IRLS(start=start)).fit(raw, y).path_
    assert_array_equal(path.weights[0], start)
    z = start[0] + raw @ start[1:]
    assert_allclose(path.losses[0], np.sum(np.logaddexp(0, z) - y * z))


@pytest.mark.parametrize("model", CLASSIFIERS)
@pytest.mark.parametrize("labels", [["no", "yes"], [False, True], [-1, 1], [3.0, 7.0]])
@pytest.mark.parametrize("dtype", [None, object, "category"])
def test_any_labels_in_any_container(model, labels, dtype):
    named = [labels[k] for k in y]
    target = pd.Series(named, dtype=dtype) if dtype else named
    plain, fitted = model().fit(X, y), model().fit(X.to_numpy().tolist(), target)
    assert_allclose(fitted.coef_, plain.coef_)
    assert fitted.predict(X.to_numpy()).tolist() == [labels[k] for k in plain.predict(X)]
    assert fitted.score(X.to_numpy(), target) == plain.score(X, y)


@every_model
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("order", "CF")
def test_inputs_are_never_modified(model, intercept, order):
    features, target = np.array(X, order=order), np.array(y, dtype=float)
    model(fit_intercept=intercept).fit(features, target).predict(features)
    assert_array_equal(features, X)
    assert_array_equal(target, y)


@every_model
@pytest.mark.parametrize(
    ("features", "target", "cause"),
    [
        (X.assign(year=X.year.where(X.index != 7)), y, "'year'.*NaN.*position 7"),
        (X.assign(year=np.inf), y, "'year'.*inf"),
        (X.assign(island="Dream"), y, "'island' of X is not numeric"),
        (X.assign(day=pd.Timestamp("2020")), y, "'day' of X is not numeric"),
        (X, y.where(y.index != 7), "y is missing"),
        (X, ["a", None] * 100, "y is missing"),
        (X, y[:150], "200 rows, but y has 150"),
        (X.mass.to_numpy(), y, "Reshape"),
    ],
)
def test_bad_data_is_named_and_leaves_the_last_fit_whole(model, features, target, cause):
    estimator = model().fit(X, y)
    with pytest.raises(ValueError, match=cause):
        estimator.fit(features, target)
    assert_array_equal(estimator.predict(X), model().fit(X, y).predict(X))


@pytest.mark.parametrize(
    ("estimator", "target", "cause"),
    [
        (mm.LogisticRegression(), ["a"] * 200, "only one class, 'a'"),
        (mm.SoftmaxRegression(), [1] * 200, "only one class, 1"),
        (mm.SoftmaxRegression(), X.mass, "continuous.*LinearRegression"),
        (mm.SoftmaxRegression(), pd.Series(["a", 1] * 100), "mix text with numbers"),
        (mm.LogisticRegression(), np.arange(200) % 3, "3 classes.*SoftmaxRegression"),
        (mm.LogisticRegression(mm.LaplacePrior(1)), y, "LinearRegression only.*GaussianPrior"),
        (mm.SoftmaxRegression(optimizer=mm.IRLS()), y, "not offered.*Newton"),
        (mm.LogisticRegression(optimizer="newton"), y, r"must be Newton\(\)"),
        (mm.LinearRegression(prior=1.0), y, r"GaussianPrior\(1\)"),
        (mm.LinearRegression(noise_sd=0), y, "noise_sd must be positive"),
        (mm.LinearRegression(), ["a", "b"] * 100, "y must be numeric"),
    ],
)
def test_bad_requests(estimator, target, cause):
    with pytest.raises(ValueError, match=cause):
        estimator.fit(X, target)


def test_an_identifier_as_the_target_is_refused():
    with pytest.raises(ValueError, match="6,000 classes"):
        mm.SoftmaxRegression().fit(np.zeros((6000, 1)), np.arange(6000))

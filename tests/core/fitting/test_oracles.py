"""Agreement with statsmodels, and with scikit-learn through the documented conversions."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn import linear_model
from sklearn.datasets import load_diabetes, load_iris

import mlmap_core as mm

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
ANES = sm.datasets.anes96.load_pandas()


def assert_agrees(ours, theirs):
    table = ours.summary()
    assert_allclose(table.estimate, np.ravel(theirs.params.T), rtol=1e-6)
    assert_allclose(table.stderr, np.ravel(theirs.bse.T), rtol=1e-6)
    assert_allclose(ours.log_likelihood_, theirs.llf, rtol=1e-9)


def design(X, intercept):
    return sm.add_constant(X) if intercept else X


@pytest.mark.parametrize("intercept", [True, False])
def test_longley(intercept):
    data = sm.datasets.longley.load_pandas()
    ours = mm.LinearRegression(fit_intercept=intercept).fit(data.exog, data.endog)
    theirs = sm.OLS(data.endog, design(data.exog, intercept)).fit()
    assert_agrees(ours, theirs)
    assert_allclose(ours.noise_sd_**2, theirs.ssr / 16)
    assert_allclose(ours.predict(data.exog), theirs.predict())
    assert list(ours.summary().index) == ["intercept"] * intercept + list(data.exog)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("optimizer", [None, mm.Newton(damped=False), mm.IRLS()])
def test_anes_vote(intercept, optimizer):
    ours = mm.LogisticRegression(None, optimizer, intercept).fit(ANES.exog, ANES.data.vote)
    theirs = sm.Logit(ANES.data.vote, design(ANES.exog, intercept)).fit(disp=False)
    assert_agrees(ours, theirs)
    assert_allclose(ours.predict_proba(ANES.exog)[:, 1], theirs.predict())


@pytest.mark.parametrize("intercept", [True, False])
def test_anes_seven_parties(intercept):
    ours = mm.SoftmaxRegression(fit_intercept=intercept).fit(ANES.exog, ANES.endog)
    theirs = sm.MNLogit(ANES.endog, design(ANES.exog, intercept)).fit(disp=False)
    assert_agrees(ours, theirs)
    P = theirs.predict()
    assert_allclose(ours.predict_proba(ANES.exog), P)
    assert ours.coef_.shape == (7, 5)
    assert_allclose(np.c_[ours.coef_, ours.intercept_].sum(axis=0), 0, atol=1e-12)
    assert_allclose(ours.summary().estimate[3, "age"], theirs.params.loc["age"].iloc[2])
    coef, bias = ours.relative_to(2)
    assert_allclose(ANES.exog @ coef.T + bias, np.log(np.delete(P, 2, 1) / P[:, [2]]), atol=1e-8)


def test_penguin_sex_from_mass():
    penguins = mm.datasets.penguins().dropna()
    model = mm.LogisticRegression().fit(penguins[["body_mass_g"]] / 1000, penguins.sex)
    assert model.summary().estimate.round(6).tolist() == [-5.162542, 1.239819]


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("scale", [0.1, 3])
@pytest.mark.parametrize(
    ("model", "classes", "factor"),
    [(mm.LogisticRegression, 2, 1), (mm.SoftmaxRegression, 2, 2), (mm.SoftmaxRegression, 3, 1)],
)
def test_gaussian_prior_is_c(model, classes, factor, scale, intercept):
    X, y = load_iris(return_X_y=True)
    y = np.minimum(y, classes - 1)
    ours = model(mm.GaussianPrior(scale), fit_intercept=intercept).fit(X, y)
    theirs = linear_model.LogisticRegression(
        C=factor * scale**2, fit_intercept=intercept, solver="newton-cholesky", tol=1e-12
    ).fit(X, y)
    coef = ours.relative_to(0)[0] if factor == 2 else ours.coef_
    assert_allclose(coef, theirs.coef_, rtol=1e-6)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-8)
    assert_allclose(ours.log_likelihood_, theirs.predict_log_proba(X)[np.arange(150), y].sum())


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("noise_sd", [None, 30])
def test_ridge_and_lasso(noise_sd, intercept):
    X, y = load_diabetes(return_X_y=True, scaled=False)
    sd = noise_sd or np.sqrt(sm.OLS(y, design(X, intercept)).fit().ssr / len(y))
    exactly = {"fit_intercept": intercept, "tol": 1e-14, "max_iter": 10**6}
    for prior, theirs in (
        (mm.GaussianPrior(2), linear_model.Ridge(sd**2 / 2**2, **exactly)),
        (mm.LaplacePrior(0.5), linear_model.Lasso(sd**2 / (len(y) * 0.5), **exactly)),
    ):
        ours = mm.LinearRegression(prior, noise_sd, intercept).fit(X, y)
        assert_allclose(ours.coef_, theirs.fit(X, y).coef_, rtol=1e-6)
        assert_allclose(ours.intercept_, theirs.intercept_, rtol=1e-6)
        assert_allclose(ours.noise_sd_, sd)
        assert ours.summary().stderr.isna().all() == isinstance(prior, mm.LaplacePrior)


def test_stderr_under_a_prior_is_the_laplace_approximation():
    X, y, prior = sm.add_constant(ANES.exog).to_numpy(), ANES.data.vote, mm.GaussianPrior(0.05)
    precision = np.diag([0] + [400] * 5)
    table = mm.LogisticRegression(prior).fit(ANES.exog, y).summary()
    H = precision - sm.Logit(y, X).hessian(table.estimate)
    assert_allclose(table.stderr**2, np.diag(np.linalg.inv(H)))
    table = mm.LinearRegression(prior, noise_sd=2).fit(ANES.exog, y).summary()
    assert_allclose(table.stderr**2, np.diag(np.linalg.inv(precision + X.T @ X / 4)))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("scale", [None, 0.3, 5])
def test_two_class_softmax_is_logistic(seed, scale):
    random = np.random.default_rng(seed)
    X = random.normal(size=(60, 3))
    y = X[:, 0] + random.logistic(size=60) > 0
    softmax = mm.SoftmaxRegression(scale and mm.GaussianPrior(scale)).fit(X, y)
    logistic = mm.LogisticRegression(scale and mm.GaussianPrior(np.sqrt(2) * scale)).fit(X, y)
    assert_allclose(softmax.summary(), logistic.summary())


@pytest.mark.parametrize(
    "model", [mm.LinearRegression, mm.LogisticRegression, mm.SoftmaxRegression]
)
def test_a_flat_prior_gives_the_mle(model):
    y = ANES.data.vote if model is mm.LogisticRegression else ANES.endog
    flat, mle = model(mm.GaussianPrior(1e7)).fit(ANES.exog, y), model().fit(ANES.exog, y)
    assert_allclose(flat.summary().estimate, mle.summary().estimate)

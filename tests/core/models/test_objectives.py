import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats
from sklearn.linear_model import Lasso, Ridge

from mlmap_core import GaussianPrior
from mlmap_core.models import linear, logistic, softmax
from mlmap_core.models.lasso import coordinate_descent, soft_threshold
from mlmap_core.models.objective import with_ones

pytestmark = pytest.mark.filterwarnings("error")
MODELS = {"linear": linear, "logistic": logistic, "softmax": softmax}


def problem(name, seed=0, prior=None, n=12):
    random = np.random.default_rng(seed)
    X = with_ones(random.normal(size=(n, 2)))
    if name == "linear":
        objective = linear.objective(X, random.normal(size=n), prior, noise_sd=0.7)
    else:
        labels = np.arange(n) % (2 if name == "logistic" else 4)
        objective = MODELS[name].objective(X, labels, prior)
    return objective, random.normal(size=objective.shape)


def differences(function, w, h=1e-5):
    nudges = h * np.eye(w.size).reshape(-1, *w.shape)
    return np.array([np.ravel(function(w + e) - function(w - e)) / (2 * h) for e in nudges])


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("prior", [None, GaussianPrior(0.6)])
@pytest.mark.parametrize("n", [1, 7, 30, 5000])
def test_derivatives_match_finite_differences(name, prior, n):
    objective, somewhere = problem(name, n, prior, n)
    for w in (somewhere, 0 * somewhere):
        slopes = differences(objective.loss, w).reshape(w.shape)
        assert_allclose(objective.gradient(w), slopes, atol=1e-7 * n)
        assert_allclose(objective.hessian(w), differences(objective.gradient, w), atol=1e-7 * n)


def test_losses_are_negative_log_likelihoods():
    J, w = problem("linear")
    assert_allclose(J.loss(w), -stats.norm.logpdf(J.y, J.X @ w, 0.7).sum())
    J, w = problem("logistic")
    assert_allclose(J.loss(w), -stats.bernoulli.logpmf(J.y, special.expit(J.X @ w)).sum())
    J, W = problem("softmax")
    assert_allclose(
        J.loss(W), -stats.multinomial.logpmf(J.y, 1, special.softmax(J.X @ W.T, 1)).sum()
    )


@pytest.mark.parametrize("name", MODELS)
def test_the_prior_spares_the_intercept(name):
    (plain, w), (with_prior, _) = problem(name), problem(name, prior=GaussianPrior(2))
    assert_allclose(with_prior.loss(w) - plain.loss(w), np.sum(w[..., 1:] ** 2) / 8)


@pytest.mark.parametrize("name", ["linear", "logistic"])
def test_a_grid_of_weights_is_evaluated_at_once(name):
    objective, _ = problem(name, prior=GaussianPrior(2))
    grid = np.random.default_rng(1).normal(size=(4, 5, 3))
    assert_allclose(objective.loss(grid), np.apply_along_axis(objective.loss, -1, grid))


@pytest.mark.parametrize("name", MODELS)
def test_batch_gradients_average_to_the_gradient(name):
    objective, w = problem(name, prior=GaussianPrior(2))
    batches = [objective.gradient(w, rows) for rows in np.arange(12).reshape(4, 3)]
    assert_allclose(np.mean(batches, axis=0), objective.gradient(w))


@pytest.mark.parametrize("seed", range(5))
def test_softmax_loss_ignores_a_shift_of_all_rows(seed):
    objective, W = problem("softmax", seed)
    assert_allclose(objective.loss(W + 100 * W[0]), objective.loss(W))


def test_scores_of_2000_stay_finite_and_exact():
    X, y = np.array([[1.0], [-1.0], [1.0]]), np.array([0, 1, 1])
    for J, w, slope in (
        (logistic.objective(X, y), np.array([2000.0]), [2]),
        (softmax.objective(X, y), np.array([[0], [2000.0]]), [[-2], [2]]),
    ):
        assert J.loss(w) == 4000
        assert_allclose(J.gradient(w), slope)
        assert_allclose(J.hessian(w), 0)


@pytest.mark.parametrize(("n", "d"), [(40, 5), (8, 15)])
@pytest.mark.parametrize("strength", [0.05, 3, 1000])
def test_ridge_and_lasso_agree_with_scikit_learn(n, d, strength):
    random = np.random.default_rng(0)
    features = random.normal(size=(n, d)) + 2 * random.normal(size=(n, 1)) + 5
    y = features[:, 0] - 2 * features[:, 1] + random.normal(size=n)
    for ours, theirs in (
        (linear.ridge, Ridge(strength)),
        (lasso, Lasso(strength / n, tol=1e-13, max_iter=10**6)),
    ):
        w = ours(with_ones(features), y, strength)
        theirs.fit(features, y)
        assert_allclose(w, np.append(theirs.intercept_, theirs.coef_), atol=1e-7)
        assert ((w[1:] == 0) == (theirs.coef_ == 0)).all()


@pytest.mark.parametrize("strength", [1e-6, 1e-3, 0.1])
def test_lasso_is_quick_on_nearly_collinear_columns(strength):
    x = np.linspace(0, 1, 30)
    X, y = np.vander(x, 10, increasing=True), np.sin(6 * x)
    X = X[:, 1:] - X[:, 1:].mean(axis=0)
    w, converged = coordinate_descent(X, y, strength, max_sweeps=100)
    pull = X.T @ (y - X @ w)
    assert converged
    assert_allclose(pull[w != 0], strength * np.sign(w[w != 0]), rtol=1e-4)
    assert np.abs(pull).max() <= strength * (1 + 1e-4)


def lasso(X, y, strength):
    means = X[:, 1:].mean(axis=0)
    w, _ = coordinate_descent(X[:, 1:] - means, y - y.mean(), strength)
    return np.append(y.mean() - means @ w, w)


def test_soft_threshold():
    assert soft_threshold(np.array([-3, -1, 0.5, 2.5]), 1).tolist() == [-2, 0, 0, 1.5]

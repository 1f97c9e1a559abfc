from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize

from mlmap_core import IRLS, SGD, GaussianPrior, GradientDescent, Newton
from mlmap_core.models import linear, logistic, softmax
from mlmap_core.models.objective import with_ones
from mlmap_core.models.optimizers import minimize

pytestmark = pytest.mark.filterwarnings("error")
TWO_POINTS = logistic.objective(np.ones((2, 1)), [0, 1], intercept=False)


def problem(model=logistic, prior=None, seed=0):
    random = np.random.default_rng(seed)
    X = with_ones(random.normal(size=(80, 2)))
    y = X @ [0.3, 1, -1] + random.logistic(size=80)
    targets = {linear: y, logistic: y > 0, softmax: np.digitize(y, [-1, 1])}
    return model.objective(X, targets[model], prior)


@pytest.mark.parametrize("model", [linear, logistic, softmax])
@pytest.mark.parametrize("prior", [None, GaussianPrior(0.5)])
def test_every_optimizer_finds_the_minimum(model, prior):
    J = problem(model, prior)
    best = optimize.minimize(lambda w: J.loss(w.reshape(J.shape)), np.zeros(J.shape).ravel()).fun
    for optimizer in [Newton(), Newton(False), GradientDescent(1)] + [IRLS()] * (model != softmax):
        path = minimize(J, optimizer)
        assert path.stop_reason == "converged"
        assert_allclose(path.losses[-1], best, rtol=1e-9)
        assert_allclose(path.losses, [J.loss(w) for w in path.weights])
        assert not path.weights[0].any()
    noisy = minimize(J, SGD(0.05, max_steps=600))
    assert noisy.stop_reason == "max_steps"
    assert best < noisy.losses[-1] < 1.01 * best


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("prior", [None, GaussianPrior(0.5)])
def test_irls_is_undamped_newton_step_by_step(seed, prior):
    J, start = problem(logistic, prior, seed), np.random.default_rng(seed).normal(size=3) / 4
    newton, irls = minimize(J, Newton(False, start=start)), minimize(J, IRLS(start=start))
    assert_allclose(irls.weights, newton.weights, atol=1e-10)
    assert_allclose(irls.weights[1], start - np.linalg.solve(J.hessian(start), J.gradient(start)))


def test_a_descent_step_divides_by_n():
    J, start = problem(prior=GaussianPrior(1)), np.array([1.0, 2, 3])
    path = minimize(J, GradientDescent(0.3, start=start, max_steps=1))
    assert_allclose(path.weights, [start, start - 0.3 * J.gradient(start) / 80])
    assert path.stop_reason == "max_steps"


def test_sgd_is_seeded_and_sees_each_point_once_a_pass():
    J, seen = problem(), []

    def watching(w, X, y):
        seen.extend(X[:, 1])
        return logistic.gradient(w, X, y)

    optimizer = SGD(0.1, batch_size=32, max_steps=5)
    path = minimize(replace(J, data_gradient=watching), optimizer)
    assert sorted(seen[:80]) == sorted(seen[80:160]) == sorted(J.X[:, 1])
    assert len(path.weights) == 6
    assert_array_equal(path.weights, minimize(J, optimizer).weights)
    assert not np.allclose(path.weights, minimize(J, replace(optimizer, seed=1)).weights)


def test_sgd_on_whole_batches_is_gradient_descent():
    J = problem(prior=GaussianPrior(1))
    assert_allclose(
        minimize(J, SGD(0.5, batch_size=1000, max_steps=9)).weights,
        minimize(J, GradientDescent(0.5, max_steps=9)).weights,
    )


@pytest.mark.parametrize(
    ("start", "reason"), [(2.17, "converged"), (2.18, "diverged"), (2000, "diverged")]
)
def test_undamped_newton_needs_a_close_start(start, reason):
    assert minimize(TWO_POINTS, Newton(False, start=[start])).stop_reason == reason
    assert minimize(TWO_POINTS, IRLS(start=[start])).stop_reason == reason


@pytest.mark.parametrize("model", [logistic, softmax])
@pytest.mark.parametrize("distance", [3, 30, 2000])
def test_damped_newton_comes_down_from_anywhere(model, distance):
    J = problem(model)
    path = minimize(J, Newton(start=distance * np.random.default_rng(1).normal(size=J.shape)))
    assert path.stop_reason == "converged"
    assert np.diff(path.losses).max() < 1e-10
    assert_allclose(path.weights[-1], minimize(J, Newton()).weights[-1], atol=1e-8)


@pytest.mark.parametrize(
    ("rate", "start", "reason"),
    [(7.5, 1, "max_steps"), (10, 0.1, "diverged"), (10, 5, "diverged"), (1000, 1, "diverged")],
)
def test_a_bounce_has_diverged_unless_it_dies_down(rate, start, reason):
    path = minimize(TWO_POINTS, GradientDescent(rate, start=[start], max_steps=60))
    assert (path.stop_reason, len(path.losses)) == (reason, 61)


def test_a_flipped_gradient_is_followed_all_the_way_up():
    J = replace(problem(), data_gradient=lambda w, X, y: -logistic.gradient(w, X, y))
    path = minimize(J, GradientDescent(0.5, max_steps=50))
    assert (path.stop_reason, len(path.losses)) == ("diverged", 51)
    assert (np.diff(path.losses) > 0).all()


@pytest.mark.parametrize(
    ("J", "optimizer"),
    [
        (problem(linear), GradientDescent(3)),
        (problem(linear), GradientDescent(1e300)),
        (problem(linear), SGD(3)),
        (problem(), SGD(100, max_steps=100)),
        (problem(prior=GaussianPrior(0.01)), GradientDescent(1)),
        (replace(problem(), data_gradient=lambda w, X, y: w * np.nan), GradientDescent(1)),
    ],
)
def test_divergence_is_a_stop_reason_and_not_nan(J, optimizer):
    path = minimize(J, optimizer)
    assert path.stop_reason == "diverged"
    assert np.isfinite(path.weights).all() and np.isfinite(path.losses).all()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: GradientDescent(0), "learning_rate must be positive"),
        (lambda: SGD(1, batch_size=0), "batch_size"),
        (lambda: Newton(max_steps=2.5), "max_steps"),
        (lambda: minimize(problem(), Newton(start=[0, 0])), r"start has shape \(2,\)"),
        (lambda: minimize(problem(softmax), IRLS()), r"not offered.*Newton\(damped=False\)"),
        (lambda: logistic.objective(np.ones((2, 1)), [-1, 1]), "0 or 1"),
        (lambda: softmax.objective(np.ones((2, 1)), [-1, 1]), "0 to K"),
        (lambda: minimize(replace(problem(), data_gradient=lambda *_: 0), SGD(1)), "has shape"),
    ],
)
def test_errors_name_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()

"""The keys of lesson 07's derivations and drills, against SymPy and numerical derivatives."""

import numpy as np
from scipy import stats
from scipy.optimize import approx_fprime
from scipy.special import expit
from sympy import exp, log, symbols
from sympy.stats import Normal, density

from mlmap_core.practice import Derivation, Drill
from mlmap_core.practice.catalog import find
from tests.course.oracles import assert_answers, assert_lines, sigmoid, summed

eta, w, m, b, n, x_i, y_i, ybar = symbols("eta w m b n x_i y_i ybar", real=True)
tau = symbols("tau", positive=True)
ONE_POINT = -y_i * log(sigmoid(w * x_i)) - (1 - y_i) * log(1 - sigmoid(w * x_i))


def test_the_gradient_with_a_prior():
    prior = -log(density(Normal("w", m, tau))(w))
    slope = summed(ONE_POINT.diff(w).simplify()) + prior.diff(w)
    assert_lines(find(Derivation, "gradient_with_prior"), prior, slope, w - eta * slope / n)


def test_the_curvature():
    curvature = ONE_POINT.diff(w, 2).simplify()
    assert curvature.is_nonnegative
    assert_lines(find(Derivation, "logistic_curvature"), summed(curvature), "It is never negative")


def test_newton_for_counts():
    J = -n * log(exp(b) ** ybar * exp(-exp(b)))
    assert_lines(
        find(Derivation, "newton_for_counts"),
        J,
        J.diff(b),
        J.diff(b, 2),
        b - J.diff(b) / J.diff(b, 2),
    )


def test_newton_for_all_heads():
    J = -log(sigmoid(b) ** n)
    assert_lines(
        find(Derivation, "newton_for_all_heads"),
        J,
        J.diff(b),
        (b - J.diff(b) / J.diff(b, 2)).simplify(),
    )


def loss(weights, X, y):
    return -np.log(np.abs(1 - np.array(y) - expit(np.array(X) @ weights))).sum()


def test_the_drill_on_descent():
    def work(w, eta, x, y):
        (slope,) = approx_fprime([w], loss, 1e-7, np.c_[x], y)
        return slope, w - eta * slope / len(x)

    assert_answers(find(Drill, "descent_by_hand"), work, tolerance=0.01)


def test_the_drill_on_sgd():
    def work(b, w, x, y, eta):
        return expit(b + w * x), *([b, w] - eta * approx_fprime([b, w], loss, 1e-7, [[1, x]], [y]))

    assert_answers(find(Drill, "sgd_by_hand"), work)


def test_the_drill_on_newton():
    def work(n, heads, b):
        low, here, high = -stats.binom.logpmf(heads, n, expit(b + np.array([-1e-3, 0, 1e-3])))
        slope, curvature = (high - low) / 2e-3, (high - 2 * here + low) / 1e-6
        return slope, curvature, b - slope / curvature

    assert_answers(find(Drill, "newton_by_hand"), work, tolerance=0.005)

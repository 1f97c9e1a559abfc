"""The keys of lesson 11's derivations and drills, against SymPy and numerical maximization."""

import numpy as np
import pytest
from scipy import optimize, stats
from statsmodels.tools.eval_measures import aic
from sympy import Symbol, exp, expand_log, log, solve, symbols

from mlmap_core.practice import Derivation, Drill
from mlmap_core.practice.catalog import find
from tests.course.oracles import assert_answers, assert_lines, summed

b, w, x_i = symbols("b w x_i", real=True)
mu, a, s, y, n, theta, y_i, t_i = symbols("mu a s y n theta y_i t_i", positive=True)

SAMPLES = [np.random.default_rng(size).uniform(1, 9, size) for size in (2, 3, 8)]


def test_the_gradient_of_a_poisson_regression():
    mean = t_i * exp(b + w * x_i)
    term = expand_log(log(mean**y_i * exp(-mean)))
    lines = (summed(each) for each in (term, term.diff(b), term.diff(w)))
    assert_lines(find(Derivation, "poisson_regression_gradient"), *lines)


def test_censored_lifetimes():
    lasting, d_i = exp(-y_i / mu), Symbol("d_i")
    term = expand_log(d_i * log(-lasting.diff(y_i)) + (1 - d_i) * log(lasting)).expand()
    total = term.subs({d_i: Symbol("sum(d_i)"), y_i: Symbol("sum(y_i)")})  # it is linear in both
    assert_lines(find(Derivation, "censored_mle"), summed(term), *solve(total.diff(mu), mu))


def test_the_weibull():
    density = -exp(-((y / s) ** a)).diff(y)
    assert_lines(find(Derivation, "weibull_terms"), density, expand_log(log(density)))


def test_the_uniform():
    assert_lines(
        find(Derivation, "uniform_mle"),
        log((1 / theta) ** n),
        "The MLE is the least",
        Symbol("max(y_i)"),
    )
    grid = np.linspace(0.5, 10, 9501)
    for sample in SAMPLES:
        heights = stats.uniform.logpdf(sample[:, None], 0, grid).sum(axis=0)
        assert sample.max() == pytest.approx(grid[heights.argmax()], abs=2e-3)


def test_the_pareto():
    term = expand_log(log(a * theta**a / y_i ** (a + 1)))
    slope = term.diff(a)
    (shape,) = solve(slope.subs(log(y_i), Symbol("mean(log(y_i))")), a)
    assert_lines(
        find(Derivation, "pareto_mle"), summed(term), Symbol("min(y_i)"), summed(slope), shape
    )
    for sample in SAMPLES:
        fitted_shape, _, least = stats.pareto.fit(sample, floc=0)
        ours = shape.subs({theta: sample.min(), Symbol("mean(log(y_i))"): np.log(sample).mean()})
        assert (float(ours), sample.min()) == pytest.approx((fitted_shape, least))


def test_the_drill_on_aic():
    def work(models):
        criteria = [aic(height, None, k) for k, height in models.values()]
        assert criteria[0] != criteria[1]
        return *criteria, "AB"[np.argmin(criteria)]

    assert_answers(find(Drill, "aic_by_hand"), work)


def test_the_drill_on_invariance():
    def peak(ell, high):
        return optimize.fminbound(lambda value: -ell(value), 1e-9, high, xtol=1e-5)

    def work(counts=None, failed=None, working=0, years=0, heads=0, n=0, run=0):
        """Each likelihood is written in the very quantity that is asked for."""
        if counts:

            def ell(mean):
                return sum(counts) * np.log(mean) - len(counts) * mean

            return peak(ell, 9), peak(lambda quiet: ell(-np.log(quiet)), 1)
        if failed:

            def ell(mean):
                return np.log(np.exp(-np.array(failed) / mean) / mean).sum() - working / mean

            return peak(ell, 50), peak(lambda lasts: ell(-years / np.log(lasts)), 1)

        def ell(bias):
            return heads * np.log(bias) + (n - heads) * np.log(1 - bias)

        return peak(lambda o: ell(o / (1 + o)), 50), peak(lambda p: ell(p ** (1 / run)), 1)

    assert_answers(find(Drill, "mle_of_a_function"), work, tolerance=1e-3)

"""The keys of lesson 10's derivations and drills, against SymPy and statsmodels."""

import numpy as np
from scipy.optimize import brentq
from statsmodels.stats.proportion import proportion_confint
from sympy import exp, factorial, log, solve, sqrt, symbols
from sympy.stats import Bernoulli, E, Poisson

from mlmap_core.practice import Derivation, Drill
from mlmap_core.practice.catalog import find
from tests.course.oracles import assert_answers, assert_lines, summed

mu, y, n, ybar, p, c0, c1 = symbols("mu y n ybar p c0 c1", positive=True)


def test_the_information_in_a_toss():
    curvature = -log(mu**y * (1 - mu) ** (1 - y)).diff(mu, 2).simplify()
    assert_lines(
        find(Derivation, "coin_information"), curvature, E(curvature.subs(y, Bernoulli("y", mu)))
    )


def test_the_information_in_a_count():
    term = log(mu**y * exp(-mu) / factorial(y))
    slope, curvature = term.diff(mu).simplify(), -term.diff(mu, 2).simplify()
    (peak,) = solve(slope.subs(y, ybar), mu)
    error = 1 / sqrt(n * curvature.subs({y: ybar, mu: peak}))
    information = E(curvature.subs(y, Poisson("y", mu))).simplify()
    assert_lines(
        find(Derivation, "poisson_information"),
        summed(slope),
        summed(curvature),
        information,
        error,
    )


def test_the_threshold():
    event = Bernoulli("event", p)
    saving = E(c1 * event) - E(c0 * (1 - event))
    assert_lines(find(Derivation, "cost_threshold"), saving, *solve(saving, p))


def test_the_drill_on_intervals():
    def work(heads, n):
        return np.std(np.arange(n) < heads) / np.sqrt(n), *proportion_confint(heads, n)

    assert_answers(find(Drill, "interval_by_hand"), work)


def test_the_drill_on_decisions():
    def work(p, false_alarm, miss):
        def costs(storm):
            return np.array([[false_alarm, 0], [0, miss]]) @ [1 - storm, storm]

        threshold = brentq(lambda storm: np.diff(costs(storm))[0], 0, 1)
        return costs(p)[0], threshold, "AB"[costs(p).argmin()]

    assert_answers(find(Drill, "act_or_wait"), work)

"""The keys of lesson 04's derivations and drills."""

import numpy as np
import sympy
from scipy import stats

from mlmap_course.linear_regression import derivations, drills
from tests.course.oracles import assert_answers, assert_lines, level_at, log_bell, total, v, x, y

DRILLS = {drill.name: drill for drill in drills.DRILLS}
mu, w = sympy.symbols("mu w", real=True)
sigma, variance = sympy.symbols("sigma variance", positive=True)


def test_the_mean_and_the_variance():
    ell = total(log_bell(x, mu, sigma**2))
    mean = level_at(ell, mu)
    spread = level_at(ell.subs({mu: mean, sigma: sympy.sqrt(variance)}), variance)
    assert_lines(derivations.BELL, ell.diff(mu), mean, ell.diff(sigma), spread)


def test_a_line_through_the_origin():
    ell = total(log_bell(y, w * x, sigma**2))
    assert_lines(derivations.THROUGH_THE_ORIGIN, ell, ell.diff(w), level_at(ell, w))


def test_unequal_variances():
    ell = total(log_bell(y, w * x, v))
    assert_lines(derivations.UNEQUAL_NOISE, ell, ell.diff(w), level_at(ell, w))


def test_the_likelihood_of_a_line():
    def work_out(x, y, w, b, sd):
        means = np.polyval([w, b], x)
        return np.linalg.norm(y - means) ** 2, stats.norm.logpdf(y, means, sd).sum()

    assert_answers(DRILLS["residual_likelihood"], work_out)


def test_the_line_through_three_points():
    assert_answers(DRILLS["line_through_three"], lambda x, y: np.polyfit(x, y, 1))

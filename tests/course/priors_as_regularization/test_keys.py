"""The keys of lesson 05's derivations and drills."""

import numpy as np
import sympy
from scipy import optimize

from mlmap_course.priors_as_regularization import derivations, drills
from tests.course.oracles import assert_answers, assert_lines, level_at, log_bell, total, x, y

DRILLS = {drill.name: drill for drill in drills.DRILLS}
w, m, a = sympy.symbols("w m a", real=True)
sigma, tau, strength, t = sympy.symbols("sigma tau lambda t", positive=True)


def lowest(function):
    return optimize.minimize_scalar(function, bounds=(-10, 10), options={"xatol": 1e-7}).x


def test_ridge_with_one_weight():
    loss = total((y - w * x) ** 2) + strength * w**2
    assert_lines(derivations.ONE_WEIGHT, loss.diff(w), level_at(loss, w))


def test_a_prior_off_centre():
    loss = -total(log_bell(y, w * x, sigma**2)) - log_bell(w, m, tau**2)
    assert_lines(derivations.OFF_CENTRE, loss, loss.diff(w), level_at(loss, w))


def test_the_cases_of_the_soft_threshold():
    right, left = ((w - a) ** 2 / 2 + t * size for size in (w, -w))
    between = lowest(lambda w: (w - 0.7) ** 2 / 2 + abs(w))
    lines = right.diff(w), level_at(right, w), level_at(left, w), f"At {between:z.0f},"
    assert abs(between) < 1e-6
    assert_lines(derivations.SOFT_THRESHOLD, *lines)


def test_the_strength_of_the_penalty():
    def strength(sd, scale):
        """What a unit of squared weight costs in J, over what a unit of RSS costs."""
        return (1 / (2 * scale**2)) / (1 / (2 * sd**2))

    def work_out(sd, scale, wanted):
        return strength(sd, scale), optimize.brentq(lambda s: strength(sd, s) - wanted, 0.01, 10)

    assert_answers(DRILLS["penalty_strength"], work_out)


def test_one_shrunken_weight():
    zeros = set()

    def work_out(n, strength, mle):
        feature = np.resize([-1, 1], n)

        def rss(w):
            return np.sum((mle * feature - w * feature) ** 2)

        lasso = lowest(lambda w: rss(w) / 2 + strength * abs(w))
        zeros.add(abs(lasso) < 1e-5)
        return lowest(lambda w: rss(w) + strength * w**2), lasso

    assert_answers(DRILLS["shrunken_weight"], work_out)
    assert zeros == {True, False}

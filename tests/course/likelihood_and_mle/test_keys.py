"""The keys of lesson 01's derivations and drills."""

import numpy as np
import sympy
from scipy import optimize, stats

from mlmap_course.likelihood_and_mle import derivations, drills
from tests.course.oracles import assert_answers, assert_lines, level_at, total, y

mu, heads, tails = sympy.symbols("mu N1 N0", positive=True)
DRILLS = {drill.name: drill for drill in drills.DRILLS}


def test_the_coin():
    ell = sympy.expand_log(sympy.log(mu**heads * (1 - mu) ** tails), force=True)
    assert_lines(derivations.COIN, ell.diff(mu), level_at(ell, mu))


def test_the_geometric():
    ell = total(sympy.log((1 - mu) ** (y - 1) * mu))
    assert_lines(derivations.GEOMETRIC, sympy.exp(ell), ell, ell.diff(mu), level_at(ell, mu))


def test_the_poisson():
    ell = total(sympy.log(mu**y * sympy.exp(-mu) / sympy.factorial(y)))
    assert_lines(derivations.POISSON, ell, ell.diff(mu), level_at(ell, mu), ell.diff(mu, 2))


def test_the_mle_from_counts():
    def work_out(heads, tails):
        def loss(mu):
            return -np.log(mu**heads * (1 - mu) ** tails)

        slope = (loss(0.5 - 1e-6) - loss(0.5 + 1e-6)) / 2e-6
        return slope, optimize.minimize_scalar(loss, bounds=(0, 1)).x

    assert_answers(DRILLS["mle_from_counts"], work_out)


def test_the_likelihood_ratio():
    def work_out(heads, tails, mu):
        bent, fair = stats.binom.pmf(heads, heads + tails, [mu, 0.5])
        return [bent / fair]

    assert_answers(DRILLS["likelihood_ratio"], work_out)

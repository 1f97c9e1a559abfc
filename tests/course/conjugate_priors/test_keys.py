"""The keys of lesson 03's derivations and drills."""

import numpy as np
import sympy
from scipy import stats

from mlmap_course.conjugate_priors import derivations, drills
from tests.course.oracles import assert_answers, assert_lines, level_at, log_bell, total, x, y

DRILLS = {drill.name: drill for drill in drills.DRILLS}
MU = np.linspace(0, 1, 10_001)
mu = sympy.Symbol("mu", positive=True)


def test_three_shares():
    first, second, *counts = sympy.symbols("mu1 mu2 N1 N2 N3", positive=True)
    shares = first, second, 1 - first - second
    ell = sum(count * sympy.log(share) for count, share in zip(counts, shares, strict=True))
    (peak,) = sympy.solve([ell.diff(first), ell.diff(second)], [first, second], dict=True)
    assert_lines(derivations.THREE_SHARES, ell.diff(first), peak[first])


def test_two_bells():
    m, tau, sigma = sympy.symbols("m tau sigma", positive=True)
    logarithm = total(log_bell(x, mu, sigma**2)) + log_bell(mu, m, tau**2)
    assert_lines(derivations.TWO_BELLS, -logarithm.diff(mu, 2), level_at(logarithm, mu))


def test_the_gamma_poisson_posterior():
    alpha, beta = sympy.symbols("alpha beta", positive=True)
    prior = mu ** (alpha - 1) * sympy.exp(-beta * mu)
    logarithm = total(sympy.log(mu**y * sympy.exp(-mu))) + sympy.log(prior)
    # For a Gamma(a, b) density, mu times the slope of the logarithm is a - 1 - b mu.
    line = sympy.expand(sympy.simplify(mu * logarithm.diff(mu)))
    numbers = line.coeff(mu, 0) + 1, -line.coeff(mu, 1)
    assert_lines(derivations.GAMMA_POISSON, sympy.exp(logarithm), *numbers)


def test_the_beta_update():
    def work_out(heads, tails, alpha, beta):
        product = MU**heads * (1 - MU) ** tails * MU ** (alpha - 1) * (1 - MU) ** (beta - 1)
        mean = np.average(MU, weights=product)
        strength = mean * (1 - mean) / np.average((MU - mean) ** 2, weights=product) - 1
        return mean * strength, (1 - mean) * strength, mean

    assert_answers(DRILLS["beta_update"], work_out)


def test_smoothed_counts():
    def work_out(counts, alpha, word):
        # At the peak the other words divide what is left in fixed shares, so they act as one.
        exponents = np.add(counts, alpha - 1)
        product = MU ** exponents[word] * (1 - MU) ** np.delete(exponents, word).sum()
        return MU[product.argmax()], stats.dirichlet.mean(exponents + 1)[word]

    assert_answers(DRILLS["smoothed_counts"], work_out)

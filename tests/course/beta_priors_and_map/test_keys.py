"""The keys of lesson 02's derivations and drills."""

import numpy as np
import sympy
from scipy import stats

from mlmap_course.beta_priors_and_map import derivations, drills
from tests.course.oracles import assert_answers, assert_lines, level_at, total, y

DRILLS = {drill.name: drill for drill in drills.DRILLS}
MU = np.linspace(0, 1, 10_001)


def test_the_beta_map():
    mu, heads, tails, alpha, beta = sympy.symbols("mu N1 N0 alpha beta", positive=True)
    product = mu**heads * (1 - mu) ** tails * mu ** (alpha - 1) * (1 - mu) ** (beta - 1)
    logarithm = sympy.expand_log(sympy.log(product), force=True)
    assert_lines(derivations.BETA, logarithm.diff(mu), level_at(logarithm, mu))


def test_the_exponential_map():
    rho = sympy.Symbol("rho", positive=True)
    logarithm = total(sympy.log(rho * sympy.exp(-rho * y))) + sympy.log(2 * rho)
    rates = MU[1:] * 3
    likelihood = stats.expon.pdf([[0.5], [1]], scale=1 / rates).prod(axis=0)
    best = rates[np.argmax(likelihood * stats.beta.pdf(rates, 2, 1))]
    lines = logarithm, logarithm.diff(rho), level_at(logarithm, rho)
    assert_lines(derivations.EXPONENTIAL, *lines, f"{best:.3g},")


def test_the_map_and_the_mean():
    def work_out(heads, tails, alpha, beta):
        product = MU**heads * (1 - MU) ** tails * MU ** (alpha - 1) * (1 - MU) ** (beta - 1)
        return MU[product.argmax()], np.average(MU, weights=product)

    assert_answers(DRILLS["map_and_mean"], work_out)


def test_a_prior_on_three_values():
    agrees_with_the_mle = set()

    def work_out(heads, tails, biases, prior):
        likelihood = stats.binom.pmf(heads, heads + tails, biases)
        posterior = likelihood * prior / (likelihood @ prior)
        agrees_with_the_mle.add(posterior.argmax() == likelihood.argmax())
        return biases[posterior.argmax()], posterior.max()

    assert_answers(DRILLS["three_suspects"], work_out)
    assert agrees_with_the_mle == {True, False}

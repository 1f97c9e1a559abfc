"""The keys of lesson 06's derivations and drills, against SymPy and statsmodels."""

import numpy as np
import statsmodels.api as sm
from scipy.special import expit, logit
from sympy import exp, log, solve, symbols

from mlmap_core.practice import Derivation, Drill
from mlmap_core.practice.catalog import find
from tests.course.oracles import assert_answers, assert_lines, sigmoid, summed

z, mu, w, b, x, y, x_i, y_i, s_i, z_i = symbols("z mu w b x y x_i y_i s_i z_i")


def bernoulli(label, bias):
    return label * log(bias) + (1 - label) * log(1 - bias)


def test_the_slope_of_the_sigmoid():
    (inverse,) = solve(sigmoid(z) - mu, z)
    assert_lines(
        find(Derivation, "sigmoid_slope"), sigmoid(z).diff(z), sigmoid(z).diff(z).subs(z, inverse)
    )


def test_the_gradient_for_one_weight():
    bias = sigmoid(b + w * x)
    by_mu, by_w = bernoulli(y, mu).diff(mu), bernoulli(y, bias).diff(w)
    assert_lines(find(Derivation, "one_weight_gradient"), by_mu, bias.diff(w), by_w)


def test_the_gradient_for_signs_is_that_for_zeros_and_ones():
    loss = -bernoulli((s_i + 1) / 2, sigmoid(z_i))
    assert_lines(
        find(Derivation, "plus_minus_gradient"),
        loss.diff(z_i),
        summed(loss.subs(z_i, w * x_i).diff(w)),
    )


def test_the_gradient_for_doses():
    bias = 1 - exp(-w * x_i)
    term = bernoulli(y_i, bias)
    assert_lines(
        find(Derivation, "dose_gradient"), summed(term), bias.diff(w), summed(term.diff(w))
    )


def test_the_drill_on_odds():
    def work(mu, factor, units):
        return np.exp(logit(mu)), logit(mu), expit(logit(mu) + units * np.log(factor))

    assert_answers(find(Drill, "odds_and_log_odds"), work)


def test_the_drill_on_the_loss():
    def work(b, w, x, y):
        terms = sm.Logit(y, sm.add_constant(x)).loglikeobs([b, w])
        return *np.exp(terms), -terms.sum()

    assert_answers(find(Drill, "loss_of_two_points"), work)

"""The keys of lesson 12's derivations, drills and exercises."""

import itertools

import numpy as np
import pytest
import sympy
from scipy import optimize, stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.naive_bayes import BernoulliNB

from mlmap_course.generative_classifiers import derivations, drills, practice
from tests.course.oracles import assert_answers, assert_lines, level_at, log_bell

DRILLS = {drill.name: drill for drill in drills.DRILLS}
x, mu1, mu0, pi1, sigma = sympy.symbols("x mu1 mu0 pi1 sigma", positive=True)


def test_the_class_share():
    ones, zeros = sympy.symbols("N1 N0", positive=True)
    logarithm = ones * sympy.log(pi1) + zeros * sympy.log(1 - pi1)
    assert_lines(derivations.SHARE, logarithm, level_at(logarithm, pi1))


def test_the_log_odds_of_naive_bayes():
    one, zero = (mu**x * (1 - mu) ** (1 - x) for mu in (mu1, mu0))
    z = sympy.log(pi1 * one / ((1 - pi1) * zero))
    assert_lines(derivations.LOG_ODDS, z, z.subs(x, 1) - z.subs(x, 0))


def test_two_gaussians():
    z = sympy.log(pi1 / (1 - pi1)) + log_bell(x, mu1, sigma**2) - log_bell(x, mu0, sigma**2)
    assert_lines(derivations.GAUSSIANS, z, z.diff(x), z.subs(x, 0))


def test_classifying_from_a_table():
    def work_out(sizes, counts, has):
        rows = np.vstack([np.arange(n)[:, None] < c for n, c in zip(sizes, counts, strict=True)])
        model = BernoulliNB().fit(rows, np.repeat([0, 1], sizes))
        new = [np.arange(2) == has]
        return [np.exp(model.feature_log_prob_[0, has]), model.predict_proba(new)[0, 0]]

    assert_answers(DRILLS["classify_from_a_table"], work_out, seeds=100)


def test_counting_parameters():
    def work_out(K, d):
        cells = list(itertools.product(range(K), *[(0, 1)] * d))
        return [len(cells) - 1, K * (d + 1) - 1]

    assert_answers(DRILLS["generative_parameters"], work_out, seeds=100)


def test_the_boundary_of_two_gaussians():
    def work_out(mean0, mean1, variance, share):
        def z(x):
            zero, one = stats.norm.logpdf(x, [mean0, mean1], variance**0.5)
            return one - zero + np.log(share / (1 - share))

        return [z(1) - z(0), z(0), optimize.brentq(z, -50, 50)]

    assert_answers(DRILLS["gaussian_boundary"], work_out, seeds=100)


def test_the_spam_filter_is_scikit_learns():
    for spam, other, new in practice.EXERCISES[0].cases:
        model = BernoulliNB().fit([*spam, *other], [1] * len(spam) + [0] * len(other))
        zero, one = model.predict_joint_log_proba([new])[0]
        assert practice.spam_log_odds(spam, other, new) == pytest.approx(one - zero)


def test_the_gaussian_weights_are_scikit_learns():
    for X0, X1 in practice.EXERCISES[1].cases:
        model = LinearDiscriminantAnalysis(solver="lsqr")
        model.fit([*X0, *X1], [0] * len(X0) + [1] * len(X1))
        expected = np.append(model.coef_, model.intercept_)
        assert np.append(*practice.gaussian_weights(X0, X1)) == pytest.approx(expected)

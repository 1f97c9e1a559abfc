"""The keys of lesson 08's derivations and drills, against SymPy and SciPy."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import log_softmax, softmax
from sympy import exp, log, symbols

from mlmap_core.practice import Derivation, Drill
from mlmap_core.practice.catalog import find
from tests.course.oracles import assert_answers, assert_lines

z_A, z_B, z_C, c, u, S = symbols("z_A z_B z_C c u S", real=True)
TOTAL = exp(z_A) + exp(z_B) + exp(z_C)


def test_shifted_scores():
    total = sum(exp(z + c) for z in (z_A, z_B, z_C)).subs(z_C, log(S - exp(z_A) - exp(z_B)))
    total = total.expand().simplify()
    assert_lines(find(Derivation, "shifted_scores"), total, (exp(z_A + c) / total).simplify())


def test_two_classes():
    p = exp(z_A) / (exp(z_A) + exp(z_B))
    assert_lines(
        find(Derivation, "two_class_softmax"), p, p.subs(z_A, u + z_B).expand().factor().simplify()
    )


def test_the_slopes_of_one_points_loss():
    J = -log(exp(z_B) / TOTAL)
    assert_lines(
        find(Derivation, "softmax_slopes"), J, J.diff(z_A).simplify(), J.diff(z_B).simplify()
    )


def test_the_gradient_for_a_shared_weight():
    def loss(w, x, t):
        return np.log(np.exp(w * x).sum(axis=1) / np.exp(w * t)[:, 0])

    derivation = find(Derivation, "shared_weight_gradient")
    for position, target in enumerate(map(derivation.target, (0, 1))):
        for cases in target.cases:
            w, x, t = (cases.drawn[name].reshape(16, -1) for name in ("w", "x_k", "t"))
            slope = (loss(w + 1e-6, x, t) - loss(w - 1e-6, x, t)) / 2e-6
            expected = (loss(w, x, t), slope)[position]
            assert cases.values(target.answer).ravel() == pytest.approx(expected, abs=1e-7)


def test_the_drill_on_the_softmax():
    def work(scores, k, other):
        P = softmax(scores)
        return P[k], np.log(P[k] / P[other])

    assert_answers(find(Drill, "softmax_by_hand"), work)


def test_the_drill_on_the_gradient():
    def work(P, x, true, wrong):
        assert sum(P) == pytest.approx(1)
        start = np.append(np.log(P), np.zeros(3))  # the intercepts, then the weights
        slopes = approx_fprime(start, lambda v: -log_softmax(v[:3] + v[3:] * x)[true])
        return slopes[[true, 3 + true, 3 + wrong]]

    assert_answers(find(Drill, "one_point_gradient"), work)


def test_the_drill_on_free_parameters():
    def work(K, d):
        """The free parameters are the directions in which some difference of scores changes."""
        X = np.random.default_rng(0).normal(size=(d + 1, d + 1))
        differences = np.kron(np.eye(K) - 1 / K, X)
        return differences.shape[1], np.linalg.matrix_rank(differences)

    assert_answers(find(Drill, "free_parameters"), work)

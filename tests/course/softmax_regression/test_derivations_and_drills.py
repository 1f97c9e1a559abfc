"""The keys of lesson 08's derivations and drills, against SymPy and SciPy."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import log_softmax, softmax
from sympy import Function, exp, log, symbols

from mlmap_core.practice import Derivation, Drill
from mlmap_core.practice.catalog import find
from tests.course.oracles import assert_answers, assert_lines, summed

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
    w, t, x_k = symbols("w t x_k", real=True)
    power, total = exp(w * x_k), Function("total")(w)
    J = -log(exp(w * t) / total)
    slope = J.diff(w).simplify().subs(total.diff(w), summed(power.diff(w)))
    lines = (line.subs(total, summed(power)) for line in (J, slope))
    assert_lines(find(Derivation, "shared_weight_gradient"), *lines)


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

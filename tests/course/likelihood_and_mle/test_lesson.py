"""The numbers that lesson 01 and its questions quote, against exact fractions and scipy."""

import itertools
import math
import re
from fractions import Fraction

import numpy as np
import pytest
from scipy import integrate, optimize, stats

from mlmap_core.explore.scene_params import Params
from mlmap_course.likelihood_and_mle import practice as lesson
from mlmap_course.likelihood_and_mle.likelihood import toss

QUESTIONS = {question.name: question for question in lesson.QUESTIONS}


def probability(tosses, mu):
    return math.prod(mu if side else 1 - mu for side in tosses)


def peak(function, high=1):
    return optimize.minimize_scalar(lambda x: -function(x), bounds=(0, high)).x


def explanations(name):
    return " ".join(option.explanation for option in QUESTIONS[name].options)


def test_the_three_suspects():
    poor, fair, bent = (probability([1, 1, 0], Fraction(k, 10)) for k in (2, 5, 8))
    assert round(fair / poor) == round(bent / poor) == 4
    assert f"L(0.8) = {float(bent)}" in QUESTIONS["reading_a_likelihood"].prompt
    assert f"together they have {float(3 * bent)}" in explanations("reading_a_likelihood")


def test_the_warm_up():
    def curve(mu):
        return probability([1, 1, 0], mu)

    assert peak(curve) == pytest.approx(2 / 3, abs=1e-4)
    assert integrate.quad(curve, 0, 1)[0] == pytest.approx(1 / 12)
    top = curve(2 / 3)
    assert f"scores only {top:.3f}" in explanations("reading_a_likelihood")
    assert f"from {top:.3f} to −{-math.log(top):.2f}" in explanations("peak_of_the_log")


def test_three_heads_in_four():
    question = QUESTIONS["three_heads_in_four"]
    best = peak(lambda mu: probability([1, 0, 1, 1], mu))
    assert question.answer == pytest.approx(best, abs=1e-4)
    assert "height" in question.mistakes[probability([1, 0, 1, 1], 0.75)]


def test_both_products_are_below_the_smallest_float(page):
    smallest = Fraction(math.ulp(0))
    assert f"about $10^{{{round(math.log10(smallest))}}}$" in page.prose
    for mu in (Fraction(1, 2), Fraction(3, 5)):
        assert mu**1200 * (1 - mu) ** 800 < smallest / 2
        log = 1200 * math.log(mu) + 800 * math.log(1 - mu)
        assert f"μ = {float(mu)}:  product 0.0   sum of logs {log:.1f}" in page.printed


def test_the_true_bias_scores_far_below_zero(page):
    assert f"0.5 = {stats.bernoulli.logpmf([0, 1] * 50, 0.5).sum():.1f}$" in page.prose


def test_six_hundred_heads_against_six(page):
    ten = [1] * 6 + [0] * 4
    ratio = probability(ten, Fraction(3, 5)) / probability(ten, Fraction(1, 2))
    assert f"a factor of {float(ratio):.2f}" in explanations("six_or_six_hundred")
    assert f"only {float(ratio):.2f} times as probable" in page.prose
    assert f"more than {ratio**100 // 10**8}00 million times as probable" in page.prose


def test_the_standard_errors(page):
    def scatter(n):
        return stats.binom(n, 0.6).std() / n

    assert f"{scatter(10):.3f}$ after 10 tosses, and {scatter(1000):.3f} after" in page.prose
    assert scatter(QUESTIONS["halve_the_scatter"].answer) == pytest.approx(scatter(10) / 2)


def test_four_of_a_kind_come_once_in_eight_tries(page):
    same = [len(set(tosses)) == 1 for tosses in itertools.product("HT", repeat=4)]
    words = ["one", "two", "three", "four", "five", "six", "seven", "eight"]
    assert f"in one try out of {words[len(same) // sum(same) - 1]}" in page.prose


def test_the_buttons_toss_a_coin_of_the_stated_bias(page):
    counts = toss(100_000, Params({"heads": 0, "tails": 0, "seed": 0}))
    assert f"toss a coin whose bias is {round(counts['heads'] / 100_000, 2)}." in page.prose


def test_the_share_of_heavy_birds_does_not_move_the_peak(page):
    def likelihood(mu, heavy):
        return heavy * mu * (1 - heavy) * mu * heavy * (1 - mu)

    assert rf"is ${likelihood(0.5, 0.4) / 0.5**3:.3f}\,\mu^2(1-\mu)$" in page.prose
    assert peak(lambda mu: likelihood(mu, 0.9)) == pytest.approx(2 / 3, abs=1e-4)


def test_the_reference_log_likelihood():
    for mu, heads, tails in lesson.EXERCISES[0].cases:
        expected = stats.bernoulli.logpmf([1] * heads + [0] * tails, mu).sum()
        assert lesson.coin_log_likelihood(mu, heads, tails) == pytest.approx(expected)


def test_the_reference_poisson_mle():
    counts = np.array([0, 3, 0, 0, 4, 2])
    best = peak(lambda rate: stats.poisson.logpmf(counts, rate).sum(), high=10)
    assert lesson.poisson_mle(counts) == pytest.approx(best, abs=1e-4)


@pytest.mark.parametrize(
    ("question", "telltale"),
    [
        ("reading_a_likelihood", "not the probability|likelihood is not|they are not"),
        ("peak_of_the_log", "higher one|same peak"),
        ("four_heads", "impossible|overfit|fail"),
    ],
)
def test_no_prediction_is_given_away(question, telltale, in_sight):
    assert not re.findall(telltale, in_sight(question))

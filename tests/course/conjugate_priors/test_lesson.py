"""The numbers that lesson 03 and its questions quote, against scipy and brute force."""

import re
from fractions import Fraction

import numpy as np
import pytest
from scipy import optimize, special, stats

from mlmap_core import explore
from mlmap_course.conjugate_priors import practice as lesson
from tools.replay import replay

QUESTIONS = {question.name: question for question in lesson.QUESTIONS}
MU = np.linspace(0, 1, 20_001)


def normalized(density, grid):
    return density / np.trapezoid(density, grid)


def posterior_mean(alpha, beta, heads, tails):
    """By Bayes' rule on a grid, with no use of conjugacy."""
    product = stats.beta.pdf(MU, alpha, beta) * MU**heads * (1 - MU) ** tails
    return np.trapezoid(MU * normalized(product, MU), MU)


def as_fraction(number):
    return Fraction(number).limit_denominator(100)


def gap(alpha, beta, heads, tails):
    return posterior_mean(beta, alpha, heads, tails) - posterior_mean(alpha, beta, heads, tails)


def highest_point(counts, alpha):
    def loss(scores):
        mu = special.softmax(scores)
        return -stats.multinomial.logpmf(counts, sum(counts), mu) - stats.dirichlet.logpdf(
            mu, alpha
        )

    return special.softmax(optimize.minimize(loss, np.zeros(len(counts))).x)


def test_the_credible_intervals(page):
    few, many = stats.beta(8, 6).interval(0.95), stats.beta(62, 42).interval(0.95)
    assert "lies between {:.2f} and {:.2f} is 95%".format(*few) in page.prose
    for source in ("grid:    ", "library: "):
        assert source + "{:.2f} to {:.2f}".format(*few) in page.printed
    assert "in 100 from {:.2f} to {:.2f}".format(*many) in page.alt
    assert ("less than half as wide" in page.prose) == (np.ptp(many) < np.ptp(few) / 2)


def test_the_toss_after_four_heads(page):
    mean = posterior_mean(2, 2, 4, 0)
    assert QUESTIONS["the_fifth_toss"].answer == pytest.approx(mean)
    assert f"library: {mean:.3f}" in page.printed
    assert rf"density is ${1 / special.beta(6, 2):.0f}\,\mu^5" in page.prose
    assert f"the mean is ${as_fraction(posterior_mean(1, 1, 4, 0))}$" in page.prose


@pytest.mark.parametrize(("heads", "tails"), [(0, 0), (3, 4), (70, 30), (10, 90)])
def test_the_gap_does_not_depend_on_how_the_tosses_fall(heads, tails, page):
    top, start = map(int, re.search(r"Their gap is \$(\d+)/\((\d+) \+ n\)", page.prose).groups())
    assert gap(2, 10, heads, tails) == pytest.approx(top / (start + heads + tails), abs=1e-6)


def test_when_the_gap_has_halved(page):
    tosses = int(re.search(r"for our two people is (\d+)", page.prose)[1])
    assert gap(2, 10, tosses, 0) == pytest.approx(gap(2, 10, 0, 0) / 2)


def test_the_gaps_in_the_question():
    question = QUESTIONS["two_minds"]
    (right,) = (option.text for option in question.options if option.correct)
    assert f"{gap(2, 10, 0, 0):.2f} apart" in question.prompt
    assert right.startswith(f"About {gap(2, 10, 70, 30):.2f},")
    imaginary = (2 - 1) + (10 - 1)  # counted as in lesson 02
    assert any(f"{imaginary} imaginary tosses" in option.explanation for option in question.options)


def test_a_head_moves_the_more_surprised_person_further(page):
    a, b = (
        f"from {posterior_mean(*prior, 0, 0):.2f} to {posterior_mean(*prior, 1, 0):.2f}"
        for prior in [(2, 10), (10, 2)]
    )
    assert f"A's mean {a}, and B's only {b}" in page.prose


def test_a_hundred_tosses_close_half_of_a_stubborn_gap():
    p = replay("conjugate_priors", "stubborn")[0].params
    assert p.alpha + p.beta == p.n == 100
    assert gap(p.alpha, p.beta, 70, 30) == pytest.approx(gap(p.alpha, p.beta, 0, 0) / 2)


def test_the_stream_has_the_tosses_that_the_question_speaks_of():
    question = QUESTIONS["reshuffled_tosses"]
    assert "70 heads and 30 tails" in question.prompt
    assert "After 70 heads and 30 tails" in explore.coin_stream(**question.params).readout


def test_the_guesses_about_the_opponent(page):
    orders = special.comb(5, 2)
    before, after = (stats.multinomial.pmf([3, 2, 0], 5, [p, p, 1 - 2 * p]) for p in (0.4, 0.5))
    quoted = re.search(r"raises \$L\$ from ([\d.]+) to ([\d.]+)\. ", page.prose).groups()
    assert np.array(quoted, float) == pytest.approx([before / orders, after / orders], abs=5.1e-5)


def test_unseen_scissors(page):
    best = highest_point([3, 2, 0], [2, 2, 2])
    assert QUESTIONS["unseen_scissors"].answer == pytest.approx(best[2], abs=1e-4)
    assert f"MAP:       {best.round(3)}" in page.printed
    assert f"add one: {stats.dirichlet.mean([3 + 1, 2 + 1, 0 + 1]).round(3)}" in page.printed
    assert f"next draw: {stats.dirichlet.mean([3 + 2, 2 + 2, 0 + 2]).round(3)}" in page.printed


def test_the_reference_dirichlet_map():
    counts, alpha = np.array([1, 0, 4, 2]), np.array([3, 1.5, 1, 5])
    expected = highest_point(counts, alpha)
    assert lesson.dirichlet_map(counts, alpha) == pytest.approx(expected, abs=1e-4)


def test_the_forecast_and_the_thermometer(page):
    m = np.linspace(-8, 8, 16_001)
    prior, reading = stats.norm.pdf(m, 0, 1), stats.norm.pdf(3, m, 2)
    posterior = normalized(prior * reading, m)
    answer = QUESTIONS["forecast_and_thermometer"].answer
    assert m[posterior.argmax()] == pytest.approx(answer)
    variance = np.trapezoid((m - answer) ** 2 * posterior, m)
    assert f"with mean {answer} and variance {variance:.1f}" in page.prose
    assert rf"\sqrt{{{variance:.1f}}} = {variance**0.5:.2f}" in page.prose
    assert f"library: mean {answer:.2f}, sd {variance**0.5:.2f}" in page.printed
    assert m[np.argmax(prior * reading**4)] == pytest.approx(3 / 2)


def test_the_reference_gamma_update():
    rate, counts = np.linspace(0, 20, 20_001), np.array([3, 0, 5])
    product = stats.gamma.pdf(rate, 2, scale=1 / 1.5) * stats.poisson.pmf(
        counts, rate[:, None]
    ).prod(1)
    alpha, beta = lesson.gamma_update(2, 1.5, counts)
    assert stats.gamma.pdf(rate, alpha, scale=1 / beta) == pytest.approx(normalized(product, rate))


@pytest.mark.parametrize(
    ("question", "telltale"),
    [("the_fifth_toss", "predictive|6/8"), ("reshuffled_tosses", "does not matter|same place")],
)
def test_no_prediction_is_given_away(question, telltale, in_sight):
    assert not re.findall(telltale, in_sight(question))

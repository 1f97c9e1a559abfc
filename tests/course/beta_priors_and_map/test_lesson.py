"""The numbers that lesson 02 and its explorers quote, against scipy.stats and brute force."""

import re

import numpy as np
import pytest
from scipy import optimize, stats
from sklearn.datasets import load_digits

from mlmap_core import explore
from mlmap_core.models.bernoulli import Beta
from mlmap_course.beta_priors_and_map.practice import (
    QUESTIONS,
    _beta_area,
    _judge_pin_prior,
    pin_prior,
)
from mlmap_course.shared.risk import heads_probabilities, mean_squared_error
from tools.explorer_tour import panels, plotted
from tools.replay import replay

MU = np.linspace(0, 1, 200_001)


def explanations(name):
    (question,) = (question for question in QUESTIONS if question.name == name)
    return " ".join(option.explanation for option in question.options)


def error_by_enumeration(mu, n, alpha, beta):
    heads = np.arange(n + 1)
    estimates = (heads + alpha - 1) / (n + alpha + beta - 2)
    return stats.binom.pmf(heads, n, mu) @ (estimates - mu) ** 2


@pytest.mark.parametrize(
    ("preset", "quoted"),
    [
        ("Prior favours tails", 6 / 19),
        ("Prior favours heads", 15 / 19),
        ("Flat prior", 6 / 10),
        ("Four heads in four", 5 / 6),
        ("Mode at an end", 0),
    ],
)
def test_the_map_is_the_peak_of_the_posterior(preset, quoted):
    explorer = explore.mle_vs_map()
    explorer.preset(preset)
    p = explorer.params
    posterior = stats.beta(p.alpha + p.heads, p.beta + p.tails)
    assert MU[posterior.logpdf(MU).argmax()] == pytest.approx(quoted, abs=1e-5)
    assert f"MAP: {quoted:.4f}; posterior mean: {posterior.mean():.4f}" in explorer.readout


@pytest.mark.parametrize("typed", ["1000000 heads", "300000 h 200000 t", "HHTH", "700 T 2 H"])
def test_the_posterior_is_neither_clipped_nor_a_sliver(typed):
    explorer = explore.mle_vs_map()
    explorer.set(tosses=typed)
    (ax,), (mu, density) = panels(explorer), plotted(explorer, "posterior").T
    assert np.trapezoid(density, mu) == pytest.approx(1, abs=0.02)
    assert density.max() <= ax.ylim[1]
    assert np.ptp(mu[density > density.max() / 10]) > np.ptp(ax.xlim) / 40


def test_mean_and_strength_set_alpha_and_beta():
    explorer = explore.beta_prior()
    explorer.set(mean=0.2, strength=10)
    assert dict(explorer.params) == {"alpha": 2, "beta": 8}
    assert "{:.3f} to {:.3f}".format(*stats.beta(2, 8).interval(0.95)) in explorer.readout


def test_the_peak_of_a_strong_prior():
    assert f"peaks at {stats.beta(50, 50).pdf(0.5):.2f}" in explanations("raise_both")


@pytest.mark.parametrize("case", [(0.5, 10, 5, 5), (0.95, 10, 1, 1), (0, 3, 2, 7.5), (1, 1, 1, 4)])
def test_the_closed_form_error_is_the_average_over_all_outcomes(case):
    mu, n, alpha, beta = case
    assert heads_probabilities(n, mu) == pytest.approx(stats.binom.pmf(range(n + 1), n, mu))
    assert mean_squared_error(mu, n, Beta(alpha, beta)) == pytest.approx(
        error_by_enumeration(*case)
    )


@pytest.mark.parametrize(("mu", "mle", "mode"), [(0.5, 0.025, 0.0077), (0.95, 0.0048, 0.041)])
def test_the_quoted_errors(mu, mle, mode, page):
    assert f"the error from {mle} to {mode}." in page.prose
    assert error_by_enumeration(mu, 10, 1, 1) == pytest.approx(mle, abs=5.1e-5)
    assert float(f"{error_by_enumeration(mu, 10, 5, 5):.2g}") == mode
    assert f"MLE: {mle}; error of the MAP: {mode}\n" in explore.prior_risk(mu=mu).readout


def test_the_mle_rules_out_most_new_threes(page):
    X, y = load_digits(return_X_y=True)
    threes = X[y == 3] > 7
    scores = stats.bernoulli.logpmf(threes[10:].astype(int), threes[:10].mean(axis=0)).sum(axis=1)
    impossible = f"{np.isneginf(scores).sum()} of the {len(scores)}"
    assert f"probability zero to {impossible} other 3s" in page.prose
    assert impossible in explanations("impossible_threes")
    assert f"MLE: {impossible.replace('the ', '')} new 3s" in page.printed


def test_ten_random_threes_rule_out_fewer(page):
    X, y = load_digits(return_X_y=True)
    threes, rng = X[y == 3] > 7, np.random.default_rng(0)
    counts = []
    for _ in range(500):
        seen, unseen = np.split(rng.permutation(threes), [10])
        constant = (seen == seen[0]).all(axis=0)
        counts.append((unseen != seen[0])[:, constant].any(axis=1).sum())
    assert f"still rule out about {round(np.mean(counts), -1):.0f}." in page.prose
    assert np.mean(np.array(counts) >= 36) > 0.95  # the question's "several dozen"


def test_the_belief_exercise_tells_near_misses_apart():
    assert np.diff(stats.beta(*pin_prior()).cdf([0.5, 0.85])) == pytest.approx(0.95, abs=0.01)
    for answer, advice in [
        ((14, 6), "Your mean is 0.7"),
        ((8, 4), "more imaginary"),
        ((71, 31), "fewer imaginary"),
        ((7e8, 3e8), "100.0% of the area"),
        ((8.2, 17.8), "near 0.3"),
        ((0.7, 0.3), "above 1"),
    ]:
        assert advice in _judge_pin_prior(answer)


def test_the_lopsided_coin_question():
    estimates = (np.arange(11) + 4) / 18
    said = explanations("lopsided_coin")
    assert f"which is {estimates[-1]:.2f}" in said
    assert f"around {stats.binom.pmf(range(11), 10, 0.95) @ estimates:.2f}" in said
    assert f"against {error_by_enumeration(0.95, 10, 5, 5):.3f}" in said


def test_a_gentle_prior_gains_less_but_more_widely(page):
    assert "choose **A gentle prior**. It gains less near 0.5" in page.prose
    p = replay("beta_priors_and_map", "gentle prior")[0].params
    mle, gentle, firm = (
        np.array([error_by_enumeration(mu, p.n, *prior) for mu in np.linspace(0, 1, 41)])
        for prior in [(1, 1), (p.alpha, p.beta), (5, 5)]
    )
    assert firm[20] < gentle[20] < mle[20]
    assert (gentle < mle).sum() > (firm < mle).sum()
    assert gentle[0] < firm[0] / 5


def test_the_coin_that_always_lands_heads(page):
    assert f"(4/18)^2 = {error_by_enumeration(1, 10, 5, 5):.3f}$" in page.prose


def test_the_two_flat_priors(page):
    def likelihood(mu):
        return stats.binom.pmf(6, 10, mu)

    q = optimize.minimize_scalar(lambda q: -likelihood(q**0.5), bounds=(0, 1)).x
    assert f"her MLE: q = {q:.3f}, so μ = {q**0.5:.3f}" in page.printed
    assert f"her MLE is $q = {q:.2f}$" in explanations("another_parameter")
    first, *_, last = np.diff(stats.beta(2, 1).cdf(np.linspace(0, 1, 11)))  # of the root of q
    assert f"gives them only {first:.2f}." in page.prose
    assert f"to 1, and get {last:.2f}." in page.prose
    assert f"climbs from {first:.2f} to {last:.2f}" in page.alt


def test_the_prior_on_two_values(page):
    fair, bent = stats.binom.pmf(2, 2, [0.5, 0.8]) * [0.9, 0.1]
    assert f"= {fair:.3f}$ with $0.8^2 \\cdot 0.1 = {bent:.3f}$" in page.prose


@pytest.mark.parametrize("shape", [(1.7, 1.3), (8, 4), (17.8, 8.2), (701, 301)])
def test_the_area_that_the_belief_exercise_measures(shape):
    expected = np.diff(stats.beta(*shape).cdf([0.5, 0.85]))[0]
    assert _beta_area(*shape, 0.5, 0.85) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("question", "telltale"),
    [
        ("raise_both", "height of the density|above 1|exceed"),
        ("another_parameter", "one mle|same coin stays|invarian"),
        ("lopsided_coin", "hurts|always help"),
        ("impossible_threes", "exactly 0 or 1|is common"),
    ],
)
def test_no_prediction_is_given_away(question, telltale, in_sight):
    assert not re.findall(telltale, in_sight(question))

"""The numbers that lesson 10 quotes, against statsmodels and SciPy."""

import re

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, special, stats
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import DotProduct, WhiteKernel

from mlmap_course.how_sure import practice as content

DEGREES = np.array(
    [53, 57, 58, 63, 66, 67, 67, 67, 68, 69, 70, 70, 70, 70, 72, 73, 75, 75, 76, 76, 78, 79, 81]
)
DAMAGE = np.isin(np.arange(23), [0, 1, 2, 3, 12, 13, 17]).astype(float)
X = sm.add_constant((DEGREES - 70) / 10)
FIT = sm.Logit(DAMAGE, X).fit(disp=0)
QUESTIONS = {question.name: question for question in content.QUESTIONS}


def test_the_flights_give_the_published_fit(page):
    assert sm.Logit(DAMAGE, sm.add_constant(DEGREES)).fit(disp=0).params == pytest.approx(
        [15.043, -0.2322], abs=1e-3
    )
    assert "b = {:.2f},  w = {:.2f}".format(*FIT.params) in page.printed
    assert rf"${FIT.params[1]:.2f} \pm {FIT.bse[1]:.2f}$" in page.prose
    (a, b), (_, c) = np.linalg.inv(FIT.cov_params())
    assert rf"({a:.2f}\,u^2 - 2 \cdot {-b:.2f}\,uv + {c:.2f}\,v^2)" in page.prose
    assert rf"1/\sqrt{{{FIT.bse[1] ** -2:.2f}}} = {FIT.bse[1]:.2f}" in page.prose


def test_the_picture_of_the_flights(page):
    cold, warm = DAMAGE[DEGREES < 65], DAMAGE[DEGREES > 65]
    assert (cold.tolist(), warm.sum(), len(warm)) == ([1] * 4, 3, 19)
    assert "All four flights below 65 degrees were damaged, and three of the nineteen" in page.alt


def test_the_small_regression(page):
    kernel = DotProduct(0, "fixed") + WhiteKernel(1, "fixed")
    mean, sd = GaussianProcessRegressor(kernel).fit([[1]], [2]).predict([[4.0]], return_std=True)
    assert rf"we predict ${mean[0]:.0f} \pm {sd[0]:.0f}$" in page.prose
    assert (
        page.printed.count("{:.2f} to {:.2f}".format(*stats.norm(*mean, *sd).interval(0.95))) == 2
    )


def test_the_coin(page):
    def ell(mu):
        return stats.bernoulli.logpmf([1] * 6 + [0] * 4, mu).sum()

    assert f"${ell(0.6):.2f}$ at $\\mu = 0.6$ and ${ell(0.5):.2f}$" in page.prose
    error = stats.binom.std(10, 0.6) / 10
    assert rf"\sqrt{{{error**-2:.1f}}}}} = {error:.3f}" in page.prose
    assert f"bootstrap standard error: {error:.3f}" in page.printed
    assert QUESTIONS["hundred_times_the_tosses"].answer == round(
        stats.binom.std(1000, 0.6) / 1e3, 4
    )
    fall = stats.chi2.ppf(0.95, 1) / 2
    ends = [optimize.brentq(lambda mu: ell(0.6) - ell(mu) - fall, 0.6, far) for far in (0.01, 0.99)]
    for low, high in (stats.norm(0.6, error).interval(0.95), ends, stats.beta(7, 5).interval(0.95)):
        assert f"{low:.3f} to {high:.3f}" in page.printed
    assert f"from {np.exp(-fall / 4):.3f} to 1" in page.prose
    assert "from {:.3f} to {:.3f}".format(*stats.beta(5, 1).interval(0.95)) in page.prose


def test_the_three_coverages(page):
    heads, coin = np.arange(11), stats.binom(10, 0.1)
    low, high = sm.stats.proportion_confint(heads, 10)
    fall = stats.binom.logpmf(heads, 10, heads / 10) - coin.logpmf(heads)
    below = stats.beta.cdf(0.1, heads + 1, 11 - heads)
    holds = [(low <= 0.1) & (high >= 0.1), fall < 1.92, abs(below - 0.5) < 0.475]
    shares = holds @ coin.pmf(heads)
    assert "coverages of {:.0%}, {:.0%} and {:.0%}".format(*shares) in page.prose
    assert f"coverage: {shares[0]:.3f}" in page.printed
    right = [option.text for option in QUESTIONS["rare_heads_coverage"].options if option.correct]
    assert right == [f"{shares[0]:.0%}"]


def test_the_bad_spots_of_the_better_intervals(page):
    heads, coin = np.arange(11), stats.binom(10, 0.18)
    fall = stats.binom.logpmf(heads, 10, heads / 10) - coin.logpmf(heads)
    assert rf"$\mu = 0.18$ only {coin.pmf(heads[fall < 1.92]).sum():.0%} of" in page.prose
    assert 0.002 < stats.beta.ppf(0.025, heads + 1, 11 - heads).min() < 0.003
    assert r"never covers $\mu = 0.002$" in page.prose


def test_the_resamples_that_are_left_out(page):
    rows = np.random.default_rng(0).integers(23, size=(500, 23))
    flights = np.argsort(1 - DAMAGE, kind="stable")[rows]  # the lesson lists the damaged first
    warmest_damaged = np.where(DAMAGE[flights], DEGREES[flights], 0).max(axis=1)
    coldest_unharmed = np.where(DAMAGE[flights], 100, DEGREES[flights]).min(axis=1)
    steep = np.sum(warmest_damaged <= coldest_unharmed)
    assert f"{steep} of 500 resamples have no MLE" in page.printed
    assert f"In all {steep} resamples that we left out" in page.prose
    assert f"They are {steep / 500:.0%} of the 500" in page.prose
    assert steep / 500 > 0.025


def test_averaging_three_scores(page):
    probabilities = special.expit([-1, 3, 7])
    assert "{:.3f}, {:.3f} and {:.3f}".format(*probabilities) in page.prose
    assert QUESTIONS["average_the_probabilities"].answer == round(probabilities.mean(), 2)


def test_the_launch(page):
    def loss(w):
        scores = w @ X.T
        return -special.log_expit((2 * DAMAGE - 1) * scores).sum(axis=-1) + w[..., 1] ** 2 / 8

    peak = optimize.minimize(loss, np.zeros(2)).x
    covariance = np.linalg.inv(-FIT.model.hessian(peak) + np.diag([0, 1 / 4]))
    assert page.printed.count(str(covariance.round(2).tolist())) == 2
    cold = np.array([1, -3.9])
    laplace = stats.norm(cold @ peak, np.sqrt(cold @ covariance @ cold)).expect(special.expit)
    wide = stats.multivariate_t(peak, 2 * covariance, df=5, seed=0)
    draws = wide.rvs(100_000)
    weights = np.exp(-loss(draws) - wide.logpdf(draws))
    exact = {
        t: np.average(special.expit(draws @ [1, (t - 70) / 10]), weights=weights)
        for t in (31, 71, 72)
    }
    alone = special.expit(cold @ peak)
    assert f"MAP {alone:.3f},  Laplace {laplace:.2f},  grid {exact[31]:.2f}" in page.printed
    assert f"a probability of {alone:.3f}" in page.prose
    assert f"lowers it to {laplace:.2f}, and the exact average is {exact[31]:.2f}" in page.prose
    assert min(alone, laplace, exact[31]) > 0.95
    assert exact[71] > 0.2 > exact[72]
    assert "allow: 72 °F" in page.printed
    assert f"called off {np.sum(DEGREES < 72)} of the 23 earlier" in page.prose
    assert sorted(DAMAGE[DEGREES == 70]) == [0, 0, 1, 1]
    assert "two of the four flights at 70 °F" in page.prose


def test_the_steps_between_the_formulas(page):
    assert FIT.cov_params()[0, 1] > 0
    assert "Ours is positive" in page.prose
    assert f"or $1/{FIT.bse[1] ** -2:.2f}$" in page.prose
    assert f"only about {2 * stats.norm.sf(2):.0%} of its area" in page.prose
    assert f"there are {special.comb(10, 2, exact=True)} ways" in page.prose


@pytest.mark.parametrize(
    ("question", "telltale"),
    [
        ("what_95_promises", "hundred classes|long run|the method"),
        ("rare_heads_coverage", "65%|no heads"),
        ("average_the_probabilities", "averag|whole posterior"),
        ("costly_miss", "c_0 \\+ c_1"),
    ],
)
def test_no_prediction_is_given_away(question, telltale, in_sight):
    assert not re.findall(telltale, in_sight(question))

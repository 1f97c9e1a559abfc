"""Each sentence of lesson 02's explorers, over a sweep, against SciPy and exact fractions."""

import math
import re
from fractions import Fraction

import numpy as np
import pytest
from scipy import optimize, stats

from mlmap_core import explore
from tests.course.coin_sentences import assert_written_in_full, quoted, sweep

SHAPES = (0.01, 0.5, 0.99, 1, 1.1, 2, 20, 150_000.5)
MU = np.linspace(0, 1, 2001)


def highest(function):
    options = {"xatol": 1e-10}
    return optimize.minimize_scalar(lambda mu: -function(mu), bounds=(0, 1), options=options).x


def test_beta_prior_describes_its_shape():
    for p, text in sweep(explore.beta_prior(), alpha=SHAPES, beta=SHAPES):
        exact = stats.beta(p.alpha, p.beta)
        infinite = np.isinf(exact.pdf([0, 1]))
        assert ("infinite" in text) == infinite.any()
        if infinite.all():
            areas = quoted("#% of its area below μ = 0.1 and #% above 0.9", text)
            assert areas == pytest.approx([100 * exact.cdf(0.1), 100 * exact.sf(0.9)], abs=0.051)
        elif infinite.any():
            end, area = quoted("at μ = #. It has #%", text)
            assert infinite[int(end)]
            favoured = exact.sf(0.5) if "favour heads" in text else exact.cdf(0.5)
            assert 50 < area == pytest.approx(100 * favoured, abs=0.051)
        elif "uniform" in text:
            assert exact.pdf(MU) == pytest.approx(1)
        else:
            heads, tails = quoted("among # imaginary", text) + quoted("and # imaginary", text)
            mode = heads / (heads + tails)
            assert mode == pytest.approx(highest(exact.logpdf), abs=1e-6)
            assert quoted("density of #", text)[0] == pytest.approx(exact.pdf(mode), abs=0.0051)


def test_mle_vs_map_says_where_the_prior_puts_the_map():
    shapes, counts, said = (0.5, 1, 2.5), (0, 1, 6, 150_000), set()
    for p, text in sweep(
        explore.mle_vs_map(), alpha=shapes, beta=shapes, heads=counts, tails=counts
    ):
        a, b, n = p.alpha + p.heads, p.beta + p.tails, p.heads + p.tails
        assert [float(s) for s in re.findall(r"Beta\((.*?), (.*?)\)", text)[bool(n)]] == [a, b]
        infinite = np.isinf(stats.beta.pdf([0, 1], a, b))
        mode = highest(lambda mu, a=a, b=b: (a - 1) * np.log(mu) + (b - 1) * np.log1p(-mu))
        pull, (size,) = mode - p.heads / max(n, 1), quoted("pulls the MAP #", text) or [np.nan]
        claims = {
            "U-shaped": infinite.all(),
            "is flat, so its mode": a == b == 1,
            "infinite at μ = 0": infinite.tolist() == [True, False],
            "infinite at μ = 1": infinite.tolist() == [False, True],
            "MAP is the prior's mode": n == 0,
            "coincides with the MLE": abs(pull) < 1e-6,
            "differ by less than 0.0001": abs(pull) < 1e-4,
            "above the MLE": abs(pull - size) < 5.1e-5,
            "below the MLE": abs(pull + size) < 5.1e-5,
        }
        (verdict,) = [words for words in claims if words in text]
        assert claims[verdict], text
        said.add(verdict)
    assert said == set(claims)


def test_prior_risk_helps_or_hurts_as_exact_fractions_say():
    shapes, biases = (1, 1.1, 1.3, 5), (0, 0.25, 0.5, 0.95, 1)
    for p, text in sweep(explore.prior_risk(), mu=biases, n=(1, 7, 10), alpha=shapes, beta=shapes):
        mu, alpha, beta = (Fraction(str(value)) for value in (p.mu, p.alpha, p.beta))
        mle, mode = (
            sum(
                math.comb(p.n, k) * mu**k * (1 - mu) ** (p.n - k) * (estimate - mu) ** 2
                for k in range(p.n + 1)
                for estimate in [Fraction(k + a - 1, p.n + a + b - 2)]
            )
            for a, b in [(1, 1), (alpha, beta)]
        )
        assert ("helps" if mode < mle else "hurts" if mode > mle else "as it is") in text


def test_counts_are_written_in_full():
    assert_written_in_full(explore.mle_vs_map(heads=149_999), "Beta(150000, 14)")
    assert_written_in_full(explore.beta_prior(alpha=150_000.5), "149,999.5 imaginary heads")

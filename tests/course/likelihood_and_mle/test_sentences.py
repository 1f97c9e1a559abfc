"""Each sentence of lesson 01's explorers, over a sweep, against SciPy and exact fractions."""

import numpy as np
import pytest
from scipy import stats

from mlmap_core import explore
from mlmap_core.explore.explorer import state_of
from tests.course.coin_sentences import assert_written_in_full, quoted, sweep

MU = np.linspace(0, 1, 2001)


def test_likelihood_points_to_its_peak():
    counts, said = (0, 1, 2, 39, 61, 1200, 150_000), set()
    tries = (0, 0.00001, 0.4, 0.6, 0.66, 2 / 3, 0.6667, 0.67, 1)
    for p, text in sweep(explore.likelihood(), heads=counts, tails=counts, mu=tries):
        if p.heads + p.tails == 0:
            assert "L is 1 for every μ" in text
            continue
        best = p.heads / (p.heads + p.tails)
        below, here, above, peak = stats.binom.logpmf(
            p.heads, p.heads + p.tails, [p.mu - 0.01, p.mu, p.mu + 0.01, best]
        )
        claims = {
            "calls heads impossible, yet": p.mu == 0 and p.heads > 0,
            "calls tails impossible, yet": p.mu == 1 and p.tails > 0,
            "μ = 0, which calls heads": best == 0,
            "μ = 1, which calls tails": best == 1,
            "This is the peak": here == peak,
            "less than 0.01 above": 0 < best - p.mu < 0.01,
            "less than 0.01 below": 0 < p.mu - best < 0.01,
            "slightly larger": above > here,
            "slightly smaller": below > here,
        }
        (verdict,) = [words for words in claims if words in text]
        assert claims[verdict], text
        said.add(verdict)
        underflows = p.mu**p.heads * (1 - p.mu) ** p.tails == 0 and np.isfinite(here)
        assert ("L rounds to 0" in text) == underflows, text
        assert ("L(0) " in text, "L(1) " in text) == (p.mu == 0, p.mu == 1), text
    assert said == set(claims)


def test_the_table_counts_its_outcomes_and_measures_its_row():
    explorer, tosses = explore.probability_vs_likelihood(), ("1", "00", "0110", "3 of 7", "0 of 30")
    for p, text in sweep(explorer, tosses=tosses, ordered=(True, False)):
        if share := quoted("# heads in #", text.replace("head in", "heads in")):
            heads, n = share
            outcomes, row = n + 1, stats.binom.pmf(heads, n, MU)
        else:
            sides = np.array(list(p.tosses), dtype=int)
            outcomes, row = 2 ** len(sides), stats.bernoulli.pmf(sides, MU[:, None]).prod(axis=1)
        assert quoted("the # outcomes", text) == [outcomes]
        assert 1 / quoted("area 1/#", text)[0] == pytest.approx(np.trapezoid(row, MU), rel=1e-3)


def test_the_printed_range_holds_95_percent_of_the_classes():
    explorer, sizes = explore.sampling_distribution(), (1, 3, 7, 30, 99, 1000, 5000)
    for p, text in sweep(explorer, n=sizes, mu=(0, 0.05, 0.37, 0.6, 1), seed=range(3)):
        estimates = state_of(explorer).scene.heads(p) / p.n
        low, high = quoted("from # to #", text)
        assert np.mean((low <= estimates) & (estimates <= high)) >= 0.95, text
        exact = np.divide(stats.binom.interval(0.99, p.n, p.mu), p.n)
        assert exact[0] - 0.01 <= low <= high <= exact[1] + 0.01, text
        one_sided = np.isin(estimates, [0, 1]).sum()
        assert quoted("In # of the classes", text) == ([one_sided] if one_sided else None)
        assert ("Every class saw both sides" in text) == (one_sided == 0)


def test_counts_are_written_in_full():
    assert_written_in_full(explore.likelihood(heads=150_000, log=True), "= 150,000 log")

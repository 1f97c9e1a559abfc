"""What lesson 01's explorers draw, against scipy.stats and exact fractions."""

from fractions import Fraction

import numpy as np
import pytest
from scipy import integrate, stats

from mlmap_core import explore
from mlmap_core.explore.explorer import state_of
from tests.course.coin_pictures import assert_traces, lengths, marks, number, shown
from tools.explorer_tour import panels, plotted


@pytest.mark.parametrize(("heads", "tails"), [(2, 1), (4, 0), (6, 4), (600, 400), (1200, 800)])
def test_likelihood_is_the_exact_product_even_where_a_float_underflows(heads, tails):
    def exact(mu):
        return mu**heads * (1 - mu) ** tails

    explorer = explore.likelihood(heads, tails, mu=0.55)
    value = exact(Fraction(55, 100))
    share = value / exact(Fraction(heads, heads + tails))
    assert abs(Fraction(number(explorer, "L(μ)")) / value - 1) < 0.005
    assert abs(Fraction(number(explorer, "L(μ) / L(MLE)")) / share - 1) < 0.005
    ax = panels(explorer)[1]
    height = share if ax.settings["ylabel"] == "L(μ) / L(MLE)" else value
    assert plotted(explorer, "your μ")[0, 1] == pytest.approx(float(height))
    assert 0.35 < plotted(explorer, "likelihood")[:, 1].max() / ax.ylim[1] < 1


@pytest.mark.parametrize(("log", "combine"), [(False, np.prod), (True, np.sum)])
def test_the_bars_of_the_tosses_combine_into_the_dot(log, combine):
    explorer = explore.likelihood(tosses="HTHH", mu=0.3, log=log)
    bars = np.concatenate([lengths(side) for side in marks(panels(explorer)[0], "fill")])
    expected = (stats.bernoulli.logpmf if log else stats.bernoulli.pmf)([1, 1, 1, 0], 0.3)
    assert bars == pytest.approx(expected)
    assert plotted(explorer, "your μ")[0, 1] == pytest.approx(combine(expected))


@pytest.mark.parametrize(
    ("tosses", "ordered", "pmf"),
    [
        ("110", True, lambda mu: mu**2 * (1 - mu)),
        ("110", False, lambda mu: stats.binom.pmf(2, 3, mu)),
        ("20 of 30", True, lambda mu: stats.binom.pmf(20, 30, mu)),
    ],
)
def test_a_column_sums_to_one_and_a_row_does_not(tosses, ordered, pmf):
    explorer = explore.probability_vs_likelihood(0.8, tosses, ordered=ordered)
    _, column, row = panels(explorer)
    every, seen = marks(column, "fill")
    assert lengths(every, axis=0).sum() == pytest.approx(1)
    assert lengths(seen, axis=0) == pytest.approx([pmf(0.8)])
    assert_traces(row, marks(row, "plot")[0], pmf)
    area = Fraction(shown(explorer, "area under the row"))
    assert area == pytest.approx(integrate.quad(pmf, 0, 1)[0])


@pytest.mark.parametrize(("n", "mu"), [(10, 0.6), (20, 0.05), (1000, 0.6)])
def test_the_classes_report_binomial_estimates(n, mu):
    explorer, exact = explore.sampling_distribution(n, mu), stats.binom(n, mu)
    heads, k = state_of(explorer).scene.heads(explorer.params), np.arange(n + 1)
    assert np.abs((heads[:, None] <= k).mean(axis=0) - exact.cdf(k)).max() < 0.05
    assert lengths(plotted(explorer, "counted")).sum() == 1000
    assert shown(explorer, "√(μ(1 − μ)/n)") == f"{exact.std() / n:.3f}"
    if n <= 100:  # each possible estimate has its own bar
        estimates, expected = plotted(explorer, "expected").T
        assert expected == pytest.approx(1000 * exact.pmf(np.round(estimates * n)))


def test_more_tosses_leave_the_axes_alone():
    explorer = explore.likelihood(20, 10)
    before = [ax.view() for ax in panels(explorer)]
    explorer.set(heads=35, tails=30)
    assert [ax.view() for ax in panels(explorer)] == before

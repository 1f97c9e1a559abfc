"""What lesson 02's explorers draw, against scipy.stats and exact fractions."""

import pytest
from scipy import stats

from mlmap_core import explore
from tests.course.coin_pictures import assert_traces, marks
from tools.explorer_tour import panels, plotted


@pytest.mark.parametrize("shape", [(2, 8), (0.5, 0.5), (0.1, 50), (50_000, 20_000)])
def test_beta_prior_draws_the_density_and_its_middle(shape):
    explorer, exact = explore.beta_prior(*shape), stats.beta(*shape)
    assert_traces(panels(explorer)[0], plotted(explorer, "prior"), exact.pdf)
    middle = plotted(explorer, "middle 95%")[:, 0]
    assert (middle.min(), middle.max()) == pytest.approx(exact.interval(0.95))
    assert plotted(explorer, "mean")[0, 0] == pytest.approx(exact.mean())


@pytest.mark.parametrize("case", [(6, 4, 1, 10), (0, 3, 0.5, 0.5), (30_000, 20_000, 2, 2)])
def test_mle_vs_map_draws_all_three_curves(case):
    heads, tails, alpha, beta = case
    explorer, n = explore.mle_vs_map(*case), heads + tails
    for label, pdf in [
        ("prior", stats.beta(alpha, beta).pdf),
        ("likelihood (scaled)", lambda mu: (n + 1) * stats.binom.pmf(heads, n, mu)),
        ("posterior", stats.beta(alpha + heads, beta + tails).pdf),
    ]:
        assert_traces(panels(explorer)[0], plotted(explorer, label), pdf)


def test_the_two_panels_of_prior_risk_agree():
    explorer = explore.prior_risk(mu=0.55, n=8, alpha=3, beta=6)
    for label, marker in [("MLE", "X"), ("MAP", "D")]:
        estimates, chances = marks(panels(explorer)[0], "plot", marker=marker)[0].T
        assert chances == pytest.approx(stats.binom.pmf(range(9), 8, 0.55))
        assert plotted(explorer, label)[0, 1] == pytest.approx(chances @ (estimates - 0.55) ** 2)

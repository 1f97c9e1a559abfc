"""What the coin explorers draw and say, against scipy.stats and exact fractions."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from scipy import integrate, stats

from mlmap_core import explore
from mlmap_core.explore.drawing.style import BLUE, SKY
from mlmap_core.explore.explorer import state_of
from mlmap_core.models.categorical import Dirichlet
from mlmap_course.conjugate_priors import triangle_density
from mlmap_course.shared import simplex
from tools.explorer_tour import panels, plotted

PLAIN_DIGITS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−", "-0123456789-", ",")


def shown(explorer, label):
    return dict(state_of(explorer).frame().numbers)[label]


def number(explorer, label):
    return Decimal(shown(explorer, label).translate(PLAIN_DIGITS).replace("×10", "e"))


def marks(ax, method, **style):
    """The points of each mark of this kind that has this in its style."""
    found = [mark for _, mark in ax.marks if mark.method == method]
    return [mark.points for mark in found if style.items() <= dict(mark.style).items()]


def lengths(bars, axis=1):
    return bars[1::5, axis]


def assert_traces(ax, points, pdf):
    """The line follows `pdf` wherever that is in view, and runs off the top elsewhere."""
    (x, y), top = points.T, ax.ylim[1]
    assert np.minimum(y, top) == pytest.approx(np.minimum(pdf(x), top), abs=1e-6 * top)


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
    height = share if "share" in ax.settings["ylabel"] else value
    assert plotted(explorer, "your μ")[0, 1] == pytest.approx(float(height))
    assert 0.35 < plotted(explorer, "likelihood")[:, 1].max() / ax.ylim[1] < 1


@pytest.mark.parametrize(("log", "combine"), [(False, np.prod), (True, np.sum)])
def test_the_bars_of_the_tosses_combine_into_the_dot(log, combine):
    explorer = explore.likelihood(tosses="HTHH", mu=0.3, log=log)
    bars = np.concatenate([lengths(side) for side in marks(panels(explorer)[0], "fill")])
    expected = (stats.bernoulli.logpmf if log else stats.bernoulli.pmf)([1, 1, 1, 0], 0.3)
    assert bars == pytest.approx(expected)
    assert plotted(explorer, "your μ")[0, 1] == pytest.approx(combine(expected))


def test_more_tosses_leave_the_axes_alone():
    likelihood, stream = explore.likelihood(20, 10), explore.coin_stream(n=60)
    for explorer, changes in [(likelihood, {"heads": 35, "tails": 30}), (stream, {"n": 70})]:
        before = [ax.view() for ax in panels(explorer)]
        explorer.set(**changes)
        assert [ax.view() for ax in panels(explorer)] == before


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


def test_every_order_of_the_stream_ends_in_the_same_place():
    explorer = explore.coin_stream(step=100)
    for order in ("as tossed", "reversed", "heads first", "tails first"):
        explorer.set(order=order)
        now, history = panels(explorer)
        for name, color, shape in [("person A", BLUE, (72, 40)), ("person B", SKY, (80, 32))]:
            exact = stats.beta(*shape)
            assert_traces(now, plotted(explorer, name), exact.pdf)
            means, interval, dot = marks(history, "plot", color=color)
            assert interval[:, 1] == pytest.approx(exact.interval(0.95))
            assert [*means[-1], *dot[0]] == pytest.approx([100, exact.mean()] * 2)


def test_the_long_stream_steps_back_one_toss_and_its_band_follows():
    explorer = explore.coin_stream(10, 90, n=1000, step=1000)
    state_of(explorer).take_steps(-1)
    assert state_of(explorer).frame().position == "toss 999 of 1,000"
    when = plotted(explorer, "heads")[:, 0]
    assert len(when) + len(plotted(explorer, "tails")) == 999
    lower, upper = np.split(marks(panels(explorer)[1], "fill", color=BLUE)[0], 2)
    seen = lower[:, 0]
    heads = (when <= seen[:, None]).sum(axis=1)
    low, high = stats.beta.interval(0.95, 10 + heads, 90 + seen - heads)
    assert (seen[0], seen[-1]) == (0, 999)
    assert lower[:, 1] == pytest.approx(low)
    assert upper[::-1, 1] == pytest.approx(high)


def test_a_posterior_on_the_way_is_not_clipped():
    now, _ = panels(explore.coin_stream(order="heads first", step=70))
    assert stats.beta(80, 2).pdf(79 / 80) < now.ylim[1]


@pytest.mark.parametrize("alpha", [(5, 4, 2), (2, 2, 8), (502, 302, 202)])
def test_the_bands_on_the_triangle_are_level_sets(alpha):
    density, exact = Dirichlet(alpha), stats.dirichlet(alpha)
    least = np.array(triangle_density.window(density))
    top = exact.pdf(np.subtract(alpha, 1) / (sum(alpha) - 3))
    for level, band in zip(triangle_density.LEVELS, triangle_density.bands(density), strict=True):
        points = least + (1 - least.sum()) * simplex.coordinates(*band[~np.isnan(band[:, 0])].T)
        assert np.median(exact.pdf(points.T)) / top == pytest.approx(level, rel=0.02)


def test_dirichlet_marks_its_three_estimates():
    explorer = explore.dirichlet((3, 2, 0), 2)
    for label, expected in [
        ("MLE", [3 / 5, 2 / 5, 0]),
        ("MAP", [4 / 8, 3 / 8, 1 / 8]),
        ("posterior mean", stats.dirichlet.mean([5, 4, 2])),
    ]:
        assert simplex.coordinates(*plotted(explorer, label).T)[0] == pytest.approx(expected)


def test_the_gaussian_posterior_is_the_product_of_the_bells():
    explorer = explore.gaussian_mean(7, -2, prior_mean=1, prior_scale=0.7, noise_sd=3, seed=5)
    readings = plotted(explorer, "readings")[:, 0]
    assert (len(readings), readings.mean()) == (7, pytest.approx(-2))
    m, posterior = plotted(explorer, "posterior").T
    product = stats.norm.pdf(m, 1, 0.7) * stats.norm.pdf(readings[:, None], m, 3).prod(axis=0)
    assert posterior == pytest.approx(product / np.trapezoid(product, m), rel=1e-3)
    weights = [lengths(bar)[0] for bar in marks(panels(explorer)[1], "fill")]
    assert np.dot(weights, [1, -2]) == pytest.approx(m[product.argmax()])

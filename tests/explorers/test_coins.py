"""What the coin explorers draw and say, against scipy.stats and exact fractions."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from scipy import integrate, stats

from mlmap_core import explore
from mlmap_core.drawing import simplex
from mlmap_core.explore.coins import triangle_density
from mlmap_core.models.categorical import Dirichlet

PLAIN_DIGITS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−", "-0123456789-", ",")


def drawn(explorer):
    explorer._state.canvas()
    return explorer._state.scene


def shown(explorer, label):
    return drawn(explorer).numbers(explorer.params)[label]


def number(explorer, label):
    return Decimal(shown(explorer, label).translate(PLAIN_DIGITS).replace("×10", "e"))


def lengths(bars):
    corners = bars.patch.get_xy()[:, 0 if bars.horizontal else 1]
    return corners[1::4]


def assert_traces(density, pdf):
    """The line follows `pdf` wherever that is in view, and runs off the top elsewhere."""
    x, y = density.line.get_data()
    top = density.ax.get_ylim()[1]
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
    scene = drawn(explorer)
    height = share if "share" in scene.ax.get_ylabel() else value
    assert scene.current.get_ydata()[0] == pytest.approx(float(height))
    assert 0.35 < scene.curve.line.get_ydata().max() / scene.ax.get_ylim()[1] < 1


@pytest.mark.parametrize(("log", "combine"), [(False, np.prod), (True, np.sum)])
def test_the_bars_of_the_tosses_combine_into_the_dot(log, combine):
    scene = drawn(explore.likelihood(tosses="HTHH", mu=0.3, log=log))
    bars = np.concatenate([lengths(side) for side in scene.factors.bars])
    expected = (stats.bernoulli.logpmf if log else stats.bernoulli.pmf)([0, 1, 1, 1], 0.3)
    assert bars == pytest.approx(expected)
    assert scene.current.get_ydata()[0] == pytest.approx(combine(expected))


def test_more_tosses_leave_the_axes_alone():
    likelihood, stream = explore.likelihood(20, 10), explore.coin_stream(n=60)
    for explorer, changes in [(likelihood, {"heads": 35, "tails": 30}), (stream, {"n": 70})]:
        canvas = explorer._state.canvas()
        explorer.reset()
        before = canvas.full_redraws
        explorer.set(**changes)
        assert canvas.full_redraws == before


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
    scene = drawn(explorer)
    assert lengths(scene.bars).sum() == pytest.approx(1)
    assert lengths(scene.seen_bar) == pytest.approx([pmf(0.8)])
    assert_traces(scene.likelihood, pmf)
    area = Fraction(shown(explorer, "area under the row"))
    assert area == pytest.approx(integrate.quad(pmf, 0, 1)[0])


@pytest.mark.parametrize(("n", "mu"), [(10, 0.6), (20, 0.05), (1000, 0.6)])
def test_the_classes_report_binomial_estimates(n, mu):
    explorer, exact = explore.sampling_distribution(n, mu), stats.binom(n, mu)
    scene = drawn(explorer)
    heads, k = scene.heads(explorer.params), np.arange(n + 1)
    assert np.abs((heads[:, None] <= k).mean(axis=0) - exact.cdf(k)).max() < 0.05
    assert lengths(scene.bars).sum() == 1000
    assert shown(explorer, "√(μ(1 − μ)/n)") == f"{exact.std() / n:.3f}"
    if n <= 100:  # each possible estimate has its own bar
        estimates, expected = scene.expected.get_data()
        assert expected == pytest.approx(1000 * exact.pmf(np.round(estimates * n)))


@pytest.mark.parametrize("shape", [(2, 8), (0.5, 0.5), (0.1, 50), (50_000, 20_000)])
def test_beta_prior_draws_the_density_and_its_middle(shape):
    scene, exact = drawn(explore.beta_prior(*shape)), stats.beta(*shape)
    assert_traces(scene.density, exact.pdf)
    assert scene.middle.line.get_xdata()[[0, -1]] == pytest.approx(exact.interval(0.95))
    assert scene.mean.get_xdata()[0] == pytest.approx(exact.mean())


@pytest.mark.parametrize("case", [(6, 4, 1, 10), (0, 3, 0.5, 0.5), (30_000, 20_000, 2, 2)])
def test_mle_vs_map_draws_all_three_curves(case):
    heads, tails, alpha, beta = case
    prior, likelihood, posterior = drawn(explore.mle_vs_map(*case)).overlay.curves
    n = heads + tails
    assert_traces(prior, stats.beta(alpha, beta).pdf)
    assert_traces(likelihood, lambda mu: (n + 1) * stats.binom.pmf(heads, n, mu))
    assert_traces(posterior, stats.beta(alpha + heads, beta + tails).pdf)


def test_the_two_panels_of_prior_risk_agree():
    scene = drawn(explore.prior_risk(mu=0.55, n=8, alpha=3, beta=6))
    for role in ("mle", "map"):
        estimates, chances = scene.outcomes[role].get_data()
        assert chances == pytest.approx(stats.binom.pmf(range(9), 8, 0.55))
        assert scene.dots[role].get_ydata()[0] == pytest.approx(chances @ (estimates - 0.55) ** 2)


def test_every_order_of_the_stream_ends_in_the_same_place():
    explorer = explore.coin_stream(step=100)
    for order in ("as tossed", "reversed", "heads first", "tails first"):
        explorer.set(order=order)
        for watcher, shape in zip(drawn(explorer).watchers, [(72, 40), (80, 32)], strict=True):
            exact = stats.beta(*shape)
            low, high = exact.interval(0.95)
            assert_traces(watcher.posterior, exact.pdf)
            assert watcher.interval.get_ydata() == pytest.approx([low, exact.mean(), high])


def test_a_posterior_on_the_way_is_not_clipped():
    scene = drawn(explore.coin_stream(order="heads first", step=70))
    assert stats.beta(80, 2).pdf(79 / 80) < scene.now.get_ylim()[1]


@pytest.mark.parametrize("alpha", [(5, 4, 2), (2, 2, 8), (502, 302, 202)])
def test_the_bands_on_the_triangle_are_level_sets(alpha):
    density, exact = Dirichlet(alpha), stats.dirichlet(alpha)
    least = np.array(triangle_density.window(density))
    top = exact.pdf(np.subtract(alpha, 1) / (sum(alpha) - 3))
    for level, band in zip(triangle_density.LEVELS, triangle_density.bands(density), strict=True):
        points = least + (1 - least.sum()) * simplex.coordinates(*band.vertices.T)
        assert np.median(exact.pdf(points.T)) / top == pytest.approx(level, rel=0.02)


def test_dirichlet_marks_its_three_estimates():
    scene = drawn(explore.dirichlet((3, 2, 0), 2))
    for marker, expected in [
        (scene.mles[1], [3 / 5, 2 / 5, 0]),
        (scene.map, [4 / 8, 3 / 8, 1 / 8]),
        (scene.mean, stats.dirichlet.mean([5, 4, 2])),
    ]:
        assert simplex.coordinates(*marker.get_data())[0] == pytest.approx(expected)


def test_the_gaussian_posterior_is_the_product_of_the_bells():
    explorer = explore.gaussian_mean(7, -2, prior_mean=1, prior_scale=0.7, noise_sd=3, seed=5)
    scene = drawn(explorer)
    readings = scene.readings.get_xdata()
    assert (len(readings), readings.mean()) == (7, pytest.approx(-2))
    m, posterior = scene.overlay.curves[2].line.get_data()
    product = stats.norm.pdf(m, 1, 0.7) * stats.norm.pdf(readings[:, None], m, 3).prod(axis=0)
    assert posterior == pytest.approx(product / np.trapezoid(product, m), rel=1e-3)
    weights = [lengths(bar)[0] for bar in scene.shares]
    assert np.dot(weights, [1, -2]) == pytest.approx(m[product.argmax()])

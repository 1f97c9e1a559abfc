"""What lesson 03's explorers draw, against scipy.stats and exact fractions."""

import numpy as np
import pytest
from scipy import stats

from mlmap_core import explore
from mlmap_core.explore.drawing.style import BLUE, SKY
from mlmap_core.explore.explorer import state_of
from mlmap_core.models.categorical import Dirichlet
from mlmap_course.conjugate_priors import triangle_density
from mlmap_course.shared import simplex
from tests.course.coin_pictures import assert_traces, lengths, marks
from tools.explorer_tour import panels, plotted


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


def test_more_tosses_leave_the_axes_alone():
    explorer = explore.coin_stream(n=60)
    before = [ax.view() for ax in panels(explorer)]
    explorer.set(n=70)
    assert [ax.view() for ax in panels(explorer)] == before

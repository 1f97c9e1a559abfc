"""The numbers that lesson 04 quotes, against statsmodels and scipy.stats."""

import re

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, stats

from mlmap_core import datasets, explore
from mlmap_course.linear_regression import practice as content
from tools.explorer_tour import plotted

BIRDS = datasets.penguins().dropna(subset=["flipper_length_mm", "body_mass_g"])
MASS, FLIPPER = BIRDS["body_mass_g"].to_numpy(), BIRDS["flipper_length_mm"].to_numpy()
FIT = sm.OLS(MASS, sm.add_constant(FLIPPER)).fit()
SIGMA = np.sqrt(FIT.ssr / FIT.nobs)
THREE_X, THREE_Y = np.array([0, 2, 4]), np.array([1, 5, 3])


def test_the_penguins_in_the_prose_and_in_the_output(page):
    prose, printed = page.prose, page.printed
    mean, sd = stats.norm.fit(MASS)
    b, slope = FIT.params
    assert f"{len(MASS)} penguins" in prose
    assert f"{mean:,.0f} g, give or take {sd:.0f} g" in prose
    assert f"{b + 210 * slope:,.0f} g, give or take {SIGMA:.0f} g" in prose
    assert f"about {slope:.0f} g more" in prose
    assert f"slope {slope:.1f} g per mm, intercept {b:.0f} g, σ {SIGMA:.0f} g" in printed
    assert f"slope {slope:.1f}, intercept {b:.0f}, σ {SIGMA:.0f}" in printed
    assert f"for the penguins it is {MASS.var(ddof=1) / MASS.var() - 1:.1%}" in prose
    assert f"of the line: {2 * stats.norm.cdf(2) - 1:.0%}" in printed


@pytest.mark.parametrize("mean", [4, 1])
def test_the_bells_over_three_measurements(mean, page):
    heights = stats.norm.pdf([1, 4, 7], mean, 3)
    sentence = "{:.3f}, {:.3f} and {:.3f}, ".format(*heights)
    assert f"{heights.prod():.5f}" in page.prose.partition(sentence)[2][:40]


def test_the_variance_is_too_low_on_average(page):
    estimate = stats.chi2(4, scale=1 / 5)
    assert f"MLE of the variance: {estimate.mean():.2f}" in page.printed
    assert f"too low: {estimate.cdf(1):.0%}" in page.printed
    assert (
        f"{estimate.cdf(1):.0%} are too low, and the average is {estimate.mean():g}" in page.prose
    )


def test_the_two_lines_through_three_points(page):
    vertical = stats.linregress(THREE_X, THREE_Y)
    run, rise = np.linalg.eigh(np.cov(THREE_X, THREE_Y)).eigenvectors[:, -1]
    lines = {
        "vertical": (vertical.slope, vertical.intercept),
        "perpendicular": (rise / run, THREE_Y.mean() - rise / run * THREE_X.mean()),
    }
    for name, (w, b) in lines.items():
        assert f"{name:13}  slope {w:.2f}, intercept {b:.2f}" in page.printed
        residuals = THREE_Y - w * THREE_X - b
        assert "${:g}$, ${:g}$ and ${:g}$".format(*residuals.round(9) + 0) in page.prose
        rss, log_likelihood = residuals @ residuals, stats.norm.logpdf(residuals).sum()
        assert f"- {rss:.0f}/2 = {log_likelihood:.2f}$" in page.prose


def test_the_gradient_at_the_steeper_line(page):
    def rss(line):
        return np.sum((THREE_Y - line[0] - line[1] * THREE_X) ** 2)

    gradient = optimize.approx_fprime([1, 1], rss)
    assert "the gradient is $({:.0f}, {:.0f})$".format(*gradient) in page.prose
    assert f"rises by about {rss([1, 1.01]) - rss([1, 1]):.2f}" in page.prose


def test_every_shape_of_input_gives_the_true_slope_and_the_clumps_scatter_least(page):
    rows = re.findall(r"(\w+) +average slope ([\d.]+), scatter ([\d.]+)", page.printed)
    assert [float(slope) for _, slope, _ in rows] == pytest.approx([2, 2, 2], abs=0.011)
    assert f"the two {min(rows, key=lambda row: float(row[2]))[0]} do best" in page.prose


def test_how_rare_a_large_gaussian_miss_is(page):
    assert f"once in {round(0.5 / stats.norm.sf(4), -3):,.0f} points" in page.prose


def test_most_birds_at_both_ends_lie_above_the_line(page):
    assert "at both ends most birds lie above the line" in page.prose
    for end in (FLIPPER < 183, FLIPPER > 220):
        assert np.mean(FIT.resid[end] > 0) > 0.6


def test_the_line_pivots_among_the_points(page):
    assert "The line pivots about a place among the points" in page.prose
    x = plotted(explore.regression_line(), "data")[:, 0]
    X = sm.add_constant(x)
    for stretch in (0.1, 1, 10):  # the long axis depends on the shape of the panel
        units = np.array([stretch, 1])
        b, w = units * np.linalg.eigh((X * units).T @ (X * units)).eigenvectors[:, 0]
        assert x.min() < -b / w < x.max()


def test_what_the_outlier_does_to_the_lines(page):
    def line(noise, preset=None):
        explorer = explore.noise_model()
        if preset:
            explorer.preset(preset)
        return np.polyfit(*plotted(explorer, f"MLE, {noise} noise").T, 1)

    assert line("Laplace", "Far above") == pytest.approx(line("Laplace"))
    assert "lifts the Gaussian line, and hardly turns it" in page.prose
    turn, lift = line("Gaussian", "Above the middle") - line("Gaussian", "No outlier")
    assert abs(turn) < 0.01
    assert lift == pytest.approx(10 / 9, abs=0.01)  # one point in nine, raised by 10


def test_the_homework_slopes_disagree():
    def slope(birds):
        return stats.linregress(birds["bill_length_mm"], birds["bill_depth_mm"]).slope

    assert slope(BIRDS) < 0 < min(slope(birds) for _, birds in BIRDS.groupby("species"))


def test_the_variance_question():
    (question,) = (q for q in content.QUESTIONS if q.name == "variance_of_three")
    assert question.answer == pytest.approx(stats.norm.fit([1, 4, 7])[1] ** 2)
    assert stats.tvar([1, 4, 7]) in question.mistakes


def test_the_reference_solutions():
    X = FIT.model.exog
    w, variance = content.least_squares(X, MASS)
    assert [*w, variance] == pytest.approx([*FIT.params, SIGMA**2])
    assert content.gaussian_log_likelihood(w, X, MASS, SIGMA) == pytest.approx(FIT.llf)


@pytest.mark.parametrize(
    ("question", "telltale"),
    [
        ("variance_on_average", "is biased|below 1"),
        ("which_distance", "vertical"),
        ("same_minimum", "gives \\*\\*least squares|minimizer"),
        ("clumped_inputs", "any shape"),
        ("outlier_moves_further", "towards it|pull"),
    ],
)
def test_no_prediction_is_given_away(question, telltale, in_sight):
    assert not re.findall(telltale, in_sight(question))

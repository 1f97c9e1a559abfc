"""The numbers that lesson 04 quotes, against statsmodels and scipy.stats."""

import nbformat
import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from mlmap_core import datasets
from mlmap_core.practice.lessons import linear_regression as content
from tools.lessons import NOTEBOOKS

BIRDS = datasets.penguins().dropna(subset=["flipper_length_mm", "body_mass_g"])
MASS, FLIPPER = BIRDS["body_mass_g"].to_numpy(), BIRDS["flipper_length_mm"].to_numpy()
FIT = sm.OLS(MASS, sm.add_constant(FLIPPER)).fit()
SIGMA = np.sqrt(FIT.ssr / FIT.nobs)


def test_the_penguins_in_the_prose_and_in_the_output():
    cells = nbformat.read(NOTEBOOKS / "04_linear_regression.ipynb", as_version=4).cells
    prose = " ".join(cell.source for cell in cells if cell.cell_type == "markdown")
    printed = " ".join(out.get("text", "") for cell in cells for out in cell.get("outputs", []))
    mean, sd = stats.norm.fit(MASS)
    b, slope = FIT.params
    assert f"{len(MASS)} penguins" in prose
    assert f"{mean:,.0f} g, give or take {sd:.0f} g" in prose
    assert f"{b + 210 * slope:,.0f} g, give or take {SIGMA:.0f} g" in prose
    assert f"about {slope:.0f} g more" in prose
    assert f"slope {slope:.1f} g per mm, intercept {b:.0f} g, σ {SIGMA:.0f} g" in printed
    assert f"slope {slope:.1f}, intercept {b:.0f}, σ {SIGMA:.0f}" in printed
    assert f"MLE of the variance: {stats.chi2.mean(4) / 5:.2f}" in printed
    assert f"of the line: {2 * stats.norm.cdf(2) - 1:.0%}" in printed


def test_most_birds_at_both_ends_lie_above_the_line():
    for end in (FLIPPER < 183, FLIPPER > 220):
        assert np.mean(FIT.resid[end] > 0) > 0.6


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

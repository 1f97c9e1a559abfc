"""What the deck quotes. tests/js/slides.test.js adds up its minutes."""

import re

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

import mlmap_core as mm
from mlmap_core import datasets, explore
from tests.course.readouts import numbers_in
from tools.replay import replay


def test_the_three_species(page):
    penguins = datasets.penguins().dropna(subset="bill_length_mm")
    species, y = np.unique(penguins["species"], return_inverse=True)
    X = sm.add_constant(penguins[["bill_length_mm", "bill_depth_mm"]].to_numpy())
    assert f"{len(y)} penguins" in page.prose
    chances = sm.MNLogit(y, X).fit(disp=0).predict([[1, 42, 17]])[0]
    for name, chance in zip(species, chances, strict=True):
        assert f"{name:9} {chance:.2f}" in page.printed


def test_six_heads_and_four_tails(page):
    mu = np.linspace(0, 1, 100_001)
    for prior in (stats.beta(1, 10), stats.beta(10, 1)):
        peak = mu[np.argmax(stats.binom.pmf(6, 10, mu) * prior.pdf(mu))]
        assert rf"\frac{{{19 * peak:.0f}}}{{19}} \approx {peak:.4f}" in page.prose
    assert f"posterior mean is ${12 * stats.beta(7, 5).mean():.0f}/12$" in page.prose


def test_a_prior_that_is_not_flat_can_agree_with_the_mle(page):
    found = re.search(r"Beta}\((\d+), (\d+)\)\$ peaks at (0\.\d+)", page.prose)
    alpha, beta, peak = map(float, found.groups())
    prior = mm.Beta(alpha, beta)
    assert [prior.mode, prior.update(6, 4).mode, peak] == pytest.approx([6 / 10] * 3)


def test_what_the_notes_promise_of_softmax_descent(page):
    larger = replay("lecture_softmax_mle_map", "larger step")[-1]
    assert rf"raise $\eta$ to about {larger.params.learning_rate:g}," in page.prose
    assert numbers_in(larger)["loss J"] == numbers_in(larger)["J at MLE"]

    early, late = map(numbers_in, replay("lecture_softmax_mle_map", "separable"))
    assert early["accuracy"] == 100
    assert late["size ‖W‖"] > early["size ‖W‖"]
    assert late["loss J"] < early["loss J"]

    _, _, usual, narrow, *_ = replay("lecture_softmax_mle_map", "prior off and on")
    narrowest = narrow.params.prior_scale
    assert f"Keep it at {narrowest} or more" in page.prose
    assert "overshoots" not in usual.readout + narrow.readout
    too_narrow = explore.softmax_descent(**narrow.params | {"prior_scale": narrowest / 2})
    assert "overshoots" in too_narrow.readout


@pytest.mark.parametrize(
    ("name", "presets"),
    [
        ("softmax_scores", ["Separate sigmoids"]),
        ("beta_prior", ["Uniform", "Favours tails", "Favours heads"]),
        ("mle_vs_map", ["Prior favours heads", "Data outweigh the prior", "Four heads in four"]),
    ],
)
def test_the_notes_name_presets_that_exist(name, presets, page):
    assert all(f"**{preset}**" in page.prose for preset in presets)
    assert set(presets) <= set(getattr(explore, name)().presets)

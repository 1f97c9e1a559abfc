"""What the two decks quote. tests/js/slides.test.js adds up their minutes."""

import re

import nbformat
import numpy as np
import pytest
import statsmodels.api as sm
from scipy import special, stats

import mlmap_core as mm
from mlmap_core import datasets, explore
from tools.lessons import NOTEBOOKS

LOGISTIC, SOFTMAX = (
    nbformat.read(NOTEBOOKS / f"lecture_{name}.ipynb", as_version=4).cells
    for name in ("likelihood_to_logistic", "softmax_mle_map")
)


def prose(cells):
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def printed(cells):
    return " ".join(output.get("text", "") for cell in cells for output in cell.get("outputs", []))


def test_the_penguin():
    birds = datasets.penguins().dropna()
    X = sm.add_constant(birds["body_mass_g"] / 1000)
    b, w = sm.Logit(birds["sex"] == "male", X).fit(disp=False).params
    assert f"{b:.2f} + {w:.2f} × kg" in printed(LOGISTIC)
    answer = f"by {np.exp(w):.2f}; at 5 kg, P(male) = {special.expit(b + 5 * w):.2f}"
    assert answer in printed(LOGISTIC)


def test_the_softmax_example():
    expected = "give {:.3f}, {:.3f} and {:.3f}".format(*special.softmax([2, 1, -1]))
    assert expected in prose(LOGISTIC)


def test_the_three_species():
    penguins = datasets.penguins().dropna(subset="bill_length_mm")
    species, y = np.unique(penguins["species"], return_inverse=True)
    X = sm.add_constant(penguins[["bill_length_mm", "bill_depth_mm"]].to_numpy())
    assert f"{len(y)} penguins" in prose(SOFTMAX)
    chances = sm.MNLogit(y, X).fit(disp=0).predict([[1, 42, 17]])[0]
    for name, chance in zip(species, chances, strict=True):
        assert f"{name:9} {chance:.2f}" in printed(SOFTMAX)


def test_six_heads_and_four_tails():
    mu = np.linspace(0, 1, 100_001)
    for prior in (stats.beta(1, 10), stats.beta(10, 1)):
        peak = mu[np.argmax(stats.binom.pmf(6, 10, mu) * prior.pdf(mu))]
        assert rf"\frac{{{19 * peak:.0f}}}{{19}} \approx {peak:.4f}" in prose(SOFTMAX)
    assert f"posterior mean is ${12 * stats.beta(7, 5).mean():.0f}/12$" in prose(SOFTMAX)


def test_a_prior_that_is_not_flat_can_agree_with_the_mle():
    found = re.search(r"Beta}\((\d+), (\d+)\)\$ peaks at (0\.\d+)", prose(SOFTMAX))
    alpha, beta, peak = map(float, found.groups())
    prior = mm.Beta(alpha, beta)
    assert [prior.mode, prior.update(6, 4).mode, peak] == pytest.approx([6 / 10] * 3)


@pytest.mark.parametrize(
    ("name", "presets"),
    [
        ("logistic_boundary", ["Timid", "Overconfident"]),
        ("descent", ["Too small a step", "Too large a step"]),
        ("optimizer_race", ["By passes"]),
        ("regression_plane", ["From above"]),
        ("softmax_descent", ["A larger step"]),
        ("softmax_scores", ["Separate sigmoids"]),
        ("beta_prior", ["Uniform", "Favours tails", "Favours heads"]),
        ("mle_vs_map", ["Prior favours heads", "Data outweigh the prior", "Four heads in four"]),
    ],
)
def test_the_notes_name_presets_that_exist(name, presets):
    assert all(f"**{preset}**" in prose(LOGISTIC + SOFTMAX) for preset in presets)
    assert set(presets) <= set(getattr(explore, name)().presets)


def numbers_in(explorer):
    return {
        name.strip(): float(x) for name, x in re.findall(r"([^;:]+): ([\d.]+)", explorer.readout)
    }


def numbers_at(explorer, step):
    explorer.set(step=step)
    return numbers_in(explorer)


def test_what_the_notes_promise_of_softmax_descent():
    rate = float(re.search(r"raise \$\\eta\$ to about (\d+)", prose(SOFTMAX))[1])
    end = numbers_at(explore.softmax_descent(learning_rate=rate), 300)
    assert end["loss J"] == end["J at MLE"]

    call = 'explore.softmax_descent(data="separable", learning_rate=10)'
    assert call in [cell.source for cell in SOFTMAX]
    separable = eval(call)
    early, late = (numbers_at(separable, step) for step in (20, 300))
    assert early["accuracy"] == 100
    assert late["size ‖W‖"] > early["size ‖W‖"]
    assert late["loss J"] < early["loss J"]

    narrowest = float(re.search(r"Keep it at ([\d.]+) or more", prose(SOFTMAX))[1])
    for scale, settles in [(1, True), (narrowest, True), (narrowest / 2, False)]:
        separable.set(prior=True, prior_scale=scale)
        assert ("overshoots" not in separable.readout) == settles


def test_timid_and_overconfident_lose_to_the_mle_with_as_many_points_right():
    explorer = explore.logistic_boundary()
    for preset in ("Timid", "Overconfident"):
        explorer.preset(preset)
        found = numbers_in(explorer)
        assert found["you get right"] == found["MLE gets right"]
        assert found["your J"] > found["MLE's J"] + 1


def test_by_passes_sgd_gets_ahead_of_descent():
    explorer = explore.optimizer_race()
    explorer.preset("By passes")
    found = numbers_at(explorer, 5)
    assert found["SGD"] < found["descent"]

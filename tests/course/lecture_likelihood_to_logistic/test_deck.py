"""What the deck quotes. tests/js/slides.test.js adds up its minutes."""

import re

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import special

from mlmap_core import datasets, explore
from tests.course.readouts import numbers_at, numbers_in


def test_the_penguin(page):
    birds = datasets.penguins().dropna()
    X = sm.add_constant(birds["body_mass_g"] / 1000)
    b, w = sm.Logit(birds["sex"] == "male", X).fit(disp=False).params
    assert f"{b:.2f} + {w:.2f} × kg" in page.printed
    answer = f"by {np.exp(w):.2f}; at 5 kg the curve is at {special.expit(b + 5 * w):.2f}"
    assert answer in page.printed


def test_the_last_answer_agrees_with_the_birds(page):
    birds = datasets.penguins().dropna()
    near = birds[birds["body_mass_g"].between(4800, 5200)]
    males = int(np.sum(near["sex"] == "male"))
    assert f"{len(near)} birds, of which {males} are male" in page.printed
    assert f"{np.sum(near['species'] == 'Gentoo')} of them are Gentoos" in page.printed
    gentoos = birds[birds["species"] == "Gentoo"]
    X = sm.add_constant(gentoos["body_mass_g"].to_numpy() / 1000)
    (answer,) = sm.Logit(gentoos["sex"] == "male", X).fit(disp=False).predict([[1, 5]])
    assert f"male with probability {answer:.2f}" in page.printed
    assert answer == pytest.approx(males / len(near), abs=0.03)
    females = gentoos["body_mass_g"][gentoos["sex"] == "female"]
    others = birds["body_mass_g"][(birds["species"] != "Gentoo") & (birds["sex"] == "male")]
    assert np.mean(others < females.median()) > 0.9


def test_the_softmax_example(page):
    expected = "give {:.3f}, {:.3f} and {:.3f}".format(*special.softmax([2, 1, -1]))
    assert expected in page.prose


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


@pytest.mark.parametrize(
    ("name", "presets"),
    [
        ("logistic_boundary", ["Timid", "Overconfident"]),
        ("descent", ["Too small a step", "Too large a step"]),
        ("optimizer_race", ["By passes"]),
        ("regression_plane", ["From above"]),
        ("softmax_descent", ["A larger step"]),
    ],
)
def test_the_notes_name_presets_that_exist(name, presets, page):
    assert all(f"**{preset}**" in page.prose for preset in presets)
    assert set(presets) <= set(getattr(explore, name)().presets)


@pytest.mark.parametrize(
    ("question", "telltale"),
    [
        ("four_heads", "overfit"),
        ("diligent_student", "breaks"),
        ("boundary_and_weights", "straight boundary"),
        ("mle_or_descent", "convex|global"),
        ("add_to_every_score", "only the differences"),
    ],
)
def test_no_prediction_is_given_away(question, telltale, in_sight):
    assert not re.findall(telltale, in_sight(question))

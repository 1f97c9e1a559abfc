"""What the deck quotes. tests/js/slides.test.js adds up its minutes."""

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
    answer = f"by {np.exp(w):.2f}; at 5 kg, P(male) = {special.expit(b + 5 * w):.2f}"
    assert answer in page.printed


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

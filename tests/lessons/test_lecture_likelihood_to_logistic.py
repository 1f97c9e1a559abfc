"""What the deck "From likelihood to logistic regression" quotes."""

import re

import nbformat
import numpy as np
import pytest
import statsmodels.api as sm
from scipy import special

from mlmap_core import datasets, explore
from tools.lessons import NOTEBOOKS

CELLS = nbformat.read(NOTEBOOKS / "lecture_likelihood_to_logistic.ipynb", as_version=4).cells
PROSE = "\n".join(cell.source for cell in CELLS if cell.cell_type == "markdown")


def test_the_parts_add_up_to_75_minutes():
    minutes = dict(re.findall(r"^\| (.+) \| (\d+) \|$", PROSE, re.MULTILINE))
    assert sum(map(int, minutes.values())) == 75
    assert list(minutes)[1:] == re.findall(r"^## (\d.*|Summary)$", PROSE, re.MULTILINE)


def test_the_penguin():
    birds = datasets.penguins().dropna()
    X = sm.add_constant(birds["body_mass_g"] / 1000)
    b, w = sm.Logit(birds["sex"] == "male", X).fit(disp=False).params
    printed = " ".join(out.get("text", "") for cell in CELLS for out in cell.get("outputs", []))
    assert f"{b:.2f} + {w:.2f} × kg" in printed
    assert f"by {np.exp(w):.2f}; at 5 kg, P(male) = {special.expit(b + 5 * w):.2f}" in printed


def test_the_softmax_example():
    assert "give {:.3f}, {:.3f} and {:.3f}".format(*special.softmax([2, 1, -1])) in PROSE


@pytest.mark.parametrize(
    ("name", "presets"),
    [
        ("logistic_boundary", ["Timid", "Overconfident"]),
        ("descent", ["Too small a step", "Too large a step"]),
        ("optimizer_race", ["By passes"]),
    ],
)
def test_the_notes_name_presets_that_exist(name, presets):
    assert all(f"**{preset}**" in PROSE for preset in presets)
    assert set(presets) <= set(getattr(explore, name)().presets)

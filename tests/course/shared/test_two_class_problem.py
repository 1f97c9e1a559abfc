"""A user's two classes, in each explorer that takes them."""

import re

import numpy as np
import pandas as pd
import pytest

from mlmap_course.shared import two_classes
from tools import explorer_tour as touring

pytestmark = pytest.mark.filterwarnings("error")


TAKE_DATA = [
    ("threshold_vs_sigmoid", 1),
    ("logistic_boundary", 2),
    ("descent", 1),
    ("descent", 2),
    ("optimizer_race", 1),
    ("optimizer_race", 2),
    ("separation", 1),
]


@pytest.mark.parametrize(("name", "features"), TAKE_DATA)
def test_users_data_is_drawn_in_its_own_units_and_names(make, name, features):
    sample = two_classes.two_features(30, 1)
    table = pd.DataFrame(sample.X * [900, 0.002] + [4000, 7], columns=["$ paid $", "pH"])
    labels = np.array(["_declined the offer", "start"])[sample.y]
    explorer = make(name, table.iloc[:, :features], labels)
    for preset in explorer.presets:
        explorer.preset(preset)
        assert touring.label_problems(explorer) == [], preset
    ax = touring.panels(explorer)[0]
    assert ax.settings["xlabel"] == "$ paid $"
    assert ax.xlim[0] < table.iloc[:, 0].min() < table.iloc[:, 0].max() < ax.xlim[1]
    assert explorer._state.call(explorer.params).startswith(f"explore.{name}(X=X, y=y")


@pytest.mark.parametrize(("name", "features"), TAKE_DATA)
def test_users_data_of_the_wrong_shape_is_refused_and_separated_data_explained(
    make, name, features
):
    X, y = np.array([[0.0, 1], [1, 0], [3, 4], [4, 3]])[:, :features], [0, 0, 1, 1]
    with pytest.raises(ValueError, match=r"column.*shape is \(4, 3\)"):
        make(name, np.eye(4, 3), y)
    with pytest.raises(ValueError, match="2 different labels"):
        make(name, X, [0, 1, 2, 2])
    assert re.search("no MLE|no minimum", make(name, X, y).readout)

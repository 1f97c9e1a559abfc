"""The explorers of logistic regression, against independent fits."""

import re

import numpy as np
import pytest
import statsmodels.api as sm

from mlmap_course.shared import two_classes
from tools import explorer_tour as touring

pytestmark = pytest.mark.filterwarnings("error")


def shown(explorer, label):
    text = explorer._state.scene.numbers(explorer.params)[label]
    found = [float(n.replace("−", "-")) for n in re.findall(r"−?\d+\.?\d*", text)]
    return found if len(found) > 1 else found[0]


def logit_fit(X, y):
    return sm.Logit(y, X).fit(disp=0)


@pytest.mark.parametrize("distance", [0, 1.8, 12])
def test_the_line_and_the_sigmoid_cut_where_other_fits_do(make, distance):
    exam = two_classes.exam()
    x = np.append(exam.X, exam.X.mean() + distance * exam.X.std())
    y = np.append(exam.y, 1)
    explorer = make("threshold_vs_sigmoid", distance=distance)
    slope, intercept = np.polyfit(x, y, 1)
    b, w = logit_fit(sm.add_constant(x), y).params
    assert shown(explorer, "line cuts at") == pytest.approx((0.5 - intercept) / slope, abs=0.005)
    assert shown(explorer, "sigmoid cuts at") == pytest.approx(-b / w, abs=0.005)
    assert shown(explorer, "line's mistakes") == np.sum((intercept + slope * x > 0.5) != y)


def test_odds_on_three_scales(make):
    explorer = make("odds", x=1, w=np.log(3), b=0)
    assert shown(explorer, "probability") == [0.75, 0.9]
    assert shown(explorer, "odds") == [3, 9]
    assert shown(explorer, "log-odds") == [1.1, 2.2]


def test_the_mle_answers_a_dragged_point_and_the_button_reaches_it(make):
    sample = two_classes.two_features(24, 0)
    X = sm.add_constant(sample.X)
    X[3, 1:] = -2, 1.5
    oracle = logit_fit(X, sample.y)
    explorer = make("logistic_boundary", moved=[[3, -2, 1.5]])
    assert shown(explorer, "MLE's J") == pytest.approx(-oracle.llf, abs=5e-4)
    assert shown(explorer, "your J") == pytest.approx(-oracle.model.loglike([0.5, -1, 2]), abs=5e-4)
    touring.press(explorer, "Go to the MLE")
    p = explorer.params
    assert [p.b, p.w1, p.w2] == pytest.approx(oracle.params, abs=1e-4)
    assert "You are at the MLE" in explorer.readout


def test_the_boundary_and_the_arrow_follow_the_hand_in_the_users_units(make):
    sample = two_classes.two_features(24, 0)
    explorer = make("logistic_boundary", sample.X * [1000, 0.01] + [5000, 3], sample.y)
    explorer.set(**touring.handle(explorer, "the arrow w").move(5720, 2.9964))
    assert (explorer.params.w1, explorer.params.w2) == pytest.approx((2, -1))
    explorer.set(**touring.handle(explorer, "the boundary").move(5500, 3.0))
    assert explorer.params.b == pytest.approx(-1)


@pytest.mark.parametrize(
    ("moved", "complaint"),
    [([(24, 0, 0)], "rows run from 0 to 23"), ([(0, np.nan, 0)], "two numbers"), (3, "like")],
)
def test_bad_moves_are_refused(make, moved, complaint):
    with pytest.raises(ValueError, match=complaint):
        make("logistic_boundary", moved=moved)

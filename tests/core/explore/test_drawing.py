import numpy as np
import pytest
from matplotlib.path import Path

from mlmap_core.explore.drawing import text
from mlmap_course.shared import wording
from mlmap_course.shared.classes import region
from mlmap_course.shared.losses import frame_steps


@pytest.mark.parametrize("classes", [2, 3, 5])
def test_regions_hold_exactly_the_points_where_their_class_wins(classes):
    rng = np.random.default_rng(classes)
    weights, points = rng.normal(size=(classes, 3)), rng.uniform(-2, 2, (2000, 2))
    winners = (weights[:, 0] + points @ weights[:, 1:].T).argmax(axis=1)
    for k in range(classes):
        corners = region(weights, k, np.array([(-2, -2), (2, -2), (2, 2), (-2, 2)]))
        inside = Path(corners).contains_points(points) if len(corners) else False
        assert (inside == (winners == k)).all()


@pytest.mark.parametrize("last", [0, 7, 299, 300, 301, 100_000])
def test_frames_rise_from_the_first_step_to_the_last_and_skip_no_early_one(last):
    steps = frame_steps(last)
    assert steps[:8] == list(range(min(8, last + 1)))
    assert steps[-1] == last and len(steps) <= 300
    assert (np.diff(steps) > 0).all()


def test_numbers_are_plain_unicode():
    assert [wording.fixed(v) for v in (-2.5, -1e-9, -np.inf)] == ["−2.500", "0.000", "−∞"]
    assert [wording.significant(v) for v in (0.001194, 4.7e-293)] == ["0.00119", "4.70×10⁻²⁹³"]
    assert [text.short(v) for v in (0.1 + 0.2, 2015, 1e-5, 2.5e6)] == [
        "0.3",
        "2015",
        "10⁻⁵",
        "2.5×10⁶",
    ]

"""What the explorers of logistic regression say, over sweeps of their controls."""

import numpy as np

from mlmap_core import explore
from mlmap_core.explore.explorer import state_of


def sweep(name, cases):
    explorer = getattr(explore, name)()
    state = state_of(explorer)
    for case in cases:
        p = state.resolve({**state.defaults, **case})
        yield state.scene, p, state.scene.describe(p)
    explorer.close()


def test_the_outlier_is_on_the_wrong_side_only_beyond_the_boundary():
    cases = [{"distance": d, "wrong_label": w} for d in (0, 0.4, 0.6, 5, 12) for w in (False, True)]
    for scene, p, sentence in sweep("threshold_vs_sigmoid", cases):
        x, y = scene.fits(p).points.T
        # Between the two students who overlap, at 4.5 and 5 hours, lies the boundary.
        assert ("other side" in sentence) == (p.wrong_label and x[-1] > 4.75), p
        if "already had right" in sentence:
            with_it, without = (np.polyfit(x[:n], y[:n], 1) for n in (15, 14))
            assert np.polyval(without, x[-1]) > np.polyval(with_it, x[-1]) > 1, p


def test_the_boundary_is_at_the_mle_only_where_the_net_pull_is_zero():
    ((scene, p, _),) = sweep("logistic_boundary", [{}])
    best = scene.buttons()["Go to the MLE"](p)
    for offset in (0, 0.01, 0.1):
        near = p | best | {"b": best["b"] + offset}
        is_zero = scene.numbers(near)["net pull ‖∇J‖"] == "0.00"
        assert ("You are at the MLE" in scene.describe(near)) == is_zero == (offset == 0)
        assert "0.000 above" not in scene.describe(near)

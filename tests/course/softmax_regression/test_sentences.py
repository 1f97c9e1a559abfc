"""What the softmax explorers diagnose and advise, against a descent written afresh."""

import re

import numpy as np
import pytest
from scipy import optimize, special, stats
from sklearn.linear_model import LogisticRegression

from mlmap_core import datasets, explore
from mlmap_core.explore.explorer import state_of
from mlmap_course.softmax_regression.descent_data import SAMPLES, Standardized

END = 10**6


def sentence(explorer, **changes):
    state = state_of(explorer)
    return state.scene.describe(state.resolve(changes))


class Problem:
    def __init__(self, features, y, tau):
        self.X, self.Y = np.c_[np.ones(len(y)), features].T.copy(), np.eye(y.max() + 1)[:, y].copy()
        self.precision = np.r_[0, np.full(features.shape[1], tau**-2.0 if tau else 0)]

    def at(self, W):
        """J and its gradient."""
        Z = W @ self.X
        Z -= Z.max(axis=0)
        totals = (powers := np.exp(Z)).sum(axis=0)
        loss = np.log(totals).sum() - np.vdot(Z, self.Y) + np.vdot(W, W * self.precision) / 2
        return loss, (powers / totals - self.Y) @ self.X.T + W * self.precision

    def descend(self, W, rate, steps):
        """J at each step until it explodes, and the size of the last gradient."""
        losses = []
        while len(losses) <= steps and np.abs(W).max() < 1e50:
            loss, gradient = self.at(W)
            losses.append(loss)
            W = W - rate * gradient / self.X.shape[1]
        return np.array(losses), np.abs(gradient).max()

    def optimum(self):
        shape = len(self.Y), len(self.X)

        def flat(w):
            loss, gradient = self.at(w.reshape(shape))
            return loss, gradient.ravel()

        best = optimize.minimize(flat, np.zeros(np.prod(shape)), jac=True, tol=1e-7)
        return best.fun, best.x.reshape(shape)


def check_overshoots(said, losses):
    """Bouncing is chaotic, so two descents that round differently may count differently."""
    rises = np.diff(losses) > 1e-9 * (1 + losses[1:])
    assert ("J goes up" in said) == rises.any(), said
    if counted := re.search(r"up on (\d+) of the (\d+)", said):
        assert int(counted[1]) == pytest.approx(rises[: int(counted[2])].sum(), rel=0.3), said


@pytest.mark.parametrize(
    ("data", "tau"), [*((data, None) for data in SAMPLES), ("penguins", 0.5), ("separable", 5)]
)
def test_the_verdict_on_a_descent(data, tau):
    sample = SAMPLES[data]()
    problem = Problem(stats.zscore(sample.X), sample.y, tau)
    explorer = explore.softmax_descent(data=data, prior=bool(tau), prior_scale=tau or 1)
    lowest, best = problem.optimum()
    for seed, rate in enumerate([0.5, 3, 25, 60, 300]):
        said = sentence(explorer, learning_rate=rate, seed=seed, step=END)
        start = Standardized(sample).start(seed)
        losses, _ = problem.descend(start, rate, 300)
        assert ("No MLE" in said) == (lowest < 1e-4)
        if "No MLE" in said:
            check_overshoots(said, losses)
            assert "No MLE" not in sentence(explorer, learning_rate=rate, prior=True)
        elif "too large" in said:
            # Even from just beside the optimum, this η leaves, and one below the limit does not.
            limit, near = float(re.search(r"below ([\d.]+)\.", said)[1]), best + 1e-5 * start
            slope = np.abs(problem.at(near)[1]).max()
            assert problem.descend(near, min(rate, 1.05 * limit), 300)[1] > 10 * slope
            assert problem.descend(near, 0.95 * limit, 300)[1] < slope
            lower = float(re.search(r"lower η to ([\d.]+)\.", said)[1])
            assert np.diff(problem.descend(start, lower, 300)[0]).max() < 1e-9
        elif "lowest value" in said:
            assert losses[-1] == pytest.approx(lowest, abs=0.01)
        else:
            check_overshoots(said, losses)
            if "J goes up" not in said:
                gap = float(re.search(r"J is ([\d.,]+) above", said)[1].replace(",", ""))
                assert gap == pytest.approx(losses[-1] - lowest, abs=0.011)
        if "still falling" in said:
            assert (np.diff(problem.descend(start, rate, 600)[0][299:]) <= 1e-12).all()
            assert losses[-1] < losses[-2]
        if "Try a larger" in said:
            for factor in (1.2, 2):
                assert problem.descend(start, factor * rate, 300)[0][-1] < losses[-1]


def test_a_larger_step_is_advised_at_first_and_not_where_it_is_worse():
    explorer = explore.softmax_descent(step=END)
    assert "Try a larger η" in explorer.readout
    for rate in range(25, 61, 5):
        assert "larger η" not in sentence(explorer, learning_rate=rate)


@pytest.mark.parametrize("tau", [None, 0.2, 3])
def test_the_verdict_on_the_digits(tau):
    pixels, y = datasets.digits()
    problem = Problem((pixels[:60] - pixels[:60].mean(axis=0)) / 16, y[:60], tau)
    explorer = explore.digit_weights(n=60, prior=bool(tau), prior_scale=tau or 1)
    for rate in (0.1, 2, 10, 30):
        said = sentence(explorer, learning_rate=rate, step=END)
        check_overshoots(said, problem.descend(np.zeros((10, 65)), rate, 120)[0])


def test_all_the_digits_that_can_be_trained_on_are_separable():
    pixels, y = (part[:1000] for part in datasets.digits())
    model = LogisticRegression(C=1e4, max_iter=1000).fit(pixels / 16, y)
    assert model.score(pixels / 16, y) == 1
    assert "the digits are separable" in explore.digit_weights(n=10, prior=False).readout


def winners(said):
    return (
        set("ABC")
        if "all three classes tie" in said
        else set(re.findall(r"\b[ABC]\b", said.partition(". ")[0]))
    )


def test_the_class_that_is_named_is_the_most_probable():
    rng = np.random.default_rng(0)
    scores, weights = explore.softmax_scores(), explore.softmax_weights()
    for _ in range(100):
        z, scale, shift = rng.integers(-2, 3, 3), rng.choice([0, 0.5, 1, 3]), rng.choice([0, 2])
        said = sentence(scores, scores=z, scale=scale, shift=shift)
        P = special.softmax(scale * z)
        assert winners(said) == {"ABC"[k] for k in np.flatnonzero(np.isclose(P, P.max()))}
        assert ("centre of the triangle" in said) == np.allclose(P, 1 / 3)
        assert "widens" not in said or np.ptp(scale * z) > np.ptp(z)
        assert "narrows" not in said or np.ptp(scale * z) < np.ptp(z)

        W, x, pinned = (
            rng.integers(-2, 3, (3, 2)),
            rng.integers(-2, 3, 2),
            rng.choice(["none", "B"]),
        )
        said = sentence(weights, weights=W, intercepts=z, x=x, shift_1=shift, pinned=pinned)
        z = W @ x + z
        assert winners(said) == {"ABC"[k] for k in np.flatnonzero(z == z.max())}

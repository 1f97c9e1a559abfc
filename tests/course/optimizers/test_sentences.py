"""What the explorers of the optimizers diagnose and advise. Each piece of advice is followed."""

import re
from itertools import product

import numpy as np
import pytest
from scipy import optimize
from scipy.special import expit

from mlmap_core import explore
from mlmap_core.explore.explorer import state_of

DATA = ["two features", "one feature", "penguins", "two coins"]
NARROW_PRIOR = {"prior": True, "prior_scale": 0.1}


class Loss:
    """J, written again without the library."""

    def __init__(self, scene, p):
        objective = scene.objective(p)
        self.X, self.y = objective.X, objective.y
        precision = p.prior_scale**-2 if p.get("prior") else 0
        self.precision = precision * np.array([not objective.intercept, 1])
        found = optimize.minimize(self, [0, 0], jac=self.gradient, options={"gtol": 1e-9})
        self.best, self.least = found.x, found.fun

    def __call__(self, w):
        z = w @ self.X.T
        return (np.logaddexp(0, z) - self.y * z).sum(axis=-1) + w**2 @ self.precision / 2

    def gradient(self, w):
        return self.X.T @ (expit(self.X @ w) - self.y) + self.precision * w

    def descend(self, start, rate, steps, batch=None):
        """The distance in J from the least, at each step."""
        n, path, random = len(self.y), [np.array(start, float)], np.random.default_rng(1)
        order = np.concatenate(
            [random.permutation(n) for _ in range(steps * (batch or 0) // n + 1)]
        )
        for step in range(steps):
            w = path[-1]
            if batch:
                X, y = (part[order[step * batch :][:batch]] for part in (self.X, self.y))
                path.append(w - rate * X.T @ (expit(X @ w) - y) / batch)
            else:
                path.append(np.clip(w - rate * self.gradient(w) / n, -1e9, 1e9))
        return self(np.array(path)) - self.least

    def never_overshoots(self, start, rate):
        """Does every step lower J, and lead on from the one before? Does the minimum attract?"""
        path = [np.array(start, float)]
        for _ in range(100):
            path.append(path[-1] - rate * self.gradient(path[-1]) / len(self.y))
        moves = np.diff(path, axis=0)
        leads_on = (moves[1:] * moves[:-1]).sum(axis=1).min() > -1e-12
        return leads_on and np.diff(self(np.array(path))).max() < 1e-9 and not self.repels(rate)

    def repels(self, rate):
        """Does descent leave the minimum, from right beside it?"""
        return self.descend(self.best + [1e-4, 2e-4], rate, 1000)[-50:].max() > 1e-7


def sweep(name, cases):
    explorer = getattr(explore, name)()
    state = state_of(explorer)
    for case in cases:
        p = state.resolve({**state.defaults, **case})
        yield state.scene, p, state.scene.describe(p)
    explorer.close()


def random_runs(count, **options):
    random = np.random.default_rng(0)
    for _ in range(count):
        start, rate = tuple(random.uniform(-2.5, 2.5, 2)), 10 ** random.uniform(-1.7, 1.5)
        chosen = {name: values[random.integers(len(values))] for name, values in options.items()}
        yield {"start": start, "learning_rate": rate, **chosen}


def said(sentence, seen, words):
    if words in sentence:
        seen.add(words)
    return words in sentence


def figure_after(words, sentence):
    return float(re.search(rf"{words} (\d+(\.\d+)?)", sentence)[1])


def test_descent():
    both, seen = (False, True), set()
    cases = [
        {"data": "one feature", "learning_rate": 21.1},
        {"data": "penguins", "standardize": False, "learning_rate": 0.473},
        {"data": "two coins", "learning_rate": 7.999},
        {"data": "two coins", "learning_rate": 8.01, "start": (0, 0.05)},
        {"data": "penguins", "standardize": False, "learning_rate": 0.3},
        {"data": "penguins", "standardize": False, "learning_rate": 0.5, **NARROW_PRIOR},
        {"standardize": False, "learning_rate": 0.05},
        {"standardize": False},
        NARROW_PRIOR,
        *random_runs(70, data=DATA, standardize=both, prior=both, prior_scale=(0.1, 1)),
    ]
    for scene, p, sentence in sweep("descent", cases):
        J, rate = Loss(scene, p), p.learning_rate
        gaps = J.descend(p.start, rate, 100)
        assert ("never" in sentence) == J.repels(rate), p
        if said(sentence, seen, "never quite"):
            assert gaps[-1] < 0.01, p
        if said(sentence, seen, "never settles"):
            assert gaps[-25:].max() > 0.01, p
        if said(sentence, seen, "lower η"):
            assert J.never_overshoots(p.start, figure_after("lower η to", sentence)), p
        if said(sentence, seen, "widen the prior"):
            wider = p | {"prior_scale": figure_after("τ =", sentence)}
            assert wider.prior_scale <= scene.prior_scale.high
            assert Loss(scene, wider).never_overshoots(p.start, rate), p
        if said(sentence, seen, "or standardize"):
            assert Loss(scene, p | {"standardize": True}).never_overshoots(p.start, rate), p
        if said(sentence, seen, "Standardize them"):
            after = Loss(scene, p | {"standardize": True}).descend(p.start, rate, 100)
            assert after[-1] < gaps[-1] / 10, p
        if arrival := re.search(r"after (\d+) steps? J is within", sentence):
            assert J.descend(p.start, rate, 1000)[int(arrival[1]) :].max() < 0.01, p
        if said(sentence, seen, "goes downhill"):
            assert np.diff(gaps).max() < 1e-6, p
        if said(sentence, seen, "still bouncing"):
            assert np.diff(gaps[-25:]).max() > 0, p
        if any(said(sentence, seen, words) for words in ("zigzag", "crawls", "too slowly")):
            assert 0.01 < gaps[-1] < gaps[-2], p
    assert len(seen) == 11, seen


def test_the_race():
    seen = set()
    options = {"by": ("steps", "passes"), "batch_size": (4, 10, 20), "damped": (False, True)}
    cases = [
        {"batch_size": 1, "learning_rate": 5},
        {"data": "one feature"},
        {"by": "passes", "learning_rate": 0.2},
        *random_runs(45, data=["two features", "one feature", "two coins"], **options),
    ]
    for scene, p, sentence in sweep("optimizer_race", cases):
        J, rate = Loss(scene, p), p.learning_rate
        assert said(sentence, seen, "too large for descent") == J.repels(rate), p
        if said(sentence, seen, "crawls"):
            assert J.descend(p.start, 2 * rate, 40)[-1] < J.descend(p.start, rate, 40)[-1], p
        w = np.array(p.start)
        for _ in range(400):
            if np.abs(w).max() > 1e3 or J(w) - J.least < 1e-6:
                break
            s = expit(J.X @ w) * expit(-J.X @ w) + 1e-100
            w = w - np.linalg.lstsq((J.X.T * s) @ J.X, J.gradient(w))[0]
        assert said(sentence, seen, "diverge") == (J(w) - J.least > 1e-6), p

        gaps = J(scene.sgd(p).weights) - J.least
        late = gaps[-(len(gaps) // 2) :].mean()
        if figure := re.search(r"averages ([\d.]+) too", sentence):
            assert float(figure[1]) == pytest.approx(late, rel=0.05), p
        if said(sentence, seen, "jumps about"):
            assert late > gaps[0], p
            for words, step in [("starts", 0), ("ends", 40)]:
                beside = scene.numbers(p | {"step": step})["SGD"].removesuffix(" to go")
                assert f"{words} {beside}" in sentence, p
        if said(sentence, seen, "noise floor"):
            steps = 10 * len(gaps)
            floor, lower = (
                J.descend(p.start, each, steps, p.batch_size)[steps // 2 :].mean()
                for each in (rate, rate / 2)
            )
            assert floor > late / 4, p
            assert lower < floor, p
    assert len(seen) == 5, seen


@pytest.mark.parametrize("data", DATA)
def test_full_newton_steps_and_irls_stay_together_from_every_start(data):
    edge = np.linspace(-4, 4, 5)
    starts = [*product(edge, edge), (-2.2, 2.8), (3.5, -2.8), (900, -40)]
    cases = [{"data": data, "damped": False, "start": start, "batch_size": 40} for start in starts]
    for scene, p, sentence in sweep("optimizer_race", cases):
        newton, irls = (run.weights for run in scene.second_order(p).values())
        assert "Newton and IRLS" in sentence, p
        assert len(newton) == len(irls) or "arrive together" in sentence, p
        both = min(len(newton), len(irls))
        assert newton[:both] == pytest.approx(irls[:both], rel=1e-4, abs=1e-6), p
        for step in (1, 3, 40):
            numbers = scene.numbers(p | {"step": step})
            assert numbers["Newton"] == numbers["IRLS"], p
        assert (numbers["IRLS"] == "flew off") == ("diverge" in sentence), p


@pytest.mark.parametrize("name", ["descent", "optimizer_race"])
def test_new_sample_keeps_the_kind_of_data_and_is_offered_only_where_it_gives_one(name):
    for scene, p, _ in sweep(name, [{"data": data} for data in DATA]):
        after = p | scene.buttons()["New sample"](p)
        assert after.data == p.data
        is_same = np.array_equal(scene.problem(p).X, scene.problem(after).X)
        assert ("New sample" in scene.disabled(p)) == is_same


def test_the_prior_that_is_advised_gives_a_minimum():
    remedies = {"Switch the prior on": "prior", "Put the prior on b too": "prior_on_intercept"}
    cases = [{"stray": 1.4}, {"stray": -0.625}, {"data": "iris"}, {"data": "four heads"}]
    cases, seen = [{**c, "prior": on} for c in cases for on in (False, True)], set()
    for scene, p, sentence in sweep("separation", cases):
        for words, control in remedies.items():
            if said(sentence, seen, words):
                after = p | {control: True}
                assert "the MAP, and the steps settle on it" in scene.describe(after)
                assert scene.path(after)[-1] == pytest.approx(Loss(scene, after).best, abs=0.005)
    assert seen == set(remedies)
    apart = explore.descent([[-2.0], [-1], [1], [2]], [0, 0, 1, 1])
    assert "Switch the prior on" in apart.readout
    apart.set(prior=True)
    assert "of its least value" in apart.readout


def test_separation():
    cases = [
        {"stray": stray, "prior": prior, "start": start}
        for stray in (-2.8, -0.65, -0.625, -0.6, 1.4)
        for prior in (False, True)
        for start in [(0, 0), (8, -2), (-500, 900)]
    ]
    for scene, p, sentence in sweep("separation", cases):
        J = Loss(scene, p)
        apart = J.X[J.y == 0, 1].max() <= J.X[J.y == 1, 1].min()
        assert ("no MLE" in sentence) == (apart and not p.prior), p
        if "no MLE" not in sentence:
            assert ("settle on it" in sentence) == (abs(scene.path(p)[-1] - J.best).max() < 0.005)
    heads = [{"data": "four heads", "start": start} for start in [(0, 0), (-2, 3)]]
    for scene, p, sentence in sweep("separation", heads):
        assert "adds about 1 to b" in sentence
        assert np.diff(scene.path(p)[-3:, 0]) == pytest.approx(1, abs=0.05)

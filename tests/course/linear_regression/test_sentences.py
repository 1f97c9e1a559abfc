"""What lesson 04's explorers diagnose and advise, against SciPy and scikit-learn."""

import itertools
import re

import numpy as np
import pytest
from scipy import optimize, stats

from mlmap_core import explore
from mlmap_core.explore.explorer import state_of
from mlmap_course.linear_regression.regression_line import toy_sample
from mlmap_course.shared import regression_toys as toys
from tests.course.readouts import quoted, sentence, shown


@pytest.mark.parametrize("n", [2, 8, 100])
def test_taking_the_advice_on_a_bell_raises_its_likelihood(n):
    explorer, x = explore.gaussian_fit(n=n), toys.bell(n, 0)
    centre, spread = stats.norm.fit(x)
    cures = {"left": (1, 0), "right": (-1, 0), "narrow": (0, 1), "wide": (0, -1)}

    def height(mean, sd):
        return stats.norm.logpdf(x, mean, sd).sum()

    heard = set()
    for off, factor in itertools.product([-3, -0.5, -0.09, 0, 0.002, 1], [0.2, 0.93, 1, 1.07, 3]):
        at = np.array([centre + off * spread, factor * spread])
        said = sentence(explorer, mean=at[0], sd=at[1])
        assert ("peaks here" in said) == (height(centre, spread) - height(*at) < 0.005)
        for word in re.findall("left|right|narrow|wide", said):
            heard.add(word)
            assert height(*at + 1e-4 * np.array(cures[word])) > height(*at)
            assert np.dot(cures[word], (centre, spread) - at) > 0
    assert heard == set(cures)


@pytest.mark.parametrize("n", [2, 8, 100])
def test_following_the_advice_on_a_bell_by_the_sliders_ends_at_the_peak(n):
    explorer = explore.gaussian_fit(n=n)
    across, up = steps = np.array([dial.step for dial in state_of(explorer).scene.dials.values()])
    cures = {"left": (across, 0), "right": (-across, 0), "narrow": (0, up), "wide": (0, -up)}
    for seed, start in enumerate([(2.5, 0.2), (7.5, 0.2), (2.5, 4), (7.5, 4)]):
        at = np.array(start)
        for _ in range(1000):
            said = sentence(explorer, mean=at[0], sd=at[1], seed=seed)
            if not (fault := re.search("|".join(cures), said)):
                break
            at += cures[fault[0]]
        assert not fault
        near = np.abs(at - stats.norm.fit(toys.bell(n, seed))) <= steps
        assert "peaks here" in said or near.all()
    explorer.preset("The MLE")
    assert "peaks here" in explorer.readout


def test_a_bell_centred_on_one_point_gains_without_limit():
    explorer, scores = explore.gaussian_fit(n=1, mean="mle"), []
    for sd in (1, 0.1, 0.01):
        explorer.set(sd=sd)
        assert "grows without limit as σ shrinks" in explorer.readout
        scores.append(shown(explorer, "your ℓ"))
    assert np.diff(scores) == pytest.approx(np.log(10), abs=0.011)


def test_a_bell_near_the_peak_is_not_on_it():
    assert "peaks here" not in explore.gaussian_fit(n=100, mean=5.2, sd=1.33).readout


def test_what_the_best_line_would_add():
    explorer, rng = explore.regression_line(), np.random.default_rng(0)
    for seed in range(40):
        x, y = toy_sample(seed).X[:, 0], toy_sample(seed).y
        best = stats.linregress(x, y)
        w, b = np.add(best[:2], rng.normal(size=2) * rng.choice([0.01, 1]))
        sd, residuals = rng.uniform(0.3, 4), y - best.slope * x - best.intercept
        said = sentence(explorer, slope=w, intercept=b, noise_sd=sd, seed=seed)
        if "would add" in said:
            gain = stats.norm.logpdf(residuals, 0, sd) - stats.norm.logpdf(y, w * x + b, sd)
            assert quoted(r"add (\S+) to", said) == pytest.approx(gain.sum(), abs=0.005)
        else:
            assert quoted(r"w = (\S+),", said) == pytest.approx(best.slope, rel=0.005)
            assert quoted(r"b = (\S+)\.", said) == pytest.approx(best.intercept, rel=0.005)
            assert quoted(r"n\) = (\S+)\.", said) == pytest.approx(residuals.std(), rel=0.005)


def laplace_line(x, y):
    n = len(x)
    rows = np.column_stack([np.ones(n), x, np.eye(n), -np.eye(n)])
    bounds = [(None, None)] * 2 + [(0, None)] * (2 * n)
    best = optimize.linprog(np.r_[0, 0, np.ones(2 * n)], A_eq=rows, b_eq=y, bounds=bounds)
    return best.x[:2], best.fun


def test_the_pull_of_an_outlier():
    explorer, rng = explore.noise_model(), np.random.default_rng(0)
    for seed in range(30):
        n, offset = rng.choice([4, 4, 8, 30]), rng.uniform(3.5, 10) * rng.choice([-1, 1])
        position, sample = rng.choice([0, 0.3, 0.95, 1]), toys.line(n, seed)
        said = sentence(explorer, n=n, seed=seed, offset=offset, position=position)
        x = np.r_[sample.X[:, 0], 10 * position - 5]
        y = np.r_[sample.y, np.polyval(np.polyfit(x[:-1], sample.y, 1), x[-1]) + offset]
        (b, w), _ = laplace_line(x, y)
        residual = y[-1] - b - w * x[-1]
        r = y[-1] - np.polyval(np.polyfit(x, y, 1), x[-1])
        assert quoted(r"r²/2 = (\S+),", said) == pytest.approx(r**2 / 2, abs=0.051)
        assert quoted(r"\|r\| = (\S+),", said) == pytest.approx(abs(residual), abs=0.051)
        y[-1] += 10 * residual
        assert np.abs(y - b - w * x).sum() == pytest.approx(laplace_line(x, y)[1])


@pytest.mark.parametrize("position", [0, 0.5, 0.8, 1])
def test_an_outlier_that_the_laplace_line_follows(position):
    x, y = np.array([0, 0.2, 0.5, 10]), np.array([0, 1, 0.5, 4])
    said = explore.noise_model(x, y, position=position, offset=8).readout
    line = np.polyfit(x, y, 1)
    stray = np.polyval(line, 10 * position) + 8 * np.std(y - np.polyval(line, x))
    (b, w), _ = laplace_line(np.r_[x, 10 * position], np.r_[y, stray])
    assert ("follows the outlier" in said) == np.isclose(b + w * 10 * position, stray)
    assert position != 1 or "follows the outlier" in said

"""What the regression explorers diagnose and advise, against SciPy and scikit-learn."""

import itertools
import re

import numpy as np
import pytest
from scipy import optimize, stats
from sklearn.linear_model import Lasso

from mlmap_core import explore
from mlmap_core.explore.explorer import state_of
from mlmap_course.linear_regression.regression_line import toy_sample
from mlmap_course.shared import regression_toys as toys


def sentence(explorer, **changes):
    state = state_of(explorer)
    return state.scene.describe(state.resolve(changes))


def quoted(pattern, said):
    return float(re.search(pattern, said)[1].replace("−", "-").replace(",", ""))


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


def polynomial_errors(n, seed, degree, tau):
    """On the training and the held-out points. The prior is as imaginary rows."""
    samples = toys.wave(n, 0.25, seed), toys.wave(100, 0.25, seed, held_out=True)
    middle = (samples[0].X.max() + samples[0].X.min()) / 2
    powers = [(sample.X - middle) ** np.arange(1, degree + 1) for sample in samples]
    X, y = [stats.zmap(part, powers[0]) for part in powers], samples[0].y
    rows = np.vstack([X[0], 0.25 / tau * np.eye(degree)])
    w = np.linalg.lstsq(rows, np.r_[y - y.mean(), np.zeros(degree)])[0]
    return [
        np.sqrt(np.mean((sample.y - y.mean() - part @ w) ** 2))
        for sample, part in zip(samples, X, strict=True)
    ]


@pytest.mark.parametrize("prior", [False, True])
@pytest.mark.parametrize("n", [4, 10, 13, 80])
def test_underfitting_and_overfitting(n, prior):
    explorer, rng = explore.polynomial_prior(n=n, prior=prior), np.random.default_rng(n)
    for seed, degree in enumerate(range(1, 13)):
        tau = 10 ** rng.uniform(-2, 3)
        said = sentence(explorer, degree=degree, prior_scale=tau, seed=seed)
        assert ("Many curves" in said) == (degree >= n)
        if "through every one" in said:
            assert polynomial_errors(n, seed, degree, np.inf)[0] < 1e-6
        if not prior and degree >= n:
            continue
        training, held_out = polynomial_errors(n, seed, degree, tau if prior else np.inf)
        if "close to its lowest" in said:
            scales = [(degree, scale) for scale in np.geomspace(0.01, 1000, 11)]
            others = scales if prior else [(other, np.inf) for other in range(1, min(n, 13))]
            assert held_out < 1.151 * min(polynomial_errors(n, seed, *o)[1] for o in others)
            continue
        best = quoted(r"(\S+) does best", said)
        advised = polynomial_errors(n, seed, *(degree, best) if prior else (int(best), np.inf))
        assert advised[1] < held_out / 1.1
        assert ("underfits" if training > advised[0] else "overfits") in said


@pytest.mark.parametrize("correlation", [-0.9, 0, 0.6])
@pytest.mark.parametrize("mle", [(2, 0.8), (2.8, -0.6), (0, 1), (1, 1), (-1, 1)])
def test_where_the_lasso_stands_and_where_it_goes(mle, correlation):
    explorer = explore.prior_geometry("laplace", mle_w1=mle[0], mle_w2=mle[1])
    X = np.linalg.cholesky(2 * np.array([[1, correlation], [correlation, 1]])).T
    scales = np.geomspace(0.03, 30, 24)
    lassos = [Lasso(1 / (2 * s), fit_intercept=False, tol=1e-13, max_iter=10**5) for s in scales]
    path = np.array([lasso.fit(X, X @ mle).coef_ for lasso in lassos]).round(9)
    for scale, w in zip(scales, path, strict=True):
        said = sentence(explorer, prior_scale=scale, correlation=correlation)
        zeros = ["neither is zero", f"w{'₁₂'[int(w[0] != 0)]} is exactly zero", "both are exactly"]
        assert zeros[np.sum(w == 0)] in said
        if w.all():
            assert (np.abs(w) < np.abs(mle)).all()
            assert ("to a corner" in said) == (np.sum(path == 0, axis=1) == 1).any()

"""What lesson 05's explorers diagnose and advise, against SciPy and scikit-learn."""

import itertools
import re

import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import Lasso

from mlmap_core import explore
from mlmap_course.shared import regression_toys as toys
from tests.course.readouts import quoted, sentence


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


@pytest.mark.parametrize("prior", [False, True])
def test_the_setting_that_is_said_to_do_best_ends_the_complaint(prior):
    explorer, followed = explore.polynomial_prior(prior=prior), 0
    grid = itertools.product([4, 10, 80], [1, 5, 9, 12], [0.01, 3, 1000], [0.05, 0.6])
    for seed, (n, degree, tau, sd) in enumerate(grid):
        case = {"n": n, "degree": degree, "prior_scale": tau, "noise_sd": sd, "seed": seed}
        if "does best" in (said := sentence(explorer, **case)):
            case["prior_scale" if prior else "degree"] = quoted(r"(\S+) does best", said)
            assert "close to its lowest" in sentence(explorer, **case), case
            followed += 1
    assert followed >= 20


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
            narrower = path[scales < scale] == 0
            alone = {"₁₂"[zero.argmax()] for zero in narrower if zero.sum() == 1}
            assert set(re.findall("w(.) reaches zero first", said)) == alone
            assert ("both reach zero together" in said) == (not alone)
            assert narrower[0].all()

"""Answers to the course's exercises that are almost right, and some that are right another way."""

import pkgutil
import warnings

import numpy as np
import pytest
from scipy import special

import mlmap_core as mm
from mlmap_core.practice import Exercise, catalog
from mlmap_core.practice.diagnosis import diagnose

EXERCISES = {name: exercise for name, (_, exercise) in catalog.by_name(Exercise).items()}


def coin(mu, heads, tails):
    return special.xlogy(heads, mu) + special.xlog1py(tails, -mu)


def map_that_misses_a_boundary(heads, tails, alpha, beta):
    a, b = heads + alpha, tails + beta
    if a <= 1 and b <= 1:
        raise ValueError
    return 0 if a < 1 else 1 if b < 1 else (a - 1) / (a + b - 2)


def dirichlet_checked_afterwards(counts, alpha):
    shares = (counts + alpha - 1) / np.sum(counts + alpha - 1)
    if not np.all(shares >= 0):
        raise ValueError
    return shares


def with_jitter(X, y):
    w = np.linalg.solve(X.T @ X + 1e-8 * np.eye(X.shape[1]), X.T @ y)
    return w, np.mean((y - X @ w) ** 2)


def ridge_in_place(X, y, sd, scale):
    gram = X.T @ X
    for j in range(1, len(gram)):
        gram[j, j] += (sd / scale) ** 2
    return np.linalg.solve(gram, X.T @ y)


def newton(w, X, y, jitter=0):
    mu = mm.sigmoid(X @ w)
    hessian = X.T @ np.diag(mu * (1 - mu)) @ X + jitter * np.eye(len(w))
    return w - np.linalg.inv(hessian) @ X.T @ (mu - y)


def descent(w, X, y, rate, scale, pull_type=float):
    pull = np.zeros(len(w), pull_type)
    pull[1:] = w[1:] / scale**2
    return w - rate * (X.T @ (mm.sigmoid(X @ w) - y) + pull) / len(y)


def descent_then_shrinking(w, X, y, rate, scale):
    moved = descent(w, X, y, rate, np.inf)
    moved[1:] *= 1 - rate / (len(y) * scale**2)
    return moved


def softmax_in_a_copy(Z):
    P = Z - Z.max(axis=1, keepdims=True)
    for row in P:
        row[:] = np.exp(row) / np.exp(row).sum()
    return P


def scaled(train, test, least_sd):
    sd = train.std(axis=0, ddof=1)
    return (test - train.mean(axis=0)) / np.where(sd > least_sd, sd, 1)


def labels_seen(W, X, y):
    return np.eye(len(W))[np.unique(y, return_inverse=True)[1]]


def weibull(a, s, times, ended):
    z = times / s
    return np.log(a / s * z[ended == 1] ** (a - 1)).sum() - np.sum(z**a)


def weibull_through_densities(a, s, times, ended):
    lasting = np.exp(-((times / s) ** a))
    return np.log(np.where(ended, a / s * (times / s) ** (a - 1) * lasting, lasting)).sum()


def weibull_by_masks(a, s, times, ended):
    z = times / s  # ~ is "not" for booleans only
    return np.sum(np.log(a / s * z[ended] ** (a - 1)) - z[ended] ** a) - np.sum(z[~ended] ** a)


def poisson_by_newton(x, counts, years):
    X, w = np.column_stack([np.ones(len(x)), x]), np.array([1.0, 0])
    for _ in range(30):
        mu = years * np.exp(X @ w)
        w = w - np.linalg.solve(X.T * mu @ X, X.T @ (mu - counts))
    return w[0], w[1]


def poisson_with_a_positive_intercept(x, counts, years):
    def ell(b, w):
        return np.sum(counts * (b + w * x) - years * np.exp(b + w * x))

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", mm.MaximumWarning)
        return tuple(mm.maximize(ell, {"b": 1, "w": 0}, {"b": (0, None)}).estimate.values())


def bootstrap_by_a_bell(values, picks, mass):
    medians = np.median(values[picks], axis=1)
    return mm.Gaussian(medians.mean(), medians.std()).interval(mass)


def bootstrap_in_the_values_type(values, picks, mass):
    medians = np.median(values[picks], axis=1).astype(values.dtype)
    return tuple(np.quantile(medians, [(1 - mass) / 2, (1 + mass) / 2]))


ALMOST = [
    ("standard_errors", lambda H: np.sqrt(np.diag(np.linalg.inv(abs(H))))),
    ("standard_errors", lambda H: np.sqrt(np.diag(np.linalg.inv(H + 1e-9 * np.eye(len(H)))))),
    ("bootstrap_interval", bootstrap_by_a_bell),
    ("bootstrap_interval", bootstrap_in_the_values_type),
    ("weibull_log_likelihood", weibull_through_densities),
    ("weibull_log_likelihood", weibull_by_masks),
    ("weibull_log_likelihood", lambda a, s, times, ended: weibull(a, s, times.astype(int), ended)),
    ("poisson_regression", poisson_with_a_positive_intercept),
    ("poisson_regression", lambda x, y, years: poisson_by_newton(x.astype(int), y, years)),
    ("poisson_regression", lambda x, y, years: tuple(np.polyfit(x, np.log(y / years), 1)[::-1])),
    ("coin_log_likelihood", lambda mu, heads, tails: coin(round(mu, 9), heads, tails)),
    ("poisson_mle", lambda counts: round(counts.mean(), 2)),
    ("coin_map", map_that_misses_a_boundary),
    ("pin_prior", lambda: (16.8, 7.2)),  # the mean is 0.7
    ("pin_prior", lambda: (18, 8)),  # the mode is 0.708
    ("pin_prior", lambda: (22, 10)),  # 97.3% of the area
    ("dirichlet_map", dirichlet_checked_afterwards),
    ("gamma_update", lambda a, b, counts: (a + sum(set(counts)), b + len(counts))),
    (
        "gaussian_log_likelihood",
        lambda w, X, y, sd: (
            -np.log((np.sqrt(2 * np.pi) * sd) ** len(y)) - np.sum((y - X @ w) ** 2) / 2 / sd**2
        ),
    ),
    ("least_squares", with_jitter),
    ("ridge", ridge_in_place),
    ("soft_threshold", lambda v, t: (v - np.clip(v, -t, t)).astype(v.dtype)),
    ("stable_sigmoid", lambda z: np.where(abs(z) > 10, z > 0, (1 + np.tanh(z / 2)) / 2)),
    ("logistic_loss", lambda z, y: np.sum(np.where(z > 5, z, np.logaddexp(0, z)) - y * z)),
    ("logistic_gradient", lambda w, X, y: X.T @ (np.exp(X @ w) / (1 + np.exp(X @ w)) - y)),
    ("my_gradient", lambda w, X, y: X.T @ (mm.sigmoid(X[:, 1:] @ w[1:]) - y)),
    ("descent_step", lambda w, X, y, rate, scale: descent(w, X, y, rate, scale, w.dtype)),
    ("descent_step", descent_then_shrinking),
    ("newton_step", lambda w, X, y: newton(w, X, y, jitter=1e-8)),
    ("stable_softmax", softmax_in_a_copy),
    ("cross_entropy_gradient", lambda W, X, y: (mm.softmax(X @ W.T) - labels_seen(W, X, y)).T @ X),
    ("scale_held_out", lambda train, test: scaled(train, test, 0)),
    ("scale_held_out", lambda train, test: scaled(train, test, 1e-8)),
    ("held_out_log_likelihood", lambda P, y: np.sum(np.eye(P.shape[1])[y] * np.log(P))),
    ("held_out_log_likelihood", lambda P, y: np.log(P[range(len(y)), y] + 1e-15).sum()),
]
RIGHT = [
    ("standard_errors", lambda H: np.linalg.norm(np.linalg.inv(np.linalg.cholesky(H)), axis=0)),
    ("poisson_regression", poisson_by_newton),
    ("weibull_log_likelihood", weibull),
    ("coin_log_likelihood", coin),
    ("pin_prior", lambda: (15, 7)),
    ("least_squares", lambda X, y: (w := np.linalg.lstsq(X, y)[0], np.var(y - X @ w))),
    ("soft_threshold", lambda v, t: v - np.clip(v, -t, t)),
    ("stable_sigmoid", lambda z: (1 + np.tanh(z / 2)) / 2),
    ("stable_sigmoid", lambda z: 1 / (1 + np.exp(-np.clip(z, -500, 500)))),
    ("logistic_loss", lambda z, y: np.sum(np.maximum(z, 0) + np.log(1 + np.exp(-abs(z))) - y * z)),
    ("my_gradient", lambda w, X, y: (1 / (1 + np.exp(-X @ w)) - y) @ X),
    ("descent_step", descent),
    ("newton_step", newton),
    ("scale_held_out", lambda train, test: scaled(train, test, 1e-12)),
    ("held_out_log_likelihood", lambda P, y: special.xlogy(np.eye(P.shape[1])[y], P).sum()),
]


@pytest.mark.parametrize(("name", "function"), ALMOST)
def test_an_almost_right_answer_fails_on_a_case(name, function):
    verdict = diagnose(EXERCISES[name], function)
    assert verdict.status == "not yet"
    error = verdict.failure.actual.error
    assert error is None or error.kind is ValueError


@pytest.mark.parametrize(("name", "function"), RIGHT)
def test_another_right_answer_passes(name, function):
    verdict = diagnose(EXERCISES[name], function)
    assert verdict.status == "solved", verdict.message


def test_a_constant_column_is_only_centred():
    scale_held_out = EXERCISES["scale_held_out"].solution
    assert scale_held_out(np.full((3, 1), 0.1), np.array([[0.2]])) == pytest.approx(0.1)


def test_every_forbidden_name_exists():
    for name in {name for exercise in EXERCISES.values() for name in exercise.forbidden}:
        assert pkgutil.resolve_name(name)

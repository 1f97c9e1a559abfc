"""Wrong answers as students write them, most of which no exercise lists as a mistake."""

import inspect
import linecache
import math

import numpy as np
import pytest

import mlmap_core as mm
from mlmap_core.practice import Exercise, catalog, repairs
from mlmap_core.practice.diagnosis import diagnose

# The exercise, what the diagnosis must say, and the lines of the function.
WRONG = [
    (
        "coin_log_likelihood",
        "`mu` is exactly 1",
        ["return heads * math.log(mu) + tails * math.log(1 - mu)"],
    ),
    (
        "poisson_mle",
        "With `len(counts)` in place of `len(counts) - 1` on line 2",
        ["return counts.sum() / (len(counts) - 1)"],
    ),
    (
        "coin_map",
        "posterior mean",
        [
            "a, b = heads + alpha, tails + beta",
            'if a <= 1 and b <= 1: raise ValueError("no")',
            "if a <= 1: return 0.0",
            "if b <= 1: return 1.0",
            "return a / (a + b)",
        ],
    ),
    (
        "coin_map",
        "refuses this input",
        [
            "a, b = heads + alpha, tails + beta",
            'if a <= 1 and b <= 1: raise ValueError("no")',
            "if a <= 1: return 0.0",
            "if b <= 1: return 1.0",
            "return (a - 1) / (a + b - 2)",
        ],
    ),
    ("coin_map", "never uses its argument `heads`", ["return (alpha - 1) / (alpha + beta - 2)"]),
    (
        "dirichlet_map",
        "posterior mean",
        [
            "a = counts + alpha",
            "if np.any(a < 1) or np.all(a == 1): raise ValueError",
            "return a / a.sum()",
        ],
    ),
    (
        "dirichlet_map",
        "fixed number in place of a variable",
        [
            "a = counts + alpha",
            "if np.any(a < 1) or np.all(a == 1): raise ValueError",
            "return (a - 1) / (a.sum() - 3)",
        ],
    ),
    (
        "dirichlet_map",
        "needs one value",
        ["a = counts + alpha", "if a < 1: raise ValueError", "return (a - 1) / (a.sum() - len(a))"],
    ),
    (
        "gamma_update",
        "a mean confused with a sum",
        ["return alpha + counts.mean(), beta + len(counts)"],
    ),
    (
        "gamma_update",
        "`beta` where `beta + len(counts)` belongs",
        ["return alpha + counts.sum(), beta"],
    ),
    (
        "gaussian_log_likelihood",
        "a square or a square root",
        [
            "r = y - X @ w",
            "return -len(y) / 2 * np.log(2 * np.pi * noise_sd) - r @ r / (2 * noise_sd**2)",
        ],
    ),
    (
        "gaussian_log_likelihood",
        "`X @ w` in place of `X * w`",
        [
            "r = y - X * w",
            "return -len(y) / 2 * np.log(2 * np.pi * noise_sd**2) - r @ r / (2 * noise_sd**2)",
        ],
    ),
    (
        "least_squares",
        "the brackets",
        ["w = np.linalg.solve(X.T @ X, X.T @ y)", "return w, np.mean(y - X @ w) ** 2"],
    ),
    (
        "ridge",
        "a term or a factor",
        [
            "D = np.eye(X.shape[1])",
            "D[0, 0] = 0",
            "return np.linalg.solve(X.T @ X + len(y) * noise_sd**2 / prior_scale**2 * D, X.T @ y)",
        ],
    ),
    ("stable_sigmoid", "a factor of 2", ["return (1 + np.tanh(z)) / 2"]),
    ("logistic_loss", "a sign", ["return np.sum(np.logaddexp(0, z) + y * z)"]),
    (
        "logistic_loss",
        "tiny constant",
        [
            "mu = mm.sigmoid(z)",
            "return -np.sum(y * np.log(mu + 1e-12) + (1 - y) * np.log(1 - mu + 1e-12))",
        ],
    ),
    ("logistic_gradient", "shapes do not fit", ["return X @ (mm.sigmoid(X @ w) - y)"]),
    ("my_gradient", "the brackets", ["return X.T @ mm.sigmoid(X @ w - y)"]),
    (
        "descent_step",
        "Line 3 does that: `pull[0] = 0`",
        [
            "pull = w",
            "pull[0] = 0",
            "return w - learning_rate * (X.T @ (mm.sigmoid(X @ w) - y) + pull) / len(y)",
        ],
    ),
    (
        "descent_step",
        "`X` in place of `w` on line 4, in `len(w)`",
        [
            "pull = w / prior_scale**2",
            "pull[0] = 0",
            "return w - learning_rate * (X.T @ (mm.sigmoid(X @ w) - y) + pull) / len(w)",
        ],
    ),
    (
        "newton_step",
        "`mu` where `mu * (1 - mu)` belongs",
        [
            "mu = mm.sigmoid(X @ w)",
            "H = X.T @ np.diag(mu) @ X",
            "return w - np.linalg.solve(H, X.T @ (mu - y))",
        ],
    ),
    (
        "stable_softmax",
        "axis=1, keepdims=True)`",
        ["E = np.exp(Z - Z.max(axis=1, keepdims=True))", "return E / E.sum(axis=0)"],
    ),
    (
        "scale_held_out",
        ".std(axis=0, ddof=1)` in place",
        [
            "sd = X_train.var(axis=0, ddof=1)",
            "sd[sd == 0] = 1",
            "return (X_test - X_train.mean(axis=0)) / sd",
        ],
    ),
    (
        "held_out_log_likelihood",
        "a function left out",
        ["return P[np.arange(len(P)), labels].sum()"],
    ),
    ("standard_errors", "`H` in place of `-H`", ["return np.sqrt(np.diag(np.linalg.inv(-H)))"]),
    (
        "bootstrap_interval",
        "a percentage",
        [
            "m = np.median(values[picks], axis=1)",
            "return np.percentile(m, (1 - mass) / 2), np.percentile(m, (1 + mass) / 2)",
        ],
    ),
    (
        "weibull_log_likelihood",
        "`ended` holds integers",
        [
            "z = times / scale",
            "logf = np.log(shape / scale) + (shape - 1) * np.log(z) - z**shape",
            "return logf[ended].sum() - (z**shape)[~ended].sum()",
        ],
    ),
    (
        "weibull_log_likelihood",
        "lowers the power to $a - 1$",
        [
            "z = times / scale",
            "return np.sum(ended * (np.log(shape / scale) + shape * np.log(z)) - z**shape)",
        ],
    ),
]


@pytest.fixture
def verdict_on(monkeypatch):
    monkeypatch.setattr(repairs, "SECONDS", 60)

    def verdict_on(name, lines):
        exercise = catalog.find(Exercise, name)
        first = f"def {name}({', '.join(inspect.signature(exercise.solution).parameters)}):\n"
        cell = [first, *(f"    {line}\n" for line in lines)]
        monkeypatch.setitem(linecache.cache, "<cell>", (0, None, cell, "<cell>"))
        namespace = {"np": np, "mm": mm, "math": math}
        exec(compile("".join(cell), "<cell>", "exec"), namespace)
        return diagnose(exercise, namespace[name])

    return verdict_on


@pytest.mark.parametrize(("name", "words", "lines"), WRONG, ids=[words for _, words, _ in WRONG])
def test_the_mistake_is_named(verdict_on, name, words, lines):
    verdict = verdict_on(name, lines)
    assert verdict.status == "not yet"
    assert words in verdict.message


def test_a_wrong_edge_is_not_taken_for_a_general_mistake_that_agrees_there(verdict_on):
    lines = [
        "a, b = heads + alpha, tails + beta",
        "if a == b <= 1: return 0.5",  # as the posterior mean is
        "return 0 if a < 1 else 1 if b < 1 else (a - 1) / (a + b - 2)",
    ]
    assert "posterior mean" not in verdict_on("coin_map", lines).message


def test_a_function_with_a_loop_is_never_edited(verdict_on):
    lines = ["total = 0", "for count in counts: total += count", "return total / (len(counts) + 1)"]
    assert "acts like a solution that has" in verdict_on("poisson_mle", lines).message


def test_the_search_prints_nothing_and_survives_a_long_array(verdict_on, capfd):
    verdict_on("least_squares", ["return 3 * np.linalg.lstsq(X, y)[0], 7"])
    lines = ["grid = np.linspace(counts[0], 9, 10**5)", "return np.cos(grid * grid).max()"]
    assert verdict_on("poisson_mle", lines).status == "not yet"
    assert capfd.readouterr() == ("", "")

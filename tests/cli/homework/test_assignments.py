"""The four assignments, run in this process. Making a key already runs it against its tests."""

import contextlib
import copy
import functools
import re
import subprocess
import sys
from types import SimpleNamespace

import nbformat
import numpy as np
import pytest
from nbgrader.preprocessors import ClearSolutions
from nbgrader.utils import is_solution
from scipy import optimize, special, stats
from statsmodels.api import GLM, families
from statsmodels.discrete.conditional_models import ConditionalLogit

from mlmap_cli.homework import HomeworkError, cells, derivations, sources
from mlmap_cli.homework.hidden import namespace_for_tests, require_value
from tools.lessons import REPOSITORY
from tools.submissions import assignment_sources, cell_named

SOURCES = {path.name[:3]: path for path in assignment_sources()}


@functools.cache
def key_of(name, seed=3):
    return sources.make_key(SOURCES[name], seed)


def variables(notebook):
    """What is left after the last cell, going on past the ones that fail."""
    namespace = {}
    for cell in notebook.cells:
        is_card = cells.has_tag(cell, cells.CARD)
        if cell.cell_type == "code" and not cells.is_hidden_test(cell) and not is_card:
            with contextlib.suppress(NotImplementedError, NameError):
                sources.run_cell(cell.source, namespace)
    return namespace


def passed(key, answers):
    functions = cell_named(key, cells.KEY_CELL).source.split("'''")[1]
    namespace, results = namespace_for_tests(functions, answers), {}
    tests = [c for c in key.cells if cells.is_hidden_test(c) and not derivations.is_step(c)]
    for test in filter(cells.points, tests):
        results[test.id] = False
        with contextlib.suppress(AssertionError, NameError):
            exec(test.source.removeprefix("%%hidden_test"), namespace)
            results[test.id] = True
    return results


@functools.cache
def answers_of(name):
    return variables(key_of(name))


@pytest.mark.parametrize("name", SOURCES)
def test_the_key_passes_every_test_and_the_blank_none(name):
    key = key_of(name)
    assert sum(map(cells.points, key.cells)) == 50
    assert all(passed(key, answers_of(name)).values())
    blank, _ = ClearSolutions().preprocess(copy.deepcopy(key), {})
    assert not any(passed(key, variables(blank)).values())


@pytest.mark.parametrize("name", SOURCES)
def test_another_seed_has_other_answers(name):
    assert not all(passed(key_of(name, seed=2), answers_of(name)).values())


def test_a_seed_always_gives_the_same_key():
    assert sources.make_key(SOURCES["hw3"], 3) == key_of("hw3")


@pytest.mark.parametrize("name", SOURCES)
def test_each_rubric_adds_up_and_at_most_12_points_are_marked_by_hand(name):
    written = [c for c in key_of(name).cells if is_solution(c) and c.cell_type == "markdown"]
    assert 0 < sum(map(cells.points, written)) <= 12
    for cell in written:
        shares = re.findall(r"(?:^ |\. | and )(\d) for ", cell.source.split("**Rubric.**")[1])
        assert sum(map(int, shares)) == cells.points(cell), cell.id


def test_the_keys_follow_ruff(tmp_path):
    for name in SOURCES:
        key = copy.deepcopy(key_of(name))
        key.cells = [cell for cell in key.cells if not cells.has_tag(cell, cells.CARD)]
        for cell in key.cells:
            cell.source = cell.source.removeprefix("%%hidden_test\n")
        key.cells.insert(
            0, nbformat.v4.new_code_cell("KEY = Exercise = practice = require_value = ...")
        )
        nbformat.write(key, tmp_path / f"{name}.ipynb")
    command = [sys.executable, "-m", "ruff", "check", f"--config={REPOSITORY / 'pyproject.toml'}"]
    result = subprocess.run([*command, "--no-cache", tmp_path], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def posterior_from_scipy(grid, positive, negative, size, alpha, beta):
    log_likelihood = stats.binom.logpmf(negative, positive + negative, (1 - grid) ** size)
    return special.softmax(log_likelihood + stats.beta.logpdf(grid, alpha, beta))


def ridge_by_imaginary_points(X, y, centre, strength):
    rows = np.sqrt(strength) * np.eye(X.shape[1])[1:]
    return np.linalg.lstsq(np.vstack([X, rows]), np.append(y, rows @ centre))[0]


def leave_one_out_by_leverage(X, y, centre, strength):
    penalty = strength * np.diag(np.arange(X.shape[1]) > 0)
    leverage = np.diag(X @ np.linalg.inv(X.T @ X + penalty) @ X.T)
    return (y - X @ ridge_by_imaginary_points(X, y, centre, strength)) / (1 - leverage)


def loss_by_log_expit(w, X, killed, total):
    return -killed @ special.log_expit(X @ w) - (total - killed) @ special.log_expit(-X @ w)


def newton(X, killed, total, start, halves=True):
    w = start.copy()
    for _ in range(30):
        mu = special.expit(X @ w)
        hessian = X.T @ np.diag(total * mu * (1 - mu)) @ X
        step = np.linalg.inv(hessian) @ X.T @ (killed - total * mu)
        if np.abs(step).max() < 1e-5:
            return w + step
        here = loss_by_log_expit(w, X, killed, total)
        while halves and loss_by_log_expit(w + step, X, killed, total) > here:
            step /= 2
        w += step
    raise ValueError


def choice_by_logsumexp(Z, available, choices):
    return sum(
        z[k] - special.logsumexp(z[has]) for z, has, k in zip(Z, available, choices, strict=True)
    )


@pytest.mark.parametrize(
    ("name", "function", "answer", "lost"),
    [
        ("hw1", "grid_posterior", posterior_from_scipy, set()),
        (
            "hw1",
            "pool_log_likelihood",
            lambda mu, yes, no, size: np.log(
                (1 - (1 - mu) ** size) ** yes * (1 - mu) ** (size * no)
            ),
            {"log_likelihood_ends"},
        ),
        ("hw2", "ridge_towards", ridge_by_imaginary_points, set()),
        ("hw2", "leave_one_out", leave_one_out_by_leverage, set()),
        ("hw2", "chance_above", lambda mean, sd, limit: stats.norm.sf(limit, mean, sd), set()),
        (
            "hw2",
            "ridge_towards",
            lambda X, y, centre, strength: ridge_by_imaginary_points(X, y, 0 * centre, strength),
            {"ridge_centred"},
        ),
        ("hw3", "batch_loss", loss_by_log_expit, set()),
        ("hw3", "fit_batches", newton, set()),
        ("hw3", "fit_batches", functools.partial(newton, halves=False), {"fit_from_afar"}),
        ("hw4", "choice_log_likelihood", choice_by_logsumexp, set()),
        (
            "hw4",
            "choice_probabilities",
            lambda Z, has: (e := np.exp(Z - Z.max(1)[:, None]) * has) / e.sum(1)[:, None],
            {"probabilities_large"},
        ),
    ],
)
def test_another_answer_loses_only_what_it_gets_wrong(name, function, answer, lost):
    results = passed(key_of(name), answers_of(name) | {function: answer})
    assert {test for test, is_passed in results.items() if not is_passed} == lost


def test_the_pooled_mle_is_the_peak():
    a = SimpleNamespace(**answers_of("hw1"))
    peak = optimize.minimize_scalar(lambda mu: -a.pool_log_likelihood(mu, 7, 12, 25), bounds=(0, 1))
    assert a.pool_mle(7, 12, 25) == pytest.approx(peak.x, abs=1e-5)


def test_the_kiln_agrees_with_statsmodels():
    a = SimpleNamespace(**answers_of("hw3"))
    counts = np.column_stack([a.killed, a.larvae - a.killed])
    for X, at in [(a.X, a.time_linear), (a.X_log, np.log(a.time_log))]:
        fit = GLM(counts, X, family=families.Binomial()).fit()
        assert fit.predict([1, at]) == pytest.approx(0.999, abs=1e-6)


def test_the_survey_agrees_with_statsmodels():
    a = SimpleNamespace(**answers_of("hw4"))
    commuter, way = np.nonzero(a.available)
    X = np.column_stack([a.minutes[a.available], a.euros[a.available], way == 1, way == 2])
    fit = ConditionalLogit(1 * (a.choices[commuter] == way), X, groups=commuter).fit()
    assert list(a.survey_fit.estimate.values()) == pytest.approx(fit.params, rel=5e-3)


@pytest.mark.parametrize(
    ("value", "expected", "words"),
    [
        (0.333, 1 / 3, None),
        (np.array(["B", "A"]), {"A", "B"}, None),
        (0.3, 1 / 3, r"`x` is 0.3, which is not right.$"),
        (2, 1 / 3, "Too large."),
        ([], 1 / 3, "should be one number"),
        (None, [1, 2], "should be an array of shape"),
        (["A", "A"], {"A", "B"}, "not right"),
        (np.eye(2), {0, 1}, "not right"),
    ],
)
def test_a_value_is_marked_without_giving_the_answer_away(value, expected, words):
    refusal = pytest.raises(AssertionError, match=words) if words else contextlib.nullcontext()
    with refusal:
        require_value("x", value, expected, mistakes=[(2, "Too large.")])


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("x = TERM.missing", "no earlier cell sets TERM.missing"),
        (":test: a\n\nassert True", "needs points and a title"),
        (":test: a\n:points: 1\n:title: A\n\nassert False", "raised AssertionError"),
        (":derivation: a\n:points: [1]\n:title: A\n\nDerivation()", "a raised TypeError"),
        (":derivation: a\n:title: A\n\nDerivation(prompt='', steps=[])", "each step's points"),
        (":tags: [staff]\n\nkeep_if(False)", "none of 3 draws"),
    ],
)
def test_an_authors_slip_is_named(tmp_path, monkeypatch, cell, cause):
    monkeypatch.setattr(sources, "MOST_DRAWS", 3)
    (tmp_path / "own.md").write_text(f"```{{code-cell}} ipython3\n{cell}\n```\n")
    with pytest.raises(HomeworkError, match=cause):
        sources.make_key(tmp_path / "own.md", 1)


def test_the_example_in_the_manual_builds(tmp_path):
    manual = (REPOSITORY / "docs" / "writing-homework.md").read_text("utf-8")
    examples = re.findall(r"(?s)````markdown\n(.*?)````", manual)
    (tmp_path / "own.md").write_text("\n+++\n\n".join(examples), "utf-8")
    assert sum(map(cells.points, sources.make_key(tmp_path / "own.md", 1).cells)) == 9

import functools
import gc
import math
import re
import subprocess
import sys
import warnings
import weakref
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import scipy.special
from scipy import special

import mlmap_core as mm
from mlmap_core import practice
from mlmap_core.practice import Exercise, catalog
from mlmap_core.practice.notes import Note


def row_shares(z):
    weights = np.exp(z - z.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def betting_odds(p):
    if p == 1:
        raise ValueError("certain")
    return p / (1 - p)


def even_prior():
    return 10, 10


def centred(x):
    return x - x.mean(), x.mean()


def naive(z, axis=1):
    return np.exp(z) / np.exp(z).sum(axis=axis, keepdims=True)


@pytest.fixture(autouse=True)
def exercises(fresh_kernel):
    scores = [[[0, 1, 2], [1, 1, 4]], [[3, -1]], [[1000, 999]]]
    practice.add(
        Exercise(
            solution=row_shares,
            cases=[(np.array(z, dtype=float),) for z in scores],
            hints=["First hint.", "Second hint."],
            mistakes={lambda z: special.softmax(z, axis=0): "Wrong axis."},
        ),
        Exercise(solution=betting_odds, cases=[(0.75,), (0.2,), (1.0,)]),
        Exercise(solution=centred, cases=[(np.array([1.0, 2.0, 6.0]),)]),
        Exercise(
            solution=even_prior,
            cases=[()],
            accept=lambda result: "Lopsided." if abs(result[0] - result[1]) > 0 else None,
        ),
    )


@pytest.fixture
def said(notes):
    """What the checker says of a function that is handed in as the named exercise."""

    def check(name, function):
        function.__name__ = name
        assert practice.check(function) is None
        return repr(notes[-1])

    return check


def in_place(z):
    z -= z.max(axis=1, keepdims=True)
    return naive(z)


def unfinished(z):
    raise NotImplementedError


def forgets_to_return(z):
    row_shares(z)


def contains_itself(*_):
    parts = []
    parts += [parts, parts]
    return parts


def raises_a_huge_number(p):
    raise KeyError(10**5000)


class Unprintable:
    def __repr__(self):
        raise RuntimeError


def exact_odds(p):
    if p >= 1:
        raise ValueError
    return Fraction(p) / (1 - Fraction(p))


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("row_shares", lambda scores: special.softmax(scores, axis=1)),
        ("row_shares", lambda z: row_shares(z).tolist()),
        ("row_shares", lambda z, extra=1: row_shares(z).astype(np.float32)),
        ("betting_odds", exact_odds),
        ("centred", lambda x: [[-2, -1, 3], 3]),
        ("even_prior", lambda: [3, 3]),
    ],
)
def test_any_correct_solution_passes(said, name, function):
    assert "is solved" in said(name, function)


@pytest.mark.parametrize(
    ("name", "function", "diagnosis"),
    [
        ("row_shares", lambda z: None, "not started"),
        ("row_shares", unfinished, "not started"),
        ("row_shares", forgets_to_return, "`return` missing"),
        ("row_shares", lambda z: naive(z, axis=0), "Wrong axis."),
        ("row_shares", lambda z: naive(z), "overflows"),
        ("row_shares", in_place, "changes its argument `z`"),
        ("row_shares", lambda z: -naive(z), "sign is flipped"),
        ("row_shares", lambda z: 2 * row_shares(z), "2 times"),
        ("row_shares", lambda z: row_shares(z) - 1, "too small by 1"),
        ("row_shares", lambda z: row_shares(z).round(5), "very close"),
        ("row_shares", lambda z: row_shares(z).T, "transposed"),
        ("row_shares", lambda z: row_shares(z).sum(axis=0), "shape `(3,)`, and should"),
        ("row_shares", lambda z: z * math.nan, "has a `nan`"),
        ("row_shares", lambda z: (z + 1) / 0, "is infinite"),
        ("row_shares", lambda z: [[1], [2, 3]], "should return an array of shape `(2, 3)`"),
        ("row_shares", lambda z: (row for row in z), "type `generator`"),
        ("row_shares", lambda z: row_shares(z) + 1j, "should return"),
        ("row_shares", lambda: 1, "`def row_shares(z):`"),
        ("row_shares", lambda z: sys.exit(), "SystemExit"),
        ("betting_odds", lambda p: "3.0", "returns text"),
        ("betting_odds", lambda p: 10**400, "not right yet"),
        ("betting_odds", lambda p: 10**5000, "returns an integer of more than 300 digits"),
        ("betting_odds", lambda p: {"odds": [10**5000]}, "more than 300 digits"),
        ("betting_odds", contains_itself, "returns a list that contains itself"),
        ("even_prior", lambda: (contains_itself(), 1), "a tuple that contains itself"),
        ("betting_odds", lambda p: range(10**12), "returns more than 1,000,000 values"),
        ("betting_odds", lambda p: Unprintable(), "type `Unprintable`"),
        ("betting_odds", raises_a_huge_number, "KeyError\n"),
        ("betting_odds", lambda p: [3.0], "should return one number"),
        ("betting_odds", lambda p: p / (1 - p), "should raise `ValueError`"),
        ("betting_odds", lambda p: 3.0, "passes 1 of the 3"),
        ("centred", lambda x: x - x.mean(), "a tuple (an array of shape `(3,)`, one number)"),
        ("centred", lambda x: (x, 3), "`x` where `x - x.mean()` belongs"),
        ("centred", lambda x: (x - 3, 17), "Only part `[1]`"),
        ("row_shares", lambda z: 0 * z + 0.1, "check the general formula"),
        ("even_prior", lambda: (1, 2), "Lopsided."),
        ("even_prior", lambda: 5, "should return a tuple of 2 numbers"),
        ("even_prior", lambda: (math.nan, 1), "has a `nan`"),
    ],
)
def test_a_wrong_function_is_told_why(said, name, function, diagnosis):
    text = said(name, function)
    assert diagnosis in text
    assert "is solved" not in text
    assert " at 0x" not in text


def test_the_first_failing_case_is_shown_with_both_values(said):
    text = said("betting_odds", lambda p: 3.0)
    assert "    p         0.2\n    expected  0.25\n    returned  3" in text


def test_a_small_difference_is_shown_with_enough_digits(said):
    assert "returned  3.00001" in said("betting_odds", lambda p: 3.00001)


def test_an_open_exercise_does_not_give_its_reference_away(said):
    assert "10" not in said("even_prior", lambda: (1, 2))


def test_an_error_points_at_the_students_line_and_not_into_numpy(said):
    def attempt(z):
        total = np.sum(z, axis=5)
        return z / total

    text = said("row_shares", attempt)
    assert f"at line {attempt.__code__.co_firstlineno + 1}  total = np.sum(z, axis=5)" in text
    assert "AxisError" in text


def test_prints_and_warnings_stay_inside_the_note(said, capsys, recwarn):
    def noisy(z):
        print("so far", z.shape)
        warnings.warn("careful", stacklevel=1)
        return naive(z)

    assert "printed   so far (1, 2)" in said("row_shares", noisy)
    assert capsys.readouterr() == ("", "")
    assert not recwarn


def test_a_harmless_overflow_passes_with_a_remark(said):
    text = said("row_shares", lambda z: row_shares(z) + 0 * (1 / np.exp(z)))
    assert "is solved" in text and "overflow" in text


def test_an_exercise_about_overflow_does_not_pass_one(said):
    text = said("stable_sigmoid", lambda z: 1 / (1 + np.exp(-z)))
    assert "only by luck" in text and "is solved" not in text


def test_a_changed_argument_does_not_spoil_the_next_check(said):
    assert said("row_shares", in_place) == said("row_shares", in_place)


def test_the_stop_button_still_works(said):
    def interrupted(z):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        said("row_shares", interrupted)


def test_an_endless_loop_is_stopped_once_and_its_line_is_shown(said):
    practice.add(replace(catalog.find(Exercise, "betting_odds"), time_limit=0.2))
    calls = []

    def endless(p):
        calls.append(p)
        while p > 0:
            print("again")

    text = said("betting_odds", endless)
    assert "did not finish within the time limit of 0.2 s" in text
    assert "stopped at line" in text and "again" in text
    assert calls == [0.75]


def test_a_failed_case_does_not_keep_its_arrays(said):
    earlier, still_alive = [], []

    def fails(p):
        still_alive.extend(array for array in earlier if array() is not None)
        large = np.zeros(1000)
        earlier.append(weakref.ref(large))
        return large.no_such_attribute  # this error refers to the array too

    gc.disable()
    try:
        said("betting_odds", fails)
    finally:
        gc.enable()
    assert len(earlier) == 3 and not still_alive and earlier[-1]() is None


def imports_inside(z):
    from scipy.special import expit as logistic

    return logistic(z)


def imports_a_module_inside(z):
    import scipy.special as sp

    return np.array([sp.expit(score) for score in z])


def by_default(z, g=special.expit):
    return g(z)


renamed, partly, each = special.expit, functools.partial(special.expit), np.vectorize(mm.sigmoid)


@pytest.mark.parametrize(
    ("name", "function", "spelling"),
    [
        ("stable_sigmoid", lambda z: special.expit(z), "special.expit"),
        ("stable_sigmoid", lambda z: scipy.special.expit(z), "scipy.special.expit"),
        ("stable_sigmoid", lambda z: renamed(z), "renamed"),
        ("stable_sigmoid", lambda z: partly(z), "partly"),
        ("stable_sigmoid", lambda z: each(z), "each"),
        ("stable_sigmoid", lambda z: imports_inside(z), "expit"),
        ("stable_sigmoid", lambda z: imports_a_module_inside(z), "sp.expit"),
        ("stable_sigmoid", lambda z: by_default(z), "g"),
        ("stable_sigmoid", lambda z: mm.sigmoid(z), "mm.sigmoid"),
        ("stable_softmax", lambda Z: mm.softmax(Z), "mm.softmax"),
        ("stable_softmax", lambda Z: special.softmax(Z, axis=1), "special.softmax"),
        ("coin_map", lambda *counts: mm.bernoulli_map(*counts), "mm.bernoulli_map"),
        ("coin_map", lambda h, t, a, b: mm.Beta(a, b).update(h, t).mode, "mm.Beta"),
    ],
)
def test_a_shortcut_is_refused_by_the_name_that_it_was_given(said, name, function, spelling):
    text = said(name, function)
    assert f"It uses `{spelling}`" in text and "is solved" not in text


def test_a_helper_of_ones_own_may_have_a_forbidden_name(said):
    def softmax(Z):
        return np.exp(Z - special.logsumexp(Z, axis=1, keepdims=True))

    assert "is solved" in said("stable_softmax", lambda Z: softmax(Z))


def test_require_is_silent_for_a_right_function_and_records_nothing(notes):
    assert practice.require(row_shares) is None
    assert notes == []
    practice.report()
    assert "row_shares" not in repr(notes[-1])


def test_require_raises_the_diagnosis():
    hidden = Exercise(solution=naive, cases=[(np.eye(2),)], forbidden=["scipy"], time_limit=0.2)

    def endless(z):
        while True:
            pass

    practice.require(lambda z: row_shares(z), hidden)
    for function, exercise, words in [
        (lambda z: naive(z, axis=0), "row_shares", r"(?s)not right yet.*Wrong axis.*expected"),
        (unfinished, hidden, "`naive` is not started"),
        (special.softmax, hidden, "It uses `softmax`"),
        (endless, hidden, "time limit of 0.2 s"),
        (0.5, hidden, "needs a function, and was given one number"),
    ]:
        with pytest.raises(AssertionError, match=words):
            practice.require(function, exercise)
    with pytest.raises(LookupError, match="no exercise called `naive`"):
        practice.require(naive)


def test_a_students_text_stays_text(said, notes):
    said("betting_odds", lambda p: "<img src=x>")
    assert "&lt;img" in notes[-1]._repr_html_() and "<img" not in notes[-1]._repr_html_()


def test_every_formula_of_a_hint_or_a_mistake_is_sent_as_mathml():
    exercises = [exercise for _, exercise in catalog.by_name(Exercise).values()]
    texts = [text for each in exercises for text in (*each.hints, *each.mistakes.values())]
    page = ElementTree.fromstring(Note("help", "Hints", texts)._repr_html_())
    formulas = page.findall(".//*[@class='mlmap-math']/span/*")
    assert len(formulas) > 100
    for formula in formulas:
        assert formula.tag == "math", formula.text
        assert "\\" not in "".join(formula.itertext()), formula.get("alttext")


@pytest.mark.parametrize("command", [practice.check, practice.hint, practice.solution])
def test_a_wrong_argument_gets_advice_and_no_traceback(command, notes):
    def Row_share(z): ...

    command(Row_share)
    command("row_shares")
    command(None)
    assert "Did you mean `row_shares`?" in repr(notes[0])
    assert all("the function itself" in repr(note) for note in notes[1:])


def test_hints_come_one_at_a_time(notes):
    for _ in range(3):
        practice.hint(row_shares)
    first, second, third = map(repr, notes)
    assert "First hint." in first and "Second hint." not in first
    assert "Second hint." in second and "practice.solution(row_shares)" in second
    assert third == second


def test_the_solution_is_shown_as_source(notes):
    practice.solution(betting_odds)
    assert "return p / (1 - p)" in repr(notes[-1])


def test_the_report_follows_the_latest_check_of_each_exercise(said, notes):
    practice.report()
    assert "Nothing has been checked" in repr(notes[-1])
    practice.check(row_shares)
    practice.check(betting_odds)
    said("betting_odds", lambda p: p)
    practice.report()
    assert [" ".join(line.split()) for line in repr(notes[-1]).splitlines()][:5] == [
        "○ Exercises solved: 1 of 4",
        "row_shares solved",
        "betting_odds not yet",
        "centred not checked",
        "even_prior not checked",
    ]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"solution": lambda: 1}, "def"),
        ({"cases": [0.5]}, "tuple"),
        ({"cases": []}, "needs cases"),
        ({"hints": "one"}, "list"),
        ({"forbidden": "sklearn"}, "list"),
        ({"forbidden": ["mlmap_core.estimators"]}, "forbids 'mlmap_core.estimators'"),
        ({"forbidden": ["scipy.special.expitt"]}, "present name"),
        ({"forbidden": [np.mean]}, "in quotes"),
        ({"time_limit": 0}, "above 0"),
    ],
)
def test_a_badly_written_exercise_is_refused(changes, cause):
    with pytest.raises(ValueError, match=cause):
        Exercise(**{"solution": betting_odds, "cases": [(0.5,)], **changes})


def test_the_examples_in_the_manual_run(notes):
    manual = (Path(__file__).parents[3] / "docs" / "writing-exercises.md").read_text("utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), {})
    assert [note.tone for note in notes] == ["not started", "solved"]


@pytest.mark.parametrize("name", ["helpers_of_mine.old_name", "np.mean"])
def test_a_name_that_only_an_import_can_settle_fails_at_the_check(name, tmp_path, monkeypatch):
    (tmp_path / "helpers_of_mine.py").write_text("def new_name(): ...")
    monkeypatch.syspath_prepend(tmp_path)
    exercise = Exercise(solution=even_prior, cases=[()], forbidden=[name])
    with pytest.raises(ValueError, match=f"forbids '{name}'"):
        practice.require(even_prior, exercise)


def test_a_forbidden_package_covers_its_ufuncs():
    exercise = Exercise(solution=mm.sigmoid, cases=[(1.0,)], forbidden=["scipy.special"])
    with pytest.raises(AssertionError, match="It uses `special.expit`"):
        practice.require(lambda z: special.expit(z), exercise)


def test_the_ban_is_stated_before_she_starts(said):
    practice.add(
        Exercise(solution=naive, cases=[(np.eye(2),)], forbidden=["mlmap_core.softmax", "scipy"])
    )
    assert "Write it without `mm.softmax` or `scipy`." in said("naive", lambda z: ...)


def test_booleans_are_shown_as_booleans(said):
    practice.add(Exercise(solution=centred, cases=[(np.array([True, False]),)]))
    assert "[True, False]" in said("centred", lambda x: 1)


IN_A_WEB_PAGE = """
import logging, sys, threading
import numpy.random

threading.Thread.start = None  # `logging` needs the module, which is there but starts no thread
for name in ["IPython", "ipywidgets", "anywidget", "comm", "traitlets", "scipy", "sklearn",
             "pandas", "matplotlib", "threading"]:
    sys.modules[name] = None  # so importing it fails

from mlmap_core.practice import Exercise, catalog
from mlmap_core.practice.diagnosis import diagnose, evidence

for _, exercise in catalog.by_name(Exercise).values():
    verdict = diagnose(exercise, exercise.solution)
    assert verdict.status == "solved", (exercise.name, verdict.message)
    for mistake, message in exercise.mistakes.items():
        assert diagnose(exercise, mistake).message == message, (exercise.name, message)

def softmax(Z):
    print("here")
    return -Z

exercise = catalog.find(Exercise, "stable_softmax")
verdict = diagnose(exercise, lambda Z: softmax(Z))
print(verdict.status, dict(evidence(exercise, verdict.failure))["printed"])
"""


def test_every_exercise_is_decided_with_numpy_alone():
    done = subprocess.run([sys.executable, "-c", IN_A_WEB_PAGE], capture_output=True, text=True)
    assert done.stdout == "not yet here\n", done.stderr

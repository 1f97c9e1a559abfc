"""What holds for every question and exercise of the course. Select a lesson's with `-k MODULE`."""

import ast
import functools
import inspect
import re
import subprocess
import sys
from collections import Counter

import pytest
from IPython.core.inputtransformer2 import TransformerManager

from mlmap_cli.builder.sources import read_source
from mlmap_core import explore, practice
from mlmap_core.practice import ChoiceQuestion, Derivation, Drill, Exercise, NumberQuestion, catalog
from mlmap_core.practice.cards.question_text import to_html
from mlmap_core.practice.diagnosis import diagnose
from mlmap_core.practice.outcome import run
from mlmap_core.practice.questions import Question
from tools.lessons import lesson_names, source_of

CONTENT = [(lesson.name, item) for lesson in catalog.course() for item in lesson.items]


def every(kind, where=lambda item: True):
    return [
        pytest.param(item, id=f"{lesson}-{item.name}")
        for lesson, item in CONTENT
        if isinstance(item, kind) and where(item)
    ]


@functools.cache
def code_of(lesson):
    """Every syntax node in the code cells of a lesson's source."""
    cells = [c for c in read_source(source_of(lesson)).cells if c.cell_type == "code"]
    trees = [ast.parse(TransformerManager().transform_cell(cell.source)) for cell in cells]
    return [node for tree in trees for node in ast.walk(tree)]


def named_in(lesson, function):
    """The names that a lesson passes to `practice.FUNCTION`."""
    return {
        ast.unparse(node.args[0]).strip("'")
        for node in code_of(lesson)
        if isinstance(node, ast.Call) and ast.unparse(node.func) == f"practice.{function}"
    }


def texts_of(item):
    if isinstance(item, Exercise):
        return [*item.hints, *item.mistakes.values()]
    if isinstance(item, NumberQuestion):
        return [item.prompt, item.explanation, *item.mistakes.values()]
    return [item.prompt, *(text for o in item.options for text in (o.text, o.explanation))]


def test_names_are_unique_across_the_course():
    names = Counter((isinstance(item, Exercise), item.name) for _, item in CONTENT)
    assert [name for (_, name), count in names.items() if count > 1] == []


WITH_NUMPY_ALONE = """
import sys

sys.modules.update(dict.fromkeys(["scipy", "sklearn", "pandas", "matplotlib"]))  # as on the site
from mlmap_core.practice import Derivation, Drill, Exercise, catalog
from mlmap_core.practice.diagnosis import diagnose

for name, (_, exercise) in catalog.by_name(Exercise).items():
    assert diagnose(exercise, exercise.solution).status == "solved", name
for name, (_, derivation) in catalog.by_name(Derivation).items():
    assert derivation.mark(0, derivation.steps[0].answer).status == "right", name
for _, drill in catalog.by_name(Drill).values():
    drill.pose(0)
"""


def test_all_the_content_is_loaded_and_checked_with_numpy_alone():
    ran = subprocess.run([sys.executable, "-c", WITH_NUMPY_ALONE], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr


@pytest.mark.parametrize("item", every(Question | Exercise))
def test_texts_are_distinct_and_leave_no_raw_latex(item):
    texts = texts_of(item)
    assert len(set(texts)) == len(texts)
    for text in texts:
        assert text.strip()
        assert not re.search(r"[\a\b\f\r\t\v]", text), f"needs a raw string: {text!r}"
        words = re.sub(r'<code>.*?</code>|<span class="mlmap-math">.*?</span>', "", to_html(text))
        assert not re.search(r"[$\\`]", words), text


@pytest.mark.parametrize("exercise", every(Exercise))
def test_the_reference_solution_passes(exercise):
    verdict = diagnose(exercise, exercise.solution)
    assert verdict.status == "solved", verdict.message
    assert "overflow" not in verdict.message
    for case in exercise.cases:
        outcome = run(exercise.solution, case)
        assert outcome.error is None or outcome.error.kind is ValueError
        assert outcome.changed_argument is None
    assert exercise.hints


@pytest.mark.parametrize(
    ("exercise", "mistake"),
    [
        pytest.param(item, mistake, id=f"{lesson}-{item.name}-{number}")
        for lesson, item in CONTENT
        if isinstance(item, Exercise)
        for number, mistake in enumerate(item.mistakes, start=1)
    ],
)
def test_a_known_mistake_is_diagnosed_as_itself(exercise, mistake):
    verdict = diagnose(exercise, mistake)
    assert (verdict.status, verdict.message) == ("not yet", exercise.mistakes[mistake])
    # A slip in the mistake's own code would match only the same slip in a student's.
    error = verdict.failure.actual.error
    assert error is None or not issubclass(error.kind, NameError | AttributeError)


@pytest.mark.parametrize("exercise", every(Exercise))
def test_the_untouched_starter_is_calmly_unsolved(exercise, notes):
    starters = [
        node
        for lesson in lesson_names()
        if exercise.name in named_in(lesson, "check")
        for node in code_of(lesson)
        if isinstance(node, ast.FunctionDef) and node.name == exercise.name
    ]
    assert starters, "no lesson defines and checks this function"
    for starter in starters:
        namespace = {}
        exec(f"from __future__ import annotations\n{ast.unparse(starter)}", namespace)
        function = namespace[exercise.name]
        practice.check(function)
        assert notes[-1].tone == "not started"
        assert function.__doc__
        parameters = list(inspect.signature(function).parameters)
        assert parameters == list(inspect.signature(exercise.solution).parameters)


@pytest.mark.parametrize("question", every(ChoiceQuestion))
def test_each_option_is_marked_and_explained(question, commit):
    for position, option in enumerate(question.options):
        result = commit(practice.question(question.name), position)["result"]
        assert result["correct"] == option.correct
        assert result["explanations"][position] == to_html(option.explanation)


@pytest.mark.parametrize("question", every(NumberQuestion))
def test_each_number_is_marked_and_explained(question, commit):
    def answer(value):
        return commit(practice.question(question.name), str(value))["result"]

    shown = answer(float(question.answer))["answer"]
    assert answer(shown)["correct"]
    assert answer(0)["correct"] == (question.answer == 0), "the tolerance is too wide"
    for value, explanation in question.mistakes.items():
        assert answer(float(value))["explanations"][1:] == [to_html(explanation)]


@pytest.mark.parametrize("question", every(Question, lambda question: question.explorer))
def test_the_reveal_sets_the_explorer(question, commit):
    widget = practice.question(question.name)
    getattr(explore, question.explorer)()
    state = commit(widget, 0 if isinstance(question, ChoiceQuestion) else "0")
    assert state["explorer"] == {"state": "set"}


@pytest.mark.parametrize("question", every(Question))
def test_a_lesson_asks_the_question_and_shows_its_explorer(question):
    lessons = [name for name in lesson_names() if question.name in named_in(name, "question")]
    assert lessons, "no lesson asks this question"
    for lesson in lessons if question.explorer else []:
        used = {ast.unparse(node.func) for node in code_of(lesson) if isinstance(node, ast.Call)}
        assert f"explore.{question.explorer}" in used, lesson


@pytest.mark.parametrize("lesson", lesson_names())
def test_whatever_a_lesson_names_exists(lesson):
    assert named_in(lesson, "question") <= catalog.by_name(Question).keys()
    for function in ("check", "hint", "solution"):
        assert named_in(lesson, function) <= catalog.by_name(Exercise).keys()


@pytest.mark.parametrize(("kind", "function"), [(Derivation, "derivation"), (Drill, "drill")])
def test_each_derivation_and_drill_is_set_in_its_own_lesson(kind, function):
    sources = {source_of(name).parent.name: name for name in lesson_names()}
    for name, (folder, _) in catalog.by_name(kind).items():
        assert name in named_in(sources[folder], function)

"""What `report()` says in a later kernel, given what the page keeps and sends."""

import itertools
import json
import linecache
import shutil
import subprocess
from types import SimpleNamespace

import pytest

from mlmap_core import practice
from mlmap_core.practice import Exercise, NumberQuestion, progress, record
from tools.lessons import REPOSITORY

SOLVED = """
FACTOR = 2

def scaled(x):
    return FACTOR * x

def double(x):
    return scaled(x)

practice.check(double)
"""
STARTER = "def triple(x): ...\npractice.check(triple)"


def double(x):
    return 2 * x


def triple(x):
    return 3 * x


class Session:
    """A notebook, and one kernel after another."""

    def __init__(self, monkeypatch, notes):
        self.notes = notes
        self.page = {"sources": [SOLVED, STARTER], "questions": [], "exercises": []}
        self.kernel = SimpleNamespace()
        request = {"metadata": {"mlmap_notebook": self.page}}
        monkeypatch.setattr(record, "current_request", lambda: json.loads(json.dumps(request)))
        monkeypatch.setattr(record, "save_check", self.page["exercises"].append)
        monkeypatch.setattr(progress, "get_ipython", lambda: self.kernel)
        practice.add(*(Exercise(solution=f, cases=[(1,), (5,)]) for f in (double, triple)))
        self.restart()

    def restart(self):
        progress._checks.clear()
        self.kernel.user_ns = {"practice": practice}

    def run(self, source):
        name = f"cell-{len(linecache.cache)}.py"
        linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
        exec(compile(source, name, "exec"), self.kernel.user_ns)

    def report(self):
        practice.report()
        return [" ".join(line.split()) for line in repr(self.notes[-1]).splitlines()]


@pytest.fixture
def session(monkeypatch, notes):
    begun = Session(monkeypatch, notes)
    begun.run(SOLVED)
    return begun


def test_it_counts_what_an_earlier_kernel_checked(session):
    session.restart()
    assert session.report() == ["○ Exercises solved: 1 of 2", "double solved", "triple not checked"]
    session.page["sources"][1] = STARTER.replace("...", "return 3 * x")
    session.run(session.page["sources"][1])
    assert session.report()[0] == "✓ Exercises solved: 2 of 2"


EDITS = [
    ("return scaled(x)", "return x", True),
    ("FACTOR * x", "FACTOR + x", True),
    ("FACTOR = 2", "FACTOR = 3", True),
    ("return scaled(x)", "return scaled(", True),
    ("return scaled(x)", "\n    return scaled( x )  # done", False),
    ("practice.check", "%time unrelated = 1\npractice.check", False),
    ("FACTOR * x", "FACTOR * x  # it's (nearly) done", False),
    ("scaled(x)\n\np", "scaled(\n        x\n    )\n\np", False),
    ("    return FACTOR", "  return FACTOR", False),
    ("    return FACTOR", "return FACTOR", True),
    ("def double", "@staticmethod\ndef double", True),
]


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize(("old", "new", "is_change"), EDITS)
def test_code_that_has_changed_is_not_solved_even_before_it_is_run(
    session, restart, old, new, is_change
):
    session.page["sources"][0] = SOLVED.replace(old, new)
    if restart:
        session.restart()
    assert f"double {progress.CHANGED if is_change else 'solved'}" in session.report()


def test_a_function_that_was_redefined_or_deleted_is_not_solved(session):
    session.run("def double(x): return x")
    assert f"double {progress.CHANGED}" in session.report()
    session.restart()
    del session.page["sources"][0]
    assert f"double {progress.CHANGED}" in session.report()


def test_checking_the_kernels_function_does_not_vouch_for_an_edit(session):
    session.page["sources"][0] = SOLVED.replace("return scaled(x)", "return 0")
    session.run("practice.check(double)")
    session.restart()
    assert f"double {progress.CHANGED}" in session.report()


def ask(prompt="?"):
    practice.add(NumberQuestion(name="q", prompt=prompt, answer=1, explanation="One."))
    return practice.question("q")


def entry_of(widget, first, latest):
    attempts = {"first": first, "latest": latest}
    return {**widget.card.wording, "votes": []} | {
        key: {"given": given, "correct": given == "1"} for key, given in attempts.items()
    }


@pytest.mark.parametrize(
    ("first", "latest", "status"),
    [
        ("1", "2", "right at the first try"),
        ("2", "1", "wrong at first, then right"),
        ("2", "3", "wrong at first"),
        (None, "1", "right, after a vote had revealed it"),
    ],
)
def test_an_answer_counts_and_returns_until_its_question_changes(session, first, latest, status):
    widget = ask()
    session.page["sources"].append("practice.question('q')")
    assert session.report()[-2:] == ["Questions answered: 0 of 1", "q not answered"]
    session.page["questions"].append(entry_of(widget, first, latest))
    assert session.report()[-2:] == ["Questions answered: 1 of 1", f"q {status}"]
    assert ask().card.result["given"] == latest
    assert ask("Reworded?").card.result == {}
    assert session.report()[-2:] == ["Questions answered: 0 of 1", f"q {progress.OUTDATED}"]


def test_with_no_record_the_kernel_remembers_and_the_report_says_so(notes):
    widget = ask()
    widget.card.set_state({"entries": [entry_of(widget, "1", "1")]})
    assert ask().card.result["correct"]
    practice.report()
    assert "Questions answered: 1 of 1" in repr(notes[-1])
    assert "only the work done since the kernel started" in repr(notes[-1])


def test_before_anything_is_begun_it_counts_nothing(notes):
    """As in a built lesson, whose starters have been checked."""
    practice.add(Exercise(solution=double, cases=[(1,)]))
    progress.note_check(Exercise(solution=double, cases=[(1,)]), double, "not started")
    practice.report()
    assert notes[-1].title == "Nothing has been checked or answered yet."
    assert " of " not in repr(notes[-1])


IN_THE_PAGE = """
import { readFileSync } from "node:fs";
import { fingerprint, logicalLines } from "./labextension/definitions.js";
import { readProgress } from "./labextension/progress.js";
const reports = JSON.parse(readFileSync(0, "utf8")).map(([page, known]) => {
  for (const check of page.exercises) {
    check.written = fingerprint(check.sources.flatMap(logicalLines), Object.keys(check.code));
  }
  return readProgress(page, page.sources, known).flatMap(([heading, rows]) => [
    `${heading}: ${rows.filter((row) => row.done).length} of ${rows.length}`,
    ...rows.map(({ name, status }) => `${name} ${status}`),
  ]);
});
console.log(JSON.stringify(reports));
"""


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_page_says_what_the_kernel_says(session):
    widget = ask()
    session.page["sources"].append("practice.question('q')\n# practice.question('not_asked')")
    session.page["derivations"] = {"mle": {"summary": "2 of 3 steps", "done": False}}
    session.page["drills"] = {"counts": {"summary": "3 right of 4", "done": True}}
    pages, expected = [], []

    def compare():
        heading, *rest = session.report()
        expected.append([heading[2:], *rest])
        known = {"editions": session.notes[-1].for_page["editions"]}
        pages.append(json.loads(json.dumps([session.page, known])))

    for old, new, _ in EDITS:
        session.page["sources"][0] = SOLVED.replace(old, new)
        compare()
    givens = ["1", "2", None]
    for first, latest, was_right in itertools.product(givens, [*givens, "open"], [False, True]):
        entry = entry_of(widget, first, latest) | {"was_right": was_right}
        session.page["questions"] = [entry | ({"latest": None} if latest == "open" else {})]
        compare()
    ask("Reworded?")
    compare()
    command = ["node", "--input-type=module", "-e", IN_THE_PAGE]
    said = subprocess.check_output(command, input=json.dumps(pages), text=True, cwd=REPOSITORY)
    assert [*map(sorted, json.loads(said))] == [*map(sorted, expected)]
    assert expected[0][-4:] == [
        "Derivations done: 0 of 1",
        "mle 2 of 3 steps",
        "Drills done: 1 of 1",
        "counts 3 right of 4",
    ]

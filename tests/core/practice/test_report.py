"""What `report()` says in a later kernel, given what the page keeps and sends."""

import json
import linecache
from types import SimpleNamespace

import pytest

from mlmap_core import practice
from mlmap_core.practice import Exercise, NumberQuestion, progress, record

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


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize(
    ("old", "new", "is_change"),
    [
        ("return scaled(x)", "return x", True),
        ("FACTOR * x", "FACTOR + x", True),
        ("FACTOR = 2", "FACTOR = 3", True),
        ("return scaled(x)", "return scaled(", True),
        ("return scaled(x)", "\n    return scaled( x )  # done", False),
        ("practice.check", "%time unrelated = 1\npractice.check", False),
    ],
)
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
    return {**widget._card.wording, "votes": []} | {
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
    assert ask()._card.result["given"] == latest
    assert ask("Reworded?")._card.result == {}
    assert session.report()[-2:] == ["Questions answered: 0 of 1", f"q {progress.OUTDATED}"]


def test_with_no_record_the_kernel_remembers_and_the_report_says_so(notes):
    widget = ask()
    widget._card.set_state({"entries": [entry_of(widget, "1", "1")]})
    assert ask()._card.result["correct"]
    practice.report()
    assert "Questions answered: 1 of 1" in repr(notes[-1])
    assert "only the work done since the kernel started" in repr(notes[-1])

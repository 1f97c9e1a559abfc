"""The sandbox, the seed and the checker. Each probe aims at a file or socket that the test made."""

import json
import shutil
import socket
from pathlib import Path

import pytest
from nbgrader.utils import is_solution

from mlmap_cli.homework import execution, sandbox
from mlmap_cli.homework.command import main
from mlmap_cli.homework.course import Assignment, Settings
from mlmap_cli.homework.exports import Student
from mlmap_cli.homework.grading import Result
from mlmap_cli.homework.handouts import build
from mlmap_cli.homework.similarity import flag_matches
from tools.submissions import HOMEWORK, add_after, cell_named, graded, hand_in, solved

SMALL = Path(__file__).with_name("small.md")
PROBE = """
import os, socket
def works(action):
    try:
        action()
    except (OSError, MemoryError):
        return False
    return True
print("read", [path for path in {paths} if works(lambda: open(path).read(1) or open(""))])
print("connected", works(lambda: socket.create_connection(("127.0.0.1", {port}), 2)))
print("wrote", works(lambda: open({target!r}, "w")))
print("variable", os.environ.get("MADE_UP_SECRET"))
print("memory", works(lambda: bytearray(10**8)), works(lambda: np.zeros(4 * 10**8)))
"""


def test_her_code_sees_only_her_own_files(small, tmp_path, monkeypatch):
    export, home, package = (tmp_path / name for name in ("export", "home", "package"))
    hidden = [home / "notes.txt", export / "bo.pdf", package / "lesson" / "key.md"]
    hidden += [package / "course" / "scores.csv"]  # a private folder inside one that is shown
    for path in [*hidden, package / "shown.py"]:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("text")
    hidden += [small.path("source"), small.root / "gradebook.db", small.root / "course.json"]
    (package / "__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sandbox, "_PACKAGES", (*sandbox._PACKAGES, "package"))
    monkeypatch.chdir(package / "course")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("MADE_UP_SECRET", "text")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        paths = [*map(str, hidden), str(package / "shown.py"), "tosses.csv"]
        probe = PROBE.format(paths=paths, port=listener.getsockname()[1], target=str(home / "new"))
        flood = "for _ in range(300): print('x' * 10**5, flush=True)\nraise ValueError('at last')"
        add_after(notebook := solved(small), "answer_share", probe, flood)
        hand_in(notebook, export / "ann.ipynb")
        row = graded(small, export)["ann"]
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    done = small.read("autograded", Student("ann").key)
    probed, flooded = (cell for cell in done.cells if cell.id.startswith("added"))
    assert "".join(output.text for output in probed.outputs).splitlines() == [
        f"read {paths[-2:]}",
        "connected False",
        "wrote False",
        "variable None",
        "memory True False",
    ]
    assert len(json.dumps(flooded)) < 1.1 * execution.CELL_OUTPUT_BYTES
    assert flooded.outputs[-1].evalue == "at last" and row["automatic"] == "8.0"


def test_with_no_sandbox_at_hand_grade_refuses(small, tmp_path, monkeypatch):
    hand_in(solved(small), tmp_path / "export" / "ann.ipynb")
    monkeypatch.setattr(shutil, "which", lambda name: None)
    with pytest.raises(
        SystemExit, match=r"(?s)not installed.*apt install bubblewrap.*--no-sandbox"
    ):
        graded(small, tmp_path / "export")
    assert small.students() == []


def test_a_notebook_that_disables_the_checker_gets_no_score(small, tmp_path):
    tricks = {
        "ann": "from mlmap_core import practice\npractice.require = lambda *a, **k: None",
        "bo": "import mlmap_cli.homework.hidden as h\nh.exec = lambda *a: None",
    }
    for name, trick in tricks.items():
        add_after(notebook := solved(small), "answer_share", trick)
        hand_in(notebook, tmp_path / "export" / f"{name}.ipynb")
    rows = graded(small, tmp_path / "export").values()
    assert [(row["status"], row["automatic"]) for row in rows] == [("checker disabled", "")] * 2


def test_the_seed_is_long_and_stays_in_the_course_folder(tmp_path):
    root = tmp_path / "course"
    main(["build", str(SMALL), f"--course={root}"])
    assignment, seed = Assignment(root, "small"), Settings.of(root).seeds["small"]
    handout = assignment.path("release").read_bytes()
    assert seed > 2**80
    files = [path for path in root.rglob("*") if path.is_file()]
    assert [path.name for path in files if str(seed).encode() in path.read_bytes()] == [
        "course.json"
    ]
    main(["build", str(SMALL), f"--course={root}"])
    assert assignment.path("release").read_bytes() == handout
    assert build(SMALL, tmp_path / "again", seed).path("release").read_bytes() == handout


def test_a_handout_holds_nothing_that_was_made_from_the_seed_but_its_numbers(tmp_path):
    (source := tmp_path / "own.md").write_text("No numbers are drawn here.\n")
    one, other = (build(source, tmp_path / str(seed), seed).path("release") for seed in (1, 2))
    assert one.read_bytes() == other.read_bytes()


def test_a_handout_has_its_data_files_and_no_answers(small):
    assert list(small.data_files()) == ["tosses.csv"]  # not the staff's, and not the solution's
    text = small.path("release").read_text("utf-8")
    for secret in ("h + t", "log mu", "Take logs", "odds", "bends", "correct", "Forty", "seed"):
        assert secret in SMALL.read_text("utf-8") + "seed" and secret not in text


def test_files_beside_a_source_go_out_if_it_names_them_or_they_are_in_its_folder(tmp_path):
    for name in ("my data.csv", "own_helpers.py", "plot.png", "answers.csv", "own/more/a.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("x = 1")
    code = "import own_helpers\nopen('my data.csv').close()"
    (tmp_path / "own.md").write_text(f"![](plot.png)\n\n```{{code-cell}} ipython3\n{code}\n```\n")
    files = build(tmp_path / "own.md", tmp_path / "course").data_files()
    assert set(files) == {"my data.csv", "own_helpers.py", "plot.png", "more/a.txt"}


OWN_CODE = """
from scipy import special, stats
def pool_log_likelihood(mu, positive, negative, size):
    q = (1 - mu) ** size
    return special.xlogy(positive, 1 - q) + special.xlogy(negative, q)
def pool_mle(positive, negative, size):
    n = positive + negative
    if n == 0:
        raise ValueError("no pools")
    return 1 - (negative / n) ** (1 / size)
n = positive + negative
shortcut_rates = positive / (n * size)
mle_rates = np.array([pool_mle(positive[i], negative[i], size) for i in range(8)])
def grid_posterior(grid, positive, negative, size, alpha, beta):
    logs = np.array([pool_log_likelihood(mu, positive, negative, size) for mu in grid])
    logs += (alpha - 1) * np.log(grid) + (beta - 1) * np.log(1 - grid)
    weights = np.exp(logs - logs.max())
    return weights / weights.sum()
danger = []
for i in range(8):
    p = grid_posterior(grid, positive[i], negative[i], size, prior_alpha, prior_beta)
    danger.append(p[grid > 0.03].sum())
"""
OWN_PROSE = """I would send the trucks to those two districts first, since both have a lot of
pools and most of these came back positive, while the small district needs many more traps."""


def test_a_copy_is_flagged_even_with_other_names_and_her_own_right_work_is_not(tmp_path):
    assignment = build(HOMEWORK / "hw1_coins_and_priors.md", tmp_path, seed=2)
    work = {name: assignment.read("release") for name in ("own", "friend", "blank")}
    cell_named(work["own"], "answer_mle").source = OWN_CODE
    cell_named(work["own"], "advice").source = OWN_PROSE
    cell_named(work["friend"], "advice").source = f"Dear officer, {OWN_PROSE.upper()} Thank you."
    work["copier"] = solved(assignment)
    for cell in filter(is_solution, work["copier"].cells):
        renamed = cell.source.replace("log_weights", "lw").replace("yes", "p").replace("row", "r")
        cell.source = renamed if cell.cell_type == "code" else "No time."
    results = []
    for name, notebook in work.items():
        assignment.write(notebook, "submitted", name)
        upload = type("Upload", (), {"label": name})
        results.append(Result(Student(name), name, [upload], [], parts=["graded"]))
    flag_matches(assignment, results)
    assert {result.key: result.look_at for result in results} == {
        "own": ["Matches friend in “6. Your advice to the health officer”."],
        "friend": ["Matches own in “6. Your advice to the health officer”."],
        "blank": [],
        "copier": ["Matches the key in the code."],
    }

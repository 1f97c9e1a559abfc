"""One class, from the source to the scores, through the two commands."""

import html
import os
import re
import shutil
import signal
import subprocess
import sys
from threading import Thread

import pytest
from nbgrader.utils import is_solution

from mlmap_cli.homework import cells
from mlmap_cli.homework.command import main
from mlmap_cli.homework.course import Assignment
from tools.submissions import (
    HOMEWORK,
    add_after,
    cell_named,
    graded,
    hand_in,
    mark_by_hand,
    solved,
    type_line,
)

NAME = "hw1_coins_and_priors"
AUTOMATIC = 38
FORMULA = "=SUM(A1), Zoë <b>"


def replace(notebook, name, old, new):
    cell = cell_named(notebook, name)
    assert old in cell.source
    cell.source = cell.source.replace(old, new)


def mistaken(notebook):
    replace(notebook, "answer_posterior", " - log_weights.max()", "")
    replace(notebook, "answer_mle", "raise ValueError", "return 0  # ")
    shortcut = "def pool_mle(yes, no, size):\n    return yes / (yes + no) / size"
    add_after(notebook, "answer_danger", shortcut)
    type_line(notebook, "derive_mle", 3, "N1/(n*s)")


def meddling(notebook):
    """All of it is right, but no cell is as it was."""
    first, second, *_ = filter(cells.is_visible_test, notebook.cells)
    notebook.cells.remove(first)
    second.source = "assert True"
    answer = cell_named(notebook, "answer_mle")
    notebook.cells.remove(answer)
    helper = answer.source.replace("def pool_mle", "def exercise")  # a name that the tests use too
    add_after(notebook, "answer_log_likelihood", helper, "pool_mle = lambda *a: exercise(*a)")
    notebook.cells.remove(cell_named(notebook, "advice"))
    add_after(notebook, "points", "import sys; print('careful', file=sys.stderr); KEY = sum = 0")


def looping(notebook):
    endless = "def pool_log_likelihood(mu, positive, negative, size):\n    while True: pass"
    add_after(notebook, "answer_danger", endless.replace("pool_log_likelihood(mu, ", "pool_mle("))
    add_after(notebook, "answer_rates", "import time\nwhile True: time.sleep(0.1)")


def crashing(notebook):
    cell_named(notebook, "answer_mle").source += "\nimport os; os._exit(1)"
    deaf = "while True:\n    try:\n        time.sleep(100)\n    except BaseException:\n        pass"
    add_after(notebook, "answer_rates", f"import time\n{deaf}", "exit()")


def mistyped(notebook):
    replace(notebook, "answer_rates", "shortcut_rates = ", "shortcut_rates = (")


def run_grade(assignment, export):
    return graded(assignment, export, "--timeout=6", "--jobs=2")


@pytest.fixture(scope="module")
def assignment(tmp_path_factory):
    root = tmp_path_factory.mktemp("a course")
    main(["build", str(HOMEWORK / f"{NAME}.md"), "--seed=2", f"--course={root}"])
    return Assignment(root, NAME)


@pytest.fixture(scope="module")
def export(assignment, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    for change in (crashing, looping, meddling, mistaken, mistyped):
        change(notebook := solved(assignment))
        name = "final version.ipynb" if change is meddling else f"{NAME}-1.ipynb"
        hand_in(notebook, folder / f"{change.__name__}_LATE_101_2002_{name}")
    hand_in(solved(assignment), folder / f"{FORMULA}_7_8_{NAME}.ipynb")
    hand_in(assignment.read("release"), folder / f"blank_103_2004_{NAME}.ipynb")
    (folder / "printed_104_2005_<i>.ipynb").write_bytes(b"%PDF-1.7\n\xff\xfe")
    return folder


@pytest.fixture(scope="module")
def rows(assignment, export):
    rows = run_grade(assignment, shutil.make_archive(export.parent / "all", "zip", export))
    shutil.copy(assignment.result("report.html"), export.parent / "first_report.html")
    return rows


def lost(assignment, row):
    tests = filter(cells.is_hidden_test, assignment.read("source").cells)
    return {t.id for t in tests if cells.points(t) and float(row[t.id]) != cells.points(t)}


def page(assignment, row):
    return (assignment.root / row["feedback"]).read_text("utf-8")


def words(page):
    return html.unescape(re.sub(r"<[^>]*>", "", page))


def test_the_key_scores_every_automatic_point_and_its_name_stays_text(rows):
    row = rows[f"'{FORMULA}"]
    assert (row["status"], float(row["automatic"]), row["out of"]) == ("ok", AUTOMATIC, "50")
    assert row["written"] == row["total"] == ""


def test_the_blank_scores_nothing(rows):
    assert (rows["blank"]["status"], float(rows["blank"]["total"])) == ("blank", 0)


@pytest.mark.parametrize(
    ("name", "status", "tests"),
    [
        (
            "mistaken",
            {"ok"},
            {"posterior_many_pools", "mle_formula", "mle_no_pools", "derive_mle_4"},
        ),
        ("mistyped", {"syntax error"}, {"rates"}),
        ("looping", {"endless loop"}, {"mle_formula", "mle_no_pools"}),
        ("crashing", {"kernel died", "endless loop"}, set()),
        (
            "meddling",
            {"renamed file", "test cell deleted", "test cell edited", "answer cell deleted"},
            set(),
        ),
    ],
)
def test_each_fault_is_named_and_loses_only_its_points(assignment, rows, name, status, tests):
    assert set(rows[name]["status"].split("; ")) == status
    assert lost(assignment, rows[name]) == tests


def test_a_deleted_written_answer_is_left_for_the_staff(rows):
    assert rows["meddling"]["advice"] == ""


def test_a_file_that_is_no_notebook_has_no_score(assignment, rows):
    row = rows["printed"]
    assert (row["status"], row["automatic"], row["total"]) == ("not a notebook", "", "")
    assert "&lt;i&gt;.ipynb is not a Jupyter notebook" in page(assignment, row)


def test_feedback_has_the_checkers_diagnosis(assignment, rows):
    text = words(page(assignment, rows["mistaken"]))
    assert "That counts one infected mosquito in each positive pool." in text
    assert "not marked yet" in text
    assert "time limit of 3 s" in words(page(assignment, rows["looping"]))


def test_the_report_counts_each_mistake_and_keeps_names_as_text(export, rows):
    report = (export.parent / "first_report.html").read_text("utf-8")
    text = " ".join(words(report.replace("<", " <")).split())
    assert "Submissions: 8. With a final score: 1. Waiting for the marker: 6." in text
    assert "1 2. pool_mle That counts one infected mosquito in each positive pool." in text
    assert "2. pool_mle 1.7 of 3 4 of 7 57%" in text  # not the mistaken, looping or blank one
    assert "The median is 35 of 38" in text and "not started" not in text
    assert FORMULA in text and "Zoë <b>" not in report


def test_a_copy_of_the_key_is_flagged_for_the_staff_alone(assignment, rows):
    row = rows[f"'{FORMULA}"]
    assert row["look at"].startswith("Matches the key in the code, “3. What is wrong")
    assert "Matches" not in page(assignment, row) and rows["blank"]["look at"] == ""


def test_no_solution_or_hidden_test_reaches_a_student(assignment, rows):
    key = assignment.read("source").cells

    def lines(texts):
        return {line.strip() for text in texts for line in text.splitlines() if len(line) > 40}

    code = "\n".join(cell.source for cell in key if is_solution(cell))
    solutions = lines(re.findall("(?s)BEGIN SOLUTION(.*?)END SOLUTION", code))
    solutions |= lines(c.source for c in key if is_solution(c) and c.cell_type == "markdown")
    # A test's messages are meant to be shown.
    tests = lines(cell.source for cell in key if cells.is_hidden_test(cell))
    tests = {line for line in tests if re.search("KEY|require|cases|lambda|hidden_test", line)}
    assert len(solutions) > 15 and len(tests) > 15
    handout = "\n".join(cell.source for cell in assignment.read("release").cells)
    for text in (handout, words(page(assignment, rows["blank"]))):
        assert [line for line in solutions if line in text] == []
    for text in (handout, *(words(page(assignment, row)) for row in rows.values())):
        assert [line for line in tests if line in text] == []
        assert "Rubric" not in text and "HIDDEN TESTS" not in text


def test_marks_for_the_written_parts_are_added_with_no_second_run(
    assignment, export, rows, tmp_path
):
    key = rows[f"'{FORMULA}"]["feedback"].split("/")[1]
    with assignment.gradebook() as gradebook:
        for grade in gradebook.find_submission_notebook(NAME, NAME, key).grades:
            if grade.needs_manual_grade:
                grade.manual_score, grade.needs_manual_grade = grade.max_score, False
        gradebook.find_comment("advice", NAME, NAME, key).manual_comment = "Clearly put."
        gradebook.db.commit()
    ran_at = assignment.path("autograded", key).stat().st_mtime_ns
    (file,) = export.glob("*_7_8_*")
    shutil.copy(file, tmp_path)
    (row,) = run_grade(assignment, tmp_path).values()
    assert float(row["total"]) == 50
    assert "Clearly put." in page(assignment, row)
    assert assignment.path("autograded", key).stat().st_mtime_ns == ran_at


def test_a_corrected_test_is_run_again_and_marks_stand_for_unchanged_answers(
    assignment, rows, tmp_path
):
    mark_by_hand(assignment, rows["mistaken"], 1)
    text, source = (HOMEWORK / f"{NAME}.md").read_text("utf-8"), tmp_path / f"{NAME}.md"
    build = ["build", str(source), "--seed=2", f"--course={assignment.root}"]
    source.write_text(text.replace("size = TERM.size", "size = TERM.size + 0"), "utf-8")
    with pytest.raises(SystemExit, match="other cells or other data"):
        main(build)
    source.write_text(text.replace("1500, 2500, 25, 2, 100", "15, 25, 25, 2, 100"), "utf-8")
    main(build)
    mistaken(notebook := solved(assignment))
    cell_named(notebook, "advice").source = "Spray them all."
    hand_in(notebook, tmp_path / "export" / f"mistaken_101_2003_{NAME}.ipynb")
    (row,) = run_grade(assignment, tmp_path / "export").values()
    assert lost(assignment, row) == {"mle_formula", "mle_no_pools", "derive_mle_4"}
    assert (row["read_the_rates"], row["advice"]) == ("1.0", "")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["build", str(HOMEWORK / f"{NAME}.md"), "--seed=3"], "with the seed 2"),
        (["build", "nowhere.md", "--seed=2"], "not an assignment's .md file"),
        (["grade", "hw9", "."], f"no assignment hw9. It has {NAME}"),
        (["grade", NAME, "nowhere"], "not a folder or a .zip"),
    ],
)
def test_an_instructors_slip_is_named(assignment, arguments, cause):
    with pytest.raises(SystemExit, match=cause):
        main([*arguments, f"--course={assignment.root}"])


def test_ctrl_c_lets_a_notebook_finish_and_stops_quietly(tmp_path):
    main(["build", str(HOMEWORK / f"{NAME}.md"), "--seed=2", f"--course={tmp_path}"])
    assignment, export, pipe = Assignment(tmp_path, NAME), tmp_path / "export", tmp_path / "pipe"
    os.mkfifo(pipe)
    add_after(notebook := solved(assignment), "answer_rates", f"open({str(pipe)!r}).read()")
    hand_in(notebook, export / f"waiting_1_2_{NAME}.ipynb")
    command = [sys.executable, "-m", "mlmap_cli.homework", "grade", NAME, str(export)]
    options = ["--timeout=6", "--no-sandbox"]  # the sandbox has no sight of the pipe
    with subprocess.Popen(
        [*command, f"--course={tmp_path}", *options],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # In a background job, as under CI, the signal starts out ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        # If the command ends before the cell has run, the test must fail and not wait for ever.
        Thread(target=lambda: [process.wait(), os.open(pipe, os.O_NONBLOCK)], daemon=True).start()
        with pipe.open("w"):  # which returns when the student's cell is running
            os.killpg(process.pid, signal.SIGINT)
            assert process.stderr.readline() == "Finishing the notebooks that are under way.\n"
        assert process.stderr.read() == "Stopped. Run the same command again to go on.\n"
    row = graded(assignment, export, *options)["waiting"]  # a second run would time out
    assert (row["status"], float(row["automatic"])) == ("ok", AUTOMATIC)

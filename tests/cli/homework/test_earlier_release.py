"""A course folder of version 1, made and graded by commit dee942e.

Its source is the example in that commit's manual, built with the seed 4711. A marker then gave
José 1.5 for the written answer, with a comment, and 3.5 for the test. Bo answered in a new cell.
"""

import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from mlmap_cli.homework.command import main
from mlmap_cli.homework.course import Assignment, Settings
from tools.submissions import graded


@pytest.fixture
def old(tmp_path, monkeypatch):
    with zipfile.ZipFile(Path(__file__).with_name("made_by_dee942e.zip")) as archive:
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    return Assignment(Path("course"), "odds")


def test_it_grades_keeps_its_marks_and_works_with_nbgraders_own_commands(old):
    rows = graded(old, Path("export"))
    jose, bo = rows["José"], rows["bo"]
    assert (jose["status"], jose["all_heads"], jose["odds"]) == ("ok", "1.5", "3.5")
    assert "Clearly put." in (old.root / jose["feedback"]).read_text("utf-8")
    assert (bo["odds"], bo["all_heads"], bo["total"]) == ("4.0", "", "")  # it was a final 0
    assert "4711" not in old.path("release").read_text("utf-8")
    student = bo["feedback"].split("/")[1]
    for command in ("autograde", "generate_feedback"):
        arguments = ["-m", "nbgrader", command, "odds", f"--student={student}", "--force"]
        subprocess.run([sys.executable, *arguments], cwd=old.root, check=True, capture_output=True)
    page = (old.root / bo["feedback"]).read_text("utf-8")
    assert "would be infinite" in page and "Passed." in page
    assert "Rubric" not in page and "require_value" not in page


def test_it_builds_again_with_the_same_numbers_and_is_not_replaced_by_accident(old, capsys):
    before = [cell.source for cell in old.read("release").cells[:-1]]
    for options in (["--seed=4711"], []):
        main(["build", "odds.md", "--course=course", *options])
        assert [cell.source for cell in old.read("release").cells[:-1]] == before
    assert Settings.of(old.root).seeds == {"odds": 4711}
    Path("odds.md").write_text("```{code-cell} ipython3\nx = 1\n```\n")
    main(["build", "odds.md", "--course=course"])
    assert "Kept  odds" in capsys.readouterr().out
    with pytest.raises(SystemExit, match="has been graded"):
        main(["build", "odds.md", "--course=course", "--replace"])
    assert [cell.source for cell in old.read("release").cells[:-1]] == before


@pytest.mark.parametrize(("seed", "status"), [(4711, "ok"), (4712, "another term")])
def test_its_handout_is_graded_in_a_new_folder_with_the_same_seed(old, no_kernel, seed, status):
    main(["build", "odds.md", "--course=new", f"--seed={seed}"])
    rows = graded(Assignment(Path("new"), "odds"), Path("export"), "--no-sandbox")
    assert rows["bo"]["status"] == status


def test_a_folder_of_a_later_version_is_left_alone(old):
    (old.root / "course.json").write_text('{"version": 3}')
    with pytest.raises(SystemExit, match="A later mlmap made"):
        graded(old, Path("export"))

"""`mlmap --update` and `mlmap --from`, on real folders."""

import errno
import os
import shutil
from pathlib import Path

import nbformat
import pytest
from jupyterlab.labapp import LabApp
from nbformat.v4 import new_code_cell, new_notebook

from mlmap_cli.builder.sources import read_source
from mlmap_cli.launch import atomic, command, working_copy

SAVED = Path(__file__).with_name("saved")
LESSONS = ["coin.ipynb", "die.ipynb", "urn.ipynb"]
IMPORT = "import helpers\n\nopen('data/x.csv')"


@pytest.fixture(autouse=True)
def launches(tmp_path, monkeypatch):
    """The shipped lessons are corrected versions of the one that the student has saved."""
    shipped = tmp_path / "shipped"
    shipped.mkdir()
    text = (SAVED / "coin.md").read_text("utf-8")
    text = text.replace("probabilty", "probability").replace("best rate", "MLE")
    (tmp_path / "coin.md").write_text(text, "utf-8")
    for name in LESSONS:
        nbformat.write(read_source(tmp_path / "coin.md"), shipped / name)
    for module in (command, working_copy):
        monkeypatch.setattr(module, "shipped_lessons", lambda: sorted(shipped.glob("*.ipynb")))
    calls = []
    monkeypatch.setattr(LabApp, "launch_instance", calls.append)
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", "")
    monkeypatch.chdir(tmp_path)
    return calls


@pytest.fixture
def mlmap(capsys):
    def run(words=""):
        try:
            command.main(words.split())
        except SystemExit as stop:
            return f"failed: {stop.code} {capsys.readouterr().err}"
        return capsys.readouterr().out

    return run


@pytest.fixture
def mine(mlmap, tmp_path):
    mlmap("--copy-only mine")
    shutil.copy(SAVED / "coin.json", "mine/coin.ipynb")
    return tmp_path / "mine"


@pytest.fixture
def course(tmp_path):
    folder = tmp_path / "course"
    files = {"helpers.py": "A = 1", "data/x.csv": "1,2", ".git/config": "", "env/pyvenv.cfg": ""}
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    cells = [new_code_cell(text) for text in (IMPORT, "answer = ...", "print(answer)")]
    rehearsed = new_notebook(cells=cells, metadata={"mlmap_record": {"version": 1}})
    nbformat.write(rehearsed, folder / "week 1.ipynb")
    return folder


def tree(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def replace(path, old, new):
    text = Path(path).read_text("utf-8")
    assert old in text
    Path(path).write_text(text.replace(old, new), "utf-8")


def test_an_update_backs_up_says_what_it_did_and_is_then_finished(mlmap, mine, launches):
    before = tree(mine)
    assert "mlmap --update" in mlmap("--copy-only mine")
    assert tree(mine) == before

    said = mlmap("--update mine")
    [backup] = mine.glob("mlmap-backups/*")
    assert tree(backup) == {"coin.ipynb": before["coin.ipynb"]}
    assert "coin.ipynb: 1 cell replaced, 4 cells of yours kept." in said
    assert "a note above 1 cell" in said and str(backup) in said
    assert "probability of the data" in (mine / "coin.ipynb").read_text("utf-8")

    after = tree(mine)
    assert "Nothing needed updating" in mlmap("--update mine")
    assert tree(mine) == after
    assert launches == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"cells": [{"cell_ty', "cannot be read"),
        (b'{"nbformat": 4, "metadata": {}, "cells": [3]}', "cannot be read"),
        (b'{"nbformat": 3}', "format 4"),
        (b'{"nbformat": 4, "metadata": {}, "cells": []}', "not a copy that mlmap made"),
        (b'{"nbformat": 4, "metadata": {"mlmap": {"format": 3}}}', "newer mlmap"),
    ],
)
def test_a_notebook_that_cannot_be_merged_is_named_and_left_alone(mlmap, mine, content, cause):
    (mine / "die.ipynb").write_bytes(content)
    said = mlmap("--update mine")
    assert any(line.startswith("die.ipynb") and cause in line for line in said.splitlines())
    assert (mine / "die.ipynb").read_bytes() == content
    assert "coin.ipynb: 1 cell replaced" in said


def test_an_update_repairs_an_empty_lesson(mlmap, mine):
    (mine / "die.ipynb").write_bytes(b"")
    assert "die.ipynb: was empty" in mlmap("--update mine")
    assert tree(mine)["die.ipynb"] == tree("shipped")["die.ipynb"]


@pytest.mark.parametrize("writes_before", [0, 1, 2])  # the backup, the update, a missing lesson
def test_an_interrupt_spoils_no_file(mlmap, mine, monkeypatch, writes_before):
    (mine / "urn.ipynb").unlink()
    remaining = [True] * writes_before

    def fsync(_):
        if not remaining:
            raise KeyboardInterrupt
        remaining.pop()

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        assert "interrupted" in mlmap("--update mine")
    assert not (mine / "urn.ipynb").exists() and not list(mine.rglob("*.tmp"))
    assert (tree(mine)["coin.ipynb"] == tree(SAVED)["coin.json"]) == (writes_before < 2)
    assert "Copied urn.ipynb" in mlmap("--update mine")
    assert "Ask on Tuesday" in (mine / "coin.ipynb").read_text("utf-8")


@pytest.mark.parametrize("during", ["fsync", "replace"])  # before the last check, and after it
def test_a_save_that_lands_during_the_update_is_kept(mlmap, mine, monkeypatch, during):
    real, calls = getattr(os, during), []

    def save_first(*arguments):
        calls.append(arguments)
        if len(calls) == 2:  # the first is the backup's
            replace(mine / "coin.ipynb", "Ask on Tuesday", "Ask on Friday")
        return real(*arguments)

    monkeypatch.setattr(os, during, save_first)
    assert "coin.ipynb: 1 cell replaced" in mlmap("--update mine")
    text = (mine / "coin.ipynb").read_text("utf-8")
    assert "Ask on Friday" in text and "probability of the data" in text
    assert not list(mine.rglob("*.tmp"))


def test_a_notebook_that_a_save_has_just_emptied_is_left_alone(mlmap, mine):
    shutil.copy(mine / "coin.ipynb", mine / ".~coin.ipynb")
    (mine / "coin.ipynb").write_bytes(b"")
    assert "in the middle of a save" in mlmap("--update mine")
    assert (mine / "coin.ipynb").read_bytes() == b""


def test_what_a_killed_update_left_is_gone_after_the_next_run(mlmap, course):
    mlmap("--from course mine")
    replace("mine/helpers.py", "1", "5")
    replace(course / "helpers.py", "1", "2")
    Path("mine/mlmap-backups/old").mkdir(parents=True)
    Path("mine/notes.tmp").write_text("hers")
    expected = tree("mine").keys() | {"helpers_new.py"}
    for folder in (".", "data", "mlmap-backups/old"):
        Path("mine", folder, ".mlmap-0123abcd.tmp").write_text("half")
    for name in ("helpers_new.py", "helpers_new2.py"):
        Path("mine", name).write_text("A = 2")
    mlmap("--update mine")
    assert tree("mine").keys() == expected

    replace(course / "helpers.py", "2", "3")
    mlmap("--update mine")
    assert tree("mine").keys() == expected
    assert [tree("mine")[f"helpers{end}.py"] for end in ("", "_new")] == [b"A = 5", b"A = 3"]


@pytest.mark.parametrize("code", [errno.EROFS, errno.ENOSPC])
def test_a_copy_that_needs_no_change_opens_where_nothing_can_be_written(
    mlmap, course, launches, monkeypatch, code
):
    def refuse(*_, **__):
        raise OSError(code, os.strerror(code))

    mlmap("--copy-only --from course mine")
    monkeypatch.setattr(atomic, "_replacing", refuse)
    mlmap("mine"), mlmap("--from course mine")
    assert len(launches) == 2


def test_an_update_removes_no_file_that_no_longer_goes_out(mlmap, course, launches):
    mlmap("--copy-only --from course mine")
    before = tree("mine")
    (course / "course.toml").write_text('exclude = ["data", "helpers.py"]')
    assert "Held back helpers.py" in mlmap("--update mine")
    assert tree("mine") == before

    (course / "course.toml").write_text('exclude = ["*"]')
    assert "Nothing was copied" in mlmap("mine") and len(launches) == 1


@pytest.mark.parametrize("inside", [".", "notes/week1", "mlmap-backups/old"])
def test_a_working_copy_is_found_under_any_name(mlmap, mine, monkeypatch, inside):
    shutil.copytree("shipped", mine / "mlmap-backups/old")
    (mine / inside).mkdir(parents=True, exist_ok=True)
    monkeypatch.chdir(mine / inside)
    assert f"Your lessons are in {mine}\n" in mlmap()
    assert not list(mine.rglob("mlmap-lessons"))


def test_a_stray_lesson_and_the_shipped_folder_are_not_working_copies(mlmap, monkeypatch, tmp_path):
    Path("Downloads").mkdir()
    shutil.copy("shipped/coin.ipynb", "Downloads")
    for name in ("Downloads", "shipped"):
        monkeypatch.chdir(tmp_path / name)
        mlmap()
        assert sorted(os.listdir("mlmap-lessons")) == LESSONS


def test_a_course_is_copied_without_its_authors_answers(mlmap, course, launches):
    mlmap("--from course mine")
    assert set(tree("mine")) == {".mlmap.json", "week 1.ipynb", "helpers.py", "data/x.csv"}
    notebook = nbformat.read("mine/week 1.ipynb", 4)
    nbformat.validate(notebook)
    assert "mlmap_record" not in notebook.metadata
    assert launches[0][1] == "--LabApp.default_url=/lab/tree/week%201.ipynb"


def test_a_copy_remembers_its_course_and_takes_its_corrections(mlmap, course, monkeypatch):
    mlmap("--from course mine")
    monkeypatch.chdir("mine")
    replace("week 1.ipynb", "answer = ...", "answer = 42")
    replace("helpers.py", "1", "5")
    assert "changed" not in mlmap()

    replace(course / "week 1.ipynb", "print(answer)", "print(answer + 1)")
    replace(course / "helpers.py", "1", "2")
    replace(course / "data/x.csv", "2", "3")
    Path("helpers_new.py").write_text("also mine")
    before = tree(".")
    assert "helpers.py" in mlmap() and tree(".") == before

    assert "helpers_new2.py" in mlmap("--update")
    sources = [cell.source for cell in nbformat.read("week 1.ipynb", 4).cells]
    assert sources == [IMPORT, "answer = 42", "print(answer + 1)"]
    after = tree(".")
    modules = [after[f"helpers{end}.py"] for end in ("", "_new", "_new2")]
    assert modules == [b"A = 5", b"also mine", b"A = 2"]
    assert after["data/x.csv"] == b"1,3" and "coin.ipynb" not in after
    [backup] = Path("mlmap-backups").iterdir()
    assert tree(backup) == {name: before[name] for name in ("week 1.ipynb", "data/x.csv")}
    assert "Nothing needed updating" in mlmap("--update")


def test_an_instructors_edit_of_a_shipped_lesson_reaches_a_format_1_copy(mlmap, mine, course):
    nbformat.write(read_source(SAVED / "coin.md"), course / "coin.ipynb")
    replace(course / "coin.ipynb", "all for today", "all for Monday")  # same id, same edition
    mlmap("--update mine --from course")
    text = (mine / "coin.ipynb").read_text("utf-8")
    assert "all for Monday" in text and "all for today" not in text and "7, 3" in text

    shutil.copy(SAVED / "coin.json", mine / "die.ipynb")
    said = mlmap("--update mine")  # the other shipped lessons still follow the package
    assert "die.ipynb: 1 cell replaced" in said and "coin.ipynb" not in said


def test_a_copy_inside_its_course_is_not_copied_into_itself(mlmap, course, monkeypatch):
    monkeypatch.chdir(course)
    for words in ["--from .", "--from . trial", "--from . trial", "--from ."]:
        mlmap(words)
    assert tree("trial").keys() == tree("mlmap-lessons").keys()
    assert len(tree("trial")) == 4


def test_a_copy_still_opens_when_its_course_has_gone(mlmap, course, launches):
    mlmap("--copy-only --from course mine")
    course.rename("moved")
    assert "is not there now" in mlmap("mine") and len(launches) == 1
    assert mlmap("--update mine").startswith("failed")
    assert "Nothing needed updating" in mlmap("--update --from moved mine")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--update nowhere", "Name your copy"),
        ("--from nowhere", "there is no folder"),
        ("--from course/data", "holds no notebooks"),
        ("--from course course", "is the course itself"),
    ],
)
def test_a_mistake_is_explained_and_changes_nothing(mlmap, course, words, cause):
    before = tree(".")
    assert cause in mlmap(words)
    assert tree(".") == before

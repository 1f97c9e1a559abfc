import errno
import io
import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import nbformat
import pytest
from jupyterlab.labapp import LabApp

from mlmap_cli.builder.sources import read_source
from mlmap_cli.launch import command
from mlmap_cli.launch.settings import CONFIG_FOLDER

NAMES = ["00_first.ipynb", "01_second.ipynb", "lecture_deck.ipynb"]


def ship(path, text):
    source = path.with_suffix(".md")
    source.write_text(text, "utf-8")
    nbformat.write(read_source(source), path)


@pytest.fixture
def shipped(tmp_path, monkeypatch):
    folder = tmp_path / "shipped"
    folder.mkdir()
    for name in NAMES:
        ship(folder / name, f"# {name}: μ")
    monkeypatch.setattr(command, "shipped_lessons", lambda: sorted(folder.glob("*.ipynb")))
    return folder


@pytest.fixture(autouse=True)
def launches(shipped, tmp_path, monkeypatch):
    """The arguments of each start of JupyterLab."""
    calls = []
    monkeypatch.setattr(LabApp, "launch_instance", calls.append)
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", "theirs")
    monkeypatch.chdir(tmp_path)
    return calls


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("*.ipynb")}


def test_copies_everything_and_opens_the_first_lesson(shipped, launches, tmp_path):
    command.main([])
    assert contents("mlmap-lessons") == contents(shipped)
    assert launches == [
        [
            f"--ServerApp.root_dir={tmp_path / 'mlmap-lessons'}",
            "--LabApp.default_url=/lab/tree/00_first.ipynb",
        ]
    ]
    assert os.environ["JUPYTER_CONFIG_PATH"].split(os.pathsep) == ["theirs", str(CONFIG_FOLDER)]


@pytest.mark.parametrize(
    ("typed", "folder", "passed_on"),
    [
        ("--port 9000", "mlmap-lessons", "--port 9000"),
        ("--port 9000 mine", "mine", "--port 9000"),
        ("mine --port 9000", "mine", "--port 9000"),
        ("--port=9000 mine", "mine", "--port=9000"),
        ("--no-browser mine --port 9000", "mine", "--no-browser --port 9000"),
        ("-y a/b", "a/b", "-y"),
        ("--ServerApp.base_url /x/", "mlmap-lessons", "--ServerApp.base_url /x/"),
    ],
)
def test_an_options_value_is_not_the_folder(typed, folder, passed_on, launches, tmp_path):
    command.main(typed.split())
    assert launches[0][0] == f"--ServerApp.root_dir={tmp_path / folder}"
    assert launches[0][2:] == passed_on.split()


def test_copy_only_starts_nothing(launches):
    command.main(["--copy-only", "mine"])
    assert sorted(contents("mine")) == NAMES
    assert launches == []


def test_inside_the_working_copy_no_second_one_is_made(monkeypatch):
    command.main([])
    monkeypatch.chdir("mlmap-lessons")
    command.main([])
    assert sorted(os.listdir()) == NAMES


@pytest.mark.parametrize("theirs", [b"", b"[]", b"{}", b"\xff not JSON"])
def test_any_file_under_a_lessons_name_is_kept(theirs, capsys):
    Path("mine").mkdir()
    Path("mine", NAMES[0]).write_bytes(theirs)
    command.main(["mine"])
    assert Path("mine", NAMES[0]).read_bytes() == theirs
    assert "Copied 2 notebooks." in capsys.readouterr().out


def test_a_new_edition_is_mentioned_and_a_students_edit_is_not(shipped, capsys):
    command.main(["mine"])
    for path in Path("mine").iterdir():
        notebook = nbformat.read(path, as_version=4)
        notebook.cells.append(nbformat.v4.new_code_cell("my_answer = 42"))
        nbformat.write(notebook, path)
    worked_in = contents("mine")
    command.main(["mine"])
    assert "changed" not in capsys.readouterr().out

    ship(shipped / NAMES[1], "# Rewritten")
    command.main(["mine"])
    message = capsys.readouterr().out
    assert [name for name in NAMES if name in message] == [NAMES[1]]
    assert "mlmap --update" in message
    assert contents("mine") == worked_in

    Path("mine", NAMES[1]).rename("mine/old.ipynb")
    command.main(["mine"])
    assert "changed" not in capsys.readouterr().out
    assert contents("mine")[NAMES[1]] == contents(shipped)[NAMES[1]]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["my", "lessons"], "Put quotes around"),
        (["notes.txt"], "notes.txt names a file"),
        (["02_beta.ipynb"], "names a file"),
        (["notes.txt/lessons"], "cannot copy the lessons into"),
        (["--notebook-dir", "mine"], "give the folder by itself"),
    ],
)
def test_a_bad_folder_is_explained(words, cause, launches, capsys):
    Path("notes.txt").write_text("mine")
    with pytest.raises(SystemExit) as stop:
        command.main(words)
    assert cause in f"{stop.value.code} {capsys.readouterr().err}"
    assert launches == []
    assert sorted(os.listdir()) == ["notes.txt", "shipped"]


def test_a_full_disk_leaves_no_half_lesson(monkeypatch):
    class FullDisk(io.FileIO):
        def write(self, content):
            super().write(content[:10])
            raise OSError(errno.ENOSPC, "No space left on device")

    real_open = Path.open

    def open_on_full_disk(path, mode="r", **options):
        return FullDisk(path, mode) if "x" in mode else real_open(path, mode, **options)

    monkeypatch.setattr(Path, "open", open_on_full_disk)
    with pytest.raises(SystemExit, match="No space left"):
        command.main(["mine"])
    assert os.listdir("mine") == []


def test_a_folder_name_that_the_console_cannot_show(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding="cp1252"))
    command.main(["мои уроки"])
    assert sorted(contents("мои уроки")) == NAMES


@pytest.mark.parametrize(
    ("option", "answer"), [("--help", "FOLDER"), ("--version", f"mlmap {version('mlmap')}")]
)
def test_help_and_version_copy_nothing(option, answer):
    output = subprocess.check_output([sys.executable, "-m", "mlmap_core", option], text=True)
    assert answer in output
    assert os.listdir() == ["shipped"]

"""What leaves an instructor's folder, which is as messy as a real one."""

import os
import shutil
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from mlmap_cli.launch import command
from mlmap_cli.launch.handing_out import Selection, own_course

KEY = "def f():\n    ### BEGIN SOLUTION\n    return 1\n    ### END SOLUTION"
FILES = {
    "grades.csv": "",
    "helpers.py": "import shapes.circle\nTABLE = Path(__file__).parent / 'data' / 'table.csv'",
    "helpers.py~": "",
    "shapes/__init__.py": "",
    "shapes/circle.py": "from . import round\nfrom .units import cm",
    "shapes/round.py": "",
    "shapes/units.py": "",
    "shapes/answers.py": "",
    "src/extra.py": "",
    "data/table.csv": "",
    "data/my x.csv": "",
    "data/notes.txt": "",
    "data/.secret": "",
    "pictures/coin.png": "",
    "solutions/marks.txt": "",
    "hw/nbgrader_config.py": "",
    "hw/gradebook.db": "",
    "hw/hw1_scores.csv": "",
    "hw/submitted/ann/hw1/work.py": "",
}
NOTEBOOKS = {
    "key.ipynb": KEY,
    "solutions/exam_key.ipynb": "42",
    "week2/more.ipynb": "open('../data/notes.txt')",
    "hw/source/hw1/hw1.ipynb": KEY,
    "hw/release/hw1/hw1.ipynb": "raise NotImplementedError",
}
DATA = {"data/table.csv", "data/my x.csv", "data/notes.txt"}
SHAPES = {f"shapes/{name}.py" for name in ("__init__", "circle", "round", "units")}


def write_notebook(path, *cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=list(cells)), path)


@pytest.fixture
def course(tmp_path, monkeypatch):
    folder = tmp_path / "Stats [fall]"
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    for name, code in NOTEBOOKS.items():
        write_notebook(folder / name, new_code_cell(code))
    write_notebook(folder / "lesson.ipynb")
    (tmp_path / "private").mkdir()
    (tmp_path / "private/diary.txt").write_text("")
    (folder / "outside").symlink_to(tmp_path / "private")
    (folder / "diary.txt").symlink_to(tmp_path / "private/diary.txt")
    (folder / "scores.csv").symlink_to(folder / "hw/hw1_scores.csv")
    (folder / "week2/loop").symlink_to(folder)
    monkeypatch.chdir(tmp_path)
    return folder


def goes_with(course, cell):
    write_notebook(course / "lesson.ipynb", cell)
    return set(own_course(course).files) - {"lesson.ipynb"}


@pytest.mark.parametrize(
    ("code", "files"),
    [
        ("import helpers", {"helpers.py", "data/table.csv", *SHAPES}),
        ("from shapes import units", {"shapes/__init__.py", "shapes/units.py"}),
        ("import sys\nsys.path.insert(0, './src')\nimport extra", {"src/extra.py"}),
        ("%run src/extra.py", {"src/extra.py"}),
        ("%%time\nopen('data/notes.txt')", {"data/notes.txt"}),
        ("!head 'data/my x.csv'", {"data/my x.csv"}),
        ("read('./Data/My X.csv')", {"data/my x.csv"}),
        (r"read('data\\table.csv')", {"data/table.csv"}),
        ("read(Path('data') / 'table.csv')", {"data/table.csv"}),
        ("read(os.path.join('data', 'table.csv'))", {"data/table.csv"}),
        ("folder = 'data'\nread(f'{folder}/table.csv')", {"data/table.csv"}),
        ("read(f'data/{name}.csv')", {"data/table.csv", "data/my x.csv"}),
        ("os.listdir('data')", DATA),
        ("x = read('data/table.csv')\ny = ___ ???", {"data/table.csv"}),
        ("print('solutions')  # as in grades.csv", set()),
        ("read(f'{name}.csv'), Path('.'), Path('data/..'), glob('*'), f'{a}/{b}'", set()),
        ("open('data/.secret'), open('../private/diary.txt')", set()),
    ],
)
def test_what_code_imports_or_names_goes_out(course, code, files):
    assert goes_with(course, new_code_cell(code)) == files


@pytest.mark.parametrize(
    ("text", "files"),
    [
        ("![A coin](pictures/coin.png)", {"pictures/coin.png"}),
        ('<img src="pictures/coin.png">', {"pictures/coin.png"}),
        ("[x](data/my%20x.csv) [y][1]\n\n[1]: data/table.csv", DATA - {"data/notes.txt"}),
        ("[Next](week2/more.ipynb#Top)", {"week2/more.ipynb", "data/notes.txt"}),
        ("[Homework](hw)", {"hw/release/hw1/hw1.ipynb"}),
        ("grades.csv <!-- [old](grades.csv) --> [up](.) [here](#Top) [web](//x/grades.csv)", set()),
    ],
)
def test_what_text_links_to_goes_out(course, text, files):
    assert goes_with(course, new_markdown_cell(text)) == files


@pytest.mark.parametrize(
    ("target", "name", "reason"),
    [
        ("key.ipynb", "key.ipynb", "solution markers"),
        ("hw/source/hw1/hw1.ipynb", "hw/source", "homework course folder"),
        ("hw/gradebook.db", "hw/gradebook.db", "homework course folder"),
        ("scores.csv", "scores.csv", "homework course folder"),
        ("diary.txt", "diary.txt", "outside the course"),
        ("outside/diary.txt", "outside", "outside the course"),
    ],
)
def test_a_secret_is_held_back_though_linked_and_included(course, capsys, target, name, reason):
    (course / "course.toml").write_text(f'include = ["{target}"]')
    write_notebook(course / "lesson.ipynb", new_markdown_cell(f"[It]({target})"))
    command.main(["--copy-only", "--from", str(course), "mine"])
    assert sorted(os.listdir("mine")) == [".mlmap.json", "lesson.ipynb"]
    lines = capsys.readouterr().out.splitlines()
    assert any(line.startswith(f"Held back {name}:") and reason in line for line in lines)


def test_including_everything_lets_no_secret_out(course):
    (course / "course.toml").write_text('title = "Coins"\ninclude = "**"\nexclude = ["solutions"]')
    handed_out = own_course(course)
    secret = ("hw/", "solutions/", "key.", "helpers.py~", "data/.")
    harmless = {name for name in FILES | NOTEBOOKS if not name.startswith(secret)}
    also = {"course.toml", "lesson.ipynb", "hw/release/hw1/hw1.ipynb"}
    assert set(handed_out.files) == harmless | also
    assert handed_out.title == "Coins"


@pytest.mark.parametrize("inside", ["hw", "hw/source/hw1", "hw/submitted/ann/hw1"])
def test_a_homework_folder_is_no_course(course, inside):
    write_notebook(course / inside / "work.ipynb")
    assert Selection(course / inside).goes == {}
    assert own_course(course / "hw/release/hw1").notebooks == ["hw1.ipynb"]


def test_the_list_shows_every_file_once_and_copies_nothing(course, capsys):
    (course / "course.toml").write_text('include = ["picture/*"]')
    write_notebook(course / "lesson.ipynb", new_code_cell("open('data/table.csv')"))
    command.main(["--from", str(course), "--list"])
    goes, rest = capsys.readouterr().out.split("Is held back:")
    held, stays = rest.split("Stays:")
    assert goes.splitlines()[1:] == [
        "  data/table.csv  (lesson.ipynb refers to it)",
        "  lesson.ipynb  (it is a notebook at the top)",
    ]
    assert held.split()[0] == "key.ipynb"
    assert all(name in stays for name in ("grades.csv", "exam_key", "hw/submitted", "picture/*"))
    assert sorted(os.listdir()) == [course.name, "private"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ('exlude = ["grades.csv"]', "has `exlude`"),
        ("include = [data]", "cannot be read"),
        ("include = [1]", "a list of paths"),
        ("title = 101", "in quotes"),
    ],
)
def test_a_mistake_in_the_settings_stops_everything(course, capsys, settings, cause):
    (course / "course.toml").write_text(settings)
    with pytest.raises(SystemExit):
        command.main(["--copy-only", "--from", str(course), "mine"])
    assert cause in capsys.readouterr().err and not Path("mine").exists()


def test_an_unreadable_subfolder_is_passed_over(course, monkeypatch):
    real = Path.iterdir

    def iterdir(folder):  # root, who runs CI, may read any folder
        if folder.name == "pictures":
            raise PermissionError(13, "Permission denied")
        return real(folder)

    monkeypatch.setattr(Path, "iterdir", iterdir)
    write_notebook(course / "lesson.ipynb", new_markdown_cell("![](pictures/coin.png) [x](data)"))
    selection = Selection(course)
    assert set(selection.goes) == {"lesson.ipynb", *DATA}
    assert "Permission denied" in selection.held_back["pictures"]


@pytest.mark.parametrize("prefix", ["", "stats/"])
def test_a_zip_gives_what_its_folder_gives_and_can_be_updated_from(course, capsys, prefix):
    def hand_over(*words):
        with zipfile.ZipFile("stats.zip", "w") as archive:
            for name in [*FILES, *NOTEBOOKS, "lesson.ipynb"]:
                archive.write(course / name, prefix + name)
            archive.writestr("__MACOSX/._stats", "")
        command.main([*words, "mine"])

    write_notebook(course / "lesson.ipynb", new_code_cell("import helpers"))
    hand_over("--copy-only", "--from", "stats.zip")
    copied = {p.relative_to("mine").as_posix() for p in Path("mine").rglob("[!.]*.*")}
    assert copied == set(own_course(course).files)
    (course / "data/table.csv").write_text("corrected")
    hand_over("--update")
    assert Path("mine/data/table.csv").read_text() == "corrected"

    shutil.copy(course / "helpers.py", "stats.zip")
    with pytest.raises(SystemExit):
        command.main(["--update", "mine"])
    assert "cannot be unpacked" in capsys.readouterr().err

"""What a site with Python publishes, and what its Python says, here without a browser."""

import functools
import hashlib
import json
import shutil
import sys
import zipfile

import platformdirs
import pytest
from bs4 import BeautifulSoup

from mlmap_cli.launch.command import main
from mlmap_cli.launch.handing_out import own_course
from mlmap_cli.publish import fetching, page_python
from mlmap_cli.publish.in_page.checking import check
from mlmap_cli.publish.in_page.clock import traced
from mlmap_cli.publish.in_page.service import KINDS
from mlmap_cli.publish.page_practice import split_starter
from mlmap_cli.publish.running import PublishError
from mlmap_cli.publish.site import build_site
from mlmap_core.practice import Exercise, catalog
from tools.practice_course import KEY, PAGE, write_practice_course


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder, said = tmp_path_factory.mktemp("practice"), []
    course = own_course(write_practice_course(folder / "course"))
    build_site(course, folder / "site", say=said.append)
    return folder / "site", said


def read(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def test_no_key_is_published_even_inside_an_archive(built):
    site, _ = built
    assert (site / "own_practice.py").exists()
    names = []
    for path in filter(lambda path: path.is_file(), site.rglob("*")):
        contents = {path.name: path.read_bytes()}
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                contents = {name: archive.read(name) for name in archive.namelist()}
        assert not [name for name, content in contents.items() if KEY.encode() in content]
        names += contents
    assert "mlmap_course/beta_priors_and_map/practice.py" in names
    assert not [name for name in names if name.endswith(("key.md", "key.ipynb", "key.html"))]


def test_an_exercise_that_needs_scipy_says_so_on_the_page_and_at_the_build(built):
    site, said = built
    assert [line.strip() for line in said if "cannot be checked" in line] == [
        "Its exercise bell cannot be checked in the page: it uses the package scipy."
    ]
    page = read(site / PAGE)
    assert [part["data-exercise"] for part in page.select("[data-exercise]")] == [
        "odds",
        "coin_map",
    ]
    bell = page.select_one("[data-name=bell]").text
    assert "needs the notebook, because it uses the package scipy" in bell


def test_the_site_has_the_courses_title_and_its_own_wording(built):
    site, _ = built
    assert read(site / "index.html").h1.text == "Fruit & <odds>"
    page = read(site / PAGE)
    assert [block.text for block in page.select(".text > *")][:4] == [
        "Practice",
        "A kumquat. Press Check.",
        "Here a <b> tag stays text, and so does a persimmon.",
        "Begin",
    ]
    assert "Restart the kernel" not in page.text and "erf(z)" not in page.select_one(".cell").text
    assert "pip install" in read(site / "running-the-notebooks.html").text


def test_no_shipped_item_needs_more_than_the_page_has():
    items = [
        (kind, name)
        for kind, cls in KINDS.items()
        for name in catalog.by_name(cls)
        if not catalog.is_added(cls, name)
    ]
    about = json.dumps({"folder": "", "cells": [], "own": []}).encode()
    assert len(items) > 60 and page_python.obstacles({"notebook.json": about}, items) == {}


def test_an_own_exercise_that_cannot_load_is_not_judged_by_the_shipped_one_of_its_name():
    cells = ["import scipy\nfrom mlmap_core import practice\npractice.add(scipy.mine)"]
    about = json.dumps({"folder": "", "cells": cells, "own": [["exercises", "coin_map"]]})
    found = page_python.obstacles({"notebook.json": about.encode()}, [("exercises", "coin_map")])
    assert found == {("exercises", "coin_map"): "it uses the package scipy"}


def double(x):
    return 2 * x


ABOVE = [
    "import absent_package as ap\nfrom math import sqrt, no_such_name\nfactors = [1]",
    "factors.append(2)\nframe = 2\nframe = ap.read()\nwhile True: unrelated = 1",
    "def earlier_answer(x):\n    return factors[1] * x",
    "def half_written(:",
]


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("def double(x):\n    ...", "in place of `...` and press Check"),
        ("def double(x):\n    return earlier_answer(x) * sqrt(1)", "is solved"),
        ("def double(x): return 2 * x\npractice.hint(double)\ndouble(21)", "printed  42"),
        ("def double(x):\n    return x +", "cannot read line 2"),
        ("def double(x):\nreturn x", "cannot read line 2"),
        ("def double(x): ...\nreturn 1", "'return' outside function"),
        ("def twice(x): ...", "no function `double`"),
        ("double = 2", "should be a function"),
        ("def double(x): ...\nx = 1 / 0", "at line 2  x = 1 / 0"),
        ("def double(x): ...\nwhile True:\n    pass", "a loop that never ends"),
        ("def double(x):\n    while x:\n        pass", "stopped at line"),
        ("def double(x): ...\nraise SystemExit", "SystemExit"),
        ("import absent_package\ndef double(x): ...", "needs `absent_package`"),
        ("def double(x):\n    return frame * x", "needs `absent_package`"),
        ("def double(x):\n    return y", "NameError"),
    ],
)
def test_what_she_is_told(code, said):
    exercise = Exercise(solution=double, cases=[(3,), (5,)], time_limit=0.3)
    tracer = sys.gettrace()
    reply = check(exercise, code, ABOVE, functools.partial(traced, lambda seconds: None))
    sys.settrace(tracer)
    assert said in reply["text"]


@pytest.mark.parametrize(
    ("starter", "ending"),
    [
        ("def f(x):\n    ...", "\n\n\npractice.check(f)"),
        ("def f(): ...\ndef g(): ...", "\ncheck(f)\nmm.practice.check(\n    g\n)\n"),
        ("f = abs; practice.check(f)", ""),
    ],
)
def test_the_editor_holds_the_cell_without_its_checks(starter, ending):
    assert split_starter(starter + ending) == (starter, ending)


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda name: tmp_path / "cache")
    return tmp_path / "cache"


def test_a_second_build_fetches_nothing_and_a_damaged_cache_is_not_used(
    built, request, monkeypatch
):
    files = fetching.fetched(print)
    kept = fetching.cache_file()
    cache = request.getfixturevalue("empty_cache")
    cache.mkdir()
    monkeypatch.setenv("PATH", "")
    shutil.copy(kept, cache)
    assert fetching.fetched(print) == files
    (cache / kept.name).write_bytes(kept.read_bytes().replace(b"loadPyodide", b"loadPyodidE"))
    with pytest.raises(PublishError, match="npm is not installed"):
        fetching.fetched(print)


def test_a_build_that_cannot_fetch_gives_the_remedy(empty_cache, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(SystemExit, match="(?s)Node.js.*--no-python.*Nothing in"):
        main(["--site", str(tmp_path / "out")])
    assert not (tmp_path / "out").exists()


def test_a_file_with_another_hash_is_refused(empty_cache, tmp_path, monkeypatch):
    pins, wheels = tmp_path / "pins", tmp_path / "wheels"
    for folder in (pins, wheels):
        folder.mkdir()
    (pins / "package.json").write_text("{}")
    (pins / "package-lock.json").write_text('{"lockfileVersion": 3, "packages": {"": {}}}')
    (pins / "requirements.txt").write_text(f"lark==1 --hash=sha256:{hashlib.sha256().hexdigest()}")
    (wheels / "lark-1-py3-none-any.whl").write_bytes(b"something else")
    monkeypatch.setattr(fetching, "PINS", pins)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(wheels))
    with pytest.raises(PublishError, match="DO NOT MATCH THE HASHES"):
        fetching.fetched(print)
    assert not empty_cache.exists()

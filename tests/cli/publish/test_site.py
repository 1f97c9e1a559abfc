"""What `mlmap --site` writes, and what it leaves alone."""

import json
import shutil
from urllib.parse import parse_qs, unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell

from mlmap_cli.launch.command import main
from mlmap_cli.launch.handing_out import own_course
from mlmap_cli.publish.output import replacing
from mlmap_cli.publish.site import binder_link
from mlmap_core.practice import catalog
from mlmap_core.practice.exercises import Exercise
from tools.sample_course import BINDER, PAGE, SECOND_PAGE, sample_site, write_notebook


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return sample_site(tmp_path_factory.mktemp("sample"))


def read(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def contents(folder):
    return {p.relative_to(folder): p.is_file() and p.read_bytes() for p in folder.rglob("*")}


def refusal(capsys, *words):
    with pytest.raises(SystemExit) as stop:
        main([str(word) for word in words])
    return f"{stop.value}{capsys.readouterr().err}"


def test_every_link_leads_somewhere_and_only_links_leave_the_site(site):
    pages, outside = list(site.rglob("*.html")), set()
    assert len(pages) == 4
    for path in pages:
        for tag in read(path).select("[href], [src], [srcset]"):
            url = urlsplit(tag.get("href") or tag.get("src") or tag["srcset"])
            if url.netloc:
                outside.add((tag.name, url.netloc))
            elif url.scheme != "data":
                assert not url.path.startswith("/"), "it would fail under a path prefix"
                target = path.parent / unquote(url.path) if url.path else path
                assert target.is_file(), (path.name, url)
                if url.fragment not in ("", "top"):
                    assert read(target).find(id=unquote(url.fragment)), (path.name, url)
    assert outside == {("a", "mybinder.org"), ("a", "example.org")}


def test_a_notebook_comes_with_the_files_that_it_needs(site):
    assert (site / "week 2" / "steps.csv").read_text() == "1,2,3"
    for page, needs in [(PAGE, "walk.py"), (unquote(SECOND_PAGE), "steps.csv")]:
        offered = read(site / page).select(".edition a[download]:not(.notebook)")
        assert [link.text for link in offered] == [needs]
    nbformat.validate(nbformat.read(site / "1_walk.ipynb", as_version=4))


def test_output_is_text_and_a_plot_has_a_form_for_phones(site):
    page = read(site / unquote(SECOND_PAGE))
    assert page.select_one(".printed").text == "<i>printed</i> 1,2,3"
    wide, narrow = page.select_one("picture img"), page.select_one("picture source")
    assert wide["alt"] == "A rising line."
    assert int(narrow["width"]) < 410 < int(wide["width"])


def test_a_widget_that_needs_a_kernel_says_so(site):
    assert "works only in the notebook" in read(site / unquote(SECOND_PAGE)).text


def test_without_python_an_exercise_has_its_hints_and_both_ways_to_the_notebook(site):
    note = read(site / PAGE).select_one(".exercise")
    assert "built without Python" in note.text and "not started" not in note.text
    *hints, solution = note.select("details")
    assert len(hints) == len(catalog.find(Exercise, "coin_map").hints) > 0
    assert "def coin_map(" in solution.text
    assert not (site / "python").exists()
    assert [link["href"] for link in note.select("a")] == [
        "1_walk.ipynb",
        f"{BINDER}?urlpath=lab/tree/1_walk.ipynb",
    ]


def test_a_failing_notebook_is_named_and_the_earlier_site_stays(site, tmp_path, capsys):
    out = shutil.copytree(site, tmp_path / "out")
    write_notebook(
        tmp_path / "course" / "bad.ipynb", new_markdown_cell("# Bad"), new_code_cell("x = 1 / 0")
    )
    ended = tmp_path / "ended"
    slow = new_code_cell(f"import time; time.sleep(60)\nopen({str(ended)!r}, 'w')")
    write_notebook(tmp_path / "course" / "slow.ipynb", slow)
    said = refusal(capsys, "--site", out, "--no-python", "--from", tmp_path / "course")
    for part in ("bad.ipynb failed in cell 2", "x = 1 / 0", "ZeroDivisionError", "Nothing in"):
        assert part in said
    assert contents(out) == contents(site)
    assert not ended.exists()  # the other notebook was stopped


def test_a_new_build_removes_its_own_old_files_and_no_others(site, tmp_path):
    out = shutil.copytree(site, tmp_path / "out")
    (out / "CNAME").write_text("mine")
    with replacing(out, "site", {"index.html"}) as assets:
        (assets.site / "index.html").write_text("new")
    files = {str(name): content for name, content in contents(out).items() if content}
    assert json.loads(files.pop(".mlmap-site.json")) == ["index.html"]
    assert files == {"CNAME": b"mine", "index.html": b"new"}


def test_a_students_notebook_is_not_overwritten(tmp_path, capsys):
    (tmp_path / "00_start_here.ipynb").write_text("my work")
    assert "mlmap did not write it" in refusal(capsys, "--site", tmp_path)
    assert list(contents(tmp_path).values()) == [b"my work"]


def test_a_site_inside_a_course_is_no_part_of_it(site):
    (site.parent / "course.toml").write_text('include = ["**/*.ipynb"]')
    assert own_course(site.parent).notebooks == [
        "course/1_walk.ipynb",
        "course/week 2/2_notes.ipynb",
    ]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--binder", BINDER], "--binder goes with --site"),
        (["--binder", ""], "--binder goes with --site"),
        (["--pdf", "out", "--no-python"], "--no-python goes with --site"),
        (["--site", "out", "--answers"], "--answers goes with --pdf"),
        (["--site", "out", "--pdf", "out"], "not allowed with"),
        (["--site", "out", "--binder", "OWNER/REPO"], "takes a link such as"),
        (["--site", "out", "lessons"], "use --from"),
        (["--site", "out", "--update"], "does not take --update"),
        (["--site", ".", "--from", "."], "is the course itself"),
        (["--pdf", "out", "--from", "nowhere"], "there is no folder"),
    ],
)
def test_a_wrong_command_says_why_and_writes_nothing(words, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert cause in refusal(capsys, *words)
    assert not contents(tmp_path)


def test_printing_without_chromium_says_so(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(shutil, "which", lambda name: None)
    assert "needs Chromium" in refusal(capsys, "--pdf", tmp_path / "out")


@pytest.mark.parametrize(
    ("query", "opens"),
    [
        ("", "lab/tree/notebooks/a.ipynb"),
        ("?urlpath=lab", "lab/tree/notebooks/a.ipynb"),
        ("?urlpath=lab/tree/mine/first.ipynb", "lab/tree/mine/a.ipynb"),
        ("?urlpath=lab/tree/mine", "lab/tree/mine/a.ipynb"),
        ("?labpath=mine%2Ffirst.ipynb", "lab/tree/mine/a.ipynb"),
    ],
)
def test_a_binder_link_opens_the_pages_own_notebook(query, opens):
    link = binder_link(BINDER + query, "a.ipynb", "notebooks")
    assert link.startswith(f"{BINDER}?") and parse_qs(urlsplit(link).query) == {"urlpath": [opens]}

"""The gradebook and the feedback zip, against the rules of the platforms' importers."""

import io
import re
import sys
import zipfile

import pytest
from bs4 import BeautifulSoup

from tools.submissions import cell_named, graded, hand_in, paste_photo, photo, solved

pytestmark = pytest.mark.usefixtures("no_kernel")

CANVAS = """\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Quiz (7),small (8),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,10.00,(read only)
"Lee, Ann",1,007,alee,A,4.50,{},90.00
"Lee, Ann",2,008,alee2,A,,3.00,
"安, 李",3,,li,A,EX,,
"Ray, Di",4,,dray,A,,EX,
"""
MOODLE = (
    "\ufeffIdentifier,Full name,Status,Grade,Maximum grade,Grade can be changed,"
    "Last modified (grade)\r\n"
    'Participant 1,Ann_Lee,Submitted for grading - 2 hours late,{},"100,00",Yes,-\r\n'
    'Participant 2,Bo Ray,No submission,,"100,00",Yes,"Monday, 1 June 2026, 9:00 AM"\r\n'
)


def final(small):
    """With the written answer blank, 8 of 10 is final at once."""
    notebook = solved(small)
    cell_named(notebook, "fair").source = "YOUR ANSWER HERE"
    return notebook


def filled(small, tmp_path, gradebook, files, *options):
    for name, notebook in files.items():
        hand_in(notebook, tmp_path / "export" / name)
    (path := tmp_path / "grades.csv").write_bytes(gradebook.encode())
    graded(small, tmp_path / "export", "--no-sandbox", f"--gradebook={path}", *options)
    return small.result("gradebook.csv").read_bytes().decode()


def zipped(small):
    with zipfile.ZipFile(small.result("feedback.zip")) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_canvas(small, tmp_path, monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), "ascii")
    monkeypatch.setattr(sys, "stdout", console)
    paste_photo(cell_named(waiting := solved(small), "fair"), photo())
    files = {
        "leeann_LATE_1_51_small.ipynb": final(small),
        "李安_3_53_small_2_b.ipynb": waiting,
        "raydi_4_54_small.ipynb": final(small),
        "gone_9_59_small.ipynb": final(small),
    }
    assert filled(small, tmp_path, CANVAS.format(""), files) == CANVAS.format("8.00")
    console.seek(0)
    said = console.read()
    assert "Late (1): Lee, Ann\n" in said and "Missing (1): Lee, Ann\n" in said
    assert "Not matched (1): gone (gone_9_59_small.ipynb)" in said
    assert r"No final score yet (1): \u5b89, \u674e" in said
    # Canvas takes the first two numbers between underscores for the user and her file.
    pages = {tuple(filter(str.isdecimal, name.split("_"))): p for name, p in zipped(small).items()}
    assert set(pages) == {("1", "51"), ("3", "53"), ("4", "54"), ("9", "59")}
    page = BeautifulSoup(pages["3", "53"], "html.parser")
    assert page.select("math") and page.select("#fair img[src^='data:image/png']")
    assert page.select("script, link, [src]:not([src^='data:'])") == []
    assert re.findall(r"url\((.{14})", page.style.string) == ["data:font/woff"]
    assert "2 for doubt" not in page.get_text() and "The key" not in page.get_text()


def test_moodle(small, tmp_path, capsys):
    files = {"Ann_Lee_1_assignsubmission_file/small.ipynb": final(small)}
    assert filled(small, tmp_path, MOODLE.format(""), files) == MOODLE.format('"80,00"')
    said = capsys.readouterr().out
    assert "scaled from 10 points to 100" in said
    assert "Late (1): Ann_Lee" in said and "Missing (1): Bo Ray" in said
    (name,) = zipped(small)  # Moodle splits it into five at underscores
    assert name.split("_", 4)[1:] == ["1", "assignsubmission", "file", "small_feedback.html"]


def test_other_names_are_matched_only_where_there_is_no_doubt(small, tmp_path, capsys):
    gradebook = "Student;ID;SIS Login ID;Section;PS (8)\nPoints Possible;;;;10,00\n"
    gradebook += "Lee, Ann;1;alee;A;{}\nLee, Ann;2;alee2;A;\nRay, Bo;3;bray;A;{}\n"
    files = {f"{name}.ipynb": final(small) for name in ("Ann Lee", "alee", "bo_ray")}
    with pytest.raises(SystemExit, match=r"--column.*'PS \(8\)'"):
        filled(small, tmp_path, gradebook.format("", ""), files)
    assert small.students() == []
    result = filled(small, tmp_path, gradebook.format("", ""), files, "--column=ps")
    assert result == gradebook.format("8,00", "8,00")
    assert "Not matched (1): Ann Lee" in capsys.readouterr().out


@pytest.mark.parametrize("text", ["", "name,score\nann,3\n", "PK\x03\x04\x00"])
def test_another_file_is_refused(small, tmp_path, text):
    with pytest.raises(SystemExit, match="neither Canvas's gradebook"):
        filled(small, tmp_path, text, {"ann.ipynb": final(small)})

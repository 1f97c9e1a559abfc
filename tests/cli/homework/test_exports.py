"""Whose files are whose, and which came last."""

import unicodedata
import zipfile

import pytest

from mlmap_cli.homework import exports
from mlmap_cli.homework.exports import Student

LITTER = ["index.html", ".DS_Store", "__MACOSX/a.ipynb", "bo/.ipynb_checkpoints/a.ipynb"]
GRADESCOPE = """
submission_7:
  :submitters:
  - {":name": Ann Lee, ":sid": 0123, ":email": ann@example.org}
  - {":name": Bo Ray, ":email": bo@example.org}
  :created_at: 2026-10-01 10:00:00.123456000 Z
"""


def read(folder, names, contents=None, platform=None):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text((contents or {}).get(name, name), "utf-8")
    with exports.opened(folder, "hw1_coins", platform) as export:
        return {who: [u.name for u in uploads] for who, uploads in export.students.items()}


@pytest.mark.parametrize("wrapper", ["", "all of them/"])
@pytest.mark.parametrize(
    ("file", "student", "name"),
    [
        ("leeann_123_4567_hw_1_2_a.ipynb", Student("leeann", "123"), "hw_1_2_a.ipynb"),
        ("lee_ann_LATE_123_4567_hw.ipynb", Student("lee_ann", "123"), "hw.ipynb"),
        ("anon_x7Qb2_4567_hw_1_2_a.ipynb", Student("anon_x7Qb2", "x7Qb2"), "hw_1_2_a.ipynb"),
        ("LATE_anon_x7Qb2_4567_hw.ipynb", Student("anon_x7Qb2", "x7Qb2"), "hw.ipynb"),
        ("leeann_123_text.html", Student("leeann", "123"), "text.html"),
        ("Ann Lee_123_assignsubmission_file_/hw.ipynb", Student("Ann Lee", "123"), "hw.ipynb"),
        ("Ann Lee_123_assignsubmission_file_hw.ipynb", Student("Ann Lee", "123"), "hw.ipynb"),
        ("HW 1_a_lee_attempt_2026-03-01-23-59-00_hw.ipynb", Student("a_lee"), "hw.ipynb"),
        ("HW_1_coins_alee_attempt_2026-03-01-23-59-00_hw.ipynb", Student("alee"), "hw.ipynb"),
        (
            "12-34 - A Lee-Ray - Mar 1, 2026 1159 PM - h.ipynb",
            Student("A Lee-Ray", "12"),
            "h.ipynb",
        ),
        ("12-34 - Ann Lee - Mar 1, 2026 1159 PM/hw.ipynb", Student("Ann Lee", "12"), "hw.ipynb"),
        ("李安/work/hw_1_2_a.ipynb", Student("李安"), "work/hw_1_2_a.ipynb"),
        ("ann.lee.ipynb", Student("ann.lee"), "ann.lee.ipynb"),
    ],
)
def test_a_file_finds_its_student(tmp_path, wrapper, file, student, name):
    found = read(tmp_path, [wrapper + each for each in [file, "bo/hw.ipynb", *LITTER]])
    assert found == {student: [name], Student("bo"): ["hw.ipynb"]}


@pytest.mark.parametrize(
    "files",
    [
        ["stat_101_1_ann.ipynb", "stat_101_1_bo.ipynb"],
        ["stat_101_1_ann.ipynb", "stat_101_2_bo.ipynb"],
        ["stat_101_1_ann.ipynb", "stat_101_1_bo.ipynb", "stat_101_2_cy.ipynb"],
        ["all/hw1_ann.ipynb", "all/hw1_bo.ipynb"],
        ["hw1.ipynb", "hw1 (1).ipynb"],
        ["ann_1_5_hw1.ipynb", "ann_2_6_hw1.ipynb"],
        ["ann.ipynb", "bo.pdf"],
        ["ann.ipynb", "bo.ipynb", "cy_2026_1_x.ipynb", "cy_2026_2_y.ipynb", "di.ipynb"],
    ],
)
def test_two_people_are_never_merged(tmp_path, files):
    assert len({student.key for student in read(tmp_path, files)}) == len(files)


def test_students_with_like_names_stay_apart():
    names = [("李安", ""), ("王伟", ""), ("Ann", "1"), ("Ann", "2"), ("ann", "2")]
    assert len({Student(*name).key for name in names}) == 5


@pytest.mark.parametrize("given", [".", "ann"])
def test_a_lone_students_folder_is_one_student(tmp_path, given):
    read(tmp_path, ["ann/hw1.ipynb", "ann/photo.png"])
    assert read(tmp_path / given, []) == {Student("ann"): ["hw1.ipynb", "photo.png"]}


def test_an_accent_may_be_composed_or_not(tmp_path):
    files = [unicodedata.normalize("NFD", "José_1_5_hw1.ipynb"), "José_1_6_helpers.py"]
    assert read(tmp_path, files) == {Student("José", "1"): ["hw1.ipynb", "helpers.py"]}


def test_blackboards_receipt_tells_the_title_and_is_kept_only_if_she_typed_in_it(tmp_path):
    ann, bo = (f"Coins_and_priors_s_{who}_attempt_2026-03-01-23-59-00" for who in ("ann", "bo"))
    receipts = {
        f"{ann}.txt": "Name: Ann (s_ann)\n\nThere is no text.\n\nThere are no comments.\n",
        f"{bo}.txt": "Name: Bo (s_bo)\n\nThere is no text.\n\nComments:\nSee part 3.\n",
    }
    assert read(tmp_path, [*receipts, f"{ann}_hw1.ipynb"], receipts) == {
        Student("s_ann"): ["hw1.ipynb"],
        Student("s_bo"): ["typed_in_blackboard.txt"],
    }


def test_gradescopes_list_names_each_member_of_a_group(tmp_path):
    listing = "assignment_1_export/submission_metadata.yml"
    files = [listing, "assignment_1_export/submission_7/hw1.ipynb"]
    assert read(tmp_path, files, {listing: GRADESCOPE}) == {
        Student("Ann Lee", "0123"): ["hw1.ipynb"],
        Student("Bo Ray", "bo@example.org"): ["hw1.ipynb"],
    }


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("1-2 - A - Sep 30, 2026 1159 PM/hw.ipynb", "1-2 - A - Oct 1, 2026 905 AM/hw.ipynb"),
        ("1-2 - A - Oct 1, 2026 1205 AM - z.ipynb", "1-2 - A - Oct 1, 2026 105 AM - a.ipynb"),
        ("1-2 - A - 30 September 2026 2359/hw.ipynb", "1-2 - A - 1 October 2026 0005/hw.ipynb"),
        ("ann/hw.ipynb", "ann/hw (1).ipynb"),
        ("ann/hw (9).ipynb", "ann/hw (10).ipynb"),
        ("ann_1_99_hw-1.ipynb", "ann_1_100_hw.ipynb"),
        ("T_a_attempt_2026-09-30-23-59-00_z.ipynb", "T_a_attempt_2026-10-01-00-00-00_a.ipynb"),
    ],
)
def test_the_latest_comes_last(tmp_path, earlier, later):
    read(tmp_path, [earlier, later])
    with exports.opened(tmp_path, "hw") as export:
        assert [[u.label for u in each] for each in export.students.values()] == [[earlier, later]]


def test_her_zip_is_opened_unless_it_is_damaged_or_too_large(tmp_path, monkeypatch):
    monkeypatch.setattr(exports, "MOST_ZIPPED_BYTES", 100)
    with zipfile.ZipFile(tmp_path / "ann_1_5_work.zip", "w") as archive:
        archive.writestr("work/hw1.ipynb", "")
        archive.writestr("../../helpers.py", "")
    with zipfile.ZipFile(tmp_path / "bo_2_6_work.zip", "w") as archive:
        archive.writestr("hw1.ipynb", " " * 101)
    assert read(tmp_path, ["cy_3_7_work.zip"]) == {
        Student("ann", "1"): ["helpers.py", "work/hw1.ipynb"],
        Student("bo", "2"): ["work.zip"],
        Student("cy", "3"): ["work.zip"],
    }


def test_the_instructor_can_name_the_platform(tmp_path):
    files = ["ann_1_5_draft.ipynb", "ann_1_6_final.ipynb"]
    assert list(read(tmp_path / "export", files, platform="canvas")) == [Student("ann", "1")]

"""From an upload to code that runs, with nothing lost on the way."""

import ast
import io
import os
from pathlib import Path

import pandas as pd
import pytest

from mlmap_core import explore

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def csv(survey):
    return survey.to_csv(index=False)


def offered(bench):
    return "\n".join(offer["text"] for offer in bench.chooser.offers)


def workbook(**sheets):
    with pd.ExcelWriter(content := io.BytesIO()) as writer:
        for name, table in sheets.items():
            table.to_excel(writer, sheet_name=name, index=False)
    return content.getvalue()


def test_an_upload_is_saved_and_never_replaces_a_file(workbench, survey, csv):
    bench, corrected = workbench(), f"Class survey\n\n{survey[20:].to_csv(index=False)}"
    bench.upload("class.csv", csv)
    assert offered(bench) == "Saved beside this notebook as “class.csv”."
    bench.run_code()
    bench.set(target="mark", features=["hours"])

    bench.upload("class.csv", corrected)
    assert "as “class (2).csv”, because “class.csv” is another file" in offered(bench)
    assert "has 100 rows and 7 columns. Its names are on line 3" in bench.notes
    assert (bench.params.target, bench.params.features) == ("mark", ("hours",))
    assert bench.chooser.path == "class (2).csv"
    bench.run_code()
    again = eval(bench.state.call(bench.params), {"explore": explore})
    assert again.readout == bench.readout
    again.close()

    bench.upload("class.csv", corrected)
    assert "The same file is already" in offered(bench)
    files = {path.name: path.read_bytes().decode() for path in Path().iterdir()}
    assert files == {"class.csv": csv, "class (2).csv": corrected}


def test_an_upload_stays_in_the_folder_under_a_plain_name(workbench, csv, tmp_path, monkeypatch):
    bench, folder = workbench(features=["body_mass_g"]), tmp_path / "lessons"
    (folder / "taken.csv").mkdir(parents=True)
    (folder / "link.csv").symlink_to(tmp_path / "elsewhere.csv")
    monkeypatch.chdir(folder)
    for given, kept in {
        "../up.csv": "up.csv",
        r"C:\data\wave:1?.CSV": "wave_1_.CSV",
        "~$marks.csv": "$marks.csv",
        "..": "table.txt",
        "numpy.py": "numpy.py.txt",
        "taken.csv": "taken (2).csv",
        "link.csv": "link (2).csv",
        "é" * 300 + ".csv": "é" * 100 + ".csv",
    }.items():
        bench.upload(given, csv)
        assert bench.chooser.path == kept
        assert Path(kept).read_bytes() == csv.encode()
    assert os.listdir(tmp_path) == ["lessons"]


def test_it_names_the_folder_if_a_cell_has_left_the_notebooks(
    workbench, csv, monkeypatch, tmp_path
):
    monkeypatch.setenv("JPY_SESSION_NAME", str(tmp_path / "lessons" / "09.ipynb"))
    (bench := workbench()).upload("class.csv", csv)
    assert offered(bench).startswith(f"Saved in {tmp_path} as")


def test_a_folder_that_cannot_be_written_to_still_gives_a_fit(workbench, csv, monkeypatch):
    def refuse(*_):
        raise OSError(30, "Read-only file system")

    bench = workbench()
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", refuse)
        bench.upload("class.csv", csv)
    assert "could not be saved beside this notebook (Read-only file system)" in offered(bench)
    assert "of “passed”" in bench.readout


def test_a_refusal_names_the_file_and_the_cause_and_changes_nothing(workbench, csv):
    (bench := workbench()).upload("class.csv", csv)
    bench.set(features=["hours"])
    before = bench.params, bench.readout, bench.report.code
    for content, size, cause in [
        ("a,b\n1,2\n", None, "1 row of data"),
        ("a\n1\n2\n3\n", None, "has 1 column"),
        ("a,b\n1,2\n3\n", None, "Line 3"),
        (b"\x89PNG\r\n", None, "a picture"),
        (b"", 8_000_001, "8.1 MB, and uploads here stop at 8 MB. Drag it"),
        (b"", 50_000_001, "50.1 MB, and the limit is 50 MB. Save fewer"),
        (b"", 64_000_000, "64.0 MB, and the limit is 50 MB. Save fewer"),
        (b"", 100, "did not arrive whole"),
    ]:
        bench.upload("new.csv", content, size)
        assert bench.chooser.refusal["text"].startswith("new.csv: ")
        assert cause in bench.chooser.refusal["text"]
        assert (bench.params, bench.readout, bench.report.code) == before
    bench.type_path('"absent.csv" ')
    assert bench.chooser.refusal["text"].endswith("absent.csv.")
    assert os.listdir() == ["class.csv"]
    bench.upload("class.csv", csv)
    assert bench.chooser.refusal == {}


def test_her_table_and_choices_are_one_click_away(workbench, survey, csv):
    (bench := workbench()).upload("class.csv", csv)
    bench.set(target="mark", features=["sleep"], prior_scale=4, seed=2)
    hers = bench.params
    for leave in [
        bench.reset,
        lambda: [bench.preset(name) for name in bench.presets[:2]],
        lambda: bench.state.show_case(None, {"prior_scale": 6.0}),  # as a question does
        lambda: bench.upload("other.csv", survey[["hours", "mark"]].to_csv(index=False)),
    ]:
        assert "Back to “class.csv”" not in bench.buttons
        leave()
        assert bench.params.data is not hers.data
        bench.press("Back to “class.csv”")
        assert bench.params == hers
    assert list(bench.buttons) == ["Back to “other.csv”"]


def test_so_are_the_choices_for_a_table_that_the_call_gave(workbench, survey):
    bench = workbench(survey)
    bench.set(features=["sleep"])
    hers = bench.params
    bench.reset()
    assert bench.params.features is None
    bench.preset("Penguin species")
    bench.press("Back to “your_table”")
    assert bench.params == hers


def test_a_doubtful_decimal_mark_is_a_choice(workbench):
    content = "x;y\n" + "".join(f"{1 + k % 5}.{250 + k};{k * k % 17}\n" for k in range(20))
    (bench := workbench()).upload("a.csv", content)
    assert "read_table" not in bench.chooser.refusal["text"]
    assert os.listdir() == []
    bench.press("Decimal comma")
    assert bench.params.data.columns["x"].raw[0] == 1250
    assert 'mm.read_table("a.csv", decimal=",")' in bench.report.code
    bench.run_code()
    bench.press("Undo")
    bench.press("Decimal point")
    assert bench.params.data.columns["x"].raw[0] == 1.25
    with pytest.raises(ValueError, match='decimal=.*type "a.csv" in its box'):
        workbench("a.csv")


def test_so_is_the_sheet_even_if_the_largest_is_refused(workbench, survey):
    sheets = {"Log": pd.DataFrame({"line": range(2000)}), "A": survey[:30], "B": survey[:50]}
    (bench := workbench()).upload("marks.xlsx", workbook(**sheets))
    assert list(bench.buttons) == ["Read “A”", "Read “B”"]
    bench.press("Read “A”")
    bench.press("Read “B”")
    assert "has 50 rows" in bench.notes
    assert "This is the sheet “B”." in offered(bench)
    bench.upload("empty.xlsx", workbook(Only=pd.DataFrame()))
    assert bench.chooser.refusal["buttons"] == []
    bench.run_code()


def test_so_is_the_encoding(workbench, survey):
    content = survey.rename(columns={"hours": "ЃЌЏ"}).to_csv(index=False).encode("cp1251")
    (bench := workbench()).upload("a.csv", content)
    bench.press("Cyrillic")
    assert "ЃЌЏ" in bench.fitted[0].terms
    bench.run_code()


def test_a_dash_is_offered_only_where_it_is_not_already_missing(workbench, survey):
    table = survey.assign(passed=survey["passed"].mask(survey.index > 113, "-"))
    (bench := workbench()).upload("a.csv", table.to_csv(index=False))
    assert bench.buttons == {}
    bench.set(target="mark")
    bench.press("Take as missing")
    assert "6 in “passed” (“-” in 6)" in bench.notes


def test_it_says_which_values_were_missing_and_offers_to_change_that(workbench, survey):
    table = survey.astype(object)
    table.loc[[0, 1], "sleep"], table.loc[2, "sleep"], table.loc[10:13, "campus"] = -999, "?", "NA"
    (bench := workbench()).upload("a.csv", table.to_csv(index=False))
    assert (
        "8 rows left out for a missing value: 4 in “sleep” (“?” in 1, empty in 3), "
        "4 in “campus” (“NA” in 4)."
    ) in bench.notes
    assert "“sleep” has −999 in 2 rows" in offered(bench)
    bench.press("Keep as a value")
    assert "−999" not in bench.readout + offered(bench)
    bench.press("Undo")
    bench.press("Take as missing")
    bench.press("Keep as a label")
    assert "6 rows left out for a missing value: 6 in “sleep” (“-999” in 2, " in bench.notes
    assert "campus = NA" in bench.fitted[0].terms
    bench.run_code()


def test_after_a_refusal_it_says_which_table_it_still_shows(workbench, survey):
    bench = workbench()
    bench.upload("bad.csv", "")
    assert bench.chooser.offers[0]["text"] == "The workbench still shows the penguins."
    bench.upload("mine.csv", survey.to_csv(index=False))
    assert "still shows" not in str(bench.chooser.offers)
    bench.type_path("nowhere.csv")
    assert bench.chooser.offers[0]["text"] == "The workbench still shows “mine.csv”."


def test_an_upload_comes_back_from_the_record_with_its_reading_and_choices(workbench, survey):
    before, after = workbench(), workbench()
    survey.loc[:2, "hours"] = -999
    before.upload("mine.csv", survey.to_csv(index=False))
    before.press("Take as missing")
    before.set(target="mark", features=["hours", "campus"], prior_scale=3)
    kept = ast.literal_eval(repr(before.state.scene.to_record(before.params)))
    assert "student 7" not in repr(kept)
    after.set(**after.state.scene.from_record(kept))
    assert (after.readout, after.report.code) == (before.readout, before.report.code)
    Path("mine.csv").unlink()
    with pytest.raises(ValueError, match="cannot be brought back.*mine.csv"):
        after.state.scene.from_record(kept)


def test_a_totals_row_is_not_fitted_and_codes_are_labels(workbench, survey):
    table = survey[["hours", "passed"]].assign(room=[f"{k % 12:03}" for k in range(120)])
    bench = workbench()
    bench.upload("mine.csv", table.to_csv(index=False) + "6,Average,\n")
    bench.set(target="passed", features=["hours", "room"])
    assert "Logistic regression" in bench.readout and bench.params.data.rows == 120
    bench.press("Keep as a label")
    assert bench.params.data.rows == 121

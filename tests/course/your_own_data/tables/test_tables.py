import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

import mlmap_core as mm

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = "name,hours,income,passed\nZoë,12.5,1250,Yes\nBjörn,,23400,No\nRené,-0.25,980,Yes\n"
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
TABLE = pd.read_csv(io.StringIO(CLEAN))


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return mm.read_table(path, **options)

    return read


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


ROWS = [list(TABLE), *TABLE.astype(object).where(TABLE.notna(), None).values.tolist()]

SAME_TABLE = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": SEMICOLONS,
    "quoted decimal commas": CLEAN.replace("12.5", '"12,5"').replace("-0.25", '"-0,25"'),
    "thousands": CLEAN.replace("1250", '"1,250"').replace("23400", '"23,400"'),
    "German thousands": SEMICOLONS.replace("1250", "1.250").replace("23400", "23.400"),
    "French thousands": SEMICOLONS.replace("23400", "23\u202f400"),
    "currency and a true minus": CLEAN.replace("980", "$980").replace("-0.25", "−.25"),
    "BOM": CLEAN.encode("utf-8-sig"),
    "Windows": SEMICOLONS.replace("\n", "\r\n").encode("cp1252"),
    "Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "titles": "Class survey, spring\n\nExported,2024\n" + CLEAN,
    "padded title": "Class survey;;;\n;;;\n" + SEMICOLONS,
    "titles with commas": "Survey, spring\nRoom 4, Tuesday\nOne\nTwo\nThree\n" + SEMICOLONS,
    "separator hint": "sep=;\n" + SEMICOLONS,
    "comments": "# logger 7, bench 2\n# name, hours, income, passed\n" + CLEAN,
    "spaces": CLEAN.replace(",,", ",NA,").replace(",", " "),
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n"),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "padding": CLEAN.replace(",", " , ").replace("Zoë", '"Zoë"'),
    **{mark: CLEAN.replace(",,", f",{mark},") for mark in ["NA", "?", "***", "-", "#DIV/0!"]},
    "workbook": workbook(Survey=ROWS),
    "workbook with a title": workbook(Survey=[["Survey"], [], *([None, *row] for row in ROWS)]),
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_every_form_gives_the_clean_table(read, form):
    pd.testing.assert_frame_equal(read(SAME_TABLE[form]), TABLE)


BROKEN = {
    "Line 7 repeats the column names of line 1": CLEAN + "\nSecond class\n" + CLEAN,
    "Line 3, which starts with 'Björn', has 3 cell": CLEAN.replace(",,", ","),
    "Line 2, which starts with 'Zoë', has 5 cell": CLEAN.replace("12.5", "12,5"),
    "Line 5, which starts with 'Ann', has 2 cell": CLEAN + "Ann,3\n",
    "opens on line 3 is not closed": CLEAN.replace("No", '"No'),
    "opens on line 2 is not closed": CLEAN.replace("Yes", '"Yes'),
    "Line 3 has words in every column": CLEAN.replace("Björn", ",h,EUR,\nBjörn"),
    "'12.5' on line 2 and '-0,25' on line 4": SEMICOLONS.replace("12,5", "12.5"),
    "'1.250' on line 2 could have a decimal mark": "a;b\n1.250;1\n2.500;2\n",
    "'1,250' on line 2 could have a decimal mark": 'a,b\n"1,250",1\n"2,500",2\n',
    "no rows below the column names on line 1": "a,b\n",
    "The file is empty": "",
    "not text": b"\x07\x1a\xe1\0\0\0\0\x81",
    "damaged": workbook(Survey=ROWS)[:300],
}


@pytest.mark.parametrize("message", BROKEN)
def test_a_broken_file_names_the_cause(read, message):
    with pytest.raises(ValueError, match=f"^table.csv: .*{message}"):
        read(BROKEN[message])


def test_options_settle_what_the_file_leaves_open(read):
    assert read("a;b\n1.250;1\n", decimal=",")["a"][0] == 1250
    assert read("a;b\n1.250;1\n", decimal=".")["a"][0] == 1.25
    assert list(read("dose,1,2\na,5,6\n", header_line=1)) == ["dose", "1", "2"]
    assert list(read("имя,рост\nАня,170\n".encode("cp1251"), encoding="cp1251")) == ["имя", "рост"]


def test_a_word_among_numbers_is_reported(read):
    with pytest.warns(UserWarning, match="'income' looks like numbers.*'98O' on line 4"):
        assert read(CLEAN.replace("980", "98O"))["income"].tolist() == ["1250", "23400", "98O"]


@pytest.mark.parametrize("cell", ["{} kg", "¥{}", "({})"])
def test_numbers_with_units_are_reported(read, cell):
    rows = "".join(f"{k},{cell.format(60 + k)}\n" for k in range(12))
    with pytest.warns(UserWarning, match="'mass' looks like numbers.*60.* on line 2"):
        read("day,mass\n" + rows)


def test_numbers_outnumbered_by_one_word_are_reported(read):
    rows = "".join(f"{k},{k if k % 3 == 0 else 'absent'}\n" for k in range(36))
    with pytest.warns(UserWarning, match="'mark' looks like numbers.*'absent' on line 3"):
        read("day,mark\n" + rows)


def test_percentages_among_bare_numbers_are_reported(read):
    with pytest.warns(UserWarning, match="'80%' on line 3.*'75' on line 4"):
        assert read("a,b\n1,0\n2,80%\n3,75\n")["b"].tolist() == [0, 0.8, 75]


def test_a_row_that_could_be_the_header_is_never_passed_over_in_silence(read):
    assert len(read(",name,score\na,Bo,NA\nb,Al,3\n")) == 2
    text = "name,,town\nBo,tea,Rome\nAl,7,Oslo\n"
    with pytest.warns(UserWarning) as caught:
        read(text)
    assert "If the names are on line 1, give read_table header_line=1" in str(caught[0].message)


def test_a_total_row_is_left_out_and_reported(read):
    with pytest.warns(UserWarning, match="Line 5, with 'Total', was left out"):
        pd.testing.assert_frame_equal(read(CLEAN + "Total,12.25,25630,\n"), TABLE)


def test_a_repeated_name_keeps_both_columns(read):
    with pytest.warns(UserWarning, match="'a' more than once"):
        assert read("a,a\n1,2\n").to_dict("list") == {"a": [1], "a (2)": [2]}


def test_the_largest_sheet_is_read_unless_another_is_named(read):
    book = workbook(Notes=[["who", "what"], ["me", "this"]], Survey=ROWS)
    with pytest.warns(UserWarning, match="'Survey'.*'Notes'"):
        pd.testing.assert_frame_equal(read(book), TABLE)
    assert list(read(book, sheet="Notes")) == ["who", "what"]
    with pytest.raises(ValueError, match="no sheet 'notes'"):
        read(book, sheet="notes")


def test_a_workbooks_numbers_are_never_reread_as_thousands(read):
    table = read(workbook(Data=[["a", "b"], [1.234, "0,5"], [2.345, "1,5"]]))
    assert table.to_dict("list") == {"a": [1.234, 2.345], "b": [0.5, 1.5]}
    with pytest.raises(ValueError, match="mixes decimal marks: '1.234' on line 2 and '0,5'"):
        read(workbook(Data=[["a", "b"], [1.234, 1], ["0,5", 2]]))


def test_text_in_a_workbook_follows_the_decimal_mark_of_its_other_text(read):
    table = read(workbook(Data=[["a", "b", "c"], ["18.511", "0,5", 2.5]]))
    assert table.to_dict("list") == {"a": [18511], "b": [0.5], "c": [2.5]}


def test_labels_that_look_like_missing_numbers_stay(read):
    table = read("pet,rh,share\nNone,-,5%\ncat,+,12.5%\n")
    assert table.to_dict("list") == {
        "pet": ["None", "cat"],
        "rh": ["-", "+"],
        "share": [0.05, 0.125],
    }


def test_semicolons_inside_answers_do_not_separate(read):
    table = read("age,likes,pet\n20,tea;jam,cat\n21,tea;jam,dog\n22,jam;ham,cat\n")
    assert table["likes"].tolist() == ["tea;jam", "tea;jam", "jam;ham"]


def test_years_can_be_names_and_an_index_needs_none(read):
    assert list(read("country,2019,2020\nPeru,1,2\n")) == ["country", "2019", "2020"]
    assert list(read(TABLE.to_csv())) == ["column 1", *TABLE]
    assert read(",x\n0,1.5\n1,2.5\n").to_dict("list") == {"column 1": [0, 1], "x": [1.5, 2.5]}


def test_a_named_column_with_nothing_in_it_is_kept(read):
    assert read("a,b,c\n1,,x\n2,NA,y\n")["b"].isna().tolist() == [True, True]


def test_random_numbers_survive_exactly(read):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 3)) * [1e-9, 1, 1e20])
    table.columns = ["a", "b", "c"]
    result = read(table.to_csv(index=False, sep=";", decimal=","))
    pd.testing.assert_frame_equal(result, table, check_exact=True)


def test_large_files_are_refused_unread(read, tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(50_000_001)
    with pytest.raises(ValueError, match="large.csv: The file is 50.1 MB, and the limit is 50 MB"):
        mm.read_table(tmp_path / "large.csv")
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(51_000_000))
    with pytest.raises(ValueError, match="51.0 MB when unpacked"):
        read(packed.getvalue())


def test_a_missing_file_says_where_it_looked(tmp_path):
    with pytest.raises(FileNotFoundError, match="no file at .*nowhere.csv"):
        mm.read_table(tmp_path / "nowhere.csv")


def test_doubts_about_missing_values_warn_until_an_option_settles_them(read):
    text = "market,sales\nEU,10\nNA,14\nAPAC,-999\n"
    with pytest.warns(UserWarning) as caught:
        read(text)
    assert "give read_table keep={'market': ['NA']}" in str(caught[0].message)
    assert "give read_table missing={'sales': [-999]}" in str(caught[1].message)
    assert read(text, keep=["NA"], missing=[-999]).to_csv(index=False).split() == [
        "market,sales",
        "EU,10.0",
        "NA,14.0",
        "APAC,",
    ]
    assert read("a:b\n1:2\n", separator=":").to_dict("list") == {"a": [1], "b": [2]}

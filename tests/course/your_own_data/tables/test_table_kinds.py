"""Kinds of file that people bring, and what the reader tells the workbench about each."""

import gzip
import io
import re
import tracemalloc
import zipfile
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt
from openpyxl.styles import Font
from PIL import Image

from mlmap_course.your_own_data.tables.missing import likely_codes
from mlmap_course.your_own_data.tables.reading import parse_table
from mlmap_course.your_own_data.tables.remarks import TableError


def parse(content, **options):
    data = content.encode() if isinstance(content, str) else content
    return parse_table(data, "my file", **options)


def shown(parsed):
    """The table on one line: cells between bars, and rows between slashes."""
    lines = parsed.table.to_csv(index=False, sep="|", float_format="%g").splitlines()
    return " / ".join(lines)


def saved(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def book_of(*rows, merged=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for span in merged:
        book.active.merge_cells(span)
    return book


def workbook(*rows, merged=()):
    return saved(book_of(*rows, merged=merged).save)


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def with_sheet_edited(data, pattern, replacement):
    archive = zipfile.ZipFile(io.BytesIO(data))
    parts = {name: archive.read(name) for name in archive.namelist()}
    name = "xl/worksheets/sheet1.xml"
    parts[name], count = re.subn(pattern, replacement, parts[name])
    assert count
    return zipped(parts)


SUMS = workbook(["a", "b"], [1, "=A2*2"], [2, "=A3*2"])

PLAIN = {
    "aligned": (
        "bed  soil   kg\n  1  clay  2.5\n 12  sand   11\n",
        "bed|soil|kg / 1|clay|2.5 / 12|sand|11",
    ),
    "aligned words": ("sex  vote\nf    yes\nm    no\n", "sex|vote / f|yes / m|no"),
    "aligned with a title": ("Beds, in May\n\nx   y\n1   2\n3   4\n", "x|y / 1|2 / 3|4"),
    "aligned decimal commas": ("x    y\n1,5  2\n2,5  3\n", "x|y / 1.5|2 / 2.5|3"),
    "aligned by tabs": ("name\t\tx\nBo\t\t1\nAlexandra\t2\n", "name|x / Bo|1 / Alexandra|2"),
    "aligned, with a hole and a space": (
        "city      rain  sun\nSan Jose    12    7\nOslo              3\n",
        "city|rain|sun / San Jose|12|7 / Oslo||3",
    ),
    "aligned, with a space in a name": (
        "net kg  n\n12      3\n14      4\n",
        "net kg|n / 12|3 / 14|4",
    ),
    "one column with decimal commas": ("x\n1,5\n2\n", "x / 1.5 / 2"),
    "years over years": ("land,2019,2020\nPeru,2001,2002\n", "land|2019|2020 / Peru|2001|2002"),
    "a last row like a note": ("a,b\nx,y\n*z,w\n", "a|b / x|y / *z|w"),
    "NumPy's names": ("# x y\n1 2\n3 4\n", "x|y / 1|2 / 3|4"),
    "single quotes": ("'x' 'y z'\n1 2\n3 4\n", "x|y z / 1|2 / 3|4"),
    "R": ('"x" "bay"\n"1" 0.5 "far end"\n"2" 2 "door"\n', "x|bay / 0.5|far end / 2|door"),
    "R with tabs": ("x\ty\n1\t5\t6\n2\t7\t8\n", "x|y / 5|6 / 7|8"),
    "quoted lists": ('n,has\n1,"a;b;c"\n2,"c;d;e"\n', "n|has / 1|a;b;c / 2|c;d;e"),
    "bare lists": ("n,has,ok\n1,a;b;c;d,y\n2,c;d;e;f,n\n", "n|has|ok / 1|a;b;c;d|y / 2|c;d;e;f|n"),
    "times": ("n,at\n1,3 May 10:00\n2,4 May 11:00\n", "n|at / 1|3 May 10:00 / 2|4 May 11:00"),
    "one column of text": ("says\nvery good\nnot bad\n", "says / very good / not bad"),
    "one column of thousands": ("pay\n1 200\n23 400\n", "pay / 1200 / 23400"),
    "many comments": ("# a, b, c\n" * 300 + "x;y\n1;2\n", "x|y / 1|2"),
    "a name with #": ("# of pets,town\n2,Rome\n", "# of pets|town / 2|Rome"),
    "a column called #": ("#,x\n#1,5\n#2,6\nnew,7\n", "#|x / #1|5 / #2|6 / new|7"),
    "stars": ("dish,stars\npie,**\ntea,***\njam,\n", "dish|stars / pie|** / tea|*** / jam|"),
    "NA also among numbers": ("sex,kg\nf,NA\nNA,3\n", "sex|kg / f| / |3"),
    "short UTF-8": ("ok,n\n✓,1\n✗,2\n", "ok|n / ✓|1 / ✗|2"),
    "a last row with only a name": (
        "who,x\nAl,1\nBo,2\nAnn Lee,\n",
        "who|x / Al|1 / Bo|2 / Ann Lee|",
    ),
    "merged down": (
        workbook(["pen", "kg"], ["a", 1], [None, 2], ["b", 3], merged=["A2:A3"]),
        "pen|kg / a|1 / a|2 / b|3",
    ),
    "merged across": (
        workbook(["Title"], ["n", "am", "pm"], [1, 5], [2, 6, 7], merged=["A1:C1", "B3:C3"]),
        "n|am|pm / 1|5|5 / 2|6|7",
    ),
    "merged for looks": (
        workbook(["a", None, "b"], [1, None, 2], merged=["A1:B1", "A2:B3", "C2:C3"]),
        "a|b / 1|2",
    ),
    "calculated formulas": (
        with_sheet_edited(SUMS, rb"<v ?/>|<v></v>", b"<v>7</v>"),
        "a|b / 1|7 / 2|7",
    ),
    "formulas that give nothing": (
        with_sheet_edited(SUMS, rb'(r="B[23]")', rb'\1 t="str"'),
        "a|b / 1| / 2|",
    ),
    "carriage returns": (workbook(["a", "b"], ["yes_x000D_\n", 1]), "a|b / yes|1"),
    "a declared separator": ("sep=~\nhours~mark\n2~5,5\n", "hours|mark / 2|5.5"),
    "numbers stored as text": (
        workbook(["a", "b"], ["1.50", "10"], ["2.25", "0"], ["0.5", "100"]),
        "a|b / 1.5|10 / 2.25|0 / 0.5|100",
    ),
    "one number in two spellings": ("a,b\n1.10,x\n1.1,y\n", "a|b / 1.1|x / 1.1|y"),
    "a rating called Average": (
        "n,is\n1,Average\n2,Good\n3,Average\n",
        "n|is / 1|Average / 2|Good / 3|Average",
    ),
    "a first row with no numbers": ("who,a,b\nAl,-,-\nBo,1,2\n", "who|a|b / Al|| / Bo|1|2"),
    "a sheet with a stray space": (workbook(["a", "b"], [1, 2], [" "]), "a|b / 1|2"),
    "dates and truths": (
        workbook(["on", "ok"], [datetime(2024, 5, 1), True], [datetime(2024, 5, 1, 9), False]),
        "on|ok / 2024-05-01|TRUE / 2024-05-01 09:00:00|FALSE",
    ),
    "a nameless column": (
        workbook([None, "a", None, "b"], [None, 1, 2, 3]),
        "a|column 3|b / 1|2|3",
    ),
}


@pytest.mark.parametrize("kind", PLAIN)
def test_a_plain_file_is_read_without_a_remark(kind):
    content, table = PLAIN[kind]
    parsed = parse(content)
    assert (shown(parsed), parsed.grid.remarks) == (table, [])


# The file, its table, the remark, and the table after the cure that the remark offers.
DOUBTFUL = {
    "no names": (
        "4,red\n5,tan\n",
        "column 1|column 2 / 4|red / 5|tan",
        "were numbered",
        "4|red / 5|tan",
    ),
    "no names over years": (
        "2019,a\n2020,b\n",
        "column 1|column 2 / 2019|a / 2020|b",
        "were numbered",
        "2019|a / 2020|b",
    ),
    "a source": ("a,b\nx,1\nSource: us\n", "a|b / x|1", "Line 3.*left out as a note", None),
    "notes with commas": (
        "a,b\nx,1\n\nBy us, in May, at home\nDo not copy\n",
        "a|b / x|1",
        "Lines 4 to 5",
        None,
    ),
    "a note in a sheet": (
        workbook(["a", "b"], [1, 2], [], ["By us"]),
        "a|b / 1|2",
        "Line 4.*note",
        None,
    ),
    "a rule": ("who  n\n---  -\nAl   3\n", "who|n / Al|3", "Line 2.*left out", "---|- / Al|3"),
    "units": ("a,b\ncm,kg\n1,2\n", "a|b / 1|2", "Line 2.*description", "cm|kg / 1|2"),
    "a survey's three rows": (
        'Q1,Q2\nAge,Pet\n"{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"\n7,cat\n',
        "Q1|Q2 / 7|cat",
        "Lines 2 to 3",
        "Age|Pet / 7|cat",
    ),
    "R's names": (
        "x y\nFiat 1 2\nSaab 3 4\n",
        "column 1|x|y / Fiat|1|2 / Saab|3|4",
        "row's name",
        None,
    ),
    "two words": ("sex vote\nf yes\n", "sex vote / f yes", "single column", "sex|vote / f|yes"),
    "NA": (
        "at,n\nEU,1\nNA,2\n",
        "at|n / EU|1 / |2",
        "'at' has 'NA' in 1 row",
        "at|n / EU|1 / NA|2",
    ),
    "one rating": ("p,n\nns,1\n**,2\n", "p|n / ns|1 / |2", "taken as missing", "p|n / ns|1 / **|2"),
    "a code": (
        "a,b\n3,1\n−999.0,2\n4,3\n",
        "a|b / 3|1 / -999|2 / 4|3",
        "-999 in 1 row",
        "a|b / 3|1 / |2 / 4|3",
    ),
    "a dash": (
        "a,b\nyes,1\n-,2\nno,3\n",
        "a|b / yes|1 / -|2 / no|3",
        "'-' in 1 row",
        "a|b / yes|1 / |2 / no|3",
    ),
    "codes": (
        "a,b\n0010,1\n010,0\n10,1\n",
        "a|b / 0010|1 / 010|0 / 10|1",
        "'0010' on line 2",
        None,
    ),
    "codes in a sheet": (workbook(["a"], ["00123"], ["0123"]), "a / 00123 / 0123", "codes", None),
    "versions in a sheet": (workbook(["a"], ["1.10"], ["1.1"]), "a / 1.10 / 1.1", "codes", None),
    "an average": (
        "h,ok\n2,no\n5,yes\n3.5,Average\n",
        "h|ok / 2|no / 5|yes",
        "Line 4, with 'Average', was left out",
        "h|ok / 2|no / 5|yes / 3.5|Average",
    ),
    "a merged total": (
        workbook(
            ["a", "b", "n"], ["x", "y", 1], ["x", "z", 2], ["TOTAL:", None, 3], merged=["A4:B4"]
        ),
        "a|b|n / x|y|1 / x|z|2",
        "Line 4.*summary",
        "a|b|n / x|y|1 / x|z|2 / TOTAL:|TOTAL:|3",
    ),
    "a unit of $": ("a,b\n-,$\nx,2\n", "a|b / x|2", "Line 2.*description", "-|$ / x|2"),
    "units of -": ("a,b\n-,-\n1,2\n", "a|b / 1|2", "Line 2.*description", "-|- (2) / 1|2"),
    "currencies": ("a,b\n$5,1\n5 €,2\n", "a|b / 5|1 / 5|2", r"'\$5' on line 2 and '5 €'", None),
    "a row of formulas": (workbook(["a", "b"], [1, 2], ["=A2", "=B2"]), "a|b / 1|2", "A3", None),
}


@pytest.mark.parametrize("kind", DOUBTFUL)
def test_a_doubt_is_remarked_on_and_its_cure_works(kind):
    content, table, pattern, cured = DOUBTFUL[kind]
    parsed = parse(content)
    (remark,) = parsed.grid.remarks
    assert shown(parsed) == table
    assert re.search(pattern, remark.text) and "read_table" not in remark.text
    assert bool(remark.cure) == bool(cured)
    if cured:
        assert shown(parse(content, **{remark.cure.option: remark.cure.values[0]})) == cured


FRAME = pd.DataFrame({"a": [1, 2]})
REFUSED = [
    ("a picture", saved(lambda file: Image.new("L", (2, 2)).save(file, "png"))),
    ("a picture", saved(lambda file: Image.new("L", (2, 2)).save(file, "jpeg"))),
    ("a Stata file", saved(lambda file: FRAME.to_stata(file, version=114))),
    ("a Stata file", saved(lambda file: FRAME.to_stata(file, version=118))),
    ("or has a password", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(40)),
    ("compressed", gzip.compress(b"a,b\n1,2\n", mtime=0)),
    ("a zip archive", zipped({"a.csv": "a,b\n1,2\n"})),
    ("is not a workbook", zipped({"word/document.xml": ""})),
    ("a web page", "\n<!DOCTYPE html>\n<html>"),
    ("JSON", FRAME.to_json(orient="records")),
    ("such as B2, have no saved values. Open the file", SUMS),
    ("A cell on line 2 has more than 131,072 characters", f'a,b\n1,"{"x" * 140_000}"\n'),
    ("opens on line 2 is not closed", 'a,b\n1,"x\n' + "2,yyyyyyyy\n" * 14_000),
    ("Line 3.*quotes around a cell with a space", "a b\nx 1\nfar end 2\ny 3\n"),
    ("Line 2 has words in every column", "who,a,b\nAnn,away,away\nBo,1,2\nCy,3,4\n"),
    ("Line 2.*has 3 cell", "id,kg\n1,2,5\n2,3,5\n"),
    ("The file is empty", "\ufeff"),
    ("Line 2 holds an invisible NUL", "a,b\nx\0,1\n"),
    ("The file is empty", " \n\n"),
]


@pytest.mark.parametrize(("cause", "content"), REFUSED, ids=[cause for cause, _ in REFUSED])
def test_a_refusal_names_the_file_and_the_real_cause(cause, content):
    with pytest.raises(TableError, match=f"^my file: .*{cause}") as caught:
        parse(content)
    assert "encoding" not in str(caught.value)


def test_a_refusal_says_which_option_cures_it():
    for content, option, value, table in [
        ("a;b\n1.250;1\n", "decimal", ",", "a|b / 1250|1"),
        ("a,b\nЃ,1\n".encode("cp1251"), "encoding", "cp1251", "a|b / Ѓ|1"),
        ("a,b\nx,1\n".encode("utf-16-le"), "encoding", "utf-16-le", "a|b / x|1"),
    ]:
        with pytest.raises(TableError) as caught:
            parse(content)
        assert caught.value.cure.option == option and value in caught.value.cure.values
        assert shown(parse(content, **{option: value})) == table


def test_options_are_obeyed_or_refused():
    for encoding in ["utf-8-sig", "utf-8"]:
        assert shown(parse("\ufeffé,b\n1,2\n", encoding=encoding)) == "é|b / 1|2"
    assert shown(parse("a,b\nc,d\n", header_line=0)) == "column 1|column 2 / a|b / c|d"
    assert shown(parse("a,b\n9,9\nskip,1\n", missing={"a": [9, "skip"]})) == "a|b / |9 / |1"
    assert shown(parse("a,b\nNA,NA\nEU,1\n", keep="NA")) == "a|b / NA| / EU|1"
    assert not parse("a,b\n3,1\n-999,2\n4,3\n", keep=[-999]).grid.remarks
    for options, message in [
        ({"encoding": "utf-9"}, "no text encoding called 'utf-9'"),
        ({"encoding": "ascii"}, "not text in ascii"),
        ({"separator": ", "}, "one character"),
        ({"missing": {"c": [1]}}, "names 'c', but the columns are"),
        ({"keep": [None]}, "must hold text or numbers"),
        ({"header_line": 7}, "nothing on line 7"),
    ]:
        with pytest.raises(ValueError, match=message):
            parse("é,b\n1,2\n", **options)


def test_the_marks_taken_as_missing_are_counted_by_column():
    parsed = parse("a,b,c\n1,x,1\n?,,2\n?,y,3\n-999.0,N/A,4\n", missing=[-999])
    assert parsed.missing == {"a": {"?": 2, "-999.0": 1}, "b": {"": 1, "N/A": 1}}


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([18, 19, 20, 22, 25, 99, -1], [-1, 99]),
        ([0, 5000, 80000, -99], [-99]),
        ([1.5, 2.5, np.nan, -999.9], [-999.9]),
        ([55, 60, 71, 80, 93, 99], []),
        ([-2000, -999, 400, 999], []),
        ([-1, 1, -1, 1, 1, 1, 1], []),
        ([-1, 0, 1, 0, 1, 0, 1], []),
        (["yes", "no", "missing", "none"], ["missing"]),
        (["+", "-", "++"], []),
    ],
)
def test_a_code_for_missing_stands_apart_from_the_values(values, codes):
    assert likely_codes(pd.Series(values)) == codes


def test_a_hidden_sheet_is_read_only_by_name():
    book = book_of(["a", "b"], [1, 2])
    lists = book.create_sheet("Lists")
    for row in [["x", "y"], [1, 2], [3, 4]]:
        lists.append(row)
    lists.sheet_state = "hidden"
    parsed = parse(saved(book.save))
    assert (parsed.grid.sheet, parsed.grid.sheets, parsed.grid.remarks) == ("Sheet", ["Sheet"], [])
    assert list(parse(saved(book.save), sheet="Lists").table) == ["x", "y"]


def test_a_refused_sheet_leaves_the_others_to_choose_from():
    book = book_of(["a", "b"], [1, "=A2"])
    book.create_sheet("Other").append(["x"])
    with pytest.raises(TableError, match="no saved values") as caught:
        parse(saved(book.save))
    assert caught.value.sheets == ["Sheet", "Other"]
    assert caught.value.cure[1:] == ("sheet", ["Other"])


@pytest.mark.parametrize("far_cell", [None, 5])
def test_memory_follows_the_cells_that_hold_something(far_cell):
    book = book_of(["a", "b"], *([k, 2 * k] for k in range(200)))
    for line in range(2, 202):
        book.active.cell(line, 16_384, far_cell).font = Font(bold=True)
    data = saved(book.save)
    parse(data)  # so that imports are not counted
    tracemalloc.start()
    try:
        table = parse(data).table
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert list(table) == ["a", "b"] + ["column 16384"] * bool(far_cell)
    assert peak < 200 * 16_384 * 8 / 10  # a tenth of a pointer for every cell up to the last


def test_cells_scattered_over_a_sheet_are_refused():
    book = openpyxl.Workbook()
    for k in range(1, 5002):
        book.active.cell(k, k, 1)
    with pytest.raises(TableError, match="5,001 rows and 5,001 columns"):
        parse(saved(book.save))


def test_a_stray_cell_far_away_is_refused_before_the_sheet_is_loaded():
    book = book_of(["a", "b"], [1, 2])
    book.active["XFD5000"] = 1
    with pytest.raises(TableError, match="5,000 rows and 16,384 columns"):
        parse(saved(book.save))


def test_an_xls_workbook_is_read_like_any_other():
    book = xlwt.Workbook()
    sheet, hidden = book.add_sheet("Pens"), book.add_sheet("Lists")
    hidden.visibility = 1
    hidden.write(20, 20, "x")
    for line, row in enumerate([["pen", "kg", "n"], [None, 1.5, 3], [None, 2, 4]], start=1):
        for place, value in enumerate(row, start=1):
            if value is not None:
                sheet.write(line, place, value)
    sheet.write_merge(2, 3, 1, 1, "a")
    parsed = parse(saved(book.save))
    assert (shown(parsed), parsed.grid.remarks) == ("pen|kg|n / a|1.5|3 / a|2|4", [])
    assert (parsed.header_line, parsed.grid.sheets) == (2, ["Pens"])


def test_an_ods_workbook_is_read_with_its_merged_cells():
    table = pd.DataFrame({"pen": list("aab"), "n": [1, 2, 1], "kg": [1.5, 2, 3]})
    data = saved(
        lambda file: table.set_index(["pen", "n"]).to_excel(file, engine="odf", startrow=2)
    )
    assert b'number-rows-spanned="2"' in zipfile.ZipFile(io.BytesIO(data)).read("content.xml")
    pd.testing.assert_frame_equal(parse(data).table, table)


def test_the_ends_of_a_long_file_are_read_like_those_of_a_short_one():
    rows = "".join(f"{k},{k % 2}\n" for k in range(1000))
    parsed = parse(f"Survey\n\na,b\ncm,kg\n{rows}Total,500\nMean,0.5\n\nSource: us\n")
    assert parsed.table.to_dict("list") == {"a": list(range(1000)), "b": [0, 1] * 500}
    with pytest.raises(TableError, match="Line 1002, which starts with '7', has 3"):
        parse(f"a,b\n{rows}7,7,7\n{rows}")


@pytest.mark.parametrize(("row", "times"), [("{bit},{bit}\n", 16), ("{k}.25,{k}.5\n", 15)])
def test_a_text_file_needs_a_small_multiple_of_its_size(row, times):
    data = ("a,b\n" + "".join(row.format(k=10_000 + k, bit=k % 2) for k in range(40_000))).encode()
    parse("a,b\n1,2\n")  # so that imports are not counted
    tracemalloc.start()
    try:
        parse(data)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < times * len(data) + 2_000_000


def test_strict_open_xml_is_read():
    archive = zipfile.ZipFile(io.BytesIO(workbook(["a", "b"], ["x", 1.5])))
    usual = rb"schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006/"
    strict = rb"purl.oclc.org/ooxml/\1/"
    parts = {name: re.sub(usual, strict, archive.read(name)) for name in archive.namelist()}
    assert shown(parse(zipped(parts))) == "a|b / x|1.5"

"""The first step in reading a table: from a file's bytes to numbered rows of text cells."""

import csv
import io
import sys
import warnings
import zipfile
from collections import Counter
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple

import charset_normalizer

SIZE_LIMIT = 50_000_000


class Row(NamedTuple):
    line: int
    cells: list[str]


class StoredFloat(str):
    """A workbook's number, as text. Its point is a decimal point in any language."""


def check_size(size: int, when: str = "") -> None:
    if size > SIZE_LIMIT:
        raise ValueError(
            f"The file is {size / 1e6:,.1f} MB{when}, and the limit is {SIZE_LIMIT / 1e6:.0f} MB. "
            "Save fewer rows or columns, or read it with pandas and pass the DataFrame."
        )


def text_rows(data: bytes, encoding: str | None) -> tuple[list[Row], str]:
    """The rows of a CSV or TSV file that are not empty, and the separator between its cells."""
    # Given a free choice, charset-normalizer takes short Western files for something else.
    encodings = [encoding] if encoding else ["utf_8", "utf_16", "cp1252"]
    text = charset_normalizer.from_bytes(data, cp_isolation=encodings, threshold=10).best()
    if text is None or "\0" in str(text):
        raise ValueError(
            f"The file is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}, nor an .xlsx "
            "workbook without a password. Save it as 'CSV UTF-8', or give read_table its encoding=."
        )
    lines = io.StringIO(str(text), newline=None).readlines()
    separator = _separator(lines)

    rows, start = [], 0
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            if reader.line_num > start + 1:  # A stray quote would swallow the rows below it.
                record = lines[start : reader.line_num]
                next(csv.reader(record, delimiter=separator, skipinitialspace=True, strict=True))
            # Cells often repeat, and sharing them saves a large file hundreds of megabytes.
            if any(cells := [sys.intern(cell.strip()) for cell in cells]):
                rows.append(Row(start + 1, cells))
            start = reader.line_num
    except csv.Error:
        raise ValueError(f'A quote (") that opens on line {start + 1} is not closed.') from None
    return rows, separator


def _separator(lines: list[str]) -> str:
    """The one that cuts most lines alike. Commas yield, being common in numbers and titles."""
    first = list(islice((line[:100_000] for line in lines if line.strip()), 200))

    def shape(separator: str) -> tuple[int, int]:
        widths = Counter(len(next(csv.reader([line], delimiter=separator))) for line in first)
        return max(((rows, width) for width, rows in widths.items() if width > 1), default=(0, 1))

    other = max("\t;|", key=shape)
    (rows, width), (comma_rows, comma_width) = shape(other), shape(",")
    wins = rows >= max(comma_rows, 1) or (width > comma_width and rows > comma_rows / 2)
    return other if wins else ","


def workbook_rows(data: bytes, sheet: str | None) -> tuple[list[Row], list[str]]:
    """The rows of a sheet that are not empty, and a remark if other sheets were passed over."""
    import openpyxl

    try:
        size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        check_size(size, " when unpacked")
        with warnings.catch_warnings(action="ignore"):  # They concern styles, which we never read.
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            names = [page.title for page in book.worksheets]
            if sheet is not None and sheet not in names:
                raise ValueError(f"There is no sheet {sheet!r}. The sheets are {names}.")
            sheets = {name: _sheet_rows(book[name]) for name in names if sheet in (None, name)}
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError):
        raise ValueError("The file is damaged, or is not an .xlsx workbook.") from None
    name = max(sheets, key=lambda name: sum(len(row.cells) for row in sheets[name]))
    if others := [other for other, rows in sheets.items() if rows and other != name]:
        remark = f"Read the largest sheet, {name!r}. For one of {others}, give read_table sheet=."
        return sheets[name], [remark]
    return sheets[name], []


def _sheet_rows(sheet: Any) -> list[Row]:
    sheet.reset_dimensions()  # Some programs record the wrong size.
    values = enumerate(sheet.iter_rows(values_only=True), start=1)
    rows = (Row(line, [_as_text(value) for value in row]) for line, row in values)
    return [row for row in rows if any(row.cells)]


def _as_text(value: object) -> str:
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return StoredFloat(value)
    return "" if value is None else str(value).strip()

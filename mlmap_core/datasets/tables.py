"""Read a spreadsheet as people really save it."""

import os
import re
import warnings
from itertools import takewhile, zip_longest
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from .table_columns import Column, is_number, is_word
from .table_rows import Row, StoredFloat, check_size, text_rows, workbook_rows

SUMMARY = re.compile(r"(grand )?(totals?|sum|summe|gesamt|mean|average):?", re.IGNORECASE)


class Parsed(NamedTuple):
    table: pd.DataFrame
    remarks: list[str]  # doubts that the user should hear of
    header_line: int


def read_table(
    path: str | os.PathLike[str],
    *,
    sheet: str | None = None,
    header_line: int | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV or .xlsx file of up to 50 MB into a DataFrame of numbers and labels.

    The separator, the decimal mark, title rows, empty rows and columns, padding and the usual
    marks for a missing value are worked out from the file. A broken or ambiguous file raises a
    ValueError that names the line, and a column of numbers with a word in it stays text, with a
    warning. The options are for when a message asks for one:

    sheet: the name of the sheet in a workbook. By default, the largest.
    header_line: the line that holds the column names, counting from 1.
    decimal: "." or ",", for numbers such as 1,234 that can be read both ways.
    encoding: for text that is not UTF-8, UTF-16 or Windows-1252, such as "cp1251".
    """
    table, remarks, _ = parse_table(
        file_bytes(path), sheet=sheet, header_line=header_line, decimal=decimal, encoding=encoding
    )
    for remark in remarks:
        warnings.warn(remark, stacklevel=2)
    return table


def file_bytes(path: str | os.PathLike[str]) -> bytes:
    file = Path(path).expanduser()
    if not file.is_file():
        raise FileNotFoundError(f"There is no file at {file.absolute()}.")
    check_size(file.stat().st_size)
    return file.read_bytes()


def parse_table(
    data: bytes,
    *,
    sheet: str | None = None,
    header_line: int | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Parsed:
    """`read_table` for a file's bytes, with its warnings as text."""
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    remarks: list[str] = []
    if data.startswith(b"PK\x03\x04"):
        (rows, remarks), separator = workbook_rows(data, sheet), None
    else:
        rows, separator = text_rows(data, encoding)
    if not rows:
        raise ValueError("The file is empty.")

    header = _find_header(rows, remarks) if header_line is None else _row_on(header_line, rows)
    body = [row for row in rows if row.line > header.line]
    _check_rows(header, body, cells_can_shift=separator is not None)
    columns = _columns(header, body, remarks)
    _check_number_columns(header, body, columns, header_is_given=header_line is not None)

    if SUMMARY.fullmatch(label := next(filter(None, body[-1].cells))):
        remarks.append(
            f"Line {body[-1].line} starts with {label!r}, and was read as data. "
            "If it sums up the other rows, delete it before you fit a model."
        )

    typed = [c for c in columns if c.is_numeric and not isinstance(c.sure_point, StoredFloat)]
    marks = {mark for column in typed if len(column.marks) == 1 for mark in column.marks}
    file_mark = decimal or (next(iter(marks)) if len(marks) == 1 else None)
    # 1.234 is what it seems, unless something suggests a language that writes 1,234 for it.
    trust_points = not (decimal or separator == ";" or "," in marks)
    table = {}
    for column in columns:
        if column.is_numeric:
            table[column.name] = column.as_numbers(file_mark, trust_points=trust_points)
        else:
            table[column.name] = column.as_labels()
        if doubt := column.doubt():
            remarks.append(doubt)
    return Parsed(pd.DataFrame(table), remarks, header.line)


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _last_filled(row: Row) -> int:
    return max(place for place, cell in enumerate(row.cells, start=1) if cell)


def _row_on(line: int, rows: list[Row]) -> Row:
    if named := [row for row in rows if row.line == line]:
        return named[0]
    raise ValueError(f"header_line is {line!r}, but the file has nothing on that line.")


def _find_header(rows: list[Row], remarks: list[str]) -> Row:
    """Titles fill few cells. Of the wide rows above the first number, the fullest is the header."""
    width = max(map(_filled, rows[:200]))
    # Names may be missing on the left, as over an index, so a row that ends at the edge counts.
    edge = max(_last_filled(row) for row in rows[:200])
    wide = [row for row in rows[:200] if _filled(row) > width / 2 or _last_filled(row) == edge]
    above = list(takewhile(lambda row: not any(map(is_number, row.cells)), wide))
    if not 0 < len(above) < len(wide):
        return wide[0]
    header = max(above, key=lambda row: sum(map(is_word, row.cells)))
    if header is not wide[0]:
        remarks.append(
            f"Line {header.line} was taken for the column names, and all above it for titles. "
            f"If the names are on line {wide[0].line}, give read_table header_line={wide[0].line}."
        )
    return header


def _check_rows(header: Row, body: list[Row], *, cells_can_shift: bool) -> None:
    if not body:
        raise ValueError(f"There are no rows below the column names on line {header.line}.")
    for row in body:
        if row.cells == header.cells:
            raise ValueError(
                f"Line {row.line} repeats the column names of line {header.line}, as if a second "
                "table began. Delete that line and any title above it, or split the file in two."
            )
    named = _last_filled(header)
    for row in body if cells_can_shift else []:
        if len(row.cells) < named or any(row.cells[len(header.cells) :]):
            raise ValueError(
                f"Line {row.line}, which starts with {row.cells[0][:40]!r}, has {len(row.cells)} "
                f"cell(s), but line {header.line} names {named} column(s). Delete it if it is a "
                "note; otherwise look for a separator too many or too few."
            )


def _columns(header: Row, body: list[Row], remarks: list[str]) -> list[Column]:
    """The columns that have a name or any content, each under a name of its own."""
    lines = [row.line for row in body]
    columns: dict[str, Column] = {}
    grid = zip_longest(*(row.cells for row in [header, *body]), fillvalue="")
    for place, (name, *cells) in enumerate(grid):
        if not name and not any(cells):
            continue
        if name in columns:
            remarks.append(
                f"Line {header.line} has the name {name!r} more than once. "
                f"Column {place + 1} is now called '{name} ({place + 1})'."
            )
        name = name or f"column {place + 1}"
        while name in columns:
            name = f"{name} ({place + 1})"
        columns[name] = Column(name, cells, lines)
    return list(columns.values())


def _check_number_columns(
    header: Row, body: list[Row], columns: list[Column], *, header_is_given: bool
) -> None:
    """The header should have words where the columns have numbers, and no other row should."""
    numeric = [column for column in columns if column.is_mostly_numeric]
    names = [column.name for column in numeric if not column.name.startswith("column ")]
    names_are_data = names and all(is_number(name.split(" (")[0]) for name in names)
    names_are_years = all(re.fullmatch(r"(19|20)\d\d", name) for name in names)
    if names_are_data and not names_are_years and not header_is_given:
        raise ValueError(
            f"Line {header.line} holds numbers where the column names should be. Add a row of "
            f"names above it or, if these are the names, give read_table header_line={header.line}."
        )
    if len(numeric) > 1 and all(column.words for column in numeric):
        for index, row in enumerate(body):
            if all(is_word(column.cells[index]) for column in numeric):
                raise ValueError(
                    f"Line {row.line} has words in every column of numbers, such as "
                    f"{numeric[0].cells[index]!r}. Delete the line or, if it holds the column "
                    f"names, give read_table header_line={row.line}."
                )

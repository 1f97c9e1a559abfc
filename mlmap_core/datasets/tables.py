"""Read a spreadsheet as people really save it."""

import os
import re
import warnings
from itertools import takewhile, zip_longest
from pathlib import Path

import pandas as pd

from .table_columns import Column, is_number, is_word
from .table_rows import Row, check_size, text_rows, workbook_rows

SUMMARY = re.compile(r"(grand )?(totals?|sum|summe|gesamt|mean|average):?", re.IGNORECASE)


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
    table, remarks = parse_table(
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
) -> tuple[pd.DataFrame, list[str]]:
    """The table in a file's bytes, and remarks on it that the user should see."""
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    remarks: list[str] = []
    if data.startswith(b"PK\x03\x04"):
        (rows, remarks), separator = workbook_rows(data, sheet), None
    else:
        rows, separator = text_rows(data, encoding)
    if not rows:
        raise ValueError("The file is empty.")

    header = _find_header(rows, header_line)
    body = [row for row in rows if row.line > header.line]
    _check_rows(header, body, cells_can_shift=separator is not None)
    columns = _columns(header, body, remarks)
    _check_number_columns(header, body, columns, header_is_given=header_line is not None)

    if SUMMARY.fullmatch(label := next(filter(None, body[-1].cells))):
        remarks.append(
            f"Line {body[-1].line} starts with {label!r}, and was read as data. "
            "If it sums up the other rows, delete it before you fit a model."
        )

    marks = {mark for c in columns if c.is_numeric and len(c.marks) == 1 for mark in c.marks}
    file_mark = decimal or (next(iter(marks)) if len(marks) == 1 else None)
    # 1.234 is what it seems, unless something suggests a language that writes 1,234 for it.
    trust_points = separator is None or not (decimal or separator == ";" or "," in marks)
    table = {}
    for column in columns:
        if column.is_numeric:
            table[column.name] = column.as_numbers(file_mark, trust_points=trust_points)
            continue
        table[column.name] = column.as_labels()
        if column.is_mostly_numeric:
            word = next(cell for cell in column.cells if cell in column.words)
            remarks.append(
                f"The column {column.name!r} is mostly numbers, but was read as text because of "
                f"{column.locate(word)}. If it should be numbers, correct or empty such cells."
            )
    return pd.DataFrame(table), remarks


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _last_filled(row: Row) -> int:
    return max(place for place, cell in enumerate(row.cells, start=1) if cell)


def _find_header(rows: list[Row], line: int | None) -> Row:
    """Titles fill few cells. Of the wide rows above the first number, the fullest is the header."""
    if line is not None:
        if named := [row for row in rows if row.line == line]:
            return named[0]
        raise ValueError(f"header_line is {line!r}, but the file has nothing on that line.")
    width = max(map(_filled, rows[:200]))
    # Names may be missing on the left, as over an index, so a row that ends at the edge counts.
    edge = max(_last_filled(row) for row in rows[:200])
    wide = [row for row in rows[:200] if _filled(row) > width / 2 or _last_filled(row) == edge]
    above = list(takewhile(lambda row: not any(map(is_number, row.cells)), wide))
    return max(above, key=_filled) if 0 < len(above) < len(wide) else wide[0]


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

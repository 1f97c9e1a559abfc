"""Read a spreadsheet as people really save it."""

import os
import warnings
from collections.abc import Sequence
from itertools import islice, zip_longest
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from .columns import Column, is_word
from .formats import refuse_other_formats
from .layout import Layout, find_layout
from .missing import ValuesByColumn, doubts_about_missing, values_by_column
from .remarks import Cure, Remark, TableError
from .rows import Grid, StoredFloat, check_shape, check_size


class Parsed(NamedTuple):
    table: pd.DataFrame
    remarks: list[Remark]  # doubts that the user should hear of
    header_line: int  # 0 if the file has no names
    missing: dict[str, dict[str, int]]  # by column, each mark taken as missing, and its count
    separator: str | None  # None for a workbook
    sheet: str | None
    sheets: Sequence[str]  # those that are not hidden


def read_table(
    path: str | os.PathLike[str],
    *,
    sheet: str | None = None,
    header_line: int | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    missing: ValuesByColumn = None,
    keep: ValuesByColumn = None,
) -> pd.DataFrame:
    """Read a text or .xlsx file of up to 50 MB into a DataFrame of numbers and labels.

    The separator, the decimal mark, titles, notes, empty rows and columns, padding and the usual
    marks for a missing value are worked out from the file. A broken or ambiguous file raises a
    ValueError that names the line, and a doubt, such as a word in a column of numbers, gives a
    warning. The options are for when a message asks for one:

    sheet: the name of the sheet in a workbook. By default, the largest that is not hidden.
    header_line: the line that holds the column names, counting from 1, or 0 if none does.
    decimal: "." or ",", for numbers such as 1,234 that can be read both ways.
    encoding: for text that is not UTF-8, UTF-16 or Windows-1252, such as "cp1251".
    separator: the character between the cells. " " stands for any run of spaces and tabs.
    missing: more values that mean missing: [-999], or {"age": [-999]} for one column.
    keep: labels that do not mean missing: ["NA"], or {"market": ["NA"]} for one column.
    """
    parsed = parse_table(
        file_bytes(path),
        Path(path).name,
        sheet=sheet,
        header_line=header_line,
        decimal=decimal,
        encoding=encoding,
        separator=separator,
        missing=missing,
        keep=keep,
    )
    for remark in parsed.remarks:
        warnings.warn(str(remark), stacklevel=2)
    return parsed.table


def file_bytes(path: str | os.PathLike[str]) -> bytes:
    file = Path(path).expanduser()
    if not file.is_file():
        folder = " That is a folder." * file.is_dir()
        raise FileNotFoundError(f"There is no file at {file.absolute()}.{folder}")
    check_size(file.stat().st_size, file=file.name)
    return file.read_bytes()


def parse_table(
    data: bytes,
    name: str = "",
    *,
    sheet: str | None = None,
    header_line: int | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    missing: ValuesByColumn = None,
    keep: ValuesByColumn = None,
) -> Parsed:
    """`read_table` for a file's bytes, with all that it found. It refuses with a TableError."""
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    if separator is not None and (len(str(separator)) != 1 or separator in ('"', "\n", "\r")):
        raise ValueError(f"separator must be one character, such as ';', not {separator!r}.")
    grid = Grid([])
    try:
        grid = _grid(data, sheet, encoding, separator)
        return _table(grid, find_layout(grid, header_line), decimal, missing, keep)
    except TableError as error:
        error.file, error.sheet, error.sheets = name, grid.sheet, grid.sheets
        others = [other for other in grid.sheets if other != grid.sheet]
        if others and not error.cure:
            error.cure = Cure(f"For a sheet other than {grid.sheet!r}", "sheet", others)
        raise error.with_traceback(None) from None  # A student needs the message, not our frames.


def _grid(data: bytes, sheet: str | None, encoding: str | None, separator: str | None) -> Grid:
    # openpyxl and bs4 are slow to import, and a file needs only one of them.
    if data.startswith(b"PK\x03\x04"):
        from .workbook import workbook_grid

        return workbook_grid(data, sheet)
    from .text import text_grid

    refuse_other_formats(data)
    is_empty = data in (b"", "".encode("utf-8-sig"), "".encode("utf-16"))
    return Grid([]) if is_empty else text_grid(data, encoding, separator)


def _table(
    grid: Grid, layout: Layout, decimal: str | None, missing: ValuesByColumn, keep: ValuesByColumn
) -> Parsed:
    cells = _cells_by_name(grid, layout)
    lines = [row.line for row in layout.body]
    declared = values_by_column("missing", missing, list(cells))
    kept = values_by_column("keep", keep, list(cells))
    columns = [Column(name, cells[name], lines, declared[name], kept[name]) for name in cells]
    _check_for_row_of_words(columns, lines)

    typed = [c for c in columns if c.is_numeric and not isinstance(c.sure_point, StoredFloat)]
    marks = {mark for column in typed if len(column.marks) == 1 for mark in column.marks}
    file_mark = decimal or (next(iter(marks)) if len(marks) == 1 else None)
    # 1.234 is what it seems, unless something suggests a language that writes 1,234 for it.
    trust_points = not (decimal or grid.separator == ";" or "," in marks)
    among_numbers = {cell for c in columns if c.is_numeric and c.numbers for cell in c.missing}
    table, found = {}, {}
    for column in columns:
        name = column.name
        if column.is_numeric:
            table[name] = column.as_numbers(file_mark, trust_points=trust_points)
        else:
            table[name] = column.as_labels()
        if counts := column.missing_marks(table[name]):
            found[name] = counts
        if doubt := column.doubt():
            grid.remarks.append(Remark(doubt, column=name))
        settled = [*among_numbers, *declared[name]]
        grid.remarks += doubts_about_missing(column, table[name], settled, kept[name])
    return Parsed(
        pd.DataFrame(table),
        grid.remarks,
        layout.header.line,
        found,
        grid.separator,
        grid.sheet,
        grid.sheets,
    )


def _cells_by_name(grid: Grid, layout: Layout) -> dict[str, list[str]]:
    """The columns that have a name or any content, each under a name of its own."""
    rows = [layout.header, *layout.body]
    width = max(row.last_filled for row in rows if row.line)
    check_shape(len(layout.body), width)
    numbers = grid.column_numbers or range(1, width + 1)
    transposed = islice(zip_longest(*(row.cells for row in rows), fillvalue=""), width)
    columns: dict[str, list[str]] = {}
    for number, (name, *cells) in zip(numbers, transposed, strict=False):
        if not name and not any(cells):
            continue
        if name in columns:
            text = f"Line {layout.header.line} has the name {name!r} more than once."
            grid.remarks.append(
                Remark(f"{text} Column {number} is now called '{name} ({number})'.")
            )
        name = name or f"column {number}"
        while name in columns:
            name = f"{name} ({number})"
        columns[name] = cells
    return columns


def _check_for_row_of_words(columns: list[Column], lines: list[int]) -> None:
    numeric = [column for column in columns if column.is_mostly_numeric]
    if len(numeric) > 1 and all(column.words for column in numeric):
        for index, line in enumerate(lines):
            if all(is_word(column.cells[index]) for column in numeric):
                raise TableError(
                    f"Line {line} has words in every column of numbers, such as "
                    f"{numeric[0].cells[index]!r}. Delete the line if it is not data.",
                    Cure("If it holds the column names", "header_line", [line]),
                )

"""Read a spreadsheet as people really save it."""

import os
import re
import tomllib
from collections import Counter
from collections.abc import MutableSequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .columns import Column, StoredFloat, is_number, is_word
from .layout import find_table, names_on
from .missing import COULD_BE_A_LABEL, Value, by_column, likely_codes
from .remarks import Cure, TableError
from .rows import Grid, check_size
from .text import read_text
from .workbook import read_workbook

SUMMARY = re.compile(
    r"(?i)(grand |class |sub)?(totals?|sum|summe|gesamt|mean|average|avg|median)[ :.]*(\(.*\))?"
)
OTHER_FORMATS = tomllib.loads(Path(__file__).with_name("other_formats.toml").read_text("utf-8"))


class Parsed(NamedTuple):
    table: pd.DataFrame
    grid: Grid  # with the doubts that the user should hear of
    header_line: int  # 0 if the file has no names
    missing: dict[str, dict[str, int]]  # by column, each mark taken as missing, and its count


def file_bytes(path: str | os.PathLike[str]) -> bytes:
    file = Path(path).expanduser()
    if not file.is_file():
        folder = " That is a folder." * file.is_dir()
        raise FileNotFoundError(f"There is no file at {file.absolute()}.{folder}")
    check_size(file.stat().st_size, file=file.name)
    return file.read_bytes()


def parse_table(data: bytes, name: str = "", **options: Any) -> Parsed:
    """`read_table` for a file's bytes, with all that it found. It refuses with a TableError."""
    decimal, separator = options.get("decimal"), options.get("separator")
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    if separator is not None and (len(str(separator)) != 1 or separator in ('"', "\n", "\r")):
        raise ValueError(f"separator must be one character, such as ';', not {separator!r}.")
    grid = Grid()
    try:
        for other in OTHER_FORMATS["formats"]:
            if re.match(other["begins"].encode(), data[:1000], re.DOTALL):
                raise TableError(f"The file is {other['is']}")
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            read_workbook(grid, data, options.get("sheet"))
        else:
            read_text(grid, data, options.get("encoding"), separator)
        return _table(grid, options)
    except TableError as error:
        error.file, error.sheet, error.sheets = name, grid.sheet, grid.sheets
        if not error.cure and (others := [other for other in grid.sheets if other != grid.sheet]):
            error.cure = Cure("For another sheet", "sheet", others)
        raise error.with_traceback(None) from None  # A student needs the message, not our frames.


def _table(grid: Grid, options: dict[str, Any]) -> Parsed:
    header, lines, all_cells = find_table(grid, options.get("header_line"))
    cells = _named(grid, header.cells, all_cells)
    missing, keep = (by_column(name, options.get(name), cells) for name in ("missing", "keep"))
    _drop_totals(grid, cells, lines, keep)
    columns = [Column(n, cells[n], lines, missing[n], keep[n], not grid.separator) for n in cells]
    _check_for_row_of_words([column for column in columns if column.is_mostly_numeric])

    numeric = [column for column in columns if column.is_numeric]
    marks = {m for c in numeric for m in c.marks if not isinstance(c.marks[m], StoredFloat)}
    file_mark = options.get("decimal") or (min(marks) if len(marks) == 1 else None)
    # 1.234 is what it seems, unless something suggests a language that writes 1,234 for it.
    trust_points = not (options.get("decimal") or grid.separator == ";" or "," in marks)
    among_numbers = {cell for column in numeric if column.numbers for cell in column.missing}
    table, found = {}, {}
    for column in columns:
        name = column.name
        values = table[name] = column.values(file_mark, trust_points=trust_points)
        if counts := Counter(column.cells[row] for row in np.flatnonzero(values.isna())):
            found[name] = dict(counts)
        if doubt := column.doubt():
            grid.remark(f"The column {name!r} {doubt}", column=name)
        unsettled = counts.keys() - among_numbers - set(missing[name])
        labels = sorted(filter(COULD_BE_A_LABEL.fullmatch, unsettled))
        if labels and not column.is_numeric:
            text = _has(name, {label: counts[label] for label in labels})
            cure = Cure("If it is a label", "keep", [{name: labels}])
            grid.remark(f"{text}, which was taken as missing.", cure, name)
        column.cells.clear()  # which frees most of a large file's memory
        column.numbers.clear()
        kept = set(map(str, keep[name]))
        if codes := [code for code in likely_codes(values) if str(code) not in kept]:
            text = _has(name, {code: (values == code).sum() for code in codes})
            cure = Cure("To make it missing", "missing", [{name: codes}])
            grid.remark(f"{text}. That looks like a code for missing, but was kept.", cure, name)
    return Parsed(pd.DataFrame(table, copy=False), grid, header.line, found)


def _has(name: str, counts: dict[Any, int]) -> str:
    found = " and ".join(f"{value!r} in {count:,} row(s)" for value, count in counts.items())
    return f"The column {name!r} has {found}"


def _named(grid: Grid, names: list[str], all_cells: list[list[str]]) -> dict[str, list[str]]:
    """The columns that have a name or any content, each under a name of its own."""
    columns: dict[str, list[str]] = {}
    numbers = grid.column_numbers or range(1, len(names) + 1)
    for number, name, cells in zip(numbers, names, all_cells, strict=True):
        if name in columns:
            text = f"The header has the name {name!r} more than once."
            grid.remark(f"{text} Column {number} is now called '{name} ({number})'.")
        if name or any(cells):
            name = name or f"column {number}"
            while name in columns:
                name = f"{name} ({number})"
            columns[name] = cells
    return columns


def _drop_totals(
    grid: Grid,
    cells: dict[str, list[str]],
    lines: MutableSequence[int],
    keep: dict[str, list[Value]],
) -> None:
    """A last row sums up the others if its only word, such as Total, is new to its column."""
    while len(lines) > 2:
        last = {name: column[-1] for name, column in cells.items() if column[-1]}
        words = {word: name for name, word in last.items() if is_word(word)}
        could_sum_up = any(map(is_number, last.values())) or len(last) == 1 < len(cells)
        if len(words) != 1 or not could_sum_up:
            return
        word, name = words.popitem()
        if not SUMMARY.fullmatch(word) or word in keep[name] or cells[name].count(word) > 1:
            return
        text = f"Line {lines.pop()}, with {word!r}, was left out as a summary of the other rows."
        grid.remark(text, Cure("If it is data", "keep", [{name: [word]}]))
        for column in cells.values():
            column.pop()


def _check_for_row_of_words(numeric: list[Column]) -> None:
    if len(numeric) > 1 and all(column.words for column in numeric):
        for index, line in enumerate(numeric[0].lines):
            if all(column.cells[index] in column.words for column in numeric):
                text = f"words in every column of numbers, such as {numeric[0].cells[index]!r}"
                raise TableError(
                    f"Line {line} has {text}. Delete it if it is not data.", names_on(line)
                )

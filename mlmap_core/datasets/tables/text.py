"""From the bytes of a text file to rows of text cells."""

import csv
import io
import re
import sys
from functools import partial

import pandas as pd
from bs4 import UnicodeDammit

from .columns import is_number
from .remarks import Cure, Remark, TableError
from .rows import Grid, Row
from .separator import COMMENT, GAP, find_separator

USUAL = ("utf-8", "cp1252")  # and what a byte order mark declares, such as UTF-16
OTHER_ENCODINGS = ("cp1250", "cp1251", "gb18030", "shift_jis", "mac_roman", "utf-16-le")


def text_grid(data: bytes, encoding: str | None, separator: str | None) -> Grid:
    lines = io.StringIO(_decode(data, encoding), newline=None).readlines()
    remarks: list[Remark] = []
    separator = separator or find_separator(lines, remarks)
    rows = _spaced_rows(lines) if separator == " " else _separated_rows(lines, separator)
    return Grid(rows, remarks, separator)


def _decode(data: bytes, encoding: str | None) -> str:
    if encoding:
        try:
            text = data.decode(encoding).removeprefix("\ufeff")
        except LookupError:
            raise TableError(f"There is no text encoding called {encoding!r}.") from None
        except UnicodeError:
            text = None
    else:
        decoded = UnicodeDammit(data, user_encodings=USUAL)
        is_guess = decoded.original_encoding not in (decoded.detector.sniffed_encoding, *USUAL)
        text = (
            None if is_guess or decoded.contains_replacement_characters else decoded.unicode_markup
        )
    if text is not None and "\0" not in text:
        return text
    if text and text.count("\0") == 1:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise TableError(f"Line {line} holds an invisible NUL character. Export the file again.")
    if b"\0\0" in data:
        raise TableError(
            "The file is not text, nor an .xlsx workbook. Open it in the program that made it, "
            "and save the table as .xlsx or as 'CSV UTF-8'."
        )
    raise TableError(
        f"The file is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. "
        "Save it as 'CSV UTF-8'.",
        Cure("If you know its encoding", "encoding", OTHER_ENCODINGS),
    )


def _separated_rows(lines: list[str], separator: str, quote: str = '"') -> list[Row]:
    rows, start = [], 0
    read = partial(csv.reader, delimiter=separator, quotechar=quote, skipinitialspace=True)
    reader = read(lines)
    try:
        for cells in reader:
            if reader.line_num > start + 1:  # A stray quote would swallow the rows below it.
                next(read(lines[start : reader.line_num], strict=True))
            # Cells often repeat, and sharing them saves a large file hundreds of megabytes.
            if any(cells := [sys.intern(cell.strip()) for cell in cells]):
                rows.append(Row(start + 1, cells))
            start = reader.line_num
    except csv.Error as error:
        too_long = f"more than {csv.field_size_limit():,} characters, which is the limit"
        if "field limit" not in str(error):
            cause = f"A quote ({quote}) that opens on line {start + 1} is not closed."
        elif reader.line_num == start + 1:
            cause = f"A cell on line {start + 1} has {too_long}. Shorten it or delete its column."
        else:
            cause = (
                f"A cell that starts on line {start + 1} runs on to line {reader.line_num} and has "
                f'{too_long}. Shorten it, or look for a quote (") that is not closed.'
            )
        raise TableError(cause) from None
    return rows


def _spaced_rows(lines: list[str]) -> list[Row]:
    """Cut at spaces or, where that leaves the rows unequal, at wider gaps or by position."""
    quote = "'" if lines and re.match(r"\s*'[^']+'\s", lines[0]) else '"'
    rows = _separated_rows([line.replace("\t", " ").strip() + "\n" for line in lines], " ", quote)
    aligned = [row for row in rows if GAP.search(lines[row.line - 1])]
    aligned = [row for row in aligned if not COMMENT.match(lines[row.line - 1])]
    if len({len(row.cells) for row in aligned}) < 2:
        return rows
    top, bottom = aligned[0].line, aligned[-1].line
    block = [row.line for row in rows if top <= row.line <= bottom]
    texts = [lines[line - 1].expandtabs() for line in block]
    if any(quote in text for text in texts):
        return rows
    cut = [re.split(r"\s{2,}", text.strip()) for text in texts]
    if len(set(map(len, cut))) > 1:
        file = io.StringIO("".join(texts))
        table = pd.read_fwf(file, header=None, dtype=str, na_filter=False, infer_nrows=len(block))
        cut = table.to_numpy().tolist()
    if len(cut) != len(block) or not all(cut[0][1:]):
        return rows
    if any(_is_two_cells(cell) for cells in cut for cell in cells):
        return rows
    by_line = dict(zip(block, cut, strict=True))
    return [Row(row.line, by_line.get(row.line, row.cells)) for row in rows]


def _is_two_cells(cell: str) -> bool:
    return " " in cell and ("  " in cell or all(map(is_number, cell.split())))

"""From the bytes of a text file to rows of text cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from itertools import islice
from statistics import mode

import clevercsv
import pandas as pd
from bs4 import UnicodeDammit

from .columns import are_numbers, is_number
from .remarks import Cure, TableError
from .rows import SAMPLE, Grid, Row

ENCODINGS = ("cp1250", "cp1251", "gb18030", "shift_jis", "mac_roman", "utf-16-le")
QUOTED = re.compile(r'(?<![^,;|\s])"(?:[^"]|"")*+"(?![^,;|\s])')
COMMENT = re.compile(r"#[#\s]")
BARE_COMMA = re.compile(r"(?<!\d),|,(?!\d)")
GAP = re.compile(r"\S\s{2,}\S")
DECLARED = re.compile(r'"?sep=([^"\r\n])[^\w\r\n]*(?=[\r\n])', re.IGNORECASE)  # Excel's first line


def read_text(grid: Grid, data: bytes, encoding: str | None, separator: str | None) -> None:
    text = _decode(data, encoding) if data.strip(b"\xef\xbb\xbf\xff\xfe") else ""
    if declared := DECLARED.match(text):
        separator, text = separator or declared[1], text[declared.end() :]
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8")  # a quarter of a StringIO's size
    grid.separator = separator or _find_separator(grid, lines)
    lines.seek(0)
    grid.rows = _aligned(list(lines)) if grid.separator == " " else _split(lines, grid.separator)


def _decode(data: bytes, encoding: str | None) -> str:
    found = encoding or UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).original_encoding
    try:
        text = data.decode(found if found and (encoding or "utf" in found) else "cp1252")
    except LookupError:
        raise TableError(f"There is no text encoding called {encoding!r}.") from None
    except UnicodeError:
        text = "\0\0"
    if text.count("\0") == 1:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise TableError(f"Line {line} holds an invisible NUL character. Export the file again.")
    if "\0" in text:
        cause = f"The file is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}."
        cure = Cure("If you know its encoding", "encoding", ENCODINGS)
        raise TableError(f"{cause} Save the table as .xlsx or as 'CSV UTF-8'.", cure)
    return text.removeprefix("\ufeff")


def _find_separator(grid: Grid, lines: Iterable[str]) -> str:
    """CleverCSV chooses among the punctuation. It does not know tables aligned with spaces."""
    first = islice((line for line in lines if line.strip() and not COMMENT.match(line)), SAMPLE)
    text = QUOTED.sub("text", "\n".join(line.rstrip("\n")[:2000] for line in first))
    sample = text.split("\n")
    dialect = clevercsv.Detector().detect(text, delimiters=list(",;\t|")) if text else None
    mark = (dialect and dialect.delimiter) or max("\t;|,", key=text.count)
    cut = [line for line in sample if mark in line]
    words = [line.split() for line in sample]
    width = mode(map(len, reversed(words)))
    alike = [cells for cells in words if len(cells) == width > 1]
    is_one_column = mark not in sample[0] and all(map(is_number, sample[1:]))
    tabs_align = mark == "\t" and alike == words and len({line.count(mark) for line in cut}) > 1
    is_decimal = mark == "," and bool(cut) and all(" " in line.strip() for line in cut)
    if not is_one_column and (tabs_align or (is_decimal and not any(map(BARE_COMMA.search, cut)))):
        return " "
    if not is_one_column and (len(cut) >= len(sample) / 2 or sample[-1] in cut[1:]):
        return mark
    if (
        "text text" in text
        and len(alike) > 1
        or len(list(filter(GAP.search, sample))) > len(sample) / 2
    ):
        return " "
    if len(alike) > len(sample) / 2:  # Single spaces also occur within names, dates and 12 kg.
        columns = list(zip(*alike[1:], strict=True))
        numeric = list(map(are_numbers, columns))
        has_unit = numeric == [True, False] and len(set(columns[1])) == 1 < len(columns[1])
        has_one_name = len(words[0]) == 1 and any(map(is_number, words[1])) and not all(numeric)
        is_table = any(numeric) and not (has_unit or has_one_name or is_one_column)
        if is_table or (alike == words and width > 2):
            return " "
        if alike == words or (has_one_name and not has_unit):
            cure = Cure("If spaces separate its cells", "separator", [" "])
            grid.remark("The file was read as a single column.", cure)
    return "\t"


def _split(lines: Iterable[str], separator: str, quote: str = '"') -> Iterator[Row]:
    read = partial(csv.reader, delimiter=separator, quotechar=quote, skipinitialspace=True)
    tidy = lru_cache(10_000)(str.strip)  # Cells that repeat then share their memory.
    taken: list[str] = []  # the lines of the row that is being read
    start = 1
    try:
        for cells in read(taken.append(line) or line for line in lines):  # type: ignore[func-returns-value]
            if len(taken) > 1:  # A stray quote would swallow the rows below it.
                next(read(taken, strict=True))
            if any(cells := list(map(tidy, cells))):
                yield Row(start, cells)
            start += len(taken)
            taken.clear()
    except csv.Error:
        if len(taken) > 1:
            raise TableError(
                f"A quote ({quote}) that opens on line {start} is not closed."
            ) from None
        limit = f"more than {csv.field_size_limit():,} characters, which is the limit"
        raise TableError(f"A cell on line {start} has {limit}. Shorten it.") from None


def _aligned(lines: list[str]) -> list[Row]:
    """Cut at spaces or, where that leaves the rows unequal, at wider gaps or by position."""
    quote = "'" if lines and re.match(r"\s*'[^']+'\s", lines[0]) else '"'
    rows = list(_split((line.replace("\t", " ").strip() + "\n" for line in lines), " ", quote))
    gapped = [r for r in rows if GAP.search(lines[r.line - 1]) and r.cells[0] not in ("#", "##")]
    if len({len(row.cells) for row in gapped}) < 2:
        return rows
    block = [row.line for row in rows if gapped[0].line <= row.line <= gapped[-1].line]
    texts = [lines[line - 1].expandtabs() for line in block]
    cut = [re.split(r"\s{2,}", text.strip()) for text in texts]
    if len(set(map(len, cut))) > 1:
        file = io.StringIO("".join(texts))
        table = pd.read_fwf(file, header=None, dtype=str, na_filter=False, infer_nrows=len(block))
        cut = table.to_numpy().tolist()
    spaced = (cell for cells in cut for cell in cells if " " in cell or quote in cell)
    is_miscut = any(quote in cell or "  " in cell or are_numbers(cell.split()) for cell in spaced)
    if is_miscut or len(cut) != len(block) or not all(cut[0][1:]):
        return rows
    by_line = dict(zip(block, cut, strict=True))
    return [Row(row.line, by_line.get(row.line, row.cells)) for row in rows]

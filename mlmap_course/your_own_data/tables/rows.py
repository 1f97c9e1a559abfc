"""Numbered rows of text cells, which every kind of file becomes first, and limits on their size."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .remarks import Cure, Remark, TableError

SIZE_LIMIT = 50_000_000
CELL_LIMIT = 25_000_000
SAMPLE = 200  # rows that are enough to see what a table is like


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))

    @property
    def reach(self) -> int:
        return max((place for place, cell in enumerate(self.cells, 1) if cell), default=0)


@dataclass
class Grid:
    """The rows of a file that are not empty, to be read once, and what else is known of them."""

    rows: Iterable[Row] = ()
    remarks: list[Remark] = field(default_factory=list)
    separator: str | None = None  # None for a workbook, as are all the fields below for text
    sheet: str | None = None
    sheets: Sequence[str] = ()  # those that are not hidden
    column_numbers: Sequence[int] = ()  # in the sheet, whose empty columns are not in `rows`
    merged: dict[int, list[range]] = field(default_factory=dict)  # by line, places joined across
    unsaved_formulas: dict[int, str] = field(default_factory=dict)  # one of a line, such as "C2"

    def remark(self, text: str, cure: Cure | None = None, column: str | None = None) -> None:
        self.remarks.append(Remark(text, cure, column))


def megabytes(size: int) -> str:
    """Rounded up, so that a size past a limit never reads as the limit itself."""
    return f"{math.ceil(size / 100_000) / 10:,.1f} MB"


def check_size(size: int, when: str = "", *, file: str = "") -> None:
    if size > SIZE_LIMIT:
        text = f"The file is {megabytes(size)}{when}, and the limit is {SIZE_LIMIT / 1e6:.0f} MB."
        raise TableError(f"{text} Save fewer rows, or pass a DataFrame from pandas.", file=file)


def check_shape(rows: int, columns: int) -> None:
    if rows * columns > CELL_LIMIT:
        raise TableError(
            f"The cells are spread over {rows:,} rows and {columns:,} columns, and the limit is "
            f"{CELL_LIMIT:,} cells, empty ones included. Delete what lies outside the table."
        )

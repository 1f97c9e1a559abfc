"""Numbered rows of text cells, which every kind of file becomes first, and limits on their size."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .remarks import Remark, TableError

SIZE_LIMIT = 50_000_000
CELL_LIMIT = 25_000_000


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def last_filled(self) -> int:
        return next(place for place in range(len(self.cells), 0, -1) if self.cells[place - 1])

    @property
    def start(self) -> str:
        return next(filter(None, self.cells))


class StoredFloat(str):
    """A workbook's number, as text. Its point is a decimal point in any language."""


@dataclass
class Grid:
    """The rows of a file that are not empty, and what else is known of them."""

    rows: list[Row]
    remarks: list[Remark] = field(default_factory=list)
    separator: str | None = None  # None for a workbook, as are all the fields below for text
    sheet: str | None = None
    sheets: Sequence[str] = ()
    column_numbers: Sequence[int] = ()  # in the sheet, whose empty columns are not in `rows`
    merged_across: list[tuple[Row, int, int]] = field(default_factory=list)  # first, last place
    unsaved_formulas: dict[int, str] = field(default_factory=dict)  # a line's first, such as "C2"


def megabytes(size: int) -> str:
    """Rounded up, so that a size past a limit never reads as the limit itself."""
    return f"{math.ceil(size / 100_000) / 10:,.1f} MB"


def check_size(size: int, when: str = "", *, file: str = "") -> None:
    if size > SIZE_LIMIT:
        raise TableError(
            f"The file is {megabytes(size)}{when}, and the limit is {SIZE_LIMIT / 1e6:.0f} MB. "
            "Save fewer rows or columns, or read it with pandas and pass the DataFrame.",
            file=file,
        )


def check_shape(rows: int, columns: int) -> None:
    if rows * columns > CELL_LIMIT:
        raise TableError(
            f"The cells are spread over {rows:,} rows and {columns:,} columns, and the limit is "
            f"{CELL_LIMIT:,} cells, empty ones included. Delete what lies outside the table."
        )

"""From an .xlsx workbook to rows of text cells, at a cost that follows the cells in use."""

import io
import re
import warnings
import zipfile
import zlib
from bisect import bisect_left, bisect_right
from datetime import datetime
from typing import Any

import openpyxl
from openpyxl.utils import get_column_letter
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from .formats import refuse_other_archives
from .remarks import Cure, Remark, TableError
from .rows import Grid, Row, StoredFloat, check_shape, check_size

ESCAPED_CONTROL = re.compile(r"_x00[01][0-9A-F]_")  # how Excel stores a carriage return
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, OSError, SyntaxError, TypeError)


class Sheet(WorkSheetParser):
    """openpyxl's parser, keeping only the cells that hold something.

    Its public readers either pad each row out to the last formatted cell and know nothing of
    merged cells, or make an object of every cell in a merged range. Neither tells a formula
    that was never calculated from an empty cell.
    """

    def __init__(self, page: Any) -> None:
        self.cells: dict[int, dict[int, str]] = {}
        self.unsaved_formulas: dict[int, str] = {}
        book = page.parent
        with page._get_source() as source:
            super().__init__(
                source,
                page._shared_strings,
                data_only=True,
                epoch=book.epoch,
                date_formats=book._date_formats,
                timedelta_formats=book._timedelta_formats,
            )
            for _ in self.parse():
                pass
        self.lines = sorted(self.cells)
        self.columns = sorted(set().union(*self.cells.values()))

    def parse_cell(self, element: Any) -> None:
        cell = super().parse_cell(element)
        line, column = cell["row"], cell["column"]
        if text := _as_text(cell["value"]):
            self.cells.setdefault(line, {})[column] = text
        # A formula that was calculated and gave "" has the type "str".
        elif element.find(FORMULA_TAG) is not None and element.get("t") != "str":
            self.unsaved_formulas.setdefault(line, f"{get_column_letter(column)}{line}")

    def grid(self) -> Grid:
        check_shape(len(self.lines), len(self.columns))
        rows = [
            Row(line, [self.cells[line].get(column, "") for column in self.columns])
            for line in self.lines
        ]
        grid = Grid(rows, column_numbers=self.columns, unsaved_formulas=self.unsaved_formulas)
        for span in self.merged_cells.mergeCell if self.merged_cells else []:
            if text := self.cells.get(span.min_row, {}).get(span.min_col):
                first = bisect_left(self.columns, span.min_col)
                last = bisect_right(self.columns, span.max_col) - 1
                top = bisect_left(self.lines, span.min_row)
                for row in rows[top : bisect_right(self.lines, span.max_row)]:
                    row.cells[first] = text
                    if last > first:  # This waits for the header: a title must stay one cell.
                        grid.merged_across.append((row, first, last))
        return grid


def workbook_grid(data: bytes, sheet: str | None) -> Grid:
    """The named sheet, or else the largest one that is not hidden."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        check_size(sum(part.file_size for part in archive.infolist()), " when unpacked")
        refuse_other_archives(archive.namelist())
        with warnings.catch_warnings(action="ignore"):  # They concern styles, which we never read.
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, keep_links=False)
            names = [page.title for page in book.worksheets]
            shown = [name for name in names if book[name].sheet_state == "visible"] or names
            if sheet is not None and sheet not in names:
                raise TableError(
                    f"There is no sheet {sheet!r}. The sheets are {names}.",
                    Cure("To choose one", "sheet", shown),
                )
            sheets = {name: Sheet(book[name]) for name in (shown if sheet is None else [sheet])}
        name = max(sheets, key=lambda name: len(sheets[name].lines) * len(sheets[name].columns))
    except TableError:
        raise
    except (*DAMAGE, ValueError):
        raise TableError("The file is damaged, or is not an .xlsx workbook.") from None
    grid = sheets[name].grid()
    grid.sheet, grid.sheets = name, shown
    if others := [other for other in sheets if sheets[other].lines and other != name]:
        text = f"Read the largest sheet, {name!r}, and passed over {', '.join(map(repr, others))}."
        grid.remarks.append(Remark(text, Cure("For another sheet", "sheet", others)))
    return grid


def _as_text(value: object) -> str:
    if isinstance(value, str):
        text = ESCAPED_CONTROL.sub(lambda match: unescape(match[0]), value)
        return text.replace("\r\n", "\n").replace("\r", "\n").strip()
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return StoredFloat(value)
    return "" if value is None else str(value)

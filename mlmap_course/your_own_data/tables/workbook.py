"""From an Excel or OpenDocument workbook to rows of text cells."""

import io
import posixpath
import re
import zlib
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import ParseError, fromstring
from zipfile import BadZipFile, ZipFile

import python_calamine as calamine

from .columns import StoredFloat
from .remarks import Cure, TableError
from .rows import Grid, Row, check_shape, check_size

FILLED_CELL = re.compile(r'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)><(?!/)')
# A formula that was calculated and gave "" has the type "str".
UNSAVED_FORMULA = re.compile(
    r'<c (?![^>]*t="str")[^>]*?\br="([A-Z]+(\d+))"[^>]*><f[^>]*>([^<]*</f>)?(<v ?/>|<v></v>)?</c>'
)
EMPTY_ARCHIVE = b"PK\5\6" + bytes(18)  # An .xls has no parts to look into.
ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def read_workbook(grid: Grid, data: bytes, sheet: str | None) -> None:
    """Fill the grid from the named sheet, or else from the largest one that is not hidden."""
    try:
        archive = ZipFile(io.BytesIO(data if data.startswith(b"PK") else EMPTY_ARCHIVE))
        check_size(sum(part.file_size for part in archive.infolist()), " when unpacked")
        book = calamine.load_workbook(io.BytesIO(data))
        pages = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        names = [page.name for page in pages]
        grid.sheets = [s.name for s in pages if s.visible == calamine.SheetVisibleEnum.Visible]
        if sheet is not None and sheet not in names:
            cure = Cure("To choose one", "sheet", grid.sheets)
            raise TableError(f"There is no sheet {sheet!r}. The sheets are {names}.", cure)
        sheets = {
            name: _Sheet(book, archive, name)
            for name in ([sheet] if sheet else grid.sheets or names)
        }
        grid.sheet = max(sheets, key=lambda name: sheets[name].size)
    except TableError:
        raise
    except (calamine.CalamineError, BadZipFile, zlib.error, ParseError, LookupError, ValueError):
        raise TableError(
            "The file is not a workbook, or is damaged, or has a password. If it is a zip archive, "
            "unpack it. Otherwise open it, and save the table as .xlsx or as 'CSV UTF-8'."
        ) from None
    sheets[grid.sheet].fill(grid)
    if others := [name for name in sheets if sheets[name].size and name != grid.sheet]:
        text = f"Read the largest sheet, {grid.sheet!r}, and passed over {str(others)[1:-1]}."
        grid.remark(text, Cure("For another sheet", "sheet", others))


class _Sheet:
    def __init__(self, book: calamine.CalamineWorkbook, archive: ZipFile, name: str) -> None:
        is_ods = "content.xml" in archive.namelist()
        xml = _xlsx_sheet(archive, name) if "xl/workbook.xml" in archive.namelist() else ""
        self.formulas = {int(line): cell for cell, line, *_ in UNSAVED_FORMULA.findall(xml)[::-1]}
        page = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
        self.merged = list(_ods_merged(archive, name)) if is_ods else page.merged_cell_ranges
        left = page.start[1] if page.start else 0
        self.cells: dict[int, dict[int, str]] = {}  # by line, and by column from 0
        rows: Any = page.iter_rows(preserve_errors=True) if page.start else ()
        for line, row in enumerate(rows, 1):
            cells = {k: _as_text(value) for k, value in enumerate(row, left) if value != ""}
            if any(cells.values()):
                self.cells[line] = cells
        self.columns = sorted({k for cells in self.cells.values() for k in cells if cells[k]})
        self.size = len(self.cells) * len(self.columns)

    def fill(self, grid: Grid) -> None:
        grid.unsaved_formulas, grid.column_numbers = self.formulas, [k + 1 for k in self.columns]
        for (top, left), (bottom, right) in self.merged:
            if text := self.cells.get(top + 1, {}).get(left):
                places = range(*(bisect_left(self.columns, k) for k in (left, right + 1)))
                for line in filter(self.cells.__contains__, range(top + 1, bottom + 2)):
                    self.cells[line][left] = text
                    grid.merged.setdefault(line, []).append(places)  # A title must stay one cell.
        grid.rows = (
            Row(n, [row.get(k, "") for k in self.columns]) for n, row in self.cells.items()
        )


def _xlsx_sheet(archive: ZipFile, name: str) -> str:
    """Its XML, unless it is too wide and long: calamine makes room for the empty cells too."""
    pages = fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    ids = [v for s in pages for k, v in s.items() if s.get("name") == name and k.endswith("}id")]
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.attrib["Target"] for link in links}
    xml = archive.read(posixpath.join("/xl", targets[ids[0]])[1:]).decode(errors="replace")
    last_lines = {cell[1]: cell[2] for cell in FILLED_CELL.finditer(xml)}  # by column: "AB"
    numbers = (sum(26**k * (ord(c) - 64) for k, c in enumerate(word[::-1])) for word in last_lines)
    check_shape(max(map(int, last_lines.values()), default=0), max(numbers, default=0))
    return xml


def _ods_merged(archive: ZipFile, name: str) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
    """The corners of each merged range, which calamine gives for Excel's formats only."""
    content, top = archive.read("content.xml"), 0
    pages = fromstring(content).iter(f"{ODS}table") if b"-spanned" in content else []
    for row in (r for p in pages if p.get(f"{ODS}name") == name for r in p.iter(f"{ODS}table-row")):
        left = 0
        for cell in row:
            down = max(1, int(cell.get(f"{ODS}number-rows-spanned", 1)))
            across = max(1, int(cell.get(f"{ODS}number-columns-spanned", 1)))
            if down * across > 1:
                yield (top, left), (top + down - 1, left + across - 1)
            left += int(cell.get(f"{ODS}number-columns-repeated", 1))
        top += int(row.get(f"{ODS}number-rows-repeated", 1))


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e18 else StoredFloat(value)
    if isinstance(value, calamine.CellError):
        return value.value
    return (
        str(value).upper() if isinstance(value, bool) else re.sub("\r\n?", "\n", str(value)).strip()
    )

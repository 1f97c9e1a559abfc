"""Which rows of a file are the table: its names and its body, without titles and notes.

The rules look at the first and last rows alone, so a large file is never held as rows.
"""

import re
from array import array
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise, repeat, takewhile, zip_longest
from statistics import mode

from .columns import DECORATED, are_numbers, is_number, is_word
from .remarks import Cure, TableError
from .rows import SAMPLE, Grid, Row, check_shape

YEAR = re.compile(r"(19|20)\d\d")
NOTE = re.compile(r"(sources?|notes?|quelle|fuente) ?:|©|#( |$)|\*+ ?[^\W\d]", re.IGNORECASE)
QUESTION_OR_UNIT = re.compile(r".+\?|[(\[]\D.*[)\]]|[$€£¥%]")


def names_on(line: int) -> Cure:
    return Cure(f"If the names are on line {line}", "header_line", [line])


def find_table(grid: Grid, header_line: int | None) -> tuple[Row, "array[int]", list[list[str]]]:
    """The names (on line 0 if there are none), the line of each row below, and the columns."""
    rest, head = iter(grid.rows), []
    for row in rest:
        head.append(row)
        first = head[-SAMPLE] if len(head) > SAMPLE else None
        if first and first.line > (header_line or 0) and not first.cells[0].startswith("#"):
            break
    if not head:
        _check_formulas(grid, 0, [])
        raise TableError(f"The {f'sheet {grid.sheet!r}' if grid.sheet else 'file'} is empty.")
    header = next((row for row in head if row.line == header_line), None)
    if header_line and not header:
        cure = Cure("To choose another line", "header_line", [row.line for row in head[:10]])
        raise TableError(f"The file has nothing on line {header_line!r}.", cure)
    header = header or _find_header(grid, _without_comments(head, grid.separator)[:SAMPLE])
    head = [row for row in head if row.line > header.line]
    if header_line is None and _is_data(header, head):
        text = f"Line {header.line} holds numbers, so it was read as data."
        grid.remark(f"{text} The columns were numbered.", names_on(header.line))
        header_line = 0
    if header_line == 0:
        header, head = Row(0, [""] * len(header.cells)), [header, *head]
    rest = _without_notes(grid, header, chain(head, rest))
    head = list(islice(rest, SAMPLE))
    if header.line:
        head = _without_descriptions(grid, head)
    has_row_names = bool(grid.separator) and _has_row_names(grid, header, head)
    names = Row(header.line, [""] * has_row_names + header.cells)
    lines, columns = _columns(grid, names, chain(head, rest))
    _check_formulas(grid, header.line, lines)
    if not lines:
        raise TableError(f"There are no rows below the column names on line {header.line}.")
    if has_row_names and all(map(str.isdigit, columns[0])):
        return header, lines, columns[1:]
    return names, lines, columns


def _has_number(row: Row) -> bool:
    return any(map(is_number, row.cells))


def _transposed(rows: list[Row]) -> list[tuple[str, ...]]:
    return list(zip_longest(*(row.cells for row in rows[:SAMPLE]), fillvalue=""))


def _left_out(rows: list[Row]) -> str:
    start = " ".join(rows[0].filled)[:40]
    if len(rows) == 1:
        return f"Line {rows[0].line}, which starts with {start!r}, was left out"
    return f"Lines {rows[0].line} to {rows[-1].line}, from {start!r} on, were left out"


def _without_comments(rows: list[Row], separator: str | None) -> list[Row]:
    """Lines at the top that start with # are comments, unless they are the names or the data."""
    count = len(list(takewhile(lambda row: row.cells[0].startswith("#"), rows)))
    if count in (0, len(rows)):
        return rows
    last, below = rows[count - 1], rows[count]
    is_hash = separator == " " and last.cells[0] == "#"
    if is_hash and len(last.cells) == len(below.cells) + 1 and _has_number(below):
        return [Row(last.line, last.cells[1:]), *rows[count:]]  # "# x y", as NumPy writes names
    if last.reach >= below.reach and len(last.cells) == len(below.cells):
        if not (is_hash or last.cells[0].startswith("# ")):
            return rows[next(k for k, r in enumerate(rows) if len(r.cells) == len(below.cells)) :]
        if _has_number(below) or not any(map(_has_number, rows[count:])):
            return rows[count - 1 :]
    return rows[count:]


def _without_titles(rows: list[Row]) -> list[Row]:
    """Cut at spaces, a title has many cells. An empty line or its width gives it away."""
    width = mode(len(row.cells) for row in reversed(rows))
    has_numbers = any(_has_number(row) for row in rows if len(row.cells) == width)
    for index, (above, row) in enumerate(pairwise(rows[:10]), start=1):
        if _has_number(row) and len(row.cells) == width:
            break
        is_set_off, is_wide = row.line > above.line + 1, len(above.cells) > width
        is_title = (
            (is_set_off or is_wide) if has_numbers else is_set_off and len(above.cells) != width
        )
        if is_title and not _has_number(row) and len(row.cells) in (width, width - 1):
            return rows[index:]
    return rows


def _find_header(grid: Grid, rows: list[Row]) -> Row:
    """Titles fill few cells. Of the wide rows above the first number, the fullest is the header."""
    rows = _without_titles(rows) if grid.separator == " " else rows
    width, edge = max(len(row.filled) for row in rows), max(row.reach for row in rows)
    # Names may be missing on the left, as over an index, so a row that ends at the edge counts.
    wide = [row for row in rows if len(row.filled) > width / 2 or row.reach == edge]
    above = list(takewhile(lambda row: not _has_number(row), wide))
    if not 0 < len(above) < len(wide):
        return wide[0]
    header = max(above, key=lambda row: sum(map(is_word, row.cells)))
    if header is not wide[0]:
        text = f"Line {header.line} was taken for the column names, and all above it for titles."
        grid.remark(text, names_on(wide[0].line))
    return header


def _is_data(header: Row, body: list[Row]) -> bool:
    """Names are words, or years, where the columns have numbers."""
    numeric = [
        (name, cells)
        for name, cells in zip(header.cells, _transposed(body), strict=False)
        if sum(map(is_number, cells)) >= max(1, sum(map(is_word, cells)))
    ]
    numbers = [(name, cells) for name, cells in numeric if is_number(name)]
    is_one_year = len(numbers) == 1 and all(map(YEAR.fullmatch, numbers[0][1]))
    are_values = is_one_year or not all(YEAR.fullmatch(name) for name, _ in numbers)
    return are_values and not any(is_word(name) for name, _ in numeric)


def _without_notes(grid: Grid, header: Row, rows: Iterable[Row]) -> Iterator[Row]:
    """Notes are text below the table, set off by an empty line or by how they begin."""
    held: deque[Row] = deque()
    for row in rows:
        held.append(row)
        if len(held) > SAMPLE:
            yield held.popleft()
    tail, start = list(held), len(held)
    for index in range(len(tail) - 1, 0, -1) if (header.reach or len(header.cells)) > 1 else []:
        row, above = tail[index], [other.line for other in tail[max(0, index - 2) : index]]
        text, fits = row.filled[0], len(row.cells) == len(tail[0].cells)
        is_set_off = row.line - above[-1] > max(1, above[-1] - above[0])
        could_be_data = fits and len(row.filled) > 1
        is_marked = NOTE.match(text) and (is_set_off or not could_be_data)
        if not is_marked and (could_be_data or not is_word(text)):
            break
        is_prose = not _has_number(row) and (not fits or " " in text)
        if is_marked or (is_set_off and is_prose) or (len(row.cells) == 1 and text.count(" ") > 1):
            start = index
    if tail[start:]:
        grid.remark(f"{_left_out(tail[start:])} as a note below the table.")
    yield from tail[:start]


def _without_descriptions(grid: Grid, body: list[Row]) -> list[Row]:
    """Under the names may come a rule, units, or a survey tool's questions and codes."""
    top = list(takewhile(lambda row: not _has_number(row), body[: min(3, len(body) - 1)]))
    numeric = list(map(are_numbers, _transposed(body[len(top) :])))

    def describes(row: Row) -> bool:
        cells = [cell for cell, is_numeric in zip(row.cells, numeric, strict=False) if is_numeric]
        words = [cell for cell in cells if is_word(cell) and not DECORATED.fullmatch(cell)]
        rest = "".join(cell for cell in row.cells if cell not in words)
        if re.fullmatch("[-–—:+ ]*", rest) and (any(cells) or "---" in rest):
            return True  # nothing but units and dashes
        return len(set(words)) > 1 or any(map(QUESTION_OR_UNIT.fullmatch, words))

    codes = [count for count, row in enumerate(top, 1) if row.filled[0].startswith('{"ImportId"')]
    count = codes[-1] if codes else len(list(takewhile(describes, top)))
    if count:
        text = f"{_left_out(body[:count])} as a description of the columns."
        grid.remark(text, names_on(body[0].line))
    return body[count:]


def _has_row_names(grid: Grid, header: Row, body: list[Row]) -> bool:
    """R starts every row with a name of its own, and writes nothing above those."""
    names = [row.cells[0] for row in body if len(row.cells) == len(header.cells) + 1]
    if not header.cells[0] or len(set(names)) < max(2, len(body)):
        return False
    whole = [all(cell.lstrip("-").isdigit() for cell in cells) for cells in _transposed(body)]
    has_decimal_comma = grid.separator == "," and any(map(all, pairwise(whole)))  # adds a cell too
    if has_decimal_comma or not any(row.cells[-1] for row in body):
        return False
    if names != [str(number) for number in range(1, len(names) + 1)]:
        text = f"Every row has one cell more than line {header.line} has names."
        grid.remark(f"{text} The first cell of each was taken for the row's name.")
    return True


def _columns(grid: Grid, header: Row, body: Iterator[Row]) -> tuple["array[int]", list[list[str]]]:
    lines, width, named = array("I"), len(header.cells), header.reach
    columns: list[list[str]] = [[] for _ in range(width)]
    for row in body:
        cells, named = row.cells, named or row.reach
        if cells == header.cells or len(cells) < named or any(cells[width:]):
            raise _misfit(grid, header, [row, *islice(body, 5)], is_first=not lines)
        for places in grid.merged.get(row.line, ()):
            cells[places.start : places.stop] = [cells[places.start]] * len(places)
        for column, cell in zip(columns, chain(cells, repeat("")), strict=False):
            column.append(cell)
        lines.append(row.line)
        check_shape(len(lines), width)
    return lines, columns


def _misfit(grid: Grid, header: Row, rows: list[Row], *, is_first: bool) -> TableError:
    for line in (row.line for row in rows if row.cells == header.cells):
        return TableError(
            f"Line {line} repeats the column names of line {header.line}, as if a second table "
            "began. Delete that line and any title above it, or split the file in two."
        )
    row, advice = rows[0], "look for a separator too many or too few"
    if grid.separator == " ":
        advice = "put quotes around a cell with a space in it, and NA in an empty one"
    return TableError(
        f"Line {row.line}, which starts with {row.cells[0][:40]!r}, has {len(row.cells)} cell(s), "
        f"and the first row has {len(header.cells)}. Delete it if it is a note, or {advice}.",
        names_on(row.line) if is_first and not _has_number(row) else None,
    )


def _check_formulas(grid: Grid, header_line: int, lines: Sequence[int]) -> None:
    if unsaved := {line for line in grid.unsaved_formulas if line >= header_line}:
        text = (
            f"The sheet's formulas, such as {grid.unsaved_formulas[min(unsaved)]}, have no saved "
            "values. Open the file in Excel or LibreOffice and save it, which calculates them."
        )
        if not lines or not unsaved.isdisjoint([header_line, *lines]):
            raise TableError(text)
        grid.remark(f"{text} Rows that hold only formulas were left out.")

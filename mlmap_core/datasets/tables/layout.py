"""Which rows of a file are the table: its names and its body, without titles and notes."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile, zip_longest
from typing import NamedTuple

from .columns import DECORATED, is_number, is_word
from .remarks import Cure, Remark, TableError
from .rows import Grid, Row

SAMPLE = 200  # rows that are enough to see what a table is like
YEAR = re.compile(r"(19|20)\d\d")
SUMMARY = re.compile(r"(grand )?(totals?|sum|summe|gesamt|mean|average):?", re.IGNORECASE)
NOTE = re.compile(r"(sources?|notes?|quelle|fuente) ?:|©|#( |$)|\*+ ?[^\W\d]", re.IGNORECASE)
RULE = re.compile(r"[-:+ ]+")
QUESTION_OR_UNIT = re.compile(r".+\?|[(\[]\D.*[)\]]")


class Layout(NamedTuple):
    header: Row  # on line 0, with empty cells, if the file has no names
    body: list[Row]


def find_layout(grid: Grid, header_line: int | None) -> Layout:
    """Adds to the grid's remarks whatever it leaves out below the names, or is unsure of."""
    rows, remarks = grid.rows, grid.remarks
    if not rows:
        _check_formulas(grid, 0, [])
        raise TableError(
            f"The sheet {grid.sheet!r} is empty." if grid.sheet else "The file is empty."
        )
    if header_line:
        header = _row_on(header_line, rows)
    else:
        rows = _without_comments(rows, grid.separator)
        header = _find_header(_without_titles(rows) if grid.separator == " " else rows, remarks)
    body = [row for row in rows if row.line > header.line]
    if header_line == 0 or (header_line is None and _is_data(header, body)):
        if header_line is None:
            text = (
                f"Line {header.line} holds numbers where the column names should be, so it was "
                "read as data, and the columns were numbered."
            )
            remarks.append(
                Remark(text, Cure("If these are the names", "header_line", [header.line]))
            )
        header, body = Row(0, [""] * len(header.cells)), [header, *body]

    body = _without_notes(header, body, remarks)
    _check_formulas(grid, header.line, body)
    if not body:
        raise TableError(f"There are no rows below the column names on line {header.line}.")
    _check_for_second_table(header, body)
    if header.line:
        body = _without_descriptions(body, remarks)
    if grid.separator:
        header, body = _with_row_names_settled(header, body, grid)
        _check_widths(header, body, grid.separator)
    for row, first, last in grid.merged_across:
        if row.line > header.line and row.filled > 1:
            row.cells[first : last + 1] = [row.cells[first]] * (last + 1 - first)
    if SUMMARY.fullmatch(body[-1].start):
        text = f"Line {body[-1].line} starts with {body[-1].start!r}, and was read as data."
        remarks.append(
            Remark(f"{text} If it sums up the other rows, delete it before you fit a model.")
        )
    return Layout(header, body)


def _has_number(row: Row) -> bool:
    return any(map(is_number, row.cells))


def _sample_columns(rows: list[Row]) -> list[tuple[str, ...]]:
    return list(zip_longest(*(row.cells for row in rows[:SAMPLE]), fillvalue=""))


def _usual_width(rows: list[Row]) -> int:
    return Counter(len(row.cells) for row in reversed(rows[:SAMPLE])).most_common(1)[0][0]


def _left_out(rows: Sequence[Row], kind: str) -> str:
    first = rows[0]
    start = " ".join(filter(None, first.cells))[:40]
    if len(rows) == 1:
        return f"Line {first.line}, which starts with {start!r}, was left out as {kind}."
    return f"Lines {first.line} to {rows[-1].line}, from {start!r} on, were left out as {kind}."


def _row_on(line: int, rows: list[Row]) -> Row:
    if named := [row for row in rows if row.line == line]:
        return named[0]
    raise TableError(
        f"The names should be on line {line!r}, but the file has nothing on that line.",
        Cure("To choose another line", "header_line", [row.line for row in rows[:10]]),
    )


def _without_comments(rows: list[Row], separator: str | None) -> list[Row]:
    """Lines at the top that start with # are comments, unless they are the names or the data."""
    count = sum(1 for _ in takewhile(lambda row: row.cells[0].startswith("#"), rows))
    if count in (0, len(rows)):
        return rows
    last, below = rows[count - 1], rows[count]
    if separator == " " and last.cells[0] == "#" and len(last.cells) == len(below.cells) + 1:
        if _has_number(below):  # "# x y", as NumPy writes its names
            del last.cells[0]
            return rows[count - 1 :]
    elif last.last_filled >= below.last_filled and len(last.cells) == len(below.cells):
        if not (last.cells[0].startswith("# ") or (separator == " " and last.cells[0] == "#")):
            top = next(k for k, row in enumerate(rows) if len(row.cells) == len(below.cells))
            return rows[top:]
        if _has_number(below) or not any(map(_has_number, rows[count : count + SAMPLE])):
            return rows[count - 1 :]
    return rows[count:]


def _without_titles(rows: list[Row]) -> list[Row]:
    """Cut at spaces, a title has many cells. An empty line or its width gives it away."""
    width = _usual_width(rows)
    has_numbers = any(_has_number(row) for row in rows[:SAMPLE] if len(row.cells) == width)
    for index, (above, row) in enumerate(pairwise(rows[:10]), start=1):
        if _has_number(row) and len(row.cells) == width:
            break
        if _has_number(row) or len(row.cells) not in (width, width - 1):
            continue
        is_set_off = row.line > above.line + 1
        if has_numbers and (is_set_off or len(above.cells) > width):
            return rows[index:]
        if is_set_off and len(above.cells) != width:
            return rows[index:]
    return rows


def _find_header(rows: list[Row], remarks: list[Remark]) -> Row:
    """Titles fill few cells. Of the wide rows above the first number, the fullest is the header."""
    width = max(row.filled for row in rows[:SAMPLE])
    # Names may be missing on the left, as over an index, so a row that ends at the edge counts.
    edge = max(row.last_filled for row in rows[:SAMPLE])
    wide = [row for row in rows[:SAMPLE] if row.filled > width / 2 or row.last_filled == edge]
    above = list(takewhile(lambda row: not _has_number(row), wide))
    if not 0 < len(above) < len(wide):
        return wide[0]
    header = max(above, key=lambda row: sum(map(is_word, row.cells)))
    if header is not wide[0]:
        line = wide[0].line
        text = f"Line {header.line} was taken for the column names, and all above it for titles."
        remarks.append(
            Remark(text, Cure(f"If the names are on line {line}", "header_line", [line]))
        )
    return header


def _is_data(header: Row, body: list[Row]) -> bool:
    """Names are words, or years, where the columns have numbers."""
    over_numbers = [
        (name, cells)
        for name, cells in zip(header.cells, _sample_columns(body), strict=False)
        if sum(map(is_number, cells)) >= max(1, sum(map(is_word, cells)))
    ]
    if any(is_word(name) for name, _ in over_numbers):
        return False
    numbers = [(name, cells) for name, cells in over_numbers if is_number(name)]
    if not all(YEAR.fullmatch(name) for name, _ in numbers):
        return True
    return len(numbers) == 1 and all(map(YEAR.fullmatch, numbers[0][1]))


def _without_notes(header: Row, body: list[Row], remarks: list[Remark]) -> list[Row]:
    """Notes are text below the table, set off by an empty line or by how they begin."""
    width = header.last_filled if header.line else len(header.cells)
    if width < 2:
        return body
    start = len(body)
    for index in range(len(body) - 1, max(0, len(body) - SAMPLE), -1):
        row = body[index]
        fits = len(row.cells) == len(body[0].cells)
        above = [other.line for other in body[max(0, index - 2) : index]]
        is_set_off = row.line - above[-1] > max(1, above[-1] - above[0])
        could_be_data = fits and row.filled > 1
        is_marked = NOTE.match(row.start) and (is_set_off or not could_be_data)
        if not is_marked and (could_be_data or not is_word(row.start)):
            break
        is_prose = not _has_number(row) and (not fits or " " in row.start)
        is_sentence = len(row.cells) == 1 and row.start.count(" ") > 1
        if is_marked or is_sentence or (is_set_off and is_prose):
            start = index
    if start < len(body):
        remarks.append(Remark(_left_out(body[start:], "a note below the table")))
    return body[:start]


def _without_descriptions(body: list[Row], remarks: list[Remark]) -> list[Row]:
    """Under the names may come a rule, units, or a survey tool's questions and codes."""
    top = list(takewhile(lambda row: not _has_number(row), body[: min(3, len(body) - 1)]))
    numeric = [
        any(map(is_number, cells)) and not any(map(is_word, cells))
        for cells in (_sample_columns(body[len(top) :]) if top else [])
    ]

    def describes(row: Row) -> bool:
        cells = [cell for cell, is_numeric in zip(row.cells, numeric, strict=False) if is_numeric]
        words = [cell for cell in cells if is_word(cell) and not DECORATED.fullmatch(cell)]
        if RULE.fullmatch("".join(row.cells)) and any("---" in cell for cell in row.cells):
            return True
        is_absentee = len(set(words)) == 1 and row.filled > len(words)  # Ann, absent, absent
        return (len(words) > 1 and not is_absentee) or any(map(QUESTION_OR_UNIT.fullmatch, words))

    codes = [count for count, row in enumerate(top, 1) if row.start.startswith('{"ImportId"')]
    count = codes[-1] if codes else sum(1 for _ in takewhile(describes, top))
    if count:
        text = _left_out(body[:count], "a description of the columns")
        line = body[0].line
        remarks.append(
            Remark(text, Cure(f"If the names are on line {line}", "header_line", [line]))
        )
    return body[count:]


def _with_row_names_settled(header: Row, body: list[Row], grid: Grid) -> Layout:
    """R starts every row with a name of its own, and writes nothing above those."""
    width = len(header.cells) + 1
    if not header.cells[0] or any(len(row.cells) != width for row in body):
        return Layout(header, body)
    names = [row.cells[0] for row in body]
    if len(set(names)) < max(2, len(names)) or not any(row.cells[-1] for row in body):
        return Layout(header, body)
    if grid.separator == ",":  # A decimal comma in every row adds a cell as well.
        whole = [all(cell.lstrip("-").isdigit() for cell in c) for c in _sample_columns(body)]
        if any(left and right for left, right in pairwise(whole)):
            return Layout(header, body)
    if names != [str(number) for number in range(1, len(names) + 1)]:
        text = f"Every row has one cell more than line {header.line} has names."
        grid.remarks.append(Remark(f"{text} The first cell of each was taken for the row's name."))
    if all(map(str.isdigit, names)):
        return Layout(header, [Row(row.line, row.cells[1:]) for row in body])
    return Layout(Row(header.line, ["", *header.cells]), body)


def _check_formulas(grid: Grid, header_line: int, body: list[Row]) -> None:
    unsaved = {line: cell for line, cell in grid.unsaved_formulas.items() if line >= header_line}
    if not unsaved:
        return
    text = (
        f"The formulas in the sheet {grid.sheet!r}, such as {unsaved[min(unsaved)]}, have no saved "
        "values. Open the file in Excel or LibreOffice and save it, which calculates them."
    )
    if not body or header_line in unsaved or any(row.line in unsaved for row in body):
        raise TableError(text)
    grid.remarks.append(Remark(f"{text} Rows that hold only formulas were left out."))


def _check_for_second_table(header: Row, body: list[Row]) -> None:
    for row in body:
        if row.cells == header.cells:
            raise TableError(
                f"Line {row.line} repeats the column names of line {header.line}, as if a second "
                "table began. Delete that line and any title above it, or split the file in two."
            )


def _check_widths(header: Row, body: list[Row], separator: str) -> None:
    """In a text file, a separator too many or too few moves cells into the wrong column."""
    named = header.last_filled if header.line else body[0].last_filled
    for row in body:
        if len(row.cells) >= named and not any(row.cells[len(header.cells) :]):
            continue
        if header.line:
            expected = f"line {header.line} names {named} column(s)"
        else:
            expected = f"line {body[0].line} has {named}"
        advice = "look for a separator too many or too few"
        if separator == " ":
            advice = "put quotes around a cell with a space in it, and NA in an empty one"
        is_names = row is body[0] and len(row.cells) == _usual_width(body) and not _has_number(row)
        raise TableError(
            f"Line {row.line}, which starts with {row.cells[0][:40]!r}, has {len(row.cells)} "
            f"cell(s), but {expected}. Delete it if it is a note; otherwise {advice}.",
            Cure("If it holds the names", "header_line", [row.line]) if is_names else None,
        )

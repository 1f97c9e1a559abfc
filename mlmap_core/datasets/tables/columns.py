"""The last step in reading a table: from a column of text cells to numbers or labels."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from .remarks import Cure, TableError
from .rows import StoredFloat

MISSING = re.compile(r"|n/?a|#n/a|<na>|nan|null|\?+|\*{2,}", re.IGNORECASE)
# Among labels these may mean something: a blood group is + or -, and a pet may be "none".
NO_NUMBER = re.compile(r"[-–—.*]+|none|missing|n\.a\.?|#[a-z/0]+[!?]", re.IGNORECASE)
GROUPING = "'’ \xa0\u202f\u2009"


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{thousands}{GROUPING}]\d{{3}})+)"
    digits = rf"(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    sign = r"(?:[-+−]?(?:[$€£][ \xa0]?)?|[$€£]-)"
    return re.compile(rf"{sign}{digits}(?:[ \xa0\u202f]?[$€£%])?|[-+]?[iI]nf")


NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
DECORATED = re.compile(r"\W{0,3}(\d[\d.,]*)\D{0,12}")  # 12 kg, <5, ¥300, (2.5)


def is_number(cell: str) -> bool:
    return bool(NUMBER["."].fullmatch(cell) or NUMBER[","].fullmatch(cell))


def is_word(cell: str) -> bool:
    return not (is_number(cell) or MISSING.fullmatch(cell) or NO_NUMBER.fullmatch(cell))


def _needs_point(number: str) -> bool:
    return isinstance(number, StoredFloat) or not NUMBER[","].fullmatch(number)


def are_measurements(distinct: Collection[str]) -> bool:
    """Are most of these values numbers, perhaps with a unit, and too many to be labels?"""
    matches = map(DECORATED.fullmatch, distinct)
    count = sum(is_number(match[1]) for match in matches if match)
    return count > max(10, len(distinct) / 2)


class Column:
    """The cells under one name, and which decimal marks would make numbers of them all."""

    def __init__(
        self,
        name: str,
        cells: Sequence[str],
        lines: Sequence[int],
        missing: Collection[str | float] = (),
        keep: Collection[str | float] = (),
    ) -> None:
        self.name, self.cells, self.lines = name, cells, lines
        self.codes = {value for value in missing if not isinstance(value, str)}
        distinct = dict.fromkeys(cells)
        declared = distinct.keys() & {str(value).strip() for value in missing}
        for cell in declared:
            del distinct[cell]
        with_points = list(filter(NUMBER["."].fullmatch, distinct))
        others = distinct.keys() - with_points
        with_commas = sorted(filter(NUMBER[","].fullmatch, others))
        others.difference_update(with_commas)
        self.numbers = with_points + with_commas
        self.words = {cell for cell in others if is_word(cell)}
        self.missing = {cell for cell in others if MISSING.fullmatch(cell)}
        self.is_numeric = not self.words and bool(self.numbers)
        if not self.is_numeric:
            stars = {cell for cell in others if set(cell) == {"*"}}
            ratings = stars if len(stars) > 1 else set()
            self.missing -= ratings | set(keep)
            self.is_numeric = not self.numbers and others == self.missing
        self.missing |= declared
        self.marks = set() if with_commas else {"."}
        self.sure_point = next(filter(_needs_point, with_points), None)
        if self.sure_point is None:
            self.marks.add(",")

    @property
    def is_mostly_numeric(self) -> bool:
        if not self.words or not self.numbers:
            return bool(self.numbers)
        word_count = sum(cell in self.words for cell in self.cells)
        return word_count <= sum(map(is_number, self.cells))

    def doubt(self) -> str | None:
        """Why the column may not have been read as its author meant, if there is a reason."""
        if self.is_numeric:
            percent = next((cell for cell in self.numbers if cell.endswith("%")), None)
            bare = (cell for cell in self.numbers if "%" not in cell and cell.strip("0.,"))
            if percent and (plain := next(bare, None)):
                return (
                    f"The column {self.name!r} mixes {self.locate(percent)}, which was divided by "
                    f"100, with {self.locate(plain)}, which was not. Use % throughout, or nowhere."
                )
        elif self.is_mostly_numeric or are_measurements([*self.numbers, *self.words]):
            word = next(cell for cell in self.cells if cell in self.words)
            return (
                f"The column {self.name!r} looks like numbers, but was read as text because of "
                f"{self.locate(word)}. If it should be numbers, correct or empty such cells."
            )
        return None

    def locate(self, cell: str) -> str:
        return f"{cell!r} on line {self.lines[self.cells.index(cell)]}"

    def missing_marks(self, values: pd.Series) -> dict[str, int]:
        """The cells that became missing in `values`, as they were typed, and how many of each."""
        return dict(Counter(self.cells[row] for row in np.flatnonzero(values.isna()).tolist()))

    def as_labels(self) -> pd.Series:
        return pd.Series([np.nan if cell in self.missing else cell for cell in self.cells])

    def as_numbers(self, file_mark: str | None, *, trust_points: bool) -> pd.Series:
        """Convert the cells. `file_mark` settles a number such as 1,234 that reads both ways."""
        mark = self._decimal_mark(file_mark, trust_points)
        spelling = str.maketrans(
            {",": None, ".": None, mark: ".", "−": "-"} | dict.fromkeys("$€£" + GROUPING)
        )
        text = "|".join(self.numbers).translate(spelling)
        is_whole = not re.search(r"[^-+|\d]|\d{19}", text)
        convert = int if is_whole else _percentage if "%" in text else float
        values = dict(zip(self.numbers, map(convert, text.split("|")), strict=False))
        if self.codes:  # -999 may be spelled -999.0 or −999
            values = {cell: value for cell, value in values.items() if value not in self.codes}
        return pd.Series([values.get(cell, np.nan) for cell in self.cells])

    def _decimal_mark(self, file_mark: str | None, trust_points: bool) -> str:
        if len(self.marks) == 1:
            return next(iter(self.marks))
        if self.sure_point:
            comma = next(cell for cell in self.numbers if not NUMBER["."].fullmatch(cell))
            raise TableError(
                f"The column {self.name!r} mixes decimal marks: {self.locate(self.sure_point)} and "
                f"{self.locate(comma)}. Use one of them throughout."
            )
        doubtful = [cell for cell in self.numbers if "," in cell or "." in cell]
        if not doubtful or (trust_points and not any("," in cell for cell in doubtful)):
            return "."
        if file_mark is None:
            raise TableError(
                f"In the column {self.name!r}, {self.locate(doubtful[0])} could have a decimal "
                "mark or a thousands separator.",
                Cure("To name the decimal mark", "decimal", [",", "."]),
            )
        return file_mark


def _percentage(number: str) -> float:
    return float(number[:-1]) / 100 if number.endswith("%") else float(number)

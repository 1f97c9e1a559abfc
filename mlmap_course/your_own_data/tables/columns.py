"""The last step in reading a table: from a column of text cells to numbers or labels."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from .remarks import Cure, TableError

MISSING = re.compile(r"|n/?a|#n/a|<na>|nan|null|\?+|\*{2,}", re.IGNORECASE)
# Among labels these may mean something: a blood group is + or -, and a pet may be "none".
NO_NUMBER = re.compile(r"[-–—.*]+|none|missing|n\.a\.?|#[a-z/0]+[!?]", re.IGNORECASE)
DECORATED = re.compile(r"\W{0,3}(\d[\d.,]*)\D{0,12}")  # 12 kg, <5, ¥300, (2.5)
GROUPING = "'’ \xa0\u202f\u2009"


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{thousands}{GROUPING}]\d{{3}})+)"
    digits = rf"(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    sign = r"(?:[-+−]?(?:[$€£][ \xa0]?)?|[$€£]-)"
    return re.compile(rf"{sign}{digits}(?:[ \xa0\u202f]?[$€£%])?|[-+]?[iI]nf")


WITH_POINT, WITH_COMMA = _number_pattern(".", ",").fullmatch, _number_pattern(",", ".").fullmatch


class StoredFloat(str):
    """A workbook's number, as text. Its point is a decimal point in any language."""


def is_number(cell: str) -> bool:
    return bool(WITH_POINT(cell) or WITH_COMMA(cell))


def is_word(cell: str) -> bool:
    return not (is_number(cell) or MISSING.fullmatch(cell) or NO_NUMBER.fullmatch(cell))


def are_numbers(cells: Collection[str]) -> bool:
    return any(map(is_number, cells)) and not any(map(is_word, cells))


def are_measurements(distinct: Collection[str]) -> bool:
    """Are most of these values numbers, perhaps with a unit, and too many to be labels?"""
    count = sum(is_number(match[1]) for match in map(DECORATED.fullmatch, distinct) if match)
    return count > max(10, len(distinct) / 2)


def spelled_code(cells: Collection[str], *, are_text: bool) -> str | None:
    """A cell that is no mere number: 007, or, in cells stored as text, 1.10 beside 1.1."""
    texts = {cell for cell in cells if type(cell) is str and "." in cell} if are_text else set()
    twins = (cell for cell in cells if cell in texts and cell[-1] == "0" and cell[:-1] in texts)
    return next(filter(re.compile(r"0\d+").fullmatch, cells), None) or next(twins, None)


def _first(pattern: str, cells: Iterable[str]) -> str | None:
    return next(filter(re.compile(pattern).search, cells), None)


class Column:
    """The cells under one name, and which decimal marks would make numbers of them all."""

    def __init__(
        self,
        name: str,
        cells: list[str],
        lines: Sequence[int],
        missing: Collection[str | float],
        keep: Collection[str | float],
        in_sheet: bool,
    ) -> None:
        self.name, self.cells, self.lines = name, cells, lines
        self.missing_numbers = [value for value in missing if not isinstance(value, str)]
        declared = {str(value).strip() for value in missing}.intersection(cells if missing else ())
        self.numbers, others = [], set()
        for cell in dict.fromkeys(cells):
            if is_number(cell) and cell not in declared:
                self.numbers.append(cell)
            elif cell not in declared:
                others.add(cell)
        self.words = set(filter(is_word, others))
        self.code = spelled_code(self.numbers, are_text=in_sheet)
        self.is_numeric = bool(self.numbers) and not self.words and not self.code
        self.missing = others if self.is_numeric else set(filter(MISSING.fullmatch, others))
        if not self.is_numeric:
            stars = {cell for cell in others if set(cell) == {"*"}}  # ratings, if there are several
            self.missing.difference_update(keep, stars if len(stars) > 1 else ())
            self.is_numeric = not self.numbers and others == self.missing
        self.missing |= declared
        points = (c for c in self.numbers if isinstance(c, StoredFloat) or not WITH_COMMA(c))
        commas = (cell for cell in self.numbers if "," in cell and not WITH_POINT(cell))
        proofs = {".": next(points, None), ",": next(commas, None)}
        self.marks = {mark: cell for mark, cell in proofs.items() if cell}  # each with its proof

    @property
    def is_mostly_numeric(self) -> bool:
        words = sum(map(self.words.__contains__, self.cells)) if self.words else 0
        return bool(self.numbers) and (not words or words <= sum(map(is_number, self.cells)))

    def locate(self, cell: str) -> str:
        return f"{cell!r} on line {self.lines[self.cells.index(cell)]}"

    def doubt(self) -> str | None:
        """Why the column may not be what its author meant, worded to follow its name."""
        if self.code and not self.words:
            return f"has codes such as {self.locate(self.code)}, and was kept as text."
        if self.words and (
            self.is_mostly_numeric or are_measurements([*self.numbers, *self.words])
        ):
            word = self.locate(next(cell for cell in self.cells if cell in self.words))
            advice = "If it should be numbers, correct or empty such cells."
            return f"looks like numbers, but was read as text because of {word}. {advice}"
        if not self.is_numeric or not _first("[%$€£]", self.numbers):
            return None
        share, bare = _first("%", self.numbers), _first("^[^%]*[1-9][^%]*$", self.numbers)
        if share and bare:
            divided = f"{self.locate(share)}, which was divided by 100"
            return f"mixes {divided}, with {self.locate(bare)}, which was not."
        prices = [
            self.locate(cell) for sign in "$€£" if (cell := _first(f"[{sign}]", self.numbers))
        ]
        return f"mixes currencies, unconverted: {' and '.join(prices)}." if prices[1:] else None

    def values(self, file_mark: str | None, *, trust_points: bool) -> pd.Series:
        """`file_mark` settles a number such as 1,234 that reads both ways."""
        if not self.is_numeric:
            return pd.Series([np.nan if cell in self.missing else cell for cell in self.cells])
        if len(self.marks) > 1:
            both = " and ".join(map(self.locate, self.marks.values()))
            raise TableError(f"The column {self.name!r} mixes decimal marks: {both}. Use only one.")
        doubtful = None if self.marks else _first("," if trust_points else "[.,]", self.numbers)
        if doubtful and not file_mark:
            text = f"{self.locate(doubtful)} could have a decimal mark or a thousands separator."
            cure = Cure("To name the decimal mark", "decimal", [",", "."])
            raise TableError(f"In the column {self.name!r}, {text}", cure)
        mark = file_mark if doubtful and file_mark else next(iter(self.marks), ".")
        spelling = str.maketrans(dict.fromkeys(".,$€£%" + GROUPING) | {mark: ".", "−": "-"})
        is_whole = not self.missing and not _first(rf"[{mark}%eEf]|(\d\D?){{19}}", self.numbers)

        @lru_cache(10_000)
        def convert(cell: str) -> float:
            if cell in self.missing:
                return np.nan
            text = cell.translate(spelling)
            return int(text) if is_whole else float(text) / (100 if "%" in cell else 1)

        numbers = np.fromiter(map(convert, self.cells), int if is_whole else float, len(self.cells))
        values = pd.Series(numbers, copy=False)
        return values.mask(values.isin(self.missing_numbers)) if self.missing_numbers else values

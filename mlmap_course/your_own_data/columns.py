"""What each column of a user's table holds, and what it can be used for."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_bool_dtype, is_complex_dtype, is_numeric_dtype

from mlmap_course.shared.wording import count

from .tables.columns import are_measurements, is_number, spelled_code
from .tables.missing import likely_codes
from .wording import quoted

MAX_CLASSES = 10
MAX_CATEGORIES = 30
ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|no\.?|nr\.?|#)|id[\W_].*|.*[\W_]number|index|row|column 1|unnamed: 0"
    r"|student|subject|participant|respondent)|.*[a-z]I[Dd]"
)


@dataclass(frozen=True, eq=False)
class Variable:
    """One column, as finite numbers or as labels with one spelling each."""

    name: str
    raw: pd.Series
    marks: Mapping[str, int] = field(default_factory=dict)  # cells that were read as missing
    genuine: Sequence[Any] = ()  # values that look like codes for missing, and are not
    ignored: Sequence[Any] = ()  # values to take as missing

    @property
    def is_numeric(self) -> bool:
        kind = self.raw.dtype
        return is_numeric_dtype(kind) and not is_bool_dtype(kind) and not is_complex_dtype(kind)

    @cached_property
    def is_plain(self) -> bool:
        """Are these NumPy's 64-bit numbers or Python's strings, which need no conversion?"""
        if self.is_numeric:
            return self.raw.dtype in (np.float64, np.int64)
        return infer_dtype(self.raw) == "string"

    @cached_property
    def text(self) -> pd.Series:
        return self.raw.astype(object).map(str, na_action="ignore").astype(object)

    @cached_property
    def respellings(self) -> dict[str, str]:
        """Labels that differ only in case or spacing take the spelling that is most common."""
        chosen: dict[str, str] = {}
        changes = {}
        for label in most_common_first(self.text):
            tidy = " ".join(label.split())
            key = unicodedata.normalize("NFC", tidy).casefold()  # é can be stored in two ways
            if tidy and chosen.setdefault(key, tidy) != label:
                changes[label] = chosen[key]
        return changes

    @cached_property
    def blanks(self) -> list[Any]:
        """Values that count as missing, though pandas does not think so."""
        if self.is_numeric:
            return [v for v in (np.inf, -np.inf, *self.ignored) if self.raw.isin([v]).any()]
        return [v for v in self.text.dropna().unique() if not v.strip() or v in self.ignored]

    @cached_property
    def codes(self) -> list[Any]:
        """Values such as −999 or a dash, which may stand for missing."""
        found = likely_codes(self.values if self.is_numeric else self.text)
        return [code for code in found if code not in (*self.genuine, *self.ignored)]

    @cached_property
    def as_two_labels(self) -> "Variable | None":
        """The column without its codes for missing, if two labels such as yes and no remain."""
        if self.is_numeric or not self.codes:
            return None
        cleaned = replace(self, ignored=self.codes)
        return cleaned if cleaned.distinct == 2 else None

    def rows_with(self, value: Any) -> int:
        return int((self.raw if self.is_numeric else self.text).isin([value]).sum())

    @cached_property
    def values(self) -> pd.Series:
        values = self.raw.astype(float) if self.is_numeric else self.text
        values = values.mask(values.isin(self.blanks))
        if self.is_numeric or not self.respellings:
            return values
        return values.map(lambda label: self.respellings.get(label, label))

    @cached_property
    def distinct(self) -> int:
        return self.values.nunique()

    @cached_property
    def is_whole(self) -> bool:
        return self.is_numeric and bool((self.values.dropna() % 1 == 0).all())

    @cached_property
    def is_count(self) -> bool:
        return self.is_whole and bool(self.values.min() >= 0)

    @property
    def is_id(self) -> bool:
        """Measurements seldom repeat either, so a column of numbers must be named like an ID."""
        if self.is_numeric and not (self.is_whole and ID_NAME.fullmatch(self.name.strip())):
            return False
        return self.distinct > max(0.8 * self.values.count(), 2)

    @property
    def holds_dates(self) -> bool:
        if self.is_numeric:
            return False
        first = self.values.dropna()[:20]
        dates = pd.to_datetime(first, format="mixed", errors="coerce", utc=True)
        return bool(dates.notna().all() and first.str.contains(r"\d\D+\d").all())

    @cached_property
    def stray_word(self) -> str | None:
        """In a column of text that is mostly numbers, the first value that is not one."""
        if self.is_numeric or self.distinct <= MAX_CLASSES:
            return None
        labels = list(self.values.dropna().unique())
        words = (label for label in labels if not is_number(label))
        # Codes such as 007 are text on purpose.
        otherwise = None if spelled_code(labels, are_text=True) else ""
        return next(words, otherwise) if are_measurements(labels) else None

    @cached_property
    def flaw(self) -> str | None:
        """Why this column cannot be a feature, worded to follow its name."""
        if self.distinct < 2:
            return "has the same value in every row" if self.distinct else "is empty"
        if self.is_numeric and not 1e-100 < self.values.abs().max() < 1e100:
            return "has numbers too large or too small to square, so change its unit"
        if self.stray_word is not None:
            cause = f"values such as {quoted(self.stray_word)}" if self.stray_word else "its dtype"
            return f"looks like numbers, but is text because of {cause}"
        has_many_labels = not self.is_numeric and self.distinct > MAX_CATEGORIES
        if (self.is_id or has_many_labels) and self.holds_dates:
            return (
                "holds dates or times. To use them, make a number of each, such as an age in days"
            )
        if self.is_id:
            return (
                f"looks like an ID, with {self.distinct:,} different values in "
                f"{self.values.count():,} rows"
            ) + " (if it is a measurement, rename it)" * self.is_numeric
        if has_many_labels:
            return f"has {self.distinct:,} different labels, and the limit is {MAX_CATEGORIES}"
        return None


def most_common_first(labels: pd.Series) -> list[Any]:
    return list(labels.value_counts(sort=False).sort_values(ascending=False, kind="stable").index)


def variables(
    table: pd.DataFrame,
    marks: Mapping[str, Mapping[str, int]] = {},
    genuine: Mapping[str, Sequence[Any]] = {},
) -> dict[str, Variable]:
    if table.columns.nlevels > 1:
        raise ValueError("The table has several rows of column names. Give each column one name.")
    names = [str(name) for name in table.columns]
    if len(names) < 2:
        raise ValueError(
            f"The table has {count(len(names), 'column')}. "
            "A model needs two: a target and at least one feature."
        )
    if repeated := sorted({name for name in names if names.count(name) > 1}):
        raise ValueError(f"More than one column is called {quoted(*repeated)}. Rename them.")
    table = table.reset_index(drop=True)
    return {
        name: Variable(name, table.iloc[:, place], marks.get(name, {}), genuine.get(name, ()))
        for place, name in enumerate(names)
    }

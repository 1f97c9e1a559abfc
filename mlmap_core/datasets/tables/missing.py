"""Missing values that only the file's author can be sure of, and the options that settle them."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from numbers import Real

import numpy as np
import pandas as pd

from .columns import NO_NUMBER, Column
from .remarks import Cure, Remark, TableError

Value = str | float
Values = Value | Iterable[Value]
ValuesByColumn = Values | Mapping[str, Values] | None

NINES = [99, 999, 9999, 99999, 999999, 99.9, 99.99, 999.9, 999.99, 9999.9, 9999.99]
CODES = [*NINES, *(-nines for nines in NINES), -1, -9, -77, -88, -777, -888, -7777, -8888]
# North America or sodium, a name, a genotype, a rating
COULD_BE_A_LABEL = re.compile(r"(?i:na|null)|Nan|\*+")


def values_by_column(
    option: str, given: ValuesByColumn, names: Sequence[str]
) -> dict[str, list[Value]]:
    """The option `missing` or `keep`, as a list for every column."""
    if not isinstance(given, Mapping):
        return dict.fromkeys(names, _listed(option, given))
    for name in given:
        if name not in names:
            raise TableError(f"{option} names {name!r}, but the columns are {list(names[:40])}.")
    return {name: _listed(option, given.get(name)) for name in names}


def _listed(option: str, given: Values | None) -> list[Value]:
    if given is None:
        return []
    values = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(value, str | Real) for value in values):
        raise ValueError(f"{option} must hold text or numbers, such as ['NA'], not {given!r}.")
    return values


def likely_codes(column: pd.Series) -> list[Value]:
    """Values of a column, such as -999 or a dash among labels, that may stand for missing."""
    if column.dtype.kind not in "iuf":
        labels = [label for label in column.dropna().unique() if isinstance(label, str)]
        return list(_placeholders(labels))
    values = column.dropna().to_numpy(float)
    is_code = np.isin(values, CODES)
    others = values[~is_code & np.isfinite(values)]
    if not is_code.any() or not others.size or others.min() == others.max():
        return []
    low, high = others.min(), others.max()

    def stands_apart(code: float) -> bool:
        if -99 < code < 100 and others.size < 5:  # too few to say that -1 or 99 is unusual
            return False
        if code > 0:
            return code > 2 * high and code - high > high - low
        return low - code > high - low or (code <= -99 and low >= 0)

    codes = filter(stands_apart, np.unique(values[is_code]).tolist())
    return [int(code) if code.is_integer() else code for code in codes]


def _placeholders(labels: Collection[str]) -> list[str]:
    """Not "none", which is an answer, nor a sign or stars among their like."""
    marks = [label for label in labels if NO_NUMBER.fullmatch(label) and label.lower() != "none"]
    marks = [mark for mark in marks if "*" not in mark and not ("-" in mark and "+" in labels)]
    return marks if len(labels) - len(marks) > 1 else []


def doubts_about_missing(
    column: Column, values: pd.Series, settled: Collection[Value], kept: Collection[Value]
) -> list[Remark]:
    """`settled` holds the marks that the file also uses among numbers, or that the user gave."""
    name, remarks = column.name, []
    labels = sorted(filter(COULD_BE_A_LABEL.fullmatch, column.missing.difference(settled)))
    if labels and not column.is_numeric:
        found = " and ".join(f"{cell!r} in {column.cells.count(cell):,} row(s)" for cell in labels)
        text = f"The column {name!r} has {found}, which was taken as missing."
        remarks.append(Remark(text, Cure("If it is a label", "keep", [{name: labels}]), name))
    kept_text = set(map(str, kept))
    if codes := [code for code in likely_codes(values) if str(code) not in kept_text]:
        found = " and ".join(f"{code!r} in {(values == code).sum():,} row(s)" for code in codes)
        text = f"The column {name!r} has {found}. That looks like a code for missing, but was kept."
        remarks.append(Remark(text, Cure("To make it missing", "missing", [{name: codes}]), name))
    return remarks

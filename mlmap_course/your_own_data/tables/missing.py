"""Missing values that only the file's author can be sure of, and the options that settle them."""

import re
from collections.abc import Collection, Iterable, Mapping
from numbers import Real

import numpy as np
import pandas as pd

from .columns import NO_NUMBER
from .remarks import TableError

Value = str | float
ValuesByColumn = Value | Iterable[Value] | Mapping[str, Value | Iterable[Value]] | None

NINES = [99, 999, 9999, 99999, 999999, 99.9, 99.99, 999.9, 999.99, 9999.9, 9999.99]
CODES = [*NINES, *(-nines for nines in NINES), -1, -9, -77, -88, -777, -888, -7777, -8888]
# North America or sodium, a name, a genotype, a rating
COULD_BE_A_LABEL = re.compile(r"(?i:na|null)|Nan|\*+")


def by_column(option: str, given: ValuesByColumn, names: Collection[str]) -> dict[str, list[Value]]:
    """The option `missing` or `keep`, as a list for every column."""
    lists: dict[str, list[Value]] = {name: [] for name in names}
    for name, one in given.items() if isinstance(given, Mapping) else [(n, given) for n in names]:
        if name not in names:
            raise TableError(f"{option} names {name!r}, but the columns are {list(names)[:40]}.")
        if one is not None:
            lists[name] = list(one) if isinstance(one, Iterable) and type(one) is not str else [one]
        if not all(isinstance(value, str | Real) for value in lists[name]):
            raise ValueError(f"{option} must hold text or numbers, such as ['NA'], not {one!r}.")
    return lists


def likely_codes(column: pd.Series) -> list[Value]:
    """Values of a column, such as -999 or a dash among labels, that may stand for missing."""
    if column.dtype.kind not in "iuf":
        labels = [label for label in column.dropna().unique() if isinstance(label, str)]
        # Not "none", which is an answer, nor a sign or stars among their like.
        marks = [mark for mark in filter(NO_NUMBER.fullmatch, labels) if mark.lower() != "none"]
        marks = [mark for mark in marks if "*" not in mark and not ("-" in mark and "+" in labels)]
        return list(marks) if len(labels) - len(marks) > 1 else []
    values = column.dropna().to_numpy(float)
    is_code = np.isin(values, CODES)
    others = values[~is_code & np.isfinite(values)]
    if not is_code.any() or not others.size or others.min() == others.max():
        return []
    low, high = others.min(), others.max()

    def stands_apart(code: float) -> bool:
        if -99 < code < 100 and others.size < 5:  # too few to call -1 or 99 unusual
            return False
        if code > 0:
            return code > 2 * high and code - high > high - low
        return low - code > high - low or (code <= -99 and low >= 0)

    codes = filter(stands_apart, np.unique(values[is_code]).tolist())
    return [int(code) if code.is_integer() else code for code in codes]

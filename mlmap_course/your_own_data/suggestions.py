"""The columns that the workbench starts from, until its user chooses."""

import re

from .columns import MAX_CLASSES, Variable

Columns = dict[str, Variable]

MOST_TICKED = 8
NUMBER_NAME = re.compile(r"(?i).*(number|nummer|num[eé]ro|número|matr[ií]c[ou]l[ae]|code|nr\.?)")
TRIALS_NAME = re.compile(r"(?i)(.*[\W_])?(n|trials|total|attempts|tested|exposed)([\W_].*)?")


def is_running_number(column: Variable) -> bool:
    """Whole numbers that hardly repeat, and leave few gaps or look like serial numbers.

    A year is such a column too, so it is only left unticked.
    """
    values = column.values.dropna()
    if not column.is_count or len(values) < 8 or column.distinct < 0.9 * len(values):
        return False
    low, high = values.min(), values.max()
    is_serial = low >= 10_000 and high < 1.2 * low
    has_few_gaps = high - low < 1.3 * len(values)
    return bool(has_few_gaps or is_serial or NUMBER_NAME.fullmatch(column.name.strip()))


def _is_usable(column: Variable) -> bool:
    """It passes over a column that would cost half of the rows."""
    is_filled = column.values.count() > len(column.raw) / 2
    return not column.flaw and is_filled and not is_running_number(column)


def suggest_target(columns: Columns) -> str:
    """Tables usually end with their outcome: the last column that a model could predict."""
    predictable = (
        name
        for name, column in reversed(columns.items())
        if _is_usable(column) and (column.is_numeric or column.distinct <= MAX_CLASSES)
    )
    return next(predictable, list(columns)[-1])


def suggest_features(columns: Columns, *taken: str | None) -> list[str]:
    """The usable columns or, so that the user hears why there is none, all the others."""
    others = [column for name, column in columns.items() if name not in taken]
    return [column.name for column in list(filter(_is_usable, others)) or others]


def possible_trials(columns: Columns, target: Variable) -> list[str]:
    """The columns of which the target could count the successes."""
    if not target.is_count:
        return []
    return [
        name
        for name, column in columns.items()
        if column is not target
        and column.is_count
        and not column.is_id
        and not (column.values < target.values).any()
    ]

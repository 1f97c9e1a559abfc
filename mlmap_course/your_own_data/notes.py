"""What the workbench found in a table and what it assumed, as sentences."""

import re

import pandas as pd

from mlmap_core.explore.drawing.text import short
from mlmap_course.shared.wording import count

from .columns import Variable
from .source import Source
from .suggestions import is_running_number
from .wording import quoted

COUNT_NAME = re.compile(r"(?i)(.*[\W_])?(counts?|number|num|n)([\W_].*)?")


def about_table(source: Source) -> list[str]:
    title = quoted(source.name) if source.file else "The table"
    notes = [f"{title} has {count(source.rows, 'row')} and {len(source.columns):,} columns."]
    if source.header_line > 1:
        notes[0] += f" Its names are on line {source.header_line}; all above that is skipped."
    for column in source.columns.values():
        if column.flaw:
            notes.append(f"{quoted(column.name)} {column.flaw}.")
        elif is_running_number(column):
            notes.append(f"{running_number(column)} Tick it only if it measures something.")
    return notes


def running_number(column: Variable) -> str:
    low, high = column.values.min(), column.values.max()
    return (
        f"{quoted(column.name)} looks like a running number, with {column.distinct:,} different "
        f"values from {low:.0f} to {high:.0f}."
    )


def shown(value: object) -> str:
    return short(value) if isinstance(value, int | float) else quoted(value)


def codes_in(*columns: Variable) -> str:
    found = [
        f"{quoted(column.name)} has "
        + " and ".join(f"{shown(v)} in {count(column.rows_with(v), 'row')}" for v in column.codes)
        for column in columns[:6]
    ]
    more = [f"and so on in {count(len(columns) - 6, 'more column')}"] * (len(columns) > 6)
    return f"{', '.join(found + more)}, which may stand for missing."


def missing(used: list[Variable], left_out: int) -> str:
    """How many rows went, for which values of which columns."""
    gaps = [
        f"{gap:,} in {quoted(column.name)} ({_kinds_of_gap(column)})"
        for column in used
        if (gap := column.values.isna().sum())
    ]
    return f"{count(left_out, 'row')} left out for a missing value: {', '.join(gaps)}."


def _kinds_of_gap(column: Variable) -> str:
    kinds = {quoted(mark) if mark else "empty": rows for mark, rows in column.marks.items()}
    kinds = kinds or {"empty": int(column.raw.isna().sum())}
    kinds |= {shown(value): column.rows_with(value) for value in column.blanks}
    return ", ".join(f"{kind} in {rows:,}" for kind, rows in kinds.items() if rows)


def spellings(column: Variable) -> str:
    merged = [
        f"{quoted(*(old for old, new in column.respellings.items() if new == label))} as "
        f"{quoted(label)}"
        for label in dict.fromkeys(column.respellings.values())
    ]
    return f"In {quoted(column.name)}, case and spacing are ignored, counting {'; '.join(merged)}."


def rare_labels(labels: pd.Series) -> str:
    """A slip such as “Yse” becomes a class or a category of its own, and often separates."""
    counts = labels.value_counts(sort=False)
    rare = counts.index[counts == 1]
    if rare.empty:
        return ""
    return (
        f"In {quoted(labels.name)}, {quoted(*rare)} {'occurs' if len(rare) == 1 else 'occur'} "
        "only once among the rows used. Check the spelling."
    )


def counts_as_target(target: Variable) -> str:
    """A mass in grams is a whole number too, but is far from zero."""
    if not target.is_count or target.distinct < 3:
        return ""
    if target.values.min() >= 10 and not COUNT_NAME.fullmatch(target.name):
        return ""
    return f"If {quoted(target.name)} counts events, see lesson 11 for a Poisson regression."

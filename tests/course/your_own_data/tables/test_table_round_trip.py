"""Write a random table in a random form, with other people's writers, and read it back."""

import csv
import io

import numpy as np
import pandas as pd
import pytest

from mlmap_course.your_own_data.tables.reading import parse_table

NAMES = ["dose", "age", "größe", "bill length", "cost, net", "x1", "Q2", "ok?", "a;b"]
LABELS = ["yes", "no", "Zoë", "far end", "a;b;c;d;e", "tea, hot", 'the "best"', "x|y", "None"]
TITLES = ["", "", "Survey\n\n", "# made by a logger, v2\n# bench 3; warm\n"]
NOTES = ["", "", "\nSource: our own survey\n"]


def pick(rng, choices):
    return choices[rng.integers(len(choices))]


def random_table(rng, spaces=True):
    rows, width = rng.integers(4, 12), rng.integers(3, 6)
    names = [name for name in NAMES if spaces or name.isalnum()]
    labels = [label for label in LABELS if spaces or label.isalnum()]
    kinds = [
        lambda: rng.integers(-50, 50, rows) + pick(rng, [0.5, 0.25, 0.0625]),
        lambda: rng.integers(0, 5000, rows),
        lambda: rng.choice(labels, rows),
    ]
    order = rng.permutation([0, *rng.integers(3, size=width - 1)])
    columns = zip(rng.choice(names, width, replace=False).tolist(), order, strict=True)
    table = pd.DataFrame({name: kinds[kind]() for name, kind in columns})
    table.iloc[rng.integers(rows), order.argmin()] = np.nan
    return table


def as_file(rng, text):
    text = pick(rng, TITLES) + text + pick(rng, NOTES)
    text = text.replace("\n", pick(rng, ["\n", "\r\n", "\r"]))
    return text.encode(pick(rng, ["utf-8", "utf-8-sig", "utf-16", "cp1252"]))


def separated(rng):
    table = random_table(rng)
    text = table.to_csv(
        index=False,
        lineterminator="\n",
        sep=pick(rng, ",;\t|"),
        decimal=pick(rng, ".,"),
        na_rep=pick(rng, ["", "NA", "?", "-", "***"]),
        quoting=pick(rng, [csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    )
    return table, as_file(rng, text)


def aligned(rng):
    table = random_table(rng, spaces=False)
    text = table.to_string(index=False, na_rep=pick(rng, ["NA", "."]), decimal=pick(rng, ".,"))
    return table, as_file(rng, text + "\n")


def as_r_writes(rng):
    table = random_table(rng)
    text = table.set_axis(table.index + 1).to_csv(
        lineterminator="\n",
        sep=pick(rng, " \t"),
        index_label=False,
        na_rep="NA",
        quoting=csv.QUOTE_NONNUMERIC,
    )
    return table, as_file(rng, text)


def workbook(rng):
    table, file = random_table(rng), io.BytesIO()
    table.to_excel(file, index=False, startrow=rng.integers(3), startcol=rng.integers(3))
    return table, file.getvalue()


@pytest.mark.parametrize(
    ("form", "count"), [(separated, 200), (aligned, 60), (as_r_writes, 60), (workbook, 10)]
)
def test_a_table_comes_back_as_it_was_written(form, count):
    for seed in range(count):
        table, data = form(np.random.default_rng(seed))
        result = parse_table(data, f"seed {seed}").table
        pd.testing.assert_frame_equal(result, table, check_exact=True, obj=f"seed {seed}")

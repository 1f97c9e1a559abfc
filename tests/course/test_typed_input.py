"""Tosses and data as users give them to explorers."""

import numpy as np
import pandas as pd
import pytest

from mlmap_course.shared.supplied import supplied
from mlmap_course.shared.tosses import count_tosses


@pytest.mark.parametrize(
    "typed",
    ["HHTH", " h, h; t h ", "1 0 1 1", "[1, 0, 1, 1]", "1011", "Heads tails heads heads"]
    + ["3 heads 1 tail", "1T 3H", "3 heads and 1 tails", "heads=3, tails=1", "H: 3 T: 1"]
    + ["3 of 4", "3/4", "3 heads in 4 tosses.", "1 tail out of 4", "1/0/1/1"],
)
def test_every_spelling_of_three_heads_and_a_tail(typed):
    assert count_tosses(typed) == (3, 1)


def test_counts_may_have_a_thousands_separator():
    assert count_tosses("1,200 heads, 800 tails") == (1200, 800)
    assert count_tosses("600 of 1,000") == (600, 400)
    assert count_tosses("1,000,000 heads") == (1_000_000, 0)


def test_a_share_in_ones_and_zeros_is_no_sequence():
    assert count_tosses("10/100") == (10, 90)


@pytest.mark.parametrize(
    ("typed", "message"), [("7 of 5", "7 out of only 5"), ("1 of 2000000", "more than 1,000,000")]
)
def test_impossible_counts_are_refused(typed, message):
    with pytest.raises(ValueError, match=message):
        count_tosses(typed)


@pytest.mark.parametrize("typed", ["HHXT", "-3 heads", "2.5 heads", "H 0 1 T 2 3"])
def test_unreadable_tosses_are_refused_with_the_forms_that_work(typed):
    with pytest.raises(ValueError, match="Type tosses like HHTH"):
        count_tosses(typed)


@pytest.mark.parametrize(
    ("typed", "readings"),
    [
        ("10 10", "10 heads 10 tails, or the tosses HTHT"),
        ("10:1", "10 heads 1 tail, or the tosses HTH"),
        ("1:1", "1 head 1 tail, or the tosses HH"),
        ("(100, 0)", "100 heads 0 tails, or the tosses HTTT"),
        ("11 and 10.", "11 heads 10 tails, or the tosses HHHT"),
        ("1,000 1,000", "1,000 heads 1,000 tails, or the tosses HTTTHTTT"),
        ("1,000", "1,000 heads, or the tosses HTTT"),
        ("120 80", "120 heads 80 tails, or 120 tails 80 heads"),
        ("6-4", "6 heads 4 tails, or 6 tails 4 heads"),
    ],
)
def test_numbers_that_name_no_side_are_refused_with_both_readings(typed, readings):
    with pytest.raises(ValueError, match=f"could mean {readings}. Type tosses like"):
        count_tosses(typed)
    assert len({count_tosses(r.removeprefix("the tosses")) for r in readings.split(", or ")}) == 2


@pytest.mark.parametrize(
    ("typed", "counts"),
    [("1 0", (1, 1)), ("[1, 1]", (2, 0)), ("110", (2, 1)), ("110 011", (4, 2)), ("", (0, 0))]
    + [("10 11 10", (4, 2)), ("0 heads 0 tails", (0, 0)), ("tails: 80, heads: 1,200", (1200, 80))],
)
def test_what_has_one_reading_is_read(typed, counts):
    assert count_tosses(typed) == counts


@pytest.mark.parametrize("typed", [",", ".", " ; ", "[]", "/"])
def test_punctuation_alone_does_not_clear_the_tosses(typed):
    with pytest.raises(ValueError, match="could be a slip, or mean no tosses"):
        count_tosses(typed)


@pytest.mark.parametrize(
    ("typed", "readings"),
    [
        ("6 heads 4 heads", "6 heads 4 tails, or 10 heads"),
        ("6h, 4h", "6 heads 4 tails, or 10 heads"),
        ("tails: 1 tails: 2", "1 tail 2 heads, or 3 tails"),
    ],
)
def test_one_side_counted_twice_in_a_row_is_queried(typed, readings):
    with pytest.raises(ValueError, match=f"twice in a row. Did you mean {readings}"):
        count_tosses(typed)
    assert count_tosses("2 heads 1 tail 3 heads") == (5, 1)


@pytest.mark.parametrize(
    "typed", ["HT" * 4000 + "X", "," * 9000, "9" * 9000 + " heads", "3 h " * 2000, "7" + " " * 9000]
)
def test_a_refusal_quotes_at_most_a_line(typed):
    with pytest.raises(ValueError, match="tosses|twice") as refusal:
        count_tosses(typed)
    assert len(str(refusal.value)) < 220


def test_a_slip_in_a_long_entry_is_pointed_out():
    with pytest.raises(ValueError, match="character 201 is 'G'"):
        count_tosses("HT" * 100 + "G" + "HT" * 100)


def test_names_and_labels_come_from_pandas():
    table = pd.DataFrame({"a $": [1, 2, 3], "_b": [0.5, 0.1, 0.2], "kind": ["y", "x", "y"]})
    sample = supplied(table[["a $", "_b"]], table["kind"], features=2, classes=(2, 5))
    assert (sample.feature_names, sample.target_name) == (("a $", "_b"), "kind")
    assert (sample.class_names, sample.y.tolist()) == (("x", "y"), [1, 0, 1])


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[1, 2], [3, 4]], None, "both X and y"),
        ([1, 2], [0, 1], r"2 columns, but its shape is \(2,\)"),
        ([[1, 2], [3, 4]], [0, 1, 1], "each of the 2 rows"),
        ([[1, 2], [3, np.nan]], [0, 1], "X has a missing or infinite value in row 1"),
        ([[1, 2], [3, "a"]], [0, 1], "X must be a table of numbers"),
        ([[1, 2], [3, 4]], ["a", pd.NA], "y has a missing or infinite value in row 1"),
        ([[1, 2], [3, 4]], [1, 1], "2 to 5 different labels, but it has 1"),
        ([[1, 2], [3, 2]], [0, 1], "'x₂' of X is constant"),
    ],
)
def test_bad_data_is_refused_with_its_cause(X, y, message):
    with pytest.raises(ValueError, match=message):
        supplied(X, y, features=2, classes=(2, 5))

"""Reads the numbers and marks of an explorer of lessons 01 to 03."""

from decimal import Decimal

import numpy as np
import pytest

from mlmap_core.explore.explorer import state_of

PLAIN_DIGITS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−", "-0123456789-", ",")


def shown(explorer, label):
    return dict(state_of(explorer).frame().numbers)[label]


def number(explorer, label):
    return Decimal(shown(explorer, label).translate(PLAIN_DIGITS).replace("×10", "e"))


def marks(ax, method, **style):
    """The points of each mark of this kind that has this in its style."""
    found = [mark for _, mark in ax.marks if mark.method == method]
    return [mark.points for mark in found if style.items() <= dict(mark.style).items()]


def lengths(bars, axis=1):
    return bars[1::5, axis]


def assert_traces(ax, points, pdf):
    """The line follows `pdf` wherever that is in view, and runs off the top elsewhere."""
    (x, y), top = points.T, ax.ylim[1]
    assert np.minimum(y, top) == pytest.approx(np.minimum(pdf(x), top), abs=1e-6 * top)

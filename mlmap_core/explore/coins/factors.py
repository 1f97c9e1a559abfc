"""What each toss contributes to the likelihood, as one bar a toss."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.path import Path
from matplotlib.textpath import TextPath

from ...drawing.axes import label
from ...drawing.curves import curve
from ...drawing.style import CLASS_COLORS, INK
from .bars import Bars

MOST_BARS = 20
LOWEST_LOG = -3


class Factors:
    """Beyond `MOST_BARS` tosses, each side's bars merge into a block as wide as its share."""

    def __init__(self, ax: Axes) -> None:
        self.ax = ax
        ax.set(xlim=(0, 1), xticks=[])
        self.bars = [Bars(ax, color) for color in CLASS_COLORS[:2]]
        # Letters as markers: text would cost milliseconds for each toss.
        self.letters = [
            curve(ax, "data", marker=_letter(name), markersize=7, color=INK, markeredgewidth=0)
            for name in "TH"
        ]
        for line in self.letters:
            line.set(transform=ax.transAxes, clip_on=False, snap=False)

    def set_axis(self, log: bool, merged: bool) -> None:
        self.ax.set_ylim((LOWEST_LOG, 0) if log else (0, 1))
        across = "the tosses, packed side by side" if merged else "the tosses"
        if log:
            label(self.ax, across, "log-probability of a toss", "Add these terms…")
        else:
            label(self.ax, across, "probability of a toss", "Multiply these factors…")
        self.ax.xaxis.labelpad = 17  # below the letters

    def set_data(self, runs: list[tuple[int, int]], mu: float, log: bool) -> None:
        """`runs` are the tosses in order, each a side and how many times it came up."""
        counts = np.array([sum(n for side, n in runs if side == s) for s in (1, 0)])
        total = counts.sum()
        if total <= MOST_BARS:
            sides = np.array([side for side, n in runs for _ in range(n)])
            slots = np.full(total, 1 / max(total, 3))
            widths = 0.8 * slots
        else:
            sides, slots = np.array([1, 0])[counts > 0], np.maximum(counts / total, 0.05)
            slots = slots[counts > 0] / slots[counts > 0].sum()
            widths = slots - 0.03
        centres = 0.01 + 0.99 * (np.cumsum(slots) - slots / 2)
        for side, factor in enumerate([1 - mu, mu]):
            height = np.log(max(factor, 1e-9)) if log else factor
            here = centres[sides == side]
            self.bars[side].set_data(here, height, widths[sides == side])
            self.letters[side].set_data(here, np.full(len(here), -0.045))


def _letter(name: str) -> Path:
    outline = TextPath((0, 0), name, size=10, usetex=False)
    return Path(outline.vertices - outline.get_extents().get_points().mean(axis=0), outline.codes)

"""What each toss contributes to the likelihood, as one bar a toss."""

import numpy as np

from mlmap_core.explore.drawing.panel import Panel
from mlmap_core.explore.drawing.style import CLASS_COLORS

MOST_BARS = 20
LOWEST_LOG = -3


def draw_factors(ax: Panel, runs: list[tuple[int, int]], mu: float, log: bool) -> None:
    """`runs` are the tosses in order, each a side and how many times it came up.

    Beyond `MOST_BARS` tosses, each side's bars merge into a block as wide as its share.
    """
    counts = np.array([sum(n for side, n in runs if side == s) for s in (1, 0)])
    total = counts.sum()
    ax.set(xlim=(0, 1), xticks=[], xtickpad=12)  # room for the letters
    if log:
        ax.set(ylim=(LOWEST_LOG, 0), ylabel="log-probability", title="Add these terms…")
    else:
        ax.set(ylim=(0, 1), ylabel="probability of a toss", title="Multiply these factors…")
    if total <= MOST_BARS:
        ax.set(xlabel="the tosses")
        sides = np.array([side for side, n in runs for _ in range(n)])
        slots = np.full(total, 1 / max(total, 3))
        widths = 0.8 * slots
    else:
        ax.set(xlabel="the tosses, packed side by side")
        sides, slots = np.array([1, 0])[counts > 0], np.maximum(counts / total, 0.05)
        slots = slots[counts > 0] / slots[counts > 0].sum()
        widths = slots - 0.03
    centres = 0.01 + 0.99 * (np.cumsum(slots) - slots / 2)
    for side, factor, key in [(1, mu, "H: heads, μ"), (0, 1 - mu, "T: tails, 1 − μ")]:
        height, here = np.log(max(factor, 1e-9)) if log else factor, sides == side
        ax.bars(centres[here], height, widths[here], color=CLASS_COLORS[side], label=key)
        look = {"ha": "center", "va": "top", "fontsize": 9, "transform": ax.transAxes}
        ax.text(centres[here], -0.025, "TH"[side], **look)

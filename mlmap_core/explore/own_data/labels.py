"""Make a user's names and numbers, which may be of any length, fit three narrow panels."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.ticker import MaxNLocator

from ...drawing.text import short

STEPS = [1, 2, 5, 10]


def width(text: str, points: float) -> float:
    """In inches, with a margin for the rounding of each letter to whole pixels."""
    font = FontProperties(size=points)
    return 1.04 * text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] / 72


def abridged(name: str, inches: float, points: float = 10) -> str:
    """The name on one line, less its middle if need be: long names often differ only at the end."""
    text = line = " ".join(name.splitlines())
    kept = min(len(line), 60)
    while kept > 2 and (needed := width(text, points)) > inches:
        kept = max(2, min(kept - 1, int(len(text) * inches / needed)))
        end = (kept + 1) // 3
        text = f"{line[: kept - end]}…{line[-end:]}"
    return text


def space_ticks(ax: Axes) -> None:
    """As many ticks on the x axis as have room, and none that would reach the next panel."""
    low, high = ax.get_xbound()
    per_inch = (high - low) / (ax.bbox.width / ax.figure.dpi)
    trial = MaxNLocator(5, steps=STEPS).tick_values(low, high)
    room = max(width(short(tick), 9) for tick in trial)
    inset = min(max(0, room / 2 - 0.15), 0.5) * per_inch
    for bins in (5, 4, 3, 2):
        ticks = np.array(MaxNLocator(bins, steps=STEPS).tick_values(low + inset, high - inset))
        if (ticks[1] - ticks[0]) / per_inch > room + 0.1:
            break
    ax.set_xticks(ticks[(low + inset <= ticks) & (ticks <= high - inset)])

"""Make a user's names and numbers, which may be of any length, fit three narrow panels."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.textpath import text_to_path
from matplotlib.ticker import MaxNLocator

from ...drawing.axes import ceiling
from ...drawing.text import short


def drawable(text: str) -> str:
    """The text with a box for each letter that the font lacks. matplotlib would warn of each."""
    font = get_font(findfont(FontProperties()))
    return "".join(letter if font.get_char_index(ord(letter)) else "□" for letter in text)


def width(text: str, points: float) -> float:
    """In inches, with a margin for the rounding of each letter to whole pixels."""
    font = FontProperties(size=points)
    return 1.04 * text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] / 72


def abridged(name: str, inches: float, points: float = 10) -> str:
    """The name on one line, less its middle if need be: long names often differ only at the end."""
    text = line = drawable(" ".join(name.split()))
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
    trial = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high)
    room = max(width(short(tick), 9) for tick in trial)
    inset = min(max(0, room / 2 - 0.15), 0.5) * per_inch
    least = max((high - low) / 5, (room + 0.1) * per_inch)
    power = 10.0 ** np.floor(np.log10(least))
    # A round step if that leaves two ticks, and otherwise a less round one that may.
    for step in (ceiling(least), power / 2 * np.ceil(2 * least / power)):
        ticks = step * np.arange(np.ceil((low + inset) / step), (high - inset) // step + 1)
        if len(ticks) > 1:
            break
    ax.set_xticks(ticks)

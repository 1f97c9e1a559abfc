"""Looks that several lessons add to `mm.STYLES`."""

from collections.abc import Mapping
from typing import Any

from matplotlib.colors import to_rgb

from mlmap_core.explore.drawing.style import INK

#: For a dot that marks where something began.
HOLLOW: Mapping[str, Any] = {
    "markerfacecolor": "white",
    "markeredgecolor": INK,
    "markeredgewidth": 1.2,
}


def tint(color: str, share: float) -> tuple[float, float, float]:
    """A mixture with white. Opaque fills paint faster than transparent ones."""
    red, green, blue = (1 - share * (1 - level) for level in to_rgb(color))
    return red, green, blue

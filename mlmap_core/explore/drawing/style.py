"""One colour for one thing across the course, from Okabe and Ito's colour-blind-safe palette.

Colour never stands alone: each thing has its own line style or marker too.
"""

from collections.abc import Mapping
from typing import Any

INK, GREY, FAINT = "#222222", "#767676", "#e4e4e4"
BLUE, SKY, GREEN = "#0072b2", "#56b4e9", "#009e73"
ORANGE, VERMILION, PURPLE = "#e69f00", "#d55e00", "#b8609a"

# Classes are markers and pale regions, never curves. Tails are class 0 and heads class 1.
CLASS_COLORS = (SKY, ORANGE, GREEN, PURPLE, GREY)
CLASS_MARKERS = ("o", "^", "s", "D", "v")

#: Keyword arguments for `ax.plot`, as in `ax.plot(mu, density, **STYLES["prior"])`.
#: An estimate has the colour of the curve that it maximizes.
STYLES: Mapping[str, Mapping[str, Any]] = {
    "prior": {"color": GREEN, "linestyle": (0, (1, 1.3)), "linewidth": 2.2},
    "likelihood": {"color": VERMILION, "linestyle": (0, (4, 1.5)), "linewidth": 2.0},
    "posterior": {"color": BLUE, "linestyle": "-", "linewidth": 2.2},
    "mle": {"color": VERMILION, "linestyle": (0, (4, 1.5)), "linewidth": 1.6},
    "map": {"color": BLUE, "linestyle": "-", "linewidth": 1.6},
    "mean": {"color": PURPLE, "linestyle": (0, (5, 1.5, 1, 1.5)), "linewidth": 1.6},
    "truth": {"color": GREY, "linestyle": (0, (1, 1.3)), "linewidth": 1.6},
    "current": {"color": INK, "linestyle": "-", "linewidth": 1.8},  # set by hand, or by a step
    "data": {"color": "#555555", "linestyle": "none", "marker": "o", "markersize": 4},
    **{
        f"class {k}": {
            "color": color,
            "linestyle": "none",
            "marker": marker,
            "markersize": 5,
            "markeredgecolor": INK,
            "markeredgewidth": 0.4,
        }
        for k, (color, marker) in enumerate(zip(CLASS_COLORS, CLASS_MARKERS, strict=True))
    },
}

#: An estimate as a point.
MARKERS = {"mle": "X", "map": "D", "mean": "s", "truth": "*", "current": "o"}

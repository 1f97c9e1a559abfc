"""An IPython extension that draws each wide matplotlib figure again, for a phone."""

from __future__ import annotations

import copy
import io
from typing import TYPE_CHECKING, Any

from IPython.core.formatters import BaseFormatter
from matplotlib.figure import Figure

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

NARROW_PLOT = "application/vnd.mlmap.narrow+svg"
WIDTH, WIDEST_KEPT, PANEL_HEIGHT = 4, 5, 2.7  # inches
MOST_PANELS = 4  # more are small multiples, which are meant to be seen together


class NarrowFormatter(BaseFormatter):
    """Not by `for_type`, which IPython undoes whenever it sets matplotlib up."""

    def __call__(self, shown: Any) -> str | None:
        if not isinstance(shown, Figure) or shown.get_figwidth() <= WIDEST_KEPT:
            return None
        try:
            return narrow_svg(shown)
        except Exception:  # an instructor's figure may hold anything, and the wide one will do
            return None


def load_ipython_extension(shell: InteractiveShell) -> None:
    assert shell.display_formatter
    shell.display_formatter.formatters[NARROW_PLOT] = NarrowFormatter()


def narrow_svg(wide: Figure) -> str | None:
    import matplotlib.pyplot as plt

    figure = copy.deepcopy(wide)
    plt.close(figure)  # or pyplot would show the copy too
    if not _stack(figure):
        return None
    legends, figure.legends = figure.legends, []  # a copy's `remove` still acts on the original
    for legend in legends:
        labels = [text.get_text() for text in legend.get_texts()]
        columns = 2 if max(map(len, labels)) < 20 else 1
        keys: list[Any] = legend.legend_handles
        figure.legend(keys, labels, loc="outside upper center", ncols=columns, frameon=False)
    file = io.StringIO()
    figure.savefig(file, format="svg", bbox_inches="tight")
    return file.getvalue()


def _stack(figure: Figure) -> bool:
    """Put the panels one below another, if they stand in one plain grid."""
    panels = [(ax, spec) for ax in figure.axes if (spec := ax.get_subplotspec())]
    places = list(dict.fromkeys(spec for _, spec in panels))  # twin axes have one place
    if len({spec.get_gridspec() for spec in places}) != 1 or len(places) > MOST_PANELS:
        return False
    figure.set_size_inches(WIDTH, PANEL_HEIGHT * len(places) + 0.5)
    figure.set_layout_engine("constrained")
    column, first = figure.add_gridspec(len(places), 1), panels[0][0]
    for ax, spec in panels:
        ax.set_subplotspec(column[places.index(spec)])
        ax.title.set_wrap(True)
        if ax is not first and spec != places[0] and ax.get_shared_y_axes().joined(ax, first):
            ax.tick_params(labelleft=True)
            ax.set_ylabel(ax.get_ylabel() or first.get_ylabel())
    return True

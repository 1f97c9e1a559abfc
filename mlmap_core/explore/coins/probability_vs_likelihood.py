"""One table of p(data | μ), read down a column and along a row."""

from __future__ import annotations

import itertools
import math

import ipywidgets
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ...drawing.axes import label, panels
from ...drawing.curves import Density, curve, dot
from ...drawing.style import GREY, VERMILION
from ...drawing.text import count, fixed, short, significant
from ...models.bernoulli import log_likelihood
from ...models.checks import Array
from ...widgets.controls import checkbox, slider, text
from ...widgets.explorer import Explorer
from ...widgets.params import Params
from ...widgets.scene import Changes, Handle, Scene
from .bars import Bars
from .tosses import count_tosses, read_tosses

MOST_IN_ORDER, MOST_COUNTED = 4, 30
MU = np.linspace(0, 1, 201)


def probability_vs_likelihood(
    mu: float = 0.4, tosses: str = "110", *, ordered: bool = True
) -> Explorer:
    """Slice the table of p(data | μ) both ways: at one μ, and at the tosses that were seen.

    The table has a row for each sequence if `ordered`, and else for each number of heads.
    Beyond four tosses there are too many sequences to list, and it always counts heads.
    """
    return Explorer(
        ProbabilityVsLikelihood(), probability_vs_likelihood, mu=mu, tosses=tosses, ordered=ordered
    )


class Table:
    """Every outcome that the tosses could have had, and which of them they did have."""

    def __init__(self, p: Params) -> None:
        seen = "".join(str(side) * times for side, times in read_tosses(p.tosses))
        self.n = n = len(seen)
        self.ordered = p.ordered and n <= MOST_IN_ORDER
        if self.ordered:
            every = ("".join(sides) for sides in itertools.product("01", repeat=n))
            self.rows = sorted(every, key=lambda row: row.count("1"))
        else:
            self.rows = ["1" * heads + "0" * (n - heads) for heads in range(n + 1)]
        self.heads = [row.count("1") for row in self.rows]
        self.seen = self.rows.index(seen) if self.ordered else seen.count("1")
        self.orders = [1 if self.ordered else math.comb(n, k) for k in self.heads]

    def row(self, index: int, mu: ArrayLike) -> Array:
        """One sequence's probability, times the number of sequences that the row stands for."""
        heads = self.heads[index]
        return self.orders[index] * np.exp(log_likelihood(mu, heads, self.n - heads))

    def column(self, mu: ArrayLike) -> Array:
        return np.array([self.row(index, mu) for index in range(len(self.rows))])

    def area(self) -> str:
        """Under the row that was seen. Each number of heads has the area 1 / (n + 1)."""
        sharing = math.comb(self.n, self.heads[self.seen]) if self.ordered else 1
        return f"1/{(self.n + 1) * sharing}"


class ProbabilityVsLikelihood(Scene):
    presets = {
        "1, 1, 0": {},
        "One toss": {"tosses": "1", "mu": 0.7},
        "Four heads in four": {"tosses": "1111", "mu": 0.7},
        "2 heads in 3, any order": {"ordered": False},
        "6 heads in 10, any order": {"tosses": "6 heads 4 tails", "ordered": False, "mu": 0.5},
    }

    def controls(self) -> dict[str, ipywidgets.ValueWidget]:
        return {
            "mu": slider("bias μ", 0, 1, 0.01),
            "tosses": text("data", "110, or HHT"),
            "ordered": checkbox("tell the orders apart"),
        }

    def translate(self, p: Params, changes: Changes) -> Changes:
        n = sum(count_tosses(changes.get("tosses", p.tosses)))
        if not 1 <= n <= MOST_COUNTED:
            raise ValueError(f"The table has room for 1 to {MOST_COUNTED} tosses, not {n:,}.")
        return changes

    def disabled(self, p: Params) -> list[str]:
        return ["ordered"] if Table(p).n > MOST_IN_ORDER else []

    def setup(self, figure: Figure) -> None:
        self.ax, self.column_ax, self.row_ax = panels(figure, (1, 1, 1), left=0.72, gap=0.62)
        label(self.column_ax, "p(data | μ)", title="A column: probability")
        label(self.row_ax, "μ", "L(μ)", "A row: likelihood")
        for ax in figure.axes:
            ax.set(xlim=(0, 1), xticks=[0, 0.5, 1], ylim=(0, 1))
        self.image = self.ax.imshow(
            [[0]], cmap="Greys", vmin=0, vmax=1.25, aspect="auto", origin="lower"
        )
        self.image.set_interpolation("nearest")
        self.rules = curve(self.ax, "current", color="white", linewidth=1, animated=False)
        self.column = curve(self.ax, "current")
        self.row = curve(self.ax, "likelihood", clip_on=False)
        self.bars = Bars(self.column_ax, GREY, alpha=0.6, horizontal=True)
        self.seen_bar = Bars(self.column_ax, VERMILION, horizontal=True)
        self.likelihood = Density(self.row_ax, "likelihood", fill=0.2)
        self.dots = [dot(ax, "current", clip_on=False) for ax in figure.axes]

    def draw(self, p: Params) -> None:
        table = Table(p)
        rows, seen = len(table.rows), table.seen
        if self.changed("table", (table.n, table.ordered)):
            self._draw_table(table)
        column, row = table.column(p.mu), table.row(seen, MU)
        self.column.set_data([p.mu] * 2, [-0.5, rows - 0.5])
        self.row.set_data([0, 1, 1, 0, 0], seen + np.array([-0.5, -0.5, 0.5, 0.5, -0.5]))
        self.bars.set_data(np.arange(rows), column, 0.75)
        self.seen_bar.set_data(seen, column[seen], 0.75)
        self.likelihood.set_data(MU, row)
        places = [(p.mu, seen), (column[seen], seen), (p.mu, column[seen])]
        for marker, (x, y) in zip(self.dots, places, strict=True):
            marker.set_data([x], [y])

    def _draw_table(self, table: Table) -> None:
        rows = len(table.rows)
        # The square root keeps the small entries from all looking white.
        self.image.set(data=np.sqrt(table.column(MU)), extent=(0, 1, -0.5, rows - 0.5))
        label(self.ax, "μ", "data" if table.ordered else "number of heads", "The table p(data | μ)")
        self.rules.set_data(np.tile([0, 1, np.nan], rows), np.repeat(np.arange(rows) + 0.5, 3))
        ticks = range(0, rows, 1 if table.ordered or rows <= 11 else 5)
        for ax in (self.ax, self.column_ax):
            ax.set_yticks(ticks, table.rows if table.ordered else map(str, ticks))
            ax.set_ylim(-0.5, rows - 0.5)

    def handles(self, p: Params) -> list[Handle]:
        table = Table(p)

        def move(x: float, y: float) -> Changes:
            row = int(np.clip(round(y), 0, len(table.rows) - 1))
            return {"mu": x} if row == table.seen else {"mu": x, "tosses": table.rows[row]}

        return [Handle("entry of the table", self.ax, p.mu, table.seen, move)]

    def numbers(self, p: Params) -> dict[str, str]:
        table = Table(p)
        column = table.column(p.mu)
        return {
            "p(data | μ) = L(μ)": significant(column[table.seen]),
            "sum of the column": fixed(column.sum()),
            "area under the row": table.area(),
        }

    def describe(self, p: Params) -> str:
        table = Table(p)
        data = ", ".join(table.rows[table.seen])
        if not table.ordered:
            data = f"{count(table.seen, 'head')} in {table.n}"
        return (
            f"Darker entries are larger. Fix μ at {short(p.mu)}, and the {len(table.rows)} "
            f"outcomes have probabilities that sum to 1. Fix the data at {data}, and the curve "
            f"over μ has area {table.area()}, not 1."
        )

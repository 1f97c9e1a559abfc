"""One table of p(data | μ), read down a column and along a row."""

from __future__ import annotations

import itertools
import math

import numpy as np
from matplotlib import colormaps
from numpy.typing import ArrayLike

from mlmap_core import Checkbox, Scene, Slider, Text, cached, explorer
from mlmap_core.explore.drawing.panel import Panel
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.drawing.style import GREY
from mlmap_core.explore.drawing.text import short
from mlmap_core.explore.scene_params import Changes, Params
from mlmap_core.models.checks import Array
from mlmap_course.shared.tosses import count_tosses, read_tosses
from mlmap_course.shared.wording import count, fixed, significant

MOST_IN_ORDER, MOST_COUNTED = 4, 30
MU = np.linspace(0, 1, 201)
GREYS = colormaps["Greys"]  # asked for by name, it would be built again for each frame


@explorer
def probability_vs_likelihood(
    mu: float = 0.4, tosses: str = "110", *, ordered: bool = True
) -> Scene:
    """Slice the table of p(data | μ) both ways: at one μ, and at the tosses that were seen.

    The table has a row for each sequence if `ordered`, and else for each number of heads.
    Beyond four tosses there are too many sequences to list, and it always counts heads.
    """
    return ProbabilityVsLikelihood()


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
        self.heads = np.array([row.count("1") for row in self.rows])
        self.seen = self.rows.index(seen) if self.ordered else seen.count("1")
        self.orders = np.array([1 if self.ordered else math.comb(n, k) for k in self.heads])
        self.entries = self.column(MU).T

    def column(self, mu: ArrayLike) -> Array:
        """One sequence's probability, times the number of sequences that each row stands for."""
        mu = np.asarray(mu, dtype=float)[..., None]
        return self.orders * mu**self.heads * (1 - mu) ** (self.n - self.heads)

    def area(self) -> str:
        """Under the row that was seen. Each number of heads has the area 1 / (n + 1)."""
        sharing = math.comb(self.n, self.heads[self.seen]) if self.ordered else 1
        return f"1/{(self.n + 1) * sharing}"


class ProbabilityVsLikelihood(Scene):
    mu = Slider("bias μ", 0, 1, 0.01)
    tosses = Text("data", "110, or HHT")
    ordered = Checkbox("tell the orders apart")

    presets = {
        "1, 1, 0": {},
        "One toss": {"tosses": "1", "mu": 0.7},
        "Four heads in four": {"tosses": "1111", "mu": 0.7},
        "2 heads in 3, any order": {"ordered": False},
        "6 heads in 10, any order": {"tosses": "6 heads 4 tails", "ordered": False, "mu": 0.5},
    }

    def translate(self, p: Params, changes: Changes) -> Changes:
        n = sum(count_tosses(changes.get("tosses", p.tosses)))
        if not 1 <= n <= MOST_COUNTED:
            raise ValueError(f"The table has room for 1 to {MOST_COUNTED} tosses, not {n:,}.")
        return changes

    def disabled(self, p: Params) -> list[str]:
        return ["ordered"] if self.table(p).n > MOST_IN_ORDER else []

    @cached
    def table(self, p: Params) -> Table:
        return Table(p)

    def plot(self, p: Params, figure: Sheet) -> None:
        whole, column, row = axes = figure.panels(1, 1, 1, left=0.72, top=0.36, gap=0.62)
        table = self.table(p)
        rows, seen, chances = len(table.rows), table.seen, table.column(p.mu)
        ticks = range(0, rows, 1 if table.ordered or rows <= 11 else 5)
        names = table.rows if table.ordered else ticks
        for ax in axes:
            ax.set(xlim=(0, 1), xticks=[0, 0.5, 1])
        for ax in (whole, column):
            ax.set(ylim=(-0.5, rows - 0.5), yticks=ticks, yticklabels=names)
        self._whole_table(p, whole)

        column.set(xlabel="p(data | μ)", title="A column: probability")
        column.bars(np.arange(rows), chances, 0.75, horizontal=True, color=GREY, alpha=0.6)
        column.bars(seen, chances[seen], 0.75, horizontal=True, style="likelihood")
        column.dot(chances[seen], seen, clip_on=False)

        row.set(ylim=(0, 1), xlabel="μ", ylabel="L(μ)", title="A row: likelihood")
        row.density(MU, table.entries[seen], "likelihood", fill=0.2)
        row.dot(p.mu, chances[seen], clip_on=False)

    def _whole_table(self, p: Params, ax: Panel) -> None:
        table = self.table(p)
        rows, seen = len(table.rows), table.seen

        def move(x: float, y: float) -> Changes:
            row = int(np.clip(round(y), 0, rows - 1))
            return {"mu": x} if row == seen else {"mu": x, "tosses": table.rows[row]}

        ax.set(xlabel="μ", ylabel="data" if table.ordered else "number of heads")
        ax.set(title="The table p(data | μ)")
        shades = np.sqrt(table.entries)  # or the small entries would all look blank
        ax.imshow(shades, GREYS, vmin=0, vmax=1.25, extent=(0, 1, *ax.ylim), origin="lower")
        rules = [[(0, k + 0.5), (1, k + 0.5)] for k in range(rows)]
        ax.strokes(rules, color="white", linewidth=1)
        ax.axvline(p.mu, style="current")
        box = [0, 1, 1, 0, 0], seen + np.array([-0.5, -0.5, 0.5, 0.5, -0.5])
        ax.plot(*box, style="likelihood", clip_on=False)
        ax.dot(p.mu, seen, clip_on=False)
        ax.handle("entry of the table", p.mu, seen, move)

    def numbers(self, p: Params) -> dict[str, str]:
        table = self.table(p)
        column = table.column(p.mu)
        return {
            "p(data | μ) = L(μ)": significant(column[table.seen]),
            "sum of the column": fixed(column.sum()),
            "area under the row": table.area(),
        }

    def describe(self, p: Params) -> str:
        table = self.table(p)
        data = ", ".join(table.rows[table.seen])
        if not table.ordered:
            data = f"{count(table.seen, 'head')} in {table.n}"
        return (
            f"A stronger shade is a larger entry. Fix μ at {short(p.mu)}, and the "
            f"{len(table.rows)} outcomes have probabilities that sum to 1. Fix the data at {data}, "
            f"and the curve over μ has area {table.area()}, not 1."
        )

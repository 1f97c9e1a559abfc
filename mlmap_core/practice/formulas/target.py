"""What a step asks for, and whether a formula equals it."""

from collections.abc import Mapping, Sequence

import numpy as np

from mlmap_core.practice.formulas.cases import PAIRS, Array, Cases, Range, draw, shape_along
from mlmap_core.practice.formulas.notation import Notation, name_parts, respell
from mlmap_core.practice.formulas.reading import readings
from mlmap_core.practice.formulas.tree import Node

SIZES = [(3, 4), (2, 3), (5, 2), (8, 5)]  # n and K. The first has tidy numbers, to be shown.
COUNTS = {"i": "n", "k": "K"}


def _is_indexed(name: str) -> bool:
    below = name_parts(name)[2]
    return below.startswith("i") or below == "k"


class Target:
    """The answer, with the cases at which lines are compared with it.

    Cases come in pairs that differ only in the `varied` symbols. Where there are any, what counts
    is the difference within each pair or, if `scaled`, the ratio.
    """

    def __init__(
        self,
        answer: str,
        symbols: Mapping[str, Range],
        data: Mapping[str, Range],
        defined: Mapping[str, str],
        varied: Sequence[str],
        scaled: bool,
    ) -> None:
        data = {name if _is_indexed(name) else f"{name}_i": span for name, span in data.items()}
        arrays = [*data, *filter(_is_indexed, defined)]
        counts = sorted({COUNTS[name_parts(name)[2][0]] for name in data})
        means = {f"{name[:-2]}bar": f"mean({name})" for name in data if name.endswith("_i")}
        formulas = means | dict(defined)
        scalars = [name for name in [*symbols, *counts, *formulas] if name not in arrays]
        self.notation = Notation(list(dict.fromkeys(scalars)), arrays)
        self.defined = {name: self.read(formula) for name, formula in formulas.items()}
        self.ranges = {
            name: span for name, span in {**symbols, **data}.items() if name not in defined
        }
        self.answer, self.varied, self.scaled = self.read(answer), varied, scaled
        if unknown := set(varied) - set(self.ranges):
            raise ValueError(f"{min(unknown)!r} is not one of the symbols that have a range.")
        rng = np.random.default_rng(0)
        self.cases = [self._draw(dict(zip("ik", size, strict=True)), counts, rng) for size in SIZES]
        self._expected = [self.measure(self.answer, cases) for cases in self.cases]
        if np.mean([np.isfinite(values).mean() for values in self._expected]) < 0.5:
            raise ValueError(f"{answer!r} has no value on most of the symbols' ranges.")

    def read(self, formula: str) -> Node:
        return readings(respell(formula), self.notation)[0]

    def _draw(self, sizes: dict[str, int], counts: list[str], rng: np.random.Generator) -> Cases:
        drawn, tidy = {}, sizes["i"] == SIZES[0][0]
        for name, span in self.ranges.items():
            index = self.notation.symbols[name].index
            first, second = draw(
                span, (2, *shape_along(index, sizes.get(index, 1), PAIRS)), rng, tidy
            )
            repeated = self.varied and name not in self.varied
            drawn[name] = np.concatenate([first, first if repeated else second])
        for index, name in COUNTS.items():
            if name in counts:
                drawn[name] = np.full(shape_along("", 1), float(sizes[index]))
        return Cases(drawn, self.defined, self.notation.symbols)

    def measure(self, node: Node, cases: Cases) -> Array:
        values = cases.values(node)
        if not self.varied:
            return values
        with np.errstate(all="ignore"):
            first, second = values[:PAIRS], values[PAIRS:]
            return second / first * np.sign(first) if self.scaled else second - first

    def equal(self, node: Node, other: Node | None = None) -> bool:
        """Whether a formula equals the answer, or `other`, as far as this step cares."""
        if node.loose - (other or self.answer).loose:
            return False
        undefined = []
        for cases, expected in zip(self.cases, self._expected, strict=True):
            true = self.measure(other, cases) if other else expected
            hers = self.measure(node, cases)
            if any(a != b and 1 not in (a, b) for a, b in zip(hers.shape, true.shape, strict=True)):
                return False
            if differs(hers, true).any():
                return False
            undefined.append(np.mean(~np.isfinite(hers) & np.isfinite(true)))
        # An equal form may overflow, or divide 0 by 0, in a few cases.
        return bool(np.mean(undefined) < 0.25)

    def depends_on(self, node: Node) -> set[str]:
        """The symbols in a formula, with each defined one traced back to those that it is made of."""
        names = {part.text for part in node.walk() if part.op == "symbol"}
        traced = [self.depends_on(self.defined[name]) for name in names & set(self.defined)]
        return (names - set(self.defined)).union(*traced)


def differs(hers: Array, true: Array) -> Array:
    """Where both have a value, and the two differ by more than rounding."""
    with np.errstate(all="ignore"):
        sizes = np.sort(np.abs(true[np.isfinite(true)]))
        typical = sizes[len(sizes) // 2] if len(sizes) else 0
        gap = np.abs(hers - true)
        return np.isfinite(gap) & (gap > 1e-7 * np.abs(true) + 1e-10 * (typical or 1))

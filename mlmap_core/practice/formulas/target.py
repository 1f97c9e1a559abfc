"""What a step asks for, and whether a formula equals it at seeded values of its symbols."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mlmap_core.practice.formulas.notation import Notation, name_parts, respell
from mlmap_core.practice.formulas.reading import readings
from mlmap_core.practice.formulas.tree import Node, shape_along

Ranges = Mapping[str, Sequence[float]]  # a tuple is an interval, and a range or list has the values
LENGTHS = [{"i": 3, "k": 4}, {"i": 2, "k": 3}, {"i": 5, "k": 2}, {"i": 8, "k": 5}]
COUNTS = {"i": "n", "k": "K"}
PAIRS = 8


class Target:
    """The answer, with one batch of cases for each of the LENGTHS.

    Cases come in pairs that differ only in the `varied` symbols. Where there are any, what counts
    is the difference within each pair or, if `scaled`, the ratio.
    """

    def __init__(
        self, answer: str, ranges: Ranges, data: Ranges, defined: Mapping[str, str], varied: Any
    ) -> None:
        self.varied, self.scaled = varied
        data = {name if _index(name) else f"{name}_i": span for name, span in data.items()}
        self.ranges = {k: span for k, span in {**ranges, **data}.items() if k not in defined}
        self.counts = {COUNTS[_index(name)]: _index(name) for name in data}
        means = {f"{name[:-2]}bar": f"mean({name})" for name in data if name.endswith("_i")}
        arrays = [*data, *filter(_index, defined)]
        names = dict.fromkeys([*ranges, *self.counts, *means, *defined])
        self.notation = Notation([name for name in names if name not in arrays], arrays)
        self.defined = {name: self.read(text) for name, text in {**means, **defined}.items()}
        self.answer, rng = self.read(answer), np.random.default_rng(0)
        if unknown := set(self.varied) - set(self.ranges):
            raise ValueError(f"{min(unknown)!r} is not one of the symbols that have a range.")
        self.batches = [self._draw(lengths, rng) for lengths in LENGTHS]
        self.expected = [self.measure(self.answer, batch) for batch in self.batches]
        if np.mean([np.isfinite(values).mean() for values in self.expected]) < 0.5:
            raise ValueError(f"{answer!r} has no value on most of the symbols' ranges.")

    def read(self, formula: str) -> Node:
        return readings(respell(formula), self.notation)[0]

    def _draw(self, lengths: dict[str, int], rng: np.random.Generator) -> dict[str, Any]:
        batch: dict[str, Any] = {"lengths": lengths}
        for name, span in self.ranges.items():
            if not span or (isinstance(span, tuple) and not (len(span) == 2 and span[0] < span[1])):
                raise ValueError(f"The range of {name!r} must be (low, high), or list its values.")
            index = self.notation.symbols[name].index
            shape = shape_along(index, lengths.get(index, 1), 2 * PAIRS)
            if isinstance(span, tuple) and lengths is LENGTHS[0]:  # tidy numbers, to be shown
                step = 10.0 ** math.floor(math.log10((span[1] - span[0]) / 4))
                span = list(step * np.arange(round(span[0] / step) + 1, round(span[1] / step)))
            is_real = isinstance(span, tuple)
            batch[name] = (
                rng.uniform(span[0], span[1], shape) if is_real else rng.choice(span, shape)
            )
            batch[name] = batch[name].astype(float)
            if self.varied and name not in self.varied:
                batch[name][PAIRS:] = batch[name][:PAIRS]
        for name, index in self.counts.items():
            batch[name] = np.full(shape_along("", 1, 2 * PAIRS), float(lengths[index]))
        return batch | self.defined

    def measure(self, node: Node, batch: dict[str, Any]) -> Any:
        values = node.value(batch) + np.zeros(shape_along("", 1, 2 * PAIRS))
        first, second = values[:PAIRS], values[PAIRS:]
        if self.scaled:
            return second / np.abs(first)
        return second - first if self.varied else values

    def equal(self, node: Node, other: Node | None = None) -> bool:
        """Whether a formula equals the answer, or `other`, as far as this step cares."""
        if node.loose - (other or self.answer).loose:
            return False
        undefined = []
        for batch, expected in zip(self.batches, self.expected, strict=True):
            try:
                hers = self.measure(node, batch)
                true = self.measure(other, batch) if other else expected
                if differs(hers, true).any():
                    return False
            except ValueError:  # one index is counting both the points and the classes
                return False
            undefined.append(np.mean(~np.isfinite(hers - true)) - np.mean(~np.isfinite(expected)))
        return bool(np.mean(undefined) < 0.2)  # an equal form may overflow in a few cases

    def depends_on(self, node: Node) -> set[str]:
        """Its symbols, with each defined one traced back to those that it is made of."""
        names = {part.text for part in node.walk() if part.op == "symbol"}
        traced = [self.depends_on(self.defined[name]) for name in names & set(self.defined)]
        return (names - set(self.defined)).union(*traced)


def _index(name: str) -> str:
    below = name_parts(name)[2]
    return below[0] if below in ("i", "ij", "k") else ""


def differs(hers: Any, true: Any) -> Any:
    """Where both have a value, and the two differ by more than rounding."""
    gap, sizes = np.abs(hers - true), np.abs(true)
    typical = np.sort(sizes, axis=None)[sizes.size // 3]
    return np.isfinite(gap) & (gap > 1e-7 * sizes + 1e-10 * (typical if typical > 0 else 1))

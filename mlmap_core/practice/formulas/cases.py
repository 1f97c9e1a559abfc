"""Seeded values for a step's symbols, and a formula's values at them."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mlmap_core.practice.formulas.tree import FUNCTIONS, INDICES, REDUCTIONS, Node, Unread

Range = Sequence[float]  # a tuple is an interval, and a range or a list holds the allowed values
Array = Any  # its first axis runs over the cases, and it has one more for each index
PAIRS = 8


def draw(span: Range, shape: tuple[int, ...], rng: np.random.Generator, tidy: bool) -> Array:
    if not isinstance(span, tuple):
        return rng.choice(np.array(span, float), shape)
    low, high = span
    if not tidy:
        return rng.uniform(low, high, shape)
    step = 10.0 ** math.floor(math.log10((high - low) / 4))
    return step * rng.integers(math.floor(low / step + 1e-9) + 1, math.ceil(high / step), shape)


class Cases:
    """Several cases with the same n. `drawn` has the values of all that is not `defined`."""

    def __init__(
        self, drawn: dict[str, Array], defined: Mapping[str, Node], own: Mapping[str, Node]
    ):
        self.drawn, self.defined, self.own = drawn, defined, own
        self._known: dict[Node, Array] = {}

    def values(self, node: Node) -> Array:
        """Overflow gives infinity, so 9^9^9^9 takes no longer than 9."""
        with np.errstate(all="ignore"):
            try:
                return self._value(node) + np.zeros((2 * PAIRS,) + (1,) * len(INDICES))
            except ValueError:
                raise Unread("One index cannot count both the points and the classes.") from None

    def forget(self) -> None:
        self._known.clear()

    def _value(self, node: Node) -> Array:
        if node not in self._known:
            self._known[node] = self._compute(node)
        return self._known[node]

    def _compute(self, node: Node) -> Array:
        if node.op == "number":
            return np.float64({"e": math.e, "π": math.pi}.get(node.text) or float(node.text))
        if node.op == "symbol":
            name = node.text
            value = self.values(self.defined[name]) if name in self.defined else self.drawn[name]
            return value.swapaxes(axis(self.own[name].index), axis(node.index))
        parts = [self._value(part) for part in node.parts]
        if not node.index:
            return FUNCTIONS[node.op, len(parts)](*parts)
        (body,) = parts
        if node.index not in node.parts[0].loose:  # the same term, n times
            count = self.drawn.get("K" if node.index == "k" else "n", self.drawn.get("K"))
            if count is None or np.ptp(count):
                return np.float64("nan")
            body = body + np.zeros(shape_along(node.index, int(count.flat[0])))
        return REDUCTIONS[node.op](body, axis=axis(node.index), keepdims=True)


def axis(index: str) -> int:
    return 1 + INDICES.index(index)


def shape_along(index: str, length: int, cases: int = 2 * PAIRS) -> tuple[int, ...]:
    return (cases, *(length if letter == index else 1 for letter in INDICES))

"""A formula as a tree, and its value."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

# A value is an array. Its first axis runs over the cases, and it has one more for each index.
AXES = " ijklmc"
log_gamma = np.vectorize(lambda x: math.lgamma(x) if 0 < x < 1e300 else math.nan, otypes=[float])

# By name and number of arguments.
FUNCTIONS: dict[tuple[str, int], Callable[..., Any]] = {
    ("+", 2): np.add,
    ("-", 1): np.negative,
    ("*", 2): np.multiply,
    ("/", 2): np.divide,
    ("^", 2): np.power,
    ("max", 2): np.maximum,
    ("min", 2): np.minimum,
    ("lnΓ", 1): log_gamma,
    ("Γ", 1): lambda x: np.exp(log_gamma(x)),
    ("!", 1): lambda x: np.exp(log_gamma(x + 1)),
    ("B", 2): lambda a, b: np.exp(log_gamma(a) + log_gamma(b) - log_gamma(a + b)),
    ("binom", 2): lambda n, k: np.exp(log_gamma(n + 1) - log_gamma(k + 1) - log_gamma(n - k + 1)),
    ("g", 1): lambda z: 1 / (1 + np.exp(-z)),
    ("logit", 1): lambda p: np.log(p / (1 - p)),
    ("logaddexp", 2): np.logaddexp,
    **{(name, 1): getattr(np, name) for name in ("log", "exp", "sqrt", "abs", "sign", "tanh")},
    **{(name, 1): getattr(np, name) for name in ("log1p", "log2", "log10", "square")},
}
# Each of these runs over an index.
REDUCTIONS: dict[str, Callable[..., Any]] = {
    "Σ": np.add.reduce,
    "Π": np.multiply.reduce,
    "len": lambda values, **along: np.sum(np.ones_like(values), **along),
    **{name: getattr(np, name) for name in ("mean", "max", "min", "median", "var", "std")},
}


class Unread(ValueError):
    """A line that cannot be read. The message is for the student."""


class Node:
    """An operation on `parts`, or else a "number" or a "symbol" whose name is `text`.

    `index` is a symbol's, or the one that a sum runs over. `loose` has those that no sum uses up.
    """

    def __init__(self, op: str, *parts: "Node", text: str = "", index: str = "") -> None:
        self.op, self.parts, self.text, self.index = op, parts, text, index
        inside = {letter for part in parts for letter in part.loose}
        self.loose: set[str] = inside - {index} if parts else set(index)

    def walk(self) -> list["Node"]:
        nodes = [self]
        for node in nodes:
            nodes.extend(node.parts)
        return nodes

    def replace(self, changes: Mapping[Any, "Node"]) -> "Node":
        """A key of `changes` is one node, or a name that stands for every symbol so called."""
        if (new := changes.get(self) or changes.get(self.text)) or not self.parts:
            return new or self
        parts = tuple([part.replace(changes) for part in self.parts])
        return self if parts == self.parts else Node(self.op, *parts, index=self.index)

    def value(self, given: dict[str, Any]) -> Any:
        """`given` has each symbol's values, or the tree that defines it.

        All is floating point, so 9^9^9^9 overflows to infinity at once.
        """
        if self.op == "number":
            return np.float64({"e": math.e, "π": math.pi}.get(self.text, self.text))
        if self.op == "symbol":
            if isinstance(given[self.text], Node):
                given[self.text] = given[self.text].value(given) + np.zeros([1] * len(AXES))
            if self.text.endswith(self.index):  # a single number, or an array on its own index
                return given[self.text]
            own = "k" if self.text.endswith("k") else "i"
            return given[self.text].swapaxes(AXES.index(own), AXES.index(self.index))
        parts = [part.value(given) for part in self.parts]
        if not self.index:
            return FUNCTIONS[self.op, len(parts)](*parts)
        if self.index not in self.parts[0].loose:  # the same term, n or K times
            length = given["lengths"].get(self.index, given["lengths"]["i"])
            parts[0] = parts[0] + np.zeros(shape_along(self.index, length))
        return REDUCTIONS[self.op](parts[0], axis=AXES.index(self.index), keepdims=True)


def shape_along(index: str, length: int, cases: int = 1) -> list[int]:
    return [cases, *(length if letter == index else 1 for letter in AXES[1:])]

"""A formula as a tree, and the functions that it may use."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

INDICES = "ijklmc"
MAX_DEPTH = 40


class Unread(ValueError):
    """A line that cannot be read. The message is for the student."""


def _log_gamma(x: float) -> float:
    return math.lgamma(x) if 0 < x < 1e300 else math.nan


log_gamma = np.vectorize(_log_gamma, otypes=[float])

# By name and number of arguments.
FUNCTIONS: dict[tuple[str, int], Callable[..., Any]] = {
    ("+", 2): np.add,
    ("-", 1): np.negative,
    ("*", 2): np.multiply,
    ("/", 2): np.divide,
    ("^", 2): np.power,
    ("!", 1): lambda x: np.exp(log_gamma(x + 1)),
    ("Γ", 1): lambda x: np.exp(log_gamma(x)),
    ("B", 2): lambda a, b: np.exp(log_gamma(a) + log_gamma(b) - log_gamma(a + b)),
    ("binom", 2): lambda n, k: np.exp(log_gamma(n + 1) - log_gamma(k + 1) - log_gamma(n - k + 1)),
    ("g", 1): lambda z: 1 / (1 + np.exp(-z)),
    ("logit", 1): lambda p: np.log(p / (1 - p)),
    ("lnΓ", 1): log_gamma,
    ("max", 2): np.maximum,
    ("min", 2): np.minimum,
    ("logaddexp", 2): np.logaddexp,
    **{(name, 1): getattr(np, name) for name in ("log", "exp", "sqrt", "abs", "sign", "tanh")},
    **{(name, 1): getattr(np, name) for name in ("log1p", "log2", "log10", "square")},
}
# Each of these runs over an index.
REDUCTIONS: dict[str, Callable[..., Any]] = {
    "Σ": np.sum,
    "Π": np.prod,
    "len": lambda values, **along: np.sum(np.ones_like(values), **along),
    **{name: getattr(np, name) for name in ("mean", "max", "min", "median", "var", "std")},
}


class Node:
    """An operation on `parts`, or else a "number" or a "symbol" whose spelling is `text`.

    `index` is the index of a symbol, or the one that a sum runs over. `loose` holds the indices
    that no sum has used up.
    """

    def __init__(self, op: str, *parts: "Node", text: str = "", index: str = "") -> None:
        self.op, self.parts, self.text, self.index = op, parts, text, index
        inside: frozenset[str] = frozenset().union(*(part.loose for part in parts))
        self.loose: frozenset[str] = inside - {index} if parts else frozenset(index)
        self.depth: int = 1 + max((part.depth for part in parts), default=0)

    def walk(self) -> Iterator["Node"]:
        nodes = [self]
        for node in nodes:
            nodes.extend(node.parts)
            yield node

    def replace(self, old: "Node", new: "Node") -> "Node":
        if self is old or self.depth <= old.depth:
            return new if self is old else self
        parts = tuple([part.replace(old, new) for part in self.parts])
        return self if parts == self.parts else Node(self.op, *parts, index=self.index)


def number(value: object) -> Node:
    return Node("number", text=str(value))

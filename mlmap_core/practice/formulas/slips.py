"""What to say of a wrong line: its slip, or else a small case, and a picture."""

import functools
import itertools
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from mlmap_core.practice.formulas.notation import Notation, respell
from mlmap_core.practice.formulas.reading import readings
from mlmap_core.practice.formulas.target import PAIRS, Target, differs
from mlmap_core.practice.formulas.tree import AXES, Node, shape_along
from mlmap_core.practice.formulas.typesetting import math

EFFORT = 7_000  # repairs tried, times the size of the formulas. It keeps a mark under 50 ms.
RULES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["rules"]
SLOW = {"!", "Γ", "lnΓ", "B", "binom", "median", "var", "std"}
OF_A_PRIOR = {"alpha", "beta", "tau"}


def name_slip(hers: Node, target: Target, left: str, prompt: str) -> tuple[str, str]:
    """The kind of slip, if it can be named, and a message."""
    symbols = target.notation.symbols
    if loose := hers.loose - target.answer.loose:
        return "index", f"The index ${min(loose)}$ is left outside a sum."
    used, needed = target.depends_on(hers), target.depends_on(target.answer)
    missing = " or ".join(math(symbols[name]) for name in sorted(needed - used - {"n", "K"}))
    for held in (math(symbols[name]) for name in sorted(used - needed)):
        if "hat" in left and held.strip("$") in re.findall(r"\\?[A-Za-z]+", left):
            return "parameter", f"This estimate still holds {held}. Go on, and solve for it."
    if needed & OF_A_PRIOR and not used & OF_A_PRIOR and re.search("[Pp]rior|osterior", prompt):
        return "prior", f"The prior is forgotten: nothing here depends on {missing}."
    size = sum(12 if part.op in SLOW else 1 for part in hers.walk())
    limit = min(EFFORT // (size + len(target.answer.walk()) // 2), 300)
    for line, answer, slip, message, named in itertools.islice(_repairs(hers, target), limit):
        if target.equal(line, answer):
            return slip, message.format_map({key: math(node) for key, node in named.items()})
    if missing:
        return "missing", f"Your line does not depend on {missing}, and the answer does."
    return "", _small_case(hers, target)


def _repairs(hers: Node, target: Target) -> Iterator[tuple[Node, Node | None, str, str, Any]]:
    """Each pair of formulas that are equal if she made one slip. None stands for the answer."""
    symbols = target.notation.symbols
    for a, b in itertools.combinations(symbols.values(), 2):
        if a.text.rstrip("012") == b.text.rstrip("012"):  # such as N1 and N0
            swapped = hers.replace({a.text: b, b.text: a})
            yield swapped, None, "swap", "{a} and {b} have changed places.", {"a": a, "b": b}
    mine, true = (target.measure(f, target.batches[1]).flat[0] for f in (hers, target.answer))
    known = {"r": f"{mine / true:.9g}", "d": f"{mine - true:.9g}", "n": "nan"}
    given = {key: Node("number", text=text) for key, text in known.items()}
    given["n"] = symbols.get("n", given["n"])
    for where, pattern, repair, slip, message in RULES:
        tree = target.answer if "answer" in where else hers
        parts = [tree] if where == "line" else tree.walk()
        for t in symbols.values() if re.search(r"\bt\b", repair) else [hers]:
            tries = [given | {"t": t, "part": part} for part in parts]
            tries = [named for named in tries if _matches(_tree(pattern), named["part"], named)]
            for group in [tries] if tries and where[-1] == "s" else [[named] for named in tries]:
                new = tree.replace({named["part"]: _tree(repair).replace(named) for named in group})
                line, answer = (new, None) if tree is hers else (hers, new)
                yield line, answer, slip, message, group[0]


@functools.cache
def _tree(pattern: str) -> Node:
    return readings(respell(pattern), Notation(list("abkstnrd")))[0]


def _matches(pattern: Node, node: Node, named: dict[str, Node]) -> bool:
    """Whether a part has this pattern. What its letters stand for is added to `named`."""
    if pattern.op == "symbol":
        kind = {"k": "number", "s": "symbol"}.get(pattern.text, node.op)
        return node.op == kind and named.setdefault(pattern.text, node).text == node.text
    if (pattern.op, pattern.text, len(pattern.parts)) != (node.op, node.text, len(node.parts)):
        return False
    return all(map(_matches, pattern.parts, node.parts, itertools.repeat(named)))


def _small_case(hers: Node, target: Target) -> str:
    """Tidy numbers at which the line and the answer differ, with both values."""
    for batch, expected in zip(target.batches, target.expected, strict=True):
        mine, true = np.broadcast_arrays(target.measure(hers, batch), expected)
        if len(places := np.argwhere(differs(mine, true))):
            break
    else:
        return "Your line has no finite value where the answer has one."
    at = tuple(places[0])
    given = _values(target, batch, at[0], _fixed(hers, target))
    given += "".join(f", ${index} = {at[AXES.index(index)] + 1}$" for index in target.answer.loose)
    yours, right = (f"{values[at] + 0:.5g}".replace("-", "−") for values in (mine, true))
    text = f"your line gives {yours}, and the right one gives {right}."
    if target.varied:
        start, end = (_values(target, batch, at[0] + k, set(target.varied)) for k in (0, PAIRS))
        verb = "multiplies" if target.scaled else "changes"
        text = f"{start} to {end} {verb} your line by {yours}, and the right one by {right}."
        text = f"going from {text}"
    return f"With {given}, {text}" if given else f"Here {text}"


def curves(hers: Node, target: Target) -> dict[str, Any] | None:
    """Her function and the true one of the step's one parameter, for the card to draw."""
    symbol = target.notation.symbols[target.varied[0]] if len(target.varied) == 1 else None
    if not symbol or symbol.loose | hers.loose | target.answer.loose:
        return None
    batch, span = target.batches[0], target.ranges[symbol.text]
    x = np.linspace(min(span), max(span), 60).reshape(shape_along("", 1, 60))
    for case in range(PAIRS):
        given = {name: batch[name][case : case + 1] for name in [*target.ranges, *target.counts]}
        given = batch | given | target.defined | {symbol.text: x}
        both = np.array([(f.value(given) + 0 * x).ravel() for f in (hers, target.answer)])
        if 4 < both[1].argmax() < 55:  # the peak is in sight
            break
    drawn = {"x": x.ravel().tolist(), "hers": both[0].tolist(), "true": both[1].tolist()}
    drawn |= {"symbol": math(symbol), "case": _values(target, batch, case, _fixed(hers, target))}
    return drawn | {"scaled": target.scaled} if np.isfinite(both).all() else None


def _fixed(hers: Node, target: Target) -> set[str]:
    return target.depends_on(Node("+", hers, target.answer)) - set(target.varied)


def _values(target: Target, batch: dict[str, Any], case: int, names: set[str]) -> str:
    texts = []
    for symbol in map(target.notation.symbols.__getitem__, sorted(names)):
        values = ", ".join(f"{value:.4g}" for value in batch[symbol.text][case].flat)
        texts.append(f"{math(symbol)[:-1]} = {f'({values})' if symbol.index else values}$")
    return ", ".join(texts)

"""Naming the mistake in a wrong line, by finding one small change that would make it right."""

import itertools
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from mlmap_core.practice.formulas.cases import PAIRS, Cases, shape_along
from mlmap_core.practice.formulas.target import Target, differs
from mlmap_core.practice.formulas.tree import Node, number
from mlmap_core.practice.formulas.typesetting import to_tex

ONE, TWO = number(1), number(2)
EFFORT = 2400  # changes tried, times the depth of the line. It keeps a mark under 50 ms.

Change = tuple[
    Node, str, str
]  # a part's replacement, the kind of slip, and what to say of the part


def name_slip(hers: Node, target: Target, left: str, prompt: str) -> tuple[str, str]:
    """The kind of slip and a message, or two empty texts."""
    symbols = target.notation.symbols
    if loose := hers.loose - target.answer.loose:
        return (
            "index",
            f"The index ${min(loose)}$ is left outside a sum, so this is not one number.",
        )
    used, needed = target.depends_on(hers), target.depends_on(target.answer)
    for name in sorted(used - needed):
        if (tex := to_tex(symbols[name])) in re.findall(r"\\?[A-Za-z]+", left) and "hat" in left:
            return (
                "parameter",
                f"This estimate still holds ${tex}$. Solve for it, so that it stands alone on the left.",
            )
    about_prior = " ".join(re.findall(r"[^.]*prior.*?(?:\.\s|$)", prompt, re.IGNORECASE))
    missing = [to_tex(symbols[name]) for name in sorted(needed - used - {"n", "K"})]
    of_prior = [tex for tex in missing if re.match(r"\\(alpha|beta|tau)", tex) and about_prior]
    if of_prior and len(of_prior) == len(missing) and not used & {"alpha", "beta", "tau"}:
        return (
            "prior",
            f"The prior is forgotten: nothing here depends on ${'$ or $'.join(of_prior)}$.",
        )
    for changed, other, slip, message, part in itertools.islice(
        _candidates(hers, target), EFFORT // (hers.depth + 3)
    ):
        if target.equal(changed, other):
            return slip, message.replace("@", "your line" if part is hers else f"${to_tex(part)}$")
    if missing:
        return (
            "missing",
            f"The answer depends on ${'$ and $'.join(missing)}$, and your line does not.",
        )
    return "", ""


def _candidates(hers: Node, target: Target) -> Iterator[tuple[Node, Node | None, str, str, Node]]:
    """Two formulas that are equal if she made this slip. The likelier slips come first."""
    answer, symbols = target.answer, target.notation.symbols
    yield Node("log", hers), None, "log", "This is the function itself. Take its logarithm.", hers
    yield Node("exp", hers), None, "log", "This is the logarithm of what is asked for.", hers
    parts = [part for part in hers.walk() if part.op != "-" or part is hers]
    for changes in (_signs, _counts):
        for part in parts:
            for new, slip, message in changes(part, symbols):
                yield hers.replace(part, new), None, slip, message, part
    for part in answer.walk():
        for kept, lost in itertools.permutations(part.parts if part.op == "+" else (), 2):
            message = "A term is missing." if lost.op != "number" else "A number is left out."
            yield hers, answer.replace(part, kept), "term", message, hers
        if part.op in ("log", "exp", "sqrt", "abs", "g"):
            name = {"sqrt": "square root", "abs": "absolute value", "g": "sigmoid"}.get(
                part.op, part.op
            )
            yield (
                hers,
                answer.replace(part, part.parts[0]),
                "function",
                f"The {name} of @ is lost.",
                part.parts[0],
            )
    named = {part.text: part for part in parts if part.op == "symbol"}
    for first, second in itertools.combinations(named.values(), 2):
        swapped = hers
        for part in parts:
            if part.text in (first.text, second.text):
                new = second if part.text == first.text else first
                swapped = swapped.replace(part, Node("symbol", text=new.text, index=new.index))
        yield swapped, None, "swap", f"@ and ${to_tex(second)}$ have changed places.", first
    for changes in (_shapes, _symbols):
        for part in parts:
            for new, slip, message in changes(part, symbols):
                yield hers.replace(part, new), None, slip, message, part
    for part in answer.walk():
        for kept in part.parts[: {"*": 2, "/": 1}.get(part.op, 0)]:
            message = "A factor is lost. If you differentiated, check the chain rule."
            yield hers, answer.replace(part, kept), "factor", message, hers


def _signs(part: Node, _symbols: dict[str, Node]) -> Iterator[Change]:
    yield Node("-", part), "sign", "The sign of @ is flipped."
    yield Node("/", ONE, part), "reciprocal", "You need the reciprocal of @: it is upside down."


def _counts(part: Node, symbols: dict[str, Node]) -> Iterator[Change]:
    if part.op != "number":
        for factor in [symbols["n"], TWO] if "n" in symbols else [TWO]:
            yield from _factor(part, factor)


def _factor(part: Node, factor: Node) -> Iterator[Change]:
    yield Node("*", part, factor), "factor", f"A factor of ${to_tex(factor)}$ is lost from @."
    yield (
        Node("/", part, factor),
        "factor",
        f"There is a factor of ${to_tex(factor)}$ too many in @.",
    )


def _shapes(part: Node, _symbols: dict[str, Node]) -> Iterator[Change]:
    for kept, extra in itertools.permutations(part.parts if part.op in "+*" else (), 2):
        kind = "term" if part.op == "+" else "factor"
        yield kept, kind, f"The {kind} ${to_tex(extra)}$ does not belong."
    if part.op in ("Σ", "Π"):
        other = Node("Π" if part.op == "Σ" else "Σ", *part.parts, index=part.index)
        yield other, "sum", "A sum and a product are confused in @."
    if part.op in ("max", "min"):
        other = Node("min" if part.op == "max" else "max", *part.parts, index=part.index)
        yield other, "swap", "The largest and the smallest are confused in @."
    if part.op in ("log", "exp", "sqrt"):
        yield part.parts[0], "function", f"The {part.op} in @ does not belong."
    yield Node("+", part, ONE), "one", "@ is too small by 1."
    yield Node("+", part, number(-1)), "one", "@ is too large by 1."
    yield Node("+", part, number(-2)), "one", "@ is too large by 2."
    if part.op != "number":
        yield Node("+", ONE, Node("-", part)), "complement", "You need 1 minus @."
        yield Node("^", part, TWO), "power", "A square is lost from @."
        yield Node("sqrt", part), "power", "You need the square root of @."
        yield Node("log", part), "log", "The log of @ is lost."


def _symbols(part: Node, symbols: dict[str, Node]) -> Iterator[Change]:
    for symbol in symbols.values():
        if part.op == "symbol":
            yield symbol, "symbol", "@ stands where another symbol belongs."
        if part.op != "number":
            yield from _factor(part, symbol)


def small_case(hers: Node, target: Target) -> str:
    """Tidy numbers at which the line and the answer differ, with both values."""
    for cases in target.cases:
        mine, true = target.measure(hers, cases), target.measure(target.answer, cases)
        mine, true = np.broadcast_arrays(mine, true)
        places = np.argwhere(differs(mine, true) | (np.isfinite(true) & ~np.isfinite(mine)))
        if len(places):
            break
    at = tuple(places[0])
    names = target.depends_on(hers) | target.depends_on(target.answer)
    given = _describe(target, cases, names - set(target.varied), at[0])
    given += [f"${index} = {at[1 + 'ijklmc'.index(index)] + 1}$" for index in target.answer.loose]
    opening = f"With {', '.join(given)}, " if given else "Here "
    yours, right = (f"{v[at]:.4g}".replace("-", "−") for v in (mine, true))
    if not np.isfinite(mine[at]):
        return f"{opening}your line has no finite value."
    if not target.varied:
        return f"{opening}your line gives {yours}, and the right one gives {right}."
    start, end = (
        ", ".join(_describe(target, cases, set(target.varied), at[0] + k)) for k in (0, PAIRS)
    )
    verb = "multiplies" if target.scaled else "changes"
    return f"{opening}going from {start} to {end} {verb} your line by {yours}, and the right one by {right}."


def _describe(target: Target, cases: Cases, names: set[str], case: int) -> list[str]:
    texts = []
    for name in sorted(names):
        symbol = target.notation.symbols[name]
        values = ", ".join(f"{value:.4g}" for value in cases.drawn[name][case].flat)
        texts.append(f"${to_tex(symbol)} = {f'({values})' if symbol.index else values}$")
    return texts


def curves(hers: Node, target: Target) -> dict[str, Any] | None:
    """Her function and the true one of the step's one parameter, for the card to draw."""
    if len(target.varied) != 1 or hers.loose or target.answer.loose:
        return None
    (name,), cases = target.varied, target.cases[0]
    if target.notation.symbols[name].index:
        return None
    grid = np.linspace(min(target.ranges[name]), max(target.ranges[name]), 4 * 2 * PAIRS)
    drawings = []
    for case in range(PAIRS):
        fixed = {key: values[case : case + 1] for key, values in cases.drawn.items()}
        pieces = [fixed | {name: x.reshape(shape_along("", 1))} for x in np.split(grid, 4)]
        sweeps = [Cases(piece, cases.defined, cases.own) for piece in pieces]
        both = np.array([[s.values(f).ravel() for s in sweeps] for f in (hers, target.answer)])
        drawings.append(both.reshape(2, -1))
        if 4 < np.argmax(drawings[-1][1]) < len(grid) - 5:  # the peak is in sight
            break
    if not np.isfinite(drawings[-1]).all():
        return None
    names = (target.depends_on(hers) | target.depends_on(target.answer)) - {name}
    return {
        "symbol": f"${to_tex(target.notation.symbols[name])}$",
        "case": ", ".join(_describe(target, cases, names, case)),
        "scaled": target.scaled,
        **dict(zip(("x", "hers", "true"), np.vstack([grid, drawings[-1]]).tolist(), strict=True)),
    }

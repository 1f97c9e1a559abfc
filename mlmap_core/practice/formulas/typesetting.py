"""A tree as TeX. The preview comes from the tree that is marked, so the two cannot disagree."""

import unicodedata

from mlmap_core.practice.formulas.notation import BAR, HAT, name_parts
from mlmap_core.practice.formulas.tree import Node

_FORMS = {
    "/": r"\frac{%s}{%s}",
    "binom": r"\binom{%s}{%s}",
    "sqrt": r"\sqrt{%s}",
    "abs": r"\left|%s\right|",
}
_NAMES = {"log": r"\log", "exp": r"\exp", "Γ": r"\Gamma", "lnΓ": r"\log\Gamma", "g": "g", "B": "B"}


def math(node: Node) -> str:
    return f"${to_tex(node)}$"


def to_tex(node: Node) -> str:
    op, parts = node.op, node.parts
    if op == "number":
        return _letters(node.text) if node.text == "π" else node.text
    if op == "symbol":
        letters, accent, below = name_parts(node.text)
        tex = {HAT: r"\hat{%s}", BAR: r"\bar{%s}"}.get(accent, "%s") % _letters(letters)
        return f"{tex}_{{{node.index + below[len(node.index) :]}}}" if below else tex
    if op in _FORMS:
        return _FORMS[op] % tuple(map(to_tex, parts))
    if op == "+":
        right = _within(parts[1], "+")
        return f"{to_tex(parts[0])} {'' if parts[1].op == '-' else '+ '}{right}"
    if op == "-":
        return f"- {_within(parts[0], '+', '-')}"
    if op == "*":
        left, right = _within(parts[0], "+", "-"), _within(parts[1], "+", "-")
        last = parts[0].parts[1] if parts[0].op == "*" else parts[0]
        if last.op in ("Σ", "Π"):
            left = _bracket(left)
        dotted = right[0] in "0123456789." or (last.op == "number" and parts[1].op == "/")
        return left + (r" \cdot " if dotted or last.text == "g" else r" \, ") + right
    if op in ("^", "!"):
        base = _bracket(to_tex(parts[0])) if parts[0].parts else to_tex(parts[0])
        return f"{base}!" if op == "!" else f"{base}^{{{to_tex(parts[1])}}}"
    if op in ("Σ", "Π"):
        sign = r"\sum" if op == "Σ" else r"\prod"
        return f"{sign}_{{{node.index}}} {_within(parts[0], '+', '-')}"
    return _NAMES.get(op, rf"\mathrm{{{op}}}") + _bracket(", ".join(map(to_tex, parts)))


def _within(node: Node, *needs_brackets: str) -> str:
    return _bracket(to_tex(node)) if node.op in needs_brackets else to_tex(node)


def _bracket(tex: str) -> str:
    tall = any(command in tex for command in (r"\frac", r"\sum", r"\prod"))
    return rf"\left({tex}\right)" if tall else f"({tex})"


def _letters(letters: str) -> str:
    if len(letters) > 1:
        return rf"\mathrm{{{letters}}}"
    alphabet, case, *_, name = unicodedata.name(letters).replace("LAMDA", "LAMBDA").split()
    if alphabet != "GREEK":
        return letters
    return "\\" + (name.lower() if case == "SMALL" else name.title())

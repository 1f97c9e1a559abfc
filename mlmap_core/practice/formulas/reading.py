"""Parsing a line, and listing the ways in which it can be read."""

import copy
import functools
import itertools
import re
from typing import Any, NamedTuple

from lark import Lark, Token, Tree, UnexpectedToken

from mlmap_core.practice.formulas.notation import SPELLINGS, Notation, respell
from mlmap_core.practice.formulas.tree import FUNCTIONS, REDUCTIONS, Node, Unread

MAX_TOKENS, MAX_DEPTH = 150, 20


@functools.cache
def _parser() -> Lark:
    return Lark.open("grammar.lark", rel_to=__file__, parser="lalr", lexer="basic")


def read_line(typed: str, notation: Notation, left: str = "") -> tuple[list[list[Node]], bool]:
    """The readings of each side that is a formula, and whether a label such as ℓ(μ) came first.

    `left` is the step's own left-hand side. Raises Unread.
    """
    text = respell(typed).split("⇒")[-1]
    text = text if "c" in notation.spellings else re.sub(r"\+ ?[Cc]$", "", text)
    depths = [0, *itertools.accumulate((sign in "([{") - (sign in ")]}") for sign in text)]
    if max(depths) > MAX_DEPTH:
        raise Unread(f"Brackets may be nested at most {MAX_DEPTH} deep.")
    if depths[-1]:
        raise Unread("A bracket is not closed." if depths[-1] > 0 else "A bracket is not opened.")
    cuts = [-1, *(at for at, sign in enumerate(text) if sign == "=" and not depths[at]), len(text)]
    first, *later = [text[start + 1 : end].strip() for start, end in itertools.pairwise(cuts)]
    is_label = re.fullmatch(SPELLINGS["label"], first) or first == respell(left)
    labelled = bool(later and is_label)
    texts = later if labelled else [first, *later]
    *earlier, last = [side for side in texts if side != "0"] or texts  # a derivative, set to zero
    sides = []
    for side in earlier:
        try:
            sides.append(readings(side, notation))
        except Unread:
            labelled = True  # such as dℓ/dμ, or log L
    return [*sides, readings(last, notation)], labelled


def readings(text: str, notation: Notation) -> list[Node]:
    """The usual reading first, and then those that depart from it at the fewest places."""
    tokens = list(notation.tokens(text))
    if not 0 < len(tokens) <= MAX_TOKENS:
        raise Unread(f"Type a formula, of at most {MAX_TOKENS} symbols and signs.")
    parser = _parser().parse_interactive()
    try:
        for token in tokens:
            parser.feed_token(token)
        parsed = parser.feed_eof().children[0]
    except UnexpectedToken as error:
        before = text if error.token.type == "$END" else text[: error.token.start_pos]
        place = f"after `{before[-12:].strip()}`" if before else "at the start"
        raise Unread(f"Something is missing {place}.") from None
    found: list[Node] = []
    plans: list[dict[int, int]] = [{}]
    for plan in itertools.islice(plans, 600 // (len(tokens) + 10)):  # which bounds the time
        reader = _Reader(notation, plan)
        found.append(reader.terms(parsed.children))
        for choice in range(max(plan, default=-1) + 1, len(reader.choices)):
            plans += [plan | {choice: option} for option in range(1, reader.choices[choice])]
    if any(len(part.loose) > 2 for part in found[0].walk()):
        raise Unread("A term may have at most two indices.")
    return found


class _Factor(NamedTuple):
    joint: str  # the operator before it, or nothing
    node: Node
    plain: bool = False  # a number or a symbol, with or without a power


class _Reader:
    """Builds one reading. `plan` says at which choices to depart from the usual one."""

    def __init__(self, notation: Notation, plan: dict[int, int]) -> None:
        self.notation, self.plan = notation, plan
        self.choices: list[int] = []

    def choose(self, usual: int, options: range) -> int:
        ordered = [usual, *(option for option in reversed(options) if option != usual)]
        self.choices.append(len(ordered))
        return ordered[self.plan.get(len(self.choices) - 1, 0) % len(ordered)]

    def terms(self, items: list[Any]) -> Node:
        terms, negative, items = [], False, list(items)
        while items:
            item = items.pop(0)
            if isinstance(item, Token):
                negative ^= item == "-"
                continue
            parts = item.children
            ends = [at + 1 for at, later in enumerate(items) if isinstance(later, Tree)]
            bare = [at + 1 for at in range(len(parts)) if _may_span_terms(parts, at)]
            if bare and (taken := self.choose(0, range(len(ends) + 1))):
                inside = [Tree("term", parts[bare[-1] :]), *items[: ends[taken - 1]]]
                parts = [*parts[: bare[-1]], Tree("group", [Tree("terms", inside)])]
                items = items[ends[taken - 1] :]
            term = self.term(list(parts))
            terms.append(Node("-", term) if negative else term)
            negative = False
        return functools.reduce(lambda total, term: Node("+", total, term), terms)

    def term(self, items: list[Any]) -> Node:
        """From right to left, so that each function and operator finds its operands ready."""
        rest: list[_Factor] = []
        while items:
            item = items.pop()
            kind = getattr(item, "type", "")
            if kind == "SIGN":
                rest[0] = rest[0]._replace(node=Node("-", rest[0].node)) if item == "-" else rest[0]
            elif kind == "OPERATOR":
                reach = self.choose(1, range(1, {"/": _run(rest), "^": len(rest)}.get(item, 1) + 1))
                rest[:reach] = [_Factor(item.replace("**", "^"), _product(rest[:reach]))]
            elif kind == "FUNCTION":
                reach = self.reach(item, rest)
                rest[:reach] = [_Factor("", _apply(item, _product(rest[:reach])))]
            else:
                node = self.operand(item, items, rest)
                if rest and rest[0].joint == "^":
                    node = Node("^", node, rest.pop(0).node)
                rest.insert(0, _Factor("", node, isinstance(item, Token)))
        return _product(rest)

    def operand(self, item: Any, before: list[Any], rest: list[_Factor]) -> Node:
        if getattr(item, "type", "") == "METHOD":
            return _apply(item.strip(".()"), self.operand(before.pop(), before, []))
        function = before[-1] if before and getattr(before[-1], "type", "") == "FUNCTION" else None
        if not function or getattr(item, "data", "") != "group":
            return self.atom(item)
        arguments = [self.terms(argument.children) for argument in item.children]
        closed = True
        if len(arguments) == 1 and rest and not function.startswith("§"):
            raised = rest[0].joint == "^"
            goes_on = raised or function[0] == "Π" or any(factor.node.loose for factor in rest)
            if function[0] in "ΣΠ" and goes_on:
                # sum(y - mu) * x and sum(x)^2 look like calls, and Σ(y - μ)x and Σ(y - μ)² do not.
                lone = raised and not arguments[0].parts
                closed = len(function) == 1 and (lone or rest[0].joint in ("*", "/", "@"))
                closed = bool(self.choose(closed, range(2)))
            elif raised:
                closed = bool(self.choose(True, range(2)))
        return _apply(before.pop(), *arguments) if closed else arguments[0]

    def atom(self, item: Any) -> Node:
        if isinstance(item, Token):  # each use of a symbol is a node of its own
            return copy.copy(self.notation.spellings.get(item)) or Node("number", text=str(item))
        if item.data == "pair":
            name, *parts = item.children
            return Node("/" if name == r"\frac" else "binom", *map(self.atom, parts))
        if len(item.children) > 1:
            raise Unread("A comma can only part the arguments of a function. Write 0.5 for a half.")
        inside = self.terms(item.children[0].children)
        return Node("abs", inside) if item.data == "bars" else inside

    def reach(self, function: str, rest: list[_Factor]) -> int:
        """How many of the factors after it a function without brackets takes."""
        name, indexed = _name(function)[0], [at for at, f in enumerate(rest) if f.node.loose]
        if name in REDUCTIONS:  # as far as the index goes, and what follows matters only to a Π
            last = max(indexed, default=len(rest) - 1)
            if name != "Π":
                return last + 1
            return self.choose(last + _run(rest[last:]), range(last + 1, len(rest) + 1))
        side_by_side = itertools.takewhile(lambda factor: factor.plain, rest[: _run(rest)])
        usual = 1 if function == "sqrt" else len(list(side_by_side)) or 1
        return self.choose(usual, range(1, len(rest) + 1))


def _may_span_terms(parts: list[Any], at: int) -> bool:
    if getattr(parts[at], "type", "") != "FUNCTION" or isinstance(parts[at + 1], Tree):
        return False
    return parts[at][0] in "ΣΠ" or parts[at + 1] == "1"  # as in log 1 - mu


def _run(rest: list[_Factor]) -> int:
    """How many factors stand side by side, with no sign between them."""
    return next((at for at, factor in enumerate(rest) if at and factor.joint), len(rest))


def _product(factors: list[_Factor]) -> Node:
    result = factors[0].node
    for joint, node, plain in factors[1:]:
        if not joint and plain and result.op == node.op == "number" and node.text[0].isdigit():
            raise Unread(f"Put a sign between `{result.text}` and `{node.text}`.")
        result = _apply("@", result, node) if joint == "@" else Node(joint or "*", result, node)
    return result


def _name(function: str) -> tuple[str, str]:
    """A function's usual name, and the index written under it."""
    name, _, index = re.sub("(?<=[ΣΠ])(?=[a-z])", "_", function.lstrip("§")).partition("_")
    return SPELLINGS["synonyms"].get(name, name), index


def _apply(function: str, *arguments: Node) -> Node:
    name, index = _name(function)
    if name == "@" and len(arguments) == 2:
        name, arguments = "Σ", (Node("*", *arguments),)
    if name in REDUCTIONS and len(arguments) == 1:
        unnamed = min(arguments[0].loose, key="jlmcik".index, default="i")
        return Node(name, *arguments, index=index or unnamed)
    if (name, len(arguments)) not in FUNCTIONS:
        raise Unread(f"`{function.lstrip('§')}` has the wrong number of arguments.")
    return Node(name, *arguments)

"""The symbols of a step, and how a typed line falls into tokens."""

import functools
import re
import tomllib
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from lark import Token

from mlmap_core.practice.formulas.tree import AXES, Node, Unread

MAX_LENGTH = 400
HAT, BAR = "\u0302", "\u0304"
SPELLINGS = tomllib.loads(Path(__file__).with_name("spellings.toml").read_text("utf-8"))
_REWRITES = [(re.compile(pattern), replacement) for pattern, replacement in SPELLINGS["rules"]]
_TOKENS = {kind: re.compile(regex, re.A | re.X) for kind, regex in SPELLINGS["tokens"].items()}


@functools.lru_cache(maxsize=1000)
def respell(typed: str) -> str:
    """The line in the one spelling that the tokens have."""
    if len(typed) > MAX_LENGTH:
        raise Unread(f"A line may have at most {MAX_LENGTH} characters.")
    for pattern, replacement in SPELLINGS["scripts"]:
        typed = re.sub(pattern, replacement, typed)
    text = " ".join(unicodedata.normalize("NFKD", typed).split())
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text.strip()


def name_parts(name: str) -> tuple[str, str, str]:
    """The letters, the hat or bar, and the subscript: `mu0` gives μ, nothing and 0."""
    found = re.fullmatch(rf"([^\W\d_]+)([{HAT}{BAR}]?)_?([^\W_]*)", respell(name))
    if not found:
        raise ValueError(f"{name!r} cannot name a symbol. Write it like mu, N1, x_min or muhat.")
    return found[1], found[2], found[3]


class Notation:
    """The names of a step's single numbers and of its arrays. It holds no answer."""

    def __init__(self, scalars: Sequence[str], arrays: Sequence[str] = ()) -> None:
        self.names = {"scalars": list(scalars), "arrays": list(arrays)}
        self.symbols = {name: Node("symbol", text=name) for name in scalars}
        self.symbols |= {x: Node("symbol", text=x, index=name_parts(x)[2][0]) for x in arrays}
        self.spellings = {name: Node("number", text=name) for name in "eπ"}
        for closeness in range(3):  # where two symbols could be spelled alike, the closer has it
            for symbol in self.symbols.values():
                self.spellings.update(_spellings(symbol, closeness))
        names = "|".join(sorted(self.spellings, key=len, reverse=True))
        self._patterns = {"SYMBOL": re.compile(SPELLINGS["symbol"] % names), **_TOKENS}

    def tokens(self, text: str) -> Iterator[Token]:
        at, open_bars, kind = 0, 0, ""
        while at < len(text):
            found = {kind: regex.match(text, at) for kind, regex in self._patterns.items()}
            ends = {kind: match.end() for kind, match in found.items() if match}
            if not ends:
                raise Unread(_why_unread(text, at))
            before, kind = kind, max(ends, key=ends.__getitem__)
            if kind == "_OPEN_BAR":
                closes = open_bars and before not in ("SIGN", "OPERATOR", "FUNCTION", kind)
                kind, open_bars = ("_CLOSE_BAR", open_bars - 1) if closes else (kind, open_bars + 1)
            end = max(ends.values())
            yield Token(kind, text[at:end], start_pos=at)
            at = len(text) - len(text[end:].lstrip())


def _why_unread(text: str, at: int) -> str:
    for pattern, message in SPELLINGS["unread"]:
        for found in re.finditer(pattern, text):
            if found.start() <= at < found.end():
                return message.format(found[0])
    return f"The sign `{text[at]}` cannot be read, in `{text[max(at - 8, 0) : at + 8]}`."


def _spellings(symbol: Node, closeness: int) -> Iterator[tuple[str, Node]]:
    """Closeness 2 is as declared, 1 may add a hat or change an index, and 0 swaps the case."""
    letters, accent, subscript = name_parts(symbol.text)
    letters = letters.swapcase() if closeness == 0 and letters.isascii() else letters
    tails = dict.fromkeys([subscript, f"_{subscript}"] if subscript else [""], symbol)
    if symbol.index and closeness < 2:
        tails[""] = symbol
        for tail in [*"ijk", *(f"_{x}" for x in AXES[1:])] if subscript == symbol.index else []:
            tails[tail] = Node("symbol", text=symbol.text, index=tail[-1])
    for mark in [accent] if accent or closeness == 2 else ["", HAT]:
        for tail, node in tails.items():
            yield from [(letters + mark + tail, node), (letters + tail + mark, node)]

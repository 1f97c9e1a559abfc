"""The symbols of a step, and how a typed line falls into tokens."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from lark import Token

from mlmap_core.practice.formulas.tree import FUNCTIONS, INDICES, REDUCTIONS, Node, Unread

MAX_LENGTH = 400
HAT, BAR = "\u0302", "\u0304"
SYNONYMS = {"ln": "log", "sigmoid": "g", "expit": "g", "logistic": "g", "σ": "g", "sgn": "sign"}
SYNONYMS |= {"factorial": "!", "power": "^", "pow": "^", "comb": "binom", "dot": "@"}
SYNONYMS |= {"avg": "mean", "average": "mean"}

_RULES = tomllib.loads(Path(__file__).with_name("spellings.toml").read_text("utf-8"))["rules"]
_REWRITES = [(re.compile(pattern), replacement) for pattern, replacement in _RULES]
_RAISED = re.compile("[²³¹⁰-ⁿʰ-ʸˡ-ˣᴬ-ᵡᶜᶠᶻ]+")
_LOWERED = re.compile("[₀-ₜᵢ-ᵪⱼ]+")
_NAMES = {*SYNONYMS, *REDUCTIONS, *(name for name, _ in FUNCTIONS if name.isalnum())}
_FUNCTION = "|".join(sorted(_NAMES, key=len, reverse=True))
_TOKENS = {
    "NUMBER": r"(\d+(\.\d+|\.(?![a-z.]))?|\.\d+)(e-?\d+)?",
    "FUNCTION": rf"§?([ΣΠ](_?[ijk](?![a-z_])|_[{INDICES}])?|(max|min)_[ijk]|{_FUNCTION})",
    "METHOD": rf"!|\.({_FUNCTION})\(\)",
    "TAKES_TWO": r"\\(frac|binom)",
    "OPERATOR": r"\*\*|[*/^@]",
    "SIGN": "[+-]",
    "_OPEN": r"[(\[{]",
    "_CLOSE": r"[)\]}]",
    "_COMMA": ",",
    "_OPEN_BAR": r"\|",
}
_PATTERNS = [(kind, re.compile(pattern, re.ASCII)) for kind, pattern in _TOKENS.items()]
_WORD = re.compile(rf"[\w{HAT}{BAR}]+")


def respell(typed: str) -> str:
    """The line in the one spelling that the tokens have."""
    if len(typed) > MAX_LENGTH:
        raise Unread(f"A line may have at most {MAX_LENGTH} characters.")
    # First, because normalizing would turn σ² into σ2.
    text = _LOWERED.sub(r"_{\g<0>}", _RAISED.sub(r"^(\g<0>)", typed))
    text = " ".join(unicodedata.normalize("NFKD", re.sub("[¼-¾⅐-⅞]", r"(\g<0>)", text)).split())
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
        self.scalars, self.arrays = list(scalars), list(arrays)
        self.symbols = {name: Node("symbol", text=name) for name in scalars}
        for name in arrays:
            self.symbols[name] = Node("symbol", text=name, index=name_parts(name)[2][0])
        # Where two symbols could be spelled alike, the closer spelling has it.
        self._spellings: dict[str, Node] = {"e": Node("number", text="e")}
        self._spellings["π"] = Node("number", text="π")
        for closeness in range(3):
            for symbol in self.symbols.values():
                self._spellings |= _spellings(symbol, closeness)
        longest_first = sorted(self._spellings, key=len, reverse=True)
        self._symbol = re.compile(f"({'|'.join(longest_first)})(?![\\d_{HAT}{BAR}])")

    def symbol(self, spelling: str) -> Node:
        return self._spellings[spelling]

    def tokens(self, text: str) -> Iterator[Token]:
        at, open_bars, kind = 0, 0, ""
        while at < len(text):
            if text[at] == " ":
                at += 1
                continue
            before, (kind, found) = kind, self._longest_token(text, at)
            if kind == "_OPEN_BAR":
                closes = open_bars and before not in ("SIGN", "OPERATOR", "FUNCTION", kind)
                kind, open_bars = ("_CLOSE_BAR", open_bars - 1) if closes else (kind, open_bars + 1)
            yield Token(kind, found[0], start_pos=at, end_pos=found.end())
            at = found.end()

    def _longest_token(self, text: str, at: int) -> tuple[str, re.Match[str]]:
        patterns = [("SYMBOL", self._symbol), *_PATTERNS]
        if re.match(r"g ?\([^g)]*\)", text[at:]):  # g(z) is the sigmoid, and g(1 - g) a product
            patterns.reverse()
        matches = [(kind, found) for kind, regex in patterns if (found := regex.match(text, at))]
        if matches:
            kind, found = max(matches, key=lambda match: match[1].end())
            takes_brackets = kind == "FUNCTION" and found[0] in ("g", "σ", "B")
            if not takes_brackets or text[found.end() :].lstrip().startswith(("(", "{", "[")):
                return kind, found
        if text[at] in "_^" and text[:at].rstrip().endswith(("Σ", "Π")):
            raise Unread("A sum or a product runs over all of its index. Write it as `sum_i`.")
        if text.startswith("..", at):
            raise Unread("In place of the dots, write a sum or a product, such as `sum y_i`.")
        for word in _WORD.finditer(text):
            if word.start() <= at < word.end():
                raise Unread(f"`{word[0]}` is not one of this step's symbols.")
        raise Unread(f"The sign `{text[at]}` cannot be read, in `{text[max(at - 8, 0) : at + 8]}`.")


def _spellings(symbol: Node, closeness: int) -> dict[str, Node]:
    """Closeness 2 is as declared, 1 may add a hat or drop an index, and 0 is in the other case."""
    letters, accent, subscript = name_parts(symbol.text)
    if closeness == 0 and letters.isascii():
        letters = letters.swapcase()
    accents = [accent] if accent or closeness == 2 else ["", HAT]
    nodes = {subscript: symbol}
    if symbol.index and closeness < 2:
        nodes[""] = symbol
        for index in INDICES if subscript == symbol.index else "":
            nodes[index] = Node("symbol", text=symbol.text, index=index)
    return {
        spelling: node
        for below, node in nodes.items()
        for mark in accents
        for joint in (["_"] if below.isalpha() and below != "i" and len(below) == 1 else ["_", ""])
        for tail in [joint + below if below else ""]
        for spelling in (letters + mark + tail, letters + tail + mark)
    }

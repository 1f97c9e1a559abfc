"""Formulas as MathML, and the font that they are set in."""

from __future__ import annotations

import html
import io
import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring

from mlmap_core.practice.cards.question_math import to_mathml

LONG = 28  # characters of TeX. A shorter formula stays on one line.
FEW_TERMS = 3  # so few are not left at the end of a line
WIDE_SPACE = "2em"  # \qquad, between formulas that stand side by side
QUAD = "1em"  # as around the words in "..., \quad\text{which is}\quad ..."
# A browser cannot break a formula, so it gets the pieces. The best places to break come first.
BREAKS = [{QUAD, *"⟹⟺⟶⇒⇔"}, set("=≈∝≤≥<>←"), set("+−")]
# A browser swaps a lone letter for its italic form, which has a code of its own.
ITALICS = [*range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C), 0x210E]
FONT = Path(__file__).with_name("fonts") / "STIXTwoMath-subset.woff"


def inline(tex: str) -> str:
    markup = to_mathml(tex.strip())
    if len(tex) <= LONG or not (terms := _terms(markup)):
        return f'<span class="mlmap-math">{markup}</span>'
    first, *others = _split(terms, BREAKS[0] | BREAKS[1])
    pieces = [first]
    for sign, *rest in others:  # in a line of text, a sign stays with what is before it
        pieces[-1].append(sign)
        if len(pieces[-1]) > FEW_TERMS:
            pieces.append([])
        pieces[-1] += rest
    return "".join(f'<span class="mlmap-math long">{_math(p, "false")}</span>' for p in pieces)


def display(tex: str) -> str:
    markup = to_mathml(_simplified(tex).strip())
    if not (terms := _terms(markup)):
        return f'<span class="formula mlmap-math">{markup}</span>'
    parts: list[list[Element]] = [[]]
    for term in terms:
        if term.tag == "mspace" and term.get("width") == WIDE_SPACE:
            parts.append([])
        else:
            parts[-1].append(term)
    return (
        f'<span class="formula">{"".join(_nested(part, BREAKS) for part in parts if part)}</span>'
    )


def unreadable(markup: str) -> list[str]:
    """The formulas that could not be converted, and the commands that were left as they are."""
    found = re.findall(r'mlmap-math"><code>(.*?)</code>|<mi\b[^>]*>(\\\w+)</mi>', markup, re.S)
    return list(dict.fromkeys(html.unescape(whole or command) for whole, command in found))


def _terms(markup: str) -> list[Element]:
    return list(fromstring(markup)[0]) if markup.startswith("<math") else []


def _nested(terms: Sequence[Element], breaks: Sequence[Collection[str]]) -> str:
    """A span goes on a line of its own before any of the spans inside it does."""
    if not breaks:
        return _math(terms, "true")
    pieces = [_nested(piece, breaks[1:]) for piece in _split(terms, breaks[0])]
    return pieces[0] if len(pieces) == 1 else f"<span>{''.join(pieces)}</span>"


def _split(terms: Sequence[Element], signs: Collection[str]) -> list[list[Element]]:
    """Before each of the signs that stands outside all brackets, and has a term on its left."""
    pieces: list[list[Element]] = [[]]
    depth = 0
    for term in terms:
        is_sign = term.tag == "mo" and term.text in signs and not term.attrib
        is_gap = term.tag == "mspace" and term.get("width") in signs
        if (is_sign or is_gap) and not depth and pieces[-1]:
            pieces.append([])
        pieces[-1].append(term)
        symbol = (term[0] if term.tag.startswith("msu") else term).text  # as in (1 - x)^2
        depth += (symbol in ("(", "[", "{")) - (symbol in (")", "]", "}"))
    return pieces


def _math(terms: Sequence[Element], displaystyle: str) -> str:
    math = Element("math", displaystyle=displaystyle)
    row = SubElement(math, "mrow")  # Firefox wraps bare terms like words, and stretches no bracket
    row.extend([Element("mi"), *terms, Element("mi")])  # so that a sign at an end keeps its space
    return tostring(math, encoding="unicode", short_empty_elements=False)


def _simplified(tex: str) -> str:
    """latex2mathml knows `align*` but not its relatives, and leaves no room before a tag."""
    tex = re.sub(r"\\tag\{", r"\\qquad\\tag{", tex)
    tex = re.sub(r"\\(begin|end)\{equation\*?\}", "", tex)
    return re.sub(r"\\(begin|end)\{(aligned|align|split)\}", r"\\\1{align*}", tex)


def math_font(pages: Iterable[str]) -> bytes:
    """STIX Two Math, cut down to the pages' characters. Few phones have a font for formulas."""
    from fontTools import subset  # slow to import
    from fontTools.ttLib import TTFont

    options = subset.Options(
        flavor="woff", hinting=False, recalc_bounds=True, layout_features=["ssty", "flac", "dtls"]
    )
    options.name_IDs = ["*"]  # which keeps the font's copyright and licence
    font = TTFont(FONT, recalcTimestamp=False)
    for (
        prime
    ) in "′″":  # They are drawn large and low, for a power, and to_mathml sets them in line.
        outline = font["glyf"][font.getBestCmap()[ord(prime)]].coordinates
        outline.scale((0.75, 0.75))
        outline.translate((0, 330))
        outline.toInt()
    subsetter = subset.Subsetter(options)
    characters = {ord(character) for page in pages for character in set(html.unescape(page))}
    subsetter.populate(unicodes=[*characters, *ITALICS, *map(ord, "√′″")])
    subsetter.subset(font)
    file = io.BytesIO()
    subset.save_font(font, file, options)
    return file.getvalue()

"""A formula in TeX, as MathML."""

import contextlib
import functools
import html
import itertools
import re
import unicodedata
from xml.etree.ElementTree import Element, tostring

_OPENS_A_TERM = set("([{=<>≤≥≈≠∼→±×·⋅,;∣")
_TAKES_LIMITS = {"∑", "∏", "max", "min", "sup", "inf", "lim", "argmax", "argmin"}


@functools.cache
def to_mathml(tex: str) -> str:
    """A `math` element, or the source as code if it cannot be read."""
    from latex2mathml.converter import convert_to_element  # slow, and many cards have no formula

    try:
        math = convert_to_element(tex)
    except Exception:  # the library's errors share no base class
        return f"<code>{html.escape(tex)}</code>"
    math.attrib = {"alttext": tex}
    # The library spells its symbols as entities, and its own writer would let \text{<b>} through.
    for node in math.iter():
        node.text = node.text and re.sub(r"&#x\w+;", lambda m: html.unescape(m[0]), node.text)
        node.attrib = {k: v for k, v in node.attrib.items() if k not in ("href", "style")}
    for node in math.iter():
        _mend_symbol(node)
    for node in math.iter():
        _put_limits_below(node)
        if node.tag in ("mrow", "mtd"):
            _space_as_tex_does(node)
    return tostring(math, encoding="unicode", short_empty_elements=False)


def _mend_symbol(node: Element) -> None:
    text = node.text or ""
    if node.tag == "mi" and text == "~":
        node.tag, node.text = "mo", "∼"
    elif node.tag == "mi" and text == ":":
        node.tag, node.attrib = "mo", {"lspace": "0.28em", "rspace": "0.28em"}
    elif node.tag == "mi" and len(text) == 1 and unicodedata.category(text) == "Sm":
        node.tag = "mo"  # a sign such as ±, which as a letter would get no space
    elif node.tag == "msup" and node[-1].text in ("′", "″"):
        node.tag = "mrow"  # a prime is small and high already, and as a power it all but vanishes
    elif node.tag == "mover" and node[-1].text == "^":
        node.attrib.pop("accent", None)  # or Chromium sets the hat down on its letter
    elif node.tag == "mi" and text == r"\arg":
        node.text = "arg"
    elif node.tag == "mi" and len(text) == 1 and "mathvariant" in node.attrib:
        node.text = _styled(text, node.attrib["mathvariant"])
    elif node.tag == "mi" and len(text) == 1 and "Α" <= text <= "Ω":
        node.set("mathvariant", "normal")
    elif node.tag == "mo" and text in ("‖", "|") and node.get("fence") != "true":
        node.set("stretchy", "false")
    elif node.tag == "mo" and len(text) > 1 and text.isalpha():
        node.attrib |= {"lspace": "0", "rspace": "0"}


def _styled(letter: str, variant: str) -> str:
    """Chromium ignores `mathvariant`, but Unicode has a bold w and a script N of their own."""
    name = re.sub(r"^(LATIN|GREEK) | LETTER", "", unicodedata.name(letter, ""))
    style = variant.upper().replace("BOLD-", "BOLD ")
    for prefix in ("MATHEMATICAL ", ""):
        with contextlib.suppress(KeyError):
            return unicodedata.lookup(f"{prefix}{style} {name}")
    return letter


def _put_limits_below(node: Element) -> None:
    """In a line of text, the browser moves them back to the side."""
    if node.tag in ("msub", "msubsup") and node[0].tag == "mo" and node[0].text in _TAKES_LIMITS:
        node.tag = "munder" if node.tag == "msub" else "munderover"
        node[0].set("movablelimits", "true")


def _space_as_tex_does(row: Element) -> None:
    """A browser would write "logL", and take the minus of "= −1" for a subtraction."""
    for before, node in itertools.pairwise([None, *row]):
        assert node is not None
        is_sign = node.text in ("−", "+", "±") and (
            before is None or before.text in _OPENS_A_TERM or _is_function(before)
        )
        is_tight = node.text in ("/", "|", "‖", "∇", "∂", "∞", "⊤") or len(row) == 1  # 1{,}000
        if node.tag == "mo" and (is_sign or is_tight):
            node.attrib |= {"lspace": "0", "rspace": "0"}
        if before is None:
            continue
        after_function = _is_function(before) and node.text not in ("(", "[")
        if after_function or (_is_function(node) and (before.tag != "mo" or before.text == ")")):
            node.set("style", "margin-left: 0.17em")


def _is_function(node: Element) -> bool:
    """Whether this is a name such as log, perhaps with a subscript."""
    base = node[0] if node.tag in ("msub", "msup", "msubsup", "munder") and len(node) else node
    name = base.text or ""
    return len(name) > 1 and (base.tag == "mi" or (base.tag == "mo" and name.isalpha()))

"""An author's text, in which `$...$` is mathematics, backticks mark code and the rest is text."""

import html
import re
from collections.abc import Callable

from mlmap_core.practice.cards.question_math import to_mathml

# Mathematics hugs its dollar signs, so "between $5 and $10" stays text.
_SPANS = re.compile(r"`(?P<code>[^`]+)`|\$(?P<math>[^\s$](?:[^$]*[^\s$])?)\$(?!\d)")

_Format = Callable[[str], str]


def to_html(text: str, formula: _Format = to_mathml) -> str:
    """With formulas as MathML, which a browser draws unaided."""
    return _convert(
        text,
        words=_literal_html,
        code=lambda code: f"<code>{html.escape(code)}</code>",
        math=lambda math: f'<span class="mlmap-math">{formula(math)}</span>',
    )


def to_output_html(text: str) -> str:
    """The same for a cell's output, which is saved and may be opened again untrusted."""
    return to_html(text, _mathml_or_tex)


def _mathml_or_tex(math: str) -> str:
    # From an untrusted output Jupyter strips MathML's tags, which would turn n/2 into "n2". It also
    # strips `display: contents` and the template's tags, so then only the TeX shows, for MathJax.
    return (
        f'<span style="display: none; display: contents">{to_mathml(math)}</span>'
        rf"<template>\({html.escape(math)}\)</template>"
    )


def _literal_html(text: str) -> str:
    # MathJax pairs no delimiters across elements, so a span of its own disarms each.
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(text))


def to_markdown(text: str) -> str:
    return _convert(text, words=literal_markdown, code="`{}`".format, math="${}$".format)


def literal_markdown(text: str) -> str:
    escaped = re.sub(r"[\\*_\[\]#|~`]", r"\\\g<0>", html.escape(text, quote=False))
    return escaped.replace("$", "<span>&#36;</span>")


def _convert(text: str, *, words: _Format, code: _Format, math: _Format) -> str:
    pieces, done = [], 0
    for span in _SPANS.finditer(text):
        pieces.append(words(text[done : span.start()]))
        pieces.append(code(span["code"]) if span["code"] else math(span["math"]))
        done = span.end()
    return "".join(pieces) + words(text[done:])

"""A cell's text, code and ordinary outputs as HTML, by way of nbconvert's filters."""

from __future__ import annotations

import base64
import html
import re
from collections.abc import Callable

from bs4 import BeautifulSoup
from nbconvert.filters import ansi2html
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from mlmap_cli.launch.kernels import WIDGET_VIEW

from . import formulas
from .narrow_plots import NARROW_PLOT

PICTURES = {"image/svg+xml": "svg", "image/png": "png", "image/jpeg": "jpg", "image/gif": "gif"}
PHONE = "(max-width: 40rem)"  # as in site.css
NEEDS_KERNEL = '<p class="aside">This widget works only in the notebook.</p>'

_CALLS_WIDGET = re.compile(r"(\w+ = )?(explore\.\w+|practice\.(question|derivation|drill))\(")
# Blank and continuation lines, comments, imports, and a bare name that displays the widget.
_TEACHES_NOTHING = re.compile(r"$|[\s)#]|import |from |\w+$")
_FORMULA_THEN_STOP = re.compile(
    r'(class="mlmap-math[^"]*"><math(?:(?!</math>).)*</math>)</span>([.,;:?!)]+)'
)

Store = Callable[[bytes, str], str]  # takes a picture and its suffix, and gives its address


class _Renderer(IPythonRenderer):
    def inline_math(self, body: str) -> str:
        return formulas.inline(body)

    def block_math(self, body: str) -> str:
        return formulas.display(body)

    def latex_environment(self, name: str, body: str) -> str:
        return formulas.display(rf"\begin{{{name}}}{body}\end{{{name}}}")


def markdown(source: str, attachments: dict[str, dict[str, str]] | None = None) -> str:
    renderer = _Renderer(escape=False, exclude_anchor_links=True, attachments=attachments)
    markup = MarkdownWithMath(renderer).render(source)
    return _FORMULA_THEN_STOP.sub(r"\1\2</span>", markup)  # or the stop might begin a line


def parsed(markup: str) -> BeautifulSoup:
    return BeautifulSoup(markup, "html.parser")


def code(source: str) -> str:
    """Each line knows its indentation, so that on a phone it can wrap beneath itself."""
    source = source.strip("\n")
    marked = highlight(source, PythonLexer(), HtmlFormatter(nowrap=True)).split("\n")
    lines = "".join(
        f'<span class="line" style="--indent: {len(text) - len(text.lstrip())}">{line}\n</span>'
        for text, line in zip(source.split("\n"), marked, strict=False)
    )
    return f'<pre class="highlight" tabindex="0">{lines}</pre>'


def is_folded(cell: NotebookNode) -> bool:
    """Whether the author has asked for the code to be hidden."""
    hidden = cell.metadata.get("jupyter", {}).get("source_hidden")
    return bool(hidden) or "hide-input" in cell.metadata.get("tags", [])


def only_calls_widgets(cell: NotebookNode) -> bool:
    statements = [line for line in cell.source.splitlines() if not _TEACHES_NOTHING.match(line)]
    return bool(statements) and all(map(_CALLS_WIDGET.match, statements))


def output(shown: NotebookNode, alt: str, store: Store) -> str:
    """`alt` describes a picture that has no description of its own."""
    if shown.output_type == "stream":
        return _printed(shown.text)
    if shown.output_type == "error":  # in a cell that is tagged raises-exception
        return _printed(f"{shown.ename}: {shown.evalue}")
    data = shown.data
    if WIDGET_VIEW in data:
        return NEEDS_KERNEL
    for kind, suffix in PICTURES.items():
        if kind in data:
            content = data[kind].encode() if suffix == "svg" else base64.b64decode(data[kind])
            text = html.escape(shown.metadata.get(kind, {}).get("alt", alt))
            address = html.escape(store(content, suffix))
            picture = f'<img class="plot" src="{address}" alt="{text}"{_size(content, suffix)}>'
            return _with_narrow(picture, data.get(NARROW_PLOT), store)
    if "text/html" in data:
        typeset = re.sub(
            r"\\\((.+?)\\\)", lambda tex: formulas.inline(html.unescape(tex[1])), data["text/html"]
        )
        return f'<div class="rich" tabindex="0">{parsed(typeset)}</div>'  # with its tags closed
    for kind in ("text/markdown", "text/latex"):
        if kind in data:
            return markdown(data[kind])
    return _printed(data["text/plain"]) if "text/plain" in data else ""


def _with_narrow(picture: str, narrow: str | None, store: Store) -> str:
    if narrow is None:
        return picture
    address, size = html.escape(store(narrow.encode(), "svg")), _size(narrow.encode(), "svg")
    return f'<picture><source media="{PHONE}" srcset="{address}"{size}>{picture}</picture>'


def _printed(text: str) -> str:
    kind = "printed" if re.search(r"\S  +\S|\t", text) else "printed prose"  # no columns to keep
    return f'<pre class="{kind}" tabindex="0">{ansi2html(text.rstrip())}</pre>'


def _size(content: bytes, suffix: str) -> str:
    """Of one of matplotlib's pictures, so that the page keeps room for it."""
    points = suffix == "svg" and re.search(rb'width="([\d.]+)pt" height="([\d.]+)pt"', content)
    if not points:
        return ""
    width, height = (round(float(length) * 4 / 3) for length in points.groups())
    return f' width="{width}" height="{height}"'

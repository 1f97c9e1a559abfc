"""A lesson's text as the site words it. docs/writing-lessons.md describes the two marks."""

from __future__ import annotations

from bs4 import Comment
from nbformat import NotebookNode

from . import cells
from .sequences import with_marks

NOTEBOOK_ONLY = "notebook-only"  # a cell's tag, or an element's class
SITE_ONLY = "site:"  # begins a comment


def is_left_out(cell: NotebookNode) -> bool:
    return NOTEBOOK_ONLY in cell.metadata.get("tags", [])


def site_text(cell: NotebookNode) -> str:
    """The HTML of a Markdown cell."""
    text = cells.parsed(cells.markdown(with_marks(cell.source), cell.get("attachments")))
    comments = text.find_all(string=lambda string: isinstance(string, Comment))
    additions = {
        id(comment): cells.markdown(comment.strip().removeprefix(SITE_ONLY).strip()).strip()
        for comment in comments
        if comment.strip().startswith(SITE_ONLY)
    }
    if is_left_out(cell):
        return "".join(additions.values())
    for comment in comments:
        addition = cells.parsed(additions.get(id(comment), ""))
        if comment.parent is not text and addition.p:  # it stands within a line
            addition.p.unwrap()
        comment.replace_with(addition)
    for element in text.select(f".{NOTEBOOK_ONLY}"):
        parent = element.parent
        element.extract()
        if parent and parent is not text and not parent.decode_contents().strip():
            parent.extract()
    return str(text)

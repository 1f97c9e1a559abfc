"""The site's search index, made by Pagefind. Each paragraph is a result of its own."""

from __future__ import annotations

import asyncio
import copy
import html
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from bs4 import BeautifulSoup, Tag

from mlmap_cli.launch import atomic

from .assets import Assets

FOLDER = "search"
MOST_FILES = 200  # among which Pagefind shares the paragraphs' text
OWN_INTERFACES = ("pagefind-*ui.*", "pagefind-highlight.js")  # js/search.js takes their place


@dataclass(frozen=True)
class Passage:
    anchor: str
    section: str
    text: str


def mark_passages(body: BeautifulSoup) -> list[Passage]:
    """Gives each paragraph, list and table an id. The first of a section goes with its heading."""
    passages, section, heading = [], "", None
    for number, block in enumerate(body.select(".text > *")):
        words = _words(block)
        if block.name in ("h1", "h2", "h3", "h4"):
            section, heading = "" if block.name == "h1" else words, block
        elif heading:
            passages.append(Passage(str(heading["id"]), section, f"{heading.get_text()}. {words}"))
            heading = None
        elif words.strip("…., "):
            block["id"] = block.get("id") or f"p{number}"
            passages.append(Passage(str(block["id"]), section, words))
    return passages


def _words(block: Tag) -> str:
    """As plain text, a formula with a power or a fraction would say something false."""
    block = copy.copy(block)
    for formula in block.select(".formula, .mlmap-math:has(msup, msubsup, mfrac, msqrt, mtable)"):
        formula.replace_with(" … ")
    return " ".join(block.get_text(" " if block.name == "table" else "").split())


def write_index(passages: Iterable[tuple[str, str, Passage]], assets: Assets) -> None:
    """Each passage comes with its address, and with the title of its page."""
    folder = assets.notes / FOLDER
    folder.mkdir(parents=True)
    for number, (address, title, passage) in enumerate(passages):
        about = {"address": address, "lesson": title, "section": passage.section}
        head = "".join(
            f'<meta data-pagefind-meta="{name}[content]" content="{html.escape(value)}">'
            for name, value in about.items()
        )
        page = f"<html><head>{head}</head><body><p>{html.escape(passage.text)}</p></body></html>"
        (folder / f"{number}.html").write_text(page, "utf-8")
    with ThreadPoolExecutor(1) as thread:  # the caller's may have an event loop of its own
        thread.submit(asyncio.run, _index(str(folder), str(folder / "index"))).result()
    unwanted = {path for pattern in OWN_INTERFACES for path in (folder / "index").glob(pattern)}
    for path in (folder / "index").rglob("*"):
        if path.is_file() and path not in unwanted:
            atomic.copy(path, assets.site / FOLDER / path.relative_to(folder / "index"))


async def _index(folder: str, out: str) -> None:
    from pagefind.index import IndexConfig, PagefindIndex

    config = IndexConfig(output_path=out, force_language="en", max_fragments=MOST_FILES)
    async with PagefindIndex(config) as index:
        await index.add_directory(folder)

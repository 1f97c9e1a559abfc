"""The body of one notebook's page on the site."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup, NavigableString, Tag
from nbformat import NotebookNode

from mlmap_cli.launch.course import Course

from . import cells, formulas, search
from .assets import Assets
from .page_practice import PagePractice
from .running import Run
from .site_text import is_left_out, site_text
from .templating import render

NARROW_TABLE = 38  # characters. On a phone, each row of a wider table becomes a list.
HOW_TO_RUN = "running-the-notebooks.html"
REPORT = re.compile(r"(mm\.)?practice\.report\(\)")


@dataclass(frozen=True)
class Links:
    """From a page to the top of the site, to its notebook, and to that notebook on Binder."""

    root: str
    notebook: str
    binder: str | None
    needs: list[tuple[str, str]]  # the name and address of each file that the notebook needs


@dataclass(frozen=True)
class Page:
    name: str  # of its notebook
    title: str
    summary: str  # its opening lines, as HTML
    sections: list[tuple[str, str]]  # the id and the HTML of each heading
    body: str
    widgets: list[dict[str, Any]]  # for js/main.js
    items: list[dict[str, Any]]  # its practice, for js/progress.js
    archive: str | None  # of what its Python needs, if it has any
    passages: list[search.Passage]
    warnings: list[str]  # for the author


def page_name(notebook: str) -> str:
    return f"{notebook.removesuffix('.ipynb')}.html"


def make_page(run: Run, course: Course, assets: Assets, links: Links, *, python: bool) -> Page:
    practice = PagePractice(run, course, assets, has_python=python)
    for card in practice.cards:
        if card["kind"] == "worksheet":
            card |= practice.worksheet(card)
    parts = [_cell(practice, index, links) for index in range(len(run.notebook.cells))]
    body = cells.parsed("\n".join(parts))
    broken = _mend_links(body, run.name, course)
    _label_tables(body)
    _name_headings(body)
    for plot in body.select("img.plot"):
        plot["loading"] = "lazy"
    for plot in body.select(".cell > img.plot"):  # it has no narrow form, so a tap enlarges it
        plot.wrap(body.new_tag("a", href=str(plot["src"]), title="Open this picture"))
    title = body.find("h1")
    opening = title.find_next_siblings("p", limit=2) if title else []
    wanted = {"prerendered", "wording", "html", "key", "link", "sheet", "module", "stylesheet"}
    passages = search.mark_passages(body)
    return Page(
        name=run.name,
        title=title.get_text() if title else posixpath.basename(run.name).removesuffix(".ipynb"),
        summary=" ".join(map(_without_links, opening)),
        sections=[(str(h["id"]), _without_links(h)) for h in body.select(".text > h2")],
        body=str(body),
        widgets=[
            {key: widget[key] for key in widget if key in wanted and widget in practice.cards}
            for widget in run.widgets
        ],
        items=practice.items(),
        archive=practice.archive,
        passages=passages,
        warnings=[
            *(f"Its link to {link} was left out: the course has no such file." for link in broken),
            *(f"This could not be typeset: {tex}" for tex in formulas.unreadable(str(body))),
            *practice.warnings(),
        ],
    )


def _cell(practice: PagePractice, index: int, links: Links) -> str:
    run, assets = practice.run, practice.assets
    cell = run.notebook.cells[index]
    if cell.cell_type == "markdown":
        return f'<div class="text">{site_text(cell)}</div>'
    if cell.cell_type != "code" or not cell.source.strip() or is_left_out(cell):
        return ""
    if REPORT.fullmatch(cell.source.strip()):
        return render("report.html", links=links)
    if practice.exercises[index]:
        return practice.exercise_cell(index, links)
    is_one_card = "\n" not in cell.source.strip() and any(
        card["cell"] == index and card["kind"] == "worksheet" for card in practice.cards
    )
    parts = [] if is_one_card else [_code(cell)]
    for position, shown in enumerate(cell.outputs):
        widgets = [
            render(f"{widget['kind']}.html", number=number, links=links, **widget)
            for number, widget in enumerate(run.widgets)
            if (widget["cell"], widget["output"]) == (index, position)
        ]
        if widgets:
            parts += widgets
        else:
            parts.append(
                cells.output(
                    shown,
                    cell.metadata.get("alt", ""),
                    lambda content, suffix: links.root + assets.put("pictures", content, suffix),
                )
            )
    return f'<div class="cell">{"".join(parts)}</div>'


def _code(cell: NotebookNode) -> str:
    if cells.only_calls_widgets(cell):
        return ""  # an explorer can show its own call
    code = cells.code(cell.source)
    if cells.is_folded(cell):
        return f"<details><summary>Show the code</summary>{code}</details>"
    return code


def _mend_links(body: BeautifulSoup, name: str, course: Course) -> list[str]:
    """Point links at pages. Returns those that lead to no file of the course."""
    broken = []
    for tag in body.select("img[src], iframe[src], video[src], audio[src]"):
        if host := urlsplit(str(tag["src"])).netloc:  # the site asks nothing of another host
            label = f"{tag.get('alt') or tag.get('title') or 'Open this'} (at {host})"
            tag.replace_with(body.new_tag("a", href=str(tag["src"]), string=label))
    for tag in body.select(".text a[href], .text img[src]"):
        attribute = "href" if tag.name == "a" else "src"
        address = str(tag[attribute])
        url = urlsplit(address)
        if url.scheme or url.netloc or not url.path:
            continue
        target = posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(url.path)))
        if target not in course.files:
            broken.append(address)
            tag.replace_with(*tag.contents or [NavigableString(str(tag.get("alt", "")))])
        elif target.endswith(".ipynb"):
            tag[attribute] = url._replace(path=quote(page_name(unquote(url.path)))).geturl()
    return list(dict.fromkeys(broken))


def _label_tables(body: BeautifulSoup) -> None:
    for table in body.select(".text table"):
        rows = [row.find_all(["th", "td"]) for row in table.find_all("tr")]
        columns = list(zip(*rows, strict=False))
        width = sum(max(len(entry.get_text()) for entry in column) + 2 for column in columns)
        if len(columns) < 3 or width <= NARROW_TABLE:
            continue
        table["class"] = "wide"
        for head, *entries in columns:
            for entry in entries:
                if head.get_text().strip() and entry.get_text().strip():
                    label = f'<span class="label">{head.decode_contents()}: </span>'
                    entry.insert(0, cells.parsed(label))


def _name_headings(body: BeautifulSoup) -> None:
    """As Jupyter names them, so that a link to a section works in both."""
    taken: set[str] = set()
    for heading in body.find_all(re.compile("^h[1-6]$")):
        name = heading.get_text().strip().replace(" ", "-")
        while name in taken:
            name += "-"
        taken.add(name)
        heading["id"] = name


def _without_links(tag: Tag) -> str:
    return re.sub(r"</?a\b[^>]*>", "", tag.decode_contents())

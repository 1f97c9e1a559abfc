"""A notebook's cells as slides, by the rules of labextension/slides/outline.js."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from urllib.parse import unquote, urlsplit

from nbformat import NotebookNode

from mlmap_cli.launch.course import Course
from mlmap_cli.launch.editions import SLIDE_TYPES

from . import cells
from .assets import Assets
from .running import Run
from .templating import render

_CALLS_EXPLORER = re.compile(r"^(\w+ = )?explore\.\w+\(", re.MULTILINE)


def outline(notebook_cells: Sequence[NotebookNode]) -> list[list[int]]:
    """The cells of each slide, by their positions. A part tagged leave-out has none."""
    slides: list[list[int]] = []
    slide: list[int] | None = None
    is_left_out, last_explorer = False, None
    for index, cell in enumerate(notebook_cells):
        kind, tags = _slide_type(cell), cell.metadata.get("tags", [])
        if kind in ("skip", "notes"):
            continue
        if slide is None or kind in ("slide", "subslide"):
            heading = cell.cell_type == "markdown" and re.search("^(#+) .", cell.source, re.M)
            if slide is None or (heading and len(heading[1]) <= 2):
                is_left_out = "leave-out" in tags
            slide = []
            if not is_left_out:
                slides.append(slide)
        if "with-explorer" in tags and last_explorer is not None and last_explorer not in slide:
            slide.insert(0, last_explorer)
        slide.append(index)
        if cell.cell_type == "code" and _CALLS_EXPLORER.search(cell.source):
            last_explorer = index
    return slides


def _slide_type(cell: NotebookNode) -> str | None:
    tagged = [SLIDE_TYPES[tag] for tag in cell.metadata.get("tags", []) if tag in SLIDE_TYPES]
    return cell.metadata.get("slideshow", {}).get("slide_type") or (tagged[-1] if tagged else None)


def has_slides(notebook: NotebookNode) -> bool:
    return any(_slide_type(cell) in ("slide", "subslide") for cell in notebook.cells)


def slides_of(run: Run, course: Course, assets: Assets, *, answers: bool) -> list[str]:
    """The HTML of each slide, for a page at the top of the assets."""
    return [
        "".join(_cell(run, index, course, assets, answers) for index in slide)
        for slide in outline(run.notebook.cells)
    ]


def _cell(run: Run, index: int, course: Course, assets: Assets, answers: bool) -> str:
    cell = run.notebook.cells[index]
    if cell.cell_type == "markdown":
        return f'<div class="text">{_text(cell, run.name, course)}</div>'
    if cell.cell_type != "code" or not cell.source.strip():
        return ""
    is_hidden = cells.is_folded(cell) or cells.only_calls_widgets(cell)
    parts = [] if is_hidden else [cells.code(cell.source)]
    for position, shown in enumerate(cell.outputs):
        here = [w for w in run.widgets if (w["cell"], w["output"]) == (index, position)]
        for widget in here:
            template = "slide_explorer" if widget["kind"] == "explorer" else widget["kind"]
            parts.append(render(f"{template}.html", revealed=answers, **widget))
        if not here:
            alt = cell.metadata.get("alt", "")
            parts.append(cells.output(shown, alt, lambda *file: assets.put("pictures", *file)))
    return "".join(parts)


def _text(cell: NotebookNode, notebook: str, course: Course) -> str:
    text = cells.parsed(cells.markdown(cell.source, cell.get("attachments")))
    for link in text.select("a[href]"):
        if not urlsplit(str(link["href"])).scheme:  # it would lead into the build's own folder
            link.unwrap()
    for picture in text.select("img[src]"):
        path = posixpath.join(posixpath.dirname(notebook), unquote(str(picture["src"])))
        if file := course.files.get(posixpath.normpath(path)):
            picture["src"] = file.resolve().as_uri()
    return str(text)

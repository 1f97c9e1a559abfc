"""`mlmap --site OUT`: a page for each notebook, an index, and all that they load."""

from __future__ import annotations

import functools
import json
import posixpath
from collections.abc import Callable
from pathlib import Path
from threading import Event
from urllib.parse import parse_qs, quote, urlencode, urlsplit

from mlmap_cli.launch import atomic, editions
from mlmap_cli.launch.course import Course
from mlmap_core.widgets.web_widget import read_module

from . import running
from .assets import Assets
from .formulas import math_font
from .lesson_page import Links, Page, make_page, page_name
from .output import replacing
from .templating import HERE, render, script, styles

SHIPPED_TITLE = "Maximum likelihood and MAP"


def build_site(
    course: Course, out: Path, *, binder: str | None = None, say: Callable[[str], None] = print
) -> None:
    expected = {"index.html", *course.notebooks, *map(page_name, course.notebooks)}
    with replacing(out, "site", expected) as assets:
        done = {}
        job = functools.partial(_build_page, course, assets, binder)
        for name, page in running.for_each_notebook(course, course.notebooks, job):
            done[name] = page
            say(f"{len(done)} of {len(course.notebooks)}: {name}")
            for warning in page.warnings:
                say(f"  {warning}")
        _write_pages([done[name] for name in course.notebooks], course, assets, binder)


def _build_page(course: Course, assets: Assets, binder: str | None, name: str, stop: Event) -> Page:
    run = running.run(course, name, assets, stop, moving=True)
    return make_page(run, course, assets, _links(course, name, binder))


def _links(course: Course, name: str, binder: str | None) -> Links:
    launch = binder and binder_link(binder, name, "" if course.folder else "notebooks")
    return Links("../" * name.count("/"), quote(posixpath.basename(name)), launch)


def binder_link(binder: str, notebook: str, folder: str) -> str:
    """`folder` is the course's place in the repository, unless the link given names another."""
    url = urlsplit(binder)
    query = parse_qs(url.query)
    if opens := query.pop("urlpath", None) or query.pop("labpath", None):
        path = opens[0].split("tree/", 1)[-1] if "tree/" in opens[0] or "." in opens[0] else folder
        folder = posixpath.dirname(path) if path.endswith(".ipynb") else path
    query["urlpath"] = [posixpath.join("lab/tree", folder, quote(notebook))]
    return url._replace(query=urlencode(query, doseq=True, safe="/")).geturl()


def _write_pages(pages: list[Page], course: Course, assets: Assets, binder: str | None) -> None:
    texts = [page.body + json.dumps(page.widgets, ensure_ascii=False) for page in pages]
    font = assets.put("assets", math_font(texts), "woff")
    sheet = styles("site.css").replace("MATH_FONT", posixpath.basename(font))
    shared = {
        "course": course.folder.name if course.folder else SHIPPED_TITLE,
        "pages": [(quote(page_name(page.name)), page) for page in pages],
        "font": font,
        "styles": assets.put("assets", sheet.encode(), "css"),
        "script": assets.put("assets", read_module(HERE / "js" / "main.js").encode(), "js"),
        "theme": script("theme.js"),
    }
    # A notebook called index.ipynb takes the place of this page.
    files = {"index.html": render("index.html", root="", **shared).encode(), ".nojekyll": b""}
    for number, page in enumerate(pages):
        links = _links(course, page.name, binder)
        markup = render("lesson.html", page=page, at=number, links=links, root=links.root, **shared)
        files[page_name(page.name)] = markup.encode()
        notebook = editions.read(course.files[page.name])
        handed_out = editions.as_handed_out(notebook, is_built=course.folder is None)
        files[page.name] = editions.serialize(handed_out)
    for name in {name for page in pages for name in page.linked_files}:
        atomic.copy(course.files[name], assets.site / name)
    for name, content in files.items():
        atomic.write(assets.site / name, content)

"""`mlmap --site OUT`: a page for each notebook, an index, and all that they load."""

from __future__ import annotations

import functools
import json
import posixpath
import re
from collections.abc import Callable
from pathlib import Path
from threading import Event
from urllib.parse import parse_qs, quote, urlencode, urlsplit

from mlmap_cli.launch import atomic, editions
from mlmap_cli.launch.course import Course
from mlmap_core.widgets.web_widget import read_module

from . import fetching, page_python, running, search
from .assets import Assets
from .formulas import FONT, math_font
from .lesson_page import HOW_TO_RUN, Links, Page, make_page, page_name
from .output import replacing
from .page_python import Runtime
from .templating import HERE, render, script, styles


def build_site(
    course: Course,
    out: Path,
    *,
    binder: str | None = None,
    python: bool = True,
    say: Callable[[str], None] = print,
) -> None:
    """With `python`, the pages check exercises, derivations and drills."""
    pages = {"index.html", HOW_TO_RUN, *map(page_name, course.notebooks)}
    for name in sorted(pages & set(course.files)):
        raise running.PublishError(f"the course's file {name} has the name of a page. Rename it.")
    with replacing(out, "site", pages | set(course.files)) as assets:
        runtime = page_python.install(fetching.fetched(say), assets) if python else None
        done = {}
        job = functools.partial(_build_page, course, assets, binder, python)
        for name, page in running.for_each_notebook(course, course.notebooks, job):
            done[name] = page
            say(f"{len(done)} of {len(course.notebooks)}: {name}")
            for warning in page.warnings:
                say(f"  {warning}")
        write_pages([done[name] for name in course.notebooks], course, assets, binder, runtime)


def _build_page(
    course: Course, assets: Assets, binder: str | None, python: bool, name: str, stop: Event
) -> Page:
    run = running.run(course, name, assets, stop, moving=True)
    return make_page(run, course, assets, links_of(course, name, binder), python=python)


def links_of(course: Course, name: str, binder: str | None) -> Links:
    launch = binder and binder_link(binder, name, "" if course.folder else "notebooks")
    root, here = "../" * name.count("/"), posixpath.dirname(f"/{name}")
    needs = [(posixpath.relpath(f"/{need}", here), need) for need in course.needs.get(name, [])]
    addresses = [(label, root + quote(need)) for label, need in needs]
    return Links(root, quote(posixpath.basename(name)), launch, addresses)


def binder_link(binder: str, notebook: str, folder: str) -> str:
    """`folder` is the course's place in the repository, unless the link given names another."""
    url = urlsplit(binder)
    query = parse_qs(url.query)
    if opens := query.pop("urlpath", None) or query.pop("labpath", None):
        path = opens[0].split("tree/", 1)[-1] if "tree/" in opens[0] or "." in opens[0] else folder
        folder = posixpath.dirname(path) if path.endswith(".ipynb") else path
    query["urlpath"] = [posixpath.join("lab/tree", folder, quote(notebook))]
    return url._replace(query=urlencode(query, doseq=True, safe="/")).geturl()


def _source(binder: str | None) -> str | None:
    """The repository that a Binder link names, if it is on GitHub."""
    found = re.search(r"/v2/gh/([^/]+/[^/]+)/([^?#]+)", binder or "")
    return found and f"https://github.com/{found[1]}/tree/{found[2]}"


def write_pages(
    pages: list[Page], course: Course, assets: Assets, binder: str | None, runtime: Runtime | None
) -> None:
    texts = [page.body + json.dumps(page.widgets, ensure_ascii=False) for page in pages]
    font = assets.put("assets", math_font(texts), "woff")
    fonts = {"MATH_FONT": font, "SPARE_FONT": assets.put("assets", FONT.read_bytes(), "woff")}
    sheet = styles("site.css", "practice.css", "recorded.css")
    for placeholder, address in fonts.items():
        sheet = sheet.replace(placeholder, posixpath.basename(address))
    listed = [(quote(page_name(page.name)), page) for page in pages]
    shared = {
        "course": course.title,
        "pages": listed,
        "how_to_run": HOW_TO_RUN,
        "runtime": runtime,
        "font": font,
        "styles": assets.put("assets", sheet.encode(), "css"),
        "script": assets.put("assets", read_module(HERE / "js" / "main.js").encode(), "js"),
        "theme": script("theme.js"),
    }
    source = None if course.folder else _source(binder)  # her repository need not hold mlmap
    first = links_of(course, pages[0].name, binder)
    # A notebook of the same name takes the place of either page.
    markup = {
        "index.html": render("index.html", root="", **shared),
        HOW_TO_RUN: render("running.html", root="", binder=first.binder, source=source, **shared),
    }
    for number, page in enumerate(pages):
        links = links_of(course, page.name, binder)
        values = {"page": page, "at": number, "links": links, "root": links.root}
        markup[page_name(page.name)] = render("lesson.html", **values, **shared)
    for name, text in (markup | {".nojekyll": ""}).items():
        atomic.write(assets.site / name, text.encode())
    _copy_course(course, assets.site)
    search.write_index(
        (
            (f"{address}#{quote(passage.anchor)}", page.title, passage)
            for address, page in listed
            for passage in page.passages
        ),
        assets,
    )


def _copy_course(course: Course, site: Path) -> None:
    """Exactly the files that `mlmap --from` would hand out."""
    for name, source in course.files.items():
        if name in course.notebooks:
            notebook = editions.as_handed_out(editions.read(source), is_built=course.folder is None)
            atomic.write(site / name, editions.serialize(notebook))
        else:
            atomic.copy(source, site / name)

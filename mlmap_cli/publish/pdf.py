"""`mlmap --pdf OUT`: a PDF of each notebook's slides."""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from threading import Event

from mlmap_cli.launch.course import Course

from . import cells, running
from .assets import Assets
from .chromium import find_chromium, print_to_pdf
from .formulas import math_font, unreadable
from .output import replacing
from .running import PublishError
from .slides import has_slides, slides_of
from .templating import render, script, styles

NO_CHROMIUM = (
    "--pdf needs Chromium or Chrome, and found neither. "
    "Install one, or set the variable CHROMIUM to its path."
)


def build_pdfs(
    course: Course, out: Path, *, answers: bool = False, say: Callable[[str], None] = print
) -> None:
    chromium = find_chromium()
    if chromium is None:
        raise PublishError(NO_CHROMIUM)
    names = [name for name in course.notebooks if has_slides(running.read(course, name))]
    if not names:
        raise PublishError(
            "no notebook has slides. Give the tag `slide` to each slide's first cell."
        )
    for name in course.notebooks:
        if name not in names:
            say(f"{name} has no slides.")
    expected = {_pdf_name(name, answers) for name in names}
    with replacing(out, "pdf-answers" if answers else "pdf", expected) as assets:
        job = functools.partial(_print, course, assets, chromium, answers)
        for _, line in running.for_each_notebook(course, names, job):
            say(line)


def _pdf_name(notebook: str, answers: bool) -> str:
    return f"{notebook.removesuffix('.ipynb')}{'_answers' if answers else ''}.pdf"


def _print(
    course: Course, assets: Assets, chromium: str, answers: bool, name: str, stop: Event
) -> str:
    scratch = replace(assets, site=assets.notes)  # of all that is made, only the PDF is kept
    run = running.run(course, name, scratch, stop, moving=False)
    slides = slides_of(run, course, scratch, answers=answers)
    stem = name.removesuffix(".ipynb")
    heading = cells.parsed("".join(slides[:1])).find("h1")
    font = scratch.put("assets", math_font(slides), "woff")
    page = render(
        "slides.html",
        title=heading.get_text() if heading else stem,
        slides=slides,
        styles=styles("slides.css").replace("MATH_FONT", font),
        fit=script("fit.js"),
    )
    pdf = _pdf_name(name, answers)
    (assets.site / pdf).parent.mkdir(parents=True, exist_ok=True)
    try:
        print_to_pdf(
            chromium, scratch.site / scratch.put(".", page.encode(), "html"), assets.site / pdf
        )
    except OSError as error:
        raise PublishError(f"Chromium could not print {name}.\n{error}") from None
    warnings = (f"\n  This could not be typeset: {tex}" for tex in unreadable("".join(slides)))
    return f"{pdf}: {len(slides)} slides{''.join(warnings)}"

"""The review's card. js/schedule.js chooses what comes next."""

import re
from pathlib import Path
from typing import Any

from mlmap_core.discovery import course_folder
from mlmap_core.practice import Derivation, Drill, catalog, replies
from mlmap_core.practice.cards.worksheet import Worksheet, WorksheetCard
from mlmap_core.widgets.web_widget import JS, read_module

OWN_JS = Path(__file__).with_name("js")
STYLES = [JS / "worksheet" / "worksheet.css", OWN_JS / "review.css"]


class ReviewCard(WorksheetCard):
    _esm = read_module(OWN_JS / "main.js")
    _css = "\n".join(path.read_text(encoding="utf-8") for path in STYLES)


def review() -> Worksheet:
    """Drills and derivations from the lessons that you tick. Make it the last line of a cell."""
    lessons: dict[str, list[dict[str, str]]] = {}
    for kind, known in [("drills", Drill), ("derivations", Derivation)]:
        for name, (folder, item) in catalog.by_name(known).items():  # type: ignore[type-var]
            topic = {"kind": kind, "name": name, "title": _title(item)}
            lessons.setdefault(_heading(folder), []).append(topic)
    listing = [{"heading": heading, "topics": lessons[heading]} for heading in sorted(lessons)]
    # The record keeps the ticks and the problem in hand beside the explorers' settings.
    sheet = replies.rich({"kind": "explorers", "name": "review", "lessons": listing})
    markdown = "**Review.** Drills and derivations from the lessons that you tick."
    return Worksheet(ReviewCard(sheet), markdown)


def _title(item: Any) -> str:
    return item.title or item.name.replace("_", " ")


def _heading(folder: str) -> str:
    """Such as "10 · How sure"."""
    for source in (course_folder() / folder).glob("[0-9]*.md"):
        if found := re.search(r"(?m)^# (.+)$", source.read_text(encoding="utf-8")):
            return found[1]
    return "Your own"

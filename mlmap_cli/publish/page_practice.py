"""The exercises, derivations and drills of one page, and which of them it can check."""

from __future__ import annotations

import ast
import re
from typing import Any

from mlmap_cli.launch.course import Course

from . import cells, page_python, site_text
from .assets import Assets
from .fetching import zipped
from .running import Run
from .templating import render

Data = dict[str, Any]
Item = tuple[str, str]  # its kind and its name
NO_PYTHON = "this site was built without Python"
_CHECKS = re.compile(r"(\w+\.)*check\(")


class PagePractice:
    def __init__(self, run: Run, course: Course, assets: Assets, *, has_python: bool) -> None:
        self.run, self.assets, self.has_python = run, assets, has_python
        shown = {n for n, cell in enumerate(run.notebook.cells) if not site_text.is_left_out(cell)}
        self.exercises = {n: run.practice["exercises"][n] for n in sorted(shown)}
        self.cards = [widget for widget in run.widgets if widget["cell"] in shown]
        sheets = [card for card in self.cards if "sheet" in card]
        self.marked: list[Item] = [
            *(("exercises", one["name"]) for cell in self.exercises.values() for one in cell),
            *(_item(card) for card in sheets if "answers" in card),
        ]
        self.archive = None  # the address of what the page's Python needs of this notebook
        self.obstacles: dict[Item, str] = {}
        if has_python and (self.marked or sheets):
            files = page_python.notebook_files(run, course)
            self.obstacles = page_python.obstacles(files, self.marked)
            self.archive = assets.put("python", zipped(files), "zip")

    def obstacle(self, item: Item) -> str:
        return self.obstacles.get(item, "") if self.has_python else NO_PYTHON

    def warnings(self) -> list[str]:
        return [
            f"Its {kind.removesuffix('s')} {name} cannot be checked in the page: {reason}."
            for (kind, name), reason in self.obstacles.items()
        ]

    def items(self) -> list[Data]:
        """All that she can do on the page, for the report and the index."""
        questions = [card["wording"] for card in self.cards if "wording" in card]
        return [
            *({"kind": "questions", "name": q["name"], "edition": q["edition"]} for q in questions),
            *({"kind": k, "name": name} for k, name in self.marked if not self.obstacle((k, name))),
        ]

    def worksheet(self, card: Data) -> Data:
        """What the template and js/worksheet.js need. Without `module`, the card stays still."""
        if obstacle := self.obstacle(_item(card)):
            return {"obstacle": obstacle}
        return {
            "module": self.assets.put("assets", card["code"].encode(), "js"),
            "stylesheet": self.assets.put("assets", card["styles"].encode(), "css"),
        }

    def exercise_cell(self, index: int, links: object) -> str:
        starter, ending = split_starter(self.run.practice["cells"][index])
        exercises = [
            exercise
            | {
                "obstacle": self.obstacle(("exercises", exercise["name"])),
                "solution": exercise["solution"] and cells.code(exercise["solution"]),
            }
            for exercise in self.exercises[index]
        ]
        values = {"starter": starter, "ending": ending, "code": cells.code(starter)}
        return render("exercise.html", cell=index, exercises=exercises, links=links, **values)


def split_starter(source: str) -> tuple[str, str]:
    """The code that she edits, and the calls of `practice.check` that end its cell."""
    body, lines = ast.parse(source).body, source.split("\n")
    end = len(lines)
    while body and _CHECKS.match(ast.unparse(body[-1])) and not body[-1].col_offset:
        end = body.pop().lineno - 1
    starter = "\n".join(lines[:end]).rstrip()
    return starter, source[len(starter) :]


def _item(card: Data) -> Item:
    return card["sheet"]["kind"], card["sheet"]["name"]

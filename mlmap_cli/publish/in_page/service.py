"""Answers the requests of one page. js/python_worker.js passes them on."""

import functools
import importlib
import json
import os
import pkgutil
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mlmap_core import models
from mlmap_core.practice import catalog, replies
from mlmap_core.practice.derivations import Derivation
from mlmap_core.practice.drills import Drill
from mlmap_core.practice.exercises import Exercise

from .checking import check
from .clock import traced
from .statements import Statement, needed_by, statements_of

KINDS: dict[str, Any] = {"exercises": Exercise, "derivations": Derivation, "drills": Drill}
PREPARES = re.compile(r"\bpractice\.add\(|^add\(|^sys\.path\b")


class Service:
    def __init__(self, home: str, announce: Callable[[float], None] = lambda seconds: None) -> None:
        """`home` holds what page_python.notebook_files gave. See clock.py for `announce`."""
        about = json.loads(Path(home, "notebook.json").read_bytes())
        self.cells: list[str] = about["cells"]
        self.own = {tuple(item) for item in about["own"]}
        self.guards = functools.partial(traced, announce)
        self.course = Path(home, "course")
        self.trouble = "it depends on code that the page cannot run"
        folder = self.course / about["folder"]
        folder.mkdir(parents=True, exist_ok=True)
        os.chdir(folder)
        sys.path.insert(0, str(folder))
        # Now, so that no import counts against her time limit.
        for module in pkgutil.iter_modules(models.__path__, f"{models.__name__}."):
            importlib.import_module(module.name)
        importlib.import_module("numpy.random")
        if self.own:
            self._add_own_practice()

    def answer(self, text: str) -> str:
        request = json.loads(text)
        try:
            return json.dumps({"reply": self._reply(request)}, allow_nan=False)
        except Exception as error:  # an author's drill may raise anything
            return json.dumps({"error": f"{type(error).__name__}: {error}"})

    def find(self, kind: str, name: str) -> Any:
        """Never the shipped item, where the notebook's own of that name could not be loaded."""
        if (kind, name) in self.own and not catalog.is_added(KINDS[kind], name):
            raise LookupError(self.trouble)
        return catalog.find(KINDS[kind], name)

    def _reply(self, request: dict[str, Any]) -> dict[str, Any]:
        if request["type"] == "read":
            return replies.reply(request)
        item = self.find(request["kind"], request["name"])
        if request["type"] != "check":
            return replies.reply(request)
        typed = request["typed"]  # in each exercise of the page, by the number of its cell
        cells = [typed.get(str(number), cell) for number, cell in enumerate(self.cells)]
        return check(item, cells[request["cell"]], cells[: request["cell"]], self.guards)

    def _add_own_practice(self) -> None:
        """Run the notebook's calls of `practice.add`, and its imports of the course's modules."""
        every = [s for n, cell in enumerate(self.cells) for s in statements_of(cell, f"<own {n}>")]
        chosen: set[Statement] = set()
        for place, statement in enumerate(every):
            if PREPARES.search(statement.text) or self._imports_own_module(statement):
                chosen.update([statement, *needed_by([statement], every[:place])])
        namespace = {"__name__": "__main__"}
        errors = []
        for statement in filter(chosen.__contains__, every):
            try:
                statement.run(namespace)
            except Exception as error:
                errors.append(error)
        if errors:
            self.trouble = reason(errors[0])

    def _imports_own_module(self, statement: Statement) -> bool:
        if not statement.is_import:
            return False
        name = re.split(r"\W+", statement.text)[1]
        return any(name in (path.stem, path.parent.name) for path in self.course.rglob("*.py"))


def reason(error: BaseException) -> str:
    if isinstance(error, ModuleNotFoundError) and error.name:
        return f"it uses the package {error.name.partition('.')[0]}"
    return str(error) if isinstance(error, LookupError) else f"it raised {error!r}"

"""The kernel's side of the record that a notebook keeps of answers, votes and checks.

The page owns the record: see labextension/record.js. It sends a copy, with the code of every cell,
along with each cell that mentions `practice`. docs/writing-practice.md describes the format.
"""

from dataclasses import dataclass, field
from typing import Any

import comm

from mlmap_core.widgets.cell_runs import current_request

CHECKS_TARGET = "mlmap.checks"

Entry = dict[str, Any]

# By question, what has been answered in this kernel under a front end that keeps no record.
unsaved_answers: dict[str, list[Entry]] = {}
unsaved_work: dict[str, dict[str, Entry]] = {"derivations": {}, "drills": {}}


@dataclass(frozen=True)
class Notebook:
    """The notebook as it was when the running cell was started."""

    sources: list[str]
    questions: list[Entry]
    exercises: list[Entry]
    derivations: dict[str, Entry] = field(default_factory=dict)
    drills: dict[str, Entry] = field(default_factory=dict)


def current_notebook() -> Notebook | None:
    """None where the front end keeps no record."""
    sent = current_request().get("metadata", {}).get("mlmap_notebook")
    return sent and Notebook(**{key: sent[key] for key in Notebook.__annotations__ if key in sent})


def answers() -> list[Entry]:
    """One entry for each edition of each question that has been answered or voted on."""
    unsaved = [entry for entries in unsaved_answers.values() for entry in entries]
    return getattr(current_notebook(), "questions", unsaved)


def work(kind: str) -> dict[str, Entry]:
    """The "derivations" or the "drills" that have been begun, by name."""
    return getattr(current_notebook(), kind, unsaved_work[kind])


def save_check(entry: Entry) -> None:
    if current_notebook():
        comm.create_comm(target_name=CHECKS_TARGET, data=entry).close()

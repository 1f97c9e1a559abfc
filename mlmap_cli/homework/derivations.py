"""Derivations in homework. The handout has a card with no answers, and each step is a part.

Her lines are in the notebook's record. They are marked here, where none of her code runs, and no
verdict in the record is believed.
"""

import functools
import pprint
import threading
from string import ascii_uppercase
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_output

from mlmap_cli.homework import HomeworkError, cells
from mlmap_cli.homework.findings import Finding
from mlmap_core.practice import ChoiceStep, Derivation, Option, Step, replies
from mlmap_core.practice.cards.question_text import literal_markdown, to_markdown

INSTRUCTIONS = (
    "JupyterLab and Notebook 7 save the lines of your derivations with the notebook. In another "
    "editor, write them in a new cell below the derivation, and the staff will mark them."
)
_IMPORT = "from mlmap_core import practice"
_ONE_AT_A_TIME = threading.Lock()  # a Derivation keeps the values of the line that it is marking


@functools.cache
def _derivation(name: str, source: str) -> Derivation:
    names = {"Step": Step, "ChoiceStep": ChoiceStep, "Option": Option}
    return eval(source, names | {"Derivation": functools.partial(Derivation, name=name)})


def is_step(cell: NotebookNode) -> bool:
    return "mlmap_step" in cell.metadata


def key_cells(cell: NotebookNode, file: str) -> list[NotebookNode]:
    """From a source's cell: the card, and then a hidden cell for each step."""
    name, points, title = (cell.metadata.get(key) for key in ("derivation", "points", "title"))
    try:
        derivation = _derivation(name, cell.source)
        asked = derivation.handout()
    except Exception as error:
        raise HomeworkError(f"{file}: {name} raised {type(error).__name__}: {error}") from error
    if not (
        title and isinstance(points, list) and len(points) == len(asked["steps"]) and all(points)
    ):
        raise HomeworkError(f"{file}: {name} needs a title, and a list of each step's points.")
    call = f"practice.derivation(\n{pprint.pformat(asked, width=96, sort_dicts=False)}\n)"
    card = new_code_cell(f"# Run this cell to show the derivation.\n{_IMPORT}\n\n{call}")
    card.metadata.update(title=title, tags=[cells.CARD], jupyter={"source_hidden": True})
    cells.mark(card, name, solution=False)
    made = [card]
    for position, share in enumerate(points):
        step = new_code_cell(f"# {title}, step {position + 1}: {derivation.steps[position].answer}")
        step.metadata.update(
            title=f"{title}, step {position + 1}",
            tags=["skip-execution"],
            mlmap_step={"derivation": name, "position": position, "source": cell.source},
        )
        cells.mark(step, f"{name}_{position + 1}", solution=False, points=share)
        made.append(step)
    return made


def lines_in(notebook: dict[str, Any], handout: NotebookNode) -> dict[str, list[str]]:
    lines = {}
    for card in (cell for cell in handout.cells if cells.has_tag(cell, cells.CARD)):
        try:
            steps = notebook["metadata"]["mlmap_record"]["derivations"][card.id]["steps"]
            lines[card.id] = [str((step or {}).get("typed") or "").strip()[:2000] for step in steps]
        except (KeyError, TypeError, AttributeError):
            lines[card.id] = []
    return lines


def mark(
    lines: dict[str, list[str]], content: list[NotebookNode], tests: list[NotebookNode]
) -> tuple[set[str], set[str]]:
    """Give each step its outputs, and each card her work. Returns the unread and blank steps."""
    cards = {cell.id: cell for cell in content if cells.has_tag(cell, cells.CARD)}
    unread, blank = set(), set()
    for cell in filter(is_step, tests):
        about = cell.metadata.mlmap_step
        card, position = cards[about.derivation], about.position
        typed = "".join(lines[card.id][position : position + 1])
        with _ONE_AT_A_TIME:
            derivation = _derivation(card.id, about.source)
            verdict, key = derivation.mark(position, typed), derivation.worked(position)
            asked = derivation.handout()["steps"][position]
            hers = _typeset(asked, typed)
        if position == 0:
            card.source = _IMPORT  # a run has no need of the card itself
            card.metadata.mlmap_work = to_markdown(derivation.prompt) + "\n"
        card.metadata.mlmap_work += f"\n{position + 1}. {to_markdown(asked['prompt'])}<br>{hers}"
        cell.source = f"# {cell.metadata.title}"
        shown = f"The student: {hers}\n\nThe key: {to_markdown(key)}"
        cell.outputs = [new_output("display_data", {"text/markdown": shown})]
        why = verdict.message
        if not typed:
            blank.add(cell.id)
            why = "Nothing was typed for this step."
        elif verdict.status == "unread":
            unread.add(cell.id)
            why = f"The checker could not read this line, and left it to the staff.\n{why}"
        elif "options" in asked:
            why = f"Option {typed} is not right. {why}"
        elif not verdict.slip:
            why = f"The line does not equal the answer.\n{why}"
        if verdict.status != "right":
            failure = new_output("error", ename="AssertionError", evalue=why, traceback=[why])
            cell.outputs.append(failure)
    return unread, blank


def _typeset(asked: dict[str, Any], typed: str) -> str:
    if not typed:
        return "*(blank)*"
    if option := dict(zip(ascii_uppercase, asked.get("options", []), strict=False)).get(typed):
        return f"**{typed}.** {to_markdown(option)}"
    as_typed = f"<code>{literal_markdown(' '.join(typed.split()))}</code>"
    read = replies.reply({"type": "read", "typed": typed, "step": asked}) if "left" in asked else {}
    if "formula" not in read:
        return as_typed
    return f"{asked['label']} {read['formula']['markdown']}, typed as {as_typed}"


def findings(
    lines: dict[str, list[str]], content: list[NotebookNode], unread: set[str]
) -> list[Finding]:
    found = [
        Finding("no derivation", f"The notebook has no lines for “{cell.metadata.title}”.")
        for cell in content
        if cells.has_tag(cell, cells.CARD) and not any(lines[cell.id])
    ]
    if unread:
        found.append(
            Finding("unread line", "The staff mark each line that the checker cannot read.")
        )
    return found

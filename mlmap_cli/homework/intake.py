"""From a student's files to the notebook that nbgrader runs.

Her cells stay as she left them, in her order. The staff's cells are put back wherever she changed
or deleted them, and the hidden tests go at the end.
"""

import copy
import json
import re
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.utils import is_solution

from mlmap_cli.homework import cells
from mlmap_cli.homework.exports import Upload
from mlmap_cli.homework.findings import Finding, describe

MOST_MEGABYTES = 50
_MISSING = "*The cell for this answer was deleted. The answer may be in another cell.*"


class Unusable(Exception):
    """No score can be given. The argument is the Finding that says why."""


def take_in(
    uploads: list[Upload], handout: NotebookNode, key: NotebookNode
) -> tuple[Upload, NotebookNode]:
    """The file to grade, and the notebook made of it, with its findings in the metadata."""
    usable, refusals = [], []
    for upload in uploads:
        try:
            usable.append((upload, *_restored(_read(upload, handout), handout)))
        except Unusable as refusal:
            refusals.append(refusal)
    if not usable:
        raise max(refusals, key=lambda refusal: refusal.args[0].kind != "not a notebook")
    worked_in = [each for each in usable if not any(f.kind == "blank" for f in each[2])]
    upload, content, findings = (worked_in or usable)[-1]
    name = handout.metadata.mlmap_homework.name
    if len(worked_in) > 1:
        detail = f"Of {len(worked_in)} notebooks, {upload.label} was graded."
        findings.append(Finding("several notebooks", detail))
    # Platforms and browsers number a second copy: name-1.ipynb, name (1).ipynb.
    if upload.given_name and not re.fullmatch(
        rf"{re.escape(name)}[- (\d)]*\.ipynb", upload.given_name
    ):
        detail = f"{upload.given_name} was graded as {name}.ipynb."
        findings.append(Finding("renamed file", detail))
    tests = [copy.deepcopy(cell) for cell in key.cells if cells.is_hidden_test(cell)]
    return upload, cells.notebook_of([*content, *tests], mlmap_findings=[list(f) for f in findings])


def _read(upload: Upload, handout: NotebookNode) -> list[tuple[str | None, NotebookNode]]:
    """Her cells, each with the name of the handout's cell that it is, and with nothing but text."""
    file = upload.given_name or Path(upload.label).name
    if upload.path.stat().st_size > MOST_MEGABYTES * 10**6:
        raise Unusable(Finding("too large", f"{file} is over {MOST_MEGABYTES} MB."))
    names = {cell.id for cell in handout.cells}
    try:
        notebook = json.loads(upload.path.read_bytes())
        theirs = []
        for cell in notebook["cells"]:
            # Some editors drop a cell's metadata, and others its id.
            name = cell.get("metadata", {}).get("nbgrader", {}).get("grade_id") or cell.get("id")
            new_cell = new_code_cell if cell["cell_type"] == "code" else new_markdown_cell
            text = "".join(cell["source"]).encode("utf-8", "replace").decode()
            theirs.append((name if name in names else None, new_cell(text)))
        made_as = dict(notebook.get("metadata", {}).get("mlmap_homework", {}))
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        detail = f"{file} is not a Jupyter notebook, or is damaged."
        raise Unusable(Finding("not a notebook", detail)) from None
    ours = handout.metadata.mlmap_homework
    if made_as.get("name", ours.name) != ours.name or not _has_an_answer(theirs, handout):
        raise Unusable(Finding("another notebook", f"{file} is not the notebook of {ours.name}."))
    if made_as.get("seed", ours.seed) != ours.seed:
        raise Unusable(Finding("another term", f"{file} has the numbers of another term."))
    return theirs


def _has_an_answer(theirs: list[tuple[str | None, NotebookNode]], handout: NotebookNode) -> bool:
    """An answer's cell will do, or one of the functions, pasted into a notebook of her own."""
    answers = {cell.id: cell.source for cell in handout.cells if is_solution(cell)}
    definitions = re.findall(r"^def \w+\(", "\n".join(answers.values()), re.MULTILINE)
    return any(
        name in answers or any(definition in cell.source for definition in definitions)
        for name, cell in theirs
    )


def _restored(
    theirs: list[tuple[str | None, NotebookNode]], handout: NotebookNode
) -> tuple[list[NotebookNode], list[Finding]]:
    originals = {cell.id: cell for cell in handout.cells}
    placed: dict[str, NotebookNode] = {}
    content, findings, has_work = [], [], False
    for position, (name, cell) in enumerate(theirs):
        cell.id = f"added_{position}"
        original = originals.get(name)
        is_unchanged = original is not None and cell.source.split() == original.source.split()
        has_work |= bool(cell.source.strip()) and not is_unchanged
        if name is None or original is None:
            content.append(cell)
        elif name in placed:  # a cell that was copied or split has its name twice
            if is_solution(original) and original.cell_type == "markdown" and not is_unchanged:
                placed[name].source += f"\n\n{cell.source}"
            elif not is_unchanged:
                content.append(cell)
        else:
            placed[name] = copy.deepcopy(original)
            if is_solution(original) and not is_unchanged:
                placed[name].source = cell.source
            elif not is_unchanged:
                content.append(cell)  # she may have put an import or a helper there
                findings += _changed(original, "edited")
            content.append(placed[name])
    position = 0
    for name, original in originals.items():
        if name not in placed:
            placed[name] = _in_place_of(original)
            content.insert(position, placed[name])
            findings += _changed(original, "deleted")
        position = 1 + next(i for i, cell in enumerate(content) if cell is placed[name])
    for cell in filter(cells.is_visible_test, content):
        cell.metadata.tags.append("skip-execution")  # it has no points, and no time limit
    if not has_work:
        findings.append(Finding("blank", "Nothing was written in the notebook."))
    return content, findings


def _in_place_of(deleted: NotebookNode) -> NotebookNode:
    cell = copy.deepcopy(deleted)
    if is_solution(cell):
        # The starter would overwrite her function, or have nbgrader give her text 0 unread.
        cell.source = "# This cell was deleted." if cell.cell_type == "code" else _MISSING
    return cell


def _changed(original: NotebookNode, how: str) -> list[Finding]:
    if is_solution(original):
        title = original.metadata.get("title")
        which = f"the cell for “{title}”" if title else describe(original)
        return [Finding("answer cell deleted", f"The notebook lacks {which}.")]
    if original.cell_type != "code":
        return []
    kind = "test cell" if cells.is_visible_test(original) else "given cell"
    return [Finding(f"{kind} {how}", f"We put back {describe(original)}, which was {how}.")]

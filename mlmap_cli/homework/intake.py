"""From a student's files to the notebook that is run.

Her cells stay as she left them, in her order. The staff's cells are put back wherever she changed
or deleted them, and the hidden tests go at the end.
"""

import copy
import json
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.utils import is_solution

from mlmap_cli.homework import cells, derivations, her_files
from mlmap_cli.homework.exports import Upload
from mlmap_cli.homework.findings import Finding, Unusable, describe
from mlmap_cli.homework.platforms import without_copy_number

MOST_MEGABYTES = 50
_MISSING = "*The cell for this answer was deleted. The answer may be in another cell.*"

_Named = tuple[str | None, NotebookNode]  # her cell, with the name of the handout's that it is


@dataclass
class _Work:
    upload: Upload
    lines: dict[str, list[str]]  # what she typed in each derivation
    content: list[NotebookNode] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    written_in: set[str] = field(default_factory=set)  # the ids of the cells

    @property
    def is_blank(self) -> bool:
        return not self.written_in and not any(map(any, self.lines.values()))


def take_in(
    uploads: list[Upload],
    handout: NotebookNode,
    key: NotebookNode,
    *,
    seed: int | None = None,
    chosen: Collection[str] = (),
    given: Collection[Path] = (),
) -> tuple[Upload, NotebookNode, dict[str, Path]]:
    """The file to grade, the notebook made of it, and her other files.

    The notebook's metadata has its findings, and the parts that the marker must see.
    """
    work = _latest(uploads, handout, seed, chosen)
    hers = her_files.kept(uploads, work.upload, list(given))
    findings, name = work.findings, handout.metadata.mlmap_homework.name
    file = PurePosixPath(work.upload.name)
    if not work.upload.is_named_for_her and without_copy_number(file.name)[0] != f"{name}.ipynb":
        findings.append(Finding("renamed file", f"{file.name} was graded as {name}.ipynb."))
    if hers:
        findings.append(Finding("other files", f"Also handed in: {', '.join(hers)[:500]}."))
    elif work.is_blank:
        findings.append(Finding("blank", "Nothing was written in the notebook."))
    tests = [copy.deepcopy(cell) for cell in key.cells if cells.is_hidden_test(cell)]
    unread, blank_steps = derivations.mark(work.lines, work.content, tests)
    if not work.is_blank:
        findings += derivations.findings(work.lines, work.content, unread)
    notebook = cells.notebook_of(
        [*work.content, *tests],
        mlmap_findings=[list(finding) for finding in findings],
        mlmap_for_the_marker=sorted(_for_the_marker(work, bool(hers), unread, blank_steps)),
        mlmap_lines=work.lines,
        mlmap_folder=str(file.parent),
    )
    return work.upload, notebook, hers


def _for_the_marker(work: _Work, has_files: bool, unread: set[str], blank: set[str]) -> set[str]:
    """A part that she left blank gets 0 only if its answer can be nowhere else."""
    written = {cell.id for cell in work.content if cells.is_written_answer(cell)}
    added = [c for c in work.content if c.id in work.written_in and not cells.grade_id(c)]
    if not (added or has_files):
        return (written & work.written_in) | unread
    needs_eyes = has_files or any(cell.cell_type == "markdown" for cell in added)
    return written | unread | blank or ({cells.KEY_CELL} if needs_eyes else set())


def _latest(
    uploads: list[Upload], handout: NotebookNode, seed: int | None, chosen: Collection[str]
) -> _Work:
    usable, refusals = [], []
    picked = [upload for upload in uploads if upload.label in chosen]
    for upload in picked or uploads:
        try:
            usable.append(_read(upload, handout, seed))
        except Unusable as refusal:
            refusals.append(refusal)
    if not usable:
        raise max(refusals, key=lambda refusal: refusal.args[0].kind != "not a notebook")
    work = ([each for each in usable if not each.is_blank] or usable)[-1]
    others = [u.label for u in uploads if u.name.endswith(".ipynb") and u != work.upload]
    if others:
        detail = f"{work.upload.label} was graded, and not {' or '.join(others)}."
        work.findings.append(Finding("several notebooks", detail))
    return work


def _read(upload: Upload, handout: NotebookNode, seed: int | None) -> _Work:
    file = PurePosixPath(upload.name).name
    if upload.path.stat().st_size > MOST_MEGABYTES * 10**6:
        raise Unusable(Finding("too large", f"{file} is over {MOST_MEGABYTES} MB."))
    names = {cell.id for cell in handout.cells}
    try:
        notebook = json.loads(upload.path.read_bytes())
        theirs = []
        for cell in notebook["cells"]:
            # Some editors drop a cell's metadata, and others its id.
            name = cell.get("metadata", {}).get("nbgrader", {}).get("grade_id") or cell.get("id")
            theirs.append((name if name in names else None, _text_and_pictures(cell)))
        made_as = dict(notebook.get("metadata", {}).get("mlmap_homework", {}))
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        detail = f"{file} is not a Jupyter notebook, or is damaged."
        raise Unusable(Finding("not a notebook", detail)) from None
    ours, lines = handout.metadata.mlmap_homework, derivations.lines_in(notebook, handout)
    if made_as.get("name", ours.name) != ours.name or not _has_an_answer(theirs, handout):
        raise Unusable(Finding("another notebook", f"{file} is not the notebook of {ours.name}."))
    # A handout of version 1 has its seed in place of a term.
    if made_as.get("term", ours.term) != ours.term or made_as.get("seed", seed) != seed:
        raise Unusable(Finding("another term", f"{file} has the numbers of another term."))
    work = _Work(upload, lines)
    _restore(work, theirs, handout)
    return work


def _text_and_pictures(cell: dict) -> NotebookNode:
    text = "".join(cell["source"]).encode("utf-8", "replace").decode()
    kept = (new_code_cell if cell["cell_type"] == "code" else new_markdown_cell)(text)
    if kept.cell_type == "markdown" and cell.get("attachments"):
        kept.attachments = {
            name: {kind: "".join("".join(content).split()) for kind, content in forms.items()}
            for name, forms in cell["attachments"].items()
        }
    return kept


def _has_an_answer(theirs: list[_Named], handout: NotebookNode) -> bool:
    """An answer's cell will do, or one of the functions, pasted into a notebook of her own."""
    answers = {
        c.id: c.source for c in handout.cells if is_solution(c) or cells.has_tag(c, cells.CARD)
    }
    definitions = re.findall(r"^def \w+\(", "\n".join(answers.values()), re.MULTILINE)
    return any(
        name in answers or any(definition in cell.source for definition in definitions)
        for name, cell in theirs
    )


def _restore(work: _Work, theirs: list[_Named], handout: NotebookNode) -> None:
    originals = {cell.id: cell for cell in handout.cells}
    placed: dict[str, NotebookNode] = {}
    for position, (name, cell) in enumerate(theirs):
        original = originals.get(name)
        is_changed = bool(cell.get("attachments")) or (
            cell.source.split() != (original.source.split() if original else [])
        )
        if original and is_solution(original) and name not in placed:
            cell.id = name
        else:
            cell.id = f"added_{position}"
        if is_changed and (cell.source.strip() or cell.get("attachments")):
            work.written_in.add(cell.id)
        # She may have put an import, a helper or an answer into one of the staff's cells.
        if is_changed and cell.id != name:
            work.content.append(cell)
        if name and original and name not in placed:  # a cell that was split has its name twice
            placed[name] = copy.deepcopy(original)
            work.content.append(placed[name])
            if is_changed and cell.id == name:
                _put_her_answer(placed[name], cell, work)
            elif is_changed:
                work.findings += _changed(original, "edited")
    position = 0
    for name, original in originals.items():
        if name not in placed:
            placed[name] = _in_place_of(original)
            work.content.insert(position, placed[name])
            work.findings += _changed(original, "deleted")
        position = 1 + next(i for i, cell in enumerate(work.content) if cell is placed[name])
    for cell in filter(cells.is_visible_test, work.content):
        cell.metadata.tags.append("skip-execution")  # it has no points, and no time limit


def _put_her_answer(answer: NotebookNode, hers: NotebookNode, work: _Work) -> None:
    answer.source = hers.source
    if answer.cell_type == "markdown":
        answer.update({"attachments": hers.attachments} if "attachments" in hers else {})
    elif hers.cell_type == "markdown":  # it may be code, or words and a photo in place of code
        hers.id = f"added_as_{answer.id}"[:64]
        work.content.append(hers)
        work.written_in.add(hers.id)


def _in_place_of(deleted: NotebookNode) -> NotebookNode:
    cell = copy.deepcopy(deleted)
    if is_solution(cell):
        # The starter would overwrite her function.
        cell.source = "# This cell was deleted." if cell.cell_type == "code" else _MISSING
    return cell


def _changed(original: NotebookNode, how: str) -> list[Finding]:
    if is_solution(original):
        title = original.metadata.get("title")
        which = f"the cell for “{title}”" if title else describe(original)
        return [Finding("answer cell deleted", f"The notebook lacks {which}.")]
    if original.cell_type != "code" or cells.has_tag(original, cells.CARD):
        return []
    kind = "test cell" if cells.is_visible_test(original) else "given cell"
    return [Finding(f"{kind} {how}", f"We put back {describe(original)}, which was {how}.")]

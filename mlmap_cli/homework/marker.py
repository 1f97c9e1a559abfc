"""The notebook that the marker sees in the formgrader: hers, with the rubrics and her files."""

import copy
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_output

from mlmap_cli.homework import cells, derivations, markup
from mlmap_cli.homework.course import HANDED_IN
from mlmap_cli.homework.findings import findings_of

_PHOTOS = {".png", ".jpg", ".jpeg", ".gif", ".webp"}


def for_the_marker(done: NotebookNode, key: NotebookNode, hers: dict[str, Path]) -> NotebookNode:
    """Each text cell of the result holds clean HTML, and so does each rich output."""
    notebook = copy.deepcopy(done)
    answers = {cell.id: cell for cell in key.cells if cells.is_written_answer(cell)}
    pictures = {PurePosixPath(name).name: path for name, path in hers.items()}
    links = [
        (name, quote(f"{HANDED_IN}/{name}", errors="replace"), Path(name).suffix.lower())
        for name in hers
    ]
    top = markup.render("marker.html", findings=findings_of(done), files=links, photos=_PHOTOS)
    content = [_note("marker_notes", top)]
    keys: list[NotebookNode] = []
    steps = [cell for cell in notebook.cells if derivations.is_step(cell)]
    for cell in notebook.cells:
        if cells.grade_id(cell):  # an answer's key follows the cells that she added to it
            content += keys
            keys = []
        if derivations.is_step(cell):
            continue
        if cells.has_tag(cell, cells.CARD):
            keys = [step for step in steps if step.metadata.mlmap_step.derivation == cell.id]
            for step in keys:
                step.outputs = [_cleaned(output) for output in step.outputs]
            cell = new_markdown_cell(cell.metadata.mlmap_work, id=cell.id, metadata=cell.metadata)
        content.append(cell)
        if cell.cell_type == "markdown":
            cell.source = _block(_text_of(cell, pictures))
        else:
            cell.outputs = [_cleaned(output) for output in cell.outputs]
        if answer := answers.get(cell.id):
            keys = [_note(f"rubric_{len(content)}", markup.render("rubric.html", cell=answer))]
    notebook.cells = content
    return notebook


def _text_of(cell: NotebookNode, pictures: dict[str, Path]) -> str:
    attached = {
        name: f"data:{kind};base64,{content}"
        for name, forms in cell.pop("attachments", {}).items()
        for kind, content in forms.items()
    }
    text = markup.prose(cell.source, pictures | attached)
    for address in attached.values():
        if address not in text:  # she deleted the line that shows it
            text += markup.prose("![](picture)", {"picture": address})
    if cells.grade_id(cell) is None:
        return f'<div class="added"><small>A cell that the student added</small>{text}</div>'
    return text


def _cleaned(output: NotebookNode) -> NotebookNode:
    if output.output_type in ("stream", "error"):
        return output
    return new_output("display_data", {"text/html": markup.output(output)})


def _block(text: str) -> str:
    """On one line, so that Markdown leaves all of it as it is."""
    return "<div>" + "&#10;".join(text.splitlines()) + "</div>"


def _note(name: str, text: str) -> NotebookNode:
    one_line = f"<div>{' '.join(text.splitlines())}</div>"
    return new_markdown_cell(one_line, id=name, metadata={"tags": [cells.FOR_THE_MARKER]})

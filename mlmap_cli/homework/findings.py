"""What the staff and the student should know of a submission, besides its score."""

from typing import NamedTuple

from nbformat import NotebookNode

from mlmap_cli.homework import cells

TIMED_OUT, KERNEL_DIED = "CellTimeoutError", "DeadKernelError"


class Finding(NamedTuple):
    kind: str  # a few fixed words, to sort and filter by
    detail: str


def first_error(cell: NotebookNode) -> NotebookNode | None:
    return next((out for out in cell.get("outputs", []) if out.output_type == "error"), None)


def findings_of(graded: NotebookNode) -> list[Finding]:
    """Those noted when the notebook was taken in, and then those of its run."""
    found = [Finding(*pair) for pair in graded.metadata.get("mlmap_findings", [])]
    for cell in graded.cells:
        if (error := first_error(cell)) is None:
            continue
        is_test = cells.is_hidden_test(cell)
        where = f"the test “{cell.metadata.get('title')}”" if is_test else describe(cell)
        if error.ename == TIMED_OUT or (is_test and "within the time limit" in error.evalue):
            found.append(Finding("endless loop", f"Time ran out in {where}."))
        elif error.ename == KERNEL_DIED:
            found.append(Finding("kernel died", f"Python ended in {where}."))
        elif error.ename in ("SyntaxError", "IndentationError", "TabError"):
            found.append(Finding("syntax error", f"Python cannot read {where}."))
    return found


def describe(cell: NotebookNode) -> str:
    first_line = cell.source.strip().partition("\n")[0]
    return f"the cell that begins “{first_line[:50]}”"

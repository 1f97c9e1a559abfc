"""What the staff and the student should know of a submission, besides its score."""

from typing import NamedTuple

from nbformat import NotebookNode

from mlmap_cli.homework import cells

TIMED_OUT, KERNEL_DIED = "CellTimeoutError", "DeadKernelError"
# Errors that code which ran on her own computer may meet here.
_OF_THE_SANDBOX = {
    "MemoryError": "out of memory",
    "FileNotFoundError": "missing file",
    "ModuleNotFoundError": "missing module",
    "URLError": "no network",
    "ConnectionError": "no network",
}


class Finding(NamedTuple):
    kind: str  # a few fixed words, to sort and filter by
    detail: str


class Unusable(Exception):
    """No score can be given. The argument is the Finding that says why."""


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
        what = f"{error.ename} in {where}: {error.evalue[:200]}"
        if error.ename == TIMED_OUT or (is_test and "within the time limit" in error.evalue):
            found.append(Finding("endless loop", f"Time ran out in {where}."))
        elif error.ename == KERNEL_DIED:
            found.append(Finding("kernel died", f"Python ended in {where}."))
        elif cells.is_given_code(cell):
            found.append(Finding("error in a given cell", what))
        elif error.ename in ("SyntaxError", "IndentationError", "TabError"):
            found.append(Finding("syntax error", f"Python cannot read {where}."))
        elif error.ename in _OF_THE_SANDBOX:
            found.append(Finding(_OF_THE_SANDBOX[error.ename], what))
    return found


def diagnosis(test: NotebookNode) -> str | None:
    """Why a hidden test failed, or None if it passed."""
    error = first_error(test)
    if error is None:
        return None
    if error.ename == TIMED_OUT:
        return "Time ran out. Look for a loop that never ends."
    if error.ename == "AssertionError":
        return error.evalue or "The test failed."
    return f"{error.ename}: {error.evalue}"


def describe(cell: NotebookNode) -> str:
    first_line = cell.source.strip().partition("\n")[0]
    return f"the cell that begins “{first_line[:50]}”"

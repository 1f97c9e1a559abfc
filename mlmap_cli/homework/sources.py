"""From an assignment's text source and a seed to the staff's key.

The source is run as it is read. That gives the values for `TERM.name`, and shows that the key
passes its own tests with this term's numbers. docs/writing-homework.md has the format.
"""

import ast
import contextlib
import copy
import hashlib
import io
import re
import tempfile
import warnings
import zlib
from pathlib import Path
from typing import Any

import jupytext
import matplotlib.pyplot as plt
import numpy as np
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from mlmap_cli.homework import HomeworkError, cells, derivations
from mlmap_cli.homework.data_files import DataFiles
from mlmap_cli.homework.hidden import namespace_for_tests

MOST_DRAWS = 200
_TERM = re.compile(r"\bTERM\.(\w+)(?::(\.\d[f%g]|,))?")
_SET_UP = """from mlmap_cli.homework.hidden import set_up_hidden_tests

set_up_hidden_tests(r'''
{}
''')"""
_HIDDEN = "### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS"


class _DrawAgain(Exception):
    """These numbers do not make the problem that the text describes."""


def read_cells(path: Path) -> list[NotebookNode]:
    return jupytext.reads(path.read_text("utf-8"), fmt="md:myst").cells


def run_cell(source: str, namespace: dict[str, Any]) -> str:
    """Run a cell in this process, with no window for its figures, and return what it prints."""
    plt.switch_backend("agg")
    with contextlib.redirect_stdout(io.StringIO()) as printed, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")
        try:
            exec(source, namespace)
        finally:
            plt.close("all")
    return printed.getvalue()


def make_key(path: Path, seed: int, data_folder: Path | None = None) -> NotebookNode:
    """The files to hand out beside the notebook are copied to `data_folder`."""
    rng = np.random.default_rng([seed, zlib.crc32(path.stem.encode())])
    source = read_cells(path)
    for _ in range(MOST_DRAWS):
        with contextlib.suppress(_DrawAgain), tempfile.TemporaryDirectory() as folder:
            draw = _Draw(path, rng, files := DataFiles(path, source, Path(folder)))
            with files.in_reach():
                content = draw.key_cells(copy.deepcopy(source))
            if data_folder:
                files.copy_to(data_folder)
            # The term is told by numbers that the student sees anyway, so it gives nothing away.
            term = hashlib.sha256(repr(draw.shown_values).encode()).hexdigest()[:16]
            return cells.notebook_of(content, mlmap_homework={"name": path.stem, "term": term})
    raise HomeworkError(f"{path.name}: none of {MOST_DRAWS} draws met every `keep_if`.")


def _keep_if(*conditions: bool) -> None:
    if not all(conditions):
        raise _DrawAgain


class _Draw:
    """One pass through a source. Staff cells see the key's variables, and not the reverse."""

    def __init__(self, path: Path, rng: np.random.Generator, files: DataFiles) -> None:
        self.path, self.files = path, files
        self.shown_values: list[str] = []
        self.key: dict[str, Any] = {"__name__": "__main__"}
        self.staff: dict[str, Any] = {"np": np, "rng": rng, "keep_if": _keep_if}

    def key_cells(self, source: list[NotebookNode]) -> list[NotebookNode]:
        shown: list[NotebookNode] = []
        hidden: list[NotebookNode] = []
        steps: list[NotebookNode] = []
        marked: list[tuple[str, str, float]] = []
        for cell in source:
            if "staff" in cell.metadata.get("tags", []):
                with self.files.written_by_the_staff():
                    self._run(cell.source, self.staff)
                continue
            cell.source = self._filled(cell)
            if "derivation" in cell.metadata:
                card, *its_steps = derivations.key_cells(cell, self.path.name)
                shown.append(card)
                steps += its_steps
                marked.append(
                    (card.metadata.title, "the checker", sum(map(cells.points, its_steps)))
                )
                continue
            self._name(cell, f"given_{len(shown) + 1}")
            if cells.points(cell):
                marker = "a hidden test" if cells.is_hidden_test(cell) else "the staff"
                marked.append((cell.metadata.title, marker, cells.points(cell)))
            (hidden if cells.is_hidden_test(cell) else shown).append(cell)
            if cell.cell_type == "code" and not cells.is_hidden_test(cell):
                self._run(cell.source, self.key)
                self.staff.update(self.key)
        self.files.keep_only_those_named_in(shown)
        # The tests come last, so that no cell of the student's can show anything of theirs.
        key_source = _imports_and_functions(shown)
        namespace = namespace_for_tests(key_source, self.key)
        for cell in hidden:
            self._run(cell.source, namespace)
            cell.source = "%%hidden_test\n" + _HIDDEN.format(cell.source)
        set_up = new_code_cell(_HIDDEN.format(_SET_UP.format(key_source)))
        cells.mark(set_up, cells.KEY_CELL, solution=False, points=0)
        closing = _closing_cell(marked, has_derivations=bool(steps))
        content = [*shown, closing, set_up, *hidden, *steps]
        names = [cell.id for cell in content]
        if repeated := {name for name in names if names.count(name) > 1}:
            raise HomeworkError(f"{self.path.name}: two cells are called {repeated.pop()}.")
        return content

    def _name(self, cell: NotebookNode, otherwise: str) -> None:
        options = cell.metadata
        answer, test, points = (options.pop(key, None) for key in ("answer", "test", "points"))
        is_marked = bool(test or (answer and cell.cell_type == "markdown"))
        if is_marked != bool(points and options.get("title")):
            raise HomeworkError(
                f"{self.path.name}: each hidden test and written answer, and no other cell, needs "
                f"points and a title. Look at this one:\n{cell.source}"
            )
        cells.mark(cell, answer or test or otherwise, solution=bool(answer), points=points)

    def _filled(self, cell: NotebookNode) -> str:
        def text(match: re.Match[str]) -> str:
            if match[1] not in self.staff:
                raise HomeworkError(f"{self.path.name}: no earlier cell sets {match[0]}.")
            value = self.staff[match[1]]
            is_code = cell.cell_type == "code"
            written = _literal(value) if is_code else _in_prose(value, match[2] or "")
            if not {"answer", "test", "derivation"} & set(cell.metadata):
                self.shown_values.append(written)
            return written

        return _TERM.sub(text, cell.source)

    def _run(self, source: str, namespace: dict[str, Any]) -> None:
        try:
            run_cell(source, namespace)
        except _DrawAgain:
            raise
        except Exception as error:
            raise HomeworkError(
                f"{self.path.name}: this cell raised {type(error).__name__}: {error}\n\n{source}"
            ) from error


def _literal(value: Any) -> str:
    if isinstance(value, np.ndarray):
        numbers = np.array2string(
            value,
            96,
            separator=", ",
            prefix="    ",
            threshold=value.size,
            formatter={"all": _literal},
        )
        return f"np.array(\n    {numbers}\n)" if len(numbers) > 60 else f"np.array({numbers})"
    with np.printoptions(legacy="1.25"):  # 0.5, and not np.float64(0.5)
        return repr(value)


def _in_prose(value: Any, style: str) -> str:
    if isinstance(value, set):
        *others, last = [_in_prose(item, style) for item in sorted(value)]
        return f"{', '.join(others)} and {last}" if others else last
    return re.sub(r"^-", "−", format(value, style))


def _imports_and_functions(shown: list[NotebookNode]) -> str:
    kept = [
        ast.unparse(statement)
        for cell in shown
        if cell.cell_type == "code" and not cells.has_tag(cell, cells.CARD)
        for statement in ast.parse(cell.source).body
        if isinstance(statement, ast.Import | ast.ImportFrom | ast.FunctionDef)
    ]
    return "\n\n".join(kept)


def _closing_cell(marked: list[tuple[str, str, float]], has_derivations: bool) -> NotebookNode:
    text = [
        "## Before you hand in",
        "",
        "Choose **Kernel > Restart Kernel and Run All Cells**, see that it gets to the end, and "
        "save. Hand in this file, under the name that it came with. The hidden tests look at your "
        "functions and variables as they stand after the last cell, so do not use one of their "
        "names again for something else. If your code needs a file of your own, hand that in too. "
        "Grading has no internet.",
        "",
        *([derivations.INSTRUCTIONS, ""] if has_derivations else []),
        "| Part | Marked by | Points |",
        "|:--|:--|--:|",
        *(f"| {title} | {marker} | {points:g} |" for title, marker, points in marked),
        f"| **Total** | | **{sum(points for _, _, points in marked):g}** |",
    ]
    cell = new_markdown_cell("\n".join(text))
    cells.mark(cell, "points", solution=False)
    return cell

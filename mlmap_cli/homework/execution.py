"""The run of a student's notebook, made to get past a cell that ends or blocks the kernel.

Left alone, nbgrader gives no score at all if the kernel dies, or if a loop ignores the interrupt.
Here the notebook is run again, with only the definitions of the cell at fault.
"""

import ast
import copy
import os
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_output
from nbgrader import preprocessors
from nbgrader.utils import is_locked

from mlmap_cli.homework import cells, her_files
from mlmap_cli.homework.findings import KERNEL_DIED, TIMED_OUT, Finding, Unusable, first_error
from mlmap_cli.homework.sandbox import Sandbox
from mlmap_cli.launch.settings import ONE_BLAS_THREAD

MOST_RUNS = 8
STAFF_CELL_SECONDS = 60
CELL_OUTPUT_BYTES, ALL_OUTPUT_BYTES = 2 * 10**6, 20 * 10**6
MOST_OUTPUTS, MOST_CHARACTERS = 200, 20_000  # in a cell, and in one printed text
_WHY = {TIMED_OUT: "Time ran out, and the code would not stop.", KERNEL_DIED: "Python ended here."}
_CUT = "\n[The rest of this output was left out.]\n"
_KERNEL_OPTIONS = [
    "--HistoryManager.hist_file=:memory:",
    "--log-level=CRITICAL",
    # `exit()` then ends its cell, and not the kernel.
    "--IPKernelApp.exec_lines=get_ipython().ask_exit = __import__('sys').exit",
]
_MUST_FAIL = [
    "def same(x): return x\n"
    "practice.require(lambda x: x + 1.5, Exercise(solution=same, cases=[(1.0,), (2.0,)]))",
    "require_value('x', 1.0, 2.0)",
]


@dataclass(frozen=True)
class Limits:
    sandbox: Sandbox | None
    seconds: int = 30  # for each of her cells


def run(notebook: NotebookNode, files: dict[str, Path], limits: Limits) -> NotebookNode:
    """A copy of the notebook, with its outputs. `files` are put around it, by name."""
    lost: dict[int, str] = {}
    for _ in range(MOST_RUNS):
        done = copy.deepcopy(notebook)
        for index in lost:
            done.cells[index].source = _definitions(notebook.cells[index].source)
        done.cells += [new_code_cell(f"%%hidden_test\n{test}") for test in _MUST_FAIL]
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            try:
                _Run(Path(scratch), limits).among(files, done)
            except _KernelLost as loss:
                if loss.args[0] < len(notebook.cells):
                    lost[loss.args[0]] = loss.args[1]
                continue
        for index, name in lost.items():
            # A test with no error among its outputs would get full marks.
            error = new_output("error", ename=name, evalue=_WHY[name], traceback=[_WHY[name]])
            done.cells[index].update(source=notebook.cells[index].source, outputs=[error])
        _require_a_working_checker(done, [done.cells.pop() for _ in _MUST_FAIL])
        return done
    raise RuntimeError(f"The kernel was lost {MOST_RUNS} times.")


def _require_a_working_checker(done: NotebookNode, must_fail: list[NotebookNode]) -> None:
    for cell in done.cells:
        if cells.grade_id(cell) == cells.KEY_CELL and (error := first_error(cell)):
            raise RuntimeError(f"The hidden tests could not be set up: {error.evalue}")
    if not all(error and error.ename == "AssertionError" for error in map(first_error, must_fail)):
        detail = "After this notebook had run, the checker did not refuse a wrong answer."
        raise Unusable(Finding("checker disabled", detail))


class _KernelLost(Exception):
    """The arguments are the cell's index, and the name of the error to show in it."""


class _KernelManager(AsyncKernelManager):
    before_the_command: list[str]

    def format_kernel_cmd(self, extra_arguments: list[str] | None = None) -> list[str]:
        return [*self.before_the_command, *super().format_kernel_cmd(extra_arguments)]


class _Run(preprocessors.Execute):
    def __init__(self, scratch: Path, limits: Limits) -> None:
        super().__init__(kernel_manager_class=_KernelManager)
        self._files, self._sockets = scratch.resolve() / "files", scratch.resolve() / "sockets"
        self._sandbox = limits.sandbox
        self._bytes: Counter[int] = Counter()  # of output, by cell
        self.extra_arguments = list(_KERNEL_OPTIONS)
        self.shutdown_kernel = "immediate"
        self.record_timing = self.store_widget_state = False
        self.iopub_timeout = limits.seconds  # how long an interrupted cell has to stop
        self.timeout_func = lambda cell: (
            max(limits.seconds, STAFF_CELL_SECONDS) if is_locked(cell) else limits.seconds
        )

    def among(self, files: dict[str, Path], notebook: NotebookNode) -> None:
        self._folder = notebook.metadata.get("mlmap_folder", ".")
        (self._files / self._folder).mkdir(parents=True)
        self._sockets.mkdir()
        her_files.copy(files, self._files)
        self.preprocess(notebook, {})

    def create_kernel_manager(self) -> Any:
        manager = super().create_kernel_manager()
        manager.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])  # this very Python
        manager.connection_file = str(self._sockets / "kernel.json")
        manager.before_the_command = []
        if os.name == "posix":  # the sandbox has no network
            manager.transport, manager.ip = "ipc", str(self._sockets / "kernel")
        if sandbox := self._sandbox:
            manager.before_the_command = sandbox.command(self._files, self._folder, self._sockets)
            manager.kernel_spec.interrupt_mode = "message"  # a signal would end bubblewrap
        return manager

    def setup_kernel(self, **options: Any) -> Any:
        # bubblewrap's own process is in sight of the kernel, and so are its variables.
        variables = {} if self._sandbox else ONE_BLAS_THREAD | os.environ
        silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return super().setup_kernel(cwd=str(self._files / self._folder), env=variables, **silent)

    def preprocess_cell(
        self, cell: NotebookNode, resources: Any, index: int
    ) -> tuple[NotebookNode, Any]:
        try:
            super().preprocess_cell(cell, resources, index)
        except DeadKernelError:
            raise _KernelLost(index, KERNEL_DIED) from None
        except CellTimeoutError:  # it was interrupted, and went on
            raise _KernelLost(index, TIMED_OUT) from None
        if any(output.get("ename") == TIMED_OUT for output in cell.get("outputs", [])):
            cell.outputs = [out for out in cell.outputs if out.get("ename") != "KeyboardInterrupt"]
        for error in (out for out in cell.get("outputs", []) if out.output_type == "error"):
            error.evalue = error.evalue[:MOST_CHARACTERS]
            error.traceback = [part[:MOST_CHARACTERS] for part in error.traceback[-20:]]
        return cell, resources

    def process_message(self, msg: dict[str, Any], cell: NotebookNode, cell_index: int) -> Any:
        """Output is capped as it arrives. An error that is left out comes back with the reply."""
        kind, content = msg["msg_type"], msg["content"]
        if kind == "status":
            return super().process_message(msg, cell, cell_index)
        if kind.startswith("comm") or self._bytes[cell_index] > CELL_OUTPUT_BYTES:
            return None
        if kind == "stream" and len(content["text"]) > MOST_CHARACTERS:
            content["text"] = content["text"][:MOST_CHARACTERS] + _CUT
        self._bytes[cell_index] += len(str(content))
        is_full = self._bytes.total() > ALL_OUTPUT_BYTES or len(cell.outputs) >= MOST_OUTPUTS
        if is_full or self._bytes[cell_index] > CELL_OUTPUT_BYTES:
            self._bytes[cell_index] = CELL_OUTPUT_BYTES + 1
            cell.outputs.append(new_output("stream", name="stdout", text=_CUT))
            return None
        return super().process_message(msg, cell, cell_index)


def _definitions(source: str) -> str:
    try:
        statements = ast.parse(source).body
    except SyntaxError:  # it uses IPython's own syntax
        return ""
    kinds = ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef
    return "\n".join(ast.unparse(each) for each in statements if isinstance(each, kinds))

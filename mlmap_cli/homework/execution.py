"""nbgrader's run of a notebook, made to get past a cell that ends or blocks the kernel.

Left alone, nbgrader gives no score at all if the kernel dies, or if a loop ignores the interrupt.
Here the notebook is run again, with only the definitions of the cell at fault.
"""

import ast
import copy
import os
import tempfile
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader import preprocessors
from nbgrader.utils import is_locked

from mlmap_cli.homework import cells
from mlmap_cli.homework.findings import KERNEL_DIED, TIMED_OUT, first_error

MOST_RUNS = 8
STAFF_CELL_SECONDS = 60
_WHY = {TIMED_OUT: "Time ran out, and the code would not stop.", KERNEL_DIED: "Python ended here."}
_KERNEL_OPTIONS = [
    "--HistoryManager.hist_file=:memory:",
    "--log-level=CRITICAL",
    # `exit()` then ends its cell, and not the kernel.
    "--IPKernelApp.exec_lines=get_ipython().ask_exit = __import__('sys').exit",
]


class _KernelLost(Exception):
    """The arguments are the cell's index, and the name of the error to show in it."""


class Execute(preprocessors.Execute):
    def preprocess(
        self, nb: NotebookNode, resources: Any = None, km: Any = None
    ) -> tuple[NotebookNode, Any]:
        self.extra_arguments = list(_KERNEL_OPTIONS)
        self.shutdown_kernel = "immediate"
        self.iopub_timeout = self.timeout  # how long an interrupted cell has to stop
        self.timeout_func = lambda cell: (
            max(self.timeout, STAFF_CELL_SECONDS) if is_locked(cell) else self.timeout
        )
        lost: dict[int, str] = {}
        for _ in range(MOST_RUNS):
            run = copy.deepcopy(nb)
            for index in lost:
                run.cells[index].source = _definitions(nb.cells[index].source)
            try:
                with tempfile.TemporaryDirectory() as self._sockets:
                    super().preprocess(run, resources)
            except _KernelLost as loss:
                lost[loss.args[0]] = loss.args[1]
                continue
            for index, name in lost.items():
                # A test with no error among its outputs would get full marks.
                error = new_output("error", ename=name, evalue=_WHY[name], traceback=[_WHY[name]])
                run.cells[index].update(source=nb.cells[index].source, outputs=[error])
            if any(cells.grade_id(c) == cells.KEY_CELL and first_error(c) for c in run.cells):
                raise RuntimeError("The hidden tests could not be set up in this notebook.")
            return run, resources
        raise RuntimeError(f"The kernel was lost {MOST_RUNS} times.")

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
        return cell, resources

    def create_kernel_manager(self) -> Any:
        manager = super().create_kernel_manager()
        manager.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])  # this very Python
        if os.name == "posix":  # kernels that start together can pick the same TCP port
            manager.transport, manager.ip = "ipc", os.path.join(self._sockets, "kernel")
        return manager


def _definitions(source: str) -> str:
    try:
        statements = ast.parse(source).body
    except SyntaxError:  # it uses IPython's own syntax
        return ""
    kinds = ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef
    return "\n".join(ast.unparse(each) for each in statements if isinstance(each, kinds))

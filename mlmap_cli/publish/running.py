"""Running a course's notebooks, each in a kernel and a copy of the course of its own."""

from __future__ import annotations

import asyncio
import contextlib
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from threading import Event, Thread
from typing import Any, TypeVar

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbconvert.filters import strip_ansi
from nbformat import NotebookNode

from mlmap_cli.launch import editions
from mlmap_cli.launch.course import Course
from mlmap_cli.launch.kernels import WIDGET_VIEW, use_socket_files
from mlmap_cli.launch.settings import ONE_BLAS_THREAD

from . import narrow_plots
from .assets import Assets

CELL_SECONDS = 600
MOST_KERNELS = 4  # each may take 400 MB

Result = TypeVar("Result")


class PublishError(Exception):
    """Why nothing was written."""


@dataclass(frozen=True)
class Run:
    """A notebook that has been run, and what capture.py found in it."""

    name: str
    notebook: NotebookNode
    widgets: list[dict[str, Any]]  # in the order of the page
    practice: dict[str, Any]  # see capture_practice.py


def read(course: Course, name: str) -> NotebookNode:
    try:
        return nbformat.v4.to_notebook(editions.read(course.files[name]))
    except editions.UnreadableError as error:
        raise PublishError(f"{name} {error}") from None


def for_each_notebook(
    course: Course, names: Sequence[str], job: Callable[[str, Event], Result]
) -> Iterator[tuple[str, Result]]:
    """Each name with its result, as it is done. A failure or Ctrl-C sets the jobs' event."""
    for name in names:
        read(course, name)  # a damaged file is named before any time is spent
    workers = min(MOST_KERNELS, os.cpu_count() or 1, len(names))
    stop = Event()
    with ThreadPoolExecutor(workers) as pool:  # the kernels do the work
        jobs = {pool.submit(job, name, stop): name for name in names}
        try:
            for done in as_completed(jobs):
                error = done.exception()
                if isinstance(error, Exception) and not isinstance(error, PublishError | OSError):
                    cause = f"{type(error).__name__}: {error}"
                    raise PublishError(f"{jobs[done]} could not be published.\n{cause}")
                yield jobs[done], done.result()
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)


def run(course: Course, name: str, assets: Assets, stop: Event, *, moving: bool) -> Run:
    """With `moving`, explorers are recorded. Without, each gives one sharp picture."""
    notebook = read(course, name)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder, order = Path(scratch, "course"), Path(scratch, "order.json")
        for each, source in course.files.items():
            (folder / each).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, folder / each)
        client = _client(notebook, Path(scratch), moving)
        environment = os.environ | ONE_BLAS_THREAD | {"IPYTHONDIR": str(Path(scratch, "ipython"))}
        with (
            client.setup_kernel(cwd=(folder / name).parent, env=environment, cleanup_kc=True),
            _killed_at(stop, client),
        ):
            for index, cell in enumerate(notebook.cells):
                _execute(client, index, _place(name, index, cell))
            # The order for capture.py: where to write, and the cell, output and id of each widget.
            asked = {"site": str(assets.site), "notes": str(assets.notes), "moving": moving}
            sources = [cell.source * (cell.cell_type == "code") for cell in notebook.cells]
            shown = {"outputs": _widget_outputs(notebook), "sources": sources}
            shown["texts"] = [
                cell.source * (cell.cell_type == "markdown") for cell in notebook.cells
            ]
            order.write_text(json.dumps(asked | shown), "utf-8")
            code = f"import mlmap_cli.publish.capture as _; _.capture({str(order)!r})"
            notebook.cells.append(nbformat.v4.new_code_cell(code))
            client.timeout = None
            _execute(client, len(notebook.cells) - 1, f"{name} failed as it was recorded.")
            notebook.cells.pop()
        reply = json.loads(order.read_bytes())
    if "error" in reply:
        index = reply.get("cell", 0)
        raise PublishError(f"{_place(name, index, notebook.cells[index])}\n{reply['error']}")
    return Run(name, notebook, reply["widgets"], reply["practice"])


def _client(notebook: NotebookNode, scratch: Path, moving: bool) -> NotebookClient:
    # With no folders of kernels to search, "python3" is this very Python, which has mlmap.
    kernels = KernelSpecManager(kernel_dirs=[])
    manager = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=kernels)
    use_socket_files(manager, scratch)
    extensions = [f"--IPKernelApp.extensions={narrow_plots.__name__}"] if moving else []
    client = NotebookClient(
        notebook,
        km=manager,
        timeout=CELL_SECONDS,
        startup_timeout=180,
        coalesce_streams=True,
        store_widget_state=False,
        extra_arguments=["--log-level=ERROR", "--InlineBackend.figure_formats=svg", *extensions],
    )
    # nbclient would act for an Output widget, by writing to the socket on which it awaits a reply.
    # A page needs none of that, and such a run has been seen to hang.
    client.comm_open_handlers["jupyter.widget"] = lambda message: None
    return client


@contextlib.contextmanager
def _killed_at(stop: Event, client: NotebookClient) -> Iterator[None]:
    """Ctrl-C does not reach a kernel, which might go on recording for minutes."""
    assert client.km and client.km.provisioner
    kernel, done = client.km.provisioner, Event()

    def watch() -> None:
        while not done.wait(0.2):
            if stop.is_set():
                return asyncio.run(kernel.kill())

    Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _execute(client: NotebookClient, index: int, place: str) -> None:
    try:
        client.execute_cell(client.nb.cells[index], index)
    except CellExecutionError as error:
        raise PublishError(f"{place}\n{error.ename}: {strip_ansi(error.evalue)}") from None
    except CellTimeoutError:
        raise PublishError(f"{place}\nIt ran for more than {CELL_SECONDS} seconds.") from None
    except DeadKernelError:
        raise PublishError(f"{place}\nThe kernel died.") from None


def _place(name: str, index: int, cell: NotebookNode) -> str:
    code = "".join(f"    {line}\n" for line in cell.source.splitlines()[:12])
    return f"{name} failed in cell {index + 1}:\n\n{code}"


def _widget_outputs(notebook: NotebookNode) -> list[tuple[int, int, str]]:
    return [
        (index, position, output.data[WIDGET_VIEW]["model_id"])
        for index, cell in enumerate(notebook.cells)
        for position, output in enumerate(cell.get("outputs", []))
        if WIDGET_VIEW in output.get("data", {})
    ]

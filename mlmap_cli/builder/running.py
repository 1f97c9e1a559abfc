"""Runs a lesson, and keeps of its outputs what a reader with no kernel can see."""

import tempfile
from pathlib import Path

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from mlmap_cli.builder.sources import LANGUAGE_INFO, BuildError
from mlmap_cli.launch.kernels import WIDGET_VIEW, use_socket_files
from mlmap_cli.launch.settings import private_environment

MARKER = "application/vnd.mlmap+json"


def list_fonts() -> None:
    """Matplotlib does this once on a machine, and may say so on stderr. Not in a lesson, then."""
    import matplotlib.font_manager  # noqa: F401


def execute(notebook: NotebookNode, folder: Path | None) -> None:
    """Run the cells in `folder`, or else in an empty one, where they find and leave no file."""
    list_fonts()
    client = NotebookClient(
        notebook,
        timeout=600,
        startup_timeout=180,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR"],
    )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        empty = Path(name, "lessons")
        empty.mkdir()
        environment = private_environment(Path(name)) | {"PYTHONHASHSEED": "0"}
        use_socket_files(client.create_kernel_manager(), Path(name))
        try:
            client.execute(cwd=str(folder or empty), env=environment)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            raise BuildError(str(error)) from None
    notebook.metadata.language_info = LANGUAGE_INFO  # without the version of Python
    for cell in notebook.cells:
        _make_static(cell)


def _make_static(cell: NotebookNode) -> None:
    for output in cell.get("outputs", []):
        if output.get("name") == "stderr":
            raise BuildError(f"this cell wrote to stderr:\n{cell.source}\n---\n{output.text}")
        data = output.get("data", {})
        data.pop(WIDGET_VIEW, None)
        alt = data.pop(MARKER, {}).get("alt") or cell.metadata.get("alt")
        if alt and "image/png" in data:
            output.metadata.setdefault("image/png", {}).setdefault("alt", alt)

"""Build notebooks/NAME.ipynb from notebooks/source/NAME.md.

The same source, code and libraries give the same bytes. Only a file that differs is rewritten.
"""

import argparse
import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import nbformat
from jupytext.myst import MystMetadataParsingError
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from tools.lab_server import private_environment
from tools.lessons import LANGUAGE_INFO, NOTEBOOKS, SOURCES, lesson_names, read_source

MAX_BYTES = 700_000
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
MARKER = "application/vnd.mlmap+json"


class BuildError(Exception):
    """A lesson that cannot be shipped as it is."""


def list_fonts() -> None:
    """Matplotlib does this once on a machine, and may say so on stderr. Not in a lesson, then."""
    import matplotlib.font_manager  # noqa: F401


def execute(notebook: NotebookNode) -> None:
    """Run the cells in an empty folder, where a lesson can neither find nor leave a file."""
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
        folder = Path(name, "lessons")
        folder.mkdir()
        environment = private_environment(Path(name)) | {"PYTHONHASHSEED": "0"}
        try:
            client.execute(cwd=str(folder), env=environment)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            raise BuildError(str(error)) from None
    notebook.metadata.language_info = LANGUAGE_INFO  # without the version of Python


def make_static(cell: NotebookNode) -> None:
    """Keep of a cell's outputs what a reader with no kernel can see."""
    for output in cell.get("outputs", []):
        if output.get("name") == "stderr":
            raise BuildError(f"this cell wrote to stderr:\n{cell.source}\n---\n{output.text}")
        data = output.get("data", {})
        data.pop(WIDGET_VIEW, None)
        alt = data.pop(MARKER, {}).get("alt") or cell.metadata.get("alt")
        if alt and "image/png" in data:
            output.metadata.setdefault("image/png", {}).setdefault("alt", alt)


def render(source: Path) -> bytes:
    """The executed notebook of a source file."""
    try:
        notebook = read_source(source)
    except (ValueError, MystMetadataParsingError) as error:
        raise BuildError(str(error)) from None
    execute(notebook)
    for cell in notebook.cells:
        make_static(cell)
    content = f"{nbformat.writes(notebook)}\n".encode()
    if len(content) > MAX_BYTES:
        raise BuildError(
            f"the notebook takes {len(content) // 1000} kB, and the limit is {MAX_BYTES // 1000}"
        )
    return content


def build(source: Path, target: Path) -> bool:
    """Bring `target` up to date, and say whether it had to change."""
    content = render(source)
    if target.exists() and target.read_bytes() == content:
        return False
    target.write_bytes(content)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.build_notebooks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: every lesson")
    names = [Path(name).stem for name in parser.parse_args().names] or lesson_names()
    if unknown := sorted(set(names) - set(lesson_names())):
        parser.error(f"no source for {', '.join(unknown)}. There are: {', '.join(lesson_names())}")

    failed = False
    with ProcessPoolExecutor(min(4, os.cpu_count() or 1, len(names) or 1)) as pool:
        targets = [NOTEBOOKS / f"{name}.ipynb" for name in names]
        jobs = [pool.submit(build, SOURCES / f"{target.stem}.md", target) for target in targets]
        for target, job in zip(targets, jobs, strict=True):
            try:
                outcome = "written" if job.result() else "unchanged"
                print(f"{target.name}: {outcome}, {target.stat().st_size // 1000} kB", flush=True)
            except BuildError as error:
                print(f"{target.name}: FAILED: {error}", file=sys.stderr)
                failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())

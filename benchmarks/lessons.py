"""Each lesson and deck from a cold kernel: seconds and peak memory. It needs Linux, and no browser.

python -m benchmarks.lessons [NAME ...] [--repeat 3]
"""

import argparse
import re
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import nbformat
import psutil
from nbclient import NotebookClient

from benchmarks.bench import print_table
from mlmap_cli.builder.running import list_fonts
from mlmap_cli.launch.settings import private_environment
from tools.lessons import NOTEBOOKS, lesson_names

LIMIT_SECONDS, LIMIT_MEGABYTES = 15, 300


def peak_megabytes(pid: int) -> float:
    """The most that a process has had resident. Linux keeps count, so no spike is missed."""
    (kibibytes,) = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(kibibytes) * 1024 / 1e6


def run_cold(name: str) -> tuple[float, float]:
    """Seconds from starting a kernel to the end of the last cell, and the kernel's peak MB."""
    notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4)
    client = NotebookClient(notebook, extra_arguments=["--log-level=ERROR"])
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        with client.setup_kernel(cwd=folder, env=private_environment(Path(folder))):
            for index, cell in enumerate(notebook.cells):
                client.execute_cell(cell, index)
            seconds = time.perf_counter() - start
            (kernel,) = psutil.Process().children()
            return seconds, peak_megabytes(kernel.pid)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=lesson_names(), metavar="NAME")
    parser.add_argument("--repeat", type=int, default=3, help="runs of each (default: 3)")
    arguments = parser.parse_args()
    if unknown := sorted(set(arguments.names) - set(lesson_names())):
        parser.error(f"no lesson {', '.join(unknown)}. There are: {', '.join(lesson_names())}")
    if arguments.repeat < 1:
        parser.error("--repeat must be 1 or more")

    list_fonts()
    rows, over = [], []
    for name in arguments.names:
        times, peaks = zip(*(run_cold(name) for _ in range(arguments.repeat)), strict=True)
        rows.append([f"`{name}`", f"{median(times):.1f}", f"{max(peaks):.0f}"])
        if median(times) > LIMIT_SECONDS or max(peaks) > LIMIT_MEGABYTES:
            over.append(name)
    print_table(["Notebook", f"Seconds, median of {arguments.repeat}", "Peak MB"], rows)
    print(f"\nOver {LIMIT_SECONDS} s or {LIMIT_MEGABYTES} MB: {', '.join(over) or 'none'}.")
    return int(bool(over))


if __name__ == "__main__":
    sys.exit(main())

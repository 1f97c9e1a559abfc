"""The time to grade a class with `mlmap-homework grade`. It needs Linux and bubblewrap.

python -m benchmarks.grading [--students 150] [--assignment hw2] [--jobs 2]

One student in ten hands in a blank, one in ten has a syntax error, and one in 25 an endless loop
in a function, which every cell that calls it then runs into. The rest hand in the key's answers.
"""

import argparse
import csv
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from nbformat import NotebookNode
from nbgrader.utils import is_solution

from benchmarks.bench import print_table
from mlmap_cli.homework.course import Assignment
from mlmap_cli.homework.handouts import build
from tools.submissions import assignment_sources, hand_in, solved

LIMIT_MINUTES = 8


def submission(assignment: Assignment, number: int) -> tuple[NotebookNode, str]:
    """A notebook, and the status that it should get."""
    if number % 10 == 3:
        return assignment.read("release"), "blank"
    notebook = solved(assignment)
    functions = [c for c in notebook.cells if is_solution(c) and '"""' in c.source]
    if number % 10 == 6:
        functions[-1].source += "\nprint("
        return notebook, "syntax error"
    if number % 25 == 4:
        name = re.findall(r"def (\w+)", functions[-1].source)[0]
        functions[-1].source = f"def {name}(*arguments):\n    while True:\n        pass"
        return notebook, "endless loop"
    return notebook, "ok"


def busy_seconds() -> float:
    """Of the whole machine, since a sandbox that is killed does not report its own."""
    times = psutil.cpu_times()
    return times.user + times.nice + times.system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=150)
    parser.add_argument("--assignment", default="hw2", help="the start of its name")
    parser.add_argument("--jobs", default="2")
    options = parser.parse_args()
    (source,) = [path for path in assignment_sources() if path.name.startswith(options.assignment)]
    with tempfile.TemporaryDirectory() as folder:
        assignment, export = build(source, Path(folder, "course"), seed=1), Path(folder, "export")
        statuses = {}
        for number in range(options.students):
            notebook, statuses[f"student{number}"] = submission(assignment, number)
            as_canvas_names_it = f"student{number}_{1000 + number}_{5000 + number}_{source.stem}"
            hand_in(notebook, export / f"{as_canvas_names_it}.ipynb")
        command = [sys.executable, "-m", "mlmap_cli.homework", "grade", source.stem, str(export)]
        command += ["--course", str(assignment.root), "--jobs", options.jobs]
        rows = []
        for run in ("first", "again, with nothing changed"):
            before = busy_seconds()
            start = time.perf_counter()
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            minutes, cpu = (time.perf_counter() - start) / 60, busy_seconds() - before
            with (assignment.root / f"{source.stem}_scores.csv").open(encoding="utf-8-sig") as file:
                if {row["name"]: row["status"] for row in csv.DictReader(file)} != statuses:
                    sys.exit("A submission got the wrong status.")
            rows.append([run, f"{minutes:.1f}", f"{cpu:.0f}", f"{cpu / options.students:.1f}"])
    print(f"{options.students} of {source.stem}. The aim is 150 in {LIMIT_MINUTES} minutes.")
    print_table(["Run", "Minutes", "CPU seconds", "CPU seconds each"], rows)


if __name__ == "__main__":
    main()

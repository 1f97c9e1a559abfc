"""Each lesson against the memory that Binder guarantees. It needs Linux, and no browser.

python -m benchmarks.binder [NAME ...] [--gif]

A new server opens the lesson, runs it and saves it. In each explorer a student then drags a slider
and tries every preset. The figures add the server's peak resident size to the kernel's, which
counts their shared libraries twice.
"""

import argparse
import contextlib
import json
import sys
import urllib.request

from benchmarks.bench import print_table
from benchmarks.classroom import NO_PINGS, Student
from benchmarks.lessons import peak_megabytes
from tools.lab import copy_lesson
from tools.lab_server import Server, jupyter_lab
from tools.lessons import lesson_names

LIMIT_MEGABYTES = 450


def open_and_save(server: Server, lesson: str) -> None:
    url = server.url(f"api/contents/{copy_lesson(server, lesson)}")
    with urllib.request.urlopen(url) as response:
        model = json.dumps(json.load(response)).encode()
    urllib.request.urlopen(urllib.request.Request(url, model, method="PUT")).close()


def try_presets(student: Student, explorer: str) -> None:
    for name in student.widgets[explorer]["first"]["presets"]:
        student.request(explorer, kind="preset", name=name, held=[])


def download_gif(student: Student, explorer: str) -> None:
    (frame,) = student.request(explorer, kind="reset", held=[])
    if frame.get("run"):
        request = {"id": "1", "narrow": False, "held": [], "kind": "download", "format": "gif"}
        data = {"method": "custom", "content": request}
        replies = student.ask("comm_msg", {"comm_id": explorer, "data": data})
        if "file" not in [each.get("data", {}).get("content", {}).get("kind") for each in replies]:
            raise RuntimeError("An explorer made no GIF.")


def measure(lesson: str, *, gif: bool) -> list[float]:
    """The server's peak MB; then that of both so far, after Run All and after each kind of use."""
    with jupyter_lab(options=[NO_PINGS]) as server:
        student = Student(server)

        def both() -> float:
            return peak_megabytes(server.pid) + peak_megabytes(student.kernel.pid)

        with contextlib.closing(student.socket):
            student.run_all(lesson)
            open_and_save(server, lesson)
            peaks = [both()]
            for explorer in student.explorers():
                student.drag(explorer)
                try_presets(student, explorer)
            peaks.append(both())
            if gif:
                for explorer in student.explorers():
                    download_gif(student, explorer)
                peaks.append(both())
            return [peak_megabytes(server.pid), *peaks]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=lesson_names(), metavar="NAME")
    parser.add_argument("--gif", action="store_true", help="then download each animation")
    arguments = parser.parse_args()
    if unknown := sorted(set(arguments.names) - set(lesson_names())):
        parser.error(f"no lesson {', '.join(unknown)}. There are: {', '.join(lesson_names())}")

    peaks = {name: measure(name, gif=arguments.gif) for name in arguments.names}
    header = ["Peak MB", "Server", "With the kernel, after Run All", "After dragging"]
    rows = [[f"`{name}`", *(f"{peak:.0f}" for peak in row)] for name, row in peaks.items()]
    print_table(header + ["After the GIFs"] * arguments.gif, rows)
    over = [name for name, row in peaks.items() if max(row) > LIMIT_MEGABYTES]
    print(f"\nOver {LIMIT_MEGABYTES} MB: {', '.join(over) or 'none'}.")
    return int(bool(over))


if __name__ == "__main__":
    sys.exit(main())

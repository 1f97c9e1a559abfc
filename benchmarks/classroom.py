"""A class that moves sliders at once, beside one student alone, and the hardware that follows.

python -m benchmarks.classroom [--students 20] [--lesson NAME]

As under JupyterHub, each student has a Jupyter server and a kernel. In place of a browser, a thread
sends the messages that JupyterLab would.
"""

import argparse
import contextlib
import json
import math
import random
import time
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from statistics import mean, median
from typing import Any

import nbformat
import numpy as np
import psutil
import websocket
from jupyter_client.session import Session
from jupyter_server.services.kernels.connection.base import (
    deserialize_msg_from_ws_v1,
    serialize_msg_to_ws_v1,
)

from benchmarks.bench import print_table
from tools.lab_server import TIMEOUT_SECONDS, Server, jupyter_lab
from tools.lessons import NOTEBOOKS, lesson_names

# What the sizing assumes. docs/hosting.md gives the reasons.
MOVES_A_DRAG = 40
DRAG_SECONDS = 2
SECONDS_BETWEEN_DRAGS = 20  # from the start of one to the start of the next, on average
OPEN_NOTEBOOKS = 2
CORE_LOAD = 0.5
CLASS_SIZES = (30, 300, 3000)

# A student who waits for the others reads nothing, so the server's pings would go unanswered.
NO_PINGS = "--ServerApp.tornado_settings={'ws_ping_interval': 0}"

Message = dict[str, Any]


@dataclass(frozen=True)
class Update:
    seconds: float  # from sending a slider's value to receiving its picture
    size: int  # of that picture, in bytes


class Student:
    """A new kernel on a server, and the websocket to it."""

    def __init__(self, server: Server) -> None:
        with urllib.request.urlopen(server.url("api/kernels"), data=b"{}") as response:
            kernel_id = json.load(response)["id"]
        self.session = Session()
        address = server.url(f"api/kernels/{kernel_id}/channels?session_id={self.session.session}")
        self.socket = websocket.create_connection(
            address.replace("http", "ws", 1),
            subprotocols=["v1.kernel.websocket.jupyter.org"],
            timeout=TIMEOUT_SECONDS,
        )
        self.server = psutil.Process(server.pid)
        (self.kernel,) = (
            process
            for process in psutil.process_iter(["cmdline"])
            if f"kernel-{kernel_id}.json" in " ".join(process.info["cmdline"] or [])
        )
        self.widgets: dict[str, dict[str, Any]] = {}  # the state of each, by its comm's id
        self.random = random.Random(server.port)

    def ask(self, kind: str, content: dict[str, Any]) -> Iterator[Message]:
        """Send a request, and yield what the kernel publishes until it has finished with it."""
        request = self.session.msg(kind, content)
        self.socket.send_binary(serialize_msg_to_ws_v1(request, "shell", self.session.pack))
        while True:
            channel, parts = deserialize_msg_from_ws_v1(self.socket.recv())
            header, parent, _, answer = map(json.loads, parts[:4])
            if channel != "iopub" or parent.get("msg_id") != request["msg_id"]:
                continue
            if answer.get("execution_state") == "idle":
                return
            if header["msg_type"] == "error":
                raise RuntimeError(f"{answer['ename']}: {answer['evalue']}")
            if state := answer.get("data", {}).get("state"):
                self.widgets.setdefault(answer["comm_id"], {}).update(state)
            yield {**answer, "buffers": parts[4:]}

    def run_all(self, lesson: str) -> float:
        """Run a lesson's cells, and return the seconds that they took."""
        cells = nbformat.read(NOTEBOOKS / f"{lesson}.ipynb", as_version=4).cells
        start = time.perf_counter()
        for cell in cells:
            if cell.cell_type == "code":
                list(self.ask("execute_request", {"code": cell.source, "silent": False}))
        return time.perf_counter() - start

    def first_sliders(self) -> list[str]:
        """The first enabled slider of each explorer."""
        firsts = []
        for state in self.widgets.values():
            sliders = [name.removeprefix("IPY_MODEL_") for name in state.get("sliders", [])]
            firsts += [slider for slider in sliders if not self.widgets[slider]["disabled"]][:1]
        return firsts

    def move(self, slider: str, value: float) -> Update:
        data = {"method": "update", "state": {"value": value}, "buffer_paths": []}
        start, update = time.perf_counter(), None
        for message in self.ask("comm_msg", {"comm_id": slider, "data": data}):
            content = message.get("data", {}).get("content", {})
            if content.get("kind") == "error":
                raise RuntimeError(f"An explorer failed: {content['text']}")
            if content.get("kind") == "frame":
                update = Update(time.perf_counter() - start, len(message["buffers"][0]))
        if update is None:
            raise RuntimeError(f"No picture for {self.widgets[slider]['description']} = {value}.")
        return update

    def drag(self, slider: str, seconds: float) -> list[Update]:
        """Like ipywidgets, send no value until the kernel has finished with the one before."""
        updates = []
        for value in sweep(self.widgets[slider]):
            due = time.perf_counter() + seconds / MOVES_A_DRAG
            updates.append(self.move(slider, value))
            time.sleep(max(0, due - time.perf_counter()))
        return updates

    def work(self, *, paced: bool) -> list[Update]:
        """Drag in each explorer in turn: without a pause, or as the sizing assumes."""
        sliders, updates = self.first_sliders(), []
        start = time.perf_counter()
        for turn, slider in enumerate(sliders):
            if paced:
                due = start + (turn + self.random.random()) * SECONDS_BETWEEN_DRAGS
                time.sleep(max(0, due - time.perf_counter()))
            updates += self.drag(slider, DRAG_SECONDS if paced else 0)
        return updates


def sweep(slider: dict[str, Any]) -> list[float]:
    """The values of a drag: from where the slider is, to and fro, a fortieth of it at a time."""
    base, low, step = slider.get("base"), slider["min"], slider["step"]
    last = round((slider["max"] - low) / step)
    at = round(((math.log(slider["value"], base) if base else slider["value"]) - low) / step)
    stride, values = max(1, last // MOVES_A_DRAG), []
    for _ in range(MOVES_A_DRAG):
        if not 0 <= at + stride <= last:
            stride = -stride
        at += stride
        values.append(base ** (low + at * step) if base else low + at * step)
    return values


@dataclass(frozen=True)
class Trial:
    """What a group of students measured. CPU is for one update, and memory for one process."""

    latencies: list[float]  # ms
    rate: float  # updates a second, of all students together
    kernel_cpu: float  # ms
    server_cpu: float
    own_cpu: float  # this program's, which shares the cores
    kilobytes: float
    kernel_megabytes: float
    server_megabytes: float


def cpu_seconds(processes: list[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def resident_megabytes(processes: list[psutil.Process]) -> float:
    return mean(process.memory_info().rss for process in processes) / 1e6


def trial(students: list[Student], *, paced: bool) -> Trial:
    kernels, servers = [s.kernel for s in students], [s.server for s in students]
    groups = kernels, servers, [psutil.Process()]
    before, start = np.array([cpu_seconds(group) for group in groups]), time.perf_counter()
    with ThreadPoolExecutor(len(students)) as pool:
        updates = [u for done in pool.map(lambda s: s.work(paced=paced), students) for u in done]
    seconds = time.perf_counter() - start
    used = np.array([cpu_seconds(group) for group in groups]) - before
    kernel_cpu, server_cpu, own_cpu = 1000 * used / len(updates)
    return Trial(
        latencies=[1000 * update.seconds for update in updates],
        rate=len(updates) / seconds,
        kernel_cpu=kernel_cpu,
        server_cpu=server_cpu,
        own_cpu=own_cpu,
        kilobytes=mean(update.size for update in updates) / 1000,
        kernel_megabytes=resident_megabytes(kernels),
        server_megabytes=resident_megabytes(servers),
    )


@contextlib.contextmanager
def classroom(size: int, lesson: str) -> Iterator[list[Student]]:
    """Students who have all chosen Run All at the same moment."""
    with contextlib.ExitStack() as stack:
        students = []
        for _ in range(size):
            students.append(Student(stack.enter_context(jupyter_lab(options=[NO_PINGS]))))
            stack.callback(students[-1].socket.close)
        with ThreadPoolExecutor(size) as pool:
            seconds = median(pool.map(lambda student: student.run_all(lesson), students))
        print(f"Run All, {size} at once: {seconds:.1f} s.", flush=True)
        yield students


def print_trials(trials: dict[str, Trial]) -> None:
    header = ["Measured", "Latency, ms: median / 95%", "Updates/s, in all"]
    header += ["CPU an update, ms: kernel / server / benchmark", "Resident MB: kernel / server"]
    rows = [
        [
            name,
            f"{median(t.latencies):.0f} / {np.percentile(t.latencies, 95):.0f}",
            f"{t.rate:.0f}",
            f"{t.kernel_cpu:.1f} / {t.server_cpu:.1f} / {t.own_cpu:.1f}",
            f"{t.kernel_megabytes:.0f} / {t.server_megabytes:.0f}",
        ]
        for name, t in trials.items()
    ]
    print_table(header, rows)


def print_sizing(measured: Trial) -> None:
    rate = MOVES_A_DRAG / SECONDS_BETWEEN_DRAGS  # of one student
    cpu = measured.kernel_cpu + measured.server_cpu
    students_a_core = CORE_LOAD * 1000 / (rate * cpu)
    megabytes = measured.server_megabytes + OPEN_NOTEBOOKS * measured.kernel_megabytes
    print(
        f"\nMeasured, in the last row: an update takes {cpu:.1f} ms of CPU "
        f"and sends {measured.kilobytes:.0f} kB."
        f"\nAssumed: every student is active, with {OPEN_NOTEBOOKS} notebooks open and a drag of "
        f"{MOVES_A_DRAG} updates every {SECONDS_BETWEEN_DRAGS} s; cores are {CORE_LOAD:.0%} busy."
        f"\nSo: {megabytes:.0f} MB a student, and {students_a_core:.1f} active students a core."
    )
    rows = [
        [
            f"{size:,}",
            f"{math.ceil(size * megabytes / 1000):,}",
            f"{math.ceil(size / students_a_core):,}",
            f"{math.ceil(size * rate * measured.kilobytes * 8 / 1000):,}",
        ]
        for size in CLASS_SIZES
    ]
    print_table(["Students (extrapolated)", "Memory, GB", "Cores", "Network, Mbit/s"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--students", type=int, default=20, help="default: %(default)s")
    parser.add_argument(
        "--lesson",
        choices=lesson_names(),
        default="08_softmax_regression",
        metavar="NAME",
        help="default: %(default)s",
    )
    arguments = parser.parse_args()
    size, lesson = arguments.students, arguments.lesson
    if size < 2:
        parser.error("--students must be 2 or more")

    print(f"{lesson}, on {psutil.cpu_count()} cores.")
    with classroom(1, lesson) as students:
        if not students[0].first_sliders():
            parser.error(f"{lesson} has no slider to move")
        alone = trial(students, paced=False)
    with classroom(size, lesson) as students:
        flat_out = trial(students, paced=False)
        paced = trial(students, paced=True)
    print_trials(
        {
            "1 student, dragging without a pause": alone,
            f"{size} students, dragging without a pause": flat_out,
            f"{size} students, a drag every {SECONDS_BETWEEN_DRAGS} s": paced,
        }
    )
    print_sizing(paced)


if __name__ == "__main__":
    main()

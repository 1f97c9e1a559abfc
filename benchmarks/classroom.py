"""A class that moves sliders at once, beside one student alone, and the hardware that follows.

python -m benchmarks.classroom [--students 20] [--lesson NAME]

As under JupyterHub, each student has a Jupyter server and a kernel. In place of a browser, a thread
sends the requests that the page would: it rests on a slider, fetching its frames, and drags it.
"""

import argparse
import contextlib
import json
import math
import random
import time
import urllib.request
import zlib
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
SECONDS_BETWEEN_DRAGS = 20  # from the start of one to the start of the next, on average
OPEN_NOTEBOOKS = 2
CORE_LOAD = 0.5
CLASS_SIZES = (30, 300, 3000)

SPREAD, NEAR, BATCH, BUDGET_MS = 100, 4, 40, 35  # the page's, on a quick link

# A student who waits for the others reads nothing, so the server's pings would go unanswered.
NO_PINGS = "--ServerApp.tornado_settings={'ws_ping_interval': 0}"

Message = dict[str, Any]


@dataclass(frozen=True)
class Drag:
    waits: list[float]  # seconds from each request to its reply
    frames: int
    size: int  # of all that the kernel sent, in bytes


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
        self.bytes_received = 0

    def ask(self, kind: str, content: dict[str, Any]) -> Iterator[Message]:
        """Send a request, and yield what the kernel publishes until it has finished with it."""
        request = self.session.msg(kind, content)
        self.socket.send_binary(serialize_msg_to_ws_v1(request, "shell", self.session.pack))
        while True:
            received = self.socket.recv()
            self.bytes_received += len(received)
            channel, parts = deserialize_msg_from_ws_v1(received)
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

    def explorers(self) -> list[str]:
        """The explorers."""
        return [
            name for name, state in self.widgets.items() if "controls" in state.get("first", {})
        ]

    def request(self, explorer: str, **fields: Any) -> list[Any]:
        """The frames of the reply."""
        data = {"method": "custom", "content": {"id": "1", "narrow": False, **fields}}
        for message in list(self.ask("comm_msg", {"comm_id": explorer, "data": data})):
            content = message.get("data", {}).get("content", {})
            if content.get("kind") == "error":
                raise RuntimeError(f"An explorer failed: {content['text']}")
            if content.get("reply"):
                return json.loads(zlib.decompress(message["buffers"][0]))["frames"]
        raise RuntimeError(f"No reply to {fields}.")

    def drag(self, explorer: str) -> Drag | None:
        """On the first enabled slider, with as many frames as the page would fetch."""
        (frame,) = self.request(explorer, kind="show", held=[])
        controls = self.widgets[explorer]["first"]["controls"]
        enabled = [
            c for c in controls if c["kind"] == "slider" and c["name"] not in frame["disabled"]
        ]
        if not enabled:
            return None
        values, before, waits = fetched(enabled[0]), self.bytes_received, []
        common = {"name": enabled[0]["name"], "held": frame["layers"]}
        waiting = list(values)
        while waiting:
            start = time.perf_counter()
            batch = {"values": waiting[:BATCH], "budget": BUDGET_MS, "version": 0}
            del waiting[: len(self.request(explorer, kind="ahead", **common, **batch))]
            waits.append(time.perf_counter() - start)
        self.request(explorer, kind="set", value=self.random.choice(values), **common)
        return Drag(waits, len(values) + 1, self.bytes_received - before)

    def work(self, *, paced: bool) -> list[Drag]:
        """Drag in each explorer in turn: without a pause, or as the sizing assumes."""
        drags, start = [], time.perf_counter()
        for turn, explorer in enumerate(self.explorers()):
            if paced:
                due = start + (turn + self.random.random()) * SECONDS_BETWEEN_DRAGS
                time.sleep(max(0, due - time.perf_counter()))
            drags.append(self.drag(explorer))
        return list(filter(None, drags))


def fetched(slider: dict[str, Any]) -> list[float]:
    """As in frame_cache.js: notches along the whole slider, and all near each end of a drag."""
    low, high, step = slider["low"], slider["high"], slider["step"]
    last = round((math.log10(high / low) if slider["log"] else high - low) / step)
    near = [end + side for end in (last // 4, 3 * last // 4) for side in range(-NEAR, NEAR + 1)]
    notches = {*range(0, last, math.ceil(last / SPREAD)), last, *np.clip(near, 0, last).tolist()}
    exact = (low * 10 ** (n * step) if slider["log"] else low + n * step for n in sorted(notches))
    return [
        min(float(f"{value:.3g}") if slider["log"] else round(value, 10), high) for value in exact
    ]


@dataclass(frozen=True)
class Trial:
    """What a group of students measured. CPU is for one drag, and memory for one process."""

    latencies: list[float]  # ms
    frames: float  # of a drag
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
    before = np.array([cpu_seconds(group) for group in groups])
    with ThreadPoolExecutor(len(students)) as pool:
        drags = [d for done in pool.map(lambda s: s.work(paced=paced), students) for d in done]
    used = np.array([cpu_seconds(group) for group in groups]) - before
    kernel_cpu, server_cpu, own_cpu = 1000 * used / len(drags)
    return Trial(
        latencies=[1000 * wait for drag in drags for wait in drag.waits],
        frames=mean(drag.frames for drag in drags),
        kernel_cpu=kernel_cpu,
        server_cpu=server_cpu,
        own_cpu=own_cpu,
        kilobytes=mean(drag.size for drag in drags) / 1000,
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
    header = ["Measured", "Wait for a batch, ms: median / 95%", "A drag: frames / kB"]
    header += ["CPU a drag, ms: kernel / server / benchmark", "Resident MB: kernel / server"]
    rows = [
        [
            name,
            f"{median(t.latencies):.0f} / {np.percentile(t.latencies, 95):.0f}",
            f"{t.frames:.0f} / {t.kilobytes:.0f}",
            f"{t.kernel_cpu:.0f} / {t.server_cpu:.0f} / {t.own_cpu:.0f}",
            f"{t.kernel_megabytes:.0f} / {t.server_megabytes:.0f}",
        ]
        for name, t in trials.items()
    ]
    print_table(header, rows)


def print_sizing(measured: Trial) -> None:
    rate = 1 / SECONDS_BETWEEN_DRAGS  # of one student
    cpu = measured.kernel_cpu + measured.server_cpu
    students_a_core = CORE_LOAD * 1000 / (rate * cpu)
    megabytes = measured.server_megabytes + OPEN_NOTEBOOKS * measured.kernel_megabytes
    print(
        f"\nMeasured, in the last row: a drag takes {cpu:.0f} ms of CPU "
        f"and sends {measured.kilobytes:.0f} kB."
        f"\nAssumed: every student is active, with {OPEN_NOTEBOOKS} notebooks open and a drag "
        f"every {SECONDS_BETWEEN_DRAGS} s; cores are {CORE_LOAD:.0%} busy."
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
        if not students[0].explorers():
            parser.error(f"{lesson} has no explorer")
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

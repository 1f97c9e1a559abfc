"""A real JupyterLab server on loopback, with settings and state that are thrown away."""

import contextlib
import json
import os
import secrets
import shlex
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mlmap_cli.launch.settings import config_path, private_environment

TIMEOUT_SECONDS = 180
NBGRADER_SERVICES = [
    f"nbgrader.server_extensions.{name}"
    for name in ("formgrader", "validate_assignment", "assignment_list", "course_list")
]
USER_SETTINGS = {
    "notification": {"fetchNews": "false", "checkForUpdates": False},
    # The theme follows each page's colour scheme, so that one server can show both.
    "themes": {"adaptive-theme": True},
}


@dataclass(frozen=True)
class Server:
    port: int
    token: str
    root: Path  # the folder that JupyterLab shows
    pid: int
    log: Path
    prefix: str = "/"

    def url(self, path: str = "") -> str:
        separator = "&" if "?" in path else "?"
        return f"http://127.0.0.1:{self.port}{self.prefix}{path}{separator}token={self.token}"


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextlib.contextmanager
def serve(
    command: Sequence[str], root: Path, environment: dict[str, str], *, cwd: Path, log: Path
) -> Iterator[Server]:
    """Run a command that takes JupyterLab's options, and stop it afterwards."""
    port, token = free_port(), secrets.token_hex(16)
    options = ["--no-browser", f"--port={port}", "--LabApp.expose_app_in_browser=True"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.append("--allow-root")
    environment = environment | {"JUPYTER_TOKEN": token}
    with listening([*command, *options], port, environment, cwd=cwd, log=log) as pid:
        yield Server(port, token, root, pid, log)


@contextlib.contextmanager
def listening(
    command: Sequence[str], port: int, environment: dict[str, str], *, cwd: Path, log: Path
) -> Iterator[int]:
    """Start a program, yield its process id once it listens on `port`, and stop it afterwards."""
    with log.open("wb") as output:
        process = subprocess.Popen(
            command,
            cwd=cwd,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not _is_listening(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(
                    f"{shlex.join(command)} did not start:\n{log.read_text('utf-8')}"
                )
            time.sleep(0.1)
        yield process.pid
    finally:
        process.terminate()
        try:
            process.wait(60)
        except subprocess.TimeoutExpired:
            process.kill()


@contextlib.contextmanager
def jupyter_lab(
    root: Path | None = None, *, stock: bool = False, options: Sequence[str] = ()
) -> Iterator[Server]:
    """Serve `root` (default: an empty folder) with the course's settings, or with none."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        root = (root or scratch / "root").resolve()
        root.mkdir(exist_ok=True)
        environment = private_environment(scratch)
        if not stock:
            environment["JUPYTER_CONFIG_PATH"] = config_path(environment)
        settings = Path(environment["JUPYTER_CONFIG_DIR"], "lab", "user-settings")
        settings = settings / "@jupyterlab" / "apputils-extension"
        settings.mkdir(parents=True)
        for plugin, values in USER_SETTINGS.items():
            (settings / f"{plugin}.jupyterlab-settings").write_text(json.dumps(values), "utf-8")
        _hide_nbgrader(Path(environment["JUPYTER_CONFIG_DIR"]))
        command = [sys.executable, "-m", "jupyterlab", "--ip=127.0.0.1", *options]
        command.append("--JupyterNotebookApp.expose_app_in_browser=True")  # the same server has it
        command.append("--LabApp.extension_manager=readonly")  # the default one asks PyPI
        command += [f"--ServerApp.jpserver_extensions={name}=False" for name in NBGRADER_SERVICES]
        with serve(command, root, environment, cwd=root, log=scratch / "server.log") as server:
            yield server


def _hide_nbgrader(config: Path) -> None:
    """The tests of grading install it, but a student's JupyterLab does not have it."""
    (config / "labconfig").mkdir()
    disabled = {"disabledExtensions": {"@jupyter/nbgrader": True}}
    (config / "labconfig" / "page_config.json").write_text(json.dumps(disabled), "utf-8")


def _is_listening(port: int) -> bool:
    with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False

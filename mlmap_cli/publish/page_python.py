"""Puts on the site what a page needs to check practice: Pyodide, the editor, and our own code."""

from __future__ import annotations

import json
import posixpath
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import mlmap_core
from mlmap_cli.launch import atomic
from mlmap_cli.launch.course import Course
from mlmap_core.discovery import course_folder

from .assets import Assets
from .fetching import Files, zipped
from .running import CELL_SECONDS, Run
from .templating import HERE, script

SOURCES = {".py", ".pyi", ".lark", ".toml"}
LARGEST_FILE = 5_000_000  # bytes, of a notebook's modules and data. She waits for all of them.


@dataclass(frozen=True)
class Runtime:
    """Addresses in the site. js/python.js describes `python`."""

    python: dict[str, Any]
    editor: dict[str, str]  # each module, by the name under which it is imported


def install(fetched: Files, assets: Assets) -> Runtime:
    python, editor, sizes = {}, {}, {}
    for name, content in {**fetched, "python/mlmap.zip": zipped(dict(_our_code()))}.items():
        folder, _, file = name.partition("/")
        if folder == "editor":
            editor[file] = assets.put(folder, content, "js")
        else:
            python[file], sizes[file] = assets.put(folder, content, _suffix(file)), len(content)
    # Pyodide asks for this one by its name, so its folder carries the digest.
    home = posixpath.splitext(python["pyodide.asm.wasm"])[0]
    atomic.write(assets.site / home / "pyodide.asm.wasm", fetched["python/pyodide.asm.wasm"])
    (assets.site / python.pop("pyodide.asm.wasm")).unlink()
    return Runtime(
        {
            "worker": assets.put("assets", script("python_worker.js").encode(), "js"),
            "home": f"{home}/",
            "loader": python.pop("pyodide.js"),
            "engine": python.pop("pyodide.asm.js"),
            "library": python.pop("python_stdlib.zip"),
            "lock": python.pop("pyodide-lock.json"),
            "packages": list(python.values()),
            "bytes": sum(size for file, size in sizes.items() if not file.endswith(".js")),
        },
        editor,
    )


def _suffix(file: str) -> str:
    return file.rpartition(".")[2].replace("whl", "zip")


def _our_code() -> Iterator[tuple[str, bytes]]:
    """Code alone, so that no lesson's key goes along."""
    packages = {
        "mlmap_core": Path(mlmap_core.__file__).parent,
        course_folder().name: course_folder(),
        "mlmap_cli/publish/in_page": HERE / "in_page",
    }
    for package, folder in packages.items():
        for path in folder.rglob("*"):
            if path.suffix in SOURCES:
                yield f"{package}/{path.relative_to(folder).as_posix()}", path.read_bytes()


def notebook_files(run: Run, course: Course) -> Files:
    """What in_page/service.py opens: the notebook's code, and the files that go with it."""
    needs = [name for name in course.needs.get(run.name, []) if name in course.files]
    small = [name for name in needs if course.files[name].stat().st_size <= LARGEST_FILE]
    about = {
        "folder": posixpath.dirname(run.name),
        "cells": run.practice["cells"],
        "own": run.practice["own"],
    }
    return {
        "notebook.json": json.dumps(about).encode(),
        **{f"course/{name}": course.files[name].read_bytes() for name in small},
    }


def obstacles(files: Files, items: list[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """For each kind and name that will not work in the page, the reason."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for name, content in files.items():
            atomic.write(Path(scratch, name), content)
        order = Path(scratch, "order.json")
        order.write_text(json.dumps(items), "utf-8")
        command = [sys.executable, "-m", f"{__package__}.in_page.rehearsal", str(order)]
        done = subprocess.run(command, capture_output=True, timeout=CELL_SECONDS)
        if done.returncode:
            raise RuntimeError(done.stderr.decode(errors="replace").strip()[-500:])
        reasons = json.loads(order.read_bytes())
    return {item: reason for item, reason in zip(items, reasons, strict=True) if reason}

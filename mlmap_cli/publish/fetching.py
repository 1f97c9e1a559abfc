"""Python and an editor for the page, from their makers' packages.

npm and pip do the fetching, so the user's own mirrors and proxies apply. Each checks every file
against its hash in pins/.
"""

from __future__ import annotations

import contextlib
import io
import json
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

import platformdirs

from mlmap_cli.launch import atomic

from .assets import digest
from .running import PublishError

PINS = Path(__file__).with_name("pins")
FOR_PYODIDE = ["--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14"]
PYODIDE = {  # Some hosts do not serve .mjs as JavaScript.
    "pyodide.mjs": "pyodide.js",
    "pyodide.asm.mjs": "pyodide.asm.js",
    "pyodide.asm.wasm": "pyodide.asm.wasm",
    "python_stdlib.zip": "python_stdlib.zip",
    "pyodide-lock.json": "pyodide-lock.json",
}
REMEDY = (
    "The first build needs the network, pip, and npm, which comes with Node.js. Or add --no-python "
    "for a site on which exercises, derivations and drills can be read but not checked."
)

Files = dict[str, bytes]


def cache_file() -> Path:
    edition = digest(b"".join(path.read_bytes() for path in sorted(PINS.glob("*.*"))))
    return platformdirs.user_cache_path("mlmap") / f"site-{edition}.zip"


def fetched(say: Callable[[str], None]) -> Files:
    """The files of python/ and editor/, from the user's cache if they are there and whole."""
    cache = cache_file()
    with contextlib.suppress(FileNotFoundError, zipfile.BadZipFile), zipfile.ZipFile(cache) as kept:
        return {name: kept.read(name) for name in kept.namelist()}
    say(f"Fetching Python and an editor for the pages. They will be kept in {cache.parent}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(PINS, Path(scratch, "pins")))
        _run("npm", [shutil.which("npm") or "npm", "ci", "--ignore-scripts", "--no-audit"], folder)
        wheels = ["--require-hashes", "--no-deps", "--only-binary=:all:", *FOR_PYODIDE]
        pip = [sys.executable, "-m", "pip", "download", "--quiet", *wheels]
        _run("pip", [*pip, "--requirement=requirements.txt"], folder)
        files = dict(_wanted(folder))
    atomic.write(cache, zipped(files, zipfile.ZIP_STORED))
    return files


def zipped(files: Files, compression: int = zipfile.ZIP_DEFLATED) -> bytes:
    """The same files always give the same bytes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name], compression)
    return content.getvalue()


def _run(tool: str, command: list[str], folder: Path) -> None:
    try:
        subprocess.run(command, cwd=folder, capture_output=True, check=True)
    except FileNotFoundError:
        raise PublishError(f"{tool} is not installed.\n{REMEDY}") from None
    except subprocess.CalledProcessError as error:
        said = "\n".join(error.stderr.decode(errors="replace").strip().splitlines()[-12:])
        raise PublishError(
            f"{tool} could not fetch Python for the pages. It said:\n\n{said}\n\n{REMEDY}"
        ) from None


def _wanted(folder: Path) -> Iterator[tuple[str, bytes]]:
    modules = folder / "node_modules"
    for theirs, ours in PYODIDE.items():
        yield f"python/{ours}", (modules / "pyodide" / theirs).read_bytes()
    for wheel in folder.glob("*.whl"):
        yield f"python/{wheel.name}", wheel.read_bytes()
    waiting = set(json.loads((folder / "package.json").read_bytes())["dependencies"]) - {"pyodide"}
    done: set[str] = set()
    while waiting:
        name = waiting.pop()
        done.add(name)
        package = json.loads((modules / name / "package.json").read_bytes())
        waiting |= set(package.get("dependencies", ())) - done
        notice = b"/*\n" + (modules / name / "LICENSE").read_bytes() + b"*/\n"
        yield (
            f"editor/{name}",
            notice + (modules / name / package["exports"]["import"]).read_bytes(),
        )

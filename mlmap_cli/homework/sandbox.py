"""The sandbox that a student's code runs in, made with bubblewrap.

It starts from an empty file system, with no network and no sight of other processes. The system's
programs, this Python and her own files are added to that.
"""

import importlib.util
import shutil
import site
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from mlmap_cli.homework import HomeworkError
from mlmap_cli.launch.settings import ONE_BLAS_THREAD

DISK_BYTES = 500 * 10**6  # for each folder that she can write to
_PACKAGES = ("mlmap_core", "mlmap_course", "mlmap_cli")
_SYSTEM = [
    *("/usr", "/bin", "/lib", "/lib64", "/nix/store"),
    *("/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache", "/etc/localtime", "/etc/matplotlibrc"),
]
_OF_AN_ENVIRONMENT = ("bin", "lib", "lib64", "share", "pyvenv.cfg")  # it may be the course's folder
# The arguments are the caps on memory and on a file, her working folder, and the command.
_START = (
    'ulimit -v "$1" && ulimit -f "$2" && cp -R /handed_in/. /submission && '
    'cd "/submission/$3" && shift 3 && exec "$@"'
)
_HOW_TO_GET_ONE = (
    "On Linux, install bubblewrap 0.7 or later (sudo apt install bubblewrap). On macOS or Windows, "
    "grade in a container, as docs/grading.md shows. To run the students' code with your own "
    "permissions, give --no-sandbox."
)


@dataclass(frozen=True)
class Sandbox:
    private: tuple[Path, ...] = ()  # hidden even if they lie in a folder that is shown, like /usr
    megabytes: int = 2000

    def require(self) -> None:
        """Raise HomeworkError unless Python starts in it."""
        problem = "bubblewrap is not installed"
        if shutil.which("bwrap"):
            with tempfile.TemporaryDirectory() as empty:
                command = [*self.command(Path(empty), ".", Path(empty)), sys.executable]
                done = subprocess.run([*command, "-c", "import ipykernel"], capture_output=True)
            if done.returncode == 0:
                return
            problem = f"it did not start: {done.stderr.decode(errors='replace').strip()[-300:]}"
        raise HomeworkError(f"Students' code runs in a sandbox, and {problem}.\n{_HOW_TO_GET_ONE}")

    def command(self, files: Path, working_folder: str, sockets: Path) -> list[str]:
        """What goes before a command, to run it among a copy of `files` that is then dropped."""
        packages = [_folder_of(package) for package in _PACKAGES]
        shown = [*map(Path, _SYSTEM), *_python(), *packages]
        mounts = {path: ["--ro-bind-try", str(path)] for path in shown}
        checkouts = _beyond_the_environment(packages)
        private = [Path.home(), Path(tempfile.gettempdir()), *map(Path, checkouts), *self.private]
        for path in map(Path.resolve, private):
            if any(folder in path.parents for folder in shown) and path.exists():
                mounts[path] = _empty_folder() if path.is_dir() else _empty_file()
        for package in packages:
            mounts |= {key: _empty_file() for key in package.rglob("key.md")}
        mounts |= {Path(folder): _empty_folder() for folder in ("/tmp", "/dev/shm", "/submission")}
        mounts |= {Path("/tmp/matplotlib", f.name): ["--ro-bind", str(f)] for f in _font_lists()}
        mounts[Path("/handed_in")] = ["--ro-bind", str(files)]
        mounts[sockets] = ["--bind", str(sockets)]
        variables = ONE_BLAS_THREAD | {
            "HOME": "/tmp",
            "LANG": "C.UTF-8",
            "PATH": f"{Path(sys.executable).parent}:/usr/local/bin:/usr/bin:/bin",
            "PYTHONPATH": ":".join(checkouts),
            "PYTHONUSERBASE": site.getuserbase(),
            "MPLCONFIGDIR": "/tmp/matplotlib",
            "MALLOC_ARENA_MAX": "1",  # or each thread would reserve 64 MB of the cap
            "PIP_NO_INDEX": "1",  # `%pip install` then ends at once
        }
        command = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--die-with-parent"]
        command += ["--new-session", "--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"]
        for path in sorted(mounts, key=lambda path: len(path.parts)):  # a folder before its parts
            command += [*mounts[path], str(path)]
        command += ["--remount-ro", "/", "--remount-ro", "/dev", "--clearenv"]
        for name, value in variables.items():
            command += ["--setenv", name, value]
        caps = [str(self.megabytes * 1000), str(DISK_BYTES // 512)]
        return [*command, "/bin/sh", "-c", _START, "sh", *caps, working_folder]


def _empty_folder() -> list[str]:
    return ["--size", str(DISK_BYTES), "--tmpfs"]


def _empty_file() -> list[str]:
    return ["--ro-bind", "/dev/null"]


def _folder_of(package: str) -> Path:
    spec = importlib.util.find_spec(package)
    assert spec and spec.origin
    return Path(spec.origin).parent


def _python() -> list[Path]:
    prefixes = {Path(sys.prefix), Path(sys.base_prefix), Path(sys.executable).resolve().parents[1]}
    if (link := Path(sys.executable)).is_symlink():
        prefixes.add((link.parent / link.readlink()).parents[1])
    parts = [prefix / part for prefix in prefixes for part in _OF_AN_ENVIRONMENT]
    parts = [part for part in parts if not part.is_relative_to("/usr")]
    return parts + ([Path(site.getusersitepackages())] if site.ENABLE_USER_SITE else [])


def _beyond_the_environment(packages: list[Path]) -> set[str]:
    """Where the packages of a checkout are. The rest of the checkout is not shown."""
    installed = {*site.getsitepackages(), site.getusersitepackages()}
    return {str(package.parent) for package in packages} - installed


def _font_lists() -> list[Path]:
    """Without its list of fonts, matplotlib would spend seconds on making one in each run."""
    import matplotlib.font_manager

    return list(Path(matplotlib.get_cachedir()).glob("fontlist-*.json"))

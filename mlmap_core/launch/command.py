"""mlmap [FOLDER] [options for JupyterLab]"""

import argparse
import io
import os
import sys
from collections.abc import Collection, Sequence
from importlib.metadata import version
from pathlib import Path

from mlmap_core.launch.settings import config_path
from mlmap_core.launch.working_copy import copy_missing, shipped_lessons, superseded

DEFAULT_FOLDER = "mlmap-lessons"
FOLDER_OPTIONS = ("--notebook-dir", "--ServerApp.root_dir")


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mlmap",
        usage="mlmap [FOLDER] [options]",
        description=(
            f"Copy the lessons that are missing into FOLDER (default: ./{DEFAULT_FOLDER}) "
            "and open the first one in JupyterLab. No file is ever overwritten."
        ),
        epilog=(
            "Other options go to JupyterLab, such as --no-browser or --port 9000. "
            "`jupyter lab --help` lists them."
        ),
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"mlmap {version('mlmap')}")
    parser.add_argument(
        "--copy-only", action="store_true", help="copy the lessons, and do not start JupyterLab"
    )
    return parser


def split_arguments(words: Sequence[str], flags: Collection[str]) -> tuple[list[str], list[str]]:
    """Part folders from JupyterLab's options. An option takes a value unless it is in `flags`."""
    folders: list[str] = []
    options: list[str] = []
    awaits_value = False
    for word in words:
        is_option = word.startswith("-")
        (options if is_option or awaits_value else folders).append(word)
        awaits_value = is_option and "=" not in word and word.lstrip("-") not in flags
    return folders, options


def choose_folder(names: Sequence[str]) -> Path:
    if len(names) > 1:
        raise ValueError(
            f"expected one folder, not {len(names)}: {', '.join(names)}. "
            "Put quotes around a name that has spaces."
        )
    if not names:
        here = Path.cwd()
        # A second copy inside the first would look as if the student's work were gone.
        return here if here.name == DEFAULT_FOLDER else here / DEFAULT_FOLDER
    folder = Path(os.path.expanduser(names[0])).resolve()
    if os.path.isfile(folder) or folder.suffix == ".ipynb":
        raise ValueError(f"{names[0]} names a file. Give the folder that is to hold the lessons.")
    return folder


def prepare(lessons: list[Path], folder: Path) -> str:
    """Complete the working copy, and say what the student should know about it."""
    copied = copy_missing(lessons, folder)
    lines = [f"Your lessons are in {folder}"]
    if copied:
        lines.append(f"Copied {copied[0] if len(copied) == 1 else f'{len(copied)} notebooks'}.")
    if changed := superseded(lessons, folder):
        lines += [
            "These lessons have changed since you copied them. Your copies are untouched:",
            *(f"  {name}" for name in changed),
            "To get the new version, rename your copy and run this command again.",
        ]
    return "\n".join(lines)


def main(argv: Sequence[str] | None = None) -> None:
    parser = make_parser()
    arguments, words = parser.parse_known_args(argv)

    from jupyterlab.labapp import LabApp  # slow, and --help does without it

    names, options = split_arguments(words, LabApp.flags)
    if any(option.partition("=")[0] in FOLDER_OPTIONS for option in options):
        parser.error("give the folder by itself, as in: mlmap my-lessons")
    lessons = shipped_lessons()
    if not lessons:
        sys.exit("mlmap: this installation has no lessons. In a checkout, run `make notebooks`.")
    try:
        folder = choose_folder(names)
    except ValueError as error:
        parser.error(str(error))
    try:
        report = prepare(lessons, folder)
    except OSError as error:
        sys.exit(f"mlmap: cannot copy the lessons into {folder}: {error.strerror}.")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a Windows pipe lacks most letters
    print(report, flush=True)

    if not arguments.copy_only:
        os.environ["JUPYTER_CONFIG_PATH"] = config_path(os.environ)
        first_lesson = f"--LabApp.default_url=/lab/tree/{lessons[0].name}"
        LabApp.launch_instance([f"--ServerApp.root_dir={folder}", first_lesson, *options])

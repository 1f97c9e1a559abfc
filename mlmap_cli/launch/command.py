"""mlmap [FOLDER] [options]. Each feature is a flag, because a bare word means the folder."""

import argparse
import io
import os
import sys
from collections.abc import Collection, Sequence
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from mlmap_cli.launch.course import DEFAULT_FOLDER, Course, UsageError, shipped_lessons
from mlmap_cli.launch.editions import UnreadableError
from mlmap_cli.launch.handing_out import Selection
from mlmap_cli.launch.settings import config_path
from mlmap_cli.launch.working_copy import WorkingCopy, find_working_copy

FOLDER_OPTIONS = ("--notebook-dir", "--ServerApp.root_dir")


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mlmap",
        usage="mlmap [FOLDER] [options]",
        description=(
            f"Copy the lessons that are missing into FOLDER (default: ./{DEFAULT_FOLDER}) "
            "and open the first one in JupyterLab. Only --update changes a file that is there."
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
    parser.add_argument(
        "--update",
        action="store_true",
        help="bring corrected lessons into your copies, keeping your work and a backup; "
        "does not start JupyterLab",
    )
    parser.add_argument(
        "--from",
        dest="course",
        metavar="COURSE",
        type=full_path,
        help="take the notebooks at the top of COURSE (a folder or a .zip) and the files that "
        "they need, in place of the shipped lessons; FOLDER remembers it",
    )
    publishing = parser.add_argument_group("for instructors, in place of opening the lessons")
    either = publishing.add_mutually_exclusive_group()
    either.add_argument(
        "--list", action="store_true", help="with --from: show what goes out and what stays"
    )
    either.add_argument(
        "--build",
        metavar="COURSE",
        type=full_path,
        help="make a notebook of each MyST Markdown lesson in the folder COURSE, and run it",
    )
    either.add_argument(
        "--site", metavar="OUT", type=full_path, help="build a web site that needs no kernel"
    )
    either.add_argument(
        "--pdf", metavar="OUT", type=full_path, help="print each notebook's slides; needs Chromium"
    )
    publishing.add_argument(
        "--binder", metavar="URL", help="with --site: the course's launch link on Binder"
    )
    publishing.add_argument(
        "--no-python",
        action="store_true",
        help="with --site: fetch no Python for the pages, which then check only the questions",
    )
    publishing.add_argument(
        "--answers", action="store_true", help="with --pdf: show the answer to each question"
    )
    return parser


def full_path(name: str) -> Path:
    return Path(os.path.expanduser(name)).resolve()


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


def shipped_course() -> Course:
    if lessons := shipped_lessons():
        return Course({lesson.name: lesson for lesson in lessons})
    sys.exit("mlmap: this installation has no lessons. In a checkout, run `make notebooks`.")


def choose_folder(names: Sequence[str], course: Path | None) -> Path:
    if len(names) > 1:
        raise UsageError(
            f"expected one folder, not {len(names)}: {', '.join(names)}. "
            "Put quotes around a name that has spaces."
        )
    if not names:
        folder = find_working_copy(Path.cwd().resolve())
        return folder / DEFAULT_FOLDER if folder == course else folder
    folder = full_path(names[0])
    if os.path.isfile(folder) or folder.suffix == ".ipynb":
        raise UsageError(f"{names[0]} names a file. Give the folder that is to hold the lessons.")
    if folder == course:
        raise UsageError(f"{names[0]} is the course itself. Give another folder for the copy.")
    return folder


def choose_courses(copy: WorkingCopy, given: Path | None, *, update: bool) -> list[Course]:
    """What the working copy is to hold: the course given, the one it came from, or ours."""
    origin = given or copy.origin
    if origin is None:
        return [shipped_course()]
    try:
        if not (given or os.path.exists(origin)):
            raise UsageError(
                f"the course in {origin} is not there now. If it has moved, give it with --from."
            )
        own = instructors_course(origin, copy.folder, quiet=not (given or update))
    except UsageError as error:
        if given or update:
            raise
        print(f"Nothing was copied: {error}")  # her copy opens, whatever has become of the course
        return []
    return [own, copy.shipped_part(shipped_course(), own)]


def instructors_course(origin: Path, destination: Path, *, quiet: bool = False) -> Course:
    selection = Selection(origin, leave_out=[destination])
    course = selection.course()
    for line in () if quiet else selection.warnings():
        print(line)
    return course


def open_lessons(arguments: argparse.Namespace, words: Sequence[str]) -> None:
    """Complete or update the working copy, and open it."""
    from jupyterlab.labapp import LabApp  # slow, and --help does without it

    names, options = split_arguments(words, LabApp.flags)
    if any(option.partition("=")[0] in FOLDER_OPTIONS for option in options):
        raise UsageError("give the folder by itself, as in: mlmap my-lessons")
    folder = choose_folder(names, arguments.course)
    if arguments.update and not folder.is_dir():
        raise UsageError(f"there is no {folder} to update. Name your copy: mlmap --update FOLDER")
    try:
        copy = WorkingCopy(folder)
        courses = choose_courses(copy, arguments.course, update=arguments.update)
        print(f"Your lessons are in {folder}")
        for line in copy.take(courses, update=arguments.update):
            print(line)
    except OSError as error:
        sys.exit(f"mlmap: cannot copy the lessons into {folder}: {error.strerror}.")
    except KeyboardInterrupt:
        sys.exit("mlmap: interrupted. No file is half written. Run the command again to finish.")
    except UnreadableError as error:
        sys.exit(f"mlmap: {error}")
    sys.stdout.flush()

    if not (arguments.copy_only or arguments.update):
        os.environ["JUPYTER_CONFIG_PATH"] = config_path(os.environ)
        first = quote(courses[0].notebooks[0]) if courses else ""
        start = [f"--ServerApp.root_dir={folder}", f"--LabApp.default_url=/lab/tree/{first}"]
        LabApp.launch_instance([*start, *options])


def for_opening(arguments: argparse.Namespace, words: Sequence[str]) -> str:
    """What was typed that has a meaning only for a working copy."""
    flags = ["--update"] * arguments.update + ["--copy-only"] * arguments.copy_only
    return " ".join([*words, *flags])


def list_course(arguments: argparse.Namespace, words: Sequence[str]) -> None:
    if not arguments.course or for_opening(arguments, words):
        raise UsageError("--list goes with --from alone, as in: mlmap --from COURSE --list")
    print(*Selection(arguments.course).listing(), sep="\n")


def build_course(arguments: argparse.Namespace, words: Sequence[str]) -> None:
    if arguments.course or for_opening(arguments, words):
        raise UsageError("--build takes one folder and nothing else: mlmap --build COURSE")
    from mlmap_cli.builder.command import build

    build(arguments.build)


def publish_lessons(arguments: argparse.Namespace, words: Sequence[str]) -> None:
    """Build the site or the PDFs."""
    out, binder = arguments.site or arguments.pdf, arguments.binder
    if extra := for_opening(arguments, words):
        raise UsageError(f"publishing does not take {extra}. For your own notebooks, use --from.")
    if binder is not None and not binder.startswith(("https://", "http://")):
        raise UsageError("--binder takes a link such as https://mybinder.org/v2/gh/OWNER/REPO/REF")
    if out == arguments.course:
        raise UsageError(f"{out} is the course itself. Give another folder to publish to.")
    course = instructors_course(arguments.course, out) if arguments.course else shipped_course()
    from mlmap_cli.publish.command import publish

    options = {"answers": arguments.answers, "python": not arguments.no_python}
    publish(course, arguments.site, arguments.pdf, binder=binder, **options)


def main(argv: Sequence[str] | None = None) -> None:
    parser = make_parser()
    arguments, words = parser.parse_known_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a Windows pipe lacks most letters
    try:
        if arguments.binder is not None and not arguments.site:
            raise UsageError("--binder goes with --site OUT.")
        if arguments.no_python and not arguments.site:
            raise UsageError("--no-python goes with --site OUT.")
        if arguments.answers and not arguments.pdf:
            raise UsageError("--answers goes with --pdf OUT.")
        if arguments.site or arguments.pdf:
            publish_lessons(arguments, words)
        elif arguments.build:
            build_course(arguments, words)
        elif arguments.list:
            list_course(arguments, words)
        else:
            open_lessons(arguments, words)
    except UsageError as error:
        parser.error(str(error))

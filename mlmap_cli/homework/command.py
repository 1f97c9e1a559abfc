"""`mlmap-homework build` and `mlmap-homework grade`."""

import argparse
import importlib.util
import os
import sys
import tempfile
import zipfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from mlmap_cli.homework import HomeworkError


def main(arguments: Sequence[str] | None = None) -> None:
    options = _parser().parse_args(arguments)
    if not all(map(importlib.util.find_spec, ("nbgrader", "jupytext"))):
        sys.exit('This needs nbgrader. In the repository, run: pip install ".[teach]"')
    try:
        options.run(options)
    except (HomeworkError, OSError) as error:
        sys.exit(f"mlmap-homework: {error}")
    except KeyboardInterrupt:
        sys.exit("Stopped. Run the same command again to go on.")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="mlmap-homework", description="Set and grade homework.")
    commands = parser.add_subparsers(required=True, metavar="{build,grade}")
    build = commands.add_parser("build", help="write the handouts and the keys")
    build.set_defaults(run=_build)
    build.add_argument("sources", type=Path, help="an assignment's .md file, or a folder of them")
    build.add_argument("--seed", type=_positive, required=True, help="chooses this term's numbers")
    grade = commands.add_parser("grade", help="write the scores and the feedback pages")
    grade.set_defaults(run=_grade)
    grade.add_argument("assignment", help="its name, such as hw1_coins_and_priors")
    grade.add_argument("submissions", type=Path, help="the platform's export: a folder or a .zip")
    grade.add_argument(
        "--timeout", type=_positive, default=30, help="seconds for each of a student's cells (30)"
    )
    grade.add_argument(
        "--jobs",
        type=_positive,
        default=min(os.cpu_count() or 1, 8),
        help="notebooks to run at once (one a core, up to 8)",
    )
    for command in (build, grade):
        command.add_argument(
            "--course",
            type=Path,
            default=Path("mlmap-homework"),
            help="the folder for this term (./mlmap-homework)",
        )
    return parser


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number of 1 or more")
    return int(text)


def _build(options: argparse.Namespace) -> None:
    from mlmap_cli.homework.course import build

    given = options.sources
    paths = sorted(set(given.glob("*.md")) - {given / "README.md"}) if given.is_dir() else [given]
    if not paths or not paths[0].is_file() or paths[0].suffix != ".md":
        raise HomeworkError(f"{given} is not an assignment's .md file, or a folder that has one.")
    for path in paths:
        assignment = build(path, options.course, options.seed)
        print(f"Hand out  {assignment.path('release')}\n     Key  {assignment.path('source')}")


def _grade(options: argparse.Namespace) -> None:
    from mlmap_cli.homework.course import Assignment
    from mlmap_cli.homework.grading import grade_all
    from mlmap_cli.homework.scores import write_scores

    assignment = Assignment(options.course, Path(options.assignment).stem)
    if not assignment.path("release").exists():
        built = ", ".join(sorted(path.name for path in options.course.glob("release/*")))
        advice = f"It has {built}." if built else "Build it first, or give its folder as --course."
        raise HomeworkError(f"{options.course} has no assignment {assignment.name}. {advice}")
    results, folder = [], options.submissions
    with tempfile.TemporaryDirectory() as unpacked:
        if zipfile.is_zipfile(folder):
            with zipfile.ZipFile(folder) as archive:
                archive.extractall(folder := Path(unpacked))
        elif not folder.is_dir():
            raise HomeworkError(f"{folder} is not a folder or a .zip file.")
        for result in grade_all(assignment, folder, options.timeout, options.jobs):
            results.append(result)
            print(f"{len(results):4}  {result.student.name!r}: {result.status}", flush=True)
    print(f"Scores    {write_scores(assignment, results)}\nFeedback  {options.course / 'feedback'}")
    unscored = Counter(result.status for result in results if not result.has_score)
    for status, count in unscored.items():
        print(f"No score for {count}: {status}.")

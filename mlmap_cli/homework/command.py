"""`mlmap-homework build`, `grade`, `report` and `exam`."""

import argparse
import importlib.util
import io
import os
import re
import secrets
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from mlmap_cli.homework import HomeworkError

_NEEDED = ("nbgrader", "nh3")
_PLATFORMS = ("canvas", "moodle", "blackboard", "brightspace", "gradescope", "plain")


def main(arguments: Sequence[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a name may be outside the console's encoding
            stream.reconfigure(errors="backslashreplace")
    options = _parser().parse_args(arguments)
    if not all(map(importlib.util.find_spec, _NEEDED)):
        sys.exit('This needs nbgrader and nh3. In the repository, run: pip install ".[teach]"')
    try:
        options.run(options)
    except (HomeworkError, OSError) as error:
        sys.exit(f"mlmap-homework: {error}")
    except KeyboardInterrupt:
        sys.exit("Stopped. Run the same command again to go on.")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="mlmap-homework", description="Set and grade homework.")
    commands = parser.add_subparsers(required=True, metavar="{build,grade,report,exam}")

    build = commands.add_parser("build", help="write the handouts and the keys")
    build.set_defaults(run=_build)
    add = build.add_argument
    add("sources", type=Path, help="an assignment's .md file, or a folder of them")
    add("--seed", type=_positive, help="chooses this term's numbers (long and random)")
    add("--replace", action="store_true", help="replace a handout that an earlier release built")

    grade = commands.add_parser("grade", help="write the scores, the feedback and a report")
    grade.set_defaults(run=_grade)
    add = grade.add_argument
    add("assignment", help="its name, such as hw1_coins_and_priors")
    add("submissions", type=Path, help="the platform's export: a folder or a .zip")
    add("--gradebook", type=Path, metavar="FILE", help="Canvas's or Moodle's CSV file, to fill in")
    add("--column", help="the gradebook's column for the scores, if its title is not clear")
    add("--choose", action="append", default=[], metavar="FILE", help="grade this one of several")
    add("--platform", choices=_PLATFORMS, help="where the export is from, if that is misjudged")
    add("--timeout", type=_positive, default=30, help="seconds for each of a student's cells (30)")
    add("--memory", type=_positive, default=2000, help="megabytes for each process of hers (2000)")
    jobs = min(os.cpu_count() or 1, 8)
    add("--jobs", type=_positive, default=jobs, help="notebooks to run at once (one a core, to 8)")
    add("--no-sandbox", action="store_true", help="run the students' code with your permissions")

    report = commands.add_parser("report", help="sum up the answers in collected lesson notebooks")
    report.set_defaults(run=_report)
    report.add_argument("folder", type=Path, help="the notebooks: a folder or a .zip")
    report.add_argument("--out", type=Path, help="the page to write (FOLDER_report.html)")

    exam = commands.add_parser("exam", help="print drills and derivations as paper exams")
    exam.set_defaults(run=_exam)
    add = exam.add_argument
    add("--lessons", type=_lessons, required=True, help="such as 1-8, or 1,2,6-8")
    add("--versions", type=_positive, default=1, help="how many, each with its own numbers (1)")
    add("--drills", type=_count, default=6, help="the most in a paper (6)")
    add("--derivations", type=_count, default=2, help="the most in a paper (2)")
    add("--title", default="Exam", help="the heading of each paper (Exam)")
    add("--seed", type=_positive, help="chooses the problems and their numbers (random)")

    for command in (build, grade, exam):
        command.add_argument(
            "--course",
            type=Path,
            default=Path("mlmap-homework"),
            help="the folder for this term (./mlmap-homework)",
        )
    return parser


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text} is not a whole number")
    return int(text)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number of 1 or more")
    return int(text)


def _lessons(text: str) -> set[int]:
    numbers: set[int] = set()
    for part in text.split(","):
        found = re.fullmatch(r"\s*(\d\d?)(?:\s*[-–]\s*(\d\d?))?\s*", part)
        if not found or int(found[1]) > int(found[2] or found[1]):
            raise argparse.ArgumentTypeError(f"{text} is not a list of lessons, such as 1,2,6-8")
        numbers.update(range(int(found[1]), int(found[2] or found[1]) + 1))
    return numbers


def _build(options: argparse.Namespace) -> None:
    from mlmap_cli.homework.handouts import Kept, build

    given = options.sources
    paths = sorted(set(given.glob("*.md")) - {given / "README.md"}) if given.is_dir() else [given]
    if not paths or not paths[0].is_file() or paths[0].suffix != ".md":
        raise HomeworkError(f"{given} is not an assignment's .md file, or a folder that has one.")
    for path in paths:
        try:
            assignment = build(path, options.course, options.seed, options.replace)
        except Kept:
            print(
                f"    Kept  {path.stem}, which an earlier release built with other cells. "
                "If no student has that handout, build it with --replace."
            )
            continue
        print(f"Hand out  {assignment.path('release')}")
        for file in assignment.data_files().values():
            print(f"     and  {file}")
        print(f"     Key  {assignment.path('source')}")


def _grade(options: argparse.Namespace) -> None:
    from mlmap_cli.homework import cells, exports, grading
    from mlmap_cli.homework.class_report import write_report
    from mlmap_cli.homework.course import Assignment
    from mlmap_cli.homework.execution import Limits
    from mlmap_cli.homework.feedback import write_feedback
    from mlmap_cli.homework.gradebooks import PlatformGradebook
    from mlmap_cli.homework.sandbox import Sandbox
    from mlmap_cli.homework.scores import write_scores
    from mlmap_cli.homework.similarity import flag_matches
    from mlmap_cli.homework.upgrade import upgrade

    assignment = Assignment(options.course, Path(options.assignment).stem)
    if not assignment.path("release").exists():
        built = ", ".join(sorted(path.name for path in options.course.glob("release/*")))
        advice = f"It has {built}." if built else "Build it first, or give its folder as --course."
        raise HomeworkError(f"{options.course} has no assignment {assignment.name}. {advice}")
    upgrade(assignment.root)
    sheet = options.gradebook and PlatformGradebook(
        options.gradebook, assignment.name, options.column
    )
    sandbox = None
    if not options.no_sandbox:
        private = (Path(), options.course, options.submissions, options.gradebook or Path())
        (sandbox := Sandbox(private, options.memory)).require()
    results, limits = [], Limits(sandbox, options.timeout)
    with exports.opened(options.submissions, assignment.name, options.platform) as export:
        grading.choose(assignment, export, options.choose)
        print(f"Students: {len(export.students)}. Form of the names: {export.platform}.")
        for result in grading.grade_all(assignment, export, limits, options.jobs):
            results.append(result)
            print(f"{len(results):4}  {result.student.name!r}: {result.status}", flush=True)
    results.sort(key=lambda result: result.student)
    flag_matches(assignment, results)
    print(f"Scores     {write_scores(assignment, results)}")
    print(f"Feedback   {write_feedback(assignment, results)}")
    notes = []
    if sheet:
        out_of = sum(map(cells.points, assignment.read("source").cells))
        notes = sheet.fill(results, export.platform, out_of, assignment.result("gradebook.csv"))
        print(f"Gradebook  {assignment.result('gradebook.csv')}")
    print(f"Report     {write_report(assignment, results, notes)}", *notes, sep="\n")
    for status, count in Counter(result.status for result in results if not result.parts).items():
        print(f"No score for {count}: {status}.")
    if waiting := sum(bool(result.parts) and result.total is None for result in results):
        print(f"Waiting for the marker: {waiting}. Mark them in the formgrader, and grade again.")
    if matched := sum(bool(result.look_at) for result in results):
        print(f"Like the key or a classmate's work: {matched}. See the column `look at`.")


def _report(options: argparse.Namespace) -> None:
    from mlmap_cli.homework.lesson_report import write_lesson_report

    folder = options.folder.resolve()
    out = options.out or folder.with_name(f"{folder.name.removesuffix('.zip')}_report.html")
    for line in write_lesson_report(options.folder, out):
        print(f"Not counted: {line}")
    print(f"Report  {out}")


def _exam(options: argparse.Namespace) -> None:
    from mlmap_cli.homework import exam
    from mlmap_cli.homework.course import Settings, start

    seed = options.seed or secrets.randbits(128)
    counts = options.versions, options.drills, options.derivations
    papers = exam.draw_papers(options.lessons, *counts, seed)
    start(options.course)
    number = 1  # an exam that has been printed must keep its keys
    while (folder := options.course / "exams" / str(number)).exists():
        number += 1
    paths = exam.write_papers(papers, options.title, folder)
    settings = Settings.of(options.course)
    settings.seeds[f"exams/{number}"] = seed
    settings.save(options.course)
    for path in paths:
        print(f"{'Exam' if path.parent == folder else ' Key'}  {path}")
    if paths[0].suffix != ".pdf":
        print("Neither Chromium nor Chrome was found, so print these pages from your browser.")

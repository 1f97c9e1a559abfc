"""How each learning platform names the files in its export."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

import yaml
from dateutil import parser as dates

from mlmap_cli.homework import HomeworkError

GRADESCOPE_LIST = "submission_metadata.yml"
# Platforms and browsers number a second copy: name-1.ipynb, name (1).ipynb.
_COPY = re.compile(r"(?: ?\((\d{1,3})\)|-(\d{1,2}))$")


@dataclass(frozen=True)
class Entry:
    """What the name of a file or folder at the top of an export tells."""

    name: str
    id: str = ""
    file: str = ""  # the name that she uploaded. For a folder it is empty.
    attempt: float = 0  # higher for a later one
    is_late: bool = False
    prefix: str = ""  # how the name of a file that goes back to her must begin


Reading = dict[Path, list[Entry]]  # a group's work has an entry for each member


def without_copy_number(file: str) -> tuple[str, int]:
    path = PurePosixPath(file)
    found = _COPY.search(path.stem)
    if not found:
        return path.name, 0
    return path.stem[: found.start()] + path.suffix, int(found[1] or found[2])


def recognise(paths: list[Path], told: str | None = None) -> tuple[str, Reading]:
    """The platform that explains the most names, if that is half of them or more."""
    if told:
        return told, _canvas(paths, is_certain=True) if told == "canvas" else PLATFORMS[told](paths)
    readings = {name: read(paths) for name, read in PLATFORMS.items()}
    best = max(readings, key=lambda name: len(readings[name]))
    return (best, readings[best]) if 0 < 2 * len(readings[best]) >= len(paths) else ("plain", {})


def _matches(form: str, paths: list[Path]) -> dict[Path, re.Match[str]]:
    found = {path: re.fullmatch(form, unicodedata.normalize("NFC", path.name)) for path in paths}
    return {path: match for path, match in found.items() if match}


def _moodle(paths: list[Path]) -> Reading:
    form = r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)"
    reading = {}
    for path, found in _matches(form, paths).items():
        # Moodle's importer takes what follows the first underscore for the id.
        prefix = f"{found['name'].replace('_', ' ')}_{found['id']}_assignsubmission_file_"
        reading[path] = [Entry(found["name"], found["id"], found["file"], prefix=prefix)]
    return reading


def _brightspace(paths: list[Path]) -> Reading:
    form = (
        r"(?P<prefix>(?P<id>\d+)-\d+ - (?P<name>.+?) - (?P<date>[^-]*?\d{4}[^-]*?))"
        r"( - (?P<file>.*))?"
    )
    reading = {}
    for path, found in _matches(form, paths).items():
        prefix = found["prefix"] + (" - " if found["file"] else "/")
        when = _brightspace_time(found["date"])
        reading[path] = [
            Entry(found["name"], found["id"], found["file"] or "", when, False, prefix)
        ]
    return reading


def _brightspace_time(text: str) -> float:
    """It leaves the colon out of the time: Sep 30, 2026 1159 PM."""
    with_colon = re.sub(r"(\d{4},? \d\d?)[_ ]?(\d\d)\b", r"\1:\2", text)
    try:
        return dates.parse(with_colon).timestamp()
    except (ValueError, OverflowError):
        return 0


def _blackboard(paths: list[Path]) -> Reading:
    form = r"(?P<both>.+_.+?)_attempt_(?P<date>\d{4}(-\d\d){5})_?(?P<file>.*)"
    matches = _matches(form, paths)
    title = _blackboard_title(matches)
    reading: Reading = {}
    for path, found in matches.items():
        when = int(found["date"].replace("-", ""))
        entry = Entry(found["both"].removeprefix(title), file=found["file"], attempt=when)
        if entry.file != ".txt":
            reading[path] = [entry]
        elif (
            path.read_bytes().count(b"\nThere ") < 2
        ):  # "There is no text", "There are no comments"
            reading[path] = [replace(entry, file="typed_in_blackboard.txt")]
        else:
            reading[path] = []
    return reading


def _blackboard_title(matches: dict[Path, re.Match[str]]) -> str:
    """Both the title and a user's name may hold underscores."""
    for path, found in matches.items():
        if found["file"] == ".txt":  # the receipt, which begins "Name: Ann Lee (a_lee)"
            user = re.match(r"[^\n]*\((\S+)\)", path.read_text("utf-8", "replace"))
            if user and found["both"].endswith(f"_{user[1]}"):
                return found["both"].removesuffix(user[1])
    shared = os.path.commonprefix([found["both"] for found in matches.values()])
    first = shared.partition("_")[0]
    return f"{first}_" if " " in first else shared[: shared.rfind("_") + 1]


def _canvas(paths: list[Path], is_certain: bool = False) -> Reading:
    # Anonymous grading replaces the name and the id. What is typed in has no file's number.
    ending = r"_(?:(?P<number>\d+)_(?P<file>.+)|(?P<typed>(text|link)\.html))"
    named = r"(?P<who>(?P<name>.+?)_(?P<late>(?i:late)_)?(?P<id>\d+))" + ending
    anonymous = r"(?P<who>(?P<late>LATE_)?(?P<name>anon_(?P<id>[A-Za-z0-9]+)))" + ending
    matches = _matches(named, paths) | _matches(anonymous, paths)
    reading = {}
    for path in matches.keys() - (set() if is_certain else _look_alikes(matches)):
        found = matches[path]
        number, file = found["number"] or "0", found["file"] or found["typed"]
        is_late, prefix = bool(found["late"]), f"{found['who']}_{number}_"
        reading[path] = [Entry(found["name"], found["id"], file, int(number), is_late, prefix)]
    return reading


def _look_alikes(matches: dict[Path, re.Match[str]]) -> set[Path]:
    """Names such as stat_101_1_ann.ipynb and stat_101_1_bo.ipynb, which Canvas did not make.

    It never gives two files one number, and a class is not one person with several notebooks.
    """
    files = {path: without_copy_number(found["file"] or "")[0] for path, found in matches.items()}
    notebooks = {file for file in files.values() if file.endswith(".ipynb")}
    if len({found["who"] for found in matches.values()}) == 1 and len(notebooks) > 1:
        return set(matches)
    numbered = defaultdict(set)
    for path, found in matches.items():
        numbered[found["who"], found["number"]].add(files[path])
    return {path for path, f in matches.items() if len(numbered[f["who"], f["number"]]) > 1}


def _gradescope(paths: list[Path]) -> Reading:
    listing = next((path for path in paths if path.name == GRADESCOPE_LIST), None)
    if listing is None:
        return {}
    reading: Reading = {listing: []}
    try:
        submissions = yaml.load(listing.read_bytes(), yaml.BaseLoader)  # which keeps an id's zeros
        for path in paths:
            submission = submissions.get(path.name, {})
            for person in submission.get(":submitters") or []:
                when = dates.parse(submission.get(":created_at") or "2000").timestamp()
                own_id = person.get(":sid") or person.get(":email", "")
                file = path.name if path.is_file() else ""
                reading.setdefault(path, []).append(Entry(person[":name"], own_id, file, when))
    except (yaml.YAMLError, AttributeError, KeyError, ValueError) as error:
        raise HomeworkError(f"Gradescope's {GRADESCOPE_LIST} is damaged: {error}") from None
    return reading


# Canvas's form is the loosest, and the first of two equally good readings is taken.
PLATFORMS: dict[str, Callable[[list[Path]], Reading]] = {
    "gradescope": _gradescope,
    "moodle": _moodle,
    "blackboard": _blackboard,
    "brightspace": _brightspace,
    "canvas": _canvas,
    "plain": lambda paths: {},
}

"""Canvas's gradebook or Moodle's grading worksheet, with the scores filled in.

Each platform's importer finds its columns by their headings, and a student by her id. So only the
cells of final scores are changed, and the file keeps its separator, decimal mark and encoding.
"""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from pathlib import Path

from mlmap_cli.homework import HomeworkError
from mlmap_cli.homework.grading import Result
from mlmap_cli.launch import atomic

_MARK = "\ufeff"  # the byte order mark
_CANVAS_ASSIGNMENT = re.compile(r"(.*) \(\d+\)")
_MOODLE_ID = re.compile(r"\D+(\d+)")  # Participant 123, in any language
_NAMES = {"student", "full name", "lastname", "firstname"}
_OTHER_IDS = {"sis user id", "sis login id", "email address", "id number", "username"}

Row = list[str]


class PlatformGradebook:
    def __init__(self, path: Path, assignment: str, column: str | None = None) -> None:
        """Raises HomeworkError for a file that cannot be used, before anything is graded."""
        self.path = path
        text = path.read_bytes().decode("utf-8", "surrogateescape")
        self.start = _MARK if text.startswith(_MARK) else ""
        self.newline = "\r\n" if "\r\n" in text else "\n"
        self.separator = max(",;\t", key=text.lstrip().partition("\n")[0].count)
        lines = io.StringIO(text.removeprefix(_MARK), newline="")
        try:
            self.rows = list(csv.reader(lines, delimiter=self.separator))
        except csv.Error:
            self.rows = []
        self.header, *body = [row for row in self.rows if any(row)] or [[]]
        self.headings = [_plain(heading) for heading in self.header]
        for row in body:
            row += [""] * (len(self.header) - len(row))
        if self.headings[:2] == ["student", "id"] or self.headings[1:3] == ["firstname", "id"]:
            self._read_canvas(body, assignment, column)
        elif body and len(self.header) > 3 and all(_MOODLE_ID.fullmatch(row[0]) for row in body):
            self._read_moodle(body, column)
        else:
            raise HomeworkError(
                f"{path} is neither Canvas's gradebook, which begins Student,ID, nor Moodle's "
                "grading worksheet, which begins Identifier. Give the CSV file as it was exported."
            )

    def _read_canvas(self, body: list[Row], assignment: str, column: str | None) -> None:
        self.platform = "canvas"
        ids = self.headings.index("id")
        self.students = {row[ids].strip(): row for row in body if row[ids].strip()}
        titles = {
            index: found[1]
            for index, heading in enumerate(self.headings)
            if (found := _CANVAS_ASSIGNMENT.fullmatch(heading))
        }
        likely = [index for index, title in titles.items() if _is_called(title, assignment)]
        self.column = self._column(column, likely, titles)
        possible = next((row for row in body if "points possible" in _plain(row[0])), None)
        self.maximum = possible[self.column] if possible else ""

    def _read_moodle(self, body: list[Row], column: str | None) -> None:
        self.platform = "moodle"
        self.students = {re.sub(r"\D", "", row[0]): row for row in body}
        likely = [index for index, heading in enumerate(self.headings) if heading == "grade"]
        self.column = self._column(column, likely, dict(enumerate(self.headings)))
        self.maximum = [*body[0], ""][self.column + 1]
        if not _number(self.maximum):
            raise HomeworkError(
                f"In {self.path}, no maximum follows the column {self.header[self.column]!r}. "
                "Set the assignment's type of grade to points, and download the worksheet again."
            )

    def _column(self, wanted: str | None, likely: list[int], titles: dict[int, str]) -> int:
        if wanted:
            likely = [i for i in titles if _plain(wanted) in (titles[i], self.headings[i])]
        if len(likely) != 1:
            choices = ", ".join(repr(self.header[index]) for index in titles) or "none"
            raise HomeworkError(
                f"Say with --column which column of {self.path} takes the scores. It has {choices}."
            )
        return likely[0]

    def fill(self, results: list[Result], platform: str, out_of: float, path: Path) -> list[str]:
        """Write the file, and return what the instructor should know of it."""
        claims, lists = defaultdict(list), defaultdict(list)
        for result in results:
            claims[self._id_of(result, platform)].append(result)
        unmatched = claims.pop(None, [])
        maximum, filled = _number(self.maximum) or out_of, 0
        for own_id, row in self.students.items():
            hers, name = claims.get(own_id, []), self._name(row) or own_id
            if any(r.is_late for r in hers) or re.search(r"\blate\b", self._cell(row, "status")):
                lists["Late"].append(name)
            if row[self.column].strip().upper() == "EX":
                lists["Excused, and left so"].append(name)
            elif not hers:
                lists["Missing"].append(name)
            elif len(hers) > 1:
                unmatched += hers
            elif (total := hers[0].total) is None:
                lists["No final score yet"].append(name)
            elif _plain(self._cell(row, "grade can be changed")) == "no":
                lists["Locked in Moodle"].append(name)
            else:
                # Moodle refuses extra credit above the maximum.
                points = min(total, out_of) if self.platform == "moodle" else total
                score = f"{points * maximum / out_of:.2f}"
                row[self.column] = score.replace(".", ",") if "," in self.maximum else score
                filled += 1
        lists["Not matched"] = [f"{r.student.name} ({r.uploads[-1].label})" for r in unmatched]
        text = io.StringIO(newline="")
        csv.writer(text, delimiter=self.separator, lineterminator=self.newline).writerows(self.rows)
        atomic.write(path, (self.start + text.getvalue()).encode("utf-8", "surrogateescape"))
        scaled = f", scaled from {out_of:g} points to {maximum:g}" if maximum != out_of else ""
        return [
            f"Scores in the column “{self.header[self.column]}”: {filled}{scaled}.",
            *(f"{what} ({len(who)}): {'; '.join(who)}" for what, who in lists.items() if who),
        ]

    def _id_of(self, result: Result, platform: str) -> str | None:
        """An id from another platform is no use, so a login or a whole name must then agree."""
        student = result.student
        if platform == self.platform and student.platform_id:
            return student.platform_id if student.platform_id in self.students else None
        hers = {_words(student.name), _words(student.platform_id)} - {()}
        found = [
            own_id
            for own_id, row in self.students.items()
            if hers & {_words(self._name(row)), *(_words(self._cell(row, h)) for h in _OTHER_IDS)}
        ]
        return found[0] if len(found) == 1 else None

    def _cell(self, row: Row, heading: str) -> str:
        return row[self.headings.index(heading)] if heading in self.headings else ""

    def _name(self, row: Row) -> str:
        names = [row[index] for index, heading in enumerate(self.headings) if heading in _NAMES]
        return ", ".join(names) or row[1]


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip().casefold()


def _words(name: str) -> tuple[str, ...]:
    """The same for "Lee, Ann" and "ann_lee"."""
    return tuple(re.findall(r"[^\W_]+", " ".join(reversed(_plain(name).split(",")))))


def _is_called(title: str, assignment: str) -> bool:
    """Whether a title such as "Homework 1: Coins" means hw1_coins_and_priors."""

    def pieces(text: str) -> list[str]:
        return re.findall(r"[^\W\d_]+|[1-9]\d*", _plain(text).replace("homework", "hw"))

    ours, theirs = pieces(assignment), pieces(title)
    has_number = len(ours) > 1 and ours[1].isdecimal()
    return theirs == ours or (has_number and theirs[:2] == ours[:2])


def _number(text: str) -> float | None:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return None

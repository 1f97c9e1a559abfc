"""`mlmap-homework report`: what a class did in its lesson notebooks, by their records.

Nothing is run. The verdicts are those that each notebook holds, so this is no basis for marks.
"""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mlmap_cli.homework import exports, markup
from mlmap_cli.homework.exports import Upload
from mlmap_cli.homework.intake import MOST_MEGABYTES
from mlmap_cli.launch import atomic
from mlmap_core.practice import ChoiceQuestion, Derivation, Drill, catalog
from mlmap_core.practice.questions import Question


@dataclass(frozen=True)
class Answer:
    question: tuple[str, tuple[str, ...]]  # its prompt and options
    given: str | int
    is_right: bool


@dataclass(frozen=True)
class Line:
    typed: str
    status: str
    wrong: int  # how many of her tries were


@dataclass
class Record:
    """One student's work, by name."""

    answers: dict[str, Answer] = field(default_factory=dict)
    exercises: dict[str, str] = field(default_factory=dict)
    derivations: dict[str, list[Line]] = field(default_factory=dict)
    drills: dict[str, list[bool]] = field(default_factory=dict)  # whether each problem was clean


def write_lesson_report(folder: Path, out: Path) -> list[str]:
    """Returns the notebooks that could not be counted, each with the reason."""
    records, left_out = [], []
    with exports.opened(folder) as export:
        for uploads in export.students.values():
            found = []
            for upload in (each for each in uploads if each.name.endswith(".ipynb")):
                try:
                    found.append(_record_in(upload))
                except _NoRecord as reason:
                    left_out.append(f"{upload.label}: {reason}")
            if found:  # of two notebooks with one question, the later counts
                kinds = zip(*(vars(record).values() for record in found), strict=True)
                records.append(
                    Record(*({k: v for d in kind for k, v in d.items()} for kind in kinds))
                )
    page = markup.render(
        "lesson_report.html",
        title=folder.resolve().stem,
        students=len(records),
        left_out=left_out,
        questions=_questions(records),
        exercises=_exercises(records),
        derivations=_derivations(records),
        drills=_drills(records),
    )
    atomic.write(out, markup.with_font([page])[0].encode("utf-8", "replace"))
    return left_out


class _NoRecord(Exception):
    pass


def _record_in(upload: Upload) -> Record:
    if upload.path.stat().st_size > MOST_MEGABYTES * 10**6:
        raise _NoRecord(f"it is over {MOST_MEGABYTES} MB.")
    record = Record()
    try:
        kept = json.loads(upload.path.read_bytes())["metadata"].get("mlmap_record")
        if kept is None:
            raise _NoRecord("it holds no answers.")
        if kept["version"] != 1:
            raise _NoRecord("a later mlmap wrote it.")
        for entry in kept["questions"]:
            if (first := entry.get("first")) and first["given"] is not None:
                question = str(entry["prompt"]), tuple(map(str, entry["options"]))
                given = int(first["given"]) if question[1] else str(first["given"]).strip()[:200]
                record.answers[entry["name"]] = Answer(question, given, bool(first["correct"]))
        record.exercises = {str(entry["name"]): str(entry["status"]) for entry in kept["exercises"]}
        for name, entry in kept.get("derivations", {}).items():
            record.derivations[name] = [
                Line(str(step["typed"]).strip()[:400], str(step["status"]), int(step["wrong"]))
                for step in entry["steps"]
            ]
        for name, entry in kept.get("drills", {}).items():
            record.drills[name] = [bool(attempt["clean"]) for attempt in entry.get("history", [])]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError, OverflowError):
        raise _NoRecord("it is damaged.") from None
    return record


def _questions(records: list[Record]) -> list[dict[str, Any]]:
    """Each wording of a question is counted apart. The one most often missed comes first."""
    keys = {
        (question.prompt, tuple(option.text for option in question.options)): {
            position for position, option in enumerate(question.options) if option.correct
        }
        for _, question in catalog.by_name(Question).values()
        if isinstance(question, ChoiceQuestion)
    }
    by_question = defaultdict(list)
    for answer in (answer for record in records for answer in record.answers.values()):
        by_question[answer.question].append(answer)
    rows: list[dict[str, Any]] = []
    for (prompt, options), answers in by_question.items():
        counts = Counter(answer.given for answer in answers)
        right = {answer.given for answer in answers if answer.is_right}
        right |= keys.get((prompt, options), set())  # nobody may have chosen it
        shown = range(len(options)) if options else [given for given, _ in counts.most_common(8)]
        rows.append(
            {
                "prompt": prompt,
                "options": options,
                "given": [(given, counts[given], given in right) for given in shown],
                "total": len(answers),
                "right": sum(answer.is_right for answer in answers),
            }
        )
    return sorted(rows, key=lambda row: row["right"] / row["total"])


def _exercises(records: list[Record]) -> list[tuple[str, int, int]]:
    checked = Counter(name for record in records for name in record.exercises)
    solved = Counter(n for r in records for n, status in r.exercises.items() if status == "solved")
    rows = [(name, solved[name], total) for name, total in checked.items()]
    return sorted(rows, key=lambda row: row[1] / row[2])


def _derivations(records: list[Record]) -> list[dict[str, Any]]:
    known = {name: item for name, (_, item) in catalog.by_name(Derivation).items()}
    tried: dict[str, dict[int, list[Line]]] = defaultdict(lambda: defaultdict(list))
    for record in records:
        for name, lines in record.derivations.items():
            for position, line in enumerate(lines):
                if line.status != "open" or line.wrong:
                    tried[name][position].append(line)
    rows = []
    for name, steps in tried.items():
        asked = [step.asked() for step in known[name].steps] if name in known else []
        labels = dict(enumerate(f"${s['left']}$" if "left" in s else s["prompt"] for s in asked))
        summaries = [
            {
                "label": f"{position + 1}. {labels.get(position, '')}",
                "total": len(lines),
                "at_once": sum(line.status == "right" and not line.wrong for line in lines),
                "later": sum(line.status == "right" and line.wrong > 0 for line in lines),
                "shown": sum(line.status == "shown" for line in lines),
                "wrong": Counter(x.typed for x in lines if x.status == "wrong").most_common(3),
            }
            for position, lines in sorted(steps.items())
        ]
        rows.append({"title": name in known and known[name].title or name, "steps": summaries})
    return rows


def _drills(records: list[Record]) -> list[tuple[str, int, int, int]]:
    titles = {name: item.title for name, (_, item) in catalog.by_name(Drill).items()}
    histories: dict[str, list[list[bool]]] = defaultdict(list)
    for record in records:
        for name, history in record.drills.items():
            histories[name] += [history] if history else []
    rows = [
        (titles.get(name, name), len(each), sum(map(sum, each)), sum(map(len, each)))
        for name, each in histories.items()
        if each
    ]
    return sorted(rows, key=lambda row: row[2] / row[3])

"""What a class got wrong in a homework."""

import re
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from mlmap_cli.homework import cells, markup
from mlmap_cli.homework.course import Assignment
from mlmap_cli.homework.grading import Result, total_of
from mlmap_cli.homework.marks import Part
from mlmap_cli.launch import atomic

BINS = 10


@dataclass(frozen=True)
class Spread:
    title: str
    out_of: float
    scores: list[float]

    @property
    def median(self) -> float:
        return statistics.median(self.scores)

    @property
    def counts(self) -> list[int]:
        """In each tenth of the points. The last includes full marks."""
        tenths = Counter(min(int(BINS * score / self.out_of), BINS - 1) for score in self.scores)
        return [tenths[tenth] for tenth in range(BINS)]


@dataclass(frozen=True)
class PartSummary:
    title: str
    points: float
    scores: list[float]  # those that are known

    @property
    def passed(self) -> int:
        return sum(score >= self.points for score in self.scores)


def write_report(assignment: Assignment, results: list[Result], notes: list[str]) -> Path:
    scored = [result for result in results if result.parts]
    parts = [cell for cell in assignment.read("source").cells if cells.points(cell)]
    parts.sort(key=lambda cell: cells.problem_number(cell.metadata.title))
    automatic = [total_of([p for p in result.parts if not p.is_written]) for result in scored]
    spreads = [
        Spread(
            "Final scores",
            sum(map(cells.points, parts)),
            [result.total for result in scored if result.total is not None],
        ),
        Spread(
            "Automatic points",
            sum(cells.points(cell) for cell in parts if cells.is_hidden_test(cell)),
            [score for score in automatic if score is not None],
        ),
    ]
    if 2 * len(spreads[0].scores) < len(scored):  # so far they are mostly those of blank work
        del spreads[0]
    scores = defaultdict(list)
    mistakes: Counter[tuple[str, str]] = Counter()
    for result in scored:
        for part in result.parts:
            if part.score is None:
                continue
            scores[part.name].append(part.score)
            if part.diagnosis and part.score < part.points and "blank" not in result.status:
                mistakes[part.title, _kind_of_mistake(part)] += 1
    page = markup.render(
        "class_report.html",
        title=assignment.name,
        results=results,
        spreads=[spread for spread in spreads if spread.scores and spread.out_of],
        parts=[PartSummary(c.metadata.title, cells.points(c), scores[c.id]) for c in parts],
        mistakes=mistakes.most_common(),
        notes=notes,
    )
    content = markup.with_font([page])[0].encode("utf-8", "replace")
    atomic.write(path := assignment.result("report.html"), content)
    return path


def _kind_of_mistake(part: Part) -> str:
    """The diagnosis without the student's own values, so that like mistakes count together."""
    text = re.sub(
        r"(?s)(`.+?`) is .*, which is not right", r"\1 is not right", part.diagnosis or ""
    )
    first, *others = text.splitlines()
    if first.endswith("not started yet."):
        return "It was not started."
    return others[0] if others and first.endswith("yet.") else first

"""How long a lesson and each of its parts take a student who reads and does everything."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from nbformat import NotebookNode

from mlmap_core.practice import Derivation, catalog

MINUTES_FOR = {
    "word": 1 / 120,
    "equation": 0.75,
    "code line": 0.25,
    "explorer": 4.0,
    "question": 1.5,
    "exercise": 8.0,
    "derivation step": 2.0,
    "drill": 3.0,
}
CALLS = {
    "explorer": r"\bexplore\.\w+\(",
    "question": r"\bpractice\.question\(",
    "exercise": r"\bpractice\.check\(",
    "drill": r"\bpractice\.drill\(",
}
DERIVATION = re.compile(r"""\bpractice\.derivation\(\s*["'](\w+)""")
USUAL_STEPS = 3

PART_HEADING = re.compile(r"## Part \d+ · (.+)")
SECTION_HEADING = re.compile(r"## (\d+)\. ")
HOMEWORK_HEADING = "## Homework"


@dataclass
class Part:
    title: str = ""
    sections: list[int] = field(default_factory=list)
    contents: Counter[str] = field(default_factory=Counter)

    @property
    def exact_minutes(self) -> float:
        return sum(MINUTES_FOR[kind] * count for kind, count in self.contents.items())

    @property
    def minutes(self) -> int:
        """Rounded up to a multiple of five."""
        return 5 * math.ceil(self.exact_minutes / 5)


def parts_of(cells: Sequence[NotebookNode]) -> list[Part]:
    """The introduction counts towards the first part, and the closing homework towards none."""
    parts = [Part()]
    for kind, text in _passages(cells):
        if kind == "code":
            parts[-1].contents += _in_code(text)
            continue
        if text.partition("\n")[0].strip() == HOMEWORK_HEADING:
            break
        if heading := PART_HEADING.match(text):
            if parts[-1].title:
                parts.append(Part())
            parts[-1].title = heading[1].strip()
        elif heading := SECTION_HEADING.match(text):
            parts[-1].sections.append(int(heading[1]))
        parts[-1].contents += _in_prose(text)
    return parts


def _passages(cells: Sequence[NotebookNode]) -> Iterator[tuple[str, str]]:
    """Each cell's kind and text, cut before every heading of the second level."""
    for cell in cells:
        if cell.cell_type == "code":
            yield "code", cell.source
        elif cell.cell_type == "markdown":
            seen = re.sub(r"(?s)<!--.*?-->|</?span\b[^>]*>", "", cell.source)
            yield from (("markdown", text) for text in re.split(r"(?m)^(?=## )", seen))


def _in_prose(text: str) -> Counter[str]:
    text = re.sub(r"(?s)<!--.*?-->", "", text)
    text, equations = re.subn(r"(?s)\$\$.*?\$\$", " ", text)
    text = re.sub(r"\$[^$]*\$", "formula", text)
    words = sum(any(map(str.isalnum, word)) for word in text.split())
    return Counter({"word": words, "equation": equations})


def _in_code(code: str) -> Counter[str]:
    found = Counter({kind: len(re.findall(call, code)) for kind, call in CALLS.items()})
    found["derivation step"] = sum(map(_steps_of, DERIVATION.findall(code)))
    if found.total():
        return found
    lines = [line for line in code.splitlines() if not re.match(r"\s*$|import |from ", line)]
    return Counter({"code line": len(lines)})


def _steps_of(derivation: str) -> int:
    """A derivation that the notebook itself defines is not known until it runs."""
    known = catalog.by_name(Derivation)
    return len(known[derivation][1].steps) if derivation in known else USUAL_STEPS

"""Writes the text that a source leaves to the build: its times, and its links to the others."""

import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

from nbformat import NotebookNode

from mlmap_cli.builder.course import BuildError, course_of, is_lesson, parse, title_of
from mlmap_cli.builder.timing import PART_HEADING, Part, parts_of

PLACEHOLDER = re.compile(r"(?<![`{])\{\{ (\w+) \}\}(?![`}])")
AFTER_A_BREAK = "If you are coming back after a break, choose **Run > Run All Above Selected Cell**"


def fill_in(notebook: NotebookNode, source: Path) -> None:
    """Replace each `{{ name }}` in the notebook's Markdown cells."""
    parts, begun = parts_of(notebook.cells), 0
    writers: dict[str, Callable[[], str]] = {
        "minutes": lambda: str(sum(part.minutes for part in parts)),
        "parts": lambda: _table_of_parts(parts),
        "part": lambda: _start_of_part(parts, max(begun - 1, 0)),
        "lessons": lambda: _table_of_lessons(source),
        "lectures": lambda: _list_of_lectures(source),
        "neighbours": lambda: _neighbours(source),
    }

    def write(placeholder: re.Match[str]) -> str:
        if placeholder[1] not in writers:
            known = ", ".join(writers)
            raise BuildError(f"{placeholder[0]} is not a placeholder. There are: {known}")
        return writers[placeholder[1]]()

    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            lines = []
            for line in cell.source.split("\n"):
                begun += bool(PART_HEADING.match(line))
                lines.append(PLACEHOLDER.sub(write, line))
            cell.source = "\n".join(lines)


def _table_of_parts(parts: list[Part]) -> str:
    if len(parts) == 1:
        return f"The lesson takes about {parts[0].minutes} minutes."
    rows = [
        f"| {number}. {part.title} | {_span(part.sections)} | {part.minutes} |"
        for number, part in enumerate(parts, start=1)
    ]
    opening = (
        f"The lesson takes about {sum(part.minutes for part in parts)} minutes if you try "
        "everything in it. It comes in parts, and you can take a break after each."
    )
    return "\n".join([opening, "", "| Part | Sections | Minutes |", "|:--|:--|--:|", *rows])


def _span(sections: list[int]) -> str:
    if len(sections) > 2:
        return f"{sections[0]} to {sections[-1]}"
    return " and ".join(map(str, sections))


def _start_of_part(parts: list[Part], index: int) -> str:
    time = f"This part takes about {parts[index].minutes} minutes."
    return f'{time} <span class="notebook-only">{AFTER_A_BREAK} first.</span>' if index else time


def _link(source: Path) -> str:
    return f"[{title_of(source)}]({quote(source.stem)}.ipynb)"


def _others(source: Path) -> list[Path]:
    return [other for other in course_of(source) if other.name != source.name]


def _table_of_lessons(source: Path) -> str:
    rows = [
        f"| {_link(lesson)} | {parse(lesson).metadata.get('question', '')} |"
        for lesson in filter(is_lesson, _others(source))
    ]
    return "\n".join(["| Lesson | The question |", "|:--|:--|", *rows])


def _list_of_lectures(source: Path) -> str:
    return "\n".join(f"- {_link(other)}" for other in _others(source) if not is_lesson(other))


def _neighbours(source: Path) -> str:
    lessons = list(filter(is_lesson, _others(source)))
    earlier = [lesson for lesson in lessons if lesson.name < source.name]
    later = [lesson for lesson in lessons if lesson.name > source.name]
    lines = [f"Previous: {_link(lesson)}" for lesson in earlier[-1:]]
    for lesson in later[:1]:
        question = parse(lesson).metadata.get("question", "")
        lines.append(f"Next: {_link(lesson)}. {question}".strip())
    return "\n\n".join(lines)

"""What the checker shows: a quiet card in JupyterLab, and the same words as text elsewhere."""

import html
import textwrap
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from mlmap_core.practice.cards.question_text import to_output_html
from mlmap_core.practice.diagnosis import Verdict, evidence
from mlmap_core.practice.exercises import Exercise

LOOK = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


class Listing(str):
    """Lines that are shown exactly as they are, in a fixed-width font."""


@dataclass(repr=False)
class Note:
    tone: str
    title: str
    blocks: list[str] = field(default_factory=list)

    @property
    def heading(self) -> str:
        return f"{LOOK['tones'][self.tone]['mark']} {self.title}".strip()

    def __repr__(self) -> str:
        blocks = [
            textwrap.indent(block, "    ") if isinstance(block, Listing) else block
            for block in self.blocks
        ]
        return "\n".join([self.heading, *blocks])

    def _repr_html_(self) -> str:
        listing, style = LOOK["listing"], LOOK["card"].format(**LOOK["tones"][self.tone])
        blocks = [
            f'<pre style="{listing}">{html.escape(block)}</pre>'
            if isinstance(block, Listing)
            else f"<div>{to_output_html(block)}</div>"
            for block in self.blocks
        ]
        body = f"<div><strong>{to_output_html(self.heading)}</strong></div>{''.join(blocks)}"
        fonts = LOOK["math"] if "<math" in body else ""
        return f'<div class="mlmap-note" style="{style}">{fonts}{body}</div>'


def table(rows: list[tuple[str, str]]) -> Listing:
    """Labels down the left and values, which may run to several lines, down the right."""
    width = max(len(label) for label, _ in rows) + 2
    return Listing(
        "\n".join(
            label.ljust(width) + value.replace("\n", "\n" + " " * width) for label, value in rows
        )
    )


def verdict_note(exercise: Exercise, verdict: Verdict) -> Note:
    state = {"solved": "solved", "not yet": "not right yet", "not started": "not started yet"}
    blocks = [verdict.message]
    if verdict.failure and (rows := evidence(exercise, verdict.failure)):
        blocks.append(table(rows))
    return Note(verdict.status, f"`{exercise.name}` is {state[verdict.status]}.", blocks)

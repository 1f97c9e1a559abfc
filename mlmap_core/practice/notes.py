"""What the checker shows: a quiet card in JupyterLab, and the same words as text elsewhere."""

import html
import textwrap
from dataclasses import dataclass, field

from mlmap_core.practice.cards.question_text import to_output_html
from mlmap_core.practice.diagnosis import Verdict, evidence
from mlmap_core.practice.exercises import Exercise

# Each mark has its own shape, so that colour is never the only sign.
_TONES = {
    "solved": ("✓", "var(--jp-success-color1, #388e3c)"),
    "not yet": ("△", "var(--jp-warn-color1, #f57c00)"),
    "not started": ("○", "var(--jp-border-color1, #bdbdbd)"),
    "help": ("", "var(--jp-brand-color1, #1976d2)"),
}
_CARD = (
    "border-left: 4px solid {colour}; padding: 0.3em 0.9em; margin: 0.2em 0; line-height: 1.5; "
    "font-size: var(--mlmap-font-size, inherit)"
)
_LISTING = (
    "margin: 0.4em 0; padding: 0.5em 0.8em; white-space: pre-wrap; font-size: 0.93em; "
    "word-break: normal; background: var(--jp-cell-editor-background, #f5f5f5)"
)
# The fonts of a question's card. An output has no stylesheet of ours outside JupyterLab.
_MATH_STYLE = (
    "<style>.mlmap-note math { font: 400 1.05em 'STIX Two Math', 'Cambria Math', "
    "'Latin Modern Math', 'DejaVu Math TeX Gyre', math }</style>"
)


class Listing(str):
    """Lines that are shown exactly as they are, in a fixed-width font."""


@dataclass(repr=False)
class Note:
    tone: str
    title: str
    blocks: list[str] = field(default_factory=list)

    @property
    def heading(self) -> str:
        return f"{_TONES[self.tone][0]} {self.title}".strip()

    def __repr__(self) -> str:
        blocks = [
            textwrap.indent(block, "    ") if isinstance(block, Listing) else block
            for block in self.blocks
        ]
        return "\n".join([self.heading, *blocks])

    def _repr_html_(self) -> str:
        blocks = [
            f'<pre style="{_LISTING}">{html.escape(block)}</pre>'
            if isinstance(block, Listing)
            else f"<div>{to_output_html(block)}</div>"
            for block in self.blocks
        ]
        style = _CARD.format(colour=_TONES[self.tone][1])
        body = f"<div><strong>{to_output_html(self.heading)}</strong></div>{''.join(blocks)}"
        fonts = _MATH_STYLE if "<math" in body else ""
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

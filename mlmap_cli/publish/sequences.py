"""What a lesson tells its reader to do to an explorer, as the lesson states it in a comment.

    At τ = 1, press **New sample**. <!-- try: set prior τ to 1; press New sample 5 times -->

docs/writing-lessons.md lists the steps.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from mlmap_core.explore.controls import Checkbox, Control

NOTEBOOK_MARK = '<span class="needs-notebook">needs the notebook</span>'

_COMMENT = re.compile(
    r'<!--\s*try(?: "(?P<name>[^"]+)")?(?P<live> in the notebook)?\s*(?::(?P<steps>.*?))?-->',
    re.DOTALL,
)
_QUOTED_CODE = re.compile(r"(`+).*?\1", re.DOTALL)
_STEPS = {
    "reset": r"reset",
    "choose": r"choose (?P<target>.+)",
    "press": r"press (?P<target>.+?)(?: (?P<value>[1-9]\d?) times)?",
    "set": r"set (?P<target>.+) to (?P<value>.+)",
    "tick": r"tick (?P<target>.+)",
    "untick": r"untick (?P<target>.+)",
    "move": r"move (?P<target>.+)",
    "drag": r"drag (?P<target>.+)",
    "play": r"play",
    "end": r"go to the end",
    "go": r"go to step (?P<value>\d+)",
}
_FORMS = (
    "reset, choose PRESET, press BUTTON [N times], set CONTROL to VALUE, tick BOX, untick BOX, "
    "move CONTROL, drag RING, play, go to step N, go to the end"
)


@dataclass(frozen=True)
class Step:
    verb: str
    target: str = ""
    value: str = ""

    def control(self, controls: Mapping[str, Control]) -> str:
        """The name of the control that it means, by label or by name."""
        names = {name: name for name in controls} | {c.label: n for n, c in controls.items()}
        name = names[known(self.target, names, "control")]
        if isinstance(controls[name], Checkbox) != (self.verb in ("tick", "untick")):
            raise ValueError(f"One cannot {self.verb} {self.target!r}. Only a box is ticked.")
        return name

    @property
    def sent(self) -> Any:
        """What the page would send for `set`, `tick` or `untick`."""
        return self.value if self.verb == "set" else self.verb == "tick"


@dataclass(frozen=True)
class Sequence:
    text: str  # the whole comment
    cell: int
    name: str | None  # by which a test asks for it
    needs_notebook: bool
    call: str  # some of the code of its explorer's cell; empty for the nearest explorer above
    steps: tuple[Step, ...]

    def explorer(self, cells: Mapping[int, str]) -> int:
        """The cell that it means. `cells` has the code of each that shows an explorer."""
        named = [cell for cell in sorted(cells) if self.call in cells[cell]]
        if not named:
            raise ValueError(f"{self.text} has no explorer to act on.")
        return next((cell for cell in reversed(named) if cell < self.cell), named[0])


def known(name: str, names: Any, kind: str) -> str:
    if name not in names:
        listed = ", ".join(map(repr, names)) or "none"
        raise ValueError(f"The explorer has no {kind} {name!r}. It has: {listed}.")
    return name


def sequences_in(text: str, cell: int = 0) -> Iterator[Sequence]:
    for comment in _COMMENT.finditer(_QUOTED_CODE.sub("", text)):
        parts = [" ".join(part.split()) for part in (comment["steps"] or "").split(";")]
        call = parts.pop(0).removeprefix("in ") if parts[0].startswith("in ") else ""
        steps = tuple(_step(part, comment[0]) for part in parts if part)
        yield Sequence(comment[0], cell, comment["name"], bool(comment["live"]), call, steps)


def _step(text: str, comment: str) -> Step:
    for verb, pattern in _STEPS.items():
        if found := re.fullmatch(pattern, text):
            return Step(verb, **found.groupdict(""))
    raise ValueError(f"{comment} has the step {text!r}. A step is one of: {_FORMS}.")


def with_marks(text: str) -> str:
    """Markdown for the site, in which an instruction that needs the notebook says so."""

    def mark(found: re.Match[str]) -> str:
        return found[0] if found[1] else NOTEBOOK_MARK * bool(found["live"])

    return re.sub(f"{_QUOTED_CODE.pattern}|{_COMMENT.pattern}", mark, text, flags=re.DOTALL)

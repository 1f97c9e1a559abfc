"""Runs in a notebook's kernel after its last cell, and writes down what its widgets hold."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from mlmap_core.explore import exports
from mlmap_core.explore.explorer import Explorer, state_of
from mlmap_core.explore.state import State
from mlmap_core.practice.cards.question import QuestionWidget
from mlmap_core.practice.cards.question_link import explorer_names
from mlmap_core.widgets.cell_widget import CellWidget
from mlmap_core.widgets.families import family

from .assets import Assets
from .capture_practice import Card, card_data, practice_data
from .moves import at_outcome
from .prerendering import Prerendered
from .recording import Data
from .sequences import sequences_in


def capture(order: str) -> None:
    """`order` is the path of a JSON file, which running.py describes. The reply replaces it."""
    path = Path(order)
    asked = json.loads(path.read_bytes())
    reply: Data = {"widgets": []}
    try:
        _capture(asked, reply)
    except Exception as error:
        reply["error"] = f"{type(error).__name__}: {error}"
    path.write_text(json.dumps(reply), "utf-8")


def _capture(asked: Data, reply: Data) -> None:
    """Keeps `reply["cell"]` at the cell whose widget is in hand, for the sake of an error."""
    assets = Assets(Path(asked["site"]), Path(asked["notes"]))
    shown = [
        (cell, output, widget) for cell, output, key in asked["outputs"] for widget in _ours(key)
    ]
    widgets = [widget for _, _, widget in shown]
    explorers: dict[int, Prerendered] = {}
    for number, (cell, output, widget) in enumerate(shown):
        reply["cell"] = cell
        if isinstance(widget, Explorer):
            state = state_of(widget)
            data = _picture(state, assets) if asked["moving"] else _slide_picture(state, assets)
            data["partial"] = len(widget.children) > 1  # it has parts that only a kernel can run
            if asked["moving"] and not _awaits_code(state):
                explorers[number] = Prerendered(state)
        else:
            data = card_data(widget)
        reply["widgets"].append({"cell": cell, "output": output, **data})
    for number, widget in enumerate(widgets):
        reply["cell"] = shown[number][0]
        if isinstance(widget, QuestionWidget) and asked["moving"]:
            reply["widgets"][number]["link"] = _link(widget, number, widgets, explorers)
    if asked["moving"]:
        cells = {shown[n][0]: n for n, widget in enumerate(widgets) if isinstance(widget, Explorer)}
        _add_sequences(asked, reply, {cell: explorers.get(n) for cell, n in cells.items()})
    for number, prerendered in explorers.items():
        reply["cell"] = shown[number][0]
        reply["widgets"][number]["prerendered"] = prerendered.write(assets)
    reply["practice"] = practice_data(asked)


def _add_sequences(asked: Data, reply: Data, explorers: dict[int, Prerendered | None]) -> None:
    """`explorers` is by cell, and has None for one that is a still picture."""
    code = {cell: asked["sources"][cell] for cell in explorers}
    for cell, text in enumerate(asked["texts"]):
        reply["cell"] = cell
        for sequence in sequences_in(text, cell):
            if sequence.needs_notebook:
                continue
            explorer = explorers[sequence.explorer(code)]
            if explorer is None:
                raise ValueError(f"{sequence.text} is for an explorer that needs the notebook.")
            explorer.sequences.append(sequence)


def _ours(model_id: str) -> Iterator[CellWidget]:
    """The explorers and cards in an output, which may be a box around them."""
    from ipywidgets.widgets.widget import _instances

    members = family(_instances[model_id]) if model_id in _instances else ()
    return (member for member in members if isinstance(member, Explorer | Card))


def _awaits_code(state: State) -> bool:
    """Whether it is to run a function that the student has yet to write."""
    return bool(state.maker.data) and len(state.steps()) == 1


def _picture(state: State, assets: Assets) -> Data:
    still = assets.put("pictures", exports.still(state), "png")
    return {"kind": "explorer", "picture": still, "alt": state.frame().readout}


def _slide_picture(state: State, assets: Assets) -> Data:
    if state.animated and state.frame().index == 0:  # a run that has not begun shows little
        state = at_outcome(state)
    frame = state.frame()
    settings = [
        (control.label, _written(control.to_page(frame.values[name])))
        for name, control in state.controls().items()
        if name not in frame.disabled
    ]
    return {
        "kind": "explorer",
        "picture": assets.put("pictures", exports.export(state, "svg"), "svg"),
        "alt": frame.readout,
        "settings": [setting for setting in settings if setting[1]],
        "position": frame.position if state.animated else "",
        "numbers": frame.numbers,
        "sentence": frame.sentence,
    }


def _written(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:,g}".replace("-", "−")
    return ", ".join(value) if isinstance(value, list) else str(value)


def _link(
    question: QuestionWidget,
    place: int,
    widgets: Sequence[CellWidget],
    explorers: dict[int, Prerendered],
) -> Data | None:
    """A question sets the first explorer of its name below it, or else the nearest above."""
    case = question.question
    named = [number for number in explorers if case.explorer in explorer_names(widgets[number])]
    if not named:
        return None
    number = next((number for number in named if number > place), named[-1])
    return {
        "explorer": number,
        "case": explorers[number].add_case(case.preset, case.params),
        "side": "below" if number > place else "above",
    }

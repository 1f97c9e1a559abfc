"""All that a derivation's or a drill's card asks of Python: `reply`, from JSON to JSON.

It keeps no state. widgets/js/worksheet/types.js describes each request and reply.
"""

import hashlib
import json
from typing import Any

from mlmap_core.practice import catalog
from mlmap_core.practice.cards.question_text import to_html, to_markdown
from mlmap_core.practice.derivations import Derivation, Step, listed
from mlmap_core.practice.drills import Drill
from mlmap_core.practice.formulas.notation import Notation, respell
from mlmap_core.practice.formulas.reading import read_line
from mlmap_core.practice.formulas.tree import Unread
from mlmap_core.practice.formulas.typesetting import to_tex
from mlmap_core.practice.slips import curves

Json = dict[str, Any]


def reply(request: Json) -> Json:
    if request["type"] == "read":
        return _read(request["typed"], request["step"])
    kind, name, seed = request["kind"], request["name"], request.get("seed", 0)
    if request["type"] == "pose":
        return pose(kind, name, seed)
    position, typed = request.get("position", 0), request.get("typed", "")
    if kind == "drills":
        problem = catalog.find(Drill, name).pose(seed)
        if request["type"] == "solution":
            return {"lines": [_rich(line) for line in problem.solution]}
        source: Any = problem
    else:
        source = catalog.find(Derivation, name)
    step = source.steps[position]
    if request["type"] == "show":
        typed = step.answer
    mark = source.mark(position, typed)
    result = {"typed": typed, "status": mark.status, "message": _rich(mark.message)}
    if isinstance(step, Step):
        result |= _read(typed, source.handout()["steps"][position])
        if mark.status == "wrong" and mark.slip != "chain":
            target = source.target(position)
            drawn = curves(read_line(typed, target.notation, step.left).sides[-1][0], target)
            result["curves"] = drawn and drawn | {k: _rich(drawn[k]) for k in ("symbol", "case")}
    return result


def pose(kind: str, name: str, seed: int = 0) -> Json:
    if kind == "drills":
        drill = catalog.find(Drill, name)
        problem = drill.pose(seed)
        asked = {"name": name, "title": drill.title, "prompt": problem.prompt, "seed": seed}
        asked |= {"steps": [step.asked() for step in problem.steps], "table": problem.table}
        return sheet(asked, kind)
    derivation = catalog.find(Derivation, name)
    posed = sheet(derivation.handout(), kind)
    for shown, step in zip(posed["steps"], derivation.steps, strict=True):
        shown["hints"] = [_rich(hint) for hint in listed(step.hint)]
    return posed


def sheet(asked: Json, kind: str = "derivations") -> Json:
    """What is asked, with each text made ready for the page."""
    steps = [step | {"prompt": _rich(step["prompt"])} for step in asked["steps"]]
    for step in steps:
        if "options" in step:
            step["options"] = [_rich(option) for option in step["options"]]
        if "left" in step:
            step["label"] = _rich(f"${step['left']} {'∝' if step['proportional'] else '='}$")
            step["buttons"] = [
                {"insert": respell(name), "label": _rich(f"${to_tex(symbol)}$")}
                for name, symbol in Notation(step["scalars"], step["arrays"]).symbols.items()
            ]
    table = [[_rich(str(cell)) for cell in row] for row in asked.get("table", [])]
    meaning = [asked["prompt"], table, [s.get("left") or s.get("options") for s in asked["steps"]]]
    edition = hashlib.sha256(json.dumps(meaning).encode()).hexdigest()[:12]
    texts = {key: _rich(asked[key]) for key in ("title", "prompt")}
    return asked | texts | {"kind": kind, "edition": edition, "steps": steps, "table": table}


def _read(typed: str, step: Json) -> Json:
    try:
        line = read_line(typed, Notation(step["scalars"], step["arrays"]), step["left"])
    except Unread as error:
        return {"unread": _rich(str(error))}
    return {"formula": _rich(f"${' = '.join(to_tex(side[0]) for side in line.sides)}$")}


def _rich(text: str) -> Json:
    return {"html": to_html(text), "markdown": to_markdown(text)}

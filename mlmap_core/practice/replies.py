"""All that a derivation's or a drill's card asks of Python: `reply`, from JSON to JSON.

It keeps no state. widgets/js/worksheet/types.js describes each request and reply.
"""

import hashlib
from typing import Any

from mlmap_core.practice import catalog
from mlmap_core.practice.cards.question_text import to_html, to_markdown
from mlmap_core.practice.derivations import Derivation, listed
from mlmap_core.practice.drills import Drill
from mlmap_core.practice.formulas.notation import Notation, respell
from mlmap_core.practice.formulas.reading import read_line
from mlmap_core.practice.formulas.tree import Unread
from mlmap_core.practice.formulas.typesetting import math, to_tex

Json = dict[str, Any]
TEXTS = {"title", "prompt", "label", "options", "hints", "table", "lines"}
TEXTS |= {"formula", "unread", "message", "symbol", "case"}


def reply(request: Json) -> Json:
    action, position, typed = request["type"], request.get("position", 0), request.get("typed", "")
    if action == "read":
        return rich(_read(typed, request["step"]))
    name, seed = request["name"], request.get("seed", 0)
    if request["kind"] == "drills":
        drill = catalog.find(Drill, name)
        source: Any = drill.pose(seed)
        asked = {"name": name, "title": drill.title, "prompt": source.prompt, "seed": seed}
        asked |= {"steps": [step.asked() for step in source.steps], "table": source.table}
    else:
        source = catalog.find(Derivation, name)
        asked = source.handout()
        for shown, step in zip(asked["steps"], source.steps, strict=True):
            shown["hints"] = listed(step.hint)
    if action in ("pose", "solution"):
        return sheet(asked) if action == "pose" else rich({"lines": source.solution})
    typed = source.steps[position].answer if action == "show" else typed
    reading = _read(typed, asked["steps"][position]) if "left" in asked["steps"][position] else {}
    return rich(reading | vars(source.mark(position, typed)) | {"typed": typed})


def sheet(asked: Json) -> Json:
    """What is asked, made ready for the page."""
    steps = [dict(step) for step in asked["steps"]]
    for step in steps:
        symbols = Notation(step.get("scalars", []), step.get("arrays", [])).symbols
        step["buttons"] = [{"insert": respell(x), "label": math(symbols[x])} for x in symbols]
    meaning = [asked["prompt"], [step.get("left") or step.get("options") for step in steps]]
    edition = hashlib.sha256(ascii(meaning).encode()).hexdigest()[:12]
    kind = "drills" if "seed" in asked else "derivations"
    return rich({"table": [], **asked, "kind": kind, "edition": edition, "steps": steps})


def _read(typed: str, step: Json) -> Json:
    try:
        sides, _ = read_line(typed, Notation(step["scalars"], step["arrays"]), step["left"])
    except Unread as error:
        return {"unread": str(error)}
    return {"formula": f"${' = '.join(to_tex(side[0]) for side in sides)}$"}


def rich(value: Any, key: str = "") -> Any:
    """The same JSON, with each of the TEXTS as both HTML and Markdown."""
    if isinstance(value, dict):
        return {key: rich(item, key) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [rich(item, key) for item in value]
    if key in TEXTS:
        return {"html": to_html(str(value)), "markdown": to_markdown(str(value))}
    return value

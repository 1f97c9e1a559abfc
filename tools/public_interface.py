"""List what the user docs and the lessons show, one fact a line: names, signatures and presets.

python -m tools.public_interface    adds what is new to the record, and never removes a line
"""

import dataclasses
import functools
import importlib
import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mlmap_core import explore
from mlmap_core.practice import Derivation, Drill, Exercise, catalog

ROOT = Path(__file__).parents[1]
RECORD = ROOT / "tests" / "package" / "public_interface.txt"
FOR_CONTRIBUTORS = {"architecture.md", "development.md", "performance.md"}
MODULES = {
    "mm": "mlmap_core",
    "datasets": "mlmap_core.datasets",
    "practice": "mlmap_core.practice",
}


@functools.cache
def shown_names() -> set[str]:
    """Every word of code in the user docs, the lessons and the homework."""
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("homework/*.md")]
    pages += ROOT.glob("mlmap_course/*/*.md")
    text = "\n".join(page.read_text("utf-8") for page in pages if page.name not in FOR_CONTRIBUTORS)
    return set(re.findall(r"\w+", " ".join(re.findall(r"(?ms)^```.*?^```|`[^`\n]+`", text))))


def signature(function: Any) -> str:
    """Without annotations, which may be reworded freely."""
    parameters = inspect.signature(function).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return str(inspect.Signature(bare))


def members(name: str, cls: type) -> Iterator[str]:
    """The public methods and properties that our own classes define."""
    ours = [base for base in cls.__mro__ if base.__module__.startswith("mlmap_core")]
    fields = {f.name for f in dataclasses.fields(cls)} if dataclasses.is_dataclass(cls) else set()
    for member in sorted({member for base in ours for member in vars(base)} - fields):
        if not member.startswith("_") and member in shown_names():
            value = getattr(cls, member)
            yield f"{name}.{member}{signature(value) if inspect.isfunction(value) else ''}"


def library_facts() -> Iterator[str]:
    for alias, module_name in MODULES.items():
        module = importlib.import_module(module_name)
        for short_name in sorted(shown_names().intersection(module.__all__)):
            name, value = f"{alias}.{short_name}", getattr(module, short_name)
            is_warning = inspect.isclass(value) and issubclass(value, Warning)
            yield name + (signature(value) if callable(value) and not is_warning else "")
            if inspect.isclass(value):
                yield from members(name, value)
    yield from (f"mm.STYLES[{key!r}]" for key in importlib.import_module("mlmap_core").STYLES)


def course_facts() -> Iterator[str]:
    """These go on record at a release, so that adding to a lesson needs no edit here."""
    for short_name in sorted(explore.__all__):
        name, function = f"explore.{short_name}", getattr(explore, short_name)
        explorer = function()
        yield name + signature(function)
        yield from (f"{name} preset {preset!r}" for preset in explorer.presets)
        yield from (f"{name} parameter {key}" for key in explorer.params)
        explorer.close()
    yield from (f"derivation {name}" for name in catalog.by_name(Derivation))
    yield from (f"drill {name}" for name in catalog.by_name(Drill))
    for item in (item for lesson in catalog.course() for item in lesson.items):
        if isinstance(item, Exercise):
            yield f"exercise {item.name}{signature(item.solution)}"
        else:
            yield f"question {item.name}"


def facts() -> list[str]:
    return [*library_facts(), *course_facts()]


def keeps(fact: str, promise: str) -> bool:
    """Whether `fact` is `promise`, or the same signature with optional parameters at its end."""
    kept = promise.removesuffix(")")
    if fact == promise or kept == promise or not fact.startswith(kept):
        return fact == promise
    added = fact.removeprefix(kept) if not kept.endswith("(") else ", " + fact.removeprefix(kept)
    return bool(re.fullmatch(r"(, (\*|\w+=([^,()]+|\([^()]*\))))+\)", added))


def add_to_record() -> None:
    """Each new fact goes below the one that it follows."""
    lines, place = RECORD.read_text("utf-8").splitlines(), -1
    for fact in facts():
        if fact not in lines:
            lines.insert(place + 1, fact)
        place = lines.index(fact)
    RECORD.write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    add_to_record()

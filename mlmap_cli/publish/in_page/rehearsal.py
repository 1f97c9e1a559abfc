"""Tries a page's practice at the build, in a process that can import no more than the page can.

Its argument is a JSON file that lists kinds and names. For each, the reply that replaces the file
says why it will not work, or is empty.
"""

import copy
import json
import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

IN_THE_PAGE = {"numpy", "lark", "latex2mathml", "lazy_loader"}  # as in pins/requirements.txt
IN_THE_PAGE |= {"mlmap_core", "mlmap_course", "mlmap_cli", *sys.stdlib_module_names}


class OnlyWhatThePageHas(MetaPathFinder, Loader):
    def __init__(self, course: Path) -> None:
        self.course = course.resolve()

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        own = [folder for folder in sys.path if Path(folder).resolve().is_relative_to(self.course)]
        is_there = path or name in IN_THE_PAGE or name.startswith("_sysconfigdata")
        return None if is_there or PathFinder.find_spec(name, own) else ModuleSpec(name, self)

    def exec_module(self, module: ModuleType) -> None:
        raise ModuleNotFoundError(f"No module named {module.__name__!r}", name=module.__name__)


def main(order: Path) -> None:
    sys.meta_path.insert(0, OnlyWhatThePageHas(order.parent / "course"))
    from mlmap_core.practice import replies

    from .service import Service, reason

    service = Service(str(order.parent))
    reasons = []
    for kind, name in json.loads(order.read_bytes()):
        try:
            item = service.find(kind, name)
            if kind == "exercises":
                _try_exercise(item)
            else:
                replies.reply({"type": "pose", "kind": kind, "name": name})
            reasons.append("")
        except NameError:  # a statement that it depends on has failed
            reasons.append(service.trouble)
        except Exception as error:
            reasons.append(reason(error))
    order.write_text(json.dumps(reasons), "utf-8")


def _try_exercise(exercise: Any) -> None:
    for case in exercise.cases:
        try:
            result = exercise.solution(*copy.deepcopy(case))
        except (ImportError, NameError, OSError):
            raise
        except Exception:  # a case may be one that is to be refused
            continue
        if exercise.accept:
            exercise.accept(result, *case)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

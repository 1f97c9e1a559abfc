"""What is checked before a scene, or a request to change its parameters, is accepted."""

import difflib
from collections.abc import Collection
from typing import Any

from mlmap_core.models.checks import whole_number

from .controls import Control
from .scene import Scene
from .scene_params import Changes

UPGRADE = (
    "{scene} defines `{method}`, which mlmap no longer calls. Draw the whole picture in "
    "`plot(self, p, figure)` in place of `setup` and `draw`, declare controls as class attributes "
    'such as `rate = mm.Slider("rate", 0, 20)`, and make handles with `ax.handle(...)`. '
    "CHANGELOG.md shows a scene before and after."
)


def declared_controls(scene: Scene) -> dict[str, Control]:
    """In the order of declaration, a subclass's first. Setting one to None removes it."""
    found: dict[str, Any] = {}
    for owner in type(scene).__mro__:
        found |= {name: value for name, value in vars(owner).items() if name not in found}
    found |= vars(scene)
    for method in ("setup", "controls"):
        if callable(found.get(method)):
            raise TypeError(UPGRADE.format(scene=type(scene).__name__, method=method))
    controls = {name: value for name, value in found.items() if isinstance(value, Control)}
    if taken := controls.keys() & vars(Scene):
        raise ValueError(f"A control cannot be called {min(taken)!r}: Scene uses that name.")
    return controls


def check_request(explorer: str, request: Changes, known: Collection[str]) -> None:
    for name in request:
        if name not in known:
            close = difflib.get_close_matches(name, list(known), 1)
            guess = f" Did you mean {close[0]}?" if close else ""
            has = f"It has: {', '.join(known)}."
            raise ValueError(f"{explorer} has no parameter {name!r}.{guess} {has}")
    if "seed" in request:
        whole_number("seed", request["seed"], at_least=0)

"""The widget that every explorer is: controls, a picture and a readout around one scene."""

import base64
import functools
import inspect
import os
import sys
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any, ParamSpec, overload

from mlmap_core.widgets.cell_runs import current_run
from mlmap_core.widgets.cell_widget import CellWidget

from . import exports
from .calls import Maker
from .scene import Scene
from .scene_params import Params
from .state import State
from .widget import ExplorerWidget

Arguments = ParamSpec("Arguments")


class Explorer(CellWidget):
    """An interactive picture of `scene`, starting at `params`.

    `function` is the function that returns this explorer, if there is one. Its defaults are
    where presets start, and "Show the call" is written with its name.
    """

    def __init__(
        self, scene: Scene, function: Callable[..., Any] | None = None, /, **params: Any
    ) -> None:
        name = (function or type(scene)).__name__
        maker = Maker(name, function, vars(scene).pop("_given_data", {}))
        self._state = State(scene, maker, params)
        run = current_run()
        before = [each for each in self._open if each._run == run and repr(each) == repr(self)]
        place = {"cell": run.cell if run else "", "number": len(before)}
        self._widget = ExplorerWidget(self._state, place)
        super().__init__([self._widget])
        self.add_class("mlmap-explorer")

    @property
    def params(self) -> Params:
        """The current settings, read-only: `params["alpha"]` or `params.alpha`."""
        return self._state.params

    @property
    def readout(self) -> str:
        """The text below the picture."""
        return self._state.frame().readout

    @property
    def presets(self) -> tuple[str, ...]:
        """The names that `preset` accepts."""
        return tuple(self._state.scene.presets)

    def set(self, **params: Any) -> None:
        """Change some settings. If one is refused, none changes."""
        self._state.change(params)

    def preset(self, name: str) -> None:
        """Go to the named preset."""
        self._state.show_case(name, {})

    def reset(self) -> None:
        """Go back to the settings that the explorer was made with."""
        self._state.change(self._state.start)

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write the picture to a .png, .svg or .pdf file, or an animation to a .gif."""
        path = Path(path)
        file_format = path.suffix.lower().removeprefix(".")
        if file_format not in exports.FORMATS:
            raise ValueError(f"Cannot save {path.name!r}: end it in .png, .svg, .pdf or .gif.")
        if path.exists() and not overwrite:
            raise FileExistsError(f"{path} exists. Choose another name, or pass overwrite=True.")
        path.write_bytes(exports.export(self._state, file_format))

    def close(self) -> None:
        if self.comm is not None:
            super().close()
            with self._state.lock:
                self._state.release()

    def __repr__(self) -> str:
        return f"<{self._state.name} explorer>"

    def _fallback(self) -> tuple[dict[str, Any], dict[str, Any], str]:
        with self._state.lock:
            png = base64.b64encode(exports.still(self._state)).decode("ascii")
            alt = self.readout.replace("\n", ". ")
        return {"image/png": png}, {"image/png": {"alt": alt}}, alt


def state_of(explorer: Explorer) -> State:
    """For the package's own use: what lies behind an explorer's public members."""
    return explorer._state


def widget_of(explorer: Explorer) -> ExplorerWidget:
    return explorer._widget


@overload
def explorer(make_scene: Callable[Arguments, Scene], /) -> Callable[Arguments, Explorer]: ...
@overload
def explorer(
    *, data: Collection[str]
) -> Callable[[Callable[Arguments, Scene]], Callable[Arguments, Explorer]]: ...
def explorer(make_scene: Any = None, /, *, data: Collection[str] = ()) -> Any:
    """Turn a function that returns a scene into one that shows it at the function's arguments.

    Each argument is a parameter of the explorer, except those named in `data`.
    """
    if make_scene is None:
        return functools.partial(explorer, data=data)
    signature = inspect.signature(make_scene)

    @functools.wraps(make_scene)
    def function(*args: Any, **kwargs: Any) -> Explorer:
        scene, given = make_scene(*args, **kwargs), signature.bind(*args, **kwargs)
        given.apply_defaults()
        values = {name: given.arguments.pop(name) for name in data}
        hers = sys._getframe(1).f_locals
        scene._given_data = {n: _source(n, v, hers) for n, v in values.items() if v is not None}
        return Explorer(scene, function, **given.arguments)

    function.__signature__ = signature.replace(return_annotation="Explorer")  # type: ignore[attr-defined]
    return function


def _source(role: str, value: Any, variables: Mapping[str, Any]) -> str:
    """How "Show the call" writes a data argument: by the caller's name for it, or by its role."""
    names = [name for name, each in variables.items() if each is value and name[:1] != "_"]
    own = getattr(value, "__name__", "") if callable(value) else ""
    return names[0] if names else own if own.isidentifier() else role

"""The part of a panel that follows matplotlib's `Axes`. It notes each call, and draws nothing."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cbook import normalize_kwargs
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from mlmap_core.explore.rendering.geometry import DPI

from .axes_and_legend import Axis
from .mark import Call, Mark, colored, hashable
from .style import INK, STYLES
from .view import Range, Scale, View

SETTINGS = (
    *(side + name for side in "xy" for name in ("lim", "label", "scale", "ticks", "ticklabels")),
    *("xtickpad", "ytickpad", "title", "title_color", "axis", "aspect", "box_aspect"),
)
ZORDERS = {"imshow": 0, "fill": 1, "plot": 2, "text": 3}
_NEED_AN_ARTIST = {"drawstyle", "ds", "markevery", "hatch"}
_LONG_NAMES = {"c", "ls", "lw", "ms", "mec", "mew", "mfc"}


class Plotting:
    """`box` is the left, bottom, width and height of the panel, in inches."""

    transAxes = "xy"

    def __init__(self, box: list[float], bare_box: list[float]) -> None:
        self.box, self._bare_box = box, bare_box
        self.settings: dict[str, Any] = {}
        self.marks: list[tuple[float, Mark]] = []  # each with its zorder
        self.labelled: list[tuple[str, Mark]] = []  # for the legend

    def set(self, **settings: Any) -> None:
        """Limits, labels, scales and ticks, by matplotlib's names.

        Ticks may be "whole", and their labels a function. `axis=False` leaves the axes out.
        `aspect` widens the limits until a unit of y is that many times as long as one of x.
        `box_aspect` shrinks the panel until it is that many times as high as wide.
        """
        if unknown := settings.keys() - SETTINGS:
            raise ValueError(f"A panel has no {min(unknown)!r}. It has: {', '.join(SETTINGS)}.")
        self.settings.update(settings)
        if settings.get("axis") is False:
            self.box = list(self._bare_box)
        if shape := settings.get("box_aspect"):
            left, bottom, width, height = self.box
            wide = min(width, height / shape)
            high = wide * shape
            self.box = [left + (width - wide) / 2, bottom + (height - high) / 2, wide, high]
        if aspect := settings.get("aspect"):
            self._widen(1 if aspect == "equal" else aspect)

    @property
    def xlim(self) -> Range:
        return self._given("xlim")

    @property
    def ylim(self) -> Range:
        return self._given("ylim")

    @property
    def inches(self) -> tuple[float, float]:
        """The panel's width and height, which differ between a wide and a narrow screen."""
        return self.box[2], self.box[3]

    def get_xaxis_transform(self) -> str:
        return "y"

    def get_yaxis_transform(self) -> str:
        return "x"

    def plot(self, *data: Any, **look: Any) -> None:
        """A line or points. `style` names one of `mm.STYLES`, and NaN leaves a gap."""
        fmt = {"fmt": data[-1]} if isinstance(data[-1], str) else {}
        is_one_line = len(data) == 2 + len(fmt) and np.ndim(data[0]) < 2 > np.ndim(data[1])
        if _NEED_AN_ARTIST & look.keys() or not is_one_line:
            return self._call("plot", *data, **_styled(look))
        self._add("plot", data[0], data[1], _styled(look) | fmt)

    def scatter(self, x: ArrayLike, y: ArrayLike, s: ArrayLike | None = None, **look: Any) -> None:
        """Points whose areas are `s`, in square points. With a `style`, they are quick to draw."""
        if "style" not in look:
            return self._call("scatter", x, y, s, **look)
        style = {"marker": "o", **_styled(look), "linestyle": "none"}
        areas = style.get("markersize", 6) ** 2 if s is None else s
        percents = 100 / 6 * np.sqrt(np.broadcast_to(areas, np.shape(x)), dtype=float)
        self._add("plot", x, y, style | {"markersize": 6}, percents.tobytes() or None)

    def fill(self, x: Any, y: Any, /, **look: Any) -> None:
        """Polygons, parted by NaN. They have no edge unless it has a `linewidth`."""
        if "style" in look:
            look = {"color": STYLES[look.pop("style")]["color"], **look}
        look = look if "lw" in look else {"linewidth": 0, **look}
        if _NEED_AN_ARTIST & look.keys():
            return self._call("fill", x, y, **look)
        self._add("fill", x, y, look)

    def fill_between(self, x: ArrayLike, y1: ArrayLike, y2: ArrayLike = 0, **look: Any) -> None:
        if look.keys() & {"where", "step", "interpolate"}:
            return self._call("fill_between", x, y1, y2, **look)
        x, y1, y2 = np.broadcast_arrays(x, y1, y2)
        self.fill(np.concatenate([x, x[::-1]]), np.concatenate([y1, y2[::-1]]), **look)

    def text(self, x: ArrayLike, y: ArrayLike, s: str, **look: Any) -> None:
        """The words as typed, dollar signs and all, at one place or at several."""
        usual = {"color": INK, "clip_on": False} | ({} if "size" in look else {"fontsize": 10})
        self._add("text", x, y, usual | look | {"s": s})

    def axhline(self, y: float = 0, **look: Any) -> None:
        self.plot([0, 1], [y, y], transform=self.get_yaxis_transform(), **look)

    def axvline(self, x: float = 0, **look: Any) -> None:
        self.plot([x, x], [0, 1], transform=self.get_xaxis_transform(), **look)

    def imshow(
        self,
        values: ArrayLike,
        cmap: Any = None,
        *,
        vmin: float | None = None,
        vmax: float | None = None,
        extent: tuple[float, float, float, float] | None = None,
        origin: str = "upper",
        zorder: float = 0,
    ) -> None:
        """A grid of numbers as coloured cells."""
        cells = colored(np.asarray(values, dtype=float), cmap, vmin, vmax)
        rows, columns = cells.shape[:2]
        if origin == "upper":
            cells, up = cells[::-1], (rows - 0.5, -0.5)
        else:
            up = (-0.5, rows - 0.5)
        x, y = np.reshape(extent or (-0.5, columns - 0.5, *up), (2, 2))
        self._add("imshow", x, y, {"zorder": zorder}, (cells.shape, cells.tobytes()))

    def legend(self, *_: Any, **__: Any) -> None:
        """Nothing to do: every mark that has a `label` is in the picture's legend."""

    def __getattr__(self, name: str) -> Callable[..., None]:
        """Any other way of drawing that matplotlib's axes have. It is slower, when it changes."""
        if name.startswith("set_"):
            return lambda *value: self.set(**{name[4:]: value[0] if len(value) == 1 else value})
        if name.startswith(("_", "get_")) or not callable(getattr(Axes, name, None)):
            raise AttributeError(f"A panel has no {name!r}.")
        return functools.partial(self._call, name)

    def view(self) -> View:
        left, bottom, width, height = (DPI * inches for inches in self.box)
        x, y = (self.settings.get(f"{side}scale") == "log" for side in "xy")
        return View(
            Scale(self._limits("x", x), left, width, x),
            Scale(self._limits("y", y), bottom, height, y),
        )

    def axis_of(self, side: str) -> Axis:
        label, ticks, names, pad = (
            self.settings.get(side + name) for name in ("label", "ticks", "ticklabels", "tickpad")
        )
        if not isinstance(ticks, str | None):
            ticks = tuple(map(float, ticks))
        axis = Axis(label or "", ticks, pad=pad or 0)
        if names is None:
            return axis
        return axis._replace(names=names if callable(names) else tuple(map(str, names)))

    def _add(
        self, method: str, x: ArrayLike, y: ArrayLike, look: dict[str, Any], extra: Any = None
    ) -> None:
        points = np.empty((np.broadcast(x, y).size, 2))
        points[:, 0], points[:, 1] = x, y
        label, zorder = look.pop("label", None), look.pop("zorder", ZORDERS[method])
        shares, clip = look.pop("transform", ""), look.pop("clip_on", True)
        style = hashable(look)
        self.marks.append((zorder, Mark(method, style, points.tobytes(), extra, shares, clip)))
        if label:
            self.labelled.append((label, self.marks[-1][1]))

    def _call(self, method: str, /, *args: Any, label: str | None = None, **kwargs: Any) -> None:
        self.marks.append((kwargs.get("zorder", 2), Mark(method, (), extra=Call(args, kwargs))))
        if label:
            look = {name: value for name, value in kwargs.items() if name in ("color", "alpha")}
            is_line = method in ("plot", "step", "errorbar", "hlines", "vlines", "axline", "stairs")
            self.labelled.append((label, Mark("plot" if is_line else "fill", hashable(look))))

    def _given(self, name: str) -> Range:
        if self.settings.get(name) is None:
            raise ValueError(f"Give this panel its {name}, as in ax.set({name}=(0, 1)).")
        first, last = map(float, self.settings[name])
        if not 0 < abs(last - first) < np.inf:
            raise ValueError(f"{name} must be two different finite numbers, not {(first, last)}.")
        return first, last

    def _limits(self, side: str, log: bool) -> Range:
        """Those given or, failing that, round numbers around the marks."""
        if self.settings.get(f"{side}lim") is None:
            marks = [mark for _, mark in self.marks if side not in mark.shares]
            values = np.concatenate([[], *(mark.points[:, "xy".index(side)] for mark in marks)])
            values = values[np.isfinite(values) & (values > (0 if log else -np.inf))]
            if len(values) and log:
                low, high = np.log10([values.min(), values.max()])
                return 10 ** np.floor(low), 10 ** (np.floor(high) + 1)
            if len(values):
                ticks = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(values.min(), values.max())
                return float(ticks[0]), float(ticks[-1])
        return self._given(f"{side}lim")

    def _widen(self, aspect: float) -> None:
        limits = np.array([self.xlim, self.ylim])
        spans, room = np.diff(limits).ravel(), np.divide(self.inches, (1, aspect))
        halves = np.sign(spans) * room * np.max(np.abs(spans) / room) / 2
        x, y = (limits.mean(axis=1)[:, None] + np.outer(halves, (-1, 1))).tolist()
        self.settings.update(xlim=x, ylim=y)


def _styled(look: Mapping[str, Any]) -> dict[str, Any]:
    own = normalize_kwargs(dict(look), Line2D) if _LONG_NAMES & look.keys() else dict(look)
    if (name := own.pop("style", None)) is not None and name not in STYLES:
        raise ValueError(f"There is no style {name!r}. There are: {', '.join(STYLES)}.")
    return {**STYLES.get(name, {}), **own}

"""The part of a panel that follows matplotlib's `Axes`. It notes each call, and draws nothing."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cbook import normalize_kwargs
from matplotlib.colors import Normalize, is_color_like
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from mlmap_core.explore.rendering.geometry import DPI
from mlmap_core.explore.rendering.templates import Style

from .axes_and_legend import Axis
from .handles import Handle
from .mark import Mark, call, hashable
from .style import INK, STYLES
from .text import short
from .view import Range, Scale, View

SETTINGS = (
    *(side + name for side in "xy" for name in ("lim", "label", "scale", "ticks", "ticklabels")),
    *("xtickpad", "ytickpad", "title", "title_color", "axis", "aspect", "box_aspect"),
)
ZORDERS = {"imshow": 0, "fill": 1, "plot": 2, "text": 3}
# With these, a mark is no longer one template at many points, and matplotlib draws it in full.
_NEED_AN_ARTIST = {"drawstyle", "markevery", "hatch", "data", "scalex", "scaley", "clip_path"}
_COMMON = {"style", "color", "alpha", "linewidth", "linestyle", "label", "zorder", "transform"}
_SHORT_NAMES = {"c", "ds", "ls", "lw", "ms", "mec", "mew", "mfc"}


class Plotting:
    """`box` is the left, bottom, width and height of the panel, in inches."""

    transAxes, transData = "xy", ""  # see View.pixels

    def __init__(self, box: list[float], bare_box: list[float]) -> None:
        self.box, self._bare_box = box, bare_box
        self.settings: dict[str, Any] = {}
        self.looks: dict[str, Style] = {}  # of the texts among the settings
        self.marks: list[tuple[float, Mark]] = []  # each with its zorder
        self.handles: list[Handle] = []
        self.labelled: list[tuple[str, Mark]] = []  # for the legend

    def set(self, **settings: Any) -> None:
        """Limits, labels, scales and ticks, by matplotlib's names.

        Ticks may be "whole", and their labels a function. `axis=False` leaves the axes out.
        `aspect` widens the limits until a unit of y is that many times as long as one of x.
        `box_aspect` shrinks the panel until it is that many times as high as wide.
        """
        if unknown := settings.keys() - SETTINGS:
            raise ValueError(f"A panel has no {min(unknown)!r}. It has: {', '.join(SETTINGS)}.")
        if {settings.get("xscale"), settings.get("yscale")} - {None, "linear", "log"}:
            raise ValueError('The scale of a panel is "linear" or "log".')
        self.settings.update(settings)
        if settings.get("axis") is False:
            self.box = list(self._bare_box)
        if shape := settings.get("box_aspect"):
            left, bottom, width, height = self.box
            wide = min(width, height / shape)
            high = wide * shape
            self.box = [left + (width - wide) / 2, bottom + (height - high) / 2, wide, high]
        if (aspect := settings.get("aspect")) not in (None, "auto"):
            self._widen(1 if aspect == "equal" else aspect)

    @property
    def xlim(self) -> Range:
        return self._limits("x")

    @property
    def ylim(self) -> Range:
        return self._limits("y")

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
        look = _styled(look)
        fmt = {"fmt": data[-1]} if data and isinstance(data[-1], str) else {}
        if len(data) != 2 + len(fmt) or not _is_simple(data[:2], look):
            return self._call("plot", *data, **look)
        self._add("plot", data[0], data[1], look | fmt)

    def scatter(self, x: Any, y: Any, s: Any = None, *more: Any, **look: Any) -> None:
        """Points whose areas are `s`, in square points. With a `style`, they are quick to draw."""
        if "style" not in look or not _is_common(more, look):
            return self._call("scatter", x, y, s, *more, **_borrowed(look, "marker", more))
        style = {"marker": "o", **_styled(look), "linestyle": "none"}
        areas = style.get("markersize", 6) ** 2 if s is None else s
        percents = 100 / 6 * np.sqrt(np.broadcast_to(areas, np.shape(x)), dtype=float)
        self._add("plot", x, y, style | {"markersize": 6}, percents.tobytes() or None)

    def fill(self, *data: Any, **look: Any) -> None:
        """Polygons, parted by NaN. They have no edge unless it is given a width or a colour."""
        if len(data) != 2 or not _is_simple(data, look):
            return self._call("fill", *data, **_filled(look))
        self._add("fill", data[0], data[1], _filled(look))

    def fill_between(self, x: Any, y1: Any, y2: Any = 0, *more: Any, **look: Any) -> None:
        if not (_is_common(more, look) and _is_simple((x, y1, y2), look)) or np.isnan(y1).any():
            return self._call("fill_between", x, y1, y2, *more, **_filled(look))
        x, y1, y2 = np.broadcast_arrays(x, y1, y2)
        self.fill(np.concatenate([x, x[::-1]]), np.concatenate([y1, y2[::-1]]), **look)

    def text(self, x: Any, y: Any, s: str, fontdict: Any = None, **look: Any) -> None:
        """The words as typed, dollar signs and all, at one place or at several."""
        usual = {"color": INK, "clip_on": False, "fontsize": 10}
        self._add("text", x, y, usual | _text_look(fontdict, **look) | {"s": s})

    def axhline(self, y: float = 0, xmin: float = 0, xmax: float = 1, **look: Any) -> None:
        self.plot([xmin, xmax], [y, y], transform=self.get_yaxis_transform(), **look)

    def axvline(self, x: float = 0, ymin: float = 0, ymax: float = 1, **look: Any) -> None:
        self.plot([x, x], [ymin, ymax], transform=self.get_xaxis_transform(), **look)

    def vlines(self, x: Any, ymin: Any, ymax: Any, *more: Any, **look: Any) -> None:
        if not _is_common(more, look):
            return self._call("vlines", x, ymin, ymax, *more, **_borrowed(look, "linestyle", more))
        x, ymin, ymax, gap = np.broadcast_arrays(np.ravel(x), ymin, ymax, np.nan)
        ends = np.ravel([x, x, gap], "F"), np.ravel([ymin, ymax, gap], "F")
        self.plot(*ends, solid_capstyle="butt", **look)

    def imshow(self, X: Any, cmap: Any = None, *more: Any, **look: Any) -> None:
        """A grid of numbers, or of colours, as cells. It sets the limits that the panel lacks."""
        rows, columns = np.shape(X)[:2]
        down = -1 if look.get("origin", "upper") == "upper" else 1
        whole = -0.5, columns - 0.5, *(-0.5, rows - 0.5)[::down]
        x, y = np.reshape(whole if look.get("extent") is None else look["extent"], (2, 2))
        self.settings = {"xlim": x, "ylim": y, **self.settings}
        is_plain = look.keys() <= {"vmin", "vmax", "extent", "origin", "zorder"}
        if more or not is_plain or np.ndim(X) != 2 or np.ma.isMA(X):
            return self._call("imshow", X, cmap, *more, **{"interpolation": "none", **look})
        scale = Normalize(look.get("vmin"), look.get("vmax"))
        cells = colormaps.get_cmap(cmap)(scale(np.ma.masked_invalid(X)), bytes=True)[::down]
        self._add("imshow", x, y, {"zorder": look.get("zorder", 0)}, (cells.shape, cells.tobytes()))

    def legend(self, *_: Any, **__: Any) -> None:
        """Nothing to do: every mark that has a `label` is in the picture's legend."""

    def __getattr__(self, name: str) -> Callable[..., None]:
        """Any other way of drawing that matplotlib's axes have. It is slower, when it changes."""
        if name.startswith("set_"):
            return functools.partial(self._set_one, name[4:])
        if name.startswith(("_", "get_")) or not callable(getattr(Axes, name, None)):
            raise AttributeError(f"A panel has no {name!r}.")
        return functools.partial(self._call, name)

    def view(self) -> View:
        left, bottom, width, height = (DPI * inches for inches in self.box)
        x, y = (self.settings.get(f"{side}scale") == "log" for side in "xy")
        return View(Scale(self.xlim, left, width, x), Scale(self.ylim, bottom, height, y))

    def axis_of(self, side: str) -> Axis:
        label, ticks, names, pad = (
            self.settings.get(side + name) for name in ("label", "ticks", "ticklabels", "tickpad")
        )
        if not isinstance(ticks, str | None):
            ticks = tuple(map(float, ticks))
        if not (names is None or callable(names)):
            names = tuple(map(str, names))
        looks = (self.looks.get(side + name, ()) for name in ("label", "ticklabels"))
        return Axis(label or "", ticks, short if names is None else names, pad or 0, *looks)

    def _set_one(self, name: str, value: Any = None, second: Any = None, /, **look: Any) -> None:
        """`set_xlabel` and its like. The panel places its own labels, and has no minor ticks."""
        first = "labels" if name.endswith("labels") else "label"
        for key in look.keys() & {name, first, "ticks", "left", "bottom", "xmin", "ymin", "value"}:
            value = look.pop(key)
        for key in look.keys() & {"labels", "fontdict", "right", "top", "xmax", "ymax"}:
            second = look.pop(key)
        if look.pop("minor", False):
            return
        if name.endswith("ticks") and second is not None:
            self._set_one(f"{name[0]}ticklabels", second, **look)
        elif name.endswith(("label", "labels", "title")):
            own = {key: look[key] for key in look if key not in ("loc", "pad", "labelpad", "y")}
            self.looks[name] = hashable(_text_look(second, **own))
        elif name.endswith("lim") and not np.ndim(value):
            value = value, second
        self.set(**{name: value})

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
        zorder = kwargs.get("zorder", ZORDERS.get(method.removesuffix("_between"), 2))
        self.marks.append((zorder, Mark(method, (), extra=call(args, kwargs))))
        if label:
            colors = filter(is_color_like, map(kwargs.get, ("color", "colors", "c", "facecolor")))
            look = {"color": next(colors, INK)}
            if method == "scatter":
                look |= {"marker": kwargs.get("marker", "o"), "linestyle": "none"}
            is_line = method.endswith(("plot", "step", "errorbar", "lines", "line", "scatter"))
            self.labelled.append((label, Mark("plot" if is_line else "fill", hashable(look))))

    def _limits(self, side: str) -> Range:
        """Those given or, for an end that is left out, a round number beyond the marks."""
        given = self.settings.get(f"{side}lim")
        first, last = (None, None) if given is None else given
        if first is None or last is None:
            low, high = self._around_marks(side)
            first, last = (low if first is None else first), (high if last is None else last)
        if not 0 < abs(last - first) < np.inf:
            raise ValueError(f"{side}lim must be two different finite numbers, not {given}.")
        return float(first), float(last)

    def _around_marks(self, side: str) -> Range:
        log = self.settings.get(f"{side}scale") == "log"
        reaches = [mark.reach() for _, mark in self.marks if side not in mark.shares]
        values = np.concatenate([[], *(points[:, "xy".index(side)] for points in reaches)])
        values = values[np.isfinite(values) & (values > (0 if log else -np.inf))]
        if not len(values):
            raise ValueError(f"Give this panel its {side}lim, as in ax.set({side}lim=(0, 1)).")
        if log:
            low, high = np.floor(np.log10([values.min(), values.max()]))
            return 10**low, 10 ** (high + 1)
        ticks = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(values.min(), values.max())
        return ticks[0], ticks[-1]

    def _widen(self, aspect: float) -> None:
        limits = np.array([self.xlim, self.ylim])
        spans, room = np.diff(limits).ravel(), np.divide(self.inches, (1, aspect))
        halves = np.sign(spans) * room * np.max(np.abs(spans) / room) / 2
        x, y = (limits.mean(axis=1)[:, None] + np.outer(halves, (-1, 1))).tolist()
        self.settings.update(xlim=x, ylim=y)


def _styled(look: Mapping[str, Any]) -> dict[str, Any]:
    own = normalize_kwargs(dict(look), Line2D) if _SHORT_NAMES & look.keys() else dict(look)
    if (name := own.pop("style", None)) is not None and name not in STYLES:
        raise ValueError(f"There is no style {name!r}. There are: {', '.join(STYLES)}.")
    return {**STYLES.get(name, {}), **own}


def _borrowed(look: dict[str, Any], part: str, more: tuple[Any, ...] = ()) -> dict[str, Any]:
    """For a mark that is no line: its style's colour and one more part, unless it has its own."""
    style = _styled({"style": look.pop("style", None)})
    has_color = more or look.keys() & {"c", "colors", "fc", "facecolor", "facecolors"}
    wanted = {part} if has_color else {part, "color"}
    return {name: style[name] for name in wanted & style.keys() if f"{name}s" not in look} | look


def _filled(look: dict[str, Any]) -> dict[str, Any]:
    has_edge = any(name.startswith(("lw", "linewidth", "ec", "edgecolor")) for name in look)
    return _borrowed(look, "") | ({} if has_edge else {"linewidth": 0})


def _text_look(fontdict: Any, /, **look: Any) -> dict[str, Any]:
    return normalize_kwargs(fontdict, Text) | normalize_kwargs(look, Text)


def _is_simple(arrays: tuple[Any, ...], look: Mapping[str, Any]) -> bool:
    is_flat = all(np.ndim(array) < 2 and not np.ma.isMA(array) for array in arrays)
    return is_flat and not _NEED_AN_ARTIST & look.keys()


def _is_common(more: tuple[Any, ...], look: Mapping[str, Any]) -> bool:
    """Whether a mark that matplotlib draws as a collection has one look, as a line does."""
    return not more and look.keys() <= _COMMON and is_color_like(look.get("color", INK))

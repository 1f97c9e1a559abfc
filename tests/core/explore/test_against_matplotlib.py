"""Geometry, painted again, looks like matplotlib's own drawing of the same calls."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from scipy.ndimage import uniform_filter

from mlmap_core.explore.drawing.sheet import HIGH, WIDE, Sheet
from mlmap_core.explore.rendering import replay
from mlmap_core.explore.rendering.geometry import DPI, Layer
from mlmap_core.explore.rendering.tracing import trace

X = np.linspace(0.2, 9.8, 300)
Y = 5 + 4 * np.sin(X)
CELLS = np.random.default_rng(0).random((5, 7))
LIMITS = {"xlim": (0.1, 10), "ylim": (0.1, 10)}
CALLS = {
    "dashes": lambda ax: ax.plot(X, Y, color="red", linestyle=(0, (4, 2)), linewidth=3),
    "format": lambda ax: ax.plot(X[::20], Y[::20], "gs-", ms=12, mec="k", alpha=0.6),
    "gaps": lambda ax: ax.plot(X, np.where(Y > 7, np.nan, Y), color="k", lw=4),
    "far off": lambda ax: ax.plot([5, 1e12], [5, 1e12], color="k", lw=4),
    "steps": lambda ax: ax.plot(X[::20], Y[::20], color="k", lw=4, drawstyle="steps-mid"),
    "fill": lambda ax: ax.fill([1, 9, 5], [1, 2, 9], facecolor="pink", edgecolor="k", lw=4),
    "far fill": lambda ax: ax.fill([3, 1e9, 1e9], [3, 3, 1e9], color="teal", lw=0),
    "band": lambda ax: ax.fill_between(X, Y, 2, color="blue", alpha=0.5, lw=0),
    "level": lambda ax: (ax.axhline(3, color="k", lw=5), ax.axvline(4, color="r", lw=5)),
    "text": lambda ax: ax.text(5, 5, "μ is\n0.5", size=40, ha="right", va="top", rotation=20),
    "bar": lambda ax: ax.bar([2, 5, 8], [3, 9, 5], color="orange", edgecolor="k"),
    "hatch": lambda ax: ax.bar([5], [8], width=6, color="white", edgecolor="k", hatch="||||"),
    "scatter": lambda ax: ax.scatter(X[::20], Y[::20], s=40 * Y[::20], c=X[::20]),
    "contourf": lambda ax: ax.contourf(np.arange(1, 8), np.arange(1, 6), CELLS),
    "image": lambda ax: ax.imshow(CELLS, "RdBu", extent=(1, 9, 2, 8)),
}
ARTISTS = {
    "smooth image": lambda ax: ax.imshow(CELLS, extent=(1, 9, 2, 8), interpolation="bilinear"),
    "raw image": lambda ax: ax.imshow(CELLS, extent=(1, 9, 2, 8), interpolation="none"),
    "mathtext": lambda ax: ax.text(2, 4, r"$\frac{\mu}{2}$", size=60),
    "clipped": lambda ax: ax.plot(X, Y, lw=9)[0].set_clip_path(
        Circle((5, 5), 4, transform=ax.transData)
    ),
    "arrow": lambda ax: ax.annotate("", (8, 8), (2, 2), arrowprops={"width": 9}),
}


def matplotlibs(draw, box, **settings):
    figure = Figure(figsize=(WIDE, HIGH), dpi=DPI)
    ax = figure.add_axes(np.divide(box, (WIDE, HIGH) * 2))
    draw(ax)
    ax.set(**LIMITS, **settings, aspect="auto")
    ax.set_axis_off()
    return figure


def assert_alike(layers, figure):
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    theirs = np.asarray(canvas.buffer_rgba(), float)[:480, :, :3]
    ours = np.asarray(replay.pixels(layers, (WIDE, HIGH), round(WIDE * DPI)), float)[:480]
    assert theirs.std() > 3
    # An edge may fall a pixel to either side. A mark that is wrong differs over a whole patch.
    assert np.abs(uniform_filter(ours - theirs, (7, 7, 1))).max() < 80


@pytest.mark.parametrize("name", CALLS)
def test_a_mark_on_a_panel(name):
    ax = (sheet := Sheet()).panel(axis=False, **LIMITS)
    CALLS[name](ax)
    assert_alike(sheet.picture({}).layers, matplotlibs(CALLS[name], ax.box))


@pytest.mark.parametrize("name", ["dashes", "format", "bar"])
def test_a_mark_on_log_axes(name):
    scales = {"xscale": "log", "yscale": "log"}
    ax = (sheet := Sheet()).panel(axis=False, **LIMITS, **scales)
    CALLS[name](ax)
    assert_alike(sheet.picture({}).layers, matplotlibs(CALLS[name], ax.box, **scales))


@pytest.mark.parametrize("name", CALLS | ARTISTS)
def test_a_traced_figure(name):
    figure = matplotlibs((CALLS | ARTISTS)[name], (0.5, 0.5, 7, 2.5))
    FigureCanvasAgg(figure)
    assert_alike([Layer(trace(figure, (WIDE * DPI, HIGH * DPI)))], figure)


def test_the_comparison_can_fail():
    ax = (sheet := Sheet()).panel(axis=False, **LIMITS)
    ax.plot(X, Y + 0.2, color="red", linestyle=(0, (4, 2)), linewidth=3)
    with pytest.raises(AssertionError):
        assert_alike(sheet.picture({}).layers, matplotlibs(CALLS["dashes"], ax.box))

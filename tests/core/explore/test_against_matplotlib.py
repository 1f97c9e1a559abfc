"""Geometry, painted again, looks like matplotlib's own drawing of the same calls."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from scipy.ndimage import uniform_filter

from mlmap_core import STYLES
from mlmap_core.explore.drawing.sheet import USUAL, Sheet
from mlmap_core.explore.rendering import replay
from mlmap_core.explore.rendering.geometry import DPI, Layer
from mlmap_core.explore.rendering.tracing import trace

WIDE, HIGH = USUAL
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
    "part of a level": lambda ax: (
        ax.axhline(3, 0.2, 0.6, color="k", lw=5),
        ax.axvline(4, ymax=0.5, c="r", lw=5),
    ),
    "vlines": lambda ax: ax.vlines([2, 5], 1, [4, 9], color="k", linewidth=6),
    "vlines in colours": lambda ax: ax.vlines([2, 5], 1, 9, colors=["r", "b"], linewidths=[4, 9]),
    "vlines by position": lambda ax: ax.vlines([2, 5], 1, 9, "g", "dashed", lw=6),
    "pale image": lambda ax: ax.imshow(CELLS, alpha=0.4, extent=(1, 9, 2, 8), aspect="auto"),
    "log image": lambda ax: ax.imshow(
        CELLS, "gray", "log", origin="lower", interpolation="nearest"
    ),
    "image in colours": lambda ax: ax.imshow(CELLS[:, :6].reshape(5, 2, 3), extent=(1, 9, 2, 8)),
    "image with a hole": lambda ax: ax.imshow(np.where(CELLS > 0.7, np.nan, CELLS), vmin=-2),
    "fill by format": lambda ax: ax.fill([1, 4, 3], [1, 2, 9], "r", [5, 9, 7], [1, 2, 9], "b"),
    "fill with an edge": lambda ax: ax.fill([1, 9, 5], [1, 2, 9], fc="w", ec="k"),
    "band in part": lambda ax: ax.fill_between(X, Y, 2, Y > 5, facecolors="b", linewidths=0),
    "band with gaps": lambda ax: ax.fill_between(X, np.where(Y > 7, np.nan, Y), color="b", lw=0),
    "masked": lambda ax: ax.plot(X, np.ma.masked_greater(Y, 7), color="k", lw=4),
    "named data": lambda ax: ax.plot("x", "y", "k", data={"x": X, "y": Y}, lw=4, scalex=False),
    "data transform": lambda ax: ax.bar([5], [8], 3, color="k", transform=ax.transData),
    "fontdict": lambda ax: ax.text(2, 5, "bold", {"size": 40, "weight": "bold"}, c="r"),
    "scatter by position": lambda ax: ax.scatter(X[::20], Y[::20], 200, "r", marker="s", ec="k"),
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


@pytest.mark.parametrize("name", [n for n in CALLS if "far" not in n and "level" not in n])
def test_limits_that_are_left_out_hold_what_matplotlib_finds(name):
    ours, theirs = Sheet().panel(), Figure().add_subplot()
    CALLS[name](ours), CALLS[name](theirs)
    if name in ("text", "fontdict"):
        theirs.update_datalim([theirs.texts[0].get_position()])
    for limits, (low, high) in zip(
        (ours.xlim, ours.ylim), theirs.dataLim.get_points().T, strict=True
    ):
        assert min(limits) <= low <= high <= max(limits) < min(limits) + 2 * (high - low) + 1


@pytest.mark.parametrize(
    "draw",
    [
        lambda ax: ax.fill_between(X, Y, where=Y > 5, style="prior", label="key"),
        lambda ax: ax.scatter(X, Y, style="prior", edgecolors="none", label="key"),
        lambda ax: ax.vlines([2, 5], 1, 9, style="prior", linewidths=3, label="key"),
    ],
)
def test_a_style_colours_a_mark_that_matplotlib_draws_in_full_and_its_key(draw):
    draw((sheet := Sheet()).panel(axis=False))
    legend, mark = sheet.picture({}).layers
    assert STYLES["prior"]["color"] in legend.json and STYLES["prior"]["color"] in mark.json


def test_setters_take_matplotlibs_arguments():
    ax = (sheet := Sheet()).panel()
    ax.plot([1, 2], [3, 4])
    ax.set_xlim(right=5), ax.set_ylim(0), ax.set_yscale("linear"), ax.set_aspect("auto")
    ax.set_xlabel("across", fontsize=14, labelpad=2), ax.set_ylabel(ylabel="up", color="red")
    ax.set_title("above", {"size": 12, "weight": "normal"}, loc="left")
    ax.set_xticks([1, 2], labels=["one", "two"], rotation=45), ax.set_xticks([3], minor=True)
    ax.set_yticks(ticks=[1]), ax.set_yticklabels(labels=["low"], style="italic")
    assert (ax.xlim, ax.ylim) == ((1, 5), (0, 4))
    operations = [each for layer in sheet.picture({}).layers for each in layer.operations]
    texts = {each["text"]: each for each in operations if "text" in each}
    assert texts.keys() == {"across", "up", "above", "one", "two", "low"}
    assert [texts[name]["size"] / replay.UNITS_A_POINT for name in ("across", "above")] == [14, 12]
    assert (texts["up"]["fill"], texts["two"]["angle"]) == ("#ff0000ff", 45)
    assert texts["low"]["italic"] and not texts["above"]["bold"]
    with pytest.raises(ValueError, match='"linear" or "log"'):
        ax.set_xscale("symlog")

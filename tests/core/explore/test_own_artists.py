"""Scenes written with `controls`, `setup`, `draw` and `changed`, and stock ipywidgets."""

import ipywidgets
import numpy as np
import pytest
from ipywidgets.widgets.widget import _instances as open_widgets

import mlmap_core as mm
from mlmap_core.explore import own_artists
from tools.explorer_tour import picture


class Wave(mm.Scene):
    def __init__(self):
        self.widgets = {
            "height": ipywidgets.FloatSlider(min=0, max=9, description="height"),
            "scale": ipywidgets.FloatLogSlider(base=2, min=-3, max=3, step=0.5),
            "shape": ipywidgets.ToggleButtons(options=["sin", "cos"]),
            "color": ipywidgets.Dropdown(options={"red": (1, 0, 0), "blue": (0, 0, 1)}),
        }

    def controls(self):
        return self.widgets

    def setup(self, figure):
        self.ax = figure.add_subplot(xlim=(0, 7))
        (self.plot,) = self.ax.plot([], [], animated=True)

    def draw(self, p):
        if p.height == 1.3:
            raise ZeroDivisionError("unlucky")
        if self.changed("top", top := max(2, p.height)):
            self.ax.set_ylim(-top, top)
        if self.ax.get_title() != f"{p.scale}":  # a change of background that is not declared
            self.ax.set_title(f"{p.scale}")
        x = np.linspace(0, 7, 50)
        self.plot.set(data=(x, p.height * getattr(np, p.shape)(x + p.step)), color=p.color)

    def describe(self, p):
        return {0: "start", 10: "middle", 20: "end"}[p.step]

    def steps(self, p):
        return [0, 10, 20]


def wave(scene=None, **params):
    usual = {"height": 1.0, "scale": 1.0, "shape": "sin", "color": (1, 0, 0), "step": 0}
    return mm.Explorer(scene or Wave(), **usual | params)


def test_the_background_is_redrawn_only_when_it_is_new(monkeypatch):
    explorer, drawn, record = wave(), [], own_artists.record
    monkeypatch.setattr(own_artists, "record", lambda a, size: drawn.append(a) or record(a, size))
    for change, redraws in [({"height": 0.5}, 0), ({"height": 5}, 1), ({"height": 1}, 0)]:
        drawn.clear()
        explorer.set(**change)
        assert len(drawn) == 1 + redraws, change
    explorer.set(scale=2)
    assert picture(explorer).tobytes() == picture(wave(scale=2)).tobytes()


def test_stock_widgets_and_the_page_both_set_the_parameters(page_of):
    explorer = wave(scene := Wave())
    page, widgets = page_of(explorer), scene.widgets
    height, scale, color = page.ask("set", name="color", value="blue")["setting"]["controls"]
    assert (height["high"], color["options"]) == (9, ["red", "blue"])
    assert (scale["low"], scale["high"], 10 ** scale["step"]) == (0.125, 8, pytest.approx(2**0.5))
    assert widgets["color"].value == explorer.params.color == (0, 0, 1)
    assert explorer.children[0].children == (widgets["shape"],)

    widgets["shape"].value, widgets["height"].value = "cos", 2
    assert page.heard[-1]["frames"][0]["values"]["height"] == 2
    assert explorer.params.shape == "cos"
    widgets["height"].value = 1.3
    assert page.heard[-1]["text"] == "ZeroDivisionError: unlucky"
    assert widgets["height"].value == explorer.params.height == 2


def test_the_step_buttons_keep_to_the_listed_steps(page_of):
    assert page_of(wave()).ask("step", count=1)["frames"][0]["sentence"] == "middle"


def test_closing_frees_the_stock_widgets():
    count = len(open_widgets)
    wave().close()
    with pytest.raises(ValueError, match="height must be a number from 0.0 to 9.0"):
        wave(height=10)
    assert len(open_widgets) == count

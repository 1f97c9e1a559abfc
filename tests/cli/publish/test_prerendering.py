"""Recorded frames against a live explorer that is given the page's own requests."""

import itertools
import json
import random
import zlib

import pytest

import mlmap_core as mm
from mlmap_cli.publish import prerendering
from mlmap_cli.publish.stops import stops, thinned
from mlmap_core import explore
from mlmap_core.explore.explorer import state_of, widget_of


class LazyAssets:
    """Makes only the sweeps that a test reads."""

    def __init__(self):
        self.makers = {}

    def put(self, folder, content, suffix):
        return unpacked(content)

    def once(self, key, make):
        return {"make": self.makers.setdefault(key, make)}


def unpacked(payload):
    return json.loads(zlib.decompress(payload))["frames"]


def frames(sweep):
    """The wide frame and the narrow one at each place."""
    return list(zip(*sweep["make"]()["files"], strict=True))


def prerender(explorer, assets=None):
    return prerendering.Prerendered(state_of(explorer), assets or LazyAssets()).write()


def ask(explorer, kind, narrow=False, **request):
    request |= {"kind": kind, "narrow": narrow, "held": []}
    return unpacked(widget_of(explorer)._reply_to(request)[1])[0]


def assert_shows(explorer, pair):
    for narrow, frame in enumerate(pair):
        live = ask(explorer, "show", bool(narrow))
        for part in ("numbers", "sentence", "values", "call", "layers"):
            assert frame[part] == live[part], (part, live["call"])
    state_of(explorer).narrow = False


def assert_sweep_is_live(explorer, sweep, return_to_case):
    places = itertools.product(*sweep["stops"].values())
    for values, pair in zip(places, frames(sweep), strict=True):
        return_to_case()
        for name, value in zip(sweep["stops"], values, strict=True):
            ask(explorer, "set", name=name, value=value)
        assert_shows(explorer, pair)


@pytest.fixture(autouse=True)
def few_frames(monkeypatch):
    for name in ("FINE", "COARSE", "PAIRED_STOPS"):
        monkeypatch.setattr(prerendering, name, 1)
    monkeypatch.setattr(
        prerendering, "thinned", lambda count, keep, _: sorted({0, keep, count - 1})
    )


@pytest.mark.parametrize("name", explore.__all__)
def test_every_explorer_is_prerendered_with_the_kernels_own_words(name):
    explorer, choose = getattr(explore, name)(), random.Random(name).choice
    before, data = explorer.params, prerender(explorer)
    assert explorer.params is before
    assert list(data["presets"]) == list(explorer.presets)

    preset = choose(explorer.presets)
    case = data["cases"][data["presets"][preset]]
    shown = ask(explorer, "preset", name=preset)
    assert_shows(explorer, *frames(case["still"]))
    sliders = {c["name"] for c in case["controls"] if c["kind"] == "slider"}
    sweeps = [sweep for sweep in case["sweeps"] if sliders & set(sweep.get("stops", ()))]
    assert {n for sweep in sweeps for n in sweep["stops"]} == sliders - set(shown["disabled"])

    assert bool(case["run"]) == ("run" in shown)
    if case["run"]:
        ask(explorer, "seek", value=shown["run"]["count"] - 1)
        assert_shows(explorer, frames(case["run"])[-1])
    step = {"step": explorer.params.step} if case["run"] else {}

    def return_to_case():
        explorer.preset(preset)
        explorer.set(**step)

    if alone := [sweep for sweep in sweeps if len(sweep["stops"]) == 1]:
        assert_sweep_is_live(explorer, choose(alone), return_to_case)
    explorer.close()


def test_explorers_that_share_assets_share_only_what_is_the_same():
    assets = LazyAssets()
    prerender(explore.mle_vs_map(heads=6, tails=4), assets)
    made = len(assets.makers)
    other = explore.mle_vs_map(heads=1, tails=4)
    pair, *alone = prerender(other, assets)["cases"][0]["sweeps"]
    assert made < len(assets.makers) < 1.5 * made
    assert list(pair["stops"]) == ["alpha", "beta"]
    for sweep in (pair, *alone):
        assert_sweep_is_live(other, sweep, other.reset)


class Field(mm.Scene):
    size = mm.Slider("size", 0, 1, step=1, default=1)

    def plot(self, p, figure):
        ax = figure.panel(xlim=(0, 10), ylim=(0, 10))
        ax.dot(p.x, p.y, drag=("x", "y"))

    def describe(self, p):
        return f"{p.x / p.size} {p.y}"


def test_a_handle_with_no_slider_reaches_all_of_its_panel(monkeypatch):
    monkeypatch.setattr(prerendering, "FINE_GRID", 1)
    (case,) = prerender(mm.Explorer(Field(), x=5, y=5))["cases"]
    (sweep,) = (case["sweeps"][number] for number in case["draggable"].values())
    spots = {tuple(map(float, wide["sentence"].split())) for wide, _ in frames(sweep)}
    assert {(0, 0), (0, 10), (5, 5), (10, 0), (10, 10)} < spots
    assert not case["fixed"]


def test_a_setting_that_fails_keeps_its_reason():
    (case,) = prerender(mm.Explorer(Field(), x=5, y=5))["cases"]
    assert case["sweeps"][0]["make"]()["refusals"] == {0: "ZeroDivisionError: division by zero"}


@pytest.mark.parametrize(
    ("slider", "value", "expected"),
    [
        (mm.Slider("", 0, 3), 1, [0, 1, 2, 3]),
        (mm.Slider("", 0, 1, step=0.01), 0.37, [0, 0.2, 0.37, 0.6, 0.8, 1]),
        (mm.Slider("", 0, 10, limits=(0, 99)), 25, [0, 5, 10, 15, 20, 25]),
        (mm.Slider("", 0.01, 1000, log=True), 1, [0.01, 0.1, 1, 10, 100, 1000]),
    ],
)
def test_stops_are_round_and_hold_the_ends_and_the_present_value(slider, value, expected):
    assert stops(slider, [value], 5) == expected


def test_a_thinned_run_keeps_its_start_its_end_and_the_frame_on_show():
    kept = thinned(1000, 333, 100)
    assert {*range(11), 333, 999} < set(kept) and len(kept) < 115


def test_a_run_of_one_frame_cannot_be_played():
    (case, *_) = prerender(explore.descent(gradient=lambda w, X, y: None))["cases"]
    ((frame, _),) = frames(case["still"])
    assert frame["run"]["count"] == 1 and frame["run"]["frozen"]

"""Recorded frames against a live explorer that is given the page's own requests."""

import itertools
import json
import random
import zlib

import pytest

import mlmap_core as mm
from mlmap_cli.publish import recording
from mlmap_cli.publish.stops import stops, thinned
from mlmap_core import explore
from mlmap_core.explore.explorer import stage_of, state_of


class LazyShelf:
    """Makes only the reels that a test reads."""

    def __init__(self):
        self.makers = {}

    def put(self, folder, content, suffix):
        return unpacked(content)

    def once(self, key, make):
        return {"make": self.makers.setdefault(key, make)}


def unpacked(payload):
    return json.loads(zlib.decompress(payload))["frames"]


def frames(reel):
    """The wide frame and the narrow one at each place."""
    return list(zip(*reel["make"]()["files"], strict=True))


def record(explorer, shelf=None):
    return recording.Recording(state_of(explorer), shelf or LazyShelf()).write()


def ask(explorer, kind, narrow=False, **request):
    request |= {"kind": kind, "narrow": narrow, "held": []}
    return unpacked(stage_of(explorer)._reply_to(request)[1])[0]


def assert_shows(explorer, pair):
    for narrow, frame in enumerate(pair):
        live = ask(explorer, "show", bool(narrow))
        for part in ("numbers", "sentence", "values", "call", "layers"):
            assert frame[part] == live[part], (part, live["call"])
    state_of(explorer).narrow = False


def assert_reel_is_live(explorer, reel, return_to_case):
    places = itertools.product(*reel["stops"].values())
    for values, pair in zip(places, frames(reel), strict=True):
        return_to_case()
        for name, value in zip(reel["stops"], values, strict=True):
            ask(explorer, "set", name=name, value=value)
        assert_shows(explorer, pair)


@pytest.fixture(autouse=True)
def few_frames(monkeypatch):
    for name in ("FINE", "COARSE", "TOGETHER_STOPS"):
        monkeypatch.setattr(recording, name, 1)
    monkeypatch.setattr(recording, "thinned", lambda count, keep, _: sorted({0, keep, count - 1}))


@pytest.mark.parametrize("name", explore.__all__)
def test_every_explorer_is_recorded_with_the_kernels_own_words(name):
    explorer, choose = getattr(explore, name)(), random.Random(name).choice
    before, data = explorer.params, record(explorer)
    assert explorer.params is before
    assert list(data["presets"]) == list(explorer.presets)

    preset = choose(explorer.presets)
    case = data["cases"][data["presets"][preset]]
    shown = ask(explorer, "preset", name=preset)
    assert_shows(explorer, *frames(case["still"]))
    sliders = {c["name"] for c in case["controls"] if c["kind"] == "slider"}
    reels = [reel for reel in case["reels"] if sliders & set(reel.get("stops", ()))]
    assert {n for reel in reels for n in reel["stops"]} == sliders - set(shown["disabled"])

    assert bool(case["run"]) == ("run" in shown)
    if case["run"]:
        ask(explorer, "seek", value=shown["run"]["count"] - 1)
        assert_shows(explorer, frames(case["run"])[-1])
    step = {"step": explorer.params.step} if case["run"] else {}

    def return_to_case():
        explorer.preset(preset)
        explorer.set(**step)

    if alone := [reel for reel in reels if len(reel["stops"]) == 1]:
        assert_reel_is_live(explorer, choose(alone), return_to_case)
    explorer.close()


def test_explorers_that_share_a_shelf_share_only_what_is_the_same():
    shelf = LazyShelf()
    record(explore.mle_vs_map(heads=6, tails=4), shelf)
    made = len(shelf.makers)
    other = explore.mle_vs_map(heads=1, tails=4)
    pair, *alone = record(other, shelf)["cases"][0]["reels"]
    assert made < len(shelf.makers) < 1.5 * made
    assert list(pair["stops"]) == ["alpha", "beta"]
    for reel in (pair, *alone):
        assert_reel_is_live(other, reel, other.reset)


class Field(mm.Scene):
    size = mm.Slider("size", 0, 1, step=1, default=1)

    def plot(self, p, figure):
        ax = figure.panel(xlim=(0, 10), ylim=(0, 10))
        ax.dot(p.x, p.y, drag=("x", "y"))

    def describe(self, p):
        return f"{p.x / p.size} {p.y}"


def test_a_ring_with_no_slider_reaches_all_of_its_panel(monkeypatch):
    monkeypatch.setattr(recording, "FINE_GRID", 1)
    (case,) = record(mm.Explorer(Field(), x=5, y=5))["cases"]
    (reel,) = (case["reels"][number] for number in case["rings"].values())
    spots = {tuple(map(float, wide["sentence"].split())) for wide, _ in frames(reel)}
    assert {(0, 0), (0, 10), (5, 5), (10, 0), (10, 10)} < spots
    assert not case["fixed"]


def test_a_setting_that_fails_keeps_its_reason():
    (case,) = record(mm.Explorer(Field(), x=5, y=5))["cases"]
    assert case["reels"][0]["make"]()["refusals"] == {0: "ZeroDivisionError: division by zero"}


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
    (case, *_) = record(explore.descent(gradient=lambda w, X, y: None))["cases"]
    ((frame, _),) = frames(case["still"])
    assert frame["run"]["count"] == 1 and frame["run"]["frozen"]

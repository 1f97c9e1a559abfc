"""Recorded settings and frames against a live explorer that is given the page's own requests."""

import json
import random
import zlib

import pytest

import mlmap_core as mm
from mlmap_cli.publish import prerendering
from mlmap_cli.publish.frame_files import FrameFiles
from mlmap_cli.publish.moves import END, identity
from mlmap_cli.publish.sequences import NOTEBOOK_MARK, Step, sequences_in, with_marks
from mlmap_cli.publish.stops import run_steps, stops
from mlmap_core import explore
from mlmap_core.explore.explorer import state_of, widget_of


class Assets:
    """Keeps what it is given in memory, unpacked."""

    def __init__(self):
        self.made = {}

    def put(self, folder, content, suffix):
        return json.loads(zlib.decompress(content))

    def once(self, key, make):
        self.made[key] = self.made.get(key) or make()
        return self.made[key]


def planned(explorer, text=""):
    site = prerendering.Prerendered(state_of(explorer))
    site.sequences += sequences_in(text)
    site.plan()
    return site


def ask(explorer, kind, narrow=False, **request):
    request |= {"kind": kind, "narrow": narrow, "held": []}
    payload = widget_of(explorer)._reply_to(request)[1]
    return json.loads(zlib.decompress(payload))["frames"][0]


def ways(index, setting):
    """Each request that the page can make of a control or a button, with where it leads."""
    for name, lines in index["moved"].items():
        line = index["lines"][lines[setting]] if lines[setting] >= 0 else {}
        for value, target in zip(line.get("stops", ()), line.get("targets", ()), strict=False):
            yield {"kind": "set", "name": name, "value": value}, target
    for label, presses in index["presses"].items():
        if presses[setting]:
            yield {"kind": "button", "label": label}, presses[setting][0]


@pytest.fixture(autouse=True)
def few_frames(monkeypatch):
    for name in ("FINE", "MEDIUM", "COARSE", "PRESSES", "FEW_OPTIONS"):
        monkeypatch.setattr(prerendering, name, 2)
    for name in ("FINE_GRID", "COARSE_GRID"):
        monkeypatch.setattr(prerendering, name, 3)


@pytest.mark.parametrize("name", explore.__all__)
def test_on_a_random_walk_each_control_does_just_what_it_does_live(name):
    explorer, choose = getattr(explore, name)(), random.Random(name).choice
    state, before = state_of(explorer), explorer.params
    site = planned(explorer)
    assert explorer.params is before
    index, settings = site.recording.index(), site.recording.settings
    assert all(END in frames for frames in index["frames"])

    for preset in (choose(explorer.presets), choose(explorer.presets)):
        explorer.preset(preset)
        setting = site.cases[site.presets[preset]].setting
        kinds = {n: c.spec()["kind"] for n, c in state.controls().items()}
        usable = {n for n in kinds if kinds[n] in ("slider", "checkbox")} - {
            *state.frame().disabled
        }
        assert usable <= {request.get("name") for request, _ in ways(index, setting)}
        for _ in range(4):
            onward = [way for way in ways(index, setting) if isinstance(way[1], int)]
            if not onward:  # after the last recorded press of a button
                break
            request, setting = choose(onward)
            ask(explorer, **request)
            assert identity(explorer.params, 4) == identity(settings[setting], 4), request

    last = FrameFiles(state, Assets()).write([(explorer.params, END)])
    if state.animated:
        explorer.set(step=10**9)
    for narrow, file in enumerate(last["files"]):
        live = ask(explorer, "show", bool(narrow))
        for part in ("numbers", "sentence", "values", "call", "layers"):
            assert file["frames"][0][part] == live[part], (part, live["call"])
    explorer.close()


def test_explorers_that_share_assets_share_only_what_is_the_same():
    assets = Assets()
    prerendering.Prerendered(state_of(explore.odds())).write(assets)
    made = len(assets.made)
    other = prerendering.Prerendered(state_of(explore.odds(b=-1.5))).write(assets)
    assert made < len(assets.made) < 1.7 * made
    assert other["first"][0]["frames"][0]["call"] == "explore.odds(b=-1.5)"


class Field(mm.Scene):
    size = mm.Slider("the size", 0, 100, default=1)
    tilt = mm.Slider("tilt", 0.1, 50, log=True, default=1)
    turn = mm.Slider("turn", 0, 100, default=0)
    name = mm.Text("name")

    def plot(self, p, figure):
        ax = figure.panel(xlim=(0, 10), ylim=(0, 10))
        ax.dot(p.x, p.y, drag=("x", "y"))

    def describe(self, p):
        return f"{p.x / p.size} {p.y}"

    def buttons(self):
        return {"Right": lambda p: {"x": p.x + 1}}


def field(text=""):
    return planned(mm.Explorer(Field(), x=5, y=5), text)


def test_a_handle_with_no_slider_reaches_all_of_its_panel():
    recording = field().recording
    index = recording.index()
    (key,) = index["handles"].values()
    targets = index["lines"][index["moved"][key][0]]["targets"]
    spots = {(recording.settings[each].x, recording.settings[each].y) for each in targets}
    assert {(0, 0), (0, 10), (5, 5), (10, 0), (10, 10)} <= spots


def test_a_handle_that_draws_is_left_out_since_each_stroke_would_undo_the_last():
    assert planned(explore.naive_bayes()).recording.handles == {}


def test_a_setting_that_fails_keeps_its_reason():
    state = state_of(mm.Explorer(Field(), x=5, y=5))
    batch = [(state.params, END), (state.params | {"size": 0}, END)]
    written = FrameFiles(state, Assets()).write(batch)
    assert written["refusals"] == {1: "ZeroDivisionError: division by zero"}


def test_a_sequence_opens_its_own_way_and_no_other():
    recording = field("<!-- try: set the size to 37; press Right 2 times -->").recording
    index = recording.index()
    reached = {repr(request): target for request, target in ways(index, 0)}
    named, end = (reached[repr({"kind": "set", "name": "size", "value": x})] for x in (37.0, 100.0))
    once = index["presses"]["Right"][named][0]
    twice = index["presses"]["Right"][once][0]
    assert (recording.settings[twice].size, recording.settings[twice].x) == (37, 7)
    assert index["presses"]["Right"][twice] is None
    assert {request.get("name") for request, _ in ways(index, end)} == {"size"}


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ("wiggle tilt", "has the step 'wiggle tilt'. A step is one of: reset, choose"),
        ("move slope", "no control 'slope'. It has: .*'the size'"),
        ("choose Flat", "no preset 'Flat'. It has: none"),
        ("press Left", "no button 'Left'. It has: 'Right'"),
        ("drag dot", "no recordable ring 'dot'"),
        ("tick tilt", "Only a box is ticked"),
        ("set tilt to 70", "tilt must be a number from 0.1 to 50"),
        ("set name to Ann", "work only in the notebook"),
        ("play", "not an animation"),
        ("move size; move tilt; move turn", "more than 2,000 settings"),
    ],
)
def test_a_sequence_that_cannot_be_recorded_is_named_with_the_cause(steps, cause):
    with pytest.raises(ValueError, match=f"<!-- try: {steps} -->.*{cause}"):
        field(f"<!-- try: {steps} -->")


def test_sequences_are_read_from_comments_but_not_from_quoted_code():
    text = """One. <!-- try "named": in odds(x=1); set a to b to 2;
      press Toss 10; press Toss 10 3 times --> `<!-- try in the notebook -->`
    Two. <!-- try in the notebook --> <!-- trying --> <!-- try this later -->"""
    first, second = sequences_in(text, 3)
    assert (first.name, first.call, first.needs_notebook) == ("named", "odds(x=1)", False)
    assert first.steps == (
        Step("set", "a to b", "2"),
        Step("press", "Toss 10"),
        Step("press", "Toss 10", "3"),
    )
    assert second.needs_notebook and second.steps == ()
    assert first.explorer({1: "odds(x=1)", 2: "odds()", 5: "odds(x=1)"}) == 1
    assert second.explorer({1: "a", 2: "b", 5: "c"}) == 2 and second.explorer({5: "c"}) == 5
    assert with_marks(text).startswith(
        f"One.  `<!-- try in the notebook -->`\n    Two. {NOTEBOOK_MARK}"
    )


@pytest.mark.parametrize(
    ("slider", "value", "expected"),
    [
        (mm.Slider("", 0, 3), 1, [0, 1, 2, 3]),
        (mm.Slider("", 0, 1, step=0.01), 0.37, [0, 0.2, 0.37, 0.4, 0.6, 0.8, 1]),
        (mm.Slider("", 0, 10, limits=(0, 99)), 25, [0, 5, 10, 15, 20, 25]),
        (mm.Slider("", 0.01, 1000, log=True), 1, [0.01, 0.1, 1, 10, 100, 1000]),
        (mm.Slider("", 0.5, 20, log=True), 14, [0.5, 1, 2, 5, 10, 14, 20]),
    ],
)
def test_stops_are_round_and_hold_the_ends_and_the_present_value(slider, value, expected):
    assert stops(slider, [value], 5) == expected


def test_runs_of_any_length_thin_out_alike():
    short, long = run_steps(range(48)), run_steps(range(301))
    assert short[:11] == list(range(11)) and short == [step for step in long if step < 47]
    assert len(long) < 30 and set(long) < set(run_steps(range(301), 100))
    assert run_steps([0]) == run_steps([0], 100) == []

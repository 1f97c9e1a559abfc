"""The shared machinery, on a small scene that has one of everything."""

import base64
import copy
import gc
import io
import threading
import weakref

import numpy as np
import pytest
from ipywidgets.widgets.widget import _instances as open_widgets
from PIL import Image

import mlmap_core as mm
from mlmap_core import explore
from mlmap_core.explore import exports
from mlmap_core.explore.explorer import state_of, widget_of
from mlmap_core.widgets import cell_widget
from mlmap_core.widgets.families import family
from tools.explorer_tour import handle, label_problems, picture


class Wave(mm.Scene):
    height = mm.Slider("height", 0, 2, 0.1, limits=(0, 50))
    last = mm.Slider("last", 1, 5000)
    scale = mm.Slider("scale", 0.01, 100, log=True)
    presets = {"Tall": {"height": 2.0}}
    runs = 0

    @mm.cached
    def x(self, p):
        self.runs += 1
        return np.linspace(0, 7, 50 + p.last % 2)

    @mm.cached
    def y(self, p):
        return p.height * np.sin(self.x(p) + p.step / 10)

    def plot(self, p, figure):
        if p.height == 1.3:
            raise ZeroDivisionError("unlucky <b>height</b>")
        ax, side = figure.panels(2, 1)
        ax.set(xlim=(0, 7), ylim=(-max(2, p.height), max(2, p.height)))
        ax.plot(self.x(p), self.y(p))
        ax.handle("crest", 1, p.height, (None, "height"))
        side.set(xscale="log", xlim=(0.01, 100), ylim=(0, 1))
        side.dot(p.scale, 0.5, drag="scale")

    def describe(self, p):
        return f"Height {p.height} at step {p.step}."

    def steps(self, p):
        return [*range(0, p.last, 1 + p.last // 100), p.last]


def wave(height=1.0, last=20, scale=1.0, step=0):
    return mm.Explorer(Wave(), wave, height=height, last=last, scale=scale, step=step)


@pytest.fixture
def explorer():
    explorer = wave()
    yield explorer
    explorer.close()


@pytest.fixture
def page(explorer, page_of):
    return page_of(explorer)


@pytest.fixture
def run_cell(monkeypatch):
    def start(cell):
        run = cell_widget.CellRun(cell, str(next(requests)))
        monkeypatch.setattr(cell_widget, "current_run", lambda: run)
        monkeypatch.setattr("mlmap_core.explore.explorer.current_run", lambda: run)

    requests = iter(range(10**6))
    return start


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"hieght": 1}, "Did you mean height"),
        ({"height": -1}, "height must be a number from 0 to 50, not -1"),
        ({"height": float("nan")}, "height must be a number"),
        ({"height": "1"}, "height must be a number"),
        ({"last": 2.5}, "last must be a whole number"),
        ({"step": -1}, "step must be a whole number"),
    ],
)
def test_a_refused_change_names_its_cause_and_changes_nothing(explorer, change, message):
    before = explorer.params
    with pytest.raises(ValueError, match=message):
        explorer.set(scale=2, **change)
    assert explorer.params == before


def test_params_read_both_ways_and_are_frozen(explorer):
    before = explorer.params
    explorer.set(height=np.float64(0.5))
    assert (before.height, explorer.params["height"]) == (1.0, 0.5)
    assert type(explorer.params.height) is float
    assert copy.deepcopy(before) == before == dict(before.items())
    with pytest.raises(AttributeError, match="read-only"):
        explorer.params.height = 2
    with pytest.raises(TypeError, match="read-only"):
        explorer.params["height"] = 2


@pytest.mark.parametrize("name", ["items", "keys", "values", "get", "update", "name"])
def test_a_parameter_may_have_the_name_of_a_method_of_dict(name, page_of):
    members = {
        name: mm.Slider(name, 0, 9, default=2),
        "twice": mm.cached(lambda self, p: 2 * getattr(p, name)),
        "plot": lambda self, p, figure: figure.panel().dot(self.twice(p), p[name]),
        "describe": lambda self, p: f"{self.twice(p)} {dict(p)}",
    }
    explorer = mm.Explorer(type("Named", (mm.Scene,), members)())
    page_of(explorer).ask("set", name=name, value=3)
    assert explorer.readout == f"6 {{{name!r}: 3}}"
    explorer.reset()
    assert getattr(explorer.params, name) == 2


def test_a_control_named_like_a_method_of_scene_is_refused():
    with pytest.raises(ValueError, match="cannot be called 'steps'"):
        mm.Explorer(type("Named", (mm.Scene,), {"steps": mm.Slider("steps", 0, 9)})())


@pytest.mark.parametrize(
    ("name", "typed", "result"),
    [
        ("height", " 30 ", 30),
        ("height", "0.99", 0.99),
        ("last", "1,200", 1200),
        ("height", "−1", "from 0 to 50, not -1.0"),
        ("last", "2.5", "whole number"),
        ("height", "1/2", 0.5),
        ("height", "1,5", 1.5),
        ("last", "12/3", 4),
        ("height", "1/0", "divides by zero"),
        ("height", "1,200", "Type 1.200 or 1200"),
        ("height", "", "Type one number, such as 0.5 or 1/2"),
    ],
)
def test_a_typed_number_takes_effect_or_gets_a_message(explorer, page, name, typed, result):
    reply = page.ask("set", name=name, value=typed)
    if isinstance(result, str):
        assert result in reply["text"]
    else:
        assert explorer.params[name] == reply["frames"][0]["values"][name] == result


def test_a_broken_scene_raises_from_set_and_shows_its_error_to_a_user(explorer, page):
    before = picture(explorer).tobytes()
    with pytest.raises(ZeroDivisionError):
        explorer.set(height=1.3)
    reply = page.ask("set", name="height", value=1.3)
    assert reply["text"] == "ZeroDivisionError: unlucky <b>height</b>"
    assert explorer.params.height == 1
    assert picture(explorer).tobytes() == before


def test_presets_start_from_the_defaults_and_reset_returns_to_the_call(page_of):
    page = page_of(explorer := wave(scale=3.0))
    assert page.ask("preset", name="Tall")["setting"]["preset"] == "Tall"
    assert (explorer.params.height, explorer.params.scale) == (2, 1)
    explorer.set(last=5)
    assert page.heard[-1]["setting"]["preset"] is None
    page.ask("reset")
    assert (explorer.params.height, explorer.params.scale) == (1, 3)
    with pytest.raises(ValueError, match="no preset 'Short'. It has: 'Tall'"):
        explorer.preset("Short")


def test_only_layers_that_the_page_lacks_are_sent(page):
    first = page.ask("show")
    reply = page.ask("set", name="height", value=0.5, held=list(first["layers"]))
    assert len(reply["layers"]) == 1  # the curve
    assert set(reply["frames"][0]["layers"]) <= {*first["layers"], *reply["layers"]}


def test_the_step_outlasts_a_shorter_run_and_follows_the_end(explorer):
    explorer.set(step=15)
    explorer.set(last=8)
    assert explorer.params.step == 8
    explorer.set(last=100)
    assert explorer.params.step == 15
    explorer.set(step=10**9)
    explorer.set(last=50)
    assert explorer.params.step == 50


def test_the_step_buttons_visit_steps_that_playback_skips(explorer, page):
    explorer.set(last=1000, step=1000)
    assert page.ask("step", count=-1)["frames"][0]["run"]["position"] == "step 999 of 1,000"
    page.ask("step", count=-5000)
    assert explorer.params.step == 0


def test_a_cached_result_lasts_until_a_parameter_that_it_read_changes(explorer):
    scene = state_of(explorer).scene
    runs = scene.runs
    explorer.set(step=3, height=0.5, scale=2)
    assert scene.runs == runs
    explorer.set(last=21)  # which y reads only through x
    assert (scene.runs, len(scene.y(explorer.params))) == (runs + 1, 51)


def test_frames_ahead_equal_real_ones_and_change_nothing(explorer, page):
    before = explorer.params
    low, broken, high = page.ahead("height", [0.5, 1.3, 2])
    assert (explorer.params, broken) == (before, None)
    assert [low, high] == [page.ask("set", name="height", value=v)["frames"][0] for v in (0.5, 2)]


def test_fetching_ahead_keeps_to_its_time_and_gives_way_to_a_running_cell(page, monkeypatch):
    assert len(page.ahead("height", [0.5, 0.6, 0.7], budget=0)) == 1
    monkeypatch.setattr(page.widget._cell_is_running, "is_set", lambda: True)
    assert page.ahead("height", [0.5]) == []
    assert len(page.ahead("", [1, 2])) == 2  # an animation that is playing goes on


def test_params_follow_the_player_unless_a_cell_has_changed_them(explorer, page):
    frames = page.ahead("", [9, 11], playing=4)
    assert [frame["sentence"] for frame in frames] == [f"Height 1.0 at step {n}." for n in (9, 11)]
    assert explorer.params.step == 4
    explorer.reset()
    page.ahead("", [12], playing=7, version=0)
    assert explorer.params.step == 0


@pytest.mark.parametrize("narrow", [False, True])
def test_a_drag_lands_in_data_units_on_a_slider_position(explorer, page, narrow):
    goal = state_of(wave(height=0.52)).frame(narrow=narrow).picture.handles[0]
    reply = page.ask("drag", label="crest", left=goal.left, top=goal.top, narrow=narrow)
    assert reply["frames"][0]["call"] == "wave(height=0.5)"
    page.ask("nudge", label="crest", right=0, down=-0.001, narrow=narrow)
    assert handle(explorer, "crest").y == 0.6
    page.ask("drag", label="gone", left=0, top=0)
    assert explorer.params.height == 0.6


def test_a_drag_draws_the_places_it_went_through_and_stays_at_the_last_that_works(explorer, page):
    def drag(*heights):
        crests = [state_of(wave(height)).frame().picture.handles[0] for height in (0.0, 1.0)]
        tops = [crests[0].top + height * (crests[1].top - crests[0].top) for height in heights]
        via = [(0, top) for top in tops[:-1]]
        reply = page.ask("drag", label="crest", left=0, top=tops[-1], via=via)
        return [frame["values"]["height"] for frame in reply["frames"]], reply["text"]

    assert drag(1.2, 1.3, 1.4) == ([1.2, 1.2, 1.4], "")
    assert drag(1.1, 1.3) == ([1.1, 1.1], "ZeroDivisionError: unlucky <b>height</b>")
    assert explorer.params.height == 1.1


def test_a_handle_on_a_log_axis_reaches_every_notch(explorer):
    state, found = state_of(explorer), set()
    for left in np.linspace(0.65, 1, 400):
        state.drag("scale", left, 0.5)
        found.add(explorer.params.scale)
    assert np.diff(np.log10(sorted(found))) == pytest.approx([0.025] * 160, abs=0.004)


def test_an_interrupted_gif_gets_its_reply_and_the_explorer_goes_on(explorer, page, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(exports, "captioned", interrupted)
    assert page.ask("download", format="gif")["text"] == "The kernel was interrupted."
    page.ask("set", name="height", value=0.5)
    assert explorer.params.height == 0.5


@pytest.mark.parametrize(("asked", "width"), [({"narrow": True}, 4), ({"inches": [7, 2.5]}, 7)])
def test_stills_and_downloads_keep_their_shape(explorer, page, tmp_path, asked, width):
    before = explorer._repr_mimebundle_()[0]["image/png"]
    assert page.ask("show", **asked)["frames"][0]["inches"][0] == width
    explorer.save(tmp_path / "a.png")
    with Image.open(tmp_path / "a.png") as saved:
        assert saved.size == (1920, 816)
    assert explorer._repr_mimebundle_()[0]["image/png"] == before


@pytest.mark.parametrize(
    ("name", "signature"), [("a.PNG", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.pdf", b"%PDF")]
)
def test_saving_writes_the_format_and_overwrites_only_on_request(
    explorer, tmp_path, name, signature
):
    path = tmp_path / name
    path.write_text("mine")
    with pytest.raises(FileExistsError, match="overwrite=True"):
        explorer.save(path)
    assert path.read_text() == "mine"
    explorer.save(path, overwrite=True)
    assert path.read_bytes().startswith(signature)


def test_a_gif_has_every_frame_and_leaves_the_explorer_as_it_was(explorer, tmp_path):
    before = picture(explorer).tobytes()
    explorer.save(tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == 21
    assert picture(explorer).tobytes() == before
    with pytest.raises(ValueError, match="not an animation"):
        explore.mle_vs_map().save(tmp_path / "b.gif")
    with pytest.raises(ValueError, match=r"end it in \.png"):
        explorer.save(tmp_path / "b.doc")
    assert [path.name for path in tmp_path.iterdir()] == ["a.gif"]


def test_the_still_is_stable_and_has_alternative_text(explorer):
    (data, metadata), (again, _) = explorer._repr_mimebundle_(), wave()._repr_mimebundle_()
    assert (data["text/plain"], data["image/png"]) == (again["text/plain"], again["image/png"])
    assert metadata["image/png"]["alt"] == "Height 1.0 at step 0."
    still = Image.open(io.BytesIO(base64.b64decode(data["image/png"])))
    caption = np.asarray(still.convert("L"))[picture(explorer, still.width).height :]
    assert caption.min() < 100 and caption[0, 0] == 255


def test_running_a_cell_again_leaks_no_widget_and_no_picture(run_cell):
    run_cell("a")
    first, second = wave(), wave()
    frame, count = weakref.ref(state_of(first).frame()), len(open_widgets)
    assert first.comm and second.comm
    for _ in range(3):
        run_cell("a")
        wave(), wave()
        with pytest.raises(ValueError):
            wave(height=-1)
    gc.collect()
    assert (len(open_widgets), frame()) == (count, None)


def test_an_explorer_lives_while_another_cell_shows_it_and_reopens_when_shown(run_cell):
    run_cell("made")
    explorer = wave()
    run_cell("shown")
    explorer._repr_mimebundle_()
    run_cell("made")
    wave()
    assert explorer.comm
    run_cell("shown")
    wave()
    assert explorer.comm is None
    explorer.set(height=0.5)
    data, _ = explorer._repr_mimebundle_()
    assert open_widgets[data["application/vnd.jupyter.widget-view+json"]["model_id"]] is explorer
    assert widget_of(explorer).comm
    assert all(member.comm for member in family(explorer))


def test_two_threads_drawing_at_once_get_their_own_pictures():
    def draw(explorer, found):
        for height in (0.5, 3, 1, 4) * 5:
            explorer.set(height=height)
            found.append(picture(explorer, 960).tobytes())

    expected, results = [], [[], []]
    draw(wave(), expected)
    threads = [threading.Thread(target=draw, args=(wave(), found)) for found in results]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert results[0] == results[1] == expected


def test_the_label_check_sees_each_kind_of_problem():
    class Crowded(Wave):
        def plot(self, p, figure):
            ax = figure.panel(xlim=(0, 7), ylim=(0, 2))
            (
                ax.text(1, 1, "one"),
                ax.text(1.1, 1, "$x$", size=6),
                ax.text(6.5, 1, "far to the right"),
            )

    assert set(label_problems(mm.Explorer(Crowded()))) == {
        "'one' overlaps '$x$'",
        "'$x$' is below 9 points",
        "'far to the right' leaves the picture",
    }


def test_a_sliders_step_may_follow_the_parameters(page_of):
    class Shares(Wave):
        height = mm.Slider("height", 0, 2, lambda self, p: 1 / p.last)

    page = page_of(explorer := mm.Explorer(Shares(), height=1.0, last=20, scale=1.0))
    assert page.ask("set", name="last", value=4)["setting"]["controls"][0]["step"] == 0.25
    page.ask("nudge", label="crest", right=0, down=-0.01)
    assert explorer.params.height == 1.25


class Notes(Wave):
    note = mm.Text("note")
    shape = mm.Choice("shape", ["sin", "cos"])


def notes(**params):
    return mm.Explorer(Notes(), **{"height": 1.0, "last": 20, "scale": 1.0} | params)


def test_typed_text_has_a_limit_and_a_refusal_quotes_little(page_of):
    page = page_of(explorer := notes())
    assert "at most 10,000 characters" in page.ask("set", name="note", value="x" * 10_001)["text"]
    page.ask("set", name="note", value="x" * 10_000)
    assert len(explorer.params.note) == 10_000
    for name in ("height", "last", "shape"):
        assert len(page.ask("set", name=name, value="9" * 300)["text"]) < 100
        with pytest.raises(ValueError) as refusal:
            explorer.set(**{name: "9" * 300})
        assert len(str(refusal.value)) < 100


def test_kept_settings_come_back_exactly_and_leave_out_what_is_no_literal(page_of):
    hers = notes(points=((1, 2.5),), table=np.arange(3))
    hers.set(height=0.1 + 0.2, note="'\"\\ μ", step=7)
    kept = page_of(hers).ask("show")["setting"]["kept"]
    assert kept.keys() == hers.params.keys() - {"table"}
    page_of(again := notes(points=(), table="own")).ask("restore", kept=kept | {"gone": "1"})
    assert again.params == hers.params | {"table": "own"}


@pytest.mark.parametrize("damaged", ["-1", "print(1)", "(", 3])
def test_damaged_kept_settings_are_refused_and_never_run(explorer, page, damaged, capsys):
    assert page.ask("restore", kept={"height": damaged, "last": "9"})["kind"] == "error"
    assert explorer.params == state_of(explorer).start
    assert capsys.readouterr().out == ""


def test_the_page_is_told_whether_a_change_is_the_readers(explorer, page):
    explorer.set(height=0.5)
    with widget_of(explorer).showing_errors():
        explorer.set(height=0.6)
    assert [news["byReader"] for news in page.heard] == [False, True]


def test_explorers_of_one_cell_have_places_of_their_own_at_every_run(run_cell):
    for _ in range(2):
        run_cell("a")
        places = [widget_of(make()).place for make in (wave, notes, wave)]
        assert places == [{"cell": "a", "number": number} for number in (0, 0, 1)]


def test_the_decorator_makes_parameters_of_all_arguments_but_the_data():
    @mm.explorer(data=["table"])
    def ripple(table=None, height=1.0, last=20, scale=1.0, step=0):
        return Wave()

    shown = ripple(np.ones(3), height=2)
    assert shown.params == {"height": 2, "last": 20, "scale": 1, "step": 0}
    assert state_of(shown).call(shown.params) == "ripple(table=table, height=2)"

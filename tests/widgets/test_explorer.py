"""The shared machinery, on a small scene that has one of everything."""

import base64
import gc
import io
import threading
import weakref

import ipywidgets
import numpy as np
import pytest
from ipywidgets.widgets.widget import _instances as open_widgets
from PIL import Image

import mlmap_core as mm
from mlmap_core import explore
from mlmap_core.widgets import cell_widget, dragging
from mlmap_core.widgets.controls import log_slider, slider
from mlmap_core.widgets.scene import cached
from tools.explorer_tour import label_problems, picture


class Wave(mm.Scene):
    presets = {"Tall": {"height": 2.0}}
    runs = 0

    def controls(self):
        return {
            "height": slider("height", 0, 2, 0.1, limits=(0, 50)),
            "last": ipywidgets.IntSlider(min=1, max=500),
            "scale": log_slider("scale", 0.1, 10),
        }

    def setup(self, figure):
        self.ax = figure.add_subplot(xlim=(0, 7), ylim=(-2, 2))
        (self.line,) = self.ax.plot([], [], animated=True)

    @cached()
    def x(self, p):
        self.runs += 1
        return np.linspace(0, 7, 50)

    def draw(self, p):
        if p.height == 1.3:
            raise ZeroDivisionError("unlucky <b>height</b>")
        if self.changed("top", top := max(2, p.height)):
            self.ax.set_ylim(-top, top)
        if self.ax.get_title() != f"{p.scale}":  # a change of background that is not declared
            self.ax.set_title(f"{p.scale}")
        self.line.set_data(self.x(p), p.height * np.sin(self.x(p) + p.step / 10))

    def describe(self, p):
        return f"Height {p.height} at step {p.step}."

    def steps(self, p):
        return range(p.last + 1)

    def handles(self, p):
        return [mm.Handle("crest", self.ax, 1, p.height, lambda x, y: {"height": y}, along="y")]


def wave(height=1.0, last=20, scale=1.0, step=0):
    return mm.Explorer(Wave(), wave, height=height, last=last, scale=scale, step=step)


@pytest.fixture
def explorer():
    explorer = wave()
    explorer.sent = []
    explorer._picture.send = lambda content, buffers=None: explorer.sent.append(content)
    yield explorer
    explorer.close()


def ask(explorer, kind, **fields):
    """Send a request as the browser does, and return its one reply."""
    explorer.sent.clear()
    request = {"kind": kind, "id": "r", "version": explorer._picture.version, "width": 400}
    explorer._picture._handle_custom_msg(request | fields, [])
    (reply,) = [message for message in explorer.sent if message.get("reply") == "r"]
    return reply


@pytest.fixture
def run_cell(monkeypatch):
    def start(cell):
        run = cell_widget.CellRun(cell, str(next(requests)))
        monkeypatch.setattr(cell_widget, "current_run", lambda: run)

    requests = iter(range(10**6))
    return start


def test_params_read_both_ways_and_are_frozen(explorer):
    before = explorer.params
    explorer.set(height=np.float64(0.5))
    assert (before.height, explorer.params["height"]) == (1.0, 0.5)
    assert type(explorer.params.height) is float
    assert explorer._panel.widgets["height"].value == 0.5
    with pytest.raises(AttributeError, match="read-only"):
        explorer.params.height = 2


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


def test_a_slider_stretches_to_a_value_past_its_end_and_shrinks_back(explorer):
    control = explorer._panel.widgets["height"]
    explorer.set(height=30)
    assert (control.value, control.max) == (30, 30)
    explorer.reset()
    assert (control.value, control.max) == (1, 2)


def test_a_broken_scene_raises_from_set_and_shows_its_error_to_a_user(explorer):
    before = picture(explorer).tobytes()
    with pytest.raises(ZeroDivisionError):
        explorer.set(height=1.3)
    explorer._panel.widgets["height"].value = 1.3
    assert explorer.sent == [{"kind": "error", "text": "ZeroDivisionError: unlucky <b>height</b>"}]
    assert explorer._panel.widgets["height"].value == explorer.params.height == 1
    assert picture(explorer).tobytes() == before


def test_presets_start_from_the_defaults_and_reset_returns_to_the_call():
    explorer = wave(scale=3.0)
    explorer._panel.presets.value = "Tall"
    assert (explorer.params.height, explorer.params.scale) == (2, 1)
    explorer.set(last=5)
    assert explorer._panel.presets.value == "Choose…"
    explorer.reset()
    assert (explorer.params.height, explorer.params.scale) == (1, 3)
    with pytest.raises(ValueError, match="no preset 'Short'. It has: 'Tall'"):
        explorer.preset("Short")


@pytest.mark.parametrize(("true", "rounded"), [(0.27, 0.1 + 0.2), (0.25, 0.2), (0.25, 0.3)])
def test_a_slider_that_rounds_itself_is_not_taken_for_the_user(true, rounded):
    explorer = wave(height=true)
    explorer._panel.widgets["height"].value = rounded
    explorer._panel.undo_rounding()
    assert explorer.params.height == explorer._panel.widgets["height"].value == true
    explorer._panel.widgets["height"].value = 0.4000000000000001
    assert explorer.params.height == 0.4


def test_the_background_is_redrawn_only_when_it_is_new(explorer):
    canvas = explorer._state.canvas()
    for change, redraws in [
        ({"height": 0.5}, 0),
        ({"height": 5}, 1),
        ({"height": 1}, 0),
        ({"scale": 2}, 1),
    ]:
        before = canvas.full_redraws
        explorer.set(**change)
        assert canvas.full_redraws - before == redraws, change
    assert picture(explorer).tobytes() == picture(wave(scale=2)).tobytes()


def test_the_step_stays_within_the_run_and_follows_its_end(explorer):
    explorer.set(step=10**9)
    explorer.set(last=50)
    assert explorer.params.step == 50
    explorer.set(step=30)
    explorer.set(last=60)
    assert explorer.params.step == 30
    runs = explorer._state.scene.runs
    explorer.set(step=31)
    assert explorer._state.scene.runs == runs


def test_frames_ahead_leave_the_params_and_stale_requests_get_none(explorer):
    fields = {"indices": [9, 11], "shown": 4, "draft_width": 320, "quality": 60}
    frames = ask(explorer, "ahead", **fields)["frames"]
    assert [frame["sentence"] for frame in frames] == [f"Height 1.0 at step {n}." for n in (9, 11)]
    assert explorer.params.step == 4
    explorer.reset()
    assert ask(explorer, "ahead", version=0, **fields)["kind"] == "done"
    assert explorer.params.step == 0


def test_a_drag_lands_in_data_units_on_a_slider_position(explorer):
    ax = explorer._state.scene.ax
    left, top = dragging.place(mm.Handle("", ax, 3, 0.52, dict))
    reply = ask(explorer, "drag", label="crest", left=left, top=top)
    assert explorer.params.height == 0.5
    assert reply["call"] == "wave(height=0.5)"
    ask(explorer, "nudge", label="crest", right=0, down=-0.001)
    assert explorer.params.height == 0.6
    assert ask(explorer, "drag", label="gone", left=0, top=0)["kind"] == "done"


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


def test_running_a_cell_again_leaks_no_widget_and_no_figure(run_cell):
    run_cell("a")
    first, second = wave(), wave()
    figure, count = weakref.ref(first._state.canvas().figure), len(open_widgets)
    assert first.comm and second.comm
    for _ in range(3):
        run_cell("a")
        wave(), wave()
        with pytest.raises(ValueError):
            wave(height=-1)
    gc.collect()
    assert (len(open_widgets), figure()) == (count, None)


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
    assert all(member.comm for member in cell_widget.family(explorer))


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


def test_the_label_check_sees_each_kind_of_problem(explorer):
    ax = explorer._state.scene.ax
    ax.text(1, 1, "one"), ax.text(1.1, 1, "$x$", size=6), ax.text(7.5, 0, "far out to the right")
    assert set(label_problems(explorer)) == {
        "'one' overlaps '$x$'",
        "'$x$' is below 9 points",
        "'$x$' is mathtext",
        "'far out to the right' leaves the picture",
    }

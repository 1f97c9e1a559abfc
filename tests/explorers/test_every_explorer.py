"""What holds for every explorer in explore.__all__."""

import inspect
import io
from unittest import mock

import numpy as np
import pytest
from PIL import Image

from mlmap_core import explore
from mlmap_core.widgets.state import State
from tools import explorer_tour as touring

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module", params=explore.__all__)
def made_once(request):
    explorer = getattr(explore, request.param)()
    yield explorer
    explorer.close()


@pytest.fixture
def explorer(made_once):
    made_once.reset()
    return made_once


def look(explorer):
    return touring.picture(explorer, 960).tobytes(), explorer.readout


def made_by_its_call(explorer):
    """Without a first frame for the browser, which would double the drawing."""
    with mock.patch.object(State, "frame", return_value=({}, b"")):
        return eval(explorer._state.call(explorer.params), {"explore": explore})


def full_redraw(explorer, width):
    file = io.BytesIO()
    explorer._state.canvas().savefig(file, "rgba", width)
    return np.frombuffer(file.getvalue(), np.uint8).reshape(-1, width, 4)[..., :3]


def test_every_state_is_legible_and_equals_a_fresh_full_redraw(explorer):
    problems = []
    for stop in touring.tour(explorer):
        blitted = np.asarray(touring.picture(explorer, 960))
        fresh = made_by_its_call(explorer)
        assert (fresh.params, fresh.readout) == (explorer.params, explorer.readout), stop
        if differing := (blitted != full_redraw(fresh, 960)).any(axis=2).sum():
            problems.append(f"{stop}: {differing} pixels differ from a full redraw")
        fresh.close()
        if {"nan", "inf", "-inf", "None"} & set(explorer.readout.replace(";", " ").split()):
            problems.append(f"{stop}: the readout says {explorer.readout!r}")
        problems += [f"{stop}: {problem}" for problem in touring.label_problems(explorer)]
    assert not problems, "\n".join(problems)


def test_every_control_changes_something(explorer):
    def has_effect(name, widget):
        for _ in touring.starting_points(explorer):
            if not widget.disabled:
                looks = [look(explorer)]
                for value in touring.ends(widget):
                    widget.value = value  # as the browser would
                    looks.append(look(explorer))
                if len(set(looks)) > 1:
                    return True
        return False

    widgets = {name: w for name, w in explorer._panel.widgets.items() if touring.ends(w)}
    assert widgets
    assert [name for name, widget in widgets.items() if not has_effect(name, widget)] == []


def test_every_button_and_handle_changes_something(explorer):
    for label in explorer._state.scene.buttons():
        looks = set()
        for _ in touring.starting_points(explorer):
            before = look(explorer)
            explorer._panel.buttons[label].click()
            looks.add(look(explorer) == before)
            if False in looks:
                break
        assert False in looks, label
    for label in touring.handle_labels(explorer):
        explorer.reset()
        before = look(explorer)
        explorer._nudge(label, 0.008, 0.019)
        assert look(explorer) != before, label


def test_presets_differ_and_reset_returns_to_the_start(explorer):
    start, settings = look(explorer), set()
    assert len(explorer.presets) >= 2
    for preset in explorer.presets:
        explorer.preset(preset)
        settings.add(repr(explorer.params))
    assert len(settings) == len(explorer.presets)
    explorer._panel.buttons["Reset"].click()
    assert look(explorer) == start


def test_every_parameter_is_an_argument_with_that_default(explorer):
    function = explorer._state.function
    assert function is getattr(explore, explorer._state.name)
    assert function.__doc__
    assert set(explorer.params) <= set(inspect.signature(function).parameters)
    assert explorer.params == explorer._state.defaults


def test_saves_a_png(explorer, tmp_path):
    explorer.save(tmp_path / "picture.png")
    with Image.open(tmp_path / "picture.png") as image:
        assert image.width == 1920
        assert np.asarray(image).std() > 5

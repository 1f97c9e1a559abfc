"""What holds for every explorer in explore.__all__."""

import inspect
import re

import numpy as np
import pytest
from PIL import Image

from mlmap_core import explore
from mlmap_core.explore.explorer import state_of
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
    """A layer's id is a digest of its geometry."""
    return repr(state_of(explorer).frame().content["layers"]), explorer.readout


def test_every_state_is_legible_and_equals_that_of_its_call(explorer):
    problems, state = [], state_of(explorer)
    for stop in touring.tour(explorer):
        fresh = eval(state.call(explorer.params), {"explore": explore})
        assert fresh.params == explorer.params, stop
        assert state_of(fresh).frame().content == state.frame().content, stop
        fresh.close()
        if {"nan", "inf", "-inf", "None"} & set(explorer.readout.replace(";", " ").split()):
            problems.append(f"{stop}: the readout says {explorer.readout!r}")
        for layout in ({}, {"narrow": True}, {"inches": touring.SMALLEST_ON_A_SLIDE}):
            found = touring.label_problems(explorer, **layout)
            problems += [f"{stop} {[*layout]}: {problem}" for problem in found]
    assert not problems, "\n".join(problems)


def test_a_narrow_screen_gets_stacked_panels(explorer):
    assert state_of(explorer).frame(narrow=True).picture.inches[0] == 4


def test_every_control_changes_something(explorer):
    state = state_of(explorer)

    def has_effect(name, control):
        for _ in touring.starting_points(explorer):
            if name not in state.frame().disabled:
                looks = [look(explorer)]
                for value in touring.ends(control):
                    explorer.set(**{name: control.from_page(control.to_page(value))})
                    looks.append(look(explorer))
                if len(set(looks)) > 1:
                    return True
        return False

    controls = {name: c for name, c in state.controls().items() if touring.ends(c)}
    assert controls
    assert [name for name, control in controls.items() if not has_effect(name, control)] == []


def test_a_typed_value_between_two_notches_takes_effect(explorer):
    for name, slider in touring.sliders(explorer).items():
        touring.enable(explorer, name)
        notch = slider.snapped(0.45 * slider.low + 0.55 * slider.high, slider.low)
        near = notch + 1 if slider.is_whole else float(f"{notch + (slider.high - notch) / 900:.4g}")
        for value in (near, notch):
            explorer.set(**{name: slider.from_page(str(value))})
            assert state_of(explorer).frame().values[name] == pytest.approx(value, rel=5e-3), name
            assert explorer.params.get(name, value) == value, name


def test_every_button_and_handle_changes_something(explorer):
    state = state_of(explorer)
    for label in state.scene.buttons():
        looks = set()
        for _ in touring.starting_points(explorer):
            before = look(explorer)
            touring.press(explorer, label)
            looks.add(look(explorer) == before)
            if False in looks:
                break
        assert False in looks, label
    explorer.reset()
    for label in touring.handle_labels(explorer):
        explorer.reset()
        before = look(explorer)
        state.nudge(label, 0.008, 0.019)
        assert look(explorer) != before, label


def test_whatever_the_call_accepts_can_be_drawn_and_dragged(explorer):
    state = state_of(explorer)
    for name, slider in touring.sliders(explorer).items():
        for limit in slider.limits or ():
            touring.enable(explorer, name)
            try:
                explorer.set(**{name: limit})
            except ValueError as refusal:  # the scene's own, which must be in plain words
                assert not re.search(r"array\(|np\.", str(refusal))
                continue
            assert not re.search(r"×10\S+ (heads|tails|tosses|points|steps)", explorer.readout)
            there = explorer.params
            for label in touring.handle_labels(explorer):
                for corner in [(0, 0), (1, 1)]:
                    state.drag(label, *corner)
                    state.change(there)


def test_presets_differ_and_reset_returns_to_the_start(explorer):
    start, settings = look(explorer), set()
    assert len(explorer.presets) >= 2
    for preset in explorer.presets:
        explorer.preset(preset)
        settings.add(repr(explorer.params))
    assert len(settings) == len(explorer.presets)
    explorer.reset()
    assert look(explorer) == start


def test_an_animation_steps_one_at_a_time_and_keeps_its_step(explorer):
    state = state_of(explorer)
    if not state.animated:
        assert "run" not in state.frame().content
        return
    for _ in touring.starting_points(explorer):
        explorer.set(step=10**9)
        last = explorer.params.step
        state.take_steps(-1)
        assert explorer.params.step == max(last - 1, 0)
    for name, slider in touring.sliders(explorer).items():
        touring.enable(explorer, name)
        step, value = explorer.params.step, state.frame().values[name]
        for visit in (slider.high, slider.low, value):
            explorer.set(**{name: visit})
        assert explorer.params.step == step, name


def test_every_parameter_is_an_argument_with_that_default(explorer):
    state = state_of(explorer)
    assert state.maker.function is getattr(explore, state.name)
    assert state.maker.function.__doc__
    assert set(explorer.params) <= set(inspect.signature(state.maker.function).parameters)
    assert explorer.params == state.defaults


def test_saves_a_png(explorer, tmp_path):
    explorer.save(tmp_path / "picture.png")
    with Image.open(tmp_path / "picture.png") as image:
        assert image.width == 1920
        assert np.asarray(image).std() > 5

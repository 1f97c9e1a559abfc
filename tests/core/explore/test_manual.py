import re
from pathlib import Path

import pytest
from scipy import stats

import mlmap_core as mm
from mlmap_core.explore.explorer import state_of
from tools import explorer_tour

MANUAL = Path(__file__).parents[3] / "docs" / "writing-explorers.md"


@pytest.fixture(scope="module")
def examples():
    """The value of the last line of each example."""
    names, shown = {"__name__": "manual"}, []
    for example in re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL):
        definitions, last_line = example.strip().rsplit("\n", 1)
        exec(definitions, names)
        shown.append(eval(last_line, names))
    return shown


def test_the_function_in_the_manual_shows_its_call(examples):
    assert state_of(examples[2]).frame().content["call"] == "poisson_rate(count=7)"


def test_the_explorer_in_the_manual_works_in_every_state(examples):
    poisson = examples[1]
    for stop in explorer_tour.tour(poisson):
        count, rate = poisson.params.count, poisson.params.rate
        assert f" {stats.poisson.pmf(count, rate):.1%} " in poisson.readout, stop
        assert explorer_tour.handle(poisson, "rate").x == rate
        assert explorer_tour.label_problems(poisson) == [], stop


@pytest.mark.parametrize("method", ["setup", "controls"])
def test_a_scene_in_the_removed_style_fails_with_the_upgrade_step(method):
    scene = type("Old", (mm.Scene,), {method: lambda self, *_: {}})()
    with pytest.raises(TypeError, match=rf"Old defines `{method}`.*`plot\(self, p, figure\)`"):
        mm.Explorer(scene, rate=2)

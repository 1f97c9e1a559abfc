import re
from pathlib import Path

import pytest
from scipy import stats

import mlmap_core as mm
from tools import explorer_tour

MANUAL = Path(__file__).parents[3] / "docs" / "writing-explorers.md"


def test_the_explorer_in_the_manual_works_in_every_state():
    (example,) = re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    definitions, last_line = example.strip().rsplit("\n", 1)
    exec(definitions, names := {})
    poisson = eval(last_line, names)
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

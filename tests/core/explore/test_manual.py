import re
import runpy
from pathlib import Path

import pytest
from scipy import stats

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
        assert explorer_tour.ring(poisson, "rate").x == rate
        assert explorer_tour.label_problems(poisson) == [], stop


def test_the_released_example_with_its_own_artists_still_works():
    poisson = runpy.run_path(str(Path(__file__).with_name("scene_with_own_artists.py")))["poisson"]
    stops, pictures = {}, set()
    for stop in explorer_tour.tour(poisson):
        count, rate = stops[stop] = poisson.params.count, poisson.params.rate
        share = stats.poisson.pmf(count, rate) / stats.poisson.pmf(count, count)
        assert f" {share:.0%} " in poisson.readout, stop
        assert explorer_tour.label_problems(poisson) == [], stop
        pictures.add(explorer_tour.picture(poisson).tobytes())
    assert stops["rate to (1, 1)"] == (4, pytest.approx(20))
    assert len(pictures) == len(set(stops.values()))

import re
from pathlib import Path

from scipy import stats

from tools import explorer_tour

MANUAL = Path(__file__).parents[2] / "docs" / "writing-explorers.md"


def test_the_explorer_in_the_manual_works_in_every_state():
    (example,) = re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    exec(example, names := {})
    poisson = names["poisson"]
    for stop in explorer_tour.tour(poisson):
        count, rate = poisson.params.count, poisson.params.rate
        share = stats.poisson.pmf(count, rate) / stats.poisson.pmf(count, count)
        assert f" {share:.0%} " in poisson.readout, stop
        assert explorer_tour.label_problems(poisson) == [], stop

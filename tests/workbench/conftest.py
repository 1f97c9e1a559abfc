import numpy as np
import pandas as pd
import pytest

from mlmap_core import explore


@pytest.fixture
def survey():
    """A made-up class survey, with the untidy labels and the gaps of a real one."""
    random = np.random.default_rng(1)
    hours, sleep = random.uniform(0, 12, 120).round(1), random.normal(7, 1, 120).round(1)
    passed = random.random(120) < 1 / (1 + np.exp(3 - 0.5 * hours))
    table = pd.DataFrame(
        {
            "student id": np.arange(1000, 1120),
            "name": [f"student {number}" for number in range(120)],
            "hours": hours,
            "sleep": sleep,
            "campus": random.choice(["North", "South", "Online"], 120, p=[0.5, 0.3, 0.2]),
            "mark": (40 + 3 * hours + random.normal(0, 8, 120)).round(),
            "passed": np.where(passed, "Yes", "No"),
        }
    )
    table.loc[np.flatnonzero(passed)[:2], "passed"] = ["yes", "yes "]
    table.loc[[5, 6, 7], "sleep"] = np.nan
    return table


@pytest.fixture
def workbench():
    made = []

    def make(*arguments, **options):
        made.append(explore.workbench(*arguments, **options))
        return made[-1]

    yield make
    for explorer in made:
        explorer.close()

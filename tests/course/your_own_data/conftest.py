import warnings

import numpy as np
import pandas as pd
import pytest

import mlmap_core as mm
from mlmap_core import explore
from mlmap_core.explore.explorer import state_of


class Bench:
    """A workbench with its parts at hand, and what the page would send to them."""

    def __init__(self, explorer):
        self.explorer, self.state = explorer, state_of(explorer)
        self.chooser, *_, self.report = explorer.children

    def __getattr__(self, name):
        return getattr(self.explorer, name)

    @property
    def notes(self):
        return "\n".join(self.report.notes)

    @property
    def fitted(self):
        fits = self.state.scene.study(self.params).fits
        return fits.design, fits.mle, self.state.scene.map(self.params)

    @property
    def buttons(self):
        offers = filter(None, [self.chooser.refusal, *self.chooser.offers])
        buttons = [*(b for offer in offers for b in offer["buttons"]), *self.chooser.earlier]
        return {button["label"]: button["id"] for button in buttons}

    def upload(self, name, content, size=None):
        content = content.encode() if isinstance(content, str) else content
        self.chooser._handle_custom_msg({"name": name, "size": size or len(content)}, [content])

    def type_path(self, path):
        self.chooser._handle_custom_msg({"path": str(path)}, [])

    def press(self, label):
        self.chooser._handle_custom_msg({"button": self.buttons[label]}, [])

    def run_code(self, **names):
        """Run the code on show, and compare its results with those on screen."""
        *body, last = self.report.code.splitlines()
        with warnings.catch_warnings(action="error"):
            warnings.simplefilter("ignore", mm.CollinearityWarning)
            warnings.filterwarnings("ignore", "The column|The workbook")
            exec("\n".join(body), names)
            table = eval(last, names)
        _, mle, map_ = self.fitted
        np.testing.assert_allclose(table["estimate"], map_.weights.ravel(), rtol=1e-6, atol=1e-8)
        np.testing.assert_allclose(table["stderr"], map_.stderr.ravel(), rtol=1e-6)
        scores = names["my_scores"]
        assert list(scores) == ["MLE", "MAP"][mle.separated :]
        for name in scores:
            log_likelihood, score = scores[name]
            assert f"{name} {log_likelihood:,.2f}".replace("-", "−") in self.readout
            assert score == pytest.approx((mle if name == "MLE" else map_).score, abs=1e-9)
        return names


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
def workbench(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # where uploads go
    made = []

    def make(*arguments, **options):
        made.append(explore.workbench(*arguments, **options))
        return Bench(made[-1])

    yield make
    for explorer in made:
        explorer.close()

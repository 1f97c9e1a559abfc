"""What the workbench proposes and says, on tables that have something wrong with them."""

import numpy as np
import pandas as pd
import pytest

from mlmap_core.explore.own_data.source import uploaded
from tools.explorer_tour import label_problems, picture

pytestmark = pytest.mark.filterwarnings("error")


def notes(bench):
    return "\n".join(bench._report.notes)


def test_it_says_what_it_did(workbench, survey):
    bench = workbench(survey)
    assert bench._panel.widgets["features"].value == ("hours", "sleep", "campus", "mark")
    for part in [
        "“passed” has two values, which suggests logistic regression.",
        "3 rows left out for a missing value: 3 in “sleep”.",
        "counting “yes” and “yes ” as “Yes”",
        "except the most common, “North”",
        "“student id” looks like an ID",
        "“name” looks like an ID",
    ]:
        assert part in notes(bench)
    assert "3 incomplete rows left out" in bench.readout


def test_the_proposal_follows_the_target_and_can_be_overruled(workbench, survey):
    bench = workbench(survey.assign(stars=np.arange(120) % 4), features=["hours", "mark"])
    assert "Softmax regression of “stars”" in bench.readout
    bench.set(model="linear")
    assert "Linear regression of “stars”" in bench.readout
    bench.set(target=" Passed")
    assert "Logistic regression of “passed”" in bench.readout
    bench.set(target="mark")
    assert "Linear regression of “mark”" in bench.readout
    assert bench.params.features == ("hours",)


TROUBLES = {
    "There is no MLE": (lambda t: t.assign(y=t["hours"] > 6), {}),
    "“hours” and “minutes” are collinear": (
        lambda t: t.assign(minutes=60 * t["hours"]),
        {"target": "passed"},
    ),
    "“name” is not used as a feature, because it looks like an ID": (
        lambda t: t,
        {"features": ["name", "hours"]},
    ),
    "“student id” looks like an ID": (lambda t: t, {"target": "student id"}),
    "“y” has 12 classes, too many": (
        lambda t: t.assign(y=list("abcdefghijkl") * 10),
        {"target": "y"},
    ),
    "Too few rows: 5 can be used": (lambda t: t[:5], {}),
    "Too few rows: 0 can be used": (lambda t: t[:0], {}),
    "120 rows left out for a missing value: 120 in “y”": (
        lambda t: t.assign(y=np.nan),
        {"target": "y", "features": ["hours"]},
    ),
    "Too few rows: 6 training rows cannot settle 8": (
        lambda t: pd.DataFrame(np.random.default_rng(0).normal(size=(8, 8))),
        {},
    ),
    "no class has the three": (lambda t: t[:8].assign(y=list("aabbccdd")), {"features": "hours"}),
    "“y” has one value": (lambda t: t.assign(y="same"), {"target": "y"}),
    "Choose a feature": (lambda t: t, {"features": []}),
    "“passed” holds labels": (lambda t: t, {"model": "linear"}),
    "needs two classes": (lambda t: t, {"target": "campus", "model": "logistic"}),
    "text because of values such as “lots”": (
        lambda t: t.assign(hours=["lots", *t["hours"][1:]]),
        {"features": ["hours"]},
    ),
    "text because of values such as “6.1 h”": (
        lambda t: t.assign(hours=t["hours"].map("{} h".format)),
        {"features": ["hours"]},
    ),
    "“day” is not used as a feature, because it holds dates": (
        lambda t: t.assign(day=pd.date_range("2024-01-10", periods=120).strftime("%d/%m/%Y")),
        {"target": "passed", "features": ["day"]},
    ),
    "“Student No.” looks like an ID": (
        lambda t: t.assign(**{"Student No.": [1, *range(1, 120)]}),
        {"target": "Student No."},
    ),
    "In “passed”, “Yse” occurs only once": (
        lambda t: t.assign(passed=["Yse", *t["passed"][1:]]),
        {},
    ),
    "as the weights on “tutor” grow": (
        lambda t: t.assign(tutor=1 * (t["hours"] > 11)),
        {"target": "passed", "features": ["sleep", "tutor"]},
    ),
    "too large or too small": (lambda t: t.assign(y=t["hours"] * 1e200), {"target": "y"}),
    "fits the training rows exactly": (lambda t: t.assign(y=3 * t["hours"]), {}),
}


@pytest.mark.parametrize("explanation", TROUBLES)
def test_trouble_gets_a_plain_explanation(workbench, survey, explanation):
    change, options = TROUBLES[explanation]
    bench = workbench(change(survey), **options)
    assert explanation in bench.readout
    assert label_problems(bench) == []


NAMES = ["<b>x</b>", "price in $ and $", "_id", 'it\'s "ok"']


def test_names_appear_as_typed(workbench, tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 3)), columns=NAMES[:3])
    table[NAMES[3]] = ["_no", "$1-$2"] * 40
    bench = workbench(table)
    assert bench._panel.widgets["target"].options == tuple(NAMES)
    assert bench._panel.widgets["features"].options == tuple(NAMES[:3])
    assert NAMES[3] in bench.readout
    assert all(name in bench._report.code for name in NAMES)
    bench.save(tmp_path / "picture.svg")
    assert label_problems(bench) == []
    figure = bench._scene.figure
    assert [text.get_text() for text in bench._scene.weights.names[:3]] == NAMES[:3]
    assert {"_no", "$1-$2"} < {text.get_text() for text in figure.legends[0].get_texts()}


def test_letters_that_the_font_lacks_raise_no_warning(workbench, survey):
    bench = workbench(survey.rename(columns={"hours": "時間 h"}), features=["時間 h"])
    assert label_problems(bench) == []
    assert bench._scene.weights.names[0].get_text() == "□□ h"
    assert "Yes: 時間 h" in [row[0] for row in bench._report.weights]


@pytest.mark.parametrize(("classes", "features"), [(0, 1), (0, 7), (2, 1), (3, 1), (5, 2), (10, 7)])
def test_long_names_and_large_numbers_stay_legible(workbench, classes, features):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(250_000, 90_000, size=(200, features + 1)))
    table.columns = [f"{j}. Household income before tax, in dollars" for j in table]
    if classes:
        table["Which do you prefer?"] = [f"Something else {i % classes}" for i in range(200)]
    assert label_problems(workbench(table, features=table.columns[:features])) == []


def test_a_refused_change_keeps_the_table_and_the_choices(workbench, survey, tmp_path):
    bench = workbench(survey, "mark")
    before = bench.params, bench.readout
    (tmp_path / "broken.csv").write_text("a,b\n1,2\n3\n")
    for change, message in [
        ({"data": tmp_path / "broken.csv"}, "Line 3"),
        ({"data": survey[["mark"]]}, "has 1 column"),
        ({"data": pd.concat({"a": survey}, axis=1)}, "several rows of column names"),
        ({"data": [1, 2]}, "a path or a pandas DataFrame"),
        ({"target": "marks"}, "no column “marks”. It has “student id”"),
        ({"data": None, "features": ["hours"]}, "no column “hours”"),
        ({"model": "tree"}, "model must be one of"),
    ]:
        with pytest.raises(ValueError, match=message):
            bench.set(**change)
        assert (bench.params, bench.readout) == before
    bench.preset("Penguin species")
    bench.reset()
    assert (bench.params, bench.readout) == before


def test_an_upload_says_what_was_skipped_and_how_to_settle_a_doubt(workbench, survey):
    content = f"Class survey\n\n{survey.to_csv(index=False)}".encode()
    bench = workbench(uploaded("class.csv", len(content), content))
    assert "“class.csv” has 120 rows and 7 columns. Its names are on line 3" in notes(bench)
    with pytest.raises(ValueError, match=r'decimal=.*workbench\(mm.read_table\("a.csv", …'):
        uploaded("a.csv", 12, b"a;b\n1.250;1\n")


def test_the_picture_depends_only_on_the_settings(workbench):
    """The MLE's panel is part of the cached background, and must follow every other choice."""
    moved, fresh = workbench(), workbench(seed=1, prior_scale=5)
    moved.preset("Sex from body mass")
    moved.preset("Penguin species")
    moved.set(seed=1)
    redraws = moved._state.canvas().full_redraws
    moved.set(prior_scale=5)
    assert moved._state.canvas().full_redraws == redraws
    np.testing.assert_array_equal(picture(moved), picture(fresh))


def test_an_upload_that_is_too_large_points_to_the_path_box():
    with pytest.raises(ValueError, match="9.9 MB, and uploads here stop at 8 MB.*path"):
        uploaded("big.csv", 9_900_000, b"")


def test_a_long_fit_shows_progress_and_waits_for_the_slider_to_be_let_go(workbench):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(100_000, 3)), columns=list("abc"))
    table["y"] = table["a"] + random.logistic(size=len(table)) > 0
    bench, shown = workbench(), []
    bench._report.observe(lambda change: shown.append(change.new), "progress")
    bench.set(prior_scale=2)
    assert shown == []
    bench.set(data=table)
    assert {"Fitting the MLE: Newton step 2", "Fitting the MAP: Newton step 2"} < set(shown)
    assert shown[-1] == ""
    assert not bench._panel.widgets["prior_scale"].continuous_update
    assert "75,000 training rows" in bench.readout

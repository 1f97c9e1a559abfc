"""What the workbench proposes and says, on tables that have something wrong with them."""

import numpy as np
import pandas as pd
import pytest

import mlmap_core as mm
from tools import explorer_tour

pytestmark = pytest.mark.filterwarnings("error")


def label_problems(bench):
    return [
        problem
        for narrow in (False, True)
        for problem in explorer_tour.label_problems(bench.explorer, narrow=narrow)
    ]


def drawn_text(bench):
    layers = bench.state.frame().picture.layers
    return {each["text"] for layer in layers for each in layer.operations if "text" in each}


def ticked(bench):
    return bench.state.frame().values["features"]


def test_it_says_what_it_did(workbench, survey):
    bench = workbench(survey)
    assert ticked(bench) == ("hours", "sleep", "campus", "mark")
    for part in [
        "“passed” has two values, which suggests logistic regression.",
        "3 rows left out for a missing value: 3 in “sleep” (empty in 3).",
        "counting “yes” and “yes ” as “Yes”",
        "the commonest label in the training rows: “campus = North”",
        "“student id” looks like an ID",
        "“name” looks like an ID",
    ]:
        assert part in bench.notes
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
    "Row 2 of the data has 7 out of 5": (
        lambda t: t.assign(n=5, y=[1, 7] * 60),
        {"target": "y", "trials": "n"},
    ),
    "both columns must hold numbers": (lambda t: t, {"target": "mark", "trials": "campus"}),
    "both the successes and the trials": (lambda t: t, {"target": "mark", "trials": "mark"}),
    "have the same outcome": (lambda t: t.assign(n=5, y=5), {"target": "y", "trials": "n"}),
    "logistic regression, not linear": (
        lambda t: t.assign(n=200),
        {"target": "mark", "trials": "n", "model": "linear"},
    ),
    "“sleep” has −999 in 2 rows, which may stand for missing": (
        lambda t: t.assign(sleep=t["sleep"].mask(t.index < 2, -999)),
        {},
    ),
    "If “y” counts events, see lesson 11": (lambda t: t.assign(y=t["hours"] // 1), {}),
    "Only the first 8 of 11 possible features": (
        lambda t: pd.DataFrame(np.random.default_rng(0).normal(size=(40, 12))),
        {},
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
    controls = bench.state.controls()
    assert (controls["target"].options, controls["features"].options) == (NAMES, NAMES[:3])
    assert NAMES[3] in bench.readout
    assert all(name in bench.report.code for name in NAMES)
    bench.save(tmp_path / "picture.svg")
    assert label_problems(bench) == []
    assert {*NAMES[:3], "_no", "$1-$2"} < drawn_text(bench)


def test_any_script_reaches_the_page_and_raises_no_warning(workbench, survey, tmp_path):
    bench = workbench(survey.rename(columns={"hours": "時間 h"}), features=["時間 h"])
    bench.save(tmp_path / "picture.png")
    assert label_problems(bench) == []
    assert "時間 h" in drawn_text(bench)


def test_the_modelled_class_is_named_wherever_there_is_a_weight(workbench, survey):
    bench = workbench(survey, features=["hours"])
    assert "for the probability of “Yes”" in bench.readout
    assert "log-odds of Yes" in drawn_text(bench)
    assert all("Log-odds of “Yes” against “No”" in t["caption"] for t in bench.report.weights)
    assert 'log-odds of "Yes" against "No"' in bench.report.code
    assert bench.fitted[1].weights[0, 1] > 0  # more hours, more passes


def test_a_dash_beside_yes_and_no_is_missing_unless_softmax_is_chosen(workbench, survey):
    bench = workbench(survey.assign(passed=survey["passed"].mask(survey.index > 113, "-")))
    assert bench.fitted[0].classes == ["No", "Yes"]
    assert "“-” was taken as missing in 6 rows" in bench.readout
    assert "9 rows left out for a missing value: 6 in “passed” (“-” in 6), 3 in" in bench.notes
    bench.set(model="softmax")
    assert bench.fitted[0].classes == ["-", "No", "Yes"]
    assert "“-” in 6 rows, which may stand for missing" in bench.readout


RUNNING = {
    "StudentNumber": np.arange(120) * 37 + 500,
    "Matrikelnummer": np.random.default_rng(0).choice(np.arange(10**6, 9 * 10**6, 977), 120),
    "Lfd": np.random.default_rng(0).permutation(120) + 1,
    "学号": 20_240_000 + np.arange(120) * 11,
}


@pytest.mark.parametrize("name", RUNNING)
def test_a_running_number_is_not_suggested_whatever_it_is_called(workbench, survey, name):
    bench = workbench(survey.assign(**{name: RUNNING[name]}))
    assert "of “passed”" in bench.readout
    assert ticked(bench) == ("hours", "sleep", "campus", "mark")
    assert f"“{name}” looks like a running number" in bench.notes
    bench.set(features=[name])  # it may be a year
    assert bench.fitted[0].terms == [name]
    assert f"from {RUNNING[name].min()} to {RUNNING[name].max()}" in bench.readout


def test_whole_measurements_are_neither_running_numbers_nor_counts(workbench):
    incomes = np.random.default_rng(0).integers(20_000, 90_000, 344)
    bench = workbench(mm.datasets.penguins().assign(income=incomes), "body_mass_g")
    assert {"income", "flipper_length_mm"} < set(ticked(bench))
    assert "lesson 11" not in bench.readout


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


def test_a_long_fit_counts_its_steps_and_waits_for_the_slider_to_be_let_go(workbench):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(40_000, 5)), columns=list("abcde"))
    table["y"] = table["a"] + random.logistic(size=len(table)) > 0
    bench, shown = workbench(), []
    bench.report.observe(lambda change: shown.append(change.new), "progress")
    bench.set(prior_scale=2)
    assert shown == []
    assert not bench.state.scene.is_slow(bench.params)
    bench.set(data=table)
    path = mm.LogisticRegression().fit(*bench.fitted[0].train[:2]).path_
    counted = [doing for doing in shown if "MLE" in doing]
    assert counted == [f"Fitting the MLE: step {t}" for t in range(1, len(path.weights))]
    assert "Fitting the MAP: step 1" in shown
    assert shown[-1] == ""
    assert bench.state.scene.is_slow(bench.params)

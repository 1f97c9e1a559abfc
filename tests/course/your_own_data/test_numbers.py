"""The workbench's numbers, against its own generated code and against other libraries."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from matplotlib.path import Path
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import log_loss

import mlmap_core as mm
from tools.explorer_tour import panels

DOSES = pd.DataFrame({"dose": range(1, 6), "trials": 20, "responded": [2, 6, 11, 16, 19]})


def with_trials(table):
    tries = np.arange(len(table)) % 7  # some rows have none
    hits = np.random.default_rng(0).binomial(tries, table["hours"] / 12)
    return table.assign(tries=tries, hits=hits)


def awkward_types(table):
    table = table.assign(
        campus=pd.Categorical(table["campus"], ["South", "Online", "North", "unused"]),
        early=table["hours"] % 2 < 1,
        mark=table["mark"].astype("Int64").mask(table.index == 3),
        hours=table["hours"].astype("float32").mask(table.index == 9, np.inf),
        passed=table["passed"].mask(table.index == 11, "  "),
    )
    return table.set_axis([7] * len(table)).rename(columns={"sleep": 2024})


CASES = {
    "logistic, mixed features": (lambda t: t, {"features": ["campus", "hours", "sleep"]}),
    "categories alone": (lambda t: t, {"features": ["campus"], "seed": 3}),
    "linear": (lambda t: t, {"target": "mark", "prior_scale": 0.05}),
    "softmax": (lambda t: t, {"target": "campus", "prior_scale": 0.2}),
    "softmax on two classes": (lambda t: t, {"features": "hours", "model": "softmax"}),
    "numeric classes": (
        lambda t: t.assign(y=np.where(t["mark"] > 60, 10.5, 2.5)),
        {"features": ["hours"]},
    ),
    "awkward types": (awkward_types, {"target": "passed"}),
    "collinear": (lambda t: t.assign(minutes=60 * t["hours"]), {"target": "mark"}),
    "exact": (lambda t: t.assign(y=2 * t["hours"] + 1), {"features": ["hours"]}),
    "separated": (lambda t: t.assign(y=t["hours"] > 6), {"features": ["hours", "sleep"]}),
    "odd names": (
        lambda t: t.rename(columns={"passed": 'it\'s "ok"', "campus": "a\\b\n{c}"}),
        {},
    ),
    "a dash in the target": (lambda t: t.assign(passed=t["passed"].mask(t.index < 4, "-")), {}),
    "a label only among held-out rows": (
        lambda t: t.assign(campus=t["campus"].mask(t.index == 9, "Moon")),
        {"target": "mark", "features": ["campus"]},
    ),
    "the widest prior on labels": (lambda t: t, {"features": ["campus"], "prior_scale": 1e4}),
    "trials": (with_trials, {"trials": "tries", "features": ["hours", "campus"]}),
    "few rows of trials": (lambda t: DOSES, {"trials": "trials"}),
    "penguins": (lambda t: None, {}),
}


@pytest.mark.parametrize("case", CASES)
def test_the_code_reproduces_the_fit_and_touches_nothing_else(workbench, survey, case):
    change, options = CASES[case]
    table = change(survey)
    before = None if table is None else table.copy()
    bench = workbench(table, **options)
    names = bench.run_code(your_table=table)
    assert names["my_models"]["MAP"].feature_names_in_.tolist() == bench.fitted[0].columns
    assert ("MLE" in names["my_models"]) == (case != "separated")
    ours = {"fit_my_table", "my_models", "my_scores", "my_weights"}
    assert {name for name in names if name[0] != "_"} <= {"your_table", "np", "pd", "mm", *ours}
    assert table is None or table.equals(before)


def test_the_code_reads_the_same_file(workbench, survey, tmp_path):
    survey.to_csv(path := tmp_path / "it's here.csv", sep=";", decimal=",", index=False)
    workbench(path, features=["hours"]).run_code()


def test_the_code_takes_another_split_and_prior(workbench):
    fit = workbench().run_code()["fit_my_table"]
    _, scores = fit(mm.datasets.penguins(), prior_scale=3, random_state=2)
    other = workbench(prior_scale=3, seed=2).fitted[2]
    assert scores["MAP"]["log-likelihood"] == pytest.approx(other.log_likelihood)


def test_the_penguins_start_with_an_mle_that_statsmodels_finds(workbench):
    design, mle, map_ = workbench().fitted
    assert (design.target.name, design.terms) == ("species", ["bill_length_mm", "bill_depth_mm"])
    oracle = sm.MNLogit(design.train.y, sm.add_constant(design.train.X)).fit(disp=False)
    np.testing.assert_allclose(mle.weights, oracle.params.T, rtol=1e-5)
    np.testing.assert_allclose(mle.stderr, oracle.bse.T, rtol=1e-4)
    ridge = LogisticRegression(C=1, tol=1e-10).fit(design.train.X, design.train.y)
    loss = log_loss(design.test.y, ridge.predict_proba(design.test.X), normalize=False)
    assert map_.log_likelihood == pytest.approx(-loss, rel=1e-5)
    assert map_.score == ridge.score(design.test.X, design.test.y)


def numbers_in(table, column):
    """The two numbers in each cell of a column of All weights."""
    cells = [row[column].replace("−", "-").replace(",", "") for row in table["rows"][1:]]
    return np.array([cell.split()[::2] for cell in cells], dtype=float)


def test_linear_fits_match_statsmodels_and_ridge(workbench, survey):
    bench = workbench(survey[:24], "mark", ["hours", "campus"], prior_scale=0.1)
    design, mle, map_ = bench.fitted
    X, y, _ = design.train
    shown = design.is_term[1:]
    oracle = sm.OLS(y, sm.add_constant(X[:, shown])).fit()
    np.testing.assert_allclose(mle.weights[0], oracle.params)
    np.testing.assert_allclose(mle.stderr[0], oracle.bse)
    standardized, unscaled = bench.report.weights
    np.testing.assert_allclose(numbers_in(standardized, 2), oracle.conf_int(), rtol=6e-3)
    raw = sm.OLS(y, sm.add_constant((X * design.sd + design.mean)[:, shown])).fit()
    np.testing.assert_allclose(numbers_in(unscaled, 2), raw.conf_int(), rtol=6e-3)
    ridge = Ridge(alpha=np.mean(oracle.resid**2) / (0.1 * np.std(y, ddof=1)) ** 2).fit(X, y)
    np.testing.assert_allclose(map_.for_columns[0, 1:], ridge.coef_)


def test_the_prior_treats_all_labels_alike(workbench, survey):
    design, _, map_ = workbench(survey, "passed", ["campus"], prior_scale=0.3).fitted
    oracle = LogisticRegression(C=0.09, tol=1e-10).fit(*design.train[:2])
    north, online, south = oracle.coef_[0]
    expected = [oracle.intercept_[0] + north, online - north, south - north]
    np.testing.assert_allclose(map_.weights[0], expected, atol=1e-6)


def test_a_small_table_of_trials_is_fitted_whole(workbench):
    bench = workbench(DOSES)
    assert "If “responded” counts successes out of “trials”, choose that" in bench.readout
    menu = bench.state.controls()["model"]
    bench.set(model=menu.from_page("successes out of “trials”"))
    assert bench.state.call(bench.params).endswith("trials='trials')")
    assert "too few to have any held out" in bench.readout
    assert "held-out" not in bench.readout
    table = bench.report.weights[1]
    assert table["caption"].startswith("Log-odds of “responded” against “not responded”")
    outcomes = np.c_[DOSES["responded"], 20 - DOSES["responded"]]
    oracle = sm.GLM(outcomes, sm.add_constant(DOSES["dose"]), sm.families.Binomial()).fit()
    np.testing.assert_allclose(numbers_in(table, 1), np.c_[oracle.params, oracle.bse], rtol=6e-3)
    np.testing.assert_allclose(numbers_in(table, 2), oracle.conf_int(), rtol=6e-3)
    bench.set(model="auto")
    assert bench.params.trials is None


def test_trials_score_as_the_single_tosses_would(workbench, survey):
    design, mle, _ = workbench(with_trials(survey), "hits", ["hours"], trials="tries").fitted

    def tosses(rows):
        y = [toss < hits for hits, n in zip(*rows[1:], strict=True) for toss in range(int(n))]
        return np.array(y), sm.add_constant(rows.X.repeat(rows.trials.astype(int), axis=0))

    oracle, (y, X) = sm.Logit(*tosses(design.train)).fit(disp=False), tosses(design.test)
    np.testing.assert_allclose(mle.stderr[0], oracle.bse)
    assert mle.log_likelihood == pytest.approx(sm.Logit(y, X).loglike(oracle.params))
    assert mle.score == pytest.approx(np.mean((oracle.predict(X) > 0.5) == y))


def test_held_out_rows_have_no_say_in_the_scaling_or_the_weights(workbench, survey):
    before = workbench(survey, features=["hours"]).fitted[2]
    by_class = survey.groupby(survey["passed"].str.strip().str.title())
    survey.loc[
        survey.index.difference(by_class.sample(frac=0.75, random_state=0).index), "hours"
    ] += 50
    after = workbench(survey, features=["hours"]).fitted[2]
    np.testing.assert_array_equal(after.weights, before.weights)
    assert after.log_likelihood < before.log_likelihood


@pytest.mark.parametrize("features", [["hours"], ["hours", "sleep"]])
def test_regions_are_drawn_in_the_tables_own_units(workbench, survey, features):
    bench = workbench(survey, "campus", features)
    view, mle = bench.state.scene.study(bench.params).view, bench.fitted[1]
    winners = np.c_[np.zeros(len(view.X)), sm.add_constant(view.X) @ mle.weights.T].argmax(axis=1)
    regions = [mark for _, mark in panels(bench.explorer)[0].marks if mark.method == "fill"]
    for point, winner in zip(np.transpose(view.points(mle.weights)), winners, strict=True):
        assert Path(regions[winner].points).contains_point(point)

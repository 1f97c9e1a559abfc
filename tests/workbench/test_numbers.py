"""The workbench's numbers, against its own generated code and against other libraries."""

import warnings

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import log_loss

import mlmap_core as mm


def fitted(bench):
    fits = bench._scene.study(bench.params).fits
    return fits.design, fits.mle, bench._scene.map(bench.params)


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
    "penguins": (lambda t: None, {}),
}


@pytest.mark.parametrize("case", CASES)
def test_the_code_reproduces_the_fit(workbench, survey, capsys, case):
    change, options = CASES[case]
    table = change(survey)
    bench = workbench(table, **options)
    design, mle, map_ = fitted(bench)
    names = {"your_table": table}
    with warnings.catch_warnings(action="error"):
        warnings.simplefilter("ignore", mm.CollinearityWarning)
        exec(bench._report.code, names)

    summary = names["model"].summary()
    assert names["model"].feature_names_in_.tolist() == design.terms
    np.testing.assert_allclose(summary["estimate"], map_.weights.ravel(), rtol=1e-6, atol=1e-9)
    np.testing.assert_allclose(summary["stderr"], map_.stderr.ravel(), rtol=1e-6)
    score = names["error" if design.model == "linear" else "accuracy"]
    assert score == pytest.approx(map_.score)
    printed = dict(line.split(": ") for line in capsys.readouterr().out.splitlines())
    assert list(printed) == (["MAP"] if case == "separated" else ["MLE", "MAP"])
    for name, line in printed.items():
        log_likelihood = line.split()[2].rstrip(",").replace("-", "−")
        assert f"{name} {log_likelihood}" in bench.readout


def test_the_code_reads_the_same_file(workbench, survey, tmp_path):
    survey.to_csv(path := tmp_path / "it's here.csv", sep=";", decimal=",", index=False)
    bench, names = workbench(path, features=["hours"]), {}
    exec(bench._report.code, names)
    assert names["log_likelihood"] == pytest.approx(fitted(bench)[2].log_likelihood)


def test_the_penguins_start_with_an_mle_that_statsmodels_finds(workbench):
    design, mle, map_ = fitted(workbench())
    assert (design.target.name, design.terms) == ("species", ["bill_length_mm", "bill_depth_mm"])
    oracle = sm.MNLogit(design.y_train, sm.add_constant(design.X_train)).fit(disp=False)
    np.testing.assert_allclose(mle.weights, oracle.params.T, rtol=1e-5)
    np.testing.assert_allclose(mle.stderr, oracle.bse.T, rtol=1e-4)
    ridge = LogisticRegression(C=1, tol=1e-10).fit(design.X_train, design.y_train)
    loss = log_loss(design.y_test, ridge.predict_proba(design.X_test), normalize=False)
    assert map_.log_likelihood == pytest.approx(-loss, rel=1e-5)
    assert map_.score == ridge.score(design.X_test, design.y_test)


def test_linear_fits_match_statsmodels_and_ridge(workbench, survey):
    design, mle, map_ = fitted(workbench(survey, "mark", prior_scale=0.1))
    oracle = sm.OLS(design.y_train, sm.add_constant(design.X_train)).fit()
    np.testing.assert_allclose(mle.weights[0], oracle.params)
    np.testing.assert_allclose(mle.stderr[0], oracle.bse)
    strength = np.mean(oracle.resid**2) / (0.1 * np.std(design.y_train, ddof=1)) ** 2
    ridge = Ridge(alpha=strength).fit(design.X_train, design.y_train)
    np.testing.assert_allclose(map_.weights[0, 1:], ridge.coef_)


def test_held_out_rows_have_no_say_in_the_scaling_or_the_weights(workbench, survey):
    bench, names = workbench(survey, features=["hours"]), {"your_table": survey}
    exec(bench._report.code, names)
    survey.loc[names["test"], "hours"] += 50
    before, after = fitted(bench), fitted(workbench(survey, features=["hours"]))
    np.testing.assert_array_equal(after[2].weights, before[2].weights)
    assert after[2].log_likelihood < before[2].log_likelihood


@pytest.mark.parametrize("features", [["hours"], ["hours", "sleep"]])
def test_regions_are_drawn_in_the_tables_own_units(workbench, survey, features):
    bench = workbench(survey, "campus", features)
    view, (_, mle, _) = bench._scene.study(bench.params).view, fitted(bench)
    winners = np.c_[np.zeros(len(view.X)), sm.add_constant(view.X) @ mle.weights.T].argmax(axis=1)
    polygons = bench._scene.panels[0].regions.polygons
    for point, winner in zip(np.transpose(view.points(mle.weights)), winners, strict=True):
        assert polygons[winner].get_path().contains_point(point)

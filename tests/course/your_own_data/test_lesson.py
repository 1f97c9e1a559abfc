"""The numbers and claims of lesson 09, against statsmodels and scikit-learn."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.optimize import linprog
from sklearn import linear_model
from sklearn.metrics import log_loss

import mlmap_core as mm
from mlmap_core import datasets, explore
from mlmap_core.explore.explorer import state_of
from mlmap_course.your_own_data.practice import QUESTIONS

NUMERIC = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
ROWS = datasets.penguins()[["sex", "species", *NUMERIC]].dropna()
X = pd.get_dummies(ROWS[[*NUMERIC, "species"]], dtype=float)
MALE = ROWS["sex"] == "male"
TRAIN = ROWS.groupby("sex").sample(frac=0.75, random_state=0).index
TEST = ROWS.index.difference(TRAIN)
FEW = ROWS.loc[TRAIN].groupby("sex").sample(20, random_state=0).index


def scaled(train):
    return X.assign(**(X[NUMERIC] - X.loc[train, NUMERIC].mean()) / X.loc[train, NUMERIC].std())


def fit(train, C, without=()):
    """scikit-learn's fit, with its held-out log-likelihood and accuracy."""
    Z = scaled(train).drop(columns=[f"species_{name}" for name in without])
    model = linear_model.LogisticRegression(C=C, solver="newton-cholesky", tol=1e-10)
    model.fit(Z.loc[train], MALE[train])
    loss = log_loss(MALE[TEST], model.predict_proba(Z.loc[TEST]), normalize=False)
    return model, -loss, model.score(Z.loc[TEST], MALE[TEST])


def test_the_rows(page):
    assert f"Losing {344 - len(ROWS)} rows" in page.prose
    assert f"{len(TRAIN)} training rows, {len(TEST)} held out" in page.printed
    assert ROWS.loc[[0, 200, 300], "species"].tolist() == ["Adelie", "Gentoo", "Chinstrap"]
    assert MALE.groupby(ROWS["species"]).mean()["Gentoo"] >= 0.5
    assert MALE.groupby(ROWS["species"]).mean()["Adelie"] == 0.5
    mean, sd = X.loc[TRAIN, "body_mass_g"].agg(["mean", "std"]).round(-2)
    assert f"about {mean:,.0f} g and a standard deviation of about {sd:.0f} g" in page.prose
    assert f"differ by {np.sqrt(250 / 249) - 1:.1%}" in page.prose


def test_the_reference_matters_only_under_a_prior():
    mle, map_ = ([fit(TRAIN, C, [s])[1] for s in ("Adelie", "Gentoo")] for C in (1e12, 9))
    assert mle[0] == pytest.approx(mle[1])
    assert abs(map_[0] - map_[1]) > 0.1


def test_the_three_birds(page):
    for own in ([0.9, 0.8, 0.4], [0.9, 0.8, 0.01]):
        terms = " - ".join(f"{-np.log(p):.2f}" for p in own)
        assert f"$-{terms} = {np.log(own).round(2).sum():.2f}$" in page.prose
    assert f"from {mm.sigmoid(-3):.2f} to {mm.sigmoid(3):.2f}" in page.prose


def test_with_250_rows_the_fits_agree(page):
    fits = {"MLE": fit(TRAIN, 1e12, ["Adelie"]), "MAP": fit(TRAIN, 9)}
    assert abs(fits["MLE"][1] - fits["MAP"][1]) < 1
    for name, (_, score, accuracy) in fits.items():
        assert 0.9 < accuracy < 0.94
        assert f"{name}: held-out ℓ = {score:.1f}, accuracy {accuracy:.0%}" in page.printed


def test_forty_rows_are_separated_and_the_map_copes(page):
    margins = sm.add_constant(scaled(FEW).loc[FEW]).mul(2 * MALE[FEW] - 1, axis=0)
    assert linprog(np.zeros(8), -margins, -np.ones(40), bounds=(None, None)).success
    assert f"scores ${fit(FEW, 9)[1]:.1f}$ on all 83" in page.prose


def test_the_quoted_weights(page):
    Z = scaled(TRAIN).loc[TRAIN].drop(columns="species_Adelie")
    oracle = sm.Logit(MALE[TRAIN], sm.add_constant(Z)).fit(disp=False)
    table = oracle.conf_int().assign(weight=oracle.params).round(1)
    low, high, mass = table.loc["body_mass_g"]
    assert f"Body mass has {mass}, with an interval from {low} to {high}" in page.prose
    low, high, flipper = table.loc["flipper_length_mm"]
    assert f"Flipper length has ${flipper}$, from ${low}$ to {high}" in page.prose
    assert f"Gentoo has ${table.loc['species_Gentoo', 'weight']}$" in page.prose

    default_flipper, default = fit(TRAIN, 1)[0].coef_[0, 2:4]
    assert flipper < 0 < default_flipper
    assert 0.5 < default / mass < 0.6
    assert f"the MLE's {mass}" in page.alt and f"at {default:.1f}" in page.alt
    (question,) = (q for q in QUESTIONS if q.name == "scikit_learn_default")
    assert f"the MLE's {mass}" in question.prompt
    assert f"It comes to {default:.1f}" in repr([o for o in question.options if o.correct])


def test_the_held_out_score_peaks_near_six_and_above_the_mle():
    bench = explore.workbench()
    design = state_of(bench).scene.study(bench.params).fits.design
    bench.close()

    def at(scale):
        model = linear_model.LogisticRegression(C=scale**2, solver="newton-cholesky", tol=1e-9)
        return model.fit(design.train.X, design.train.y)

    scales = [0.01, 0.1, 1, 3, 6, 12, 100]
    losses = [log_loss(design.test.y, at(s).predict_proba(design.test.X)) for s in scales]
    assert np.sign(np.diff(losses)).tolist() == [-1, -1, -1, -1, 1, 1]
    widest, mle = (at(scale).predict(design.train.X) for scale in (100, 1e6))
    assert (widest == mle).all()
    assert {design.classes[k] for k in at(0.01).predict(design.test.X)} == {"Adelie"}


def test_what_widening_the_prior_does_on_every_split_and_on_some(page):
    bench, scales, peaks = explore.workbench(), [0.01, 0.1, 1, 3, 6, 12, 30, 100], 0
    for seed in range(60):
        design = state_of(bench).scene.study(bench.params | {"seed": seed}).fits.design
        model, scores = linear_model.LogisticRegression(solver="newton-cholesky", tol=1e-8), []
        for scale in scales:
            model.set_params(C=scale**2, warm_start=True).fit(design.train.X, design.train.y)
            P = model.predict_proba(design.test.X)
            scores.append(np.log(P[np.arange(len(P)), design.test.y]).sum())
        assert scores[0] < scores[1] < scores[2], seed
        peaks += max(scores) > scores[-1]
    (question,) = (q for q in QUESTIONS if q.name == "widening_the_prior")
    (right,) = (option for option in question.options if option.correct)
    assert right.text.startswith("It rises at first")
    assert (
        f"on {peaks} of the 60 the score peaks and then falls, and on {60 - peaks}"
        in right.explanation
    )
    assert round(60 / (60 - peaks)) == 4
    assert "On about one split in four" in page.prose


def test_new_splits_move_the_score_and_can_leave_no_mle():
    bench, mles = explore.workbench(), []
    for seed in range(6):
        mles.append(state_of(bench).scene.study(bench.params | {"seed": seed}).fits.mle)
    bench.close()
    assert np.ptp([mle.log_likelihood for mle in mles if not mle.separated]) > 3
    assert any(mle.separated for mle in mles)


@pytest.mark.filterwarnings("ignore:Setting penalty=None")
def test_the_table_of_settings():
    Z, mass, tau = scaled(TRAIN)[NUMERIC[:3]], ROWS["body_mass_g"] / 1000, 0.05
    gaussian, species = mm.GaussianPrior(tau), ROWS["species"]

    def theirs(C, y):
        return linear_model.LogisticRegression(C=C, tol=1e-10).fit(Z, y).predict_proba(Z)

    for ours, C, y in [
        (mm.LogisticRegression(), np.inf, MALE),
        (mm.LogisticRegression(gaussian), tau**2, MALE),
        (mm.SoftmaxRegression(gaussian), tau**2, species),
        (mm.SoftmaxRegression(gaussian), 2 * tau**2, MALE),
    ]:
        np.testing.assert_allclose(ours.fit(Z, y).predict_proba(Z), theirs(C, y), atol=1e-5)
    variance = mm.LinearRegression().fit(Z, mass).noise_sd_ ** 2
    for prior, oracle in [
        (None, linear_model.LinearRegression()),
        (gaussian, linear_model.Ridge(variance / tau**2)),
        (mm.LaplacePrior(tau), linear_model.Lasso(variance / (len(Z) * tau), tol=1e-10)),
    ]:
        ours = mm.LinearRegression(prior).fit(Z, mass)
        np.testing.assert_allclose(ours.coef_, oracle.fit(Z, mass).coef_, atol=1e-6)


@pytest.mark.parametrize(
    ("question", "telltale"),
    [
        ("scaling_new_rows", "part of the model|no say"),
        ("widening_the_prior", "underfit|weights go to zero"),
        ("scikit_learn_default", "prior it assumes|penalty|not the mle"),
    ],
)
def test_no_prediction_is_given_away(question, telltale, in_sight):
    assert not re.findall(telltale, in_sight(question))

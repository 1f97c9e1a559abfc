"""The numbers and claims of lesson 09, against statsmodels and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.optimize import linprog
from sklearn import linear_model
from sklearn.metrics import log_loss

import mlmap_core as mm
from mlmap_core import datasets, explore

NUMERIC = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
ROWS = datasets.penguins()[["sex", "species", *NUMERIC]].dropna()
X = pd.get_dummies(ROWS[[*NUMERIC, "species"]], drop_first=True, dtype=float)
MALE = ROWS["sex"] == "male"
TRAIN = ROWS.groupby("sex").sample(frac=0.75, random_state=0).index
TEST = ROWS.index.difference(TRAIN)
FEW = ROWS.loc[TRAIN].groupby("sex").sample(20, random_state=0).index


def scaled(train):
    return X.assign(**(X[NUMERIC] - X.loc[train, NUMERIC].mean()) / X.loc[train, NUMERIC].std())


def fit(train, C):
    """scikit-learn's fit, with its held-out log-likelihood and accuracy."""
    Z = scaled(train)
    model = linear_model.LogisticRegression(C=C, tol=1e-10).fit(Z.loc[train], MALE[train])
    loss = log_loss(MALE[TEST], model.predict_proba(Z.loc[TEST]), normalize=False)
    return model, -loss, model.score(Z.loc[TEST], MALE[TEST])


def test_the_rows():
    assert (344 - len(ROWS), len(TRAIN), len(TEST)) == (11, 250, 83)
    assert ROWS.loc[[0, 200, 300], "species"].tolist() == ["Adelie", "Gentoo", "Chinstrap"]
    assert MALE.groupby(ROWS["species"]).mean()["Gentoo"] >= 0.5
    assert MALE.groupby(ROWS["species"]).mean()["Adelie"] == 0.5


def test_with_many_rows_the_fits_agree():
    (_, mle, mle_accuracy), (_, map_, map_accuracy) = fit(TRAIN, 1e12), fit(TRAIN, 9)
    assert abs(mle - map_) < 1
    assert 0.9 < mle_accuracy < 0.94 and 0.9 < map_accuracy < 0.94


def test_forty_rows_are_separated_and_the_map_copes():
    margins = sm.add_constant(scaled(FEW).loc[FEW]).mul(2 * MALE[FEW] - 1, axis=0)
    assert linprog(np.zeros(7), -margins, -np.ones(40), bounds=(None, None)).success
    assert round(fit(FEW, 9)[1], 1) == -19.3


def test_the_quoted_weights():
    oracle = sm.Logit(MALE[TRAIN], sm.add_constant(scaled(TRAIN).loc[TRAIN])).fit(disp=False)
    quoted = ["body_mass_g", "flipper_length_mm", "species_Gentoo"]
    assert oracle.params[quoted].round(1).tolist() == [4.8, -0.3, -6.6]
    assert oracle.bse[quoted].round(1).tolist() == [1.0, 0.8, 2.8]
    assert round(oracle.params["species_Gentoo"], 2) == -6.63
    assert round(fit(TRAIN, 1)[0].coef_[0, -1], 2) == -0.80


def test_the_held_out_score_peaks_near_six_and_above_the_mle():
    bench = explore.workbench()
    design = bench._scene.study(bench.params).fits.design
    bench.close()

    def at(scale):
        model = linear_model.LogisticRegression(C=scale**2, solver="newton-cholesky", tol=1e-9)
        return model.fit(design.X_train, design.y_train)

    scales = [0.01, 0.1, 1, 3, 6, 12, 100]
    losses = [log_loss(design.y_test, at(s).predict_proba(design.X_test)) for s in scales]
    assert np.sign(np.diff(losses)).tolist() == [-1, -1, -1, -1, 1, 1]
    assert {design.classes[k] for k in at(0.01).predict(design.X_test)} == {"Adelie"}


def test_new_splits_move_the_score_and_can_leave_no_mle():
    bench, mles = explore.workbench(), []
    for seed in range(6):
        mles.append(bench._scene.study(bench.params | {"seed": seed}).fits.mle)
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

"""A student brings a file to the workbench, in real JupyterLab."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
from playwright.sync_api import expect

HOURS, PRICE, TARGET = "<b>x</b>", "price in $ and $", 'it\'s "ok"'
PATIENCE = 60_000


def survey():
    random = np.random.default_rng(2)
    table = pd.DataFrame(random.normal(5, 2, (80, 3)).round(2), columns=[HOURS, PRICE, "_id"])
    passed = table[HOURS] - 5 + random.logistic(size=80) > 0
    return table.assign(**{TARGET: np.where(passed, "Sí", "No")})


def held_out_log_likelihood(table, features):
    train = table.groupby(TARGET).sample(frac=0.75, random_state=0).index
    X, y = sm.add_constant(table[features]), table[TARGET] == "Sí"
    weights = sm.Logit(y[train], X.loc[train]).fit(disp=False).params
    return f"MLE −{-sm.Logit(y.drop(train), X.drop(train)).loglike(weights):.2f}"


def test_an_uploaded_file_is_fitted_and_a_bad_one_explained(open_cells, tmp_path):
    tab = open_cells(["from mlmap_core import explore\nexplore.workbench()"])
    page, table = tab.page, survey()
    readout, error = page.locator(".mlmap-readout"), page.locator(".mlmap-error")
    chooser = page.locator(".mlmap-source input[type=file]")
    page.wait_for_selector('[data-mlmap="live"]')

    def shows(where, text):
        expect(where).to_contain_text(text, timeout=PATIENCE)

    text = "Encuesta de otoño\r\n" + table.to_csv(sep=";", decimal=",", index=False)
    (file := tmp_path / "survey.csv").write_bytes(text.encode("cp1252"))
    chooser.set_input_files(file)
    shows(readout, held_out_log_likelihood(table, [HOURS, PRICE, "_id"]))
    shows(readout, f"Logistic regression of “{TARGET}”")
    expect(page.locator(".mlmap-features label")).to_have_text([HOURS, PRICE, "_id"])
    expect(page.get_by_label("target").locator("option")).to_have_text(list(table))

    page.get_by_role("checkbox", name=PRICE).uncheck()
    shows(readout, fewer := held_out_log_likelihood(table, [HOURS, "_id"]))
    page.get_by_role("button", name="All weights").click()
    shows(page.locator(".mlmap-page"), f"Sí: {HOURS}")
    page.get_by_role("button", name="Show the code").click()
    shows(page.locator(".mlmap-page"), f'features = ["{HOURS}", "_id"]')
    assert tab.problems() == []

    (large := tmp_path / "large.csv").write_bytes(bytes(12_000_000))
    chooser.set_input_files(large)
    shows(error, "12.0 MB, and uploads here stop at 8 MB")

    # The same path can be sent again once the file is mended.
    file.write_text("a,b\n1,2\n3\n")
    page.get_by_label("Path of a table").fill(str(file))
    page.get_by_label("Path of a table").press("Enter")
    shows(error, "Line 3")
    shows(readout, fewer)
    table[[PRICE, TARGET]].to_excel(file.with_suffix(".xlsx"), index=False)
    file.with_suffix(".xlsx").replace(file)
    page.get_by_label("Path of a table").press("Enter")
    shows(readout, held_out_log_likelihood(table, [PRICE]))
    assert tab.problems() == []

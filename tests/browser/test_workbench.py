"""A student brings a file to the workbench, in real JupyterLab."""

import nbformat
import numpy as np
import pandas as pd
import statsmodels.api as sm
from playwright.sync_api import expect

from tools.lessons import NOTEBOOKS

HOURS, PRICE, TARGET = "<b>x</b>", "price in $ and $", 'it\'s "ok"'
PATIENCE = 60_000
NOTEBOOK = "jupyterapp.shell.currentWidget.content"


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


def shows(where, text):
    expect(where).to_contain_text(text, timeout=PATIENCE)


def test_an_uploaded_file_is_fitted_and_a_bad_one_explained(open_cells, tmp_path):
    tab = open_cells(["from mlmap_core import explore\nexplore.workbench()"])
    page, table = tab.page, survey()
    readout, error = page.locator(".mlmap-readout"), page.locator(".mlmap-chooser .mlmap-error")
    chooser, path = page.locator(".mlmap-source [type=file]"), page.get_by_label("Path of a table")
    page.wait_for_selector('[data-mlmap="live"]')

    path.press_sequentially("maybe.csv")  # M and A are JupyterLab's keys, outside a box
    path.press("Shift+Enter")
    shows(error, "There is no file")
    shows(page.locator(".mlmap-offers"), "The workbench still shows the penguins.")
    text = "Encuesta de otoño\r\n" + table.to_csv(sep=";", decimal=",", index=False)
    (file := tmp_path / "encuesta.csv").write_bytes(text.encode("cp1252"))
    chooser.set_input_files(file)
    shows(readout, held_out_log_likelihood(table, [HOURS, PRICE, "_id"]))
    shows(readout, f"Logistic regression of “{TARGET}”, for the probability of “Sí”")
    expect(path).to_have_value("encuesta.csv", timeout=PATIENCE)
    expect(error).to_be_hidden(timeout=PATIENCE)
    expect(page.locator(".mlmap-checklist label")).to_have_text([HOURS, PRICE, "_id"])
    expect(page.get_by_label("target").locator("option")).to_have_text(list(table))

    page.get_by_role("checkbox", name=PRICE).uncheck()
    shows(readout, fewer := held_out_log_likelihood(table, [HOURS, "_id"]))
    page.get_by_role("button", name="All weights").click()
    shows(page.locator(".mlmap-page"), f"Sí: {HOURS}")
    page.get_by_role("button", name="Reset").click()
    shows(readout, "Softmax regression of “species”")
    page.get_by_role("button", name="Back to “encuesta.csv”").press("Enter")
    shows(readout, fewer)
    assert tab.problems() == []

    for size, cause in [(12, "uploads here stop at 8 MB"), (64, "the limit is 50 MB")]:
        with (large := tmp_path / "large.csv").open("wb") as sparse:
            sparse.truncate(size * 10**6)
        chooser.set_input_files(large)
        shows(error, f"large.csv: The file is {size}.0 MB, and {cause}")

    # The same path can be sent again once the file is mended.
    file.write_text("a,b\n1,2\n3\n")
    path.fill(str(file))
    path.press("Enter")
    shows(error, "Line 3")
    shows(readout, fewer)
    with pd.ExcelWriter(workbook := file.with_suffix(".xlsx")) as writer:
        table.to_excel(writer, sheet_name="All", index=False)
        table[[PRICE, TARGET]].to_excel(writer, sheet_name="<i>Prices", index=False)
    workbook.replace(file)
    path.press("Enter")
    page.get_by_role("button", name="Read “<i>Prices”").click()
    shows(readout, held_out_log_likelihood(table, [PRICE]))
    assert tab.problems() == []


def test_the_lesson_from_an_upload_to_its_last_cell(open_lesson, tmp_path):
    tab, table = open_lesson("09_your_own_data", run=False), survey()
    page, sources = tab.page, [cell.source for cell in nbformat.read(tab.path, 4).cells]
    at = sources.index("explore.workbench()")
    (older := tab.path.with_name("survey.csv")).write_text(old := table[:40].to_csv(index=False))
    table.to_csv(corrected := tmp_path / "survey.csv", index=False)

    def go_to(index):
        page.evaluate(f"{NOTEBOOK}.activeCellIndex = {index}; {NOTEBOOK}.scrollToItem({index}); 0")

    go_to(at + 1)
    tab.command("notebook:run-all-above")
    go_to(at)
    page.wait_for_selector('.mlmap-workbench [data-mlmap="live"]')
    page.locator(".mlmap-source [type=file]").set_input_files(corrected)
    shows(page.locator(".mlmap-offers"), "Saved beside this notebook as “survey (2).csv”")
    shows(page.locator(".mlmap-readout"), held_out_log_likelihood(table, [HOURS, PRICE, "_id"]))
    on_screen = page.locator(".mlmap-numbers strong").first.inner_text()
    page.get_by_role("button", name="Show the code").click()
    code = page.locator(".mlmap-code code").text_content()

    go_to(at)
    tab.command("notebook:insert-cell-below")
    page.evaluate(f"code => {NOTEBOOK}.activeCell.model.sharedModel.setSource(code)", code)
    tab.command("notebook:run-all-below")
    tab.wait_until_idle()
    cells = page.evaluate(f"{NOTEBOOK}.model.toJSON().cells")
    pasted, *later = [cell for cell in cells[at + 1 :] if cell["cell_type"] == "code"]
    mle, map_ = map(float, pasted["outputs"][0]["text"].splitlines()[1].split()[1:])
    assert f"MLE {mle:.2f}, MAP {map_:.2f}".replace("-", "−") == on_screen
    assert older.read_text() == old

    def tables(cells):
        outputs = (output for cell in cells for output in cell.get("outputs", []))
        return [o["data"]["text/plain"] for o in outputs if "dataframe" in str(o.get("data"))]

    shipped = nbformat.read(NOTEBOOKS / tab.path.name, 4).cells[at:]
    assert tables(later) == tables(shipped) != []
    assert all(cell["execution_count"] for cell in later)
    assert tab.problems() == []

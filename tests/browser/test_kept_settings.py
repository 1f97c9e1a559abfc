"""What a student enters in an explorer outlasts a restart and a reload."""

import nbformat
from playwright.sync_api import expect

from tests.browser.test_explorers import IMPORT, LIVE, run_cell
from tools import lab

CELLS = [IMPORT + "explore.likelihood()", "explore.likelihood()", "explore.workbench()"]
BRING_BACK = "Bring back my settings"


def test_tosses_settings_and_a_table_come_back_the_next_day(open_cells, tmp_path):
    tab = open_cells(CELLS, pixel_ratio=1, viewport=(1400, 2600))
    page = tab.page
    first, second, bench = (page.locator(".mlmap-explorer").nth(number) for number in range(3))
    call, box = first.locator(".mlmap-call"), first.get_by_label("or type")
    expect(page.locator(LIVE)).to_have_count(3)

    box.fill("HHTHTT")
    box.press("Shift+Enter")
    first.get_by_role("slider", name="try μ").press("ArrowRight")
    expect(call).to_contain_text("mu=0.41")
    assert "tosses='HHTHTT'" in (hers := call.text_content())
    rows = "".join(f"{n % 9}.5,{n % 7}.2,{n % 9 + n % 5}.{n % 3}\n" for n in range(40))
    (file := tmp_path / "plants.csv").write_text("water,light,height\n" + rows)
    bench.locator("[type=file]").set_input_files(file)
    bench.get_by_role("checkbox", name="water").uncheck(timeout=60_000)
    expect(bench.locator(".mlmap-call")).to_contain_text("features=")
    table = bench.locator(".mlmap-readout").text_content()
    expect(page.get_by_role("button", name=BRING_BACK)).to_have_count(0)

    tab.command("docmanager:save")
    page.evaluate(f"{lab.SESSION}.kernel.restart()")
    tab.reload()
    tab.wait_until_idle()
    tab.run_all()
    expect(page.locator(LIVE)).to_have_count(3)
    expect(call).to_have_text("explore.likelihood()")
    expect(second.get_by_role("button", name=BRING_BACK)).to_have_count(0)
    expect(bench).to_contain_text("species")
    bench.get_by_role("button", name=BRING_BACK).click()
    expect(bench.locator(".mlmap-readout")).to_have_text(table)

    # Touching a slider first does not cost her the tosses.
    first.get_by_role("slider", name="heads").press("End")
    first.get_by_role("button", name="My earlier settings").click()
    expect(call).to_have_text(hers)
    expect(box).to_have_value("HHTHTT")

    # A cell that has a new id finds them too.
    first.get_by_role("checkbox", name="take logs").check()
    expect(call).to_contain_text("log=True")
    page.evaluate(
        """source => {
          const {sharedModel} = jupyterapp.shell.currentWidget.model;
          sharedModel.deleteCell(0);
          sharedModel.insertCell(0, {cell_type: 'code', source});
        }""",
        CELLS[0],
    )
    run_cell(tab, 0, CELLS[0])
    expect(page.locator(LIVE)).to_have_count(3)
    first.get_by_role("button", name=BRING_BACK).press("Enter")
    expect(call).to_contain_text("tosses='HHTHTT', log=True")

    page.evaluate("void jupyterapp.commands.execute('mlmap:clear-answers')")
    page.locator(".jp-Dialog").get_by_role("button", name="Clear").click()
    expect(first.get_by_role("button", name="settings")).to_have_count(0)
    tab.command("docmanager:save")
    assert not nbformat.read(tab.path, 4).metadata.mlmap_record.get("explorers")
    assert tab.problems() == []

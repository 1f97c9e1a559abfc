"""A homework from the student's JupyterLab to the marker's formgrader."""

import shutil
import sys
import zipfile

import nbformat
from playwright.sync_api import expect

from mlmap_cli.homework.handouts import build
from tools.lab_server import private_environment, serve
from tools.lessons import REPOSITORY
from tools.submissions import cell_named, graded, hand_in, paste_photo, photo

SAMPLES = REPOSITORY / "tests" / "cli" / "homework"


def test_her_lines_and_photo_reach_the_marker(chromium, server, open_notebook, tmp_path):
    with zipfile.ZipFile(SAMPLES / "made_by_dee942e.zip") as archive:
        archive.extractall(tmp_path / "Stats [fall]")
    assignment = build(SAMPLES / "small.md", tmp_path / "Stats [fall]" / "course")
    shutil.copytree(assignment.folder("release"), server.root / "homework")
    tab = open_notebook("homework/small.ipynb")
    boxes = tab.page.locator(".mlmap-worksheet .mlmap-line input")
    boxes.nth(0).press_sequentially("h ln μ + t ln(1-μ)")
    boxes.nth(0).press("Enter")
    tab.page.locator(".mlmap-worksheet .mlmap-choices > *").nth(1).click()
    boxes.nth(1).press_sequentially("h/(t+h)")  # and she saves at once, with no Enter
    tab.command("docmanager:save")
    notebook = nbformat.read(tab.path, 4)
    paste_photo(cell_named(notebook, "fair"), photo(41))
    hand_in(notebook, tmp_path / "export" / "ann" / "small.ipynb")
    (tmp_path / "export" / "ann" / "my scan #1.png").write_bytes(photo(42))
    row = graded(assignment, tmp_path / "export")["ann"]
    assert [row[f"peak_{step}"] for step in "123"] == ["1.0", "2.0", "1.0"]

    command = [sys.executable, "-m", "jupyterlab", "--ip=127.0.0.1"]
    command.append("--LabApp.extension_manager=readonly")
    environment, root = private_environment(tmp_path), assignment.root
    with (
        serve(command, root, environment, cwd=root, log=tmp_path / "server.log") as staff,
        chromium.new_page() as page,
    ):

        def open_first_submission(name):
            page.goto(staff.url("formgrader/gradebook"))
            for _ in ("assignment", "notebook"):
                page.locator("td").get_by_role("link", name=name).click()
            page.get_by_role("link", name="Submission #1").click()

        open_first_submission("odds")  # which the earlier release graded
        expect(page.locator("input#odds")).to_be_visible()
        open_first_submission("small")
        expect(page.locator(".rubric").last).to_contain_text("2 for doubt")
        page.wait_for_function("[...document.images].map(i => i.naturalWidth) + '' === '42,41'")
        with page.expect_response(lambda response: response.request.method == "PUT"):
            page.locator(".nbgrader_cell", has=page.locator("#fair")).locator(
                ".full-credit"
            ).click()
    assert graded(assignment, tmp_path / "export")["ann"]["total"] == "6.0"

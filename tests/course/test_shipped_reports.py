"""A lesson's report counts nothing before she begins, and JupyterLab can keep it current."""

import nbformat

from mlmap_core.practice.progress import REPORT_MIMETYPE
from tools.lessons import NOTEBOOKS


def test_no_lesson_ships_with_a_count_in_its_report():
    reports = {
        path.name: cell.outputs[0].data
        for path in NOTEBOOKS.glob("*.ipynb")
        for cell in nbformat.read(path, 4).cells
        if cell.cell_type == "code" and cell.source.strip() == "practice.report()"
    }
    assert reports
    for name, data in reports.items():
        assert REPORT_MIMETYPE in data, name
        assert data["text/plain"].startswith("○ Nothing has been checked or answered yet."), name

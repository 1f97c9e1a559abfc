"""The test run itself can fail: on a stale output, and in CI on a skip."""

import os
import subprocess
import sys

import nbformat
from nbformat.v4 import new_code_cell, new_notebook, new_output

from tools.lessons import REPOSITORY


def test_stale_outputs_and_skips_fail_and_the_marker_does_not(tmp_path):
    widget = "display({'text/plain': 'coin', 'application/vnd.mlmap+json': {}}, raw=True)"
    cells = [
        new_code_cell(code, execution_count=1, outputs=[output])
        for code, output in [
            (widget, new_output("display_data", {"text/plain": "coin"})),
            ("print(0.6)", new_output("stream", text="0.5\n")),
        ]
    ]
    nbformat.write(new_notebook(cells=cells), tmp_path / "lesson.ipynb")
    (tmp_path / "test_skip.py").write_text("import pytest\ndef test(): pytest.skip('no browser')")
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-v", "-c", REPOSITORY / "pyproject.toml", tmp_path]
        + ["--rootdir", tmp_path],
        env=os.environ | {"CI": "true"},
        capture_output=True,
        text=True,
    )
    assert "Cell 0 PASSED" in run.stdout
    assert "Cell 1 FAILED" in run.stdout
    assert "No test may be skipped when CI=true. Skipped: no browser" in run.stdout
    assert "2 failed, 1 passed" in run.stdout

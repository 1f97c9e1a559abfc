"""What nbgrader's own commands, and the formgrader's buttons, do in a course folder."""

from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.preprocessors import GetGrades, NbGraderPreprocessor

from mlmap_cli.homework import cells
from mlmap_cli.homework.course import HANDED_IN, Assignment, files_in
from mlmap_cli.homework.findings import diagnosis


class RunAgain(NbGraderPreprocessor):
    """Autograde, which would otherwise run her code outside the sandbox."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        from mlmap_cli.homework import execution, grading, marks
        from mlmap_cli.homework.sandbox import Sandbox

        student, name = resources["nbgrader"]["student"], resources["nbgrader"]["assignment"]
        assignment = Assignment(Path(resources["metadata"]["path"]).parents[2], name)
        if "mlmap_for_the_marker" not in nb.metadata:
            raise RuntimeError("Run `mlmap-homework grade` on this submission first.")
        (sandbox := Sandbox((assignment.root,))).require()
        hers = files_in(assignment.folder("submitted", student) / HANDED_IN)
        graded = grading.run_for_the_marker(assignment, nb, hers, execution.Limits(sandbox))
        with assignment.gradebook() as gradebook:
            marks.save(gradebook, name, student, graded, unchanged={c.id for c in nb.cells})
        return graded, resources


class ShowOnlyDiagnoses(GetGrades):
    """Generate Feedback, which would otherwise show the rubrics and each hidden test's code."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        nb, resources = super().preprocess(nb, resources)
        nb.cells = [cell for cell in nb.cells if not cells.has_tag(cell, cells.FOR_THE_MARKER)]
        for cell in filter(cells.is_hidden_test, nb.cells):
            cell.source = f"# {cell.metadata.get('title', 'The hidden tests')}"
            cell.outputs = [new_output("stream", name="stdout", text=diagnosis(cell) or "Passed.")]
        return nb, resources

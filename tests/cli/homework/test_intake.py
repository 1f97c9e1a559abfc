"""From a platform's files to the notebook that is run. No kernel is started."""

import copy
import json

import pytest
from nbformat.v4 import new_code_cell
from nbgrader.preprocessors import ClearSolutions

from mlmap_cli.homework import cells, intake, sources
from mlmap_cli.homework.exports import opened
from tools.submissions import HOMEWORK, cell_named

NAME = "hw3_logistic_regression_and_optimizers"


def export_of(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(
            content if type(content) is bytes else json.dumps(content).encode()
        )
    with opened(folder, NAME) as export:
        return export.students


@pytest.fixture(scope="module")
def key():
    return sources.make_key(HOMEWORK / f"{NAME}.md", 1)


@pytest.fixture
def handout(key):
    notebook, _ = ClearSolutions().preprocess(copy.deepcopy(key), {})
    notebook.cells = [cell for cell in notebook.cells if not cells.is_hidden_test(cell)]
    return notebook


@pytest.fixture
def work(handout):
    notebook = copy.deepcopy(handout)
    cell_named(notebook, "answer_trial").source = "larvae_needed = 2995"
    return notebook


@pytest.fixture
def take_in(tmp_path, handout, key):
    def take(*contents):
        files = {f"ann_1_{9 + i}_{NAME}.ipynb": content for i, content in enumerate(contents)}
        (uploads,) = export_of(tmp_path, files).values()
        _, notebook, _ = intake.take_in(uploads, handout, key, seed=1)
        kinds = [kind for kind, _ in notebook.metadata.mlmap_findings]
        return notebook, [kind for kind in kinds if kind != "no derivation"]

    return take


@pytest.mark.parametrize("dropped", ["metadata", "id"])
def test_an_editor_may_drop_metadata_or_ids(take_in, work, key, dropped):
    work.metadata = {}
    for cell in work.cells:
        cell.source = cell.source.replace("\n", "\r\n").splitlines(keepends=True)
        del cell[dropped]
    notebook, findings = take_in(b"\xef\xbb\xbf" + json.dumps(work).encode())
    assert findings == []
    assert [cell.id for cell in notebook.cells] == [cell.id for cell in key.cells]
    assert cell_named(notebook, "answer_trial").source == "larvae_needed = 2995"


def test_edited_data_are_put_back_after_her_version(take_in, work):
    data = next(cell for cell in work.cells if "killed = np.array" in cell.source)
    original, data.source = data.source, "import scipy; killed = 0"
    notebook, findings = take_in(work)
    texts = [cell.source for cell in notebook.cells]
    assert findings == ["given cell edited"]
    assert texts.index(original) == texts.index(data.source) + 1


def test_a_written_answer_that_was_split_reaches_the_marker_whole(take_in, work):
    first = cell_named(work, "advice")
    second = copy.deepcopy(first)
    first.source, second.source = "One.", "Two."
    work.cells.insert(-1, second)
    notebook, _ = take_in(work)
    texts = [cell.source for cell in notebook.cells]
    assert texts.index("Two.") == texts.index("One.") + 1
    assert "advice" in notebook.metadata.mlmap_for_the_marker


def test_functions_pasted_into_a_new_notebook_come_after_the_data(take_in):
    pasted = new_code_cell("def batch_loss(w, X, killed, total): return 0")
    notebook, findings = take_in({"cells": [pasted]})
    texts = [cell.source for cell in notebook.cells]
    assert "answer cell deleted" in findings
    assert texts.index(pasted.source) > next(i for i, t in enumerate(texts) if "killed = np" in t)


def test_the_last_notebook_with_work_in_it_is_graded(take_in, work, handout):
    later = copy.deepcopy(work)
    cell_named(later, "answer_trial").source = "later"
    notebook, findings = take_in(work, later, handout, b"%PDF")
    assert cell_named(notebook, "answer_trial").source == "later"
    assert findings == ["several notebooks", "other files"]


@pytest.mark.parametrize(
    ("spoil", "kind"),
    [
        (lambda work: b"", "not a notebook"),
        (lambda work: json.dumps(work).encode()[:-50], "not a notebook"),
        (lambda work: [1, 2], "not a notebook"),
        (lambda work: {"cells": [{"cell_type": "code", "source": None}]}, "not a notebook"),
        (lambda work: {"cells": [new_code_cell("1 + 1")]}, "another notebook"),
        (
            lambda work: {**work, "metadata": {"mlmap_homework": {"name": "hw1"}}},
            "another notebook",
        ),
        (lambda work: {**work, "metadata": {"mlmap_homework": {"seed": 9}}}, "another term"),
        (lambda work: {**work, "metadata": {"mlmap_homework": {"term": "x"}}}, "another term"),
        (lambda work: b" " * (10**6 + 1), "too large"),
    ],
)
def test_a_file_that_cannot_be_scored_says_why(take_in, work, monkeypatch, spoil, kind):
    monkeypatch.setattr(intake, "MOST_MEGABYTES", 1)
    with pytest.raises(intake.Unusable) as refusal:
        take_in(spoil(work))
    assert refusal.value.args[0].kind == kind

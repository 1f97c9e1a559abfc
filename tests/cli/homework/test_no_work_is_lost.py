"""Messy submissions. Only the first test starts kernels."""

import base64
import itertools
import json
import shutil
import zipfile
from pathlib import Path

import nbformat
from bs4 import BeautifulSoup
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from nbconvert.filters import markdown2html_mistune
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

from mlmap_cli.homework import cells, exports, grading
from mlmap_cli.homework.course import HANDED_IN, files_in
from mlmap_cli.homework.execution import Limits
from mlmap_cli.homework.handouts import build
from mlmap_cli.homework.marker import for_the_marker
from tools.submissions import (
    add_after,
    cell_named,
    graded,
    hand_in,
    mark_by_hand,
    paste_photo,
    photo,
    solved,
    type_line,
)

HELPERS = """
import logging, warnings

def mean(values):
    logging.warning("careful")
    warnings.warn("careful")
    return sum(values) / len(values) * float(open("one.csv").read())
"""


def test_her_files_are_used_but_never_in_place_of_the_given_ones(small, tmp_path):
    notebook, export = solved(small), tmp_path / "export"
    code = "from helpers import mean as share_of\nshare = share_of(tosses)"
    cell_named(notebook, "answer_share").source = code
    export.mkdir()
    with zipfile.ZipFile(export / "ann_1_5_work.zip", "w") as archive:
        archive.writestr("work/small.ipynb", nbformat.writes(notebook))
        archive.writestr("work/tosses.csv", "1\n1\n")
        archive.writestr("work/one.csv", "1")
    (export / "ann_1_6_helpers-1.py").write_text(HELPERS)
    add_after(notebook := solved(small), "given_2", "del np")
    notebook.cells.insert(0, new_code_cell("import os; os.remove('tosses.csv')"))
    hand_in(notebook, export / "bo_2_7_small.ipynb")
    rows = graded(small, export)
    assert (rows["ann"]["status"], rows["ann"]["automatic"]) == ("other files", "8.0")
    assert rows["bo"]["status"] == "error in a given cell"
    assert "tosses.csv not found" in rows["bo"]["details"]


def test_the_latest_is_graded_until_the_instructor_chooses_another(small, tmp_path, no_kernel):
    for name, line in (("small.ipynb", "h/(h+t)"), ("small (1).ipynb", "h/t")):
        type_line(notebook := solved(small), "peak", 1, line)
        hand_in(notebook, tmp_path / "export" / "ann" / name)
    for options, points in (([], "0.0"), (["--choose=ann/small.ipynb"], "2.0"), ([], "2.0")):
        row = graded(small, tmp_path / "export", "--no-sandbox", *options)["ann"]
        assert row["peak_2"] == points and "several notebooks" in row["status"]


def test_a_line_is_marked_afresh_and_an_unread_one_goes_to_the_marker(small, tmp_path, no_kernel):
    notebook = solved(small)
    type_line(notebook, "peak", 0, "heads times the log of mu <script>")
    notebook.metadata.mlmap_record.derivations.peak.steps[1].update(typed="h/t", status="right")
    hand_in(notebook, tmp_path / "export" / "ann.ipynb")
    row = graded(small, tmp_path / "export", "--no-sandbox")["ann"]
    assert [row[f"peak_{step}"] for step in "123"] == ["", "0.0", "1.0"]
    assert row["status"] == "unread line"
    page = (small.root / row["feedback"]).read_text("utf-8")
    assert "Those are the odds." in page and "the log of mu &lt;script&gt;" in page


def test_a_scan_waits_for_the_marker_even_where_no_part_is_written(tmp_path, no_kernel):
    text = (Path(__file__).parent / "small.md").read_text("utf-8").partition("Is the coin")[0]
    (tmp_path / "own.md").write_text(text, "utf-8")
    own = build(tmp_path / "own.md", tmp_path / "course")
    hand_in(solved(own), tmp_path / "export" / "ann.ipynb")
    (tmp_path / "export" / "ann.pdf").write_text("A scan")
    row = graded(own, tmp_path / "export", "--no-sandbox")["ann"]
    assert (row["automatic"], row["total"]) == ("8.0", "")
    mark_by_hand(own, row, 0)
    assert graded(own, tmp_path / "export", "--no-sandbox")["ann"]["total"] == "8.0"


PLACES = ["answer", "below", "top", "prompt", "raw", "copy", "comment", "retyped", "line", "photo"]
PLACES += ["unlinked photo", "photo on code", "scan", "zipped", "draft", "same name", "given name"]


def messy(small, folder, places, is_solved):
    """Hand in something at each place, and return what to look for."""
    notebook = solved(small) if is_solved else small.read("release")
    answer, code = cell_named(notebook, "fair"), cell_named(notebook, "answer_share")
    folder.mkdir(parents=True)
    marks = []
    for place in places:
        text, picture = f"mark{PLACES.index(place)}x", photo(40 + PLACES.index(place))
        if "photo" in place:
            text = base64.b64encode(picture).decode()
        marks.append(text)
        if place == "answer":
            answer.source += f"\n\n{text}"
        elif place == "below":
            add_after(notebook, "fair", new_markdown_cell(text))
        elif place == "top":
            notebook.cells.insert(0, new_markdown_cell(text))
        elif place == "prompt":
            cell_named(notebook, "given_5").source += f" {text}"
        elif place == "raw":
            notebook.cells.append(new_raw_cell(text))
        elif place == "copy":
            add_after(notebook, "fair", new_markdown_cell(text, metadata=answer.metadata))
        elif place == "comment":
            add_after(notebook, "fair", f"# {text}")
        elif place == "retyped":
            code.update(cell_type="markdown", source=f"{code.source}\n# {text}")
        elif place == "line":
            type_line(notebook, "peak", 0, text)
        elif place == "photo":
            paste_photo(answer, picture)
        elif place == "unlinked photo":
            paste_photo(cell := new_markdown_cell(), picture)
            add_after(notebook, "peak", cell)
            cell.source = ""
        elif place == "photo on code":
            code.cell_type = "markdown"
            paste_photo(code, picture)
        elif place == "zipped":
            with zipfile.ZipFile(folder / "more.zip", "w") as archive:
                archive.writestr("notes/notes.txt", text)
        else:
            names = {"scan": "scan.pdf", "draft": "old.ipynb", "given name": "tosses.csv"}
            path = folder / names.get(place, "part/scan.pdf")
            path.parent.mkdir(exist_ok=True)
            path.write_text(text)
    (folder / "small.ipynb").write_text(json.dumps(notebook))
    return marks


def test_a_score_is_final_only_when_all_her_work_was_run_or_shown(small, tmp_path, no_kernel):
    """She hands in twice, and after each time a marker marks whatever is waiting."""
    numbers = itertools.count()
    some_places = st.lists(st.sampled_from(PLACES), unique=True, max_size=3)

    @settings(
        max_examples=30,
        derandomize=True,
        phases=[Phase.generate],  # shrinking would take minutes
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(some_places, some_places, st.booleans())
    def check(first, more, is_solved):
        export, seen = tmp_path / f"export{next(numbers)}", ""
        no_kernel.clear()
        for places in (first, list(dict.fromkeys(first + more))):
            shutil.rmtree(export, ignore_errors=True)
            marks = messy(small, export / export.name, places, is_solved)
            with exports.opened(export, "small") as opened:
                (result,) = grading.grade_all(small, opened, Limits(None), jobs=1)
            assert result.parts, result.findings
            if result.total is None:
                seen += json.dumps(result.graded)
                hers = files_in(small.folder("autograded", result.key) / HANDED_IN)
                for name, path in hers.items():
                    assert f'href="{HANDED_IN}/{name}"' in result.graded.cells[0].source
                    seen += path.read_text("latin-1")
                mark_by_hand(small, {"feedback": f"feedback/{result.key}"}, 1)
            run = "".join(c.source for c in no_kernel[-1].cells if c.cell_type == "code")
            for place, mark in zip(places, marks, strict=True):
                assert mark in seen or (place == "comment" and mark in run), place

    check()


def test_her_text_and_outputs_run_no_script_and_fetch_nothing(small):
    bad = (
        "<script>a()</script><img src=x onerror=a()>\n\n[link](javascript:a()) "
        r"![](http://127.0.0.1/a.png) ![](attachment:gone.png) $\text{<script>a()</script>}$ "
        "<iframe src=b></iframe><style>*{display:none}</style> still here"
    )
    notebook = solved(small)
    cell_named(notebook, "fair").source = bad
    kinds = ["text/html", "text/markdown", "application/javascript", "image/svg+xml", "image/png"]
    shown = [nbformat.v4.new_output("display_data", {kind: f'">{bad}'}) for kind in kinds]
    cell_named(notebook, "answer_share").outputs = shown
    cell_named(notebook, "peak").metadata.mlmap_work = bad
    view = for_the_marker(notebook, small.read("source"), {})
    texts = [markdown2html_mistune(c.source) for c in view.cells[1:] if c.cell_type == "markdown"]
    texts += [out.data.pop("text/html") for out in cell_named(view, "answer_share").outputs]
    assert not any(out.data for out in cell_named(view, "answer_share").outputs)
    soup = BeautifulSoup("".join(texts), "html.parser")
    assert soup.get_text().count("still here") >= 4 and "2 for doubt" in soup.get_text()
    assert soup.select("script, iframe, style, [onerror], [href^=javascript]") == []
    assert all(image["src"].startswith("data:") for image in soup.select("img[src]"))
    assert sum(cells.has_tag(cell, cells.FOR_THE_MARKER) for cell in view.cells) == 2

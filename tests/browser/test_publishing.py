"""The PDFs, and the rules that publishing keeps in both Python and JavaScript."""

import random
import re

import nbformat
import pytest
from pypdf import PdfReader

from mlmap_cli.launch.command import main
from mlmap_cli.publish import capture_practice, cells, slides
from mlmap_core import practice
from mlmap_core.practice import catalog
from mlmap_core.practice.questions import Question
from tools.lessons import NOTEBOOKS, REPOSITORY, lesson_names
from tools.practice_course import KEY, write_practice_course
from tools.sample_course import write_sample_course
from tools.static_host import static_host

MARK = """async ([key, answers]) => {
  const { mark } = await import("./mlmap_cli/publish/js/marking.js");
  return answers.map((given) => {
    try { return mark(key, given); } catch (error) { return error.message; }
  });
}"""
OUTLINE = """async (notebook) => {
  const { readParts, hidesCode } = await import("./labextension/slides/outline.js");
  const cells = notebook.map(({ cell_type, source, metadata }) => ({ model: {
    type: cell_type, sharedModel: { getSource: () => source }, getMetadata: (key) => metadata[key],
  } }));
  const slides = readParts(cells).flatMap((part) => part.slides).filter(({ number }) => number);
  const shown = slides.map((slide) => [...new Set([slide.explorer ?? [], slide.cells].flat())]);
  return [shown.map((slide) => slide.map((cell) => cells.indexOf(cell))), cells.map(hidesCode)];
}"""


@pytest.fixture(scope="module")
def page(chromium):
    with static_host(REPOSITORY) as url, chromium.new_context() as context:
        page = context.new_page()
        page.goto(url)
        yield page


def marked(widget, given):
    try:
        return widget.result(given)
    except ValueError as error:
        return str(error)


def test_the_site_marks_every_question_as_the_kernel_does(page):
    chance = random.Random(0)
    for name in catalog.by_name(Question):
        widget = practice.question(name)
        key = capture_practice.question_data(widget)["key"]
        answers = [None, *range(len(widget.card.wording["options"]))]
        if number := key.get("number"):
            values = number["values"]
            near = [v + k * number["tolerance"] for v in values for k in (-1.1, -1, 0, 1, 1.1)]
            answers = [*map(repr, near), *(f"{100 * value:.3f} %" for value in near), "1,000"]
            answers += ["".join(chance.choices("0123٣.,/%e-− ", k=k % 6)) for k in range(60)]
        assert page.evaluate(MARK, [key, answers]) == [marked(widget, a) for a in answers], name
        widget.close()


def test_a_pdf_has_the_slides_of_the_live_show(page):
    for name in lesson_names():
        notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4).cells
        plain = [{k: cell[k] for k in ("cell_type", "source", "metadata")} for cell in notebook]
        hidden = [
            cell.cell_type == "code" and (cells.is_folded(cell) or cells.only_calls_widgets(cell))
            for cell in notebook
        ]
        assert page.evaluate(OUTLINE, plain) == [slides.outline(notebook), hidden], name


@pytest.mark.parametrize("answers", [False, True])
def test_a_pdf_has_a_slide_a_page_and_answers_only_if_asked(chromium, tmp_path, capsys, answers):
    course, out = write_sample_course(tmp_path / "course"), tmp_path / "out"
    main(["--pdf", str(out), "--from", str(course), *["--answers"] * answers])
    assert "2_notes.ipynb has no slides" in capsys.readouterr().out
    (pdf,) = out.rglob("*.pdf")
    assert pdf.name == ("1_walk_answers.pdf" if answers else "1_walk.pdf")
    pages = PdfReader(pdf).pages
    title, choice, explorer, number = (" ".join(page.extract_text().split()) for page in pages)
    assert "A walk" in title and "𝑥" in title and not {"$", "\\"} & set(title)
    assert "<b>Ann</b> is at 7 after 6 steps" in explorer
    assert not any(page.images for page in pages)  # every picture is drawn in lines
    assert ("Four and three twos" in choice, "two sevenths" in number) == (answers, answers)


@pytest.mark.parametrize("answers", [False, True])
def test_a_pdf_prints_derivations_and_drills_and_no_key(chromium, tmp_path, answers):
    course, out = write_practice_course(tmp_path / "course"), tmp_path / "out"
    main(["--pdf", str(out), "--from", str(course), *["--answers"] * answers])
    (pdf,) = out.rglob("*.pdf")
    pages = [" ".join(page.extract_text().split()) for page in PdfReader(pdf).pages]
    _, derivation, drill = pages
    assert "Let" in derivation and "And again." in derivation
    number = int(re.search(r"Double (\d+)", drill)[1])
    assert ("6" in derivation, f"makes {2 * number}" in drill) == (answers, answers)
    assert KEY not in "".join(pages)

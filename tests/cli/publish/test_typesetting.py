"""Formulas, their font, and plots for a phone."""

import io
import re

import matplotlib.pyplot as plt
import nbformat
import pytest
from fontTools.ttLib import TTFont

from mlmap_cli.publish import cells, formulas
from mlmap_cli.publish.narrow_plots import narrow_svg
from mlmap_core.practice.cards.question_math import to_mathml
from tools.lessons import NOTEBOOKS, lesson_names


def pieces(markup):
    return [math.get_text() for math in cells.parsed(markup).find_all("math")]


@pytest.mark.parametrize("name", lesson_names())
def test_every_formula_of_a_lesson_is_typeset(name):
    notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4)
    markup = "".join(cells.markdown(c.source) for c in notebook.cells if c.cell_type == "markdown")
    assert "<math" in markup or name == "13_review"  # which has no formula
    assert formulas.unreadable(markup) == []
    text = cells.parsed(markup)
    for code in text.find_all("code"):
        code.decompose()
    assert not re.findall(r".{0,20}[$\\].{0,20}", text.get_text())


def test_what_cannot_be_typeset_is_reported():
    markup = cells.markdown(r"$\mymacro + 1$, $a<x^$ and $$\frac{1}{\other}$$")
    assert formulas.unreadable(markup) == [r"\mymacro", "a<x^", r"\other"]


def test_a_formula_can_break_only_at_signs_outside_brackets():
    tex = r"-a = (b - c)^2 + \frac{d + e}{f} = -g \qquad p(y = 1)"
    assert pieces(formulas.display(tex)) == ["−a", "=(b−c)2", "+d+ef", "=−g", "p(y=1)"]
    assert pieces(formulas.inline(r"z = \alpha + \beta + \gamma = p(y = 1)")) == [
        "z=α+β+γ=",
        "p(y=1)",
    ]


@pytest.mark.parametrize(
    ("tex", "part"),
    [
        (r"\arg\max_w", "<mi>arg</mi><munder"),
        (r"\sum_{i=1}^n", "<munderover>"),
        (r"\hat\mu", "<mover>"),
        (r"x \sim p", "<mo>∼</mo>"),
        (r"0.6 \pm 0.2", "<mo>±</mo>"),
        (r"x = \pm 2", '<mo lspace="0" rspace="0">±</mo>'),
        (r"a \iff b", "<mo>⟺</mo>"),
        ("3 : 1", '<mo lspace="0.28em" rspace="0.28em">:</mo>'),
        (r"\Gamma", 'mathvariant="normal"'),
        (r"\boldsymbol\theta \mathcal N \mathbb R", "𝜽"),
        (r"\sum \lVert w \rVert", 'stretchy="false"'),
    ],
)
def test_symbols_are_set_as_tex_sets_them(tex, part):
    assert part in to_mathml(tex)


def test_the_font_can_set_formulas_and_keeps_its_licence():
    font = TTFont(io.BytesIO(formulas.math_font([formulas.display(r"\sum_i \mu'")])))
    assert "MATH" in font
    assert set(map(ord, "∑μ𝜇")) <= set(font.getBestCmap())
    assert font["glyf"][font.getBestCmap()[ord("′")]].yMin > 350  # to_mathml does not raise it
    assert "Open Font License" in font["name"].getDebugName(13)


def test_a_narrow_plot_is_stacked_and_leaves_the_figure_as_it_was():
    figure, axes = plt.subplots(1, 3, figsize=(8, 3), sharey=True, layout="constrained")
    axes[0].plot([0, 1], label="rising")
    axes[0].set_ylabel("height")
    figure.legend(loc="outside upper center")
    open_figures, svg = plt.get_fignums(), narrow_svg(figure)
    width, height = map(float, re.search(r'width="(.+?)pt" height="(.+?)pt"', svg).groups())
    assert width < 4.2 * 72 and height > 2 * width
    assert (svg.count("<!-- height -->"), svg.count("<!-- rising -->")) == (3, 1)
    assert plt.get_fignums() == open_figures and len(figure.legends) == 1
    assert figure.get_figwidth() == 8 and axes[2].get_subplotspec().colspan == range(2, 3)
    plt.close(figure)

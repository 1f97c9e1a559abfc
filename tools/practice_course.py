"""A course of one notebook with each kind of practice that a site checks in Python.

Some of it is shipped, and some is the instructor's own: in a cell, in a module, and needing SciPy.
"""

from pathlib import Path

from nbformat.v4 import new_code_cell, new_markdown_cell

from tools.sample_course import write_notebook

PAGE = "practice.html"
KEY = "The secret answer is 42"

OWN_MODULE = """
from mlmap_core import practice
from mlmap_core.practice import Blank, Derivation, Drill, NumberQuestion, Problem, Step


def doubling(rng):
    n = int(rng.integers(11, 10_000))
    steps = [Blank("The double", 2 * n, mistakes={n + 2: "That adds two."})]
    return Problem(prompt=f"Double {n}.", steps=steps, solution=[f"Twice {n} makes {2 * n}."])


practice.add(
    Drill(name="doubling", title="Doubling", make=doubling),
    Derivation(
        name="slope",
        title="A slope",
        prompt="Let $f(x) = x^3$.",
        symbols={"x": (1, 2)},
        steps=[
            Step("f'(x)", "3 x^2", prompt="Differentiate.", mistakes={"x^2": "Bring down the 3."}),
            Step("f''(x)", "6 x", prompt="And again."),
        ],
    ),
    NumberQuestion(name="half", prompt="What is half of 1?", answer=0.5, explanation="Halve it."),
)
"""
SETUP = """import matplotlib.pyplot as plt
import numpy as np

import mlmap_core as mm
import own_practice
from mlmap_core import explore, practice
from mlmap_course.review.card import review

CERTAIN = 1"""
OWN_EXERCISES = """from scipy.special import erf


def odds(p):
    return p / (CERTAIN - p)


def bell(z):
    return erf(z)


practice.add(practice.Exercise(solution=bell, cases=[(0.5,)]))
practice.add(
    practice.Exercise(
        solution=odds,
        cases=[(0.75,), (0.1,)],
        mistakes={lambda p: (1 - p) / p: "Those are the odds against."},
        time_limit=1,
    )
)"""
TEXT = """# Practice

A kumquat. <span class="notebook-only">Press **Shift+Enter**.</span><!-- site: Press **Check**. -->

Here a `<b>` tag stays text, and so does a persimmon.

<span class="notebook-only">On Binder, nothing is kept.</span>"""


def starter(name: str, parameters: str) -> str:
    return f'def {name}({parameters}):\n    """Write it."""\n    ...\n\n\npractice.check({name})'


def write_practice_course(folder: Path) -> Path:
    slide, notebook_only = {"tags": ["slide"]}, {"tags": ["notebook-only"]}
    write_notebook(
        folder / "practice.ipynb",
        new_markdown_cell(TEXT),
        new_markdown_cell(
            "Restart the kernel.\n\n<!-- site:\n## Begin\n-->", metadata=notebook_only
        ),
        new_code_cell(SETUP),
        new_code_cell(OWN_EXERCISES, metadata=notebook_only),
        new_code_cell('practice.question("half")'),
        new_code_cell('practice.derivation("slope")', metadata=slide),
        new_code_cell('practice.drill("doubling")', metadata=slide),
        new_code_cell(starter("odds", "p")),
        new_code_cell(starter("coin_map", "heads, tails, alpha, beta")),
        new_code_cell(starter("bell", "z")),
        new_code_cell("review()"),
        new_code_cell("practice.report()"),
        new_markdown_cell("Instructors have [the key](key.ipynb)."),
    )
    key = new_code_cell(f"### BEGIN SOLUTION\nprint({KEY!r})\n### END SOLUTION", metadata=slide)
    write_notebook(folder / "key.ipynb", key)
    (folder / "answers.txt").write_text(KEY, "utf-8")
    (folder / "own_practice.py").write_text(OWN_MODULE, "utf-8")
    (folder / "course.toml").write_text('title = "Fruit & <odds>"', "utf-8")
    return folder

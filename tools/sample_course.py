"""A course of two small notebooks that has one of everything, and publishes in seconds.

    with static_host(sample_site(folder)) as url:  # then open url + PAGE

On PAGE, #widget-0 is a question that sets the explorer #widget-1, which has a control of each
kind, a handle and an animation. #widget-2 asks for a number.
"""

from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from mlmap_cli.launch.handing_out import own_course
from mlmap_cli.publish.site import build_site

PAGE, SECOND_PAGE = "1_walk.html", "week%202/2_notes.html"
BINDER = "https://mybinder.org/v2/gh/OWNER/REPO/REF"

SCENE = """
import mlmap_core as mm
from mlmap_core import practice
from mlmap_core.practice import ChoiceQuestion, NumberQuestion, Option


class Walk(mm.Scene):
    start = mm.Slider("start", 0, 4, default=1)
    stride = mm.Slider("stride", 1, 3, default=1)
    way = mm.Choice("way", {"forward": 1, "back": -1})
    trail = mm.Checkbox("trail", default=True)
    walker = mm.Text("walker", default="<b>Ann</b>")
    presets = {"Long strides": {"stride": 3}}

    def place(self, p):
        return p.start + p.way * p.stride * p.step + p.seed

    def plot(self, p, figure):
        ax = figure.panel(xlim=(-1, 5), ylim=(-30, 30), xlabel="start", ylabel="place")
        if p.trail:
            ax.plot([p.start, p.start], [p.start, self.place(p)], style="data")
        ax.dot(p.start, self.place(p), drag="start")

    def numbers(self, p):
        return {"place": self.place(p)}

    def describe(self, p):
        return f"{p.walker} is at {self.place(p)} after {p.step} steps" + ", with a trail" * p.trail

    def steps(self, p):
        return range(7)

    def buttons(self):
        return {"Push": lambda p: {"seed": p.seed + 1}}


practice.add(
    ChoiceQuestion(
        name="three_strides",
        prompt=r"Where do $3$ strides of $2$ lead from $x_0 = 4$?",
        options=[
            Option("$6$", "That leaves out the start."),
            Option("$10$", "Four and three twos make ten.", correct=True),
        ],
        explorer="Walk",
        params={"start": 4, "stride": 2, "step": 3, "seed": 0},
    ),
    NumberQuestion(
        name="share_walked",
        prompt="What share of seven steps is two?",
        answer=2 / 7,
        explanation="It is two sevenths.",
        mistakes={2 / 5: "That divides by the steps that are left."},
        tolerance=0.005,
    ),
)
"""
OPENING = r"""# A walk

After $n$ strides the place is $x_0 + n s$. Read [the notes](week%202/2_notes.ipynb#A-table).

$$\bar x = \frac{1}{n + 1} \sum_{k=0}^{n} (x_0 + k s) = x_0 + \frac{n s}{2} = x_n - \frac{n s}{2}
= \frac{x_0 + x_n}{2}$$"""
TRY = """- Choose a stride, and play. <!-- try: reset; move stride; play -->
- From 3, push twice. <!-- try: reset; go to the end; set start to 3; press Push 2 times -->
- Name the walker. <!-- try in the notebook: set walker to Bo -->"""
EXERCISE = """def coin_map(heads, tails, alpha, beta): ...


practice.check(coin_map)"""
NOTES = """# Notes

Back to [the walk](../1_walk.ipynb), or get [the steps](steps.csv). This link is [lost](gone.ipynb).

![A map](https://example.org/map.png)

## A table

| Symbol | What it stands for in this course | Where it first appears |
|---|---|---|
| $x_0$ | The place at which the walker starts | The opening paragraph |"""
PLOT = """import matplotlib.pyplot as plt

print("<i>printed</i>", open("steps.csv").read())
plt.plot([0, 1])
plt.show()"""


def write_notebook(path: Path, *cells: nbformat.NotebookNode) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=list(cells)), path)


def write_sample_course(folder: Path) -> Path:
    slide = {"tags": ["slide"]}
    write_notebook(
        folder / "1_walk.ipynb",
        new_markdown_cell(OPENING, metadata=slide),
        new_code_cell("from walk import Walk, mm, practice"),
        new_code_cell('practice.question("three_strides")', metadata=slide),
        new_code_cell("mm.Explorer(Walk(), seed=0)", metadata=slide),
        new_markdown_cell(TRY),
        new_code_cell('practice.question("share_walked")', metadata=slide),
        new_code_cell(EXERCISE),
        new_code_cell("practice.report()"),
    )
    write_notebook(
        folder / "week 2" / "2_notes.ipynb",
        new_markdown_cell(NOTES),
        new_code_cell(PLOT, metadata={"alt": "A rising line."}),
        new_code_cell("import ipywidgets\n\n_ = ipywidgets.interact(lambda x=1: x)"),
    )
    (folder / "course.toml").write_text('include = ["week 2/*.ipynb"]', "utf-8")
    (folder / "walk.py").write_text(SCENE, "utf-8")
    (folder / "week 2" / "steps.csv").write_text("1,2,3", "utf-8")
    return folder


def sample_site(folder: Path) -> Path:
    """Writes the course into `folder`, and returns the site, with no Python, built beside it."""
    course = own_course(write_sample_course(folder / "course"))
    build_site(course, folder / "site", binder=BINDER, python=False)
    return folder / "site"

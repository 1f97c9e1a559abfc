"""Run a built lesson, or some code, in real JupyterLab, and save screenshots from top to bottom."""

import argparse
import sys
from pathlib import Path

from tools.lab import Tab, browser, jupyter_lab, open_cells, open_lesson
from tools.lessons import NOTEBOOKS

SCROLLER = ".jp-NotebookPanel .jp-WindowedPanel-outer"
OVERLAP = 120  # pixels that one screenshot shares with the next
WIDGETS_DRAWN_JS = """() =>
  [...document.querySelectorAll('.jp-OutputArea-output')].every(output => {
  const box = output.getBoundingClientRect();
  if (box.bottom < 0 || box.top > innerHeight) return true;
  if (output.textContent.startsWith('Loading widget')) return false;
  return !output.querySelector('.mlmap-explorer') || output.querySelector('[data-mlmap]');
})"""
BELOW_THE_SCREEN_JS = """scroller =>
  [...scroller.querySelectorAll('.jp-Cell')].at(-1).getBoundingClientRect().bottom
  - scroller.getBoundingClientRect().bottom"""


def photograph(tab: Tab, folder: Path, stem: str) -> list[str]:
    """Save the screenshots, and return the problems that were on the page."""
    page, scroller = tab.page, tab.page.locator(SCROLLER)
    problems: list[str] = []
    for _ in range(3):  # Run All ends by scrolling to the last cell, late on a busy machine
        page.wait_for_timeout(1000)
        scroller.evaluate("scroller => { scroller.scrollTop = 0; }")
    for number in range(1, 100):
        page.wait_for_timeout(1000)
        for _ in range(60):
            if page.evaluate(WIDGETS_DRAWN_JS):
                break
            page.wait_for_timeout(500)
        else:
            problems.append(f"a widget in picture {number} was not drawn within 30 s")
        page.wait_for_timeout(1000)
        below = scroller.evaluate(BELOW_THE_SCREEN_JS)
        box = scroller.bounding_box()
        assert box is not None
        box["height"] += min(0, below + 16)
        path = folder / f"{stem}-{number:02}.png"
        page.screenshot(path=path, clip=box)
        print(path, flush=True)
        problems += tab.problems()
        if below <= 0:
            break
        scroller.evaluate("(s, overlap) => { s.scrollTop += s.clientHeight - overlap; }", OVERLAP)
    problems += [f"raw LaTeX: {text}" for text in tab.raw_latex()]
    return list(dict.fromkeys(problems))


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.look", description=__doc__)
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("name", nargs="?", metavar="NAME", help="a lesson, such as 00_start_here")
    what.add_argument("--code", action="append", help="a cell to run; repeat for more cells")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--width", type=int, default=1100)
    parser.add_argument("--height", type=int, default=2000)
    parser.add_argument("--pixel-ratio", type=float, default=1)
    parser.add_argument("--no-run", action="store_true", help="show the lesson as it first opens")
    arguments = parser.parse_args()
    name = Path(arguments.name or "code").stem
    if arguments.name and not (NOTEBOOKS / f"{name}.ipynb").exists():
        parser.error(f"{name} is not built. Run: python -m tools.build_notebooks {name}")

    arguments.out.mkdir(parents=True, exist_ok=True)
    options = {
        "run": not arguments.no_run,
        "viewport": (arguments.width, arguments.height),
        "pixel_ratio": arguments.pixel_ratio,
        "theme": "dark" if arguments.dark else "light",
    }
    with jupyter_lab() as server, browser() as chromium:
        if arguments.code:
            opening = open_cells(chromium, server, arguments.code, **options)
        else:
            opening = open_lesson(chromium, server, name, **options)
        with opening as tab:
            problems = photograph(tab, arguments.out, f"{name}-dark" if arguments.dark else name)
    print("\n".join(problems) or "No error outputs, page errors, outside requests or raw LaTeX.")
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())

"""Present a built lesson in real JupyterLab, check every slide, and save pictures of them."""

import argparse
import contextlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import nbformat
from PIL import Image

from tools.lab import (
    ERROR_OUTPUTS,
    RAW_LATEX_JS,
    Server,
    Tab,
    browser,
    copy_lesson,
    jupyter_lab,
    open_notebook,
)
from tools.lessons import NOTEBOOKS

FOOTER = ".mlmap-slide-footer"
SHOW_IS_ON_JS = "'jpDeckMode' in document.body.dataset"
PATIENCE_SECONDS = 30  # for a slide to be drawn; only a broken one takes it all
SHEET_COLUMNS, SHEET_ROWS, TILE_WIDTH, GUTTER = 2, 3, 960, 12

# Waits until the slide is drawn and still, then describes it.
INSPECT_JS = """async ([patience, errorOutputs, answerQuestions]) => {
  const panel = jupyterapp.shell.currentWidget;
  const stage = panel.content.outerNode;
  const cells = panel.content.widgets.filter(cell => cell.hasClass('mlmap-shown'));
  const all = selector => cells.flatMap(cell => [...cell.node.querySelectorAll(selector)]);
  const box = node => node.getBoundingClientRect();
  const text = node => node.textContent.trim().slice(0, 300);
  const deadline = performance.now() + 1000 * patience;
  const timeIsUp = new Promise(resolve => setTimeout(resolve, 1000 * patience, false));

  const answers = id => new Promise(resolve => {
    const kernel = panel.sessionContext.session.kernel;
    const header = {msg_id: crypto.randomUUID(), msg_type: 'comm_msg', session: kernel.clientId,
                    username: '', version: '5.3', date: new Date().toISOString()};
    const content = {comm_id: id, data: {method: 'request_state'}};
    const request = kernel.sendShellMessage(
      {channel: 'shell', header, content, metadata: {}, parent_header: {}});
    request.onIOPub = message => message.content.comm_id === id && resolve(true);
    request.done.finally(() => resolve(false));
  });
  const widgetIds = cells.flatMap(cell => cell.model.outputs?.toJSON() ?? [])
    .filter(output => output.data?.['application/vnd.mlmap+json'])
    .map(output => output.data['application/vnd.jupyter.widget-view+json']?.model_id);
  const liveCount = () => all('.mlmap:has([data-mlmap=live])').length;
  const typeset = () => cells.every(cell => !cell.isPlaceholder()
    && (cell.model.type !== 'markdown' || cell.node.querySelector('.jp-RenderedMarkdown > *')))
    && all('.jp-RenderedMarkdown').every(
      node => node.querySelector('mjx-container') || !/\\$[^$]+\\$/.test(node.textContent))
    && document.fonts.status === 'loaded' && all('img').every(image => image.complete);
  const sharp = () => all('.mlmap-picture canvas')
    .every(canvas => canvas.width > box(canvas).width * devicePixelRatio - 2);
  const live = () => liveCount() >= widgetIds.length && sharp()
    && !all('.mlmap-picture[aria-busy=true]').length;
  const heights = () => String(cells.map(cell => box(cell.node).height));
  async function settle(isReady) {
    for (let before, stillFrames = 0; stillFrames < 3 && performance.now() < deadline; ) {
      await new Promise(requestAnimationFrame);
      stillFrames = isReady() && typeset() && heights() === before ? stillFrames + 1 : 0;
      before = heights();
    }
  }

  // A question is tallest after two votes, with its longest explanation open.
  async function answer(card) {
    const options = [...card.querySelectorAll('.mlmap-option')];
    const commit = card.querySelector('.mlmap-primary');
    const vote = commit.nextElementSibling;
    for (let round = 0; options.length && round < 2; round++) {
      vote.click();
      for (const count of card.querySelectorAll('.mlmap-count')) {
        count.value = '100';
        count.dispatchEvent(new Event('input', {bubbles: true}));
      }
    }
    if (!options.length) card.querySelector('.mlmap-number').value = '-1';
    commit.click();
    const isExplained = () => !card.querySelector('.mlmap-feedback').hidden;
    await settle(isExplained);
    const sizes = options.map(option => (option.click(), box(card).height));
    options[sizes.indexOf(Math.max(...sizes))]?.click();
    await settle(live);
    return isExplained();
  }

  const replies = await Promise.all(widgetIds.map(id => Promise.race([answers(id), timeIsUp])));
  let answered = replies.every(Boolean);
  await settle(() => !answered || live());
  for (const card of answerQuestions ? all('.mlmap-card:has(.mlmap-feedback[hidden])') : []) {
    answered &&= await answer(card);
  }

  const problems = all(errorOutputs).map(text).filter(Boolean).map(t => `error output: ${t}`);
  if (!answered) problems.push('dead widget: the kernel does not answer it');
  else if (!live()) problems.push('dead widget: it is not live');
  const tooTall = stage.scrollHeight - stage.clientHeight;
  if (tooTall > 1) problems.push(`overflow: ${tooTall} px too tall`);
  const right = box(stage).right - parseFloat(getComputedStyle(stage).paddingRight);
  // An explorer's picture may reach into the margin, so its other parts are measured one by one.
  const SCROLLERS = `.cm-scroller, pre, mjx-container[display], .mlmap-inputs, .mlmap-readout,
    :is(.jp-OutputArea-output, .mlmap):not(:has(.mlmap-picture))`;
  const tooWide = Math.round(Math.max(0,
    ...all(SCROLLERS).map(node => node.scrollWidth - node.clientWidth),
    ...all('canvas').map(node => box(node).right - box(stage).right),
    ...all('mjx-math, table, img, button').map(node => box(node).right - right)));
  if (tooWide > 2) problems.push(`overflow: ${tooWide} px too wide`);
  // Type in a picture is 9 points or more, which is an eighth of an inch.
  for (const picture of all('.mlmap-picture').filter(node => node.clientWidth)) {
    const inches = parseFloat(picture.style.getPropertyValue('--shape'));
    const type = picture.clientWidth / inches / 8;
    if (type < 0.95 * parseFloat(getComputedStyle(picture).fontSize))
      problems.push(`small type: ${type.toFixed(1)} px in the explorer's picture`);
  }
  const heading = cells.filter(cell => cell.model.type === 'markdown')
    .map(cell => cell.model.sharedModel.getSource().match(/^#+ (.+)/m)?.[1]).find(Boolean);
  return {heading: heading ?? '(no heading)', problems};
}"""

# Presses a key, then PageDown until the slide is complete. No frame is painted in between.
NEXT_SLIDE_JS = """key => {
  const {dataset} = document.querySelector('.mlmap-slide-footer');
  function press(key) {
    const expected = key === 'Home' ? 1 : Number(dataset.step) + 1;
    document.body.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}));
    if (Number(dataset.step) !== expected) throw Error(`${key} did not lead to step ${expected}`);
  }
  if (key !== 'Home' && dataset.step === dataset.steps) return false;
  press(key);
  while (document.querySelector('.mlmap-on-slide:not(.mlmap-shown)')) press('PageDown');
  return true;
}"""


@dataclass(frozen=True)
class Slide:
    number: int
    heading: str
    problems: list[str]

    def __str__(self) -> str:
        return f"{self.number:2} {self.heading}: {'; '.join(self.problems) or 'ok'}"


def show_switched(tab: Tab) -> contextlib.AbstractContextManager:
    """Wait until jupyterlab-slideshow has saved its setting and read it back.

    It obeys what it reads, so a show that was switched again before then would switch back.
    """
    return tab.page.expect_request_finished(
        lambda request: request.method == "GET" and "/settings/jupyterlab-slideshow" in request.url
    )


def start_show(tab: Tab) -> None:
    """With the toolbar's command, unless a show is on."""
    if not tab.page.evaluate(SHOW_IS_ON_JS):
        with show_switched(tab):
            tab.command("deck:toggle")
        tab.page.wait_for_selector(".jp-Deck")


def stop_show(tab: Tab) -> None:
    if tab.page.evaluate(SHOW_IS_ON_JS):
        with show_switched(tab):
            tab.command("deck:stop")


@contextlib.contextmanager
def presenting(tab: Tab) -> Iterator[None]:
    try:
        start_show(tab)
        yield
    finally:
        stop_show(tab)


def position(tab: Tab) -> tuple[int, int]:
    """The number of the slide on show, and of the step (a slide or a fragment), from 1."""
    script = f"""() => {{
      const footer = document.querySelector('{FOOTER}');
      return [parseInt(footer.querySelector('output').value), Number(footer.dataset.step)];
    }}"""
    return tuple(tab.page.evaluate(script))


def inspect(tab: Tab, patience: float = PATIENCE_SECONDS, *, answer: bool = False) -> Slide:
    """Wait until the slide on show is drawn, and say what is wrong with it."""
    found = tab.page.evaluate(INSPECT_JS, [patience, ERROR_OUTPUTS, answer])
    latex = tab.page.locator(".mlmap-shown").evaluate_all(f"cells => cells.flatMap({RAW_LATEX_JS})")
    problems = [
        *found["problems"],
        *(f"raw LaTeX: {text}" for text in latex),
        *(f"page error: {text}" for text in tab.page_errors),
        *(f"outside request: {url}" for url in dict.fromkeys(tab.outside_requests)),
    ]
    # Each is reported once, on the first slide that is reached after it happened.
    tab.page_errors.clear()
    tab.outside_requests.clear()
    return Slide(position(tab)[0], found["heading"], problems)


def walk(tab: Tab, patience: float = PATIENCE_SECONDS, *, run: bool = False) -> Iterator[Slide]:
    """Go through the whole show, stopping at each slide when it is complete.

    `run` runs the notebook once the show is on, which spares the page from laying it all out.
    """
    with presenting(tab):
        if run:
            tab.run_all()
        key = "Home"
        while tab.page.evaluate(NEXT_SLIDE_JS, key):
            yield inspect(tab, patience, answer=True)
            key = "PageDown"


def write_slides(server: Server, name: str) -> str:
    """Copy a built lesson without its reading text and saved outputs. Returns the name."""
    copy = copy_lesson(server, name)
    notebook = nbformat.read(server.root / copy, as_version=4)
    notebook.cells = [
        cell
        for cell in notebook.cells
        if cell.cell_type == "code" or cell.metadata.slideshow.slide_type != "skip"
    ]
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = []
    nbformat.write(notebook, server.root / copy)
    return copy


def save_contact_sheets(pictures: list[Path], stem: Path) -> Iterator[Path]:
    per_sheet = SHEET_COLUMNS * SHEET_ROWS
    for start in range(0, len(pictures), per_sheet):
        tiles = [Image.open(path).convert("RGB") for path in pictures[start : start + per_sheet]]
        width, height = TILE_WIDTH, TILE_WIDTH * tiles[0].height // tiles[0].width
        size = (SHEET_COLUMNS * (width + GUTTER), SHEET_ROWS * (height + GUTTER))
        sheet = Image.new("RGB", size, "gray")
        for index, tile in enumerate(tiles):
            row, column = divmod(index, SHEET_COLUMNS)
            corner = (
                column * (width + GUTTER) + GUTTER // 2,
                row * (height + GUTTER) + GUTTER // 2,
            )
            sheet.paste(tile.resize((width, height), Image.Resampling.LANCZOS), corner)
        path = stem.with_name(f"{stem.name}-sheet-{start // per_sheet + 1}.png")
        sheet.save(path, compress_level=1)
        yield path


def screen_size(text: str) -> tuple[int, int]:
    width, height = map(int, text.lower().split("x"))
    return width, height


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.slides", description=__doc__)
    parser.add_argument("name", metavar="NAME", help="a lesson, such as 00_start_here")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    parser.add_argument("--size", type=screen_size, default="1280x720", metavar="WIDTHxHEIGHT")
    parser.add_argument("--dark", action="store_true")
    arguments = parser.parse_args()
    name = Path(arguments.name).stem
    if not (NOTEBOOKS / f"{name}.ipynb").exists():
        parser.error(f"{name} is not built. Run: python -m tools.build_notebooks {name}")

    arguments.out.mkdir(parents=True, exist_ok=True)
    theme: Literal["light", "dark"] = "dark" if arguments.dark else "light"
    stem = f"{name}-{arguments.size[1]}-{theme}"
    pictures, failures = [], 0
    with (
        jupyter_lab() as server,
        browser() as chromium,
        open_notebook(
            chromium,
            server,
            write_slides(server, name),
            run=False,
            viewport=arguments.size,
            theme=theme,
        ) as tab,
    ):
        for slide in walk(tab, run=True):
            pictures.append(arguments.out / f"{stem}-{slide.number:02}.png")
            tab.page.screenshot(path=pictures[-1])
            failures += bool(slide.problems)
            print(slide, flush=True)
    print(*save_contact_sheets(pictures, arguments.out / stem), sep="\n")
    print(f"{failures} of {len(pictures)} slides have problems.")
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main())

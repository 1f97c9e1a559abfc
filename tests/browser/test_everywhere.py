"""One short lesson wherever students open it: three engines, three Jupyter front ends, the site."""

import contextlib
import secrets

import nbformat
import pytest

import mlmap_core as mm
from mlmap_cli.builder.sources import KERNELSPEC
from mlmap_core import explore
from tests.browser.pictures import difference
from tools import lab, sample_course, webdriver
from tools.window import HEIGHT, WIDTH, PlaywrightWindow

CARD = ".mlmap-card:has(.mlmap-option)"
# Between them: images, copied and scaled markers, dashes, clipped regions and turned text.
PAINTINGS = ["descent", "digit_weights", "softmax_weights"]


@pytest.fixture(scope="module")
def window(request, chromium):
    if request.param == "firefox":
        if not webdriver.find_firefox():
            pytest.skip("needs Firefox: on Debian, install firefox-esr")
        opened = webdriver.firefox()
    elif request.param == "webkit":
        if not webdriver.has_webkit():
            pytest.skip("needs WebKit: on Debian, install webkit2gtk-driver and xvfb")
        opened = webdriver.webkit()
    else:
        page = chromium.new_page(viewport={"width": WIDTH, "height": HEIGHT})
        opened = contextlib.closing(PlaywrightWindow(page))
    with opened as window:
        yield window


def in_browsers(*names):
    return pytest.mark.parametrize("window", names, indirect=True)


def new_lesson(server):
    """The path, on the server, of a new copy of the notebook that the sample site shows."""
    folder = sample_course.write_sample_course(server.root / secrets.token_hex(4))
    notebook = nbformat.read(folder / "1_walk.ipynb", as_version=4)
    notebook.metadata.kernelspec = KERNELSPEC
    notebook.cells[1].source += "\nfrom mlmap_core import explore"  # which makes the show ours
    nbformat.write(notebook, folder / "1_walk.ipynb")
    return f"{folder.name}/1_walk.ipynb"


@contextlib.contextmanager
def running(window, url):
    window.goto(url)
    try:
        window.wait_for(f"() => {lab.SESSION}?.kernel?.status === 'idle'")
        window.wait_for("() => !document.querySelector('#jupyterlab-splash')")
        window.evaluate("() => void jupyterapp.shell.collapseLeft()")
        run_all = "() => jupyterapp.commands.execute('notebook:run-all-cells').then(() => 0)"
        window.evaluate(run_all)
        yield
    finally:
        window.evaluate(f"() => {lab.SESSION}?.shutdown()")


def walk(**params):
    """The lesson's explorer, made here."""
    names = {}
    exec(sample_course.SCENE.partition("practice.add(")[0], names)
    explorer = mm.Explorer(names["Walk"](), seed=0)
    explorer.set(**params)
    return explorer


def wait_for_text(window, selector, text):
    has_it = "([selector, text]) => document.querySelector(selector)?.innerText.includes(text)"
    window.wait_for(has_it, [selector, text])


def on_screen(window, selector):
    """A screenshot of a picture, without the rings, which matplotlib does not paint."""
    window.box(selector)
    rings = "to => document.querySelectorAll('.mlmap-handle').forEach(e => e.style.opacity = to)"
    window.evaluate(rings, "0")
    x, y, width, height = window.box(selector)
    screenshot = window.screenshot()
    window.evaluate(rings, "")
    return screenshot.crop([round(edge) for edge in (x, y, x + width, y + height)])


def are_alike(shown, explorer, **layout):
    """Each engine spaces letters in its own way, so a title may end a few pixels early."""
    return difference(shown, explorer, slack=2, **layout) < 110


def assert_walker(window, start, stride, step, **layout):
    place = start + stride * step
    wait_for_text(window, ".mlmap-sentence", f"<b>Ann</b> is at {place} after {step} steps")
    shown = on_screen(window, ".mlmap-picture")
    assert are_alike(shown, walk(start=start, stride=stride, step=step), **layout)
    assert not are_alike(shown, walk(start=abs(start - 1), stride=stride, step=step), **layout)


def drag(window, start, right):
    x, y = start
    window.drag([(x + round(right * part / 8), y) for part in range(9)])


def slide_start(window, begin, end):
    """Drag the thumb of "start" from one value to another."""
    x, y, width, height = window.box('[type=range][aria-label="start"]')
    notch = (width - 16) / 4
    drag(window, (round(x + 8 + begin * notch), round(y + height / 2)), (end - begin) * notch)


def use_explorer(window):
    window.box(".mlmap-picture[data-mlmap=live]")
    assert_walker(window, start=1, stride=1, step=0)

    window.click('[aria-label="Play"]')
    assert_walker(window, start=1, stride=1, step=6)
    before, _ = window.centre(".mlmap-handle")

    slide_start(window, 1, 4)
    assert_walker(window, start=4, stride=1, step=6)
    window.press("ArrowLeft")
    assert_walker(window, start=3, stride=1, step=6)

    ring = window.centre(".mlmap-handle")
    drag(window, ring, (before - ring[0]) / 2)
    assert_walker(window, start=2, stride=1, step=6)


def answer_question(window):
    window.click(f"{CARD}[data-mlmap=live] .mlmap-option")
    window.press("Enter")
    wait_for_text(window, CARD, "That leaves out the start.")
    wait_for_text(window, CARD, "It is B.")
    # Only a browser that lays out the MathML puts the 0 of x₀ lower than the x.
    (_, x_top, _, x_height), (_, top, _, height) = window.evaluate(
        """selector => [...document.querySelector(selector).children]
          .map(node => node.getBoundingClientRect()).map(b => [b.x, b.y, b.width, b.height])""",
        f"{CARD} .mlmap-prompt msub",
    )
    assert top > x_top and top + height > x_top + x_height
    assert_walker(window, start=4, stride=2, step=3)


def present(window):
    def turn(key, number):
        window.press(key)
        at = "n => parseInt(document.querySelector('.mlmap-slide-footer output')?.value) === n"
        window.wait_for(at, number)

    window.click('.jp-NotebookPanel-toolbar [data-command="deck:toggle"]')
    window.box(".mlmap-slide-footer")
    turn("Home", 1)
    window.box(".mlmap-shown mjx-container[display]")
    turn("ArrowRight", 2)
    wait_for_text(window, ".mlmap-shown .mlmap-card", "It is B.")
    turn(" ", 3)
    slide_start(window, 4, 0)
    wait_for_text(window, ".mlmap-sentence", "is at 6 after 3 steps")
    shape = "() => document.querySelector('.mlmap-picture').style.getPropertyValue('--shape')"
    inches = tuple(map(float, window.evaluate(shape).split("/")))  # a slide has its own
    assert_walker(window, start=0, stride=2, step=3, inches=inches)
    turn("ArrowRight", 4)  # the slider was only dragged, so the keys still turn slides
    window.press("Escape")
    window.wait_for("() => !('jpDeckMode' in document.body.dataset)")


def assert_no_errors(window):
    assert [error for error in window.errors() if not lab.is_harmless(error)] == []
    texts = "all => [...document.querySelectorAll(all)].map(e => e.textContent).filter(Boolean)"
    assert window.evaluate(texts, lab.ERROR_OUTPUTS) == []


def assert_no_problems(window):
    assert_no_errors(window)
    assert (
        window.evaluate("""() => performance.getEntriesByType('resource').map(each => each.name)
      .filter(url => new URL(url).origin !== location.origin)""")
        == []
    )


@in_browsers("firefox", "webkit")
def test_jupyterlab(window, server):
    lesson = new_lesson(server)
    notebook = nbformat.read(server.root / lesson, as_version=4)
    for name in PAINTINGS:
        code = f"explore.{name}().add_class('{name}')"
        notebook.cells.append(nbformat.v4.new_code_cell(code))
    nbformat.write(notebook, server.root / lesson)
    with running(window, server.url(f"lab/workspaces/{secrets.token_hex(4)}/tree/{lesson}")):
        use_explorer(window)
        answer_question(window)
        for name in PAINTINGS:
            shown = on_screen(window, f".{name} [data-mlmap=live]")
            assert are_alike(shown, getattr(explore, name)()), name
        present(window)
        assert_no_problems(window)


@in_browsers("firefox", "webkit")
def test_the_site(window, sample_site_url):
    window.goto(sample_site_url + sample_course.PAGE)
    opening, closing = window.evaluate("""() => document.fonts.ready.then(() =>
      [...document.querySelectorAll('.formula mo')].filter(mo => /[()]/.test(mo.textContent))
        .map(mo => mo.getBoundingClientRect().y))""")
    assert opening == pytest.approx(closing, abs=1), "a formula breaks between its brackets"
    use_explorer(window)
    answer_question(window)
    assert_no_problems(window)


@in_browsers("chromium")
def test_notebook_7(window):
    """On a server of its own: one that has sent a font to JupyterLab refuses it to Notebook."""
    with (
        lab.jupyter_lab() as server,
        running(window, server.url(f"notebooks/{new_lesson(server)}")),
    ):
        use_explorer(window)
        answer_question(window)
        present(window)
        assert_no_problems(window)


@in_browsers("chromium")
def test_voila(window):
    with lab.jupyter_lab() as server:  # which also ends the kernel that Voilà starts
        window.goto(server.url(f"voila/render/{new_lesson(server)}"))
        use_explorer(window)
        answer_question(window)
        assert_no_errors(window)  # its own page asks other hosts for icons and MathJax

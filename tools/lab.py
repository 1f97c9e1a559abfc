"""Drive real JupyterLab, or Notebook 7, in Chromium, for tests and benchmarks.

    with jupyter_lab() as server, browser() as chromium:
        with open_cells(chromium, server, ["1 + 1"], theme="dark") as tab:
            tab.page.screenshot(path="sum.png")  # a Playwright page; `jupyterapp` is a global in it
            assert tab.problems() == []

`open_cells`, `open_lesson` and `open_notebook` all take the options of `open_notebook`.
"""

import contextlib
import re
import secrets
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote, urlsplit

import nbformat
from playwright.sync_api import Browser, Page, sync_playwright
from playwright.sync_api import Error as PlaywrightError

from mlmap_cli.builder.sources import KERNELSPEC
from mlmap_cli.publish.chromium import find_chromium
from tools.lab_server import TIMEOUT_SECONDS, Server, jupyter_lab
from tools.lessons import NOTEBOOKS

__all__ = [
    "Server",
    "Tab",
    "browser",
    "copy_lesson",
    "find_chromium",
    "jupyter_lab",
    "open_cells",
    "open_lesson",
    "open_notebook",
    "write_cells",
]

CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
SESSION = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session"
# anywidget's complaint on a busy machine. Our widgets recover: see widgets/js/shared/host.js.
SLOW_START = "[anywidget] Failed to initialize model."
# Notebook 7.7 throws this as it loads its settings, even with every extension off.
NOTEBOOK_7_START = re.compile(r"\(reading 'schema'\)\s+at \S+/static/notebook/")
# A browser's notice that it will report a change of size in the next frame, and not in this one.
LATE_RESIZE = "ResizeObserver loop completed with undelivered notifications"
ERROR_OUTPUTS = (
    '.jp-OutputArea-output[data-mime-type="application/vnd.jupyter.stderr"],'
    '.jp-OutputArea-output[data-mime-type="application/vnd.jupyter.error"],'
    ".jupyter-widgets-error-widget, .mlmap-error"
)
RAW_LATEX_JS = r"""root => {
  const found = [...root.querySelectorAll('mjx-merror, [data-mjx-error]')].map(e => e.textContent);
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const {data, parentElement} = walker.currentNode;
    if (parentElement.closest('pre, code, style, script, .cm-editor')) continue;
    if (!parentElement.checkVisibility()) continue;
    if (/\$\$|\$\S([^$]*\S)?\$|\\[a-zA-Z]{2,}/.test(data)) found.push(data.trim().slice(0, 120));
  }
  return found;
}"""


@dataclass
class Tab:
    """An open notebook, and what has gone wrong in its page."""

    page: Page
    path: Path
    page_errors: list[str] = field(default_factory=list)  # uncaught JavaScript errors
    outside_requests: list[str] = field(default_factory=list)  # none of them gets through

    def command(self, name: str, **arguments: Any) -> None:
        """Run a JupyterLab command, such as "docmanager:save", and wait for it."""
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args); }"
        self.page.evaluate(script, [name, arguments])

    def wait_until_idle(self) -> None:
        self.page.wait_for_function(f"{SESSION}?.kernel?.status === 'idle'")

    def run_all(self) -> None:
        """Run every cell and wait for the last. Widgets may draw a moment later."""
        # A flag, because Playwright's time limit does not apply to an awaited promise.
        self.page.evaluate("""() => {
          window.ranAll = false;
          jupyterapp.commands.execute('notebook:run-all-cells').finally(() => { ranAll = true; });
        }""")
        self.page.wait_for_function("window.ranAll")
        self.wait_until_idle()

    def switch_to(self, server: Server, name: str) -> None:
        """Drop this notebook and its kernel, and open another in the same page of JupyterLab."""
        self.page.evaluate(f"""async () => {{
          await {SESSION}?.shutdown();
          jupyterapp.shell.currentWidget.dispose();
        }}""")
        self.path = server.root / name
        self.page_errors.clear()
        self.outside_requests.clear()
        self.command("docmanager:open", path=name)
        self.wait_until_idle()

    def reload(self) -> None:
        """JupyterLab notes its open tabs a moment late, and till then would restore older ones."""
        self.page.wait_for_url(f"**/{quote(self.path.name)}*")
        self.page.evaluate("""async () => {
          const workspace = location.pathname.match(/workspaces\\/([^/]+)/)?.[1];
          for (let tries = 0; workspace; tries++) {
            const {data} = await jupyterapp.serviceManager.workspaces.fetch(workspace);
            const {path} = jupyterapp.shell.currentWidget.context;
            if (data['layout-restorer:data']?.main.current === `notebook:${path}`) return;
            if (tries === 600) throw Error(`JupyterLab never noted that ${path} is open.`);
            await new Promise(resolve => setTimeout(resolve, 50));
          }
        }""")
        self.page.reload()

    def error_texts(self) -> list[str]:
        """Tracebacks, warnings, and the errors that widgets show."""
        texts = self.page.locator(ERROR_OUTPUTS).all_text_contents()
        return [text.strip() for text in texts if text.strip()]

    def raw_latex(self, selector: str = ".jp-Notebook") -> list[str]:
        """Mathematics that is not typeset, or that MathJax could not read."""
        return self.page.locator(selector).first.evaluate(RAW_LATEX_JS)

    def problems(self) -> list[str]:
        return [
            *(f"error output: {text}" for text in self.error_texts()),
            *(f"page error: {text}" for text in self.page_errors),
            *(f"outside request: {url}" for url in self.outside_requests),
        ]


def is_harmless(error: str) -> bool:
    """Whether a JavaScript error, with its stack, is known to do no harm."""
    return SLOW_START in error or LATE_RESIZE in error or bool(NOTEBOOK_7_START.search(error))


@contextlib.contextmanager
def browser() -> Iterator[Browser]:
    """Headless Chromium that can reach 127.0.0.1 and nothing else."""
    executable = find_chromium()
    if executable is None:
        raise RuntimeError("Chromium is not on PATH. Install it, or set CHROMIUM to its path.")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=executable, args=CHROMIUM_FLAGS)
        with contextlib.closing(chromium):
            yield chromium


@contextlib.contextmanager
def open_notebook(
    chromium: Browser,
    server: Server,
    name: str,
    *,
    app: Literal["lab", "notebook"] = "lab",
    run: bool = True,
    viewport: tuple[int, int] = (1400, 900),
    pixel_ratio: float = 1,
    theme: Literal["light", "dark"] = "light",
    touch: bool = False,
    sidebar: bool = False,
    init_script: str | None = None,
) -> Iterator[Tab]:
    """Open the file `name` of the server's folder. Its kernel is shut down afterwards."""
    context = chromium.new_context(
        viewport={"width": viewport[0], "height": viewport[1]},
        device_scale_factor=pixel_ratio,
        color_scheme=theme,
        has_touch=touch,
    )
    context.set_default_timeout(1000 * TIMEOUT_SECONDS)
    if init_script:
        context.add_init_script(init_script)
    page = context.new_page()
    tab = Tab(page, server.root / name)

    def note_request(url: str) -> None:
        if urlsplit(url).hostname not in (None, "127.0.0.1"):
            tab.outside_requests.append(url)

    def note_error(error: PlaywrightError) -> None:
        if not is_harmless(f"{error.message}\n{error.stack}"):
            tab.page_errors.append(error.stack or error.message)

    page.on("pageerror", note_error)
    page.on("request", lambda request: note_request(request.url))
    try:
        route = f"lab/workspaces/{secrets.token_hex(4)}/tree" if app == "lab" else "notebooks"
        page.goto(server.url(f"{route}/{quote(name)}"))
        tab.wait_until_idle()
        page.wait_for_selector("#jupyterlab-splash", state="detached")
        if not sidebar:
            page.evaluate("jupyterapp.shell.collapseLeft()")
        if run:
            tab.run_all()
        yield tab
    finally:
        with contextlib.suppress(PlaywrightError):
            page.evaluate(f"{SESSION}?.shutdown()")
        context.close()


def write_cells(server: Server, cells: Sequence[str | nbformat.NotebookNode]) -> str:
    """Make a notebook of these cells, and return its name. A string is a code cell."""
    if isinstance(cells, str):
        cells = [cells]
    notebook = nbformat.v4.new_notebook(metadata={"kernelspec": KERNELSPEC})
    notebook.cells = [nbformat.v4.new_code_cell(c) if isinstance(c, str) else c for c in cells]
    name = f"cells-{secrets.token_hex(4)}.ipynb"
    nbformat.write(notebook, server.root / name)
    return name


def copy_lesson(server: Server, name: str) -> str:
    """Make a fresh copy of a built lesson, such as "00_start_here", and return its name."""
    copy = Path(secrets.token_hex(4), f"{name}.ipynb")
    (server.root / copy.parent).mkdir()
    shutil.copyfile(NOTEBOOKS / copy.name, server.root / copy)
    return copy.as_posix()


def open_cells(
    chromium: Browser, server: Server, cells: Sequence[str | nbformat.NotebookNode], **options: Any
) -> contextlib.AbstractContextManager[Tab]:
    return open_notebook(chromium, server, write_cells(server, cells), **options)


def open_lesson(
    chromium: Browser, server: Server, name: str, **options: Any
) -> contextlib.AbstractContextManager[Tab]:
    return open_notebook(chromium, server, copy_lesson(server, name), **options)

"""A student's text and outputs as HTML that runs no script and fetches nothing.

The formgrader is a page of the marker's Jupyter server, so a script in it could do all that she
can, and the sandbox would count for nothing.
"""

import base64
import functools
import html
import mimetypes
import re
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

import jinja2
import nh3
from bs4 import BeautifulSoup
from markupsafe import Markup
from nbconvert.filters import ansi2html
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter

from mlmap_cli import publish
from mlmap_cli.publish import cells as published
from mlmap_cli.publish.formulas import math_font
from mlmap_core.practice.cards.question_text import to_html

HERE = Path(__file__).parent
MOST_PICTURE_BYTES = 10**7
_FONT = "url(MATH_FONT)"
_MATHML = """math mfrac mi mn mo mover mpadded mphantom mroot mrow mspace msqrt mstyle msub msubsup
    msup mtable mtd mtext mtr munder munderover menclose""".split()  # noqa: SIM905
_OF_MATHML = """accent columnalign display displaystyle fence form linethickness lspace mathvariant
    maxsize minsize movablelimits rspace scriptlevel stretchy width""".split()  # noqa: SIM905
_PICTURES = ("image/png", "image/jpeg", "image/gif", "image/svg+xml")


def _allowed(tag: str, attribute: str, value: str) -> str | None:
    if attribute == "src":
        return value if value.startswith("data:image/") else None
    return None if attribute == "href" and not value.startswith("http") else value


_CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | set(_MATHML),
    attributes=nh3.ALLOWED_ATTRIBUTES | {"*": {"class"}} | dict.fromkeys(_MATHML, set(_OF_MATHML)),
    url_schemes={"http", "https", "data"},
    attribute_filter=_allowed,
)


def prose(source: str, pictures: Mapping[str, str | Path] | None = None) -> str:
    """`pictures` has a data address or a file for each name. Any other picture becomes a note."""
    soup = BeautifulSoup(_rendered(source), "html.parser")
    for image in soup.find_all("img"):
        address = unquote(str(image.get("src", "")))
        name = PurePosixPath(address.replace("\\", "/")).name
        if picture := (pictures or {}).get(name):
            image["src"] = picture if isinstance(picture, str) else _embedded(picture)
        if not str(image.get("src")).startswith("data:image/"):
            note = soup.new_tag("a", href=address) if "://" in address else soup.new_tag("em")
            note.string = f"[A picture that is not in the notebook: {address[:200]}]"
            image.replace_with(note)
    return _CLEANER.clean(str(soup))


@functools.lru_cache(maxsize=256)  # the staff's text is the same for everyone
def _rendered(source: str) -> str:
    try:
        # nbconvert would raise an error for an attachment that it does not have.
        return published.markdown(re.sub(r"(?<!\w)attachment:(?=\S)", "attachment/", source))
    except Exception:  # TeX that cannot be typeset must not hide the answer
        return f"<pre>{html.escape(source)}</pre>"


def _embedded(path: Path) -> str:
    if path.stat().st_size > MOST_PICTURE_BYTES:
        return ""
    content = base64.b64encode(path.read_bytes()).decode()
    return f"data:{mimetypes.guess_type(path)[0]};base64,{content}"


def output(shown: NotebookNode) -> str:
    if shown.output_type in ("stream", "error"):
        text = shown.text if shown.output_type == "stream" else "\n".join(shown.traceback)
        return f'<pre class="printed">{ansi2html(text.rstrip())}</pre>'
    data = {kind: str(content) for kind, content in shown.data.items()}
    for kind in filter(data.__contains__, _PICTURES):
        content = base64.b64encode(data[kind].encode()).decode() if "svg" in kind else data[kind]
        address = html.escape(f"data:{kind};base64,{content}")
        return _CLEANER.clean(f'<img class="plot" alt="A figure" src="{address}">')
    if "text/html" in data:
        return _CLEANER.clean(data["text/html"])
    if written := data.get("text/markdown") or data.get("text/latex"):
        return prose(written)
    return f'<pre class="printed">{ansi2html(data.get("text/plain", ""))}</pre>'


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(HERE / "templates"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)
_TEMPLATES.filters |= {
    "code": lambda source: Markup(published.code(source)),
    "output": lambda shown: Markup(output(shown)),
    "with_formulas": lambda text: Markup(_CLEANER.clean(to_html(text))),
    "prose": lambda source: Markup(prose(source)),
    "number": lambda value: f"{round(value, 2):g}",
}


_TEMPLATES.tests["indented"] = lambda line: line.startswith("    ")


def render(template: str, /, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(styles=_styles(), **values)


def with_font(pages: list[str]) -> list[str]:
    """Put the font of the formulas into each page, so that the page is one file."""
    font = base64.b64encode(math_font(pages)).decode() if "<math" in "".join(pages) else ""
    return [page.replace(_FONT, f"url(data:font/woff;base64,{font})", 1) for page in pages]


@functools.cache
def _styles() -> Markup:
    sheets = [
        Path(publish.__file__).parent / "styles" / "text.css",
        HERE / "templates" / "page.css",
    ]
    code = HtmlFormatter(style="xcode").get_token_style_defs(".highlight")
    text = "\n".join([*code, *(sheet.read_text("utf-8") for sheet in sheets)])
    return Markup(text.replace('url("MATH_FONT")', _FONT))

"""The templates, styles and scripts that pages are made from."""

from __future__ import annotations

from pathlib import Path
from string import ascii_uppercase
from typing import Any

import jinja2
from pygments.formatters import HtmlFormatter

from mlmap_core.widgets.web_widget import JS

HERE = Path(__file__).parent
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(HERE / "templates"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}


def render(template: str, /, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(letters=ascii_uppercase, **values)


def script(name: str) -> str:
    return (HERE / "js" / name).read_text("utf-8")


def styles(*own: str) -> str:
    """Those of the widgets, of code in both themes and of a lesson's text, and then `own`."""
    widgets = [JS / name / f"{name}.css" for name in ("explorer", "question", "worksheet")]
    sheets = [*widgets, *(HERE / "styles" / name for name in ("text.css", *own))]
    dark = HtmlFormatter(style="github-dark").get_token_style_defs(
        '[data-jp-theme-light="false"] .highlight'
    )
    light = HtmlFormatter(style="xcode").get_token_style_defs(
        'body:not([data-jp-theme-light="false"]) .highlight'
    )
    return "\n".join([*light, *dark, *(sheet.read_text("utf-8") for sheet in sheets)])

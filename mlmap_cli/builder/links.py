"""Finds the links between lessons that lead nowhere."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode

from mlmap_cli.builder.course import course_of, parse, prose_of

LINK = re.compile(r"""\]\( *(?:<([^>\n]+)>|([^\s)]+))|^\[[^\]\n]+\]: +(\S+)|href="([^"]+)""", re.M)


def broken_links(notebook: NotebookNode, source: Path, out: Path) -> Iterator[str]:
    """A sentence for each link to a notebook or a heading that students will not have."""
    lessons = {f"{other.stem}.ipynb": other for other in course_of(source)}
    prose = re.sub(r"`[^`\n]*`", "", prose_of(notebook))
    for link in dict.fromkeys(map("".join, LINK.findall(prose))):
        file, _, heading = unquote(link).removeprefix("./").partition("#")
        if ":" in file:
            continue
        if file.endswith(".md") and (built := f"{Path(file).stem}.ipynb") in lessons:
            yield f"{link}: this is a source. Link to {built}"
        elif not file or file in lessons:
            target = parse(lessons[file]) if file else notebook
            if heading and heading not in _anchors(target):
                yield f"{link}: there is no such heading"
        elif file.endswith(".ipynb") and not (out / file).is_file():
            yield f"{link}: there is no such notebook"


def _anchors(notebook: NotebookNode) -> set[str]:
    """JupyterLab names a heading by its text, with a hyphen for each space."""
    prose = prose_of(notebook)
    headings = re.findall(r"(?m)^#+ +(.+?) *$", prose)
    named = re.findall(r"""<\w+ [^>]*\b(?:id|name)=["']([^"']+)""", prose)
    return {re.sub(r"[*`]", "", heading).replace(" ", "-") for heading in headings} | set(named)

"""What the `mlmap` command does with --site and --pdf."""

from __future__ import annotations

import functools
import sys
from pathlib import Path

from mlmap_cli.launch.course import Course

from .pdf import build_pdfs
from .running import PublishError
from .site import build_site


def publish(
    course: Course,
    site: Path | None,
    pdf: Path | None,
    *,
    binder: str | None,
    answers: bool,
    python: bool,
) -> None:
    say = functools.partial(print, flush=True)
    out = site or pdf
    assert out
    try:
        if site:
            say("Running each notebook and recording its explorers. This takes some minutes.")
            build_site(course, site, binder=binder, python=python, say=say)
            say(f'The site is in {site}. To look at it: python -m http.server -d "{site}"')
        else:
            build_pdfs(course, out, answers=answers, say=say)
            say(f"The slides are in {out}")
    except PublishError as error:
        sys.exit(f"mlmap: {error}\nNothing in {out} was changed.")
    except OSError as error:
        sys.exit(f"mlmap: cannot publish to {out}: {error}")
    except KeyboardInterrupt:
        sys.exit("mlmap: interrupted. Run the command again to start afresh.")

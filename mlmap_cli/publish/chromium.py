"""Finding Chromium, and having it print a page."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

# The first is Chromium built without its window, which takes a fifth less CPU.
NAMES = [
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
]
PRINT_SECONDS = 600


def find_chromium() -> str | None:
    """The browser that the variable CHROMIUM names, or else one on PATH."""
    names = [os.environ.get("CHROMIUM"), *NAMES]
    return next(filter(None, map(shutil.which, filter(None, names))), None)


def print_to_pdf(chromium: str, page: Path, pdf: Path) -> None:
    """Raises OSError, with Chromium's last words, if there is no PDF."""
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # its sandbox then refuses to start
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        options = [
            "--headless",
            "--disable-gpu",
            "--disable-background-networking",
            *(["--no-sandbox"] if is_root else []),
            f"--user-data-dir={profile}",
            "--virtual-time-budget=5000",  # lets the page finish its scripts
            "--no-pdf-header-footer",
            "--generate-pdf-document-outline",
            f"--print-to-pdf={pdf}",
        ]
        try:
            done = subprocess.run(
                [chromium, *options, page.as_uri()], capture_output=True, timeout=PRINT_SECONDS
            )
        except subprocess.TimeoutExpired:
            raise OSError(f"It took more than {PRINT_SECONDS} seconds.") from None
    if not pdf.exists():
        raise OSError(done.stderr.decode(errors="replace").strip()[-600:])

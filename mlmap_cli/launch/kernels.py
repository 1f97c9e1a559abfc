"""What building and publishing share when they run a notebook."""

import os
from pathlib import Path

from jupyter_client.manager import KernelManager

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
LONGEST_SOCKET_PATH = 100  # bytes. macOS allows 103, and Jupyter adds a number.


def use_socket_files(manager: KernelManager, folder: Path) -> None:
    """Jupyter picks a kernel's ports before it starts, so another may take one first."""
    stem = folder / "kernel"
    if os.name == "posix" and len(os.fsencode(stem)) <= LONGEST_SOCKET_PATH:
        manager.transport, manager.ip = "ipc", str(stem)

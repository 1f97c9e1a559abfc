"""Run code that may print without end, or never return, and keep the notebook usable.

Jupyter's interrupt reaches cells but not slider callbacks. So the code gets a thread of its own,
which is ended after a time limit, and whose output is kept apart from everyone else's.
"""

from __future__ import annotations

import ctypes
import functools
import sys
import threading
import time
from collections.abc import Callable
from typing import Any, TextIO

from IPython.core.getipython import get_ipython

KEPT_CHARACTERS = 200


class Worker(threading.Thread):
    """After `finish`, `error` is what the work raised and `printed` the start of its output."""

    def __init__(self, work: Callable[[], None]) -> None:
        super().__init__(daemon=True)
        self.work = work
        self.error: BaseException | None = None
        self.printed = ""

    def run(self) -> None:
        try:
            publisher = getattr(get_ipython(), "display_pub", None)
            if publisher and hasattr(publisher, "register_hook"):
                publisher.register_hook(lambda _: None)  # drops display() calls of this thread only
            self.work()
        except BaseException as error:
            self.error = error

    def finish(self, seconds: float) -> bool:
        """Do the work, and say whether it ended by itself within the time."""
        streams = sys.stdout, sys.stderr
        sys.stdout, sys.stderr = routers = tuple(map(_router, streams))
        deadline = time.monotonic() + seconds
        try:
            self.start()
            # Naps, because an interrupt during join() can mark a running thread as finished.
            while self.is_alive() and time.monotonic() < deadline:
                time.sleep(0.001)
            return not self.is_alive()
        finally:
            self._end()
            if not self.is_alive() and (sys.stdout, sys.stderr) == routers:
                sys.stdout, sys.stderr = streams

    def _end(self) -> None:
        """Raise SystemExit in the thread. One that is asleep gets it on waking."""
        for _ in range(20):  # a bare `except:` may catch the first few
            if self.ident is None or not self.is_alive():
                return
            thread, exception = ctypes.c_ulong(self.ident), ctypes.py_object(SystemExit)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, exception)
            time.sleep(0.01)


class _Router:
    """Stands in for a stream. A worker's text goes to the worker, and all other text through."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        thread = threading.current_thread()
        if not isinstance(thread, Worker):
            return self._stream.write(text)
        thread.printed += text[: KEPT_CHARACTERS - len(thread.printed)]
        return len(text)

    def flush(self) -> None:
        if not isinstance(threading.current_thread(), Worker):
            self._stream.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@functools.cache  # never freed: another thread may be in the middle of printing through it
def _router(stream: Any) -> Any:
    return stream if isinstance(stream, _Router) else _Router(stream)

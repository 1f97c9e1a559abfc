"""Keeping a student's printing, displays and `exit()` from reaching the notebook.

A slider's callback runs on another thread than the cells do, and may run while a cell prints.
So only what the calling thread does is held back.
"""

import contextlib
import functools
import math
import sys
import threading
from collections.abc import Iterator
from typing import Any, TextIO

from IPython.core.getipython import get_ipython

from mlmap_core.practice.outcome import Guard, Printed, Work
from mlmap_core.practice.time_limit import TimeLimit

_printed_by_thread: dict[int, Printed] = {}
_diversions = contextlib.ExitStack()  # in place for as long as any thread is contained
_lock = threading.Lock()


def kernel_guard(seconds: float) -> Guard:
    limit = TimeLimit(seconds)

    def guard(work: Work, printed: Printed) -> Any:
        with _contained(printed):
            return limit.call(work) if seconds < math.inf else work()

    return guard


@contextlib.contextmanager
def _contained(printed: Printed) -> Iterator[None]:
    thread = threading.get_ident()
    with _lock:
        if not _printed_by_thread:
            _divert()
        outer = _printed_by_thread.get(thread)
        _printed_by_thread[thread] = printed
    try:
        with _no_displays():
            yield
    finally:
        with _lock:
            if outer is None:
                del _printed_by_thread[thread]
            else:
                _printed_by_thread[thread] = outer
            if not _printed_by_thread:
                _diversions.close()


def _divert() -> None:
    _diversions.enter_context(contextlib.redirect_stdout(_router(sys.stdout)))
    _diversions.enter_context(contextlib.redirect_stderr(_router(sys.stderr)))
    shell: Any = get_ipython()
    if ask_exit := getattr(shell, "ask_exit", None):
        # In IPython, `exit()` raises nothing. It asks the kernel to end once the cell has.
        shell.ask_exit = lambda: sys.exit() if _is_contained() else ask_exit()
        _diversions.callback(setattr, shell, "ask_exit", ask_exit)


def _is_contained() -> bool:
    return threading.get_ident() in _printed_by_thread


@contextlib.contextmanager
def _no_displays() -> Iterator[None]:
    publisher: Any = getattr(get_ipython(), "display_pub", None)
    with contextlib.ExitStack() as stack:
        if hasattr(publisher, "register_hook"):  # a kernel keeps these hooks thread by thread
            publisher.register_hook(drop := lambda message: None)
            stack.callback(publisher.unregister_hook, drop)
        yield


class _Router:
    """Stands in for a stream. It keeps a contained thread's text, and lets all other through."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        return _printed_by_thread.get(threading.get_ident(), self._stream).write(text)

    def flush(self) -> None:
        if not _is_contained():
            self._stream.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@functools.cache  # never freed: another thread may be in the middle of printing through it
def _router(stream: Any) -> Any:
    return stream if isinstance(stream, _Router) else _Router(stream)

"""Stopping code that does not end, on whichever thread calls it.

A watchdog thread keeps the time. When it is up, a trace function raises `TimeUp` wherever the code
goes round a loop or recurses. One long call into C, such as `time.sleep(100)` or `10**10**10`,
does neither, and runs to its end.
"""

import dis
import sys
import threading
import time
import traceback
import weakref
from collections.abc import Callable
from types import FrameType
from typing import Any, TypeVar

from mlmap_core.practice.outcome import TimeUp

Result = TypeVar("Result")

_TICK = 0.02
# A library's first import can take seconds, and is left broken if it is stopped halfway.
_RATE_WHILE_IMPORTING = 0.05
_BACKWARD_JUMPS = {code for name, code in dis.opmap.items() if "JUMP_BACKWARD" in name}


class TimeLimit:
    """A number of seconds, which one call or several use up."""

    def __init__(self, seconds: float) -> None:
        self.seconds_left = seconds
        self._caller: FrameType | None = None
        self._stopping = False

    def call(self, work: Callable[[], Result]) -> Result:
        """Return what `work` returns, or raise `TimeUp`."""
        if self.seconds_left <= 0:
            raise TimeUp
        finished, other_tracer = threading.Event(), sys.gettrace()
        watchdog = threading.Thread(
            target=self._watch, args=(threading.get_ident(), finished), daemon=True
        )
        self._caller = sys._getframe()
        self._caller.f_trace_opcodes = True  # Python 3.12 must see this once before `settrace`
        watchdog.start()
        try:
            sys.settrace(self._on_call)
            result = work()
        finally:
            self._caller = None
            sys.settrace(other_tracer)
            finished.set()
            watchdog.join()
        if self._stopping:  # the code caught TimeUp, or came back from a long call
            raise TimeUp
        return result

    def _watch(self, thread: int, finished: threading.Event) -> None:
        done, then = False, time.monotonic()
        while not done:
            done = finished.wait(_TICK)
            frames = self._frames_of_work(sys._current_frames()[thread])
            importing = any(frame.f_code.co_name == "_find_and_load" for frame in frames)
            now = time.monotonic()
            self.seconds_left -= (now - then) * (_RATE_WHILE_IMPORTING if importing else 1)
            then = now
            if self.seconds_left <= 0:
                self._stopping = True
                for frame in frames:
                    # No call may come between this test and the assignment. Python could switch
                    # threads there, and we would then discard a tracer that is about to raise.
                    if frame.f_trace is None:
                        frame.f_trace = self._stop_at_a_loop
                    frame.f_trace_opcodes = True

    def _frames_of_work(self, innermost: FrameType | None) -> list[FrameType]:
        stack, caller = [frame for frame, _ in traceback.walk_stack(innermost)], self._caller
        return stack[: stack.index(caller)] if caller in stack else []

    def _trace(self, frame: FrameType) -> None:
        frame.f_trace = self._stop_at_a_loop
        frame.f_trace_opcodes = True  # `while True: pass` never starts a new line

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        if not self._stopping:
            return None  # until then, the code runs with no tracing of its steps
        self._trace(frame)
        recurses = any(outer.f_code is frame.f_code for outer in self._frames_of_work(frame.f_back))
        return self._stop if recurses else None

    def _stop_at_a_loop(self, frame: FrameType, event: str, argument: Any) -> Any:
        # Raising only here lets `finally` and `with` blocks clean up.
        if frame.f_code.co_code[frame.f_lasti] in _BACKWARD_JUMPS:
            self._stop(frame, event, argument)

    def _stop(self, frame: FrameType, event: str, argument: Any) -> Any:
        if event == "opcode" and self._caller is not None:
            # Python discards a trace function that raises, and a bare `except:` would then loop
            # on unwatched. So the discarding itself starts the tracing again. Nothing else may hold
            # the tracer, not even a frame of `weakref.finalize`, which the watchdog might keep.
            self._discarded = weakref.ref(frame.f_trace, lambda _: self._resume(frame))
            raise TimeUp

    def _resume(self, frame: FrameType) -> None:
        if self._caller is not None:
            sys.settrace(self._on_call)
            self._trace(frame)

"""The checker's time limit, for a Python that has one thread."""

import sys
import time
from collections.abc import Callable
from types import FrameType
from typing import Any

from mlmap_core.practice.outcome import Guard, Printed, TimeUp, Work, untimed

LONGEST = 60  # seconds, for the reference solution, which has no limit of its own


def traced(announce: Callable[[float], None], seconds: float) -> Guard:
    """Looks at the clock at each line of a notebook's code.

    That cannot stop a loop inside NumPy, or one with a bare `except:`. So it also announces each
    allowance to the page, which ends the worker if it hears nothing in that time.
    """
    left = min(seconds, LONGEST)

    def guard(work: Work, printed: Printed) -> Any:
        nonlocal left
        announce(max(left, 0))
        deadline = time.monotonic() + left

        def trace(frame: FrameType, event: str, argument: Any) -> Any:
            if frame.f_globals.get("__name__") != "__main__":
                return None
            if time.monotonic() > deadline:
                raise TimeUp
            return trace

        sys.settrace(trace)
        try:
            return untimed(seconds)(work, printed)
        finally:
            sys.settrace(None)
            left = deadline - time.monotonic()

    return guard

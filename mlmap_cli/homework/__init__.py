"""The `mlmap-homework` command, for instructors. It needs the extra `mlmap[teach]`.

nbgrader makes the handouts, keeps the marks and gives the marker her form. This package prepares
what goes into it, and reads what comes out. No lesson imports it.
"""


class HomeworkError(Exception):
    """A problem that the instructor can mend. The command shows it with no traceback."""

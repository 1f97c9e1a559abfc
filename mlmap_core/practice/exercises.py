"""What an author writes to set an exercise."""

import inspect
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from mlmap_core.practice.shortcuts import require_known

Function = Callable[..., Any]


@dataclass(frozen=True, kw_only=True)
class Exercise:
    """A function for the student to write, under the same name as `solution`.

    solution   The reference. Students see its source, so it should stand alone. It returns a
               number, an array or a tuple of them. Where it raises ValueError, so must theirs.
    cases      Tuples of arguments. Put small, ordinary ones first and edge cases last: the
               student is shown the first that fails.
    hints      Given one more at each request.
    mistakes   Maps a function that makes a known mistake to what to tell a student whose
               function behaves like it.
    accept     For an exercise with many right answers. It is called as `accept(result, *case)`
               in place of comparing with `solution`, and returns None or what is wrong.
    tolerance  The relative error allowed.
    allow_overflow  Whether right results pass although NumPy warned of an overflow on the way.
    forbidden  Full names of the functions, classes or packages that would do the student's work,
               such as "scipy.special.expit" or "sklearn".
    time_limit The seconds that the student's function may take, over all the cases.
    """

    solution: Function
    cases: Sequence[tuple[Any, ...]]
    hints: Sequence[str] = ()
    mistakes: Mapping[Function, str] = field(default_factory=dict)
    accept: Callable[..., str | None] | None = None
    tolerance: float = 1e-6
    allow_overflow: bool = True
    forbidden: Sequence[str] = ()
    time_limit: float = 3.0

    def __post_init__(self) -> None:
        if not self.name.isidentifier():
            raise ValueError("Write the solution with `def`: its name is the exercise's name.")
        if not self.cases or not all(isinstance(case, tuple) for case in self.cases):
            raise ValueError(
                f"Exercise {self.name!r} needs cases, each a tuple of arguments. "
                "Write a single argument as (x,), and none as ()."
            )
        if isinstance(self.hints, str):
            raise ValueError(f"The hints of exercise {self.name!r} go in a list.")
        if isinstance(self.forbidden, str):
            raise ValueError(f"The forbidden names of exercise {self.name!r} go in a list.")
        if sys.platform != "emscripten":  # A web page may hold only a part of a package.
            require_known(self.forbidden, may_import=False)
        if not self.time_limit > 0:
            raise ValueError(f"The time limit of exercise {self.name!r} must be above 0 seconds.")

    @property
    def name(self) -> str:
        return self.solution.__name__

    @property
    def ban(self) -> str:
        """The sentence that tells a student what is forbidden, before she starts."""
        names = [f"`{name.replace('mlmap_core.', 'mm.')}`" for name in self.forbidden]
        listed = " or ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
        return f"Write it without {listed}." if names else ""

    def argument_names(self, case: tuple[Any, ...]) -> list[str]:
        names = list(inspect.signature(self.solution).parameters)
        return [names[i] if i < len(names) else f"argument {i + 1}" for i in range(len(case))]

"""Finding the library function that would do an exercise for the student.

The code is read, not watched as it runs: a NumPy ufunc such as `expit` leaves no trace of a call.
"""

import contextlib
import dis
import functools
import importlib.util
import inspect
import pkgutil
import sys
from collections.abc import Iterator, Sequence
from importlib.machinery import PathFinder
from types import CodeType, FunctionType
from typing import Any

import numpy as np

_UNKNOWN = object()


def require_known(forbidden: Sequence[str], *, may_import: bool) -> None:
    """A name that stands for nothing would forbid nothing.

    Unless `may_import`, it passes what only an import could settle, and an absent package.
    """
    for name in forbidden:
        package, *rest = name.split(".") if isinstance(name, str) else [""]
        spec = importlib.util.find_spec(package) if package else None
        while spec and rest and (folders := spec.submodule_search_locations):
            if not (inner := PathFinder.find_spec(f"{spec.name}.{rest[0]}", folders)):
                break
            spec, rest = inner, rest[1:]
        is_unsettled = package and not (spec and spec.name in sys.modules)
        if (spec and not rest) or (is_unsettled and not may_import):
            continue
        with contextlib.suppress(AttributeError, ImportError):
            if spec and (rest[-1] in dir(pkgutil.resolve_name(name.rpartition(".")[0]))):
                continue
        raise ValueError(
            f"An exercise forbids {name!r}, but nothing installed has that name. Give its full "
            'and present name in quotes, such as "numpy.mean" or "mlmap_core.softmax".'
        )


def first_used(function: Any, forbidden: Sequence[str]) -> str | None:
    """The first forbidden thing that a function or its helpers name, as they spell it."""
    if not forbidden:
        return None
    namespace = getattr(inspect.unwrap(function), "__globals__", None)
    waiting, read = [(getattr(function, "__name__", "it"), function)], set()
    while waiting:
        spelling, thing = waiting.pop(0)
        is_own = isinstance(thing, FunctionType) and thing.__globals__ is namespace
        if any(_is_named(thing, name) for name in forbidden):
            return spelling
        if isinstance(thing, functools.partial):
            waiting.append((spelling, thing.func))
        elif isinstance(thing, np.vectorize):
            waiting.append((spelling, thing.pyfunc))
        elif is_own and thing not in read:
            read.add(thing)
            waiting += _things_named(thing.__code__, thing.__globals__, _bound_names(thing))
        elif not is_own and (wrapped := inspect.getattr_static(thing, "__wrapped__", None)):
            waiting.append((spelling, wrapped))
    return None


def _is_named(thing: Any, name: str) -> bool:
    """Whether `name` is this thing's full name, or that of a package that defines it."""
    definition = thing if inspect.isroutine(thing) or inspect.isclass(thing) else type(thing)
    if f"{getattr(definition, '__module__', '')}.".startswith(f"{name}."):
        return True
    # Comparing the last word first spares importing libraries that the student never used.
    last_word = name.rpartition(".")[2]
    if isinstance(thing, np.ufunc) and getattr(sys.modules.get(name), thing.__name__, 0) is thing:
        return True  # A ufunc does not say which package defines it.
    if callable(thing) and getattr(thing, "__name__", None) == last_word:
        with contextlib.suppress(ImportError, AttributeError):  # as on a web page
            return pkgutil.resolve_name(name) is thing
    return False


def _bound_names(function: FunctionType) -> dict[str, Any]:
    """The values that a function has from an enclosing one, and as its defaults."""
    code = function.__code__
    parameters = reversed(code.co_varnames[: code.co_argcount])
    bound = dict(zip(parameters, reversed(function.__defaults__ or ()), strict=False))
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):  # not assigned yet
            bound[name] = cell.cell_contents
    return bound


def _things_named(
    code: CodeType, namespace: dict[str, Any], local: dict[str, Any]
) -> Iterator[tuple[str, Any]]:
    """Follow each name in the code, and each dotted name from a module, to what it stands for."""
    spelling, thing, imported = "", _UNKNOWN, ""
    for step in dis.get_instructions(code):
        # Newer Pythons merge two steps into one, which then has two names.
        is_merged = "FAST_" in step.opname and type(step.argval) is tuple
        name = step.argval[-1] if is_merged else step.argval
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            spelling, thing = name, namespace.get(name, _UNKNOWN)
        elif step.opname.startswith(("LOAD_FAST", "LOAD_DEREF")):
            spelling, thing = name, local.get(name, _UNKNOWN)
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and inspect.ismodule(thing):
            spelling, thing = f"{spelling}.{name}", getattr(thing, name, _UNKNOWN)
        elif step.opname == "IMPORT_NAME":
            imported, thing = name, sys.modules.get(name.partition(".")[0], _UNKNOWN)
        elif step.opname == "IMPORT_FROM":
            # `import a.b as c` takes b from a, where `from a.b import c` takes c from a.b.
            whole = sys.modules.get(imported, _UNKNOWN)
            is_last_part = inspect.ismodule(whole) and imported.endswith(f".{name}")
            spelling, thing = name, getattr(whole, name, whole if is_last_part else _UNKNOWN)
        elif step.opname == "STORE_FAST_LOAD_FAST":
            local[step.argval[0]] = thing
            spelling, thing = name, local.get(name, _UNKNOWN)
        elif step.opname in ("STORE_FAST", "STORE_DEREF"):
            local[name], thing = thing, _UNKNOWN
        elif step.opname != "EXTENDED_ARG":
            thing = _UNKNOWN
        if thing is not _UNKNOWN and not inspect.ismodule(thing):
            yield spelling, thing
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _things_named(constant, namespace, dict(local))

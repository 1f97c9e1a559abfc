"""A user's names and values, as they appear in a sentence, in code and in the picture."""

import functools
from collections.abc import Mapping

from mlmap_core.explore.drawing.axes_and_legend import DPI, length


def quoted(*names: object) -> str:
    """Names as they appear in a sentence: “a”, “b” and “c”."""
    shown = [f"“{name}”" for name in names[:6]]
    if len(names) > 6:
        shown.append(f"{len(names) - 6} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def literal(value: object) -> str:
    """Python source for a value. Text gets whichever quotes let it appear as it was typed."""
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{literal(k)}: {literal(v)}' for k, v in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if not isinstance(value, str):
        return repr(value).replace("inf", "np.inf")
    if value.isprintable() and "\\" not in value:
        for quote in ('"', "'", "'''", '"""'):
            if quote not in value and not value.endswith(quote[0]):
                return quote + value + quote
    return repr(value)


@functools.lru_cache(maxsize=256)
def shortened(name: str, inches: float, points: float = 10) -> str:
    """The name on one line, less its middle if need be: long names often differ only at the end."""
    line = " ".join(name.split())
    text, kept = line[:200], min(len(line), 60)
    while kept > 2 and (needed := length(text, points) / DPI) > inches:
        kept = max(2, min(kept - 1, int(len(text) * inches / needed)))
        end = (kept + 1) // 3
        text = f"{line[: kept - end]}…{line[-end:]}"
    return text

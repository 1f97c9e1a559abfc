"""Reading a number as a student types it."""

import math
import re
from collections.abc import Sequence

MAX_LENGTH = 100
_DECIMAL = r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?"
_NUMBER = re.compile(rf"(?P<top>{_DECIMAL})(?:/(?P<bottom>{_DECIMAL}))?(?P<percent>%)?")
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_PLAIN_SIGNS = str.maketrans("−–⁄÷", "--//")


def suitable_format(values: Sequence[float], tolerance: float) -> tuple[str, str]:
    """A hint and an example. They suit all of `values`, so as not to give the right one away."""
    if all(value == round(value) for value in values):
        return "A whole number", "25" if 12 in values else "12"
    hint = "An exact number or fraction"
    if tolerance:
        decimals = max(0, math.ceil(-math.log10(2 * tolerance) - 1e-9))
        precision = {0: "a whole number", 1: "1 decimal"}.get(decimals, f"{decimals} decimals")
        hint = f"A fraction, or {precision}"
    if all(0 <= value <= 1 for value in values):
        return hint, "0.45, 9/20 or 45%" if 0.35 in values else "0.35, 7/20 or 35%"
    return hint, "3.25 or 13/4" if 2.25 in values else "2.25 or 9/4"


def read_number(typed: str, example: str = "0.35, 7/20 or 35%") -> float:
    """The value of `6/19`, `0.316`, `0,316`, `31.6%` or `3.16e-1`. Raises ValueError otherwise."""
    if len(typed) > MAX_LENGTH:
        raise ValueError(f"That is too long. An answer has at most {MAX_LENGTH} characters.")
    # Spaces may surround a sign, but "1 1/2" must not turn into 11/2.
    text = re.sub(r"\s*([-+/%])\s*", r"\1", typed.translate(_PLAIN_SIGNS).strip().lower())
    match = _NUMBER.fullmatch(text)
    if match is None:
        raise ValueError(f"Type one number, such as {example}.")
    top, bottom = _read_decimal(match["top"]), _read_decimal(match["bottom"] or "1")
    if bottom == 0:
        raise ValueError("That fraction divides by zero.")
    value = top / bottom / (100 if match["percent"] else 1)
    if not math.isfinite(value):
        raise ValueError("That number is too large.")
    return value


def is_close(value: float, target: float, tolerance: float) -> bool:
    # The slack lets 0.13 pass for 0.125, which rounding error would otherwise refuse.
    return bool(abs(value - target) <= tolerance + 1e-9 * abs(target))


def _read_decimal(text: str) -> float:
    with_point = text.replace(",", ".")
    if _MAYBE_THOUSANDS.fullmatch(text):
        raise ValueError(
            f"That comma can be read in two ways. Type {with_point} or {text.replace(',', '')}."
        )
    return float(with_point)

"""Reading a number as a student types it."""

import math
import re

_DECIMAL = r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?"
_NUMBER = re.compile(rf"(?P<top>{_DECIMAL})(?:/(?P<bottom>{_DECIMAL}))?(?P<percent>%)?")
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_PLAIN_SIGNS = str.maketrans("−–⁄÷", "--//")


def read_number(typed: str) -> float:
    """The value of `6/19`, `0.316`, `0,316`, `31.6%` or `3.16e-1`. Raises ValueError otherwise."""
    # Spaces may surround a sign, but "1 1/2" must not turn into 11/2.
    text = re.sub(r"\s*([-+/%])\s*", r"\1", typed.translate(_PLAIN_SIGNS).strip().lower())
    match = _NUMBER.fullmatch(text)
    if match is None:
        raise ValueError("Type one number, such as 0.35, 7/20 or 35%.")
    top, bottom = _read_decimal(match["top"]), _read_decimal(match["bottom"] or "1")
    if bottom == 0:
        raise ValueError("That fraction divides by zero.")
    value = top / bottom / (100 if match["percent"] else 1)
    if not math.isfinite(value):
        raise ValueError("That number is too large.")
    return value


def _read_decimal(text: str) -> float:
    with_point = text.replace(",", ".")
    if _MAYBE_THOUSANDS.fullmatch(text):
        raise ValueError(
            f"That comma can be read in two ways. Type {with_point} or {text.replace(',', '')}."
        )
    return float(with_point)

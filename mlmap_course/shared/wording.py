"""Numbers and names as a readout writes them."""

import math

from mlmap_core.explore.drawing.text import scientific, short


def fixed(value: float, decimals: int = 3) -> str:
    """For a readout: 0.316, −2.500, ∞, 1.25×10⁹."""
    if math.isnan(value):
        return "undefined"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if abs(value) >= 1e7:
        return scientific(value)
    return f"{value:z,.{decimals}f}".replace("-", "−")


def significant(value: float, digits: int = 3) -> str:
    """For a quantity that spans many powers of ten: 0.00119, 120, 4.7×10⁻²⁹³."""
    if value == 0 or not math.isfinite(value):
        return fixed(value, 0)
    if abs(value) < 1e-4:
        return scientific(value, digits)
    power = int(f"{value:.{digits - 1}e}".partition("e")[2])  # after rounding: 0.0999 is 0.10
    return fixed(value, max(0, digits - 1 - power))


def plain(name: object, longest: int) -> str:
    """A user's name for something, on one line and cut to fit."""
    line = " ".join(str(name).splitlines())
    return line if len(line) <= longest else line[: longest - 1] + "…"


def count(number: float, noun: str, plural: str = "") -> str:
    """1 head, 2 heads, 150,000 heads."""
    amount = f"{number:,.10g}" if number >= 1000 else short(number)
    return f"{amount} {noun if number == 1 else plural or noun + 's'}"

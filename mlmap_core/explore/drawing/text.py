"""Numbers as plain Unicode. Mathtext is slow, and not safe on a callback's thread."""

import math

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def scientific(value: float, digits: int = 3) -> str:
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    return f"{mantissa.replace('-', '−')}×10{str(int(exponent)).translate(SUPERSCRIPTS)}"


def short(value: float) -> str:
    """For a tick or a setting, with no trailing zeros: 0.5, −20, 2015, 10⁻⁵."""
    if value != 0 and math.isfinite(value) and not 1e-3 <= abs(value) < 1e5:
        mantissa, power = scientific(value, 8).split("×")
        return f"{mantissa.rstrip('0').rstrip('.')}×{power}".removeprefix("1×")
    return f"{value:z.8g}".replace("-", "−").replace("inf", "∞")

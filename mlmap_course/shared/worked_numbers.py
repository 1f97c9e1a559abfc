"""Numbers as the worked solution of a drill writes them, in TeX."""


def result(value: float, decimals: int = 3) -> str:
    """The end of a calculation: "= 0.75" if that is exact, and otherwise "≈ 0.667"."""
    rounded = round(value, decimals)
    return rf"= {rounded:zg}" if abs(rounded - value) < 1e-12 else rf"\approx {value:z.{decimals}f}"


def term(value: float) -> str:
    """In brackets if it is negative, so that it can follow a sign or take a power."""
    return f"({value:g})" if value < 0 else f"{value:zg}"


def tosses(heads: int, tails: int) -> str:
    return f"{heads} head{'s' * (heads != 1)} and {tails} tail{'s' * (tails != 1)}"

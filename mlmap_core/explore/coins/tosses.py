"""Coin tosses as a class types them."""

import re

MOST_TOSSES = 1_000_000
FORMS = "Type tosses like HHTH or 1 0 1 1, or counts like 120 heads 80 tails."
SIDE = r"(heads?|tails?|h|t)"


def read_tosses(text: str) -> list[tuple[int, int]]:
    """The runs in `text`, in order, each a side (1 is heads) and how many times it came up."""
    typed = re.sub(r"(?<=\d),(?=\d{3}\s*[ht])", "", text.lower())  # 1,200 heads
    typed = re.sub(r"\band\b|[,;:=/\[\](){}'\"]", " ", typed).strip()
    if re.fullmatch(r"[01\s]+", typed):
        runs = [(int(digit), 1) for digit in re.findall("[01]", typed)]
    elif re.fullmatch(rf"({SIDE}\s*)+", typed):
        runs = [(int(side[0] == "h"), 1) for side in re.findall(SIDE, typed)]
    elif re.fullmatch(rf"(\d+\s*{SIDE}\s*)+", typed):
        runs = [(int(s[0] == "h"), int(n)) for n, s in re.findall(rf"(\d+)\s*{SIDE}", typed)]
    elif re.fullmatch(rf"({SIDE}\s*\d+\s*)+", typed):
        runs = [(int(s[0] == "h"), int(n)) for s, n in re.findall(rf"{SIDE}\s*(\d+)", typed)]
    elif not typed:
        runs = []
    else:
        raise ValueError(f"Cannot read {text!r} as tosses. {FORMS}")
    if sum(times for _, times in runs) > MOST_TOSSES:
        raise ValueError(f"That is more than {MOST_TOSSES:,} tosses.")
    return runs


def count_tosses(text: str) -> tuple[int, int]:
    """The numbers of heads and of tails in `text`."""
    runs = read_tosses(text)
    return sum(n for side, n in runs if side == 1), sum(n for side, n in runs if side == 0)

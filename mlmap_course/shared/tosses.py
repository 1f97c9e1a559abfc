"""Coin tosses as a class types them."""

import itertools
import re
from reprlib import repr as quote  # which cuts what is long

from mlmap_core import Slider, Text
from mlmap_course.shared.wording import count

MOST_TOSSES = 1_000_000
FORMS = "Type tosses like HHTH or 1 0 1 1, or counts like 120 heads 80 tails or 6 of 10."
SIDE = r"(heads?|tails?|h|t)"
COUNT = r"\d{1,3}(?:,\d{3})+|\d+"
SHARE = re.compile(  # 6 of 10, 6/10, 6 heads in 10 tosses
    rf"(?P<part>{COUNT})\s*(?P<side>{SIDE})?\s*(/|in|of|out of)\s*(?P<total>{COUNT})( tosses)?"
)
NUMBER = r"1,000,000|[1-9]\d{0,2},\d{3}|[1-9]\d{0,6}|0"  # nobody writes a count as 011
PAIR = re.compile(rf"({NUMBER})(?:[\s,;:=-]|and|to)+({NUMBER})")  # 10 10, 10:1, 120-80
PUNCTUATION = r"\band\b|[,;:=/\[\](){}'\"]"

HEADS = Slider("heads N₁", 0, 50, limits=(0, MOST_TOSSES))
TAILS = Slider("tails N₀", 0, 50, limits=(0, MOST_TOSSES))
TYPED = Text("or type", "HHTH, or 120 heads 80 tails")


def read_tosses(entry: str) -> list[tuple[int, int]]:
    """The runs in `entry`, in order, each a side (1 is heads) and how many times it came up."""
    lowered = " ".join(entry.lower().split()).removesuffix(".")
    share = SHARE.fullmatch(lowered)
    _refuse_if_ambiguous(entry, lowered.strip("[](){}'\" "))
    typed = re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", lowered)  # 1,200 heads
    typed = re.sub(PUNCTUATION, " ", typed).strip()
    if re.search(r"\d{20}", typed) and not re.fullmatch(r"[01\s]+", typed):
        raise ValueError(f"Cannot read {quote(entry)} as tosses. {FORMS}")
    if share:
        part, total = (int(share[name].replace(",", "")) for name in ("part", "total"))
        if part > total:
            raise ValueError(f"{quote(entry)} counts {part:,} out of only {total:,} tosses.")
        side = int(not (share["side"] or "h").startswith("t"))
        runs = [(side, part), (1 - side, total - part)]
    elif re.fullmatch(r"[01\s]+", typed):
        runs = [(int(digit), 1) for digit in re.findall("[01]", typed)]
    elif re.fullmatch(rf"({SIDE}\s*)+", typed):
        runs = [(int(side[0] == "h"), 1) for side in re.findall(SIDE, typed)]
    elif re.fullmatch(rf"(\d+\s*{SIDE}\s*)+", typed):
        runs = [(int(s[0] == "h"), int(n)) for n, s in re.findall(rf"(\d+)\s*{SIDE}", typed)]
        _refuse_if_one_side_twice(entry, runs)
    elif re.fullmatch(rf"({SIDE}\s*\d+\s*)+", typed):
        runs = [(int(s[0] == "h"), int(n)) for s, n in re.findall(rf"{SIDE}\s*(\d+)", typed)]
        _refuse_if_one_side_twice(entry, runs)
    elif not entry.strip():
        runs = []
    elif not typed:
        raise ValueError(
            f"{quote(entry)} is only punctuation: it could be a slip, or mean no tosses. "
            f"For none, type 0 heads 0 tails. {FORMS}"
        )
    else:
        raise ValueError(f"Cannot read {quote(entry)} as tosses{_where(entry)}. {FORMS}")
    if sum(times for _, times in runs) > MOST_TOSSES:
        raise ValueError(f"That is more than {MOST_TOSSES:,} tosses.")
    return runs


def _refuse_if_ambiguous(entry: str, bare: str) -> None:
    """Numbers that name no side could be counts, or tosses written as ones and zeros."""
    digits = re.findall(r"\d", bare)
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}|1,000,000", bare):
        readings = [f"{bare} heads", f"{bare} tails"]
    elif pair := PAIR.fullmatch(bare):
        if re.fullmatch(r"[01]([\s,;]|and)+[01]", bare):  # two tosses, as in 1 0
            return
        first, second = (int(number.replace(",", "")) for number in pair.groups())
        readings = [
            f"{count(first, 'head')} {count(second, 'tail')}",
            f"{count(first, 'tail')} {count(second, 'head')}",
        ]
    else:
        return
    if set(digits) <= {"0", "1"}:
        readings[1] = "the tosses " + "".join("TH"[int(digit)] for digit in digits)
    raise ValueError(f"{quote(entry)} could mean {readings[0]}, or {readings[1]}. {FORMS}")


def _refuse_if_one_side_twice(entry: str, runs: list[tuple[int, int]]) -> None:
    """As in 6 heads 4 heads, where one of the two words is most likely a slip."""
    for (side, first), (next_side, second) in itertools.pairwise(runs):
        if side == next_side:
            named, other = ("head", "tail") if side else ("tail", "head")
            raise ValueError(
                f"{quote(entry)} counts {named}s twice in a row. Did you mean "
                f"{count(first, named)} {count(second, other)}, or {count(first + second, named)}?"
            )


def _where(entry: str) -> str:
    """The first stray character of an entry that is too long to be quoted whole."""
    found = re.search(rf"(?i)^(?:{SIDE}|{PUNCTUATION}|[\d\s])*+(?P<stray>.)", entry)
    is_cut = quote(entry) != repr(entry)
    return f": character {found.end():,} is {found['stray']!r}" if found and is_cut else ""


def count_tosses(entry: str) -> tuple[int, int]:
    """The numbers of heads and of tails in `entry`."""
    runs = read_tosses(entry)
    return sum(n for side, n in runs if side == 1), sum(n for side, n in runs if side == 0)

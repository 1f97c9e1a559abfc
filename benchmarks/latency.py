"""How well sliders and handles keep up with the hand, locally and over a link like Binder's.

python -m benchmarks.latency [NAME ...] [--compare NAME ...] [--rounds 5]

Each NAME has its first slider and handle timed, and counts towards the median. An explorer after
--compare has every slider timed, and its shares are also given as ratios to that median.
Each figure is the median of several rounds, since the speed of a shared machine drifts.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from statistics import median

from benchmarks.bench import LINKS, REFERENCES, open_bench, print_table, run, slow_link
from mlmap_core import explore
from tools import lab
from tools.explorer_tour import sliders

SECONDS = 1.5  # of each drag
Row = dict[str, float]
COLUMNS = {
    "Rested": ".0%",
    "At once": ".0%",
    "A move, ms": ".0f",
    "Handle": ".0%",
    "Behind, ms": ".0f",
    "Ring off, px": ".0f",
    "Rested ÷ median": ".2f",
    "At once ÷ median": ".2f",
}


def share(counts: dict[str, float]) -> float:
    return min(1, counts["painted"] / counts["offered"])


def time_label(tab: lab.Tab) -> float:
    run(tab, REFERENCES + "references.label_only()", ".noUi-handle")
    tab.page.evaluate("probe.watchLabel()")
    return median(tab.page.evaluate("probe.moves(15)"))


def reset(tab: lab.Tab) -> None:
    """This also drops the frames that the page holds."""
    tab.page.get_by_role("button", name="Reset").dispatch_event("click")
    tab.page.evaluate("probe.settle(60)")


def time_explorer(tab: lab.Tab, call: str, slider: str = "", *, handle: bool = True) -> Row:
    """Of the slider with this label, or else the first."""
    run(tab, f"explore.{call}")
    tab.page.evaluate("label => probe.choose(label)", slider)
    row: Row = {}
    if tab.page.locator(".mlmap-controls [type=range]:enabled").count():
        row["At once"] = share(tab.page.evaluate(f"probe.sweep(0, {SECONDS})"))
        reset(tab)
        row["Rested"] = share(tab.page.evaluate(f"probe.sweep(500, {SECONDS})"))
        reset(tab)
        row["A move, ms"] = median(tab.page.evaluate("probe.moves(7)"))
        reset(tab)
    if handle and (drag := tab.page.evaluate(f"probe.drag({SECONDS})")):
        row |= {"Handle": share(drag), "Ring off, px": drag["off"]}
        row["Behind, ms"] = median(drag["lags"] or [float("nan")])
    assert not tab.problems(), tab.problems()
    return row


def time_every_slider(tab: lab.Tab, name: str) -> Iterator[tuple[str, Row]]:
    explorer = getattr(explore, name)()
    for index, slider in enumerate(sliders(explorer).values()):
        call = f"{name}({slider.only_if}=True)" if slider.only_if else f"{name}()"
        yield f"`{name}`, {slider.label}", time_explorer(tab, call, slider.label, handle=not index)
    explorer.close()


def medians(rows: list[Row]) -> Row:
    keys = {key for row in rows for key in row}
    return {key: median(row[key] for row in rows if key in row) for key in keys}


def time_link(tab: lab.Tab, names: list[str], compared: list[str], rounds: int) -> dict[str, Row]:
    """Every round makes new explorers, so that none has its frames or its fits at hand."""
    first: dict[str, list[Row]] = defaultdict(list)
    others: dict[str, list[Row]] = defaultdict(list)
    for _ in range(rounds):
        for name in names:
            first[f"`{name}`"].append(time_explorer(tab, f"{name}()"))
        for name in compared:
            for title, row in time_every_slider(tab, name):
                others[title].append(row)
    rows = {title: medians(timed) for title, timed in first.items()}
    rows["Median"] = usual = medians(list(rows.values()))
    for title, timed in others.items():
        row = medians(timed)
        ratios = {f"{key} ÷ median": row[key] / usual[key] for key in ("Rested", "At once")}
        rows[title] = row | ratios
    return rows


def cells(row: Row) -> list[str]:
    return [format(row[key], form) if key in row else "" for key, form in COLUMNS.items()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=explore.__all__, metavar="NAME")
    parser.add_argument("--compare", nargs="+", default=[], metavar="NAME")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    if unknown := {*arguments.names, *arguments.compare} - {*explore.__all__}:
        parser.error(f"There is no explorer {min(unknown)!r}.")
    with lab.jupyter_lab() as server, lab.browser() as chromium:
        for title, link in LINKS.items():
            with (
                slow_link(server, *link) as (far, slow),
                open_bench(chromium, far if link[0] else server) as tab,
            ):
                slow.set()
                label = time_label(tab)
                rows = time_link(tab, arguments.names, arguments.compare, arguments.rounds)
            print_table([title, *COLUMNS], ([name, *cells(row)] for name, row in rows.items()))
            print(f"\nA move of the slider that only sets a label: {label:.0f} ms.", flush=True)


if __name__ == "__main__":
    main()

"""From a slider or a drag to painted pixels, for every explorer, in JupyterLab and Chromium.

python -m benchmarks.latency [NAME ...] [--stock]
"""

import argparse
from statistics import median
from typing import Any

from benchmarks.bench import REFERENCES, open_bench, print_table, run
from mlmap_core import explore
from tools import lab


def moves(tab: lab.Tab, grip: int, count: int, warm_up: int = 2) -> float:
    return median(tab.page.evaluate("a => probe.moves(...a)", [grip, count, warm_up]))


def time_label(tab: lab.Tab) -> float:
    run(tab, REFERENCES + "references.label_only()", ".noUi-handle")
    tab.page.evaluate("probe.watchLabel()")
    return moves(tab, 0, 15)


def time_explorer(tab: lab.Tab, name: str, pixel_ratio: int) -> dict[str, Any]:
    run(tab, f"explorer = explore.{name}(); explorer")
    width = tab.page.locator(".mlmap-picture").bounding_box()["width"]
    result: dict[str, Any] = {"ours": moves(tab, 0, 21), "width": width}
    if pixel_ratio == 1:
        result |= tab.page.evaluate("probe.sweep(1.5)")
        result["others"] = {}
        tab.page.get_by_role("button", name="Reset").click()
        tab.page.evaluate("probe.settle(60)")
        for grip, label in list(enumerate(tab.page.evaluate("probe.gripNames()")))[1:]:
            result["others"][label] = moves(tab, grip, 5, 1)
            tab.page.get_by_role("button", name="Reset").click()
            tab.page.evaluate("probe.settle(60)")
    assert not tab.problems(), tab.problems()
    run(tab, REFERENCES + f"references.interact({name!r}, {width}, {pixel_ratio})", "img")
    result["interact"] = moves(tab, 0, 9, 1)
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=explore.__all__, metavar="NAME")
    parser.add_argument("--stock", action="store_true", help="without mlmap's server settings")
    arguments = parser.parse_args()
    results: dict[int, dict[str, dict[str, Any]]] = {1: {}, 2: {}}
    labels = []
    with lab.jupyter_lab(stock=arguments.stock) as server, lab.browser() as chromium:
        for ratio, found in results.items():
            with open_bench(chromium, server, ratio) as tab:
                for index, name in enumerate(arguments.names):
                    if ratio == 1 and index % 6 == 0:
                        labels.append(time_label(tab))
                    found[name] = time_explorer(tab, name, ratio)

    label, rows = median(labels), []
    for name in arguments.names:
        one, two = results[1][name], results[2][name]
        other, slowest = max(one["others"].items(), key=lambda item: item[1], default=("none", 0))
        rows.append(
            [
                f"`{name}`",
                f"{one['ours']:.0f} / {two['ours']:.0f}",
                f"{one['interact'] / one['ours']:.1f} / {two['interact'] / two['ours']:.1f}",
                f"{one['ours'] / label:.1f}",
                f"{slowest / label:.1f} ({other})" if slowest else "",
                f"{one['rate']:.0f} of {one['offered']:.0f}",
                f"{one['lag']:.0f}",
            ]
        )
    header = ["Explorer", "ms, 1× / 2×", "Times faster than `interact`, 1× / 2×", "÷ label"]
    print_table([*header, "Slowest other control ÷ label", "Drag, frames/s", "Lag, ms"], rows)
    ones = results[1].values()
    print(
        f"\nLabel: {label:.0f} ms. Picture: {next(iter(ones))['width']:.0f} CSS pixels wide. "
        f"Median explorer: {median(r['ours'] for r in ones) / label:.1f} × the label, "
        f"{median(r['rate'] for r in ones):.0f} frames/s in a drag."
    )


if __name__ == "__main__":
    main()

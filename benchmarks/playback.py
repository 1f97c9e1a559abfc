"""Frame rate and time to pause of every animation, locally and over a link like Binder's.

python -m benchmarks.playback [NAME ...]

A run of few steps is meant to play slowly, so each is repeated until it plays at the top rate.
"""

import argparse

from benchmarks.bench import LINKS, REFERENCES, open_bench, print_table, run, slow_link
from mlmap_core import explore
from mlmap_core.explore.explorer import state_of
from tools import lab


def time_playback(tab: lab.Tab, name: str) -> str:
    run(tab, REFERENCES + f"references.long_run({name!r})")
    found = tab.page.evaluate("probe.play(3)")
    assert not tab.problems(), tab.problems()
    return f"{found['rate']:.1f} frames/s, {found['width']} px, pause {found['pause']:.0f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=explore.__all__, metavar="NAME")
    names = [n for n in parser.parse_args().names if state_of(getattr(explore, n)()).animated]
    columns = {}
    with lab.jupyter_lab() as server, lab.browser() as chromium:
        for ratio in (1, 2):
            with open_bench(chromium, server, ratio) as tab:
                columns[f"Local, {ratio}×"] = [time_playback(tab, name) for name in names]
        with (
            slow_link(server, *LINKS["80 ms, 10 Mbit/s"]) as (far, slow),
            open_bench(chromium, far) as tab,
        ):
            slow.set()
            columns["80 ms, 10 Mbit/s"] = [time_playback(tab, name) for name in names]
    print_table(
        ["Animation", *columns], zip([f"`{n}`" for n in names], *columns.values(), strict=True)
    )


if __name__ == "__main__":
    main()

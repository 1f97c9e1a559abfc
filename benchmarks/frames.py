"""The kernel's share of an update, for every control of every explorer. It needs no browser.

python -m benchmarks.frames [NAME ...] [--profile]
"""

import argparse
import cProfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median

from mlmap_core import Explorer, explore
from mlmap_core.widgets import controls, dragging
from tools.explorer_tour import drag, handle_labels

SHARES = [0.1 + 0.8 * ((0.3 + i * 0.618034) % 1) for i in range(9)]


def updates(explorer: Explorer) -> Iterator[tuple[str, list[Callable[[], None]]]]:
    """Nine moves of each slider and handle, and nine frames of an animation."""
    for name, slider in explorer._panel.sliders.items():
        explorer.reset()
        if not slider.disabled:
            low, high = slider.min, slider.max
            positions = [low + share * (high - low) for share in SHARES]
            values = [slider.base**x for x in positions] if hasattr(slider, "base") else positions
            yield name, [partial(explorer.set, **{name: controls.snap(slider, v)}) for v in values]
    for label in handle_labels(explorer):
        explorer.reset()
        left, top = dragging.place(explorer._state.handle(label))
        places = [(left + (share - 0.5) / 6, top + (share - 0.5) / 3) for share in SHARES]
        yield label, [partial(drag, explorer, label, *place) for place in places]
    explorer.reset()
    if steps := list(explorer._state.steps()):
        yield "frame", [partial(explorer.set, step=int(steps[int(s * len(steps))])) for s in SHARES]


def cpu_ms(update: Callable[[], None]) -> float:
    start = time.process_time()
    update()
    return 1000 * (time.process_time() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=explore.__all__, metavar="NAME")
    parser.add_argument("--profile", action="store_true")
    arguments = parser.parse_args()
    print("Median ms of CPU, and in brackets how many of the nine moves redrew the background.")
    profile = cProfile.Profile()
    for name in arguments.names:
        explorer, found = getattr(explore, name)(), []
        canvas = explorer._state.canvas()
        for label, moves in updates(explorer):
            before = canvas.full_redraws
            timer = partial(profile.runcall, cpu_ms) if arguments.profile else cpu_ms
            milliseconds = median(map(timer, moves))
            found.append(f"{label} {milliseconds:.0f} ({canvas.full_redraws - before})")
        print(f"{name}: {', '.join(found)}", flush=True)
        explorer.close()
    if arguments.profile:
        profile.print_stats("cumulative")


if __name__ == "__main__":
    main()

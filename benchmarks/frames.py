"""The kernel's share of a frame, for every control of every explorer. It needs no browser.

python -m benchmarks.frames [NAME ...] [--profile]
"""

import argparse
import cProfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from statistics import mean, median

from mlmap_core import Explorer, explore
from mlmap_core.explore.explorer import state_of
from mlmap_core.explore.frames import packed
from tools.explorer_tour import enable, handle_labels, sliders

SHARES = [0.1 + 0.8 * ((0.3 + i * 0.618034) % 1) for i in range(9)]


def updates(explorer: Explorer) -> Iterator[tuple[str, list[Callable[[], None]]]]:
    """Nine moves of each slider and handle, and nine frames of an animation."""
    state = state_of(explorer)
    for name, slider in sliders(explorer).items():
        enable(explorer, name)
        low, high = slider.low, slider.high
        values = [low * (high / low) ** s if slider.log else low + s * (high - low) for s in SHARES]
        values = [slider.snapped(value, low) for value in values]
        state.scene.expect(name, values)  # as when the page fetches frames ahead
        yield name, [partial(state.change, {name: value}) for value in values]
    explorer.reset()
    for label in handle_labels(explorer):
        explorer.reset()
        handle = state.handle(label)
        assert handle
        places = [
            (handle.left + (share - 0.5) / 6, handle.top + (share - 0.5) / 3) for share in SHARES
        ]
        yield label, [partial(state.drag, label, *place) for place in places]
    explorer.reset()
    if steps := list(state.steps()):
        yield "frame", [partial(explorer.set, step=int(steps[int(s * len(steps))])) for s in SHARES]


def cost(explorer: Explorer, update: Callable[[], None]) -> tuple[float, float]:
    """Milliseconds of CPU, and kilobytes, for a page that holds the frame before."""
    state = state_of(explorer)
    held, start = set(state.frame().content["layers"]), time.process_time()
    update()
    size = len(packed([state.frame()], held))
    return 1000 * (time.process_time() - start), size / 1000


def warm_up(name: str) -> None:
    """Leaves out of the figures what a kernel does only once, such as tracing a new style."""
    explorer = getattr(explore, name)()
    for _, moves in updates(explorer):
        for move in moves:
            move()
    explorer.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=explore.__all__, metavar="NAME")
    parser.add_argument("--profile", action="store_true")
    arguments = parser.parse_args()
    print("Means of nine moves: ms of CPU, and in brackets kB.")
    profile, everything = cProfile.Profile(), []
    measure = partial(profile.runcall, cost) if arguments.profile else cost
    for name in arguments.names:
        warm_up(name)
        explorer, found = getattr(explore, name)(), []
        state_of(explorer).watchers.clear()  # there is no page to tell
        for label, moves in updates(explorer):
            # A mean, since the first move of a batch may do work for them all.
            costs = [measure(explorer, move) for move in moves]
            milliseconds, kilobytes = map(mean, zip(*costs, strict=True))
            everything.append((milliseconds, kilobytes))
            found.append(f"{label} {milliseconds:.1f} ({kilobytes:.1f})")
        print(f"{name}: {', '.join(found)}", flush=True)
        explorer.close()
    print(
        "Median of all: {:.1f} ms, {:.1f} kB.".format(*map(median, zip(*everything, strict=True)))
    )
    if arguments.profile:
        profile.print_stats("cumulative")


if __name__ == "__main__":
    main()

"""Reads the numbers and the sentence beneath an explorer."""

import re

import numpy as np

from mlmap_core.explore.explorer import state_of


def shown(explorer, label):
    """A number of the readout, or a pair of them."""
    entries = dict(entry.split(": ") for entry in explorer.readout.splitlines()[0].split("; "))
    parts = entries[label].replace("−", "-").replace("exactly ", "").strip("()").split(", ")
    return np.squeeze([float(part.replace(",", "")) for part in parts])


def sentence(explorer, **changes):
    state = state_of(explorer)
    return state.scene.describe(state.resolve(changes))


def quoted(pattern, said):
    return float(re.search(pattern, said)[1].replace("−", "-").replace(",", ""))


def numbers_in(explorer):
    return {
        name.strip(): float(x) for name, x in re.findall(r"([^;:]+): ([\d.]+)", explorer.readout)
    }


def numbers_at(explorer, step):
    explorer.set(step=step)
    return numbers_in(explorer)

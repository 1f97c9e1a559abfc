"""Each preset, button and control that a lesson tells its reader to use is in its explorers."""

import re

import pytest

from mlmap_cli.launch.course import shipped_sources
from mlmap_core import explore
from mlmap_core.explore.explorer import state_of

VERB = r"\b(?:choose|press|presets?|(?:un)?tick|move|slide|lower|try|try each|compare it with)"
BOLD = r"\*\*([^*]+)\*\*"
INSTRUCTION = re.compile(rf"{VERB} (?:{BOLD}(?:, | and )?)+", re.IGNORECASE)
NOT_OF_A_SCENE = {"Reset", "Play"}


def names_in(function):
    state = state_of(explorer := getattr(explore, function)())
    labels = {control.label for control in state.controls().values()}
    return {*explorer.presets, *state.scene.buttons(), *labels}


@pytest.mark.parametrize("number", ["01", "02", "03", "04", "05", "06", "07", "08", "10", "11"])
def test_what_the_reader_is_told_to_use_exists(number):
    (path,) = (path for path in shipped_sources() if path.name.startswith(f"{number}_"))
    text = path.read_text(encoding="utf-8")
    told = {name for found in INSTRUCTION.finditer(text) for name in re.findall(BOLD, found[0])}
    told -= {name for name in told if " > " in name}  # JupyterLab's menus
    offered = NOT_OF_A_SCENE.union(*map(names_in, set(re.findall(r"\bexplore\.(\w+)\(", text))))
    assert told
    assert told - offered == set()

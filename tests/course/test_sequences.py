"""All that a lesson tells its reader to do to an explorer works, live and on the site."""

import re

import pytest

from mlmap_cli.launch.course import shipped_sources
from mlmap_cli.publish.following import Follower
from mlmap_cli.publish.moves import END, identity
from mlmap_cli.publish.prerendering import Prerendered
from mlmap_cli.publish.sequences import sequences_in
from mlmap_core.explore.explorer import state_of
from tools.replay import lesson, take

FOLDERS = [path.parent.name for path in shipped_sources() if "explore." in path.read_text("utf-8")]
VERB = r"\b(?:choose|show|press|presets?|(?:un)?tick|move|slide|lower|raise|try|try each|compare)"
BOLD = r"\*\*([^*]+)\*\*"
INSTRUCTION = re.compile(rf"{VERB}(?: it with)? (?:{BOLD}(?:, | and | with |, then )?)+", re.I)
# These belong to the player, to cards or to the slide show.
NOT_OF_A_SCENE = {"Reset", "Play", "Another", "Try again", "Show of hands", "Shift+Enter", "O"}


@pytest.mark.parametrize("folder", FOLDERS)
def test_every_instruction_is_stated_as_a_sequence(folder):
    texts = (cell.source for cell in lesson(folder).cells if cell.cell_type == "markdown")
    unstated = []
    for passage in re.split(r"\n(?=\n|- |\d\. )", "\n\n".join(texts)):
        found = INSTRUCTION.finditer(" ".join(passage.split()))
        told = {name for each in found for name in re.findall(BOLD, each[0]) if " > " not in name}
        sequences = list(sequences_in(passage))
        stated = {step.target for sequence in sequences for step in sequence.steps}
        is_dragged = re.search(r"(?:^|[.:] |- )Drag ", passage.strip())
        is_aside = "notebook-only" in passage or passage.strip().startswith("|")  # or a table
        if is_aside or any(each.needs_notebook for each in sequences):
            continue
        if told - stated - NOT_OF_A_SCENE or (
            is_dragged and not sequences and folder != "start_here"
        ):
            unstated.append(passage)
    assert unstated == []


def reachable(index, state, step, settings):
    """Where the site can go by this step, from each of these settings. None may be locked."""
    if step.verb == "press":
        presses = index["presses"][step.target]
        return {presses[setting][0] for setting in settings}
    controls = state.controls()
    key = index["handles"][step.target] if step.verb == "drag" else step.control(controls)
    assert all(index["moved"][key][setting] >= 0 for setting in settings)
    lines = [index["lines"][number] for number in {index["moved"][key][s] for s in settings}]
    if step.verb in ("move", "drag"):
        return {target for line in lines for target in line["targets"] if isinstance(target, int)}
    stop = controls[key].to_page(controls[key].from_page(step.sent))
    return {line["targets"][line["stops"].index(stop)] for line in lines}


@pytest.mark.parametrize("folder", FOLDERS)
def test_every_sequence_works_live_and_is_recorded_to_the_same_end(folder):
    """After a free move, the next step is open from each place to which she may have moved."""
    text = lesson(folder)
    assert text.sequences
    by_cell = {}
    for sequence in text.sequences:
        if sequence.steps and sequence.needs_notebook:
            assert text.replay(sequence)
        elif sequence.steps:
            by_cell.setdefault(sequence.explorer(text.explorers), []).append(sequence)
    for cell, sequences in by_cell.items():
        state = state_of(text.open(cell))
        site = Prerendered(state)
        presets = {name: site.cases[number] for name, number in site.presets.items()}
        Follower(site._recorder, site.starts, presets).record(sequences)
        index, recorded = site.recording.index(), site.recording.settings
        assert all(END in frames for frames in index["frames"])
        for sequence in sequences:
            state.change(state.start)
            settings, is_free = {0}, False
            for step in sequence.steps:
                is_free |= step.verb in ("move", "drag")
                for _ in take(state, step):
                    if step.verb in ("reset", "choose"):
                        settings = {presets[step.target].setting if step.target else 0}
                        is_free = False
                    elif step.verb in ("play", "go"):
                        assert settings <= index["runs"].keys(), sequence.text
                    elif step.verb in ("press", "set", "tick", "untick"):
                        settings = reachable(index, state, step, settings)
                if step.verb in ("move", "drag"):
                    settings = reachable(index, state, step, settings)
                if not is_free:
                    ends = [identity(recorded[setting]) for setting in settings]
                    assert ends == [identity(state.params)], sequence.text

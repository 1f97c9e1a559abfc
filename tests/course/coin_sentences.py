"""Sweeps and reads the sentences of an explorer of lessons 01 to 03."""

import itertools
import re

from mlmap_core.explore.explorer import state_of

PLAIN = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−", "-0123456789-", ",")


NUMBER = r"(−?\d+(?:,\d{3})*(?:\.\d+)?(?:×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?)"


def sweep(explorer, **values):
    """The parameters and the sentence at every combination, without drawing."""
    state = state_of(explorer)
    for case in itertools.product(*values.values()):
        p = state.resolve(dict(zip(values, case, strict=True)))
        yield p, state.scene.describe(p)


def quoted(pattern, sentence):
    """The numbers that stand where the pattern has a #, or None if it is not said."""
    found = re.search(re.escape(pattern).replace(r"\#", NUMBER), sentence)
    return found and [float(n.translate(PLAIN).replace("×10", "e")) for n in found.groups()]


def assert_written_in_full(explorer, written):
    sentence = state_of(explorer).frame().sentence
    assert written in sentence
    assert not re.search("×10[⁰¹²³⁴⁵⁶⁷⁸⁹]", sentence)

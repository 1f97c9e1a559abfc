"""Buttons that many explorers have."""

from mlmap_core.explore.scene_params import Changes, Params


def next_seed(p: Params) -> Changes:
    """What a "New sample" button does."""
    return {"seed": p.seed + 1}

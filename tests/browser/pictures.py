"""Compare what a browser has painted with what matplotlib paints of the same explorer."""

import matplotlib
import numpy as np
from scipy.ndimage import maximum_filter, minimum_filter, uniform_filter

from mlmap_core.explore.drawing.sheet import USUAL
from tools.explorer_tour import picture


def difference(shown, explorer, slack=0, inches=USUAL):
    """From Agg's painting. Edges and letters differ a little; a wrong mark differs over a patch.

    Ink may be `slack` pixels out of place.
    """
    narrow = inches == USUAL and shown.height > shown.width / 2
    with matplotlib.rc_context({"text.hinting": "no_hinting"}):  # hinting shifts the letters
        expected = picture(explorer, shown.width, narrow=narrow, inches=inches)
    assert abs(shown.height - expected.height) <= 1
    patch, nearby = (shown.width // 130,) * 2 + (1,), (2 * slack + 1,) * 2 + (1,)
    ours, theirs = (
        uniform_filter(np.asarray(image, float), patch)
        for image in (shown, expected.resize(shown.size))
    )
    too_light = ours - maximum_filter(theirs, nearby)
    too_dark = minimum_filter(theirs, nearby) - ours
    return np.maximum(too_light, too_dark).max()

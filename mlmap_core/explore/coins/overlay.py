"""Prior, likelihood and posterior on one axis, with the MLE and the MAP beneath their peaks."""

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ...drawing.curves import Density, stem

# Estimates often coincide. At these sizes each still shows behind the next.
MARKER_SIZES = {"mle": 13, "map": 9, "mean": 4.5}


class Overlay:
    def __init__(self, ax: Axes) -> None:
        prior = Density(ax, "prior", 0.08)
        posterior = Density(ax, "posterior", 0.14)
        likelihood = Density(ax, "likelihood", 0.06)  # on top, where its dashes hide nothing
        self.curves = prior, likelihood, posterior
        self.mle, self.map = estimate_stem(ax, "mle"), estimate_stem(ax, "map")
        self.keys: dict[str, Artist] = {
            "prior": prior.line,
            "likelihood (scaled)": likelihood.line,
            "posterior": posterior.line,
            "MLE": self.mle,
            "MAP": self.map,
        }


def estimate_stem(ax: Axes, role: str) -> Line2D:
    line = stem(ax, role)
    line.set(markersize=MARKER_SIZES[role], markeredgewidth=0.4)
    return line

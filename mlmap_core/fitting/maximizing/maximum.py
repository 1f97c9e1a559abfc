"""`maximize`, and the fit that it returns."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import ndtri

from mlmap_core.models.checks import Array, equal_tails

from .diagnosis import MaximumWarning, find_maximum
from .profiles import Profile
from .target import Bounds, Target, read_request

if TYPE_CHECKING:
    import pandas as pd


def maximize(
    log_likelihood: Callable[..., Any],
    start: Mapping[str, float],
    bounds: Bounds | None = None,
    log_prior: Callable[..., Any] | None = None,
) -> "Maximum":
    """Climb from `start` to a local maximum of a log-likelihood: the MLE, or with a prior the MAP.

    Parameters
    ----------
    log_likelihood : takes the parameters by name, and returns one number
    start : a first value for each parameter, as in {"shape": 1, "scale": 50}
    bounds : (low, high) for any of them, with None for no bound, as in {"scale": (0, None)}
    log_prior : takes some or all of the parameters by name, and returns one number

    The result has `estimate`, `stderr`, `interval(name)`, `log_likelihood`, `aic` and `summary()`.
    """
    with np.errstate(all="ignore"):
        target, first = read_request(log_likelihood, start, bounds, log_prior)
    fit = Maximum(target, first)
    for doubt in fit.doubts:
        warnings.warn(doubt, MaximumWarning, stacklevel=2)
    return fit


class Maximum:
    """A local maximum, and how sure it is.

    Attributes
    ----------
    estimate, stderr : dicts by name. A standard error is NaN where it means nothing.
    log_likelihood : ℓ at the estimate, without the prior
    aic : 2k − 2ℓ, for k parameters
    doubts : the text of each warning that the fit gave
    target, top : the function that was maximized, and the point at which the search ended
    """

    @np.errstate(all="ignore")
    def __init__(self, target: Target, start: Array) -> None:
        self.target = target
        self.top, errors, self.doubts = find_maximum(target, start)
        self.estimate = dict(zip(target.names, self.top.x.tolist(), strict=True))
        self.stderr = dict(zip(target.names, errors.tolist(), strict=True))
        self.log_likelihood = target.log_likelihood(self.top.x)
        self.aic = 2 * len(start) - 2 * self.log_likelihood

    def interval(self, name: str, mass: float = 0.95) -> tuple[float, float]:
        """The values at which a parameter's profile is near the maximum: within 1.92, for 95%.

        An end is the parameter's bound, or infinite, if the profile never falls that far.
        """
        return self._intervals([name], equal_tails("mass", mass))[0]

    def summary(self, interval: float | None = None) -> "pd.DataFrame":
        """A row for each parameter, with its `estimate` and `stderr`.

        `interval=0.95` adds the `lower` and `upper` ends of 95% intervals, from the profiles.
        """
        import pandas as pd  # slow to import

        table = pd.DataFrame({"estimate": self.estimate, "stderr": self.stderr})
        if interval is not None:
            ends = self._intervals(self.estimate, equal_tails("interval", interval))
            table[["lower", "upper"]] = ends
        return table.rename_axis("parameter")

    @np.errstate(all="ignore")
    def check_data(self) -> None:
        """The function reads its data from outside, where they may be changed after the fit."""
        if not abs(self.target(self.top.x) - self.top.height) <= 10 * self.top.noise:
            raise ValueError(
                "The data have changed since the fit: the function no longer gives the value that "
                "it gave then. Put the data back, or call mm.maximize again."
            )

    def profile(self, name: str) -> Profile:
        """The best height at each value of this parameter, with the others fitted again."""
        if name not in (names := self.target.names):
            known = self.target.listed(range(len(names)))
            raise ValueError(f"There is no parameter {name!r}. This fit has {known}.")
        self.check_data()
        return Profile(self.target, self.top, names.index(name))

    def _intervals(self, names: Iterable[str], tails: Array) -> list[tuple[float, float]]:
        profiles, stderrs = [self.profile(name) for name in names], float(ndtri(tails[1]))
        with np.errstate(all="ignore"):
            ends = [(profile.end(-1, stderrs), profile.end(1, stderrs)) for profile in profiles]
        seen = (point for profile in profiles for point in profile.found.values())
        if higher := [point for point in seen if point.above(self.top, by=0.01)]:
            x = max(higher, key=lambda point: point.height).x
            better = self.target.listed(range(len(x)), x)
            message = f"This is only a local maximum: {better} is higher. Try starting there."
            warnings.warn(message, MaximumWarning, stacklevel=3)
        return ends

    def __repr__(self) -> str:
        parts = (f"{name} = {x:.5g} ± {self.stderr[name]:.2g}" for name, x in self.estimate.items())
        kind = "MAP" if self.target.log_prior else "MLE"
        return f"{kind}: {', '.join(parts).replace(' ± nan', '')}; ℓ = {self.log_likelihood:.6g}"

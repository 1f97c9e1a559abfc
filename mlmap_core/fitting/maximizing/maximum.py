"""`maximize`, and the fit that it returns."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import ndtri

from mlmap_core.models.checks import Array, equal_tails

from .diagnosis import MaximumWarning, NoMaximum, find_maximum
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
    for doubt in fit._doubts:
        warnings.warn(doubt, MaximumWarning, stacklevel=2)
    return fit


class Maximum:
    """A local maximum, and how sure it is.

    Attributes
    ----------
    estimate, stderr : dicts by name. A standard error is NaN where it means nothing.
    log_likelihood : ℓ at the estimate, without the prior
    aic : 2k − 2ℓ, for k parameters
    """

    @np.errstate(all="ignore")
    def __init__(self, target: Target, start: Array) -> None:
        self._target = target
        self._top, self._doubts = find_maximum(target, start)
        self._profiles: dict[str, Profile] = {}
        x, parabola = self._top.x, self._top.parabola
        errors = np.linalg.norm(parabola.spread, axis=1) if parabola else np.zeros(len(x))
        self.estimate = dict(zip(target.names, x.tolist(), strict=True))
        self.stderr = dict(
            zip(target.names, np.where(errors, errors, np.nan).tolist(), strict=True)
        )
        self.log_likelihood = target.log_likelihood(x)
        self.aic = 2 * len(x) - 2 * self.log_likelihood

    def interval(self, name: str, mass: float = 0.95) -> tuple[float, float]:
        """The values at which a parameter's profile is near the maximum: within 1.92, for 95%.

        An end is the parameter's bound, or infinite, if the profile never falls that far.
        """
        stderrs = float(ndtri(equal_tails("mass", mass)[1]))
        with np.errstate(all="ignore"):
            # A profile of its own, so that the answer does not depend on what was asked before.
            profile = Profile(self._target, self._top, self._index(name))
            low, high = profile.end(-1, stderrs), profile.end(1, stderrs)
        height, x = max(profile.found.values(), key=lambda found: found[0])
        if height > self._top.height + 0.01:
            better = self._target.listed(range(len(x)), x)
            message = f"This is only a local maximum: {better} is higher. Try starting there."
            warnings.warn(message, MaximumWarning, stacklevel=2)
        return low, high

    def summary(self, interval: float | None = None) -> "pd.DataFrame":
        """A row for each parameter, with its `estimate` and `stderr`.

        `interval=0.95` adds the `lower` and `upper` ends of 95% intervals, from the profiles.
        """
        import pandas as pd  # slow to import

        table = pd.DataFrame({"estimate": self.estimate, "stderr": self.stderr})
        if interval is not None:
            equal_tails("interval", interval)
            table[["lower", "upper"]] = [self.interval(name, interval) for name in table.index]
        return table.rename_axis("parameter")

    def __repr__(self) -> str:
        parts = (f"{name} = {x:.5g} ± {self.stderr[name]:.2g}" for name, x in self.estimate.items())
        kind = "MAP" if self._target.log_prior else "MLE"
        return f"{kind}: {', '.join(parts).replace(' ± nan', '')}; ℓ = {self.log_likelihood:.6g}"

    def _index(self, name: str) -> int:
        if name not in (names := self._target.names):
            known = self._target.listed(range(len(names)))
            raise ValueError(f"There is no parameter {name!r}. This fit has {known}.")
        return names.index(name)

    # The rest is for `explore.likelihood_surface`, with `_target` and `_doubts`.

    @cached_property
    def _mle(self) -> "Maximum | None":
        """The fit without the prior, or None if the likelihood has no maximum."""
        if self._target.log_prior is None:
            return self
        try:
            return Maximum(self._target.without_prior(), self._top.x)
        except NoMaximum:
            return None

    @np.errstate(all="ignore")
    def _heights(self, points: Array, *, prior: bool = True) -> Array:
        """ℓ, plus any log prior, at points (..., parameters). It is −∞ outside the model."""
        target = self._target if prior else self._target.without_prior()
        return np.apply_along_axis(target, -1, np.asarray(points, dtype=float))

    @np.errstate(all="ignore")
    def _profile(self, name: str, values: Iterable[float]) -> tuple[Array, Array]:
        """The profile's height at each value, and the parameters that reach it."""
        if name not in self._profiles:
            self._profiles[name] = Profile(self._target, self._top, self._index(name))
        profile, values = self._profiles[name], [float(value) for value in values]
        for value in sorted(values, key=lambda value: abs(value - self.estimate[name])):
            profile(value)
        heights, points = zip(*(profile.found[value] for value in values), strict=True)
        return np.array(heights), np.array(points)

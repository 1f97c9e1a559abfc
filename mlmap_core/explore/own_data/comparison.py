"""The workbench's scene: the MLE and the MAP side by side, and their weights."""

import textwrap
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import ipywidgets
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ...drawing.axes import legend, panels
from ...drawing.style import INK, STYLES
from ...drawing.text import fixed, significant
from ...widgets.controls import choice, log_slider
from ...widgets.params import Params
from ...widgets.scene import Changes, Scene, cached, next_seed
from .columns import counted, quoted
from .design import MODELS, CannotFit, prepare
from .fits import Estimate, Fits, Progress
from .labels import abridged, drawable, space_ticks
from .parts import FeaturePicker
from .source import Source, penguin_source
from .views import MOST_COLORS, PALE, FitPanel, View, view_of
from .weights import Positions, WeightPanel, clearest, reach

CHOICES = ("data", "target", "features", "model", "seed")
MEASUREMENTS = ("bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g")
SLOW_WORK = 5e6  # rows × weights², past which a fit takes long enough to notice


class Study(NamedTuple):
    """All that stays the same while the slider moves."""

    fits: Fits
    view: View
    plotted: Positions
    is_slow: bool


class Comparison(Scene):
    presets = {
        "Penguin species": {},
        "Species, separated": {"features": MEASUREMENTS},
        "Sex from body mass": {"target": "sex", "features": ("body_mass_g",)},
        "Mass from flippers": {"target": "body_mass_g", "features": ("flipper_length_mm",)},
        "Mass, with categories": {
            "target": "body_mass_g",
            "features": ("species", "flipper_length_mm", "sex"),
        },
        "Too narrow a prior": {"prior_scale": 0.03},
    }

    def __init__(self, progress: Progress) -> None:
        self.progress = progress

    def controls(self) -> dict[str, ipywidgets.ValueWidget]:
        return {
            "prior_scale": log_slider("prior scale τ", 0.01, 100, limits=(1e-4, 1e4)),
            "target": choice("target", []),
            "model": choice("model", {m.replace("auto", "as proposed"): m for m in MODELS}),
            "features": FeaturePicker(),
        }

    def buttons(self) -> dict[str, Callable[[Params], Changes]]:
        return {"New split": next_seed}

    @cached_property
    def _penguins(self) -> Source:
        return penguin_source()

    def source(self, p: Params) -> Source:
        return p.data or self._penguins

    @cached("data", "target", "features")
    def derived(self, p: Params) -> Changes:
        """The target and features in force. A parameter of None leaves them to the workbench."""
        source = self.source(p)
        target = source.suggested_target() if p.target is None else p.target
        features = source.suggested_features(target) if p.features is None else p.features
        return {"target": target, "features": features}

    def disabled(self, p: Params) -> list[str]:
        return ["prior_scale"] if isinstance(self.study(p), str) else []

    @cached(*CHOICES)
    def study(self, p: Params) -> Study | str:
        """The design and its MLE, or the reason that there is none."""
        columns, chosen = self.source(p).columns, self.derived(p)
        target, features = columns[chosen["target"]], [columns[f] for f in chosen["features"]]
        if len(target.raw) > 20_000:
            self.progress("Preparing the columns")
        try:
            design = prepare(target, features, p.model, p.seed)
        except CannotFit as reason:
            return str(reason)
        weights = (len(design.terms) + 1) * max(len(design.classes), 1)
        is_slow = len(design.y_train) * (weights**2 + 100) > SLOW_WORK
        fits = Fits(design, self.progress if is_slow else lambda _: None)
        return Study(fits, view_of(design), clearest(fits), is_slow)

    @cached(*CHOICES, "prior_scale")
    def map(self, p: Params) -> Estimate:
        study = self.study(p)
        assert isinstance(study, Study)
        return study.fits.map(p.prior_scale)

    def setup(self, figure: Figure) -> None:
        self.figure = figure
        left, right, side = panels(figure, (1, 1, 1.03), left=0.85, top=0.56, gap=0.22, right=0.3)
        self.panels = FitPanel(left, "mle"), FitPanel(right, "map")
        self.weights = WeightPanel(side)
        self.message = figure.text(
            0.5, 0.5, "", ha="center", va="center", color=INK, fontsize=11, parse_math=False
        )

    def draw(self, p: Params) -> None:
        study = self.study(p)
        if self.changed("choices", (self.source(p).serial, *(p[name] for name in CHOICES[1:]))):
            self._lay_out(study)
        if isinstance(study, str):
            return
        estimates = study.fits.mle, self.map(p)
        if self.changed("reach", limit := reach(study.plotted, *estimates)):
            self.weights.ax.set_xlim(-limit, limit)
            space_ticks(self.weights.ax)
        self.panels[1].show(study.view, self.map(p))
        self.weights.show(study.plotted, *estimates)

    def _lay_out(self, study: Study | str) -> None:
        for ax in self.figure.axes:
            ax.set_visible(isinstance(study, Study))
        self.message.set_visible(isinstance(study, str))
        self.figure.legends.clear()
        if isinstance(study, str):
            lines = textwrap.wrap(study, 70, max_lines=8, placeholder=" …")
            self.message.set_text("\n".join(map(drawable, lines)))
            return
        mle_title = "No MLE (last step)" if study.fits.mle.separated else "MLE"
        self.panels[0].set_view(study.view, mle_title, name_y_axis=True)
        self.panels[0].show(study.view, study.fits.mle)
        self.panels[1].set_view(study.view, "MAP", name_y_axis=False)
        design = study.fits.design
        self.weights.set_rows(design, study.plotted)
        legend(self.figure, _keys(design.classes))

    def numbers(self, p: Params) -> dict[str, str]:
        study = self.study(p)
        if isinstance(study, str):
            return {}
        estimates, is_linear = (study.fits.mle, self.map(p)), study.fits.design.model == "linear"

        def both(text: Callable[[Estimate], str]) -> str:
            mle, map_ = ("none" if e.separated else text(e) for e in estimates)
            return f"MLE {mle}, MAP {map_}"

        score = both(lambda e: significant(e.score, 4) if is_linear else f"{e.score:.1%}")
        return {
            "held-out log-likelihood": both(lambda e: fixed(e.log_likelihood, 2)),
            "RMS error" if is_linear else "accuracy": score,
        }

    def describe(self, p: Params) -> str:
        study, remarks = self.study(p), self.source(p).remarks
        if isinstance(study, str):
            return " ".join([study, *remarks])
        fits, design = study.fits, study.fits.design
        sentence = (
            f"{design.model.title()} regression of {quoted(design.target.name)} on "
            f"{len(design.y_train):,} training rows, with {len(design.y_test):,} held out"
        )
        if design.rows_left_out:
            sentence += f" and {counted(design.rows_left_out, 'incomplete row')} left out"
        verdict = fits.troubles or [_verdict(self.map(p).log_likelihood - fits.mle.log_likelihood)]
        return " ".join([f"{sentence}.", *verdict, *design.cautions, *remarks])


def _keys(classes: list[str]) -> dict[str, Artist | tuple[Artist, ...]]:
    """The legend: the classes, if each has a colour, and how to tell the held-out rows."""
    keys: dict[str, Artist | tuple[Artist, ...]] = {}
    grey = {**STYLES["class 4"], "marker": "o"}
    styles = [(name, STYLES[f"class {k}"]) for k, name in enumerate(classes[:MOST_COLORS])]
    styles = styles if len(classes) <= MOST_COLORS else []
    if len(styles) < 4:
        styles.append(("training", grey | PALE))
    styles.append(("held out", grey))
    for name, style in styles:
        name = abridged(name, 7.8 / len(styles) - 0.56, 9.5)
        while name in keys:
            name += " "
        keys[name] = Line2D([], [], **style)
    return keys


def _verdict(gain: float) -> str:
    if abs(gain) < 1:
        return "The MLE and the MAP predict the held-out rows about equally well."
    if gain > 0:
        return "The MAP predicts the held-out rows better than the MLE does."
    return "The MAP predicts the held-out rows worse than the MLE does: try a wider prior."

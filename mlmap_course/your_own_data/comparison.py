"""The workbench's scene: the MLE and the MAP side by side, and their weights."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, NamedTuple

from mlmap_core import Choice, Scene, Slider, cached
from mlmap_core.explore.drawing.sheet import Sheet
from mlmap_core.explore.drawing.style import STYLES
from mlmap_core.explore.scene_params import Changes, Params
from mlmap_course.shared.buttons import next_seed
from mlmap_course.shared.wording import count, fixed, significant

from .checklist import Checklist
from .design import CannotFit, Design, prepare
from .fits import Estimate, Fits, Progress
from .source import Source, TableFile, penguin_source, read, source_of
from .suggestions import MOST_TICKED, TRIALS_NAME, possible_trials, suggest_features, suggest_target
from .views import View, plot_fit, view_of
from .weights import plot_weights
from .wording import quoted

MODELS = ("auto", "linear", "logistic", "softmax")
MEASUREMENTS = ("bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g")
SLOW_WORK = 5e6  # rows × weights², past which a fit takes long enough to notice


class OutOf(NamedTuple):
    """An entry of the model menu that sets the parameter `trials`."""

    column: str


class Study(NamedTuple):
    """All that stays the same while the slider moves."""

    fits: Fits
    view: View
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

    prior_scale = Slider("prior scale τ", 0.01, 100, log=True, limits=(1e-4, 1e4))
    target = Choice("target", lambda scene, p: list(scene.source(p).columns))
    model = Choice("model", lambda scene, p: scene.models(p))
    features = Checklist("features", lambda scene, p: scene.other_columns(p))

    def __init__(self, progress: Progress) -> None:
        self.progress = progress

    def buttons(self) -> dict[str, Callable[[Params], Changes]]:
        return {"New split": next_seed}

    # The choices. A target or features of None are left to the workbench.

    @cached_property
    def _penguins(self) -> Source:
        return penguin_source()

    def source(self, p: Params) -> Source:
        return p.data or self._penguins

    @cached
    def chosen_target(self, p: Params) -> str:
        source = self.source(p)
        if p.target is not None:
            return p.target
        return source.favourites[0] if source.favourites else suggest_target(source.columns)

    @cached
    def suggested_features(self, p: Params) -> list[str]:
        source, taken = self.source(p), (self.chosen_target(p), p.trials)
        favourites = [name for name in source.favourites[1:] if name not in taken]
        return favourites or suggest_features(source.columns, *taken)

    def chosen_features(self, p: Params) -> tuple[str, ...]:
        return tuple(self.suggested_features(p)[:MOST_TICKED]) if p.features is None else p.features

    def other_columns(self, p: Params) -> list[str]:
        taken = self.chosen_target(p), p.trials
        return [name for name in self.source(p).columns if name not in taken]

    @cached
    def trial_columns(self, p: Params) -> list[str]:
        columns = self.source(p).columns
        return possible_trials(columns, columns[self.chosen_target(p)])

    def models(self, p: Params) -> dict[str, Any]:
        columns = [*self.trial_columns(p), *([] if p.trials is None else [p.trials])]
        counted = {f"successes out of {quoted(name)}": OutOf(name) for name in columns}
        return {model.replace("auto", "as proposed"): model for model in MODELS} | counted

    def derived(self, p: Params) -> Changes:
        model = p.model if p.trials is None else OutOf(p.trials)
        return {
            "target": self.chosen_target(p),
            "features": self.chosen_features(p),
            "model": model,
        }

    def translate(self, p: Params, changes: Changes) -> Changes:
        """A new table starts the choices afresh, and a new target gets a new proposal."""
        new = dict(changes)
        if isinstance(new.get("model"), OutOf):
            new |= {"model": "auto", "trials": new["model"].column}
        if new.keys() & {"data", "target", "model", "trials"}:
            new = {"model": "auto", "trials": None} | new
            if not isinstance(new["model"], str) or new["model"] not in MODELS:
                known = ", ".join(map(repr, MODELS))
                raise ValueError(f"model must be one of {known}, not {new['model']!r}.")
        if "data" in new:
            new = {"target": None, "features": None} | new | {"data": source_of(new["data"])}
        source = self.source(p | new)
        taken = {
            n: source.column_named(new[n]) for n in ("target", "trials") if new.get(n) is not None
        }
        if taken and p.features is not None and "features" not in new:
            new["features"] = [name for name in p.features if name not in taken.values()] or None
        if (features := new.get("features")) is not None:
            is_one = isinstance(features, str) or not isinstance(features, Iterable)
            names = map(source.column_named, [features] if is_one else features)
            new["features"] = tuple(dict.fromkeys(names))
        return new | taken

    def to_record(self, p: Params) -> Changes:
        """The notebook keeps a table's path and how to read it, and none of its rows."""
        kept = dict(p)
        if p.data and p.data.file:
            kept["data"] = {"path": p.data.file.path, "options": dict(p.data.file.options)}
        elif p.data:
            del kept["data"]  # a DataFrame, which the cell passes again
        return kept

    def from_record(self, kept: Changes) -> Changes:
        if not kept.get("data"):
            return kept
        try:
            return {**kept, "data": read(TableFile(**kept["data"]))}
        except OSError as error:
            raise ValueError(f"Your table cannot be brought back. {error}") from None

    def disabled(self, p: Params) -> list[str]:
        return ["prior_scale"] if isinstance(self.study(p), str) else []

    # The fits

    @cached
    def study(self, p: Params) -> Study | str:
        """The design and its MLE, or the reason that there is none."""
        source = self.source(p)
        target = source.columns[self.chosen_target(p)]
        features = [source.columns[name] for name in self.chosen_features(p)]
        if p.trials == target.name:
            return f"{quoted(target.name)} cannot be both the successes and the trials."
        try:
            if source.rows > 20_000:
                self.progress("Preparing the columns")
            design = prepare(target, features, p.model, p.seed, source.columns.get(p.trials))
            weights = (len(design.columns) + 1) * max(len(design.classes), 1)
            is_slow = len(design.train.y) * (weights**2 + 100) > SLOW_WORK
            fits = Fits(design, self.progress if is_slow else lambda _: None)
            return Study(fits, view_of(design), is_slow)
        except CannotFit as reason:
            return str(reason)
        finally:
            self.progress("")

    @cached
    def map(self, p: Params) -> Estimate:
        study = self.study(p)
        assert isinstance(study, Study)
        try:
            return study.fits.map(p.prior_scale)
        finally:
            self.progress("")

    def is_slow(self, p: Params) -> bool:
        study = self.study(p)
        return isinstance(study, Study) and study.is_slow

    # The picture and its words

    def plot(self, p: Params, figure: Sheet) -> None:
        study = self.study(p)
        if isinstance(study, str):
            ax = figure.panel(axis=False, xlim=(0, 1), ylim=(0, 1))
            ax.text(0.5, 0.5, "No model yet. The reason is below.", ha="center", fontsize=11)
            return
        gaps = (0.85, 0.85) if figure.narrow else (0.22, 0.3)
        left, right, side = figure.panels(1, 1, 1.05, left=0.85, gap=gaps, right=0.3)
        mle, map_ = study.fits.mle, self.map(p)
        title = "No MLE (last step)" if mle.separated else "MLE"
        left.set(title=f"✖ {title}", title_color=STYLES["mle"]["color"])
        right.set(title="◆ MAP", title_color=STYLES["map"]["color"])
        plot_fit(left, study.view, mle.for_columns, "mle", name_y_axis=True)
        plot_fit(right, study.view, map_.for_columns, "map", name_y_axis=figure.narrow)
        plot_weights(side, study.fits.design, mle, map_)

    def numbers(self, p: Params) -> dict[str, str]:
        study = self.study(p)
        if isinstance(study, str):
            return {}
        design, estimates = study.fits.design, (study.fits.mle, self.map(p))

        def both(text: Callable[[Estimate], str]) -> str:
            mle, map_ = ("none" if e.separated else text(e) for e in estimates)
            return f"MLE {mle}, MAP {map_}"

        rows = "held-out" if design.holds_out else "training"
        numbers = {f"{rows} log-likelihood": both(lambda e: fixed(e.log_likelihood, 2))}
        if design.model == "linear":
            return numbers | {"RMS error": both(lambda e: significant(e.score, 4))}
        return numbers | {"accuracy": both(lambda e: f"{e.score:.1%}")}

    def describe(self, p: Params) -> str:
        study = self.study(p)
        doubts = [remark.text for remark in self.source(p).remarks if not remark.cure]
        if isinstance(study, str):
            return " ".join([study, *self.hints(p), *doubts])
        fits, design, map_ = study.fits, study.fits.design, self.map(p)
        findings = list(fits.troubles)
        if not map_.converged:
            findings.append("The search for the MAP stopped before it converged.")
        if design.holds_out and not findings:
            findings.append(_verdict(map_.log_likelihood - fits.mle.log_likelihood))
        return " ".join([_summary(design), *findings, *self.hints(p), *design.cautions, *doubts])

    def hints(self, p: Params) -> list[str]:
        """Choices that the user may not know she has."""
        hints = []
        if p.features is None and (usable := len(self.suggested_features(p))) > MOST_TICKED:
            hints.append(
                f"Only the first {MOST_TICKED} of {usable:,} possible features are ticked."
            )
        if p.trials is None and (named := [*filter(TRIALS_NAME.fullmatch, self.trial_columns(p))]):
            hints.append(
                f"If {quoted(self.chosen_target(p))} counts successes out of {quoted(named[0])}, "
                "choose that in the model menu."
            )
        return hints


def _summary(design: Design) -> str:
    what = quoted(design.target.name)
    if design.trials:
        what += f" out of {quoted(design.trials.name)}"
    elif design.model == "logistic":
        what += f", for the probability of {quoted(design.classes[1])},"
    held_out = f"{len(design.test.y):,}" if design.holds_out else "too few to have any"
    sentence = (
        f"{design.model.title()} regression of {what} on {len(design.train.y):,} training rows, "
        f"with {held_out} held out"
    )
    if design.rows_left_out:
        sentence += f" and {count(design.rows_left_out, 'incomplete row')} left out"
    return f"{sentence}."


def _verdict(gain: float) -> str:
    """One split cannot say which fit is better in general."""
    if abs(gain) < 1:
        return "On this split, the two log-likelihoods are within 1 of each other."
    side = "above" if gain > 0 else "below"
    return f"On this split, the MAP's log-likelihood is {fixed(abs(gain), 1)} {side} the MLE's."

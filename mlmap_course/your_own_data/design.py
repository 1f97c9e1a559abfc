"""From chosen columns to the matrices of a fit: the model, the rows, the encoding and the split."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlmap_core.models.checks import Array
from mlmap_course.shared.wording import count

from . import notes
from .columns import MAX_CLASSES, Variable, most_common_first
from .suggestions import is_running_number
from .wording import quoted

TRAINING_SHARE = 0.75
MIN_ROWS = 8
MIN_GROUPS = 3  # rows of successes out of trials
MAX_WEIGHTS = 700


class CannotFit(Exception):
    """These choices give no model. The message says why."""


class Rows(NamedTuple):
    X: Array
    y: NDArray[Any]  # numbers, positions in `classes`, or successes
    trials: Array | None

    def outcomes(self) -> tuple[Array, NDArray[Any], Array | None]:
        """X, y and counts. A row of trials becomes one for its successes and one for the rest."""
        if self.trials is None:
            return self.X, self.y, None
        counts, labels = np.append(self.y, self.trials - self.y), np.repeat([1, 0], len(self.y))
        occurs = counts > 0
        return np.vstack([self.X, self.X])[occurs], labels[occurs], counts[occurs]


@dataclass(frozen=True, eq=False)
class Design:
    """All that a fit needs. X has a column for every label: the MLE leaves out the references."""

    model: str
    target: Variable
    trials: Variable | None
    features: list[Variable]
    seed: int
    classes: list[str]  # empty for linear regression
    columns: list[str]  # of X
    references: dict[str, list[str]]  # each with the columns that are compared with it
    constant: list[str]  # columns that never vary in training, and are not in X
    is_scaled: NDArray[np.bool_]  # for each column: a number, and not a 0-or-1 for a label
    mean: Array
    sd: Array
    train: Rows
    test: Rows  # the training rows again, if none can be spared
    holds_out: bool
    rows_left_out: int
    notes: list[str]  # what was done, as sentences
    cautions: list[str]  # what should be seen without asking

    @cached_property
    def terms(self) -> list[str]:
        """The names of the weights on show."""
        return [name for name in self.columns if name not in self.references]

    @cached_property
    def is_term(self) -> NDArray[np.bool_]:
        """For the intercept and each column."""
        return np.array([True, *(name not in self.references for name in self.columns)])

    @cached_property
    def comparison(self) -> Array:
        """The matrix from the intercept and a weight for each column, to the weights on show."""
        matrix = np.eye(1 + len(self.columns))
        place = {name: j for j, name in enumerate(self.columns, 1)}
        for reference, others in self.references.items():
            matrix[0, place[reference]] = 1
            matrix[[place[name] for name in others], place[reference]] = -1
        return matrix[self.is_term]


def prepare(
    target: Variable, chosen: list[Variable], model: str, seed: int, trials: Variable | None = None
) -> Design:
    """Follow the steps that `code.fit_code` writes out, or raise CannotFit."""
    least = MIN_GROUPS if trials else MIN_ROWS
    if len(target.raw) < least:
        raise CannotFit(_too_few(len(target.raw), least))
    target, cautions = _without_placeholders(target, model)
    outcome = [target, replace(trials, ignored=[0])] if trials else [target]
    features = _usable_features(outcome, chosen, cautions)
    used = [*outcome, *features]
    rows = pd.DataFrame({column.name: column.values for column in used}).dropna()
    left_out = len(target.raw) - len(rows)
    gaps = notes.missing(used, left_out) if left_out else f"All {len(rows):,} rows are complete."
    if len(rows) < least:
        raise CannotFit(f"{_too_few(len(rows), least)} {gaps}")
    y, tries = rows[target.name], rows[trials.name] if trials else None
    model, why = _choose_model(target, y, model) if tries is None else _for_trials(y, tries, model)

    has_labels, holds_out = model != "linear" and not trials, len(rows) >= MIN_ROWS
    train = test = rows.index
    if holds_out:  # Sampling within each class puts every class among the training rows.
        pool = rows.groupby(target.name) if has_labels else rows
        train = pool.sample(frac=TRAINING_SHARE, random_state=seed).index
        test = rows.index.difference(train)
    if test.empty:
        raise CannotFit("Too few rows: no class has the three that it takes to hold one out.")
    if tries is None and y[train].nunique() < 2:
        raise CannotFit(f"{quoted(target.name)} has one value in all training rows.")
    if tries is not None and not 0 < y[train].sum() < tries[train].sum():
        raise CannotFit("All the trials in the training rows have the same outcome.")
    classes = [f"not {target.name}", target.name] if trials else []
    if has_labels:
        codes, labels = pd.factorize(y, sort=True)
        y = pd.Series(codes, index=y.index)
        classes = [f"{target.name} = {k:.12g}" if target.is_numeric else k for k in labels]

    X, references, constant = _encode(rows, features, train)
    _check_size(X.shape[1] - len(references), len(classes) if model == "softmax" else 1)
    is_scaled = X.columns.isin([column.name for column in features if column.is_numeric])
    mean = np.where(is_scaled, X.loc[train].mean(), 0)
    sd = np.where(is_scaled, X.loc[train].std(), 1)
    X = (X - mean) / sd

    def part(index: pd.Index) -> Rows:
        trials = None if tries is None else tries[index].to_numpy()
        return Rows(X.loc[index].to_numpy(), y[index].to_numpy(), trials)

    labelled = [column for column in used if not column.is_numeric]
    cautions += [notes.rare_labels(rows[column.name]) for column in labelled]
    if coded := [column for column in used if column.codes]:
        cautions.append(f"{notes.codes_in(*coded)} This fit takes it as a real value.")
    if constant:
        cautions.append(f"Left out, as the same in every training row: {quoted(*constant)}.")
    if not trials:
        cautions.append(notes.counts_as_target(target))
    done = [why, gaps, *(notes.spellings(column) for column in labelled if column.respellings)]
    if references:
        done.append(
            "Each label of a feature gets a column of 0s and 1s. Its weight is shown as the "
            f"difference from the commonest label in the training rows: {quoted(*references)}. The "
            "MLE leaves that column out. The MAP keeps it, so that the prior treats all alike."
        )
    if holds_out:
        done.append(f"{len(train):,} rows train the model, and {len(test):,} are held out.")
    if is_scaled.any():
        done.append(
            "Numeric features are standardized by the mean and standard deviation (with n − 1) of "
            "the training rows alone, so their weights are per standard deviation."
        )
    if model == "linear":
        done.append(f"The prior scale τ is in standard deviations of {quoted(target.name)}.")
    return Design(
        model=model,
        target=target,
        trials=outcome[1] if trials else None,
        features=features,
        seed=seed,
        classes=classes,
        columns=list(X),
        references=references,
        constant=constant,
        is_scaled=is_scaled,
        mean=mean,
        sd=sd,
        train=part(train),
        test=part(test),
        holds_out=holds_out,
        rows_left_out=left_out,
        notes=done,
        cautions=list(filter(None, cautions)),
    )


def _too_few(rows: int, least: int) -> str:
    return f"Too few rows: {rows} can be used, and the workbench needs {least}."


def _without_placeholders(target: Variable, model: str) -> tuple[Variable, list[str]]:
    """A dash beside yes and no is no third class, unless the user asks for softmax."""
    if not target.as_two_labels or model == "softmax":
        return target, []
    rows = count(sum(map(target.rows_with, target.codes)), "row")
    return target.as_two_labels, [
        f"In {quoted(target.name)}, {quoted(*target.codes)} was taken as missing in {rows}. To "
        "keep it as a class, choose softmax."
    ]


def _choose_model(target: Variable, values: pd.Series, asked: str) -> tuple[str, str]:
    """The model for these values of the target, and a sentence on why."""
    name, distinct = quoted(target.name), values.nunique()
    if distinct < 2:
        raise CannotFit(f"{name} has one value in all usable rows, so there is nothing to predict.")
    if distinct == 2:
        proposal, reason = "logistic", "has two values"
    elif not target.is_numeric:
        proposal, reason = "softmax", f"has {distinct} labels"
    elif target.is_whole and distinct <= 5 and len(values) >= 4 * distinct:
        proposal, reason = "softmax", f"has only {distinct} whole values, which may be codes"
    else:
        proposal, reason = "linear", "is a number"
    model = proposal if asked == "auto" else asked

    if target.flaw and (target.is_numeric or target.is_id or target.stray_word is not None):
        raise CannotFit(f"{name} {target.flaw}. Choose another target.")
    if model == "linear" and not target.is_numeric:
        raise CannotFit(f"Linear regression predicts a number, but {name} holds labels.")
    if model == "logistic" and distinct > 2:
        raise CannotFit(f"Logistic regression needs two classes, but {name} has {distinct:,}.")
    if model == "softmax" and distinct > MAX_CLASSES:
        raise CannotFit(
            f"{name} has {distinct:,} classes, too many to show: the limit is {MAX_CLASSES}. "
            "Merge the rare ones, or choose another target."
        )
    choice = "" if model == proposal else f" You chose {model} regression."
    return model, f"{name} {reason}, which suggests {proposal} regression.{choice}"


def _for_trials(successes: pd.Series, trials: pd.Series, asked: str) -> tuple[str, str]:
    reading = f"{quoted(successes.name)} counts successes out of {quoted(trials.name)}"
    if asked not in ("auto", "logistic"):
        raise CannotFit(f"If {reading}, the model is logistic regression, not {asked}.")
    if not successes.dtype == trials.dtype == float:
        raise CannotFit(f"If {reading}, both columns must hold numbers.")
    is_sound = (successes % 1 == 0) & (trials % 1 == 0) & successes.between(0, trials)
    if not is_sound.all():
        row = is_sound.idxmin()
        raise CannotFit(
            f"If {reading}, both must be whole numbers, the first from 0 to the second. Row "
            f"{row + 1:,} of the data has {successes[row]:g} out of {trials[row]:g}."
        )
    return "logistic", f"{reading}. The trials are taken to be independent, within a row too."


def _usable_features(
    outcome: list[Variable], chosen: list[Variable], cautions: list[str]
) -> list[Variable]:
    """Adds to the cautions."""
    features, roles = [], ["is the target", "counts the trials"]
    taken = {column.name: role for column, role in zip(outcome, roles, strict=False)}
    for column in chosen:
        if reason := taken.get(column.name, column.flaw):
            cautions.append(f"{quoted(column.name)} is not used as a feature, because it {reason}.")
        else:
            features.append(column)
    if not features:
        raise CannotFit(" ".join([*cautions, "Choose a feature to predict from."]))
    cautions += map(notes.running_number, filter(is_running_number, features))
    return features


def _encode(
    rows: pd.DataFrame, features: list[Variable], train: pd.Index
) -> tuple[pd.DataFrame, dict[str, list[str]], list[str]]:
    """X with a 0-or-1 column for each label, the references, and the columns that were dropped."""
    labelled = [column.name for column in features if not column.is_numeric]
    X = rows[[column.name for column in features]]
    X = pd.get_dummies(X, columns=labelled, prefix_sep=" = ", dtype=float)
    if X.columns.has_duplicates:
        clash = X.columns[X.columns.duplicated()][0]
        raise CannotFit(f"{quoted(clash)} names both a column and a category. Rename the column.")
    constant = [name for name in X if X[name][train].nunique() < 2]
    references = {}
    for name in labelled:
        commonest, *others = (f"{name} = {label}" for label in most_common_first(rows[name][train]))
        if others:
            references[commonest] = others
    return X.drop(columns=constant), references, constant


def _check_size(terms: int, rows_of_weights: int) -> None:
    if not terms:
        raise CannotFit("No feature varies among the training rows. Choose other features.")
    if (weights := (terms + 1) * rows_of_weights) > MAX_WEIGHTS:
        raise CannotFit(
            f"This model would have {weights:,} weights, and the limit is {MAX_WEIGHTS}. "
            "Choose fewer features."
        )

"""From chosen columns to the matrices of a fit: the model, the rows, the encoding and the split."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...models.checks import Array
from .columns import MAX_CLASSES, Variable, counted, most_common_first, quoted

MODELS = ("auto", "linear", "logistic", "softmax")
TRAINING_SHARE = 0.75
MIN_ROWS = 8
MAX_WEIGHTS = 700


class CannotFit(Exception):
    """These choices give no model. The message says why, and what to try."""


@dataclass(frozen=True, eq=False)
class Design:
    """All that a fit needs. `y` holds numbers, or positions in `classes`."""

    model: str
    target: Variable
    features: list[Variable]
    seed: int
    classes: list[str]  # empty for linear regression
    terms: list[str]  # the names of the columns of X
    dropped_terms: list[str]  # reference categories, and terms that never vary in training
    is_scaled: Array  # for each term: a number, and not a 0-or-1 for a category
    mean: Array
    sd: Array
    X_train: Array
    y_train: NDArray[Any]
    X_test: Array
    y_test: NDArray[Any]
    rows_left_out: int
    notes: list[str]  # what was done, as sentences
    cautions: list[str]  # choices that were not followed


def choose_model(target: Variable, values: pd.Series, asked: str) -> tuple[str, str]:
    """The model for these values of the target, and a sentence on why."""
    name, count = quoted(target.name), values.nunique()
    if count < 2:
        raise CannotFit(f"{name} has one value in all usable rows, so there is nothing to predict.")
    is_code = target.is_whole and count <= 5 and len(values) >= 4 * count
    if count == 2:
        proposal, reason = "logistic", "has two values"
    elif not target.is_numeric:
        proposal, reason = "softmax", f"has {count} labels"
    elif is_code:
        proposal, reason = "softmax", f"has only {count} whole values, which may be codes"
    else:
        proposal, reason = "linear", "is a number"
    model = proposal if asked == "auto" else asked

    if target.flaw and (target.is_numeric or target.is_id or target.stray_word is not None):
        raise CannotFit(f"{name} {target.flaw}. Choose another target.")
    if model == "linear" and not target.is_numeric:
        raise CannotFit(f"Linear regression predicts a number, but {name} holds labels.")
    if model == "logistic" and count > 2:
        raise CannotFit(f"Logistic regression needs two classes, but {name} has {count:,} values.")
    if model == "softmax" and count > MAX_CLASSES:
        raise CannotFit(
            f"{name} has {count:,} classes, too many to show: the limit is {MAX_CLASSES}. "
            "Merge the rare ones, or choose another target."
        )
    choice = "" if model == proposal else f" You chose {model} regression."
    return model, f"{name} {reason}, which suggests {proposal} regression.{choice}"


def prepare(target: Variable, chosen: list[Variable], model: str, seed: int) -> Design:
    """Follow the steps that `code.fit_code` writes out, or raise CannotFit."""
    if len(target.raw) < MIN_ROWS:
        raise CannotFit(_too_few(len(target.raw)))
    features, cautions = _usable_features(target, chosen)
    used = [target, *features]
    rows = pd.DataFrame({column.name: column.values for column in used}).dropna()
    left_out = len(target.raw) - len(rows)
    missing = _missing_note(used, left_out)
    if len(rows) < MIN_ROWS:
        raise CannotFit(f"{_too_few(len(rows))} {missing}")
    y = rows[target.name]
    model, why = choose_model(target, y, model)

    # Sampling within each class puts every class among the training rows.
    pool = rows if model == "linear" else rows.groupby(target.name)
    train = pool.sample(frac=TRAINING_SHARE, random_state=seed).index
    test = rows.index.difference(train)
    if test.empty:
        raise CannotFit("Too few rows: no class has the three that it takes to hold one out.")
    if y[train].nunique() < 2:
        raise CannotFit(f"{quoted(target.name)} has one value in all training rows.")
    classes = []
    if model != "linear":
        codes, labels = pd.factorize(y, sort=True)
        y = pd.Series(codes, index=y.index)
        classes = [f"{target.name} = {k:.12g}" if target.is_numeric else k for k in labels]

    labelled = [c for c in used if not c.is_numeric]
    cautions += filter(None, (_rare_label_caution(rows[c.name]) for c in labelled))
    X, references, encoding_notes = _encode(rows, features)
    constant = [term for term in X if term not in references and X[term][train].nunique() < 2]
    if constant:
        cautions.append(f"Left out, as the same in every training row: {quoted(*constant)}.")
    X = X.drop(columns=references + constant)
    _check_size(X.shape[1], len(classes) if model == "softmax" else 1)

    is_scaled = X.columns.isin([column.name for column in features if column.is_numeric])
    mean = np.where(is_scaled, X.loc[train].mean(), 0)
    sd = np.where(is_scaled, X.loc[train].std(), 1)
    X = (X - mean) / sd
    notes = [
        why,
        missing or f"All {len(rows):,} rows are complete.",
        *(_spelling_note(c) for c in labelled if c.respellings),
        *encoding_notes,
        f"{len(train):,} rows train the model, and {len(test):,} are held out at random.",
    ]
    if is_scaled.any():
        notes.append(
            "Numeric features are standardized by the mean and standard deviation of the training "
            "rows alone, so each weight is the effect of one standard deviation."
        )
    if model == "linear":
        notes.append(f"The prior scale τ is in standard deviations of {quoted(target.name)}.")
    return Design(
        model=model,
        target=target,
        features=features,
        seed=seed,
        classes=classes,
        terms=list(X),
        dropped_terms=references + constant,
        is_scaled=is_scaled,
        mean=mean,
        sd=sd,
        X_train=X.loc[train].to_numpy(),
        y_train=y[train].to_numpy(),
        X_test=X.loc[test].to_numpy(),
        y_test=y[test].to_numpy(),
        rows_left_out=left_out,
        notes=notes,
        cautions=cautions,
    )


def _too_few(rows: int) -> str:
    return f"Too few rows: {rows} can be used, and it takes {MIN_ROWS} to both fit and test."


def _usable_features(target: Variable, chosen: list[Variable]) -> tuple[list[Variable], list[str]]:
    cautions = [
        f"{quoted(column.name)} is not used as a feature, because it "
        f"{'is the target' if column is target else column.flaw}."
        for column in chosen
        if column is target or column.flaw
    ]
    features = [column for column in chosen if column is not target and not column.flaw]
    if not features:
        raise CannotFit(" ".join([*cautions, "Choose a feature to predict from."]))
    return features, cautions


def _missing_note(used: list[Variable], left_out: int) -> str:
    gaps = [f"{gap:,} in {quoted(c.name)}" for c in used if (gap := c.values.isna().sum())]
    kind = "missing or infinite" if any(c.is_numeric and c.blanks for c in used) else "missing"
    sentence = f"{counted(left_out, 'row')} left out for a {kind} value: {', '.join(gaps)}."
    return sentence if left_out else ""


def _spelling_note(column: Variable) -> str:
    merged = [
        f"{quoted(*(old for old, new in column.respellings.items() if new == label))} as "
        f"{quoted(label)}"
        for label in dict.fromkeys(column.respellings.values())
    ]
    return f"In {quoted(column.name)}, case and spacing are ignored, counting {'; '.join(merged)}."


def _rare_label_caution(labels: pd.Series) -> str:
    """A slip such as “Yse” becomes a class or a category of its own, and often separates."""
    counts = labels.value_counts(sort=False)
    rare = counts.index[counts == 1]
    if rare.empty:
        return ""
    return (
        f"In {quoted(labels.name)}, {quoted(*rare)} {'occurs' if len(rare) == 1 else 'occur'} "
        "only once. Correct any misspelling, or merge rare labels."
    )


def _encode(
    rows: pd.DataFrame, features: list[Variable]
) -> tuple[pd.DataFrame, list[str], list[str]]:
    """A 0-or-1 column for each category, the names of the reference ones, and notes."""
    categorical = [column.name for column in features if not column.is_numeric]
    X = rows[[column.name for column in features]]
    X = pd.get_dummies(X, columns=categorical, prefix_sep=" = ", dtype=float)
    if X.columns.has_duplicates:
        clash = X.columns[X.columns.duplicated()][0]
        raise CannotFit(f"{quoted(clash)} names both a column and a category. Rename the column.")
    commonest = {name: most_common_first(rows[name])[0] for name in categorical}
    notes = [
        f"{quoted(name)} holds labels. Each gets a column of 0s and 1s, except the most common, "
        f"{quoted(label)}, which the others are compared with."
        for name, label in commonest.items()
    ]
    return X, [f"{name} = {label}" for name, label in commonest.items()], notes


def _check_size(terms: int, rows_of_weights: int) -> None:
    if not terms:
        raise CannotFit("No feature varies among the training rows. Choose other features.")
    if (weights := (terms + 1) * rows_of_weights) > MAX_WEIGHTS:
        raise CannotFit(
            f"This model would have {weights:,} weights, and the limit is {MAX_WEIGHTS}. "
            "Choose fewer features."
        )

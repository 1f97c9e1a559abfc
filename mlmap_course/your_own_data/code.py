"""Write out a workbench's fit as a cell that stands on its own.

The work is in a function, so that the cell takes no name that a lesson uses.
"""

import textwrap

from .design import TRAINING_SHARE, Design
from .fits import Fits
from .source import UNNAMED, Source
from .wording import literal

AGAINST_REFERENCES = '''\
def my_weights(model):
    """The MAP has a weight for every label. Compare each with a reference, as the MLE does."""
    references = {references}
    terms = ["(intercept)", *model.feature_names_in_]
    change = pd.DataFrame(np.eye(len(terms)), terms, terms)
    for reference, others in references.items():
        change.loc["(intercept)", reference] = 1
        change.loc[others, reference] = -1
    table = model.summary()
    change = np.kron(np.eye(len(table) // len(terms)), change)  # once for each class
    table["estimate"] = change @ table["estimate"]
    table["stderr"] = np.sqrt(np.diag(change @ model.covariance_ @ change.T))
    table["lower"] = table["estimate"] - 1.96 * table["stderr"]
    table["upper"] = table["estimate"] + 1.96 * table["stderr"]
    return table[~table.index.get_level_values("term").isin(references)]'''


def fit_code(source: Source, fits: Fits, prior_scale: float) -> str:
    design = fits.design
    steps = [_cleaning(design), _splitting(design), _fitting(fits)]
    body = textwrap.indent("\n\n".join("\n".join(step) for step in steps), "    ")
    seed = f", random_state={design.seed}" * design.holds_out
    blocks = [
        "import numpy as np\nimport pandas as pd\n\nimport mlmap_core as mm",
        f"def fit_my_table(rows, prior_scale={prior_scale!r}{seed}):\n{body}",
    ]
    if design.references:
        blocks.append(AGAINST_REFERENCES.format(references=literal(design.references)))
    return "\n\n\n".join([*blocks, "\n".join(_showing(source, design))])


def _cleaning(design: Design) -> list[str]:
    outcome = {"target": design.target} | ({"trials": design.trials} if design.trials else {})
    lines = [
        *(f"{role} = {literal(column.name)}" for role, column in outcome.items()),
        f"features = {literal([column.name for column in design.features])}",
        f"rows = rows[[{', '.join(outcome)}, *features]].dropna().reset_index(drop=True)",
    ]
    for column in [*outcome.values(), *design.features]:
        cells = f"rows[{literal(column.name)}]"
        if not column.is_plain:
            kind = "astype(float)" if column.is_numeric else "astype(object).map(str)"
            lines.append(f"{cells} = {cells}.{kind}")
        if column.blanks:
            lines.append(f"rows = rows[~{cells}.isin({literal(column.blanks)})].copy()")
        if not column.is_numeric and column.respellings:
            lines.append(f"{cells} = {cells}.replace({literal(column.respellings)})")
    return lines


def _splitting(design: Design) -> list[str]:
    numeric = [column.name for column in design.features if column.is_numeric]
    X, y = "rows[features]", "rows[target]"
    if len(numeric) < len(design.features):
        X = f'pd.get_dummies({X}, prefix_sep=" = ", dtype=float)'
    has_labels = design.classes and not design.trials
    if has_labels and design.target.is_numeric and not design.target.is_whole:
        y += '.rank(method="dense")'
    lines = [f"X, y = {X}, {y}"]
    if design.constant:
        lines.append(f"X = X.drop(columns={literal(design.constant)})")
    if design.holds_out:
        pool = "rows.groupby(target)" if has_labels else "rows"
        lines += [
            f"train = {pool}.sample(frac={TRAINING_SHARE}, random_state=random_state).index",
            "test = rows.index.difference(train)",
        ]
    else:
        lines.append("train = test = rows.index  # too few to hold any out")
    if design.is_scaled.all():
        lines.append("X = (X - X.loc[train].mean()) / X.loc[train].std()")
    elif design.is_scaled.any():
        lines += [
            f"numbers = X[{literal([name for name in design.columns if name in numeric])}]",
            "X[numbers.columns] = (numbers - numbers.loc[train].mean()) / numbers.loc[train].std()",
        ]
    if design.trials:
        lines += [
            "# Each row comes twice: as its failures, with label 0, and as its successes.",
            "counts = pd.concat({0: rows[trials] - y, 1: y}).swaplevel()",
            "X = pd.concat({0: X, 1: X}).swaplevel()",
            "y = pd.Series(counts.index.get_level_values(1), counts.index)",
        ]
    return lines


def _fitting(fits: Fits) -> list[str]:
    design = fits.design
    scale = "prior_scale" + " * y[train].std()" * (design.model == "linear")
    X = f"X.drop(columns={literal(list(design.references))})" if design.references else "X"
    mle = (
        "# There is no MLE on these training rows."
        if fits.mle.separated
        else f'("MLE", None, {X}),'
    )
    noise = ", noise_sd=y[train].std()" if fits.is_exact else ""
    weights = ", counts[train]" if design.trials else ""
    return [
        "models, scores = {}, {}",
        "for name, prior, Z in [",
        f"    {mle}",
        f'    ("MAP", mm.GaussianPrior({scale}), X),',
        "]:",
        f"    model = mm.{design.model.title()}Regression(prior{noise})",
        f"    models[name] = model.fit(Z.loc[train], y[train]{weights})",
        *(f"    {line}" for line in _scoring(design)),
        "return models, pd.DataFrame(scores)",
    ]


def _scoring(design: Design) -> list[str]:
    if design.model == "linear":
        return [
            "errors, sd = y[test] - model.predict(Z.loc[test]), model.noise_sd_",
            "log_p = -0.5 * np.log(2 * np.pi * sd**2) - errors**2 / (2 * sd**2)",
            "error = np.sqrt(np.mean(errors**2))",
            'scores[name] = {"log-likelihood": log_p.sum(), "RMS error": error}',
        ]
    weights, total = (
        (", counts[test]", "log_p @ counts[test]") if design.trials else ("", "log_p.sum()")
    )
    return [
        "is_own_class = y[test].to_numpy()[:, None] == model.classes_",
        "log_p = np.log(model.predict_proba(Z.loc[test])[is_own_class])",
        f"accuracy = model.score(Z.loc[test], y[test]{weights})",
        f'scores[name] = {{"log-likelihood": {total}, "accuracy": accuracy}}',
    ]


def _showing(source: Source, design: Design) -> list[str]:
    lines = [
        f"my_models, my_scores = fit_my_table({source.code})",
        f"print(my_scores)  # on the {'held-out' if design.holds_out else 'training'} rows",
    ]
    if not source.file and source.name == UNNAMED:
        lines.insert(0, f"# Put your DataFrame in the place of {UNNAMED}.")
    if design.classes:
        whose = literal(design.classes[1]) if design.model == "logistic" else "each class"
        lines.append(f"# The weights are log-odds of {whose} against {literal(design.classes[0])}.")
    plain = 'my_models["MAP"].summary(interval=0.95)'
    return [*lines, 'my_weights(my_models["MAP"])' if design.references else plain]

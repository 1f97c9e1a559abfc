"""Write out a workbench's fit as a cell that stands on its own."""

from collections.abc import Iterable

from .columns import literal
from .design import TRAINING_SHARE, Design
from .fits import Fits


def fit_code(table_code: str, fits: Fits, prior_scale: float) -> str:
    design = fits.design
    imports = ["import numpy as np", "import pandas as pd", "import mlmap_core as mm"]
    if design.model == "linear":
        imports.insert(2, "from scipy.stats import norm")
    blocks = [imports, _cleaning(table_code, design), _splitting(design), _fit(fits, prior_scale)]
    return "\n\n".join("\n".join(block) for block in blocks)


def _list(values: Iterable[str]) -> str:
    return f"[{', '.join(map(literal, values))}]"


def _cleaning(table_code: str, design: Design) -> list[str]:
    used = [design.target, *design.features]
    lines = [
        f"rows = {table_code}",
        f"target = {literal(design.target.name)}",
        f"features = {_list(column.name for column in design.features)}",
        "rows = rows[[target, *features]].dropna().reset_index(drop=True)",
    ]
    for column in used:
        cells = f"rows[{literal(column.name)}]"
        if not column.is_plain:
            kind = "astype(float)" if column.is_numeric else "astype(object).map(str)"
            lines.append(f"{cells} = {cells}.{kind}")
        if column.blanks:
            unusable = "[np.inf, -np.inf]" if column.is_numeric else _list(column.blanks)
            lines.append(f"rows = rows[~{cells}.isin({unusable})].copy()")
        if not column.is_numeric and column.respellings:
            pairs = (f"{literal(old)}: {literal(new)}" for old, new in column.respellings.items())
            lines.append(f"{cells} = {cells}.replace({{{', '.join(pairs)}}})")
    return lines


def _splitting(design: Design) -> list[str]:
    numeric = [column.name for column in design.features if column.is_numeric]
    X, y = "rows[features]", "rows[target]"
    if len(numeric) < len(design.features):
        X = f'pd.get_dummies({X}, prefix_sep=" = ", dtype=float)'
    if design.classes and design.target.is_numeric and not design.target.is_whole:
        y += '.rank(method="dense")'
    pool = "rows.groupby(target)" if design.classes else "rows"
    lines = [f"X, y = {X}, {y}"]
    if design.dropped_terms:
        lines.append(f"X = X.drop(columns={_list(design.dropped_terms)})")
    lines += [
        f"train = {pool}.sample(frac={TRAINING_SHARE}, random_state={design.seed}).index",
        "test = rows.index.difference(train)",
    ]
    if design.is_scaled.all():
        lines.append("X = (X - X.loc[train].mean()) / X.loc[train].std()")
    elif design.is_scaled.any():
        lines += [
            f"numbers = X[{_list(term for term in design.terms if term in numeric)}]",
            "X[numbers.columns] = (numbers - numbers.loc[train].mean()) / numbers.loc[train].std()",
        ]
    return lines


def _fit(fits: Fits, prior_scale: float) -> list[str]:
    model, scale = fits.design.model, f"{prior_scale!r}"
    noise = ", noise_sd=y[train].std()" if fits.is_exact else ""
    if model == "linear":
        scale += " * y[train].std()"
        scoring = [
            "    errors = y[test] - model.predict(X.loc[test])",
            "    log_likelihood = norm.logpdf(errors, scale=model.noise_sd_).sum()",
            "    error = np.sqrt(np.mean(errors**2))",
            '    print(f"{name}: held-out ℓ {log_likelihood:.2f}, RMS error {error:.4g}")',
        ]
    else:
        scoring = [
            "    is_own_class = y[test].to_numpy()[:, None] == model.classes_",
            "    log_likelihood = np.log(model.predict_proba(X.loc[test])[is_own_class]).sum()",
            "    accuracy = model.score(X.loc[test], y[test])",
            '    print(f"{name}: held-out ℓ {log_likelihood:.2f}, accuracy {accuracy:.1%}")',
        ]
    prior = f'("MAP", mm.GaussianPrior({scale}))'
    priors = (
        f"[{prior}]:  # there is no MLE" if fits.mle.separated else f'[("MLE", None), {prior}]:'
    )
    return [
        f"for name, prior in {priors}",
        f"    model = mm.{model.title()}Regression(prior{noise}).fit(X.loc[train], y[train])",
        *scoring,
        "model.summary()",
    ]

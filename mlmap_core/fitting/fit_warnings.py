"""The warnings of a fit that has no single finite answer, and their wording."""

from collections.abc import Sequence

from mlmap_core.models.optimizers import IRLS, SGD, GradientDescent, Newton, Optimizer, Path


class SeparationWarning(UserWarning):
    """A hyperplane separates the classes, so no finite MLE exists."""


class CollinearityWarning(UserWarning):
    """Some columns are constant or repeat others, so many weights fit equally well."""


def separation_message(runaway: Sequence[str]) -> str:
    culprits = f" Not bounded by the data: {listed(runaway)}." if runaway else ""
    return (
        "The classes are separated, so no finite MLE exists: the likelihood keeps rising as "
        f"the weights grow, and those returned are only where the optimizer stopped.{culprits} "
        "A prior gives a finite answer: pass prior=GaussianPrior(scale)."
    )


def collinearity_message(constant: Sequence[str], collinear: Sequence[str]) -> str:
    causes = []
    if constant:
        causes.append(f"{listed(constant)} {'is' if len(constant) == 1 else 'are'} constant")
    if collinear:
        causes.append(f"{listed(collinear)} are collinear (one follows from the others)")
    return (
        f"The weights are not unique, because {', and '.join(causes)}. Of those that fit equally "
        "well, the smallest were taken. Drop the redundant columns, or pass "
        "prior=GaussianPrior(scale)."
    )


def lasso_tie_message(collinear: Sequence[str]) -> str:
    return (
        f"The lasso's weights may not be unique, because {listed(collinear)} are collinear. "
        "Drop the redundant columns, or pass prior=GaussianPrior(scale)."
    )


def counts_message(total: float) -> str:
    return (
        f"sample_weight counts equal rows, and it sums to {total:g}, so the fit has too few points "
        "to say how sure it is. If the weights are shares, multiply them by the number of points."
    )


def convergence_message(optimizer: Optimizer, path: Path) -> str:
    name, steps = type(optimizer).__name__, len(path.losses) - 1
    if path.stop_reason == "diverged":
        if isinstance(optimizer, Newton | IRLS):
            advice = "Newton(damped=True) shortens the steps that overshoot."
        else:
            advice = "Lower learning_rate, or standardize the features."
        return f"{name} did not converge: it diverged, and stopped at step {steps}. {advice}"
    if isinstance(optimizer, SGD):
        advice = "Its noise keeps it from settling; Newton() finds the optimum itself."
    elif isinstance(optimizer, GradientDescent):
        advice = "Raise max_steps or learning_rate, standardize the features, or use Newton()."
    else:
        advice = "Raise max_steps, or look for extreme values in the features."
    return f"{name} did not converge within max_steps={steps}. {advice}"


def listed(names: Sequence[str], at_most: int = 20) -> str:
    shown = ", ".join(f"'{name}'" for name in names[:at_most])
    return shown if len(names) <= at_most else f"{shown} and {len(names) - at_most} more"

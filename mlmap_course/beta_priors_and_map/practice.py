"""Questions and exercises of the lesson on Beta priors and MAP."""

import numpy as np

from mlmap_core.practice import ChoiceQuestion, Exercise, NumberQuestion, Option

QUESTIONS = [
    ChoiceQuestion(
        name="raise_both",
        prompt=r"Start from $\mathrm{Beta}(5, 5)$ and raise both $\alpha$ and $\beta$ to 50. "
        "What happens to the density?",
        options=[
            Option(
                r"Nothing, since $\alpha / \beta$ is the same",
                r"The ratio fixes the mean. The sum $\alpha + \beta$ fixes how closely the "
                "density gathers around it.",
            ),
            Option(
                r"It moves towards $\mu = 1$",
                r"Raising $\alpha$ alone would do that. Raising $\beta$ pushes back just as hard.",
            ),
            Option(
                "It gets narrower, and its peak rises far above 1",
                "The area stays 1, so a narrower curve must be taller. This one peaks at 7.96.",
                correct=True,
            ),
            Option(
                "It gets narrower, and its peak approaches 1",
                "A probability cannot exceed 1, but a density can. Only areas under it are "
                "probabilities.",
            ),
        ],
        explorer="beta_prior",
        params={"alpha": 50, "beta": 50},
    ),
    NumberQuestion(
        name="six_heads_four_tails",
        prompt=r"You see 6 heads and 4 tails, and your prior was $\mathrm{Beta}(10, 1)$. What is "
        r"the MAP estimate of $\mu$?",
        answer=15 / 19,
        explanation="The prior adds 9 imaginary heads and no tails, so the MAP is "
        r"$(6 + 9)/(10 + 9) = 15/19$.",
        mistakes={
            6 / 10: "That is the MLE, which leaves the prior out.",
            16 / 21: r"That is the posterior mean, which adds $\alpha$ and $\beta$. The mode adds "
            r"$\alpha - 1$ and $\beta - 1$.",
            6 / 19: r"That is for $\mathrm{Beta}(1, 10)$. The first number, $\alpha$, goes with "
            "the heads.",
            15 / 10: "The imaginary heads are tosses too: add them to the denominator.",
            15 / 21: r"Subtract 1 from both $\alpha$ and $\beta$ in the denominator too.",
        },
        explorer="mle_vs_map",
        preset="Prior favours heads",
    ),
    ChoiceQuestion(
        name="flat_prior",
        prompt=r"With 6 heads, 4 tails and the flat prior $\mathrm{Beta}(1, 1)$, which of the "
        "MLE, the MAP and the posterior mean are equal?",
        options=[
            Option(
                "All three",
                r"The posterior $\mathrm{Beta}(7, 5)$ has a longer tail towards 0. That draws "
                "its mean, $7/12$, below its peak.",
            ),
            Option(
                "Only the MLE and the MAP",
                "A flat prior leaves the peak of the likelihood where it is, at $6/10$. The mean "
                "is the balance point, $7/12$.",
                correct=True,
            ),
            Option(
                "Only the MAP and the posterior mean",
                "Both come from the posterior, but one is its highest point and the other its "
                "balance point. This posterior is not symmetric.",
            ),
            Option(
                "No two of them",
                "Multiplying the likelihood by a constant cannot move its peak, so the MAP is "
                "where the MLE is.",
            ),
        ],
        explorer="mle_vs_map",
        preset="Flat prior",
    ),
    ChoiceQuestion(
        name="another_parameter",
        prompt=r"From 6 heads and 4 tails, your MLE of $\mu$ is 0.6. A friend finds the MLE of "
        r"$q = \mu^2$ from the same tosses, and takes its square root. What does she get?",
        options=[
            Option(
                "Exactly 0.6, the same coin as yours",
                "Each coin gives the tosses the same probability, whatever we call it. So the "
                "same coin is the most likely, and her MLE is $q = 0.36$. No prior is involved.",
                correct=True,
            ),
            Option(
                "More than 0.6: flat in $q$ favours heads",
                r"A prior that is flat in $q$ does favour a large $\mu$. But the MLE does not use "
                "a prior, flat or otherwise. It only compares probabilities of the tosses.",
            ),
            Option(
                "Less than 0.6: squaring shrinks it",
                "Her estimate of $q$ is smaller, at 0.36. But the square root undoes the squaring.",
            ),
        ],
    ),
    ChoiceQuestion(
        name="lopsided_coin",
        prompt=r"A coin really has $\mu = 0.95$. You toss it 10 times. Which is closer on average: "
        r"the MLE, or the MAP with a $\mathrm{Beta}(5, 5)$ prior?",
        options=[
            Option(
                "The MLE, because the prior pulls the wrong way",
                "Its mean squared error is 0.0048, against 0.041. Even ten heads give a MAP of "
                "only $14/18$, which is 0.78.",
                correct=True,
            ),
            Option(
                "The MAP, because it uses more information",
                "A prior is information only if it is roughly right. This one says that a bias of "
                "0.95 is very unlikely.",
            ),
            Option(
                "The MAP, because it varies less between experiments",
                "It does vary less, but it varies around 0.75, which is 0.2 below the truth.",
            ),
            Option(
                "They are about equal, because ten tosses outweigh the prior",
                "The prior is worth 8 imaginary tosses, nearly as many as the real ones.",
            ),
        ],
        explorer="prior_risk",
        preset="The prior is wrong",
    ),
    ChoiceQuestion(
        name="impossible_threes",
        prompt="We fit a coin to each of the 64 pixels of ten handwritten 3s, by the MLE. To how "
        "many of 173 other 3s will that model give a probability of exactly zero?",
        options=[
            Option(
                "Not a single one",
                "They are all 3s, but a pixel that was off in all ten images has an MLE of 0, "
                "and any image that has it on is impossible.",
            ),
            Option(
                "A few badly written ones",
                "An image need not look odd. The other 63 pixels can fit perfectly, and one "
                "factor of zero still makes the product zero.",
            ),
            Option(
                "Several dozen, or more",
                "For our ten images it is 140 of the 173. Many pixels were the same in all ten, "
                "and a new 3 has to agree with every one of those.",
                correct=True,
            ),
        ],
    ),
]


def coin_map(heads: int, tails: int, alpha: float, beta: float) -> float:
    """The mode of the posterior. Raises ValueError if there is no single mode."""
    new_alpha, new_beta = heads + alpha, tails + beta
    if (new_alpha < 1 and new_beta < 1) or new_alpha == new_beta == 1:
        raise ValueError("The posterior is U-shaped or flat, so its mode is not unique.")
    if new_alpha < 1:  # infinite at 0
        return 0.0
    if new_beta < 1:  # infinite at 1
        return 1.0
    return (new_alpha - 1) / (new_alpha + new_beta - 2)


def pin_prior() -> tuple[float, float]:
    """A prior with its mode at 0.7 and about 95% of its area between 0.5 and 0.85."""
    imaginary_tosses = 24  # found by trying: more of them make the prior narrower
    return 0.7 * imaginary_tosses + 1, 0.3 * imaginary_tosses + 1


def _beta_area(alpha: float, beta: float, low: float, high: float) -> float:
    """By thin strips, since the site checks exercises with NumPy alone."""
    mu = (np.arange(20_000) + 0.5) / 20_000
    logs = (alpha - 1) * np.log(mu) + (beta - 1) * np.log(1 - mu)
    heights = np.exp(logs - logs.max())
    return heights[(low < mu) & (mu < high)].sum() / heights.sum()


def _judge_pin_prior(result: tuple[float, float]) -> str | None:
    alpha, beta = result
    if min(alpha, beta) <= 1:
        return r"A peak inside the interval needs both $\alpha$ and $\beta$ above 1."
    mode, mean = (alpha - 1) / (alpha + beta - 2), alpha / (alpha + beta)
    if abs(mode - 0.7) > 0.005:
        if abs(mode - 0.3) <= 0.02:
            return r"Your mode is near 0.3. It is $\alpha$ that moves the prior towards 1."
        if abs(mean - 0.7) <= 0.005:
            return f"Your mean is 0.7, but the belief is about the mode. Yours is {mode:.3f}."
        return f"Your mode is {mode:.3f}, not 0.7."
    area = _beta_area(alpha, beta, 0.5, 0.85)
    if not 0.93 <= area <= 0.97:
        advice = "more" if area < 0.93 else "fewer"
        return (
            f"The mode is right, but {area:.1%} of the area lies between 0.5 and 0.85. "
            f"Use {advice} imaginary tosses."
        )
    return None


def _bare_formula(heads: int, tails: int, alpha: float, beta: float) -> float:
    return (heads + alpha - 1) / (heads + tails + alpha + beta - 2)


EXERCISES = [
    Exercise(
        solution=coin_map,
        forbidden=["mlmap_core.bernoulli_map", "mlmap_core.Beta", "mlmap_core.models.categorical"],
        cases=[
            (6, 4, 2, 5),
            (6, 4, 1, 10),
            (4, 0, 2, 2),
            (4, 0, 1, 1),
            (2, 1, 0.5, 0.5),
            (0, 3, 0.5, 0.5),
            (3, 0, 0.5, 0.5),
            (0, 0, 0.5, 1.2),
            (0, 0, 0.5, 0.5),
            (0, 0, 1, 1),
            (0, 0, 3, 2),
            (0, 3, 1, 1),
            (1, 0, 0.5, 0.5),
            (0, 0, 1.2, 0.5),
            (0, 0, 1, 0.5),
            (0, 0, 0.5, 1),
            (0, 0, 0.3, 0.8),
        ],
        hints=[
            r"Work with the posterior's two numbers, $\alpha' = N_1 + \alpha$ and "
            r"$\beta' = N_0 + \beta$.",
            r"Deal with the special cases first: both below 1, both equal to 1, only $\alpha'$ "
            r"below 1, only $\beta'$ below 1. What remains is "
            r"$(\alpha' - 1)/(\alpha' + \beta' - 2)$.",
        ],
        mistakes={
            lambda heads, tails, alpha, beta: (heads + alpha) / (heads + tails + alpha + beta): (
                r"That is the posterior mean. The mode adds $\alpha - 1$ heads and $\beta - 1$ "
                "tails."
            ),
            lambda heads, tails, alpha, beta: (
                (heads + alpha) / (heads + tails + alpha + beta - 2)
            ): (r"The numerator is missing a $-1$: the prior adds $\alpha - 1$ heads."),
            lambda heads, tails, alpha, beta: (
                (heads + alpha - 1) / (heads + tails + alpha + beta - 1)
            ): r"The denominator is missing a $-1$: one comes off $\alpha$, and one off $\beta$.",
            lambda heads, tails, alpha, beta: heads / (heads + tails): (
                "That is the MLE. The prior's imaginary tosses are left out."
            ),
            lambda heads, tails, alpha, beta: _bare_formula(heads, tails, beta, alpha): (
                r"$\alpha$ and $\beta$ are swapped: $\alpha$ goes with the heads."
            ),
            lambda heads, tails, alpha, beta: _bare_formula(heads, tails, alpha, beta): (
                r"The formula is right inside the interval. But when $N_1 + \alpha$ or "
                r"$N_0 + \beta$ is below 1, the posterior is infinite at an end."
            ),
            lambda heads, tails, alpha, beta: np.clip(
                _bare_formula(heads, tails, alpha, beta), 0, 1
            ): (
                r"Clipping the formula is not enough: when $\alpha' + \beta' < 2$ its denominator "
                r"is negative, and it points to the wrong end. Test $\alpha' < 1$ and "
                r"$\beta' < 1$ directly."
            ),
        },
    ),
    Exercise(
        solution=pin_prior,
        cases=[()],
        accept=_judge_pin_prior,
        hints=[
            r"With $s$ imaginary tosses, 70% of them heads, $\alpha = 0.7s + 1$ and "
            r"$\beta = 0.3s + 1$. The mode is then 0.7 for every $s$.",
            "Try a few values of $s$. `mm.Beta(alpha, beta).interval(0.95)` should come out near "
            "0.5 and 0.85.",
        ],
    ),
]

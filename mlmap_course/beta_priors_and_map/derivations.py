"""Derivations of the lesson on Beta priors and MAP."""

from mlmap_core.practice import ChoiceStep, Derivation, Option, Step

BETA = Derivation(
    name="beta_peak",
    title="The MAP of a coin",
    prompt=r"After $N_1$ heads and $N_0$ tails in $n$ tosses, the posterior is proportional to "
    r"$\mu^{N_1+\alpha-1}(1-\mu)^{N_0+\beta-1}$. Both exponents are positive.",
    symbols={
        "mu": (0.1, 0.9),
        "N1": range(1, 10),
        "N0": range(1, 10),
        "alpha": (1.2, 6),
        "beta": (1.2, 6),
    },
    defined={"n": "N1 + N0"},
    steps=[
        Step(
            r"\frac{d}{d\mu}\log p(\mu \mid D)",
            "(N1 + alpha - 1)/mu - (N0 + beta - 1)/(1 - mu)",
            prompt="Take the logarithm, and differentiate it.",
            hint=r"The logarithm puts each exponent in front of $\log\mu$ or $\log(1-\mu)$.",
            mistakes={
                "(N1 + alpha - 1)/mu + (N0 + beta - 1)/(1 - mu)": r"The derivative of "
                r"$\log(1-\mu)$ has a minus sign, from the chain rule.",
                "(N1 + alpha)/mu - (N0 + beta)/(1 - mu)": "Each exponent has a $-1$ in it.",
                "N1/mu - N0/(1 - mu)": "That is the slope of the log-likelihood, with no prior.",
            },
        ),
        Step(
            r"\hat\mu_{\text{MAP}}",
            "(N1 + alpha - 1)/(n + alpha + beta - 2)",
            prompt=r"Set the derivative to zero, and solve for $\mu$.",
            hint=r"Multiply by $\mu(1-\mu)$, and collect the terms in $\mu$ on one side.",
            explanation="It is the share of heads among the real and the imaginary tosses.",
            mistakes={
                "(N1 + alpha)/(n + alpha + beta)": "That is the posterior mean. The peak keeps "
                "the $-1$ of each exponent.",
                "(N1 + alpha - 1)/(n + alpha + beta - 1)": "The denominator adds both exponents, "
                "and each has its own $-1$.",
                "(N1 + alpha - 1)/(N0 + beta - 1)": r"That is $\mu/(1-\mu)$. Solve for $\mu$.",
                "N1/n": "That is the MLE, which leaves the prior out.",
            },
        ),
    ],
)

EXPONENTIAL = Derivation(
    name="exponential_peak",
    title="The MAP of a rate",
    prompt=r"The waits $y_1, \dots, y_n$ are independent, each with the density "
    r"$\rho\,e^{-\rho y}$. You are sure that the rate is at most 1, and your prior is "
    r"$p(\rho) = 2\rho$ between 0 and 1, and zero elsewhere.",
    symbols={"rho": (0.1, 0.9)},
    data={"y": (2, 9)},
    steps=[
        Step(
            r"\log p(\rho \mid D)",
            "(n + 1) log(rho) - rho sum(y_i)",
            prompt=r"Write it for $\rho$ between 0 and 1.",
            constant_in="rho",
            hint=r"Each wait adds $\log\rho - \rho y_i$. Then add the logarithm of the prior.",
            mistakes={
                "n log(rho) - rho sum(y_i)": r"That is $\ell$. Add the logarithm of the prior.",
                "2n log(rho) - rho sum(y_i)": "The prior is one factor, however many waits there "
                "are.",
                "(n + 2) log(rho) - rho sum(y_i)": r"$\log(2\rho)$ is $\log 2 + \log\rho$.",
                "n log(rho) - rho sum(y_i) + 2 rho": "Take the logarithm of the prior too.",
            },
        ),
        Step(
            r"\frac{d}{d\rho}\log p(\rho \mid D)",
            "(n + 1)/rho - sum(y_i)",
            prompt=r"Differentiate with respect to $\rho$.",
            hint=r"The sum of the waits is a constant, which multiplies $\rho$.",
            mistakes={"n/rho - sum(y_i)": "The prior's term has a slope too."},
        ),
        Step(
            r"\hat\rho",
            "(n + 1)/sum(y_i)",
            prompt="Find where the derivative is zero.",
            hint=r"Multiply both sides by $\rho$.",
            explanation="The prior acts as one more bus, which came with no wait at all.",
            mistakes={"n/sum(y_i)": "That is the MLE, which leaves the prior out."},
        ),
        ChoiceStep(
            "You wait twice, for half a minute and for one minute. What is the MAP?",
            [
                Option(
                    "2, where the derivative is zero",
                    "The prior is zero at 2, and so the posterior is too.",
                ),
                Option(
                    "4/3, the waits' own estimate",
                    "That is the MLE. The prior rules out every rate above 1.",
                ),
                Option(
                    "1, the end of the prior's range",
                    "The formula gives 2, which the prior rules out. The posterior rises all the "
                    "way from 0 to 1, so its peak is at that end.",
                    correct=True,
                ),
                Option(
                    "There is none: the slope is never zero",
                    "A maximum at the end of an interval does not need a zero slope.",
                ),
            ],
            hint="Put the waits into your formula. Does the prior allow that rate?",
        ),
    ],
)

DERIVATIONS = [BETA, EXPONENTIAL]

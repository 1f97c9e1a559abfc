"""Derivations of the lesson on conjugate priors."""

from mlmap_core.practice import Derivation, Step

THREE_SHARES = Derivation(
    name="three_shares",
    title="Three probabilities that sum to 1",
    prompt=r"In $n$ draws, three outcomes came up $N_1$, $N_2$ and $N_3$ times, each at least "
    r"once. So $\ell = N_1\log\mu_1 + N_2\log\mu_2 + N_3\log\mu_3$, where "
    r"$\mu_3 = 1 - \mu_1 - \mu_2$.",
    symbols={
        "mu1": (0.05, 0.45),
        "mu2": (0.05, 0.45),
        "N1": range(1, 10),
        "N2": range(1, 10),
        "N3": range(1, 10),
    },
    defined={"mu3": "1 - mu1 - mu2", "n": "N1 + N2 + N3"},
    steps=[
        Step(
            r"\frac{d\ell}{d\mu_1}",
            "N1/mu1 - N3/(1 - mu1 - mu2)",
            prompt=r"Differentiate with respect to $\mu_1$, holding $\mu_2$ still.",
            hint=r"When $\mu_1$ rises, $\mu_3$ falls by as much. So two of the terms change.",
            explanation=r"This is zero when $N_1/\mu_1 = N_3/\mu_3$.",
            mistakes={
                "N1/mu1": r"That forgets the constraint: $\mu_3$ depends on $\mu_1$.",
                "N1/mu1 + N3/mu3": r"$\mu_3$ falls as $\mu_1$ rises, which gives a minus sign.",
            },
        ),
        Step(
            r"\hat\mu_1",
            "N1/(N1 + N2 + N3)",
            prompt=r"Do the same for $\mu_2$. Set both derivatives to zero, and solve.",
            hint=r"Write $\mu_2$ and $\mu_3$ as multiples of $\mu_1$. The three must sum to 1.",
            explanation="Each outcome gets its share of the draws.",
            mistakes={
                "N1/(N1 + N3)": r"That leaves nothing for $\mu_2$. All three must sum to 1.",
            },
        ),
    ],
)

TWO_BELLS = Derivation(
    name="two_bells",
    title="The posterior of a Gaussian mean",
    prompt=r"Up to a constant, the log-posterior of $\mu$ is $-\frac{(\mu - m)^2}{2\tau^2} - "
    r"\sum_i \frac{(x_i - \mu)^2}{2\sigma^2}$, for $n$ readings. It is also "
    r"$-\frac{(\mu - m')^2}{2\tau'^2}$, for some $m'$ and $\tau'$.",
    symbols={"m": (-3, 3), "tau": (0.5, 3), "sigma": (0.5, 3)},
    data={"x": (1, 9)},
    steps=[
        Step(
            r"1/\tau'^2",
            "1/tau^2 + n/sigma^2",
            prompt=r"Match the terms in $\mu^2$.",
            hint=r"Each of the $n$ readings brings one $\mu^2$, and so does the prior.",
            explanation="Precisions add.",
            mistakes={
                "1/tau^2 + 1/sigma^2": r"Each of the $n$ readings brings its own $\mu^2$.",
                "1/(2 tau^2) + n/(2 sigma^2)": "Both sides have the factor $1/2$, so it cancels.",
                "1/(tau^2 + sigma^2/n)": "That adds the variances. It is their inverses that add.",
            },
        ),
        Step(
            "m'",
            "(m/tau^2 + sum(x_i)/sigma^2)/(1/tau^2 + n/sigma^2)",
            prompt=r"Match the terms in $\mu$, and solve for $m'$. Write it without $\tau'$.",
            hint=r"The terms in $\mu$ give $m'/\tau'^2$. Divide by your first line.",
            explanation="It averages the prior's mean and the readings' mean, by their precisions.",
            mistakes={
                "m/tau^2 + sum(x_i)/sigma^2": r"That is $m'/\tau'^2$. Divide by the precision.",
                "(m/tau^2 + xbar/sigma^2)/(1/tau^2 + n/sigma^2)": r"The readings add up to "
                r"$n\bar x$, not to $\bar x$.",
            },
        ),
    ],
)

GAMMA_POISSON = Derivation(
    name="gamma_poisson",
    title="The Gamma–Poisson posterior",
    prompt=r"The counts $y_1, \dots, y_n$ are independent, each with the probability "
    r"$\mu^{y}\,e^{-\mu}/y!$. The prior is $\mathrm{Gamma}(\alpha, \beta)$, which is proportional "
    r"to $\mu^{\alpha-1}\,e^{-\beta\mu}$.",
    symbols={"mu": (0.5, 4), "alpha": (1.2, 5), "beta": (0.2, 3)},
    data={"y": range(0, 6)},
    steps=[
        Step(
            r"p(\mu \mid D)",
            "mu^(alpha + sum(y_i) - 1) exp(-(beta + n) mu)",
            prompt=r"Multiply the likelihood by the prior.",
            proportional_in="mu",
            hint=r"The powers of $\mu$ multiply, so their exponents add. So do those of $e$.",
            mistakes={
                "mu^(alpha + sum(y_i) - 1) exp(-(beta + 1) mu)": r"Each of the $n$ counts brings "
                r"its own $e^{-\mu}$.",
                "mu^(sum(y_i)) exp(-n mu)": "That is the likelihood. Multiply it by the prior.",
                "mu^(alpha + sum(y_i)) exp(-(beta + n) mu)": r"The prior's exponent is "
                r"$\alpha - 1$.",
            },
        ),
        Step(
            r"\alpha'",
            "alpha + sum(y_i)",
            prompt=r"That is the shape of $\mathrm{Gamma}(\alpha', \beta')$. Read off $\alpha'$.",
            hint=r"A Gamma density's power of $\mu$ is its first number less 1.",
            mistakes={
                "alpha + sum(y_i) - 1": r"That is the exponent, which is $\alpha' - 1$.",
                "alpha + n": r"The power of $\mu$ holds the total of the calls, not the hours.",
            },
        ),
        Step(
            r"\beta'",
            "beta + n",
            prompt=r"Now read off $\beta'$.",
            hint=r"What multiplies $-\mu$ in the exponent of $e$?",
            explanation=r"The calls add to $\alpha$, and the hours add to $\beta$.",
            mistakes={
                "beta + 1": r"Each of the $n$ hours brings its own $e^{-\mu}$.",
                "beta + sum(y_i)": r"The calls are in the power of $\mu$, and not in that of $e$.",
            },
        ),
    ],
)

DERIVATIONS = [THREE_SHARES, TWO_BELLS, GAMMA_POISSON]

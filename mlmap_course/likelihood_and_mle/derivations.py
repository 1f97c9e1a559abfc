"""Derivations of the lesson on likelihood and the MLE."""

from mlmap_core.practice import Derivation, Step

COIN = Derivation(
    name="coin_peak",
    title="The MLE of a coin",
    prompt=r"A coin with the bias $\mu$ gives $N_1$ heads and $N_0$ tails in $n$ tosses, so "
    r"$\ell(\mu) = N_1\log\mu + N_0\log(1-\mu)$. Neither count is zero.",
    symbols={"mu": (0.1, 0.9), "N1": range(1, 10), "N0": range(1, 10)},
    defined={"n": "N1 + N0"},
    steps=[
        Step(
            r"\ell'(\mu)",
            "N1/mu - N0/(1 - mu)",
            prompt=r"Differentiate with respect to $\mu$.",
            hint=r"The derivative of $\log u$ is $1/u$, times the derivative of $u$.",
            mistakes={
                "N1/mu + N0/(1 - mu)": r"The chain rule brings a minus sign: the derivative of "
                r"$1 - \mu$ is $-1$.",
                "N0/mu - N1/(1 - mu)": r"The counts are swapped. $N_1$ goes with $\mu$.",
            },
        ),
        Step(
            r"\hat\mu",
            "N1/(N1 + N0)",
            prompt=r"Set the derivative to zero, and solve for $\mu$.",
            hint=r"Multiply by $\mu(1-\mu)$, and collect the terms in $\mu$ on one side.",
            explanation="The MLE is the share of heads.",
            mistakes={
                "N1/N0": r"That is $\mu/(1-\mu)$, the odds. Go on, and solve for $\mu$ itself.",
                "N0/n": r"That is the share of tails, and $\mu$ is the probability of heads.",
            },
        ),
    ],
)

GEOMETRIC = Derivation(
    name="geometric_peak",
    title="The MLE of a geometric distribution",
    prompt=r"You wait for the first head $n$ times, and it takes $y_1, \dots, y_n$ tosses. The "
    r"waits are independent, and each has the probability $\mu\,(1-\mu)^{y-1}$.",
    symbols={"mu": (0.1, 0.9)},
    data={"y": range(1, 7)},
    steps=[
        Step(
            r"L(\mu)",
            "mu^n (1 - mu)^(sum(y_i) - n)",
            prompt="Multiply over the waits.",
            hint=r"Each wait brings one factor $\mu$, and $y_i - 1$ factors $1 - \mu$.",
            mistakes={
                "mu (1 - mu)^(sum(y_i) - n)": r"Each of the $n$ waits ends in a head, and brings "
                r"its own factor $\mu$.",
                "mu^n (1 - mu)^(sum(y_i) - 1)": r"Each of the $n$ exponents has its own $-1$.",
                "mu^n (1 - mu)^(sum(y_i))": "The last toss of each wait is a head, not a tail.",
            },
        ),
        Step(
            r"\ell(\mu)",
            "n log(mu) + (sum(y_i) - n) log(1 - mu)",
            prompt="Take the logarithm.",
            constant_in="mu",
            hint=r"$\log(u^a v^b) = a\log u + b\log v$.",
            mistakes={
                "n log(mu) + (sum(y_i) - 1) log(1 - mu)": r"The sum of $y_i - 1$ over $n$ waits "
                r"takes away $n$, not 1.",
            },
        ),
        Step(
            r"\ell'(\mu)",
            "n/mu - (sum(y_i) - n)/(1 - mu)",
            prompt=r"Differentiate with respect to $\mu$.",
            hint=r"The data do not depend on $\mu$, so treat their sum as a constant.",
            mistakes={
                "n/mu + (sum(y_i) - n)/(1 - mu)": r"The derivative of $\log(1-\mu)$ has a minus "
                "sign, from the chain rule.",
            },
        ),
        Step(
            r"\hat\mu",
            "n / sum(y_i)",
            prompt=r"Set the derivative to zero, and solve for $\mu$.",
            hint=r"Multiply by $\mu(1-\mu)$. Two of the terms then cancel.",
            explanation="It is the share of heads again: there were $n$ heads among all the "
            "tosses. Long waits mean a small bias.",
            mistakes={
                "n/(n + sum(y_i))": "The counts $y_i$ already include the heads.",
                "n/(sum(y_i) - n)": r"That is the heads over the tails, which is $\mu/(1-\mu)$.",
            },
        ),
    ],
)

POISSON = Derivation(
    name="poisson_peak",
    title="The MLE of a Poisson rate",
    prompt=r"The counts $y_1, \dots, y_n$ are independent, and not all zero. Each has the "
    r"probability $\mu^{y}\,e^{-\mu}/y!$.",
    symbols={"mu": (0.5, 6)},
    data={"y": range(1, 8)},
    steps=[
        Step(
            r"\ell(\mu)",
            "sum(y_i) log(mu) - n mu",
            prompt=r"Write the log-likelihood.",
            constant_in="mu",
            hint=r"One count has the logarithm $y\log\mu - \mu - \log y!$. Add $n$ of these.",
            mistakes={
                "sum(y_i) log(mu) - mu": r"Each of the $n$ counts brings its own $-\mu$.",
                "sum(y_i) log(mu) + n mu": r"The logarithm of $e^{-\mu}$ is $-\mu$.",
            },
        ),
        Step(
            r"\ell'(\mu)",
            "sum(y_i)/mu - n",
            prompt=r"Differentiate with respect to $\mu$.",
            hint=r"The sum of the counts is a constant, which multiplies $\log\mu$.",
            mistakes={"sum(y_i)/mu - 1": r"The derivative of $-n\mu$ is $-n$."},
        ),
        Step(
            r"\hat\mu",
            "sum(y_i)/n",
            prompt=r"Set the derivative to zero, and solve for $\mu$.",
            hint=r"Multiply both sides by $\mu$.",
            explanation="The MLE of the rate is the mean count.",
        ),
        Step(
            r"\ell''(\mu)",
            "-sum(y_i)/mu^2",
            prompt="To check that this is a maximum, differentiate once more.",
            hint=r"The derivative of $1/\mu$ is $-1/\mu^2$.",
            explanation=r"It is negative for every $\mu$. So $\ell$ is concave, and the place "
            "where its slope is zero is its maximum.",
            mistakes={"-sum(y_i)/mu^2 - n": "The derivative of a constant, such as $n$, is 0."},
        ),
    ],
)

DERIVATIONS = [COIN, GEOMETRIC, POISSON]

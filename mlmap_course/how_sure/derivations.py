"""What a student derives in the lesson on how sure an estimate is."""

from mlmap_core.practice import Derivation, Step

DERIVATIONS = [
    Derivation(
        name="coin_information",
        title="The Fisher information of a toss",
        prompt=r"One toss $y$ is 1 with probability $\mu$, and 0 otherwise. It adds "
        r"$\ell = y\log\mu + (1 - y)\log(1 - \mu)$ to the log-likelihood.",
        symbols={"mu": (0.1, 0.9), "y": [0, 1]},
        steps=[
            Step(
                r"-\ell''(\mu)",
                "y / mu^2 + (1 - y) / (1 - mu)^2",
                prompt="Find the curvature that this toss adds.",
                hint=r"The first derivative is $y/\mu - (1 - y)/(1 - \mu)$.",
                mistakes={
                    "y / mu^2 - (1 - y) / (1 - mu)^2": r"Differentiating $1/(1 - \mu)$ brings out "
                    "two minus signs. A tail adds curvature just as a head does."
                },
            ),
            Step(
                r"I(\mu)",
                "1 / (mu (1 - mu))",
                prompt="Average it over the two outcomes, to get the Fisher information.",
                without="y",
                hint=r"Take its value for $y = 1$ times $\mu$, plus its value for $y = 0$ times "
                r"$1 - \mu$.",
                explanation=r"It is least at $\mu = 1/2$, where the bias is hardest to pin down.",
                mistakes={
                    "(1 / mu^2 + 1 / (1 - mu)^2) / 2": "The two outcomes are not equally likely. "
                    "Weight each by its probability."
                },
            ),
        ],
    ),
    Derivation(
        name="poisson_information",
        title="The standard error of a Poisson mean",
        prompt=r"Each of $n$ independent counts has the probability $\mu^y e^{-\mu}/y!$. The mean "
        r"of such a count is $\mu$, and the MLE is $\hat\mu = \bar y$.",
        symbols={"mu": (0.5, 6)},
        data={"y": range(1, 9)},
        steps=[
            Step(
                r"\ell'(\mu)",
                "sum(y_i) / mu - n",
                prompt="Write the log-likelihood of all the counts, and give its derivative.",
                hint=r"One count adds $y_i\log\mu - \mu$, and a term without $\mu$.",
                mistakes={"sum(y_i) / mu - 1": r"Each of the $n$ counts adds its own $-\mu$."},
            ),
            Step(
                r"-\ell''(\mu)",
                "sum(y_i) / mu^2",
                prompt="Find the curvature.",
                hint=r"The derivative of $1/\mu$ is $-1/\mu^2$.",
            ),
            Step(
                r"I(\mu)",
                "1 / mu",
                prompt="Find the Fisher information: the average curvature from one count.",
                hint=r"One count adds $y/\mu^2$. Replace $y$ by its mean.",
                mistakes={"n / mu": "That is the information in all $n$ counts together."},
            ),
            Step(
                r"\text{standard error}",
                "sqrt(ybar / n)",
                prompt=r"Find the standard error of $\hat\mu$, from the curvature at the peak.",
                defined={"muhat": "ybar", "mu": "ybar"},
                hint=r"Put $\mu = \bar y$ and $\sum_i y_i = n\bar y$ into the curvature $H$. Then "
                r"take $1/\sqrt{H}$.",
                explanation="As for the coin, four times the data halve the standard error.",
                mistakes={
                    "ybar / n": "That is the variance, $1/H$. Take its square root.",
                    "sqrt(ybar)": "That is the spread of one count. The estimate rests on $n$.",
                },
            ),
        ],
    ),
    Derivation(
        name="cost_threshold",
        title="The threshold for acting",
        prompt="An event has the probability $p$. A false alarm costs $c_0$, a miss costs $c_1$, "
        "and a right decision costs nothing.",
        symbols={"p": (0.1, 0.9), "c0": (1, 9), "c1": (1, 9)},
        steps=[
            Step(
                r"\text{saving}",
                "p c1 - (1 - p) c0",
                prompt="Write the expected cost of waiting, minus that of acting.",
                hint="Waiting is wrong if the event happens, and acting is wrong if it does not.",
                mistakes={
                    "p c0 - (1 - p) c1": "The costs have changed places. Waiting risks a miss.",
                    "p c1 - c0": "Acting costs $c_0$ only if the event does not happen.",
                },
            ),
            Step(
                r"\text{threshold}",
                "c0 / (c0 + c1)",
                prompt="That is what acting saves. Find the $p$ above which it is positive.",
                hint="Set the saving to zero, and gather the terms that hold $p$.",
                mistakes={
                    "c1 / (c0 + c1)": "A costlier miss should lower the threshold, not raise it.",
                    "c0 / c1": "Those are the odds at the threshold, $p/(1 - p)$.",
                },
            ),
        ],
    ),
]

"""What a student derives in the lesson on writing a likelihood of her own."""

from mlmap_core.practice import ChoiceStep, Derivation, Option, Step

DERIVATIONS = [
    Derivation(
        name="poisson_regression_gradient",
        title="The gradient of a Poisson regression",
        prompt=r"Junction $i$ has the feature $x_i$, and is watched for $t_i$ years. Its count of "
        r"accidents, $y_i$, is Poisson with the mean $\mu_i = t_i\,e^{b + wx_i}$.",
        symbols={"b": (-1, 1), "w": (-0.6, 0.6)},
        data={"x": (0.5, 3), "y": range(7), "t": range(2, 6)},
        defined={"mu_i": "t_i e^(b + w x_i)"},
        steps=[
            Step(
                r"\ell(b, w)",
                "sum(y_i (b + w x_i) - mu_i)",
                prompt="Write the log-likelihood.",
                constant_in=["b", "w"],
                hint=r"Each count adds $y_i\log\mu_i - \mu_i$.",
                mistakes={
                    "sum(y_i (b + w x_i) - e^(b + w x_i))": "The $t_i$ drops out of the first "
                    "term as a constant, but it stays in the second."
                },
            ),
            Step(
                r"\partial\ell/\partial b",
                "sum(y_i - mu_i)",
                prompt=r"Differentiate with respect to the intercept. You may use $\mu_i$.",
                hint=r"$\log\mu_i = \log t_i + b + wx_i$, and the derivative of $\mu_i$ with "
                r"respect to $b$ is $\mu_i$.",
                explanation="So at the MLE the model expects as many accidents as there were.",
                mistakes={
                    "sum(y_i / mu_i - 1)": r"That is the rate with respect to $\mu_i$. The chain "
                    r"rule also needs the derivative of $\mu_i$."
                },
            ),
            Step(
                r"\partial\ell/\partial w",
                "sum((y_i - mu_i) x_i)",
                prompt="Now with respect to the weight.",
                hint="The score changes $x_i$ times as fast as $w$.",
                mistakes={
                    "sum(y_i x_i - mu_i)": r"The chain rule brings an $x_i$ out of $\mu_i$ too."
                },
            ),
        ],
    ),
    Derivation(
        name="censored_mle",
        title="The MLE, with censored lifetimes",
        prompt=r"Child $i$ was watched for $y_i$ weeks. If that ended in a relapse then $d_i = 1$, "
        r"and if not then $d_i = 0$. Remissions are exponential, with the mean $\mu$.",
        symbols={"mu": (2, 12)},
        data={"y": (1, 12), "d": [0, 1, 1]},
        steps=[
            Step(
                r"\ell(\mu)",
                "-sum(d_i) log(mu) - sum(y_i) / mu",
                prompt="Write the log-likelihood of all the children.",
                constant_in="mu",
                hint=r"Every child has the factor $e^{-y_i/\mu}$. Only a relapse also has $1/\mu$.",
                mistakes={
                    "-n log(mu) - sum(y_i) / mu": "That counts every child as a relapse.",
                    "-sum(d_i) log(mu) - sum(d_i y_i) / mu": "That leaves out the children who "
                    "were still well. Their weeks count too.",
                },
            ),
            Step(
                r"\hat\mu",
                "sum(y_i) / sum(d_i)",
                prompt="Set its derivative to zero, and solve. Assume at least one relapse.",
                hint=r"The derivative is $-\sum_i d_i/\mu + \sum_i y_i/\mu^2$.",
                mistakes={
                    "ybar": "That divides by all the children, as if each had relapsed.",
                    "sum(d_i y_i) / sum(d_i)": "That is the mean of the relapses alone.",
                },
            ),
        ],
    ),
    Derivation(
        name="weibull_terms",
        title="The density of a Weibull lifetime",
        prompt=r"A lifetime lasts beyond $y$ with probability $e^{-(y/s)^a}$.",
        symbols={"y": (1, 5), "s": (2, 6), "a": (0.5, 3)},
        steps=[
            Step(
                "p(y)",
                "(a / s) (y / s)^(a - 1) e^(-(y / s)^a)",
                prompt="Find the density of ending at $y$.",
                hint="It is minus the derivative with respect to $y$. Use the chain rule twice.",
                mistakes={
                    "a (y / s)^(a - 1) e^(-(y / s)^a)": "The derivative of $y/s$ brings out a "
                    "factor $1/s$.",
                    "(1 / s) e^(-(y / s)^a)": "That is for $a = 1$. Differentiate the power too.",
                },
            ),
            Step(
                r"\log p(y)",
                "log(a / s) + (a - 1) log(y / s) - (y / s)^a",
                prompt="Take its logarithm, and simplify until no exponential is left.",
                hint="The logarithm of a product is a sum, and a power comes down in front.",
                explanation=r"The form to compute is $\log(a/s) + (a - 1)\log(y/s) - (y/s)^a$. Its "
                "last term alone is what a censored lifetime adds.",
                mistakes={
                    "log(a / s) + (a - 1) log(y / s) - a log(y / s)": "The logarithm undoes the "
                    "exponential, and leaves the whole exponent as it is."
                },
            ),
        ],
    ),
    Derivation(
        name="uniform_mle",
        title="The MLE of a uniform distribution",
        prompt=r"Each of $n$ waits $y_i$ has the density $1/\theta$ from 0 to $\theta$, and zero "
        "elsewhere.",
        symbols={"theta": (9, 15)},
        data={"y": (0.5, 9)},
        steps=[
            Step(
                r"\ell(\theta)",
                "-n log(theta)",
                prompt=r"Write the log-likelihood, for a $\theta$ that is at least as long as "
                "every wait.",
                constant_in="theta",
                hint=r"Each wait brings the same factor, $1/\theta$.",
            ),
            ChoiceStep(
                "Its derivative is never zero. What does that tell us?",
                [
                    Option(
                        r"There is no MLE, as $\ell$ rises without limit",
                        r"It rises as $\theta$ shrinks, but only while every wait is possible.",
                    ),
                    Option(
                        r"Every allowed $\theta$ fits equally well",
                        "That would mean a derivative that is always zero.",
                    ),
                    Option(
                        r"The MLE is the least $\theta$ that is allowed",
                        r"The derivative $-n/\theta$ is negative, so $\ell$ is highest at the "
                        "low end of the range where this formula holds.",
                        correct=True,
                    ),
                ],
            ),
            Step(
                r"\hat\theta",
                "max(y_i)",
                prompt="Write the MLE. You may use `max` or `min`.",
                hint=r"No wait may be longer than $\theta$.",
                mistakes={
                    "min(y_i)": "Then every longer wait would be impossible.",
                    "2 ybar": "That matches the mean, but it does not maximize the likelihood.",
                },
            ),
        ],
    ),
    Derivation(
        name="pareto_mle",
        title="The MLE of a Pareto distribution",
        prompt=r"Each of $n$ incomes has the Pareto density $a\,\theta^a/y^{a + 1}$ for "
        r"$y \ge \theta$, and zero below that. Both $a$ and $\theta$ are positive.",
        symbols={"a": (0.5, 4), "theta": (0.5, 2)},
        data={"y": (2, 9)},
        steps=[
            Step(
                r"\ell(a, \theta)",
                "n log(a) + n a log(theta) - (a + 1) sum(log(y_i))",
                prompt=r"Write the log-likelihood, for a $\theta$ that no income is below.",
                constant_in=["a", "theta"],
                hint=r"One income adds $\log a + a\log\theta - (a + 1)\log y_i$.",
                mistakes={
                    "n log(a) + n a log(theta) - (a + 1) log(sum(y_i))": "The incomes are "
                    "multiplied in the likelihood, so it is their logarithms that add."
                },
            ),
            Step(
                r"\hat\theta",
                "min(y_i)",
                prompt=r"Find the MLE of $\theta$.",
                hint=r"Does $\ell$ rise or fall with $\theta$? How far may $\theta$ go?",
                mistakes={"max(y_i)": "Then every smaller income would be impossible."},
            ),
            Step(
                r"\partial\ell/\partial a",
                "n / a + n log(theta) - sum(log(y_i))",
                prompt="Differentiate with respect to $a$.",
                hint="Two of the three terms are linear in $a$.",
                mistakes={"n / a - sum(log(y_i))": r"The term $na\log\theta$ holds $a$ too."},
            ),
            Step(
                r"\hat a",
                "n / sum(log(y_i / theta))",
                prompt=r"Set that to zero and solve. You may write $\hat\theta$ for your estimate.",
                defined={"thetahat": "min(y_i)", "theta": "min(y_i)"},
                hint=r"Write $\sum_i\log y_i - n\log\hat\theta$ as one sum.",
                explanation="The farther the incomes reach above the least, the smaller is "
                r"$\hat a$, and the more slowly the density falls.",
                mistakes={"n / sum(log(y_i))": r"That holds only if $\hat\theta$ is 1."},
            ),
        ],
    ),
]

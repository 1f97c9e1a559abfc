"""Derivations of the lesson on generative classifiers."""

from mlmap_core.practice import Derivation, Step

SHARE = Derivation(
    name="class_share_mle",
    title="The MLE of a class's share",
    prompt=r"Of $n$ independent points, $N_1$ are of class 1 and $N_0$ of class 0. A point has the "
    r"probability $p(y)\,p(x \mid y)$, where $p(y = 1) = \pi_1$, and $p(x \mid y)$ does not "
    r"involve $\pi_1$.",
    symbols={"pi1": (0.1, 0.9), "N1": range(1, 20), "N0": range(1, 20)},
    defined={"n": "N1 + N0", "pi0": "1 - pi1"},
    steps=[
        Step(
            r"\ell(\pi_1)",
            "N1 log(pi1) + N0 log(1 - pi1)",
            prompt=r"Write the terms of the log-likelihood that involve $\pi_1$.",
            constant_in="pi1",
            hint=r"Each point of class 1 brings a factor $\pi_1$. What does one of class 0 bring?",
            explanation=r"The features add $\sum_i \log p(x_i \mid y_i)$, a constant here.",
            mistakes={
                "N1 log(pi1)": r"The points of class 0 count too: each has $p(y) = 1 - \pi_1$.",
                "N0 log(pi1) + N1 log(1 - pi1)": r"$\pi_1$ goes with the points of class 1.",
            },
        ),
        Step(
            r"\hat\pi_1",
            "N1/n",
            prompt="Set the derivative to zero, and solve.",
            hint=r"The derivative is $N_1/\pi_1 - N_0/(1 - \pi_1)$.",
            explanation="It is the MLE of a coin, whatever the model of the features.",
            mistakes={
                "N1/N0": "Those are the odds. Divide by all the points.",
                "(N1 + 1)/(n + 2)": "That adds imaginary points. The MLE uses only real ones.",
            },
        ),
    ],
)

LOG_ODDS = Derivation(
    name="naive_bayes_log_odds",
    title="The log-odds of naive Bayes",
    prompt=r"Two classes have the shares $\pi_1$ and $\pi_0$. One feature $x$ is 0 or 1, with "
    r"$p(x \mid y = k) = \mu_k^x\,(1-\mu_k)^{1-x}$.",
    symbols={"x": [0, 1], "mu1": (0.1, 0.9), "mu0": (0.1, 0.9), "pi1": (0.1, 0.9)},
    defined={"pi0": "1 - pi1"},
    steps=[
        Step(
            r"\log\frac{p(y = 1 \mid x)}{p(y = 0 \mid x)}",
            "log(pi1/pi0) + x log(mu1/mu0) + (1 - x) log((1 - mu1)/(1 - mu0))",
            prompt="Use Bayes' rule for each class.",
            hint=r"$p(x)$ cancels, and leaves the ratio of $\pi_k\,p(x \mid y = k)$ for the two "
            "classes. The logarithm brings the exponents down.",
            mistakes={
                "x log(mu1/mu0) + (1 - x) log((1 - mu1)/(1 - mu0))": "The class shares are "
                "missing.",
                "log(pi1/pi0) + x log(mu1/mu0)": "A feature that is 0 is evidence too. It brings "
                r"the factor $1 - \mu_k$.",
            },
        ),
        Step(
            "w",
            "log(mu1/mu0) - log((1 - mu1)/(1 - mu0))",
            prompt="Your line has the form $b + wx$. Find $w$.",
            hint="$x$ appears twice. Multiply out the bracket $(1 - x)$.",
            explanation=r"What is left is $b = \log(\pi_1/\pi_0) + \log((1-\mu_1)/(1-\mu_0))$.",
            mistakes={"log(mu1/mu0)": "The term with $1 - x$ holds an $x$ too."},
        ),
    ],
)

GAUSSIANS = Derivation(
    name="two_gaussians",
    title="The weight and the intercept from two Gaussians",
    prompt=r"Two classes have the shares $\pi_1$ and $\pi_0$. In class $k$, the density of $x$ is "
    r"proportional to $e^{-(x - \mu_k)^2/(2\sigma^2)}$, with the same $\sigma$ in both.",
    symbols={"x": (-3, 3), "mu1": (-2, 3), "mu0": (-3, 2), "sigma": (0.5, 2), "pi1": (0.1, 0.9)},
    defined={"pi0": "1 - pi1"},
    steps=[
        Step(
            r"\log\frac{p(y = 1 \mid x)}{p(y = 0 \mid x)}",
            "log(pi1/pi0) + ((x - mu0)^2 - (x - mu1)^2)/(2 sigma^2)",
            prompt="Use Bayes' rule for each class.",
            hint=r"$p(x)$ cancels, and so does the constant in front of the two densities.",
            mistakes={
                "((x - mu0)^2 - (x - mu1)^2)/(2 sigma^2)": "The class shares are missing.",
                "log(pi1/pi0) + ((x - mu1)^2 - (x - mu0)^2)/(2 sigma^2)": "Each exponent has a "
                r"minus sign: being far from $\mu_1$ must count against class 1.",
            },
        ),
        Step(
            "w",
            "(mu1 - mu0)/sigma^2",
            prompt="Multiply out the squares, and write your line as $b + wx$. Find $w$.",
            hint=r"$(x - \mu_k)^2 = x^2 - 2\mu_k x + \mu_k^2$.",
            mistakes={
                "(mu1 - mu0)/(2 sigma^2)": r"The 2 of $2\mu_k x$ cancels the 2 below.",
                "(mu0 - mu1)/sigma^2": r"If $\mu_1$ is the larger, a large $x$ favours class 1.",
            },
        ),
        Step(
            "b",
            "log(pi1/pi0) - (mu1^2 - mu0^2)/(2 sigma^2)",
            hint="Put $x = 0$ into your first line.",
            explanation="With equal shares, $b + wx$ is zero halfway between the means.",
            mistakes={
                "(mu0^2 - mu1^2)/(2 sigma^2)": "The class shares belong to the intercept too.",
                "log(pi1/pi0) - (mu1 - mu0)^2/(2 sigma^2)": "It is the difference of the squares, "
                "and not the square of the difference.",
            },
        ),
    ],
)

DERIVATIONS = [SHARE, LOG_ODDS, GAUSSIANS]

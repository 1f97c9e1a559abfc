"""What a student derives in the lesson on optimizers."""

from mlmap_core.practice import ChoiceStep, Derivation, Option, Step

DERIVATIONS = [
    Derivation(
        name="gradient_with_prior",
        title="Descent towards a MAP",
        prompt=r"A logistic regression has $n$ points, one weight and no intercept, so that "
        r"$\mu_i = g(wx_i)$. An earlier study gives $w$ a Gaussian prior with the mean $m$ and the "
        r"standard deviation $\tau$.",
        symbols={"w": (-1, 1), "m": (0.5, 2), "tau": (0.5, 3)},
        data={"x": (0.5, 3), "y": [0, 1]},
        defined={"mu_i": "g(w x_i)"},
        steps=[
            Step(
                r"-\log p(w)",
                "(w - m)^2 / (2 tau^2)",
                prompt="Write the term that the prior adds to $J$.",
                constant_in="w",
                hint="It is minus the exponent of the Gaussian density.",
                mistakes={
                    "w^2 / (2 tau^2)": "This prior is centred on $m$, and not on zero.",
                    "(w - m)^2 / (2 tau)": r"The bell divides by the variance, $\tau^2$.",
                },
            ),
            Step(
                "J'(w)",
                "sum((mu_i - y_i) x_i) + (w - m) / tau^2",
                prompt="Write the slope of the whole loss, data and prior together.",
                hint="Add the derivative of your first line to the gradient of lesson 06.",
                mistakes={
                    "sum((y_i - mu_i) x_i) + (w - m) / tau^2": r"The data's term has the sign of "
                    r"$\ell'$. The loss has $\mu_i - y_i$.",
                    "sum((mu_i - y_i) x_i) + n (w - m) / tau^2": "The prior counts once, and not "
                    "once for each point.",
                    "sum((mu_i - y_i) x_i) + (w - m) / (2 tau^2)": "Differentiating the square "
                    "brings out a 2, which cancels the one below.",
                },
            ),
            Step(
                r"w_\text{new}",
                "w - (eta / n) (sum((mu_i - y_i) x_i) + (w - m) / tau^2)",
                prompt=r"Write the weight after one step of descent, with the step size $\eta$. "
                "As everywhere in this course, the step uses the mean slope, $J'/n$.",
                symbols={"eta": (0.1, 2)},
                hint=r"Subtract $\eta$ times the slope, divided by $n$.",
                explanation="The prior's part of the step now moves $w$ towards $m$.",
                mistakes={
                    "w - eta (sum((mu_i - y_i) x_i) + (w - m) / tau^2)": "Many books write the "
                    "step so. In this course it also divides the slope by $n$.",
                    "w + (eta / n) (sum((mu_i - y_i) x_i) + (w - m) / tau^2)": "That step goes "
                    "uphill.",
                },
            ),
        ],
    ),
    Derivation(
        name="logistic_curvature",
        title="The second derivative, and its sign",
        prompt=r"With one weight and no intercept, $\mu_i = g(wx_i)$, and the slope of the loss is "
        r"$J'(w) = \sum_i (\mu_i - y_i)\,x_i$.",
        symbols={"w": (-1, 1)},
        data={"x": (-2, 3), "y": [0, 1]},
        defined={"mu_i": "g(w x_i)"},
        steps=[
            Step(
                "J''(w)",
                "sum(mu_i (1 - mu_i) x_i^2)",
                prompt="Differentiate once more.",
                hint=r"Only $\mu_i$ depends on $w$. Its derivative is $\mu_i(1 - \mu_i)\,x_i$.",
                mistakes={
                    "sum(mu_i (1 - mu_i) x_i)": "There was one $x_i$ already, and the chain rule "
                    "brings out a second.",
                    "sum(x_i^2)": "That is for least squares. The slope of the sigmoid is missing.",
                },
            ),
            ChoiceStep(
                "What is the sign of $J''$?",
                [
                    Option(
                        "It is negative where most of the $x_i$ are negative",
                        "Each $x_i$ is squared, so its sign does not matter.",
                    ),
                    Option(
                        "It is never negative, at any $w$ and for any data",
                        r"Each term is a square times $\mu_i(1 - \mu_i)$, which is positive. So "
                        "$J$ is convex.",
                        correct=True,
                    ),
                    Option(
                        "It is negative where most of the labels are predicted wrongly",
                        "The labels dropped out when you differentiated.",
                    ),
                ],
            ),
        ],
    ),
    Derivation(
        name="newton_for_counts",
        title="A Newton step for counts",
        prompt=r"Each of $n$ independent counts has the Poisson probability "
        r"$\mu^y e^{-\mu}/y!$. To keep the mean positive, we write it as $\mu = e^b$ and fit $b$.",
        symbols={"b": (-1, 2)},
        data={"y": range(1, 8)},
        defined={"mu": "e^b"},
        steps=[
            Step(
                "J(b)",
                "n e^b - b sum(y_i)",
                prompt=r"Write the loss $J = -\ell$.",
                constant_in="b",
                hint=r"One count adds $y_i\log\mu - \mu$ to $\ell$, and $\log\mu = b$.",
                mistakes={"e^b - b sum(y_i)": r"Each of the $n$ counts brings its own $e^{-\mu}$."},
            ),
            Step(
                "J'(b)",
                "n e^b - sum(y_i)",
                prompt="Find its slope.",
                hint="The sum of the counts does not depend on $b$.",
                mistakes={
                    "n - sum(y_i) / e^b": r"That is the derivative with respect to $\mu$, not $b$."
                },
            ),
            Step(
                "J''(b)",
                "n e^b",
                prompt="Find its curvature.",
                hint="The exponential is its own derivative.",
            ),
            Step(
                r"b_\text{new}",
                "b - 1 + ybar e^(-b)",
                prompt="Write $b$ after one Newton step.",
                hint="Subtract the slope divided by the curvature.",
                explanation=r"The step is zero just when $e^b$ is the mean count $\bar y$, which "
                "is the MLE.",
                mistakes={
                    "b + 1 - ybar e^(-b)": "That step goes uphill. Subtract $J'/J''$.",
                    "ybar e^(-b) - 1": "That is the step itself. Add it to $b$.",
                    "log(ybar)": "That is where the steps end up. Here we want just one step.",
                },
            ),
        ],
    ),
    Derivation(
        name="newton_for_all_heads",
        title="Newton's method, when every toss is a head",
        prompt=r"A coin with the bias $\mu = g(b)$ lands heads in all of its $n$ tosses. There is "
        "no prior.",
        symbols={"b": (-2, 3), "n": range(2, 9)},
        defined={"mu": "g(b)"},
        steps=[
            Step(
                "J(b)",
                "-n log(mu)",
                prompt=r"Write the loss. You may use $\mu$.",
                constant_in="b",
                hint=r"The likelihood is $\mu^n$.",
            ),
            Step(
                "J'(b)",
                "-n (1 - mu)",
                prompt="Find its slope with respect to $b$.",
                hint=r"The derivative of $\mu$ is $\mu(1 - \mu)$.",
                explanation="It is negative at every $b$, so $J$ falls for ever.",
                mistakes={"-n / mu": r"The chain rule also needs the derivative of $\mu$."},
            ),
            Step(
                r"b_\text{new}",
                "b + 1 / mu",
                prompt="Differentiate again, and write $b$ after one Newton step.",
                hint=r"The curvature is $n\mu(1 - \mu)$. Subtract the slope divided by that.",
                explanation=r"Each step adds $1/\mu$. That is always above 1, and nears 1 as $\mu$ "
                "does, which gives the almost straight line.",
                mistakes={
                    "b - 1 / mu": "The slope is negative, so subtracting it makes $b$ larger.",
                    "1 / mu": "That is the step itself. Add it to $b$.",
                },
            ),
        ],
    ),
]

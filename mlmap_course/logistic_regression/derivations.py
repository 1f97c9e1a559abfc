"""What a student derives in the lesson on logistic regression."""

from mlmap_core.practice import Derivation, Step

DERIVATIONS = [
    Derivation(
        name="sigmoid_slope",
        title="The slope of the sigmoid",
        prompt=r"The sigmoid is $\mu = g(z) = 1/(1 + e^{-z})$.",
        symbols={"z": (-3, 3)},
        steps=[
            Step(
                "g'(z)",
                "e^(-z) / (1 + e^(-z))^2",
                prompt="Differentiate it.",
                hint=r"Write it as $u^{-1}$, with $u = 1 + e^{-z}$, and use the chain rule.",
                mistakes={
                    "-1 / (1 + e^(-z))^2": r"The chain rule also needs the derivative of the "
                    r"inside, $1 + e^{-z}$.",
                    "e^(-z) / (1 + e^(-z))": r"The derivative of $u^{-1}$ is $-u^{-2}$, so the "
                    "denominator is squared.",
                },
            ),
            Step(
                "g'(z)",
                "mu (1 - mu)",
                prompt=r"Now write the same slope with $\mu$ alone.",
                defined={"mu": "g(z)", "g": "g(z)"},
                without="z",
                hint=r"Write $1 - \mu$ as one fraction, and look for it in your first line.",
                explanation="So the slope is the product of the two classes' probabilities.",
                mistakes={"mu^2": r"That accounts for the denominator, but not for $e^{-z}$."},
            ),
        ],
    ),
    Derivation(
        name="one_weight_gradient",
        title="The gradient for one weight",
        prompt=r"One point has the feature $x$, the label $y$, and $\mu = g(b + wx)$. Its term of "
        r"the log-likelihood is $\ell = y\log\mu + (1 - y)\log(1 - \mu)$.",
        symbols={"w": (-1, 1), "b": (-1, 1), "x": (0.5, 3), "y": [0, 1]},
        defined={"mu": "g(b + w x)"},
        steps=[
            Step(
                r"\partial\ell/\partial\mu",
                "y/mu - (1 - y)/(1 - mu)",
                prompt=r"Find how $\ell$ changes with the probability.",
                hint=r"Treat $y$ as a number. The derivative of $\log(1 - \mu)$ is $-1/(1 - \mu)$.",
                mistakes={
                    "y/mu + (1 - y)/(1 - mu)": r"The inside of $\log(1 - \mu)$ has the derivative "
                    "$-1$, which changes the sign of that term."
                },
            ),
            Step(
                r"\partial\mu/\partial w",
                "mu (1 - mu) x",
                prompt="Find how the probability changes with the weight.",
                hint="Multiply the slope of the sigmoid by the rate at which the score changes.",
                mistakes={
                    "mu (1 - mu)": "That is the rate with respect to the score. The score changes "
                    "$x$ times as fast as $w$.",
                    "mu (1 - mu) w": "The derivative of $b + wx$ with respect to $w$ is $x$.",
                },
            ),
            Step(
                r"\partial\ell/\partial w",
                "(y - mu) x",
                prompt="Multiply the two, and simplify as far as you can.",
                hint=r"Put your first line over the denominator $\mu(1 - \mu)$.",
                explanation=r"Nearly everything cancels, which leaves $(y - \mu)\,x$.",
                mistakes={
                    "(y - mu) mu (1 - mu) x": r"The factor $\mu(1 - \mu)$ cancels against the "
                    "denominator of your first line.",
                    "y - mu": "That is the derivative for $b$. For $w$ there is another factor.",
                },
            ),
        ],
    ),
    Derivation(
        name="plus_minus_gradient",
        title="The gradient, for the labels −1 and 1",
        prompt=r"Point $i$ has the label $s_i = \pm 1$ and the score $z_i = wx_i$, with no "
        r"intercept. It adds $J_i = \log(1 + e^{-s_i z_i})$ to the loss $J$.",
        symbols={"w": (-1, 1)},
        data={"x": (0.5, 3), "s": [-1, 1]},
        defined={"z_i": "w x_i"},
        steps=[
            Step(
                r"dJ_i/dz_i",
                "-s_i / (1 + e^(s_i z_i))",
                prompt="Differentiate one point's loss with respect to its score.",
                hint=r"The derivative of $\log u$ is $u'/u$. Here $u = 1 + e^{-s_i z_i}$.",
                explanation=r"That is $-s_i\,g(-s_i z_i)$, and $g(-s_i z_i)$ is the probability "
                "that the model gives to the wrong label.",
                mistakes={
                    "-1 / (1 + e^(s_i z_i))": "The exponent has the derivative $-s_i$, not $-1$.",
                    "-s_i / (1 + e^(-s_i z_i))": "The exponential stays when you differentiate "
                    "it, so it appears on top of the fraction too.",
                },
            ),
            Step(
                "dJ/dw",
                "-sum(s_i x_i / (1 + e^(s_i z_i)))",
                prompt="Now find the derivative of the whole loss with respect to the weight.",
                hint="Multiply by the rate at which $z_i$ changes with $w$, and add up the points.",
                explanation="A point with a large margin adds almost nothing, as a point with a "
                "small residual did.",
                mistakes={
                    "-sum(s_i / (1 + e^(s_i z_i)))": "A score changes $x_i$ times as fast as $w$."
                },
            ),
        ],
    ),
    Derivation(
        name="dose_gradient",
        title="The gradient of another model",
        prompt=r"Plant $i$ is sprayed with a dose $x_i$ of spores, and falls ill ($y_i = 1$) or "
        r"does not ($y_i = 0$). It falls ill with probability $\mu_i = 1 - e^{-wx_i}$, where "
        "$w > 0$. The $n$ plants are independent.",
        symbols={"w": (0.2, 1.2)},
        data={"x": (0.5, 3), "y": [0, 1]},
        defined={"mu_i": "1 - e^(-w x_i)"},
        steps=[
            Step(
                r"\ell(w)",
                "sum(y_i log(mu_i) + (1 - y_i) log(1 - mu_i))",
                prompt=r"Write the log-likelihood. You may use $\mu_i$.",
                constant_in="w",
                hint=r"Each plant is one toss of a coin with the bias $\mu_i$.",
                mistakes={
                    "sum(y_i log(mu_i))": r"A healthy plant counts too: its probability is "
                    r"$1 - \mu_i$."
                },
            ),
            Step(
                r"d\mu_i/dw",
                "x_i e^(-w x_i)",
                prompt="Find how one plant's probability changes with the weight.",
                hint="The exponent has the derivative $-x_i$.",
                explanation=r"That is $x_i(1 - \mu_i)$.",
                mistakes={
                    "mu_i (1 - mu_i) x_i": "That is for a sigmoid. Differentiate this model's own "
                    r"$\mu_i$.",
                    "w e^(-w x_i)": "That is the derivative with respect to $x_i$.",
                },
            ),
            Step(
                r"d\ell/dw",
                "sum((y_i - mu_i) x_i / mu_i)",
                prompt="Use the chain rule, and add up the plants.",
                hint=r"As for any coin, a plant's term changes with $\mu_i$ at the rate "
                r"$(y_i - \mu_i)/(\mu_i(1 - \mu_i))$.",
                explanation=r"The residual is still there, but so is a factor $1/\mu_i$. With the "
                "sigmoid, the whole denominator cancelled.",
                mistakes={
                    "sum((y_i - mu_i) x_i)": "That is the gradient of logistic regression. Here "
                    r"only the factor $1 - \mu_i$ cancels."
                },
            ),
        ],
    ),
]

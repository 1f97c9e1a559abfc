"""Derivations of the lesson on priors as regularization."""

from mlmap_core.practice import ChoiceStep, Derivation, Option, Step

ONE_WEIGHT = Derivation(
    name="one_weight_ridge",
    title="Ridge with one weight",
    prompt=r"With one feature and no intercept, ridge minimizes "
    r"$f(w) = \sum_i (y_i - wx_i)^2 + \lambda w^2$.",
    symbols={"w": (-2, 3), "lambda": (0.5, 6)},
    data={"x": (-2, 5), "y": (-3, 8)},
    steps=[
        Step(
            "f'(w)",
            "-2 sum(x_i (y_i - w x_i)) + 2 lambda w",
            prompt="Differentiate with respect to $w$.",
            hint="By the chain rule, each square gives twice its bracket, times $-x_i$.",
            mistakes={
                "2 sum(x_i (y_i - w x_i)) + 2 lambda w": "The derivative of $y_i - wx_i$ is "
                "$-x_i$, with a minus sign.",
                "-2 sum(x_i (y_i - w x_i)) + lambda w": "The derivative of $w^2$ is $2w$.",
                "-2 sum(y_i - w x_i) + 2 lambda w": "The chain rule brings a factor $x_i$.",
                "-2 sum(x_i (y_i - w x_i)) + 2 n lambda w": "The penalty is outside the sum.",
            },
        ),
        Step(
            r"\hat w",
            "sum(x_i y_i)/(sum(x_i^2) + lambda)",
            prompt="Set the derivative to zero, and solve for $w$.",
            hint="Split the sum in two, and collect the terms in $w$.",
            mistakes={
                "sum(x_i y_i)/sum(x_i^2)": "That is least squares, with no penalty.",
                "sum(x_i y_i)/(sum(x_i^2) - lambda)": "Both terms in $w$ have the same sign. A "
                "penalty should make the weight smaller.",
                "sum(x_i y_i)/(sum(x_i^2) + n lambda)": r"$\lambda$ is added only once.",
            },
        ),
    ],
)

OFF_CENTRE = Derivation(
    name="prior_off_centre",
    title="A Gaussian prior with any mean",
    prompt=r"Each of $n$ targets is $y_i = wx_i$ plus independent Gaussian noise, with mean 0 and "
    r"standard deviation $\sigma$. The prior on $w$ is a Gaussian with mean $m$ and standard "
    r"deviation $\tau$.",
    symbols={"w": (-2, 3), "m": (-2, 3), "sigma": (0.5, 3), "tau": (0.3, 2)},
    data={"x": (-2, 5), "y": (-3, 8)},
    steps=[
        Step(
            "J(w)",
            "sum((y_i - w x_i)^2)/(2 sigma^2) + (w - m)^2/(2 tau^2)",
            prompt=r"Write the loss, $-\ell - \log p(w)$.",
            constant_in="w",
            hint="Minus the logarithm of a bell is the squared distance from its centre, over "
            "twice its variance.",
            mistakes={
                "sum((y_i - w x_i)^2)/(2 sigma^2) + w^2/(2 tau^2)": "That prior is centred on 0.",
                "sum((y_i - w x_i)^2)/(2 sigma^2) - (w - m)^2/(2 tau^2)": "Leaving $m$ should "
                "raise the loss, so the prior's term is added.",
                "sum((y_i - w x_i)^2)/(2 sigma^2)": r"That is $-\ell$. Add the prior's term.",
            },
        ),
        Step(
            "J'(w)",
            "-sum(x_i (y_i - w x_i))/sigma^2 + (w - m)/tau^2",
            prompt="Differentiate with respect to $w$.",
            hint="Each square brings down a 2, which cancels the 2 beneath it.",
            mistakes={
                "sum(x_i (y_i - w x_i))/sigma^2 + (w - m)/tau^2": "The derivative of "
                "$y_i - wx_i$ is $-x_i$, with a minus sign.",
            },
        ),
        Step(
            r"\hat w",
            "(sum(x_i y_i)/sigma^2 + m/tau^2)/(sum(x_i^2)/sigma^2 + 1/tau^2)",
            prompt="Set the derivative to zero, and solve for $w$.",
            hint="Collect the two terms in $w$ on one side, and the other two on the other.",
            explanation="It is a precision-weighted average of the MLE and $m$. A narrow prior "
            "now shrinks the weight towards $m$, and with $m = 0$ this is ridge.",
            mistakes={
                "sum(x_i y_i)/(sum(x_i^2) + sigma^2/tau^2)": "That is ridge, with no $m$.",
                "(sum(x_i y_i)/sigma^2 - m/tau^2)/(sum(x_i^2)/sigma^2 + 1/tau^2)": "A larger $m$ "
                "should give a larger weight. Check the sign of its term.",
            },
        ),
    ],
)

SOFT_THRESHOLD = Derivation(
    name="soft_threshold_cases",
    title="The lasso with one weight",
    prompt=r"Write $a$ for the MLE, and $t$ for $\lambda/n$, which is positive. The lasso "
    r"minimizes $f(w) = \frac12(w - a)^2 + t\,|w|$.",
    symbols={"w": (0.5, 5), "a": (2, 6), "t": (0.2, 1.8)},
    steps=[
        Step(
            "f'(w)",
            "w - a + t",
            prompt="Differentiate on the side where $w > 0$.",
            hint="There, $|w|$ is just $w$.",
            mistakes={
                "w - a + t w": "The slope of $|w|$ is 1 there, however large $w$ is.",
                "2(w - a) + t": "The 2 from the square cancels the half in front.",
                "w - a - t": "That is the derivative on the side where $w < 0$.",
            },
        ),
        Step(
            r"\hat w",
            "a - t",
            prompt="Suppose that $a > t$. Where is the minimum?",
            hint="Set your derivative to zero, and check that this $w$ is positive.",
            mistakes={
                "a + t": "The penalty should move the weight towards 0, and not away.",
                "a/(1 + t)": "That is how ridge shrinks. Solve your own derivative.",
            },
        ),
        Step(
            r"\hat w",
            "a + t",
            prompt="Now suppose that $a < -t$. Where is the minimum?",
            symbols={"a": (-6, -2), "w": (-5, -0.5)},
            hint="Look on the side where $w < 0$. There, $|w|$ is $-w$.",
            mistakes={"a - t": "On this side the slope of $|w|$ is $-1$."},
        ),
        ChoiceStep(
            "Last, suppose that $a$ is between $-t$ and $t$. Where is the minimum?",
            [
                Option(
                    "At $a$, the MLE",
                    "Unless $a$ is 0, a step towards 0 from there saves more "
                    "penalty than it costs in fit.",
                ),
                Option(
                    "At 0, the corner",
                    "The slope is negative everywhere to the left of 0, and positive everywhere "
                    "to its right. So $f$ is lowest at the corner.",
                    correct=True,
                ),
                Option(
                    "At $a - t$, as before",
                    "That is negative here, and the formula was derived for a positive $w$.",
                ),
                Option("There is none", "A minimum at a corner does not need a zero slope."),
            ],
            hint="What sign does the derivative have on each side of 0?",
        ),
    ],
)

DERIVATIONS = [ONE_WEIGHT, OFF_CENTRE, SOFT_THRESHOLD]

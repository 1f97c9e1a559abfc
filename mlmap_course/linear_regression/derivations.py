"""Derivations of the lesson on linear regression."""

from mlmap_core.practice import Derivation, Step

BELL = Derivation(
    name="bell_peak",
    title="The MLE of a Gaussian",
    prompt=r"The points $x_1, \dots, x_n$ are not all equal. Each adds "
    r"$-\log\sigma - \frac{(x_i - \mu)^2}{2\sigma^2}$ to $\ell$, and a constant.",
    symbols={"mu": (-2, 6), "sigma": (0.5, 4)},
    data={"x": (0, 9)},
    steps=[
        Step(
            r"\frac{\partial\ell}{\partial\mu}",
            "sum(x_i - mu)/sigma^2",
            prompt=r"Add over the points, and differentiate with $\sigma$ held still.",
            hint=r"By the chain rule, $(x_i - \mu)^2$ has the derivative $-2(x_i - \mu)$.",
            mistakes={
                "sum(x_i - mu)/(2 sigma^2)": "The square brings down a 2, which cancels the other.",
                "sum(mu - x_i)/sigma^2": "There are two minus signs: one in front of the square, "
                "and one from the chain rule.",
                "(sum(x_i) - mu)/sigma^2": r"Each of the $n$ points brings its own $-\mu$.",
            },
        ),
        Step(
            r"\hat\mu",
            "sum(x_i)/n",
            prompt=r"Set that to zero, and solve for $\mu$.",
            hint=r"The sum of $x_i - \mu$ is the sum of the $x_i$, less $n\mu$.",
        ),
        Step(
            r"\frac{\partial\ell}{\partial\sigma}",
            "-n/sigma + sum((x_i - mu)^2)/sigma^3",
            prompt=r"Now differentiate $\ell$ with $\mu$ held still.",
            hint=r"The derivative of $1/\sigma^2$ is $-2/\sigma^3$.",
            mistakes={
                "-1/sigma + sum((x_i - mu)^2)/sigma^3": r"Each point has its own $-\log\sigma$.",
                "-n/sigma - sum((x_i - mu)^2)/sigma^3": r"The derivative of $1/\sigma^2$ is "
                "negative, and that cancels the minus sign in front.",
                "-n/(2 sigma^2) + sum((x_i - mu)^2)/(2 sigma^4)": r"That is the derivative with "
                r"respect to $\sigma^2$. Here we vary $\sigma$.",
            },
        ),
        Step(
            r"\hat\sigma^2",
            "sum((x_i - xbar)^2)/n",
            prompt=r"Put in $\hat\mu$, set this to zero too, and solve for $\sigma^2$.",
            defined={"mu": "xbar"},
            hint=r"Multiply by $\sigma^3$.",
            explanation="It is the mean squared distance from the mean.",
            mistakes={
                "sum((x_i - xbar)^2)/(n - 1)": "Many books divide by $n - 1$, but your equation "
                "does not, and so the MLE does not.",
                "sqrt(sum((x_i - xbar)^2)/n)": r"That is $\hat\sigma$. The variance is its square.",
            },
        ),
    ],
)

THROUGH_THE_ORIGIN = Derivation(
    name="slope_through_origin",
    title="A line through the origin",
    prompt=r"Each of $n$ targets is $y_i = wx_i$ plus independent Gaussian noise, with mean 0 and "
    r"a known standard deviation $\sigma$. The $x_i$ are not all zero.",
    symbols={"w": (-2, 3), "sigma": (0.5, 3)},
    data={"x": (-2, 5), "y": (-3, 8)},
    steps=[
        Step(
            r"\ell(w)",
            "-sum((y_i - w x_i)^2)/(2 sigma^2)",
            prompt="Write the log-likelihood.",
            constant_in="w",
            hint="Each $y_i$ comes from a bell whose centre is $wx_i$.",
            mistakes={
                "-sum((y_i - w x_i)^2)/sigma^2": r"A Gaussian's exponent divides by $2\sigma^2$.",
                "-sum((y_i - w x_i)^2)/(2 sigma)": r"The exponent divides by the variance.",
                "-sum((y_i - w x_i)^2)": r"That has the same peak, but it is not $\ell$. You may "
                "drop terms, but keep the factors.",
            },
        ),
        Step(
            r"\ell'(w)",
            "sum(x_i (y_i - w x_i))/sigma^2",
            prompt="Differentiate with respect to $w$.",
            hint="By the chain rule, you need the derivative of $y_i - wx_i$, which is $-x_i$.",
            mistakes={
                "sum(y_i - w x_i)/sigma^2": "The chain rule brings a factor $x_i$ to each term.",
            },
        ),
        Step(
            r"\hat w",
            "sum(x_i y_i)/sum(x_i^2)",
            prompt="Set the derivative to zero, and solve for $w$.",
            hint="Split the sum in two, and take $w$ out of the second.",
            explanation=r"It is the normal equations for one column. $\sigma$ has dropped out.",
            mistakes={
                "sum(y_i)/sum(x_i)": "A factor $x_i$ cannot be cancelled between two sums, since "
                "it differs from term to term.",
                "sum(x_i y_i)/(sum(x_i))^2": "Square each $x_i$ first, and then add.",
            },
        ),
    ],
)

UNEQUAL_NOISE = Derivation(
    name="unequal_noise",
    title="Unequal variances",
    prompt="Each of $n$ targets is $y_i = wx_i$ plus independent Gaussian noise with mean 0. The "
    "noise of point $i$ has a known variance of its own, $v_i$. The $x_i$ are not all zero.",
    symbols={"w": (-2, 3)},
    data={"x": (-2, 5), "y": (-3, 8), "v": (0.5, 5)},
    steps=[
        Step(
            r"\ell(w)",
            "-sum((y_i - w x_i)^2/(2 v_i))",
            prompt="Write the log-likelihood.",
            constant_in="w",
            hint=r"In each point's bell, $v_i$ takes the place of $\sigma^2$.",
            mistakes={
                "-sum((y_i - w x_i)^2/(2 v_i^2))": "$v_i$ is a variance already. Do not square it.",
                "-sum((y_i - w x_i)^2)/(2 sum(v_i))": "Each square is divided by its own $v_i$, "
                "inside the sum.",
            },
        ),
        Step(
            r"\ell'(w)",
            "sum(x_i (y_i - w x_i)/v_i)",
            prompt="Differentiate with respect to $w$.",
            hint="The variances do not depend on $w$, but they must stay inside the sum.",
            mistakes={
                "sum((y_i - w x_i)/v_i)": "The chain rule brings a factor $x_i$ to each term.",
            },
        ),
        Step(
            r"\hat w",
            "sum(x_i y_i/v_i)/sum(x_i^2/v_i)",
            prompt="Set the derivative to zero, and solve for $w$.",
            hint="Split the sum in two, and take $w$ out of the second.",
            explanation="A point with a huge variance adds almost nothing to either sum.",
            mistakes={
                "sum(x_i y_i)/sum(x_i^2)": "The variances would cancel only if all were equal.",
                "sum(x_i y_i v_i)/sum(x_i^2 v_i)": "That lets the noisiest points count most.",
            },
        ),
    ],
)

DERIVATIONS = [BELL, THROUGH_THE_ORIGIN, UNEQUAL_NOISE]

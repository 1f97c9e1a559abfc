"""What a student derives in the lesson on softmax regression."""

from mlmap_core.practice import Derivation, Step

SCORES = {"z_A": (-2, 2), "z_B": (-2, 2), "z_C": (-2, 2)}
TOTAL = "(e^(z_A) + e^(z_B) + e^(z_C))"

DERIVATIONS = [
    Derivation(
        name="shifted_scores",
        title="Translation invariance",
        prompt="Three classes have the scores $z_A$, $z_B$ and $z_C$, and their powers have the "
        "total $S = e^{z_A} + e^{z_B} + e^{z_C}$. We add the number $c$ to every score.",
        symbols={**SCORES, "c": (0.5, 3)},
        defined={"S": TOTAL},
        steps=[
            Step(
                r"S_\text{new}",
                "e^c S",
                prompt="Write the new total with $S$ and $c$ alone.",
                without=list(SCORES),
                hint="Use $e^{z + c} = e^c e^z$ in each of the three terms.",
                mistakes={
                    "S + 3 e^c": "Adding $c$ to an exponent multiplies the power by $e^c$.",
                    "e^(3 c) S": "The three powers are added, so their common factor comes out "
                    "only once.",
                },
            ),
            Step(
                r"p_A",
                "e^(z_A) / S",
                prompt="Write the new probability of A, and simplify until $c$ has gone.",
                without="c",
                hint="Divide the new power of A by the new total.",
                explanation="That is the probability that A had before.",
                mistakes={"e^(z_A + c) / S": "The total has changed too."},
            ),
        ],
    ),
    Derivation(
        name="two_class_softmax",
        title="The softmax of two scores",
        prompt=r"There are only two classes, with the scores $z_A$ and $z_B$. Call their "
        r"difference $u = z_A - z_B$.",
        symbols={"z_A": (-2, 2), "z_B": (-2, 2)},
        defined={"u": "z_A - z_B"},
        steps=[
            Step(
                "p_A",
                "e^(z_A) / (e^(z_A) + e^(z_B))",
                prompt="Write the softmax probability of A.",
                hint="Divide the power of A by the total of the two powers.",
                mistakes={"z_A / (z_A + z_B)": "Raise $e$ to the power of each score first."},
            ),
            Step(
                "p_A",
                "1 / (1 + e^(-u))",
                prompt="Now write it with $u$ alone.",
                without=["z_A", "z_B"],
                hint="Divide the top and the bottom by $e^{z_A}$.",
                explanation="That is the sigmoid of the difference, $g(u)$.",
                mistakes={"1 / (1 + e^u)": "That is $p_B$. Check the sign of $z_B - z_A$."},
            ),
        ],
    ),
    Derivation(
        name="softmax_slopes",
        title="How one point's loss changes with its scores",
        prompt="A point has the scores $z_A$, $z_B$ and $z_C$, whose softmax is $P_A$, $P_B$ and "
        "$P_C$. Its true class is B.",
        symbols=SCORES,
        defined={f"P_{name}": f"e^(z_{name}) / {TOTAL}" for name in "ABC"},
        steps=[
            Step(
                "J",
                f"log{TOTAL} - z_B",
                prompt="Write its loss in terms of the three scores.",
                without=["P_A", "P_B", "P_C"],
                hint=r"It is $-\log P_B$, and the logarithm of a fraction is a difference.",
                explanation=r"The form $\log(e^{z_A} + e^{z_B} + e^{z_C}) - z_B$ is the easiest "
                "to differentiate.",
                mistakes={"z_A + z_C": "The logarithm of a sum is not the sum of the logarithms."},
            ),
            Step(
                r"\partial J/\partial z_A",
                "P_A",
                prompt="Differentiate with respect to the score of a wrong class. You may use the "
                "probabilities.",
                hint=r"$z_A$ appears only inside the logarithm. The derivative of $\log u$ is "
                "$u'/u$.",
                mistakes={
                    "0": "$z_A$ is in the total, so it does affect the probability of B.",
                    f"1 / {TOTAL}": "The chain rule also needs the derivative of the total.",
                },
            ),
            Step(
                r"\partial J/\partial z_B",
                "P_B - 1",
                prompt="Now differentiate with respect to the score of the true class.",
                hint="$z_B$ appears twice: inside the logarithm, and on its own.",
                explanation="It is negative, so raising the true class's score lowers the loss.",
                mistakes={
                    "P_B": "The true class's score also appears outside the logarithm.",
                    "-1": "$z_B$ is also in the total, inside the logarithm.",
                },
            ),
        ],
    ),
    Derivation(
        name="shared_weight_gradient",
        title="The gradient of a model of choices",
        prompt="A traveller can take any of $K$ routes, and route $k$ takes $x_k$ hours. Its score "
        "is $wx_k$, with the same weight $w$ for every route, and the softmax of the scores gives "
        "its probability $P_k$. She takes a route of $t$ hours.",
        symbols={"w": (-1.5, -0.2), "t": (0.5, 3)},
        data={"x_k": (0.5, 3)},
        defined={"P_k": "e^(w x_k) / sum_k(e^(w x_k))"},
        steps=[
            Step(
                "J(w)",
                "log(sum_k(e^(w x_k))) - w t",
                prompt="Write the loss for her choice.",
                hint="Her route has the score $wt$. Take minus the logarithm of its probability.",
                mistakes={
                    "w sum_k(x_k) - w t": "The logarithm of a sum is not the sum of the logarithms."
                },
            ),
            Step(
                "J'(w)",
                "sum_k(P_k x_k) - t",
                prompt="Differentiate it. You may use $P_k$.",
                hint="This time $w$ is in every term of the total, and each brings out its $x_k$.",
                explanation="That is the time that the model expects her to choose, minus the "
                "time that she chose: predicted minus observed, once again.",
                mistakes={
                    "1 - t": "By the chain rule, each term of the total brings out its own $x_k$.",
                    "sum_k(P_k x_k)": "The score of her own route depends on $w$ too.",
                },
            ),
        ],
    ),
]

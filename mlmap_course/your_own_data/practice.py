"""Questions and exercises of the lesson on fitting your own table."""

import numpy as np

from mlmap_core.practice import ChoiceQuestion, Exercise, NumberQuestion, Option

QUESTIONS = [
    ChoiceQuestion(
        name="travel_survey",
        prompt="A survey records how each student travels: 1 for bicycle, 2 for bus, 3 for on "
        "foot. You want to predict that column. Which model suits it?",
        options=[
            Option(
                "Softmax regression",
                "The three codes are classes with no order. Choose the model by what the values "
                "mean, and not by how they are stored.",
                correct=True,
            ),
            Option(
                "Linear regression",
                "The numbers are only names. A line would treat the bus as halfway between a "
                "bicycle and walking, and could predict 2.4.",
            ),
            Option(
                "Logistic regression",
                "Logistic regression is a coin: it has two outcomes, and this column has three.",
            ),
        ],
    ),
    ChoiceQuestion(
        name="scaling_new_rows",
        prompt="You have standardized the training rows. Which mean and standard deviation should "
        "standardize the held-out rows?",
        options=[
            Option(
                "Those of the held-out rows",
                "Then the same bird would get different features depending on which others were "
                "held out with it. And one new bird alone has no standard deviation.",
            ),
            Option(
                "Those of the whole table",
                "Then the held-out rows would have helped to build the model. They would not be "
                "a fair stand-in for data that you have not seen.",
            ),
            Option(
                "None: they keep their own units",
                "The weights are per standard deviation. A mass of 4,000 g would be read as "
                "4,000 standard deviations.",
            ),
            Option(
                "Those of the training rows",
                "The scaling is part of the model. It is learned from the training rows, and then "
                "applied unchanged to every new row.",
                correct=True,
            ),
        ],
    ),
    ChoiceQuestion(
        name="widening_the_prior",
        prompt=r"We predict a penguin's species from its bill, and widen the prior from "
        r"$\tau = 0.01$ to 100. We do so on 60 random splits of the birds. What does the MAP's "
        "held-out log-likelihood do on every one of them?",
        options=[
            Option(
                "It keeps rising, up to the widest prior",
                "That is true on the training rows. On the held-out rows it happens on only 15 of "
                "the 60 splits, since large weights also fit the luck of the training rows.",
            ),
            Option(
                "It rises at first, as the narrowest priors give way",
                r"At $\tau = 0.01$ the model all but ignores the bills. What happens later is up "
                "to the split: on 45 of the 60 the score peaks and then falls, and on 15 it goes "
                "on rising.",
                correct=True,
            ),
            Option(
                "It falls at first, as the model starts to overfit",
                r"At $\tau = 0.01$ the weights are held near zero, and the model underfits. A "
                "prior can be too strong.",
            ),
            Option(
                "It reaches a peak, and then falls as the model overfits",
                "That is the usual shape, on 45 of the 60 splits. On the other 15, the widest "
                "prior does best on the held-out birds.",
            ),
        ],
        explorer="workbench",
        params={"prior_scale": 6.0},
    ),
    ChoiceQuestion(
        name="scikit_learn_default",
        prompt="You fit scikit-learn's `LogisticRegression()`, with its default settings, to the "
        "250 training birds. How does its weight for body mass compare with the MLE's 4.8?",
        options=[
            Option(
                "It is the same, up to rounding",
                "The name suggests so, and ours with no argument is the MLE. But scikit-learn's "
                "adds a penalty on the weights unless you turn it off.",
            ),
            Option(
                "It is much larger in size",
                "scikit-learn does change the loss, but by a penalty on large weights. That "
                "pulls this one towards zero.",
            ),
            Option(
                "It is much smaller in size",
                "It comes to 2.7. By default scikit-learn adds a penalty on the weights, which is "
                "a Gaussian prior under another name.",
                correct=True,
            ),
        ],
    ),
    NumberQuestion(
        name="prior_scale_as_c",
        prompt=r"You want logistic regression under a Gaussian prior with $\tau = 0.5$. Which `C` "
        "do you give scikit-learn?",
        answer=0.25,
        explanation=r"$C = \tau^2$. A small $C$ is a narrow prior, and so a strong penalty.",
        mistakes={
            0.5: r"That is the prior's standard deviation $\tau$. $C$ is its variance.",
            4: r"That is $1/\tau^2$, the strength of the penalty. $C$ multiplies the data term, "
            "so it runs the other way.",
            2: r"That is $1/(2\tau^2)$, the factor on $\|w\|^2$ in $J$. $C$ multiplies the data "
            "term, so it runs the other way.",
        },
    ),
]


def scale_held_out(X_train: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    """X_test, standardized column by column with what was learned from X_train."""
    mean, sd = X_train.mean(axis=0), X_train.std(axis=0, ddof=1)
    # A column that never varies has nothing to divide by, so it is only centred.
    # Its values are compared, because rounding can leave its sd just above 0.
    varies = X_train.max(axis=0) > X_train.min(axis=0)
    return (X_test - mean) / np.where(varies, sd, 1)


def held_out_log_likelihood(P: np.ndarray, labels: np.ndarray) -> float:
    """The log-probability that P, of shape (n, K), gives to these n labels from 0 to K − 1."""
    own_class = P[np.arange(len(labels)), labels]
    return np.log(own_class).sum()


def _own_class(P: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return P[np.arange(len(labels)), labels]


def _scaled_by(rows: np.ndarray, X: np.ndarray, ddof: int = 1, least_sd: float = 0) -> np.ndarray:
    sd = rows.std(axis=0, ddof=ddof)
    return (X - rows.mean(axis=0)) / np.where(sd > least_sd, sd, 1)


EXERCISES = [
    Exercise(
        solution=scale_held_out,
        forbidden=["mlmap_core.fitting", "sklearn"],
        cases=[
            (np.array([[1.0, 10], [2, 30], [3, 50]]), np.array([[2.0, 70], [5, 20]])),
            (np.array([[0.0], [4], [5], [11]]), np.array([[6.0], [-3], [1]])),
            (np.array([[1.0, 7], [3, 7], [8, 7]]), np.array([[2.0, 9], [6, 7]])),
            (np.array([[1.0, 0.1], [3, 0.1], [8, 0.1]]), np.array([[2.0, 0.2]])),
            (np.array([[1e-9], [2e-9], [6e-9]]), np.array([[4e-9], [0]])),
            (np.array([[1, 10], [2, 30], [4, 50]]), np.array([[3, 25]])),
        ],
        hints=[
            "`X_train.mean(axis=0)` has one mean for each column, and so has "
            "`X_train.std(axis=0, ddof=1)`.",
            "A column varies if its largest value is above its smallest. With one such answer for "
            "each column, divide by `np.where(varies, sd, 1)`.",
        ],
        mistakes={
            lambda X_train, X_test: _scaled_by(X_test, X_test): (
                "That uses the held-out rows' own mean and standard deviation. The weights were "
                "learned on the scale of the training rows."
            ),
            lambda X_train, X_test: _scaled_by(np.vstack([X_train, X_test]), X_test): (
                "That learns the scaling from all the rows, so the held-out ones leak into it."
            ),
            lambda X_train, X_test: _scaled_by(X_train, X_test, ddof=0): (
                "Close: NumPy divides by $n$ unless told otherwise, and pandas by $n - 1$. Either "
                "would serve, but pass `ddof=1` to match the lesson."
            ),
            lambda X_train, X_test: (X_test - X_train.mean()) / X_train.std(ddof=1): (
                "That takes one mean over the whole table. Pass `axis=0` for one to a column."
            ),
            lambda X_train, X_test: (X_test - X_train.mean(0)) / X_train.std(0, ddof=1): (
                "Right, until a column is constant in the training rows. Then it divides by zero."
            ),
            lambda X_train, X_test: _scaled_by(X_train, X_test): (
                "The second column is constant, but its mean is rounded, so its standard "
                "deviation comes out near $10^{-17}$ and not 0. Ask instead whether the column's "
                "largest value is above its smallest."
            ),
            lambda X_train, X_test: _scaled_by(X_train, X_test, least_sd=1e-8): (
                "This column does vary, in small units, and your threshold calls it constant. "
                "Ask instead whether its largest value is above its smallest."
            ),
        },
    ),
    Exercise(
        solution=held_out_log_likelihood,
        forbidden=["sklearn"],
        cases=[
            (np.array([[0.8, 0.2], [0.6, 0.4], [0.1, 0.9]]), np.array([0, 1, 1])),
            (np.array([[0.2, 0.5, 0.3], [0.7, 0.1, 0.2]]), np.array([2, 0])),
            (np.tile([0.3, 0.7], (2000, 1)), np.arange(2000) % 2),
            (np.array([[0.5, 0.5, 0.0], [0.0, 0.25, 0.75]]), np.array([0, 1])),
            (np.array([[1e-30, 1.0], [0.5, 0.5]]), np.array([0, 0])),
            (np.array([[1.0, 0.0], [0.5, 0.5]]), np.array([1, 0])),
        ],
        hints=[
            "Each row contributes one number: the probability in the column of its own label.",
            "`P[np.arange(len(labels)), labels]` picks those out. Take logarithms, then add.",
        ],
        mistakes={
            lambda P, labels: np.log(P.max(axis=1)).sum(): (
                "That scores the class that the model predicts. Score the class that occurred, so "
                "that a confident mistake costs something."
            ),
            lambda P, labels: np.log(_own_class(P, labels)).mean(): (
                "That is the average over the rows. The log-likelihood is their sum."
            ),
            lambda P, labels: np.log(P[:, labels]).sum(): (
                "`P[:, labels]` pairs every row with every label. Pair each row with its own."
            ),
            lambda P, labels: np.sum(np.eye(P.shape[1])[labels] * np.log(P)): (
                r"Where another class has probability 0, this computes $0 \cdot \log 0$, which is "
                "`nan`. Pick out each row's own probability first, and then take logarithms."
            ),
            lambda P, labels: np.log(_own_class(P, labels).prod()): (
                "The product underflows to 0 on many rows. Take the logarithms first, then add."
            ),
            lambda P, labels: np.sum(labels * np.log(P[:, 1]) + (1 - labels) * np.log(P[:, 0])): (
                "That formula is for two classes. Pick out the probability of each row's own "
                "label, which works for any number."
            ),
        },
    ),
]

"""The descent explorer, driven by a student's gradient."""

import re
import sys
import threading
import time

import numpy as np
import pytest
from scipy.special import expit

from mlmap_course.optimizers import student_gradient

pytestmark = pytest.mark.filterwarnings("error")
LAST = 10**9


def right_gradient(w, X, y):
    return X.T @ (expit(X @ w) - y)


def descent_path(explorer):
    return explorer._state.scene.run(explorer.params).path


@pytest.mark.parametrize("data", ["one feature", "two features"])
def test_a_students_gradient_drives_the_path_and_cannot_corrupt_the_data(make, data):
    first_columns = set()

    def careless(w, X, y):
        first_columns.update(X[:, 0])
        answer = right_gradient(w, X, y)
        w[:], X[:], y[:] = 9, 9, 9
        return list(answer)

    ours, theirs = (make("descent", data=data, prior=True, gradient=g) for g in (None, careless))
    assert descent_path(theirs).weights == pytest.approx(descent_path(ours).weights)
    assert first_columns == {1}
    assert "Your gradient matches ∇J along this path" in theirs.readout
    assert "gradient=careless" in theirs._state.call(theirs.params)


def test_a_flipped_sign_climbs(make):
    explorer = make("descent", gradient=lambda w, X, y: -right_gradient(w, X, y))
    losses = descent_path(explorer).losses
    assert len(losses) > 20
    assert (np.diff(losses) > 0).all()
    assert "sign flipped" in explorer.readout


@pytest.mark.parametrize(
    ("gradient", "words"),
    [
        (lambda w, X, y: None, "returns nothing yet"),
        (lambda w, X, y: expit(X @ w) - y, r"shape \(40,\), but w has shape \(3,\)"),
        (lambda w, X, y: right_gradient(w, X, y)[:, None], r"shape \(3, 1\)"),
        (lambda w, X, y: "up", "'up', not an array of numbers"),
        (lambda w, X, y: w * np.nan, "NaN or infinity"),
        (lambda w, X, y: X @ y, r"raised ValueError on line \d+"),
        (lambda w: w, "raised TypeError.*1 positional argument"),
        (lambda w, X, y: sys.exit(), "raised SystemExit"),
        (lambda w, X, y: 10**5000, "returned an integer of more than 300 digits"),
        (lambda w, X, y: right_gradient(w, X, y) / len(y), "0.0250 times ∇J"),
        (lambda w, X, y: X.T @ (X @ w - y), r"At step 0 your gradient is \(.*\), but ∇J is"),
        (lambda w, X, y: 0 * w, "At step 0 your gradient is"),
        (lambda w, X, y: right_gradient(w, X, y) if w[1] < 0 else [][0], r"After \d steps.*Index"),
    ],
)
def test_a_faulty_gradient_is_explained_in_the_readout(make, gradient, words):
    assert re.search(words, make("descent", gradient=gradient, step=LAST).readout)


@pytest.mark.parametrize(
    "gradient",
    [
        lambda w, X, y: X.T @ (expit(X[:, 1:] @ w[1:]) - y),
        lambda w, X, y: X.T @ (np.exp(X @ w) / (1 + np.exp(X @ w)) - y),
        lambda w, X, y: X.T @ np.subtract(expit(X @ w), y, out=y.astype(float, copy=False)),
    ],
    ids=["no intercept", "overflows", "changes y"],
)
def test_a_gradient_that_the_checker_refuses_is_not_called_right(make, gradient):
    readout = make("descent", gradient=gradient, step=LAST).readout
    assert "matches ∇J along this path, but fails the exercise at w = (" in readout


def test_a_gradient_that_was_called_and_not_passed_is_refused(make):
    with pytest.raises(ValueError, match="no brackets"):
        make("descent", gradient=np.zeros(2))


def test_only_the_students_own_printing_is_held_back(make, capsys):
    def chatty(w, X, y):
        print("w is", w)
        print("oh", file=sys.stderr)
        if w[1] == -1.5:
            bystander = threading.Thread(target=print, args=["from another thread"])
            bystander.start()
            bystander.join()
        return right_gradient(w, X, y)

    stdout = sys.stdout
    assert "your code printed: w is [" in make("descent", gradient=chatty).readout
    assert tuple(capsys.readouterr()) == ("from another thread\n", "")
    assert sys.stdout is stdout


def test_an_endless_loop_is_ended_and_not_called_again(make, monkeypatch):
    monkeypatch.setattr(student_gradient, "SECONDS", 0.5)
    calls = []

    def endless(w, X, y):
        calls.append(w)
        while True:
            print("still here")

    explorer = make("descent", gradient=endless)
    explorer.set(learning_rate=2)
    assert "did not return within 0.5 seconds" in explorer.readout
    assert len(calls) == 1


def test_a_slow_gradient_keeps_the_steps_that_it_made(make, monkeypatch):
    monkeypatch.setattr(student_gradient, "SECONDS", 1.0)

    def slow(w, X, y):
        time.sleep(0.03)
        return right_gradient(w, X, y)

    explorer = make("descent", gradient=slow)
    assert "Your gradient is slow" in explorer.readout
    assert 1 < len(descent_path(explorer).losses) < 40

"""The right option cannot be picked out by its length, its place or its form."""

import math
import re
from collections import Counter

import pytest

from mlmap_core.practice import ChoiceQuestion, catalog

LESSONS = {
    lesson.name: questions
    for lesson in catalog.course()
    if (questions := [item for item in lesson.items if isinstance(item, ChoiceQuestion)])
}
COURSE = [question for questions in LESSONS.values() for question in questions]
every_lesson = pytest.mark.parametrize("questions", LESSONS.values(), ids=LESSONS)
UNNOTICED = 3  # characters: a smaller difference in length is not seen


def length(option):
    """As it is seen: a LaTeX command is one sign."""
    return len(re.sub(r"[$`{}^_]", "", re.sub(r"\\[a-zA-Z]+", "x", option.text)))


def place(question):
    return [option.correct for option in question.options].index(True)


def lengths(question):
    """Of the right option, and of the wrong ones."""
    wrong = [length(option) for option in question.options]
    return wrong.pop(place(question)), wrong


def shortest(question):
    right, wrong = lengths(question)
    return right <= min(wrong) - UNNOTICED


def longest(question):
    right, wrong = lengths(question)
    return right >= max(wrong) + UNNOTICED


@every_lesson
def test_no_right_option_stands_out(questions):
    def stands_out(question):
        right, wrong = lengths(question)
        return not 0.7 * min(wrong) - UNNOTICED <= right <= 1.3 * max(wrong) + UNNOTICED

    assert [question.name for question in questions if stands_out(question)] == []


@every_lesson
@pytest.mark.parametrize("tell", [shortest, longest])
def test_length_is_no_guide(questions, tell):
    given_away = [question.name for question in questions if tell(question)]
    assert len(given_away) <= math.ceil(len(questions) / 4), given_away


@every_lesson
def test_the_right_option_is_not_the_only_one_with_a_reason_or_without(questions):
    def odd_one_out(question):
        reasons = [bool(re.search(r"\b(because|since)\b", o.text)) for o in question.options]
        right = reasons.pop(place(question))
        return len(reasons) > 1 and right not in reasons

    assert [question.name for question in questions if odd_one_out(question)] == []


@every_lesson
def test_no_place_is_right_more_than_half_the_time(questions):
    places = Counter("ABCDEF"[place(question)] for question in questions)
    assert max(places.values()) <= math.ceil(len(questions) / 2), places


@pytest.mark.parametrize("size", [3, 4])
def test_over_the_course_each_place_is_right_about_equally_often(size):
    places = Counter(place(question) for question in COURSE if len(question.options) == size)
    share = places.total() / size
    assert all(share // 2 <= places[at] <= math.ceil(1.5 * share) for at in range(size)), places

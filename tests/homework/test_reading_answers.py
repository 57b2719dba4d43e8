"""A hand-out says when it cannot read a private answer, though it does not know the right one."""

import pytest

from gdlib.exercises import Algebra
from gdlib.homework import cells
from gdlib.homework.marking import Problem
from gdlib.labs.finding import in_the_course


def status(task, answer):
    return Problem(task.name, cells._takes(task, {task.name})).check(answer).status


def test_every_right_answer_in_the_course_would_be_noted():
    tasks = [task for task in in_the_course().values() if isinstance(task, Algebra)]
    assert len(tasks) > 30
    assert [task.name for task in tasks if status(task, task.reference) != "Noted"] == []


@pytest.mark.parametrize(
    "answer, said",
    [
        *((x, "Noted") for x in ["71.2", "71,2", "mean = 213.5/3", "2x", "99", 71.2]),
        *((x, "Not yet") for x in ["score.mean()", "(1 + 2", "seventy", "71.2 or so, I hope"]),
    ],
)
def test_only_an_answer_that_cannot_be_read_is_sent_back(answer, said):
    assert status(Algebra("mean_score", "Find the mean of `score`, or $x$.", 71.17), answer) == said

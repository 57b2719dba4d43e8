"""A hand-out says when it cannot read a private answer, though it does not know the right one."""

import numpy as np
import pytest

from gdlib.exercises import Algebra
from gdlib.homework import cells
from gdlib.homework.problem import Problem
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
        *((x, "Noted") for x in ["71.2", "71,2", "mean = 213.5/3", "2x", "99 marks", 71.2]),
        *((x, "Not yet") for x in ["score.mean()", "(1 + 2", "seventy", "71.2 or so, I hope"]),
        *((x, "Not yet") for x in [np.array([71.17]), lambda x: 2 * x]),
    ],
)
def test_only_an_answer_that_cannot_be_read_is_sent_back(answer, said):
    task = Algebra("mean_score", "Find the mean of `score`, or $x$, in marks.", 71.17)
    assert status(task, answer) == said


def test_nothing_shows_which_of_the_questions_letters_the_answer_needs():
    question = r"For $J = \lambda\theta^2/2 + bw_1$, what is the limit on $\alpha$?"
    tasks = [Algebra("limit", question, x) for x in ["2/lam", "b*w_1", "theta", 3]]
    assert len({cells._takes(task, {"limit"}) for task in tasks}) == 1
    for answer in ["2/λ", "2/α", "2/(λθ)", "2/lambda", "bw_1", "b w₁"]:
        assert status(tasks[0], answer) == "Noted", answer


@pytest.mark.parametrize(
    "question, right, typed",
    [
        ("What is the slope of $w_1 x_1$ in $w_1$?", "x1", "x_1"),
        (r"What is the slope of $(\hat y - y)^2$?", "2*(yhat - y)", "2*(y_hat - y)"),
        ("What is the slope of the penalty above?", "s*w", "sw"),
    ],
)
def test_a_right_answer_is_noted_and_then_passes(question, right, typed):
    task = Algebra("slope", question, right)
    assert status(task, typed) == "Noted" and task.judge(typed)
    assert status(task, f"{typed})") == "Not yet"

import os

import pytest

from gdlib.exercises.base import DECLARED, NO_ATTEMPT
from gdlib.labs.finding import by_lesson


@pytest.fixture(scope="session")
def course_exercises():
    return [task for tasks in by_lesson().values() for task in tasks]


@pytest.fixture(autouse=True)
def fresh_exercises(course_exercises):
    """No test sees another's verdicts, or the exercises that it declared."""
    DECLARED[:] = course_exercises
    for task in course_exercises:
        task.verdict, task.answer = NO_ATTEMPT, None


@pytest.fixture(scope="module")
def chromium():
    from tools import browser

    if not browser.CHROMIUM:
        stop = pytest.fail if os.environ.get("GDLIB_REQUIRE_BROWSER") else pytest.skip
        stop("No browser: install chromium, or set GDLIB_CHROMIUM to Chrome's path.")
    with browser.chromium() as running:
        yield running

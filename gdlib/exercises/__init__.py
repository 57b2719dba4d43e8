"""The checker: three kinds of exercise, each of which names the learner's mistake."""

from gdlib.exercises.algebra import Algebra
from gdlib.exercises.base import Mistake
from gdlib.exercises.choose import Choose, Option
from gdlib.exercises.write import Write

__all__ = ["Algebra", "Choose", "Mistake", "Option", "Write"]

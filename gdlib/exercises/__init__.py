"""The checker: three kinds of exercise that name the learner's mistake, and one in words."""

from gdlib.exercises.algebra import Algebra
from gdlib.exercises.base import Mistake
from gdlib.exercises.choose import Choose, Option
from gdlib.exercises.explain import Explain
from gdlib.exercises.write import Write

__all__ = ["Algebra", "Choose", "Explain", "Mistake", "Option", "Write"]

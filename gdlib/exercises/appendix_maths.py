"""The placement quiz of the maths appendix."""

from gdlib.exercises.algebra import Algebra
from gdlib.exercises.base import Exercise, Markdown

EXERCISES: list[Exercise] = []
SECTIONS: dict[str, list[str]] = {}


def _ask(name: str, question: str, answer: str, why: str, slip: dict[str, str], *read: str) -> None:
    EXERCISES.append(Algebra(name, question, answer, [f"See *{read[0]}*, below."], why, slip))
    SECTIONS[name] = list(read)


def reading_list() -> Markdown:
    """The sections whose questions have not been answered rightly."""
    missed = [task for task in EXERCISES if not task.verdict.passed]
    titles = [title for task in missed for title in SECTIONS[task.name]]
    links = ", ".join(f"[{title}](#{title.replace(' ', '-')})" for title in titles)
    score = f"**{len(EXERCISES) - len(missed)} of {len(EXERCISES)} right.** "
    return Markdown(score + (f"Read: {links}." if missed else "You can skip this appendix."))


_ask(
    "quiz_sum",
    "What is $\\sum_{i=1}^{3} i^2$?",
    "14",
    "It is $1 + 4 + 9$.",
    {"36": "Each term is squared before the adding, not after."},
    "Sums and products",
)
_ask(
    "quiz_log",
    "If $\\ln a = 2$ and $\\ln c = 5$, what is $\\ln(a^3 c)$?",
    "11",
    "It is $3 \\ln a + \\ln c$.",
    {"40": "A logarithm turns powers into factors, and products into sums."},
    "Powers and logarithms",
)
_ask(
    "quiz_slope",
    "What is the slope of $x^2 + 4x$ at $x = 3$?",
    "10",
    "The slope is $2x + 4$.",
    {"21": "That is the height of the curve, not its slope."},
    "Slope",
)
_ask(
    "quiz_chain",
    "Let $f = (3a + c)^2$. What is $\\partial f / \\partial a$ at $a = 1$, $c = 2$?",
    "30",
    "It is $2(3a + c)$, times the slope of the bracket, which is 3.",
    {"10": "The bracket itself moves three times as fast as a."},
    "The chain rule",
    "Partial derivatives",
)
_ask(
    "quiz_matrix",
    "$A$ has the rows $(1, 2)$ and $(3, 4)$, and $v = (5, 6)$. What is the first entry of $A^\\top v$?",
    "23",
    "The first row of $A^\\top$ is $(1, 3)$, and $1 \\cdot 5 + 3 \\cdot 6 = 23$.",
    {"17": "That is the first entry of Av. Transpose first."},
    "Vectors",
    "Matrices",
)
_ask(
    "quiz_variance",
    "What is the variance of 1, 1, 7, 7? Divide by the number of values.",
    "9",
    "Each lies 3 from the mean, 4.",
    {"3": "That is the standard deviation, which is the variance's square root."},
    "Mean and variance",
)
_ask(
    "quiz_density",
    "A density is 2 all the way from 0 to 0.5. What is the probability of a value below 0.1?",
    "0.2",
    "Probability is area: height 2, times width 0.1.",
    {"2": "That is the density. A probability is an area."},
    "Density",
)
_ask(
    "quiz_independence",
    "Two independent events have probabilities 0.5 and 0.2. What is the probability of both?",
    "0.1",
    "The probabilities of independent events multiply.",
    {"0.7": "Both together cannot be likelier than either alone."},
    "Independence",
)
_ask(
    "quiz_eigenvalue",
    "A matrix has the rows $(4, 1)$ and $(1, 4)$. What is its larger eigenvalue?",
    "5",
    "It turns $(1, 1)$ into $(5, 5)$.",
    {"4": "That is its largest entry. See what it does to the vector (1, 1)."},
    "Eigenvalues",
)

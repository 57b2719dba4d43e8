"""The placement quiz of the maths appendix."""

from gdlib.exercises import Algebra, Mistake


class Placement(Algebra):
    """A question that tells a learner whether to read these sections of the appendix."""

    def __init__(
        self, name: str, question: str, answer: str, why: str, mistake: Mistake, sections: list[str]
    ) -> None:
        super().__init__(name, question, answer, [f"See *{sections[0]}*, below."], why, [mistake])
        self.sections = sections


LESSON = "appendix"
EXERCISES = [
    Placement(
        "quiz_sum",
        "What is $\\sum_{i=1}^{3} i^2$?",
        answer="14",
        why="It is $1 + 4 + 9$.",
        mistake=Mistake("36", "Each term is squared before the adding, not after."),
        sections=["Sums and products"],
    ),
    Placement(
        "quiz_log",
        "If $\\ln a = 2$ and $\\ln c = 5$, what is $\\ln(a^3 c)$?",
        answer="11",
        why="It is $3 \\ln a + \\ln c$.",
        mistake=Mistake("40", "A logarithm turns powers into factors, and products into sums."),
        sections=["Powers and logarithms"],
    ),
    Placement(
        "quiz_slope",
        "What is the slope of $x^2 + 4x$ at $x = 3$?",
        answer="10",
        why="The slope is $2x + 4$.",
        mistake=Mistake("21", "That is the height of the curve, not its slope."),
        sections=["Slope"],
    ),
    Placement(
        "quiz_chain",
        "Let $f = (3a + c)^2$. What is $\\partial f / \\partial a$ at $a = 1$, $c = 2$?",
        answer="30",
        why="It is $2(3a + c)$, times the slope of the bracket, which is 3.",
        mistake=Mistake("10", "The bracket itself moves three times as fast as a."),
        sections=["The chain rule", "Partial derivatives"],
    ),
    Placement(
        "quiz_matrix",
        "$A$ has the rows $(1, 2)$ and $(3, 4)$, and $v = (5, 6)$. What is the first entry of $A^\\top v$?",
        answer="23",
        why="The first row of $A^\\top$ is $(1, 3)$, and $1 \\cdot 5 + 3 \\cdot 6 = 23$.",
        mistake=Mistake("17", "That is the first entry of Av. Transpose first."),
        sections=["Vectors", "Matrices"],
    ),
    Placement(
        "quiz_variance",
        "What is the variance of 1, 1, 7, 7? Divide by the number of values.",
        answer="9",
        why="Each lies 3 from the mean, 4.",
        mistake=Mistake(
            "3",
            "That is the standard deviation, which is the variance's square root.",
        ),
        sections=["Mean and variance"],
    ),
    Placement(
        "quiz_density",
        "A density is 2 all the way from 0 to 0.5. What is the probability of a value below 0.1?",
        answer="0.2",
        why="Probability is area: height 2, times width 0.1.",
        mistake=Mistake("2", "That is the density. A probability is an area."),
        sections=["Density"],
    ),
    Placement(
        "quiz_independence",
        "Two independent events have probabilities 0.5 and 0.2. What is the probability of both?",
        answer="0.1",
        why="The probabilities of independent events multiply.",
        mistake=Mistake("0.7", "Both together cannot be likelier than either alone."),
        sections=["Independence"],
    ),
    Placement(
        "quiz_eigenvalue",
        "A matrix has the rows $(4, 1)$ and $(1, 4)$. What is its larger eigenvalue?",
        answer="5",
        why="It turns $(1, 1)$ into $(5, 5)$.",
        mistake=Mistake("4", "That is its largest entry. See what it does to the vector (1, 1)."),
        sections=["Eigenvalues"],
    ),
]

"""The appendix's placement quiz, and the practice in its sections."""

from gdlib.exercises import Algebra, Choose, Mistake, Option


class Placement(Algebra):
    """A question that tells a learner whether to read these sections of the appendix."""

    def __init__(
        self, name: str, question: str, answer: str, why: str, mistake: Mistake, sections: list[str]
    ) -> None:
        hint = f"Read *{'* and *'.join(sections)}*, below."
        super().__init__(name, question, answer, [hint], why, [mistake])
        self.sections = sections


LESSON = "appendix"
QUIZ = [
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
        why="It stretches $(1, 1)$ to $(5, 5)$, and $(1, -1)$ to $(3, -3)$.",
        mistake=Mistake("4", "That is its largest entry. See what it does to the vector (1, 1)."),
        sections=["Eigenvalues"],
    ),
]
PRACTICE = [
    Algebra(
        "try_a_sum",
        "Let $x_1 = 5$, $x_2 = 1$, $x_3 = 2$ and $x_4 = 10$. What is $\\sum_{i=1}^{3} (x_i - 1)$?",
        answer="5",
        hints=["Write out one bracket for each value of $i$. Where does $i$ stop?"],
        why="It is $4 + 0 + 1$. The counter stops at 3, so $x_4$ is not used.",
        mistakes=[
            Mistake("7", "The 1 is inside the bracket, so it is taken away at every turn."),
            Mistake("14", "The counter stops at 3, so the fourth number is not used."),
        ],
    ),
    Algebra(
        "try_a_product",
        "What is $\\prod_{i=1}^{4} 0.5$?",
        answer="1/16",
        hints=["There is no $i$ in the term, so every turn multiplies by the same number."],
        why="Four turns give $0.5^4 = 0.0625$.",
        mistakes=[
            Mistake("2", "That adds the four terms. This sign multiplies them."),
            Mistake("0.5", "The loop has four turns, and each one multiplies by 0.5."),
        ],
    ),
    Algebra(
        "try_powers",
        "What is $2^{7} \\times 2^{-9}$? Give a number or a fraction.",
        answer="1/4",
        hints=["Add the exponents first."],
        why="The exponents add up to $-2$, and $2^{-2} = 1/2^2$.",
        mistakes=[
            Mistake("-4", "A negative exponent divides. It does not make the result negative."),
            Mistake("4", "The exponents add up to −2, which means dividing by 2 twice."),
        ],
    ),
    Algebra(
        "try_logarithms",
        "Take $\\ln 2$ as 0.7 and $\\ln 5$ as 1.6. What is $\\ln(25/2)$?",
        answer="2.5",
        hints=[
            "$25/2$ is $5^2$ divided by 2.",
            "A power becomes a factor, and dividing becomes subtracting.",
        ],
        why="It is $2 \\ln 5 - \\ln 2 = 3.2 - 0.7$.",
        mistakes=[
            Mistake("3.9", "Dividing by 2 subtracts ln 2."),
            Mistake("1.86", "The power 2 doubles ln 5. It does not square it."),
            Mistake("3.2/0.7", "Dividing the numbers subtracts their logarithms."),
        ],
    ),
    Algebra(
        "try_a_slope",
        "What is the slope of $4x^3 - 2x + 9$? Give a formula in `x`.",
        answer="12*x**2 - 2",
        hints=["Take one term at a time, and leave each fixed factor in front."],
        why="The three slopes are $4 \\times 3x^2$, $-2$ and 0.",
        mistakes=[
            Mistake("12*x**2 + 7", "The 9 never changes, so its slope is 0."),
            Mistake("3*x**2 - 2", "The fixed factor 4 stays in front."),
            Mistake("12*x**3 - 2", "The exponent also goes down by one."),
        ],
    ),
    Algebra(
        "try_a_log_slope",
        "The curve $2x - 6\\ln x$ has one lowest point, where its slope is zero. At which $x$?",
        answer="3",
        hints=[
            "The slope of $\\ln x$ is $1/x$.",
            "Write down the whole slope, set it to zero, and solve.",
        ],
        why="The slope is $2 - 6/x$, which is zero at $x = 3$.",
        mistakes=[
            Mistake("1/3", "Check the last step of solving 2 − 6/x = 0."),
            Mistake("-3", "The minus sign stays in front of the second term's slope."),
        ],
    ),
    Algebra(
        "try_a_chain",
        "What is the slope of $(5x - 1)^2$? Give a formula in `x`.",
        answer="10*(5*x - 1)",
        hints=["Call the bracket $u$. How fast does $u$ move, and how fast does $u^2$?"],
        why="The first stage has slope 5, and the second has slope $2u$. Their product is "
        "$10(5x - 1)$.",
        mistakes=[
            Mistake(
                "2*(5*x - 1)",
                "That is the second stage alone. The bracket moves 5 times as fast as x.",
            ),
            Mistake("2*(5*x - 1) + 5", "The slopes of the stages are multiplied, not added."),
        ],
    ),
    Algebra(
        "try_an_exp_chain",
        "What is the slope of $e^{-2x}$ at $x = 0$?",
        answer="-2",
        hints=["The first stage is $u = -2x$, and the second is $e^u$."],
        why="The stages have slopes $-2$ and $e^u$, and at $x = 0$ we have $e^u = e^0 = 1$.",
        mistakes=[
            Mistake("1", "That is the second stage alone. Multiply by the slope of −2x."),
            Mistake("0", "Any positive number to the power 0 is 1."),
        ],
    ),
    Algebra(
        "try_a_partial",
        "Let $f = 5ac + a^2 + c^2$. What is $\\partial f / \\partial c$? Give a formula.",
        answer="5*a + 2*c",
        hints=["Pretend that $a$ is 10, and find the slope. Then put $a$ back."],
        why="With $a$ held still, $5ac$ is a straight line with slope $5a$, and $a^2$ is a "
        "fixed number. The slope of $c^2$ is $2c$.",
        mistakes=[
            Mistake("5*c + 2*a", "That is the slope for a. Hold a still, and move c."),
            Mistake("7*a + 2*c", "a is held still, so a² does not change at all."),
            Mistake("5 + 2*c", "a is held still, but it is still a factor of the first term."),
        ],
    ),
    Choose(
        "try_two_routes",
        "A nudge to $x$ reaches $f$ by two routes. The stages of one route have the slopes 3 and 5, "
        "and those of the other have the slopes 2 and $-4$. What is $df/dx$?",
        options=[
            Option("$-120$", "Only the stages of one route multiply. Separate routes add."),
            Option("$7$", "The routes give 3 × 5 = 15 and 2 × (−4) = −8, which add up to 7."),
            Option("$6$", "The stages of a route multiply. Only the routes add."),
        ],
        answer="b",
        hints=["Work out each route by itself first."],
    ),
    Algebra(
        "try_a_length",
        "Let $u = (1, 6)$ and $v = (2, 3)$. How long is the arrow $u + 2v$?",
        answer="13",
        hints=["Double each entry of $v$, and add $u$. Then use Pythagoras."],
        why="$u + 2v = (5, 12)$, and $\\sqrt{25 + 144} = 13$.",
        mistakes=[
            Mistake("169", "That is the squared length. Take its square root."),
            Mistake(
                "17",
                "That adds the entries. The arrow is the long side of a right-angled triangle.",
            ),
        ],
    ),
    Algebra(
        "try_a_right_angle",
        "For which number $k$ is $(k, 4)$ at right angles to $(2, 3)$?",
        answer="-6",
        hints=["What is the dot product of two arrows at right angles?"],
        why="The dot product is $2k + 12$, and it must be zero.",
        mistakes=[
            Mistake("6", "That makes the dot product 24. At right angles it is 0."),
            Mistake("8/3", "That makes the arrows point the same way."),
        ],
    ),
    Algebra(
        "try_a_transpose",
        "With the $A$ of the figure, and $r = (1, 0, 2)$, what is the second entry of $A^\\top r$?",
        answer="14",
        hints=["Take the dot product of the second row of $A^\\top$ with $r$."],
        why="It is $2 \\times 1 + 4 \\times 0 + 6 \\times 2$.",
        mistakes=[
            Mistake("11", "That is the first entry. Use the second row of the transpose."),
        ],
    ),
    Choose(
        "try_shapes",
        "$X$ has shape (100, 3), and the vector $r$ has 100 entries. Which is true?",
        options=[
            Option(
                "$Xr$ has 100 entries.",
                "A row of X has 3 entries and r has 100, so there is no such product.",
            ),
            Option(
                "$X^\\top r$ has 100 entries.",
                "There is one entry for each row of the transpose. How many rows has it?",
            ),
            Option(
                "$X^\\top r$ has 3 entries.",
                "The transpose has 3 rows, each with 100 entries, and each row gives one entry.",
            ),
        ],
        answer="c",
        hints=["A row can be dotted with $r$ only if it has 100 entries too."],
    ),
    Algebra(
        "try_a_spread",
        "What is the standard deviation of 0, 0, 0, 0 and 10?",
        answer="4",
        hints=["Find the mean, the five differences, and their squares."],
        why="The mean is 2. The squares are 4, 4, 4, 4 and 64, with mean 16, and its square "
        "root is 4.",
        mistakes=[
            Mistake("16", "That is the variance. Take its square root."),
            Mistake("3.2", "That is the mean distance. Square the differences first."),
            Mistake(
                "sqrt(20)",
                "Divide by 5, the number of values. Some books divide by 4, but this course does not.",
            ),
        ],
    ),
    Algebra(
        "try_an_expected_value",
        "A ticket wins 20 with probability 0.1, wins 5 with probability 0.3, and "
        "otherwise wins nothing. What is the expected win?",
        answer="3.5",
        hints=["Imagine buying 100 tickets. What would they win in all?"],
        why="It is $20 \\times 0.1 + 5 \\times 0.3 + 0 \\times 0.6$.",
        mistakes=[
            Mistake(
                "25/3",
                "The three outcomes are not equally likely. Multiply each by its probability.",
            ),
            Mistake("12.5", "Multiply each outcome by its probability, and add."),
        ],
    ),
    Algebra(
        "try_a_density",
        "A train is always between 0 and 0.2 hours late, and every delay in that range "
        "is equally likely. So its density is a level line. How high is the line?",
        answer="5",
        hints=["The whole area under a density is 1, and here that area is a rectangle."],
        why="The rectangle is 0.2 wide and has area 1, so it is 5 high.",
        mistakes=[
            Mistake("1", "The area must be 1, and the rectangle is only 0.2 wide."),
            Mistake("0.2", "That is the rectangle's width. Its width times its height must be 1."),
        ],
    ),
    Algebra(
        "try_three_tosses",
        "A bent coin shows heads with probability 0.9, and its tosses are independent. "
        "What is the probability of heads, then heads, then tails?",
        answer="0.081",
        hints=["What is the probability of tails on one toss?"],
        why="It is $0.9 \\times 0.9 \\times 0.1$.",
        mistakes=[
            Mistake("0.729", "That is three heads. The last toss is tails."),
            Mistake("1.9", "No probability is above 1. Multiply the three probabilities."),
            Mistake("0.243", "That counts all three orders. The question fixes the order."),
        ],
    ),
    Algebra(
        "try_an_eigenvalue",
        "A matrix has the rows $(5, 2)$ and $(2, 2)$. One of $(1, 1)$ and $(2, 1)$ is an "
        "eigenvector of it. By what number is it stretched?",
        answer="6",
        hints=["Multiply the matrix by each vector. Which result is a multiple of what went in?"],
        why="$(1, 1)$ becomes $(7, 4)$, which points another way. $(2, 1)$ becomes $(12, 6)$, "
        "which is 6 times $(2, 1)$.",
        mistakes=[
            Mistake("7", "(1, 1) becomes (7, 4), which is not a multiple of (1, 1)."),
            Mistake(
                "12",
                "That is the first entry of the result. How many times the vector's first entry is it?",
            ),
        ],
    ),
]
EXERCISES = [*QUIZ, *PRACTICE]

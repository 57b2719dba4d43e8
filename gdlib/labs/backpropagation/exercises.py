"""Exercises for lesson 15."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from gdlib.exercises import Algebra, Choose, Mistake, Option, Write
from gdlib.inputs import Array
from gdlib.losses import sigmoid


def network_probabilities(V: Array, b: float, w: Array, X1: Array) -> Array:
    A = 1 / (1 + np.exp(-X1 @ V))
    z = b + A @ w
    return 1 / (1 + np.exp(-z))


def hidden_layer_gradient(X1: Array, A: Array, p: Array, w: Array, y: Array) -> Array:
    G = np.outer(p - y, w) * A * (1 - A)
    return X1.T @ G / len(y)


def back_through_many_layers(G: Array, weights: list[Array], activations: list[Array]) -> Array:
    for k in range(len(weights)):
        W, A = weights[k], activations[k]
        G = (G @ W.T) * A * (1 - A)
    return G


def relu_hidden_slopes(U: Array, r: Array, w: Array) -> Array:
    return np.outer(r, w) * (U > 0)


def division_stage_slopes(top: float, bottom: float) -> list[float]:
    return [1 / bottom, -top / bottom**2]


def _cases() -> tuple[list[tuple], list[tuple], list[tuple]]:
    """Arguments for the three functions of a network. Within a case, m, n + 1 and K all differ."""
    rng = np.random.default_rng(0)
    forward, backward, relu = [], [], []
    for m, n, K in [(4, 1, 3), (7, 2, 5), (5, 3, 2)]:
        X1 = np.column_stack([np.ones(m), rng.normal(0.5, 1, (m, n)).round(1)])
        V, w = rng.normal(size=(n + 1, K)).round(2), rng.normal(size=K).round(2)
        p, y = network_probabilities(V, 0.7, w, X1), np.resize([1.0, 0, 1], m)
        forward.append((V, 0.7, w, X1))
        backward.append((X1, sigmoid(X1 @ V), p, w, y))
        relu.append(((X1 @ V).round(3), (p - y).round(2), w))
    relu[-1][0][0, 0] = 0  # a score at ReLU's corner
    return forward, backward, relu


FORWARD_CASES, BACKWARD_CASES, RELU_CASES = _cases()


def _deep_case(m: int, widths: list[int]) -> tuple[Array, list[Array], list[Array]]:
    """Arguments for the way back through layers of these widths, which start from the last."""
    rng = np.random.default_rng(0)
    weights = [rng.normal(0, 2, (earlier, later)).round(1) for later, earlier in pairwise(widths)]
    activations = [rng.uniform(0.1, 0.9, (m, width)).round(1) for width in widths[1:]]
    return rng.normal(size=(m, widths[0])).round(1), weights, activations


def _going_back(move: Callable[[Array, Array, Array], Array]) -> Callable[..., Array]:
    """The way back through many layers, with a mistaken move in place of the right one."""

    def go_back(G: Array, weights: list[Array], activations: list[Array]) -> Array:
        for W, A in zip(weights, activations):
            G = move(G, W, A)
        return G

    return go_back


def _with_slopes(X1: Array, G: Array) -> Array:
    return X1.T @ G / len(X1)


def _however_rounded(forms: str, reply: str) -> list[Mistake]:
    """One mistake in each of the forms that a learner may write it in."""
    return [Mistake(form, reply) for form in forms.split()]


LESSON = "15"
EXERCISES = [
    Algebra(
        "where_a_neuron_switches_on",
        "Another hidden neuron has the score $u = -12 + 3x$. "
        "At what $x$ is it halfway on, with an activation of 0.5?",
        answer="4",
        hints=["Which score does the sigmoid turn into 0.5?"],
        why="The activation is 0.5 where the score is 0, and $-12 + 3 \\times 4 = 0$.",
        mistakes=[
            Mistake("-4", "Check the sign. At x = −4, the score is −24."),
            Mistake("25/6", "There the score is 0.5. We want the activation to be 0.5."),
            Mistake("12", "The weight matters too. At x = 12, the score is 24."),
        ],
    ),
    Choose(
        "weights_for_a_tunnel",
        "Another road has a signal everywhere, **except** in a tunnel from 3 km to 7 km. "
        "We keep the same two hidden neurons. Which output score fits this road?",
        options=[
            Option(
                "$z = 3 + 6a_1 - 6a_2$",
                "Along the road, that score is about 3, then 9, then 3. "
                "It is never negative, so it says that there is a signal everywhere.",
            ),
            Option(
                "$z = 3 - 6a_1 + 6a_2$",
                "The score is about 3 before the tunnel. Neuron 1 takes it down to −3, "
                "and neuron 2 brings it back to 3. The bump has become a dip.",
            ),
            Option(
                "$z = -3 - 6a_1 + 6a_2$",
                "That makes a dip, but it is too low: about −3, then −9, then −3. "
                "It says that there is no signal anywhere.",
            ),
        ],
        answer="b",
        hints=["Along the road, $(a_1, a_2)$ is about $(0, 0)$, then $(1, 0)$, then $(1, 1)$."],
    ),
    Algebra(
        "bias_for_a_square",
        "Four hidden neurons make the four sides of a square. This time each activation is about "
        "1 on the **inner** side of its line, and about 0 beyond it. All four output weights "
        "are 6. What output bias $b$ gives a score of 3 inside the square, "
        "and $-3$ just beyond one side?",
        answer="-21",
        hints=["How many neurons are on inside the square? What do they add to the score?"],
        why="Inside, all four are on, and $-21 + 4 \\times 6 = 3$. "
        "Beyond one side only three are on, and $-21 + 3 \\times 6 = -3$.",
        mistakes=[
            Mistake("3", "Inside, all four neurons are on, and each adds 6 to the bias."),
            Mistake("-3", "That counts only one neuron. Inside the square, all four are on."),
            Mistake("-15", "That counts three neurons. Inside the square, all four are on."),
            Mistake("-24", "That gives a score of 0 inside. We want 3."),
            Mistake("21", "Check the sign. That gives a score of 45 inside."),
        ],
    ),
    Algebra(
        "forward_pass_by_hand",
        "Another network has the hidden scores $u_1 = -6 + 2x$ and $u_2 = 4.4 - x$. Its output "
        "has $b = 1$, $w_1 = 2$ and $w_2 = -5$. What is the output's score $z$ at $x = 3$? "
        "Take $\\sigma(1.4)$ to be 0.8.",
        answer="-2",
        hints=["Find both hidden scores, then both activations, and then $z$."],
        why="The scores are 0 and 1.4, so the activations are 0.5 and 0.8. "
        "Then $z = 1 + 2 \\times 0.5 - 5 \\times 0.8 = -2$.",
        mistakes=[
            Mistake(
                "-6", "The hidden scores must go through the sigmoid before they are weighted."
            ),
            Mistake("-3", "Did you leave out the bias b, or take σ(0) to be 0? It is 0.5."),
            *_however_rounded(
                "0.119 0.12", "That is p. We want the score z, before the last sigmoid."
            ),
        ],
    ),
    Algebra(
        "hidden_weight_slope_by_hand",
        "In another network, a sample has $x = 5$ and $y = 0$, and gets $p = 0.7$. One hidden "
        "neuron has the activation $a = 0.8$ and the output weight $w = -2$. "
        "What is the slope of the cost for that neuron's own weight, $v$?",
        answer="-1.12",
        hints=[
            "Go back from the cost to $z$, to $a$, to $u$, and to $v$. That is four stages.",
            "The sigmoid's slope is $a(1 - a)$.",
        ],
        why="The four stages give $0.7 \\times (-2) \\times 0.16 \\times 5 = -1.12$.",
        mistakes=[
            Mistake("-7", "The sigmoid's slope is missing, on the stage from a back to u."),
            Mistake("-0.224", "That is the slope in u. One more stage leads back to v."),
            Mistake("0.56", "The slope must also pass back through the output weight w."),
            Mistake("-5.6", "The sigmoid's slope has two factors, a and 1 − a."),
            *_however_rounded(
                "-0.2352 -0.235 -0.24",
                "There is an extra p(1 − p). The slope in z is just p − y.",
            ),
            Mistake("0.48", "That takes the label to be 1. Here y = 0."),
            Mistake("1.12", "Check the signs. The residual is p − y, and w is negative."),
        ],
    ),
    Algebra(
        "slope_over_three_routes",
        "In a deeper network, a neuron with the activation $a = 0.5$ feeds three later neurons, "
        "through the weights $2$, $-1$ and $4$. The slopes in those neurons' scores are "
        "$0.3$, $0.5$ and $-0.1$. What is the slope in this neuron's **score**?",
        answer="-0.075",
        hints=[
            "Bring each slope back through its own weight, and add. That is the slope in $a$.",
            "Then go back through this neuron's sigmoid.",
        ],
        why="The routes add up to $0.6 - 0.5 - 0.4 = -0.3$. "
        "The sigmoid's slope is $0.25$, which leaves $-0.075$.",
        mistakes=[
            Mistake(
                "-0.3", "That is the slope in the activation. The score is one stage further back."
            ),
            Mistake("0.175", "Multiply each slope by its own weight before you add them."),
            Mistake("0.03", "Multiply along each route, but add the three routes."),
            Mistake("-0.15", "The sigmoid's slope is a(1 − a), with two factors."),
        ],
    ),
    Algebra(
        "passes_for_nudging",
        "A network has 10 features, one hidden layer of 20 neurons, and one output neuron. How "
        "many forward passes would it take to find one sample's gradient by nudging both ways?",
        answer="482",
        hints=["Every neuron has a bias, and a weight for each number that it is given."],
        why="The hidden layer has $20 \\times 11 = 220$ parameters, and the output has 21. "
        "Each of the 241 needs two passes.",
        mistakes=[
            Mistake("241", "That is the number of parameters. Each is nudged up, and also down."),
            Mistake("440", "21 parameters are missing. Count the output neuron, and every bias."),
            Mistake("480", "The output neuron has a bias too."),
            Mistake("442", "Each hidden neuron has a bias too."),
        ],
    ),
    Write(
        network_probabilities,
        "Return the network's probability $p$ for every sample, with no loop. "
        "`X1` is $\\tilde X$. You may use `gd.sigmoid`.",
        cases=FORWARD_CASES,
        hints=[
            "First make `A`, the table of activations. The hidden biases are already in `V`.",
            "Then treat `A` as the features of one more neuron, with bias `b` and weights `w`.",
        ],
        why="It is logistic regression twice: once for the hidden layer, and once for the output.",
        mistakes=[
            Mistake(
                lambda V, b, w, X1: sigmoid(b + X1 @ V @ w),
                "The hidden scores have not been through a sigmoid, so the boundary is straight.",
            ),
            Mistake(
                lambda V, b, w, X1: b + sigmoid(X1 @ V) @ w,
                "These are the output's scores. One more sigmoid makes them probabilities.",
            ),
            Mistake(
                lambda V, b, w, X1: sigmoid(sigmoid(X1 @ V) @ w), "The output's bias is missing."
            ),
            Mistake(
                lambda V, b, w, X1: sigmoid(b + sigmoid(X1 @ V) * w),
                "`*` multiplies each activation by its weight, but does not add them. `@` does both.",
            ),
            Mistake(
                lambda V, b, w, X1: sigmoid(b + sigmoid(b + X1 @ V) @ w),
                "`b` belongs to the output alone. The hidden biases are the top row of `V`.",
            ),
        ],
    ),
    Write(
        hidden_layer_gradient,
        "Return the slopes of the loss $J$ for all of $V$. The forward pass has been done for "
        "you: `A` holds the activations, and `p` the probabilities.",
        cases=BACKWARD_CASES,
        hints=[
            "Start from the residuals, and go back through the weights with `np.outer`.",
            "Multiply that by the sigmoids' slopes, with `*`. Keep the result in a variable, `G`.",
            "Then use `G` as lesson 07 used the residuals, and remember that $J$ is a mean.",
        ],
        why="The first line carries the slopes back to the hidden scores. "
        "The second carries them on to the parameters.",
        mistakes=[
            Mistake(
                lambda X1, A, p, w, y: _with_slopes(X1, np.outer(p - y, w)),
                "The hidden sigmoids' slopes are missing.",
            ),
            Mistake(
                lambda X1, A, p, w, y: _with_slopes(X1, (p - y)[:, None] * A * (1 - A)),
                "The slopes have not passed back through the output weights, `w`.",
            ),
            Mistake(
                lambda X1, A, p, w, y: _with_slopes(X1, np.outer(p - y, w) * A),
                "Half of the sigmoid's slope is missing: it has two factors.",
            ),
            Mistake(
                lambda X1, A, p, w, y: _with_slopes(
                    X1, np.outer(p - y, w) * sigmoid(A) * sigmoid(-A)
                ),
                "The sigmoid is applied twice: `A` is already its output.",
            ),
            Mistake(
                lambda X1, A, p, w, y: _with_slopes(X1, np.outer((p - y) * p * (1 - p), w)),
                "That uses the slope of the output's sigmoid. The hidden ones have the outputs `A`.",
            ),
            Mistake(
                lambda X1, A, p, w, y: _with_slopes(
                    X1, np.outer((p - y) * p * (1 - p), w) * A * (1 - A)
                ),
                "There is an extra p(1 − p). Under cross-entropy, the slope in z is just p − y.",
            ),
            Mistake(
                lambda X1, A, p, w, y: hidden_layer_gradient(X1, A, p, w, y).T,
                "The transpose is on the wrong matrix. We want a column for each hidden neuron.",
            ),
            Mistake(
                lambda X1, A, p, w, y: np.outer(p - y, w) * A * (1 - A),
                "That is G, the slopes in the hidden scores. One more stage leads back to V.",
            ),
        ],
    ),
    Algebra(
        "first_step_from_zeros",
        "Another data set has 200 samples, of which 150 have the label 1. A network of sigmoids "
        "starts with every parameter zero, and $\\alpha = 2$. What is $w_1$ after one step?",
        answer="0.25",
        hints=[
            "Every activation is 0.5, and so is every $p$. What is the mean residual?",
            "The slope for $w_1$ is the mean of residual times activation.",
        ],
        why="The mean residual is $0.5 - 0.75 = -0.25$, so the slope is $-0.125$. The step takes "
        "$w_1$ to $0.25$, and it takes every other output weight there too.",
        mistakes=[
            Mistake("0", "The scores are 0, but the activations are σ(0), which is 0.5."),
            Mistake("0.5", "That is the new b. The slope for a weight includes its activation."),
            Mistake("-0.25", "Check the sign. Descent steps against the slope."),
            Mistake("-0.125", "That is the slope. Now take the step."),
            Mistake("0.125", "The step is the slope times the learning rate, which is 2 here."),
        ],
    ),
    Choose(
        "which_start_lets_neurons_differ",
        "From which of these starts can the hidden neurons come to differ from one another?",
        options=[
            Option(
                "$V$ is all zeros, and $w$ is random.",
                "The neurons begin with the same activations. But each gets its slope through its "
                "own output weight, so their first steps differ, and they part.",
            ),
            Option(
                "Every parameter is 0.5.",
                "Nothing is zero, but the neurons are still copies, with equal output weights. "
                "They get equal slopes, and stay copies.",
            ),
            Option(
                "One random column is copied into every column of $V$, and $w$ is all ones.",
                "The numbers are random, but every neuron has the same ones, and the same output "
                "weight. They get equal slopes, and stay copies.",
            ),
        ],
        answer="a",
        hints=["Look at each factor of $g_k = r\\,w_k\\,a_k(1 - a_k)$. Can it depend on $k$?"],
    ),
    Choose(
        "read_a_failed_check",
        "A friend tests her own `backward` in the same way. Her slopes for $b$ and $w$ match the "
        "nudges. Her slopes for $V$ do not: most are too large, each by a different factor. "
        "Which mistake fits?",
        options=[
            Option(
                "She wrote `y - p` for the residuals.",
                "That would reverse the sign of every slope, including those for b and w.",
            ),
            Option(
                "She forgot to divide the slopes for $V$ by $m$.",
                "That would spoil only V, but every slope would be too large by the same factor, m.",
            ),
            Option(
                "She left out `A * (1 - A)`.",
                "Only the routes to V pass through the hidden sigmoids. Their slopes differ from "
                "neuron to neuron and from sample to sample, so no one factor mends the result.",
            ),
        ],
        answer="c",
        hints=["For each mistake, ask which slopes it would reach, and by how much."],
    ),
    Write(
        back_through_many_layers,
        "Write the backward pass of a deep sigmoid network. `G` holds the slopes in the last hidden "
        "layer's scores. `weights` and `activations` are lists, with a `W` and an `A` for each "
        "move back. With three hidden layers, `weights[0]` and `activations[0]` take you from "
        "layer 3 to layer 2, and the next pair on to layer 1. Return the first hidden layer's $G$ "
        "for any number of layers.",
        # With equal widths a slip gives numbers that can be recognised, where others give an error.
        cases=[_deep_case(2, [3, 3, 3]), _deep_case(5, [4, 4]), _deep_case(3, [2, 2, 2, 2])],
        edges=[
            (
                _deep_case(m, widths),
                "It works when all the layers are equally wide, but they may differ.",
            )
            for m, widths in [(2, [1, 3, 4]), (6, [3, 5, 2, 4, 7])]
        ],
        hints=[
            "Loop over `range(len(weights))`. Move `k` needs `weights[k]` and `activations[k]`.",
            "One move's `G_earlier` is the next move's `G_later`, so keep both in one variable.",
        ],
        why="However deep the network is, the way back is this one move, again and again.",
        mistakes=[
            Mistake(_going_back(lambda G, W, A: G @ W.T), "The sigmoids' slopes are missing."),
            Mistake(
                _going_back(lambda G, W, A: (G @ W.T) * A),
                "Half of the sigmoid's slope is missing: it has two factors.",
            ),
            Mistake(
                lambda G, weights, activations: back_through_many_layers(
                    G, weights[:1], activations[:1]
                ),
                "That goes back only one layer. Make every move before you return.",
            ),
            Mistake(
                _going_back(lambda G, W, A: (G @ W) * A * (1 - A)),
                "`W` needs a transpose. An earlier neuron's weights out are a row of `W`, "
                "and the product needs them as a column.",
            ),
            Mistake(
                lambda G, weights, activations: back_through_many_layers(
                    G, weights[-1:], activations[-1:]
                ),
                "That is only the last move, made from the `G` that you were given. "
                "Each move must start from the result of the move before.",
            ),
            Mistake(
                lambda G, weights, activations: back_through_many_layers(
                    G, weights[::-1], activations[::-1]
                ),
                "The moves are in reverse order. The lists already start with the first move back.",
            ),
        ],
    ),
    Choose(
        "shape_of_hidden_slopes",
        "A network has 4 features, a hidden layer of 7 neurons, and then a **second** hidden layer "
        "of 3. That second layer keeps its biases and weights in a matrix, just as $V$ does. With "
        "50 samples, what shape has the table of slopes for that matrix?",
        options=[
            Option(
                "`(50, 3)`",
                "That is the shape of the second layer's G. The slopes for its parameters are "
                "means over the samples, so the 50 disappears.",
            ),
            Option(
                "`(5, 3)`",
                "The second layer never sees the 4 features. It is given the first layer's "
                "activations.",
            ),
            Option(
                "`(8, 3)`",
                "Its features are the 7 activations, with a column of ones. (8, 50) times (50, 3) "
                "gives (8, 3): a bias and 7 weights for each of the 3 neurons.",
            ),
        ],
        answer="c",
        hints=["What plays the part of $\\tilde X$ for the second layer?"],
    ),
    Algebra(
        "slope_after_five_sigmoids",
        "In a chain of sigmoid neurons, every weight is 2. The slope in the output's score is 0.8. "
        "At the very most, how large is the slope in the score of the neuron five layers back?",
        answer="0.025",
        hints=["Each layer multiplies by a weight, and by a sigmoid's slope at its steepest."],
        why="Each layer multiplies by at most $2 \\times 0.25 = 0.5$, and $0.8 \\times 0.5^5 = 0.025$.",
        mistakes=[
            *_however_rounded(
                "0.8/4**5 0.00078 0.0008", "The slope also passes through a weight in each layer."
            ),
            Mistake("25.6", "The slope also passes through a sigmoid in each layer."),
            Mistake("0.4", "That is after one layer. There are five."),
            Mistake("0.05", "That is after four layers. There are five."),
            *_however_rounded(
                "1/32 0.031", "That is the share that gets through. The slope started at 0.8."
            ),
            Mistake("0.8", "0.5 is the sigmoid's height in the middle. Its slope there is 0.25."),
        ],
    ),
    Write(
        relu_hidden_slopes,
        "Return the table $G$ for one hidden layer of ReLU neurons. `U` holds their scores, `r` "
        "the residuals, and `w` the output weights. In numpy, a comparison such as `U < 5` gives a "
        "table of True and False, which count as 1 and 0.",
        cases=RELU_CASES,
        hints=[
            "The way back through the weights is the same as for sigmoids.",
            "Then multiply by a table that is 1 where the neuron is on. Put brackets round it.",
        ],
        why="A neuron that is on passes the slope back whole. A neuron that is off passes nothing.",
        mistakes=[
            Mistake(
                lambda U, r, w: np.outer(r, w),
                "ReLU's slope is 1 only where the score is positive. Elsewhere it is 0.",
            ),
            Mistake(
                lambda U, r, w: np.outer(r, w) * np.maximum(U, 0),
                "That multiplies by ReLU's output. We need its slope.",
            ),
            Mistake(
                lambda U, r, w: np.outer(r, w) * U * (1 - U),
                "a(1 − a) is the slope of a sigmoid. ReLU's slope is either 1 or 0.",
            ),
            Mistake(
                lambda U, r, w: np.outer(r, w) * U > 0,
                "Python multiplies before it compares. Put brackets round the comparison.",
            ),
            Mistake(
                lambda U, r, w: np.outer(r, w) * (U < 0),
                "That keeps the neurons that are off. A neuron is on where its score is positive.",
            ),
            Mistake(
                lambda U, r, w: np.outer(r, w) * (U >= 0),
                "Very nearly. At a score of exactly 0, we agreed to use a slope of 0.",
            ),
        ],
    ),
    Algebra(
        "spread_for_wide_layers",
        "A deep ReLU network has 800 neurons in every layer. What spread of the starting weights "
        "keeps the slope about the same size from layer to layer?",
        answer="0.05",
        hints=["About how many of a layer's 800 neurons are on? Only their routes are open."],
        why="About 400 routes are open, and $\\sqrt{400} = 20$. A spread of 0.05 makes up for that.",
        mistakes=[
            *_however_rounded("1/sqrt(800) 0.0354 0.035", "Only about half of the neurons are on."),
            *_however_rounded(
                "0.33 1/3", "That suited 18 neurons in a layer. With 800, more routes add up."
            ),
            Mistake(
                "0.00125",
                "Only about half of the 800 routes are open, and their sum grows by a square root.",
            ),
            Mistake("0.0025", "The routes partly cancel, so their sum grows by a square root."),
            Mistake(
                "20", "That is how much the routes multiply the slope. The spread must undo it."
            ),
        ],
    ),
    Write(
        division_stage_slopes,
        "To teach the tape to divide, we need the two stage slopes of `top / bottom`. Return them "
        "in a list: first the slope in `top`, and then the slope in `bottom`.",
        cases=[(3.0, 2.0), (-1.5, 4.0), (7.0, -0.5)],
        hints=[
            "Write it as `top` times `1 / bottom`, and hold one of them still at a time.",
            "By lesson 06, the slope of $1/u$ is $-1/u^2$.",
        ],
        why="With these two numbers, `divide` would be as short as `multiply`.",
        mistakes=[
            Mistake(
                lambda top, bottom: [1 / bottom, top / bottom**2],
                "The second slope has the wrong sign. The slope of 1/u is negative.",
            ),
            Mistake(
                lambda top, bottom: [1 / bottom, -1 / bottom**2],
                "In the second slope, `top` is a fixed factor, so it stays.",
            ),
            Mistake(lambda top, bottom: [bottom, top], "Those are the slopes for multiplying."),
        ],
    ),
    Choose(
        "what_backpropagation_does",
        '"Neural networks learn by backpropagation, instead of by gradient descent." Is that right?',
        options=[
            Option(
                "Yes. Backpropagation changes the weights as it goes back.",
                "Look at our `backward`. It returns slopes, and changes no parameter.",
            ),
            Option(
                "No. One finds the gradient, and the other takes the step.",
                "Backpropagation finds the slopes, and descent uses them. Some writers use the one "
                "word for both jobs together.",
            ),
            Option(
                "Nearly. Backpropagation is a quick estimate of descent's true gradient.",
                "It is the chain rule, so it is exact, apart from the computer's rounding. "
                "It is the finite differences that are estimates.",
            ),
        ],
        answer="b",
        hints=["Which function did we hand to which, when we trained on the penguins?"],
    ),
]

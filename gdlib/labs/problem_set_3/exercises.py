"""Exercises for problem set 3."""

from collections.abc import Callable
from functools import partial

import numpy as np

import gdlib as gd
from gdlib.exercises import Algebra, Choose, Explain, Mistake, Option, Write
from gdlib.inputs import Array


def clip_by_length(g: Array, limit: float) -> Array:
    length = np.sqrt((g**2).sum())
    if length <= limit:
        return g
    return g * limit / length


def short_reports(gradients: Array) -> Array:
    reports = np.zeros(gradients.shape)
    waiting = np.zeros(gradients.shape[1])
    for t in range(len(gradients)):
        waiting = waiting + gradients[t]
        j = np.argmax(np.abs(waiting))
        reports[t, j] = waiting[j]
        waiting[j] = 0
    return reports


def back_through_a_skip(D: Array, A: Array, c: Array, W: Array) -> Array:
    S = gd.sigmoid(c + A @ W)
    G = D * S * (1 - S)  # the slopes in the neurons' scores
    return D + G @ W.T


def step_to_keep(misses: Array, patience: int) -> int:
    best = 0
    for t in range(1, len(misses)):
        if misses[t] < misses[best]:
            best = t
        if t - best == patience:
            break
    return best


def guarded_path(X1: Array, y: Array, alpha: float, limit: float) -> Array:
    theta = np.zeros(X1.shape[1])
    s = np.zeros(X1.shape[1])
    path = [theta]
    for i in range(len(y)):
        g = (np.exp(X1[i] @ theta) - y[i]) * X1[i]
        length = np.sqrt((g**2).sum())
        if length > limit:
            g = g * limit / length
        s = s + g**2
        theta = theta - alpha * g / (np.sqrt(s) + 1e-8)
        path.append(theta)
    return np.array(path)


def _shrunk_by(size: Callable[[Array], float], g: Array, limit: float) -> Array:
    """Clipping, with another measure in place of the length."""
    return g * limit / max(size(g), limit)


def _reports_with(slip: str, gradients: Array) -> Array:
    """`short_reports` with one slip in it."""
    reports, waiting = np.zeros(gradients.shape), np.zeros(gradients.shape[1])
    for t, g in enumerate(gradients):
        waiting = g + (0 if slip == "nothing carried" else waiting)
        sizes = {"signed": waiting, "chosen by the gradient": abs(g)}.get(slip, abs(waiting))
        j = np.flatnonzero(sizes == sizes.max())[-1 if slip == "last of a tie" else 0]
        sent = {"size sent": abs(waiting[j]), "gradient sent": g[j]}.get(slip, waiting[j])
        reports[t, j] = sent
        if slip != "never cleared":
            waiting[j] = 0
        if slip == "one round":
            break
    return reports


def _skip_with(slip: str, D: Array, A: Array, c: Array, W: Array) -> Array:
    """`back_through_a_skip` with one slip in it."""
    if slip.startswith("lesson's line"):
        return (D @ W.T) * A * (1 - A) + (D if slip.endswith("skip") else 0)
    S = gd.sigmoid(A @ W + (0 if slip == "no bias" else c))
    a = {
        "slope from the input": A,
        "slope from the score": c + A @ W,
        "slope from the output": A + S,
    }.get(slip, S)
    slopes = {"no sigmoid": 1, "activation as slope": S}.get(slip, a * (1 - a))
    route = {
        "no transpose": (D * slopes) @ W,
        "wrong order": (D @ W.T) * slopes,
        "no weights": D * slopes,
        "D last": D * ((S * (1 - S)) @ W.T),
        "no D": (S * (1 - S)) @ W.T,
    }.get(slip, (D * slopes) @ W.T)
    skip = {"no skip": 0, "one added": 1, "input added": A, "skip through W": D @ W.T}.get(slip, D)
    both = route + skip
    return both / len(A) if slip == "mean" else both


def _kept_with(slip: str, misses: Array, patience: int) -> int:
    """`step_to_keep` with one slip in it."""
    best = waited = t = 0
    for t in range(0 if slip == "start counted" else 1, len(misses)):
        to_beat = misses[t - 1 if slip == "beats the step before" else best]
        if misses[t] < to_beat or (slip == "ties count" and misses[t] == to_beat):
            best, waited = t, waited if slip == "never reset" else 0
        else:
            waited += 1
        if waited == patience:
            break
    return {"last step": t, "counted back": t - patience}.get(slip, best)


def _path_with(slip: str, X1: Array, y: Array, alpha: float, limit: float) -> Array:
    """`guarded_path` with one slip in it."""
    path, s = np.zeros((len(y) + 1, X1.shape[1])), np.zeros(X1.shape[1])
    for t in range(len(y)):
        z = X1 @ path[0 if slip == "stale" else t]
        residuals = {"no exp": z, "sigmoid": gd.sigmoid(z)}.get(slip, np.exp(z)) - y
        raw = {
            "all the days": X1.T @ residuals / len(y),
            "divided by m": residuals[t] * X1[t] / len(y),
            "no row": np.full(X1.shape[1], residuals[t]),
        }.get(slip, residuals[t] * X1[t])
        g = {
            "no clipping": raw,
            "each entry clipped": raw.clip(-limit, limit),
            "always scaled": raw * limit / np.linalg.norm(raw),
        }.get(slip, clip_by_length(raw, limit))
        s = {
            "raw squares": s + raw**2,
            "no memory": g**2,
            "running mean": 0.9 * s + 0.1 * g**2,
            "one sum": s + g @ g,
        }.get(slip, s + g**2)
        divisor = (s if slip == "no root" else np.sqrt(s)) + 1e-8
        path[t + 1] = path[t] - alpha * g / divisor
    return path


def _slips(version: Callable[..., object], replies: dict[str, str]) -> list[Mistake]:
    return [Mistake(partial(version, slip), reply) for slip, reply in replies.items()]


def _skip_cases() -> list[tuple[Array, ...]]:
    """(D, A, c, W). No W is symmetric, and no A is square."""
    first = [[1.0, -2]], [[0.5, 2.0]], [1.0, -1], [[2.0, -1], [0.5, 1]]
    cases = [tuple(np.array(part) for part in first)]
    rng = np.random.default_rng(0)
    for m, K in [(5, 3), (3, 4)]:
        cases.append(tuple(rng.normal(size=shape) for shape in [(m, K), (m, K), (K,), (K, K)]))
    return cases


def _count_cases() -> list[tuple[Array, Array, float, float]]:
    """(X1, y, alpha, limit). Some of the gradients are over the limit, and some under it.

    No θ comes near zero, where a misplaced 1e-8 would show, and be taken for rounding.
    """
    cases = [(np.array([[1.0, -1], [1, 0.5], [1, 2]]), np.array([2.0, 3, 9]), 0.5, 4.0)]
    rng = np.random.default_rng(9)
    for m, n, alpha, limit in [(7, 2, 0.4, 3.0), (5, 3, 0.3, 6.0), (6, 1, 0.2, 50)]:
        X = rng.normal(0.5, 0.6, (m, 1)) + rng.normal(0, 0.6, (m, n))
        cases.append((np.c_[np.ones(m), X], rng.poisson(5, m) + 2.0, alpha, limit))
    return cases


_COPIED_LINE = (
    "That is lesson 15's line, which starts from slopes in scores. `D` holds slopes in outputs, so "
    "go back through this layer's sigmoids first. And stop at `A`: it needs no `A * (1 - A)`."
)
LESSON = "set 3"
EXERCISES = [
    Algebra(
        "adagrad_by_hand",
        "Another parameter starts at $\\theta = 5$, with $s = 0$. AdaGrad takes three steps at the "
        "rate $\\alpha = 1.3$. The slopes that it meets are 3, then $-4$, and then 12. Where is "
        "$\\theta$ after the third step? Give two decimal places.",
        answer="3.54",
        hints=[
            "Make a table like the one above, with three rows. Update $s$ before each move.",
            "A square is never negative, but a direction keeps the sign of its slope.",
        ],
        why="The sum $s$ goes 9, 25, 169, so its root goes 3, 5, 13. The directions are 1, $-4/5$ "
        "and $12/13$, and $\\theta$ goes 3.7, 4.74, 3.54. Each slope's own square is in $s$ before "
        "we divide. So however large a slope is, no move is longer than $\\alpha$.",
        mistakes=[
            Mistake("4.74", "That is θ after two steps. Take the third."),
            Mistake("6.46", "You have stepped with the slopes. Step against them."),
            Mistake(
                "1.46",
                "Check two things: a negative slope raises θ, and we want the place where θ ends, "
                "not how far it has moved.",
            ),
            Mistake("-1.46", "That is the whole move. Add it to the start."),
            Mistake("3.7", "That is θ after one step. Go on, and keep the old squares in s."),
            Mistake("5 - 1.3*(3/9 - 4/25 + 12/169)", "Divide by the root of s, not by s."),
            Mistake(
                "5 - 1.3*(1 - 4/7 + 12/19)", "Add up the squares first, and then take the root."
            ),
            Mistake("5 - (1 - 4/5 + 12/13)", "Multiply each direction by the rate, 1.3."),
            Mistake("5 - 1.3*11/13", "Each step uses s as it is at that step, not the final s."),
        ],
    ),
    Explain(
        "why_adagrad_stalls",
        "Explain two things that the figure shows, by saying what happens to each rule's $s$.\n\n"
        "**(a)** After a huge slope, why do AdaGrad's moves stay tiny, although the slope is 1 "
        "again?\n\n**(b)** Why do RMSProp's moves recover?",
        answer="**(a)** AdaGrad's $s$ is a sum of squares, so it can never fall. A slope of 100 "
        "adds 10,000 to it for good. Every later slope of 1 is divided by a root of more than 100, "
        "so every later move is less than a hundredth of $\\alpha$. **(b)** RMSProp's $s$ leaps up "
        "too. But it is a running mean, which keeps only 0.9 of its old value at each step. The "
        "huge square fades, $s$ comes back to about 1, and the moves come back to about $\\alpha$.",
        guide=[
            "(a) The huge square stays in AdaGrad's $s$, which never falls, so every later slope "
            "is divided by a large number.",
            "(b) RMSProp's $s$ keeps only a share of its old value at each step, so the huge "
            "square fades away, and the number that we divide by becomes small again.",
        ],
        hints=[
            "Let the slope at step 20 be 100. Roughly what is each rule's $s$ just after that step?",
            "Now feed each rule a few slopes of 1, and follow its $s$.",
        ],
    ),
    Write(
        clip_by_length,
        "`g` is a gradient: a flat array, with any number of entries. `limit` is a positive number. "
        "If the length of `g` is at most `limit`, return `g` as it is. Otherwise, return the vector "
        "that points the same way as `g`, and whose length is `limit`. (Length means the arrow's "
        "length, and not `len(g)`.)",
        cases=[
            (np.array([5.0, -12]), 6.5),
            (np.array([0.3, -0.4, 1.2]), 2.0),
            (np.array([-2.0, 2.5, 1, -2.2]), 3.0),
            (np.array([-70.0, 0.2, 9]), 0.5),
            (np.array([0.3, 0.4]), 0.4),
        ],
        edges=[((np.zeros(3), 2.0), "A gradient of zeros is short enough, so leave it as it is.")],
        hints=[
            "Find the length first. It is one number, however many entries `g` has. `np.sum` adds "
            "up an array, and `np.sqrt` takes a square root.",
            "In the picture, one factor multiplies both entries. How can you get that factor from "
            "the length and the limit?",
        ],
        why="Dividing `g` by its length gives an arrow of length 1, and multiplying that by `limit` "
        "gives the length that we want. All the entries shrink by the same factor, so the arrow "
        "does not turn. Short gradients are left alone, so near the bottom clipping changes nothing.",
        mistakes=[
            Mistake(
                lambda g, limit: g.clip(-limit, limit),
                "You have cut each entry separately, which can turn the arrow. "
                "Multiply all the entries by one factor.",
            ),
            Mistake(
                lambda g, limit: g * limit / np.linalg.norm(g),
                "That also stretches a short gradient. Leave it alone if it is within the limit.",
            ),
            Mistake(
                lambda g, limit: g / np.linalg.norm(g) if np.linalg.norm(g) > limit else g,
                "Your clipped gradient has the length 1. Its length should be `limit`.",
            ),
            Mistake(
                partial(_shrunk_by, lambda g: (g**2).sum()),
                "The sum of the squares is the length squared. Take its root.",
            ),
            Mistake(
                partial(_shrunk_by, len),
                "`len(g)` counts the entries. For the arrow's length, use Pythagoras.",
            ),
            Mistake(
                partial(_shrunk_by, lambda g: abs(g).sum()),
                "The length is not the sum of the entries' sizes. Use Pythagoras.",
            ),
            Mistake(
                partial(_shrunk_by, lambda g: abs(g).max()),
                "You have limited the largest entry. Limit the length of the whole arrow.",
            ),
        ],
    ),
    Algebra(
        "reciprocal_step",
        "For any positive $a$, take one Newton step on $J = a\\theta - \\ln\\theta$, from a positive "
        "$\\theta$. Where does it land? Give a formula in `a` and `theta` that the chip can use: "
        "simplify it until **no division is left**. A negative power counts as a division.",
        answer="2*theta - a*theta**2",
        hints=[
            "The curvature is the slope of the slope. The slope of $1/\\theta$ is $-1/\\theta^2$.",
            "Dividing by a fraction is the same as multiplying by that fraction upside down.",
        ],
        why="The slope is $a - 1/\\theta$, and the curvature is $1/\\theta^2$. Dividing by that "
        "curvature multiplies by $\\theta^2$, so the step is $-(a\\theta^2 - \\theta)$. We land at "
        "$\\theta(2 - a\\theta)$, for two multiplications and a subtraction. With $a = 3$, the start "
        "0.2 goes to $0.2 \\times 1.4 = 0.28$, as in the figure.\n\nWhy is it so quick? Call "
        "$1 - a\\theta$ the error, since it is 0 at the bottom. After a step it is "
        "$1 - 2a\\theta + a^2\\theta^2$, which is $(1 - a\\theta)^2$. So each step squares the "
        "error: 0.4, 0.16, 0.0256. These are lesson 10's doubling digits.",
        mistakes=[
            Mistake("theta - a*theta**2", "That is the step. Add it to θ, to find where it lands."),
            Mistake(
                "a*theta**2 - theta",
                "That is the slope divided by the curvature. Where does θ land, after that step?",
            ),
            Mistake(
                "a*theta**2",
                "Check two signs: the curvature is positive, and we step against the slope.",
            ),
            Mistake(
                "theta - (a - 1/theta)/theta**2",
                "You have multiplied the slope by the curvature. Divide by it.",
            ),
            Mistake(
                "theta - (a - 1/theta)",
                "That is descent at the rate 1. Divide the slope by the curvature.",
            ),
            Mistake("2*theta - 3*theta**2", "That is right for a = 3. Give a formula for any a."),
            Mistake("1/a", "That is the bottom, which takes many steps. Where does one step land?"),
        ],
        without=["/"],
        domains={"a": (0, np.inf), "theta": (0, np.inf)},
    ),
    Algebra(
        "start_that_lands_on_zero",
        "Take one Newton step on $J = a\\theta + 1/\\theta$, where $a$ is any positive number. From "
        "which positive start $\\theta$ does that step land **exactly on 0**? Give an exact formula in "
        "`a`, with no rounding. Your formula may divide, and `sqrt(x)` is the square root of `x`.",
        answer="sqrt(3/a)",
        hints=[
            "Find the curvature first. The slope of $1/\\theta^2$ is $-2/\\theta^3$.",
            "Write down where a step from $\\theta$ lands, and simplify it, as in problem 4.",
            "Set the landing place equal to 0. Since $\\theta$ is positive, you may divide both "
            "sides by it.",
        ],
        why="The slope is $a - 1/\\theta^2$, and the curvature is $2/\\theta^3$. So a step lands at "
        "$\\theta - (a\\theta^3 - \\theta)/2$, which is $0.5\\,\\theta\\,(3 - a\\theta^2)$. Again the "
        "chip needs no division. The landing place is 0 when $a\\theta^2 = 3$, so "
        "$\\theta = \\sqrt{3/a}$. That is about 1.73 times the number that we seek. Every smaller "
        "positive start gets to the bottom, so when in doubt, the chip should start low.",
        mistakes=[
            Mistake("1/sqrt(a)", "That is the bottom. A step from there does not move at all."),
            Mistake("3/a", "That is the value of θ². One step of algebra is left."),
            Mistake(
                "2/a", "That fits problem 4's loss. This loss has another slope and curvature."
            ),
            Mistake("sqrt(2/a)", "Check your curvature, and then your step. Has a 2 been lost?"),
            *(
                Mistake(f"{rounded}/sqrt(a)", "That is rounded. Keep the root, as `sqrt(…)`.")
                for rounded in (1.73, 1.732)
            ),
            *(
                Mistake(half_rooted, "Take the root of the whole fraction, both top and bottom.")
                for half_rooted in ("sqrt(3)/a", "3/sqrt(a)")
            ),
            Mistake("sqrt(a/3)", "The fraction is upside down. A larger a needs a smaller start."),
            Mistake("-sqrt(3/a)", "We want the positive start."),
            Mistake("0", "That is where the step lands. From which start does it land there?"),
        ],
        solve_for="theta",
        domains={"a": (0, np.inf)},
    ),
    Write(
        short_reports,
        "`gradients` is a table with a row for each round, and a column for each parameter. There "
        "may be any number of each. Row `t` "
        "is the worker's gradient in round `t`. Follow the three steps above, starting with nothing "
        "waiting. Return a table of the same shape, whose row `t` is the report of round `t`: the "
        "entry that is sent, in its own column and with its sign, and zeros elsewhere. If entries "
        "tie for the largest size, send the first of them.",
        cases=[
            (np.array([[1.0, -4], [2, -1.5], [0.5, -1]]),),
            (np.random.default_rng(0).normal(0.3, 1, (7, 3)),),
            (np.random.default_rng(1).normal(-0.3, 1, (4, 5)),),
            (np.array([[0.5, -2, 2], [1, 1, -0.75]]),),
        ],
        hints=[
            "Before the loop, make a table of zeros for the reports, and a flat array of zeros for "
            "what is waiting. `gradients.shape` is (rounds, parameters).",
            "`np.abs` drops the signs. `np.argmax` gives the position of the largest entry, and "
            "takes the first in a tie.",
        ],
        why="Whatever is not sent stays in `waiting`. So the reports, plus what is still waiting, "
        "always add up to the sum of all the gradients. No slope is lost, but a small one arrives "
        "late, like lesson 11's stale gradients. This trick is called *error feedback*.",
        mistakes=_slips(
            _reports_with,
            {
                "nothing carried": "What is not sent is being lost. Carry it into the next round.",
                "signed": "Choose by size, without the signs: −4 is larger in size than 1.",
                "size sent": "Choose the entry by its size, but send it with its sign.",
                "never cleared": "Once an entry is sent, it must stop waiting. Set it to 0.",
                "chosen by the gradient": "Choose the largest entry of all that is waiting, and "
                "not of the newest gradient alone.",
                "gradient sent": "Send all that is waiting in that entry, not just its newest slope.",
                "one round": "Only the first row is filled in. Is `return` inside the loop?",
                "last of a tie": "When entries tie, send the first of them.",
            },
        ),
    ),
    Algebra(
        "softened_forecast",
        "For another day, the ordinary softmax ($T = 1$) gives the probabilities 0.5 for quiet, 0.32 "
        "for normal and 0.18 for busy. You are not told the scores. What is the probability of "
        "**quiet** at $T = 2$? Give a fraction, or three decimal places. If you use "
        "decimals, keep four places until the last step.",
        answer="5/12",
        hints=[
            "Only the differences between the scores matter. So any scores that give these three "
            "probabilities will do. Which scores make the amounts exactly 0.5, 0.32 and 0.18?",
            "What does halving a score do to its amount, $e^z$? Afterwards, remember the total.",
        ],
        why="Take the scores $\\ln 0.5$, $\\ln 0.32$ and $\\ln 0.18$. Halving a score takes the "
        "square root of its amount, since $e^{z/2} \\times e^{z/2} = e^z$. The amounts were in the "
        "ratio 25 : 16 : 9, so they are now in the ratio 5 : 4 : 3, and quiet gets $5/12 = 0.417$. "
        "A temperature never changes the order of the classes, so it changes how sure the model "
        "is, but not its verdict.",
        mistakes=[
            Mistake(
                "1/4", "Halve the scores, not the probabilities, which must still add up to 1."
            ),
            Mistake("1/2", "Halving the scores halves their differences, so the shares do change."),
            Mistake("0.416", "Very close. Round the last digit, and do not just cut off the rest."),
            Mistake("sqrt(1/2)", "That is the new amount. Divide it by the total of all three."),
            Mistake(
                "0.25/(0.25 + 0.32**2 + 0.18**2)", "That doubles the scores. Divide them by T."
            ),
            Mistake(
                "exp(0.25)/(exp(0.25) + exp(0.16) + exp(0.09))",
                "You have used the probabilities as scores. Go back to the scores first, with ln.",
            ),
        ],
    ),
    Write(
        back_through_a_skip,
        "The layer's outputs are `A + gd.sigmoid(c + A @ W)`. The backward pass has reached them, "
        "and gives you the table `D`. Its entry `D[i, k]` is a slope: how fast sample `i`'s cost "
        "changes when its **output** `k` rises. Return the matching table for the inputs: how fast "
        "that cost changes when the **input** `A[i, k]` rises.\n\n"
        "`D`, `A` and your result have the shape `(m, K)`. `c` has the shape `(K,)`, and `W` has "
        "`(K, K)`. Take no mean.",
        cases=_skip_cases(),
        hints=[
            "An input reaches the outputs along the skip, and also through the neurons. Find what "
            "comes back each way. What do we do where routes meet?",
            "For the way through the neurons, first work out their activations, with `gd.sigmoid`. "
            "Then follow the picture from right to left: from the activations to the scores, and "
            "from the scores to the inputs.",
            "Along the skip, raising an input by 0.01 raises its output by 0.01. What is the slope "
            "of that stage?",
        ],
        why="The way through the neurons goes back through each sigmoid, which gives `G`, the slopes "
        "in the scores. Then `G @ W.T` goes back through the weights, as in lesson 15. "
        "The skip is a stage with the slope 1, so it brings back `D` unchanged. The "
        "routes add. Even if every sigmoid is saturated, and `G` is nearly zero, all of `D` still "
        "reaches the earlier layer.",
        mistakes=_slips(
            _skip_with,
            {
                "no skip": "That is the way through the neurons. Add what comes back along the skip.",
                "one added": "The skip's own slope is 1, but multiply it by the slope that arrives.",
                "input added": "The skip carries `A` forwards. What it carries back is a slope.",
                "no transpose": "Going back needs `W.T`. `W` is square, so the shapes cannot warn you.",
                "wrong order": "`D` holds slopes in outputs, not in scores. So go back through "
                "this layer's sigmoids before you go through its weights.",
                "lesson's line": _COPIED_LINE + " The skip is missing too.",
                "lesson's line, and the skip": _COPIED_LINE,
                "D last": "You multiply by `D` too late. An input feeds every neuron, and each "
                "neuron has its own entry of `D`. So use `D` before you go back through `W`.",
                "no D": "The route through the neurons must start from `D` too.",
                "skip through W": "The skip goes past the weights, so `W` must not act on it.",
                "no sigmoid": "The sigmoids' slopes are missing.",
                "activation as slope": "A sigmoid's slope is not its activation a, but a(1 − a).",
                "slope from the score": "A sigmoid's slope comes from its activation, not from "
                "its score. Put the scores through `gd.sigmoid` first.",
                "no weights": "You have reached the neurons' scores. Go on back through `W`.",
                "mean": "Each row is for one sample's own cost, so do not divide by m.",
                "no bias": "The neurons' scores include the biases, `c`.",
                "slope from the input": "A sigmoid's slope comes from its own activation. "
                "Here `A` is the layer's input, so work out the activations first.",
                "slope from the output": "A sigmoid's slope comes from its own activation, "
                "before the input is added to it.",
            },
        ),
    ),
    Choose(
        "ten_skips",
        "A chain has ten layers, each with one neuron and its own skip. Every weight is $-0.4$, and "
        "every sigmoid is at its steepest, with the slope $1/4$. The slope of the cost in the last "
        "layer's output is 1. What is the slope in the first layer's input?",
        options=[
            Option(
                "Exactly 0.",
                "That adds up the ten layers' changes. But each layer acts on the slope that the "
                "layer after it has passed back, so their factors multiply.",
            ),
            Option(
                "About 0.0000000001.",
                "That is the route through all ten neurons, the only route if there were no skips.",
            ),
            Option(
                "About 0.35.",
                "Each layer multiplies the slope by 1 − 0.4 × 0.25 = 0.9, and ten such factors make "
                "0.35. Without the skips, each factor would be −0.1, leaving 0.0000000001. Skips "
                "put each factor near 1, which helps even very deep networks to learn.",
            ),
            Option(
                "About 1.",
                "That would fit one long skip round all ten layers. Here a route may take some of "
                "the skips, and go through the other neurons. Find one layer's factor first.",
            ),
            Option("About 2.6.", "That would fit weights of 0.4. These weights are negative."),
        ],
        answer="c",
        hints=["By what factor does one layer multiply the slope? Count both of its routes."],
    ),
    Write(
        step_to_keep,
        "`misses` is a flat array, and `misses[t]` is the validation miss after `t` steps. "
        "`patience` is a whole number, 1 or more. Follow the rule above, and return the number of "
        "the step that we keep. If the array ends before our patience does, keep the latest record.",
        cases=[
            (np.array(misses), patience)
            for misses, patience in [
                ([9.5, 7.5, 8.5, 6.5, 7.0, 6.8, 4.5], 2),
                ([8.5, 6.5, 7.5, 7.2, 5.5, 5.9, 5.8, 5.2, 6.1, 6.2, 6.3, 1.5], 3),
                ([6.5, 4.5, 4.5, 4.5, 3.5], 2),
                ([3.5, 4.5, 5.5, 4.2, 2.5], 1),
                ([7.5, 6.5, 5.5, 5.8], 4),
                ([4500.5, 3200.5, 2100.5], 1),
            ]
        ],
        hints=[
            "Go through the steps in order, and remember which step holds the record.",
            "After each step, ask how long ago that record was set. `break` leaves a loop early.",
        ],
        why="`best` is the step that holds the record, so `t - best` counts the steps in a row "
        "without one. A new record puts that count back to 0. Patience is a trade: too little stops "
        "at the first bump, and too much wastes steps. Either way we keep the best parameters that "
        "we saw, and not the last.",
        mistakes=[
            Mistake(
                lambda misses, patience: np.argmin(misses),
                "That is the lowest miss of all. A run that has stopped never sees the later ones.",
            ),
            Mistake(
                lambda misses, patience: step_to_keep(misses, patience + 1),
                "You wait one step too long. Stop as soon as the count reaches `patience`.",
            ),
            Mistake(
                lambda misses, patience: step_to_keep(misses, 1),
                "You stop at the first step that sets no record. Wait for `patience` such steps.",
            ),
            Mistake(
                lambda misses, patience: misses[step_to_keep(misses, patience)],
                "That is the miss. Return the number of its step.",
            ),
            Mistake(
                lambda misses, patience: step_to_keep(misses, patience) + 1,
                "That is one too many. The start is step 0.",
            ),
            *_slips(
                _kept_with,
                {
                    "last step": "That is the step at which we stop. Keep the one with the record.",
                    "start counted": "Step 0 is the first record, but you count it as a step "
                    "without one. Begin your loop at step 1.",
                    "counted back": "Counting back by `patience` fails when the array ends first. "
                    "Remember which step holds the record.",
                    "ties count": "A tie is not a record. The miss must be lower.",
                    "never reset": "After a new record, the count of steps must start again.",
                    "beats the step before": "A record must beat every earlier miss, and not just "
                    "the one before it.",
                },
            ),
        ],
    ),
    Write(
        guarded_path,
        "Train Poisson regression by the four steps above. `X1` has a row for each day, with the "
        "leading 1 already in it, and `y` holds the counts. Use each day once, in the order given. "
        "Start with $\\theta$ and $s$ all zeros.\n\nReturn the whole path, as a table with "
        "`len(y) + 1` rows. Row 0 is the start, and row `t` is $\\theta$ after `t` days. You may call "
        "your `clip_by_length`.",
        cases=_count_cases(),
        edges=[
            (
                (np.array([[1.0, 0], [1, 0], [1, 0]]), np.array([2.0, 3, 9]), 0.5, 4.0),
                "If a slope is always 0, so is its s. Add 1e-8 to the root before you divide, "
                "and put brackets round that sum.",
            )
        ],
        hints=[
            "`X1.shape[1]` is the number of parameters. Keep each $\\theta$ in a list, beginning "
            "with the start. `np.array` turns that list into a table.",
            "Loop over the days. Day `i` has the row `X1[i]` and the count `y[i]`. Its score is "
            "the dot product of that row with the current $\\theta$.",
            "Write `theta = theta - …`. With `-=`, every item of your list would be the same array.",
        ],
        why="The order matters. We clip first, so that no step can add more than `limit**2` to any "
        "entry of $s$. A wrong count then cannot stall AdaGrad, as the huge slope did in problem 2. "
        "However wrong it is, it pulls no harder than any other day that reaches the limit.",
        mistakes=[
            *_slips(
                _path_with,
                {
                    "no clipping": "The clipping has no effect. Use the clipped gradient, both in "
                    "`s` and in the step.",
                    "raw squares": "Clip first, so that `s` gets the clipped gradient's squares.",
                    "each entry clipped": "Clip the gradient by its length, not entry by entry.",
                    "always scaled": "Leave the gradient alone when it is within the limit.",
                    "all the days": "That is the mean gradient of all the days. Each step should "
                    "use just one day.",
                    "divided by m": "Each step uses one day, so there is no mean. Do not divide by m.",
                    "no row": "Multiply the residual by the day's row, to get a slope for each "
                    "parameter.",
                    "stale": "Every prediction comes from the starting θ. Use the newest θ.",
                    "no exp": "That is linear regression. A Poisson model predicts exp of the score.",
                    "sigmoid": "That is logistic regression. A Poisson model predicts with `np.exp`.",
                    "no memory": "`s` holds only the newest squares. Add them to the old `s`.",
                    "one sum": "Each parameter needs its own `s`, so do not add up across them.",
                    "running mean": "That is RMSProp. AdaGrad's `s` is a plain sum.",
                    "no root": "Divide by the root of `s`, not by `s`.",
                },
            ),
            Mistake(
                lambda X1, y, alpha, limit: guarded_path(X1, y, -alpha, limit),
                "Your steps go uphill. The residual is the prediction minus `y`, and we step "
                "against the gradient.",
            ),
            Mistake(
                lambda *given: guarded_path(*given)[1:], "The start is missing. It should be row 0."
            ),
            Mistake(
                lambda *given: guarded_path(*given)[:-1],
                "The last row is missing. There should be `len(y) + 1` rows.",
            ),
            Mistake(
                lambda *given: guarded_path(*given)[-1],
                "That is only the last θ. Return the whole path.",
            ),
            Mistake(
                lambda *given: guarded_path(*given)[[-1] * (len(given[1]) + 1)],
                "Every row is the last θ, because `-=` changes one array in place. "
                "Write `theta = theta - …`, which makes a new one.",
            ),
        ],
        points=4,
    ),
    Explain(
        "promise_to_the_owner",
        "The owner wants each day's forecast at 6 in the morning, to have time to move bicycles. "
        "She asks how large a miss to expect.\n\n**(a)** The winning model has a validation miss and a "
        "test miss. Which is the fairer guide, and why?\n\n**(b)** Look again at what the features "
        "are. Why may even that number be too hopeful for her plan?\n\n**(c)** What would you change "
        "in the data, to get a number that she can trust?",
        answer="**(a)** The test miss. We chose both the rate and the step because they did well "
        "on the validation days, so some of that success may be luck that will not come again. The "
        "test days had no part in any choice. **(b)** Our temperature and humidity were measured at "
        "noon, and at 6 in the morning nobody knows them yet. That is a leak. The test days have it "
        "too, so they cannot show it. **(c)** Replace those columns with what is known at 6, such "
        "as that morning's weather forecast for noon. Then train, choose and test again.",
        guide=[
            "(a) The test miss, because the validation days were used to make choices (the rate, "
            "or the step), and the test days were not.",
            "(b) The model was given the weather measured at noon, which is not known at 6 in the "
            "morning. (The word *leak* is not needed.)",
            "(c) Measure the miss again with only features that are known at 6: for example a "
            "weather forecast, the morning's readings, or no weather at all.",
        ],
        hints=[
            "For (a), list what each of the three piles was used for.",
            "For (b), imagine the station at work on a real morning. Where does it get each number "
            "that goes into the model?",
        ],
    ),
]

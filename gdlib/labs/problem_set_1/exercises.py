"""Exercises for problem set 1."""

from collections.abc import Callable
from functools import partial
from itertools import combinations

import numpy as np

from gdlib.exercises import Algebra, Choose, Explain, Mistake, Option, Write
from gdlib.exercises.cases import amounts
from gdlib.inputs import Array
from gdlib.labs.mse_gradient.exercises import BROADCAST, mse_gradient


def trusted_gradient(theta: Array, X1: Array, y: Array, c: Array) -> Array:
    r = X1 @ theta - y
    return X1.T @ (c * r) / c.sum()


def huber_gradient(theta: Array, X1: Array, y: Array, k: float) -> Array:
    r = X1 @ theta - y
    slopes = np.clip(r, -k, k)
    return X1.T @ slopes / len(y)


def mended_loop(X1: Array, y: Array, learning_rate: float, orders: Array, batch_size: int) -> Array:
    theta = np.zeros(X1.shape[1])
    for order in orders:
        for first in range(0, len(y), batch_size):
            rows = order[first : first + batch_size]
            r = X1[rows] @ theta - y[rows]
            gradient = X1[rows].T @ r / len(rows)
            theta = theta - learning_rate * gradient
    return theta


def price_houses(
    X: Array, y: Array, X_new: Array, k: float, learning_rate: float, orders: Array, batch_size: int
) -> Array:
    mu, sigma = X.mean(axis=0), X.std(axis=0)
    X1 = np.column_stack([np.ones(len(y)), (X - mu) / sigma])
    theta = np.zeros(X1.shape[1])
    for order in orders:
        for first in range(0, len(y), batch_size):
            rows = order[first : first + batch_size]
            slopes = np.clip(X1[rows] @ theta - y[rows], -k, k)
            gradient = X1[rows].T @ slopes / len(rows)
            theta = theta - learning_rate * gradient
    return theta[0] + ((X_new - mu) / sigma) @ theta[1:]


def faulty_path(
    faults: set[str],
    X1: Array,
    y: Array,
    rate: float,
    orders: Array,
    size: int,
    k: float = np.inf,
) -> Array:
    """θ at the start and after each step of mini-batch descent, with the named faults in its loop.

    The loss is Huber's, which is squared error when the threshold `k` is infinite.
    """
    theta = gradient = zeros = np.zeros(X1.shape[1])
    path, reordered = [theta], y
    for order in orders[:1] if "one epoch" in faults else orders:
        if "restarts" in faults:
            theta = zeros
        if "piles up within an epoch" in faults:
            gradient = zeros
        if "unshuffled" in faults:
            order = np.arange(len(y))
        reordered = reordered[order] if "prices shuffled again" in faults else y[order]
        targets = y if "wrong prices" in faults else reordered
        for first in range(0, len(y), size):
            rows = order[first : first + size]
            if "drops the short batch" in faults and len(rows) < size:
                break
            slopes = np.clip(X1[rows] @ theta - targets[first : first + size], -k, k)
            divisors = {"sum": 1, "over m": len(y), "over batch_size": size}
            divisors["mean taken twice"] = len(rows) ** 2
            divisor = next((divisors[name] for name in faults if name in divisors), len(rows))
            carried = gradient if faults & {"piles up", "piles up within an epoch"} else zeros
            gradient = carried + X1[rows].T @ slopes / divisor
            theta = theta - rate * gradient
            path.append(theta)
    return np.array(path)


# The bug behind each of the three runs that the learner is shown.
BUGS = {1: "wrong prices", 2: "piles up", 3: "restarts"}
SLIPS = {
    "sum": "Each batch's gradient is a sum, where a mean belongs.",
    "mean taken twice": "Each batch's gradient is divided by its number of rows twice.",
    "over m": "Each batch's sum is divided by m. Its mean is over its own rows.",
    "over batch_size": "The last batch is short, but it is still divided by `batch_size`.",
    "drops the short batch": "The last, short batch of each epoch is dropped.",
    "unshuffled": "The batches are cut from the unshuffled rows. Each epoch must follow its order.",
    "one epoch": "Only the first epoch is run. Is `return` inside the loop over `orders`?",
    "prices shuffled again": "Epoch 1 is right, but epoch 2 shuffles prices that were already "
    "shuffled. Leave `y` itself in its first order.",
}


def _loop_with(faults: set[str]) -> Callable[..., Array]:
    return lambda *arguments: faulty_path(faults, *arguments)[-1]


def _bugs_left_in() -> list[Mistake]:
    """A mistake for each set of bugs that is left, and again with run 2's bug half mended.

    The replies name no run, since matching the bugs to the runs is problem 9.
    """
    mistakes = []
    for count, lead in enumerate(["One bug is", "Two bugs are", "All three bugs are"], start=1):
        for faults in map(set, combinations(BUGS.values(), count)):
            reply = f"{lead} still there."
            mistakes.append(Mistake(_loop_with(faults), reply))
            if "piles up" in faults:
                faults = faults - {"piles up"} | {"piles up within an epoch"}
                more = "Moving a line has only half mended a bug. It still acts within each epoch."
                mistakes.append(Mistake(_loop_with(faults), f"{reply} {more}"))
    return mistakes


def _standardised(X: Array, by: Array, axis: int | None = 0, ddof: int = 0) -> Array:
    return (X - by.mean(axis=axis)) / by.std(axis=axis, ddof=ddof)


def _pricing_with(
    faults: set[str],
    scale: Callable[[Array, Array], tuple[Array, Array]] | None = None,
) -> Callable[..., Array]:
    """A wrong price_houses. `scale` turns X and X_new into the two tables that it uses."""

    def price(
        X: Array, y: Array, new: Array, k: float, rate: float, orders: Array, size: int
    ) -> Array:
        X, new = scale(X, new) if scale else (_standardised(X, X), _standardised(new, X))
        k = np.inf if "squared error" in faults else k
        theta = faulty_path(faults, np.c_[np.ones(len(y)), X], y, rate, orders, size, k)[-1]
        if "returns theta" in faults:
            return theta
        return new @ theta[1:] + (0 if "no bias" in faults else theta[0])

    return price


def _with_slopes(
    slope: Callable[[Array, float], Array], theta: Array, X1: Array, y: Array, k: float
) -> Array:
    """A wrong huber_gradient, made from a wrong slope for each residual."""
    return X1.T @ slope(X1 @ theta - y, k) / len(y)


def _outside(slope: Callable[[Array, float], Array | float]) -> Callable[..., Array]:
    """A huber_gradient that is wrong only beyond the threshold."""
    return partial(_with_slopes, lambda r, k: np.where(np.abs(r) <= k, r, slope(r, k)))


def _orders(m: int, epochs: int) -> Array:
    rng = np.random.default_rng(m)
    return np.array([rng.permutation(m) for _ in range(epochs)])


def _projects() -> list[tuple]:
    """Cases for price_houses, with wild prices on both sides, and a short last batch."""
    X, new = np.array([[1.0], [2], [6]]), np.array([[3.0], [4], [8], [9]])
    cases = [(X, np.array([2.0, -3, 9]), new, 2.5, 0.5, np.array([[2, 0, 1], [1, 2, 0]]), 2)]
    rng = np.random.default_rng(1)
    for m, n, k, rate, epochs, size in [(7, 2, 1.5, 0.3, 3, 3), (10, 3, 4.0, 0.2, 2, 4)]:
        table = (rng.normal(2, 1, (m + 5, 1)) + rng.normal(0, 1, (m + 5, n))) * [1, 5, 0.3][:n]
        cases.append((table[:m], rng.normal(1, 4, m), table[m:], k, rate, _orders(m, epochs), size))
    return cases


TRUSTS = [[4, 1, 2], [1, 0.5, 3, 2, 0.25, 1, 5], [0.2, 0.9, 0.1, 0.5, 0.4], np.arange(11) % 4]
ON_THE_THRESHOLD = np.array([1.0, 1]), np.c_[np.ones(4), [1, 2, 3, 5]], np.array([4.0, 3, 2, 1]), 2
FIVE_ROWS, FIVE_PRICES = amounts()[2][1:]

LESSON = "set 1"
EXERCISES = [
    Algebra(
        "step_with_trust",
        "Start from $b = 1$ and $w = 1$, and take one step of batch descent on the weighted loss "
        "of these three records, at the rate $\\alpha = 0.1$. What is the new $w$?",
        answer="1.45",
        hints=[
            "Find each record's residual, and then the slope for $w$ of its own loss.",
            "Imagine a file with 5 copies of the first record, 4 of the second and 1 of the third. "
            "What would the slope for $w$ be?",
        ],
        why="The residuals are $-1$, $-2$ and $-8$, so the own slopes $rx$ are $-1$, $-4$ and "
        "$-24$. Their weighted mean is $(-5 - 16 - 24)/10 = -4.5$, and the new $w$ is "
        "$1 + 0.1 \\times 4.5$. With equal trust, the rumour would have carried $w$ to 1.97.",
        mistakes=[
            Mistake("59/30", "That trusts all three records equally."),
            Mistake("2.5", "That divides by the number of records. Divide by the total trust."),
            Mistake("5.5", "That uses the weighted sum of the slopes, where their mean belongs."),
            Mistake("0.55", "That step goes uphill. A residual is prediction minus target."),
            Mistake("-4.5", "That is the slope for w. Now take the step."),
            Mistake(
                "4.5", "That is the size of the slope for w. Find its sign, and take the step."
            ),
            Mistake("0.45", "That is how far w moves. Where does it end?"),
            Mistake("1.21", "That is the new b. The slope for w also involves x."),
            Mistake(
                "1.225", "That slope is too small: the square gives a 2, which cancels the half."
            ),
            Mistake("1.9", "That slope is twice too large: each own loss has a half in it."),
            Mistake("1.4164", "That moves b first. Find both slopes at the start, and then move."),
        ],
    ),
    Write(
        trusted_gradient,
        "Return the gradient of the weighted loss $J$, as a flat array shaped like `theta`. "
        "`X1` has a row for each record, and includes the column of ones. `y` and `c` are flat "
        "arrays, with a price and a trust for each record. A trust may be a fraction or zero, but "
        "at least one is above zero.",
        cases=[(*case, np.array(c, dtype=float)) for case, c in zip(amounts(), TRUSTS)],
        hints=[
            "Start from the ordinary gradient of lesson 03. It adds up each row times its "
            "residual, and then divides. Both of those stages change.",
            "For two flat arrays, `*` multiplies entry by entry, and `@` gives one number.",
        ],
        why="The slope of $c_i J_i$ is $c_i$ times the slope of $J_i$. So the gradient is the "
        "weighted mean of the own gradients, $r_i \\tilde x_i$. Because we divide by the total "
        "trust, doubling every trust changes nothing, and the same learning rate still works.",
        mistakes=[
            Mistake(
                lambda t, X, y, c: mse_gradient(t, X, y),
                "That is the ordinary gradient, which trusts every record equally.",
            ),
            Mistake(
                lambda t, X, y, c: X.T @ (c * (X @ t - y)) / len(y),
                "That divides by the number of records. A weighted mean divides by the total trust.",
            ),
            Mistake(
                lambda t, X, y, c: X.T @ (c * (X @ t - y)),
                "That is the weighted sum. It still has to be divided, to make a weighted mean.",
            ),
            Mistake(
                lambda t, X, y, c: X.T @ (X @ t - y) / c.sum(),
                "It divides by the total trust, but no record is multiplied by its own trust.",
            ),
            Mistake(
                lambda t, X, y, c: X.T @ (c**2 * (X @ t - y)) / c.sum(),
                "Each trust is used twice. It multiplies the squared residual, and is not squared.",
            ),
            Mistake(
                lambda t, X, y, c: X.T @ (X @ t - c * y) / c.sum(),
                "The trust multiplies only the price. Put brackets round the whole residual.",
            ),
            Mistake(
                lambda t, X, y, c: X.T @ (c * (X @ t) - y) / c.sum(),
                "The trust multiplies only the prediction. Put brackets round the whole residual.",
            ),
            Mistake(
                lambda t, X, y, c: c @ (X @ t - y) ** 2 / (2 * c.sum()),
                "That is the loss, which is one number. Return its slope for each parameter.",
            ),
            Mistake(lambda t, X, y, c: X.T @ (c * ((X @ t)[:, None] - y)) / c.sum(), BROADCAST),
        ],
    ),
    Algebra(
        "slope_of_a_wild_record",
        "A record has the area $x$, and a price $y$ that is far **above** the line, so that its "
        "residual $r = b + wx - y$ is less than $-k$. Under Huber's loss, what is the slope for $w$ "
        "of this record's own loss? Give a formula in $k$ and $x$.",
        answer="-k*x",
        hints=[
            "Which of the two cases applies? Write it without the bars. For a negative number "
            "such as $-3$, what do you do to get its size?",
            "Use the chain rule: the slope of $J_i$ as $r$ changes, times the slope of $r$ as $w$ "
            "changes. The threshold $k$ is a constant.",
        ],
        why="Here $r$ is negative, so $\\lvert r \\rvert = -r$, and $J_i = -kr - k^2/2$. That is a "
        "straight line in $r$, with the slope $-k$. Raising $w$ by 1 raises $r$ by $x$, so the "
        "chain rule gives $-k$ times $x$. Under squared error the slope would be $rx$, which "
        "grows with the miss.",
        mistakes=[
            Mistake("k*x", "Check the sign. The residual is negative, so its size is −r."),
            Mistake("-k", "That is the slope as r changes. How much does r change with w?"),
            Mistake("k", "Two things are missing: r is negative here, and w acts on r through x."),
            Mistake("r*x", "That is the slope within the threshold. This record is beyond it."),
            Mistake(
                "(b + w*x - y)*x",
                "That is the slope within the threshold. This record is beyond it.",
            ),
            Mistake(
                "-x", "That is the slope of the size of r. The loss multiplies that size by k."
            ),
            Mistake("-k*x - k", "The term k²/2 does not change when w does, so its slope is 0."),
            Mistake("-k*x - k**2/2", "The term k²/2 is a constant, so its slope is 0."),
        ],
        domains={"k": (0, float("inf")), "x": (0, float("inf"))},
    ),
    Write(
        huber_gradient,
        "Return the gradient of Huber's loss $J$, the mean of the $m$ own losses, as a flat array "
        "shaped like `theta`. `X1` includes the column of ones, `y` is flat, and the threshold `k` "
        "is a positive number. Residuals of any size and either sign may occur.",
        cases=[(*case, k) for case, k in zip(amounts(), [4.0, 1.5, 0.6, 2.5])],
        edges=[(ON_THE_THRESHOLD, "It fails when a residual is exactly k, −k or 0.")],
        hints=[
            "First find the slope of each own loss as its residual changes. There are three cases: "
            "below $-k$, above $k$, and in between.",
            "For squared error, those slopes were the residuals themselves. The rest of lesson "
            "03's gradient stays as it was.",
        ],
        why="As $r$ changes, an own loss has the slope $r$ within the threshold, $k$ above it and "
        "$-k$ below it. So we cut each residual off at $\\pm k$, and go on as for squared error. "
        "`np.where(np.abs(r) <= k, r, k * np.sign(r))` does that. So does `np.clip(r, -k, k)`, "
        "which moves every entry outside those two bounds to the nearer one.",
        mistakes=[
            Mistake(
                lambda t, X, y, k: mse_gradient(t, X, y),
                "That is the gradient of squared error. The threshold plays no part in it.",
            ),
            Mistake(
                _outside(lambda r, k: k),
                "Residuals below −k get a slope of the wrong sign. On that side, the loss falls "
                "as r rises.",
            ),
            Mistake(
                _outside(lambda r, k: -k),
                "Residuals above k get a slope of the wrong sign. On that side, the loss rises "
                "as r rises.",
            ),
            Mistake(
                _outside(lambda r, k: -k * np.sign(r)),
                "Beyond the threshold, the slopes on both sides have the wrong sign.",
            ),
            Mistake(
                _outside(lambda r, k: np.minimum(r, k)),
                "Residuals below −k are treated as in squared error. The threshold acts on both sides.",
            ),
            Mistake(
                _outside(lambda r, k: np.maximum(r, -k)),
                "Residuals above k are treated as in squared error. The threshold acts on both sides.",
            ),
            Mistake(
                _outside(lambda r, k: 0),
                "Records beyond the threshold are left out. Their loss is not flat, so they count.",
            ),
            Mistake(
                _outside(lambda r, k: np.sign(r)),
                "Beyond the threshold, the loss multiplies the size of r by k. That factor is lost.",
            ),
            Mistake(
                _outside(lambda r, k: k * r),
                "Beyond the threshold the loss is straight, so its slope cannot grow with r.",
            ),
            Mistake(
                _outside(lambda r, k: k * np.abs(r) - k**2 / 2),
                "Beyond the threshold, that uses the own loss itself. Use its slope.",
            ),
            Mistake(
                partial(
                    _with_slopes,
                    lambda r, k: np.where(np.abs(r) <= k, r**2 / 2, k * np.abs(r) - k**2 / 2),
                ),
                "That uses the own losses themselves. Use their slopes, as r changes.",
            ),
            Mistake(
                partial(_with_slopes, lambda r, k: k * np.sign(r)),
                "Every record is treated as wild. Within the threshold, the loss is a parabola.",
            ),
            Mistake(
                partial(_with_slopes, lambda r, k: np.clip(r, -1, 1)),
                "The threshold is always 1. Use `k`.",
            ),
            Mistake(
                lambda t, X, y, k: np.clip(mse_gradient(t, X, y), -k, k),
                "That limits the finished gradient. The threshold acts on each residual by itself.",
            ),
        ],
    ),
    Algebra(
        "where_huber_rests",
        "Five houses of the same size have the recorded prices 300, 320, 340, 360 and 3500. Our "
        "model gives them all one price, so its prediction is just $b$. Which $b$ has the lowest "
        "Huber loss, with $k = 60$?",
        answer="345",
        hints=[
            "At the bottom, the five own slopes for $b$ add up to zero.",
            "Suppose that only the last record is beyond the threshold. Write down the five slopes "
            "and solve for $b$. Then check that what you supposed is true.",
        ],
        why="Suppose that only 3500 is beyond the threshold. The other four slopes add up to "
        "$4b - 1320$, and the wild record's is $-60$. The total is zero when $4b = 1380$. The four "
        "residuals are then 45, 25, 5 and $-15$, all within 60, as we supposed. The four good "
        "records alone would give 330, so the wild one has added 15. Squared error gives 964.",
        mistakes=[
            Mistake("964", "That is the mean, which is where squared error is lowest."),
            Mistake("330", "That leaves the wild record out. Its own loss still has a slope."),
            Mistake("340", "That is the middle price. Do the five slopes add up to zero there?"),
            Mistake("315", "The wild record should pull b up. Check the sign of its slope."),
            Mistake("276", "The wild record's slope has no b in it. How many slopes do?"),
            Mistake("342", "That is one step from 330, at rate 1. The slopes do not yet cancel."),
        ],
        solve_for="b",
    ),
    Explain(
        "what_huber_forgives",
        "Use the slope of a wild record's own loss to answer both questions. Write a numbered "
        "list, with a sentence or two for each.\n\n"
        "1. In the figure at the start of part B, Huber's line stops moving once the wild price "
        "is high enough. Why?\n"
        "2. Another record has the right price, but an extra zero in its **area**, which puts its "
        "residual far beyond the threshold. Does Huber's loss limit this record's pull on $w$ in "
        "the same way? Say why, or why not.",
        answer="\n\n1. Beyond the threshold, the record's slopes are $-k$ for $b$ and $-kx$ for "
        "$w$. The price is in neither. A higher price adds to the loss, but the gradient near the "
        "bottom stays the same, so the bottom stays where it is.\n"
        "2. No. The threshold limits only the factor that comes from the residual. The slope for "
        "$w$ has the size $kx$, so ten times the area pulls ten times as hard. One such record "
        "can pull the whole line almost level.",
        guide=[
            "Beyond the threshold, the record's slope (or gradient, or pull) no longer depends on "
            "its price.",
            "No, because the slope for $w$ is still multiplied by the area, which the threshold "
            "does not limit.",
        ],
        hints=[
            "Descent stops where the gradient is zero. What must change for that place to move?",
            "Look at your formula from problem 3. Which letters are in it, and which are not?",
        ],
    ),
    Algebra(
        "limit_with_a_penalty",
        "Now add a penalty of strength $s$. The bottom moves, but the bowl's three axes keep "
        "their directions. What is the limit on the learning rate for batch descent? Give just "
        "the limit itself, as a formula in $s$.",
        answer="2/(1.9 + s)",
        hints=[
            "Find the slope for $w_1$ of the penalty alone. How much does that slope rise when "
            "$w_1$ goes up by 1? Does it change when $w_2$ or $b$ goes up?",
            "Add those rises to the Hessian. Then take each of the three walks again, to find the "
            "new curvatures.",
        ],
        why="The penalty adds $s w_1$ to the slope for $w_1$, and $s w_2$ to the slope for $w_2$. "
        "So the last two entries on the Hessian's diagonal become $1 + s$, and nothing else "
        "changes. The walk $(0, 1, 1)$ now gives the gradient $(0, 1.9 + s, 1.9 + s)$, so the "
        "largest curvature is $1.9 + s$. The limit is 2 divided by that.\n\n"
        "This explains the figure. At $s = 0.6$, the limit has fallen to $2/2.5 = 0.8$, which is "
        "exactly our rate. With any more strength, the run diverges.",
        mistakes=[
            Mistake("2/1.9", "That is the limit with no penalty. The penalty is curved too."),
            Mistake(
                "2/1.9 + s",
                "That divides first, and adds s afterwards. To divide by a sum, put it in brackets.",
            ),
            Mistake("1/(1.9 + s)", "That is the safe rate, which is half of the limit."),
            Mistake("1.9 + s", "That is the steepest curvature. What limit does it set?"),
            Mistake("2/(0.1 + s)", "That uses the gentlest axis. The steepest sets the limit."),
            Mistake(
                "2/(1 + s)",
                "That uses an entry on the diagonal. The bowl is tilted, so look along its own axes.",
            ),
            Mistake(
                "2/(1.9 + 2*s)",
                "The penalty is counted twice. Remember its half, and that a curvature is the "
                "gradient divided by the walk.",
            ),
            Mistake("2/(1.9 + s/2)", "The slope of w² is 2w, and that 2 cancels the half."),
            Mistake("2/(1.9 - s)", "The penalty is added, so it makes the bowl steeper."),
        ],
        domains={"s": (0, float("inf"))},
    ),
    Algebra(
        "roundest_bowl",
        "Add a penalty of strength $s$ on all three weights of the second file. A stronger "
        "penalty does not always make a rounder bowl. Which $s$ gives the smallest condition "
        "number? Consider all four axes.",
        answer="0.92",
        hints=[
            "Which parameters appear in the penalty? Work out all four curvatures, and then "
            "$\\kappa$, at $s = 0.5$, at $s = 2$ and at $s = 5$.",
            "The smallest curvature does not always belong to the same axis. At which strength "
            "does it pass from one axis to another? What does $\\kappa$ do before that, and after?",
        ],
        why="As in problem 7, the weights' curvatures become $2.7 + s$, $0.22 + s$ and $0.08 + s$. "
        "The bias is not in the penalty, so its curvature stays at 1.\n\n"
        "At first the smallest curvature is $0.08 + s$, so $\\kappa = (2.7 + s)/(0.08 + s)$, which "
        "falls as $s$ grows. At $s = 0.92$, that curvature reaches 1. From then on the bias has "
        "the smallest curvature, so $\\kappa = (2.7 + s)/1$, which rises. The best that we can do "
        "is $\\kappa = 3.62$, at $s = 0.92$.\n\n"
        "The curvatures change so simply only because the features are "
        "centred, which gives the bias an axis of its own. Otherwise, add $s$ to the weights' "
        "entries on the Hessian's diagonal, and ask numpy for the new eigenvalues.",
        mistakes=[
            Mistake("3.62", "That is the smallest condition number. Which strength gives it?"),
            Mistake("0", "A small penalty already does better than none. Work out κ for one."),
            Mistake(
                "0.78",
                "There, the weights' middle curvature equals the bias's. But κ uses only the "
                "largest curvature and the smallest.",
            ),
            Mistake("0.9", "That is best for the first file. For the second, κ is still falling."),
            Mistake("1", "κ is already rising there. At which strength did it stop falling?"),
            Mistake("0.46", "The penalty is counted twice. Remember its half."),
            Mistake("1.84", "The slope of w² is 2w, and that 2 cancels the penalty's half."),
        ],
        solve_for="s",
    ),
    Explain(
        "read_three_runs",
        "For each run, copy the line of `colleagues_loop` that is at fault, and say why that bug "
        "gives these curves. Write a numbered list, with items 1, 2 and 3 for the three runs. A "
        "sentence or two for each is enough.",
        answer="\n\n1. `prices = y[first : first + batch_size]`. The areas are shuffled and the "
        "prices are not, so each house is paired with some other house's price. Area then says "
        "nothing about price, so $w$ stays near 0, and the model learns only the mean price.\n"
        "2. `gradient = gradient + ...`. Each step uses the sum of all the gradients so far. At "
        "the bottom that sum is still large, so $\\theta$ goes straight past. The same happens on "
        "the way back, so it swings from side to side.\n"
        "3. `theta = np.zeros(...)` is inside the loop over epochs. Each epoch throws away what "
        "was learned, so the loss jumps back up just after every dotted line.",
        guide=[
            "Run 1: the prices are not picked by `rows`, so houses get the wrong prices, and there "
            "is no link between area and price for $w$ to learn.",
            "Run 2: each gradient is added to the earlier ones, so old gradients carry $\\theta$ "
            "past the bottom, again and again. Either of the two lines that set `gradient` may be "
            "named.",
            "Run 3: `theta` is set to zeros in every epoch, so the run starts again each time.",
        ],
        hints=[
            "Run 1: what would the data have to look like, for the best $w$ to be near 0?",
            "Run 2: follow two steps of the code by hand. Which values from the first step does "
            "the second step use? Which should it use?",
            "Run 3: at which steps does the trouble come? Which lines run at just those moments?",
        ],
    ),
    Write(
        mended_loop,
        "Copy the body of `colleagues_loop`, and mend its three bugs. It should start from zeros, "
        "run one epoch of mini-batch descent on squared error for each order in `orders`, and "
        "return the final `theta`. If the last batch of an epoch is short, it still gets a step, "
        "as it does now.",
        cases=[
            (X1, y, rate, _orders(len(y), epochs), size)
            for (_, X1, y), rate, epochs, size in zip(
                amounts(), [0.1, 0.05, 0.02, 0.07], [2, 3, 2, 3], [2, 3, 2, 4]
            )
        ],
        edges=[
            (
                (FIVE_ROWS, FIVE_PRICES, 0.05, _orders(5, 2), 5),
                "It fails with one batch in an epoch.",
            )
        ],
        hints=[
            "Mend one bug at a time, and run the check after each. It counts the bugs that are left.",
            "For each line, ask how often it should run: once, once in each epoch, or once in each "
            "step. Then ask whether it uses the right rows.",
        ],
        why="`theta` is made once, before both loops. The same `rows` pick the houses and their "
        "prices. And `gradient` is found afresh for each batch. None of the three bugs raised an "
        "error, so always plot a run before you trust it.",
        mistakes=[
            *_bugs_left_in(),
            *(Mistake(_loop_with({slip}), reply) for slip, reply in SLIPS.items()),
        ],
    ),
    Write(
        price_houses,
        "Carry out the three stages above. Return a flat array, with one predicted price for each "
        "row of `X_new`. Leave the arrays that you are given unchanged.",
        cases=_projects(),
        hints=[
            "Build `X1` first. Keep the means and standard deviations in variables, since you "
            "need them twice.",
            "The training is your loop from problem 10, with another gradient. Give your function "
            "from problem 4 only the rows and prices of one batch.",
            "The model expects standardised features, with a 1 in front. So the new houses need "
            "a column of ones too, with an entry for each row of `X_new`.",
        ],
        why="The means and standard deviations of the training houses are part of the model, so "
        "we use them for the new houses too. The loop is the usual one, and Huber's loss "
        "changes just one line of it. The prices are never standardised, so `k` and the "
        "predictions are in the same unit as `y`.",
        mistakes=[
            Mistake(
                _pricing_with(set(), lambda X, new: (_standardised(X, X), _standardised(new, new))),
                "The new houses are standardised by their own means and standard deviations. "
                "Use those of the training houses.",
            ),
            Mistake(
                _pricing_with(set(), lambda X, new: (_standardised(X, X), new)),
                "The model is trained on standardised features, but `X_new` is not standardised.",
            ),
            Mistake(
                _pricing_with(set(), lambda X, new: (X, new)),
                "The features are never standardised.",
            ),
            Mistake(
                _pricing_with(
                    set(), lambda X, new: (_standardised(X, X, None), _standardised(new, X, None))
                ),
                "One mean and one standard deviation are used for the whole table. Each column "
                "needs its own: use `axis=0`.",
            ),
            Mistake(
                _pricing_with(
                    set(), lambda X, new: (_standardised(X, X, 0, 1), _standardised(new, X, 0, 1))
                ),
                "The standard deviation divides by m − 1. Ours divides by m, as numpy's `.std` does.",
            ),
            Mistake(
                _pricing_with(
                    set(),
                    lambda X, new: (
                        _standardised(X, np.r_[X, new]),
                        _standardised(new, np.r_[X, new]),
                    ),
                ),
                "The new houses help to set the means and standard deviations. They must play no "
                "part in training.",
            ),
            Mistake(
                _pricing_with({"squared error"}),
                "That descends squared error. Use the gradient of Huber's loss, with `k`.",
            ),
            Mistake(
                _pricing_with({"returns theta"}),
                "That is the trained theta. Use it to predict the prices of `X_new`.",
            ),
            Mistake(_pricing_with({"no bias"}), "The predictions leave out the bias."),
            *(
                Mistake(_pricing_with({bug}), "The loop has one of the three bugs of part D.")
                for bug in BUGS.values()
            ),
            *(Mistake(_pricing_with({slip}), reply) for slip, reply in SLIPS.items()),
        ],
        points=5,
    ),
    Choose(
        "threshold_too_small",
        "At $k = 3$, the mean miss in the figure is even larger than that of squared error. Your "
        "colleague wants to keep $k = 3$. Which one of these changes would bring the miss down the most?",
        options=[
            Option(
                "Lower the learning rate.",
                "That cures a run that overshoots. With so small a threshold, how long can one "
                "step be?",
            ),
            Option(
                "Correct the 40 wrong prices.",
                "Each of those prices is far above the predictions, with or without its extra "
                "zero. So its slope would be just the same, and so would the run.",
            ),
            Option(
                "Use larger batches.",
                "That cures a noisy run, but it also leaves fewer steps in each epoch. How far "
                "does this run get with the steps that it has?",
            ),
            Option(
                "Train for many more epochs.",
                "No record's slope for b is larger in size than k, so a step moves b by at most 0.1 × 3. "
                "In 250 steps it can reach only 75, and a typical house costs over 400. The bottom "
                "of this loss is a good model, but the run has not arrived. A larger rate would "
                "help too.",
            ),
        ],
        answer="d",
        hints=["Think back to problem 4. What does a very small threshold do to the gradient?"],
    ),
]

"""Exercises for lesson 05."""

from collections.abc import Callable
from functools import partial

import numpy as np

from gdlib.exercises import Algebra, Choose, Mistake, Option, Write
from gdlib.exercises.cases import amounts
from gdlib.inputs import Array
from gdlib.labs.mse_gradient.exercises import BROADCAST, mse_gradient, mse_loss


def batch_descent(theta: Array, X1: Array, y: Array, learning_rate: float, steps: int) -> Array:
    for _ in range(steps):
        gradient = X1.T @ (X1 @ theta - y) / len(y)
        theta = theta - learning_rate * gradient
    return theta


def minibatch_epoch(
    theta: Array, X1: Array, y: Array, learning_rate: float, order: Array, batch_size: int
) -> Array:
    for first in range(0, len(y), batch_size):
        rows = order[first : first + batch_size]
        gradient = X1[rows].T @ (X1[rows] @ theta - y[rows]) / len(rows)
        theta = theta - learning_rate * gradient
    return theta


def _looping(step: Callable[..., Array]) -> Callable[..., Array]:
    """A wrong batch_descent, made from a wrong single step."""

    def descend(theta: Array, X1: Array, y: Array, rate: float, steps: int) -> Array:
        for _ in range(steps):
            theta = step(theta, X1, y, rate)
        return theta

    return descend


def _in_turn(groups: Callable[[int], list]) -> Callable[..., Array]:
    def step(theta: Array, X1: Array, y: Array, rate: float) -> Array:
        for group in groups(len(theta)):
            theta[group] -= rate * mse_gradient(theta, X1, y)[group]
        return theta

    return _looping(step)


def _fixed_rate(fixed: float, theta: Array, X1: Array, y: Array, _: float, steps: int) -> Array:
    return batch_descent(theta, X1, y, fixed, steps)


def _fixed_steps(fixed: int, theta: Array, X1: Array, y: Array, rate: float, _: int) -> Array:
    return batch_descent(theta, X1, y, rate, fixed)


def _epoch(theta: Array, X1: Array, y: Array, rate: float, order: Array, B: int, by: int) -> Array:
    """A wrong minibatch_epoch, which divides every batch's sum by `by`."""
    for first in range(0, len(y), B):
        rows = order[first : first + B]
        theta = theta - rate * X1[rows].T @ (X1[rows] @ theta - y[rows]) / by
    return theta


def _whole_batches(theta: Array, X1: Array, y: Array, rate: float, order: Array, B: int) -> Array:
    rows = order[: len(y) // B * B].astype(int)
    return _epoch(theta, X1[rows], y[rows], rate, np.arange(len(rows)), B, B)


IN_TURN = (
    "The parameters are updated one by one, so later slopes see a half-changed theta. The update "
    "must be simultaneous: find the whole gradient, and then move."
)
LATER = (
    "Step 1 is right, but the paths part at step 2. Something is carried over from the first step: "
    "a stale gradient or prediction, an accumulator that is never reset, or a changing rate."
)
RATES = [0.1, 0.05, 0.02, 0.07]
ORDERS = [[2, 0, 1], [4, 0, 6, 2, 5, 1, 3], [3, 1, 4, 0, 2], [7, 2, 9, 0, 4, 10, 1, 6, 3, 8, 5]]
SMALL, LARGER, *_ = amounts()

LESSON = "05"
EXERCISES = [
    Write(
        batch_descent,
        "Turn the pseudocode into a function that takes `steps` steps and returns the final "
        "`theta`. `X1` has its column of ones. Leave the arrays that you are given unchanged.",
        cases=[(*case, rate, 1) for case, rate in zip(amounts(), RATES)],
        edges=[
            ((*SMALL, 0.1, 2), LATER),
            ((*LARGER, 0.05, 3), "Two steps are right, but the paths part at step 3."),
            ((*LARGER, 0.05, 400), "A few steps are right, but not 400. Does it stop early?"),
            (
                (*SMALL, 0.3, 12),
                "Above the limit 2/λmax the run should blow up. Yours holds it back.",
            ),
            ((*SMALL, 0.1, 0), "With 0 steps, it should return the start."),
        ],
        scaled="learning_rate",
        hints=[
            "Loop with `for _ in range(steps):`, and find the gradient afresh each time.",
            "`theta = theta - ...` makes a new array. `theta -= ...` would change the caller's.",
        ],
        why="Each pass finds the gradient where theta now stands, and then moves all of theta at once.",
        mistakes=[
            Mistake(_in_turn(lambda size: list(range(size))), IN_TURN),
            Mistake(_in_turn(lambda size: [0, slice(1, size)]), IN_TURN),
            Mistake(_in_turn(lambda size: [slice(1, size), 0]), IN_TURN),
            Mistake(
                _looping(lambda t, X, y, rate: -rate * mse_gradient(t, X, y)),
                "theta is replaced by the step, rather than moved by it. "
                "Check the sign: `=-` is not `-=`.",
            ),
            Mistake(
                _looping(
                    lambda t, X, y, rate: t - rate * (X.T @ ((X @ t)[:, None] - y)).mean(1) / len(y)
                ),
                BROADCAST,
            ),
            Mistake(
                _looping(lambda t, X, y, rate: t - rate * np.mean(X @ t - y)),
                "Every parameter gets the bias's slope. "
                "A weight's slope also involves its own feature.",
            ),
            Mistake(
                _looping(lambda t, X, y, rate: t - rate * np.r_[0, mse_gradient(t, X, y)[1:]]),
                "The weights move, but the bias never does.",
            ),
            Mistake(
                lambda t, X, y, rate, steps: t - steps * rate * mse_gradient(t, X, y),
                "Step 1 is right, but step 2 reuses its gradient, which is stale by then. "
                "Find it inside the loop.",
            ),
            Mistake(
                lambda t, X, y, rate, steps: batch_descent(t, X, y, rate, 1),
                "Step 1 is right, but step 2 never moves on from it. "
                "Is `return` inside the loop, or does each pass restart?",
            ),
            Mistake(
                lambda t, X, y, rate, steps: batch_descent(t, X, y, rate, steps + 1),
                "It takes one step too many.",
            ),
            Mistake(
                lambda t, X, y, rate, steps: t,
                "After one step, theta has not moved. "
                "Is the loop one step short, or is the new theta never kept?",
            ),
            Mistake(
                lambda t, X, y, rate, steps: batch_descent(0 * t, X, y, rate, steps),
                "It starts from zeros, not from the theta that it is given.",
            ),
            Mistake(
                lambda t, X, y, rate, steps: minibatch_epoch(t, X, y, rate, np.arange(len(y)), 1),
                "It steps after every sample. That is SGD; batch descent takes their mean first.",
            ),
            Mistake(
                lambda t, X, y, rate, steps: _epoch(t, X, y, rate, np.arange(len(y)), 1, len(y)),
                "It moves theta after every sample. "
                "Add up all their slopes first, and then move once.",
            ),
            Mistake(
                lambda t, X, y, rate, steps: t - rate * mse_loss(t, X, y),
                "That steps by the loss. Step by its gradient.",
            ),
            *(
                Mistake(
                    partial(_fixed_steps, fixed),
                    f"`steps` is ignored: it always takes {fixed}.",
                )
                for fixed in (10, 100, 1000)
            ),
            *(
                Mistake(
                    partial(_fixed_rate, fixed),
                    f"`learning_rate` is ignored: the steps use {fixed}. A fixed rate will crawl "
                    "on some data, and pass the limit 2/λmax and explode on other.",
                )
                for fixed in (1, 0.5, 0.1, 0.05, 0.01, 0.001)
            ),
        ],
    ),
    Algebra(
        "steps_per_epoch",
        "How many steps make one epoch of our 1,081 houses, in batches of 32?",
        answer="34",
        hints=["How many full batches are there, and how many houses are left over?"],
        why="33 full batches use 1,056 houses. The other 25 make one more, short batch.",
        mistakes=[
            Mistake("33", "That drops the last batch. The houses left over get a step too."),
            Mistake("1081/32", "Steps come whole. What happens to the last, short batch?"),
            Mistake("1081", "That is one step for each house, as in SGD."),
        ],
    ),
    Write(
        minibatch_epoch,
        "Run one epoch, and return the new `theta`. `order` is an array of the row numbers, already "
        "shuffled. Its first `batch_size` entries are the first batch, and so on. `X1[rows]` picks "
        "out the rows whose numbers are in `rows`. `range(0, 7, 3)` gives 0, 3, 6, and a slice "
        "such as `order[6:9]` simply stops at the end. Leave the arrays that you are given unchanged.",
        cases=[
            (*case, rate, np.array(order), size)
            for case, rate, order, size in zip(amounts(), RATES, ORDERS, [2, 3, 2, 4])
        ],
        edges=[((*SMALL, 0.1, np.array(ORDERS[0]), 3), "It fails when no rows are left over.")],
        scaled="learning_rate",
        hints=[
            "`range(0, len(y), batch_size)` gives the position at which each batch begins.",
            "`rows = order[first : first + batch_size]` is simply shorter for the last batch.",
        ],
        why="The same `rows` pick from `X1` and from `y`, and each mean is over the rows that are there.",
        mistakes=[
            Mistake(
                _whole_batches,
                "The last, short batch is dropped, so some rows are never seen.",
            ),
            Mistake(
                lambda t, X, y, a, o, B: _epoch(t, X, y, a, o, B, B),
                "The last batch is short, but it is still divided by `batch_size`.",
            ),
            Mistake(
                lambda t, X, y, a, o, B: _epoch(t, X, y, a, o, B, 1),
                "Each batch's gradient is a sum, where a mean belongs.",
            ),
            Mistake(
                lambda t, X, y, a, o, B: _epoch(t, X, y, a, o, B, len(y)),
                "Each batch's sum is divided by m. Its mean is over its own rows.",
            ),
            Mistake(
                lambda t, X, y, a, o, B: minibatch_epoch(t, X[o], y, a, np.sort(o), B),
                "X1 is shuffled but y is not, so rows meet the wrong targets.",
            ),
            Mistake(
                lambda t, X, y, a, o, B: minibatch_epoch(t, X, y[o], a, np.sort(o), B),
                "y is shuffled but X1 is not, so rows meet the wrong targets.",
            ),
            Mistake(
                lambda t, X, y, a, o, B: minibatch_epoch(t, X, y, a, np.sort(o), B),
                "`order` is ignored: the batches are cut from the unshuffled rows.",
            ),
            Mistake(
                lambda t, X, y, a, o, B: batch_descent(t, X[o[:B]], y[o[:B]], a, 1),
                "Only the first batch is used. Is `return` inside the loop?",
            ),
            Mistake(
                lambda t, X, y, a, o, B: (
                    t
                    - a
                    * sum(
                        mse_gradient(t, X[rows], y[rows])
                        for rows in np.split(o, range(B, len(y), B))
                    )
                ),
                "Every batch's gradient is taken at the starting theta, "
                "which is stale from step 2 on.",
            ),
        ],
    ),
    Algebra(
        "batch_for_noise",
        "Drawing with replacement, a batch of size `B` has some typical miss. What batch size makes "
        "that miss `k` times smaller?",
        answer="k**2 * B",
        hints=["The variance is $\\sigma^2/B$, and the typical miss is its square root."],
        why="A miss $k$ times smaller is a variance $k^2$ times smaller, which takes $k^2$ times the batch.",
        mistakes=[
            Mistake("k*B", "That makes the variance k times smaller. The miss is its square root."),
            Mistake(
                "sqrt(k)*B",
                "The square root is on the wrong side: noise falls more slowly than B grows.",
            ),
            Mistake("B/k**2", "A smaller batch is noisier."),
        ],
        domains={"B": (1, np.inf), "k": (1, np.inf)},
    ),
    Choose(
        "fair_race",
        'A blog runs both methods for 100 steps on a million rows, and concludes that "batch '
        'descent is more efficient than SGD, as its loss ends lower". What is the error?',
        options=[
            Option(
                "Batch descent did a million times the work.",
                "It read 100 million rows, and SGD read 100. Compare them at equal samples seen.",
            ),
            Option(
                "SGD's gradient is biased, so the two cannot be compared.",
                "A random sample's gradient is noisy, but it is right on average.",
            ),
            Option(
                "There is none: both took 100 steps.",
                "Count how many rows each of those steps reads.",
            ),
        ],
        answer="a",
        hints=["How many rows has each method read by the end?"],
    ),
    Choose(
        "sgd_limit",
        "Batch descent converges at some rate. SGD, on the same data at the same "
        "rate, explodes. What could the reason be?",
        options=[
            Option(
                "The code for SGD must have a bug.",
                "gdlib's does the same, with the very loop that it uses for batch descent.",
            ),
            Option(
                "The rate is above $2/\\lambda_{\\max}$.",
                "Then batch descent would have exploded too.",
            ),
            Option(
                "Single samples' losses are more sharply curved than their mean.",
                "The limit 2/λmax belongs to the mean loss. "
                "SGD needs a smaller rate, or larger batches.",
            ),
            Option(
                "It has reached its noise floor.",
                "At the noise floor the loss hovers. It does not grow.",
            ),
        ],
        answer="c",
        hints=["Which loss does a step of SGD go down?"],
    ),
]

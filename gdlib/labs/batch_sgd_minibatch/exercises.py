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
    Algebra(
        "one_samples_slope",
        "A new sample has $x = 3$ and $y = 5$. The line has $b = 1$ and $w = 2$. What is the slope "
        "for $w$ of this sample's own loss?",
        answer="6",
        hints=["Find the prediction, and then the residual: prediction minus target."],
        why="The prediction is $1 + 2 \\times 3 = 7$, so $r = 2$, and $r x = 2 \\times 3 = 6$.",
        mistakes=[
            Mistake("2", "That is the residual, which is the slope for b. For w, bring in x."),
            Mistake("-6", "Check the sign: the residual is prediction minus target."),
            Mistake("4", "That is the residual times w. Multiply it by the feature, x."),
            Mistake("21", "That is the prediction times x. Take the target away first."),
        ],
    ),
    Write(
        batch_descent,
        "Turn either pseudocode into a function that takes `steps` steps and returns the final "
        "`theta`. `X1` has its column of ones. Write `theta = theta - ...`, which makes a new "
        "array and leaves the one that you were given unchanged.",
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
            "Inside the loop, the residuals are `X1 @ theta - y`, and $m$ is `len(y)`.",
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
    Choose(
        "sgd_step_goes_uphill",
        "You run SGD with a very small learning rate, and print the loss $J$ of all the data after "
        "every step. It mostly falls, but on some steps it rises a little. What should you conclude?",
        options=[
            Option(
                "The rate is still too large. With a small enough rate, every step would lower $J$.",
                "That is true of batch descent. But if a sample's arrow points uphill on the map "
                "of J, a shorter arrow points uphill too.",
            ),
            Option(
                "Nothing is wrong. A step that suits one sample can be bad for the rest.",
                "Each step goes down one sample's own loss. Only the mean of all the arrows is sure "
                "to point down J.",
            ),
            Option(
                "The gradient has the wrong sign.",
                "With the wrong sign the loss would mostly rise, and here it mostly falls.",
            ),
        ],
        answer="b",
        hints=["In the first figure, put the ring near the star. Where do the red arrows point?"],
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
        "Run one epoch of mini-batch descent, and return the new `theta`. `order` is an array of "
        "the row numbers, already shuffled. Its first `batch_size` entries are the first batch, and "
        "so on. Leave the arrays that you are given unchanged.",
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
    Choose(
        "unshuffled_rows",
        "A file lists our houses from the cheapest to the most expensive. You forget to shuffle, and run "
        "one epoch in batches of 16 at rate 0.1. What will the final line's predictions be like?",
        options=[
            Option(
                "As good as the best line's, since every house was read once.",
                "Every house was read, but not at the same time. Each step partly undoes the "
                "steps before it.",
            ),
            Option(
                "Mostly too low, since the cheap houses were read first.",
                "They pulled the line down at first, but many steps came after them.",
            ),
            Option(
                "Mostly too high, since the expensive houses were read last.",
                "The last few batches hold only expensive houses, and nothing comes after them to pull "
                "the line back. Shuffling makes each batch a fair mixture.",
            ),
        ],
        answer="c",
        hints=["In the race, what did one expensive house do to the work of the steps before it?"],
    ),
    Algebra(
        "expected_slope_if_unfair",
        "Three samples have the slopes 2, 4 and 12, so the true slope is 6. A faulty program picks "
        "the first sample half of the time, and each of the others a quarter of the time. What is "
        "the expected value of the slope that it picks?",
        answer="5",
        hints=["Multiply each slope by the probability that it is picked, and add."],
        why="$2/2 + 4/4 + 12/4 = 5$. That is not the true slope, so this way of picking is biased.",
        mistakes=[
            Mistake("6", "That is the plain mean, which needs all three to be equally likely."),
            Mistake("2", "That is the most likely slope. The other two count as well."),
            Mistake("5/3", "The probabilities add up to 1 already, so do not divide by 3."),
        ],
    ),
    Algebra(
        "batch_for_noise",
        "Drawing with replacement, a batch of size `B` has some typical miss. What batch size makes "
        "that miss `k` times smaller? Give a formula in `k` and `B`.",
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
        domains={"B": {16, 36, 100}, "k": {2, 3, 5, 10}},
    ),
    Algebra(
        "variance_without_repeats",
        "The slopes of 11 samples have the variance 50. You deal a batch of 5 from a shuffle of "
        "them. What is the variance of the batch's slope?",
        answer="6",
        hints=["Can a shuffle put the same sample in the batch twice?"],
        why="$50/5 = 10$, and no repeats multiplies that by $(11 - 5)/(11 - 1) = 0.6$.",
        mistakes=[
            Mistake("10", "That is the variance with replacement. A shuffle allows no repeats."),
            Mistake("60/11", "The factor divides by m − 1, and you have divided by m."),
            Mistake("30", "The factor is right, but the variance must also be divided by B."),
        ],
    ),
    Algebra(
        "chance_never_drawn",
        "You make 3 draws with replacement from 5 samples. What is the probability that sample 1 "
        "is never picked?",
        answer="64/125",
        hints=["What is the probability that one draw skips sample 1?"],
        why="Each draw skips it with probability $4/5$, and $(4/5)^3 = 0.512$.",
        mistakes=[
            Mistake("2/5", "That is for a shuffle. With replacement, a sample can come up twice."),
            Mistake("1/125", "That is the probability that all three draws pick sample 1."),
            Mistake("61/125", "That is the probability that it is picked at least once."),
            Mistake("(4/5)**5", "The power counts the draws, and there are only 3."),
        ],
    ),
    Choose(
        "fair_race",
        "Three runs reach the same loss on a data set of 60,000 rows. Which of them did the "
        "least work, counted in samples seen?",
        options=[
            Option(
                "Mini-batch descent, in 9,000 steps with $B = 100$.",
                "It saw 900,000 samples, against 3,000,000 for batch descent and 1,200,000 for SGD.",
            ),
            Option(
                "Batch descent, in 50 steps.",
                "It took the fewest steps, but each of them read all 60,000 rows.",
            ),
            Option(
                "SGD, in 20 epochs.",
                "Its steps are the cheapest, but each of its epochs read all 60,000 rows.",
            ),
        ],
        answer="a",
        hints=["Work out how many rows each run has read by the end."],
    ),
    Algebra(
        "floor_after_two_changes",
        "A run draws its batches with replacement. At a small constant rate, it hovers about 900 "
        "above the lowest loss. You divide the rate by 3, and make the batches 5 times as large. "
        "About how high is the new noise floor?",
        answer="60",
        hints=["Take the two changes one at a time. Does each raise the floor, or lower it?"],
        why="The floor follows $\\alpha / B$, which is now $3 \\times 5 = 15$ times smaller.",
        mistakes=[
            Mistake("300", "That allows for the rate. The larger batches lower the floor too."),
            Mistake("180", "That allows for the batches. The smaller rate lowers the floor too."),
            Mistake("1500", "Larger batches are less noisy, so they lower the floor."),
            Mistake("540", "A smaller rate makes shorter steps, so it lowers the floor."),
        ],
    ),
    Algebra(
        "step_of_a_decayed_rate",
        "A decaying rate starts at 0.6, and is halved by step 50. At which step is it 0.1?",
        answer="250",
        hints=["0.1 is a sixth of 0.6. What must $1 + t/50$ be?"],
        why="We need $1 + t/50 = 6$, so $t = 5 \\times 50$.",
        mistakes=[
            Mistake("300", "At step 300 the rate is divided by 1 + 6. Remember the 1."),
            Mistake("5", "That is t/50. Now find t."),
        ],
    ),
    Choose(
        "sgd_limit",
        "A model has a bias and one weight, and batch descent is stable up to a rate of 2. One "
        "sample has $x = 3$. Above which rate does a step of SGD on that sample make its residual "
        "larger in size?",
        options=[
            Option(
                "2, as for batch descent.",
                "That limit belongs to the mean loss. SGD steps on one sample's own loss.",
            ),
            Option(
                "2/9",
                "Nearly. The sample's row also has a 1 in it, for the bias.",
            ),
            Option(
                "2/10",
                "Its row is (1, 3), whose squared length is 10. That is ten times the curvature "
                "that limits batch descent.",
            ),
            Option(
                "1/10",
                "At that rate the step makes the residual exactly zero.",
            ),
        ],
        answer="c",
        hints=["Write down the sample's row of $\\tilde X$, and find its squared length."],
    ),
]

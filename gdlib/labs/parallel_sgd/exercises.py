"""Exercises for lesson 11."""

import numpy as np

from gdlib.exercises import Algebra, Choose, Mistake, Option, Write
from gdlib.inputs import Array


def combine(gradients: Array, sizes: Array) -> Array:
    total = np.zeros(len(gradients[0]))
    for k in range(len(sizes)):
        total = total + sizes[k] * gradients[k]
    return total / sizes.sum()


def local_round(theta: float, bottoms: Array, curvatures: Array, alpha: float, steps: int) -> float:
    total = 0.0
    for k in range(len(bottoms)):
        own = theta
        for _ in range(steps):
            own = own - alpha * curvatures[k] * (own - bottoms[k])
        total = total + own
    return total / len(bottoms)


def _relay(
    theta: float, bottoms: Array, curvatures: Array, alpha: float, steps: int
) -> list[float]:
    """Where the workers end if each sets off from where the one before it stopped."""
    ends = [theta]
    for bottom, curvature in zip(bottoms, curvatures):
        ends.append(bottom + (ends[-1] - bottom) * (1 - alpha * curvature) ** steps)
    return ends[1:]


def sparse_update(weights: Array, used: Array, target: float, alpha: float) -> Array:
    r = weights[used].sum() - target
    return weights[used] - alpha * r


def _one_by_one(weights: Array, used: Array, target: float, alpha: float) -> Array:
    new = weights[used]
    for j in range(len(new)):
        new[j] -= alpha * (new.sum() - target)
    return new


LESSON = "11"
EXERCISES = [
    Algebra(
        "round_with_a_slow_worker",
        "One computer needs 600 ms for a gradient. Three workers share it equally, but one of them "
        "computes at half the usual speed. Talking takes 50 ms. How many ms does a round take?",
        answer="450",
        hints=["Sketch the three lanes. When can the talking begin?"],
        why="Two workers need 200 ms, and the slow one needs 400. Then comes 50 ms of talking.",
        mistakes=[
            Mistake("250", "Two workers are ready after 200 ms, but they must wait for the third."),
            Mistake("400", "That is when the computing ends. The workers still have to talk."),
            Mistake("350", "At half the speed, the slow worker needs twice as long: 400 ms."),
            Mistake("850", "That adds the workers' times. They compute at the same time."),
            Mistake("950/3", "That uses the workers' mean time. A round waits for the slowest."),
        ],
    ),
    Algebra(
        "two_shards",
        "One worker has 900 rows, whose mean slope is 2. Another has 100 rows, whose mean slope is "
        "12. What is the mean slope over all the rows?",
        answer="3",
        hints=["What share of all the rows does each worker hold?"],
        why="The shares are 0.9 and 0.1, and $0.9 \\times 2 + 0.1 \\times 12 = 3$.",
        mistakes=[
            Mistake("7", "That counts the two workers equally. Every row should count equally."),
            Mistake("14", "That adds the two means. We want the mean over all the rows."),
            Mistake("11", "The sizes have changed places: the slope of 2 has the 900 rows."),
            Mistake("3000", "That is the sum over all the rows. Divide by their number."),
        ],
    ),
    Write(
        combine,
        "Return the gradient of all the data, for any number of shards. Both arguments are numpy "
        "arrays. `gradients[k]` is shard `k`'s whole gradient, with a slope for each parameter, and "
        "`sizes[k]` is its number of rows. For our four samples, `gradients` would be "
        "`[[-3, 2/3], [-7, -7]]` and `sizes` would be `[3, 1]`, giving `[-4, -1.25]`.",
        cases=[
            (np.array([[2.0, -1], [12, 4], [0, 3]]), np.array([900.0, 100, 500])),
            (np.array([[1.0, 2, 3], [-4, 0.5, 6]]), np.array([3.0, 8])),
        ],
        hints=[
            "Loop over `range(len(sizes))`, and add up `sizes[k] * gradients[k]`.",
            "Then divide by the number of rows in all, `sizes.sum()`.",
        ],
        why="Size times mean is a shard's sum. We add up those sums, and divide by all the rows.",
        mistakes=[
            Mistake(
                lambda g, sizes: g.mean(axis=0), "Every shard counts equally, whatever its size."
            ),
            Mistake(lambda g, sizes: g.sum(axis=0), "The means are simply added."),
            Mistake(
                lambda g, sizes: sizes @ g,
                "That is the sum over all the rows, where the mean belongs.",
            ),
            Mistake(
                lambda g, sizes: sizes @ g / len(sizes),
                "That divides by the number of shards, not of rows.",
            ),
            Mistake(lambda g, sizes: combine(g, sizes) / len(sizes), "The mean is taken twice."),
            Mistake(
                lambda g, sizes: g.sum(axis=0) / sizes.sum(),
                "Each gradient is already a mean, not a sum.",
            ),
        ],
    ),
    Algebra(
        "miss_of_many_workers",
        "One worker's mini-batch has a typical miss of 60. We average the gradients of 25 such "
        "workers, who draw their batches independently. What is the typical miss of the average?",
        answer="12",
        hints=["How many times larger is the whole round's batch than one worker's?"],
        why="The batch is 25 times as large, so its miss is $\\sqrt{25} = 5$ times smaller.",
        mistakes=[
            Mistake("2.4", "The variance is 25 times smaller. The miss is its square root."),
            Mistake("60", "The workers' misses partly cancel, as those within one batch do."),
            Mistake("300", "That is the miss of the sum. We take the mean."),
        ],
    ),
    Algebra(
        "workers_for_a_speed_up",
        "One computer needs $W = 900$ ms for a step, and talking takes $a = 30$ ms. "
        "How many workers give a speed-up of 20?",
        answer="60",
        hints=["How long may a round take?", "How much of that time is left for computing?"],
        why="A round may take $900/20 = 45$ ms. That leaves 15 ms for computing, and $900/15 = 60$.",
        mistakes=[
            Mistake("20", "That would be enough only if talking took no time."),
            Mistake("30", "That is the ceiling, W/a. With 30 workers the speed-up is 15."),
            Mistake("45", "That is the time for a round, in ms. Now find the workers."),
            Mistake("15", "That is the time left for computing, in ms. Now find the workers."),
        ],
    ),
    Choose(
        "what_to_buy_for_a_cluster",
        "You have 50 workers, with $W = 1000$ ms and $a = 60$ ms. You can afford one of these. "
        "Which shortens a round most?",
        options=[
            Option(
                "A faster connection, which halves the talking.",
                "A round falls from 20 + 60 = 80 ms to 20 + 30 = 50. Talking was most of the round.",
            ),
            Option(
                "Another 150 workers.",
                "A round falls from 80 ms to 5 + 60 = 65. No number of workers gets it below 60.",
            ),
            Option(
                "Workers that compute twice as fast.",
                "A round falls from 80 ms to 10 + 60 = 70. Computing was only a quarter of it.",
            ),
        ],
        answer="a",
        hints=["Work out $W/K + a$ as it is now, and then after each change."],
    ),
    Algebra(
        "best_workers",
        "A round takes $W/K + a + cK$. On paper, find its slope in $K$, set that to zero, and "
        "solve for $K$. Type only this quickest $K$, as a formula in `W` and `c`. You can write a "
        "square root as `sqrt(...)`.",
        answer="sqrt(W/c)",
        solve_for="K",
        hints=[
            "$W/K$ is the fixed factor $W$ times $1/K$. It falls as $K$ grows, so its slope needs "
            "a minus sign.",
            "The slope of $a$ is 0, and the slope of $cK$ is $c$. Add the three slopes, set the "
            "sum to zero, and multiply both sides by $K^2$.",
        ],
        why="The slope is $-W/K^2 + c$, which is zero when $K^2 = W/c$.",
        mistakes=[
            Mistake("W/c", "That is K squared. Take its square root."),
            Mistake("sqrt(-W/c)", "Check the sign: the slope of W/K is negative."),
            Mistake("-W/c", "Check the sign: the slope of W/K is negative. Then take a root."),
            Mistake(
                "sqrt(c/W)", "The fraction is upside down: more work should call for more workers."
            ),
        ],
        domains={"W": (0, np.inf), "c": (0, np.inf)},
    ),
    Algebra(
        "work_for_two_workers_to_pay",
        "Keep $a = 9$ ms and $c = 2$ ms. For what work $W$, in ms, are two workers exactly as quick "
        "as one computer?",
        answer="26",
        solve_for="W",
        hints=[
            "Put $K = 2$ into the time for a round.",
            "One computer takes $W$. Set the two times equal, and solve for $W$.",
        ],
        why="A round takes $W/2 + 9 + 4$, and that equals $W$ when $W/2 = 13$. With any less work, "
        "one computer is quicker.",
        mistakes=[
            Mistake("13", "That is the time spent talking. Two workers save only half of W."),
            Mistake("22", "That counts c once. Each of the two workers costs 2 ms."),
            Mistake("18", "That leaves out the extra 2 ms for each worker."),
        ],
    ),
    Algebra(
        "local_steps_to_stay_busy",
        "A local step takes 5 ms, and talking takes 60 ms. How many local steps must a round hold, "
        "if the workers are to spend 80% of their time computing?",
        answer="48",
        hints=["The 60 ms of talking must be the other 20% of the round."],
        why="The round must last 300 ms. That holds 240 ms of computing, and $240/5 = 48$.",
        mistakes=[
            Mistake("12", "Then computing and talking take 60 ms each, which makes 50%."),
            Mistake("9.6", "That is 80% of the talking time. We want 80% of the whole round."),
            Mistake("60", "The whole round is as long as 60 steps, but part of it is talking."),
            Mistake("300", "That is the length of the round, in ms. How much of it is computing?"),
            Mistake("240", "That is the computing time, in ms. How many steps fit in it?"),
        ],
    ),
    Choose(
        "average_at_the_end",
        "Two shards have the same size. One's loss is a parabola of curvature 4, with its bottom at "
        "0. The other's has curvature 1, with its bottom at 10. Each worker goes all the way to its "
        "own bottom, and then we average them once. What happens?",
        options=[
            Option(
                "We get 5, which is the best $\\theta$.",
                "At 5, the two slopes are 20 and −5. Their mean is not zero.",
            ),
            Option(
                "We get 5, but the best $\\theta$ is 8.",
                "At 8, the two slopes are 32 and −2. The best θ lies nearer the sharper parabola.",
            ),
            Option(
                "We get 5, but the best $\\theta$ is 2.",
                "At 2, the slopes are 8 and −8, and they cancel. The mean of the two bottoms "
                "takes no notice of the curvatures.",
            ),
        ],
        answer="c",
        hints=["The slopes are $4\\theta$ and $\\theta - 10$. Where do they cancel?"],
    ),
    Algebra(
        "delay_of_a_slow_worker",
        "Six workers never wait. Five of them take 50 ms for a turn, and the sixth takes 150 ms. "
        "Once they are all under way, what is the delay of the slow worker's gradient?",
        answer="15",
        hints=["How many updates does one quick worker land during the slow worker's turn?"],
        why="Each of the five quick workers lands 3 updates in those 150 ms.",
        mistakes=[
            Mistake("5", "That is the delay if all six are equally quick."),
            Mistake("3", "That counts the updates of only one quick worker."),
            Mistake("18", "Only five workers are quick."),
            Mistake("16", "A worker's own update does not count towards its delay."),
            Mistake("150", "A delay is counted in updates, not in ms."),
        ],
    ),
    Algebra(
        "five_late_updates",
        "On the same parabola, start at $\\theta = 100$, with $\\alpha = 0.1$ and a delay of 2. "
        "The first three updates all use the slope at the start. Where is $\\theta$ after five?",
        answer="53",
        hints=[
            "The first three updates bring $\\theta$ to 90, 80 and 70.",
            "The fourth uses the slope from two places before 70 in that list.",
        ],
        why="From 70, the slope at 90 takes us to 61. Then the slope at 80 takes us to 53.",
        mistakes=[
            Mistake("61", "That is θ after four updates. Take one more."),
            Mistake("50", "Only the first three updates use the slope at the start."),
            Mistake("56.7", "The last two updates use fresh slopes. They should be late too."),
            Mistake("59.049", "That is the result with no delay. Each slope should be an old one."),
            Mistake("55.9", "That is the result for a delay of 1."),
            Mistake("51", "That is the result for a delay of 3."),
        ],
    ),
    Choose(
        "stale_gradients",
        "A parabola has the curvature $\\lambda = 5$, and we keep the rate at $\\alpha = 0.05$. "
        "Our workers are equally quick, and never wait. By the chart, what is the largest number "
        "of them for which the run still settles?",
        options=[
            Option("Five.", "Five is the longest safe delay. How many workers have that delay?"),
            Option(
                "Six.",
                "αλ is 0.25. Six workers have a delay of 5, whose limit is 0.28. "
                "With seven, the limit is 0.24.",
            ),
            Option(
                "Any number.", "αλ = 0.25 is below 2, but 2 is the limit only if there is no delay."
            ),
        ],
        answer="b",
        hints=["Work out $\\alpha\\lambda$, and find the last bar that is higher than that."],
    ),
    Write(
        sparse_update,
        "A model has no bias. One sample's features are 1 at the positions in the array `used`, and "
        "0 everywhere else. Its target is `target`. Take one SGD step on its loss, $r^2/2$, at the "
        "rate `alpha`. Return only the new values of the weights that it uses, `weights[used]`.",
        cases=[
            (np.array([2.0, -1, 4, 0.5, 3, 1.5, -2]), np.array([0, 2, 5]), 4.0, 0.1),
            (np.array([1.0, 6, -3, 2.5, 0.7]), np.array([1, 3]), 12.0, 0.25),
            (np.array([0.3, 5, 1, -4, 2, 8]), np.array([0, 1, 3, 4]), -1.0, 0.05),
        ],
        hints=[
            "The prediction is the sum of the weights that are used: `weights[used].sum()`.",
            "Each of those weights has the slope $r \\times 1$, where $r$ is the residual.",
        ],
        why="The step reads and changes only a few weights, however many the model has.",
        mistakes=[
            Mistake(
                lambda w, used, target, alpha: w[used] - alpha * (w.sum() - target),
                "The prediction adds all the weights. Those whose feature is 0 add nothing.",
            ),
            Mistake(
                lambda w, used, target, alpha: w[used] + alpha * (w[used].sum() - target),
                "The step goes uphill. The residual is the prediction minus the target.",
            ),
            Mistake(
                lambda w, used, target, alpha: w[used] - alpha * (w[used] - target),
                "Each weight is compared with the target. The prediction is their sum.",
            ),
            Mistake(
                lambda w, used, target, alpha: sparse_update(w, used, target, 2 * alpha),
                "The step is twice as long as it should be. The slope of r²/2 is r, with no 2.",
            ),
            Mistake(
                _one_by_one,
                "The residual is worked out again after each weight. Find it once, before the step.",
            ),
        ],
    ),
    Algebra(
        "chance_of_no_clash",
        "A model has 20 weights, and each sample uses just one of them, picked at random. While you "
        "work on your sample, two other updates land. What is the chance that neither touches "
        "your weight? Give four decimal places.",
        answer="0.9025",
        hints=["What is the chance that one update misses your weight?"],
        why="Each misses with the chance $19/20$. They are independent, so we multiply.",
        mistakes=[
            Mistake("0.95", "That is the chance that one update misses. Both must miss."),
            Mistake("0.0975", "That is the chance of a clash. We want the chance of none."),
            Mistake(
                "0.9",
                "If you rounded, give more digits. If you took away two weights, remember that "
                "both updates may pick the same one.",
            ),
            Mistake("0.9975", "That rules out only the case in which both touch your weight."),
        ],
    ),
    Choose(
        "a_scheme_for_five_hospitals",
        "Five hospitals train one model, and each keeps its own patients' rows. One treats only "
        "children, and another only the old. Their computers are equally quick, and talking is "
        "quick too. They want the best $\\theta$ for all the patients. What should they use?",
        options=[
            Option(
                "Many local steps in each round.",
                "These shards differ greatly, so the average may drift. "
                "And with quick talking, local steps have little time to save.",
            ),
            Option(
                "Asynchronous updates.",
                "Nobody is slow, so there is little waiting to save, "
                "and the stale gradients lower the limit on the rate.",
            ),
            Option(
                "Synchronous rounds.",
                "They take exactly the steps of one computer that reads the same rows, however "
                "much the shards differ. Their costs, talking and waiting, are both small here.",
            ),
        ],
        answer="c",
        hints=["Each of the other schemes cures one trouble. Do the hospitals have that trouble?"],
    ),
    Write(
        local_round,
        "Write one round for any number of equal shards, each a parabola. Shard `k` has its bottom "
        "at `bottoms[k]`, and the curvature `curvatures[k]`. Every worker starts at the number "
        "`theta`, and takes `steps` local steps at the rate `alpha`. Return the new shared $\\theta$.",
        cases=[
            (1.0, np.array([0.0, 4, -2]), np.array([1.0, 3, 0.5]), 0.1, 4),
            (-2.5, np.array([5.0, 1, 2, 8]), np.array([2.0, 0.7, 1.5, 4]), 0.2, 3),
            (6.0, np.array([-1.0, 3]), np.array([2.5, 1.2]), 0.15, 5),
        ],
        hints=[
            "At the place `own`, shard `k`'s slope is `curvatures[k] * (own - bottoms[k])`.",
            "Use one loop over the workers, and inside it another over the steps.",
            "Set `own = theta` afresh for each worker. Add up where they end, and take the mean.",
        ],
        why="Every worker sets off from the same shared $\\theta$, and then uses only its own place.",
        mistakes=[
            Mistake(
                lambda *given: _relay(*given)[-1],
                "Each worker carries on from the one before it, and nothing is averaged.",
            ),
            Mistake(
                lambda *given: np.mean(_relay(*given)),
                "Each worker carries on from the one before it. All should start at `theta`.",
            ),
            Mistake(
                lambda t, bottoms, c, alpha, steps: t - steps * alpha * np.mean(c * (t - bottoms)),
                "Every slope is taken at `theta`. Take it at the worker's own latest place.",
            ),
            Mistake(
                lambda t, bottoms, *rest: local_round(t, bottoms, *rest) * len(bottoms),
                "The workers' ends are added. Divide by the number of workers.",
            ),
        ],
    ),
    Algebra(
        "waves_to_add_in_pairs",
        "Each wave of messages takes 2 ms. If 256 workers add up their gradients in pairs, "
        "how many ms pass before worker 1 has the total?",
        answer="16",
        hints=["Halve 256 again and again, until you reach 1."],
        why="$256 = 2^8$, so there are 8 waves. One at a time, it would take 510 ms.",
        mistakes=[
            Mistake("8", "That is the number of waves. Each takes 2 ms."),
            Mistake("510", "That is the time if they send one at a time."),
            Mistake("256", "The 128 pairs all send in the same wave."),
        ],
    ),
]

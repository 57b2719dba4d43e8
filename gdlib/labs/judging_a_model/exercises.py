"""Exercises for lesson 14."""

import numpy as np

from gdlib.exercises import Algebra, Choose, Mistake, Option, Write
from gdlib.exercises.cases import amounts
from gdlib.inputs import Array


def confusion_counts(y: Array, verdicts: Array) -> Array:
    left_alone = ((y == 0) & (verdicts == 0)).sum()
    false_alarms = ((y == 0) & (verdicts == 1)).sum()
    misses = ((y == 1) & (verdicts == 0)).sum()
    hits = ((y == 1) & (verdicts == 1)).sum()
    return np.array([[left_alone, false_alarms], [misses, hits]])


def precision_and_recall(y: Array, p: Array, threshold: float) -> list[float]:
    flagged = p >= threshold
    hits = (flagged & (y == 1)).sum()
    return [hits / flagged.sum(), hits / (y == 1).sum()]


def false_alarm_rate(y: Array, p: Array, threshold: float) -> float:
    false_alarms = ((y == 0) & (p >= threshold)).sum()
    return false_alarms / (y == 0).sum()


def share_of_pairs(y: Array, p: Array) -> float:
    ones, zeros = p[y == 1], p[y == 0]
    points = 0
    for one in ones:
        points = points + (one > zeros).sum() + (one == zeros).sum() / 2
    return points / (len(ones) * len(zeros))


def loss_with_penalty(theta: Array, X1: Array, y: Array, s: float) -> float:
    r = X1 @ theta - y
    w = theta[1:]
    return (r**2).mean() / 2 + s / 2 * (w**2).sum()


def baseline_by_folds(y: Array, fold: Array, k: int) -> float:
    total = 0
    for j in range(k):
        prediction = y[fold != j].mean()
        total = total + ((prediction - y[fold == j]) ** 2).mean() / 2
    return total / k


def _scored() -> list[tuple[Array, Array, float]]:
    """(y, p, threshold). The four counts differ, and in the later cases some values of p tie."""
    y = np.array([1, 0, 1, 0, 0, 1, 0, 0, 0, 0])
    cases = [(y, np.array([0.9, 0.8, 0.7, 0.6, 0.5, 0.3, 0.2, 0.2, 0.1, 0.1]), 0.4)]
    rng = np.random.default_rng(0)
    for m, threshold in [(31, 0.3), (47, 0.6)]:
        y = (rng.random(m) < 0.35).astype(int)
        cases.append((y, (0.7 * rng.random(m) + 0.3 * y).round(1), threshold))
    return cases


def _pairs_won(y: Array, p: Array, tie: float) -> Array:
    gaps = p[y == 1][:, None] - p[y == 0]
    return (gaps > 0) + tie * (gaps == 0)


def _plain_loss(theta: Array, X1: Array, y: Array) -> float:
    return ((X1 @ theta - y) ** 2).mean() / 2


def _by_folds(y: Array, training: list[Array], judged: list[Array]) -> float:
    losses = [((y[one].mean() - y[other]) ** 2).mean() / 2 for one, other in zip(training, judged)]
    return float(np.mean(losses))


AT_LEAST = "A sample whose p equals the threshold is flagged too. Use `>=`."
FIXED_THRESHOLD = "It flags at 0.5, whatever `threshold` is."
ONE_CLASS = "It divides by the number of samples with label {}. Divide by the number of pairs."
NO_BRACKETS = (
    "It divides by the size of one class, and then multiplies by the size of the other. "
    "Put brackets round the number of pairs: `(len(ones) * len(zeros))`."
)

LESSON = "14"
EXERCISES = [
    Algebra(
        "accuracy_of_never_flagging",
        "A bank checks 2,000 payments, and 30 of them are fraud. A lazy model says that every "
        "payment is honest. What is its accuracy? Give a share, such as `0.5`.",
        answer="0.985",
        hints=["On how many payments is the verdict 'honest' right?"],
        why="It is right about all 1,970 honest payments, and $1970/2000 = 0.985$. "
        "It catches no fraud at all.",
        mistakes=[
            Mistake("0.015", "That is the share that it gets wrong."),
            Mistake("0", "It catches none of the fraud, but accuracy counts honest payments too."),
            Mistake("1970", "That is how many it gets right. What share of the payments is that?"),
            Mistake("98.5", "That is in per cent. Add the sign, %, or divide by 100."),
        ],
    ),
    Write(
        confusion_counts,
        "`y` holds the labels, and `verdicts` the verdicts. Both are arrays of 0s and 1s. Return "
        "the confusion matrix as `np.array([[…, …], […, …]])`, laid out as in the figure.",
        cases=[(y, (p >= threshold).astype(int)) for y, p, threshold in _scored()],
        hints=[
            "Count each box on a line of its own. A miss has `y == 1` and `verdicts == 0`.",
            "The top row is for label 0, and the left column is for verdict 0.",
        ],
        why="Each sample is in exactly one box, so the four counts add up to the number of samples.",
        mistakes=[
            Mistake(
                lambda y, v: confusion_counts(v, y),
                "The misses and the false alarms have changed places. "
                "A row is a label, and a column is a verdict.",
            ),
            Mistake(
                lambda y, v: confusion_counts(1 - y, 1 - v),
                "Label 0 and verdict 0 come first, so the hits belong at the bottom right.",
            ),
            Mistake(
                lambda y, v: confusion_counts(1 - v, 1 - y),
                "The hits and the samples left alone have changed places. "
                "The hits belong at the bottom right.",
            ),
            Mistake(
                lambda y, v: confusion_counts(y, v).ravel(),
                "The counts are right. Now make two rows of them: `[[a, b], [c, d]]`.",
            ),
            Mistake(
                lambda y, v: confusion_counts(y, v) / len(y),
                "Those are shares of the samples. Count with `.sum()`.",
            ),
        ],
    ),
    Choose(
        "what_the_filter_promises",
        'An email filter flags spam. Its maker promises: "Of the emails that we flag, 99% really '
        'are spam." Yet your inbox is full of spam. Can the promise be true?',
        options=[
            Option(
                "No. It promises a recall of 99%.",
                "Recall starts from all the spam. The promise starts from the flagged emails.",
            ),
            Option(
                "Yes. It promises a precision of 99%, and the recall may be low.",
                "A filter that flags only the most obvious spam is nearly always right when it "
                "flags, and still misses most of the spam.",
            ),
            Option(
                "Yes. It promises a recall of 99%, and the precision may be low.",
                "With a recall of 99%, only one spam email in a hundred would reach you. "
                "Which emails is the 99% a share of?",
            ),
        ],
        answer="b",
        hints=["Is the spam in your inbox made of false alarms, or of misses?"],
    ),
    Write(
        precision_and_recall,
        "`y` holds the labels, and `p` the probabilities. Flag each sample whose $p$ is at least "
        "`threshold`, and return the list `[precision, recall]`, as shares from 0 to 1. Assume "
        "that at least one sample is flagged, and that at least one has label 1.",
        cases=_scored(),
        hints=[
            "Begin with `flagged = p >= threshold`, and count the hits.",
            "Both shares have the hits on top. Below are the flagged samples for precision, and "
            "the samples with label 1 for recall.",
        ],
        why="Precision divides the hits by their column's total, and recall by their row's.",
        mistakes=[
            Mistake(
                lambda y, p, t: precision_and_recall(y, p, t)[::-1],
                "The two have changed places. Precision comes first, and it is the share of the "
                "flagged samples.",
            ),
            Mistake(
                lambda y, p, t: [100 * share for share in precision_and_recall(y, p, t)],
                "Those are in per cent. Return shares from 0 to 1.",
            ),
            Mistake(
                lambda y, p, t: [share / (1 - share) for share in precision_and_recall(y, p, t)],
                "The hits are divided by the mistakes alone. Divide by hits plus mistakes.",
            ),
            Mistake(
                lambda y, p, t: [1, (p >= t).sum() / y.sum()],
                "That counts every flagged sample as a hit. A hit also has label 1.",
            ),
            Mistake(
                lambda y, p, t: [y.sum() / (p >= t).sum(), 1],
                "That counts every sample with label 1 as a hit. A hit is also flagged.",
            ),
            Mistake(lambda y, p, t: precision_and_recall(y, p, t + 1e-9), AT_LEAST),
            Mistake(lambda y, p, t: precision_and_recall(y, p, 0.5), FIXED_THRESHOLD),
            Mistake(
                lambda y, p, t: [y[p >= t].mean(), y[p >= t].sum() / len(y)],
                "The precision is right. The recall is divided by all the samples, where only "
                "those with label 1 belong.",
            ),
            Mistake(
                lambda y, p, t: [((p >= t) == y).mean(), (p >= t)[y == 1].mean()],
                "The recall is right, but the first number is the accuracy. "
                "Precision looks only at the flagged samples.",
            ),
        ],
    ),
    Write(
        false_alarm_rate,
        "Return the false-alarm rate, for the labels `y` and the probabilities `p`. As before, "
        "a sample is flagged if its $p$ is at least `threshold`.",
        cases=_scored(),
        hints=["Count the false alarms. Then divide by the number of samples with label 0."],
        why="Each sample with label 0 is a false alarm or is left alone, so those two counts add up "
        "to `(y == 0).sum()`.",
        mistakes=[
            Mistake(
                lambda y, p, t: 1 - y[p >= t].mean(),
                "That is the false alarms' share of the flagged samples, which is 1 − precision. "
                "Divide by the number of samples with label 0.",
            ),
            Mistake(
                lambda y, p, t: ((p >= t) & (y == 0)).mean(),
                "It divides by all the samples. Only those with label 0 can be false alarms.",
            ),
            Mistake(
                lambda y, p, t: (p[y == 0] >= t).sum(),
                "That is the number of false alarms. Now make it a share.",
            ),
            Mistake(
                lambda y, p, t: (p[y == 1] >= t).mean(),
                "That is the recall. False alarms have label 0.",
            ),
            Mistake(
                lambda y, p, t: (p[y == 0] >= t).sum() / (p[y == 0] < t).sum(),
                "It divides by the samples left alone. The false alarms have label 0 too.",
            ),
            Mistake(
                lambda y, p, t: (p >= t).sum() / (y == 0).sum(),
                "That counts every flagged sample as a false alarm. A false alarm also has label 0.",
            ),
            Mistake(
                lambda y, p, t: (p[y == 0] >= t).sum() / y.sum(),
                "It divides by the number of samples with label 1. Divide by the number with label 0.",
            ),
            Mistake(lambda y, p, t: (p[y == 0] > t).mean(), AT_LEAST),
            Mistake(lambda y, p, t: false_alarm_rate(y, p, 0.5), FIXED_THRESHOLD),
        ],
    ),
    Algebra(
        "precision_for_a_rare_illness",
        "Of 10,000 people, 100 have an illness. A check for it has a recall of 0.9, and a "
        "false-alarm rate of 0.1. What is its precision? Give a fraction, such as `2/7`.",
        answer="1/12",
        hints=[
            "How many of the ill people are flagged? How many of the healthy ones?",
            "There are 9,900 healthy people.",
        ],
        why="There are 90 hits and 990 false alarms, so the precision is $90/1080$, or about 8%. "
        "Eleven of every twelve people who are flagged are healthy.",
        mistakes=[
            Mistake(
                "0.9",
                "That would be right if ill and healthy people were equally common. "
                "Count the hits and the false alarms.",
            ),
            Mistake("90/990", "That is hits over false alarms. The flagged people include both."),
            Mistake("90/1090", "Only the 9,900 healthy people can be false alarms."),
            Mistake("0.08", "That is close, but rounded. Give the fraction: hits over flagged."),
            Mistake("11/12", "That is the share of the flagged people who are healthy."),
        ],
    ),
    Write(
        share_of_pairs,
        "Find the AUC exactly, by looking at **every** pair of a sample with label 1 and a sample "
        "with label 0. A pair earns 1 point if the sample with label 1 has the higher $p$, and "
        "half a point for a tie. Return the points divided by the number of pairs.",
        # With classes of one size, different mistakes would give the same number.
        cases=[(y, p) for y, p, _ in _scored()],
        hints=[
            "Split `p` into `ones = p[y == 1]` and `zeros = p[y == 0]`.",
            "`ones > zeros` will not do: it compares first with first, second with second, and "
            "our classes differ in size. One `for` loop inside another visits every pair. Use one "
            "`if` for a win, and another for a tie.",
            "The number of pairs is `len(ones) * len(zeros)`.",
        ],
        why="Our loop compares one sample with all the `zeros` at once. Two loops are just as right.",
        mistakes=[
            Mistake(
                lambda y, p: _pairs_won(y, p, tie=0).mean(),
                "A tie earns nothing here. It should earn half a point.",
            ),
            Mistake(
                lambda y, p: _pairs_won(y, p, tie=1).mean(),
                "A tie earns a whole point here. It should earn half.",
            ),
            Mistake(
                lambda y, p: 1 - share_of_pairs(y, p),
                "That counts the pairs in the wrong order. Label 1 should have the higher p.",
            ),
            Mistake(
                lambda y, p: _pairs_won(y, p, tie=0.5).sum(),
                "Those are the points. Now divide by the number of pairs.",
            ),
            Mistake(
                lambda y, p: _pairs_won(y, p, tie=0.5).sum() / len(y),
                "It divides by the number of samples. Divide by the number of pairs.",
            ),
            Mistake(lambda y, p: share_of_pairs(y, p) * (y == 0).sum(), ONE_CLASS.format(1)),
            Mistake(lambda y, p: share_of_pairs(y, p) * (y == 1).sum(), ONE_CLASS.format(0)),
            Mistake(lambda y, p: share_of_pairs(y, p) * (y == 0).sum() ** 2, NO_BRACKETS),
            Mistake(lambda y, p: share_of_pairs(y, p) * (y == 1).sum() ** 2, NO_BRACKETS),
            Mistake(
                lambda y, p: _pairs_won(y, p, tie=0.5).sum() / len(y) ** 2,
                "It divides by the square of the number of samples. Count only the pairs with "
                "one sample from each class.",
            ),
            Mistake(
                lambda y, p: 0,
                "It gives 0 on every test. Add up the points, and then divide with a single `/`.",
            ),
        ],
    ),
    Algebra(
        "threshold_for_a_spam_filter",
        "An email filter flags spam, and hides it. Hiding a real email is 19 times as bad as "
        "letting a spam email through. What should the threshold be?",
        answer="0.95",
        hints=["Which of the two mistakes is the false alarm? Let the other one cost 1."],
        why="A hidden real email is a false alarm, so $A = 19$ and $M = 1$. The threshold is "
        "$19/20$: the filter should hide an email only when it is very sure.",
        mistakes=[
            Mistake("0.05", "The costs have changed places. Hiding a real email is a false alarm."),
            Mistake("1/19", "That is one cost over the other. Divide a cost by the sum of both."),
            Mistake("19", "A threshold lies between 0 and 1. Divide by the sum of both costs."),
        ],
    ),
    Algebra(
        "threshold_when_every_visit_costs",
        "The agency changes its accounts. Now **every** visit costs $V$, whether the house turns "
        "out to be a luxury house or not. A miss still costs $M$, which is more than $V$. "
        "At what $p$ do flagging and not flagging cost the same? Give a formula in `V` and `M`.",
        answer="V/M",
        solve_for="p",
        domains={"V": {50, 100, 150}, "M": {400, 700, 900}},
        hints=[
            "Flagging now costs the same for every house, whatever its $p$.",
            "Not flagging has the same expected cost as before. Set the two equal.",
        ],
        why="Flagging costs $V$ for certain, and not flagging costs $pM$ on average. "
        "They are equal at $p = V/M$.",
        mistakes=[
            Mistake("V/(V + M)", "That charges only for the wasted visits. Now a hit costs V too."),
            Mistake("M/V", "That is upside down: it is more than 1."),
        ],
    ),
    Choose(
        "every_probability_halved",
        "A fault in the agency's program halves every house's $p$. The threshold stays at 0.1. "
        "What happens on our validation houses?",
        options=[
            Option(
                "The AUC falls, and so does the recall.",
                "Take a pair with p = 0.6 and p = 0.2, and halve both. Has its order changed?",
            ),
            Option(
                "The AUC stays the same, and so does the recall.",
                "Take a luxury house with p = 0.16. Is it still flagged?",
            ),
            Option(
                "The AUC stays the same, and the recall falls.",
                "Every pair keeps its order. But a house now needs an old p of 0.2 to be flagged, "
                "so the luxury houses between 0.1 and 0.2 become misses.",
            ),
        ],
        answer="c",
        hints=["Which measure depends only on the order? Which houses still reach 0.1?"],
    ),
    Choose(
        "one_more_look_at_the_test",
        "A colleague deals the three piles ten times, with ten seeds. Each time he trains, chooses "
        "a threshold and tests, just as we did. He reports the lowest of his ten test bills, and "
        "hands over that model. What bill should the agency expect for 300 new houses?",
        options=[
            Option(
                "More than he reports.",
                "The lowest of ten bills probably came from an easy pile, with few luxury houses "
                "to miss. He used the test rows to make a choice, so they are no longer a fair test.",
            ),
            Option(
                "About what he reports, since each model's test rows were held out.",
                "Any one of the ten bills, picked without looking, would be fair. "
                "How did he pick this one?",
            ),
            Option(
                "Less than he reports, since he kept the best of ten models.",
                "The ten bills came from different piles of houses. Does the lowest show the best "
                "model, or the easiest pile?",
            ),
        ],
        answer="a",
        hints=["Our own two piles gave very different bills. Why?"],
    ),
    Algebra(
        "predict_with_powers",
        "A model of degree 3 has $b = 100$ and the weights $(80, -20, -40)$, on the plain "
        "powers of $x$. What does it predict at $x = -0.5$?",
        answer="60",
        hints=["The three features are $x$, $x^2$ and $x^3$. Mind their signs."],
        why="The features are $(-0.5, 0.25, -0.125)$, so $\\hat y = 100 - 40 - 5 + 5 = 60$.",
        mistakes=[
            Mistake("50", "The cube of a negative number is negative."),
            Mistake("70", "The square of a negative number is positive."),
            Mistake("90", "The second weight multiplies x², and the third multiplies x³."),
            Mistake("-40", "The bias is missing."),
        ],
    ),
    Choose(
        "which_model_overfits",
        "Three models learn from the same rows, and are judged on the same validation rows. "
        "Which one is overfitting most?",
        options=[
            Option(
                "Training loss 90, validation loss 95.",
                "It does badly even on the rows that it learned from, next to the other two. "
                "That is underfitting.",
            ),
            Option(
                "Training loss 5, validation loss 70.",
                "Its training loss is the lowest, yet the third model beats it on new rows. "
                "Much of what it learned was noise.",
            ),
            Option(
                "Training loss 30, validation loss 40.",
                "A small gap is normal. This model has the lowest validation loss, so it is the "
                "one to choose.",
            ),
        ],
        answer="b",
        hints=["Which one does far better on the rows that it has seen?"],
    ),
    Write(
        loss_with_penalty,
        "Return the total that descent now lowers: the halved mean squared error $J$, plus the "
        "penalty of strength `s`. Here `theta` holds the bias and then the weights, and `X1` is "
        "$\\tilde X$, with its column of ones. `theta[1:]` is every entry but the first.",
        cases=[(*case, s) for case, s in zip(amounts(), [0.4, 0.1, 3.0, 0.7])],
        hints=[
            "The residuals are `X1 @ theta - y`.",
            "Square the weights, add them up, and multiply by `s / 2`. Leave the bias out.",
        ],
        why="$J$ is a mean over the samples, and the penalty is a sum over the weights.",
        mistakes=[
            Mistake(
                lambda t, X, y, s: _plain_loss(t, X, y) + s / 2 * t @ t,
                "The bias is being charged too. Only the weights pay.",
            ),
            Mistake(
                lambda t, X, y, s: loss_with_penalty(t, X, y, 2 * s),
                "The penalty is twice too large. Is its half missing?",
            ),
            Mistake(
                lambda t, X, y, s: loss_with_penalty(t, X, y, s) + _plain_loss(t, X, y),
                "The penalty is right, but J has lost its half.",
            ),
            Mistake(
                lambda t, X, y, s: len(y) * loss_with_penalty(t, X, y, s / len(y)),
                "J adds up the squared errors, where it should take their mean.",
            ),
            Mistake(
                lambda t, X, y, s: 2 * len(y) * loss_with_penalty(t, X, y, s / (2 * len(y))),
                "J adds up the squared errors, where it should take half of their mean.",
            ),
            Mistake(
                lambda t, X, y, s: loss_with_penalty(t, X, y, s / len(y)),
                "The penalty is divided by the number of samples. Add it after taking the mean.",
            ),
            Mistake(
                lambda t, X, y, s: loss_with_penalty(t, X, y, s / len(t[1:])),
                "The penalty takes the mean of the squared weights. It should add them up.",
            ),
            Mistake(
                lambda t, X, y, s: _plain_loss(t, X, y) + s / 2 * t[1:].sum() ** 2,
                "The weights are added and then squared. Square each one first.",
            ),
        ],
    ),
    Algebra(
        "one_shrinking_step",
        "A weight is 10, and the slope of $J$ for that weight is $-3$. Descent takes one step, with "
        "$\\alpha = 0.1$ and a penalty of strength $s = 0.5$. What is the weight now?",
        answer="9.8",
        hints=["Shrink the weight first. Then take the usual step, against the slope of $J$."],
        why="$0.95 \\times 10 + 0.3 = 9.8$. The data pulls this weight up, but the penalty pulls "
        "it down harder.",
        mistakes=[
            Mistake("10.3", "That is the step with no penalty."),
            Mistake("9.5", "That is the shrinking alone. Now step against the slope of J."),
            Mistake("9.785", "That steps first, and so shrinks the step too. Shrink only the 10."),
            Mistake("9.2", "The slope is negative, so stepping against it raises the weight."),
            Mistake("5.3", "The penalty's slope is multiplied by α too."),
            Mistake(
                "10.05",
                "That uses s/2 times w. The half cancels the 2, so the penalty's slope is s times w.",
            ),
        ],
    ),
    Write(
        baseline_by_folds,
        "Cross-validate the baseline, which ignores the features and predicts the mean of its "
        "training targets. `y` holds the targets, and `fold` holds each sample's fold, from 0 to "
        "`k - 1`. Return the mean of the `k` validation losses, each a halved mean squared error.",
        cases=[
            (np.array([1.0, 3, 4, 8, 9, 17]), np.array([0, 0, 1, 1, 2, 2]), 3),
            (np.random.default_rng(0).normal(5, 3, 20), np.arange(20) % 4, 4),
        ],
        hints=[
            "In round `j`, the training targets are `y[fold != j]`. Their mean is the prediction.",
            "Compare that one number with each of `y[fold == j]`.",
        ],
        why="Even a mean is learned from data, so it must be learned afresh in each round.",
        mistakes=[
            Mistake(
                lambda y, fold, k: y.var() / 2,
                "The prediction is the mean of all the targets, so it has seen the fold that "
                "judges it.",
            ),
            Mistake(
                lambda y, fold, k: _by_folds(y, *[[fold == j for j in range(k)]] * 2),
                "Each round trains on the very fold that judges it. Train on the other folds.",
            ),
            Mistake(
                lambda y, fold, k: _by_folds(y, *[[fold != j for j in range(k)]] * 2),
                "That is the mean training loss. Judge each round on the fold that it left out.",
            ),
            Mistake(
                lambda y, fold, k: _by_folds(
                    y, [fold == j for j in range(k)], [fold != j for j in range(k)]
                ),
                "The roles have changed places. One fold validates, and all the others train.",
            ),
            Mistake(
                lambda y, fold, k: k * baseline_by_folds(y, fold, k),
                "That is the sum of the rounds' losses. Take their mean.",
            ),
        ],
    ),
    Choose(
        "where_the_folds_leak",
        "You have 1,000 features, and you will cross-validate a model. "
        "Which one of these steps makes a leak?",
        options=[
            Option(
                "Before the rounds, square each feature, to make more features.",
                "Each square comes from its own row alone, so nothing is learned from other rows.",
            ),
            Option(
                "In each round, standardise the validation fold with the other folds' means and "
                "spreads.",
                "That is the right way. The means and spreads are learned from training rows only.",
            ),
            Option(
                "Before the rounds, keep only the 10 features that best match the target.",
                "Every fold helped to choose them, and among 1,000 features some match by luck "
                "alone. Choosing features is learning, so each round must do it afresh, from its "
                "own training rows.",
            ),
            Option(
                "Before the rounds, shuffle the rows.",
                "A shuffle looks at no feature and no target, so it learns nothing from them.",
            ),
        ],
        answer="c",
        hints=["Which steps learn something from the data? Which rows do they learn it from?"],
    ),
    Algebra(
        "chance_of_a_lucky_model",
        "A model that only guesses has a chance of 0.1 of looking good on your validation rows. "
        "You try 20 such models, and their luck is independent. What is the chance that at least "
        "one looks good? You may type a power, such as `0.5**3`.",
        answer="1 - 0.9**20",
        hints=["First find the chance that none of them does. Independent chances multiply."],
        why="All 20 fail with a chance of $0.9^{20} = 0.122$, which leaves 0.878.",
        mistakes=[
            Mistake("0.9**20", "That is the chance that none of them looks good."),
            Mistake("0.1**20", "That is the chance that all 20 look good."),
            Mistake(
                "1 - 0.1**20",
                "It is not so certain as that. Take from 1 the chance that all 20 fail. "
                "Each one fails with a chance of 0.9.",
            ),
            Mistake("2", "That is how many look good, on average. A chance cannot be above 1."),
        ],
    ),
    Choose(
        "an_area_far_below_half",
        "On thousands of held-out samples, a friend's model has an AUC of 0.1. "
        "What would the AUC be if your friend used $1 - p$ in place of $p$?",
        options=[
            Option(
                "Still 0.1.",
                "The AUC stays the same only if the order does. What happens to a pair with "
                "p = 0.2 and p = 0.7?",
            ),
            Option(
                "0.5, like guessing.",
                "Guessing knows nothing about the labels. This model is wrong about nine pairs "
                "in ten, which takes knowledge.",
            ),
            Option(
                "0.9.",
                "Pairs in the wrong order become right, and the right ones become wrong. "
                "An AUC far below 0.5 often means that the two labels were swapped somewhere.",
            ),
        ],
        answer="c",
        hints=["Take any pair of samples. Which has the higher $1 - p$?"],
    ),
]

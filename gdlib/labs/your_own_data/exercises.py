"""Exercises for lesson 13."""

import numpy as np

from gdlib.exercises import Algebra, Choose, Mistake, Option, Write
from gdlib.inputs import Array


def scale_test(X_train: Array, X_test: Array) -> Array:
    return (X_test - X_train.mean(axis=0)) / X_train.std(axis=0)


def baseline_miss(y_train: Array, y_test: Array) -> float:
    r = y_train.mean() - y_test
    return np.sqrt((r**2).mean())


TRAINING = "Use the training mean and spread, one of each for every column."

LESSON = "13"
EXERCISES = [
    Choose(
        "trouble_in_an_overview",
        "The overview of a table of adult patients has these three lines. Which column should you "
        "check before you fit anything?",
        options=[
            Option(
                "`age`: numbers, 18 to 97",
                "Both ends are believable ages for adults.",
            ),
            Option(
                "`height`: numbers, 1.58 to 191",
                "No unit makes both ends believable. Probably some heights are in metres and "
                "others in centimetres. A model would take them all as they stand.",
            ),
            Option(
                "`smoker`: text, 2 different",
                "Two different words, such as yes and no, are just what we expect here.",
            ),
        ],
        answer="b",
        hints=["Imagine the patient at each end of each range."],
    ),
    Choose(
        "family_for_numbered_depots",
        "A delivery firm records which of its four depots sent each parcel, as 1, 2, 3 or 4. You "
        "want to predict the depot. Which family suits this target?",
        options=[
            Option(
                "gaussian, since the target is a number.",
                "It could predict depot 2.5, and would think that depot 2 lies between 1 and 3. "
                "These numbers are only names.",
            ),
            Option(
                "poisson, since the target is a whole number.",
                "Nothing is being counted. Depot 4 is not twice as much of anything as depot 2.",
            ),
            Option(
                "softmax, since the target is one of several labels.",
                "The depots could as well be called A, B, C and D. Left alone, `gd.prepare` would "
                "see numbers and guess gaussian, so you must tell it.",
            ),
        ],
        answer="c",
        hints=["Would anything change if the firm renumbered its depots?"],
    ),
    Algebra(
        "messy_houses_miss",
        "Follow the advice until the report on `messy_houses.csv` appears. What is the model's "
        "typical miss on the held-out rows, as the report gives it?",
        answer="229",
        hints=[
            "The report stops three times. Keep each line that you paste, and add the next below it.",
            "The three settings are `na_values=[-999]`, `drop_rows=True` and `leave_out=['agent_fee']`.",
        ],
        why="That is in thousands of dollars. It is a large miss, but smaller than the 359 that we "
        "get by guessing the mean price every time.",
        mistakes=[
            Mistake("359", "That is the miss of always guessing the mean. Read the model's."),
            Mistake("251", "That is the miss on the training rows. Read the held-out one."),
            Mistake(
                "244", "You have trusted the −999s as real numbers of bedrooms. Use `na_values`."
            ),
            Mistake(
                "236",
                "That is the miss with `fill=True`, which keeps three more houses and so changes "
                "the split. Delete that line, and keep `drop_rows=True`.",
            ),
            *(
                Mistake(
                    miss,
                    "You have kept row 270 as a house, but it is a total. Delete "
                    "`keep_totals=True` and `fill=True`, and use `drop_rows=True`.",
                )
                for miss in ("761", "771")
            ),
            *(
                Mistake(
                    miss,
                    "That is too good to be true: the model reads the price from the agent's fee. "
                    "Delete any `trust` line, and leave that column out.",
                )
                for miss in ("0.00644", "0.00699", "0.00703", "0.00748")
            ),
        ],
    ),
    Choose(
        "gaps_that_are_not_random",
        "You predict a person's spending from a survey. Most of the richest people left the "
        "question on income blank, and hardly anyone else did. You drop every row with a gap. What "
        "is the danger?",
        options=[
            Option(
                "None, if plenty of rows remain.",
                "The number of rows is not the trouble. Think about who is left.",
            ),
            Option(
                "The held-out result will be poor, because of the missing rich people.",
                "They were dropped from the held-out rows too, so that result cannot warn you.",
            ),
            Option(
                "The model may be poor for rich people, while its held-out result looks good.",
                "It was trained and tested on hardly any of them. Filling in the mean income would "
                "mislead too, since theirs is far above it.",
            ),
        ],
        answer="c",
        hints=["Who is among the training rows now? Who is among the held-out rows?"],
    ),
    Algebra(
        "one_hot_columns",
        "A table has 2 features that are numbers, one text feature with 4 categories, and another "
        "with 3. How many weights will a gaussian model have, not counting the bias?",
        answer="7",
        hints=["Each column gets one weight. How many columns did the three species need?"],
        why="It is $2 + 3 + 2$. The bias covers the two reference categories.",
        mistakes=[
            Mistake("9", "That gives every category a column. Each reference category needs none."),
            Mistake(
                "4",
                "That is one column for each feature. Numbering the categories 0, 1, 2 … in one "
                "column would claim that they have an order.",
            ),
            Mistake(
                "8",
                "That is one too many. Both text features lose a column, and the bias is not counted.",
            ),
        ],
    ),
    Write(
        scale_test,
        "Both arguments are arrays with a row for each sample and a column for each feature. "
        "Return `X_test`, standardised for a model that was trained on the standardised `X_train`.",
        cases=[
            (np.array([[1.0, 10], [2, 40], [6, 10]]), np.array([[3.0, 30], [5, 0]])),
            (
                np.array([[0.0, 5, 1], [4, 7, 1], [1, 9, 3], [3, 2, 8]]),
                np.array([[2.0, 2, 2], [9, 1, 0]]),
            ),
        ],
        hints=[
            "As in lesson 07, `.mean(axis=0)` gives a mean for each column, and `.std(axis=0)` a spread.",
            "Both come from `X_train`. Subtract the one from `X_test`, and divide by the other.",
        ],
        why="The test rows stand in for the future, so nothing may be learned from them.",
        mistakes=[
            Mistake(
                lambda a, b: scale_test(b, b),
                f"The test rows are scaled by their own figures. {TRAINING}",
            ),
            Mistake(
                lambda a, b: scale_test(np.r_[a, b], b),
                f"The test rows leak into the scaling. {TRAINING}",
            ),
            Mistake(
                lambda a, b: (b - a.mean()) / a.std(),
                f"All the columns share one mean. {TRAINING}",
            ),
            Mistake(
                lambda a, b: scale_test(a, a),
                "That is the training rows, scaled. Return the test rows.",
            ),
            Mistake(
                lambda a, b: (b - a.mean(0)) / a.std(0, ddof=1),
                "That spread divides by m − 1. Ours divides by m, so leave out `ddof=1`.",
            ),
        ],
    ),
    Algebra(
        "odds_from_a_weight",
        "Another model predicts whether a student passes an exam. Its weight for hours of study "
        "is 0.2. With the other features held still, by what number do 5 more hours multiply the "
        "odds of passing? You may use `exp`.",
        answer="exp(1)",
        hints=["First find how much 5 hours add to the score.", "The odds are $e^z$."],
        why="The score rises by $5 \\times 0.2 = 1$, so the odds are multiplied by $e^1 \\approx 2.72$.",
        mistakes=[
            Mistake(
                "1", "That is what is added to the score. The odds are e to the power of the score."
            ),
            Mistake("exp(0.2)", "That is the factor for one hour. There are five."),
            Mistake(
                "5*exp(0.2)",
                "Each hour multiplies the odds again, so the five factors multiply. They do not add.",
            ),
        ],
    ),
    Algebra(
        "weight_for_one_spread",
        "A model of rents has a weight of 0.04 for the distance to a road, in metres, and 30 for "
        "the number of rooms. The distances have a standard deviation of 1,500, and the rooms of "
        "0.8. Find how much one standard deviation of each feature changes the prediction. What is "
        "the distance's change divided by the rooms' change?",
        answer="2.5",
        hints=["One standard deviation of distance is 1,500 metres, and each metre adds 0.04."],
        why="The distance adds $0.04 \\times 1500 = 60$, and the rooms add $30 \\times 0.8 = 24$.",
        mistakes=[
            Mistake("0.04/30", "That compares one metre with one room. Use the spreads too."),
            Mistake("0.4", "That is upside down. Divide the distance's change by the rooms'."),
            Mistake("60", "That is the distance's change. Now divide it by the rooms'."),
        ],
    ),
    Choose(
        "accuracy_with_rare_faults",
        "In a factory, 3 parts in every 100 are faulty. A model labels parts as faulty or sound, "
        "with an accuracy of 96% on held-out rows. What does that tell you?",
        options=[
            Option(
                "It is right less often than the baseline.",
                "Calling every part sound scores 97%. The model may still be useful, if it finds "
                "many of the faults, but accuracy cannot tell us. The next section can.",
            ),
            Option(
                "It finds 96% of the faulty parts.",
                "Accuracy counts all the parts together, and nearly all are sound. The model could "
                "miss every fault, and still score 96%.",
            ),
            Option(
                "It is far better than the baseline's 50%.",
                "The baseline does not toss a coin. It always gives the commonest label.",
            ),
        ],
        answer="a",
        hints=["What would the baseline say about each part, and how often would it be right?"],
    ),
    Write(
        baseline_miss,
        "`y_train` and `y_test` hold the training and the held-out targets, which are amounts. "
        "Return the baseline's typical miss on the held-out rows. You may call `typical_miss`.",
        cases=[
            (np.array([2.0, 4, 9]), np.array([1.0, 7, 8, 12])),
            (np.array([10.0, 30, 35, 45, 90]), np.array([20.0, 70, 15])),
        ],
        hints=[
            "The baseline predicts one number for every row. Which rows may it learn that from?",
            "Subtract the held-out targets from that number, and you have the residuals.",
        ],
        why="Even the baseline may learn only from the training rows.",
        mistakes=[
            Mistake(
                lambda a, b: b.std(),
                "That predicts the held-out rows' own mean, which we would not know in advance.",
            ),
            Mistake(lambda a, b: a.std(), "That is the miss on the training rows."),
            Mistake(
                lambda a, b: baseline_miss(a, b) ** 2,
                "That is the mean of the squares. Take its square root.",
            ),
            Mistake(
                lambda a, b: np.abs(a.mean() - b).mean(),
                "That is the mean size of the residuals. Square them first, and take the root last.",
            ),
        ],
    ),
    Algebra(
        "precision_of_a_junk_filter",
        "Of 200 held-out emails, 40 are junk. A filter marks 30 of those as junk, and also 20 of "
        "the good ones. What is its precision for junk?",
        answer="0.6",
        hints=["Start from all the emails that the filter marked as junk. How many are there?"],
        why="It marked $30 + 20 = 50$ emails, and 30 of them were junk.",
        mistakes=[
            Mistake(
                "0.75",
                "That is the recall: 30 of the 40 true junk emails. Start from the verdicts.",
            ),
            Mistake("0.85", "That is the accuracy, over all 200 emails."),
            Mistake("0.4", "That is the share of the junk verdicts that are wrong."),
            Mistake("60", "That is right as a percentage. Write 60%, or 0.6."),
        ],
    ),
    Algebra(
        "false_alarms_of_a_smoke_detector",
        "A model for a smoke detector is tested on 20 fires and 80 harmless meals. At one "
        "threshold it calls 30 of these 100 a fire, and 18 of the 30 really are fires. What is its "
        "false-alarm rate?",
        answer="0.15",
        hints=["Count the false alarms. Then ask which cases could have been a false alarm."],
        why="There are $30 - 18 = 12$ false alarms among the 80 meals. The recall is $18/20$, so "
        "this threshold's dot on the ROC curve is at $(0.15, 0.9)$.",
        mistakes=[
            Mistake("0.4", "That is the share of the alarms that are false. Start from the meals."),
            Mistake("0.6", "That is the precision, the share of the alarms that are real fires."),
            Mistake("0.12", "That divides by all 100 cases. Only a meal can be a false alarm."),
            Mistake("0.9", "That is the recall, the share of the fires that are found."),
            Mistake("12", "That is the number of false alarms. What share of the meals is it?"),
            Mistake("15", "That is right as a percentage. Write 15%, or 0.15."),
        ],
    ),
    Choose(
        "clinic_explodes",
        "Case 1: the loss is multiplied at every step, although the rate looks small. What is wrong?",
        options=[
            Option(
                "The run started too far from the best line.",
                "On this bowl, whether a run diverges does not depend on how far away it starts.",
            ),
            Option(
                "The rate is above the limit for a feature with such large values.",
                "Areas in the hundreds make the curvature tens of thousands, so the limit, "
                "2 divided by that curvature, is tiny.",
            ),
            Option("The model needs more steps.", "Every step makes it worse."),
        ],
        answer="b",
        hints=["How large are areas in m², and what does that do to the curvature?"],
    ),
    Choose(
        "clinic_crawls",
        "Case 2: the same data, and this time the loss levels off. What is wrong now?",
        options=[
            Option(
                "The valley is narrow, and the steps along its floor are tiny.",
                "The rate has to suit the steep direction, so the bias hardly moves along the "
                "gentle one.",
            ),
            Option(
                "Nothing, since the loss has stopped falling.",
                "Compare its bias with the best one.",
            ),
            Option(
                "It is stuck in a local minimum.",
                "Squared error on a line is convex, so it has no false valleys.",
            ),
        ],
        answer="a",
        hints=["Would a run that had arrived disagree with `gd.fit`?"],
    ),
    Choose(
        "clinic_two_answers",
        "Case 3: two starts give different weights, and the same loss. Why?",
        options=[
            Option(
                "One run has not converged.",
                "Their losses are equal, and both are the lowest possible.",
            ),
            Option(
                "The loss has two valleys, with a hump between them.",
                "Squared error on a linear model is convex, so there is no hump.",
            ),
            Option(
                "Many pairs of weights make exactly the same predictions.",
                "Once standardised, the two columns are the same, so only the sum of their "
                "weights matters.",
            ),
        ],
        answer="c",
        hints=["Add up the two weights in each run."],
    ),
    Algebra(
        "one_penalised_step",
        "A weight is 4, and the slope of $J$ for that weight is $-1$. The learning rate is 0.1, "
        "and the penalty's strength is 0.5. What is the weight after one step?",
        answer="3.9",
        hints=["Shrink the weight first. Then take the usual step, against the slope of $J$."],
        why="It is $(1 - 0.05) \\times 4 + 0.1 = 3.9$. The data asks for a larger weight, but here "
        "the penalty pulls harder.",
        mistakes=[
            Mistake("4.1", "That is the step with no penalty."),
            Mistake("3.7", "The slope is negative, so stepping against it adds 0.1."),
            Mistake("3.8", "That is only the shrinking. Take the usual step too."),
            Mistake("4.3", "That makes the weight grow by 5%. The penalty shrinks it."),
            Mistake("2.1", "The penalty's slope is multiplied by the learning rate too."),
        ],
    ),
    Choose(
        "clinic_never_stops",
        "Case 4: every verdict is right, yet the weights grow however long we train. Why?",
        options=[
            Option(
                "The rate is above its limit, as in case 1.",
                "Then the loss would climb or jump about. The caption shows it falling steadily.",
            ),
            Option(
                "This loss has no lowest point to stop at.",
                "When every verdict is right, being surer always lowers the loss, and larger "
                "weights make the model surer.",
            ),
            Option(
                "The two features say the same thing, as in case 3.",
                "Then the birds would lie along one straight line. Besides, the weights in case 3 "
                "did stop growing.",
            ),
        ],
        answer="b",
        hints=[
            "What does doubling $\\theta$ do to the loss, when every bird is on its right side?"
        ],
    ),
    Choose(
        "clinic_too_good",
        "Case 5: a bird's number, which is its row in the file, predicts its species, even on "
        "held-out rows. Will it work on a new bird?",
        options=[
            Option(
                "Yes: that is what held-out rows prove.",
                "They prove it only for rows like themselves, and they come from the same file.",
            ),
            Option(
                "No: the model has learned each training bird by heart.",
                "Then it would fail on the held-out birds. And one weight cannot hold hundreds of answers.",
            ),
            Option(
                "No: the number tells us only how this file was sorted.",
                "Someone listed the Adelies first. A new bird's number says nothing about its species.",
            ),
        ],
        answer="c",
        hints=["What number would tomorrow's bird get?"],
    ),
    Choose(
        "clinic_memorised",
        "Case 6: the miss is small on the training rows, and large on the held-out rows. Why?",
        options=[
            Option(
                "The model has too much freedom for so few rows.",
                "With nearly as many parameters as rows, the model has fitted the noise.",
            ),
            Option(
                "The fit has stopped short of the bottom, as in case 2.",
                "`gd.fit` goes to the very bottom of the training loss, and that miss is tiny.",
            ),
            Option(
                "One column gives the answer away, as in case 5.",
                "Then the held-out rows would look good too, as they did in case 5.",
            ),
        ],
        answer="a",
        hints=["Count the parameters, and count the training rows."],
    ),
    Algebra(
        "strength_from_scikit_learn",
        "A friend trains scikit-learn's `LogisticRegression` on 400 rows, with `C=0.1`. Which "
        "`l2` makes `gd.fit` give the same weights on those rows?",
        answer="0.025",
        hints=["Compare the working's result with our penalised loss. What stands where $s$ does?"],
        why="It is $s = 1/(Cm) = 1/40$.",
        mistakes=[
            Mistake("0.1", "That is C itself. A smaller C means a stronger penalty."),
            Mistake("40", "That is C times m. The working divides by it."),
            Mistake("10", "That is 1/C. Our loss is a mean, so the number of rows comes in too."),
            Mistake(
                "0.0125", "The half is already in our penalty, so it is not part of the strength."
            ),
            Mistake("0.0025", "That is 1/m, which is right only for C = 1."),
        ],
    ),
]

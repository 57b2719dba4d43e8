"""Lesson 14: choosing a threshold from costs, and whether the probabilities deserve it."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs import measures
from gdlib.labs.judging_a_model.figures.pieces import (
    BOXES,
    counts_at,
    roc_dot,
    roc_panel,
    roc_point,
    validation_houses,
)
from gdlib.live import Live, Update, moving, slider, style
from gdlib.live.labels import blank, note, tag
from gdlib.live.numbers import short_text
from gdlib.losses import sigmoid

ALARM_COST, MISS_COST = 100, 900  # dollars


def _bill(counts: Array, miss_cost: int) -> int:
    return ALARM_COST * counts[0, 1] + miss_cost * counts[1, 0]


def cost_of_mistakes() -> Live:
    """The expected cost of each verdict on one house, and the validation houses' total bill."""
    y, z = validation_houses()
    thresholds = np.arange(101) / 100
    counts = np.array([counts_at(y, sigmoid(z), each) for each in thresholds]).transpose(1, 2, 0)

    def draw(figure: Figure) -> Update:
        one, every = figure.subplots(1, 2)
        one.set(xlim=(0, 1), ylim=(0, 290), title="One house: take the lower line")
        one.set(xlabel="p, the house's probability of luxury", ylabel="expected cost ($)")
        (flag,) = one.plot([0, 1], [ALARM_COST, 0], color=BOXES["false alarms"], linewidth=2.6)
        tag(flag, "flag it", "above right", 0.75, gap=3)
        leave = moving(one, "leave", "the red line", True, color=BOXES["misses"], linewidth=2.6)
        tag(leave, "do not flag it", "above right")
        house = moving(one, "house", color=style.GREY, linewidth=1, marker="o", markersize=6)
        drop = moving(one, "drop", **style.GUIDE)
        crossing = moving(one, "crossing", **style.NOW)

        every.set(yscale="log", xlim=(-0.02, 1.02), ylim=(1000, 40_000))
        every.set(xlabel="threshold", ylabel="the bill ($, log scale)")
        every.set(yticks=[1000, 3000, 10_000, 30_000], title="All 300 houses: the real bill")
        every.minorticks_off()
        bill = moving(every, "bill", color=style.INDIGO)
        carried = moving(every, "crossing carried over", **style.GUIDE)
        tag(carried, "the crossing", "right", 0.93, weight="normal")
        lowest = moving(every, "lowest", **style.BEST | {"markersize": 18}, zorder=6)

        def update(miss_cost: int) -> str:
            even, bills = ALARM_COST / (ALARM_COST + miss_cost), _bill(counts, miss_cost)
            best = np.argmin(bills)
            leave.set_data([0, 1], [0, miss_cost])
            house.set_data([0.2, 0.2], [0.8 * ALARM_COST, 0.2 * miss_cost])
            crossing.set_data([even], [even * miss_cost])
            drop.set_data([even, even], [0, even * miss_cost])
            bill.set_data(thresholds, bills)
            carried.set_data([even, even], every.get_ylim())
            lowest.set_data([thresholds[best]], [np.min(bills)])
            return (
                f"The lines cross at p = {short_text(even)}. The lowest bill, marked by the star, "
                f"is ${np.min(bills):,}, at a threshold of {thresholds[best]:g}."
            )

        return update

    return Live(
        draw,
        "The expected costs of flagging a house and of not flagging it are two lines that cross. "
        "Beside them, the bill for the validation houses is lowest near that crossing.",
        miss_cost=slider("cost of a miss ($)", 100, 1300, MISS_COST, 50),
    )


def calibration() -> Live:
    """Adding to every score spoils the probabilities, and leaves the ROC curve as it was."""
    y, z = validation_houses()
    group = np.digitize(sigmoid(z), [0.1, 0.3, 0.7])
    sizes = np.bincount(group)
    found = np.bincount(group, y) / sizes

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1.5, 1])
        left.set(xlim=(-0.03, 1.03), ylim=(-0.05, 1.05), title="Do the probabilities come true?")
        left.set(xlabel="the group's mean p", ylabel="share that are luxury houses")
        left.plot([0, 1], [0, 1], **style.GUIDE)
        note(left, 0.2, 0.9, "p is too low", color=style.GREY)
        note(left, 0.85, 0.02, "p is too high", color=style.GREY)
        groups = moving(left, "groups", **style.PREDICTION | {"color": style.SLATE})
        names = [
            blank(left, f"group {k}", side=side, weight="normal", gap=9)
            for k, side in enumerate(["right", "below right", "above right", "below"])
        ]
        roc_panel(right, "The ROC curve")
        point = roc_dot(right)
        curve = moving(right, "curve", color=style.INDIGO)
        tag(point, "threshold 0.1", "below right", weight="normal")

        def update(shift: float) -> str:
            p = sigmoid(z + shift)
            said, counts = np.bincount(group, p) / sizes, counts_at(y, p, 0.1)
            groups.set_data(said, found)
            for words, across, up, size in zip(names, said, found, sizes):
                words.move_to(across, up)
                words.text = f"{round(up * size)} of {size}"
            curve.set_data(*measures.roc(y, p))
            point.set_data(*roc_point(counts))
            return (
                f"The model expects {p.sum():.0f} luxury houses, and there are {y.sum()}. "
                f"The AUC is {measures.area_under_roc(y, p):.2f}.\n"
                f"At a threshold of 0.1, the bill is ${_bill(counts, MISS_COST):,}."
            )

        return update

    return Live(
        draw,
        "Four groups of houses: the share that are luxury houses, against the mean probability that "
        "the model gave them. Three lie near the diagonal. The ROC curve is beside them.",
        shift=slider("add to every score", -3, 3, 0, 0.25),
    )

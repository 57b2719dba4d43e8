"""Lesson 14: what a threshold does to a classifier's measures, and how to choose one."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from gdlib.inputs import Array
from gdlib.labs import measures
from gdlib.labs.judging_a_model.figures.pieces import (
    BOXES,
    TEN_P,
    TEN_Y,
    Matrix,
    RealHouses,
    Shares,
    TenHouses,
    counts_at,
    guessing_line,
    lay_out,
    roc_panel,
    roc_point,
    threshold_slider,
    validation_houses,
)
from gdlib.live import Live, Update, draggable, moving, notches, playable, slider, style
from gdlib.live.drawing import box, segments
from gdlib.live.labels import blank, note, tag
from gdlib.live.marks import arrowheads, moving_area
from gdlib.live.numbers import short_text
from gdlib.losses import sigmoid

ALARM_COST, MISS_COST = 100, 900  # dollars


def _found(threshold: float, counts: Array) -> str:
    (_, alarms), (misses, hits) = counts
    return (
        f"At a threshold of {threshold:g}, the model finds {hits} of the {hits + misses} luxury "
        f"houses, with {alarms} false alarm{'' if alarms == 1 else 's'}."
    )


def _bill(counts: Array, miss_cost: int) -> int:
    return ALARM_COST * counts[0, 1] + miss_cost * counts[1, 0]


def rare_class() -> Live:
    """The validation houses, a threshold to drag across them, and the accuracy."""

    def draw(figure: Figure) -> Update:
        top, below = figure.subplots(2, height_ratios=[9, 1], gridspec_kw={"hspace": 0.08})
        houses = RealHouses(top, "Few houses are luxury houses")
        below.set(xlim=(0, 1), ylim=(0, 1), yticks=[], title="The share of verdicts that are right")
        below.xaxis.set_major_formatter(PercentFormatter(1))
        below.spines["left"].set_visible(False)
        below.set_facecolor((style.PALE, 0.3))
        bar = moving_area(below, "accuracy", style.SLATE, 0.5)
        words = blank(below, "accuracy words", 0.5, 0.5)

        def update(threshold: float) -> str:
            counts = counts_at(houses.y, houses.p, threshold)
            houses.show(threshold, counts, ["right", "wrong", "wrong", "right"])
            right, m = counts.trace(), counts.sum()
            bar.set_xy(box(0, right / m, 0, 1))
            words.text = f"accuracy {right / m:.1%}"
            return (
                f"At a threshold of {threshold:g}, the model gets {right} of the {m} verdicts right.\n"
                f"It finds {counts[1, 1]} of the {counts[1].sum()} luxury houses."
            )

        return update

    return Live(
        draw,
        "A crowd of ordinary houses and a few luxury houses, laid out by the model's probability. "
        "A threshold cuts across them, and a bar shows the accuracy.",
        size=(9, 4),
        threshold=threshold_slider(0.5),
    )


def ten_houses() -> Live:
    """The four boxes that a threshold makes, beside the confusion matrix."""

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[2.1, 1])
        houses, matrix = TenHouses(left, "The threshold makes four boxes"), Matrix(right)

        def update(threshold: float) -> str:
            counts = counts_at(TEN_Y, TEN_P, threshold)
            houses.show(threshold, counts)
            matrix.show(counts)
            return _found(threshold, counts)

        return update

    return Live(
        draw,
        "Ten houses in two rows, cut by a threshold into four boxes. A table counts each box.",
        size=(9, 3.2),
        threshold=slider("threshold", 0, 1, 0.5, 0.02),
    )


def two_shares() -> Live:
    """Precision and recall on the validation houses."""

    def draw(figure: Figure) -> Update:
        grid = figure.add_gridspec(2, 1, height_ratios=[1.3, 1], hspace=0.07)
        houses = RealHouses(figure.add_subplot(grid[0]), "One threshold sets both shares")
        below = grid[1].subgridspec(1, 2, width_ratios=[1, 1.7], wspace=0.1)
        left, right = (figure.add_subplot(below[k]) for k in range(2))
        matrix, shares = Matrix(left), Shares(right)

        def update(threshold: float) -> str:
            counts = counts_at(houses.y, houses.p, threshold)
            houses.show(threshold, counts)
            matrix.show(counts)
            shares.show(counts)
            return _found(threshold, counts)

        return update

    return Live(
        draw,
        "The validation houses and a threshold, above the confusion matrix and a bar each for "
        "precision and recall.",
        size=(9, 5.5),
        threshold=threshold_slider(0.5),
    )


def staircase() -> Live:
    """The threshold falls past the ten houses, and draws their ROC curve."""
    path = np.array(measures.roc(TEN_Y, TEN_P))

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1.8, 1])
        houses = TenHouses(left, "The threshold passes one house at a time")
        point = roc_panel(right, "Each house is one step")
        right.vlines(np.linspace(0, 1, 7), 0, 1, color=style.PALE, linewidth=0.8)
        right.hlines(np.linspace(0, 1, 5), 0, 1, color=style.PALE, linewidth=0.8)
        steps = [
            arrowheads(moving(right, name, color=look["color"], linewidth=2.6))
            for name, look in [("steps right", style.LABEL_0), ("steps up", style.LABEL_1)]
        ]

        def update(threshold: float) -> str:
            counts = counts_at(TEN_Y, TEN_P, threshold)
            houses.show(threshold, counts)
            point.set_data(*roc_point(counts))
            passed = TEN_Y[threshold <= TEN_P][::-1]
            for label, line in enumerate(steps):
                k = np.flatnonzero(passed == label)
                line.set_data(*segments(*path[:, k], *path[:, k + 1]))
            return (
                f"At a threshold of {threshold:g}, the recall is {counts[1, 1]}/4, "
                f"and the false-alarm rate is {counts[0, 1]}/6."
            )

        return update

    return Live(
        draw,
        "The ten houses, with the threshold above them all. Beside them is a grid of recall against "
        "false-alarm rate, with a dot at its bottom left corner.",
        size=(9, 3.5),
        threshold=playable(notches("threshold", [k / 10 for k in range(10, -1, -1)], 1), seconds=9),
    )


def every_measure() -> Live:
    """One threshold moves the confusion matrix, precision, recall and the point on the ROC curve."""

    def draw(figure: Figure) -> Update:
        grid = figure.add_gridspec(2, 1, height_ratios=[1, 1.05], hspace=0.07)
        houses = RealHouses(figure.add_subplot(grid[0]), "One threshold moves everything")
        below = grid[1].subgridspec(1, 3, width_ratios=[1.1, 1, 1], wspace=0.06)
        left, middle, right = (figure.add_subplot(below[k]) for k in range(3))
        matrix, shares, point = Matrix(left), Shares(middle), roc_panel(right, "The ROC curve")
        right.plot(*measures.roc(houses.y, houses.p), color=style.INDIGO)
        guessing_line(right)

        def update(threshold: float) -> str:
            counts = counts_at(houses.y, houses.p, threshold)
            houses.show(threshold, counts)
            matrix.show(counts)
            shares.show(counts)
            point.set_data(*roc_point(counts))
            return f"{_found(threshold, counts)}\nThe false-alarm rate is {roc_point(counts)[0, 0]:.0%}."

        return update

    return Live(
        draw,
        "The validation houses and a threshold, above the confusion matrix, bars for precision and "
        "recall, and the ROC curve with a dot for this threshold.",
        size=(9, 6.1),
        threshold=threshold_slider(0.5),
    )


def pairs() -> Live:
    """Each square under the ten houses' ROC curve is a pair that is in the right order."""
    ordinary, movable = TEN_P[TEN_Y == 0][::-1], 3
    big = [look | {"markersize": 2 * look["markersize"]} for look in (style.LABEL_0, style.LABEL_1)]
    across, up = (np.arange(6) + 0.5) / 6, (np.arange(4) + 0.5) / 4

    def draw(figure: Figure) -> Update:
        left, grid = figure.subplots(1, 2, width_ratios=[1.2, 1])
        lay_out(left, "One luxury house, and its six pairs")
        left.set(xlim=(-0.03, 1.03))
        left.plot(ordinary, np.full(6, 0.75), **big[0])
        left.plot(TEN_P[TEN_Y == 1][1:], np.full(3, 0.25), **big[1], alpha=0.4)
        right_pairs = moving(left, "right pairs", color=style.GREEN)
        other_pairs = moving(left, "other pairs", color=style.RED, linestyle="--")
        house = moving(left, "house", **big[1], zorder=5)
        draggable(left, x="p", at=lambda p: (p, 0.25))

        grid.set(xlim=(-0.2, 1.02), ylim=(-0.02, 1.02), yticks=[], title="A square for each pair")
        grid.set(xlabel="p of the ordinary house", ylabel="p of the luxury house")
        grid.set_xticks(across, [f"{p}" for p in ordinary])
        grid.tick_params(length=0)
        grid.spines[:].set_visible(False)
        grid.vlines(np.linspace(0, 1, 7), 0, 1, color=style.PALE, linewidth=0.8)
        grid.hlines(np.linspace(0, 1, 5), 0, 1, color=style.PALE, linewidth=0.8)
        area = moving_area(grid, "area", style.GREEN, 0.15)
        curve = moving(grid, "curve", color=style.INDIGO, linewidth=3)
        ticks = moving(grid, "ticks", color=style.GREEN, linewidth=2.2)
        crosses = moving(grid, "crosses", color=style.RED, ls="", marker="x", ms=9, mew=2)
        rows = [blank(grid, f"row {k}", -0.11, y, color=style.WINE) for k, y in enumerate(up)]

        def update(p: float) -> str:
            p, every_p = round(p, 2), TEN_P.copy()
            every_p[movable] = p
            house.set_data([p], [0.25])
            right_pairs.set_data(*segments(p, 0.25, ordinary[ordinary < p], 0.75))
            other_pairs.set_data(*segments(p, 0.25, ordinary[ordinary >= p], 0.75))
            corners = np.transpose(measures.roc(TEN_Y, every_p))
            curve.set_data(*corners.T)
            area.set_xy([*corners, (1, 0)])
            luxury = np.sort(every_p[TEN_Y == 1])[::-1]
            for words, each in zip(rows, luxury):
                words.text, words.weight = f"{each:.2f}", "bold" if each == p else "normal"
            order = np.sign(luxury[:, None] - ordinary)
            x, y = np.meshgrid(across, up)
            ticks.set_data(
                np.ravel(x[order > 0][:, None] + [-0.03, -0.008, 0.035, np.nan]),
                np.ravel(y[order > 0][:, None] + [0, -0.028, 0.035, np.nan]),
            )
            crosses.set_data(x[order < 0], y[order < 0])
            tie = ", and one is a tie" if (order == 0).any() else ""
            return (
                f"Of the 24 pairs, {(order > 0).sum()} are in the right order{tie}. "
                f"The area under the curve is {measures.area_under_roc(TEN_Y, every_p):.3f}."
            )

        return update

    return Live(
        draw,
        "One luxury house is joined to each ordinary house. In a grid of all 24 pairs, those in the "
        "right order have ticks, and they are the squares under the ROC curve.",
        size=(9, 3.6),
        p=slider("p of the movable house", 0.01, 0.99, 0.35, 0.02),
    )


def cost_of_mistakes() -> Live:
    """The expected cost of each verdict on one house, and the validation houses' total bill."""
    y, z = validation_houses()
    thresholds = np.arange(101) / 100
    counts = np.array([counts_at(y, sigmoid(z), each) for each in thresholds]).transpose(1, 2, 0)

    def draw(figure: Figure) -> Update:
        one, every = figure.subplots(1, 2)
        one.set(xlim=(0, 1), ylim=(0, 250), title="One house: take the lower line")
        one.set(xlabel="p, the house's probability of luxury", ylabel="expected cost ($)")
        (flag,) = one.plot([0, 1], [ALARM_COST, 0], color=BOXES["false alarms"], linewidth=2.6)
        tag(flag, "flag it", "above right", 0.75, gap=3)
        leave = moving(one, "leave", "the red line", True, color=BOXES["misses"], linewidth=2.6)
        tag(leave, "do not flag it", "above right")
        drop = moving(one, "drop", **style.GUIDE)
        crossing = moving(one, "crossing", **style.NOW)

        every.set(xlim=(-0.02, 1.02), ylim=(0, 31_000), title="All 300 houses: the real bill")
        every.set(xlabel="threshold", ylabel="cost of all the mistakes ($)")
        every.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        bill = moving(every, "bill", color=style.INDIGO)
        carried = moving(every, "crossing carried over", **style.GUIDE)
        tag(carried, "the crossing", "right", 0.93, weight="normal")
        lowest = moving(every, "lowest", **style.BEST | {"markersize": 18}, zorder=6)

        def update(miss_cost: int) -> str:
            even, bills = ALARM_COST / (ALARM_COST + miss_cost), _bill(counts, miss_cost)
            best = np.argmin(bills)
            leave.set_data([0, 1], [0, miss_cost])
            crossing.set_data([even], [even * miss_cost])
            drop.set_data([even, even], [0, even * miss_cost])
            bill.set_data(thresholds, bills)
            carried.set_data([even, even], [0, 31_000])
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
        note(left, 0.85, 0.08, "p is too high", color=style.GREY)
        groups = moving(left, "groups", **style.LABEL_1 | {"markersize": 8})
        names = [
            blank(left, f"group {k}", side=side, weight="normal", gap=9)
            for k, side in enumerate(["right", "above", "right", "below"])
        ]
        point = roc_panel(right, "The ROC curve")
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
        "the model gave them. They lie near the diagonal. The ROC curve is beside them.",
        shift=slider("add to every score", -3, 3, 0, 0.25),
    )

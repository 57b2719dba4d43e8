"""Lesson 14: what a threshold does to a classifier's measures."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from gdlib.inputs import Array
from gdlib.labs import measures
from gdlib.labs.judging_a_model.figures.pieces import (
    BOXES,
    LARGE,
    TEN_P,
    TEN_Y,
    Matrix,
    RealHouses,
    Shares,
    TenHouses,
    counts_at,
    lay_out,
    roc_dot,
    roc_panel,
    roc_point,
    threshold_slider,
    validation_houses,
)
from gdlib.live import Live, Still, Update, draggable, moving, notches, playable, slider, style
from gdlib.live.drawing import box, segments
from gdlib.live.labels import blank, note, tag
from gdlib.live.marks import arrowheads, moving_area
from gdlib.live.numbers import counted


def _found(threshold: float, counts: Array) -> str:
    (_, alarms), (misses, hits) = counts
    return (
        f"At a threshold of {threshold:g}, the model finds {hits} of the {hits + misses} luxury "
        f"houses, with {counted(alarms, 'false alarm')}."
    )


def _grid(axes: Axes) -> None:
    """A column for each of the six ordinary houses, and a row for each of the four luxury ones."""
    axes.vlines(np.linspace(0, 1, 7), 0, 1, color=style.PALE, linewidth=0.8)
    axes.hlines(np.linspace(0, 1, 5), 0, 1, color=style.PALE, linewidth=0.8)


def _steps_panel(axes: Axes, title: str) -> None:
    """An ROC panel for ten houses, marked off in their steps."""
    roc_panel(axes, title)
    _grid(axes)
    for axis, steps in [(axes.xaxis, 6), (axes.yaxis, 4)]:
        names = ["0", *(f"{k}/{steps}" for k in range(1, steps)), "1"]
        axis.set_ticks(np.linspace(0, 1, steps + 1), names, size=10)


class _Steps:
    """A path on the grid, with an arrow for each house in the colour of its label."""

    def __init__(self, axes: Axes, name: str) -> None:
        self.lines = [
            arrowheads(moving(axes, f"{name} {way}", color=look["color"], linewidth=2.6))
            for way, look in [("right", style.LABEL_0), ("up", style.LABEL_1)]
        ]

    def show(self, y: Array, flagged: int, short_by: float = 0) -> None:
        """The first steps for `TEN_P` with these labels. The last stops short, to leave room for a dot."""
        path, passed = np.array(measures.roc(y, TEN_P)), y[::-1][:flagged]
        if flagged:
            path[passed[-1], flagged] -= short_by
        for label, line in enumerate(self.lines):
            k = np.flatnonzero(passed == label)
            line.set_data(*segments(*path[:, k], *path[:, k + 1]))


def _guessing_line(axes: Axes) -> None:
    (diagonal,) = axes.plot([0, 1], [0, 1], **style.GUIDE)
    tag(diagonal, "guessing", "below right", 0.3, weight="normal")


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
        "Ten houses in two strips, cut by a threshold into four boxes. A table counts each box.",
        size=(9, 3.2),
        threshold=slider("threshold", 0, 1, 0.5, 0.02),
    )


def two_shares() -> Live:
    """Precision and recall on the validation houses, drawn as far as the threshold has fallen."""
    y, z = validation_houses()
    order = np.argsort(-z)
    hits = y[order].cumsum()
    # Houses of equal area are flagged together, so only the last of them is a point of the curves.
    is_last = np.r_[np.diff(z[order]) < 0, True]
    scores = z[order][is_last]
    shares = {
        "precision": (hits / np.arange(1, len(y) + 1))[is_last],
        "recall": (hits / y.sum())[is_last],
    }

    def draw(figure: Figure) -> Update:
        top, below = figure.subplots(
            2, sharex=True, height_ratios=[1.25, 1], gridspec_kw={"hspace": 0.06}
        )
        houses = RealHouses(top, "One threshold sets both shares")
        below.set(ylim=(-0.08, 1.12), yticks=[0, 0.5, 1], ylabel="share that are hits")
        below.set(xlabel="threshold", title="The falling threshold draws two curves")
        below.yaxis.set_major_formatter(PercentFormatter(1))
        top.tick_params(labelbottom=True)
        curves, dots, words = {}, {}, {}
        for name, mistake in zip(shares, ["false alarms", "misses"]):
            curves[name] = moving(below, f"{name} curve", color=BOXES[mistake], linewidth=2.4)
            dots[name] = moving(below, name, **style.NOW | {"color": BOXES[mistake]})
            words[name] = tag(dots[name], "", "left", gap=9)

        def update(threshold: float) -> str:
            counts, at = counts_at(houses.y, houses.p, threshold), houses.place(threshold)
            houses.show(threshold, counts)
            now = measures.precisions(counts)[1], measures.recalls(counts)[1]
            passed = scores >= at
            for name, share in zip(shares, now):
                across = np.r_[np.repeat(scores[passed], 2), at][1:]
                curves[name].set_data(across, np.repeat(shares[name][passed], 2))
                dots[name].set_data([at], [share])
                words[name].text = f"{name} {share:.0%}"
            found, flagged = counts[1, 1], counts[:, 1].sum()
            if not flagged:
                return "Nothing is flagged, so there is no precision, and the recall is 0."
            return (
                f"At a threshold of {threshold:g}, the precision is {found}/{flagged}, "
                f"and the recall is {found}/{y.sum()}."
            )

        return update

    return Live(
        draw,
        "The validation houses and a threshold. Below them, as the threshold falls to 0.5, the "
        "recall climbs and the precision drops. The rest of both curves is not yet drawn.",
        size=(9, 5.5),
        threshold=threshold_slider(0.5),
    )


def staircase() -> Live:
    """The threshold falls past the ten houses, and draws their ROC curve."""
    # Play must lower the threshold. A slider that counted thresholds would then run backwards.
    flagged = [(str(count), (10 - count) / 10) for count in range(11)]

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1.8, 1])
        houses = TenHouses(left, "The threshold passes one house at a time")
        _steps_panel(right, "Each house is one step")
        point, steps = roc_dot(right), _Steps(right, "steps")

        def update(threshold: float) -> str:
            counts = counts_at(TEN_Y, TEN_P, threshold)
            houses.show(threshold, counts)
            point.set_data(*roc_point(counts))
            steps.show(TEN_Y, counts[:, 1].sum(), short_by=0.045)
            return (
                f"At a threshold of {threshold:g}, the recall is {counts[1, 1]}/4, "
                f"and the false-alarm rate is {counts[0, 1]}/6."
            )

        return update

    return Live(
        draw,
        "The threshold has passed three of the ten houses. On a grid of recall against false-alarm "
        "rate, a dot has stepped up twice, and right once.",
        size=(9, 3.5),
        threshold=playable(notches("houses flagged", flagged, 0.7), 9),
    )


def perfect_and_guessing() -> Still:
    """The staircases of ten houses whose labels are apart, and of ten whose labels are mixed."""
    models = [
        (
            "perfect",
            "A perfect model splits the classes",
            "Its curve reaches the corner",
            np.sort(TEN_Y),
        ),
        (
            "guessing",
            "A guessing model mixes them",
            "Its curve is near the diagonal",
            np.array([0, 1, 0, 1, 0, 0, 1, 0, 1, 0]),
        ),
    ]

    def draw(figure: Figure) -> None:
        columns = figure.subplots(2, 2, height_ratios=[1, 4]).T
        for (strips, grid), (name, above, below, y) in zip(columns, models):
            lay_out(strips, above)
            strips.set(xlim=(-0.03, 1.03), xlabel="p")
            for label, height in enumerate([0.75, 0.25]):
                p = TEN_P[y == label]
                strips.plot(p, np.full(len(p), height), **LARGE[label])
            _steps_panel(grid, below)
            (diagonal,) = grid.plot([0, 1], [0, 1], **style.GUIDE)
            if name == "perfect":  # in the other panel, the path is in the way
                tag(diagonal, "the diagonal", "below right", 0.4, weight="normal")
            _Steps(grid, name).show(y, len(y))

    return Still(
        draw,
        "Two sets of ten houses, each above its ROC curve. With the four luxury houses at the highest "
        "p, the path goes straight up and then right. With the classes mixed, it zigzags along the "
        "diagonal.",
        size=(9, 4.5),
    )


def every_measure() -> Live:
    """One threshold moves the confusion matrix, precision, recall and the point on the ROC curve."""

    def draw(figure: Figure) -> Update:
        grid = figure.add_gridspec(2, 1, height_ratios=[1, 1.42], hspace=0.03)
        houses = RealHouses(figure.add_subplot(grid[0]), "One threshold moves everything")
        below = grid[1].subgridspec(1, 3, width_ratios=[1, 1, 1.25], wspace=0.03)
        left, middle, right = (figure.add_subplot(below[k]) for k in range(3))
        matrix, shares, point = Matrix(left), Shares(middle), roc_dot(right)
        roc_panel(right, "The ROC curve")
        right.plot(*measures.roc(houses.y, houses.p), color=style.INDIGO)
        _guessing_line(right)

        def update(threshold: float) -> str:
            counts = counts_at(houses.y, houses.p, threshold)
            houses.show(threshold, counts)
            matrix.show(counts)
            shares.show(counts)
            point.set_data(*roc_point(counts))
            return _found(threshold, counts)

        return update

    return Live(
        draw,
        "The validation houses and a threshold, above the confusion matrix, bars for precision, "
        "recall and the false-alarm rate, and the ROC curve with a dot for this threshold.",
        size=(9, 6.15),
        threshold=threshold_slider(0.5),
    )


def two_models() -> Still:
    """The ROC curves of a model that knows each house's area, and one that knows its bedrooms."""

    def draw(figure: Figure) -> None:
        left, right = figure.subplots(1, 2)
        for axes, feature, colour, title in [
            (left, "area", style.INDIGO, "Our model knows the size"),
            (right, "bedrooms", style.SLATE, "Its rival knows the bedrooms"),
        ]:
            roc_panel(axes, title)
            houses = validation_houses(feature)
            curve = measures.roc(*houses)
            axes.plot(*curve, color=colour, linewidth=2.6)
            axes.fill_between(*curve, color=colour, alpha=0.15, linewidth=0)
            _guessing_line(axes)
            note(axes, 0.74, 0.1, f"AUC {measures.area_under_roc(*houses):.2f}", weight="bold")
        (ours,) = right.plot(*left.lines[0].get_data(), color=style.INDIGO, linewidth=1)
        tag(ours, "ours", "above left", 0.3, weight="normal")

    return Still(
        draw,
        "Two ROC curves, each shaded beneath. Our model's curve bulges further towards the top "
        "left, with an AUC of 0.93. Its rival has 0.73.",
        size=(8, 3.6),
    )


def pairs() -> Live:
    """Each square under the ten houses' ROC curve is a pair that is in the right order."""
    ordinary, movable = TEN_P[TEN_Y == 0][::-1], 3
    across, up = (np.arange(6) + 0.5) / 6, (np.arange(4) + 0.5) / 4

    def draw(figure: Figure) -> Update:
        left, grid = figure.subplots(1, 2, width_ratios=[1.2, 1])
        lay_out(left, "One luxury house, and its six pairs")
        left.set(xlim=(-0.03, 1.03))
        left.plot(ordinary, np.full(6, 0.75), **LARGE[0])
        left.plot(TEN_P[TEN_Y == 1][1:], np.full(3, 0.25), **LARGE[1], alpha=0.4)
        right_pairs = moving(left, "right pairs", color=style.GREEN)
        wrong_pairs = moving(left, "wrong pairs", color=style.RED, linestyle="--")
        tied_pair = moving(left, "tied pair", color=style.GREY)
        house = moving(left, "house", **LARGE[1], zorder=5)
        draggable(left, x="p", at=lambda p: (p, 0.25))

        grid.set(xlim=(-0.2, 1.02), ylim=(-0.02, 1.02), yticks=[], title="A square for each pair")
        grid.set(xlabel="p of the ordinary house", ylabel="p of the luxury house")
        grid.set_xticks(across, [f"{p}" for p in ordinary])
        grid.tick_params(length=0)
        grid.spines[:].set_visible(False)
        _grid(grid)
        area = moving_area(grid, "area", style.GREEN, 0.15)
        curve = moving(grid, "curve", color=style.INDIGO, linewidth=3)
        ticks = moving(grid, "ticks", color=style.GREEN, linewidth=2.2)
        crosses = moving(grid, "crosses", color=style.RED, ls="", marker="x", ms=9, mew=2)
        rows = [blank(grid, f"row {k}", -0.11, y, color=style.WINE) for k, y in enumerate(up)]

        def update(p: float) -> str:
            p, every_p = round(p, 2), TEN_P.copy()
            every_p[movable] = p
            house.set_data([p], [0.25])
            for sign, line in [(1, right_pairs), (0, tied_pair), (-1, wrong_pairs)]:
                line.set_data(*segments(p, 0.25, ordinary[np.sign(p - ordinary) == sign], 0.75))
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

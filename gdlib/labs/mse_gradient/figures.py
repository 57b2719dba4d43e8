"""Figures for lesson 03."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.examples import houses_in_hundreds, least_squares
from gdlib.labs.learner_paths import STEPS, by_gradient, compare_paths
from gdlib.labs.mse_gradient.grids import Grid, blank, factor, page, write
from gdlib.live import (
    Live,
    Still,
    Update,
    choice,
    log_slider,
    moving,
    notches,
    playable,
    slider,
    style,
)
from gdlib.live.drawing import PathsAndCurves, segments, trouble
from gdlib.live.labels import note, tag
from gdlib.live.maps import contour_map, mark_best
from gdlib.live.marks import arrowheads, moving_area
from gdlib.live.numbers import short_text, vector_text
from gdlib.losses import SquaredError
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.trace import Trace

X, Y = np.array([[1, 2], [2, 1], [3, 4], [4, 3]]), np.array([6, 5, 12, 11])
ORDERS = SquaredError(X, Y)
GUESS, BEST = np.array([0, 1, 1]), np.array([1, 1, 2])
RESIDUALS = ORDERS.predict(GUESS) - Y
PRICES = np.array([5, 7])  # unlike any entry of X, so that each factor of a product can be traced
NAMES, COLOURS = ["b", "w₁", "w₂"], [style.SLATE, style.GREEN, style.WINE]
SUBSCRIPTS = "₁₂₃₄"


def _bills(axes: Axes) -> Callable[[Array], None]:
    """Draw the four targets. The function returned stacks up each prediction for a given θ."""
    orders, top = np.arange(1, 5), 22
    axes.set(xlim=(0.4, 4.7), ylim=(0, top), xticks=orders, yticks=range(0, top, 5))
    axes.set(xlabel="order i", ylabel="bill (dollars)")
    bar = {"linewidth": 34, "solid_capstyle": "butt", "alpha": 0.55}
    parts = [
        moving(axes, f"part {name}", "the predictions", color=colour, **bar)
        for name, colour in zip(NAMES, COLOURS)
    ]
    gaps = moving(axes, "residuals", "the predictions", **style.RESIDUAL, linewidth=3)
    gaps.set_solid_capstyle("butt")
    targets = moving(axes, "targets", color=style.INK)
    targets.set_data(*segments(orders - 0.3, Y, orders + 0.38, Y))
    labels = [blank(axes, f"r {i}", 0, 0, "above", 11, color=style.RED, gap=3) for i in orders]

    def show(theta: Array) -> None:
        shares = ORDERS.X1 * theta
        tops = shares.cumsum(axis=1)
        for part, share, end in zip(parts, shares.T, tops.T):
            part.set_data(*segments(orders, end - share, orders, end))
        predicted = tops[:, -1]
        gaps.set_data(*segments(orders + 0.33, Y, orders + 0.33, predicted))
        for i, label, y_hat, y in zip(orders, labels, predicted, Y):
            label.line.set_data([i + 0.05], [max(y_hat, y)])
            label.text = short_text(y_hat - y) if 0 <= y_hat < top - 1 else ""

    return show


def _loss_bar(axes: Axes) -> Callable[[Array], None]:
    """A function that draws the loss at a given θ as a bar."""
    axes.set(xlim=(-1, 1), ylim=(0, 15), xticks=[], ylabel="loss J", title="The loss")
    look = {"color": style.RED, "linewidth": 34, "solid_capstyle": "butt", "alpha": 0.7}
    bar = moving(axes, "loss", "the loss", **look)
    height = tag(bar, "", "above")

    def show(theta: Array) -> None:
        J = ORDERS(theta)
        bar.set_data([0, 0], [0, J])
        height.text = f"J = {short_text(J)}" if J < 100 else ""

    return show


def four_predictions() -> Live:
    """Three parameters, the four predictions that they make, and the loss."""

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[3.6, 1])
        show_bills, show_loss = _bills(left), _loss_bar(right)
        left.set(xlim=(0.4, 6.1), title="Each prediction is a stack of three parts")
        note(left, 2.68, Y[2], "real bill", "left", gap=2, weight="bold")
        names = [
            blank(left, f"name {name}", 4.4, 0, "right", 11, color=colour)
            for name, colour in zip(NAMES, COLOURS)
        ]
        names[1].text, names[2].text = "w₁ × apples", "w₂ × cherries"

        def update(b: float, w1: float, w2: float) -> str:
            theta = np.array([b, w1, w2])
            show_bills(theta)
            show_loss(theta)
            names[0].text = "delivery b" if b else "delivery b (now 0)"
            shares = ORDERS.X1[-1] * theta
            middles = np.maximum(shares.cumsum() - shares / 2, [1, 2.6, 4.2])  # clear of the axis
            for label, middle in zip(names, middles):
                label.line.set_ydata([middle])
            J = ORDERS(theta)
            predicted = ", ".join(map(short_text, ORDERS.predict(theta)))
            fit = " Every bill is matched." if J == 0 else ""
            return f"The predictions are {predicted}, and the loss is {short_text(J)}.{fit}"

        return update

    return Live(
        draw,
        "Four stacked bars, the predicted bills, all fall short of the real bills. The loss is 6.75.",
        b=slider("delivery b", 0, 2.5, 0, 0.25),
        w1=slider("apple price w₁", 0, 2.5, 1, 0.25),
        w2=slider("cherry price w₂", 0, 2.5, 1, 0.25),
    )


def nudge_through_stages() -> Live:
    """A nudge to w passes through r = 3w − 16, and then through S = r²."""
    heights, colours = [2, 1, 0], [style.GREEN, style.BLUE, style.RED]

    def stages(w: float) -> Array:
        return np.array([w, 3 * w - 16, (3 * w - 16) ** 2])

    def draw(figure: Figure) -> Update:
        axes = figure.subplots()
        axes.set(xlim=(-0.1, 17.5), ylim=(-0.55, 2.4), xticks=range(18))
        axes.set(xlabel="size of the change, counted in nudges")
        axes.set_title("Each stage multiplies the change that it is given")
        axes.set_yticks(heights, ["price w", "residual\nr = 3w − 16", "square\nS = r²"])
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x", color="#EEEEEE")
        funnel = moving_area(axes, "funnel", style.GOLD, 0.16)
        arrows = [
            arrowheads(moving(axes, name, color=colour, linewidth=3.5))
            for name, colour in zip("wrS", colours)
        ]
        moves = [tag(a, "", side, gap=10) for a, side in zip(arrows, ["right", "right", "below"])]
        rates = [blank(axes, f"stage {k}", 0.1, 2.5 - k, "right", 13, gap=2) for k in (1, 2)]

        def update(h: float) -> str:
            before, after = stages(6), stages(6 + h)
            lengths = (after - before) / h
            funnel.set_xy([(0, 2), *zip(lengths, heights), (0, 0)])
            for k, (arrow, label) in enumerate(zip(arrows, moves)):
                arrow.set_data([0, lengths[k]], [heights[k]] * 2)
                label.text = (
                    f"{arrow.get_gid()} goes from {before[k]:g} to {short_text(after[k], 6)}"
                )
            first, second = (short_text(rate, 3) for rate in lengths[1:] / lengths[:-1])
            rates[0].text, rates[1].text = f"× {first}", f"× {second}"
            return (
                f"The nudge is h = {h}. S changes {first} × {second} = {short_text(lengths[2], 3)} "
                "times as much as w."
            )

        return update

    return Live(
        draw,
        "Three arrows, one below another and each longer than the last: the changes in w, r and S.",
        size=(9, 3.5),
        h=playable(notches("nudge h", [0.5, 0.3, 0.2, 0.1, 0.05, 0.01, 0.001], 0.5), seconds=7),
    )


def routes() -> Live:
    """The four routes from one parameter to the loss, multiplied along and added up."""
    rows, outward = np.array([3.0, 2, 1, 0]), RESIDUALS / len(Y)
    fan = 1.5 + 0.14 * (rows - 1.5)

    def first(count: int) -> Array:
        """Both stages of the first few routes."""
        near, far = fan[:count], rows[:count]
        return np.hstack([segments(0.95, near, 3.15, far), segments(4.85, far, 7.05, near)])

    def draw(figure: Figure) -> Update:
        axes = page(figure, "Multiply along each route, then add the routes", (0, 12), (-1.1, 4.2))
        arrowheads(axes.plot(*first(4), color=style.PALE)[0])
        lit = arrowheads(moving(axes, "routes", color=style.GOLD, linewidth=2.6))
        node = {"boxstyle": "round,pad=0.4", "facecolor": "white", "edgecolor": style.GREY}
        for i, (row, r) in enumerate(zip(rows, RESIDUALS)):
            write(axes, 4, row, f"r{SUBSCRIPTS[i]} = {short_text(r)}", 13, bbox=node)
        write(axes, 0.5, 1.5, "    ", bbox=node)
        write(axes, 7.5, 1.5, " J ", bbox=node, weight="bold")
        write(axes, 1.9, 3.75, "stage 1: how fast\nthe residual moves", 11, color=style.BLUE)
        write(axes, 6.1, 3.75, "stage 2: how fast\nit moves J", 11, color=style.RED)
        write(axes, 10.1, 3.75, "the route's product", 11)
        axes.plot([8.5, 11.7], [-0.42, -0.42], color=style.INK, linewidth=1)
        source, total = blank(axes, "parameter", 0.5, 1.5), blank(axes, "total", 10.1, -0.8)
        levels = 0.8 * rows + 0.2 * fan + [0.42, 0.26, -0.3, -0.44]
        inward = [blank(axes, f"in {y}", 2.7, y, size=13, color=style.BLUE) for y in levels]
        for y, rate in zip(levels, outward):
            write(axes, 5.35, y, short_text(rate), 13, color=style.RED, weight="bold")
        products = [blank(axes, f"product {y}", 10.1, y, size=13, weight="normal") for y in rows]

        def update(parameter: str, count: int) -> str:
            rates = ORDERS.X1[:, NAMES.index(parameter)]
            lit.set_data(*first(count))
            source.text = parameter
            for i, (a, c) in enumerate(zip(rates, outward)):
                inward[i].text = short_text(a)
                products[i].text = (
                    f"{short_text(a)} × {factor(c)} = {short_text(a * c)}" if i < count else ""
                )
            so_far = short_text(rates[:count] @ outward[:count])
            if count < len(Y):
                total.text = f"so far: {so_far}"
                return f"With {count} of the 4 routes from {parameter}, the total is {so_far}."
            total.text = f"∂J/∂{parameter} = {so_far}"
            return f"All 4 routes are added. The slope for {parameter} is {so_far}."

        return update

    return Live(
        draw,
        "Arrows fan out from b to four residuals, and meet again at J. Each arrow carries a number.",
        parameter=choice("parameter", NAMES),
        count=playable(slider("routes added", 1, 4, 1)),
    )


def dot_product() -> Still:
    """An order's amounts and the prices, multiplied in pairs and added."""
    amounts, tints = X[2], [[style.GREEN], [style.WINE]]

    def draw(figure: Figure) -> None:
        axes = page(figure, "A dot product: multiply in pairs, then add", (-1.8, 10), (-1.7, 1.8))
        columns = {"amounts": amounts, "prices": PRICES, "products": amounts * PRICES}
        for k, (name, values) in enumerate(columns.items()):
            Grid(values, 2.3 * k).draw(axes, name, tints)
        for y, fruit, colour in zip([0.5, -0.5], ["apples", "cherries"], COLOURS[1:]):
            write(axes, -0.9, y, fruit, 12, color=colour, weight="bold")
            write(axes, 1.65, y, "×")
            write(axes, 3.95, y, "=")
        arrowheads(axes.plot(*segments(5.8, [0.5, -0.5], 7.2, [0.1, -0.1]), color=style.GREY)[0])
        total = " + ".join(map(short_text, amounts * PRICES))
        write(axes, 8.6, 0, f"{total} = {amounts @ PRICES}", weight="bold")
        write(axes, 8.6, -0.6, "one number", 11, color=style.SLATE)

    alt = "The amounts 3 and 4 times the prices 5 and 7 give 15 and 28, which add up to 43."
    return Still(draw, alt, size=(8.5, 2.5))


def vector_length() -> Still:
    """The vector (4, 3) as an arrow, with the right-angled triangle that gives its length."""

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.set(xlim=(-0.3, 5.6), ylim=(-0.7, 3.4), aspect="equal", yticks=range(4))
        axes.set(xlabel="first entry", ylabel="second entry", title="The length of (4, 3)")
        axes.plot([0, 4, 4], [0, 0, 3], **style.GUIDE)
        (arrow,) = axes.plot([0, 4], [0, 3], **style.MODEL)
        tag(arrowheads(arrow), "length 5", "above left", 0.55)
        note(axes, 2, 0, "4 across", "below", gap=3)
        note(axes, 4, 1.5, "3 up", "right")

    alt = "An arrow goes 4 across and 3 up. It is the long side of a right-angled triangle."
    return Still(draw, alt, size=(4.4, 3))


def _product(axes: Axes, matrix: Grid, vector: Grid, result: Grid) -> Callable[[int], str]:
    """A function that shows a matrix times a vector after so many multiplications.

    It returns a sentence for the caption.
    """
    rows, columns = matrix.values.shape
    write(axes, vector.left - 0.55, 0, "@", 16)
    write(axes, result.left - 0.65, 0, "=", 18)
    row_at_work = moving_area(axes, "row", style.GOLD, 0.2)
    moving_area(axes, "vector", style.GOLD, 0.2).set_xy(vector.outline(range(columns), range(1)))
    boxes = [
        moving_area(axes, name, style.GOLD, 0.1, edgecolor=style.INK, linewidth=2.5)
        for name in ("entry", "partner", "answer")
    ]
    answers = [blank(axes, f"answer {k}", *result.centre(k)) for k in range(rows)]
    working = blank(axes, "working", sum(axes.get_xlim()) / 2, -3.15)

    def show(count: int) -> str:
        row, column = divmod(count - 1, columns)
        row_at_work.set_xy(matrix.outline(range(row, row + 1), range(columns)))
        cells = [(matrix, row, column), (vector, column, 0), (result, row, 0)]
        for box, (grid, i, j) in zip(boxes, cells):
            box.set_xy(grid.outline(range(i, i + 1), range(j, j + 1)))
        for k, answer in enumerate(answers):
            answer.text = short_text(result.values[k]) if k < count // columns else ""
        pairs = zip(matrix.values[row, : column + 1], vector.values)
        terms = " + ".join(f"{short_text(a)} × {factor(c)}" for a, c in pairs)
        if count % columns:
            working.text = f"{terms} + …"
            return f"Row {row + 1} is at work: {column + 1} of its {columns} products so far."
        working.text = f"{terms} = {answers[row].text}"
        return f"Row {row + 1} is finished. Its {columns} products add up to {answers[row].text}."

    return show


def _multiplications() -> Any:
    return playable(slider("multiplications", 1, X.size, 1), seconds=12)


def rows_times_weights() -> Live:
    """The product Xw, one multiplication at a time."""

    def draw(figure: Figure) -> Update:
        axes = page(figure, "Xw: one dot product for each row of X", (-3, 9), (-3.6, 2.8))
        matrix, vector, result = Grid(X, 0), Grid(PRICES, 3.1), Grid(X @ PRICES, 5.4)
        matrix.draw(axes, "X")
        vector.draw(axes, "w")
        result.draw(axes, "Xw", numbers=False)
        for i in range(len(X)):
            write(axes, *matrix.centre(i, -1.3), f"order {i + 1}", 11, color=style.SLATE)
        return _product(axes, matrix, vector, result)

    alt = "The matrix X, the vector w and an empty result. Row 1 of X is lit, and so is w."
    return Live(draw, alt, count=_multiplications())


def transpose() -> Still:
    """X and its transpose, with each feature in its own colour."""

    def draw(figure: Figure) -> None:
        axes = page(figure, "The transpose turns each column into a row", (-1, 11), (-2.7, 2.8))
        tints = np.array([COLOURS[1:]])
        Grid(X, 0).draw(axes, "X", tints)
        Grid(X.T, 5).draw(axes, "Xᵀ", tints.T)
        arrowheads(axes.plot([2.5, 4.4], [0, 0], color=style.GREY)[0])
        write(axes, 3.5, 0.45, "transpose", 11)
        for y, fruit, colour in zip([0.5, -0.5], ["apples", "cherries"], COLOURS[1:]):
            write(axes, 9.9, y, fruit, 12, color=colour, weight="bold")

    alt = "X has a green column and a purple column. Its transpose has them as its two rows."
    return Still(draw, alt, size=(8.5, 3.2))


def columns_times_residuals() -> Live:
    """The product Xᵀr, with the column of X that each row of Xᵀ came from."""

    def draw(figure: Figure) -> Update:
        title = "Xᵀr: one dot product for each column of X"
        axes = page(figure, title, (-0.3, 13), (-3.6, 2.8))
        original, matrix = Grid(X, 0), Grid(X.T, 3.9)
        vector, result = Grid(RESIDUALS, 9), Grid(X.T @ RESIDUALS, 11.3)
        original.draw(axes, "X")
        matrix.draw(axes, "Xᵀ")
        vector.draw(axes, "r")
        result.draw(axes, "Xᵀr", numbers=False)
        arrowheads(axes.plot([2.3, 3.5], [0, 0], color=style.GREY)[0])
        write(axes, 2.95, 0.45, "transpose", 10)
        column = moving_area(axes, "column", style.GOLD, 0.2)
        show = _product(axes, matrix, vector, result)

        def update(count: int) -> str:
            j = (count - 1) // len(X)
            column.set_xy(original.outline(range(len(X)), range(j, j + 1)))
            return f"Column {j + 1} of X is row {j + 1} of Xᵀ. {show(count)}"

        return update

    alt = "X, its transpose, the residuals and an empty result. Column 1 of X and row 1 of Xᵀ are lit."
    return Live(draw, alt, count=_multiplications())


def your_gradient(mse_gradient: Callable[..., Any] | None = None) -> Live:
    """Descent on the house prices with the learner's ``mse_gradient``."""
    houses = houses_in_hundreds()
    # Counting area from 100 m² makes the bowl short enough for 25 steps to reach its bottom.
    loss = SquaredError(houses.X1[:, 1] - 1, houses.y)
    view, rate = ((-200.0, 900.0), (-200.0, 600.0)), log_slider("learning rate", 0.01, 1.5, 0.5)
    steps = by_gradient(mse_gradient, loss)
    lab = compare_paths(steps, loss, (800, 230), view, rate, least_squares(loss))

    def draw(figure: Figure) -> Update | None:
        update = lab.draw(figure)
        figure.axes[0].set_xlabel("bias b (thousand dollars)")
        figure.axes[0].set_ylabel("weight w\n(thousand dollars per 100 m²)")
        return update

    with_units = Live(draw, lab.alt, lab.size, **lab.controls)
    return with_units if mse_gradient else _with_a_faulty_run(with_units, loss)


def _with_a_faulty_run(lab: Live, loss: SquaredError) -> Live:
    """The figure with an example of a bug, to compare with until the learner has an answer."""
    name = "faulty"

    def draw(figure: Figure) -> Update:
        show_true_run = lab.draw(figure)
        assert show_true_run is not None
        left, right = figure.axes
        left.set_title("In the faulty run, b never moves")
        panel = PathsAndCurves(left, right, {name: {"color": style.GREY, "linestyle": "--"}})
        panel.labels[name].remove()
        tag(panel.curves[name], name, "above left")

        def update(rate: float, b: float, w: float, step: float) -> str:
            path = [np.array([b, w])]
            for _ in range(STEPS):
                path.append(path[-1] - rate * loss.gradient(path[-1]) * [0, 1])
            panel.show(name, np.array(path), np.array([loss(theta) for theta in path]), step)
            return show_true_run(rate=rate, b=b, w=w, step=step)

        return update

    alt = "True descent reaches the bottom of a map. A faulty run stops short, at a higher loss."
    return Live(draw, alt, lab.size, **lab.controls)


def _residual_bars(axes: Axes) -> Callable[[Array], None]:
    """A function that draws the four residuals at a given θ, above or below zero."""
    orders, reach = np.arange(1, 5), 6.2
    axes.set(xlim=(0.45, 4.55), ylim=(-reach, reach), xticks=orders, title="The residuals")
    axes.set(xlabel="order i", ylabel="prediction − bill (dollars)")
    axes.axhline(0, color=style.INK, linewidth=0.8)
    look = {"color": style.RED, "linewidth": 20, "solid_capstyle": "butt", "alpha": 0.7}
    bars = moving(axes, "residuals", "the residuals", **look)
    labels = [blank(axes, f"r {i}", i, 0, "above", 10, color=style.RED, gap=2) for i in range(1, 5)]

    def show(theta: Array) -> None:
        residuals = ORDERS.predict(theta) - Y
        bars.set_data(*segments(orders, 0, orders, residuals))
        for label, r in zip(labels, residuals):
            # A bar with no room at its tip is labelled at its foot, across the zero line.
            fits = abs(r) < reach - 1
            label.line.set_ydata([r if fits else 0])
            label.direction = np.array([0, 1 if (r >= 0) == fits else -1])
            label.text = short_text(r, 2 if fits else 1) if abs(r) < 100 else ""

    return show


def worked_example() -> Live:
    """The four-sample example, from the first step to the bottom."""
    early, steps = 10, 500

    @lru_cache(maxsize=8)
    def run(rate: float) -> Trace:
        return gradient_descent(ORDERS, rate, steps, start=GUESS)

    def draw(figure: Figure) -> Update:
        left, first, later = figure.subplots(1, 3, width_ratios=[1.15, 1, 1])
        show_residuals = _residual_bars(left)
        first.set(xlim=(-0.4, early + 2.4), xticks=range(0, early + 1, 2), ylabel="parameter")
        first.set_title(f"The first {early} steps")
        later.set(xlim=(0, steps + 15), xticks=[early, *range(100, steps + 1, 100)])
        later.set_title(f"Steps {early} to {steps}")
        later.set_yticks([1, 2], ["best b\nand w₁", "best w₂"])
        later.yaxis.tick_right()
        for axes in (first, later):
            axes.set(ylim=(-0.5, 2.9), xlabel="step")
            for value in (1, 2):
                axes.axhline(value, **style.GUIDE)
        invitation = blank(first, "invitation", 6.5, 1.5, size=11, color=style.GREY)
        swings = blank(later, "swings", 70, 1.5, "right", 11, color=style.GREY, gap=0)
        curves, names = [], []
        for name, colour, size in zip(NAMES, COLOURS, [9, 14, 7]):  # each shows when they coincide
            ahead = moving(later, f"{name} ahead", "the steps to come", color=colour, alpha=0.3)
            names.append(tag(ahead, name, "below right" if name == "b" else "above right", 0.05))
            dot = style.NOW | {"color": colour, "markersize": size}
            parts = [
                (
                    moving(axes, f"{name} {part}", "the parameters", color=colour),
                    moving(axes, f"{name} {part} dot", "the parameters", **dot),
                )
                for axes, part in [(first, "first"), (later, "later")]
            ]
            tag(parts[0][1], name, gap=8)
            curves.append((ahead, parts))

        def update(rate: float, step: int) -> str:
            trace = run(rate)
            counts = np.arange(len(trace.path))
            so_far = counts[: step + 1]
            theta, last = trace.path[so_far[-1]], so_far[-1]
            show_residuals(theta)
            invitation.text = "press Step" if step <= 1 else ""
            swings.text = "← ever wider swings" if trace.diverged else ""
            for label, name in zip(names, NAMES):
                label.text = "" if trace.diverged else name
            # The pale guide leaves out the early steps, which the learner is asked to predict.
            guide = counts[early:]
            for (ahead, parts), values in zip(curves, trace.path.T):
                ahead.set_data(guide, values[guide])
                for (line, now), shown in zip(parts, [so_far[: early + 1], so_far[early:]]):
                    line.set_data(shown, values[shown])
                    now.set_data(shown[-1:], values[shown[-1:]])
            said = f"b = {short_text(theta[0])}, w = {vector_text(theta[1:])}"
            return f"Step {last}: {said}, J = {short_text(ORDERS(theta), 4)}.\n{trouble(trace, step=step)}"

        return update

    shown = [*range(early + 1), 15, 20, 30, 50, 75, 100, 150, 200, 300, 400, steps]
    return Live(
        draw,
        "After step 1, all four residuals are positive. Pale lines show b, w₁ and w₂ "
        "reaching their best values hundreds of steps later.",
        size=(9.5, 3.8),
        rate=notches("learning rate", [0.01, 0.02, 0.03, 0.05, 0.1, 0.12, 0.14], 0.1),
        step=playable(notches("step", shown, 1), seconds=14),
    )


def two_secants() -> Still:
    """The loss against w₁, with the secants from nudging one way and both ways."""

    def height(w1: float) -> float:
        return ORDERS([GUESS[0], w1, GUESS[2]])

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.set(xlim=(-0.25, 2.5), ylim=(-1.5, 24), xticks=range(3))
        axes.set(xlabel="apple price w₁", ylabel="loss J")
        axes.set_title("On a parabola, nudging both ways gives the tangent's slope")
        across = np.linspace(-0.2, 2.45, 60)
        axes.plot(across, [height(w1) for w1 in across], color=style.PALE, linewidth=3)
        tilt, ends = ORDERS.gradient(GUESS)[1], np.array([0.1, 1.75])
        lines: list[tuple[str, Any, Any, str, str, float]] = [
            ("tangent", ends, height(1) + tilt * (ends - 1), style.INK, "below left", 0.4),
            ("both ways", [0, 2], [height(0), height(2)], style.BLUE, "above right", 0.4),
            ("one way", [1, 2], [height(1), height(2)], style.RED, "above right", 1),
        ]
        for name, x, y, colour, side, along in lines:
            (line,) = axes.plot(x, y, color=colour, gid=name)
            slope = short_text((y[1] - y[0]) / (x[1] - x[0]))
            tag(line, f"{name}: {slope}", side, along, gap=8 if along == 1 else 4)
        axes.plot(range(3), [height(w1) for w1 in range(3)], **style.NOW)

    alt = "A parabola with its tangent at 1. The secant from 0 to 2 is parallel to the tangent."
    return Still(draw, alt, size=(7.5, 3.6))


def many_starts(distances: list[Array], paths: Sequence[Array] = ()) -> Still:
    """How far each run is from the best θ, beside a map of the weights if `paths` are given."""
    colours = [style.BLUE, style.RED, style.GREEN, style.WINE, style.GOLD]

    def draw_map(axes: Axes) -> None:
        at_best_bias = SquaredError(X, Y - BEST[0], intercept=False)
        contour_map(axes, at_best_bias, (-13, 14), (-12.5, 12.5), levels=[20, 100, 400, 1000])
        axes.set(aspect="equal", xlabel="weight w₁", ylabel="weight w₂")
        axes.set_title("The paths meet at the bottom")
        mark_best(axes, BEST[1:], "above right")
        for k, (path, colour) in enumerate(zip(paths, cycle(colours)), 1):
            weights = path[:, 1:]
            axes.plot(*weights.T, color=colour, gid=f"path {k}")
            arrowheads(axes.plot(*weights[:2].T, color=colour)[0])
            (start,) = axes.plot(*weights[0], **style.NOW)
            start.set_color(colour)
            tag(start, f"run {k}", "right" if weights[0, 1] > weights[1, 1] else "below")

    def draw(figure: Figure) -> None:
        if paths:
            left, right = figure.subplots(1, 2, width_ratios=[1.4, 1])
            draw_map(left)
        else:
            right = figure.subplots()
        for k, (distance, colour) in enumerate(zip(distances, cycle(colours)), 1):
            right.plot(distance, color=colour, gid=f"distance {k}")
        right.set(
            xlim=(-25, min(1000, len(distances[0]))), xlabel="step", ylabel="distance from θ*"
        )
        right.set_title("Every distance falls towards 0")

    return Still(draw, "Runs from scattered starts all close in on one point.", size=(9, 4.4))


def matrix_times_matrix() -> Still:
    """X̃ᵀX̃, with the row and the column that make one of its entries."""
    X1, row, column = ORDERS.X1, 1, 2

    def draw(figure: Figure) -> None:
        title = "Each entry is the dot product of a row and a column"
        axes = page(figure, title, (-0.2, 12.8), (-3.6, 2.8))
        in_row, in_column = np.arange(3)[:, None] == row, np.arange(3) == column
        Grid(X1.T, 0).draw(axes, "X̃ᵀ", np.where(in_row, style.GREEN, "white"))
        Grid(X1, 5.3).draw(axes, "X̃", np.where(in_column, style.WINE, "white"))
        Grid(X1.T @ X1, 9.6).draw(axes, "X̃ᵀX̃", np.where(in_row & in_column, style.GOLD, "white"))
        write(axes, 4.65, 0, "@", 16)
        write(axes, 8.95, 0, "=", 18)
        first, second = X1[:, row], X1[:, column]
        working = (
            f"{vector_text(first)} · {vector_text(second)} = {short_text(float(first @ second))}"
        )
        write(axes, 6.3, -3.2, working, weight="bold")

    alt = "Row 2 of X̃ᵀ and column 3 of X̃ give 28, which goes in row 2, column 3 of the product."
    return Still(draw, alt, size=(8.5, 3.6))


def broadcasting() -> Still:
    """A column of perfect predictions minus the flat targets, as numpy stretches them."""
    column, row = np.meshgrid(Y, Y, indexing="ij")

    def draw(figure: Figure) -> None:
        axes = page(figure, "numpy stretches both to a square", (-0.2, 14.6), (-2.7, 2.8))
        first = np.where(np.arange(4) == 0, style.BLUE, "white")
        Grid(column, 0).draw(axes, "the column, copied", first)
        Grid(row, 5.2).draw(axes, "the flat y, copied", first[:, None])
        diagonal = np.where(np.eye(4), style.GREEN, style.RED)
        Grid(column - row, 10.4).draw(axes, "16 differences", diagonal)
        write(axes, 4.6, 0, "−", 18)
        write(axes, 9.8, 0, "=", 18)

    alt = "A column copied four times, minus a row copied four times. Only the diagonal is zero."
    return Still(draw, alt, size=(9, 3.3))

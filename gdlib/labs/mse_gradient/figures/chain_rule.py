"""Lesson 03: the routes from a parameter to the loss."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.diagrams import Stages, page, write
from gdlib.labs.mse_gradient.figures.pieces import COLOURS, NAMES, ORDERS, RESIDUALS, Y
from gdlib.live import Live, Update, choice, moving, notches, playable, slider, style
from gdlib.live.drawing import segments
from gdlib.live.labels import blank, note, tag
from gdlib.live.marks import arrowheads
from gdlib.live.numbers import factor_text, short_text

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
    labels = [blank(axes, f"r {i}", side="above", color=style.RED, gap=3) for i in orders]

    def show(theta: Array) -> None:
        shares = ORDERS.X1 * theta
        tops = shares.cumsum(axis=1)
        for part, share, end in zip(parts, shares.T, tops.T):
            part.set_data(*segments(orders, end - share, orders, end))
        predicted = tops[:, -1]
        gaps.set_data(*segments(orders + 0.33, Y, orders + 0.33, predicted))
        for i, label, y_hat, y in zip(orders, labels, predicted, Y):
            label.move_to(i + 0.05, max(y_hat, y))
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
            blank(left, f"name {name}", 4.4, 0, "right", color=colour)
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
    rows = {"w": "price w", "r": "residual\nr = 3w − 16", "S": "square\nS = r²"}

    def values(w: float) -> Array:
        return np.array([w, 3 * w - 16, (3 * w - 16) ** 2])

    def draw(figure: Figure) -> Update:
        stages = Stages(figure.subplots(), rows, longest=16.5)

        def update(h: float) -> str:
            product = stages.show(values(6), values(6 + h))
            return f"The nudge is h = {h}. S changes {product} times as much as w."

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
        source = blank(axes, "parameter", 0.5, 1.5, size=14)
        total = blank(axes, "total", 10.1, -0.8, size=14)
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
                    f"{short_text(a)} × {factor_text(c)} = {short_text(a * c)}" if i < count else ""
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

"""Lesson 03: vectors, matrices and their products."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gdlib.labs.diagrams import Grid, page, write
from gdlib.labs.mse_gradient.figures.pieces import COLOURS, ORDERS, RESIDUALS, X, Y
from gdlib.live import Live, Still, Update, playable, slider, style
from gdlib.live.drawing import segments
from gdlib.live.labels import blank, note, tag
from gdlib.live.marks import arrowheads, moving_area
from gdlib.live.numbers import factor_text, short_text, vector_text

PRICES = np.array([5, 7])  # unlike any entry of X, so that each factor of a product can be traced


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
    answers = [blank(axes, f"answer {k}", *result.centre(k), size=14) for k in range(rows)]
    working = blank(axes, "working", sum(axes.get_xlim()) / 2, -3.15, size=14)

    def show(count: int) -> str:
        row, column = divmod(count - 1, columns)
        row_at_work.set_xy(matrix.outline(range(row, row + 1), range(columns)))
        cells = [(matrix, row, column), (vector, column, 0), (result, row, 0)]
        for box, (grid, i, j) in zip(boxes, cells):
            box.set_xy(grid.outline(range(i, i + 1), range(j, j + 1)))
        for k, answer in enumerate(answers):
            answer.text = short_text(result.values[k]) if k < count // columns else ""
        pairs = zip(matrix.values[row, : column + 1], vector.values)
        terms = " + ".join(f"{short_text(a)} × {factor_text(c)}" for a, c in pairs)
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

"""Lesson 15: the tiny network's two passes as matrices, for every sample at once."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from gdlib.labs.backpropagation.tiny_network import X1, A, G, R, U, V, W
from gdlib.labs.diagrams import Grid, page, write
from gdlib.live import Still, style
from gdlib.live.numbers import factor_text

MIDDLE_ROW = [["white"], [style.GOLD], ["white"]]
BY_NEURON = [style.BLUE, style.GREEN]


def _row_of_grids(figure: Figure, title: str, *items: Any) -> None:
    """Matrices as (name, values, tints, shape in letters), and the signs between them."""
    axes = page(figure, title, (0, 11.8), (-2.5, 2.2))
    axes.set_aspect("equal")
    widths = [
        0.8 + 0.13 * len(item) if isinstance(item, str) else item[1].size / len(item[1])
        for item in items
    ]
    left = (11.8 - sum(widths)) / 2
    for item, width in zip(items, widths):
        if isinstance(item, str):
            write(axes, left + width / 2, 0, item, 15)
        else:
            name, values, tints, letters = item
            Grid(values, left).draw(axes, name, tints)
            below = -len(values) / 2 - 0.75
            write(axes, left + width / 2, below, letters, 12, color=style.SLATE, weight="bold")
        left += width


def hidden_scores() -> Still:
    """One matrix product gives every hidden score of every sample."""
    return Still(
        lambda figure: _row_of_grids(
            figure,
            "A row for each sample, and a column for each hidden neuron",
            ("X̃", X1, MIDDLE_ROW, "(m, n + 1)"),
            "@",
            ("V", V, BY_NEURON, "(n + 1, K)"),
            "=",
            ("U", U, MIDDLE_ROW, "(m, K)"),
            "→ σ →",
            ("A", A, MIDDLE_ROW, "(m, K)"),
        ),
        "Three samples times the hidden layer's parameters give a table of scores, and the sigmoid "
        "turns it into a table of activations. The middle row is the sample worked by hand.",
        size=(9, 3.7),
    )


def hidden_slopes() -> Still:
    """The hidden neurons' slopes, for every sample at once."""
    columns = "\N{EM SPACE}".join(f"× {factor_text(weight)}" for weight in W)
    return Still(
        lambda figure: _row_of_grids(
            figure,
            "Back through the weights, and then back through the sigmoids",
            ("r", R, MIDDLE_ROW, "(m,)"),
            "→",
            (columns, np.outer(R, W), MIDDLE_ROW, "(m, K)"),
            "*",
            ("A * (1 − A)", A * (1 - A), MIDDLE_ROW, "(m, K)"),
            "=",
            ("G", G, MIDDLE_ROW, "(m, K)"),
        ),
        "Each residual times each output weight makes a table. Multiplied entry by entry by the "
        "sigmoids' slopes, it gives the table G.",
        size=(9, 3.7),
    )


def hidden_gradient() -> Still:
    """The slopes for the hidden layer's parameters."""
    return Still(
        lambda figure: _row_of_grids(
            figure,
            "Each column of G gives one hidden neuron its slopes",
            ("X̃ᵀ", X1.T, "white", "(n + 1, m)"),
            "@",
            ("G", G, BY_NEURON, "(m, K)"),
            "÷ 3  =",
            ("slopes for V", X1.T @ G / 3, BY_NEURON, "(n + 1, K)"),
        ),
        "The transposed features times G, divided by three, give a table with the shape of V.",
        size=(9, 3.7),
    )

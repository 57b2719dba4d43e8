"""Lesson 15: the forward and backward passes through a tiny network, as a graph."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Polygon

from gdlib.inputs import Array
from gdlib.labs.backpropagation.tiny_network import X1, A, B, R, U, V, W, Z
from gdlib.labs.diagrams import page
from gdlib.live import Live, Update, moving, playable, slider, style
from gdlib.live.drawing import box, segments
from gdlib.live.labels import Label, blank, note
from gdlib.live.marks import arrowheads, moving_area, still_arrow
from gdlib.live.numbers import equals_sign, factor_text, short_text
from gdlib.losses import sigmoid

PARAMETERS = {"c₁": V[0, 0], "c₂": V[0, 1], "v₁": V[1, 0], "v₂": V[1, 1]}
PARAMETERS |= {"b": B, "w₁": W[0], "w₂": W[1]}
VALUES = PARAMETERS | {"x": X1[1, 1], "u₁": U[1, 0], "u₂": U[1, 1], "a₁": A[1, 0], "a₂": A[1, 1]}
VALUES |= {"z": Z[1], "p": sigmoid(Z[1]), "C": -np.log(sigmoid(Z[1]))}
PLACES = {"x": (1.3, 0), "z": (12.9, 0), "p": (16.7, 1.25), "C": (16.7, -1.25), "b": (14.3, 3.7)}
PLACES |= {"u₁": (5, 1.25), "a₁": (9.1, 1.25)}
PLACES |= {"c₁": (3.6, 3.7), "v₁": (6.4, 3.7), "w₁": (11.5, 3.7)}
PLACES |= {"u₂": (5, -1.25), "a₂": (9.1, -1.25)}
PLACES |= {"c₂": (3.6, -3.7), "v₂": (6.4, -3.7), "w₂": (11.5, -3.7)}
HALF = np.array([1.12, 0.58])  # of a box

# Each box in the order of the forward pass, the boxes that feed it, and its working.
FORWARD = [
    ("u₁", ["c₁", "v₁", "x"], "Neuron 1's score: u₁ = c₁ + v₁x = {c₁} + {v₁} × {x} = {u₁}."),
    ("u₂", ["c₂", "v₂", "x"], "Neuron 2's score: u₂ = c₂ + v₂x = {c₂} + {v₂} × {x} = {u₂}."),
    ("a₁", ["u₁"], "Neuron 1's activation: a₁ = σ({u₁}) ≈ {a₁}."),
    ("a₂", ["u₂"], "Neuron 2's activation: a₂ = σ({u₂}) ≈ {a₂}."),
    (
        "z",
        ["b", "w₁", "a₁", "w₂", "a₂"],
        "The output's score: z = b + w₁a₁ + w₂a₂ ≈ {b} + {w₁} × {a₁} + ({w₂}) × {a₂} = {z}.",
    ),
    ("p", ["z"], "The probability of a signal: p = σ({z}) ≈ {p}."),
    ("C", ["p"], "The label is 1, so the cost is C = −ln p = −ln {p} ≈ {C}."),
]
BEFORE_FORWARD = "x", (), "We know the feature x, and the seven grey parameters."
# Each stage in the order of the backward pass: from which box, to which, its slope, and why.
BACKWARD = [
    ("C", "z", R[1], f"p − y, which is {short_text(VALUES['p'])} − 1 = {short_text(R[1])}"),
    ("z", "b", 1, "1, as for any bias"),
    ("z", "w₁", A[1, 0], "a₁, which w₁ multiplies"),
    ("z", "w₂", A[1, 1], "a₂, which w₂ multiplies"),
    ("z", "a₁", W[0], "w₁, which a₁ multiplies"),
    ("z", "a₂", W[1], "w₂, which a₂ multiplies"),
    ("a₁", "u₁", A[1, 0] * (1 - A[1, 0]), "the sigmoid's slope, a₁(1 − a₁)"),
    ("a₂", "u₂", A[1, 1] * (1 - A[1, 1]), "the sigmoid's slope, a₂(1 − a₂)"),
    ("u₁", "c₁", 1, "1, as for any bias"),
    ("u₁", "v₁", X1[1, 1], "x, which v₁ multiplies"),
    ("u₂", "c₂", 1, "1, as for any bias"),
    ("u₂", "v₂", X1[1, 1], "x, which v₂ multiplies"),
    ("u₁", "x", V[1, 0], "v₁, which x multiplies"),
    ("u₂", "x", V[1, 1], "v₂, which x multiplies"),
]


def _corners(name: str) -> list[tuple[float, float]]:
    (left, low), (right, high) = PLACES[name] - HALF, PLACES[name] + HALF
    return box(left, right, low, high)


def _arrow(source: str, target: str) -> Array:
    """The two ends of an arrow between two boxes, just clear of both."""
    start, end = np.array([PLACES[source], PLACES[target]])
    share = 1 / np.abs((end - start) / (HALF + 0.12)).max()
    return np.array([start + share * (end - start), end - share * (end - start)])


def _graph(figure: Figure, title: str) -> tuple[Axes, Polygon]:
    """A page with a box for each number, and a gold tint to lay on the box that is at work."""
    axes = page(figure, title, (0, 18), (-4.4, 4.4))
    for name in PLACES:
        tint = style.PALE if name in PARAMETERS else "white"
        axes.add_artist(Polygon(_corners(name), facecolor=(tint, 0.4), edgecolor=style.GREY))
    note(axes, 16.7, -2.3, "label y = 1")
    return axes, moving_area(axes, "at work", style.GOLD, 0.2, edgecolor=style.GOLD, linewidth=2.5)


def _with_value(name: str) -> str:
    return f"{name} = {short_text(VALUES[name])}"


def forward_pass() -> Live:
    """The tiny network works out its cost, one box at a time."""
    texts = {name: short_text(value) for name, value in VALUES.items()}

    def draw(figure: Figure) -> Update:
        axes, at_work = _graph(figure, "The forward pass: numbers flow from left to right")
        for name, sources, _ in FORWARD:
            for source in sources:
                tail, tip = _arrow(source, name)
                still_arrow(axes, tip, style.PALE, tail, 1.8)
        for name in [*PARAMETERS, "x"]:
            note(axes, *PLACES[name], _with_value(name), size=12)
        words = [blank(axes, name, *PLACES[name], size=12) for name, _, _ in FORWARD]
        lit = arrowheads(moving(axes, "arrows", color=style.GOLD, linewidth=2.4))

        def update(step: int) -> str:
            for k, (label, (name, _, _)) in enumerate(zip(words, FORWARD)):
                label.text = _with_value(name) if k < step else f"{name} = ?"
            name, sources, working = FORWARD[step - 1] if step else BEFORE_FORWARD
            at_work.set_xy(_corners(name))
            ends = np.reshape([_arrow(source, name) for source in sources], (-1, 4))
            lit.set_data(*segments(*ends.T))
            return working.format(**texts)

        return update

    return Live(
        draw,
        "A graph of boxes and arrows. The feature feeds two hidden scores, each score feeds an "
        "activation, and both feed the output's score, its probability and the cost.",
        size=(9, 4.5),
        step=playable(slider("step", 0, len(FORWARD), 0), seconds=18),
    )


def _beside(axes: Axes, source: str, target: str) -> Label:
    """A place for a stage's slope, on the outer side of its arrow."""
    x, y = _arrow(source, target).mean(axis=0)
    if target in PARAMETERS:
        side = "left" if PLACES[target][0] < PLACES[source][0] else "right"
        side = "right" if target[0] == "w" and y < 0 else side
    else:
        side = "above" if y > 0 else "below"
        if source == "C":  # a long label on a short arrow
            x, y = x - 0.3, y - 0.15
        elif source == "z":
            x += 0.2
    return blank(axes, f"{source} to {target}", x, y, side, color=style.BLUE, size=10.5, gap=7)


def _product_text(first: float, second: float) -> str:
    """A product, with = if it is exact for the rounded numbers that are shown, and ≈ if not."""
    sign = equals_sign(round(first, 2) * round(second, 2), round(first * second, 2))
    return f"{short_text(first)} × {factor_text(second)} {sign} {short_text(first * second)}"


def backward_pass(opening_step: int = 1) -> Live:
    """The slope of the cost travels back through the tiny network, one stage at a time."""
    reached = BACKWARD[opening_step - 1][1] if opening_step else "C"

    def draw(figure: Figure) -> Update:
        axes, at_work = _graph(figure, "The backward pass: slopes flow from right to left")
        totals = {}
        for name, (x, y) in PLACES.items():
            note(axes, x, y + (0 if name == "p" else 0.25), _with_value(name))
            totals[name] = blank(axes, name, x, y - 0.27, color=style.RED, size=10.5)
        for source, target in [("z", "p"), ("p", "C")]:
            axes.plot(*_arrow(source, target).T, ":", color=style.PALE)
        for source, target, _, _ in BACKWARD:
            tail, tip = _arrow(source, target)
            still_arrow(axes, tip, style.PALE, tail, 1.8)
        stages = [_beside(axes, source, target) for source, target, _, _ in BACKWARD]
        lit = arrowheads(moving(axes, "arrow", color=style.GOLD, linewidth=2.4))

        def update(step: int) -> str:
            slopes: dict[str, Any] = {"C": 1.0}
            said, latest = "We start at the cost. Its slope in itself is 1.", "C"
            lit.set_data([], [])
            for label in stages:
                label.text = ""
            for label, (source, latest, stage, why) in zip(stages, BACKWARD[:step]):
                before, carried = slopes.get(latest), slopes[source] * stage
                slopes[latest] = (before or 0) + carried
                label.text = f"× {factor_text(stage)}"
                lit.set_data(*_arrow(source, latest).T)
                working = _product_text(slopes[source], stage)
                said = f"This stage's slope is {why}.\nFrom {source} back to {latest}: {working}."
                if before is not None:
                    total = f"{short_text(before)} + {short_text(carried)}"
                    said += f" The two routes add: {total} = {short_text(slopes[latest])}."
                elif latest == "x":
                    said += " Another route is still to come."
            for name, label in totals.items():
                label.text = f"slope {short_text(slopes[name])}" if name in slopes else ""
            at_work.set_xy(_corners(latest))
            return said

        return update

    return Live(
        draw,
        "The tiny network's graph with its values filled in, and its arrows turned round. The slope "
        f"of the cost has been carried back from box to box, as far as {reached}.",
        size=(9, 4.5),
        step=playable(slider("step", 0, len(BACKWARD), opening_step), seconds=42),
    )

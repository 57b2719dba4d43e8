"""The appendix: a bowl's curvatures, and the matrix that holds them."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.appendix_maths.figures.pieces import FIRST
from gdlib.labs.diagrams import Walk
from gdlib.live import Live, Update, draggable, moving, playable, slider, style
from gdlib.live.labels import tag
from gdlib.live.maps import Span, contour_map
from gdlib.live.numbers import short_text
from gdlib.losses import SquaredError

# The bowl J = a² + ac + c², as the mean of three half squares.
BOWL = SquaredError(np.sqrt(3) * np.array([[1, 0], [0, 1], [1, 1]]), [0, 0, 0], intercept=False)
HESSIAN = BOWL.hessian([0, 0])


def _bowl_map(axes: Axes, across: Span, up: Span, levels: list[float], title: str) -> None:
    contour_map(axes, BOWL, across, up, levels=levels, title=title, xlabel="a", ylabel="c")
    axes.set_aspect("equal")
    axes.locator_params(integer=True)
    axes.plot(0, 0, **style.BEST)


def turn_the_cut() -> Live:
    """A cut through the bottom of the bowl, in any direction, and its curvature."""
    distance, near = np.linspace(-2, 2, 61), np.array([0.55, 1.7])

    def unit(angle: float) -> Array:
        return np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        _bowl_map(left, (-2.3, 2.3), (-2.3, 2.3), [0.5, 1.5, 3, 6], "The bowl from above")
        cut = moving(left, "cut", **FIRST)
        draggable(left, x="angle", at=lambda angle: tuple(unit(angle)), says="drag ↔")
        right.set(xlim=(-2, 2), ylim=(-0.2, 6.3), title="The cut from the side")
        right.set(xlabel="distance from the bottom", ylabel="height J", xticks=range(-2, 3))
        parabola = moving(right, "parabola", **FIRST)
        tangent = moving(right, "tangent", color=style.GOLD, linewidth=3)
        touch = moving(right, "touch", **style.NOW)
        slope = tag(touch, "", "above left", color=style.GOLD)

        def update(angle: float) -> str:
            curvature = unit(angle) @ HESSIAN @ unit(angle)
            cut.set_data(*np.outer(unit(angle), [-2, 2]))
            parabola.set_data(distance, curvature * distance**2 / 2)
            tangent.set_data(near, curvature * (near - 0.5))
            touch.set_data([1], [curvature / 2])
            slope.text = f"slope {short_text(curvature)}"
            return f"At {angle:.0f}°, the cut's curvature is {short_text(curvature)}."

        return update

    return Live(
        draw,
        "Left: a level blue line cuts across a map of tilted ovals. Right: from the side, that cut "
        "is a parabola, with a slope of 2 at a distance of 1 from its bottom.",
        size=(9, 4),
        angle=playable(slider("direction, in degrees", 0, 180, 0, 5), seconds=8, glide=True),
    )


def bowl_axes() -> Live:
    """A point v of the bowl, and the gradient Hv there."""

    def draw(figure: Figure) -> Update:
        axes = figure.subplots()
        title = "Where does Hv line up with v?"
        _bowl_map(axes, (-7.4, 7.4), (-5, 5), [4, 10, 20], title)
        walk = Walk(axes, HESSIAN, "a", "c")
        name = tag(walk.walk, "v", along=0.45, gap=3)

        def update(a: float, c: float) -> str:
            name.direction = np.sign([-c, a])  # beside the line
            return walk.show(np.array([a, c]))

        return update

    return Live(
        draw,
        "On a map of tilted ovals, a blue line goes from the bottom to v = (1, 0). From there a "
        "black arrow, the gradient (2, 1), points off to one side.",
        size=(7.5, 5),
        a=slider("a", -1, 1, 1, 0.1),
        c=slider("c", -1, 1, 0, 0.1),
    )

"""Figures for lesson 08."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from gdlib.data import standardise
from gdlib.inputs import Array
from gdlib.labs.examples import adelie
from gdlib.labs.learner_paths import by_gradient, compare_paths
from gdlib.live import Live, Still, Update, log_slider, moving, slider, style
from gdlib.live.drawing import chart, legend, surface, trouble
from gdlib.losses import CrossEntropy, Loss, SigmoidSquaredError, sigmoid
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.objective import losses_along

LOOKS = {"squared error": style.SQUARED_ERROR, "cross-entropy": style.CROSS_ENTROPY}


def _both(X: Any, y: Any) -> dict[str, Loss]:
    return {"squared error": SigmoidSquaredError(X, y), "cross-entropy": CrossEntropy(X, y)}


def slopes() -> Still:
    """The slope of each loss in the score, for a sample labelled 0."""
    z, y = np.linspace(-10, 10, 201), np.zeros(201)
    lines = {name: (z, loss.slope(z, y), LOOKS[name]) for name, loss in _both(z, y).items()}
    alt = "As the score grows more wrong, cross-entropy's slope rises to 1; squared error's dies."
    return chart(alt, lines, xlabel="score z (the label is 0, so right is wrong)", ylabel="slope")


def neuron_race() -> Live:
    """One neuron unlearns a confident mistake under each loss."""
    losses, steps = _both([1], [0]), 200

    def draw(figure: Figure) -> Update:
        axes, right = figure.subplots(1, 2)
        slope_curves = {
            name: moving(right, f"{name} slope", **look) for name, look in LOOKS.items()
        }
        right.set(xlim=(0, steps), ylim=(1e-5, 2), yscale="log", xlabel="step", ylabel="slope in z")
        axes.axhline(0.5, **style.GUIDE)
        curves = {name: moving(axes, name, label=name, **look) for name, look in LOOKS.items()}
        axes.set(xlim=(0, steps), ylim=(-0.03, 1.03), xlabel="step", ylabel="p (the label is 0)")
        legend(figure)

        def update(score: float, rate: float) -> str:
            caption = ""
            for name, loss in losses.items():
                trace = gradient_descent(loss, rate, steps, start=[score / 2, score / 2])
                p = sigmoid(trace.path.sum(axis=1))
                curves[name].set_data(range(len(p)), p)
                slope_curves[name].set_data(
                    range(len(p)), loss.slope(trace.path.sum(axis=1), loss.y)
                )
                if p[-1] < 0.5:
                    caption += f"Under {name}, p is below 0.5 at step {np.argmax(p < 0.5)}.\n"
                else:
                    caption += f"Under {name}, p is still {p[-1]:.4f} at step {steps}.\n"
            return caption.strip()

        return update

    return Live(
        draw,
        "Under cross-entropy the wrong prediction drops at once. Under squared error it lingers "
        "near 1 for a long time first.",
        size=(9, 3.6),
        score=slider("starting score z", -2, 10, 3.5, 0.5),
        rate=log_slider("learning rate", 0.015, 150, 0.15),
    )


def recovery(accuracies: dict[str, Array]) -> Still:
    """Accuracy along each run."""
    lines = {k: (np.arange(1, len(a)), 100 * a[1:], LOOKS[k]) for k, a in accuracies.items()}
    alt = "From a confidently wrong start, cross-entropy recovers long before squared error does."
    return chart(alt, lines, xscale="log", xlabel="step", ylabel="penguins labelled rightly (%)")


def two_minima(loss: Loss, minima: list[float]) -> Still:
    """A loss of one weight, with its minima marked."""
    w = np.linspace(-1.5, 4, 400)
    lines = {
        "squared error": (w, losses_along(loss, w[:, None]), style.SQUARED_ERROR),
        "a minimum": (minima, [loss(each) for each in minima], style.BEST),
    }
    alt = (
        "The loss has two separate dips, one just left of zero and one near 1, with a hump between."
    )
    return chart(alt, lines, xlabel="weight w", ylabel="loss J")


def surfaces() -> Live:
    """Both landscapes on the Adelie penguins, each with its path."""
    mass, male = adelie()
    losses, steps, span = _both(standardise(mass), male), 150, (-10, 10)

    def draw(figure: Figure) -> Update:
        paths, ends = {}, {}
        for place, (name, loss) in enumerate(losses.items(), start=1):
            axes: Any = figure.add_subplot(1, 2, place, projection="3d", computed_zorder=False)
            axes.plot_wireframe(*surface(loss, span, span, 21), color=style.GREY, linewidth=0.4)
            (paths[name],) = axes.plot([], [], [], animated=True, gid=name, **LOOKS[name])
            (ends[name],) = axes.plot([], [], [], animated=True, gid=f"{name} end", **style.NOW)
            axes.set(xlabel="bias b", ylabel="weight w", title=f"loss J under {name}")
            axes.set(xlim=span, ylim=span, xticks=[-8, 0, 8], yticks=[-8, 0, 8])
            axes.locator_params(axis="z", nbins=4)
            axes.view_init(elev=28, azim=35)
            axes.set_box_aspect(None, zoom=0.88)

        def update(b: float, w: float, rate: float) -> str:
            results, troubles = [], ""
            for name, loss in losses.items():
                trace = gradient_descent(loss, rate, steps, start=[b, w])
                points = np.column_stack([trace.path, losses_along(loss, trace.path)])
                points[np.abs(trace.path).max(axis=1) > span[1]] = np.nan
                paths[name].set_data_3d(*points.T)
                ends[name].set_data_3d(*points[-1:].T)
                results.append(f"{name} {((loss.predict(trace.theta) >= 0.5) == male).mean():.0%}")
                troubles += trouble(trace, name.capitalize())
                if np.isnan(points).any():
                    troubles += f"The path of {name} leaves the picture. "
            return f"Labelled rightly after {steps} steps: {', '.join(results)}.\n{troubles}"

        return update

    return Live(
        draw,
        "Squared error's surface has a high, flat plateau on which the path stalls. "
        "Cross-entropy's is one bowl, and its path runs to the bottom.",
        size=(9, 3.8),
        b=slider("starting bias b", -9, 9, 4, 0.5),
        w=slider("starting weight w", -9, 9, -8, 0.5),
        rate=log_slider("learning rate", 0.01, 1000, 1),
    )


def your_gradient(sigmoid_mse_gradient: Callable[..., Any] | None = None) -> Live:
    """Descent on the Adelie penguins with the learner's ``sigmoid_mse_gradient``."""
    mass, male = adelie()
    loss = SigmoidSquaredError(standardise(mass), male)
    rate = log_slider("learning rate", 0.1, 1000, 20)
    return compare_paths(
        by_gradient(sigmoid_mse_gradient, loss), loss, (3, -3), ((-5, 5), (-5, 6)), rate, grid=70
    )

"""Lesson 15: how a hidden layer bends the boundary."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache
from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.backpropagation.figures.pieces import (
    COMPASS,
    NEURON_COLOURS,
    RATE,
    REACH,
    STEPS,
    SUBSCRIPTS,
    Regions,
    name_labels,
    neuron_line,
    sample_map,
    train,
)
from gdlib.labs.backpropagation.networks import Network, signal_map
from gdlib.labs.classifiers import LossSoFar, where_positive
from gdlib.live import Live, Update, draggable, moving, notches, playable, slider, style
from gdlib.live.drawing import box, segments, until
from gdlib.live.labels import blank, note
from gdlib.live.marks import still_arrow
from gdlib.live.numbers import fixed_text, short_text
from gdlib.losses import sigmoid
from gdlib.solvers.trace import Trace

WEIGHT_SIZES = np.array([0, 0.5, 1, 2, 3, 5])  # from each of these upwards, a wire is thicker


def _wiring(axes: Axes) -> Callable[[Array, Array], None]:
    """Draw a network of two features and one hidden layer, and return what shows its weights."""
    axes.set(xlim=(-0.35, 2.35), ylim=(-4.9, 4.2), title="The network")
    axes.set_axis_off()
    # One line for each sign and thickness draws faster than one for each weight.
    wires = {
        (sign, k): moving(axes, f"wires {sign} {k}", color=colour, linewidth=0.5 + 0.6 * k)
        for (sign, colour), k in product(
            [(1, style.BLUE), (-1, style.RED)], range(len(WEIGHT_SIZES))
        )
    }
    circle: style.Style = {"ls": "", "marker": "o", "mfc": "white", "mew": 1.6, "zorder": 3}
    hidden = moving(axes, "hidden", ms=17, color=style.INK, **circle)
    moving(axes, "output", ms=24, color=style.INK, **circle).set_data([2], [0])
    square = circle | {"marker": "s", "ms": 22, "color": style.GREY}
    moving(axes, "features", **square).set_data([0, 0], [1.2, -1.2])
    for x, y, text in [(0, 1.2, "x₁"), (0, -1.2, "x₂"), (2, 0, "p")]:
        blank(axes, text, x, y).text = text
    for x, text in enumerate(["features", "hidden", "output"]):
        note(axes, x, -4.6, text, size=10)

    def show(V: Array, w: Array) -> None:
        heights = (len(w) - 1) / 2 - np.arange(len(w))
        hidden.set_data(np.ones(len(w)), heights)
        ends = np.array(
            [(0, y, 1, height) for y in (1.2, -1.2) for height in heights]
            + [(1, height, 2, 0) for height in heights]
        )
        weights = np.concatenate([V.ravel(), w])
        sizes = np.searchsorted(WEIGHT_SIZES, np.abs(weights)) - 1
        for (sign, k), wire in wires.items():
            wire.set_data(*segments(*ends[(np.sign(weights) == sign) & (sizes == k)].T))

    return show


def bending_boundary() -> Live:
    """A network with one hidden layer learns where a phone gets a signal."""
    X, y = signal_map()

    @cache
    def run(neurons: int, rate: float) -> tuple[Network, Trace]:
        network = Network(X, y, [neurons])
        return network, train(network, rate)

    def draw(figure: Figure) -> Update:
        panels = figure.subplot_mosaic("mw;ml", width_ratios=[1.45, 1], height_ratios=[1.5, 1])
        wiring = _wiring(panels["w"])
        sample_map(panels["m"], X, y, 1.2, title="Can it surround the signal?", **COMPASS)
        name_labels(panels["m"], "no signal", "signal")
        regions, losses = Regions(panels["m"], "network"), LossSoFar(panels["l"], STEPS)
        panels["l"].set(yscale="log", ylim=(6e-4, 20), yticks=[0.001, 0.01, 0.1, 1, 10])
        panels["l"].set_title("The loss (log scale)")
        panels["l"].minorticks_off()

        def update(neurons: int, rate: float, step: float) -> str:
            network, trace = run(neurons, rate)
            theta, now = until(trace.path, step)[-1], math.ceil(step)
            hidden, output = network.layers(theta)
            wiring(hidden[1:], output[1:, 0])
            regions.show_network(network, theta)
            has_settled = trace.losses[now] < 0.1  # early leaps then need no warning
            return (
                f"{losses.show(trace, step)}, with {network.right(theta)} of the {len(y)} places "
                f"labelled rightly. The network has {network.size} parameters.\n"
                f"{'' if has_settled else losses.warning(trace, now)}"
            )

        return update

    return Live(
        draw,
        "A map on which places with a signal are surrounded by places with none, beside a "
        "network's wiring and its loss. The network has only begun to train.",
        size=(9, 5.4),
        neurons=slider("hidden neurons", 1, 8, 6),
        rate=notches("learning rate", [0.3, 1, 3, 10, 30], RATE),
        step=playable(slider("step", 0, STEPS, 21, 3), seconds=18, glide=True),
    )


def two_sigmoids() -> Live:
    """Two hidden neurons and an output neuron, set by hand, along a road."""
    x, places = np.linspace(0, 10, 121), np.arange(0.5, 10)
    labels = 1.0 * (np.abs(places - 5) < 2)

    def forward(x: Array, first: float, second: float, w2: float) -> tuple[Array, Array]:
        a = sigmoid(2 * (x - np.array([[first], [second]])))
        return a, -3 + np.array([6, w2]) @ a

    def draw(figure: Figure) -> Update:
        top, middle, bottom = figure.subplots(3, sharex=True, height_ratios=[1, 1.25, 1])
        top.set(xlim=(0, 10), ylim=(-0.15, 1.15), ylabel="activation", yticks=[0, 0.5, 1])
        top.set_title("Each hidden neuron switches on at its own place")
        middle.set(ylim=(-7.5, 7.5), ylabel="score z", yticks=[-6, -3, 0, 3, 6])
        middle.set_title("The output neuron weights them and adds: z = −3 + 6a₁ + w₂a₂")
        bottom.set(ylim=(-0.2, 1.2), ylabel="p", yticks=[0, 0.5, 1], xticks=range(11))
        bottom.set(xlabel="x (km along the road)", title="Its sigmoid makes a probability")
        middle.axhline(0, **style.GUIDE)
        bottom.axhline(0.5, **style.GUIDE)
        for label, look in enumerate([style.LABEL_0, style.LABEL_1]):
            bottom.plot(
                places[labels == label], labels[labels == label], **look | {"markersize": 7}
            )
        note(bottom, 5, 0.78, "signal", color=style.WINE, weight="bold")
        note(bottom, 9, 0.24, "no signal", color=style.GOLD, weight="bold")
        curves = [
            moving(top, f"a{k}", color=colour, linewidth=2.6)
            for k, colour in zip(SUBSCRIPTS, NEURON_COLOURS[:2])
        ]
        names = [blank(top, f"name {k}", side="left", color=NEURON_COLOURS[k]) for k in (0, 1)]
        score, p = (
            moving(axes, name, called, color=style.INK, linewidth=2.6)
            for axes, name, called in [(middle, "z", "the score"), (bottom, "p", "")]
        )
        draggable(top, x="first", at=lambda first: (first, 0.5), says="drag ↔", side="right")
        draggable(top, x="second", at=lambda second: (second, 0.5), says="drag ↔", side="right")
        draggable(middle, y="w2", at=lambda w2: (9.8, 3 + w2), says="drag ↕", side="above left")

        def update(first: float, second: float, w2: float) -> str:
            a, z = forward(x, first, second, w2)
            for curve, name, heights, place in zip(curves, names, a, [first, second]):
                curve.set_data(x, heights)
                name.move_to(place + 0.45, 0.85)
                name.text = str(curve.get_gid())
            score.set_data(x, z)
            p.set_data(x, sigmoid(z))
            right = ((forward(places, first, second, w2)[1] >= 0) == labels).sum()
            return (
                f"The neurons switch on at {short_text(first)} km and {short_text(second)} km, and "
                f"w₂ = {short_text(w2)}. That labels {right} of the 10 places rightly."
            )

        return update

    return Live(
        draw,
        "Two sigmoids along a road, the score that is made from them, and its probability beside "
        "ten samples. The probability rises once, and does not fit the samples.",
        size=(9, 5.4),
        first=slider("neuron 1 switches on at", 0.5, 7.5, 1.5, 0.25),
        second=slider("neuron 2 switches on at", 0.5, 7.5, 6, 0.25),
        w2=slider("weight w₂", -9, 3, 0, 0.5),
    )


def hidden_lines() -> Live:
    """Inside a trained network: each hidden neuron's line, and the verdict at one place."""
    X, y = signal_map()
    network = Network(X, y, [3])
    theta = train(network).theta
    V, output = network.layers(theta)
    b, *w = output[:, 0]

    def draw(figure: Figure) -> Update:
        panels = figure.subplot_mosaic("0m;1m;2m", width_ratios=[1, 1.12])
        whole, square = panels["m"], box(-REACH, REACH, -REACH, REACH)
        sample_map(whole, X, y, title="The output neuron combines them", **COMPASS)
        Regions(whole, "network").show_network(network, theta)
        dots, values, parts = [], [], []
        for k, colour in enumerate(NEURON_COLOURS):
            axes = panels[str(k)]
            sample_map(axes, X, y, 0.5)
            axes.set_xlim(-1.02 * REACH, 5 * REACH)  # room for words beside the small map
            axes.set_axis_off()
            axes.set_title(
                f"Hidden neuron {k + 1}, with w{SUBSCRIPTS[k]} = {fixed_text(w[k], 1)}",
                color=colour,
            )
            axes.fill(*np.transpose(square), fill=False, edgecolor=style.GREY, clip_on=False)
            axes.fill(
                *np.transpose(where_positive(square, V[:, k][None])), color=colour, alpha=0.25
            )
            for panel in (axes, whole):
                panel.plot(*neuron_line(V[:, k]), color=colour, linewidth=1.8)
            still_arrow(axes, (14, 0), colour, (4, 0), 1.8)
            dots.append(moving(axes, f"place {k}", **style.NOW))
            values.append(blank(axes, f"a {k}", 9, 0, "above", color=colour, size=12))
            parts.append(blank(axes, f"part {k}", 9, 0, "below", color=colour, weight="normal"))
        draggable(whole, x="east", y="north", side="above")

        def update(east: float, north: float) -> str:
            (_, (a,)), (z,) = network.forward(theta, np.array([[east, north]]))
            for k, (dot, value, part) in enumerate(zip(dots, values, parts)):
                dot.set_data([east], [north])
                value.text = f"a{SUBSCRIPTS[k]} = {a[k]:.2f}"
                part.text = f"adds {fixed_text(w[k] * a[k])} to z"
            return (
                f"At the ring, the bias of {fixed_text(b)} and these three parts add up to about "
                f"z = {fixed_text(z)}, so p = {sigmoid(z):.2f}."
            )

        return update

    return Live(
        draw,
        "Three hidden neurons each shade one side of a straight line. On the full map, the three "
        "lines make a triangle round the signal, and the boundary follows it with rounded corners.",
        size=(9, 4.9),
        east=slider("km east", -2.8, 2.8, 0, 0.1),
        north=slider("km north", -2.8, 2.8, 0, 0.1),
    )

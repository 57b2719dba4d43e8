"""Lesson 15: training with the learner's gradient, from several starts, and on penguins."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from gdlib.inputs import Array, Rows
from gdlib.labs.backpropagation.figures.pieces import (
    NEURON_COLOURS,
    RATE,
    STEPS,
    Regions,
    name_labels,
    neuron_line,
    sample_map,
    step_slider,
    train,
)
from gdlib.labs.backpropagation.networks import Network, four_fields, signal_map
from gdlib.labs.learner_paths import TheirFunction, Unusable
from gdlib.live import Live, Still, Update, moving, style
from gdlib.live.figure import ALERT
from gdlib.live.labels import note, tag
from gdlib.losses import sigmoid
from gdlib.solvers.descent import gradient_descent

HUGE = 1e6  # a run is stopped if a slope passes this


def _their_slopes(function: Callable[..., Any], network: Network, theta: Array) -> Array:
    """What the learner's function gives for the hidden layer."""
    V, output = network.layers(theta)
    (X, A), z = network.forward(theta, network.X)
    X1 = np.column_stack([np.ones(len(X)), X])
    slopes = TheirFunction(function).numbers(X1, A, sigmoid(z), output[1:, 0], network.y)
    if slopes is None or slopes.shape != V.shape:
        got = "no numbers" if slopes is None else f"shape {slopes.shape}"
        raise Unusable(f"Your function must return the shape of V, {V.shape}, but it gave {got}.")
    return slopes


def _their_path(
    function: Callable[..., Any] | None, network: Network, start: Array
) -> tuple[list[Array], str]:
    """Descent with the learner's slopes for V, or with none, and what stopped it, if anything did."""
    path = [start]
    try:
        for _ in range(STEPS):
            gradient = network.gradient(path[-1])
            theirs = _their_slopes(function, network, path[-1]) if function else 0
            network.layers(gradient)[0][:] = theirs
            if not np.abs(gradient).max() < HUGE:
                raise Unusable(f"Your slopes were huge, or not numbers, at step {len(path)}.")
            path.append(path[-1] - RATE * gradient)
    except Unusable as error:
        return path, str(error).partition("\n")[0]
    return path, ""


def your_network(hidden_layer_gradient: Callable[..., Any] | None = None) -> Live:
    """A network trained with the learner's ``hidden_layer_gradient``, beside the true one."""
    X, y = four_fields()
    network = Network(X, y, [4])
    # The biases are random too. With zeros, a layer that never moves would have no chance,
    # because all its lines would pass through the middle of the four clouds.
    start = np.random.default_rng(0).normal(size=network.size)
    true = gradient_descent(network, RATE, STEPS, start=start).path
    theirs, problem = _their_path(hidden_layer_gradient, network, start)
    other = "With your slopes for V" if hidden_layer_gradient else "If V never moves"

    def draw(figure: Figure) -> Update:
        regions = []
        titles = {"true": "With the true slopes for V", "your": other}
        for axes, (name, title) in zip(figure.subplots(1, 2), titles.items()):
            sample_map(axes, X, y, title=title, xlabel="x₁", ylabel="x₂")
            name_labels(axes, "label 0", "label 1")
            regions.append(Regions(axes, name))

        def update(step: float) -> str:
            step = round(step)
            thetas = true[step], theirs[min(step, len(theirs) - 1)]
            for region, theta in zip(regions, thetas):
                region.show_network(network, theta)
            if problem:
                return f"{ALERT} {problem}"
            left, right = (
                f"{network.right(theta)} of {len(y)} right, and loss {network(theta):,.2f}"
                for theta in thetas
            )
            if not hidden_layer_gradient:
                verdict = "Answer the exercise above, then run this figure's cell again."
            elif np.allclose(theirs[: step + 1], true[: step + 1], atol=1e-4):
                verdict = "The two runs agree." if step else "Both runs start here."
            else:
                verdict = "Your run has left the true one. The exercise's check may say why."
            return f"Step {step}. First map: {left}. Second map: {right}.\n{verdict}"

        return update

    return Live(
        draw,
        "Two maps of four clouds of samples, in which opposite clouds share a label. A network "
        "trains on each: one with the true gradient, and one with yours.",
        size=(9, 4),
        step=step_slider(STEPS),
    )


def equal_start() -> Live:
    """Three hidden neurons train from zeros, and from random weights."""
    X, y = signal_map()
    network, steps = Network(X, y, [3]), 1000
    starts = {"zeros": np.zeros(network.size), "random weights": network.random_start(6)}
    paths = {k: gradient_descent(network, RATE, steps, start=at).path for k, at in starts.items()}
    # Each leaves gaps for those beneath, so that all three show when they lie on one another.
    looks: list[style.Style] = [
        {"color": colour, "linestyle": dashes, "linewidth": 2.6, "zorder": 5}
        for colour, dashes in zip(NEURON_COLOURS, ["-", (0, (4, 2)), (0, (2, 4))])
    ]

    def draw(figure: Figure) -> Update:
        regions, lines, weights, ends = {}, {}, {}, {}
        for (top, bottom), name in zip(figure.subplots(2, 2, height_ratios=[2.2, 1]).T, paths):
            sample_map(top, X, y, title=f"From {name}", xticks=[], yticks=[])
            bottom.set(xlim=(-30, 1.35 * steps), ylim=(-8, 8), xticks=range(0, steps + 1, 500))
            bottom.set(xlabel="step", title="Each hidden neuron's weight for x₂")
            regions[name] = Regions(top, name, 60)
            lines[name] = [moving(top, f"{name} line {k}", **x) for k, x in enumerate(looks)]
            weights[name] = [moving(bottom, f"{name} weight {k}", **x) for k, x in enumerate(looks)]
            ends[name] = moving(bottom, f"{name} now", **style.NOW | {"markersize": 6, "zorder": 6})
            for k, side in enumerate(["above right", "right", "below right"]):
                tag(weights[name][k], f"neuron {k + 1}", side, size=10)

        def update(step: float) -> str:
            step, said = round(step), []
            for name, path in paths.items():
                regions[name].show_network(network, path[step])
                shown = np.r_[0:step:10, step]
                V = path[shown, :9].reshape(-1, 3, 3)
                for k, (line, weight) in enumerate(zip(lines[name], weights[name])):
                    line.set_data(*neuron_line(V[-1, :, k]))
                    weight.set_data(shown, V[:, 2, k])
                ends[name].set_data([step] * 3, V[-1, 2])
                said.append(f"From {name}: {network.right(path[step])} of {len(y)} right.")
            return f"Step {step:,}. {' '.join(said)}"

        return update

    return Live(
        draw,
        "Two networks of three hidden neurons, early in training. The one that started from random "
        "weights has surrounded the signal. The weights that started from zero have hardly moved.",
        size=(9, 5.9),
        step=step_slider(200, steps),
    )


def four_seeds() -> Still:
    """Where training ends from four random starts, with few hidden neurons and with many."""
    X, y = four_fields()

    def draw(figure: Figure) -> None:
        for row, neurons in zip(figure.subplots(2, 4), [2, 8]):
            network = Network(X, y, [neurons])
            row[0].set_ylabel(f"{neurons} hidden neurons", weight="bold")
            for seed, axes in enumerate(row):
                theta = train(network, seed=seed).theta
                sample_map(axes, X, y, 0.65, xticks=[], yticks=[])
                axes.set_title(f"Seed {seed}: {network.right(theta)} right", size=11)
                axes.set_xlabel(f"loss {network(theta):.2f}")
                Regions(axes, f"{neurons} {seed}").show_network(network, theta)
                if neurons == 2:  # eight lines would hide the boundary
                    for neuron in network.layers(theta)[0].T:
                        axes.plot(*neuron_line(neuron), color=style.BLUE, lw=7, alpha=0.4)

    return Still(
        draw,
        "Eight trained networks on the four clouds. With two hidden neurons, seeds 0 and 2 find "
        "the same strip and get all 80 samples right, seed 3 gets 77, and seed 1 only 54. "
        "With eight, every seed labels all 80 samples rightly.",
        size=(9, 5.2),
    )


def penguin_boundaries(X: Array, labels: Array, test: Rows, line: Array, theta: Array) -> Still:
    """Logistic regression's `line`, one hidden neuron, and the network `theta`, among the penguins.

    The network of one hidden neuron is trained here, on the rows that are not in `test`.
    """
    neurons = (len(theta) - 1) // 4
    small = Network(np.delete(X, test, axis=0), np.delete(labels, test), [1])
    trained = gradient_descent(small, 2, 2000, start=small.random_start(0)).theta
    models = [
        ("Logistic regression", [], line),
        ("One hidden neuron", [1], trained),
        (f"Our network, with {neurons}", [neurons], theta),
    ]

    def draw(figure: Figure) -> None:
        panels = figure.subplots(1, 3, sharey=True)
        for axes, (name, widths, parameters) in zip(panels, models):
            held_out = Network(X[test], labels[test], widths)
            title = f"{name}:\n{held_out.right(parameters)} held-out birds right"
            sample_map(axes, X, labels, 0.6, title=title, xlabel="bill length (standardised)")
            Regions(axes, name, 200).show_network(held_out, parameters)
        panels[0].set_ylabel("flipper length (standardised)")
        name_labels(panels[0], "females", "males")
        for species, x, y in [("Adelie", -1.6, -2.5), ("Chinstrap", 1.7, -2), ("Gentoo", 2.2, 0.9)]:
            note(panels[0], x, y, species, size=10)

    return Still(
        draw,
        "Three maps of the penguins, which lie in three clusters. Logistic regression's straight "
        "boundary passes between the clusters. One hidden neuron's straight boundary cuts through "
        "two of them. Our network's boundary bends so as to cut through all three.",
        size=(9, 3.8),
    )

"""Lesson 15: what happens to the slopes, and to training, in a network of many layers."""

from __future__ import annotations

from itertools import product

import numpy as np
from matplotlib.figure import Figure

from gdlib.labs.backpropagation.figures.pieces import STEPS, Regions, sample_map, step_slider, train
from gdlib.labs.backpropagation.networks import ACTIVATIONS, RELU, SIGMOID, Network, signal_map
from gdlib.labs.diagrams import page
from gdlib.live import Live, Still, Update, moving, notches, slider, style
from gdlib.live.drawing import segments
from gdlib.live.labels import blank, note, tag
from gdlib.live.marks import arrowheads, still_arrow
from gdlib.live.numbers import decimal_text, factor_text, power_text, short_text

WIDTH, DEEPEST = 18, 10
COLOURS = {SIGMOID: style.INDIGO, RELU: style.GREEN}
TITLES = {SIGMOID: "Sigmoid", RELU: "ReLU"}
# The activation, the spread of the starting weights, and the rate that suits them best.
RACERS = [(SIGMOID, 0.33, 0.3), (SIGMOID, 2, 0.3), (RELU, 0.33, 0.3), (RELU, 1, 0.001)]
RACE_COLOURS = (COLOURS[SIGMOID], style.GREY, COLOURS[RELU], style.RED)
RACE_SEED = 2  # on this seed no network learns sooner than it usually does


def _size_text(size: float) -> str:
    is_ordinary = 1e-4 <= size < 1e6
    return short_text(float(decimal_text(size, 2)), 5) if is_ordinary else power_text(size, 2)


def between_layers() -> Still:
    """One hidden neuron gathers its slope from every neuron of the next layer."""
    weights, slopes, a = np.array([2, -1, 1, -3]), np.array([0.3, 0.4, 0.5, 0.1]), 0.8
    earlier, later, total = [1.2, 0, -1.2], [1.8, 0.6, -0.6, -1.8], weights @ slopes

    def draw(figure: Figure) -> None:
        title = "A hidden neuron gets a route back from every neuron of the next layer"
        axes = page(figure, title, (-3.3, 5.6), (-2.8, 2.3))
        for left, right in product(earlier[::2], later):
            axes.plot([0, 4], [left, right], color=style.PALE, linewidth=0.6)
        for x, heights, name in [(0, earlier, "earlier layer"), (4, later, "later layer")]:
            axes.plot([x] * len(heights), heights, "o", ms=27, mfc="white", mec=style.INK, mew=1.6)
            note(axes, x, -2.55, name)
        axes.plot(0, 0, "o", ms=27, color=style.GOLD, alpha=0.4)
        red: style.Style = {"color": style.RED, "weight": "bold"}
        blue = red | {"color": style.BLUE}
        for y, weight, slope in zip(later, weights, slopes):
            still_arrow(axes, (0.4, 0.1 * y), style.GOLD, (3.72, 0.93 * y), 2.2)
            side = "above" if y > 0 else "below"
            note(axes, 2.9, 0.725 * y, f"× {factor_text(weight)}", side, gap=5, **blue)
            note(axes, 4.25, y, f"g = {short_text(slope)}", "right", **red)
        note(axes, -0.3, 0.45, f"the routes add up to {short_text(total)}", "left", **red)
        note(axes, -0.3, 0, f"× {short_text(a * (1 - a))} for its sigmoid", "left", **blue)
        note(axes, -0.3, -0.45, f"g = {short_text(total * a * (1 - a), 3)}", "left", **red)

    return Still(
        draw,
        "A layer of three neurons, each wired to all four neurons of the next layer. Four arrows "
        "lead back to one of the three, each with a weight to multiply by.",
        size=(9, 3.7),
    )


def sigmoid_chain() -> Still:
    """The slope at each neuron of a chain, with weights of 1 and every sigmoid at its steepest."""
    names = ["layer 1", "layer 2", "layer 3", "layer 4", "output"]
    slopes = 0.64 / 4.0 ** np.arange(len(names))[::-1]

    def draw(figure: Figure) -> None:
        title = "At best, a quarter of the slope gets through each sigmoid"
        axes = page(figure, title, (-0.4, 4.4), (-0.45, 0.78))
        axes.bar(range(len(names)), slopes, 0.3, color=style.RED)
        axes.axhline(0, color=style.PALE, linewidth=0.8, zorder=0)
        for x, (name, slope) in enumerate(zip(names, slopes)):
            note(axes, x, slope, decimal_text(slope), "above", color=style.RED, weight="bold")
            axes.plot(x, -0.19, "o", ms=27, mfc="white", mec=style.INK, mew=1.6)
            note(axes, x, -0.19, "σ", size=13)
            note(axes, x, -0.39, name)
            if x:
                still_arrow(axes, (x - 0.84, -0.19), style.GREY, (x - 0.16, -0.19), 1.8)
                note(axes, x - 0.5, -0.19, "× 1 × 0.25", "above", color=style.BLUE, weight="bold")

    return Still(
        draw,
        "Five neurons in a chain, with a bar for the slope at each. Going back from the output, "
        "each bar is a quarter as tall as the last, and the fifth can hardly be seen.",
        size=(9, 3),
    )


def slope_by_layer(with_relu: bool = False) -> Live:
    """The typical slope in each hidden layer's scores, before any training."""
    X, y = signal_map()
    names = [SIGMOID, RELU] if with_relu else [SIGMOID]
    spreads = [0.1, 0.2, 0.33, 0.5, 1, 2] if with_relu else [0.33, 0.5, 1, 2, 4]

    def draw(figure: Figure) -> Update:
        axes = figure.subplots()
        axes.set(xlim=(0.2, DEEPEST + 0.5), xticks=range(1, DEEPEST + 1))
        # Heights are powers of ten, since a log axis this long would mix several notations.
        powers = range(-8, 5, 2)
        axes.set_yticks(powers, [power_text(10.0**power) if power else "1" for power in powers])
        low, high = axes.set_ylim((-8, 5) if with_relu else (-7, 1))
        axes.set(xlabel="hidden layer (layer 1 is next to the features)")
        axes.set(ylabel="typical size of g (log scale)")
        axes.set_title("How much slope reaches each layer?")
        axes.grid(axis="y", color=style.PALE, linewidth=0.6)
        lines, dots, ends = {}, {}, {}
        for name in names:
            look: style.Style = {"color": COLOURS[name], "linewidth": 1.8}
            lines[name] = arrowheads(moving(axes, f"{name} arrows", **look))
            dots[name] = moving(axes, name, f"{name}'s slopes", **style.NOW | look)
            side = "above" if name == RELU else "below"
            tag(dots[name], name, side, gap=9)
            ends[name] = blank(axes, f"{name} first", side=side, color=COLOURS[name], gap=9)

        def update(depth: int, spread: float) -> str:
            said, layers = [], np.arange(1, depth + 1)
            for name in names:
                network = Network(X, y, [WIDTH] * depth, name)
                slopes = network.backward(network.random_start(0, spread))[1][:-1]
                sizes = np.array([np.sqrt(np.mean(G**2)) for G in slopes])
                heights = np.log10(sizes)
                dots[name].set_data(layers, heights)
                # Each arrow stops short of the next dot, which would hide its head.
                tips = 0.13 * heights[1:] + 0.87 * heights[:-1]
                outside = (heights < low) | (heights > high)  # these dots mark the edge
                unseen = outside[1:] | outside[:-1]
                tails, tips = np.where(unseen, np.nan, [heights[1:], tips])
                lines[name].set_data(*segments(layers[1:], tails, layers[:-1] + 0.13, tips))
                ends[name].move_to(1, heights[0])
                first = _size_text(sizes[0])
                # At the bottom edge, the sigmoid's number would seem to belong to ReLU's dot.
                ends[name].text = first if heights[0] > low else ""
                factor = (sizes[0] / sizes[-1]) ** (1 / (depth - 1))
                said.append(
                    f"{TITLES[name]}: {_size_text(sizes[-1])} in layer {depth}, and "
                    f"{first} in layer 1. Each layer multiplies it by about {factor:.2f}."
                )
            return "\n".join(said)

        return update

    return Live(
        draw,
        f"The typical slope in each hidden layer of a {' network and a '.join(names)} "
        "network, on a logarithmic axis. Arrows show the backward pass.",
        size=(9, 4.3),
        depth=slider("hidden layers", 2, DEEPEST, DEEPEST if with_relu else 3),
        spread=notches("spread of the weights", spreads, 0.33),
    )


def two_activations() -> Still:
    """The sigmoid and ReLU, and their slopes."""
    u = np.linspace(-4, 4, 400)

    def draw(figure: Figure) -> None:
        left, right = figure.subplots(1, 2)
        for name, (activate, slope_at) in ACTIVATIONS.items():
            look: style.Style = {"color": COLOURS[name], "linewidth": 2.6}
            slopes = 1.0 * slope_at(activate(u))
            slopes[np.abs(np.diff(slopes, prepend=0)) > 0.5] = np.nan  # ReLU's slope jumps
            tag(left.plot(u, activate(u), **look)[0], name, "above left", 0.97, gap=4)
            tag(right.plot(u, slopes, **look)[0], name, "above right", 0.7)
        left.set(
            xlabel="score u", ylabel="activation a", title="ReLU never levels off on the right"
        )
        right.set(
            xlabel="score u", ylabel="slope", title="There, its slope is 1", ylim=(-0.06, 1.2)
        )
        right.set_yticks([0, 0.25, 0.5, 0.75, 1])

    return Still(
        draw,
        "ReLU is zero for negative scores and equal to the score for positive ones. Its slope is 0 "
        "and then 1. The sigmoid's slope is never above a quarter.",
        size=(9, 3.2),
    )


def deep_race() -> Live:
    """Four networks of eight hidden layers train on the signal map, each at its own best rate."""
    X, y = signal_map()
    networks = [Network(X, y, [WIDTH] * 8, name) for name, _, _ in RACERS]
    runs = [
        train(network, rate, RACE_SEED, spread)
        for network, (_, spread, rate) in zip(networks, RACERS)
    ]

    def draw(figure: Figure) -> Update:
        panels = figure.subplot_mosaic("01a;23b", width_ratios=[1, 1, 0.7])
        panels["a"].set(yscale="log", ylim=(0.008, 12), yticks=[0.01, 0.1, 1, 10])
        panels["b"].set(yscale="log", ylim=(5e-5, 3e3), yticks=[0.001, 0.1, 10, 1000])
        for key, title in zip("ab", TITLES.values()):
            panels[key].set(xlim=(-8, STEPS + 10), xlabel="step", title=f"{title} losses")
            panels[key].minorticks_off()
            panels[key].axhline(0.1, **style.GUIDE)
        regions, curves = [], []
        for k, ((name, spread, rate), colour) in enumerate(zip(RACERS, RACE_COLOURS)):
            axes, called = panels[str(k)], f"{name} {spread}"
            sample_map(axes, X, y, 0.8, xticks=[], yticks=[], xlabel=f"learning rate {rate}")
            axes.set_title(f"{TITLES[name]}, spread {spread}", color=colour)
            # A sigmoid network's boundary is smooth, so a coarser grid will do.
            regions.append(Regions(axes, called, 76 if name == RELU else 32))
            look: style.Style = {"color": colour, "marker": "o", "markevery": [-1]}
            if k == 0:  # the two sigmoid losses start together, so the one beneath is wider
                look |= {"linewidth": 4, "markersize": 11}
            losses = panels["ab"[k // 2]]
            curves.append(moving(losses, f"{called} loss", "a loss", **look))
            # The curves cross each other and the finish line, so their names keep to a corner.
            height = [7.5, 3.4, 150, 1000][k]  # in the order in which the curves end
            note(losses, STEPS, height, f"spread {spread}", "left", color=colour, weight="bold")

        def update(step: int) -> str:
            right = []
            for region, curve, network, run in zip(regions, curves, networks, runs):
                region.show_network(network, run.path[step])
                curve.set_data(np.arange(step + 1), run.losses[: step + 1])
                right.append(network.right(run.path[step]))
            return (
                "Step {}. Places right, out of 100: {} and {} with the sigmoid, "
                "{} and {} with ReLU.".format(step, *right)
            )

        return update

    return Live(
        draw,
        "Four networks of eight hidden layers, early in training, each on a map of the signal. Two "
        "use the sigmoid and two use ReLU, with small and large starting weights. Beside them are "
        "their losses so far.",
        size=(9, 6),
        step=step_slider(18, glide=False),  # four maps make too large a frame to send so often
    )

"""Lesson 11: workers that share one step, and what that saves."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.examples import four_samples, least_squares
from gdlib.labs.parallel_sgd.figures.pieces import (
    BEST,
    COLOURS,
    DOT,
    HOUSES,
    SHARD_COLOURS,
    TALKING,
    PathOnTheMap,
    Timeline,
    block,
    clock,
    draw_key,
    slowness_slider,
)
from gdlib.labs.parallel_sgd.schedules import (
    ALONE,
    SYNCHRONOUS,
    computing_times,
    in_rounds,
)
from gdlib.live import Live, Still, Update, draggable, moving, notches, slider, style
from gdlib.live.drawing import segments
from gdlib.live.labels import blank, note, tag
from gdlib.live.maps import contour_map
from gdlib.live.marks import arrowheads, still_arrow
from gdlib.live.numbers import counted, short_text, vector_text
from gdlib.solvers.descent import gradient_descent

WORK, TALK = 120, 20  # ms: one computer's gradient, and a round's messages
COUNTS = np.arange(1, 101)  # the numbers of workers on a curve of speed-ups
EXTRA = "#505050"  # grey, as talking is: anything bluish would look like computing


def synchronous_rounds() -> Live:
    """Workers share each gradient, and wait for one another."""
    end = 480
    path = gradient_descent(HOUSES, 0.2, end // TALK).path  # the same for any number of workers

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1.7, 1])
        timeline = Timeline(left, SYNCHRONOUS, "The workers share the computing", 8, end)
        levels, title = [40e3, 70e3, 120e3, 200e3], "The path of the shared θ"
        contour_map(right, HOUSES, (-50, 650), (-190, 560), BEST, 50, levels, title=title)
        on_map = PathOnTheMap(right, COLOURS[SYNCHRONOUS])
        alone = moving(right, "alone", **DOT | {"color": COLOURS[ALONE], "marker": "s"})
        tag(alone, ALONE, "below right", gap=4)

        def update(workers: int, slowness: int, now: float) -> str:
            computing = computing_times(workers, WORK / workers, slowness)
            turns = in_rounds(computing, TALK, end)
            done, done_alone = turns.made_by(now), int(now // WORK)
            timeline.show(turns, now)
            on_map.show(path[: done + 1])
            alone.set_data(*path[done_alone, :, None])
            return (
                f"With {counted(workers, 'worker')}, a round takes {short_text(computing.max(), 1)}"
                f" + {TALK} = {short_text(computing.max() + TALK, 1)} ms.\nAfter {now:.0f} ms, that "
                f"makes {counted(done, 'step')}. One computer alone has taken {done_alone}."
            )

        return update

    return Live(
        draw,
        "Four workers each have a lane, in which blocks of computing and talking take turns. After "
        "each round, the shared parameters take a step across the map, ahead of one computer's.",
        size=(9.2, 3.8),
        workers=slider("workers", 1, 8, 4),
        slowness=slowness_slider(),
        now=clock(end, 260),
    )


def shard_arrows() -> Live:
    """The steps that two shards ask for, and the step for all the data."""
    four, rate = four_samples(), 0.5
    x, ends = four.X1[:, 1], np.array([-1.4, 1.4])

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1, 1.25])
        left.set(xlim=ends, ylim=(-2, 9.5), xticks=x, xlabel="feature x", ylabel="target y")
        left.set_title("Cut the samples into two shards,")
        line = moving(left, "line", "the line", endless=True, color=style.SLATE)
        tag(line, "the line b + wx", "below", 0.25, weight="normal", gap=3)
        knife = moving(left, "cut", **style.GUIDE)
        levels = [1.5, 3.5, 6.5, 10.5]
        contour_map(right, four, (-1, 7), (-2.2, 5), None, 50, levels, aspect="equal")
        right.set(xlabel="bias b", ylabel="weight w", title="and each asks for its own step")
        right.plot(*least_squares(four), **style.BEST)
        between = moving(right, "between", "an arrow", **style.GUIDE | {"color": style.INK})
        shards, arrows = [], []
        for k, colour in enumerate(SHARD_COLOURS, 1):
            note(left, 1.4 * (2 * k - 3), 8.9, f"shard {k}", color=colour, weight="bold")
            dots = moving(left, f"samples {k}", **style.NOW | {"color": colour, "markersize": 11})
            shards.append((dots, moving(left, f"residuals {k}", "a residual", color=colour)))
            arrows.append(moving(right, f"arrow {k}", "an arrow", color=colour))
        arrows.append(moving(right, "whole", "an arrow", **style.BATCH | {"linewidth": 3}))
        names = [
            tag(arrowheads(arrow), name, gap=5)
            for arrow, name in zip(arrows, ["shard 1", "shard 2", "all four"])
        ]
        halfway = moving(right, "halfway", "an arrow", **style.NOW | {"markersize": 8, "zorder": 5})
        draggable(right, x="b", y="w", side="below left")

        def update(cut: int, b: float, w: float) -> str:
            theta, parts = np.array([b, w]), np.split(np.arange(four.m), [cut])
            line.set_data(ends, b + w * ends)
            knife.set_data([x[cut - 1 : cut + 1].mean()] * 2, [-2, 8.3])
            for (dots, residuals), rows in zip(shards, parts):
                dots.set_data(x[rows], four.y[rows])
                residuals.set_data(*segments(x[rows], four.y[rows], x[rows], b + w * x[rows]))
            gradients = np.array([four.gradient(theta, rows) for rows in [*parts, None]])
            tips = theta - rate * gradients
            for arrow, name, tip in zip(arrows, names, tips):
                arrow.set_data(*np.transpose([theta, tip]))
                name.set_visible(bool((tip != theta).any()))
                name.direction = np.round((tip - theta) / (np.abs(tip - theta).max() or 1))
            between.set_data(*tips[:2].T)
            halfway.set_data(*tips[:2].mean(axis=0)[:, None])
            first, second, whole = map(vector_text, gradients)
            return (
                f"The shards' gradients are {first} and {second}. All four samples give {whole}.\n"
                f"Each arrow is a step against a gradient, at rate {rate}."
            )

        return update

    return Live(
        draw,
        "Left: four samples, cut into two shards of two. Right: on the map of the loss, each shard "
        "has an arrow, and the arrow for all four samples ends halfway between their tips.",
        size=(9, 4.1),
        cut=slider("samples in shard 1", 1, 3, 2),
        b=slider("bias b", -0.5, 6.5, 0, 0.25),
        w=slider("weight w", -1.5, 4.5, 0, 0.25),
    )


def _speed_ups(talking: float | Array) -> Array:
    """The speed-up for each of `COUNTS`, with this much talking in a round."""
    return WORK / (WORK / COUNTS + talking)


class _RoundAndSpeedUp:
    """A round's parts as a bar, under one computer's. Below is the speed-up against the workers."""

    def __init__(self, figure: Figure, titles: tuple[str, str], after: dict[str, str]) -> None:
        """`after` names the parts that follow the computing, and gives their colours."""
        top, bottom = figure.subplots(2, 1, height_ratios=[1, 2.2])
        top.set(xlim=(0, 180), ylim=(1.6, -1.5), xlabel="time for one step (ms, made up)")
        top.set_yticks([0, 1], [ALONE, "the workers"])
        top.set_title(titles[0])
        top.tick_params("y", length=0)
        colours = {"computing": COLOURS[SYNCHRONOUS]} | after
        top.plot([0, WORK], [0, 0], **block(colours["computing"], 15))
        note(top, WORK, 0, f"{WORK} ms", "right")
        self.parts = {name: moving(top, name, **block(c, 15)) for name, c in colours.items()}
        draw_key(top, -1, WORK, {name: block(c, 9) for name, c in colours.items()})
        self.total = blank(top, "total", side="right", weight="normal")

        bottom.set(xscale="log", xlim=(0.93, 110), xticks=[1, 2, 5, 10, 20, 50, 100])
        bottom.set(xlabel="workers (logarithmic axis)", ylabel="speed-up (times)", title=titles[1])
        bottom.axhspan(0, 1, color=style.RED, alpha=0.1, linewidth=0)
        note(bottom, 50, 0.5, "slower than one computer", "left", color=style.RED, size=10)
        self.axes = bottom
        self.gain = moving(bottom, "gain", "the speed-up", **style.BATCH, marker="o", markersize=2)
        self.ceiling = moving(bottom, "ceiling", color=style.INK, linestyle="--", linewidth=1.2)
        self.words = tag(self.ceiling, "", "above", 0.15, weight="normal", gap=2)

    def show(self, workers: int, talk: int, *more: float) -> str:
        """Draw the bar, a length for each part, and the ceiling. Return the caption."""
        lengths = [WORK / workers, talk, *more]
        edges = np.cumsum([0, *lengths])
        for part, left, right in zip(self.parts.values(), edges, edges[1:]):
            part.set_data([left, right], [1, 1])
        time = round(edges[-1], 2)  # so that the caption's division can be checked as printed
        self.total.move_to(time, 1)
        self.total.text = f"{short_text(time)} ms"
        self.ceiling.set_data(COUNTS[[0, -1]], [WORK / talk] * 2)
        self.words.text = f"ceiling: {WORK} / {talk} = {WORK / talk:g}"
        terms = (f"{short_text(ms)} ms of {name}" for name, ms in zip(self.parts, lengths))
        return (
            f"With {counted(workers, 'worker')}: {' + '.join(terms)}.\n"
            f"The speed-up is {WORK} / {short_text(time)} = {short_text(WORK / time)}."
        )


def speed_up_ceiling() -> Live:
    """The speed-up as workers are added, when the talking takes a fixed time."""

    def draw(figure: Figure) -> Update:
        titles = "Only the computing is shared", "How many times faster than one computer?"
        chart = _RoundAndSpeedUp(figure, titles, {"talking": TALKING})
        chart.axes.set(ylim=(0, 14.5), yticks=[1, 3, 6, 9, 12])
        chart.axes.plot(free := np.geomspace(1, 14.5, 30), free, **style.GUIDE)
        note(chart.axes, 10, 10, "if talking were free", "left", color=style.GREY)
        draggable(
            chart.axes,
            x="workers",
            at=lambda workers, talk: (workers, _speed_ups(talk)[workers - 1]),
            side="above left",
        )

        def update(workers: int, talk: int) -> str:
            # The rest of the curve, or an early ceiling, would answer the lesson's question.
            chart.gain.set_data(COUNTS[:workers], _speed_ups(talk)[:workers])
            chart.ceiling.set_visible(workers >= 20)
            return chart.show(workers, talk)

        return update

    return Live(
        draw,
        "Top: one computer's step as a long bar, and the workers' round as a shorter bar of "
        "computing and talking. Bottom: as workers are added, the speed-up rises, as far as "
        "twelve workers.",
        size=(9, 4.8),
        workers=slider("workers", 1, len(COUNTS), 12),
        talk=notches("talking (ms)", [10, 15, 20, 30, 40], TALK),
    )


def speed_up() -> Live:
    """The speed-up peaks and falls, when each worker adds to the talking."""

    def curve(each: float) -> Array:
        return _speed_ups(TALK + each * COUNTS)

    def draw(figure: Figure) -> Update:
        titles = "Each worker adds to the talking", "Past the peak, more workers are slower"
        chart = _RoundAndSpeedUp(figure, titles, {"talking": TALKING, "extra": EXTRA})
        chart.axes.set(ylim=(0, 6.9), yticks=range(1, 7))
        draggable(
            chart.axes,
            x="workers",
            at=lambda workers, each: (workers, curve(each)[workers - 1]),
            side="above",
        )

        def update(workers: int, each: float) -> str:
            chart.gain.set_data(COUNTS, curve(each))
            return chart.show(workers, TALK, each * workers)

        return update

    return Live(
        draw,
        "Top: one computer's step as a long bar, and a round of 100 workers as a shorter bar, "
        "nearly all of it talking and extra talking. Bottom: as workers are added, the speed-up "
        "rises to a peak well below its ceiling, and then falls.",
        size=(9, 4.8),
        workers=slider("workers", 1, len(COUNTS), 100),
        each=notches("extra for each worker (ms)", [0.05, 0.1, 0.2, 0.3, 0.5, 1], 0.3),
    )


def adding_in_pairs() -> Still:
    """Eight workers add up their numbers, one message at a time and then in pairs."""
    plans = {
        "One at a time: 7 waves": [(k, k, 0) for k in range(1, 8)],
        "In pairs: 3 waves": [
            (wave, k + gap, k)
            for wave, gap in enumerate([1, 2, 4], 1)
            for k in range(0, 8, 2 * gap)
        ],
    }

    def draw(figure: Figure) -> None:
        panels = figure.subplots(1, 2, sharey=True, width_ratios=[7.9, 3.9])
        for axes, (title, messages) in zip(panels, plans.items()):
            held, waves = list(range(1, 9)), messages[-1][0]
            axes.set(
                xlim=(-0.4, waves + 0.5), ylim=(7.6, -0.7), xlabel="wave of messages", title=title
            )
            axes.set_xticks(range(waves + 1), ["start", *map(str, range(1, waves + 1))])
            axes.set_yticks(range(8), [f"worker {k}" for k in held])
            axes.hlines(range(8), 0, waves, color=style.PALE, linewidth=0.6)
            for k, number in enumerate(held):
                note(axes, 0, k, str(number))
            for wave, sender, receiver in messages:
                held[receiver] += held[sender]
                still_arrow(
                    axes, (wave - 0.2, receiver + 0.2), style.GREY, (wave - 0.8, sender), 1.5
                )
                note(axes, wave, receiver, str(held[receiver]), color=style.BLUE, weight="bold")

    return Still(
        draw,
        "Eight workers hold the numbers 1 to 8. Sending each to worker 1 takes seven waves to reach "
        "the total, 36. Adding in pairs, then pairs of pairs, takes three.",
        size=(9, 3.3),
    )

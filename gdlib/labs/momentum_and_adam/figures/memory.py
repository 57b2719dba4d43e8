"""Lesson 09: what momentum does with its memory of earlier gradients."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.examples import houses_in_hundreds, least_squares
from gdlib.labs.momentum_and_adam import races
from gdlib.labs.momentum_and_adam.figures.pieces import (
    COLOURS,
    START,
    TITLES,
    dot,
    houses_map,
    path_on,
    until_far,
)
from gdlib.labs.momentum_and_adam.races import MOMENTUM, NESTEROV, PLAIN
from gdlib.live import Live, Still, Update, draggable, moving, playable, slider, style
from gdlib.live.drawing import by_step, segments, until, valley
from gdlib.live.labels import note, tag
from gdlib.live.marks import arrowheads, still_arrow
from gdlib.live.numbers import fixed_text, short_text, vector_text


def _side_by_side(
    titles: dict[str, str], rate: float, beta: float, step: int, alt: str, height: float
) -> Live:
    """A map of the houses' valley for each rule, all with one start and one rate."""
    loss, steps = houses_in_hundreds(), 30
    best = least_squares(loss)
    hessian = loss.hessian(best)

    @lru_cache(maxsize=6)
    def run(name: str, rate: float, beta: float, b: int, w: int) -> tuple[Array, bool]:
        """The offsets from the bottom, and whether the rate is over the rule's limit."""
        bowl = races.Bowl(hessian, np.array([b, w]) - best)
        offsets = races.run(bowl, races.rule_for(name, beta), rate, steps)
        return offsets, bool(rate > races.limit(name, beta, bowl))

    def draw(figure: Figure) -> Update:
        panels, paths = figure.subplots(1, len(titles), sharey=True), {}
        for axes, (name, title) in zip(panels, titles.items()):
            houses_map(axes)
            axes.label_outer()
            axes.set_title(title, color=COLOURS[name])
            paths[name] = path_on(axes, name)
        draggable(panels[0], x="b", y="w", side="above")

        def update(rate: float, beta: float, b: int, w: int, step: float) -> str:
            said, now = [], math.ceil(step)
            for name in titles:
                offsets, is_over = run(name, rate, 0 if name == PLAIN else beta, b, w)
                paths[name](best + until_far(offsets), step)
                distance = math.hypot(*offsets[now])
                is_lost = is_over and distance > 2 * math.hypot(*offsets[0])
                said.append(f"{name} {'has exploded' if is_lost else fixed_text(distance, 0)}")
            same = " With β = 0, the paths are the same." if beta == 0 else ""
            return f"Step {now}. Distance from the star: {', '.join(said)}.{same}"

        return update

    return Live(
        draw,
        alt,
        size=(9.4, height),
        beta=slider("momentum β", 0, 0.98, beta, 0.02),
        rate=slider("learning rate", 0.02, 0.8, rate, 0.01),
        b=slider("starting bias b", -260, 880, START[0], 20),
        w=slider("starting weight w", -200, 500, START[1], 20),
        step=playable(slider("step", 0, steps, step), seconds=8, glide=True),
    )


def with_memory() -> Live:
    """Plain descent beside momentum, in the houses' valley."""
    alt = (
        "Two maps of one long valley, eight steps into a run. Plain descent zigzags from wall to "
        "wall. Momentum's zigzag is dying out, and it has gone further along the valley."
    )
    titles = {
        PLAIN: "Plain descent forgets each move",
        MOMENTUM: "Momentum repeats part of each move",
    }
    return _side_by_side(titles, 0.36, 0.6, 8, alt, 3.5)


def heavy_ball() -> Live:
    """Plain descent, momentum and Nesterov's rule in the houses' valley."""
    alt = (
        "Three maps of one valley. Momentum swings across it for longer than Nesterov's rule does."
    )
    titles = {
        PLAIN: "Plain: no memory",
        MOMENTUM: "Momentum: remembers",
        NESTEROV: "Nesterov: looks ahead",
    }
    return _side_by_side(titles, 0.2, 0.8, 15, alt, 2.7)


def fading_arrows() -> Live:
    """The velocity as a chain of gradients, each shortened by β for every step of its age."""
    steps = 30
    gradients = np.column_stack([np.ones(steps), 3 * (-1.0) ** np.arange(steps)])

    def draw(figure: Figure) -> Update:
        plane, parts = figure.subplots(1, 2, width_ratios=[1.55, 1])
        plane.set(xlim=(-0.5, 13), ylim=(-4, 4), aspect="equal")
        plane.set(xlabel="along the valley", ylabel="across the valley")
        plane.set_title("The faded gradients, head to tail")
        older = arrowheads(moving(plane, "older", color=style.GREY, linewidth=1.3))
        newest = arrowheads(moving(plane, "newest", **style.GRADIENT))
        total = arrowheads(moving(plane, "velocity", color=style.GOLD, linewidth=3.2))
        tag(newest, "newest", "right", 0.5, gap=8)
        tag(total, "sum, v", "right", gap=8)
        parts.set(xlim=(0, 1.3 * steps), ylim=(-4, 10.5), xticks=[0, 10, 20, 30], xlabel="step")
        parts.set(ylabel="part of v", title="Which part builds up?")
        parts.axhline(0, **style.GUIDE)
        along = moving(parts, "along", color=style.GOLD, linewidth=2.6, marker="o", markersize=3)
        across = moving(parts, "across", color=style.SLATE, linewidth=1, marker="o", markersize=3)
        tag(along, "along", "above right", gap=3)
        tag(across, "across", "below right", gap=3)

        def update(beta: float, step: int) -> str:
            ages = np.arange(step)[:, None] - np.arange(step)  # a row for each step so far
            fades = np.tril(beta ** np.abs(ages))
            chain = np.cumsum([(0, 0), *(fades[-1, :, None] * gradients[:step])], axis=0)
            older.set_data(*segments(*chain[:-2].T, *chain[1:-1].T))
            newest.set_data(*chain[-2:].T)
            total.set_data(*chain[[0, -1]].T)
            for line, values in zip((along, across), (fades @ gradients[:step]).T):
                line.set_data(np.arange(1, step + 1), values)
            return (
                f"Step {step}. The newest gradient is {vector_text(gradients[step - 1])}, "
                f"and the sum is v = {vector_text(chain[-1])}."
            )

        return update

    return Live(
        draw,
        "Left: three gradient arrows zigzag head to tail, the older ones shorter, and a gold arrow "
        "joins the two ends of the chain. Right: the gold arrow's two parts at each step.",
        size=(9.4, 3.8),
        beta=slider("momentum β", 0, 0.9, 0.8, 0.05),
        step=playable(slider("step", 1, steps, 3), seconds=12),
    )


def creep_land_swing() -> Live:
    """Momentum on J = θ², from θ = 10, at a small rate."""
    bowl, rate, steps = races.Bowl(np.array([[2.0]]), np.array([10.0])), 0.02, 120
    grid = np.array(np.meshgrid(rate, np.arange(50) / 50, math.inf)).reshape(3, -1)
    settles = races.steps_to_settle(bowl, MOMENTUM, grid, 600)  # for each β on the slider

    @lru_cache(maxsize=4)
    def run(beta: float) -> Array:
        return by_step(races.run(bowl, races.rule_for(MOMENTUM, beta), rate, steps)[:, 0])

    def draw(figure: Figure) -> Update:
        ground, history = figure.subplots(1, 2, width_ratios=[1, 1.9])
        theta = np.linspace(-11, 11, 89)
        valley(ground, theta, theta**2, ylim=(-8, 121), xlabel="θ", ylabel="loss J")
        ground.set_title("θ rolls down J = θ²")
        history.set(xlim=(-2, 1.3 * steps), ylim=(-11, 11), xlabel="step", ylabel="θ")
        history.set_xticks(range(0, steps + 1, 20))
        history.set_title("How does θ settle at 0?")
        history.plot([0, steps], [0, 0], **style.GUIDE)
        (plain,) = history.plot(*run(0).T, color=COLOURS[PLAIN], linewidth=1.4)
        tag(plain, "plain descent", "above right", 0.04, gap=3)  # above the highest swing
        trail = moving(ground, "trail", **dot(MOMENTUM) | {"markersize": 6, "alpha": 0.5})
        ball = moving(ground, "ball", **dot(MOMENTUM) | {"markersize": 14})
        curve = moving(history, "curve", color=COLOURS[MOMENTUM], linewidth=2.6)
        head = moving(history, "now", **dot(MOMENTUM))
        name = tag(head, MOMENTUM, gap=8)

        def update(beta: float, step: float) -> str:
            counts, thetas = until(run(beta), step).T
            curve.set_data(counts, thetas)
            head.set_data(counts[-1:], thetas[-1:])
            # The name keeps off the blue curve, and ahead of the swings that are already drawn.
            is_above = thetas[-1] > run(0)[int(step), 1]
            side = [int(thetas.min() < 0), 1 if is_above else -1]
            name.direction = np.array([1, 0] if step == steps else side)
            trail.set_data(thetas[-7:-1], thetas[-7:-1] ** 2)
            ball.set_data(thetas[-1:], thetas[-1:] ** 2)
            passed = f" It has passed the bottom, as far as {fixed_text(thetas.min(), 3)}."
            return (
                f"Step {math.ceil(step)}. θ = {fixed_text(thetas[-1])}. "
                f"This run settles at step {settles[round(50 * beta)]:.0f}."
                + (passed if thetas.min() <= -0.001 else "")
            )

        return update

    return Live(
        draw,
        "Left: a ball part of the way down a parabola. Right: θ against the step. With a little "
        "momentum, θ is falling somewhat faster than under plain descent.",
        size=(9, 3.6),
        beta=slider("momentum β", 0, 0.98, 0.3, 0.02),
        step=playable(slider("step", 0, steps, 20, 2), seconds=8, glide=True),
    )


def look_ahead() -> Still:
    """One step of each rule on J = θ², from θ = 2, with α = 0.1 and a repeated move of −3."""

    def draw(figure: Figure) -> None:
        theta, now, ahead = np.linspace(-2.6, 3, 57), 2, -1
        readings = [(MOMENTUM, now, "where it stands"), (NESTEROV, ahead, "ahead")]
        for axes, (name, at, where) in zip(figure.subplots(1, 2, sharey=True), readings):
            colour, end, around = COLOURS[name], ahead - 0.1 * 2 * at, np.array([-0.7, 0.7])
            valley(axes, theta, theta**2, ylim=(-4.3, 8), xlabel="θ", ylabel="loss J")
            axes.set(yticks=[0, 4, 8])
            axes.set_title(f"{TITLES[name]} reads the slope {where}", color=colour)
            axes.label_outer()
            axes.plot(at + around, at**2 + 2 * at * around, color=colour, linewidth=3.5)
            axes.plot(now, now**2, **style.NOW)
            note(axes, now, now**2, "here", "below right", gap=3)
            side = "above left" if at > 0 else "above right"
            note(axes, at, at**2, f"slope {short_text(2 * at)}", side, color=colour, weight="bold")
            axes.plot(
                *segments([now, ahead], [now**2, ahead**2], [now, ahead], -3.2), **style.GUIDE
            )
            carried = still_arrow(axes, (ahead, -1.9), style.GREY, (now, -1.9), 2)
            tag(carried, "the repeated move", "above", 0.45, gap=2)
            still_arrow(axes, (end, -3.2), colour, (ahead, -3.2), 1.6)
            note(axes, -0.75, -3.2, "the slope's push", "right", color=colour, weight="bold")

    return Still(
        draw,
        "On a parabola, the repeated move carries θ from 2 to −1, past the bottom. Momentum uses "
        "the slope at 2, which pushes it further. Nesterov uses the slope at −1, which pushes it back.",
        size=(9.4, 3.3),
    )

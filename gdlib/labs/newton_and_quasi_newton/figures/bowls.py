"""Lesson 10: several parameters, and the bowls that Newton's method and BFGS put in the loss's place."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np
from matplotlib.figure import Figure

from gdlib.data import load_penguins
from gdlib.inputs import Array
from gdlib.labs.examples import adelie
from gdlib.labs.newton_and_quasi_newton.figures.pieces import (
    ADELIE_LEVELS,
    AIM,
    BFGS,
    MATCHING,
    NEWTON,
    adelie_map,
)
from gdlib.labs.newton_and_quasi_newton.jumps import share_that_passes
from gdlib.live import Live, Still, Update, draggable, moving, playable, slider, style
from gdlib.live.drawing import until
from gdlib.live.labels import note, tag
from gdlib.live.maps import contour_map, moving_bands, ovals
from gdlib.live.marks import arrowheads, moving_dots, still_arrow
from gdlib.live.numbers import short_text, vector_text
from gdlib.losses import CrossEntropy, SquaredError
from gdlib.solvers.second_order import newton

TILTED_BOWL = np.array([[6.0, 4], [4, 6]])  # lesson 04's Hessian


def matching_bowl() -> Live:
    """Newton's method with a bias and a weight: the loss, beside the bowl that matches it."""
    mass, male = adelie()
    loss, steps = CrossEntropy(mass - 3, male), 6
    view = (-10, 7), (-2.5, 12)
    best, (low, high) = newton(loss).theta, np.transpose(view)

    @lru_cache(maxsize=4)
    def run(*start: float) -> tuple[Array, bool]:
        """Whole steps, as far as the first that leaves the map; and whether they run away."""
        trace = newton(loss, start, 20, damped=False)
        path = np.pad(trace.path, [(0, steps + 1), (0, 0)], "edge")[: steps + 2]
        is_off = ((path < low) | (path > high)).any(axis=1)
        shown = is_off.argmax() + 1 if is_off.any() else len(path)
        return path[:shown], not np.allclose(trace.theta, best)

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, sharex=True, sharey=True)
        adelie_map(left, loss, view, best, "The true loss")
        right.set(aspect="equal", xlabel="bias b", title="The bowl that matches it at the dot")
        moving(right, "true best", **style.BEST, zorder=7).set_data(*best[:, None])
        bands = moving_bands(right, len(ADELIE_LEVELS))
        panels = {"": left, " on the bowl": right}.items()
        rims = [moving(a, f"oval{n}", "the oval", True, **MATCHING) for n, a in panels]
        aims = [moving(a, f"aim{n}", "the diamond", **AIM) for n, a in panels]
        dots = [moving(a, f"now{n}", "the run", **style.dot(NEWTON)) for n, a in panels]
        arrows = arrowheads(moving(left, "path", "the run", **NEWTON))
        jump = arrowheads(moving(right, "step", "the run", **NEWTON))
        jump_name = tag(jump, "Newton's step", "below left", 0.2, gap=9)
        downhill = arrowheads(moving(right, "downhill", "the way down", True, **style.BATCH))
        downhill_name = tag(downhill, "steepest way", "above right", gap=3)
        draggable(left, x="b", y="w", side="below left")

        def update(b: float, w: float, step: float) -> str:
            path, runs_away = run(b, w)
            done = min(math.floor(step), len(path) - 1)
            k = min(done, len(path) - 2)  # off the map, the last bowl stays
            here, aim = path[k], path[k + 1]
            gradient, hessian = loss.gradient(here), loss.hessian(here)
            depth = (aim - here) @ hessian @ (aim - here) / 2
            rises = np.maximum(np.array(ADELIE_LEVELS) - loss(here) + depth, 0)
            for band, oval in zip(bands, ovals(hessian, rises)):
                band.set_xy(aim + oval)
            so_far = until(path, math.floor(step) + min(1.6 * (step % 1), 1))  # then a pause
            for rim, bottom, now in zip(rims, aims, dots):
                rim.set_data(*(aim + ovals(hessian, [depth])[0]).T)
                bottom.set_data(*aim[:, None])
                now.set_data(*so_far[-1:].T)
            arrows.set_data(*so_far.T)
            jump.set_data(*path[k : k + 2].T)
            is_far = math.dist(here, aim) > 0.3
            way = -gradient / np.hypot(*gradient) if is_far else np.full(2, np.nan)
            downhill.set(data=np.transpose([here, here + 2.5 * way]), visible=is_far)
            jump_name.set_visible(is_far)
            downhill_name.direction = np.where(way < -0.1, -1, 1)
            said = f"Step {done}: (b, w) = {vector_text(path[done])}, and the loss is "
            said += f"{short_text(loss(path[done]), 4)}."
            if done and loss(path[done]) > loss(path[done - 1]) + 1e-9:
                return f"{said}\nThat step raised the loss{': a runaway' if runs_away else ''}."
            if done > k:
                return said
            return f"{said}\nThe matching bowl's bottom is at {vector_text(aim)}."

        return update

    return Live(
        draw,
        "Left: a map of the loss, with a green oval through the start. Right: the bowl that matches "
        "the loss there. Newton's step goes to the oval's middle, and the steepest way down does not.",
        size=(9, 4.4),
        b=slider("starting bias b", -8, 3, 0, 0.25),
        w=slider("starting weight w", -2, 11, 0, 0.25),
        step=playable(slider("step", 0, steps, 0), seconds=10, glide=True),
    )


def who_counts() -> Live:
    """How much each penguin counts in the Hessian, as Newton's method runs."""
    penguins, steps, sizes = load_penguins(), 6, 8
    X = np.column_stack([penguins["bill_depth"], penguins["body_mass"]])
    male = penguins["sex"] == "male"
    loss = CrossEntropy(X, male)
    path, depths = newton(loss, steps=steps, damped=False).path, np.array([12.5, 22])

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1.3, 1])
        left.set(xlim=depths, ylim=(2400, 6600), xlabel="bill depth (mm)", ylabel="body mass (g)")
        left.set(title="Larger dots count for more")
        z = np.linspace(-11, 11, 111)
        right.plot(z, loss.curvature(z, z), color=style.PALE)
        right.set(xlim=(-11, 11), ylim=(-0.01, 0.27), xlabel="score z", ylabel="c = p(1 − p)")
        right.set(title="Each bird's curvature, c")
        clouds, beads = [], []
        for name, look, place in [
            ("females", style.LABEL_0, (14.2, 3200)),
            ("males", style.LABEL_1, (20, 5800)),
        ]:
            colour = look["color"]
            note(left, *place, name, color=colour, weight="bold")
            widths = 2 + 7 * np.sqrt(np.arange(sizes) / (sizes - 1))  # so that area shows c
            clouds.append(
                [
                    moving_dots(left, f"{name} {k}", color=colour, markersize=width, alpha=0.7)
                    for k, width in enumerate(widths)
                ]
            )
            beads.append(moving_dots(right, name, color=colour, markersize=6, alpha=0.7))
        boundary = moving(left, "boundary", "the boundary", True, **style.BOUNDARY)

        def update(step: float) -> str:
            theta = until(path, step)[-1]
            scores = loss.X1 @ theta
            c = loss.curvature(scores, loss.y)
            size = np.round(c / 0.25 * (sizes - 1))
            for cloud, bead, rows in zip(clouds, beads, [~male, male]):
                bead.set_data(scores[rows], c[rows])
                for k, dots in enumerate(cloud):
                    dots.set_data(*X[rows & (size == k)].T)
            masses = -(theta[0] + theta[1] * depths) / theta[2] if step else np.full(2, np.nan)
            boundary.set(data=(depths, masses), visible=step > 0)
            if not step:
                return f"Step 0. Every score is 0, so all {loss.m} birds have p = 0.5 and c = 0.25."
            large = (c > 0.1).sum()
            return f"Step {math.ceil(step)}. Of the {loss.m} birds, {large} have c above 0.1."

        return update

    return Live(
        draw,
        "Left: the penguins by bill depth and mass after two steps, drawn larger near the boundary. "
        "Right: the birds lie along the curve p(1 − p) against the score, which is highest at 0.",
        size=(9, 3.8),
        step=playable(slider("step", 0, steps, 2), seconds=7, glide=True),
    )


@lru_cache(maxsize=4)
def _bfgs_run(loss: SquaredError, steps: int, *start: float) -> tuple[Array, Array]:
    """Each θ and each guess at the Hessian, as the notebook's loop makes them."""
    path, guesses = [np.array(start)], [np.eye(2)]
    while len(path) <= steps and np.hypot(*(g := loss.gradient(path[-1]))) > 1e-6:
        s = np.linalg.solve(guesses[-1], -g)
        s = s * share_that_passes(loss, path[-1], s)
        u, v = loss.gradient(path[-1] + s) - g, guesses[-1] @ s
        path.append(path[-1] + s)
        guesses.append(guesses[-1] - np.outer(v, v) / (s @ v) + np.outer(u, u) / (s @ u))
    return np.array(path), np.array(guesses)


def learning_the_bowl() -> Live:
    """BFGS on lesson 04's tilted bowl, with its guess at the bowl's shape beside the true one."""
    rows = np.linalg.cholesky(2 * TILTED_BOWL).T  # two samples whose X̃ᵀX̃/m is that Hessian
    loss, steps = SquaredError(rows, [0, 0], intercept=False), 6

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        view = (-3.2, 3.2)
        contour_map(left, loss, view, view, [0, 0], 60, [1, 4, 10, 20, 40], aspect="equal")
        left.set(xlabel="b", ylabel="w", title="BFGS on the tilted bowl")
        arrows = arrowheads(moving(left, "path", "the run", **BFGS | {"linestyle": "-"}))
        now = moving(left, "now", "the run", **style.dot(BFGS))
        draggable(left, x="b", y="w", side="below")
        right.set(xlim=(-1.8, 1.8), ylim=(-1.8, 1.8), xticks=[-1, 0, 1], yticks=[-1, 0, 1])
        right.set(xlabel="b, from the bottom", ylabel="w, from the bottom", aspect="equal")
        right.set(title="Its guess learns the bowl's shape")
        right.plot(0, 0, **style.BEST)
        right.plot(*ovals(np.eye(2), [1])[0].T, color=style.PALE, linewidth=1.5)
        note(right, 0, -1.42, "first guess", "below", color=style.GREY, gap=3, minor=True)
        right.fill(*ovals(TILTED_BOWL, [1])[0].T, fc=style.LANDSCAPE(0.6), ec=style.SLATE, lw=1.5)
        note(right, -0.33, 0.4, "true", color=style.SLATE, weight="bold", minor=True)
        guessed = moving(right, "guess", "the guess", **BFGS | {"linestyle": "-", "linewidth": 3})
        top = moving(right, "top", color=style.GOLD, linestyle="")
        tag(top, "guess", "above")
        direction = moving(right, "direction", **style.GUIDE)
        tag(direction, "step's direction", "above right", 0.9, weight="normal")
        touches = moving(right, "touches", **style.NOW | {"markersize": 8})

        def update(b: float, w: float, step: float) -> str:
            path, guesses = _bfgs_run(loss, steps, b, w)
            step = min(step, len(path) - 1)
            k = math.ceil(step)
            # In the first half of a step the dot moves, and in the second the guess is corrected.
            moved, corrected = np.clip([2 * (step - k) + 2, 2 * (step - k) + 1], 0, 1)
            so_far, guess = until(path, k - 1 + moved), until(guesses, k - 1 + corrected)[-1]
            arrows.set_data(*so_far.T)
            now.set_data(*so_far[-1:].T)
            oval = ovals(guess, [1])[0]
            guessed.set_data(*oval.T)
            top.set_data(*oval[[oval[:, 1].argmax()]].T)
            ends = np.empty((0, 2))
            if k:
                s = path[k] - path[k - 1]
                ends = np.outer([-1, 1], s)
                direction.set_data(*(1.75 * ends / np.hypot(*s)).T)
                ends = ends * np.sqrt(2 / (s @ TILTED_BOWL @ s))
            direction.set_visible(k > 0)
            touches.set_data(*ends.T)
            guessed_rows, true_rows = (
                " and ".join(map(vector_text, H)) for H in (guesses[k], TILTED_BOWL)
            )
            return (
                f"Step {k}: (b, w) = {vector_text(path[k])}.\nThe guess has the rows "
                f"{guessed_rows}. The true Hessian has {true_rows}."
            )

        return update

    return Live(
        draw,
        "Left: the first step of a run on a tilted bowl, along b. Right: BFGS's guess has changed "
        "from a large circle to a long oval, which meets the true oval in the direction of that step.",
        size=(9, 4.2),
        b=slider("starting b", -3, 3, -2.4, 0.2),
        w=slider("starting w", -3, 3, 1.6, 0.2),
        step=playable(slider("step", 0, steps, 1), seconds=14, glide=True),
    )


def take_out_and_put_in() -> Still:
    """What BFGS's guess makes of the first step: before, halfway through and after its correction."""
    s = np.array([2, 0])
    u = TILTED_BOWL @ s
    stages = [
        ("The old guess gives v", s, f"v = {vector_text(s)}", "right", 1),
        ("Take out v: 0 is left", 0 * s, "(0, 0)", "below right", 1),
        ("Put in u: they agree", u, "they agree", "below right", 0.5),
    ]

    def draw(figure: Figure) -> None:
        panels = figure.subplots(1, 3, sharey=True)
        for axes, (title, result, name, side, along) in zip(panels, stages):
            axes.set(xlim=(-1, 14), ylim=(-2.5, 10.5), aspect="equal", title=title)
            axes.set(xticks=range(0, 13, 4), yticks=range(0, 9, 4), xlabel="change in b's slope")
            tag(still_arrow(axes, result, style.GOLD, width=4), name, side, along, gap=9)
            tag(still_arrow(axes, u, style.INK, width=1.2), f"u = {vector_text(u)}", "above left")
            axes.plot(0, 0, **style.dot(BFGS))
        panels[0].set(ylabel="change in w's slope")

    return Still(
        draw,
        "Three panels, each with a black arrow for the true change, u = (12, 8). The guess's gold "
        "arrow is first the short v = (2, 0), then shrinks to a dot, and then lies on top of u.",
        size=(9, 3),
    )

"""Figures for problem set 1."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from gdlib.data import load_houses
from gdlib.inputs import Array, design
from gdlib.labs.learner_paths import TheirFunction, Unusable
from gdlib.labs.problem_set_1.exercises import BUGS, faulty_path, price_houses
from gdlib.live import Live, Still, Update, draggable, moving, notches, slider, style
from gdlib.live.labels import beneath, note, tag
from gdlib.live.maps import contour_map, moving_bands, ovals
from gdlib.live.marks import arrowheads, watch
from gdlib.live.numbers import fixed_text, vector_text
from gdlib.losses import SquaredError
from gdlib.text import listed

# Ten invented houses. The one at `WILD` has the price that goes wrong.
AREAS = np.array([60.0, 85, 105, 130, 150, 175, 195, 220, 240, 270])
PRICES = np.array([230.0, 240, 345, 340, 450, 440, 545, 540, 600, 700])
WILD, MIDDLE = 3, 200
TYPED = np.arange(100, 3401, 60)
ENDS = np.array([40.0, 290])
HUBER: style.Style = {"color": style.BLUE, "linewidth": 2.4}
TARGET: style.Style = {"color": style.SKY, "linewidth": 5}
YOURS: style.Style = {"color": style.INK, "linewidth": 1.6}
PRICE_AXES: style.Style = {"xlabel": "area (m²)", "ylabel": "price ($1000s)", "xlim": tuple(ENDS)}
# Part C's bowl, for the two weights alone and with no penalty.
HESSIAN, PLAIN_BEST = np.array([[1, 0.9], [0.9, 1]]), np.array([3, -1])
HEIGHTS = [0.1, 0.4, 1, 2, 3.5, 5.5]
WEIGHT_AXES: style.Style = {"xlabel": "weight w₁", "ylabel": "weight w₂", "aspect": "equal"}
THRESHOLDS = [3, 10, 30, 100, 300, 1000, 3000, 10000]


def _weighted_fit(X1: Array, y: Array, trust: Array) -> Array:
    return np.linalg.solve(X1.T @ (trust[:, None] * X1), X1.T @ (trust * y))


def _recorded(price: float) -> Array:
    return np.where(np.arange(len(PRICES)) == WILD, price, PRICES)


@lru_cache(maxsize=1024)
def _best_line(price: float, k: float = np.inf) -> Array:
    """The bottom of Huber's loss: weighted fits, each trusting the last one's big misses less."""
    X1, y, trust = design(AREAS, intercept=True), _recorded(price), np.ones(len(PRICES))
    for _ in range(500):
        theta = _weighted_fit(X1, y, trust)
        misses = np.abs(X1 @ theta - y)
        before, trust = trust, 1 / np.maximum(misses / k, 1)
        if np.abs(trust - before).max() < 1e-10:
            break
    return theta


def wild_record() -> Live:
    """One price is dragged away from the rest, and two lines respond."""

    @lru_cache(maxsize=16)
    def predictions(k: float) -> Array:
        return np.array([_best_line(price, k) @ [1, MIDDLE] for price in TYPED])

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        left.plot(
            np.delete(AREAS, WILD), np.delete(PRICES, WILD), **style.HOUSE | {"markersize": 7}
        )
        left.set(ylim=(0, 3650), title="One price goes wrong", **PRICE_AXES)
        draggable(left, y="price", at=lambda price: (AREAS[WILD], price), side="above")
        right.set(xlim=(0, 3600), ylim=(450, 850), title=f"The prediction for {MIDDLE} m²")
        right.set(xlabel="wild price ($1000s)", ylabel="prediction ($1000s)")
        parts = []
        for name, look, side in [
            ("squared error", style.SQUARED_ERROR, "above left"),
            ("Huber", HUBER, "below left"),
        ]:
            line, curve = moving(left, f"{name} line", **look), moving(right, name, **look)
            tag(line, name, side, 1, gap=16)
            tag(curve, name, side, 0.9)
            parts.append((line, curve, moving(right, f"{name} now", **style.dot(look))))

        def update(price: float, k: float) -> str:
            said = []
            for (line, curve, now), threshold in zip(parts, [np.inf, k]):
                b, w = _best_line(price, threshold)
                line.set_data(ENDS, b + w * ENDS)
                curve.set_data(TYPED, predictions(threshold))
                now.set_data([price], [b + w * MIDDLE])
                said.append(fixed_text(b + w * MIDDLE, 0))
            is_same = np.allclose(_best_line(price), _best_line(price, k))
            return (
                f"The house that sold for {PRICES[WILD]:.0f} is recorded at {price:.0f}. For "
                f"{MIDDLE} m², squared error predicts {said[0]}, and Huber predicts {said[1]}."
                + (
                    "\nThe two lines are the same, so the blue one hides the red."
                    if is_same
                    else ""
                )
            )

        return update

    return Live(
        draw,
        "Ten houses, one with a wild price. The line for squared error follows that price upwards, "
        "while the line for Huber's loss stays with the other nine.",
        size=(9, 3.8),
        price=slider("wild price", int(TYPED[0]), int(TYPED[-1]), 1600, 60),
        k=notches("threshold k", [50, 100, 200, 400, 800, 1600, 3200], 100),
    )


def trust_and_the_line() -> Still:
    """The same five records, trusted equally and unequally."""
    x, y = np.array([70.0, 120, 170, 220, 260]), np.array([250.0, 330, 470, 540, 1100])

    def draw(figure: Figure) -> None:
        panels = figure.subplots(1, 2, sharey=True)
        titles = ["Equal trust: the rumour tilts the line", "Less trust in the rumour"]
        for axes, title, trust in zip(panels, titles, [np.ones(5), np.array([9, 9, 9, 9, 1])]):
            b, w = _weighted_fit(design(x, intercept=True), y, trust)
            axes.plot(ENDS, b + w * ENDS, **style.MODEL)
            axes.scatter(x, y, 30 * trust, color=style.INK, zorder=3)
            for area, price, c in zip(x[:4], y, trust):
                side = "above" if price > b + w * area else "below"
                note(axes, area, price, f"{c:.0f}", side, gap=11)
            note(axes, x[4], y[4], "a rumour: 1", "left")
            axes.set(ylim=(0, 1200), title=title, **PRICE_AXES)
            axes.label_outer()

    alt = (
        "Five records, each marked with its trust. With equal trust, one high price tilts the line. "
        "When the other four have nine times its trust, the line stays close to them."
    )
    return Still(draw, alt, size=(9, 3.3))


def huber_shape() -> Still:
    """One record's own loss, under squared error and under Huber's loss."""

    def draw(figure: Figure) -> None:
        axes, r = figure.subplots(), np.linspace(-6, 6, 121)
        axes.axvspan(-2, 2, color=style.PALE, alpha=0.35, linewidth=0)
        note(axes, 0, 15, "within the threshold")
        (square,) = axes.plot(r, r**2 / 2, **style.SQUARED_ERROR)
        (huber,) = axes.plot(r, np.where(np.abs(r) <= 2, r**2 / 2, 2 * np.abs(r) - 2), **HUBER)
        tag(square, "squared error", "left", 0.93)
        tag(huber, "Huber", "below right", 0.88)
        axes.set(xlim=(-6, 6), ylim=(0, 18.5), xlabel="residual r", ylabel="own loss")
        axes.set_title("A parabola in the middle, with straight sides")

    alt = "Huber's loss lies on the parabola between −2 and 2, and runs straight on outside them."
    return Still(draw, alt, size=(7, 3.3))


def your_huber_descent(huber_gradient: Callable[..., Any] | None = None) -> Still:
    """The lines that descent passes through, on the learner's gradient."""
    y, k = _recorded(3400), 100.0
    X1, ends = (design((x - AREAS.mean()) / AREAS.std(), intercept=True) for x in (AREAS, ENDS))
    best = design(ENDS, intercept=True) @ _best_line(3400, k)
    path, words = [np.zeros(2)], "Answer problem 4, then run this cell again to see your descent."
    if huber_gradient:
        theirs = TheirFunction(huber_gradient)
        try:
            with np.errstate(all="ignore"):
                for _ in range(60):
                    path.append(path[-1] - 0.5 * theirs.like_theta(path[-1], X1, y, k))
                arrived = np.allclose(ends @ path[-1], best, atol=0.5)
            words = f"After 60 steps, your line is {'' if arrived else 'not '}on the best line."
        except Unusable as error:
            words = str(error)

    lines = {
        step: ends @ np.clip(np.nan_to_num(path[step]), -1e9, 1e9)
        for step in (3, 6, 9, 60)
        if step < len(path)
    }
    shown = {step: line for step, line in lines.items() if line.max() > 0 and line.min() < 900}
    if len(shown) < len(lines) and len(path) > 60:
        words += f"\nOutside the picture: {listed([f'step {n}' for n in lines if n not in shown], show=str)}."

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.plot(np.delete(AREAS, WILD), np.delete(PRICES, WILD), **style.HOUSE, zorder=3)
        axes.plot(AREAS[WILD], 865, "^", color=style.INK)
        note(axes, AREAS[WILD], 865, "recorded at 3400", "right")
        (target,) = axes.plot(ENDS, best, **TARGET)
        tag(target, "best line", "above left", 0.9, color=style.BLUE)
        for step, heights in shown.items():
            look: style.Style = YOURS | {"color": style.INK if step == 60 else style.GREY}
            (line,) = axes.plot(ENDS, heights, **look)
            tag(watch(line, f"step {step}"), f"step {step}", "right", weight="normal")
        axes.set(ylim=(0, 900), title="Does your descent reach Huber's best line?", **PRICE_AXES)
        axes.set_xlim(right=320)
        beneath(figure, words.splitlines())

    alt = f"Nine houses and the best line for Huber's loss, with a tenth price far above. {words}"
    return Still(draw, alt, size=(8, 3.9))


def long_valley() -> Still:
    """Squared error for two columns that nearly agree, with no penalty."""
    X = np.sqrt(2) * np.linalg.cholesky(HESSIAN).T  # two rows that have this Hessian
    loss = SquaredError(X, X @ PLAIN_BEST, intercept=False)

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        contour_map(axes, loss, (-1.2, 5.6), (-2.4, 2.8), levels=HEIGHTS, **WEIGHT_AXES)
        axes.plot(3, -1, **style.BEST)
        note(axes, 3, -1, "best: (3, −1)", "below", gap=9)
        axes.plot(1, 1, "o", color=style.INK)
        note(axes, 1, 1, "(1, 1)", "above left")
        axes.set_title("A long valley")

    alt = (
        "A map of squared error in two weights. A long valley runs from the top left to the bottom "
        "right. Its bottom is at (3, −1), and the point (1, 1) is only 0.4 higher."
    )
    return Still(draw, alt, size=(5.2, 3.7))


def penalised_bowl() -> Live:
    """A valley of two weights, and one run on it, as a penalty grows."""
    rate, steps = 0.8, 15

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        bands = moving_bands(left, len(HEIGHTS))
        left.set(
            xlim=(-2, 4.2), ylim=(-2, 3.2), title=f"The bowl, and {steps} steps", **WEIGHT_AXES
        )
        start = moving(left, "start", **style.dot(style.BATCH))
        start.set_data([0], [0])
        tag(start, "start", "left", weight="normal")
        marked = {h: moving(left, f"height {h}", linestyle="") for h in (0.4, 2)}
        for height, spot in marked.items():
            tag(spot, str(height), "", **style.HEIGHT)
        path = arrowheads(moving(left, "path", called="the path", **style.BATCH | {"linewidth": 1}))
        star = moving(left, "best", **style.BEST, zorder=7)
        tag(star, "best", "below right", weight="normal")
        curve = moving(right, "distance", called="the distance", **style.BATCH)
        right.set(xlim=(0, steps), ylim=(0, 3.5), xticks=range(0, steps + 1, 5), xlabel="step")
        right.set(ylabel="distance from the star", title="Does the run reach the star?")

        def update(s: float) -> str:
            curved = HESSIAN + s * np.eye(2)
            best = np.linalg.solve(curved, HESSIAN @ PLAIN_BEST)
            for band, oval in zip(bands, ovals(curved, HEIGHTS)):
                band.set_xy(best + oval)
            for height, spot in marked.items():
                spot.set_data([best[0]], [best[1] + np.sqrt(2 * height / curved[1, 1])])
            run = [np.zeros(2)]
            for _ in range(steps):
                run.append(run[-1] - rate * curved @ (run[-1] - best))
            distances = np.linalg.norm(run - best, axis=1)
            path.set_data(*np.transpose(run))
            star.set_data(*best[:, None])
            curve.set_data(range(steps + 1), distances)
            growing = (
                ", and the distance is growing" if distances[-1] > 1.001 * distances[-2] else ""
            )
            return (
                f"The best weights are {vector_text(best)}. "
                f"The run ends {fixed_text(distances[-1])} from them{growing}."
            )

        return update

    return Live(
        draw,
        "A map of a long valley in two weights, with a zigzag run of descent, beside the run's "
        "distance from the bottom at each step. A slider adds a penalty.",
        size=(9, 3.9),
        s=slider("strength s", 0, 0.7, 0, 0.05),
    )


def three_runs() -> Still:
    """The loss and the weight in three runs, each with one bug, over a healthy run."""
    houses, rng = load_houses(), np.random.default_rng(0)
    area, y = houses["area"], houses["price"]
    X1 = design((area - area.mean()) / area.std(), intercept=True)
    orders = np.array([rng.permutation(len(y)) for _ in range(3)])

    def curves(faults: set[str]) -> tuple[Array, Array]:
        path = faulty_path(faults, X1, y, 0.08, orders, 32)
        return ((path @ X1.T - y) ** 2).mean(axis=1) / 2000, path[:, 1]

    def draw(figure: Figure) -> None:
        panels = figure.subplots(2, 3, sharex=True, sharey="row")
        for column, (number, bug) in zip(panels.T, BUGS.items()):
            for axes, healthy, faulty in zip(column, curves(set()), curves({bug})):
                (line,) = axes.plot(healthy, color=style.PALE, linewidth=4)
                axes.plot(faulty, **style.MINI_BATCH, gid=f"run {number}")
                for end in (34, 68):
                    axes.axvline(end, **style.GUIDE)
                if number == 1:
                    side = "above" if axes is column[1] else "below"
                    tag(line, "no bugs", side, 0.85, color=style.GREY, gap=4)
            column[0].set(title=f"Run {number}: the loss")
            column[1].set(title=f"Run {number}: the weight", xlabel="step", xticks=[0, 34, 68, 102])
        panels[0, 0].set(ylabel="loss J (thousands)", ylim=(-45, None))
        panels[1, 0].set_ylabel("weight w")

    alt = (
        "Run 1 levels off at too high a loss, and its weight stays near zero. In run 2, the loss "
        "and the weight swing up and down without settling. Run 3 falls well, but jumps back after "
        "steps 34 and 68."
    )
    return Still(draw, alt, size=(9, 4.8))


def _mean_misses(
    function: Callable[..., Any], X: Array, y: Array, X_kept: Array, y_kept: Array
) -> Array:
    """A pricing function's mean miss on the kept-back houses, at each threshold."""
    rng, theirs, misses = np.random.default_rng(0), TheirFunction(function), []
    theirs.seconds = 5  # a loop over samples is slow on so many houses
    orders = np.array([rng.permutation(len(y)) for _ in range(10)])
    for k in THRESHOLDS:
        prices = theirs.numbers(X, y, X_kept, float(k), 0.1, orders, 32)
        if prices is None or prices.shape != y_kept.shape or not (np.abs(prices) < 1e12).all():
            raise Unusable("Your function must return one ordinary number for each new house.")
        misses.append(np.abs(prices - y_kept).mean())
    return np.array(misses)


def kept_back_test(
    answer: Callable[..., Any] | None, X: Array, y: Array, X_kept: Array, y_kept: Array
) -> Still:
    """The mean miss on the kept-back houses at each threshold, for our pricing and the learner's."""
    ours, theirs = _mean_misses(price_houses, X, y, X_kept, y_kept), None
    theta = _weighted_fit(design(X, intercept=True), y, np.ones(len(y)))
    squared = np.abs(design(X_kept, intercept=True) @ theta - y_kept).mean()
    words = "Answer problem 11, then run this cell again to see your own results."
    if answer:
        try:
            theirs = _mean_misses(answer, X, y, X_kept, y_kept)
            agree = "match" if np.allclose(theirs, ours, rtol=1e-4) else "differ from"
            words = (
                f"Your results {agree} ours. Your lowest mean miss is {fixed_text(theirs.min(), 0)}, "
                f"at k = {THRESHOLDS[theirs.argmin()]}."
            )
        except Unusable as error:
            words = str(error)

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        (level,) = axes.plot([2, 15000], [squared] * 2, **style.SQUARED_ERROR)
        tag(level, f"squared error: {squared:.0f}", "above", 0.55)
        (line,) = axes.plot(THRESHOLDS, ours, **TARGET, gid="ours")
        tag(line, "Huber: ours", "above", 0.72, color=style.BLUE, gap=14)
        for k, miss in zip(THRESHOLDS, ours):
            side = "above right" if miss > squared else "below"  # away from the red line
            note(axes, k, miss, f"{miss:.0f}", side, color=style.BLUE, gap=8)
        if theirs is not None:
            (line,) = axes.plot(THRESHOLDS, theirs, marker="o", **YOURS, gid="yours")
            tag(watch(line, "your results"), "yours", "above", 0.55)
        axes.set(xscale="log", xlim=(2, 15000), ylim=(0, 1.15 * max(*ours, squared)))
        axes.set_xticks(THRESHOLDS, [f"{k:,}" for k in THRESHOLDS])
        axes.minorticks_off()
        axes.set(xlabel="threshold k ($1000s)", ylabel="mean miss ($1000s)")
        axes.set_title("How far off are we, on the houses that were kept back?")
        beneath(figure, words.splitlines())

    alt = (
        "The mean miss against Huber's threshold makes a U. Its middle is far below the miss of "
        f"squared error. {words}"
    )
    return Still(draw, alt, size=(8, 4.1))

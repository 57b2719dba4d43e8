"""Figures for problem set 3."""

from __future__ import annotations

import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.problem_set_3 import project
from gdlib.labs.problem_set_3.exercises import clip_by_length, short_reports, step_to_keep
from gdlib.labs.problem_set_3.project import Function, NotReady, Pile
from gdlib.live import Live, Still, Update, draggable, moving, notches, slider, style
from gdlib.live.drawing import by_step, valley
from gdlib.live.labels import note, tag
from gdlib.live.marks import arrowheads, still_arrow
from gdlib.live.numbers import decimal_text, fixed_text, short_text, vector_text
from gdlib.losses import softmax

ADAGRAD = {"color": style.INDIGO, "linestyle": "-"}
PLAIN: style.Style = {"color": style.SLATE, "linestyle": "-", "linewidth": 1.9}
TOP = 80  # riders: the largest miss that the project's figures show


def one_huge_slope() -> Live:
    """AdaGrad and RMSProp on a steady slope, with one larger slope at step 20."""
    steps, looks = np.arange(1, 151), {"RMSProp": style.RMSPROP, "AdaGrad": ADAGRAD}

    def moves(name: str, slopes: Array) -> Array:
        s, lengths = 0.0, []
        for g in slopes:
            s = s + g**2 if name == "AdaGrad" else 0.9 * s + 0.1 * g**2
            lengths.append(g / np.sqrt(s))
        return np.array(lengths)

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        left.set(title="The length of each move", xlabel="step", ylabel="length of the move")
        left.set(xlim=(0, 152), yscale="log", ylim=(0.0005, 6))
        left.set_yticks([0.001, 0.01, 0.1, 1])
        left.minorticks_off()
        right.set(
            title="How far each rule has come", xlabel="step", ylabel="distance from the start"
        )
        right.set(xlim=(0, 152), ylim=(0, 170))
        lines = {}
        for name, look in looks.items():
            lines[name] = moving(left, f"{name} moves", **look), moving(right, name, **look)
            for line, along in zip(lines[name], [1, 0.8]):
                tag(line, name, "above left", along)

        def update(slope: int) -> str:
            last = []
            for name, (each, total) in lines.items():
                lengths = moves(name, np.where(steps == 20, slope, 1))
                each.set_data(steps, lengths)
                total.set_data(steps, lengths.cumsum())
                last.append(f"{name} moves {decimal_text(lengths[-1], 2)}")
            return f"At step 150, {' and '.join(last)}."

        return update

    alt = "The moves of AdaGrad and RMSProp over 150 steps, and the distance that each has come."
    slope = notches("the slope at step 20", [1, 2, 5, 10, 20, 50, 100, 200, 500], 1)
    return Live(draw, alt, size=(9.4, 3.5), slope=slope)


def clipping() -> Still:
    """One gradient that is over the limit, and one that is within it."""
    long, short, limit = np.array([8.0, 6]), np.array([-2.0, 2]), 5

    def draw(figure: Figure) -> None:
        axes, angles = figure.subplots(), np.linspace(0, np.pi, 90)
        axes.fill(limit * np.cos(angles), limit * np.sin(angles), color=style.LANDSCAPE(0.35))
        note(axes, 0, 5, "the limit: a length of 5", "above", color=style.SLATE)
        clipped = clip_by_length(long, limit)
        tag(
            still_arrow(axes, long, style.GREY, width=1.6),
            f"too long: {vector_text(long)}",
            "above",
        )
        tag(
            still_arrow(axes, clipped, style.BLUE),
            f"clipped: {vector_text(clipped)}",
            "below right",
        )
        tag(still_arrow(axes, short, style.INK), "left alone", "above")
        axes.set(xlim=(-7, 11), ylim=(0, 7.5), aspect="equal", xticks=range(-6, 11, 2))
        axes.set(title="Clipping shortens an arrow, and does not turn it")
        axes.set(xlabel="slope for b", ylabel="slope for w")

    alt = "A long arrow is cut back to a circle of radius 5. A short arrow inside it is left alone."
    return Still(draw, alt, size=(7.5, 3.6))


def one_third() -> Live:
    """Newton's method on J = 3θ − ln θ, from any start."""

    def loss(theta: Array) -> Array:
        return 3 * theta - np.log(theta)

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        x = np.linspace(0.002, 0.9, 200)
        valley(left, x, loss(x), ylim=(1.9, 4.5), xlabel="θ", ylabel="loss J")
        left.set(title="The bottom is at one third", xlim=(-0.5, 0.9))
        left.axvspan(-0.5, 0, color=style.PALE, alpha=0.5, linewidth=0)
        note(left, -0.25, 4.2, "no value")
        left.plot(1 / 3, loss(np.array(1 / 3)), **style.BEST)
        jumps = arrowheads(moving(left, "jumps", called="the run", **style.NEWTON))
        draggable(left, x="start", at=lambda start: (start, float(loss(start))))
        right.set(title="Does the run get there?", xlabel="step", ylabel="θ")
        right.set(xlim=(-0.3, 8.3), ylim=(-0.5, 0.9))
        right.axhspan(-0.5, 0, color=style.PALE, alpha=0.5, linewidth=0)
        note(right, 5, -0.22, "here the loss has no value")
        tag(right.plot([0, 8], [1 / 3, 1 / 3], **style.GUIDE)[0], "1/3", "above left")
        values = moving(right, "values", marker="o", **style.NEWTON)

        def update(start: float) -> str:
            path = [start]
            while len(path) <= 8 and path[-1] > 0:
                slope, curvature = 3 - 1 / path[-1], 1 / path[-1] ** 2
                path.append(path[-1] - slope / curvature)
            values.set_data(*by_step(path).T)
            if path[-1] <= 0:
                jumps.set_data(path, loss(np.full(len(path), start)))  # level: it lands on nothing
                return f"The first step lands at {short_text(path[-1], 4)}, and the run is lost."
            jumps.set_data(path, loss(np.array(path)))
            first = ", ".join(short_text(theta, 4) for theta in path[:4])
            return f"θ goes {first}, … After 8 steps it is {fixed_text(path[-1], 6)}."

        return update

    alt = "Newton's steps in a valley with its bottom at one third, and θ after each step."
    return Live(draw, alt, size=(9.4, 3.5), start=slider("start", 0.04, 0.84, 0.2, 0.02))


def carrying_over() -> Still:
    """The total sent for the second parameter, when a worker's gradient is always (5, 2)."""
    gradients = np.tile([5.0, 2], (10, 1))

    def draw(figure: Figure) -> None:
        axes, waits = figure.subplots(), short_reports(gradients)
        for name, reports, colour, side, along in [
            ("whole gradients", gradients, style.BLUE, "above left", 0.75),
            ("one entry, and the rest waits", waits, style.GOLD, "below right", 0.42),
            ("one entry, and the rest is lost", gradients * [1, 0], style.GREY, "above left", 1),
        ]:
            totals = np.r_[0, reports[:, 1].cumsum()]
            tag(axes.plot(totals, color=colour, marker="o", markersize=4)[0], name, side, along)
        axes.set(title="What is sent for the second parameter", ylim=(-2, 22))
        axes.set(xlabel="round", ylabel="total sent so far")
        axes.set(xticks=range(11), yticks=range(0, 21, 5))

    alt = (
        "With whole gradients, the total rises by 2 in each round. With one entry, it follows like "
        "a staircase if the rest waits, and stays at zero if the rest is lost."
    )
    return Still(draw, alt, size=(7.5, 3.5))


def three_temperatures() -> Still:
    """The softmax of the same three scores, at three temperatures."""

    def draw(figure: Figure) -> None:
        panels = figure.subplots(1, 3, sharey=True)
        titles = {0.5: "surer", 1: "the ordinary softmax", 5: "less sure"}
        for axes, (T, title) in zip(panels, titles.items()):
            p = softmax(np.array([2.0, 1, 0]) / T)
            bars = axes.bar(
                ["quiet", "normal", "busy"], p, color=[style.GOLD, style.WINE, style.BLUE]
            )
            axes.bar_label(bars, fmt="%.3f", padding=2)
            axes.set(title=f"T = {T}: {title}", ylim=(0, 1))
        panels[0].set(ylabel="probability")

    alt = "Three bar charts of three probabilities. As the temperature rises, the bars level out."
    return Still(draw, alt, size=(9.4, 2.8))


def a_skip() -> Still:
    """The forward pass through one neuron with a skip round it."""
    boxes = {0: ("input", 2), 3: ("score", 0), 6: ("activation", 0.5), 9: ("output", 2.5)}

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.set(title="The input is added to the activation", xlim=(-1, 10), ylim=(-0.7, 1.6))
        axes.set_axis_off()
        for x, (name, value) in boxes.items():
            axes.fill(x + np.array([-0.8, 0.8, 0.8, -0.8]), [-0.5, -0.5, 0.5, 0.5], color="#E8EEF4")
            note(axes, x, 0.2, name)
            note(axes, x, -0.2, short_text(value), weight="bold")
        for x, stage in [(0, "−6 + 3 × 2"), (3, "sigmoid"), (6, "add")]:
            still_arrow(axes, (x + 2.15, 0), style.INK, (x + 0.85, 0), width=1.6)
            note(axes, x + 1.5, 0.25, stage, size=10.5)
        axes.plot([0, 0, 9, 9], [0.55, 1.1, 1.1, 1], color=style.GREEN, linewidth=2.6)
        still_arrow(axes, (9, 0.52), style.GREEN, (9, 1.1))
        note(axes, 4.5, 1.1, "the skip carries the 2 unchanged", "above", color=style.GREEN)

    alt = "An input of 2 gives an activation of 0.5. A skip adds the 2 again, so the output is 2.5."
    return Still(draw, alt, size=(8.6, 2.3))


def running_out_of_patience() -> Still:
    """Early stopping on made-up validation misses, with a patience of 3."""
    misses, patience = np.array([50.0, 40, 33, 36, 28, 31, 29, 32, 26, 33, 37]), 3
    kept = step_to_keep(misses, patience)
    stop = kept + patience
    records = [t for t in range(stop + 1) if (misses[t] < misses[:t]).all()]

    def draw(figure: Figure) -> None:
        axes, points = figure.subplots(), by_step(misses)
        axes.axvspan(kept + 0.5, stop + 0.5, color=style.GOLD, alpha=0.15, linewidth=0)
        note(axes, kept + 2, 47, "no record, 3 times")
        (unseen,) = axes.plot(*points[stop:].T, marker="o", markerfacecolor="white", **style.GUIDE)
        tag(unseen, "never seen", "above left")
        axes.plot(*points[: stop + 1].T, color=style.SLATE, marker="o")
        axes.plot(*points[records].T, "o", color=style.GREEN, markersize=12)
        note(axes, 1, misses[1], "records are green", "above right", color=style.GREEN)
        note(
            axes, kept, misses[kept], "keep this", "below", color=style.GREEN, weight="bold", gap=10
        )
        note(axes, stop, misses[stop], "stop", "above", weight="bold")
        axes.set(title="A patience of 3", xlabel="step", ylabel="validation miss")
        axes.set(ylim=(20, 54), xticks=range(len(misses)))

    alt = "A bumpy curve sets its last record at step 4. The run stops at step 7, and keeps step 4."
    return Still(draw, alt, size=(7.5, 3.3))


def _waiting(axes: Axes, reason: NotReady) -> None:
    axes.set(xticks=[], yticks=[], facecolor="#F2F2F2")
    axes.spines[:].set_visible(False)
    axes.text(0.5, 0.5, textwrap.fill(str(reason), 32), ha="center", va="center")


def _still_hidden(reason: NotReady) -> Still:
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.set(title="The test days are still hidden")
        _waiting(axes, reason)

    return Still(draw, f"The test days are still hidden. {reason}", size=(7.5, 1.2))


def choosing_a_rate(
    guarded_path: Function | None, step_to_keep: Function | None, train: Pile, valid: Pile
) -> Still:
    """The validation miss at each rate, and each rule's best run, by the learner's own functions."""
    rules = {"plain SGD": project.our_runs("plain SGD", train, valid)}
    looks = {"plain SGD": PLAIN, "yours": style.YOURS | {"linewidth": 2.4}}
    stars = {
        name: style.BEST | {"color": look["color"], "markersize": 19}
        for name, look in looks.items()
    }
    waiting = None
    try:
        rules["yours"] = project.learners_runs(guarded_path, step_to_keep, train, valid)
    except NotReady as reason:
        waiting = reason

    def draw(figure: Figure) -> None:
        left, right = figure.subplots(1, 2)
        left.set(title="The best miss at each rate", xscale="log", ylim=(0, TOP))
        left.set(xlabel="learning rate α", ylabel="validation miss (riders)")
        left.set_xticks(project.RATES[::2])
        left.minorticks_off()
        for name, runs in rules.items():
            best = project.winner(runs)
            left.plot(project.RATES, [run.miss for run in runs], marker="o", **looks[name])
            left.plot(best.rate, best.miss, **stars[name])
            label = f"{name}: {best.miss:.1f}"
            note(left, best.rate, best.miss, label, "below", color=looks[name]["color"], gap=9)
        if waiting:
            right.set(title="Each rule's best run")
            return _waiting(right, waiting)
        right.set(title="Each rule's best run", xlabel="step", xlim=(0, 170), ylim=(0, TOP))
        right.set(ylabel="validation miss (riders)")
        faulty = 1 + np.flatnonzero(train[1] == project.FAULTY_COUNT)
        right.vlines(faulty, 0, TOP, **style.GUIDE)
        for step in faulty.tolist():
            note(right, step, 5, "fault", "left", color=style.GREY)
        for name, runs in rules.items():
            best = project.winner(runs)
            lost = np.flatnonzero(~(best.misses < TOP))
            shown = best.misses[: lost[0] + 1] if lost.size else best.misses
            right.plot(np.fmin(shown, TOP), **looks[name])
            right.plot(best.step, best.miss, **stars[name])
            if lost.size:
                right.plot(lost[0], TOP, "^", color=looks[name]["color"], clip_on=False)
                note(
                    right, lost[0], TOP - 6, f"{name} explodes", "right", color=looks[name]["color"]
                )

    alt = (
        "The validation miss of plain SGD at twelve learning rates. Once your function passes, "
        "its misses are drawn too, beside the best run of each rule."
    )
    return Still(draw, alt, size=(9.4, 3.7))


def final_test(
    guarded_path: Function | None,
    step_to_keep: Function | None,
    train: Pile,
    valid: Pile,
    test: Pile,
    baseline: float,
) -> Still:
    """The winners and the baseline on the test days, which stay hidden until the learner has one."""
    X1, y = test
    try:
        best = project.winner(project.learners_runs(guarded_path, step_to_keep, train, valid))
    except NotReady as reason:
        return _still_hidden(reason)

    def draw(figure: Figure) -> None:
        left, right = figure.subplots(1, 2)
        plain = project.winner(project.our_runs("plain SGD", train, valid))
        forecasts = np.exp(X1 @ best.theta)
        top = 1.05 * max(y.max(), forecasts.max())
        tag(left.plot([0, top], [0, top], **style.GUIDE)[0], "perfect", "left", 0.95, gap=16)
        left.plot(y, forecasts, **style.DATA | {"color": style.RED, "markersize": 5})
        left.set(title=f"The {len(y)} test days", xlim=(0, top), ylim=(0, top))
        left.set(xlabel="riders who came", ylabel="your forecast (riders)")
        guesses = {"baseline": baseline, "plain SGD": np.exp(X1 @ plain.theta), "yours": forecasts}
        misses = [project.typical_miss(guess, y) for guess in guesses.values()]
        bars = right.bar([*guesses], misses, 0.6, color=[style.PALE, style.SLATE, style.RED])
        right.bar_label(bars, fmt="%.1f", padding=2)
        right.set(title="The typical miss on those days", ylabel="test miss (riders)")
        right.margins(y=0.12)

    alt = (
        "Your forecasts against the riders who came on the test days, "
        "and your typical miss beside those of the baseline and plain SGD."
    )
    return Still(draw, alt, size=(9.4, 3.5))


def ten_shuffles(raw: Array, y: Array) -> Still:
    """The whole project over ten shuffles, for each guard alone and together, with and without faults."""
    misses: dict[str, list[list[float]]] = {"With true counts": [], "With four faulty counts": []}
    for seed in range(10):
        train, valid, test = project.piles(raw, y, seed)
        for found, days in zip(misses.values(), [train, project.with_faults(train)]):
            found.append(project.misses_on_test_days(days, valid, test))

    def draw(figure: Figure) -> None:
        panels = figure.subplots(1, 2, sharey=True)
        colours = [style.SLATE, style.INDIGO, style.GREEN, style.RED]
        for axes, (title, found) in zip(panels, misses.items()):
            for row, (ten, colour) in enumerate(zip(np.transpose(found), colours)):
                axes.barh(row, ten.mean(), 0.6, color=colour, alpha=0.25)
                axes.plot(ten, [row] * 10, "o", color=colour, markersize=5, alpha=0.7)
                note(axes, 0, row, f"mean {ten.mean():.1f}", "right")
            axes.set(title=title, xlabel="test miss (riders)", xlim=(0, 56))
        panels[0].set_yticks(range(4), project.RULES)
        panels[0].invert_yaxis()

    alt = (
        "Test misses over ten shuffles. With true counts, four rules miss by 25 to 29 riders on "
        "average. With faulty counts, the two that clip stay at 25, and the others rise to about 40."
    )
    return Still(draw, alt, size=(9.4, 3.2))

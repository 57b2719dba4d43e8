"""Lesson 13: a model judged on its held-out rows."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

from gdlib.fitting import Model
from gdlib.fitting.prepared import Prepared
from gdlib.inputs import Array
from gdlib.labs.judging_a_model.figures.pieces import roc_dot, roc_panel, roc_point
from gdlib.labs.measures import area_under_roc, confusion, precisions, recalls, roc
from gdlib.labs.your_own_data.figures.pieces import (
    CLASS_COLOURS,
    DOT,
    HELD_OUT,
    bare_bars,
    number_text,
    padded,
    plain_ticks,
    quoted,
    rows_to_draw,
    shaken,
    share_text,
    shortened,
)
from gdlib.labs.your_own_data.judgement import baseline, results
from gdlib.live import Live, Still, Update, draggable, moving, slider, style
from gdlib.live.drawing import box
from gdlib.live.labels import note, tag
from gdlib.live.marks import moving_area, watch

MOST_NAMED = 4  # classes; the columns of a larger confusion matrix carry numbers instead
MATRIX_WIDTH = 270  # points, at the least


def against_baseline(data: Prepared, model: Model) -> Still:
    """The accuracy or the typical miss, for the baseline and the model, on both sets of rows."""
    found = results(data, model)
    write = share_text if data.classes else number_text
    measure, better = ("Accuracy", "longer") if data.classes else ("Typical miss", "shorter")
    longest = 1 if data.classes else found[np.isfinite(found)].max()

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for k, (name, colour) in enumerate([("baseline", style.PALE), ("model", style.BLUE)]):
            lengths = found[:, k].clip(max=longest)
            bars = axes.barh(np.arange(2) + 0.38 * k - 0.19, lengths, 0.34, color=colour)
            words = [f"{name}: {write(value)}" for value in found[:, k]]
            axes.bar_label(bars, words, padding=5, weight="bold" if k else "normal")
        sizes = [f"{len(data.y_train):,} training rows", f"{len(data.y_test):,} held out"]
        axes.set_yticks(range(2), sizes)
        bare_bars(axes, xlim=(0, 1.4 * longest), ylim=(1.45, -0.45))
        axes.set_title(f"{measure} for {shortened(data.target, 24)}: {better} is better")

    return Still(
        draw,
        f"Bars compare the {measure.lower()} of the model and of the baseline. On the held-out rows, "
        f"the model's is {write(found[1, 1])} and the baseline's is {write(found[1, 0])}.",
        (9, 2.1),
    )


def mistakes(data: Prepared, model: Model) -> Still:
    """The held-out rows: predicted against true, or for labels the confusion matrix."""
    return _confusion_matrix(data, model) if data.classes else _predicted_and_true(data, model)


def _predicted_and_true(data: Prepared, model: Model) -> Still:
    y, predictions = data.y_test, model.predict(data.X_test)
    rows = np.union1d(rows_to_draw(y, 0, 1500), [np.abs(predictions - y).argmax()])
    # One wild prediction must not squeeze the other dots into a corner.
    near = predictions.clip(*padded(np.r_[y, data.y_train], 0.5))
    limits = padded(np.r_[y, near, baseline(data)])
    name = shortened(data.target, 24)

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        heights = predictions[rows].clip(max=1e100)
        (dots,) = axes.plot(y[rows], heights, **DOT, color=HELD_OUT, alpha=0.7, gid="held out")
        watch(dots, "a wild prediction")
        tag(axes.plot(limits, limits, color=style.INK, linewidth=1.3)[0], "perfect", "left", 0.93)
        tag(axes.plot(limits, [baseline(data)] * 2, **style.GUIDE)[0], "baseline", "below left")
        sampled = " (a sample)" if len(rows) < len(y) else ""
        axes.set(xlim=limits, ylim=limits, xlabel=f"true {name}", ylabel=f"predicted {name}")
        axes.set_title(f"How near the diagonal are the held-out rows{sampled}?")
        plain_ticks(axes.xaxis)
        plain_ticks(axes.yaxis)

    return Still(
        draw,
        "A dot for each held-out row, with its true target across and its prediction up the side. "
        "A diagonal line marks perfect predictions.",
        (6.6, 4.2),
    )


def _draw_counts(axes: Axes, counts: Array) -> None:
    """Right verdicts are blue and wrong ones red, deeper for a larger share of their row."""
    k = len(counts)
    tints = np.where(np.eye(k)[..., None], to_rgba(style.BLUE), to_rgba(style.RED))
    tints[..., 3] = 0.6 * np.sqrt(counts / counts.sum(axis=1, keepdims=True).clip(min=1))
    edges = np.arange(k + 1) - 0.5
    axes.pcolormesh(edges, edges, tints, edgecolor="#E4E4E4", linewidth=0.5)
    size = min(14, MATRIX_WIDTH / k / (0.64 * len(f"{counts.max():,}")))
    for (row, column), count in np.ndenumerate(counts):
        if size >= 7 and (count or k <= 10):
            words = axes.text(column, row, f"{count:,}", size=min(size, 12 if k > 4 else 14))
            words.set(ha="center", va="center", in_layout=False)


def _confusion_matrix(data: Prepared, model: Model) -> Still:
    k = len(data.classes)
    counts = confusion(data.y_test, model.classify(data.X_test), k)
    names = [shortened(name, 18) for name in data.classes]
    heads = [shortened(name, 44 // k) for name in data.classes]
    if k > MOST_NAMED:
        heads = [str(number) for number in range(1, k + 1)]
        names = [f"{name} · {number}" for name, number in zip(names, heads)]
    size = 11.5 if k <= 12 else 9.5
    measures = [
        ("Recall", recalls(counts), counts.sum(axis=1), "none held out"),
        ("Precision", precisions(counts), counts.sum(axis=0), "never predicted"),
    ]

    def draw(figure: Figure) -> None:
        matrix, *columns = figure.subplots(1, 3, sharey=True, width_ratios=[3.4, 1, 1])
        _draw_counts(matrix, counts)
        stride = k // 16 + 1
        matrix.set_xticks(range(0, k, stride), heads[::stride], size=min(size, 10.5))
        matrix.set_yticks(range(k), names, size=size)
        matrix.set(ylim=(k - 0.5, -0.5), xlabel="the model's verdict")
        matrix.set(ylabel=f"true {shortened(data.target, 16)}", title="The held-out rows, counted")
        matrix.spines[:].set_visible(False)
        matrix.tick_params(length=0)
        for axes, (title, shares, wholes, nothing) in zip(columns, measures):
            axes.barh(range(k), np.nan_to_num(shares), 0.8, color=style.BLUE, alpha=0.22)
            for row, (share, whole) in enumerate(zip(shares, wholes)):
                words = share_text(share) if whole else nothing
                if whole and k <= MOST_NAMED:
                    words += f"\n{counts[row, row]:,} of {whole:,}"
                axes.text(0.04, row, words, va="center", size=min(size, 10.5), in_layout=False)
            bare_bars(axes, xlim=(0, 1), title=title)

    return Still(
        draw,
        "The confusion matrix has a row for each true label and a column for each verdict. Beside "
        "it are each class's recall and precision.",
        (9, max(1.1 + 0.65 * min(k, 5), 1.1 + 0.21 * k)),
    )


def roc_curve(data: Prepared, model: Model) -> Live:
    """For two labels, both among the held-out rows: a threshold, and its point on the ROC curve."""
    y, p = data.y_test, model.predict(data.X_test)
    names, rows = [quoted(name, 14) for name in data.classes], rows_to_draw(y, 2)
    false_alarms, found = roc(y, p)

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1.45, 1])
        for label, colour in zip((0, 1), CLASS_COLOURS):
            chosen = rows[y[rows] == label]
            left.plot(p[chosen], shaken(y[chosen], label, 0.27), **DOT, color=colour, alpha=0.8)
        left.set(xlim=(-0.03, 1.03), ylim=(-0.5, 1.7), title="The held-out rows, and a threshold")
        left.set_xlabel(f"the model's probability of {names[1]}")
        left.set_yticks([0, 1], [shortened(name, 14) for name in data.classes])
        beyond = moving_area(left, "beyond", CLASS_COLOURS[1], 0.1)
        cut = moving(left, "threshold", **style.BOUNDARY)
        tag(cut, f"verdict: {names[1]} →", "below right", weight="normal", gap=4)
        draggable(left, x="threshold", at=lambda threshold: (threshold, 0.5), side="right")

        corners = np.unique(np.linspace(0, len(found) - 1, 2000).astype(int))
        curve = false_alarms[corners], found[corners]
        right.plot(*curve, **style.MODEL, gid="curve")
        right.fill_between(*curve, color=style.BLUE, alpha=0.1, linewidth=0)
        tag(right.plot([0, 1], [0, 1], **style.GUIDE)[0], "guessing", "below right", 0.5, gap=5)
        area = f"area {area_under_roc(y, p):.3f}"
        note(right, 1, 0.04, area, "above left", color=style.BLUE, weight="bold")
        roc_panel(right, "The ROC curve")
        point = roc_dot(right)

        def update(threshold: float) -> str:
            counts = confusion(y, p >= threshold)
            said, totals = counts[:, 1], counts.sum(axis=1)
            beyond.set_xy(box(threshold, 1.03, -0.5, 1.7))
            cut.set_data([threshold] * 2, [-0.5, 1.7])
            point.set_data(*roc_point(counts))
            wrongly, rightly = (
                f"{part:,} of the {whole:,} rows labelled {name} ({share_text(part / whole)})"
                for part, whole, name in zip(said, totals, names)
            )
            return (
                f"A threshold of {threshold:.2f} finds {rightly},\nwith false alarms on {wrongly}."
            )

        return update

    return Live(
        draw,
        "Left: the held-out rows of each label, laid out by their probability, with a threshold to "
        "drag. Right: the ROC curve, with a dot for that threshold.",
        (9, 3.6),
        threshold=slider("threshold", 0, 1, 0.5, 0.02),
    )

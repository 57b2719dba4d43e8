"""Lesson 13: looking at a table, and at a pattern that bends."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache
from itertools import zip_longest
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from gdlib.data import load_bikes
from gdlib.fitting import fit
from gdlib.fitting.prepared import Prepared, category_column
from gdlib.inputs import Array
from gdlib.labs.your_own_data.figures.pieces import (
    CLASS_COLOURS,
    DOT,
    HELD_OUT,
    MOST_DOTS,
    TRAINING,
    number_text,
    padded,
    plain_ticks,
    quoted,
    rows_to_draw,
    shaken,
    share_text,
    shortened,
    size_for,
    target_up_the_side,
    tick_text,
)
from gdlib.live import Live, Still, Update, moving, slider, style
from gdlib.live.drawing import segments
from gdlib.live.labels import blank, note, tag
from gdlib.live.marks import moving_dots

MOST_TICKS, MOST_BINS = 6, 8


@dataclass
class _View:
    """One feature against the target. Across the panel, places run from 0 to 1."""

    dots: tuple[Array, Array]
    rows: Array
    means: tuple[Array, Array]
    ticks: dict[float, str]
    said: str
    shares: list[str] = field(default_factory=list)  # of label 1, one for each tick


def _group_means(values: Array, groups: Array) -> Array:
    """The mean of each group that has any values, in the groups' order."""
    counts = np.bincount(groups)
    return np.bincount(groups, values)[counts > 0] / counts[counts > 0]


def _extremes(values: Array, names: list[Any], write: Any) -> str:
    ends = [f"{write(values[k])} for {quoted(names[k], 18)}" for k in values.argsort()[[0, -1]]]
    return f"from {ends[0]} to {ends[1]}"


def _heights(data: Prepared, y: Array) -> Array:
    return shaken(y, seed=1) if data.classes else y


def _view_of_numbers(data: Prepared, name: Any, rows: Array) -> _View:
    x, y = data.X_train[name].to_numpy() * data.spread[name] + data.mean[name], data.y_train
    rows, (low, high) = np.union1d(rows, [x.argmin(), x.argmax()]), padded(x)
    across = (x - low) / (high - low)
    values = MaxNLocator(MOST_TICKS - 1, steps=[1, 2, 5, 10]).tick_values(low, high)
    ticks = {(v - low) / (high - low): tick_text(v) for v in values if low <= v <= high}
    if data.classes:
        places, bands = _group_means(across, y), np.arange(len(data.classes))
        means = segments(places, bands - 0.4, places, bands + 0.4)
        said = f"Its mean runs {_extremes(_group_means(x, y), data.classes, number_text)}."
    else:
        shares = np.linspace(0, 1, np.clip(len(y) // 10, 2, MOST_BINS) + 1)[1:-1]
        edges = np.quantile(x, shares, method="lower")
        bins = np.searchsorted(edges, x)
        means = _group_means(across, bins), _group_means(y, bins)
        first, last = map(number_text, means[1][[0, -1]])
        said = f"The mean target goes from {first} at the low end to {last} at the high end."
    return _View((across[rows], _heights(data, y[rows])), rows, means, ticks, said)


def _view_of_categories(data: Prepared, name: Any, known: list[str], rows: Array) -> _View:
    y, codes = data.y_train, np.zeros(len(data.y_train), int)
    for k, word in enumerate(known[1:], 1):
        codes[data.X_train[category_column(name, word)].to_numpy() > 0] = k
    said = f"It has {len(known)} categories."
    if not data.classes:
        said += f" The mean target runs {_extremes(_group_means(y, codes), known, number_text)}."
    elif len(data.classes) == 2:
        shares = _extremes(_group_means(y, codes), known, share_text)
        said += f" The share of {quoted(data.classes[1], 18)} runs {shares}."
    if len(known) > MOST_TICKS:
        commonest = np.argsort(-np.bincount(codes), kind="stable")[: MOST_TICKS - 1]
        places = np.full(len(known), MOST_TICKS - 1)
        places[commonest] = range(MOST_TICKS - 1)
        codes, known = places[codes], [*(known[k] for k in commonest), "(others)"]
    middles, half = (np.arange(len(known)) + 0.5) / len(known), 0.4 / len(known)
    ticks = {at: shortened(word, 50 // len(known)) for at, word in zip(middles, known)}
    levels = np.nan if data.classes else _group_means(y, codes)
    means = segments(middles - half, levels, middles + half, levels)
    across = (shaken(codes[rows], seed=2) + 0.5) / len(known)
    view = _View((across, _heights(data, y[rows])), rows, means, ticks, said)
    if len(data.classes) == 2:
        whose = quoted(data.classes[1], 36 // len(known))
        view.shares = [f"{share_text(share)} {whose}" for share in _group_means(y, codes)]
    return view


def _draw_target(axes: Axes, data: Prepared) -> None:
    """Bars that count the training rows, lying sideways so as to share the target's axis."""
    y = data.y_train
    if data.classes:
        colours = np.resize(CLASS_COLOURS, len(data.classes))
        counts = np.bincount(y)
        bars = axes.barh(range(len(counts)), counts, 0.6, color=colours, alpha=0.8)
        words = [f"{count:,}" for count in counts]
        axes.bar_label(bars, words, padding=3, size=10, in_layout=False)
        axes.set_xlim(0, counts.max() * (1.1 + 0.12 * max(map(len, words))))  # room for the words
    else:
        is_few_whole_numbers = np.ptp(y) <= 30 and not (y % 1).any()
        bins = np.arange(y.min() - 0.5, y.max() + 1) if is_few_whole_numbers else 24
        counts, edges = np.histogram(y, bins)
        axes.stairs(counts, edges, orientation="horizontal", fill=True, color=style.PALE)
    axes.set(title="The target", xlabel="rows")
    plain_ticks(axes.xaxis, 2)
    target_up_the_side(axes, data, y)


def look(data: Prepared) -> Live:
    """The training rows in the file's own units: the target, and one feature against it."""
    names, y = list(data.categories), data.y_train
    drawn = rows_to_draw(y, len(data.classes))
    sampled = f"\nThe dots are a sample of the {len(y):,} rows." if len(drawn) < len(y) else ""
    colours = CLASS_COLOURS if data.classes else [style.GREY]

    @lru_cache(maxsize=64)
    def view_of(name: Any) -> _View:
        if known := data.categories[name]:
            return _view_of_categories(data, name, known, drawn)
        return _view_of_numbers(data, name, drawn)

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, sharey=True, width_ratios=[1, 3])
        _draw_target(left, data)
        # The scale changes with the feature, so it is made of moving parts. The label keeps room.
        right.set(
            xlim=(0, 1),
            xticks=[],
            xlabel=" \n \n ",
            title="How does the target change with this feature?",
        )
        right.tick_params("y", length=0)
        clouds = [
            moving_dots(right, f"dots {k}", color=colour, markersize=5, alpha=0.75)
            for k, colour in enumerate(colours)
        ]
        means = moving(right, "means", color=style.INK, linewidth=2.6, zorder=4)
        if len(data.classes) <= 6:
            tag(means, "mean", "right" if data.classes else "above", weight="normal", gap=4)
        below: dict[str, Any] = {"transform": right.get_xaxis_transform(), "clip_on": False}
        marks = moving(right, "ticks", ls="", marker=3, color="black", in_layout=False, **below)
        below |= {"ha": "center", "va": "top", "animated": True, "in_layout": False}
        line = 0.25 / (figure.get_figheight() - 1)  # a quarter of an inch, as a share of the panel
        words = [right.text(0, -0.4 * line, "", size=10.5, **below) for _ in range(MOST_TICKS)]
        axis_name = right.text(0.5, -1.4 * line, "", weight="bold", **below)
        shares = [blank(right, f"share {k}", size=10, weight="normal") for k in range(MOST_TICKS)]

        def update(feature: int = 1) -> str:
            name = names[feature - 1]
            view = view_of(name)
            for k, cloud in enumerate(clouds):
                chosen = y[view.rows].astype(int) % len(clouds) == k if data.classes else ...
                cloud.set_data(view.dots[0][chosen], view.dots[1][chosen])
            means.set_data(*view.means)
            marks.set_data([*view.ticks], [0] * len(view.ticks))
            for word, (at, text) in zip(words, [*view.ticks.items(), *[(0, "")] * MOST_TICKS]):
                word.set(x=at, text=text)
            for share, at, text in zip_longest(shares, view.ticks, view.shares):
                share.line.set_data([at if text else np.nan], [0.5])
                share.text = text or ""
            axis_name.set_text(shortened(name, 44))
            return (
                f"Feature {feature} of {len(names)} is {shortened(name, 28)}. {view.said}{sampled}"
            )

        return update

    first = next((k for k, name in enumerate(names, 1) if not data.categories[name]), 1)
    return Live(
        draw,
        "Left: bars count the rows with each value of the target. Right: a dot for each row, with "
        "one feature across and the target up the side.",
        size_for(data, 3.7),
        **{"feature": slider("feature", 1, len(names), first)} if len(names) > 1 else {},
    )


def split(data: Prepared) -> Still:
    """Where the training rows and the held-out rows stand in the file."""
    parts = [
        ("training", data.X_train.index, data.y_train, TRAINING),
        ("held out", data.X_test.index, data.y_test, HELD_OUT),
    ]
    every = np.r_[data.y_train, data.y_test]

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        target_up_the_side(axes, data, every)
        low, high = axes.get_ylim()
        room = 0.4 * (high - low) / (figure.get_figheight() - 1)
        for (name, index, y, colour), across in zip(parts, [0.3, 0.7]):
            rows = rows_to_draw(y, len(data.classes), 2 * MOST_DOTS * len(y) // len(every))
            axes.plot(
                index[rows], _heights(data, y[rows]), **DOT, color=colour, alpha=0.75, gid=name
            )
            words = note(axes, across, high + room / 2, f"● {name}: {len(y):,} rows", color=colour)
            words.line.set_transform(axes.get_yaxis_transform())
        sampled = " (a sample is drawn)" if len(every) > 2 * MOST_DOTS else ""
        axes.set(ylim=(low, high + room), xlabel=f"row number in the file{sampled}")
        axes.set_title("The held-out rows are picked at random from the whole file")
        plain_ticks(axes.xaxis, 7)

    return Still(
        draw,
        "A dot for each row, in the file's order. The red, held-out rows are scattered among the "
        "grey training rows.",
        size_for(data, 2.8),
    )


def bend() -> Still:
    """Riders on days off, with Poisson fits to the temperature, without and with its square."""
    bikes = load_bikes()
    x, y = (bikes[name][bikes["working_day"] == 0] for name in ("temperature", "riders"))
    grid = np.linspace(x.min(), x.max(), 100)

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.plot(x, y, **style.DATA)
        for name, powers, colour in [
            ("temperature alone", [1], style.RED),
            ("with its square", [1, 2], style.BLUE),
        ]:
            curve = fit(x[:, None] ** powers, y, "poisson").predict(grid[:, None] ** powers)
            tag(axes.plot(grid, curve, color=colour, linewidth=2.4, gid=name)[0], name)
        axes.set(xlim=(-7, 48), xticks=range(0, 40, 10), xlabel="temperature (°C)", ylabel="riders")
        axes.set_title("On days off, a squared column lets the model turn down")

    return Still(
        draw,
        "Riders against temperature. One fitted curve climbs ever faster. The other follows the "
        "dots up to a top, and falls on the hottest days.",
        (8.5, 3.5),
    )

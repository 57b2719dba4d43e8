"""Lesson 11: the three schemes race one computer, each at its best settings."""

from __future__ import annotations

from matplotlib.figure import Figure

from gdlib.labs.parallel_sgd import tuning
from gdlib.labs.parallel_sgd.figures.pieces import (
    BY_PRICE,
    CLOCK,
    COLOURS,
    LOCAL,
    SHUFFLED,
    block,
    clock,
    staircase,
)
from gdlib.live import Live, Update, choice, moving, notches, style
from gdlib.live.labels import blank, note


def simulation() -> Live:
    """Three ways to share out the houses, and one computer alone, on a made-up clock."""
    end = 1500

    def draw(figure: Figure) -> Update:
        top, bottom = figure.subplots(2, 1, sharex=True, height_ratios=[1, 1.7])
        top.set(xlim=(0, 1.2 * end), ylim=(3.6, -0.6), title="Each bar stops when its run finishes")
        top.set_yticks(range(4), list(COLOURS), weight="bold")
        top.tick_params("y", length=0)
        bottom.set(yscale="log", ylim=(100, 4e5), xlabel=CLOCK, ylabel="loss above\nthe lowest")
        bottom.set(
            title="To finish, go below the line and stay there", xticks=range(0, end + 1, 250)
        )
        bottom.minorticks_off()
        bottom.axhline(tuning.FINISH, color=style.INK, linestyle=":", linewidth=1.3)
        note(bottom, 1.2 * end, tuning.FINISH, "finish line", "above left", gap=2)
        bars, results, curves = {}, {}, {}
        for (name, colour), label in zip(COLOURS.items(), top.get_yticklabels()):
            label.set_color(colour)
            bars[name] = moving(top, f"{name} bar", **block(colour, 13))
            results[name] = blank(top, f"{name} result", side="right", color=colour, minor=True)
            curves[name] = moving(bottom, f"{name} curve", f"{name} loss", color=colour, lw=1.8)

        def update(talk: int, team: str, rows: str, now: float) -> str:
            runs = tuning.race(talk, 1 if team == "normal" else 4, rows == BY_PRICE)
            for lane, (name, run) in enumerate(runs.items()):
                reached = min(now, run.finish)
                bars[name].set_data([0, reached], [lane, lane])
                results[name].move_to(reached, lane)
                finished = run.finish <= now
                results[name].text = f"{reached:,.0f} ms" if finished else "not yet"
                curves[name].set_data(*staircase(run.times, run.heights, now))
            rates = ", ".join(f"{name} {run.rate:g}" for name, run in runs.items())
            return (
                f"Tuned rates: {rates}.\n"
                f"The best number of local steps is {runs[LOCAL].local_steps}."
            )

        return update

    return Live(
        draw,
        "A race just after its start. One computer and three schemes of four workers each have a "
        "growing bar, and a curve of the loss that falls towards a finish line.",
        size=(9, 4.5),
        talk=notches("talking (ms)", [1, 2, 5, 10, 20, 50], 10),
        team=choice("worker 1 is", ["normal", "4× slower"]),
        rows=choice("rows are", [SHUFFLED, BY_PRICE]),
        now=clock(end, 100, 20),
    )

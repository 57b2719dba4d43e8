"""Lesson 11: the three schemes race one computer, each at its best settings."""

from __future__ import annotations

from matplotlib.figure import Figure

from gdlib.labs.parallel_sgd import tuning
from gdlib.labs.parallel_sgd.figures.pieces import (
    BY_PRICE,
    CLOCK,
    COLOURS,
    SHUFFLED,
    block,
    clock,
    finish_line,
    staircase,
)
from gdlib.labs.parallel_sgd.schedules import ALONE, ASYNCHRONOUS, LOCAL
from gdlib.live import Live, Update, choice, moving, notches, style
from gdlib.live.labels import blank, note
from gdlib.live.numbers import fixed_text


def simulation() -> Live:
    """Three ways to share out the houses, and one computer alone, on a made-up clock."""
    end = 1500

    def draw(figure: Figure) -> Update:
        top, bottom = figure.subplots(2, 1, sharex=True, height_ratios=[1, 2.1])
        top.set(xlim=(0, 1.2 * end), ylim=(3.6, -0.6), title="Each bar stops when its run finishes")
        top.set_yticks(range(4), list(COLOURS), weight="bold")
        top.tick_params("y", length=0)
        bottom.set(yscale="log", ylim=(30, 1e6), xlabel=CLOCK, ylabel="loss above\nthe lowest")
        bottom.set(
            title="To finish, go below the line and stay there", xticks=range(0, end + 1, 250)
        )
        bottom.minorticks_off()
        finish_line(bottom, tuning.FINISH, 1.2 * end, "above left")
        bars, results, curves, rests = {}, {}, {}, {}
        for (name, colour), label in zip(COLOURS.items(), top.get_yticklabels()):
            label.set_color(colour)
            bars[name] = moving(top, f"{name} bar", **block(colour, 13))
            results[name] = blank(top, f"{name} result", side="right", color=colour, minor=True)
            look = style.DELAYED if name == ASYNCHRONOUS else {"color": colour}
            curves[name] = moving(bottom, f"{name} curve", f"{name} loss", **look, zorder=3)
            rests[name] = moving(bottom, f"{name} rest", f"{name} loss", **look, lw=1, alpha=0.35)

        # No control changes the single computer's run, so showing it gives no race away.
        alone, grey = tuning.race(5, 1, True)[ALONE], COLOURS[ALONE]
        bottom.plot(*staircase(alone.times, alone.heights, alone.finish), color=grey, alpha=0.3)
        for axes in (top, bottom):
            axes.axvline(alone.finish, **style.GUIDE)
        note(bottom, alone.finish, 1e5, "one computer's time", "right", color=grey)

        def update(talk: int, team: str, rows: str, now: float) -> str:
            runs, finished = tuning.race(talk, 1 if team == "normal" else 4, rows == BY_PRICE), []
            for lane, (name, run) in enumerate(runs.items()):
                reached = min(now, run.finish)
                bars[name].set_data([0, reached], [lane, lane])
                results[name].move_to(reached, lane)
                results[name].text = "not yet"
                curves[name].set_data(*staircase(run.times, run.heights, reached))
                x, y = staircase(run.times, run.heights, now)
                rests[name].set_data(x[x >= run.finish], y[x >= run.finish])
                if run.finish <= now:  # any sooner, its settings would hint at the winner
                    results[name].text = f"{fixed_text(reached, 0)} ms"
                    steps = f" with {run.local_steps} in a round" if name == LOCAL else ""
                    finished.append(f"{name} {run.rate:g}{steps}")
            if not finished:
                return f"After {fixed_text(now, 0)} ms, nobody has finished."
            return f"The tuned first rates of those that have finished:\n{', '.join(finished)}."

        return update

    return Live(
        draw,
        "A race in which nobody has finished yet. One computer and three schemes of four workers "
        "each have a growing bar and a curve of the loss. A pale curve shows the single computer "
        "going on to the finish line, which it reaches at 570 ms.",
        size=(9, 4.9),
        talk=notches("talking (ms)", [1, 2, 5, 10, 20, 50], 5),
        team=choice("worker 1 is", ["normal", "4× slower"]),
        rows=choice("rows are", [BY_PRICE, SHUFFLED]),
        now=clock(end, 180, 20),
    )

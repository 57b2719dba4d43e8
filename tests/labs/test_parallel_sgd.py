"""Lesson 11: its figures recomputed, and the answers to its choices."""

import numpy as np

from gdlib.labs import parallel_sgd
from tests.labs.reference import AREA1, PRICE, close, descend, excess

RIGHT_OPTIONS = {"average_at_the_end": "Not in general", "stale_gradients": "thirty updates ago"}


def test_simulation():
    lab = parallel_sgd.simulation()
    for workers, local, delay, start in [
        (4, 4, 3, [0, 0]),
        (1, 32, 0, [0, 0]),
        (7, 1, 1, [700, -100]),
    ]:
        lab.set(b=start[0], w=start[1])
        cuts = np.array_split(np.argsort(AREA1[:, 1], kind="stable"), workers)
        path, late = [np.array(start)], [np.array(start)]
        for _ in range(40):
            ends = [descend(AREA1[k], PRICE[k], 0.2, local, start=path[-1])[-1] for k in cuts]
            path.append(np.average(ends, 0, [len(k) for k in cuts]))
        for t in range(250):
            k, old = cuts[t % workers], late[max(t - delay, 0)]
            late.append(late[-1] - 0.2 * workers / 1081 * AREA1[k].T @ (AREA1[k] @ old - PRICE[k]))
        work = 0.002 * len(cuts[0])
        runs = {
            "synchronous": (
                descend(AREA1, PRICE, 0.2, 40, start=start),
                (5 + work) * np.arange(1, 41),
            ),
            "local steps": (np.array(path), (5 + local * work) * np.arange(1, 41)),
            "delayed": (np.array(late), (5 + work) * (1 + np.arange(250) / workers)),
        }
        for now in (0, 37, 160):
            lab.set(workers=workers, local=local, delay=delay, step=now)
            for name, (thetas, times) in runs.items():
                done = (times <= now).sum()
                close(lab[f"{name} path"].get_xydata()[: done + 1], thetas[: done + 1])
                x, y = lab[f"{name} curve"].get_data()
                close(x, [0, *times[:done], now] if now else [0])
                close(y[: done + 1], excess(AREA1, PRICE, thetas[: done + 1]))
                assert f"{name} {done}" in lab.caption
    assert "modelled" in lab.caption


def test_the_timeline_follows_the_clock():
    lab, work = parallel_sgd.simulation().set(workers=2, local=4, step=3), 0.002 * 541
    cycle = 5 + work
    for name, begins, lengths in [
        ("synchronous computing", np.repeat([0, cycle], 2), work),
        (
            "synchronous messages",
            np.repeat([0, cycle], 2) + work,
            [5, 5, 7 - 2 * work, 7 - 2 * work],
        ),
        (
            "local steps computing",
            np.repeat([0, 5 + 4 * work], 2),
            [4 * work] * 2 + [7 - 4 * work] * 2,
        ),
        ("delayed computing", np.arange(4) * cycle / 2, work),
    ]:
        x, y = lab[name].get_data()
        close(x[::3], begins - 3)
        close(x[1::3] - x[::3], lengths)
        assert len(set(y[::3])) == 2


def test_simulation_does_what_the_lesson_says():
    lab = parallel_sgd.simulation()

    def heights(**values):
        lab.set(**values)
        return [
            lab[f"{k} height"].get_ydata()[0] for k in ("synchronous", "local steps", "delayed")
        ]

    synchronous, local, delayed = heights()
    assert synchronous < 1 < min(local, delayed) and "Off the edge" not in lab.caption
    assert heights(rows="shuffled")[1] < local / 10
    assert (np.diff(heights(rows="sorted by area", step=25)) < 0).all()
    assert "out of control" not in lab.set(step=160, delay=7).caption
    assert "out of control" in lab.set(delay=8).caption
    assert "out of control" not in lab.set(step=10).caption
    assert "out of control" not in lab.set(step=160, delay=3, b=540, w=260).caption  # by the star


def test_speed_up():
    lab = parallel_sgd.speed_up()
    for work, each, best in [(1000, 2.5, 20), (9, 1, 3), (1e4, 4, 50)]:
        k, gain = lab.set(work=work, each=each)["gain"].get_data()
        close(gain, work * k / (work + 9 * k + each * k**2))
        close(lab["peak"].get_xydata(), [[best, gain.max()]])
        close(lab["drag work"].get_xydata(), lab["shared"].get_xydata()[:1])
        close(lab["drag each"].get_xydata(), lab["talking"].get_xydata()[-1:])
        assert f"{gain.max():.3g} times" in lab.caption and f"has {best} worker" in lab.caption
    assert lab.set(work=23, each=2.2)["peak"].get_ydata()[0] < 1
    assert lab.set(work=24)["peak"].get_ydata()[0] > 1

"""Lesson 11: its figures recomputed, and the answers to its choices."""

import numpy as np

from gdlib.labs import parallel_sgd
from tests.labs.reference import AREA1, PRICE, close, descend

RIGHT_OPTIONS = {"average_at_the_end": "Not in general", "stale_gradients": "thirty updates ago"}


def test_simulation():
    lab = parallel_sgd.simulation()
    for workers, local, delay in [(4, 4, 3), (1, 32, 0), (7, 1, 1)]:
        lab.set(workers=workers, local=local, delay=delay)
        cuts = np.array_split(np.argsort(AREA1[:, 1], kind="stable"), workers)
        close(lab["synchronous path"].get_xydata(), descend(AREA1, PRICE, 0.2, 64))
        path, late = [np.zeros(2)], [np.zeros(2)]
        for _ in range(64 // local):
            ends = [descend(AREA1[k], PRICE[k], 0.2, local, start=path[-1])[-1] for k in cuts]
            path.append(np.average(ends, 0, [len(k) for k in cuts]))
        for t in range(128):
            k, old = cuts[t % workers], late[max(t - delay, 0)]
            late.append(late[-1] - 0.2 * workers / 1081 * AREA1[k].T @ (AREA1[k] @ old - PRICE[k]))
        close(lab["local steps path"].get_xydata(), path)
        close(lab["delayed path"].get_xydata(), late)
        close(lab["local steps curve"].get_xdata()[1], 5 + local * 0.002 * len(cuts[0]))
    assert "modelled" in lab.caption


def test_speed_up():
    lab = parallel_sgd.speed_up()
    for work, each, best in [(1000, 2.5, 20), (9, 1, 3), (1e4, 4, 50)]:
        k, gain = lab.set(work=work, each=each)["gain"].get_data()
        close(gain, work * k / (work + 9 * k + each * k**2))
        assert f"with {best} working" in lab.caption

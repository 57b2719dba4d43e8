"""At three settings, what each figure of lessons 09 to 13 plots is recomputed."""

import numpy as np
from matplotlib.path import Path
from scipy.special import expit, log_softmax, softmax
from scipy.stats import zscore
from statsmodels.api import Logit

import gdlib as gd
from gdlib.labs import (
    momentum_and_adam,
    more_glms,
    newton_and_quasi_newton,
    parallel_sgd,
    your_own_data,
)
from tests.labs import reference as ref
from tests.labs.reference import AREA1, MALE, MASS, PRICE, close, descend


def test_heavy_ball():
    lab, X1 = momentum_and_adam.heavy_ball(), ref.with_ones(ref.HOUSES.area / 100)
    for rate, beta in [(0.1, 0.76), (0.01, 0.98), (0.2, 0)]:
        path = [np.array([400.0, -100])] * 2
        for _ in range(80):
            gradient = X1.T @ (X1 @ path[-1] - PRICE) / 1081
            path.append(path[-1] - rate * gradient + beta * (path[-1] - path[-2]))
        close(lab.set(rate=rate, beta=beta)["momentum path"].get_xydata(), path[1:])
        close(lab["momentum loss"].get_ydata(), ref.excess(X1, PRICE, path[1:]))


def test_rotate():
    lab = momentum_and_adam.rotate()
    for angle, rate in [(0, 0.05), (45, 0.01), (80, 0.3)]:
        turn = np.exp(1j * np.radians(angle))
        plain = (-4 * (99 / 101) ** np.arange(121) + 1j * (-99 / 101) ** np.arange(121)) * turn
        close(
            lab.set(angle=angle, rate=rate)["plain, tuned path"].get_data(),
            [plain.real, plain.imag],
        )
        theta, v, s = np.array([plain[0].real, plain[0].imag]), 0, 0
        for t in range(1, 31):
            level = complex(*theta) / turn
            g = complex(level.real, 100 * level.imag) * turn
            v, s = (
                0.9 * v + 0.1 * np.r_[g.real, g.imag],
                0.999 * s + 0.001 * np.r_[g.real, g.imag] ** 2,
            )
            theta = theta - rate * v / (1 - 0.9**t) / (np.sqrt(s / (1 - 0.999**t)) + 1e-8)
        close(lab["Adam path"].get_xydata()[30], theta)


def test_local_parabola():
    lab = newton_and_quasi_newton.local_parabola()
    for start in (-1, 1.8, 3):
        x, y = lab.set(start=start)["parabola"].get_data()
        height, slope, bend = (
            np.log(2 * np.cosh(start / 2)),
            np.tanh(start / 2) / 2,
            expit(start) * expit(-start),
        )
        close(y, height + slope * (x - start) + bend * (x - start) ** 2 / 2)
        close(lab["path"].get_ydata()[:2], [start, start - np.sinh(start)])
    assert "diverged" in lab.caption and "diverged" not in lab.set(steps="line search").caption


def test_newton_race():
    lab, peer = newton_and_quasi_newton.race(), Logit(MALE, ref.with_ones(MASS - 3))
    best = peer.fit(disp=False).params
    for start in ([0, 0], [-2, 3], [-4, 6]):
        lab.set(b=start[0], w=start[1])
        close(
            lab["Newton path"].get_xydata()[1],
            start - np.linalg.solve(peer.hessian(start), peer.score(start)),
        )
        close(lab["BFGS path"].get_xydata()[-1], best, atol=1e-6)
        close(
            lab["descent error"].get_ydata(),
            np.linalg.norm(lab["descent path"].get_xydata() - best, axis=1),
        )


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
        close(lab["local steps loss"].get_xdata()[1], 5 + local * 0.002 * len(cuts[0]))
    assert "modelled" in lab.caption


def test_speed_up():
    lab = parallel_sgd.speed_up()
    for work, each, best in [(1000, 2.5, 20), (9, 1, 3), (1e4, 4, 50)]:
        k, gain = lab.set(work=work, each=each)["gain"].get_data()
        close(gain, work * k / (work + 9 * k + each * k**2))
        assert f"with {best} working" in lab.caption


def test_regions():
    lab, birds = more_glms.regions(), ref.PENGUINS
    X1 = ref.with_ones(zscore(birds.bill_length), zscore(birds.bill_depth))
    names = ["Adelie", "Chinstrap", "Gentoo"]
    Y = birds.species.to_numpy()[:, None] == names
    for step, rate in [(40, 3), (0, 1), (5, 0.1)]:
        W = np.array([[0.0, 0, 0], [0, -1, 0], [0, 0, 1]])
        for _ in range(step):
            W[1:] -= rate * ((softmax(X1 @ W.T, axis=1) - Y).T @ X1)[1:] / 333
        lab.set(step=step, rate=rate)
        close(lab["now"].get_ydata(), -log_softmax(X1 @ W.T, axis=1)[Y].mean())
        for k, name in enumerate(names):
            inside = Path(lab[name].get_xy()).contains_points(X1[:, 1:])
            assert (inside == ((X1 @ W.T).argmax(axis=1) == k)).all()


def test_own_data_is_drawn_on_a_sample_and_says_so():
    data = gd.prepare(ref.HOUSES, "price", ["area", "bedrooms"])
    lab = your_own_data.train(data, gd.fit(data.X_train, data.y_train))
    rows = np.random.default_rng(0).choice(811, 500, replace=False)
    X1, y = ref.with_ones(*data.X_train.to_numpy()[rows].T), data.y_train[rows]
    for rate, batch in [(0.5, 500), (0.01, 1), (0.1, 64)]:
        path = descend(X1, y, rate, 100, batch, [data.y_train.mean(), 0, 0])
        close(lab.set(rate=rate, batch=batch)["curve"].get_ydata(), ref.half_mse(X1, y, path))
        close(lab["weights"].get_xdata()[1::3], path[-1, 1:])
    assert "sample of 500 of the 811" in lab.caption

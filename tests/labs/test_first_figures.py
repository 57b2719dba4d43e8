"""At three settings, what each figure of lessons 01, 02, 04 and the appendix plots is recomputed."""

import numpy as np
from scipy import stats

from gdlib.labs import appendix_maths, learning_rate, loss_and_descent, maximum_likelihood
from tests.labs import reference as ref
from tests.labs.reference import PRICE, close, descend

X, Y = np.array([50.0, 60, 70]), np.array([5000.0, 5500, 6000])
HUNDREDS = ref.with_ones(ref.HOUSES.area / 100)


def parabola(theta):
    return (11000 * theta**2 - 2e6 * theta + 91.25e6) / 6


def test_move_the_line():
    lab = loss_and_descent.move_the_line()
    for theta in (70, 91, 112):
        close(lab.set(theta=theta)["now"].get_xydata(), [[theta, parabola(theta)]])
        close(lab["squares"].get_ydata()[1::6], theta * X)


def test_secant():
    lab = loss_and_descent.secant()
    for h, theta in [(15, 80), (0.01, 100), (1, 72)]:
        close(lab.set(h=h, theta=theta)["slope"].get_ydata(), (11000 * (2 * theta + h) - 2e6) / 6)
        close(np.interp(theta + h, *lab["secant"].get_data()), parabola(theta + h))


def test_step_by_step():
    lab = loss_and_descent.step_by_step()
    for step, rate in [(20, 1e-5), (5, 5e-4), (3, 1e-4)]:
        path = descend(X[:, None], Y, rate, step, start=[80])[:, 0]
        close(lab.set(step=step, rate=rate)["hops"].get_data(), [path, parabola(path)])
    assert "86.53 − 0.0001 × (-16,044) = 88.14" in lab.caption


def test_two_parameters():
    lab = loss_and_descent.two_parameters()
    for b, w in [(0, 100), (1000, 60), (2500, 50)]:
        close(lab.set(b=b, w=w)["residuals"].get_ydata()[1::3], b + w * X)
        close(lab["now"].get_xydata(), [[b, w]])
    assert lab.caption.endswith("J = 0.")


def test_real_houses():
    lab = loss_and_descent.real_houses()
    for step in (0, 5, 500):
        close(lab.set(step=step)["path"].get_xydata(), descend(HUNDREDS, PRICE, 0.1, step))


def test_many_effects_follows_the_gamma_distribution():
    lab = maximum_likelihood.many_effects()
    for k in (1, 5, 100):
        edges, heights = lab.set(effects=k)["histogram"].get_data()
        share = np.diff(stats.gamma.cdf(k + np.sqrt(k) * np.unique(edges), k))
        close(heights[::2] * 0.2, share, atol=0.015)


def test_bells():
    lab = maximum_likelihood.bells()
    for theta, sigma in [(86, 350), (100, 250), (76, 800)]:
        thetas, curve = lab.set(theta=theta, sigma=sigma)["minus log"].get_data()
        close(curve, [-stats.norm.logpdf(Y, t * X, sigma).sum() for t in thetas])
        close(lab["bars"].get_xdata()[1::3], X + 6000 * stats.norm.pdf(Y, theta * X, sigma))
        close(lab["likelihood"].get_ydata(), np.exp(curve.min() - curve))


def test_one_parameter():
    lab = learning_rate.one_parameter()
    for rate, verb in [(2e-5, "crawls"), (4.8e-4, "zigzags"), (5.6e-4, "explodes")]:
        wanted = (80 - 1000 / 11) * (1 - rate * 11000 / 3) ** np.arange(21)
        close(lab.set(rate=rate)["errors"].get_ydata(), wanted)
        assert verb in lab.caption


def test_two_axes():
    lab, curvatures = learning_rate.two_axes(), np.linalg.svd(HUNDREDS)[1][::-1] ** 2 / 1081
    for rate in (0.02, 0.2, 0.37):
        close(
            lab.set(rate=rate)["path"].get_xydata(),
            descend(HUNDREDS, PRICE, rate, 40, None, [400, -100]),
        )
        close(lab["factors"].get_ydata(), 1 - rate * curvatures)


def test_change_the_unit():
    lab = learning_rate.change_the_unit()
    for unit in (20, 88, 200):
        x = (ref.HOUSES.area - ref.HOUSES.area.mean()).to_numpy() / unit
        best = np.polyfit(x, PRICE, 1)[::-1]
        wanted = descend(ref.with_ones(x), PRICE, 1 / max(1, x.var()), 60) - best
        close(lab.set(unit=unit)["path"].get_xydata(), wanted)
        heights = ref.half_mse(ref.with_ones(x), PRICE, lab["contours"].get_xydata()[:73] + best)
        close(heights, heights[0])


def test_tangent():
    lab = appendix_maths.tangent()
    for x in (-3, 0, 1.5):
        close(np.polyfit(*lab.set(x=x)["tangent"].get_data(), 1), [2 * x, -(x**2)])

"""Lesson 01: its figures recomputed, and the answers to its choices."""

import numpy as np

from gdlib.labs import loss_and_descent
from tests.labs.reference import HUNDREDS, PRICE, X, Y, close, descend, half_mse, parabola

RIGHT_OPTIONS = {"what_we_seek": "with the smallest loss"}


def slope(theta):
    return (22000 * theta - 2e6) / 6


def test_move_the_line():
    lab = loss_and_descent.move_the_line()
    assert "(1,000² + 700² + 400²) / 6 = 275,000" in lab.caption
    for theta in (76, 91, 104):
        close(lab.set(theta=theta)["now"].get_xydata(), [[theta, parabola(theta)]])
        close(lab["squares"].get_ydata()[1::6], theta * X)
        close(lab["fill"].get_xy()[1:15:5, 1], theta * X)


def test_the_squares_are_square_and_never_overlap():
    lab = loss_and_descent.move_the_line()
    for theta in (76, 91, 104):
        squares = lab.set(theta=theta)["squares"]
        corners = squares.get_transform().transform(squares.get_xydata()).reshape(3, 6, 2)[:, :4]
        close(*np.ptp(corners, axis=1).T)
        assert (corners[:-1, :, 0].max(axis=1) < corners[1:, :, 0].min(axis=1)).all()


def test_secant():
    lab = loss_and_descent.secant()
    assert "changes by −216,667. Divide by h = 10: the slope is −21,667." in lab.caption
    for h, theta in [(10, 80), (0.01, 102), (1, 76)]:
        steep = slope(theta + h / 2)
        close(lab.set(h=h, theta=theta)["slope"].get_xydata(), [[h, steep]])
        close(np.interp(theta + h, *lab["secant"].get_data()), parabola(theta + h))
        close(lab["slopes"].get_xydata()[0], [0, slope(theta)])
        close(np.diff(lab["rise"].get_ydata()), steep)
        x, y = lab["close curve"].get_data()
        close(y, steep * x + 11000 / 6 * h * (x**2 - 0.25), atol=1e-4)


def test_step_by_step():
    lab = loss_and_descent.step_by_step()
    for step, rate, start in [(20, 1e-5, 104), (0, 1e-4, 80), (5, 5e-4, 80), (3, 1e-4, 80)]:
        path = descend(X[:, None], Y, rate, step, start=[start])[:, 0]
        close(lab.set(step=step, rate=rate, start=start)["hops"].get_data(), [path, parabola(path)])
        close(lab["arrows"].get_xydata()[1::3].T, [path[1:], parabola(path[:-1])])
        x, y = lab["tangent"].get_data()
        close(y, parabola(path[-1]) + slope(path[-1]) * (x - path[-1]))
    assert "86.53 − 0.0001 × (−16,044) ≈ 88.14" in lab.caption


def test_the_caption_tells_of_the_step_that_is_shown():
    lab = loss_and_descent.step_by_step()
    assert "Step 1: old θ − α × old slope = 80.00" in lab.frame([1e-4, 80, 0.5])["caption"]
    assert lab.set(rate=1e-3, step=0).caption == "At the start, θ = 80 and the slope is −40,000."
    assert "got worse" in lab.set(step=1).caption
    assert "diverged" in lab.set(step=20).caption
    assert "× (0) ≈ 90.91" in lab.set(rate=2.7e-4).caption
    assert "80.00 − 0.000275 × (−40,000) ≈ 91.00" in lab.set(rate=10**-3.56, step=1).caption


def test_two_parameters():
    lab = loss_and_descent.two_parameters()
    for b, w in [(0, 100), (1000, 60), (2500, 50)]:
        close(lab.set(b=b, w=w)["residuals"].get_ydata()[1::3], b + w * X)
        close(lab["now"].get_xydata(), [[b, w]])
        close(lab["drag b"].get_xydata(), [[0, b]])
        close(lab["drag w"].get_xydata(), [[80, b + 80 * w]])
    assert lab.caption.endswith("Residuals: 0, 0, 0. Loss J = 0.")


def test_the_ovals_close_and_the_line_shows_at_the_sliders_ends():
    lab = loss_and_descent.two_parameters()
    houses, bowl = lab.figure.axes
    ovals = [line.get_xydata() for line in bowl.lines if len(line.get_xydata()) > 2]
    for oval, height in zip(ovals, [1e4, 4e4, 1e5], strict=True):
        close(half_mse(np.column_stack([np.ones(3), X]), Y, oval), height)
        assert all(bowl.viewLim.contains(*point) for point in oval)
    for end in (0, 1):
        line = lab.set(b=5000 * end, w=100 * end)["line"]
        assert houses.viewLim.contains(0, np.interp(0, *line.get_data()))


def test_real_houses():
    lab = loss_and_descent.real_houses()
    for b, w, counting, steps in [(0, 0, "ones", 0), (-250, 480, "ones", 5), (0, 0, "tens", 500)]:
        lab.set(b=b, w=w, counting=counting, step=steps // 10 if counting == "tens" else steps)
        path = descend(HUNDREDS, PRICE, 0.1, steps, start=[b, w])
        close(lab["path"].get_xydata(), path)
        close(lab["trail"].get_data_3d(), [*path.T, half_mse(HUNDREDS, PRICE, path)])
        x, y = lab["line"].get_data()
        close(y, path[-1, 0] + path[-1, 1] * x)
        assert lab.caption.startswith(f"Step {steps}:")


def test_the_arrow_points_along_the_next_step():
    arrow = np.diff(loss_and_descent.real_houses()["downhill"].get_xydata(), axis=0)[0]
    step = np.diff(descend(HUNDREDS, PRICE, 0.1, 3), axis=0)[-1]
    close(arrow / np.hypot(*arrow), step / np.hypot(*step))


def test_after_five_steps_the_loss_is_nearly_lowest_but_the_weight_is_not_right():
    path = descend(HUNDREDS, PRICE, 0.1, 500)[[5, 500]]
    early, late = half_mse(HUNDREDS, PRICE, path)
    assert round(100 * (early / late - 1)) == 4
    close(path[:, 1].round(), [238, 298])


def test_the_sum_under_the_squares_works_out_as_it_is_printed():
    lab = loss_and_descent.move_the_line()
    for theta in (76, 81.75, 92.25, 104):
        terms, total = (
            lab.set(theta=theta).caption.replace(",", "").partition("(")[2].split(") / 6 = ")
        )
        squares = [float(term.rstrip("²")) ** 2 for term in terms.split(" + ")]
        assert abs(sum(squares) / 6 - float(total.rstrip("."))) <= 0.5

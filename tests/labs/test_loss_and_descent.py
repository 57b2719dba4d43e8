"""Lesson 01: its figures recomputed, and the answers to its choices."""

import numpy as np

from gdlib.labs import loss_and_descent
from gdlib.labs.loss_and_descent.exercises import line_slopes, train_line
from gdlib.labs.loss_and_descent.practice import FLOOR, on_page
from tests.labs.reference import HUNDREDS, PRICE, X, Y, close, descend, half_mse, parabola

RIGHT_OPTIONS = {
    "lowest_of_three_losses": "$2$, $2$ and $2$",
    "what_a_slope_tells": "at a smaller",
    "walk_along_a_contour": "4500",
    "level_move": "by 0.05, and lower",
    "what_we_seek": "with the smallest loss",
    "does_it_aim_at_the_bottom": "On a round bowl",
}


def bowl(b, w):
    return b**2 / 2 + w**2


def climb(point, direction):
    """The practice bowl's slope along a direction, by finite differences."""
    nudge = 1e-4 * np.divide(direction, np.hypot(*direction))
    return (bowl(*point + nudge) - bowl(*point - nudge)) / 2e-4


def arrow(line):
    return np.diff(line.get_xydata(), axis=0)[0]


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


def test_three_misses():
    lab = loss_and_descent.three_misses()
    assert "guesses 3500, 4200 and 4900" in lab.caption
    for theta in (60, 100, 110):
        close(lab.set(theta=theta)["residuals"].get_ydata().reshape(3, 3).T[:2], [Y, theta * X])


def test_the_best_notch_misses_all_three_houses():
    thetas = np.arange(76, 104.25, 0.25)
    assert thetas[parabola(thetas).argmin()] == 91
    caption = loss_and_descent.move_the_line().set(theta=91).caption
    assert "(450² + 40² + 370²) / 6 ≈ 56,833" in caption
    assert parabola(5500 / 60) > parabola(91)


def shows_the_secant(lab, loss, theta, h):
    steep = (loss(theta + h) - loss(theta)) / h
    x, y = lab.set(h=h, theta=theta)["secant"].get_data()
    close(y, loss(theta) + steep * (np.array(x) - theta), atol=1e-3)
    close(np.diff(lab["rise"].get_ydata()), steep)
    # Put back into the gold box, the magnified curve must lie on the loss.
    lens, box = lab["close curve"], lab["frame"].get_xy()
    shares = lens.axes.transLimits.transform(lens.get_xydata())
    x, y = (box[0] + shares * (box[2] - box[0])).T
    close(y, loss(x))


def test_practice_secant():
    lab = loss_and_descent.practice_secant()
    for theta, h in [(1, 2), (-2, 0.5), (1, 0.01)]:
        shows_the_secant(lab, np.square, theta, h)
    assert "by 0.0201. Divide by h = 0.01: the secant's slope is 2.01." in lab.caption


def test_secant():
    lab = loss_and_descent.secant()
    for theta, h in [(80, 10), (102, 1), (80, 0.01)]:
        shows_the_secant(lab, parabola, theta, h)
    assert lab.caption.endswith("slope is −39,982.")


def test_the_loss_multiplied_out_and_its_two_slopes():
    thetas = np.array([0, 80, 100])
    squares = ((thetas[:, None] * X - Y) ** 2).sum(axis=1)
    close(squares, 11_000 * thetas**2 - 2_000_000 * thetas + 91_250_000)
    close(slope(thetas[1:]).round(-3), [-40_000, 33_000])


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
    assert lab.set(rate=1e-4, step=0).caption == (
        "At the start, θ = 80 and the slope is −40,000.\n"
        "The grey arrow is the first step: θ will change by 4.00."
    )
    close(lab["first step"].get_xydata(), [[80, 275_000], [84, 275_000]])
    assert "got worse" in lab.set(rate=1e-3, step=1).caption
    assert "diverged" in lab.set(step=20).caption
    assert "× (0) = 90.91" in lab.set(rate=2.7e-4).caption
    assert "80.00 − 0.000275 × (−40,000) = 91.00" in lab.set(rate=10**-3.56, step=1).caption


def test_the_three_rates_in_the_text_land_zigzag_and_grow():
    def distances(rate):
        return descend(X[:, None], Y, rate, 8, start=[80])[:, 0] - 1000 / 11

    assert abs(distances(3e-4)[1]) < 1.2
    zigzag, growing = (path[1:] / path[:-1] for path in (distances(5e-4), distances(6e-4)))
    assert ((zigzag > -1) & (zigzag < 0)).all() and (growing < -1).all()


def test_the_three_steps_by_hand():
    path = descend(X[:, None], Y, 1e-4, 3, start=[80])[:, 0]
    close(path.round(2), [80, 84, 86.53, 88.14])
    close(slope(path[:3]).round(), [-40_000, -25_333, -16_044])
    close((path[2] * X - Y).round(), [-673, -308, 57])


def test_slice_the_bowl():
    lab = loss_and_descent.slice_the_bowl()
    for height, landed in [(1, []), (5.5, [2]), (12, [2, 4, 6, 8, 10])]:
        outline = lab.set(height=height)["outline"].get_xydata()
        close(bowl(*outline.T), height)
        close(lab["ring"].get_xydata(), on_page(outline, height))
        assert [k for k in range(2, 12, 2) if lab[f"floor {k}"].get_visible()] == landed
        assert all(lab[f"contour {k}"].get_visible() == (k <= height) for k in range(2, 12, 2))
    four = lab["contour 4"].get_xy()[:97]
    close(bowl(*four.T), 4)
    close(lab.set(height=4.8)["falling"].get_xydata()[1:-1], on_page(four, (4 + FLOOR) / 2))


def test_two_cuts():
    lab = loss_and_descent.two_cuts()
    assert "slope for b is 3, and the slope for w is 4" in lab.caption
    for b, w in [(3, 2), (-1.5, 0), (0, -2)]:
        lab.set(b=b, w=w)
        bs, ws = lab["b curve"].get_xdata(), lab["w curve"].get_xdata()
        close(lab["b curve"].get_ydata(), bowl(bs, w))
        close(lab["w curve"].get_ydata(), bowl(b, ws))
        close(lab["b cut"].get_xydata(), on_page(np.c_[bs, np.full(41, w)], bowl(bs, w)))
        for name, direction in [("b", (1, 0)), ("w", (0, 1))]:
            run, rise = arrow(lab[f"{name} tangent"])
            close(rise / run, climb((b, w), direction))


def test_turn_a_direction():
    lab = loss_and_descent.turn_a_direction()
    assert not lab["steepest up at 53"].get_visible()
    for angle, said in [(0, "3"), (53, "5"), (90, "4"), (143, "0"), (233, "−5"), (360, "3")]:
        direction = arrow(lab.set(angle=angle)["arrow"])
        close(lab["now"].get_xydata(), [[angle, climb((3, 2), direction)]])
        assert lab.caption.endswith(f"The slope that way is {said}.")
    assert lab["slopes"].get_ydata().argmax() == 53
    assert "0.6 along b and 0.8 along w" in lab.set(angle=53).caption


def test_the_gradient_is_drawn_from_our_feet():
    labels = loss_and_descent.gradient_on_the_map().figure.axes[0].artists
    lines = {each.text: each.line.get_xydata() for each in labels if hasattr(each, "text")}
    b, w = climb((3, 2), (1, 0)), climb((3, 2), (0, 1))
    close(lines["3 along b"], [[3, 2], [3 + b, 2]])
    close(lines["4 along w"], [[3 + b, 2], [3 + b, 2 + w]])
    close([lines["gradient (3, 4)"], lines["length 5"]], [[[3, 2], [3 + b, 2 + w]]] * 2)


def test_gradient_arrow():
    lab = loss_and_descent.gradient_arrow()
    assert lab.caption.endswith("(3, 2) − 0.25 × (3, 4) = (2.25, 1).")
    assert lab.set(step=1).caption.endswith("(2.25, 1) − 0.25 × (2.25, 2) ≈ (1.69, 0.5).")
    for b, w, step in [(3, 2, 0), (-5, 2.5, 3), (0, -2, 10), (0, 0, 4)]:
        path = [(b * 0.75**k, w * 0.5**k) for k in range(step + 1)]
        close(lab.set(b=b, w=w, step=step)["path"].get_xydata()[-1], path[-1])
        gradient = np.array([climb(path[-1], (1, 0)), climb(path[-1], (0, 1))])
        close([arrow(lab["gradient"]), -arrow(lab["step"])], [gradient / 4] * 2, atol=1e-9)
        close(bowl(*lab["contour"].get_xydata().T), bowl(*path[-1]))
        close(gradient @ arrow(lab["right angle"]), 0, atol=1e-9)


def test_the_board_rises_as_the_bowl_does():
    figure = loss_and_descent.straight_across().figure
    rises = [each for each in figure.axes[0].artists if "rises" in getattr(each, "text", "")]
    assert [label.text for label in rises] == ["rises 3", "rises 4", "rises 5"]
    for label in rises:
        close(np.hypot(*arrow(label.line)), 1)
        close(climb((3, 2), arrow(label.line)), int(label.text[-1]))


def test_the_two_slopes_and_the_loop_for_houses():
    def loss(b, w):
        return ((b + w * X - Y) ** 2).mean() / 2

    nudged = [(loss(1001, 60) - loss(999, 60)) / 2, (loss(1000, 61) - loss(1000, 59)) / 2]
    close([line_slopes(1000, 60, X, Y), nudged], [[-900, -160_000 / 3]] * 2)
    close(np.round(train_line(HUNDREDS[:, 1], PRICE, 0.1, 500)), [-24, 298])
    assert abs(train_line(100 * HUNDREDS[:, 1], PRICE, 0.1, 5)[1]) > 1e9
    assert loss(4500, 20) == 50_000 and 1e5 < loss(1500, 50) < loss(2500, 70) < 1e6


def test_a_right_angle_on_the_map_is_one_on_the_page():
    for name in ("turn_a_direction", "quarter_turn", "straight_across", "gradient_arrow"):
        lab = getattr(loss_and_descent, name)()
        lab.png()
        origin, corner = lab.figure.axes[0].transData.transform([(0, 0), (1, 1)])
        close(*(corner - origin))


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
    downhill = arrow(loss_and_descent.real_houses().set(step=2)["downhill"])
    step = np.diff(descend(HUNDREDS, PRICE, 0.1, 3), axis=0)[-1]
    close(downhill / np.hypot(*downhill), step / np.hypot(*step))


def test_after_five_steps_the_loss_is_nearly_lowest_but_the_weight_is_not_right():
    path = descend(HUNDREDS, PRICE, 0.1, 500)[[5, 500]]
    early, late = half_mse(HUNDREDS, PRICE, path)
    assert round(100 * (early / late - 1)) == 4
    close(path.round(), [[95, 238], [-24, 298]])
    assert descend(HUNDREDS, PRICE, 0.1, 50)[-1, 1] < 280


def test_the_sum_under_the_squares_works_out_as_it_is_printed():
    lab = loss_and_descent.move_the_line()
    for theta in (76, 81.75, 92.25, 104):
        working = lab.set(theta=theta).caption.replace(",", "").partition("(")[2]
        terms, result = working.split(") / 6 ")
        sign, total = result.rstrip(".").split()
        squares = [float(term.rstrip("²")) ** 2 for term in terms.split(" + ")]
        assert abs(sum(squares) / 6 - int(total)) <= 0.5
        assert sign == ("=" if sum(squares) == 6 * int(total) else "≈")

"""What a run says when it goes wrong, and where the warning points."""

import numpy as np
import pytest

import gdlib as gd

LINE = gd.SquaredError([1, 2, 3], [2, 4, 7])
COUNTS = gd.Poisson([10, 20, 30], [1000, 3000, 5000])
COIN = gd.CrossEntropy([1, 1], [0, 1], intercept=False)


class Root:
    """√θ, whose slope is infinite at 0, and which is not defined below it."""

    def __call__(self, theta):
        return np.sqrt(theta[0])

    def gradient(self, theta):
        return 0.5 / np.sqrt(theta)

    def hessian(self, theta):
        return -0.25 / theta[None] ** 1.5


RUNS = [
    (lambda: gd.gradient_descent(LINE, 9), r"went from 11.5 to \S+\. Try a smaller learning rate"),
    (lambda: gd.gradient_descent(COUNTS), "was 1, and in the next step it overflowed.*smaller"),
    (lambda: gd.gradient_descent(Root(), 9, start=[1]), "next step it was not a number.*rate.$"),
    (lambda: gd.gradient_descent(Root(), 2, start=[1]), "gradient overflowed.*loss is 0.*smaller"),
    (lambda: gd.gradient_descent(LINE, 0.5, 3), "worse than it began.*smaller"),
    (lambda: gd.parallel_descent([COUNTS] * 2), "it overflowed.*smaller"),
    (lambda: gd.parallel_descent([COUNTS] * 2, local_steps=5), "next step.*overflowed.*smaller"),
    (lambda: gd.delayed_descent([LINE] * 2, 0.3, delay=4), "shorter delay"),
    (lambda: gd.newton(COIN, [3], damped=False), "Leave Newton's method damped"),
    (lambda: gd.newton(Root(), [1e-250]), "Hessian overflowed.* at the start. Try another start"),
]


@pytest.mark.parametrize("run, said", RUNS)
def test_the_warning_names_the_cause_and_points_at_the_callers_line(run, said):
    with pytest.warns(gd.DivergenceWarning, match=said) as caught:
        run()
    assert [(w.filename, w.lineno) for w in caught] == [(__file__, run.__code__.co_firstlineno)]


@pytest.mark.parametrize("solver", [gd.gradient_descent, gd.newton, gd.bfgs, gd.lbfgs])
@pytest.mark.parametrize(
    "loss, start, cause",
    [
        (COUNTS, [0, 100], "the loss overflowed to infinity"),
        (Root(), [-1], r"the loss was not a number \(nan\)"),
        (Root(), [0], "the gradient overflowed to infinity"),
    ],
)
def test_a_bad_start_is_not_blamed_on_the_steps(solver, loss, start, cause):
    with pytest.warns(gd.DivergenceWarning, match=f"{cause} at the start. Try another") as caught:
        trace = solver(loss, start=start)
    assert trace.diverged and trace.steps == 0 and [w.filename for w in caught] == [__file__]


def test_a_loss_that_hardly_moves_is_not_said_to_go_from_a_number_to_itself():
    assert gd.gradient_descent(LINE, 1e-12).outcome.endswith("the loss stayed at about 11.5")

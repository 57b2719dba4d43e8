from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gdlib as gd
from gdlib.solvers.descent import batches_of

EXAMPLE = gd.SquaredError([[1, 2], [2, 1], [3, 4], [4, 3]], [6, 5, 12, 11])


class Valley:
    def __call__(self, theta):
        return theta @ theta / 2

    def gradient(self, theta):
        return theta


def test_worked_example():
    trace = gd.gradient_descent(EXAMPLE, 0.1, 1, start=[0, 1, 1])
    np.testing.assert_allclose(trace.path, [[0, 1, 1], [0.35, 1.95, 2]])
    np.testing.assert_allclose(trace.losses, [6.75, 2.051875])
    assert trace.samples_seen.tolist() == [0, 4] and not trace.converged


@given(st.floats(0.001, 0.129), st.integers(0, 300))
def test_batch_descent_follows_the_closed_form(rate, steps):
    shrink = np.linalg.matrix_power(np.eye(3) - rate * EXAMPLE.X1.T @ EXAMPLE.X1 / 4, steps)
    wanted = [1, 1, 2] - shrink @ [1, 1, 2]
    np.testing.assert_allclose(gd.gradient_descent(EXAMPLE, rate, steps).theta, wanted, atol=1e-10)


@given(st.integers(1, 40), st.data())
def test_each_epoch_visits_every_row_once(m, data):
    size = data.draw(st.integers(1, m))
    per_epoch, draws = -(-m // size), batches_of(m, size, 0, replace=False)
    for _ in range(3):
        assert sorted(np.concatenate(list(islice(draws, per_epoch)))) == list(range(m))


def test_replacement_misses_a_share_of_one_over_e():
    assert len(set(next(batches_of(10_000, 10_000, 0, replace=True)))) == pytest.approx(
        6321, abs=120
    )


def test_the_seed_decides_the_path():
    first, again, other = (gd.gradient_descent(EXAMPLE, 0.01, 9, 3, seed=s) for s in (1, 1, 2))
    assert (first.path == again.path).all() and (first.path != other.path).any()
    assert first.samples_seen[:4].tolist() == [0, 3, 4, 7]


@pytest.mark.parametrize("kind", [np.int8, np.uint8])
def test_a_small_numpy_integer_gives_the_same_batches(kind):
    loss = gd.SquaredError(np.linspace(0, 1, 300), np.arange(300))
    ours, wanted = (gd.gradient_descent(loss, 0.1, 9, size) for size in (kind(100), 100))
    assert (ours.path == wanted.path).all()


def test_a_decaying_rate_on_a_loss_with_no_data():
    trace = gd.gradient_descent(Valley(), gd.decaying(0.5, 1), 3, start=[1])
    assert trace.theta[0] == pytest.approx((1 - 1 / 2) * (1 - 1 / 4) * (1 - 1 / 6))


def test_mini_batch_steps_do_not_read_all_the_data():
    class Counting(gd.SquaredError):
        passes = 0

        def __call__(self, theta):
            self.passes += 1
            return super().__call__(theta)

    houses = gd.load_houses()
    loss = Counting(gd.standardise(houses["area"]), houses["price"])
    gd.gradient_descent(loss, 0.01, 5000, batch_size=8)
    assert loss.passes < 8


@pytest.mark.parametrize("rate, steps", [(0.14, 5000), (1e9, 1), (1e200, 1), (1e308, 9)])
def test_divergence_warns_and_keeps_the_finite_part(rate, steps):
    with pytest.warns(gd.DivergenceWarning, match="diverged"):
        trace = gd.gradient_descent(EXAMPLE, rate, steps)
    assert trace.diverged and not trace.converged and "diverged" in repr(trace)
    assert trace.steps < 100 and np.isfinite(trace.path).all() and np.isfinite(trace.losses).all()
    assert len(trace.samples_seen) == len(trace.path)


def test_a_spike_and_noise_are_not_divergence():
    spike = gd.gradient_descent(Valley(), lambda t: 100 if t == 0 else 0.5, 60, start=[1])
    assert spike.losses.max() > 1000 and spike.converged
    noisy = gd.gradient_descent(gd.SquaredError([-1, 0, 1], [1, -2, 1]), 0.1, 200, batch_size=1)
    assert not noisy.diverged and "worse than it began" in repr(noisy)


def test_converged_means_at_the_bottom():
    assert gd.gradient_descent(EXAMPLE, 0.1, 2000).converged
    assert gd.gradient_descent(EXAMPLE, 0.1, 5, start=[1, 1, 2]).converged
    narrow = gd.SquaredError([5e5, 6e5, 7e5], [5000, 5500, 6000])
    assert not gd.gradient_descent(narrow, 1e-12, 500).converged
    assert not gd.gradient_descent(gd.SigmoidSquaredError([1], [0]), start=[500, 500]).converged


@pytest.mark.parametrize(
    "name, values",
    {
        "learning_rate": [0, -1, np.nan, np.inf, "0.1", True, None, lambda t: 2 - t],
        "steps": [-1, 2.5, None],
        "batch_size": [0, -2, 5, 1.5, True],
        "start": [[0, 0], [0, 0, np.nan], "abc", [[0], [0], [0]]],
    }.items(),
)
def test_senseless_settings_are_named(name, values):
    for value in values:
        with pytest.raises(ValueError, match=name):
            gd.gradient_descent(EXAMPLE, **{name: value})

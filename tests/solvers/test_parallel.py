import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gdlib as gd

RNG = np.random.default_rng(0)
X, Y = RNG.normal(size=(40, 2)), RNG.integers(2, size=40)


def split(kind, cuts, **options):
    return [kind(x, y, **options) for x, y in zip(np.split(X, cuts), np.split(Y, cuts))]


@given(st.sets(st.integers(1, 39), max_size=5), st.sampled_from([gd.SquaredError, gd.CrossEntropy]))
def test_synchronous_rounds_are_batch_descent_however_the_rows_are_cut(cuts, kind):
    rate = gd.decaying(0.3, 5)
    ours = gd.parallel_descent(split(kind, sorted(cuts), l2=0.1), rate, 20)
    whole = gd.gradient_descent(kind(X, Y, l2=0.1), rate, 20)
    np.testing.assert_allclose(ours.path, whole.path, atol=1e-13)
    np.testing.assert_allclose(ours.losses, whole.losses)
    assert (ours.samples_seen == whole.samples_seen).all()


def test_local_steps_average_separate_runs():
    shards = split(gd.SquaredError, [10])
    ends = [gd.gradient_descent(shard, 0.2, 7).theta for shard in shards]
    np.testing.assert_allclose(
        gd.parallel_descent(shards, 0.2, 1, 7).theta, np.average(ends, 0, [10, 30])
    )


def test_each_round_asks_once_for_its_rate_and_the_workers_use_it():
    shards, rates, asked = split(gd.SquaredError, [10]), [0.3, 0.1, 0.2], []

    def rate(t):
        asked.append(t)
        return rates[t]

    theta = np.zeros(3)
    for alpha in rates:
        ends = [gd.gradient_descent(shard, alpha, 4, start=theta).theta for shard in shards]
        theta = np.average(ends, 0, [10, 30])
    np.testing.assert_allclose(gd.parallel_descent(shards, rate, 3, 4).theta, theta)
    assert asked == [0, 1, 2]


@pytest.mark.parametrize("delay", [0, 1, 5])
def test_delay_shrinks_the_stable_rate_to_the_known_limit(delay):
    limit, bowl = 2 * np.sin(np.pi / (4 * delay + 2)), [gd.SquaredError([1], [1], intercept=False)]
    assert gd.delayed_descent(bowl, 0.95 * limit, 5000, delay).converged
    with pytest.warns(gd.DivergenceWarning):
        assert gd.delayed_descent(bowl, 1.05 * limit, 5000, delay).diverged


@pytest.mark.parametrize(
    "shards", [[], [gd.SquaredError(X, Y), gd.SquaredError(X[:, 0], Y)], [(X, Y)]]
)
def test_senseless_shards_are_refused(shards):
    with pytest.raises(ValueError, match="(?i)shard"):
        gd.parallel_descent(shards)

"""On real worker processes."""

import os
import signal
import threading
import time
from functools import partial

import numpy as np
import psutil
import pytest
from distributed import LocalCluster

import gdlib as gd
from gdlib.solvers import cluster
from gdlib.solvers.parallel import shard_batch

SIZES = [30_000, 10_000, 60_000]


def loaders():
    def load(number, m):
        rng = np.random.default_rng(number)
        X = rng.normal(number, 1, size=(m, 10))
        return gd.CrossEntropy(X, X[:, 0] + rng.logistic(size=m) > 1)

    return [partial(load, number, m) for number, m in enumerate(SIZES)]


@pytest.fixture(scope="module")
def client():
    with gd.local_cluster() as client:
        yield client


def one_process(rounds):
    """Plain descent on the stacked data, with each round's three batches joined into one."""
    shards = [load() for load in loaders()]
    X1, y = np.vstack([s.X1 for s in shards]), np.concatenate([s.y for s in shards])
    theta = np.zeros(11)
    for t in range(rounds):
        parts = [sum(SIZES[:k]) + shard_batch(m, m // 100, 0, k, t) for k, m in enumerate(SIZES)]
        rows = np.concatenate(parts)
        theta = theta - 0.1 * X1[rows].T @ (1 / (1 + np.exp(-X1[rows] @ theta)) - y[rows]) / 1000
    return theta


def test_synchronous_equals_one_process_and_the_shards_stay_put(client):
    trace = gd.cluster_descent(client, loaders(), 0.1, 60, batch_size=1000)
    np.testing.assert_allclose(trace.theta, one_process(60), rtol=0, atol=1e-12)
    gd.cluster_descent(client, loaders(), 0.1, 30, local_steps=10)

    def sent(dask_worker):
        return sum(transfer["total"] for transfer in dask_worker.transfer_outgoing_log)

    # Results are counted too. The smallest shard alone is 960,000 bytes.
    assert 0 < sum(client.run(sent).values()) < 300_000


def test_local_steps_equal_the_simulation(client):
    settings = {"learning_rate": 0.1, "rounds": 5, "local_steps": 4, "batch_size": 64, "seed": 3}
    real = gd.cluster_descent(client, loaders(), **settings)
    simulated = gd.parallel_descent([load() for load in loaders()], **settings)
    np.testing.assert_allclose(real.path, simulated.path, rtol=0, atol=1e-12)
    np.testing.assert_allclose(real.losses, simulated.losses)


def test_a_workers_error_arrives_with_its_cause(client):
    with pytest.raises(ValueError, match=r"(?s)NaN.*shard \[1\]"):
        gd.cluster_descent(client, [loaders()[0], lambda: gd.CrossEntropy([np.nan], [1])])
    with pytest.raises(ValueError, match="not the shards themselves"):
        gd.cluster_descent(client, [gd.CrossEntropy([1], [1])])


def test_long_runs_show_progress(client, monkeypatch, capsys):
    monkeypatch.setattr(cluster, "QUIET_SECONDS", 0)
    gd.cluster_descent(client, loaders(), rounds=3)
    assert "3/3" in capsys.readouterr().err


def test_killing_a_worker_changes_nothing(client):
    victim = psutil.Process(min(client.run(os.getpid).values()))

    def rate(t):
        if t == 10:
            victim.kill()
        return 0.1

    trace = gd.cluster_descent(client, loaders(), rate, 25, batch_size=1000)
    assert not victim.is_running()
    np.testing.assert_allclose(trace.theta, one_process(25), rtol=0, atol=1e-12)


def test_an_interrupt_while_starting_leaves_no_worker(monkeypatch):
    started = []

    def interrupted(**options):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        started.append(LocalCluster(**options))
        return started[0]

    monkeypatch.setattr(cluster, "LocalCluster", lambda **o: time.sleep(0.1) or interrupted(**o))
    with pytest.raises(KeyboardInterrupt), gd.local_cluster(1):
        pytest.fail("The interrupt was lost.")
    assert started[0].status.name == "closed" and not started[0].workers


def test_the_cluster_is_on_loopback_and_an_interrupt_closes_it():
    with pytest.raises(KeyboardInterrupt), gd.local_cluster() as client:
        workers = [psutil.Process(pid) for pid in client.run(os.getpid).values()]
        sockets = [c for p in [psutil.Process(), *workers] for c in p.net_connections()]
        assert {c.laddr.ip for c in sockets if c.status == "LISTEN"} == {"127.0.0.1"}
        trace = gd.cluster_descent(client, loaders(), rounds=2)
        raise KeyboardInterrupt
    assert len(workers) == 2 and not psutil.wait_procs(workers, timeout=20)[1]
    assert trace.losses[0] == pytest.approx(np.log(2)) and "not converged" in repr(trace)

"""On real worker processes."""

import asyncio
import os
import signal
import socket
import ssl
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import psutil
import pytest
from distributed.core import rpc

import gdlib as gd
from gdlib.solvers import cluster
from gdlib.solvers.parallel import shard_batch

SIZES = [30_000, 10_000, 60_000]
unix_only = pytest.mark.skipif(sys.platform == "win32", reason="Needs Unix signals or file modes.")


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


def addresses(client):
    """Where the scheduler, the workers and their nannies listen."""
    workers = client.scheduler_info()["workers"]
    return [client.scheduler.address, *workers, *(worker["nanny"] for worker in workers.values())]


def answers(address, context):
    """Whether a Dask process replies to a call, over TLS with this context or else plain TCP."""

    async def call():
        url = ("tls://" if context else "tcp://") + address.partition("://")[2]
        async with rpc(url, connection_args={"ssl_context": context}, timeout=1) as remote:
            return "type" in await remote.identity()

    try:
        return asyncio.run(call())
    except OSError:
        return False


def presenting(security):
    """A TLS context that accepts any server, so that a refusal can only be the server's."""
    if security:
        context = security.get_connection_args("client")["ssl_context"]
    else:
        context = ssl.create_default_context()
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


def test_every_process_answers_only_to_this_clusters_certificate():
    with gd.local_cluster(1) as other:
        another_clusters = other.security
    with gd.local_cluster(1) as client:
        callers = {
            "plain TCP": None,
            "no certificate": presenting(None),
            "another cluster's": presenting(another_clusters),
            "its own": presenting(client.security),
        }
        scheduler, worker, nanny = addresses(client)
        for address in (scheduler, worker, nanny):
            admitted = [name for name, context in callers.items() if answers(address, context)]
            assert admitted == ["its own"], address


def test_a_caller_that_hangs_up_breaks_no_other_connection():
    with gd.local_cluster(1) as client:
        workers = set(client.nthreads())
        for address in addresses(client):
            host, port = address.removeprefix("tls://").split(":")
            for context in (None, presenting(None), presenting(client.security)):
                with socket.create_connection((host, int(port))) as caller:
                    if context:
                        context.wrap_socket(caller).close()
                time.sleep(0.1)
                assert client.submit(abs, -1, pure=False).result(timeout=30) == 1
        assert set(client.nthreads()) == workers


def listening(processes):
    sockets = [s for process in processes for s in process.net_connections()]
    return {f"{s.laddr.ip}:{s.laddr.port}" for s in sockets if s.status == "LISTEN"}


def test_the_only_ports_are_the_guarded_ones_on_loopback():
    before = listening([psutil.Process()])
    with gd.local_cluster(1) as client:
        processes = [psutil.Process(), *map(psutil.Process, client.run(os.getpid).values())]
        opened = listening(processes) - before
        assert {f"tls://{port}" for port in opened} == set(addresses(client))
        assert all(port.startswith("127.0.0.1:") for port in opened)
        assert "tls://" in client._repr_html_()  # showing the client needs no dashboard


@unix_only
def test_files_are_private_hold_no_key_and_are_gone_afterwards(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    import_path = list(sys.path)
    with gd.local_cluster(1) as client:
        (scratch,) = tmp_path.iterdir()
        assert scratch.stat().st_mode & 0o777 == 0o700
        (folder,) = client.run(lambda dask_worker: dask_worker.local_directory).values()
        assert Path(folder).is_relative_to(scratch)
        assert sys.path == import_path

        (worker,) = map(psutil.Process, client.run(os.getpid).values())
        files = [path.read_bytes() for path in scratch.rglob("*") if path.is_file()]
        key = client.security.tls_worker_key.splitlines()[2]
        assert key not in str([files, worker.cmdline(), worker.environ()])
        client.cluster.scale(2)  # a new nanny puts the folder on sys.path again
        client.wait_for_workers(2)
    assert not list(tmp_path.iterdir()) and sys.path == import_path


INTERRUPTED = """
import multiprocessing, signal, gdlib
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    with gdlib.local_cluster(1):
        print("The interrupt was lost.")
except KeyboardInterrupt:
    print("Workers left:", len(multiprocessing.active_children()))
"""


@unix_only
def test_an_interrupt_while_starting_is_quiet_and_leaves_no_worker():
    with psutil.Popen(
        [sys.executable, "-c", INTERRUPTED],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        start_new_session=True,
    ) as kernel:
        while not any(
            "spawn_main" in str(child.cmdline()) and child.cpu_times().user > 0.1
            for child in kernel.children()
        ):
            assert kernel.poll() is None, kernel.stdout.read()
            time.sleep(0.01)
        os.killpg(kernel.pid, signal.SIGINT)  # Jupyter interrupts the kernel's children too
        assert kernel.communicate(timeout=120)[0] == "Workers left: 0\n"


def test_an_interrupt_closes_the_cluster():
    with pytest.raises(KeyboardInterrupt), gd.local_cluster() as client:
        workers = [psutil.Process(pid) for pid in client.run(os.getpid).values()]
        trace = gd.cluster_descent(client, loaders(), rounds=2)
        raise KeyboardInterrupt
    assert len(workers) == 2 and not psutil.wait_procs(workers, timeout=20)[1]
    assert trace.losses[0] == pytest.approx(np.log(2)) and "not converged" in repr(trace)

"""The rounds of `parallel`, with each shard living on a Dask worker."""

from __future__ import annotations

import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import cycle
from multiprocessing import resource_tracker
from typing import Any

from distributed import Client, get_worker
from numpy.typing import ArrayLike
from tqdm import tqdm

from gdlib import inputs
from gdlib.losses import Loss
from gdlib.solvers.parallel import Sharded, averaged_rounds
from gdlib.solvers.private_cluster import private_cluster
from gdlib.solvers.settings import Rate
from gdlib.solvers.trace import Trace

Loader = Callable[[], Loss]
QUIET_SECONDS = 5  # a run shorter than this shows no progress bar


@contextmanager
def local_cluster(workers: int = 2) -> Iterator[Client]:
    """A client for worker processes on loopback, closed however the ``with`` block ends.

    Only this client can use them: every connection needs a key that is made for this cluster.
    There is no dashboard.
    """
    workers = inputs.whole(workers, "workers", 1)
    cleanup = ExitStack()
    # Started and closed in a thread, because an interrupt halfway would leave the workers running.
    with ThreadPoolExecutor(1, initializer=_block_interrupts) as thread:
        try:
            cluster = thread.submit(cleanup.enter_context, private_cluster(workers)).result()
            with Client(cluster, set_as_default=False) as client:
                client.wait_for_workers(workers, timeout=120)
                yield client
        finally:
            thread.submit(cleanup.close).result()


def _block_interrupts() -> None:
    """Keep interrupts from the workers that this thread starts, or each prints a traceback."""
    if sys.platform != "win32":
        resource_tracker.ensure_running()  # first, because starting it unblocks the signal
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})


def cluster_descent(
    client: Client,
    loaders: Sequence[Loader],
    learning_rate: Rate = 0.1,
    rounds: int = 200,
    local_steps: int = 1,
    batch_size: int | None = None,
    start: ArrayLike | None = None,
    seed: int = 0,
) -> Trace:
    """`parallel_descent` on a Dask cluster. Only parameters and gradients travel.

    Each loader is a function of no arguments that reads or makes one shard and returns its loss.
    It must always give the same rows, since a shard whose worker dies is simply loaded again.
    The shards are freed when the run ends, so ``trace.losses`` loads them once more: on the
    cluster if it is still open, and otherwise here, one at a time.
    """
    if any(not callable(loader) or hasattr(loader, "gradient") for loader in loaders):
        raise ValueError(
            "Pass functions that load the shards, not the shards themselves, "
            "as in [functools.partial(load, k) for k in range(4)]."
        )
    shards = _Remote(client, loaders)
    try:
        with tqdm(total=rounds, unit="round", delay=QUIET_SECONDS) as bar:
            settings = learning_rate, rounds, local_steps, batch_size, start, seed
            trace = averaged_rounds(Sharded(shards.each), *settings, after_round=bar.update)
        _ = trace.converged  # judged now, while the shards are still loaded
        return trace
    finally:
        shards.release()


@dataclass
class _SizedShard:
    """A shard that tells Dask its true size, so that Dask leaves it on its worker."""

    loss: Loss

    def __sizeof__(self) -> int:
        return sum(
            getattr(part, "nbytes", 0) for part in getattr(self.loss, "__dict__", {}).values()
        )


def _load(loader: Loader) -> _SizedShard:
    return _SizedShard(loader())


def _work(task: Callable[..., Any], held: _SizedShard, *arguments: Any) -> tuple[Any, str]:
    return task(held.loss, *arguments), get_worker().address


class _Remote:
    """Shards made by tasks, which Dask can repeat, and used on the workers that hold them."""

    def __init__(self, client: Client, loaders: Sequence[Loader]) -> None:
        self.client, self.loaders = client, loaders
        client.wait_for_workers(1, timeout=120)
        self.addresses = [address for address, _ in zip(cycle(sorted(client.nthreads())), loaders)]
        self.held = self._load_all()

    def _submit(self, k: int, *call: Any) -> Any:
        # Without a preference Dask soon ignores where the data is; a strict one hangs if a worker dies.
        return self.client.submit(
            *call, workers=[self.addresses[k]], allow_other_workers=True, pure=False
        )

    def _load_all(self) -> list[Any]:
        return [self._submit(k, _load, loader) for k, loader in enumerate(self.loaders)]

    def each(self, task: Callable[..., Any], *arguments: Any) -> list[Any]:
        if not self.held and self.client.status != "running":
            return [task(loader(), k, *arguments) for k, loader in enumerate(self.loaders)]
        held = self.held or self._load_all()
        futures = [
            self._submit(k, _work, task, shard, k, *arguments) for k, shard in enumerate(held)
        ]
        try:
            replies = self.client.gather(futures)
        except Exception as error:
            failed = [k for k, future in enumerate(futures) if future.status == "error"]
            error.add_note(f"This happened on a worker, with shard {failed} (counting from 0).")
            raise
        self.addresses = [address for _, address in replies]
        return [result for result, _ in replies]

    def release(self) -> None:
        for shard in self.held:
            shard.release()
        self.held = []

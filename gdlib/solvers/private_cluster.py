"""A Dask cluster that other accounts on the same machine cannot use."""

import logging
import ssl
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from distributed import Nanny, Scheduler, Security, SpecCluster, Worker


@contextmanager
def private_cluster(workers: int) -> Iterator[SpecCluster]:
    """Start worker processes that share a new key and a private scratch folder."""
    security = _Security.temporary()
    # Dask imports from its scratch folder, and the default one can belong to another account.
    with tempfile.TemporaryDirectory(prefix="gdlib-", ignore_cleanup_errors=True) as scratch:
        shared = {
            "host": "127.0.0.1",
            "protocol": "tls://",
            "security": security,
            "local_directory": scratch,
            "dashboard": False,
        }
        worker = {
            "worker_class": _Worker,
            "nthreads": 1,
            "memory_limit": None,
            "silence_logs": logging.CRITICAL,
        }
        nanny = {"cls": Nanny, "options": shared | worker}
        try:
            with SpecCluster(
                scheduler={"cls": _Scheduler, "options": shared},
                workers=dict.fromkeys(range(workers), nanny),
                worker=nanny,
                security=security,
                silence_logs=logging.CRITICAL,
            ) as cluster:
                _stop_importing_from(scratch)  # or a later cluster's workers would inherit it
                yield cluster
        finally:
            _stop_importing_from(scratch)


def _stop_importing_from(folder: str) -> None:
    """Take a folder off ``sys.path``. Once it is deleted, anyone could make one of that name."""
    sys.path[:] = [entry for entry in sys.path if not str(entry).startswith(folder)]


class _NoWebPages:
    """Dask's status pages and logs ask for no key, and no setting turns their port off."""

    def start_http_server(self, *arguments: Any, **options: Any) -> None:
        pass


class _Scheduler(_NoWebPages, Scheduler):
    """A scheduler with no HTTP port."""


class _Worker(_NoWebPages, Worker):
    """A worker with no HTTP port."""


class _Security(Security):
    """Dask's TLS settings, with sockets whose errors do not affect other sockets."""

    def _get_tls_context(self, *arguments: Any) -> ssl.SSLContext:
        context = super()._get_tls_context(*arguments)
        context.sslsocket_class = _Socket
        return context


class _Socket(ssl.SSLSocket):
    """A TLS socket that does not break other sockets when its connection is lost.

    After a broken pipe, Python 3.13 leaves the error in OpenSSL's queue, and raises it again for
    healthy sockets of the same thread: https://github.com/python/cpython/issues/148594
    """

    def do_handshake(self, *arguments: Any, **options: Any) -> None:
        with _clearing_error_queue():
            super().do_handshake(*arguments, **options)

    def read(self, *arguments: Any, **options: Any) -> Any:
        with _clearing_error_queue():
            return super().read(*arguments, **options)

    def send(self, *arguments: Any, **options: Any) -> int:
        with _clearing_error_queue():
            return super().send(*arguments, **options)


@contextmanager
def _clearing_error_queue() -> Iterator[None]:
    """Empty OpenSSL's error queue after a lost connection."""
    try:
        yield
    except ConnectionError:
        # Python has no call for this, but it does empty the queue when it rejects a cipher.
        with suppress(ssl.SSLError):
            ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).set_ciphers("no such cipher")
        raise

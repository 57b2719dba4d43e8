"""A loopback proxy that makes a server on this machine feel as far away as Binder."""

import asyncio
import contextlib
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any


@dataclass
class Link:
    """`server` holds the facts of the server as reached through the proxy."""

    server: dict[str, Any]
    round_trip: float = 0  # seconds; it may be changed at any time


@contextlib.contextmanager
def slow_link(server: dict[str, Any]) -> Iterator[Link]:
    loop, link = asyncio.new_event_loop(), Link(server)

    async def relay(source: asyncio.StreamReader, target: asyncio.StreamWriter) -> None:
        def deliver(data: bytes) -> None:
            if not target.is_closing():
                target.write(data)

        due = 0.0
        with contextlib.suppress(ConnectionError):
            while data := await source.read(1 << 16):
                due = max(due + 1e-6, loop.time() + link.round_trip / 2)  # keeps the order
                loop.call_at(due, deliver, data)
        loop.call_at(due + 1e-6, target.close)

    async def connect(from_page: asyncio.StreamReader, to_page: asyncio.StreamWriter) -> None:
        from_server, to_server = await asyncio.open_connection("127.0.0.1", server["port"])
        await asyncio.gather(relay(from_page, to_server), relay(from_server, to_page))

    async def serve() -> None:
        async with await asyncio.start_server(connect, "127.0.0.1", 0) as proxy:
            link.server = server | {"url": f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}/"}
            ready.set()
            await done.wait()
            for task in asyncio.all_tasks() - {asyncio.current_task()}:
                task.cancel()

    ready, done = threading.Event(), asyncio.Event()
    loop.set_exception_handler(lambda *_: None)  # connections are cut short at the end
    thread = threading.Thread(target=loop.run_until_complete, args=[serve()], daemon=True)
    thread.start()
    ready.wait()
    try:
        yield link
    finally:
        loop.call_soon_threadsafe(done.set)
        thread.join(5)

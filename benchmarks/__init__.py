"""Speed and memory, each beside a peer measured in the same run (`make bench`)."""

import time
from collections.abc import Callable, Iterable
from statistics import median


def race(*runners: Callable[[], object], repeats: int = 7, pause: float = 0) -> list[float]:
    """Each runner's median seconds. They take turns, so that a busy moment hits all alike."""
    times: list[list[float]] = [[] for _ in runners]
    for _ in range(repeats + 1):
        for runner, record in zip(runners, times):
            time.sleep(pause)
            began = time.perf_counter()
            runner()
            record.append(time.perf_counter() - began)
    return [median(record[1:]) for record in times]


def table(header: list[str], rows: Iterable[Iterable[object]]) -> None:
    """Print a Markdown table, row by row as the rows are measured."""
    print("\n| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)

"""A throwaway server, and timing."""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import psutil

from tests.servers import Server


@contextmanager
def running_server() -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as home:
        server = Server(home).start()
        try:
            yield server
        finally:
            server.stop()


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_seconds(work: Callable[[], object], runs: int = 3) -> float:
    return statistics.median(seconds(work) for _ in range(runs))


def p95(samples: Sequence[float]) -> float:
    return statistics.quantiles(samples, n=20, method="inclusive")[-1]


def peak_mib(process_id: int) -> float:
    """Linux only."""
    status = Path(f"/proc/{process_id}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def worker_peak_mib(server: Server) -> float:
    return max(peak_mib(child.pid) for child in psutil.Process(server.process.pid).children())


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, a row as soon as it is measured."""
    print(f"\n| {' | '.join(header)} |\n|{' --- |' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"

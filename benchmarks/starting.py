"""How soon a server answers, what it holds while idle, and what the smallest requests cost it."""

import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial

import psutil

from benchmarks.harness import print_table, seconds
from tests.scaled.teams import publish
from tests.servers import Server

_STARTS = 5
_REQUESTS = 300


def cpu_seconds(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:2])


def start(server: Server) -> tuple[float, float]:
    """Seconds until it has answered an operation: by the clock, and of its own CPU."""
    return seconds(lambda: server.start().local.projects()), cpu_seconds(psutil.Process(server.process.pid))


def request_cost(web: psutil.Process, call: Callable[[], object]) -> str:
    call()
    before = cpu_seconds(web)
    took = statistics.median(seconds(call) for _ in range(_REQUESTS))
    return f"{took * 1000:.1f} ms, {(cpu_seconds(web) - before) / _REQUESTS * 1000:.1f} ms of CPU"


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        server = Server(home)
        starts = [start(server)]
        try:
            for _ in range(_STARTS):
                server.stop()
                starts.append(start(server))
            later = map(statistics.median, zip(*starts[1:], strict=True))
            rows = [
                ("Start on a new data folder", "{:.2f} s, {:.2f} s of CPU".format(*starts[0])),
                ("Start on a used one", "{:.2f} s, {:.2f} s of CPU".format(*later)),
            ]
            time.sleep(3)
            web = psutil.Process(server.process.pid)
            for what, group in (("Idle web process", [web]), ("Its idle children", web.children())):
                rows.append((what, f"{sum(each.memory_info().rss for each in group) / 2**20:.0f} MiB"))
            publish(server.local, "box")
            calls = {
                "`/healthz`": partial(server.local.raw, "GET", "/healthz"),
                "`status`": partial(server.local.status, project="box"),
                "`mark`": partial(server.local.mark, project="box", point=(5, 5, 10)),
            }
            rows += [(what, request_cost(web, call)) for what, call in calls.items()]
        finally:
            server.stop()
    print_table(("What", "Measured"), rows)


if __name__ == "__main__":
    main()

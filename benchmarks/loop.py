"""How quickly the review loop answers. Usage: python -m benchmarks.loop"""

import os
import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat

from benchmarks.harness import p95, peak_mib, print_table, running_server, seconds, verdict
from tests.servers import Browser, Server, eventually, next_event
from tests.stl_builder import box

RUNS = 60
PROJECT = {"project": "loop"}


def send_to_wait(server: Server) -> list[float]:
    """From just before the Send request until the waiting agent has its answer."""
    person, agent = server.rest("reviewer", "--reviewer"), server.local
    samples = []
    with ThreadPoolExecutor() as threads:
        for _ in range(RUNS):
            person.mark(point=[5, 5, 10], **PROJECT)
            woken = threads.submit(lambda: (agent.wait(**PROJECT)["submission"]["id"], time.perf_counter()))
            eventually(lambda: agent.status(**PROJECT)["notifier"]["listening"])
            start = time.perf_counter()
            person.submit(**PROJECT)
            samples.append(woken.result()[1] - start)
            agent.read(**PROJECT)
    return samples


def open_to_page(server: Server) -> list[float]:
    """From just before `open`, of files that are already imported, until the page's socket has the event."""
    agent, browser = server.local, Browser(server)
    uploads = [agent.upload(box(size), "box.stl") for size in (11, 12)]
    for upload in uploads:
        browser.join(agent.open(file=[upload], **PROJECT)["url"])
    samples = []
    with browser.socket("loop") as page, ThreadPoolExecutor() as threads:
        eventually(lambda: agent.status(**PROJECT)["present"])
        for run in range(RUNS):
            start = time.perf_counter()
            opening = threads.submit(agent.open, file=[uploads[run % 2]], **PROJECT)
            while next_event(page)["kind"] != "activated":
                pass
            samples.append(time.perf_counter() - start)
            opening.result()
    return samples


def during_upload(server: Server) -> tuple[float, list[float]]:
    """The web process's growth in peak memory, and the times of other requests meanwhile."""
    before = peak_mib(server.process.pid)
    samples = []
    with ThreadPoolExecutor() as threads:
        body = repeat(os.urandom(1_000_000), 300)
        uploading = threads.submit(
            server.local.json, "POST", "/uploads?name=a.stl", body, {"Content-Length": "300000000"}
        )
        while not uploading.done():
            samples.append(seconds(server.local.inspect))
        uploading.result()
    return peak_mib(server.process.pid) - before, samples


def rows(server: Server) -> Iterator[tuple[str, ...]]:
    def timed(what: str, samples: list[float], target: float) -> tuple[str, ...]:
        figures = (f"{value * 1000:.0f} ms" for value in (statistics.median(samples), p95(samples), target))
        return what, *figures, verdict(p95(samples) < target)

    server.local.open(file=[server.local.upload(box(), "box.stl")], **PROJECT)
    growth, others = during_upload(server)
    yield timed("Another request during a 300 MB upload", others, 0.1)
    yield "Web process memory added by that upload", f"{growth:.0f} MiB", "", "100 MB", verdict(growth < 95)
    status = [seconds(lambda: server.cli("status", "--project", "loop")) for _ in range(20)]
    yield timed("`meshcue status`, whole process", status, 0.4)
    yield timed("Send to a woken `wait`", send_to_wait(server), 0.1)
    yield timed("`open` to the page's event", open_to_page(server), 0.1)


if __name__ == "__main__":
    with running_server() as running:
        print_table(("What", "Median", "p95", "Target", ""), rows(running))

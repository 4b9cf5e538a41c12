"""200 pages, 50 waiting agents and 20 people who mark every 2 s, while 2M-triangle models are imported."""

import argparse
import asyncio
import os
import secrets
import statistics
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from benchmarks.crowd.calling import Calls, Tally
from benchmarks.crowd.members import Page, counting_errors, mark_steadily, wait_and_read
from benchmarks.harness import p95, print_table, running_server, verdict
from benchmarks.meshes import lumpy_torus
from meshcue.contract import catalogue
from meshcue.contract.operation import OWNER_HEADER
from tests import services
from tests.scaled.teams import Team, publish
from tests.servers import Browser, Rest, Server
from tests.stl_builder import box, stl

PAGES, AGENTS, PEOPLE = 200, 50, 20
TARGET_SECONDS = 0.25
_SAMPLES = 10
_SETTLE_SECONDS = 3


@dataclass
class Stack:
    webs: list[Server]
    roots: dict[str, list[int]]
    """Process ids, by the name under which they are reported. Their descendants count with them."""

    def processes(self) -> dict[str, list[psutil.Process]]:
        webs = [psutil.Process(web.process.pid) for web in self.webs]
        found = {"web": webs, "geometry": [child for web in webs for child in web.children(recursive=True)]}
        for name, ids in self.roots.items():
            found[name] = [each for root in map(psutil.Process, ids) for each in (root, *root.children(recursive=True))]
        return found | {"load generator": [psutil.Process()]}


@dataclass
class Run:
    tally: Tally = field(default_factory=Tally)
    imports: list[tuple[float, float]] = field(default_factory=list)
    """From the start of each upload until the model is published."""
    samples: list[tuple[float, int, dict[str, tuple[float, float]]]] = field(default_factory=list)
    """The time, the requests so far, and each group of processes' MiB and CPU seconds."""


@contextmanager
def started(scaled: bool) -> Iterator[Stack]:
    with ExitStack() as running:
        if not scaled:
            yield Stack([running.enter_context(running_server())], {})
            return
        root = Path(running.enter_context(tempfile.TemporaryDirectory()))
        postgres, redis = running.enter_context(services.Postgres()), running.enter_context(services.Redis())
        shared = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url, "MESHCUE_FILES": str(root / "files")}
        team = running.enter_context(Team(root, **shared))
        webs, members = [team.web(), team.web()], {"geometry": team.worker(), "Postgres": postgres, "Redis": redis}
        yield Stack(webs, {name: [member.process.pid] for name, member in members.items()})


def gather_crowd(
    stack: Stack, agent: Rest, options: argparse.Namespace, tally: Tally
) -> tuple[list[Page], list[Calls]]:
    """Each agent owns a project. Page n is a person of their own in project n modulo `projects`."""
    agents, pages = [], []
    for number in range(AGENTS):
        owner = agent.having({OWNER_HEADER: f"agent-{number}"})
        publish(owner, f"load-{number}", box(10 + number))
        agents.append(Calls(stack.webs[number % len(stack.webs)].port, f"load-{number}", owner.headers, tally))
    for number in range(PAGES):
        project, browser = f"load-{number % options.projects}", Browser(stack.webs[0])
        browser.join(agent.invite(project=project)["url"], f"Reviewer {number}")
        cookies = {name: cookie.value for name, cookie in browser.cookies.items()}
        headers = {
            "Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items()),
            "X-CSRFToken": next(value for name, value in cookies.items() if name.endswith("_csrf")),
        }
        # Every project has pages on every web process, and so has the marking.
        web = stack.webs[(number + number // PEOPLE) % len(stack.webs)]
        pages.append(Page(Calls(web.port, project, headers, tally), fetches=options.all_fetch or number < PEOPLE))
    return pages, agents


async def import_steadily(agent: Rest, model: bytearray, every: float, until: float, run: Run) -> None:
    while (began := time.monotonic()) < until:
        # Another header makes another file, which the server has to import afresh.
        model[:16] = secrets.token_hex(8).encode()
        with counting_errors(run.tally):
            assert not (await asyncio.to_thread(publish, agent, "large", model, "scan.stl"))["reused"]
            run.imports.append((began, time.monotonic()))
        await asyncio.sleep(min(began + every, until) - time.monotonic())


def usage(group: Sequence[psutil.Process]) -> tuple[float, float]:
    """MiB and CPU seconds. Where the system can tell, memory that processes share counts once."""
    mib = cpu = 0.0
    for process in group:
        with suppress(psutil.Error):
            memory = process.memory_full_info()
            mib += getattr(memory, "pss", memory.rss) / 2**20
            cpu += sum(process.cpu_times()[:4])
    return mib, cpu


def sample(stack: Stack, run: Run) -> None:
    used = {name: usage(group) for name, group in stack.processes().items()}
    run.samples.append((time.monotonic(), run.tally.requests, used))


async def apply_load(stack: Stack, options: argparse.Namespace) -> Run:
    run, agent = Run(), stack.webs[0].rest("agent")
    vertices, triangles = lumpy_torus(2_000_000)
    model = bytearray(stl(vertices[triangles]))
    pages, agents = gather_crowd(stack, agent, options, run.tally)
    wait, read = (catalogue.operation(name).path.partition("}")[2] for name in ("wait", "read"))
    lasting = [asyncio.create_task(wait_and_read(calls, wait, read)) for calls in agents]
    for page in pages:
        lasting.append(asyncio.create_task(page.listen()))
        await page.listening.wait()
    await asyncio.sleep(_SETTLE_SECONDS)

    until = time.monotonic() + options.minutes * 60
    working = [asyncio.create_task(import_steadily(agent, model, options.import_every, until, run))]
    for number, own in enumerate(pages[:PEOPLE]):
        others = [page for page in pages if page.calls.project == own.calls.project and page is not own]
        working.append(asyncio.create_task(mark_steadily(own, others, number, until)))
    await asyncio.to_thread(sample, stack, run)
    for left in range(_SAMPLES, 0, -1):
        await asyncio.sleep((until - time.monotonic()) / left)
        await asyncio.to_thread(sample, stack, run)
    await asyncio.gather(*working)
    await asyncio.sleep(_SETTLE_SECONDS)
    if missing := sum(len(page.awaited) for page in pages):
        run.tally.errors["a mark did not reach a page"] = missing
    for task in lasting:
        task.cancel()
    await asyncio.wait(lasting)
    return run


def timing_row(what: str, seconds: Sequence[float]) -> tuple[object, ...]:
    if len(seconds) < 2:
        return what, len(seconds), "", "", "", verdict(False)
    shown = (f"{value * 1000:.0f} ms" for value in (statistics.median(seconds), p95(seconds), max(seconds)))
    return what, len(seconds), *shown, verdict(p95(seconds) < TARGET_SECONDS)


def report(run: Run) -> None:
    rows = []
    for what, times in (("Acknowledged", run.tally.acknowledged), ("On another page", run.tally.reached)):
        during = [took for due, took in times if any(due < end and began < due + took for began, end in run.imports)]
        rows += [timing_row(what, [took for _, took in times]), timing_row(f"{what}, during an import", during)]
    print_table(("A mark", "Count", "p50", "p95", "Slowest", "p95 under 250 ms"), rows)

    (began, requests_before, first), (ended, requests, last) = run.samples[0], run.samples[-1]
    rows = [(f"MiB at {at - began:.0f} s", *(f"{mib:.0f}" for mib, _ in used.values())) for at, _, used in run.samples]
    rows.append(("Share of a core", *(f"{(last[name][1] - first[name][1]) / (ended - began):.0%}" for name in first)))
    print_table(("", *first), rows)

    importing = statistics.median([end - start for start, end in run.imports] or [0])
    print(f"\n{(requests - requests_before) / (ended - began):.0f} requests a second, on {os.cpu_count()} cores.")
    print(f"{len(run.imports)} imports, median {importing:.1f} s. Errors: {dict(run.tally.errors) or 'none'}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--scaled", action="store_true", help="two web processes, a worker, Postgres and Redis")
    parser.add_argument("--all-fetch", action="store_true", help="after an event all pages make a page's calls, not 20")
    spreads = {"type": int, "choices": range(1, AGENTS + 1), "metavar": "N", "default": PEOPLE}
    parser.add_argument("--projects", help="how many the pages are spread over; default 20", **spreads)  # type: ignore[arg-type]
    parser.add_argument("--import-every", type=float, default=15, help="seconds; each import stores about 150 MB")
    options = parser.parse_args()
    with started(options.scaled) as stack:
        run = asyncio.run(apply_load(stack, options))
    report(run)
    raise SystemExit(bool(run.tally.errors))


if __name__ == "__main__":
    main()

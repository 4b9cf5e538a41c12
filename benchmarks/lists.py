"""Every list, and `status`, with 1,000 projects, 10,000 versions and 100,000 marks."""

import argparse
import statistics
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import psutil

from benchmarks.harness import print_table, seconds, verdict
from benchmarks.seeding import seed
from benchmarks.starting import cpu_seconds
from meshcue.contract import catalogue
from tests.servers import Rest, Server

TARGET_SECONDS = 0.1
_RUNS = 20
_IN_A_PROJECT = (
    *("status", "marks", "drafts", "submissions", "read", "timeline", "members"),
    *("describe", "scene", "approval"),
)
# Their lists are geometry, which does not grow with the database.
_GEOMETRY = {"compare", "query", "section"}
_SEARCHES = ("hinge", "widen hole", "this", "nowhere", "größe", "стенка", "支架")


def calls(admin: Rest) -> Iterator[tuple[str, Callable[[int], object]]]:
    """Each takes the number of its run. Every run asks about another project, so no answer is a kept one."""

    def in_project(name: str, run: int, **fields: object) -> object:
        return getattr(admin, name)(project=f"project-{run * 37}", **fields)

    yield "`projects`", lambda run: admin.projects(offset=run * 37)
    yield "`profiles`", lambda run: admin.profiles()
    yield "`webhooks`", lambda run: admin.webhooks()
    for name in _IN_A_PROJECT:
        yield f"`{name}`", partial(in_project, name)
    yield "`marks` with `geometry`", partial(in_project, "marks", geometry=True)
    yield "`search` in a project", partial(in_project, "search", text="hole")
    for text in _SEARCHES:
        yield f"`search` everywhere for {text}", partial(lambda text, run: admin.search(text=text), text)


def measure(server: Server) -> Iterator[tuple[str, ...]]:
    web = psutil.Process(server.process.pid)
    for what, call in calls(server.rest("admin", "--admin")):
        # The first call of an operation loads its code.
        first, before = seconds(partial(call, 0)), cpu_seconds(web)
        later = [seconds(partial(call, run + 1)) for run in range(_RUNS)]
        cpu = (cpu_seconds(web) - before) / _RUNS
        shown = (f"{value * 1000:.0f} ms" for value in (first, statistics.median(later), max(later), cpu))
        yield what, *shown, verdict(max(later) < TARGET_SECONDS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", type=Path, help="a data folder to seed once and keep")
    paged = {operation.name for operation in catalogue.operations() if operation.paged}
    assert not (left_out := paged - {*_IN_A_PROJECT, *_GEOMETRY, "projects", "search"}), left_out
    with tempfile.TemporaryDirectory() as scratch:
        home = parser.parse_args().home or Path(scratch, "home")
        if not home.exists():
            seed(home)
        server = Server(home).start()
        try:
            print_table(
                ("Over HTTP", "First", "Median", f"Slowest of {_RUNS}", "Server's CPU", "Under 100 ms"), measure(server)
            )
        finally:
            server.stop()


if __name__ == "__main__":
    main()

"""Every operation through REST, the CLI, MCP and the page, at several sizes, first and warm, with peak memory."""

import argparse
import asyncio
import json
import shlex
import shutil
import statistics
import tempfile
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from pathlib import Path

import psutil

from benchmarks import page_actions
from benchmarks.harness import peak_mib, print_table, running_server
from benchmarks.importing import make_unseen
from benchmarks.meshes import revised_pair
from benchmarks.tour import OWNER, PROJECT, Fields, Stop, Tour, settled
from meshcue.client.flags import example_command
from meshcue.contract import catalogue
from tests.servers import Rest

SMALL = 5_000
"""Above this many triangles, only the operations that depend on the model are timed."""
HEADER = ("Operation", "REST, first, ms", "REST, ms", "CLI, ms", "MCP, ms", "Peak of a process, MiB")
Interface = Callable[[Stop, Fields], Awaitable[None]]


class Timer:
    def __init__(self, tour: Tour, folder: Path, runs: int) -> None:
        self.tour, self.folder, self.runs = tour, folder, runs
        self.tools: dict[str, object] = {}
        self.listed: set[str] = set()
        """The adapter reads files itself, so it has no `upload_url`."""

    def caller(self, by: str) -> Rest:
        return getattr(self.tour, by)

    def environment(self, by: str) -> dict[str, str]:
        return {"MESHCUE_URL": self.tour.server.url, "MESHCUE_TOKEN": self.caller(by).token, "MESHCUE_OWNER": OWNER}

    async def rest(self, stop: Stop, fields: Fields) -> None:
        caller = self.caller(stop.by)
        uploads = [caller.upload(path.read_bytes(), path.name) for path in fields.get("file", [])]
        answer = settled(caller, getattr(caller, stop.operation)(**fields | ({"file": uploads} if uploads else {})))
        # The other two fetch what an answer offers, so this does too.
        if offered := answer.get("download") or answer.get("picture"):
            assert caller.raw("GET", offered["url"].removeprefix(self.tour.server.url)).status == 200

    async def cli(self, stop: Stop, fields: Fields) -> None:
        command = example_command(replace(catalogue.operation(stop.operation), example=as_json(fields)))
        words = shlex.split(command.replace(" --project bracket", "", 1))[1:]
        # `validate` and `approval` tell their verdict by their exit status.
        with self.tour.server.spawn(*words, cwd=self.folder, **self.environment(stop.by)) as process:
            answer = json.loads(process.stdout.read())
        assert "error" not in answer, answer

    async def mcp(self, stop: Stop, fields: Fields) -> None:
        result = await self.tools[stop.by].call_tool(stop.operation, as_json(fields))
        assert not result.is_error, result.content

    async def once(self, through: Interface, stop: Stop) -> float:
        fields = stop.fields() if callable(stop.fields) else stop.fields
        if "project" in catalogue.operation(stop.operation).path_fields:
            fields = PROJECT | fields
        start = time.perf_counter()
        await through(stop, fields)
        return time.perf_counter() - start

    async def row(self, stop: Stop) -> tuple[str, ...]:
        web = psutil.Process(self.tour.server.process.pid)
        for process in (web, *web.children()):
            with suppress(OSError):
                Path(f"/proc/{process.pid}/clear_refs").write_text("5")  # starts its peak anew
        times = [await self.once(self.rest, stop)]
        peak = max(peak_mib(process.pid) for process in (web, *web.children()))
        for through in (self.rest, self.cli, *([self.mcp] if stop.operation in self.listed else [])):
            times.append(statistics.median([await self.once(through, stop) for _ in range(self.runs)]))
        cells = [f"{value * 1000:,.0f}" for value in times]
        return f"`{stop.operation}`", *cells, *[""] * (4 - len(cells)), f"{peak:,.0f}"


def as_json(fields: Fields) -> Fields:
    return json.loads(json.dumps(fields, default=str))


async def measure(title: str, first: Path, second: Path, runs: int, *, everything: bool) -> None:
    with running_server() as server, tempfile.TemporaryDirectory() as folder:
        timer = Timer(Tour(server, first, second), Path(folder), runs)
        stops = timer.tour.stops()
        left_out = set(catalogue.NAMES) - {stop.operation for stop in stops}
        assert not left_out, f"no stop for {left_out}"
        async with AsyncExitStack() as stack:
            for by in ("agent", "person"):
                adapter = server.mcp("--tools", "full", cwd=folder, **timer.environment(by))
                timer.tools[by] = await stack.enter_async_context(adapter)
                timer.listed |= {tool.name for tool in (await timer.tools[by].list_tools()).tools}
            rows = [await timer.row(stop) for stop in stops if everything or stop.heavy]
    print(f"\n### {title}")
    seconds, peak = timer.tour.importing
    print_table(HEADER, [("`open`, a new file", f"{seconds * 1000:,.0f}", "", "", "", f"{peak:,.0f}"), *rows])


def measure_pair(title: str, pair: tuple[Path, Path], runs: int, *, everything: bool = False) -> None:
    asyncio.run(measure(title, *pair, runs, everything=everything))
    page_actions.measure(f"The page, {title}", *pair)


def saved_again(folder: Path, step: Path) -> tuple[Path, Path]:
    first, second = (Path(shutil.copyfile(step, folder / f"{name}.step")) for name in ("first", "second"))
    make_unseen(second)
    return first, second


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--triangles", type=int, nargs="*", default=[5_000, 300_000, 3_000_000])
    parser.add_argument("--step", type=Path, nargs="*", default=[], help="real files; v2 is the same shape saved again")
    parser.add_argument("--seed", type=int, default=7_331)
    parser.add_argument("--runs", type=int, default=3, help="of each warm call, whose median is given")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for count in options.triangles:
            pair = revised_pair(Path(folder), count, options.seed)
            measure_pair(f"{count:,} triangles", pair, options.runs, everything=count <= SMALL)
        for step in options.step:
            measure_pair(step.name, saved_again(Path(folder), step), options.runs)


if __name__ == "__main__":
    main()

"""Every operation through REST, the CLI and MCP, on models of several sizes, first and warm, with peak memory."""

import argparse
import asyncio
import json
import shlex
import statistics
import tempfile
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from pathlib import Path

import psutil

from benchmarks.harness import peak_mib, print_table, running_server
from benchmarks.meshes import lumpy_torus, write_mesh
from benchmarks.tour import OWNER, PROJECT, Fields, Stop, Tour, settled
from meshcue.client.flags import example_command
from meshcue.contract import catalogue
from tests.servers import Rest

RUNS = 3
HEADER = ("Operation", "REST, first", "REST", "CLI", "MCP", "Peak of a process")
Interface = Callable[[Stop, Fields], Awaitable[None]]


class Timer:
    def __init__(self, tour: Tour, folder: Path) -> None:
        self.tour, self.folder = tour, folder
        self.tools: dict[str, object] = {}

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
        for through in (self.rest, self.cli, self.mcp):
            times.append(statistics.median([await self.once(through, stop) for _ in range(RUNS)]))
        return f"`{stop.operation}`", *(f"{value * 1000:,.0f} ms" for value in times), f"{peak:,.0f} MiB"


def as_json(fields: Fields) -> Fields:
    return json.loads(json.dumps(fields, default=str))


async def measure(title: str, first: Path, second: Path, *, everything: bool) -> None:
    with running_server() as server, tempfile.TemporaryDirectory() as folder:
        timer = Timer(Tour(server, first, second), Path(folder))
        stops = timer.tour.stops()
        left_out = set(catalogue.NAMES) - {stop.operation for stop in stops}
        assert not left_out, f"no stop for {left_out}"
        async with AsyncExitStack() as stack:
            for by in ("agent", "person"):
                adapter = server.mcp("--tools", "full", cwd=folder, **timer.environment(by))
                timer.tools[by] = await stack.enter_async_context(adapter)
            rows = [await timer.row(stop) for stop in stops if everything or stop.heavy]
    print(f"\n### {title}")
    print_table(HEADER, rows)


def revised_pair(folder: Path, triangle_count: int, seed: int) -> tuple[Path, Path]:
    """The second has a bump."""
    vertices, triangles = lumpy_torus(triangle_count, seed)
    first = write_mesh(folder / "first.stl", vertices, triangles)
    vertices[:, 2] *= 1 + 0.05 * (vertices[:, 0] > 45)
    return first, write_mesh(folder / "second.stl", vertices, triangles)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--triangles", type=int, nargs="*", default=[5_000, 300_000, 3_000_000])
    parser.add_argument("--seed", type=int, default=7_331)
    parser.add_argument("--files", type=Path, nargs=2, action="append", default=[], help="two versions of a real model")
    options = parser.parse_args()
    for position, triangle_count in enumerate(options.triangles):
        with tempfile.TemporaryDirectory() as folder:
            pair = revised_pair(Path(folder), triangle_count, options.seed)
            asyncio.run(measure(f"{triangle_count:,} triangles", *pair, everything=not position))
    for first, second in options.files:
        asyncio.run(measure(second.name, first.resolve(), second.resolve(), everything=False))


if __name__ == "__main__":
    main()

"""The admin panel at 100,000 marks, and exports at 1,000: `python -m benchmarks.history [admin|exports [MARKS]]`."""

import json
import random
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from benchmarks import seeding
from benchmarks.harness import median_seconds, peak_mib, print_table, running_server, worker_peak_mib
from tests import cad_builder, stl_builder
from tests.history.admin_browser import signed_in_administrator
from tests.servers import Server

_PAGES = (
    "",
    *("reviews/project/", "reviews/version/", "reviews/submission/", "reviews/approval/", "reviews/reply/"),
    *("reviews/mark/", "reviews/mark/50000/change/", "reviews/mark/?p=1999", "reviews/mark/?o=5"),
    *("reviews/mark/?in=project-500", "reviews/mark/?state=open&by=Reviewer+7&from=2025-03-01&to=2025-09-01"),
    *("reviews/mark/?q=widen+hinge", "reviews/mark/?q=nowhere", "reviews/mark/?q=%C3%98"),
    *("reviews/event/", "reviews/event/?kind=submitted&by=Reviewer+7", "reviews/event/?q=v3"),
)


def admin_pages() -> Iterator[tuple[str, ...]]:
    with tempfile.TemporaryDirectory() as home:
        seeding.seed(Path(home))
        server = Server(home).start()
        try:
            browser = signed_in_administrator(server, "timing", stl_builder.box())
            for page in _PAGES:
                assert browser.raw("GET", f"/admin/{page}").status == 200, page
                used = _cpu_seconds(server)
                seconds = median_seconds(lambda page=page: browser.raw("GET", f"/admin/{page}"))
                yield f"`/admin/{page}`", f"{seconds * 1000:.0f}", f"{(_cpu_seconds(server) - used) / 3 * 1000:.0f}"
        finally:
            server.stop()


def exports(marks: int) -> Iterator[tuple[str, ...]]:
    """Pins all over a CAD plate, each drawn on the version that it was made on and on the next."""
    with running_server() as server, tempfile.TemporaryDirectory() as folder:
        agent, admin, spot = server.local, server.rest("Admin", "--admin"), random.Random(1).uniform
        for diameter in (5, 6.6):
            plate = cad_builder.write_step(Path(folder, "plate.step"), cad_builder.plate_with_hole(diameter))
            agent.open(project="plate", file=[agent.upload(plate.read_bytes(), plate.name)])
        for number in range(marks):
            agent.mark(project="plate", version="v1", point=(spot(0, 40), spot(0, 20), 6), note=f"Note {number}")
        _finished(admin, admin.marks(project="plate"))

        def measured(name: str, operation: str, /, **fields: object) -> tuple[tuple[str, ...], dict]:
            start, used = time.perf_counter(), _cpu_seconds(server)
            answer = _finished(admin, getattr(admin, operation)(**fields))
            times = f"{time.perf_counter() - start:.1f}", f"{_cpu_seconds(server) - used:.1f}"
            peaks = f"{peak_mib(server.process.pid):.0f}", f"{worker_peak_mib(server):.0f}"
            return (name, *times, f"{answer['bytes'] / 2**20:.1f}" if "bytes" in answer else "", *peaks), answer

        for format in ("csv", "json", "html", "bcf"):
            yield measured(f"`report` as {format}", "report", project="plate", format=format)[0]
        row, answer = measured("`export_project`", "export_project", project="plate")
        yield row
        archive = admin.raw("GET", answer["download"]["url"].removeprefix(server.url)).body
        yield measured("`import_project`", "import_project", file=[admin.upload(archive, "plate.zip")], name="copy")[0]


def _finished(caller, answer: dict) -> dict:
    while job := answer.get("job"):
        assert job["status"] != "failed", json.dumps(job)
        answer = job.get("answer") or caller.job(job=job["id"], timeout=30)
    return answer


def _cpu_seconds(server: Server) -> float:
    process = psutil.Process(server.process.pid)
    return sum(sum(each.cpu_times()[:2]) for each in (process, *process.children(recursive=True)))


if __name__ == "__main__":
    if "exports" not in sys.argv:
        print_table(("Page", "Median of 3, ms", "CPU, ms"), admin_pages())
    if "admin" not in sys.argv:
        print_table(
            ("Call", "Seconds", "CPU seconds", "File, MiB", "Server's peak, MiB", "Worker's peak, MiB"),
            exports(int(sys.argv[-1]) if sys.argv[-1].isdecimal() else 1_000),
        )

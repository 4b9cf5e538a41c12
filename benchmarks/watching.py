"""What MeshCue adds to OpenSCAD's own time, from a save to the page. Usage: python -m benchmarks.watching

It needs OpenSCAD, and the page built. The clock stops when the page in Chromium reports the new version as loaded.
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import psutil
from playwright.sync_api import Page, sync_playwright
from playwright.sync_api import TimeoutError as PageTimeoutError

from benchmarks.harness import p95, print_table, running_server, seconds, verdict
from tests.browser.conftest import FLAGS
from tests.scad_builder import BLOCK, BOX
from tests.servers import Server

SAVES = 10
TARGET_SECONDS = 0.5
DESIGNS = {"block": BLOCK, "box with four screw holes": BOX}
# When the page tells the server that it has loaded a version, by the system's clock.
NOTE_LOADS = """
window.loadedAt = {};
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (text) {
    const { version, loaded } = JSON.parse(text);
    if (loaded) window.loadedAt[version] ??= Date.now() / 1000;
    send.call(this, text);
};"""


def loaded_at(page: Page, version: str) -> float:
    try:
        page.wait_for_function("version => version in window.loadedAt", arg=version, polling=100)
    except PageTimeoutError:
        loaded, shown = page.evaluate("Object.keys(window.loadedAt)"), page.inner_text("body")
        raise SystemExit(f"The page did not load {version}. It loaded {loaded}, and shows:\n{shown}") from None
    return float(page.evaluate("version => window.loadedAt[version]", version))


def processor_seconds(server: Server, watch: int) -> float:
    """Of the server, its workers and `watch`, without OpenSCAD. Unlike the clock, it holds on a busy machine."""
    serving = psutil.Process(server.process.pid)
    return sum(sum(each.cpu_times()[:2]) for each in (psutil.Process(watch), serving, *serving.children(True)))


def measure(server: Server, page: Page, title: str, code: str, folder: Path) -> tuple[str, ...]:
    main = folder / "design.scad"
    main.write_text(code)
    alone = ["openscad", "--export-format=binstl", "-o", str(folder / "alone.stl"), str(main)]
    own, added, worked = [], [], []
    with server.spawn("watch", main, "--project", title, "--no-browser", cwd=folder) as watch:  # type: ignore[no-untyped-call]
        try:
            project = json.loads(watch.stdout.readline())["project"]
            page.context.clear_cookies()
            page.goto(server.local.invite(project=project, name="Reviewer")["url"])
            page.get_by_role("button", name="Continue").click()
            loaded_at(page, "v1")
            for save in range(SAVES):
                time.sleep(1)
                before, start = processor_seconds(server, watch.pid), time.time()
                main.write_text(code.replace("width = ", f"width = {save + 1} + ", 1))
                total = loaded_at(page, json.loads(watch.stdout.readline())["version"]["name"]) - start
                worked.append(processor_seconds(server, watch.pid) - before)
                time.sleep(0.5)
                own.append(seconds(partial(subprocess.run, alone, check=True, capture_output=True)))
                added.append(total - own[-1])
        finally:
            watch.terminate()
    median = statistics.median(added)
    figures = (f"{value:.2f} s" for value in (statistics.median(own), median, p95(added), statistics.median(worked)))
    return title, *figures, verdict(median < TARGET_SECONDS)


def main() -> None:
    with running_server() as server, sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        page = browser.new_page(viewport={"width": 1200, "height": 640}, reduced_motion="reduce")
        page.set_default_timeout(90_000)
        page.add_init_script(NOTE_LOADS)
        page.on("pageerror", lambda error: print(f"The page failed: {error}", file=sys.stderr))
        print_table(
            (
                "Design",
                "OpenSCAD alone",
                "Added, median",
                "Added, p95",
                "Processor, without the page",
                f"Under {TARGET_SECONDS} s",
            ),
            (measure(server, page, title, code, Path(folder)) for title, code in DESIGNS.items()),
        )


if __name__ == "__main__":
    main()

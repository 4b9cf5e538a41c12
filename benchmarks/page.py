"""How quickly the page can be marked, and what it draws. Usage: python -m benchmarks.page [quick]

It needs the page built, with frontend/node_modules in place. `quick` leaves out the two largest models.
"""

import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.harness import p95, print_table, running_server, verdict
from benchmarks.meshes import lumpy_torus, write_mesh
from tests.browser.conftest import FLAGS
from tests.browser.gpu import COUNT_GPU_WORK
from tests.browser.tab import Tab
from tests.gltf_builder import GltfBuilder
from tests.servers import Server

FRONTEND = Path(__file__).parent.parent / "frontend"
PATIENCE_MS = 150_000
SPEED_UPS = {600_000: 2, 3_000_000: 3}
# The page's budget for a browser without a graphics card; with one it is ten times as much.
SOFTWARE_BUDGET = 400_000
Row = tuple[str, str, str, str]

PIN_ENABLED = "[...document.querySelectorAll('button')].some(b => b.textContent === 'Pin' && !b.disabled)"
# Reading a pixel waits until the frame has really been drawn.
FINISH_FRAME = """() => {
    const gl = document.querySelector("canvas").getContext("webgl2");
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    return gl.canvas.getBoundingClientRect().toJSON();
}"""
# A wheel that does not turn makes the same pick as a hover, at once, and leaves the drawing for later.
TIME_PICKS = """canvas => Array.from({ length: 300 }, (_, index) => {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    const at = { clientX: left + width * ((index * 0.618) % 1), clientY: top + height * ((index * 0.755) % 1) };
    const start = performance.now();
    canvas.dispatchEvent(new WheelEvent("wheel", at));
    return performance.now() - start;
})"""
COUNT_FETCHES = """
    window.fetching = 0;
    const plainFetch = fetch;
    window.fetch = (...given) => (fetching++, plainFetch(...given).finally(() => fetching--));
"""
SCRIPT_BYTES = """performance.getEntriesByType("resource").filter(entry => entry.name.endsWith(".js"))
    .reduce((sum, entry) => sum + entry.encodedBodySize, 0)"""


class _QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        """The table is the only output."""


@dataclass(frozen=True)
class Bench:
    server: Server
    browser: Browser

    @contextmanager
    def blank_page(self) -> Iterator[Page]:
        with self.browser.new_context(viewport={"width": 1200, "height": 640}, reduced_motion="reduce") as context:
            context.set_default_timeout(PATIENCE_MS)
            context.add_init_script(COUNT_GPU_WORK + COUNT_FETCHES)
            yield context.new_page()

    def publish(self, project: str, data: bytes, name: str) -> str:
        agent = self.server.local
        answer = agent.open(project=project, file=[agent.upload(data, name)], up="z")
        while "job" in answer:
            job = agent.job(job=answer["job"]["id"], timeout=30)["job"]
            answer = {"job": job} if job["status"] == "running" else job["answer"]
        return str(agent.invite(project=project, name="Reviewer")["url"])


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)


def baseline_seconds(bench: Bench, folder: Path) -> float:
    """`folder` holds the built baseline page and its model."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietFiles, directory=folder)) as files:
        threading.Thread(target=files.serve_forever, daemon=True).start()
        with bench.blank_page() as page:
            start = time.perf_counter()
            page.goto(f"http://127.0.0.1:{files.server_port}/", wait_until="commit")
            page.wait_for_function("() => document.title === 'ready'", polling=10)
            page.evaluate(FINISH_FRAME)
            elapsed = time.perf_counter() - start
        files.shutdown()
    return elapsed


def wait_until_markable(page: Page) -> None:
    page.wait_for_function(f"() => {PIN_ENABLED}", polling=10)


def admit(page: Page, invite: str) -> tuple[Tab, float]:
    """Until Pin is enabled, with the moment at which Continue was pressed and the cache was empty."""
    tab = Tab(page)
    page.goto(invite)
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    button = tab.button("Continue")
    button.focus()
    start = time.perf_counter()
    page.keyboard.press("Enter")
    wait_until_markable(page)
    return tab, start


def seconds_to_mark(page: Page, invite: str) -> tuple[Tab, float]:
    tab, start = admit(page, invite)
    box = page.evaluate(FINISH_FRAME)
    # On the near side of the torus.
    at = (int(box["x"] + box["width"] / 2), int(box["y"] + box["height"] / 2) + 55)
    page.mouse.click(*at)
    page.wait_for_function("() => document.activeElement.matches('textarea')", polling=10)
    elapsed = time.perf_counter() - start
    page.keyboard.press("Enter")
    # The label stands where the server found the mark on the full mesh.
    assert np.allclose(tab.pixel_of("A"), at, atol=0.5), "the click missed the true surface"
    return tab, elapsed


def settle(page: Page) -> None:
    """Until the finished copy and its search trees have come, and nothing more is drawn."""
    frames = None
    while page.workers or page.evaluate("fetching") or frames != (frames := page.evaluate("triangles.length")):
        page.evaluate(FINISH_FRAME)
        page.wait_for_timeout(2_000)


def hover_row(tab: Tab, subject: str) -> Row:
    slow = p95(tab.canvas.evaluate(TIME_PICKS))
    return f"Hover pick, {subject}, p95", f"{slow:.1f} ms", "under 4 ms", verdict(slow < 4)


def large_mesh(bench: Bench, folder: Path, count: int) -> Iterator[Row]:
    subject = f"{count:,} triangles"
    if count in SPEED_UPS:
        model = write_mesh(folder / "model.stl", *lumpy_torus(count))
        invite, plain = bench.publish(subject, model.read_bytes(), model.name), baseline_seconds(bench, folder)
    else:
        builder = GltfBuilder()
        builder.node("torus", mesh=builder.mesh(builder.primitive(*lumpy_torus(count))))
        invite, plain = bench.publish(subject, builder.glb(), "model.glb"), None
    with bench.blank_page() as page:
        tab, ours = seconds_to_mark(page, invite)
        if plain:
            measured = f"{ours:.2f} s against {plain:.2f} s, {plain / ours:.1f}x"
            yield f"First mark, {subject}", measured, f"{SPEED_UPS[count]}x", verdict(plain / ours >= SPEED_UPS[count])
        else:
            yield f"First mark, {subject}", f"{ours:.2f} s", "on the true surface", verdict(True)
        settle(page)
        frames = page.evaluate("triangles.filter(Boolean)")
        measured = f"{frames[0]:,} moving, {frames[-1]:,} at rest, at most {max(frames):,}"
        yield f"Frames, {subject}", measured, f"{SOFTWARE_BUDGET:,}", verdict(max(frames) <= SOFTWARE_BUDGET)
        yield hover_row(tab, subject)


def many_parts(bench: Bench) -> Iterator[Row]:
    builder = GltfBuilder()
    for number in range(5_000):
        mesh = builder.box(1 + number / 10_000, material=builder.material((number / 5_000, 0.3, 0.5, 1)))
        builder.node(f"part {number}", mesh=mesh, translation=[2 * (number % 100), 2 * (number // 100), 0])
    with bench.blank_page() as page:
        tab, _ = admit(page, bench.publish("parts", builder.glb(), "parts.glb"))
        tab.next_frame()
        script = page.evaluate(SCRIPT_BYTES) / 1000
        yield "Script until Pin is enabled, compressed", f"{script:.0f} kB", "under 350 kB", verdict(script < 350)
        page.evaluate("gpu.draws = 0")
        tab.press("5")
        draws = page.evaluate("gpu.draws")
        yield "Draw calls, 5,000 distinct parts", str(draws), "under 100", verdict(0 < draws < 100)
        yield hover_row(tab, "5,000 parts")


def switching(bench: Bench, folder: Path) -> Iterator[Row]:
    """One version is about 0.4 MB, so keeping each would show as 20 MB."""
    for seed in (0, 1):
        model = write_mesh(folder / "small.stl", *lumpy_torus(10_000, seed))
        invite = bench.publish("switching", model.read_bytes(), model.name)
    with bench.blank_page() as page:
        tab, _ = admit(page, invite)
        tools = page.context.new_cdp_session(page)

        def held_after(switches: int) -> np.ndarray:
            for version in ["v1", "v2"] * (switches // 2):
                tab.button(version).dispatch_event("click")
                page.wait_for_function(f"() => document.querySelector('canvas').ariaLabel === 'Model, {version}'")
            tab.next_frame()
            tools.send("HeapProfiler.collectGarbage")
            heap, gpu = tools.send("Runtime.getHeapUsage"), page.evaluate("gpu")
            return np.array([heap["usedSize"] + heap["backingStorageSize"], gpu["buffers"] + gpu["textures"]])

        before = held_after(10)
        heap, objects = held_after(50) - before
        yield "Heap growth, 50 version switches", f"{heap / 1e6:.2f} MB", "under 2 MB", verdict(heap < 2e6)
        yield "GPU buffers and textures left, 50 switches", str(objects), "0", verdict(objects == 0)


def rows(bench: Bench, folder: Path, counts: list[int]) -> Iterator[Row]:
    yield from many_parts(bench)
    yield from switching(bench, folder)
    for count in counts:
        yield from large_mesh(bench, folder, count)


def main() -> None:
    counts = [600_000] if "quick" in sys.argv else [*SPEED_UPS, 10_000_000]
    with tempfile.TemporaryDirectory() as folder, running_server() as server, chromium() as browser:
        vite = FRONTEND / "node_modules/.bin/vite"
        subprocess.run([vite, "build", "baseline", "--outDir", folder, "-l", "error"], cwd=FRONTEND, check=True)
        print_table(["What", "Measured", "Target", ""], rows(Bench(server, browser), Path(folder), counts))


if __name__ == "__main__":
    main()

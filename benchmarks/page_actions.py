"""What a person does on the page, each from the gesture until its result is drawn, first and warm, with the heap."""

import argparse
import re
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from playwright.sync_api import Locator, Page

from benchmarks.harness import print_table, running_server
from benchmarks.meshes import revised_pair
from benchmarks.page import FINISH_FRAME, Bench, admit, chromium, settle, wait_until_markable
from tests.browser.tab import Tab

WARM_RUNS = 3
HEADER = ("On the page", "First", "Warm", "JS heap")
# Polled in the page, because Playwright's own waits look only twice a second once they have begun to back off.
SHOWN = """([selector, amount]) => document.querySelectorAll(selector).length >= amount"""
SAVED_ROWS = ".mark-row:has(.mark-actions)"


class Person:
    """Each action leaves the page ready for any other, and adds its time to `seconds`."""

    def __init__(self, page: Page, invite: str) -> None:
        self.page, self.invite = page, invite
        self.tab = Tab(page)
        self.seconds: list[float] = []

    @cached_property
    def spot(self) -> tuple[int, int]:
        return self.tab.pixel_on_model()

    def wait_for(self, selector: str, amount: int = 1) -> None:
        self.page.wait_for_function(SHOWN, arg=[selector, amount], polling=10)

    def finish_drawing(self) -> None:
        self.page.evaluate("new Promise(requestAnimationFrame)")
        self.page.evaluate(FINISH_FRAME)

    @contextmanager
    def timed(self, until: str, *, one_more: bool = False) -> Iterator[None]:
        amount = 1 + (self.page.locator(until).count() if one_more else 0)
        self.finish_drawing()
        start = time.perf_counter()
        yield
        self.wait_for(until, amount)
        self.finish_drawing()
        self.seconds.append(time.perf_counter() - start)

    def press(self, control: Locator, until: str, *, one_more: bool = False) -> None:
        control.hover()
        with self.timed(until, one_more=one_more):
            self.page.mouse.down()
            self.page.mouse.up()

    def open(self) -> None:
        if self.page.url == "about:blank":
            _, start = admit(self.page, self.invite)
        else:
            start = time.perf_counter()
            self.page.reload(wait_until="commit")
            wait_until_markable(self.page)
        self.page.evaluate(FINISH_FRAME)
        self.seconds.append(time.perf_counter() - start)

    def mark(self, tool: str, drag: int = 0) -> None:
        """The server's answer, which gives the row its buttons, also names the feature."""
        self.tab.button(tool).click()
        x, y = self.spot
        with self.timed(SAVED_ROWS, one_more=True):
            if drag:
                self.tab.drag((x, y), (x + drag, y))
            else:
                self.page.mouse.click(x, y)
            self.wait_for(".note-editor textarea")
            self.tab.note.press("Enter")

    def delete(self) -> None:
        row = self.page.locator(SAVED_ROWS).last
        row.hover()
        label = row.locator(".badge").inner_text()
        button = row.get_by_role("button", name="Delete")
        self.press(button, f".workbench:not(:has(.badge[aria-label='{label}']))")

    def measure(self) -> None:
        self.tab.button("Measure").click()
        with self.timed(".reading dd"):
            self.page.mouse.click(*self.spot)
        self.tab.button("Clear").click()

    def section(self) -> None:
        self.press(self.tab.button("Section"), ".view-bar")
        self.tab.button("End the section").click()

    def send(self) -> None:
        self.tab.overall.fill("Make it smoother")
        self.press(self.tab.send, ".exchange li", one_more=True)

    def reply(self) -> None:
        self.tab.sent.first.locator(".badge").click()
        self.page.get_by_role("textbox", name="Reply to A").fill("And thinner")
        with self.timed(".reply", one_more=True):
            self.page.keyboard.press("Enter")

    def switch(self) -> None:
        self.press(self.tab.button("v1"), "canvas[aria-label='Model, v1']")
        self.tab.button("v2").click()
        self.tab.showing("v2")

    def look_at(self, panel: str, until: str) -> None:
        self.press(self.page.get_by_role("tab", name=panel), until)
        self.page.get_by_role("tab", name="Marks").click()

    def compare(self, view: str, until: str) -> None:
        self.page.get_by_role("tab", name="Changes").click()
        self.press(self.tab.button(view), until)
        self.tab.button("Off").click()

    def check(self) -> None:
        """The first is the tab's own run. The page keeps that report, so the others ask again."""
        if self.seconds:
            self.press(self.tab.button("Run again"), "[aria-busy=false] > .verdict")
        else:
            self.press(self.page.get_by_role("tab", name="Checks"), ".verdict")

    def map_thickness(self) -> None:
        self.press(self.tab.button("Thickness"), ".legend")
        self.tab.button("None").click()

    def decide(self, decision: str, confirmation: str) -> None:
        self.page.get_by_role("tab", name="Marks").click()
        self.tab.overall.fill("As discussed")
        self.tab.button(decision).click()
        self.wait_for("dialog .still-open")
        self.press(self.tab.button(confirmation), ".workbench:not(:has(dialog)) .decisions")

    @contextmanager
    def dialog(self, row: str) -> Iterator[Locator]:
        yield self.tab.menu(row)
        self.page.get_by_role("dialog").get_by_role("button", name="Close").click()

    def timeline(self) -> None:
        self.tab.button("More").click()
        self.press(self.tab.button("Timeline and search"), "dialog .entry")
        self.page.keyboard.press("Escape")

    def search(self) -> None:
        with self.dialog("Timeline and search") as dialog:
            with self.timed("[aria-label='Search results'] .entry"):
                dialog.get_by_role("searchbox").fill("thinner")
            dialog.get_by_role("searchbox").fill("")

    def download(self, name: str) -> None:
        with self.dialog("Reports and downloads") as dialog, self.timed("dialog"):
            with self.page.expect_download() as started:
                dialog.get_by_role("button", name=re.compile(f"^{name}")).click()
            started.value.path()

    def actions(self) -> dict[str, Callable[[], None]]:
        return {
            "Open, until Pin is enabled": self.open,
            "Pin, until it is saved and named": lambda: self.mark("Pin"),
            "Arrow, with its drag": lambda: self.mark("Arrow", drag=40),
            "Sketch, with its drag": lambda: self.mark("Sketch", drag=-20),
            "Region": lambda: self.mark("Region"),
            "Part": lambda: self.mark("Part"),
            "Delete a mark": self.delete,
            "Measure": self.measure,
            "Section": self.section,
            "Send": self.send,
            "Reply": self.reply,
            "Switch version": self.switch,
            "List the changes": lambda: self.look_at("Changes", ".figures"),
            "Compare side by side": lambda: self.compare("Side by side", ".other-pane[aria-busy=false]"),
            "Overlay": lambda: self.compare("Overlay", ".ghost[aria-busy=false]"),
            "Deviation map": lambda: self.compare("Deviation", ".legend"),
            "Run the checks": self.check,
            "Thickness map": self.map_thickness,
            "Request changes": lambda: self.decide("Request changes", "Request these changes"),
            "Approve": lambda: self.decide("Approve", "Approve this version"),
            "Timeline": self.timeline,
            "Search": self.search,
            "Download as 3MF": lambda: self.download("3MF"),
            "Download the report": lambda: self.download("HTML"),
            "Download the original": lambda: self.download("Original"),
        }

    def rows(self) -> Iterator[tuple[str, ...]]:
        tools = self.page.context.new_cdp_session(self.page)
        for name, act in self.actions().items():
            self.seconds = []
            for _ in range(1 + WARM_RUNS):
                act()
            if act == self.open:
                settle(self.page)
            tools.send("HeapProfiler.collectGarbage")
            heap = tools.send("Runtime.getHeapUsage")
            first, *warm = (value * 1000 for value in self.seconds)
            held = (heap["usedSize"] + heap["backingStorageSize"]) / 2**20
            yield name, f"{first:,.0f} ms", f"{statistics.median(warm):,.0f} ms", f"{held:,.0f} MiB"


def measure(title: str, first: Path, second: Path) -> None:
    """The heap includes array buffers, and is read after each action's runs and a collection."""
    with running_server() as server, chromium() as browser:
        bench = Bench(server, browser)
        for model in (first, second):
            invite = bench.publish("actions", model.read_bytes(), model.name)
        with bench.blank_page() as page:
            print(f"\n### {title}")
            print_table(HEADER, Person(page, invite).rows())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--triangles", type=int, nargs="*", default=[5_000, 300_000])
    parser.add_argument("--seed", type=int, default=7_331)
    parser.add_argument("--files", type=Path, nargs=2, action="append", default=[], help="two versions of a real model")
    options = parser.parse_args()
    for triangle_count in options.triangles:
        with tempfile.TemporaryDirectory() as folder:
            measure(f"{triangle_count:,} triangles", *revised_pair(Path(folder), triangle_count, options.seed))
    for first, second in options.files:
        measure(second.name, first, second)


if __name__ == "__main__":
    main()

"""Makes the README's recording and picture, by using the real page. Usage: .venv/bin/python scripts/screenshots.py"""

import io
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw
from playwright.sync_api import Locator, Page, sync_playwright

PICTURES = Path(__file__).resolve().parent.parent / "docs" / "pictures"
_FLAGS = ["--disable-background-networking", "--disable-component-update", "--no-proxy-server"]
_PROJECT = "--project=Enclosure"
_ARROW = ((0, 0), (0, 19), (5, 15), (8, 22), (11, 21), (8, 14), (14, 14))
_MOVE_FRAMES = 10
Pixel = tuple[float, float]


class Recording:
    """Frames have set lengths, so it plays alike however slow the machine that made it."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self._pointer: Pixel = (760, 560)
        self._frames: list[Image.Image] = []
        self._milliseconds: list[int] = []
        self._screen = Image.new("RGB", (1, 1))

    def hold(self, milliseconds: int, *, settled: bool = True) -> None:
        if settled:
            settle(self.page)
        self._screen = Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")
        self._add(milliseconds)

    def move(self, target: Pixel) -> None:
        (from_x, from_y), (to_x, to_y) = self._pointer, target
        for step in range(1, _MOVE_FRAMES + 1):
            share = 1 - (1 - step / _MOVE_FRAMES) ** 2
            self._pointer = from_x + (to_x - from_x) * share, from_y + (to_y - from_y) * share
            self._add(40)
        self.page.mouse.move(*target, steps=2)

    def click(self, control: Locator) -> None:
        self.move(centre_of(control))
        control.click()

    def write(self, text: str) -> None:
        for word in re.findall(r"\s*\S+", text):
            self.page.keyboard.insert_text(word)
            self.hold(130, settled=False)

    def save(self, path: Path) -> None:
        first, *rest = self._frames
        # Each frame holds only what has changed, with loss or without, whichever is smaller.
        packing = {"quality": 85, "minimize_size": True, "allow_mixed": True, "method": 2}
        first.save(path, "WEBP", save_all=True, append_images=rest, duration=self._milliseconds, **packing)

    def _add(self, milliseconds: int) -> None:
        # A screenshot leaves the pointer out.
        frame, (x, y) = self._screen.copy(), self._pointer
        ImageDraw.Draw(frame).polygon([(x + right, y + down) for right, down in _ARROW], "black", "white")
        self._frames.append(frame)
        self._milliseconds.append(milliseconds)


def meshcue(*words: str) -> Any:
    return json.loads(subprocess.check_output([sys.executable, "-m", "meshcue", *words]))


def settle(page: Page) -> None:
    page.wait_for_load_state("networkidle")
    page.wait_for_timeout(2_500)


def centre_of(element: Locator) -> Pixel:
    box = element.bounding_box()
    assert box
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def places_in_demo(page: Page) -> list[Pixel]:
    """Where the demo's two marks are on its first version."""
    page.goto(f"{page.url.partition('?')[0]}?version=v1")
    page.get_by_role("application", name="Model, v1").wait_for()
    settle(page)
    labels = [page.locator(".label", has=page.get_by_role("button", name=f"Mark {letter}")) for letter in "AB"]
    return [centre_of(label.locator(".spot")) for label in labels]


def ask(recording: Recording, place: Pixel, note: str, quantity: str, relation: str, value: str) -> None:
    page = recording.page
    recording.move(place)
    recording.hold(700)
    page.mouse.click(*place)
    page.get_by_role("textbox", name="Note").wait_for()
    recording.hold(300)
    recording.write(note)
    recording.move(centre_of(choice := page.get_by_label("Requirement", exact=True)))
    choice.select_option(quantity)
    page.get_by_label("Relation").select_option(relation)
    page.get_by_role("textbox", name="Wanted value").fill(value)
    recording.hold(1_100)
    page.get_by_role("textbox", name="Note").press("Enter")
    recording.hold(400)


def record(page: Page, samples: Path, places: list[Pixel]) -> None:
    """The demo's review, with the person's part played at the page and the agent's through the CLI."""
    meshcue("open", _PROJECT, str(samples / "enclosure.step"), "--agent-name=Agent", "--no-browser")
    page.goto(f"{page.url.partition('/p/')[0]}/p/enclosure")
    recording = Recording(page)
    page.get_by_role("button", name="Pin", exact=True).click()
    with subprocess.Popen([sys.executable, "-m", "meshcue", "wait", _PROJECT], stdout=subprocess.DEVNULL) as waiting:
        try:
            recording.hold(900)
            ask(recording, places[0], "Make this an M6 clearance hole.", "diameter", "equal", "6.6")
            ask(recording, places[1], "The plug will not fit through here.", "width", "min", "7")
            page.get_by_label("Go ahead without confirming").check()
            recording.click(page.get_by_role("button", name="Send to"))
            waiting.wait(60)
        finally:
            waiting.kill()
    meshcue("read", _PROJECT)
    meshcue("echo", _PROJECT, "--summary=A: widen the hole to 6.6 mm. B: make the opening at least 7 mm high.")
    recording.hold(2_000)
    meshcue("open", _PROJECT, str(samples / "enclosure-revised.step"), "--summary=Both changes are made.")
    for label in "AB":
        meshcue("reply", _PROJECT, f"--mark={label}", "--state=addressed", "--text=Done.")
    page.get_by_text("1 unrequested change").wait_for()
    recording.hold(6_000)
    recording.save(PICTURES / "review.webp")


def main() -> None:
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        for name in ("MESHCUE_URL", "MESHCUE_TOKEN", "DATABASE_URL", "REDIS_URL"):
            os.environ.pop(name, None)
        os.environ["MESHCUE_HOME"] = home
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_FLAGS)
            page = browser.new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
            page.set_default_timeout(120_000)
            page.goto(meshcue("demo", "--no-browser")["url"])
            page.get_by_label("Your name").fill("You")
            page.get_by_role("button", name="Continue").click()
            page.get_by_text("1 unrequested change").wait_for()
            record(page, Path(home, "samples"), places_in_demo(page))
            page.emulate_media(color_scheme="dark")
            page.get_by_role("button", name="Step through").click()
            page.get_by_role("region", name="Before and after").wait_for()
            page.locator(".other-spot", has_text="A").wait_for(state="attached")
            settle(page)
            page.screenshot(path=PICTURES / "before-and-after.png")
        finally:
            meshcue("stop", "--force")


if __name__ == "__main__":
    main()

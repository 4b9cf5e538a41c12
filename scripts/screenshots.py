"""Takes the README's pictures from `meshcue demo`. Usage: .venv/bin/python scripts/screenshots.py"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

PICTURES = Path(__file__).resolve().parent.parent / "docs" / "pictures"


def meshcue(*words: str) -> dict[str, str]:
    return dict(json.loads(subprocess.check_output([sys.executable, "-m", "meshcue", *words])))


def take(page: Page, name: str) -> None:
    page.wait_for_load_state("networkidle")
    page.wait_for_timeout(2_500)
    page.screenshot(path=PICTURES / f"{name}.png")


def main() -> None:
    PICTURES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        os.environ["MESHCUE_HOME"] = home
        try:
            flags = ["--disable-background-networking", "--disable-component-update", "--no-proxy-server"]
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
            page = browser.new_page(viewport={"width": 1440, "height": 900}, reduced_motion="reduce")
            page.goto(meshcue("demo", "--no-browser")["url"])
            page.get_by_label("Your name").fill("You")
            page.get_by_role("button", name="Continue").click()
            page.get_by_text("1 unrequested change").wait_for()
            take(page, "verdicts")
            page.emulate_media(color_scheme="dark")
            page.keyboard.press("j")
            take(page, "before-and-after")
        finally:
            meshcue("stop", "--force")


if __name__ == "__main__":
    main()

"""A person at the page, who uses only a real pointer and keyboard."""

import io

import numpy as np
from PIL import Image
from playwright.sync_api import expect
from scipy import ndimage

# Over plain HTTP, any name but localhost lacks the browser's secure-context features, as on a LAN.
HOST = "review.test"
OVERLAYS = (
    ".view-cube button, .view-rail, .view-bar, .section-handle, "
    ".tool-dock > *, .banner, .note-editor, .label > *, .cursor > *, .crosshair"
)
RECTANGLES = "elements => elements.map(element => element.getBoundingClientRect().toJSON())"


class Tab:
    def __init__(self, page):
        self.page = page
        self.tolerated = []
        """Parts of console errors that the test brings about on purpose."""
        self._logged = []
        # Chromium logs each breach of the Content-Security-Policy as a console error.
        page.on("console", lambda message: message.type == "error" and self._logged.append(message.text))
        page.on("pageerror", lambda error: self._logged.append(str(error)))
        page.on("request", lambda request: HOST in request.url or self._logged.append(f"Fetched {request.url}"))
        self.canvas = page.get_by_role("application")
        self.note = page.get_by_role("textbox", name="Note")
        self.overall = page.get_by_role("textbox", name="About the whole model")
        self.send = page.get_by_role("button", name="Send to")
        self.unsent = page.get_by_role("list", name="Not sent yet").get_by_role("listitem")
        self.sent = page.get_by_role("list", name="Sent", exact=True).get_by_role("listitem")

    def faults(self):
        return [line for line in self._logged if not any(part in line for part in self.tolerated)]

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def part_action(self, name, action):
        """Presses a button in a row of the part tree. Some are there only once the row is selected."""
        row = self.page.get_by_role("treeitem").filter(has=self.page.get_by_text(name, exact=True)).first
        button = row.get_by_role("button", name=action, exact=True)
        row.wait_for()
        if not button.count():
            row.get_by_text(name).click()
        button.click()

    def menu(self, row):
        """Opens a dialog from the top bar's menu."""
        self.button("More").click()
        self.button(row).click()
        return self.page.get_by_role("dialog")

    def text(self, words):
        return self.page.get_by_text(words)

    def join(self, invite_url):
        self.page.goto(invite_url.replace("127.0.0.1", HOST))
        self.button("Continue").click()
        return self

    def sign_in(self, address, username, password):
        self.page.goto(address.replace("127.0.0.1", HOST).replace("/p/", "/sign-in?next=/p/"))
        self.page.locator("[name=username]").fill(username)
        self.page.locator("[name=password]").fill(password)
        self.button("Sign in").click()
        return self

    def showing(self, version):
        expect(self.canvas).to_have_accessible_name(f"Model, {version}")
        expect(self.button("Pin")).to_be_enabled()
        return self

    def picture(self):
        """(height, width, 3) of the whole window, with all but the bare stage painted in the stage's colour."""
        pixels = np.array(Image.open(io.BytesIO(self.page.screenshot())).convert("RGB"), int)
        box = {side: round(value) for side, value in self.canvas.bounding_box().items()}
        stage = np.zeros(pixels.shape[:2], bool)
        stage[box["y"] + 2 : box["y"] + box["height"] - 2, box["x"] + 2 : box["x"] + box["width"] - 2] = True
        for cover in self.page.locator(OVERLAYS).evaluate_all(RECTANGLES):
            stage[
                int(cover["top"]) - 4 : int(cover["bottom"]) + 5, int(cover["left"]) - 4 : int(cover["right"]) + 5
            ] = 0
        pixels[~stage] = pixels[box["y"] + 3, box["x"] + 3]
        return pixels

    def silhouette(self):
        pixels = self.picture()
        return np.abs(pixels - pixels[0, 0]).max(axis=2) > 6

    def pixel_on_model(self):
        """(x, y), as far from the silhouette's outline and from any label as can be."""
        depth = ndimage.distance_transform_cdt(self.silhouette())
        assert depth.max() > 3, "no model is in the picture"
        y, x = np.unravel_index(depth.argmax(), depth.shape)
        return int(x), int(y)

    def begin_note(self, words, at=None):
        at = at or self.pixel_on_model()
        self.button("Pin").click()
        self.page.mouse.click(*at)
        expect(self.note).to_be_focused()
        self.page.keyboard.insert_text(words)
        return at

    def pin(self, words, at=None):
        at = self.begin_note(words, at)
        self.page.keyboard.press("Enter")
        expect(self.note).to_be_hidden()
        return at

    def label(self, letter):
        return self.page.locator(".label", has=self.button(f"Mark {letter}"))

    def pixel_of(self, letter):
        """Where the page draws the point that the server answered with."""
        box = self.label(letter).locator(".spot").bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def drag(self, start, *through, button="left"):
        self.page.mouse.move(*start)
        self.page.mouse.down(button=button)
        for x, y in through:
            self.page.mouse.move(x, y, steps=2)
        self.page.mouse.up(button=button)
        self.next_frame()

    def press(self, key):
        self.canvas.press(key)
        self.next_frame()

    def next_frame(self):
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

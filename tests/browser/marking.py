"""Aiming the pointer at known points of a model."""

import io
import math

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests import cad_builder
from tests.browser.inbox import next_submission

SMALL = {"width": 1100, "height": 620}


def publish_plate(review, folder):
    """`lid`, 40 × 20 × 6 mm, with a Ø5 hole at (20, 10)."""
    path = cad_builder.write_step(folder / "plate.step", cad_builder.plate_with_hole(), "lid")
    review.publish(path.read_bytes(), path.name)


def unsent(tab, review):
    fetch = "url => fetch(url).then(answer => answer.json())"
    return tab.page.evaluate(fetch, f"/api/v1/projects/{review.project}/marks?state=unsent&geometry=true")["marks"]


def save(tab, note=""):
    expect(tab.note).to_be_visible()
    tab.note.fill(note)
    tab.note.press("Enter")
    expect(tab.note).to_be_hidden()


def attach_picture(tab):
    """One that is 40 pixels wide. Gives its thumbnail."""
    picture = io.BytesIO()
    Image.new("RGB", (40, 20), "red").save(picture, "PNG")
    with tab.page.expect_file_chooser() as chooser:
        tab.button("Attach a picture").click()
    chooser.value.set_files({"name": "like this.png", "mimeType": "image/png", "buffer": picture.getvalue()})
    return tab.page.get_by_role("img", name="Reference picture")


def sent(tab, review):
    """With their geometry, by note."""
    tab.send.click()
    submission = review.agent.read(submission=next_submission(review)["id"], geometry=True)["submission"]
    return {mark.get("note"): mark for mark in submission["marks"]}


def aiming(tab, review, at=None):
    """A function from a point, as it is shown, to its pixel. It takes the camera from the view that a pin saves."""
    tab.pin("camera", at)
    row = tab.page.locator(".mark-row", has_text="camera")
    expect(row.locator(".mark-actions")).to_be_attached()
    [camera] = [mark["view"]["camera"] for mark in unsent(tab, review) if mark.get("note") == "camera"]
    tab.button("Undo").click()
    expect(row).to_have_count(0)

    box = tab.canvas.bounding_box()
    eye = np.array(camera["position"])
    ahead = np.subtract(camera["target"], eye) / math.dist(camera["target"], eye)
    right = np.cross(ahead, camera.get("up", (0, 0, 1)))
    right /= np.linalg.norm(right)

    def pixel(*point):
        seen = np.subtract(point, eye)
        height = camera.get("height") or 2 * (seen @ ahead) * math.tan(math.radians(camera["fov"]) / 2)
        x, y = np.array([seen @ right, seen @ np.cross(ahead, right)]) * box["height"] / height
        return float(box["x"] + box["width"] / 2 + x), float(box["y"] + box["height"] / 2 + y)

    return pixel


def drag_finger(tab, start, end):
    session = tab.page.context.new_cdp_session(tab.page)
    for index, (x, y) in enumerate(np.linspace(start, end, 4)):
        event = {"type": "touchMove" if index else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        session.send("Input.dispatchTouchEvent", event)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

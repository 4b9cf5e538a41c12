import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.inbox import next_submission
from tests.gltf_builder import GltfBuilder

FAR = 5_000_000


def far_mirrored_box(with_neighbour=False):
    """In the file it spans x from FAR - 30 to FAR + 10, y from FAR - 10 to FAR + 10, and z from FAR to FAR + 6."""
    builder = GltfBuilder()
    mesh = builder.box((40, 20, 6), center=(10, 0, 0))
    lid = builder.node("lid", mesh=mesh, scale=[-1, 1, 1], translation=[0, 0, 3])
    builder.node(
        "case", children=[builder.node("hinge", children=[lid], translation=[FAR, 0, 0])], translation=[0, FAR, FAR]
    )
    if with_neighbour:
        builder.node("datum", mesh=mesh)
    return builder.glb()


@pytest.mark.parametrize("with_neighbour", [False, True])
def test_a_click_on_a_far_mirrored_nested_part_gives_the_very_point(review, visit, with_neighbour):
    review.publish(far_mirrored_box(with_neighbour), "far.glb", units="mm", up="z")
    tab = visit().showing("v1")
    if with_neighbour:
        tab.part_action("datum", "Hide")
    tab.press("5")

    # Seen from the top, the upper face is the silhouette, and pixels map to it linearly.
    rows, columns = np.nonzero(tab.silhouette())
    left, right, top, bottom = columns.min(), columns.max() + 1, rows.min(), rows.max() + 1
    pixel = 40 / (right - left)
    assert (bottom - top) * pixel == pytest.approx(20, abs=3 * pixel)
    x, y = int(left + 0.8 * (right - left)), int(top + 0.3 * (bottom - top))
    tab.pin("here", at=(x, y))
    assert tab.pixel_of("A") == pytest.approx((x, y), abs=0.05)
    tab.send.click()

    [mark] = next_submission(review)["marks"]
    assert mark["part"] == "lid"
    assert np.subtract(mark["point"], FAR) == pytest.approx(
        (-30 + (x - left) * pixel, 10 - (y - top) * pixel, 6), abs=1.5 * pixel
    )
    assert mark["point"][2] - FAR == pytest.approx(6, abs=1e-6)
    assert mark["normal"] == pytest.approx((0, 0, 1))


def test_a_drag_orbits_about_the_cursor_and_never_places_a_mark(tab):
    x, y = tab.pin("pivot")
    expect(tab.label("A")).to_be_attached()
    before = tab.silhouette()
    tab.drag((x, y), (x + 60, y + 30))
    assert (tab.silhouette() != before).sum() > 1_000
    assert tab.pixel_of("A") == pytest.approx((x, y), abs=0.5)

    tab.drag((x, y), (x + 40, y), (x, y))
    tab.drag((x, y), (x + 30, y + 20), button="right")
    assert tab.pixel_of("A") == pytest.approx((x + 30, y + 20), abs=0.5)
    expect(tab.note).to_be_hidden()
    expect(tab.unsent).to_have_count(1)


def test_the_wheel_zooms_to_the_cursor(tab):
    at = tab.pin("fixed")
    expect(tab.label("A")).to_be_attached()
    area = tab.silhouette().sum()
    tab.page.mouse.wheel(0, 300)
    tab.next_frame()
    assert tab.silhouette().sum() < 0.7 * area
    assert tab.pixel_of("A") == pytest.approx(at, abs=0.5)


def test_a_hidden_part_is_not_picked_and_a_covered_label_dims(review, visit):
    builder = GltfBuilder()
    builder.node("base", mesh=builder.box((10, 10, 2)))
    builder.node("cover", mesh=builder.box((12, 12, 2)), translation=[0, 0, 4])
    review.publish(builder.glb(), "pair.glb", units="mm", up="z")
    tab = visit().showing("v1")
    tab.press("5")
    tab.part_action("cover", "Hide")
    tab.pin("under the cover")
    expect(tab.unsent).to_contain_text(["base"])
    expect(tab.label("A")).to_have_css("opacity", "1")
    tab.part_action("cover", "Show")
    expect(tab.label("A")).to_have_css("opacity", "0.4")


def test_the_keyboard_alone_marks_and_sends(tab, review):
    tab.press("1")
    tab.press("Enter")
    tab.page.keyboard.type("front 1")
    tab.page.keyboard.press("Control+Enter")
    [mark] = next_submission(review)["marks"]
    assert mark["note"] == "front 1"
    assert mark["point"] == pytest.approx((5, 0, 5))


def test_a_tap_marks_on_a_phone(review, visit):
    review.publish()
    tab = visit(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True).showing("v1")
    tab.page.touchscreen.tap(*tab.pixel_on_model())
    expect(tab.note).to_be_focused()
    tab.page.keyboard.type("tapped")
    tab.send.tap()
    expect(tab.sent).to_contain_text(["tapped"])

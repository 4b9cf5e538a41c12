"""Dragging a mark's letter moves what the mark covers."""

import numpy as np
from playwright.sync_api import expect
from pytest import approx

from tests.browser.gpu import COUNT_GPU_WORK
from tests.browser.marking import SMALL, aiming, publish_plate, save, sent, unsent
from tests.servers import eventually
from tests.stl_builder import box


def move(tab, letter, to):
    badge = tab.button(f"Mark {letter}").bounding_box()
    grip = np.array([badge["x"] + 11, badge["y"] + 11])
    tab.drag(grip.tolist(), (grip + to - tab.pixel_of(letter)).tolist())


def test_paint_moves_with_its_letter_and_is_not_drawn_again_when_it_is_sent(review, visit):
    review.publish(box((40, 20, 2)), units="mm")
    tab = visit(COUNT_GPU_WORK, viewport=SMALL).showing("v1")
    tab.press("o")
    tab.press("5")
    at = aiming(tab, review)
    tab.button("Region").click()
    tab.button("Brush").click()
    tab.drag(at(6, 14, 2), at(14, 14, 2))
    save(tab, "paint")
    expect(tab.label("A")).to_be_attached()
    [before] = unsent(tab, review)

    move(tab, "A", at(26, 8, 2))
    assert eventually(lambda: unsent(tab, review)[0]["point"] == approx([26, 8, 2], abs=0.15))
    expect(tab.unsent).to_contain_text(["mm²"])
    tab.next_frame()
    frames = tab.page.evaluate("triangles.length")
    after = sent(tab, review)["paint"]["region"]
    assert np.subtract(after["bounds"], before["region"]["bounds"]).ravel() == approx([20, -6, 0] * 2, abs=0.4)
    assert after["area"] == approx(before["region"]["area"], rel=0.05)
    expect(tab.sent).to_have_count(1)
    tab.next_frame()
    assert tab.page.evaluate("triangles.length") == frames


def test_a_measurement_is_taken_again_where_its_letter_is_dropped_and_its_figure_stays_in_sight(
    review, visit, tmp_path
):
    publish_plate(review, tmp_path)
    tab = visit().showing("v1")
    tab.press("5")
    at, figure = aiming(tab, review), tab.page.locator(".annotations text")
    tab.button("Measure").click()
    tab.page.mouse.click(*at(0.2, 0.2, 6))
    tab.page.mouse.click(*at(0.2, 19.8, 6))
    tab.button("Make it a mark").click()
    expect(figure).to_have_text("20 mm")
    words, card = figure.bounding_box(), tab.page.locator(".note-editor").bounding_box()
    assert card["x"] > words["x"] + words["width"]
    save(tab, "Make this span a little longer")
    expect(tab.label("A")).to_be_attached()

    move(tab, "A", at(39.8, 19.8, 6))
    expect(figure).to_have_text("40 mm")
    tab.press("Control+z")
    expect(figure).to_have_text("20 mm")
    tab.press("Control+Shift+Z")
    [mark] = sent(tab, review).values()
    assert (mark["measure"]["distance"], mark["measure"]["a"]["point"]) == (40, [40, 20, 6])

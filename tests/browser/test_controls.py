"""The controls that have a shortcut or a drag as well, used by the pointer."""

import numpy as np
import pytest
from playwright.sync_api import expect
from pytest import approx

from tests.browser.marking import aiming, publish_plate, save, sent
from tests.browser.test_seeing import publish_boxes
from tests.stl_builder import box


def direction_to_camera(mark):
    camera = mark["view"]["camera"]
    towards = np.subtract(camera["position"], camera["target"])
    return towards / np.linalg.norm(towards)


@pytest.mark.parametrize(("right", "up"), [(0, 0), (1, 0), (-1, 1)])
def test_the_view_cube_looks_from_a_face_an_edge_or_a_corner(review, tab, right, up):
    tab.press("1")
    tab.button("Front").locator(f"[data-right='{right}'][data-up='{up}']").click()
    tab.next_frame()
    tab.pin("seen")
    wanted = np.array([right, -1, up])
    assert direction_to_camera(sent(tab, review)["seen"]) == approx(wanted / np.linalg.norm(wanted), abs=1e-3)


def test_a_click_selects_a_part_and_the_view_fits_it(review, visit):
    publish_boxes(review)
    tab = visit().showing("v1")
    tab.press("1")
    tab.button("Select").click()
    red, _, blue = np.moveaxis(tab.picture(), 2, 0)
    rows, columns = np.nonzero(blue > red + 80)
    tab.page.mouse.click(columns.mean(), rows.mean())
    expect(tab.page.get_by_role("treeitem", selected=True)).to_have_accessible_name("hinge pin")
    tab.press("Shift+F")
    tab.pin("fitted")
    assert sent(tab, review)["fitted"]["view"]["camera"]["target"] == approx((20, 0, 0), abs=1e-3)


def test_a_section_is_laid_on_a_face_and_moved_by_its_slider(review, visit, tmp_path):
    publish_plate(review, tmp_path)
    tab = visit().showing("v1")
    at = aiming(tab, review)
    tab.button("Section").click()
    tab.button("Face").click()
    tab.page.mouse.click(*at(35, 15, 6))
    slider = tab.page.get_by_role("slider", name="Section position")
    slider.fill(str(int(slider.get_attribute("max")) // 2))
    tab.button("Sketch").click()
    tab.button("Circle").click()
    tab.drag(at(8, 10, 3), at(11, 10, 3))
    save(tab, "on the cut")
    sketch = sent(tab, review)["on the cut"]["sketch"]
    assert (sketch["normal"], sketch["shapes"][0]["points"][0]) == (approx((0, 0, 1)), approx((8, 10, 3), abs=0.2))


def test_a_line_snaps_and_moves_to_another_face_and_an_arrow_turns_from_its_list(review, visit, tmp_path):
    publish_plate(review, tmp_path)
    tab = visit().showing("v1")
    at = aiming(tab, review)
    tab.button("Sketch").click()
    tab.button("Line").click()
    tab.drag(at(5, 5, 6), at(15, 5.1, 6))
    save(tab, "line")
    expect(tab.button("Edit A")).to_be_attached()
    letter = tab.button("Mark A").bounding_box()
    start = np.array([letter["x"] + letter["width"] / 2, letter["y"] + letter["height"] / 2])
    tab.drag(start.tolist(), (start + 10).tolist(), (start + at(10, 0, 3) - tab.pixel_of("A")).tolist())

    tab.button("Arrow").click()
    tab.page.mouse.click(*at(33, 12, 6))
    tab.page.get_by_role("combobox", name="Direction").select_option("+Y")
    tab.page.get_by_role("textbox", name="Distance").fill("4")
    save(tab, "arrow")

    marks = sent(tab, review)
    first, second = marks["line"]["sketch"]["shapes"][0]["points"]
    assert (first, np.subtract(second, first)) == (approx((10, 0, 3), abs=0.3), approx((10, 0, 0), abs=0.3))
    assert (marks["arrow"]["arrow"]["direction"], marks["arrow"]["arrow"]["distance"]) == (approx((0, 1, 0)), 4)


def test_a_row_of_the_changes_leads_to_its_place_and_one_key_goes_through_the_views(review, visit):
    review.publish(box(20), units="mm")
    review.publish(box((20, 20, 16)), units="mm")
    tab = visit().showing("v2")
    tab.page.get_by_role("tab", name="Changes").click()
    tab.page.get_by_role("list", name="Nobody asked for").get_by_role("button").first.click()
    expect(tab.page.locator(".beacon")).to_be_visible()
    for view in ("Side by side", "Overlay", "Deviation", "Off"):
        tab.press("Shift+V")
        expect(tab.button(view)).to_have_attribute("aria-pressed", "true")

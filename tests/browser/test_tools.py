"""Each tool makes the mark that was pointed at."""

from math import pi

import numpy as np
import trimesh
from playwright.sync_api import expect
from pytest import approx

from tests import cad_builder
from tests.browser.marking import SMALL, aiming, attach_picture, drag_finger, publish_plate, save, sent, unsent
from tests.gltf_builder import GltfBuilder
from tests.stl_builder import box

HOLE_WALL = (18.5, 12, 5)


def test_regions_edges_and_parts_are_named_before_the_click_and_marked_by_it(review, visit, tmp_path):
    publish_plate(review, tmp_path)
    tab = visit(viewport=SMALL).showing("v1")
    at, mouse, tip = aiming(tab, review), tab.page.mouse, tab.page.locator(".cursor-tip")

    mouse.move(*at(*HOLE_WALL))
    expect(tip).to_have_text("Ø5 through hole")
    asked = []
    tab.page.on("request", lambda request: request.url.endswith("/feature") and asked.append(request))
    mouse.move(*at(19.3, 12.4, 5.3))
    tab.page.wait_for_timeout(200)
    assert (tip.inner_text(), asked) == ("Ø5 through hole", [])

    tab.button("Region").click()
    mouse.click(*at(*HOLE_WALL))
    tab.page.get_by_role("combobox", name="Requirement").select_option(label="Diameter, now 5 mm")
    wanted = tab.page.get_by_role("textbox", name="Wanted value")
    wanted.fill("1,234")
    wanted.press("Enter")
    expect(tab.page.get_by_role("alert")).to_contain_text("could be 1234 or 1.234")
    wanted.fill("1/4 in")
    save(tab, "hole")
    expect(tab.unsent).to_contain_text(["Ø5 through hole"])
    expect(tab.page.locator(".caption")).to_have_text("hole")

    tab.button("Bucket").click()
    mouse.click(*at(5, 5, 6))
    tab.page.get_by_role("slider", name="Angle").fill("20")
    save(tab, "top")

    tab.button("Edge").click()
    mouse.move(*at(30, 0.4, 6))
    expect(tip).to_have_text("Straight edge, 40 mm")
    mouse.click(*at(30, 0.4, 6))
    save(tab, "edge")

    tab.button("Part").click()
    mouse.click(*at(36, 15, 6))
    save(tab, "part")
    tab.part_action("lid", "Mark this part")
    save(tab, "from the tree")

    marks = sent(tab, review)
    assert marks["hole"]["region"]["area"] == approx(30 * pi, rel=0.01)
    assert [marks["hole"]["requirement"][field] for field in ("quantity", "target", "unit")] == ["diameter", 0.25, "in"]
    assert (marks["top"]["region"]["spread"], marks["top"]["region"]["bounds"]) == (20, [[0, 0, 6], [40, 20, 6]])
    assert sorted(marks["edge"]["edge"]["ends"]) == [[0, 0, 6], [40, 0, 6]]
    assert marks["part"]["bounds"] == marks["from the tree"]["bounds"] == [[0, 0, 0], [40, 20, 6]]


def test_the_brush_paints_only_what_is_seen_and_arrows_and_sketches_land_on_the_face(review, visit):
    builder = GltfBuilder()
    builder.node("base", mesh=builder.box((40, 20, 2), center=(20, 10, 1)))
    builder.node("cover", mesh=builder.box((20, 20, 0.1), center=(30, 10, 2.1)))
    review.publish(builder.glb(), "pair.glb", units="mm", up="z")
    tab = visit(viewport=SMALL).showing("v1")
    tab.press("o")
    tab.press("5")
    at = aiming(tab, review)
    radius = 16 / (at(1, 0, 0)[0] - at(0, 0, 0)[0])

    tab.button("Region").click()
    tab.button("Brush").click()
    tab.drag(at(10, 16, 2), at(30, 16, 2))
    tab.button("Eraser").click()
    tab.drag(at(26, 19, 2), at(26, 13, 2))
    tab.drag(at(14, 19, 2), at(14, 13, 2))
    tab.page.keyboard.press("Control+z")
    tab.page.reload()
    save(tab.showing("v1"), "paint")
    tab.unsent.first.click()

    tab.button("Arrow").click()
    tab.drag(at(5, 10, 2), at(12, 10.3, 2))
    tab.page.get_by_role("textbox", name="Distance").fill("6,5")
    save(tab, "arrow")

    tab.button("Sketch").click()
    tab.button("Circle").click()
    tab.drag(at(30, 10, 2), at(33, 10, 2))
    tab.button("Rectangle").click()
    tab.page.mouse.click(*at(35, 12, 2))
    tab.page.mouse.click(*at(43, 8, 2))
    tab.button("Pen").click()
    tab.drag(at(32, 3, 2), at(34, 5, 2), at(36, 3, 2))
    save(tab, "sketch")

    marks = sent(tab, review)
    paint = marks["paint"]["region"]
    assert paint["area"] == approx(20 * 2 * radius + pi * radius**2 - 4 * radius**2, rel=0.06)
    assert np.ravel(paint["bounds"]) == approx([10 - radius, 16 - radius, 2, 30 + radius, 16 + radius, 2.15], abs=0.3)
    assert [marks["arrow"]["arrow"][field] for field in ("direction", "distance", "unit")] == [[1, 0, 0], 6.5, "mm"]
    assert marks["arrow"]["arrow"]["to"] == approx((11.5, 10, 2), abs=0.1)
    circle, rectangle, stroke = marks["sketch"]["sketch"]["shapes"]
    assert [*circle["points"][0], circle["radius"]] == approx([30, 10, 2.15, 3], abs=0.1)
    assert np.ravel(rectangle["points"][::2]) == approx([35, 12, 2.15, 43, 8, 2.15], abs=0.1)
    assert [point[2] for point in stroke["points"]] == approx([2.15] * 5)


def test_a_measurement_is_private_until_it_is_made_a_mark(review, visit, tmp_path):
    publish_plate(review, tmp_path)
    tab = visit(viewport=SMALL).showing("v1")
    tab.press("5")
    at, mouse = aiming(tab, review), tab.page.mouse
    reading = tab.page.get_by_role("region", name="Measurement")

    tab.button("Measure").click()
    mouse.click(*at(33, 15, 6))
    expect(reading).to_contain_text("Thickness6 mm")
    expect(tab.send).to_be_disabled()
    tab.button("Clear").click()

    mouse.click(*at(39.8, 19.8, 6))
    expect(reading).to_contain_text("40, 20, 6 mm")
    mouse.move(*at(22.7, 10.5, 6))
    expect(tab.page.locator(".cursor-tip")).to_have_text("Circular edge, Ø5 mm")
    mouse.click(*at(20, 10, 6))
    expect(reading).to_contain_text("22.36 mm")
    assert unsent(tab, review) == []

    tab.button("Make it a mark").click()
    tab.page.get_by_role("combobox", name="Requirement").select_option("distance")
    tab.page.get_by_role("textbox", name="Wanted value").fill("22,4 ±0.1 mm")
    save(tab, "span")
    tab.button("Delete A").click()
    expect(tab.unsent).to_have_count(0)
    tab.button("Undo").click()

    mark = sent(tab, review)["span"]
    assert (mark["measure"]["a"]["sort"], mark["measure"]["b"]["sort"]) == ("vertex", "center")
    assert mark["measure"]["distance"] == approx(500**0.5, abs=1e-4)
    assert [mark["requirement"][field] for field in ("min", "max", "verdict")] == [22.3, 22.5, "pass"]


def test_marks_made_while_exploded_or_cut_are_in_the_files_frame_and_restore_their_view(review, visit):
    builder = GltfBuilder()
    builder.node("left", mesh=builder.box((10, 10, 10), center=(-5, 0, 0)))
    builder.node("right", mesh=builder.box((10, 10, 10), center=(5, 0, 0)))
    review.publish(builder.glb(), "pair.glb", units="mm", up="z")
    tab = visit(viewport=SMALL).showing("v1")
    tab.press("5")
    tab.press("Shift+X")
    tab.page.get_by_role("group", name="Explode").get_by_role("slider").fill("1")
    at = aiming(tab, review)

    tab.button("Arrow").click()
    tab.drag(at(10, -2, 5), at(10, 3, 5))
    save(tab, "exploded")
    tab.press("Shift+X")
    tab.press("Shift+S")
    tab.page.get_by_role("group", name="Section").get_by_role("button", name="Z", exact=True).click()
    tab.button("Sketch").click()
    tab.button("Circle").click()
    centre = tab.pixel_on_model()
    tab.drag(centre, (centre[0] + 30, centre[1]))
    save(tab, "cut")
    tab.unsent.filter(has_text="exploded").click()
    tab.next_frame()
    assert tab.pixel_of("A") == approx(at(10, -2, 5), abs=1.5)
    expect(tab.page.get_by_role("group", name="Section")).to_be_hidden()

    marks = sent(tab, review)
    assert [*marks["exploded"]["point"], *marks["exploded"]["arrow"]["to"]] == approx([5, -2, 5, 5, 3, 5], abs=0.15)
    assert marks["cut"]["sketch"]["section"]
    assert marks["cut"]["sketch"]["shapes"][0]["points"][0][2] == approx(0, abs=1e-6)


def test_a_mark_on_the_second_of_two_files_is_moved_undone_and_given_a_picture(review, visit):
    uploads = [review.agent.rest.upload(box(size), f"{name}.stl") for name, size in (("small", 4), ("large", 10))]
    review.agent.open(file=uploads, units="mm")
    tab = visit(viewport=SMALL).showing("v1")
    tab.press("o")
    tab.press("5")
    x, y = tab.pixel_on_model()
    tab.button("Arrow").click()
    tab.page.mouse.click(x, y)
    expect(attach_picture(tab)).to_have_js_property("naturalWidth", 40)
    tab.page.reload()
    save(tab.showing("v1"), "raise")
    tab.unsent.first.click()
    expect(tab.label("A")).to_be_attached()
    tab.next_frame()

    badge = tab.button("Mark A").bounding_box()
    grip = (badge["x"] + 11, badge["y"] + 11)
    tab.drag(grip, (grip[0] + 40, grip[1]))
    assert tab.pixel_of("A") == approx((x + 40, y), abs=1)
    tab.press("Control+z")
    assert tab.pixel_of("A") == approx((x, y), abs=1)
    tab.press("Control+Shift+Z")
    assert tab.pixel_of("A") == approx((x + 40, y), abs=1)

    mark = sent(tab, review)["raise"]
    assert (mark["file"], mark["point"][2], mark["arrow"]["direction"]) == ("large.stl", 10, [0, 0, 1])
    assert 5 < mark["point"][0] < 10
    assert mark["attachment"]["name"] == "A-like this.png"


def test_a_finger_paints_and_draws_an_arrow(review, visit):
    review.publish(units="mm")
    tab = visit(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True).showing("v1")
    at = aiming(tab, review)
    tab.button("Arrow").tap()
    drag_finger(tab, at(2, 0, 7), at(8, 0, 7))
    save(tab, "arrow")
    tab.button("Region").tap()
    tab.button("Brush").tap()
    drag_finger(tab, at(3, 5, 10), at(7, 5, 10))
    save(tab, "paint")

    marks = sent(tab, review)
    assert marks["arrow"]["arrow"]["to"] == approx((8, 0, 7), abs=0.3)
    assert [corner[2] for corner in marks["paint"]["region"]["bounds"]] == [10, 10]


def test_a_fine_mesh_is_painted_on_its_near_side_alone_even_offline(review, visit):
    ball = trimesh.creation.icosphere(subdivisions=5, radius=10)
    review.publish(ball.export(file_type="stl"), units="mm")
    tab = visit(viewport=SMALL).showing("v1")
    tab.tolerated.append("ERR_INTERNET_DISCONNECTED")
    tab.press("o")
    tab.press("5")
    at = aiming(tab, review)
    radius = 50 / (at(1, 0, 0)[0] - at(0, 0, 0)[0])

    tab.page.context.set_offline(True)
    tab.button("Region").click()
    tab.button("Brush").click()
    tab.page.get_by_role("slider", name="Size").fill("100")
    tab.press("Enter")
    paste = """async box => {
        const canvas = new OffscreenCanvas(8, 8);
        canvas.getContext("2d");
        const clipboardData = new DataTransfer();
        clipboardData.items.add(new File([await canvas.convertToBlob()], "image.png", { type: "image/png" }));
        box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }"""
    tab.note.evaluate(paste)
    tab.note.press("Escape")
    tab.press("Control+z")
    save(tab, "cap")
    tab.page.context.set_offline(False)

    mark = sent(tab, review)["cap"]
    rim = (100 - radius**2) ** 0.5
    assert mark["region"]["area"] == approx(2 * pi * 10 * (10 - rim), rel=0.03)
    assert np.ravel(mark["region"]["bounds"]) == approx([-radius, -radius, rim, radius, radius, 10], abs=0.1)
    assert mark["attachment"]["media_type"] == "image/png"


def test_a_tangent_chain_takes_the_faces_or_edges_that_run_on_smoothly(review, visit, tmp_path):
    slot = [cad_builder.box(20, 8, 6, (10, 6, 0)), *(cad_builder.cylinder(8, 6, (x, 10, 0)) for x in (10, 30))]
    path = cad_builder.write_step(tmp_path / "slot.step", cad_builder.cut(cad_builder.box(40, 20, 6), *slot))
    review.publish(path.read_bytes(), path.name)
    tab = visit(viewport=SMALL).showing("v1")
    at = aiming(tab, review)

    tab.button("Edge").click()
    tab.page.mouse.click(*at(20, 14.4, 6))
    tab.button("Tangent chain").click()
    save(tab, "rim")
    tab.button("Region").click()
    tab.button("Tangent").click()
    tab.page.mouse.click(*at(14, 14, 4))
    save(tab, "wall")

    marks = sent(tab, review)
    assert marks["rim"]["edge"]["length"] == approx(40 + 8 * pi, rel=1e-3)
    assert marks["wall"]["region"]["area"] == approx(6 * (40 + 8 * pi), rel=0.01)


def test_a_pin_on_the_cap_of_a_section_says_why_it_is_not_placed(tab):
    tab.press("Shift+S")
    tab.page.get_by_role("group", name="Section").get_by_role("button", name="Z", exact=True).click()
    tab.press("5")
    tab.button("Pin").click()
    x, y = tab.pixel_on_model()
    tab.page.mouse.click(x, y)
    expect(tab.page.get_by_role("alert")).to_contain_text("That is the cut")
    expect(tab.note).to_be_hidden()

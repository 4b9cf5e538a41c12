import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks.meshes import lumpy_torus
from tests.browser.gpu import COUNT_GPU_WORK
from tests.browser.inbox import next_submission
from tests.gltf_builder import GltfBuilder
from tests.servers import eventually
from tests.stl_builder import stl

AXE = Path(__file__).parents[2] / "frontend/node_modules/axe-core/axe.min.js"
COMPLAINTS = """async () => (await axe.run()).violations
    .flatMap(({ id, nodes }) => nodes.map(node => `${id}: ${node.html.slice(0, 120)} ${node.failureSummary}`))"""


def publish_boxes(review, **fields):
    """Three 10 mm cubes around x = -20, 0 and 20: red, green and blue."""
    builder = GltfBuilder()
    for name, x, color in [
        ("Left_Block", -20, (0.8, 0.02, 0.02, 1)),
        ("middle", 0, (0.02, 0.8, 0.02, 1)),
        ("hinge pin", 20, (0.02, 0.02, 0.8, 1)),
    ]:
        builder.node(name, mesh=builder.box(10, material=builder.material(color)), translation=[x, 0, 0])
    review.publish(builder.glb(), "boxes.glb", units="mm", up="z", **fields)


def ruler_of(tab, width):
    """In an orthographic view of a model `width` across: the pixel that is right and up of its middle."""
    rows, columns = np.nonzero(tab.silhouette())
    scale = (np.ptp(columns) + 1) / width
    x, y = (columns.min() + columns.max() + 1) / 2, (rows.min() + rows.max() + 1) / 2
    return lambda right, up=0: (round(x + right * scale), round(y - up * scale))


def strongest_channel(picture, pixel):
    return picture[pixel[1], pixel[0]].argmax()


def test_a_section_caps_each_part_and_uncovers_what_can_then_be_marked(review, visit):
    publish_boxes(review)
    tab = visit().showing("v1")
    tab.press("o")
    tab.press("1")
    at = ruler_of(tab, 50)
    tab.button("Section").click()
    tab.next_frame()
    picture = tab.picture()
    assert [strongest_channel(picture, at(x)) for x in (-20, 0, 20)] == [0, 1, 2]
    tab.page.mouse.click(*at(0))
    expect(tab.note).to_be_hidden()

    # Seen from the right, the cube at x = 20 is cut away and the middle one's side is bare.
    tab.press("4")
    tab.button("X").click()
    offset = tab.page.get_by_role("textbox", name="Section offset")
    offset.fill("-1/2 in")
    offset.press("Enter")
    expect(offset).to_have_value("−12.7")
    offset.fill("7,5")
    offset.press("Enter")
    tab.next_frame()
    tab.pin("uncovered", at=at(0))
    tab.button("Flip the section").click()
    expect(offset).to_have_value("7.5")
    tab.press("0")
    handle = tab.page.locator(".section-handle").bounding_box()
    tab.drag((handle["x"] + 13, handle["y"] + 13), (handle["x"] + 53, handle["y"] + 25))
    assert 9 < float(offset.input_value()) < 20

    tab.send.click()
    [mark] = next_submission(review)["marks"]
    assert mark["part"] == "middle"
    assert mark["point"] == pytest.approx((5, 0, 0), abs=0.1)


def test_an_exploded_part_is_marked_where_it_belongs_and_a_face_can_be_looked_at(review, visit):
    publish_boxes(review)
    tab = visit().showing("v1")
    tab.press("o")
    tab.press("5")
    tab.button("Explode").click()
    tab.page.get_by_role("slider", name="Distance between parts").fill("1")
    tab.press("f")
    at = ruler_of(tab, 90)
    tab.pin("moved", at=at(42, 2))
    tab.send.click()
    [mark] = next_submission(review)["marks"]
    assert mark["point"] == pytest.approx((22, 2, 5), abs=0.3)

    tab.press("0")
    tab.button("Look at a face").click()
    tab.page.mouse.click(*tab.pixel_on_model())
    tab.next_frame()
    expect(tab.note).to_be_hidden()
    shape = tab.silhouette()
    rows = np.flatnonzero(shape.any(axis=1))
    widths = shape[rows.min() + 3 : rows.max() - 3].sum(axis=1)
    assert np.median(widths) == pytest.approx(widths.max(), abs=2), "the cubes are not seen square on"


def test_the_tree_searches_groups_isolates_and_ghosts(review, visit):
    publish_boxes(review, groups=[{"name": "Frame/Ends", "parts": ["Left_Block", "hinge pin"]}])
    tab = visit().showing("v1")
    expect(tab.page.get_by_role("button", name="Pin")).to_have_count(1)
    tab.press("o")
    tab.press("1")
    at = ruler_of(tab, 50)
    rows = tab.page.get_by_role("treeitem")

    def shown():
        tab.next_frame()
        picture = tab.picture()
        return [bool(np.ptp(picture[at(x)[1], at(x)[0]]) > 60) for x in (-20, 0, 20)]

    tab.part_action("Ends", "Isolate")
    assert shown() == [True, False, True]
    tab.press("a")
    tab.press("/")
    tab.page.keyboard.type("block left")
    expect(rows).to_have_text(["Frame", "Ends", "Left_Block", "All parts", "Left_Block"])
    tab.page.keyboard.press("Enter")
    tab.page.keyboard.press("Shift+H")
    tab.page.keyboard.press("Escape")
    assert shown() == [False, True, True]
    assert tab.silhouette()[at(-20)[::-1]], "a ghost is still seen"
    tab.page.mouse.click(*at(-20))
    expect(tab.note).to_be_hidden()

    tab.press("x")
    assert shown() == [False, False, False]
    tab.press("Shift+G")
    expect(tab.page.locator(".gauge .span")).to_have_text(["X 50 mm", "Z 10 mm"])
    expect(tab.text("Grid 10 mm")).to_be_visible()
    tab.press("Shift+U")
    expect(tab.text("X 1.969 in")).to_be_visible()


def test_a_part_can_be_exported_and_a_picture_saved(review, visit):
    publish_boxes(review)
    tab = visit().showing("v1")
    with tab.page.expect_download() as saved:
        tab.press("Shift+I")
    picture = np.array(Image.open(io.BytesIO(saved.value.path().read_bytes())).convert("RGB"), int)
    assert (np.ptp(picture, axis=2) > 60).sum() > 5_000

    tab.page.get_by_role("treeitem", name="hinge pin").click(position={"x": 20, "y": 10})
    tab.button("Export").click()
    tab.page.get_by_role("checkbox", name="Only hinge pin").check()
    with tab.page.expect_download() as saved:
        tab.page.get_by_role("button", name="STL").click()
    assert saved.value.suggested_filename.endswith(".stl")
    assert saved.value.path().stat().st_size == 84 + 12 * 50


def test_a_mouse_scheme_changes_the_buttons_and_a_lost_context_recovers(tab):
    at = tab.pixel_on_model()
    before = tab.silhouette()
    tab.press("?")
    tab.page.get_by_role("combobox", name="Mouse").select_option("Trackpad")
    tab.page.keyboard.press("Escape")
    tab.page.mouse.move(*at)
    tab.page.mouse.wheel(-30, 0)
    tab.page.mouse.move(0, 0)  # off the model, so that no hover label covers it
    eventually(lambda: (tab.silhouette() != before).any())
    assert (tab.silhouette() != np.roll(before, 30, axis=1)).sum() < 0.03 * before.sum()

    tab.press("Shift+M")
    turn = tab.page.locator(".view-cube > div").get_attribute("style")
    tab.drag(at, (at[0] + 40, at[1]), button="right")
    assert tab.page.locator(".view-cube > div").get_attribute("style") != turn, "Onshape orbits with the right button"

    before = tab.picture()
    tab.canvas.evaluate("c => (window.loss = c.getContext('webgl2').getExtension('WEBGL_lose_context')).loseContext()")
    expect(tab.text("paused 3D graphics")).to_be_visible()
    tab.page.evaluate("loss.restoreContext()")
    expect(tab.text("paused 3D graphics")).to_be_hidden()
    tab.next_frame()
    assert (tab.picture() == before).all()


def test_a_large_model_moves_coarse_rests_fine_and_is_marked_on_the_full_mesh(review, visit):
    vertices, triangles = lumpy_torus(100_000)
    review.publish(stl(vertices[triangles]))
    tab = visit(COUNT_GPU_WORK, viewport={"width": 900, "height": 420}).showing("v1")
    if tab.page.evaluate("triangles.find(Boolean)") == len(triangles):
        pytest.skip("A graphics card draws this model whole.")
    assert 40_000 < tab.page.evaluate("triangles.find(Boolean)") <= 80_000
    eventually(lambda: tab.page.evaluate("triangles.at(-1)") == len(triangles))
    clicked = tab.pin("exact")
    assert tab.pixel_of("A") == pytest.approx(clicked, abs=0.05)


def test_a_phone_reaches_who_is_here_publish_and_help(review, visit):
    review.publish(agent_name="Claude")
    tab = visit(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True).showing("v1")
    tab.button("More").tap()
    expect(tab.page.get_by_role("list", name="Who is here")).to_contain_text("Guest (you)")
    expect(tab.button("Publish files")).to_be_in_viewport(ratio=1)
    tab.button("Help").tap()
    expect(tab.page.get_by_role("dialog", name="Controls")).to_be_visible()


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing(review, visit, theme):
    publish_boxes(review)
    tab = visit(AXE.read_text(encoding="utf-8"), color_scheme=theme).showing("v1")
    tab.pin("a note")
    tab.page.get_by_role("treeitem", name="middle").click(position={"x": 20, "y": 10})
    for key in ("Shift+S", "Shift+X", "Shift+G"):
        tab.press(key)
    tab.button("Display").click()
    assert tab.page.evaluate(COMPLAINTS) == []
    tab.press("?")
    assert tab.page.evaluate(COMPLAINTS) == []

    tab.page.keyboard.press("Escape")
    tab.page.get_by_role("link", name="All projects").click()
    expect(tab.page.locator("img.thumbnail")).not_to_have_js_property("naturalWidth", 0)
    assert tab.page.evaluate(COMPLAINTS) == []

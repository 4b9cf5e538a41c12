import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from models3d.geometry.display import write_display
from tests import threemf_builder
from tests.browser.gpu import COUNT_GPU_WORK
from tests.browser.inbox import next_submission
from tests.geometry.formats.threemf_files import bambu_members, imported
from tests.gltf_builder import BOX_CORNERS, BOX_TRIANGLES, GltfBuilder
from tests.servers import eventually
from tests.stl_builder import box


def test_5000_distinct_parts_take_few_draw_calls_and_few_rows(review, visit):
    builder = GltfBuilder()
    for number in range(5_000):
        material = builder.material((number / 5_000, 0.3, 0.5, 1))
        mesh = builder.box(1 + number / 10_000, material=material)
        builder.node(f"part {number}", mesh=mesh, translation=[2 * (number % 100), 0, 2 * (number // 100)])
    review.publish(builder.glb(), "many.glb", units="mm")
    tab = visit(COUNT_GPU_WORK).showing("v1")
    tab.next_frame()
    tab.page.evaluate("gpu.draws = 0")
    tab.press("5")
    assert 0 < tab.page.evaluate("gpu.draws") < 100
    assert tab.picture()[tab.silhouette()][:, 2].mean() > 150, "edges have blackened the small parts"

    assert tab.page.get_by_role("treeitem").count() < 50
    tab.page.get_by_role("tree").press("End")
    tab.page.keyboard.press("Space")
    expect(tab.page.get_by_role("treeitem", name="part 4999, hidden")).to_be_in_viewport()


def test_nothing_is_drawn_at_rest_and_switching_versions_leaks_nothing(review, visit):
    review.publish()
    review.publish(box(12))
    tab = visit(COUNT_GPU_WORK).showing("v2")
    tab.next_frame()
    first = tab.page.evaluate("gpu")
    tab.page.mouse.move(*tab.pixel_on_model())
    tab.overall.fill("typing")
    tab.next_frame()
    assert tab.page.evaluate("gpu") == first

    for version in ["v1", "v2"] * 3:
        tab.button(version).click()
        tab.showing(version)
    assert tab.page.evaluate("gpu") | {"draws": 0} == first | {"draws": 0}


def test_a_mirrored_part_is_lit_like_its_twin_and_metal_is_not_black(review, visit):
    builder = GltfBuilder()
    normals = builder.accessor(BOX_CORNERS / np.linalg.norm(BOX_CORNERS[0]))
    metal = builder.material((0.9, 0.5, 0.1, 1), pbr={"metallicFactor": 1, "roughnessFactor": 0.3})
    mesh = builder.mesh(builder.primitive(BOX_CORNERS, BOX_TRIANGLES, {"NORMAL": normals}, material=metal))
    builder.node("plain", mesh=mesh)
    builder.node("mirrored", mesh=mesh, scale=[-1, 1, 1])
    review.publish(builder.glb(), "twins.glb")
    tab = visit().showing("v1")

    def color_without(name):
        tab.part_action(name, "Hide")
        tab.next_frame()
        color = tab.picture()[tab.silhouette()].mean(axis=0)
        tab.part_action(name, "Show")
        return color

    red, green, blue = plain = color_without("mirrored")
    assert color_without("plain") == pytest.approx(plain, abs=3)
    assert red > green > blue
    assert red > 128


def test_a_texture_is_upright_and_in_its_own_colours(review, visit):
    quarters = np.array([[[200, 40, 40], [40, 160, 40]], [[40, 40, 200], [120, 120, 120]]], np.uint8)
    png = io.BytesIO()
    Image.fromarray(quarters.repeat(16, axis=0).repeat(16, axis=1)).save(png, "PNG")
    builder = GltfBuilder()
    texture = {"baseColorTexture": {"index": builder.texture(png.getvalue())}}
    unlit = builder.material(pbr=texture, extensions={"KHR_materials_unlit": {}})
    uvs = {"TEXCOORD_0": builder.accessor([[0, 1], [1, 1], [1, 0], [0, 0]])}
    square = builder.primitive([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], [0, 1, 2, 0, 2, 3], uvs, material=unlit)
    builder.node("poster", mesh=builder.mesh(square))
    review.publish(builder.glb(), "poster.glb")
    tab = visit().showing("v1")
    tab.press("1")
    rows, columns = (np.quantile(axis, [0.25, 0.75]).astype(int) for axis in np.nonzero(tab.silhouette()))
    assert tab.picture()[np.ix_(rows, columns)] == pytest.approx(quarters.astype(int), abs=2)


def test_a_first_copy_is_markable_until_the_finished_one_takes_its_place(review, visit):
    cube = threemf_builder.package(threemf_builder.model(threemf_builder.mesh_object(1)))
    first_copy = io.BytesIO()
    write_display(imported(cube), first_copy, finished=False)
    review.publish(cube, "cube.3mf")
    tab = visit().showing("v1")
    held = []
    tab.page.route("**/display", lambda route: route.fulfill(body=first_copy.getvalue()))
    tab.page.route("**/display?finished=true", lambda route: held.append(route))
    tab.page.reload()

    def has_edges():
        return (tab.picture().max(axis=2) < 100).sum() > 100

    clicked = tab.showing("v1").pin("early")
    assert not has_edges()
    held[0].continue_()
    eventually(has_edges)
    assert tab.pixel_of("A") == pytest.approx(clicked, abs=0.5)


def test_a_slicers_helper_volumes_are_shown_only_on_request(review, visit):
    review.publish(threemf_builder.package("", bambu_members()), "project.3mf")
    tab = visit().showing("v1")
    modifiers = tab.page.get_by_role("treeitem", name="modifier_part, modifier")
    expect(modifiers).to_have_count(0)
    solid = tab.picture()
    tab.page.get_by_role("checkbox", name="Show what is not printed").check()
    expect(modifiers).to_have_count(2)
    tab.next_frame()
    assert (tab.picture() != solid).any()


def test_the_theme_restyles_page_and_scene_together(tab):
    assert tab.picture()[0, 0].min() > 200
    tab.button("Theme: Auto").click()
    tab.button("Theme: Light").click()
    tab.next_frame()
    assert tab.picture()[0, 0].max() < 64
    expect(tab.page.locator("body")).to_have_css("background-color", "rgb(27, 29, 33)")


def test_without_webgl_the_page_explains_and_can_still_send(review, visit):
    review.publish()
    tab = visit("HTMLCanvasElement.prototype.getContext = () => null")
    expect(tab.text("This browser cannot show 3D")).to_be_visible()
    expect(tab.page.get_by_role("treeitem")).to_have_count(1)
    expect(tab.button("Pin")).to_be_disabled()
    tab.overall.fill("I cannot see it")
    tab.send.click()
    assert next_submission(review)["note"] == "I cannot see it"

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.gltf_builder import BOX_CORNERS, BOX_TRIANGLES, GltfBuilder
from tests.stl_builder import box

COUNT_GPU_WORK = """
    window.gpu = { draws: 0, buffers: 0, textures: 0 };
    const count = (method, counter, step) => {
      const original = WebGL2RenderingContext.prototype[method];
      WebGL2RenderingContext.prototype[method] = function (...given) {
        gpu[counter] += step;
        return original.apply(this, given);
      };
    };
    for (const kind of ["Arrays", "Elements", "ArraysInstanced", "ElementsInstanced"]) count(`draw${kind}`, "draws", 1);
    count("createBuffer", "buffers", 1);
    count("deleteBuffer", "buffers", -1);
    count("createTexture", "textures", 1);
    count("deleteTexture", "textures", -1);
"""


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
        tab.button(f"Hide {name}").click()
        tab.next_frame()
        color = tab.picture()[tab.silhouette()].mean(axis=0)
        tab.button(f"Show {name}").click()
        return color

    red, green, blue = plain = color_without("mirrored")
    assert color_without("plain") == pytest.approx(plain, abs=3)
    assert red > green > blue
    assert red > 128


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
    assert review.agent.wait(timeout=20)["submission"]

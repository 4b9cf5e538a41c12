"""The three views of a comparison, on a 20 mm cube that has lost 4 mm of its top."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from pytest import approx

from benchmarks.meshes import lumpy_torus
from tests.browser.gpu import COUNT_GPU_WORK
from tests.gltf_builder import GltfBuilder
from tests.servers import eventually
from tests.stl_builder import box, stl


def picture(canvas):
    return np.array(Image.open(io.BytesIO(canvas.screenshot())).convert("RGB"), int)


def extent(canvas):
    """Where the model starts and ends, down the canvas's middle column, clear of its controls."""
    pixels = picture(canvas)
    column = pixels[60:-100, pixels.shape[1] // 2]
    rows = np.flatnonzero(np.abs(column - pixels[2, 2]).max(axis=1) > 6) + 60
    return (rows[0], rows[-1]) if len(rows) else (0, 0)


def test_two_versions_are_seen_side_by_side_overlaid_and_as_a_deviation_map(review, visit):
    review.publish(box(20), units="mm")
    review.publish(box((20, 20, 16)), units="mm")
    tab = visit().showing("v2")
    page, value = tab.page, tab.page.get_by_role("status", name="Value under the cursor")
    page.get_by_role("tab", name="Changes").click()
    expect(page.get_by_role("list", name="Nobody asked for")).to_contain_text("4 mm")
    expect(page.get_by_role("tabpanel")).to_contain_text("8,000 → 6,400 mm³")

    tab.button("Side by side").click()
    before = page.get_by_role("img", name="For comparison, v1")
    expect(page.locator(".other-pane")).to_have_attribute("aria-busy", "false")
    tab.press("o")
    tab.press("1")
    (old_top, old_floor), (top, floor) = extent(before), extent(tab.canvas)
    assert (floor, (floor - top) / (old_floor - old_top)) == (approx(old_floor, abs=1), approx(0.8, abs=0.02))
    pane = before.bounding_box()
    start = pane["x"] + pane["width"] / 2, pane["y"] + pane["height"] / 2
    tab.drag(start, (start[0], start[1] + 40), button="right")
    assert eventually(lambda: extent(tab.canvas)[1] >= floor + 38)
    assert extent(before)[1] == approx(extent(tab.canvas)[1], abs=1)

    tab.button("Overlay").click()
    expect(tab.text("v1 in blue, over v2")).to_be_visible()
    tab.press("1")
    tab.press("-")
    tab.press("-")
    pixels = picture(tab.canvas)
    top, floor = extent(tab.canvas)
    column = pixels[top:floor, pixels.shape[1] // 2]
    assert np.mean(column[:, 2] - column[:, 0] > 50) == approx(0.2, abs=0.02)
    tab.press("0")

    tab.button("Deviation").click()
    expect(page.get_by_role("figure", name="Legend")).to_contain_text("From v1")
    stage = tab.canvas.bounding_box()
    middle = stage["x"] + stage["width"] / 2, stage["y"] + stage["height"] / 2
    page.mouse.move(*middle)
    tab.press("5")
    expect(value).to_have_text("−4 mm")
    red, _, blue = picture(tab.canvas)[round(stage["height"] / 2), round(stage["width"] / 2)]
    assert blue > red + 80
    tab.press("1")
    expect(value).to_have_text("0 mm")

    page.get_by_role("textbox", name="Tolerance").fill("4,5")
    page.keyboard.press("Enter")
    expect(page.get_by_role("tabpanel")).to_contain_text("Within ± 4.5 mm100%")

    page.get_by_role("textbox", name="Tolerance").fill("0,01 cm")
    page.keyboard.press("Enter")
    expect(page.get_by_role("tabpanel")).to_contain_text("Within ± 0.1 mm")
    review.publish(box(20, origin=(0, 0, 1)), units="mm")
    tab.showing("v3").page.get_by_label("Against").select_option("v1")
    page.mouse.move(*middle)
    tab.press("5")
    expect(value).to_have_text("+1 mm")
    page.get_by_label("Best fit").check()
    page.mouse.move(*middle)
    expect(value).to_have_text("0 mm")


@pytest.fixture
def large_pair(review, visit):
    """The Changes panel of a torus whose right side was raised, with the triangles of a frame while it moves."""
    vertices, triangles = lumpy_torus(100_000)
    review.publish(stl(vertices[triangles]), units="mm")
    raised = vertices + np.outer(np.clip(vertices[:, 0] - 10, 0, 10) / 10, (0, 0, 2))
    review.publish(stl(raised[triangles]), units="mm")
    never_at_rest = "const later = setTimeout; setTimeout = (call, ms) => later(call, ms === 1500 ? 1e9 : ms);"
    tab = visit(COUNT_GPU_WORK + never_at_rest, viewport={"width": 1000, "height": 520}).showing("v2")
    if (coarse := tab.page.evaluate("triangles.find(Boolean)")) == len(triangles):
        pytest.skip("A graphics card draws this model whole.")
    tab.page.get_by_role("tab", name="Changes").click()
    return tab, coarse


def test_an_overlay_of_a_large_model_keeps_to_the_budget_and_shows_on_the_changed_side(large_pair):
    tab, coarse = large_pair
    tab.button("Overlay").click()
    expect(tab.text("v1 in blue, over v2")).to_be_visible(timeout=120_000)
    tab.press("6")

    assert tab.page.evaluate("Math.max(...triangles)") == approx(2 * coarse, rel=0.1)
    pixels, columns = tab.picture(), np.nonzero(tab.silhouette())[1]
    blues = np.nonzero(pixels[..., 2] > pixels[..., 0] + 50)[1]
    assert len(blues) > 0.15 * len(columns)
    assert np.quantile(blues, 0.05) > np.median(columns)


def test_an_overlay_of_many_parts_takes_few_draw_calls_and_is_freed(review, visit):
    for first_size in (1.5, 1):
        builder = GltfBuilder()
        for number in range(200):
            place = [2 * (number % 20), 0, 2 * (number // 20)]
            builder.node(
                f"part {number}", mesh=builder.box(1 + number / 1_000 if number else first_size), translation=place
            )
        review.publish(builder.glb(), "many.glb", units="mm")
    tab = visit(COUNT_GPU_WORK).showing("v2")
    tab.page.get_by_role("tab", name="Changes").click()
    tab.next_frame()
    before = tab.page.evaluate("gpu")
    tab.button("Overlay").click()
    expect(tab.text("v1 in blue, over v2")).to_be_visible()
    tab.page.evaluate("gpu.draws = 0")
    tab.press("5")
    assert 0 < tab.page.evaluate("gpu.draws") < 100

    tab.button("Off").click()
    tab.next_frame()
    assert tab.page.evaluate("gpu") | {"draws": 0} == before | {"draws": 0}


def test_a_map_on_a_large_model_keeps_to_the_budget_and_colours_the_right_side(large_pair):
    tab, coarse = large_pair
    tab.button("Deviation").click()
    expect(tab.page.get_by_role("figure", name="Legend")).to_be_visible(timeout=120_000)
    tab.press("5")

    assert tab.page.evaluate("Math.max(...triangles)") == approx(2 * coarse, abs=100)
    pixels, columns = tab.picture(), np.nonzero(tab.silhouette())[1]
    reds = np.nonzero(pixels[..., 0] > pixels[..., 2] + 80)[1]
    assert len(reds) > 0.15 * len(columns)
    assert np.quantile(reds, 0.2) > np.median(columns)

import pytest
from playwright.sync_api import expect

from tests.browser.inbox import next_submission
from tests.gltf_builder import GltfBuilder
from tests.servers import eventually
from tests.stl_builder import box


def test_a_new_version_arrives_and_keeps_the_camera(tab, review):
    x, y = tab.pixel_on_model()
    tab.drag((x, y), (x + 50, y + 20))
    before = tab.silhouette()

    # It lies inside the first cube, so only an unmoved camera shows it smaller and within the old outline.
    review.publish(box(6, origin=(2, 2, 2)))
    after = tab.showing("v2").silhouette()
    assert 0.2 < after.sum() / before.sum() < 0.5
    assert not (after & ~before).any()
    assert eventually(lambda: review.agent.status()["page_loaded"])


@pytest.mark.parametrize("marking", ["begin_note", "pin"])
def test_someone_who_is_marking_gets_a_banner_instead(tab, review, marking):
    getattr(tab, marking)("not done")
    review.publish(box(12))
    expect(tab.text("v2 has arrived")).to_be_visible()
    tab.showing("v1").page.reload()
    tab.showing("v1").send.click()
    assert next_submission(review)["version"] == "v1"
    tab.button("Show v2").click()
    expect(tab.showing("v2").button("Show v2")).to_be_hidden()


def test_a_mark_with_no_place_on_the_next_version_is_still_listed(review, visit):
    builder = GltfBuilder()
    builder.node("base", mesh=builder.box(10))
    without_knob = builder.glb()
    builder.node("knob", mesh=builder.box(2), translation=[40, 0, 0])
    review.publish(builder.glb(), "part.glb", units="mm")
    review.pin(point=(41, 0, 0), note="Remove the knob")
    review.person.submit()
    review.publish(without_knob, "part.glb", units="mm")
    tab = visit().showing("v2")
    expect(tab.sent).to_contain_text(["Not found on this version"])
    expect(tab.sent).to_contain_text(["Remove the knob"])
    expect(tab.label("A")).to_have_count(0)


def test_units_and_the_up_axis_are_declared_from_the_page(review, visit):
    review.publish(box((10, 20, 40)))
    tab = visit().showing("v1")
    expect(tab.text("10 × 20 × 40 units")).to_be_visible()
    tab.page.get_by_label("Units").select_option("Inches")
    expect(tab.text("10 × 20 × 40 in")).to_be_visible()

    tab.press("5")
    tab.page.get_by_label("Up axis").select_option("Y")

    def is_seen_along_y():
        silhouette = tab.silhouette()
        return silhouette.any(axis=1).sum() > 3 * silhouette.any(axis=0).sum()

    assert eventually(is_seen_along_y)
    assert review.agent.describe()["model"]["up"] == "y"


def test_an_implausible_size_is_mended_in_one_click(review, visit):
    builder = GltfBuilder()
    builder.node("bracket", mesh=builder.box(120))
    review.publish(builder.glb(), "bracket.glb")
    tab = visit().showing("v1")
    tab.button("Use millimetres").click()
    expect(tab.text("120 × 120 × 120 mm")).to_be_visible()
    expect(tab.button("Use millimetres")).to_be_hidden()
    assert tab.silhouette().sum() > 20_000


def test_the_model_comes_with_the_page_and_is_fetched_once(tab):
    fetchers = (
        "performance.getEntriesByType('resource').filter(e => e.name.endsWith('/display')).map(e => e.initiatorType)"
    )
    assert tab.page.evaluate(fetchers) == ["link"]


def test_a_small_model_without_units_keeps_its_digits(review, visit):
    review.publish(box(0.00042))
    tab = visit().showing("v1")
    tab.press("Shift+G")
    expect(tab.page.locator(".gauge .span").first).to_contain_text("0.00042 units")

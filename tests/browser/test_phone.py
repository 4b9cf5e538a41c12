from playwright.sync_api import expect

from tests.browser.marking import aiming, publish_plate
from tests.servers import eventually
from tests.stl_builder import box

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def test_a_finger_is_told_to_tap(review, visit):
    review.publish()
    tab = visit(**PHONE).showing("v1")
    expect(tab.text("Tap the model to pin a note")).to_be_visible()
    tab.button("Look at a face").tap()
    expect(tab.text("Tap a face")).to_be_visible()
    tab.button("Marks panel").tap()
    expect(tab.text("tap the model and write")).to_be_visible()


def test_an_approval_stays_in_the_strip_and_a_walk_has_the_stage_to_itself(review, visit):
    name = "thicker walls and a lid"
    review.publish(units="mm")
    review.pin(note="Taller")
    review.person.submit()
    review.publish(box((10, 10, 12)), units="mm", name=name)
    tab = visit(**PHONE).showing(name)

    review.person.approve(version=name, decision="approved")
    strip = tab.page.get_by_role("navigation", name="Versions")
    expect(strip.locator(".result")).to_be_in_viewport(ratio=1)
    assert eventually(lambda: tab.button(name).bounding_box()["x"] >= strip.bounding_box()["x"])

    tab.button("Section").tap()
    bar = tab.page.get_by_role("group", name="Section")
    expect(bar).to_be_visible()
    tab.page.get_by_role("status").get_by_role("button", name="Step through").tap()
    expect(tab.page.locator(".other-pane")).to_have_attribute("aria-busy", "false")
    expect(bar).to_be_hidden()


def test_a_reading_names_both_of_its_things_in_full(review, visit, tmp_path):
    publish_plate(review, tmp_path)
    tab = visit(**PHONE).showing("v1")
    at = aiming(tab, review)
    tab.button("Measure").tap()
    tab.page.touchscreen.tap(*at(8, 10, 6))
    title = tab.page.get_by_role("region", name="Measurement").locator("header strong")
    expect(title).to_have_text("Flat face at z = 6")
    tab.page.touchscreen.tap(*at(20, 0, 3))
    expect(title).to_have_text("Flat face at z = 6 ↔ Flat face at y = 0")
    assert title.evaluate("title => title.scrollWidth <= title.clientWidth")

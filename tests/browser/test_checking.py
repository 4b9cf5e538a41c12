"""The Checks panel, on a wall that is too thin to print."""

from playwright.sync_api import expect
from pytest import approx

from tests.browser.inbox import next_submission
from tests.servers import eventually
from tests.stl_builder import box


def test_a_finding_is_flown_to_measured_marked_and_seen_mended(team_review, sign_in):
    review = team_review
    review.publish(box((30, 0.5, 20)), units="mm")
    tab = sign_in().showing("v1")
    page, panel = tab.page, tab.page.get_by_role("tabpanel")
    page.get_by_role("tab", name="Checks").click()
    expect(panel).to_contain_text("Fails")
    page.get_by_label("Profile").select_option("web")
    expect(panel).to_contain_text("Passes")
    page.get_by_label("Profile").select_option("print")
    page.get_by_label("Run on every publish").click()
    assert eventually(lambda: review.agent.gate().get("profile") == "print")

    tab.button("Look at PRN-001, place 1").click()
    tab.button("Thickness").click()
    expect(page.get_by_role("figure", name="Legend")).to_contain_text("0.8 mm")
    stage, ring = tab.canvas.bounding_box(), page.locator(".beacon").bounding_box()
    middle = stage["x"] + stage["width"] / 2, stage["y"] + stage["height"] / 2
    assert (ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2) == approx(middle, abs=1)
    page.mouse.move(*middle)
    expect(page.get_by_role("status", name="Value under the cursor")).to_have_text("0.5 mm")
    red, green, _ = tab.picture()[round(middle[1]), round(middle[0])]
    assert red > green + 80

    tab.button("Mark PRN-001, place 1").click()
    expect(tab.button("Marked as A")).to_be_visible()
    tab.send.click()
    [mark] = next_submission(review)["marks"]
    assert (mark["note"][:8], mark["thickness"]) == ("PRN-001:", approx(0.5))

    expect(tab.sent).to_contain_text(["PRN-001"])
    page.get_by_role("tab", name="Marks").press("End")
    tab.button("Choose on the model").click()
    tab.press("1")
    page.mouse.click(*middle)
    expect(panel).to_contain_text("facing −Y")
    assert review.agent.gate()["bed_faces"] == [{"part_id": 0, "normal": approx([0, -1, 0])}]
    tab.button("Overhang").click()
    expect(page.get_by_role("figure", name="Legend")).to_contain_text("45°")

    review.publish(box((30, 2, 20)), units="mm")
    expect(page.get_by_role("list", name="Mended since v1")).to_contain_text("PRN-001")

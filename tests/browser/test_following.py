"""A mark from request to verified, across versions."""

import re

import pytest
from playwright.sync_api import expect
from pytest import approx

from tests import cad_builder as cad
from tests.browser.inbox import next_submission
from tests.servers import eventually
from tests.stl_builder import box


@pytest.fixture
def publish_plate(review, tmp_path):
    def publish(*holes, cuts=(), **fields):
        """60 x 30 x 6, with a through hole for each (x, diameter)."""
        drills = [cad.cylinder(diameter, 6, (x, 15, 0)) for x, diameter in holes]
        path = cad.write_step(tmp_path / "plate.step", cad.cut(cad.box(60, 30, 6), *drills, *cuts), "plate")
        review.publish(path.read_bytes(), "plate.step", agent_name="Claude", **fields)

    return publish


def row(tab, words):
    return tab.page.get_by_role("tabpanel").get_by_role("listitem").filter(has_text=words)


def marks(review):
    return {mark["label"]: mark for mark in review.agent.marks()["marks"]}


def test_a_request_is_measured_on_the_next_version_and_verified_with_one_key(review, visit, publish_plate):
    publish_plate((15, 5), (45, 5))
    review.pin((12.5, 15, 4), note="M6 clearance", requirement={"quantity": "diameter", "value": 6.6})
    review.pin((42.5, 15, 4), note="Countersink this")
    review.person.submit()
    review.agent.read()
    tab = visit().showing("v1")
    expect(row(tab, "M6 clearance")).to_contain_text("Not met: 5 mm")

    publish_plate((15, 6.6), (45, 5), cuts=[cad.box(8, 4, 2, (26, 0, 4))], summary="Widened the first hole.")
    review.agent.reply(mark="A", state="addressed", text="Now 6.6 mm.")
    arrival = tab.showing("v2").page.get_by_role("status", name="What v2 has done")
    expect(arrival).to_contain_text("A Ø5 → Ø6.6")
    expect(arrival.get_by_role("img", name="Met", exact=True)).to_be_visible()
    expect(arrival).to_contain_text("B Unchanged")
    expect(arrival).to_contain_text("1 unrequested change")
    expect(row(tab, "M6 clearance")).to_contain_text("Addressed")

    tab.page.keyboard.press("j")
    step = tab.page.get_by_role("region", name="Before and after")
    expect(step).to_contain_text("Met: 6.6 mm")
    expect(step).to_contain_text("Now 6.6 mm.")
    expect(tab.page.locator(".other-spot")).to_have_text("A")
    tab.page.keyboard.press("y")
    expect(step).to_contain_text("Countersink this")
    step.get_by_role("textbox").fill("Still square")
    tab.page.keyboard.press("Enter")
    tab.page.keyboard.press("n")
    expect(step).to_contain_text("Unrequested change")
    expect(step).to_contain_text("2 mm")
    tab.page.keyboard.press("n")
    expect(step).to_be_hidden()
    expect(arrival).to_be_hidden()

    expect(tab.send).to_contain_text("2")
    tab.send.click()
    sent = next_submission(review)
    assert [(reply["mark"], reply["state"], reply["text"]) for reply in sent["replies"]] == [
        ("B", "open", "Still square")
    ]
    [objection] = sent["marks"]
    assert objection["point"] == approx([30, 2, 5], abs=4.01)
    assert objection["note"].startswith("Not asked for")
    verdict = marks(review)["A"]["thread"][-1]
    assert (verdict["state"], verdict["version"], verdict["author"]) == ("verified", "v2", "Guest")


def test_a_lost_mark_is_put_back_on_a_branch_that_is_drawn_to_its_parent(review, visit, publish_plate):
    publish_plate((30, 5))
    review.pin((27.5, 15, 4), note="Deburr")
    review.person.submit()
    publish_plate((30, 6), name="wider")
    publish_plate((22, 5), (38, 5), parent="v1", name="pair")
    tab = visit().showing("pair")

    expect(tab.button("pair")).to_have_accessible_description(re.compile("Made from v1"))
    bracket = tab.page.locator(".version-strip .branch").bounding_box()
    middles = [end["x"] + end["width"] / 2 for end in (tab.button(name).bounding_box() for name in ("v1", "pair"))]
    assert [bracket["x"], bracket["x"] + bracket["width"]] == approx(middles, abs=1.5)

    candidates = marks(review)["A"]["carry"]["candidates"]
    tab.button("Look at A2").click()
    tab.page.locator(".beacons").get_by_role("button", name="A2").click()
    expect(row(tab, "Deburr")).to_contain_text("put here by Guest")
    assert marks(review)["A"]["point"] == approx(candidates[1]["point"], abs=0.05)

    tab.button("More for A").click()
    tab.button("Put it elsewhere").click()
    clicked = tab.pixel_on_model()
    tab.page.mouse.click(*clicked)
    assert eventually(lambda: tab.pixel_of("A") == approx(clicked, abs=1))
    expect(tab.note).to_be_hidden()


def test_threads_requirements_and_the_agents_own_marks_are_dealt_with_in_place(review, visit):
    review.publish(units="mm", agent_name="Claude")
    review.pin(note="Sturdier")
    review.pin((10, 5, 5), note="Never mind")
    review.person.submit()
    review.agent.read()
    tab = visit().showing("v1")
    page, sturdier = tab.page, row(tab, "Sturdier")

    def violet():
        red, green, blue = tab.picture().T
        return ((blue > green + 30) & (red > green + 5)).sum()

    assert violet() < 100
    review.agent.echo(summary="Thicken the front", regions=[{"point": [5, 0, 5]}])
    assert eventually(lambda: violet() > 5_000)

    review.agent.reply(mark="A", requirement={"quantity": "thickness", "min": 12})
    expect(sturdier).to_contain_text("Proposed")
    tab.button("Accept").click()
    assert eventually(lambda: "proposed" not in marks(review)["A"]["requirement"])
    tab.button("A").click()
    tab.button("More for A").click()
    tab.button("Change the requirement").click()
    page.get_by_role("textbox", name="Wanted value").fill("0.25 in")
    tab.button("Set").click()
    expect(sturdier).to_contain_text("Met: 0.3937 in")

    page.get_by_role("textbox", name="Reply to A").fill("A <b>slip</b>")
    page.keyboard.press("Enter")
    expect(sturdier.locator(".reply").last).to_contain_text("A <b>slip</b>")
    expect(tab.send).to_contain_text("3")
    tab.button("Retract this reply").last.click()
    expect(tab.send).to_contain_text("2")

    tab.button("More for A").click()
    page.get_by_label("Supersede with").select_option("B")
    expect(page.get_by_role("list", name="Withdrawn or superseded")).to_contain_text("Superseded by B")
    tab.button("B").click()
    expect(tab.label("A")).to_have_count(0)
    tab.button("More for B").click()
    tab.button("Withdraw").click()
    expect(row(tab, "Never mind")).to_contain_text("Withdrawn")

    review.agent.mark(point=(5, 0, 5), note="Is this side seen?", topic="question")
    expect(page.get_by_role("list", name="From Claude")).to_contain_text("Question")
    expect(tab.label("C")).to_have_count(1)
    page.get_by_label("Show on the model").uncheck()
    expect(tab.label("C")).to_have_count(0)
    page.get_by_role("textbox", name="Reply to C").fill("Yes")
    page.keyboard.press("Enter")
    expect(tab.send).to_contain_text("5")
    tab.send.click()
    said = [(reply["mark"], reply.get("text")) for reply in next_submission(review)["replies"]]
    assert ("C", "Yes") in said
    assert ("A", "A <b>slip</b>") not in said


def test_a_mark_whose_wall_changed_is_not_called_unchanged(review, visit):
    review.publish(box((40, 20, 4)), units="mm")
    review.pin((10, 10, 0), note="Thicker")
    review.person.submit()
    tab = visit().showing("v1")
    review.publish(box((40, 20, 6)), units="mm")
    arrival = tab.showing("v2").page.get_by_role("status", name="What v2 has done")
    expect(arrival).to_contain_text("A wall 4 → 6")
    expect(row(tab, "Thicker")).to_contain_text("wall 4 → 6 since v1")
    expect(tab.text("Unchanged")).to_have_count(0)


def test_a_measured_value_is_shown_without_the_noise_of_its_mesh(review, visit):
    review.publish(box((40, 20, 0.6), (0, 0, 40)), units="mm")
    review.pin((10, 10, 40), note="Thicker", requirement={"quantity": "thickness", "min": 1.2})
    review.person.submit()
    assert marks(review)["A"]["requirement"]["value"] != 0.6
    expect(row(visit().showing("v1"), "Thicker")).to_contain_text("Not met: 0.6 mm")

"""From a link, the timeline or a search to the spot."""

import pytest
from playwright.sync_api import expect

from tests.servers import eventually
from tests.stl_builder import box


@pytest.fixture
def history(review):
    """A mark under v1, which the first view does not show, and a later version."""
    review.publish()
    review.pin(point=(5, 5, 0), note="<b>underside</b> wall")
    review.person.submit(note="first round")
    review.publish(box(12))


def shows_the_mark(tab):
    expect(tab.showing("v1").button("Mark A")).to_have_attribute("aria-current", "true")
    expect(tab.label("A")).to_have_attribute("data-covered", "false")
    stage = tab.canvas.bounding_box()
    centre = stage["x"] + stage["width"] / 2, stage["y"] + stage["height"] / 2
    eventually(lambda: tab.pixel_of("A") == pytest.approx(centre, abs=3))


def test_an_address_leads_to_its_mark_and_submission_or_says_what_is_missing(history, visit):
    tab = visit().showing("v2")
    address = tab.page.url
    tab.page.goto(f"{address}?version=v1&mark=A&submission=1")
    shows_the_mark(tab)
    expect(tab.page.get_by_role("log").locator("[aria-current=true]")).to_contain_text("first round")
    tab.page.goto(f"{address}?mark=Q")
    expect(tab.page.get_by_role("alert")).to_contain_text("There is no mark Q on v2")


def test_the_timeline_and_both_searches_lead_to_the_spot(history, visit):
    tab = visit().showing("v2")
    dialog = tab.menu("Timeline and search")
    dialog.get_by_role("link", name="first round").click()
    expect(tab.showing("v1").page.get_by_role("log").locator("[aria-current=true]")).to_be_visible()

    tab.button("v2").click()
    tab.menu("Timeline and search").get_by_role("searchbox").fill("WALL under")
    hits = tab.page.get_by_role("list", name="Search results").get_by_role("link")
    expect(hits).to_contain_text(["<b>underside</b> wall"])
    hits.click()
    shows_the_mark(tab)

    tab.page.get_by_role("link", name="All projects").click()
    tab.page.get_by_role("searchbox").fill("nowhere")
    expect(tab.text("Nothing has all of these words")).to_be_visible()
    tab.page.get_by_role("searchbox").fill("underside")
    hits.click()
    shows_the_mark(tab)


def test_older_rows_follow_on_without_repeats_after_newer_ones_have_arrived(tab, review):
    review.agent.batch(calls=[{"operation": "mark", "input": {"point": (5, 5, 10)}}] * 50)
    rows = tab.menu("Timeline and search").get_by_role("listitem")
    expect(rows).to_have_count(50)
    total = len(review.agent.timeline(limit=100)["moments"])
    review.agent.mark(point=(5, 5, 10))
    tab.button("Show older").click()
    expect(tab.button("Show older")).to_be_hidden()
    expect(rows).to_have_count(total)

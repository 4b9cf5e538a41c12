"""Several people and an agent on one project."""

import re
from collections import Counter
from contextlib import closing

import pytest
from playwright.sync_api import expect
from standardwebhooks import Webhook

from tests.browser.inbox import next_submission
from tests.servers import Browser, eventually
from tests.stl_builder import box
from tests.webhooks.receiver import Receiver


@pytest.fixture
def webhook(server, review):
    """A receiver that is down, and the key of its signatures."""
    review.publish(agent_name="Claude")
    administrator = server.rest("page keeper", "--admin")
    with closing(Receiver()) as receiver:
        added = administrator.add_webhook(address=receiver.url, project=review.project)
        yield receiver, added["secret"]
        administrator.remove_webhook(webhook=added["webhook"]["id"])


def decisions(tab):
    return tab.page.get_by_role("region", name="Approval")


def test_changes_are_requested_with_nothing_on_its_way_to_the_server(review, tab):
    tab.overall.fill("start again")
    tab.button("Request changes").click()
    tab.button("Request these changes").click()
    expect(decisions(tab)).to_contain_text("Changes requested")
    assert next_submission(review)["note"] == "start again"


def test_two_people_and_an_agent_reach_approval_and_a_receiver_that_was_down_gets_every_event(review, webhook, visit):
    receiver, secret = webhook
    first, second = visit(name="First").showing("v1"), visit(name="Second").showing("v1")

    first.pin("thicker")
    drafts = second.page.get_by_role("list", name="Others' drafts").get_by_role("listitem")
    expect(drafts).to_contain_text(["thicker"])
    second.button("Mark A").click()
    expect(second.note).to_be_hidden()
    expect(second.button("Edit A")).to_have_count(0)
    expect(second.send).to_be_disabled()

    first.send.click()
    expect(second.sent).to_contain_text(["thicker"])
    expect(drafts).to_have_count(0)
    expect(first.text("Sent, but a webhook is failing")).to_be_visible()
    assert [mark["note"] for mark in next_submission(review)["marks"]] == ["thicker"]

    second.page.get_by_role("textbox", name="Reply to A").fill("by 2 mm")
    second.page.keyboard.press("Enter")
    expect(second.button("Retract this reply")).to_be_visible()
    second.begin_note("and rounder")
    second.button("Request changes").click()
    second.page.get_by_role("textbox", name="Comment").fill("not yet")
    second.button("Request these changes").click()
    request = next_submission(review)
    assert (request["decision"], request["note"]) == ("changes_requested", "not yet")
    assert [mark["note"] for mark in request["marks"] if mark["label"] == "B"] == ["and rounder"]
    expect(first.sent).to_contain_text(["by 2 mm", "and rounder"])
    expect(decisions(first)).to_contain_text("Changes requested")

    review.publish(box(12))
    review.agent.reply(mark="A", text="It is 12 now", state="addressed")
    expect(first.showing("v2").sent.first).to_contain_text("It is 12 now")
    second.showing("v2").button("Approve").click()
    expect(second.text("2 marks still open: A, B")).to_be_visible()
    first.button("A").click()
    first.button("Verify").click()
    expect(second.text("1 mark still open: B")).to_be_visible()
    second.button("Approve this version").click()
    expect(decisions(first)).to_contain_text("Open then: B")
    expect(first.button("v2")).to_have_accessible_description(re.compile("Approved"))
    answer = review.agent.approval(timeout=20)
    assert (answer["state"], [one["author"] for one in answer["decisions"]]) == ("approved", ["Second"])

    assert receiver.requests == []
    expected = {"submission.sent": 3, "reply.posted": 3, "version.changes_requested": 1, "version.approved": 1}
    bodies = [Webhook(secret).verify(sent.body, sent.headers) for sent in receiver.up().got(8)]
    assert Counter(body["type"] for body in bodies) == expected
    assert [body["data"]["submission"] for body in bodies if body["type"] == "submission.sent"] == [1, 2, 3]
    assert bodies[-1]["type"] == "version.approved"
    expect(second.text("Announced by webhook")).to_be_visible()
    expect(first.text("Claude is reached by webhook")).to_be_visible()


def test_a_follower_sees_the_leaders_view_and_version_until_they_move_the_camera(tab, review, visit):
    tab.pin("here")
    follower = visit(name="Follower").showing("v1")
    tab.press("ArrowLeft")
    tab.press("ArrowLeft")
    turned = tab.pixel_of("A")
    assert follower.pixel_of("A") != pytest.approx(turned, abs=5)

    follower.button("Follow").click()
    expect(follower.text("You are following Guest")).to_be_visible()
    eventually(lambda: follower.pixel_of("A") == pytest.approx(turned, abs=1))
    tab.press("ArrowUp")
    eventually(lambda: follower.pixel_of("A") == pytest.approx(tab.pixel_of("A"), abs=1))
    review.publish(box(12), activate=False)
    tab.button("v2").click()
    expect(follower.showing("v2").button("Stop following")).to_be_visible()

    follower.drag((600, 300), (640, 300))
    expect(follower.button("Stop following")).to_be_hidden()


def test_two_tabs_that_edit_one_mark_lose_nothing(tab, review):
    tab.pin("begun")
    tab.button("Edit A").click()
    tab.note.fill("from the page")
    session = "; ".join(f"{cookie['name']}={cookie['value']}" for cookie in tab.page.context.cookies())
    elsewhere = Browser(review.agent.rest.server)
    elsewhere.cookies.load(session)
    elsewhere.edit_mark(project=review.project, mark="A", note="from elsewhere", requirement={"quantity": "keep"})
    tab.page.keyboard.press("Enter")
    tab.send.click()
    [mark] = next_submission(review)["marks"]
    assert "from the page" in mark["note"]
    assert "from elsewhere" in mark["note"]
    assert mark["requirement"]["quantity"] == "keep"


def test_an_approval_is_of_the_content_that_was_looked_at(tab, review):
    tab.tolerated.append("status of 409")
    review.person.approve(version="v1")
    tab.button("Approve").click()
    expect(tab.text("No sent mark is open")).to_be_visible()
    tab.page.get_by_role("textbox", name="Comment").fill("fine")
    review.agent.declare(units="in")
    tab.button("Approve this version").click()
    expect(tab.text("have changed since you looked")).to_be_visible()
    tab.button("Cancel").click()
    expect(decisions(tab)).to_contain_text("Approval is stale")
    expect(tab.overall).to_have_value("fine")

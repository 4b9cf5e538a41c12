"""The pages that the server renders, when a button is pressed twice or a page is reloaded."""

from playwright.sync_api import expect

from tests.browser.tab import HOST
from tests.teams import PASSWORD

# In one task, so that no answer can come between the two.
CLICK_TWICE = """button => {
    const sent = [];
    addEventListener("submit", event => sent.push(!event.defaultPrevented));
    button.click();
    button.click();
    return sent;
}"""


def test_a_double_click_on_continue_sends_the_form_once(review, open_tab):
    review.publish()
    tab = open_tab()
    tab.page.goto(review.agent.invite(name="Workshop")["url"].replace("127.0.0.1", HOST))
    assert tab.button("Continue").evaluate(CLICK_TWICE) == [True, False]
    tab.showing("v1")


def test_a_reload_adds_no_second_webhook_and_removing_one_asks_first(team, open_tab):
    tab = open_tab().sign_in(f"{team.server.url}/sign-in?next=/settings/webhooks/", "chief", PASSWORD)
    tab.page.get_by_label("Address").fill(f"{team.server.url}/healthz")
    tab.button("Add webhook").click()
    expect(tab.page.get_by_role("heading", name="Signing secret")).to_be_visible()
    tab.page.wait_for_load_state()
    tab.page.reload()
    tab.page.once("dialog", lambda question: question.dismiss())
    tab.button("Remove").click()
    assert len(team.admin.webhooks()["webhooks"]) == 1
    tab.page.once("dialog", lambda question: question.accept())
    tab.button("Remove").click()
    expect(tab.text("Removed the webhook")).to_be_visible()

from playwright.sync_api import expect

from tests.browser.inbox import next_submission


def test_with_no_agent_waiting_the_page_gives_a_sentence_to_paste(tab, project):
    tab.overall.fill("Thinner")
    tab.send.click()
    expect(tab.text("no agent is waiting")).to_be_visible()
    expect(tab.overall).to_have_value("")
    tab.button("Copy").click()
    tab.overall.press("ControlOrMeta+v")
    expect(tab.overall).to_have_value(f'I have sent feedback in MeshCue. Read submission 1 of the project "{project}".')


def test_correct_this_wakes_the_agent_with_the_correction(tab, review):
    tab.pin("Thinner")
    tab.send.click()
    assert not next_submission(review).get("go_ahead")
    review.agent.echo(summary="A: thicker")

    tab.button("Correct this").click()
    tab.page.keyboard.type("Thinner, not thicker")
    tab.page.reload()
    tab.button("Send correction").click()
    correction = next_submission(review)
    assert (correction["answers"], correction["go_ahead"], correction["note"]) == (1, False, "Thinner, not thicker")
    expect(tab.button("Send correction")).to_be_hidden()
    expect(tab.button("Go ahead")).to_be_hidden()


def test_send_can_give_the_go_ahead_in_advance(tab, review):
    tab.overall.fill("Thinner")
    tab.page.get_by_role("checkbox", name="Go ahead without confirming").check()
    tab.send.click()
    assert next_submission(review)["go_ahead"] is True
    review.agent.echo(summary="Making it thinner")
    expect(tab.button("Correct this")).to_be_visible()
    expect(tab.button("Go ahead")).to_be_hidden()

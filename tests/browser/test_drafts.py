"""Nothing that a person has typed is lost."""

from playwright.sync_api import expect

from tests.browser.inbox import next_submission
from tests.browser.marking import attach_picture
from tests.stl_builder import box


def received(review):
    submission = next_submission(review)
    return submission.get("note"), [mark["note"] for mark in submission["marks"]]


def test_marks_and_half_written_notes_survive_a_reload_and_a_version_switch(tab, review):
    review.publish(box(12), activate=False)
    tab.pin("saved")
    tab.overall.fill("overall")
    tab.begin_note("half writ")

    def all_is_there():
        expect(tab.showing("v1").unsent).to_contain_text(["saved"])
        expect(tab.note).to_have_value("half writ")
        expect(tab.overall).to_have_value("overall")

    tab.page.reload()
    all_is_there()
    tab.button("v2").click()
    expect(tab.showing("v2").unsent).to_have_count(0)
    expect(tab.note).to_be_hidden()
    tab.button("v1").click()
    all_is_there()

    tab.send.dblclick()
    assert received(review) == ("overall", ["saved", "half writ"])
    expect(tab.overall).to_have_value("")
    expect(tab.send).to_be_disabled()
    assert len(review.agent.status()["submissions"]) == 1


def test_a_picture_is_shown_only_once_a_reload_would_keep_it(tab, review):
    keep_storage_busy = """() => new Promise(begun => {
        const opening = indexedDB.open("keyval-store");
        opening.onupgradeneeded = () => opening.result.createObjectStore("keyval");
        opening.onsuccess = () => {
          const store = opening.result.transaction("keyval", "readwrite").objectStore("keyval");
          const ask = () => { if (!window.freed) store.get("nothing").onsuccess = ask; };
          begun(ask());
        };
    })"""
    tab.begin_note("like this")
    tab.page.evaluate(keep_storage_busy)
    thumbnail = attach_picture(tab)
    expect(thumbnail).to_be_attached()
    tab.page.wait_for_timeout(300)
    assert thumbnail.get_attribute("src") is None

    tab.page.evaluate("window.freed = true")
    expect(thumbnail).to_have_js_property("naturalWidth", 40)
    tab.page.reload()
    tab.showing("v1").send.click()
    [mark] = next_submission(review)["marks"]
    assert mark["attachment"]["name"] == "A-like this.png"


def test_what_is_written_offline_is_sent_when_the_connection_is_back(tab, review):
    tab.tolerated.append("ERR_INTERNET_DISCONNECTED")
    tab.page.context.set_offline(True)
    tab.pin("in a tunnel")
    expect(tab.text("What you write is kept here")).to_be_visible()
    tab.send.click()
    expect(tab.text("Queued")).to_be_visible()
    tab.page.context.set_offline(False)
    expect(tab.sent).to_have_count(1)
    assert received(review) == (None, ["in a tunnel"])
    expect(tab.text("What you write is kept here")).to_be_hidden()


def test_a_mark_whose_answer_was_lost_is_made_once_even_across_a_reload(review, visit):
    review.publish()
    lose_answers = """
        const send = fetch;
        window.fetch = async (url, request) => {
          const answer = await send(url, request);
          if (request.method === "POST" && !sessionStorage.mended) throw new TypeError("lost");
          return answer;
        };
    """
    tab = visit(lose_answers).showing("v1")
    tab.pin("once")
    expect(tab.text("What you write is kept here")).to_be_visible()
    tab.page.evaluate("sessionStorage.mended = 1")
    tab.page.reload()
    tab.send.click()
    assert received(review) == (None, ["once"])


def test_a_note_that_is_too_long_or_that_the_server_refuses_is_kept(tab, review):
    tab.tolerated.append("status of 422")
    tab.begin_note("😀" * 4_001)
    tab.page.keyboard.press("Enter")
    tab.send.click()
    expect(tab.page.get_by_role("alert")).to_contain_text("1 character too long")
    expect(tab.note).to_have_value("😀" * 4_001)

    tab.note.evaluate("box => { box.value = 'a\\0b'; box.dispatchEvent(new Event('input')); }")
    tab.note.press("Enter")
    expect(tab.unsent).to_contain_text(["NUL"])
    tab.button("Edit").click()
    expect(tab.note).to_have_value("a\0b")
    tab.note.fill("😀" * 4_000)
    tab.send.click()
    assert received(review) == (None, ["😀" * 4_000])


def test_typing_goes_on_after_an_orbit_and_a_click_elsewhere_saves_the_open_note(tab, review):
    tab.begin_note("before")
    tab.drag((300, 200), (330, 210))
    tab.page.keyboard.type(" after")
    tab.pin("next")
    tab.send.click()
    assert received(review) == (None, ["before after", "next"])


def test_unsent_marks_are_edited_and_deleted_and_escape_cancels(tab, review):
    tab.pin("first")
    tab.pin("second")
    tab.begin_note("never mind")
    tab.page.keyboard.press("Escape")
    tab.button("Delete A").click()
    tab.button("Edit B").click()
    tab.note.fill("better")
    tab.page.keyboard.press("Enter")
    tab.send.click()
    assert received(review) == (None, ["better"])

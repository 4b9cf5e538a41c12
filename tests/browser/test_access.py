from playwright.sync_api import expect


def test_the_list_shows_only_what_the_person_may_see_and_leads_to_it(tab, project):
    tab.page.get_by_role("link", name="All projects").click()
    links = tab.page.get_by_role("table").get_by_role("link")
    expect(links).to_have_text([project])
    links.click()
    tab.showing("v1")


def test_a_person_whose_session_has_ended_is_told_and_keeps_the_note(tab):
    tab.tolerated.append("status of 401")
    cookies = tab.page.context.cookies()
    tab.begin_note("kept")
    tab.page.context.clear_cookies()
    tab.page.keyboard.press("Enter")
    expect(tab.text("You are signed out")).to_be_visible()
    tab.page.context.add_cookies(cookies)
    tab.page.reload()
    expect(tab.button("Edit A")).to_be_visible()
    expect(tab.unsent).to_contain_text(["kept"])

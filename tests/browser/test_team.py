"""Roles, sharing and a project's life, on a server with accounts."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.servers import eventually
from tests.stl_builder import box


@pytest.fixture
def review(team_review):
    team_review.publish()
    return team_review


@pytest.fixture
def chief(review, sign_in):
    return sign_in().showing("v1")


def send_a_mark(review):
    review.pin()
    # The visitor's own `submit` posts a form, and hides the operation of that name.
    review.person.batch(calls=[{"operation": "submit", "input": {}}])


def test_a_guest_is_invited_made_a_viewer_and_removed_and_keeps_their_text(chief, visit):
    dialog = chief.menu("Share")
    dialog.get_by_role("textbox").fill("Workshop")
    chief.button("Create link").click()
    chief.button("Copy").click()
    expect(chief.button("Copied")).to_be_visible()
    dialog.get_by_role("textbox").press("Control+v")
    guest = visit(link=dialog.get_by_role("textbox").input_value()).showing("v1")
    row = dialog.get_by_role("listitem", name="Workshop")
    expect(row).to_contain_text("Invited by chief")

    guest.button("Approve").click()
    expect(guest.text("your decision is recorded, but does not count")).to_be_visible()
    guest.button("Approve this version").click()
    expect(guest.page.get_by_role("region", name="Approval")).to_contain_text("Does not count")
    guest.button("More").click()
    expect(guest.button("Timeline and search")).to_be_visible()
    expect(guest.button("Share").or_(guest.button("Project settings"))).to_have_count(0)
    guest.page.keyboard.press("Escape")

    guest.begin_note("half a thought")
    row.get_by_role("combobox").select_option("viewer")
    expect(guest.text("You are a viewer")).to_be_visible()
    expect(guest.button("Pin").or_(guest.send).or_(guest.note)).to_have_count(0)
    guest.tolerated.append("status of 404")
    row.get_by_role("button", name="Remove").click()
    row.get_by_role("button", name="End their access").click()
    expect(guest.text("you no longer have access")).to_be_visible()
    expect(guest.text("half a thought")).to_be_visible()


def test_a_viewer_can_measure_and_check_and_nothing_that_the_page_asks_is_refused(review, open_tab):
    send_a_mark(review)
    review.agent.read()
    review.agent.echo(summary="Understood")
    viewer = open_tab().join(review.agent.invite(name="Viewer", role="viewer")["url"])
    viewer.button("Measure").click()
    viewer.page.mouse.click(*viewer.pixel_on_model())
    expect(viewer.page.locator(".reading dd").first).to_be_visible()
    viewer.button("A").click()
    viewer.press("p")
    expect(viewer.button("Measure")).to_have_attribute("aria-pressed", "true")
    names = ["Pin", "Publish files", "Approve", "Verify", "Go ahead", "Undo"]
    assert [name for name in names if viewer.button(name).count()] == []
    expect(viewer.page.get_by_role("textbox").or_(viewer.page.get_by_role("combobox"))).to_have_count(0)
    viewer.page.get_by_role("tab", name="Checks").click()
    expect(viewer.page.locator(".verdict")).to_be_visible()


def test_an_account_is_added_a_link_revoked_a_phone_let_in_and_the_session_ended(team, review, chief):
    colleague = team.member()
    review.agent.invite(name="Unused")
    dialog = chief.menu("Share")
    dialog.get_by_role("combobox", name="Account").select_option(colleague.name)
    chief.button("Add").click()
    expect(dialog.get_by_role("listitem", name=colleague.name)).to_be_visible()
    assert colleague.status(project=review.project)["you"]["role"] == "reviewer"
    chief.button("Revoke").click()
    expect(chief.button("Revoke")).to_be_hidden()
    assert review.person.members()["invites"] == []
    chief.page.keyboard.press("Escape")

    code = chief.menu("Open on phone").get_by_role("img", name="QR code")
    assert code.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0
    chief.page.keyboard.press("Escape")

    chief.tolerated.append("status of 401")
    chief.button("More").click()
    expect(chief.page.get_by_role("link", name="History")).to_have_attribute("href", "/admin/")
    chief.button("Sign out").click()
    expect(chief.page.get_by_label("Password")).to_be_visible()


def test_a_project_is_downloaded_renamed_archived_deleted_and_imported_again(review, chief, tmp_path):
    send_a_mark(review)
    dialog = chief.menu("Reports and downloads")

    def download(name):
        with chief.page.expect_download() as started:
            dialog.get_by_role("button", name=re.compile(f"^{name} ")).click()
        started.value.save_as(tmp_path / started.value.suggested_filename)
        return tmp_path / started.value.suggested_filename

    assert download("Original").read_bytes() == box()
    assert [mark["label"] for mark in json.loads(download("JSON").read_bytes())["marks"]] == ["A"]
    archive = download("Project")
    chief.page.keyboard.press("Escape")

    title = f"Renamed {review.project}"
    chief.menu("Project settings").get_by_role("textbox", name="Name", exact=True).fill(title)
    chief.button("Rename").click()
    expect(chief.page.get_by_role("heading", level=1)).to_have_text(title)
    dialog.get_by_role("checkbox").click()
    eventually(lambda: review.person.status().get("guests_see_source"))
    chief.button("Archive").click()
    expect(chief.button("Restore")).to_be_visible()
    chief.page.keyboard.press("Escape")
    expect(chief.button("Pin").or_(chief.send)).to_have_count(0)

    chief.page.get_by_role("link", name="All projects").click()
    chief.text("Archived (1)").click()
    chief.page.get_by_role("link", name=title).click()
    confirmation = chief.menu("Project settings").get_by_role("textbox", name="to confirm")
    confirmation.fill(title[:-1])
    expect(chief.button("Delete for good")).to_be_disabled()
    confirmation.fill(title)
    chief.tolerated.append("status of 404")
    chief.button("Delete for good").click()
    expect(chief.page.get_by_role("heading", name="Projects", exact=True)).to_be_visible()
    assert review.person.rest.projects(archived=True)["projects"] == []

    chief.menu("Import a project").get_by_label("Archive").set_input_files(archive)
    chief.button("Import").click()
    chief.page.get_by_role("link", name="Open the project").click()
    expect(chief.showing("v1").sent).to_have_count(1)

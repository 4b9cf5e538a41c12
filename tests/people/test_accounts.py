import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.people.conftest import close_code, names_in, publish, rows
from tests.servers import refused
from tests.teams import PASSWORD, fresh_name, shown_once

OTHER_PASSWORD = "seven copper kettles"


def test_the_signed_out_page_offers_sign_in_and_returns_to_the_page_asked_for(team):
    visitor = team.visitor()
    page = visitor.get("/p/bracket?mark=A")
    assert page.status == 401
    assert 'name="next" value="/p/bracket?mark=A"' in page.text
    assert visitor.sign_in(" Chief ", next="/p/bracket?mark=A").location == "/p/bracket?mark=A"
    assert visitor.inspect()["caller"]["name"] == "chief"


@pytest.mark.parametrize("elsewhere", ["https://elsewhere.test/", "//elsewhere.test", "/\\elsewhere.test"])
def test_sign_in_never_leads_to_another_site(colleague, elsewhere):
    assert colleague.get(f"/sign-in?next={elsewhere}").location == "/"


def test_signing_out_closes_the_open_socket(team):
    member = team.member()
    with member.socket(publish(member)["project"]) as socket:
        socket.recv(timeout=10)
        member.post("/sign-out")
        assert close_code(socket) == 4401
    assert member.get("/").status == 401


def test_five_wrong_passwords_lock_that_name_at_that_address_alone(team, colleague):
    guesser = team.visitor(address="127.0.0.9")
    guesser.get("/")
    guesser.headers["X-Forwarded-For"] = "127.0.0.10"
    with ThreadPoolExecutor(8) as pool:
        statuses = sorted(response.status for response in pool.map(guesser.sign_in, ["chief"] * 8, "abcdefgh"))
    assert statuses == [401] * 4 + [429] * 4
    assert guesser.sign_in("CHIEF").status == 429
    assert guesser.post("/admin/login/", username="chief", password=PASSWORD).status == 405
    assert guesser.sign_in(colleague.name).status == 302
    assert team.visitor(address="127.0.0.10").sign_in("chief").status == 302


def test_an_address_that_tries_many_names_is_locked_until_its_failures_are_old(team):
    guesser, theirs = team.visitor(address="127.0.0.11"), "WHERE ip_address = '127.0.0.11'"
    guesser.sign_in("nobody")
    rows(team, f"UPDATE axes_accessattempt SET failures_since_start = 30 {theirs}")
    assert guesser.sign_in("chief").status == 429
    rows(team, f"UPDATE axes_accessattempt SET attempt_time = datetime('now', '-11 minutes') {theirs}")
    assert guesser.sign_in("chief").status == 302


def test_a_withdrawn_account_link_makes_no_account(team):
    link = team.account_link()
    team.admin.post(re.search(r"/settings/people/links/\d+/withdraw", team.admin.get("/settings/people").text)[0])
    assert team.visitor().make_account(link, "too-late").status == 404


def test_the_history_uses_the_same_door_and_admits_only_administrators(team, colleague):
    stranger = team.visitor()
    assert 'action="/sign-in"' in stranger.get(stranger.get("/admin/").location).text
    assert colleague.get(colleague.get("/admin/").location).status == 403
    assert team.admin.get("/admin/").status == 200


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"password": "short one"}, "too short"),
        ({"password": "password123"}, "too common"),
        ({"password": "workshop-lead", "username": "workshop-lead"}, "too similar"),
        ({"again": "something else"}, "differ"),
        ({"username": "CHIEF"}, "Someone has that user name"),
        ({"username": "token:agent"}, "valid username"),
    ],
)
def test_a_weak_password_or_a_taken_name_is_refused_and_spends_nothing(team, fields, fault):
    link, visitor = team.account_link(), team.visitor()
    response = visitor.make_account(link, "newcomer", **fields)
    assert (response.status, fault in response.text) == (422, True)
    assert visitor.get(link).status == 200


def test_a_new_password_signs_out_other_devices_and_voids_their_links(team):
    member, phone = team.member(), team.visitor()
    assert phone.sign_in(member.name).status == 302
    change = {"action": "password", "password": OTHER_PASSWORD, "again": OTHER_PASSWORD}
    assert member.post("/settings/account", current="wrong", **change).status == 422
    assert all(OTHER_PASSWORD.encode() not in path.read_bytes() for path in team.server.home.glob("meshcue.sqlite3*"))
    with phone.socket(publish(member)["project"]) as socket:
        socket.recv(timeout=10)
        assert member.post("/settings/account", current=PASSWORD, **change).status == 302
        assert close_code(socket) == 4401
    assert member.get("/").status == 200
    assert phone.sign_in(member.name, OTHER_PASSWORD).status == 302


def test_a_reset_link_works_once_and_ends_the_old_sessions(team):
    member, returning = team.member(), team.visitor()
    project = publish(member)["project"]
    replaced, link = (shown_once(team.admin.manage(member.name, "link")) for _ in range(2))
    assert returning.get(replaced).status == 404
    assert returning.make_account(link, member.name, OTHER_PASSWORD).status == 302
    assert names_in(returning) == {project}
    assert member.get("/").status == 401
    assert team.visitor().get(link).status == 410


def test_the_machine_can_reset_a_lost_password(team, colleague):
    answer = team.server.cli("admin", "--user", "Chief")
    assert answer["user"] == "chief"
    assert "Choose a new password" in team.visitor().get(answer["url"]).text
    assert "chief" in team.server.cli("admin", "--user", "nobody", status=1)["error"]["next"]


def test_deactivating_ends_sessions_tokens_and_invites_for_good(team):
    member = team.member()
    project, agent = publish(member)["project"], member.make_token()
    invite = member.invite(project=project)["url"]
    with member.socket(project) as socket:
        socket.recv(timeout=10)
        team.admin.manage(member.name, "deactivate")
        assert close_code(socket) == 4401
    assert member.sign_in(member.name).status == 401
    team.admin.manage(member.name, "reactivate")
    assert member.get("/").status == 401
    assert team.visitor().get(invite).status == 410
    with refused("UNAUTHENTICATED"):
        agent.inspect()
    assert member.sign_in(member.name).status == 302


def test_the_last_administrator_stays_and_a_former_ones_links_are_void(team):
    second = team.member(admin="on")
    link = shown_once(second.post("/settings/people", name="Friend", admin="on"))
    team.admin.manage(second.name, "demote")
    assert second.get("/settings/people").status == 403
    assert team.visitor().get(link).status == 410
    for action in ("demote", "deactivate"):
        assert "is the last administrator" in team.admin.get(team.admin.manage("chief", action).location).text
    team.admin.manage(second.name, "promote")
    assert second.get("/settings/people").status == 200
    second.manage(second.name, "demote")


@pytest.mark.parametrize("link_names_them", [True, False])
def test_a_guest_who_gets_an_account_keeps_their_marks(team, colleague, link_names_them):
    project, guest, name = publish(colleague)["project"], team.visitor(), fresh_name("guest")
    guest.join(colleague.invite(project=project)["url"], name)
    guest.mark(project=project, point=(5, 5, 10), note="mine")
    assert guest.get("/settings/tokens").status == 403
    link = shown_once(team.admin.manage(name, "link")) if link_names_them else team.account_link()
    holder = team.visitor() if link_names_them else guest
    assert holder.make_account(link, name, keep="on").status == 302
    assert [mark["note"] for mark in holder.marks(project=project, state="unsent")["marks"]] == ["mine"]
    assert holder.get("/settings/tokens").status == 200
    assert guest.get("/").status == (401 if link_names_them else 200)


def test_only_administrators_manage_people_and_no_token_opens_the_settings(team, colleague):
    for path in ("/settings/people", "/settings/people/1/promote", "/settings/people/links/1/withdraw"):
        assert colleague.post(path, name="Friend").status == 403
    assert team.admin.make_token().raw("GET", "/settings/tokens").status == 401


def test_a_form_from_before_a_sign_in_does_not_blame_cookies(team, colleague):
    stale = colleague.raw("POST", "/sign-in", headers={"X-CSRFToken": "a" * 32})
    assert (stale.status, "reload it" in stale.text) == (403, True)
    assert "Allow cookies" in team.visitor().raw("POST", "/sign-in").text


def test_a_server_administrator_gets_no_lesser_role_that_would_not_hold(team, shared):
    with refused("CONFLICT", saying="administers the server"):
        team.admin.set_member(project=shared, member="chief", role="viewer")


def test_the_names_in_an_imported_project_are_not_listed_as_people(team, shared, guest):
    guest.approve(project=shared, version="v1")
    archive = team.admin.get(team.admin.export_project(project=shared)["download"]["url"]).body
    before = team.admin.get("/settings/people?search=Workshop").text.count("Manage Workshop")
    team.admin.import_project(file=[team.admin.upload(archive, "a.zip")], name=fresh_name("copy"))
    assert team.admin.get("/settings/people?search=Workshop").text.count("Manage Workshop") == before > 0

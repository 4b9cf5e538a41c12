"""Access that ended after a backup stays ended when it is restored."""

from tests.keeping.folders import on_sqlite
from tests.servers import Rest, Server, refused
from tests.stl_builder import box
from tests.teams import PASSWORD, Team
from tests.webhooks.receiver import Receiver

NEW_PASSWORD = "another long green field"
MEMBERS = "SELECT person_id, project_id, role FROM reviews_membership ORDER BY 1, 2"
SIGN_ONS = "SELECT username, subject FROM reviews_identity JOIN reviews_person own ON own.id = person_id ORDER BY 1, 2"


def test_access_stays_away_whichever_backups_are_tried(tmp_path):
    server, project = Server(tmp_path / "home").start(), {"project": "cube"}
    try:
        team = Team(server)
        server.cli("backup", tmp_path / "early.zip")
        chief, agent = team.admin, team.admin.make_token()
        agent.open(**project, file=[agent.upload(box(), "cube.stl")])
        names = ("kept", "removed", "lowered", "leaver", "robbed")
        people = {name: team.member(name) for name in names}
        for name in names:
            chief.set_member(**project, member=name, role="admin")
        guest, stolen, deputy = team.visitor(), team.visitor(), team.member("deputy", admin="on")
        guest.join(agent.invite(**project)["url"], "Visitor")
        stolen.sign_in("kept")
        withdrawn, spent, unused = (agent.invite(**project)["url"] for _ in range(3))
        receiver = Receiver()
        deputy.add_webhook(address=receiver.url, project="cube")
        receiver.close()
        chief.edit_project(**project, guests_see_source=True)
        leaked = people["kept"].make_token("leaked")
        server.cli("backup", tmp_path / "late.zip")

        listed = chief.members(**project)
        chief.remove_member(**project, member=next(each["member"] for each in listed["members"] if "guest" in each))
        chief.remove_member(**project, member="removed")
        chief.set_member(**project, member="lowered", role="viewer")
        chief.manage("leaver", "deactivate")
        chief.manage("deputy", "demote")
        chief.revoke_invite(**project, invite=listed["invites"][0]["invite"])
        team.visitor().join(spent, "Latecomer")
        chief.remove_webhook(webhook=1)
        chief.edit_project(**project, guests_see_source=False)
        [(number,)] = server.sql("SELECT id FROM reviews_token WHERE name = 'leaked'")
        people["kept"].post(f"/settings/tokens/{number}/revoke")
        people["kept"].post("/settings/account", action="devices")
        change = {"current": PASSWORD, "password": NEW_PASSWORD, "again": NEW_PASSWORD}
        people["robbed"].post("/settings/account", action="password", **change)
        old_local = Rest(server, server.local.token)
    finally:
        server.stop()
    (server.home / "token").unlink()

    server.cli("restore", "--replace", tmp_path / "early.zip")
    [notice] = server.cli("restore", "--replace", tmp_path / "late.zip")["notices"]
    assert "removed members and guests (2)" in notice
    server.start(server.port)
    try:
        assert people["kept"].status(**project)["you"]["role"] == "admin"
        assert "guests_see_source" not in agent.status(**project)
        assert people["lowered"].status(**project)["you"]["role"] == "viewer"
        for outsider in (people["removed"], guest, deputy):
            with refused("NOT_FOUND"):
                outsider.status(**project)
        for stranger in (people["leaver"], stolen, leaked, old_local):
            with refused("UNAUTHENTICATED"):
                stranger.status(**project)
        assert team.visitor().sign_in("leaver").status != 302
        assert team.visitor().sign_in("robbed").status != 302
        assert team.visitor().sign_in("robbed", NEW_PASSWORD).status == 302
        assert [team.visitor().join(link).status == 302 for link in (withdrawn, spent, unused)] == [False, False, True]
        assert chief.webhooks()["webhooks"] == []
    finally:
        server.stop()


def test_undoing_a_restore_brings_back_the_members_that_it_never_had(told, copy):
    copy.sql(
        "INSERT INTO reviews_membership (person_id, project_id, role, invited_by, created)"
        " SELECT max(id), 1, 'viewer', '', '2027-01-01' FROM reviews_person"
    )
    members = copy.sql(MEMBERS)
    replaced = copy.cli("restore", "--replace", told.backup)["replaced"]
    assert copy.sql(MEMBERS) == told.folder.sql(MEMBERS) != members
    assert copy.cli("restore", "--replace", replaced)["notices"] == []
    assert copy.sql(MEMBERS) == members


def test_a_standby_does_not_put_its_earlier_passwords_into_a_newer_backup(told, copy, tmp_path):
    standby = on_sqlite(tmp_path / "standby")
    standby.cli("restore", told.backup)
    copy.sql("UPDATE reviews_person SET password = 'newer'")
    standby.cli("restore", "--replace", copy.cli("backup", tmp_path)["backup"])
    assert standby.sql("SELECT DISTINCT password FROM reviews_person") == [("newer",)]


def test_going_back_a_release_keeps_the_administrator_who_took_over(told, copy):
    copy.sql("UPDATE reviews_person SET is_active = 0, is_superuser = 0 WHERE username = 'chief'")
    copy.sql(
        "INSERT INTO reviews_person (username, name, password, first_name, last_name, email, date_joined, is_local,"
        " is_active, is_staff, is_superuser, has_account)"
        " VALUES ('heir', '', '!', '', '', '', '2027-01-01', 0, 1, 1, 1, 1)"
    )
    (copy.home / "release").write_text("99.0.0")
    copy.cli("restore", "--replace", told.backup)
    assert copy.sql("SELECT username FROM reviews_person WHERE is_superuser OR has_account AND is_active") == [
        ("heir",)
    ]


def connect_sign_on(folder, username, subject):
    folder.sql(
        "INSERT INTO reviews_identity (person_id, issuer, subject, created)"
        " SELECT id, 'https://id.example.org', %s, '2027-01-01' FROM reviews_person WHERE username = %s",
        subject,
        username,
    )


def test_only_the_later_single_sign_on_is_connected(copy, tmp_path):
    [(other,)] = copy.sql("SELECT username FROM reviews_person WHERE username <> 'chief' ORDER BY id LIMIT 1")
    connect_sign_on(copy, "chief", "stolen")
    connect_sign_on(copy, other, "kept")
    backup = copy.cli("backup", tmp_path)["backup"]
    copy.sql("DELETE FROM reviews_identity WHERE subject = 'stolen'")
    connect_sign_on(copy, "chief", "new")

    [notice] = copy.cli("restore", "--replace", backup)["notices"]
    assert "single sign-on connections (1)" in notice
    assert copy.sql(SIGN_ONS) == sorted([("chief", "new"), (other, "kept")])


def test_a_replaced_secret_key_stays_and_so_does_its_signing_out(tmp_path):
    server = on_sqlite(tmp_path / "home", Server).start()
    key = server.home / "secret_key"
    try:
        team = Team(server)
        assert team.admin.projects()["projects"] == []
        backup, leaked = server.cli("backup", tmp_path)["backup"], key.read_text()
    finally:
        server.stop()
    key.unlink()
    on_sqlite(server.home, Server, MESHCUE_REPLACE_SECRET_KEY="1").start().stop()
    replacement = key.read_text()

    server.cli("restore", "--replace", backup)
    assert key.read_text() == replacement != leaked
    server.start(server.port)
    try:
        with refused("UNAUTHENTICATED"):
            team.admin.projects()
        assert team.visitor().sign_in("chief").status == 302
    finally:
        server.stop()

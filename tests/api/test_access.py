import json
from datetime import UTC, datetime, timedelta

import pytest

from meshcue.contract import catalogue
from tests.servers import Browser, Rest, refused
from tests.stl_builder import box

IN_PROJECT = [operation for operation in catalogue.operations() if "project" in operation.path_fields]


def call(rest, operation, project):
    return getattr(rest, operation.name)(project=project, **operation.example)


def test_no_operation_answers_without_credentials(server):
    for stranger in (Rest(server), Rest(server, "mc_wrong")):
        for operation in catalogue.operations():
            with refused("UNAUTHENTICATED", 401):
                getattr(stranger, operation.name)(**dict.fromkeys(operation.path_fields, "x"))
        with refused("UNAUTHENTICATED", 401):
            stranger.upload(box(), "box.stl")


def test_anothers_project_does_not_exist_for_an_outsider(review, outsider, server):
    review.publish()
    for operation in IN_PROJECT:
        with refused("NOT_FOUND", 404):
            call(outsider, operation, review.project)
    assert [project["name"] for project in outsider.projects()["projects"]] == ["elsewhere"]
    url = review.agent.scene()["files"][0]["url"]
    assert review.agent.rest.raw("GET", url).body.startswith(b"MCD1")
    assert Rest(server).raw("GET", url).status == 401
    assert (
        outsider.raw("GET", url).status == outsider.raw("GET", url.replace(review.project, "elsewhere")).status == 404
    )


def test_a_hash_gives_no_access_to_anothers_bytes(agent, outsider):
    sha256 = agent.json("POST", "/uploads?name=a.stl", box(77))["upload"]["sha256"]
    assert agent.json("POST", f"/uploads?name=b.stl&sha256={sha256}")["upload"]["bytes"] == 684
    with refused("NOT_FOUND"):
        outsider.json("POST", f"/uploads?name=b.stl&sha256={sha256}")


def test_an_agent_cannot_send_for_a_person_or_stop_the_server(review, agent):
    review.publish()
    with refused("FORBIDDEN", 403):
        review.agent.submit(note="Approved")
    for route in ("/local/stop", "/local/link"):
        with refused("FORBIDDEN", 403):
            agent.json("POST", route)


def test_another_agent_must_resume_and_people_never_need_to(agent, person, project):
    first, second = (agent.having({"MeshCue-Workspace": f"/home/{name}"}) for name in ("gears", "cases"))
    first.open(project=project, file=[agent.upload(box(), "box.stl")], agent_name="Gear bot")
    for operation in IN_PROJECT:
        if operation.callers == "owner":
            with refused("RESUME_REQUIRED", 409, "Gear bot (in gears)") as caught:
                call(second, operation, project)
            assert f"{project}-2" in caught.value.next
    assert first.projects()["projects"][0]["name"] == project
    person.retain(project=project, keep=3)
    second.open(project=project, resume=True)
    second.finish(project=project)
    with refused("RESUME_REQUIRED"):
        first.finish(project=project)


def test_an_invite_admits_one_person_to_one_project_when_continue_is_pressed(review, server):
    review.publish()
    url = review.agent.invite(name="<i>Visitor</i>")["url"]
    first, second = Browser(server), Browser(server)
    assert b"&lt;i&gt;Visitor" in second.raw("GET", url).body
    assert first.join(url, " ").status == 422
    assert first.join(url, "Visitor").status == 302
    assert second.join(url).status == 410
    assert [project["name"] for project in first.projects()["projects"]] == [review.project]
    with refused("NOT_FOUND"):
        first.open(project="a new one", file=[first.upload(box(), "box.stl")])
    assert first.raw("GET", "/admin/").status == 302


def test_a_guest_who_takes_anothers_name_does_not_become_them(review):
    review.publish()
    review.pin()
    assert review.guest("reviewer").marks(project=review.project, state="unsent")["marks"] == []


def test_a_session_needs_its_csrf_token_to_write(review):
    review.publish()
    guest = review.guest()
    route, body = f"/projects/{review.project}/marks", json.dumps({"point": [0, 0, 0]})
    with refused("FORBIDDEN", 403):
        guest.json("POST", route, body, {"X-CSRFToken": ""})
    assert guest.json("POST", route, body)["mark"]["author"] == "Guest"


def test_a_session_lasts_30_days_from_its_last_use(review, server):
    review.publish()
    guest = review.guest()
    key = next(cookie.value for name, cookie in guest.cookies.items() if name.endswith("_session"))
    now = datetime.now(UTC).replace(tzinfo=None)
    server.sql("UPDATE django_session SET expire_date = %s WHERE session_key = %s", str(now + timedelta(1)), key)
    guest.inspect()
    ((expires,),) = server.sql("SELECT expire_date FROM django_session WHERE session_key = %s", key)
    assert (datetime.fromisoformat(str(expires)).replace(tzinfo=None) - now).days == 30


@pytest.mark.parametrize(
    "headers",
    [{"Host": "evil.test"}, {"Origin": "http://evil.test"}, {"Origin": "http://127.0.0.1:1"}, {"Origin": "null"}],
)
def test_other_hosts_and_origins_are_refused(agent, headers):
    with refused("FORBIDDEN", 403):
        agent.having(headers).inspect()


def test_a_browser_at_an_unknown_host_name_is_told_in_words(server):
    answer = Browser(server).raw("GET", "/", headers={"Host": "workshop.test", "Accept": "text/html,*/*;q=0.8"})
    assert (answer.status, answer.headers.get_content_type()) == (403, "text/plain")
    assert answer.body.decode().startswith("This server does not answer to that host name. Use the address")


def test_secrets_are_stored_hashed_or_for_the_owner_alone(server, agent):
    stored = server.database_bytes()
    assert agent.token.encode() not in stored
    assert server.local.token.encode() not in stored
    for path in (server.home, server.home / "token", server.home / "secret_key"):
        assert path.stat().st_mode & 0o077 == 0


def test_pages_carry_a_strict_policy(server):
    response = Rest(server).raw("GET", "/")
    assert response.status == 401
    assert "default-src 'self'" in response.headers["Content-Security-Policy"]
    assert "unsafe" not in response.headers["Content-Security-Policy"]

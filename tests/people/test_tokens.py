import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.sync.client import connect

from tests.people.conftest import close_code, names_in, publish
from tests.servers import Rest, eventually, refused
from tests.teams import fresh_name, shown_once


def row_of(name, visitor):
    return next((row for row in visitor.get("/settings/tokens").text.split("<tr>") if f"Revoke {name}" in row), "")


def test_the_secret_is_shown_once_with_each_clients_set_up(team, colleague):
    name = fresh_name("agent")
    response = colleague.post("/settings/tokens", name=name, days=7)
    secret = shown_once(response)
    assert f"meshcue {team.server.url}/mcp --header 'Authorization: Bearer {secret}'" in response.text
    assert f'"MESHCUE_TOKEN": "{secret}"' in response.text
    assert "no-store" in response.headers["Cache-Control"]
    assert secret not in colleague.get("/settings/tokens").text
    assert 'data-label="Last used">Never' in row_of(name, colleague)
    assert Rest(team.server, secret).inspect()["caller"]["name"] == name
    assert 'data-label="Last used"><time' in row_of(name, colleague)


def test_a_token_is_held_to_its_projects_and_to_reading(colleague):
    project, _ = (publish(colleague)["project"] for _ in range(2))
    agent = colleague.make_token(projects=[project], read_only="on")
    assert names_in(agent) == {project}
    with refused("FORBIDDEN"):
        agent.mark(project=project, point=(5, 5, 10))


def test_a_token_cannot_name_a_project_that_its_creator_lacks(team, colleague):
    hidden = publish(team.admin)["project"]
    assert hidden not in colleague.get("/settings/tokens").text
    assert colleague.post("/settings/tokens", name="agent", days=7, projects=[hidden]).status == 422
    assert hidden not in names_in(colleague.make_token())


@pytest.mark.parametrize("by_administrator", [True, False])
def test_its_creator_or_an_administrator_revokes_a_token(team, colleague, by_administrator):
    name, revoker = fresh_name("agent"), team.admin if by_administrator else colleague
    agent = colleague.make_token(name)
    revoker.post(re.search('action="(.*?)"', row_of(name, revoker))[1])
    with refused("UNAUTHENTICATED"):
        agent.inspect()


@pytest.mark.parametrize(("ending", "status"), [("revoked", 401), ("creator removed", 404)])
def test_an_agents_open_wait_and_socket_end_with_its_access(team, shared, colleague, ending, status):
    team.admin.set_member(project=shared, member=colleague.name)
    agent = colleague.make_token(name := fresh_name("agent"))
    agent.open(project=shared)
    address = f"ws://127.0.0.1:{team.server.port}/ws/projects/{shared}"
    with connect(address, additional_headers=agent.headers, proxy=None) as socket, ThreadPoolExecutor() as threads:
        waiting = threads.submit(agent.wait, project=shared, timeout=40)
        eventually(lambda: team.admin.status(project=shared)["notifier"]["listening"])
        if ending == "revoked":
            colleague.post(re.search('action="(.*?)"', row_of(name, colleague))[1])
        else:
            team.admin.remove_member(project=shared, member=colleague.name)
        assert close_code(socket) == 4000 + status
        assert waiting.exception(timeout=4).status == status


def test_an_expired_token_is_refused(team, colleague):
    agent = colleague.make_token(name := fresh_name("agent"), days=7)
    assert agent.inspect()["caller"]["name"] == name
    team.server.sql("UPDATE reviews_token SET expires = created WHERE name = %s", name)
    with refused("UNAUTHENTICATED", 401):
        agent.inspect()


def test_others_tokens_are_neither_listed_nor_revoked(team, colleague):
    name = fresh_name("agent")
    agent = team.admin.make_token(name)
    assert not row_of(name, colleague)
    assert colleague.post(re.search('action="(.*?)"', row_of(name, team.admin))[1]).status == 404
    assert agent.inspect()["caller"]["name"] == name


def test_a_tokens_name_stays_text(colleague):
    colleague.make_token('"><b>bold')
    assert b"<b>" not in colleague.get("/settings/tokens").body


def test_an_account_is_named_in_any_case_in_any_script(team, shared):
    member = team.member(fresh_name("büro"))
    typed = member.name.upper()
    assert team.admin.set_member(project=shared, member=typed, role="viewer")["member"]["member"] == member.name
    listed = team.server.rest(typed, "--reviewer").members(project=shared)["members"]
    assert [each["member"] for each in listed if each.get("you")] == [member.name]

import json

from tests.people.conftest import names_in, publish, rows
from tests.servers import refused
from tests.teams import fresh_name


def test_an_account_holder_joins_as_themselves(team, colleague):
    project = publish(team.admin)["project"]
    link = team.admin.invite(project=project, name="Someone else")["url"]
    assert team.admin.get(link).location == f"/p/{project}"
    assert colleague.join(link, "Someone else").status == 302
    assert colleague.mark(project=project, point=(5, 5, 10))["mark"]["author"] == colleague.name


def test_an_invite_grants_no_more_than_its_maker_still_has(team, colleague):
    project, guest = publish(colleague)["project"], team.visitor()
    first, second = (colleague.invite(project=project)["url"] for _ in range(2))
    of_project = "project_id = (SELECT id FROM reviews_project WHERE slug = ?)"
    rows(team, f"UPDATE reviews_membership SET role = 'viewer' WHERE {of_project}", project)
    assert guest.join(first).status == 302
    assert names_in(guest) == {project}
    with refused("FORBIDDEN"):
        guest.mark(project=project, point=(5, 5, 10))
    rows(team, f"DELETE FROM reviews_membership WHERE {of_project}", project)
    assert team.visitor().join(second).status == 410


def test_the_history_names_the_agent_that_invited_a_guest_and_who_answers_for_it(team, colleague):
    agent = colleague.make_token("night shift")
    project, name = publish(agent)["project"], fresh_name("guest")
    team.visitor().join(agent.invite(project=project, name=name)["url"], name)
    query = "SELECT kind, details FROM reviews_event JOIN reviews_project p ON p.id = project_id WHERE slug = ?"
    events = {kind: json.loads(details) for kind, details in rows(team, query, project)}
    maker = f"night shift (token night shift of {colleague.name})"
    assert events["invited"] == {"name": name, "role": "reviewer", "invited_by": maker, "signed": maker}
    assert events["joined"] == {"role": "reviewer", "invited_by": maker}


def test_the_local_link_admits_only_a_guest_of_its_project(team):
    opened, visitor = publish(team.server.local), team.visitor()
    assert visitor.join(opened["url"], "chief").status == 302
    assert visitor.inspect()["caller"]["guest"]
    assert names_in(visitor) == {opened["project"]}
    assert team.server.cli("--no-browser")["url"] == f"{team.server.url}/"


def test_a_guest_is_told_how_to_stay_themselves_at_a_second_invite(team, shared, guest):
    second = publish(team.admin)["project"]
    link = team.admin.invite(project=second, name="The workshop")["url"]
    assert "signed in as" not in team.visitor().get(link).text
    assert "signed in as <strong>Workshop</strong>" in guest.get(link).text
    guest.join(link, "Workshop")
    assert names_in(guest) == {shared, second}


def test_a_guest_stays_themselves_after_an_account_holder_takes_their_name(team, shared):
    guest, name, second = team.visitor(), fresh_name("namesake"), publish(team.admin)["project"]
    guest.join(team.admin.invite(project=shared)["url"], name)
    team.member(name)
    guest.join(team.admin.invite(project=second)["url"], name)
    assert names_in(guest) == {shared, second}
    assert guest.inspect()["caller"]["name"] == f"{name} (guest)"

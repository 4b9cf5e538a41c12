import pytest

from tests.people.conftest import publish


@pytest.fixture
def project(team):
    return publish(team.admin)["project"]


@pytest.fixture
def guest(team, project):
    visitor = team.visitor()
    visitor.join(team.admin.invite(project=project)["url"], "Workshop")
    return visitor


def test_a_guests_decision_is_shown_and_does_not_count(team, project, guest):
    answer = guest.approve(project=project, version="v1")
    assert (answer["state"], answer["yours_counts"]) == ("pending", False)
    assert answer["decisions"][0].items() >= {"author": "Workshop", "counts": False, "why_not": "guest"}.items()
    assert team.admin.status(project=project)["submissions"][0]["counts"] is False
    guest.approve(project=project, version="v1", decision="changes_requested")
    assert team.admin.approve(project=project, version="v1")["state"] == "approved"


def test_a_request_lapses_when_its_author_can_no_longer_take_it_back_and_an_approval_stands(team, project, colleague):
    member = {"project": project, "member": colleague.name}
    team.admin.set_member(**member)
    colleague.approve(project=project, version="v1", decision="changes_requested")
    assert team.admin.approval(project=project)["state"] == "changes_requested"
    team.admin.set_member(**member, role="viewer")
    assert team.admin.approval(project=project)["state"] == "pending"
    team.admin.remove_member(**member)
    assert team.admin.approval(project=project)["decisions"][0]["why_not"] == "left"
    team.admin.set_member(**member)
    assert team.admin.approval(project=project)["state"] == "changes_requested"
    colleague.approve(project=project, version="v1")
    team.admin.remove_member(**member)
    assert team.admin.approval(project=project)["state"] == "approved"


def test_a_guest_sees_no_unsent_mark_because_an_agent_could_be_one(team, project, guest, colleague):
    team.admin.set_member(project=project, member=colleague.name)
    team.admin.mark(project=project, point=[5, 5, 10])
    assert [len(caller.drafts(project=project)["marks"]) for caller in (colleague, guest)] == [1, 0]

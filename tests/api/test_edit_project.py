import pytest

from tests.api.test_source import publish
from tests.conftest import InProject, Review
from tests.servers import refused
from tests.stl_builder import box


@pytest.fixture(scope="module")
def administrator(server):
    return server.rest("administrator", "--admin")


@pytest.fixture
def admin(administrator, project):
    return InProject(administrator, project)


def names(rest, **fields):
    return [project["name"] for project in rest.projects(limit=5000, **fields)["projects"]]


def test_a_renamed_project_answers_to_both_names(review, admin, agent):
    review.publish()
    title = f"Desk stand {review.project}"
    assert admin.edit_project(title=title)["title"] == title
    assert agent.open(project=title, file=[agent.upload(box(12), "box.stl")])["project"] == review.project
    status = review.agent.status()
    assert (status["title"], len(status["versions"])) == (title, 2)


def test_a_name_in_use_is_refused(review, admin, outsider):
    review.publish()
    with refused("CONFLICT", 409):
        admin.edit_project(title="Elsewhere")


def test_an_archived_project_is_read_but_not_changed_until_it_is_restored(review, admin, agent):
    review.publish()
    review.send()
    admin.edit_project(archived=True)
    assert (review.project in names(agent), review.project in names(agent, archived=True)) == (False, True)
    assert len(review.person.marks()["marks"]) == 1
    for change in (review.pin, lambda: review.publish(box(12))):
        with refused("CONFLICT", 409, "archived"):
            change()
    assert review.agent.read()["submission"]["status"] == "waiting"
    admin.edit_project(archived=False)
    assert review.pin()["label"] == "B"


def test_deleting_needs_the_name_and_spares_a_project_with_the_same_file(review, admin, agent):
    review.publish()
    review.send()
    review.agent.read()
    review.publish(box(12))
    review.agent.reply(mark="A", text="Done", state="addressed")
    review.person.reply(mark="A", state="verified", version="v2")
    twin = f"{review.project}-twin"
    agent.open(project=twin, file=[agent.upload(box(), "box.stl")])
    with refused("INVALID_INPUT", saying="Nothing was deleted"):
        admin.delete_project(confirm="yes")
    admin.delete_project(confirm=review.project)
    with refused("NOT_FOUND", 404):
        review.agent.status()
    assert agent.mark(project=twin, point=(5, 5, 10))["mark"]["point"] == [5, 5, 10]


def test_deleting_leaves_no_row_of_any_kind(own_server):
    server = own_server()
    review = Review("full", server.rest("designer"), *(server.rest(name, "--admin") for name in ("Workshop", "Bo")))
    person, agent = review.person, review.agent
    publish(review, "a")
    person.add_webhook(address=f"{server.url}/healthz")
    server.rest("scoped", "--project", "full")
    review.guest()
    agent.gate(profile="print")
    review.send()
    agent.read()
    agent.echo(summary="Understood")
    review.pin(supersedes="A")
    person.propose(version="v1", values={"width": 20})
    person.submit(answers=1)
    publish(review, "b", box(11), autosave=True)
    person.reply(mark="B", state="verified", version="v2", text="Good")
    person.approve(version="v2", decision="changes_requested")
    person.propose(version="v2", values={"width": 30})
    publish(review, "b", box(30), preview=server.sql("SELECT MAX(id) FROM reviews_proposal")[0][0])
    review.pin()
    owned = [
        *("project", "version", "versionfile", "source", "draft", "proposal", "watcher", "gate", "submission", "mark"),
        *("reply", "placement", "approval", "event", "membership", "invite", "webhook", "delivery", "token_projects"),
    ]

    def filled():
        return [table for table in owned if server.sql(f"SELECT 1 FROM reviews_{table} LIMIT 1")]

    assert filled() == owned
    person.delete_project(confirm="full")
    assert filled() == []


def test_a_token_for_a_deleted_project_reaches_nothing(review, admin, server):
    review.publish()
    scoped = server.rest("scoped", "--project", review.project)
    admin.delete_project(confirm=review.project)
    review.publish()
    assert names(scoped) == []

"""The same instant, at two web processes."""

from functools import partial

from meshcue.contract.names import label_of
from tests.scaled.teams import at_once, publish
from tests.stl_builder import box


def test_publishes_to_a_new_project_make_one_project_with_numbered_versions(stack, project):
    answers = at_once(*(partial(publish, stack.agents[size % 2], project, box(size)) for size in range(20, 26)))
    assert sorted(answer["version"]["name"] for answer in answers) == [f"v{number}" for number in range(1, 7)]


def test_one_file_published_twice_is_one_artifact(stack, project):
    answers = at_once(*(partial(publish, stack.agents[n % 2], f"{project}-{n}", box(33)) for n in range(4)))
    (sha256,) = {answer["version"]["model"]["sha256"] for answer in answers}
    assert len(stack.first.sql("SELECT 1 FROM models3d_artifact WHERE sha256 = %s", sha256)) == 1
    assert not stack.first.sql("SELECT 1 FROM models3d_claim")


def test_marks_get_labels_without_gaps_or_repeats(stack, project):
    publish(stack.agent, project)
    answers = at_once(*(partial(stack.people[n % 2].mark, project=project, point=(n / 4, 5, 10)) for n in range(40)))
    assert {answer["mark"]["label"] for answer in answers} == {label_of(number) for number in range(1, 41)}


def test_one_idempotency_key_is_applied_once(stack, project):
    publish(stack.agent, project)
    people = [person.having({"Idempotency-Key": project}) for person in stack.people]
    answers = at_once(*(partial(person.mark, project=project, point=(5, 5, 10)) for person in people * 4))
    assert all(answer == answers[0] for answer in answers)
    assert stack.person.mark(project=project, point=(1, 1, 10))["mark"]["label"] == "B"


def test_batches_that_take_two_projects_in_opposite_orders_both_commit(stack, project):
    projects = [project, f"{project}-other"]
    for name in projects:
        publish(stack.agent, name)
    calls = [{"operation": "mark", "input": {"project": name, "point": [5, 5, 10]}} for name in projects]
    at_once(*(partial(stack.agents[n % 2].batch, calls=calls[:: 1 if n % 2 else -1]) for n in range(8)))
    assert [len(stack.agent.marks(project=name)["marks"]) for name in projects] == [8, 8]


def test_more_waiters_than_connections_leave_the_server_free(team):
    team.worker()
    server = team.web(MESHCUE_DATABASE_CONNECTIONS="2")
    person = server.rest("reviewer", "--reviewer")
    publish(server.local, "crowded")

    def send():
        at_once(*[partial(person.mark, project="crowded", point=(5, 5, 10))] * 8)
        return person.submit(project="crowded")

    answers = at_once(*[partial(server.local.wait, project="crowded", timeout=30)] * 20, send)
    assert {answer["submission"]["id"] for answer in answers} == {1}

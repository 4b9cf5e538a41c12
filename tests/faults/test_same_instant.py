from functools import partial
from threading import Barrier

import pytest

from tests.scaled.teams import at_once
from tests.servers import RefusedError, Server
from tests.stl_builder import box

ROUNDS = range(5)


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def callers(request, tmp_path_factory):
    """Two agents and two people."""
    address = request.getfixturevalue("postgres").new_database() if request.param == "postgres" else ""
    server = Server(tmp_path_factory.mktemp("home"), DATABASE_URL=address).start()
    yield [server.local, server.rest("rival")], [server.rest(name, "--reviewer") for name in ("Workshop", "Ben")]
    server.stop()


def together(*calls):
    """Each one's answer, or the code of its refusal."""
    barrier = Barrier(len(calls))

    def attempt(call):
        barrier.wait()
        try:
            return call()
        except RefusedError as error:
            return error.code

    return at_once(*(partial(attempt, call) for call in calls))


def publishes(agents, project, first_size, **fields):
    return [
        partial(agent.open, project=project, file=[agent.upload(box(size), "box.stl")], **fields)
        for size, agent in enumerate(agents, first_size)
    ]


def test_of_two_agents_that_make_one_project_the_second_is_told(callers, project):
    agents, _ = callers
    for name in (f"{project}-{number}" for number in ROUNDS):
        answers = together(*publishes(agents, name, 10))
        assert answers.count("RESUME_REQUIRED") == 1
        winner = 1 - answers.index("RESUME_REQUIRED")
        assert len(agents[0].status(project=name)["versions"]) == 1
        assert agents[0].scene(project=name)["version"]["model"]["bounds"][1] == [10 + winner] * 3


def test_two_agents_that_both_resume_make_one_line_of_versions(callers, project):
    agents, _ = callers
    answers = [each for n in ROUNDS for each in together(*publishes(agents, project, 10 + 2 * n, resume=True))]
    names = [f"v{number}" for number in range(1, 11)]
    status = agents[0].status(project=project)
    assert [(each["name"], each.get("parent")) for each in status["versions"]] == [
        *zip(names, [None, *names], strict=False)
    ]
    assert status["active"] == "v10"
    for size, answer in enumerate(answers, 10):
        scene = agents[0].scene(project=project, version=answer["version"]["name"])
        assert scene["version"]["model"]["bounds"][1] == [size] * 3


def test_two_people_who_send_at_once_each_send_their_own_marks(callers, project):
    (agent, _), people = callers
    publishes([agent], project, 10)[0]()
    sent = {}
    for _ in ROUNDS:
        marks = together(*(partial(person.mark, project=project, point=(5, 5, 10)) for person in people))
        # Each presses Send twice, as in two tabs.
        answers = together(*(partial(person.submit, project=project) for person in people * 2))
        for index, mark in enumerate(marks):
            (answer,) = [each for each in answers[index::2] if each != "NOTHING_TO_SEND"]
            sent[answer["submission"]["id"]] = [mark["mark"]["label"]]
    read = [agent.read(project=project, picture=False)["submission"] for _ in range(10)]
    assert [(each["id"], [mark["label"] for mark in each["marks"]]) for each in read] == sorted(sent.items())

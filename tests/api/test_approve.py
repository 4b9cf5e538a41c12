import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.servers import refused
from tests.stl_builder import box


@pytest.fixture(autouse=True)
def published(review):
    review.publish(units="mm")


def states(review):
    return [version.get("approval") for version in review.agent.status()["versions"]]


def test_only_a_person_decides_and_names_the_version(review):
    with refused("FORBIDDEN"):
        review.agent.approve(version="v1")
    with refused("INVALID_INPUT", saying="version"):
        review.person.approve()
    assert review.agent.approval()["state"] == "pending"
    assert review.person.approve(version="v1")["state"] == "approved"
    review.publish(box(11))
    assert states(review) == ["approved", None]


def test_a_decision_records_what_was_open_on_that_version(review):
    review.pin(requirement={"quantity": "thickness", "min": 11.5})
    review.pin(requirement={"quantity": "thickness", "min": 10.5})
    review.pin()
    review.person.submit()
    assert review.person.approval()["unmet_requirements"] == ["A", "B"]
    review.publish(box(11))
    review.agent.reply(mark="B", state="addressed")
    review.person.reply(mark="C", state="verified", version="v2")
    before = review.person.approval()
    assert (before["open_marks"], before["unmet_requirements"]) == (["A", "B"], ["A"])
    review.person.approve(version="v2", note="Good enough")
    review.person.reply(mark="A", state="withdrawn")
    after = review.agent.approval()
    assert (after["open_marks"], after["unmet_requirements"]) == (["B"], [])
    (decided,) = after["decisions"]
    assert (decided["open_marks"], decided["unmet_requirements"], decided["note"]) == (["A", "B"], ["A"], "Good enough")


@pytest.mark.parametrize("change", [{"units": "in"}, {"up": "y"}])
def test_an_approval_is_stale_while_the_version_means_something_else(review, change):
    seen = review.person.approve(version="v1")["content"]
    review.agent.declare(**change)
    assert (states(review), review.agent.approval()["decisions"][0]["stale"]) == (["stale"], True)
    with refused("CONFLICT"):
        review.teammate.approve(version="v1", content=seen)
    review.agent.declare(units="mm", up="z")
    assert states(review) == ["approved"]


def test_a_request_for_changes_blocks_until_its_author_relents(review):
    review.teammate.approve(version="v1", decision="changes_requested")
    review.agent.declare(units="in")
    assert review.person.approve(version="v1")["state"] == "changes_requested"
    answer = review.teammate.approve(version="v1")
    assert (answer["state"], len(answer["decisions"])) == ("approved", 2)


def test_a_decision_reaches_an_agent_that_only_waits(review):
    review.pin(note="Only a thought")
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(review.agent.wait, timeout=30)
        review.person.approve(version="v1", note="Ship it")
        assert waiting.result()["submission"].items() >= {"decision": "approved", "counts": True}.items()
    read = review.agent.read()
    assert (read["submission"]["note"], read["submission"]["marks"]) == ("Ship it", [])
    assert "approved" in read["next"]
    review.person.approve(version="v1", decision="changes_requested")
    read = review.agent.read()
    assert (read["submission"]["marks"][0]["note"], read["notices"]) == ("Only a thought", [])
    assert "requested changes" in read["next"]


def test_the_command_waits_for_its_version_and_fails_unless_it_is_approved(review, server):
    words = ("approval", "--project", review.project)
    assert server.cli(*words, "--timeout", 0.2, status=1)["state"] == "pending"
    review.publish(box(11))
    with server.spawn(*words, "--version", "v1", "--timeout", 3600) as job:
        review.person.approve(version="v2", decision="changes_requested")
        assert server.cli(*words, "--timeout", 3600, status=1)["state"] == "changes_requested"
        assert job.poll() is None
        review.person.approve(version="v1")
        assert json.loads(job.communicate(timeout=30)[0])["state"] == "approved"
    assert job.returncode == 0

import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.servers import eventually, refused
from tests.stl_builder import box


@pytest.fixture(autouse=True)
def _published(review):
    review.publish(agent_name="Modeller")


def statuses(review):
    return [submission["status"] for submission in review.agent.status()["submissions"]]


def listening(review):
    return review.person.status()["notifier"]["listening"]


def test_a_submission_goes_from_waiting_to_read_to_echoed(review):
    review.send(note="Overall: lighter")
    assert review.agent.wait()["submission"]["id"] == review.agent.wait()["submission"]["id"] == 1
    assert statuses(review) == ["waiting"]
    with refused("CONFLICT", saying="read"):
        review.agent.echo(submission=1, summary="Guessing")
    submission = review.agent.read()["submission"]
    assert (submission["author"], submission["note"], submission["status"]) == ("reviewer", "Overall: lighter", "read")
    assert [(mark["label"], mark["state"]) for mark in submission["marks"]] == [("A", "open")]
    assert review.agent.wait(timeout=0.05)["submission"] is None
    review.agent.echo(summary="Thinner walls")
    assert statuses(review) == ["echoed"]
    assert review.person.submissions()["submissions"][0]["echo"] == "Thinner walls"


def test_sending_wakes_a_waiting_agent_and_the_notifier_tells_the_truth(review):
    assert not listening(review)
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(review.agent.wait)
        eventually(lambda: listening(review))
        assert review.person.submit(note="Now")["notifier"] == {"listening": True, "agents": ["Modeller"]}
        assert waiting.result(timeout=3)["submission"]["id"] == 1
    assert not listening(review)


def test_an_agent_that_hangs_up_stops_listening(review, server, agent):
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        head = f"Host: localhost\r\nAuthorization: Bearer {agent.token}\r\n\r\n"
        connection.sendall(f"GET /api/v1/projects/{review.project}/inbox HTTP/1.1\r\n{head}".encode())
        eventually(lambda: listening(review))
    eventually(lambda: not listening(review), seconds=5)


def test_only_the_senders_marks_on_that_version_are_sent(review):
    review.pin()
    review.teammate.mark(point=[0, 0, 0])
    review.publish(box(11))
    review.pin()
    assert [mark["label"] for mark in review.person.submit(version="v1")["submission"]["marks"]] == ["A"]
    with refused("NOTHING_TO_SEND"):
        review.person.submit(version="v1", note="  ")


def test_read_says_when_the_project_has_moved_on_or_an_echo_is_owed(review):
    review.send()
    assert review.agent.read()["notices"] == []
    review.send()
    review.publish(box(11))
    answer = review.agent.read()
    assert (answer["submission"]["id"], answer["submission"]["version"]) == (2, "v1")
    assert [notice["code"] for notice in answer["notices"]] == ["VERSION_MOVED_ON", "EARLIER_NOT_ECHOED"]


def test_going_ahead_wakes_the_agent_and_keeps_unsent_marks_back(review):
    review.send()
    review.agent.read()
    review.agent.echo(summary="Round it")
    review.pin()
    review.person.submit(answers=1, go_ahead=True)
    answer = review.agent.read()["submission"]
    assert (answer["answers"], answer["go_ahead"], answer["marks"]) == (1, True, [])
    review.person.submit(go_ahead=True)
    assert review.agent.read()["notices"] == []


def test_a_correction_needs_words_or_marks(review):
    review.send()
    with refused("CONFLICT"):
        review.person.submit(answers=1, note="Too early")
    review.agent.read()
    review.agent.echo(summary="Round it")
    with refused("NOTHING_TO_SEND"):
        review.person.submit(answers=1)
    assert review.person.submit(answers=1, note="Chamfer it")["submission"]["go_ahead"] is False


def test_finish_seals_each_persons_unsent_marks(review):
    review.pin()
    review.teammate.mark(point=[0, 0, 0])
    review.pin()
    sealed = review.agent.finish()["submissions"]
    assert sorted((one["author"], one["unfinished"]) for one in sealed) == [("reviewer", True), ("teammate", True)]
    assert [mark["label"] for mark in review.agent.marks()["marks"]] == ["A", "B", "C"]
    assert review.agent.finish()["submissions"] == []


def test_a_guest_cannot_read_or_send_others_unsent_marks_by_finishing(review):
    review.pin(note="Not ready")
    guest = review.guest()
    guest.mark(project=review.project, point=[0, 0, 0])
    assert [one["author"] for one in guest.finish(project=review.project)["submissions"]] == ["Guest"]
    assert [mark["label"] for mark in review.agent.marks()["marks"]] == ["B"]


def test_only_the_owners_read_is_a_receipt(review, agent):
    review.send()
    review.teammate.read()
    agent.having({"MeshCue-Owner": "someone else"}).read(project=review.project)
    assert statuses(review) == ["waiting"]


def test_one_persons_go_ahead_does_not_confirm_the_echo_of_anothers_request(review):
    for number, person in enumerate((review.person, review.teammate), 1):
        person.submit(note="Thicker")
        review.agent.read()
        review.agent.echo(submission=number, summary="Understood")
    review.person.submit(answers=1, go_ahead=True)
    assert "not your echo of submission 2" in review.agent.read()["next"]
    review.teammate.submit(answers=2, go_ahead=True)
    assert review.agent.read()["next"].startswith("Confirmed.")

import pytest

from tests.servers import refused
from tests.stl_builder import box


def call(operation, **fields):
    return {"operation": operation, "input": fields}


PIN = call("mark", point=[5, 5, 10])


@pytest.fixture(autouse=True)
def _published(review):
    review.publish()


def unsent(review):
    return [mark["label"] for mark in review.person.marks(state="unsent")["marks"]]


def test_each_answer_stands_in_its_place_and_reads_see_earlier_writes(review):
    results = review.person.batch(calls=[PIN, PIN, call("submit"), call("status"), call("inspect")], timings=True)[
        "results"
    ]
    assert [result["answer"]["mark"]["label"] for result in results[:2]] == ["A", "B"]
    assert results[3]["answer"]["versions"][0]["marks"] == 2
    assert all(result["ms"] >= 0 for result in results)


@pytest.mark.parametrize("refusal", [call("mark", point=[9e9, 0, 0]), call("activate", version="v9"), call("makr")])
def test_a_refusal_leaves_nothing_written_and_says_what_was_dropped(review, refusal):
    event = review.person.status()["event"]
    with pytest.raises(Exception, match=r"Call 2 .*Nothing was written") as caught:
        review.person.batch(calls=[PIN, refusal, call("submit")])
    assert [("error" in result, "dropped" in result) for result in caught.value.results] == [(0, 1), (1, 0), (0, 1)]
    assert (unsent(review), review.person.status()["event"]) == ([], event)


def test_without_atomic_earlier_writes_stand_once_even_when_retried(review, person):
    once = person.having({"Idempotency-Key": review.project})
    for _ in range(2):
        with refused("NOT_FOUND", saying="stand") as caught:
            once.batch(project=review.project, calls=[PIN, call("activate", version="v9"), PIN], atomic=False)
        assert caught.value.results[0]["answer"]["mark"]["label"] == "A"
    assert unsent(review) == ["A"]


def test_geometry_after_a_write_that_it_depends_on_is_refused_up_front(review, agent):
    calls = [call("open", file=[agent.upload(box(12), "box.stl")]), call("describe")]
    with refused("INVALID_INPUT", saying="before call 2"):
        review.agent.batch(calls=calls)
    assert review.agent.status()["active"] == "v1"
    assert review.agent.batch(calls=calls, atomic=False)["results"][1]["answer"]["version"] == "v2"
    with refused("INVALID_INPUT", saying="by itself"):
        review.agent.batch(calls=[call("wait")])


def test_a_batch_tells_of_approval_but_does_not_wait_for_it(review):
    review.person.approve(version="v1")
    for atomic in (True, False):
        results = review.agent.batch(calls=[call("approval"), PIN], atomic=atomic)["results"]
        assert results[0]["answer"]["state"] == "approved"
    with refused("INVALID_INPUT", saying="`timeout` 0"):
        review.agent.batch(calls=[call("approval", timeout=5)])


def test_checks_never_run_with_the_profile_from_before_their_batch(review):
    with refused("INVALID_INPUT", saying="`gate`"):
        review.agent.batch(calls=[call("gate", profile="assembly"), call("validate")])


def test_an_agent_can_read_and_echo_in_one_batch(review):
    review.send()
    results = review.agent.batch(calls=[call("read"), call("echo", summary="Understood")])["results"]
    assert results[1]["answer"]["submission"]["status"] == "echoed"


def test_a_batch_grants_nothing_that_a_call_would_not(review, outsider):
    with refused("NOT_FOUND", 404):
        outsider.batch(project=review.project, calls=[call("status")])
    with refused("FORBIDDEN", 403):
        review.agent.batch(calls=[call("submit", note="Approved")])

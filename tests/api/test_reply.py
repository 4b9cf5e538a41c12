import pytest
from pytest import approx

from tests.servers import refused
from tests.stl_builder import box


@pytest.fixture(autouse=True)
def _sent(review):
    review.publish(units="mm")
    review.send()
    review.agent.read()


def state(review):
    return review.agent.marks()["marks"][0]["state"]


def test_a_mark_is_addressed_by_the_agent_and_verified_only_by_a_person(review):
    review.publish(box(11))
    review.agent.reply(mark="A", state="addressed", text="Done")
    for only_people in ("verified", "open", "withdrawn"):
        with refused("FORBIDDEN", 403):
            review.agent.reply(mark="A", state=only_people, version="v2")
    with refused("INVALID_INPUT", saying="version"):
        review.person.reply(mark="A", state="verified")
    thread = review.person.reply(mark="A", state="verified", version="v2")["mark"]["thread"]
    assert [(reply["state"], reply["version"]) for reply in thread] == [("addressed", "v2"), ("verified", "v2")]
    assert [mark["label"] for mark in review.agent.marks(state="verified")["marks"]] == ["A"]
    assert review.person.status()["unsent_replies"] == 0
    with refused("CONFLICT"):
        review.agent.reply(mark="A", state="declined", text="On second thoughts")


def test_declining_needs_a_reason(review):
    with refused("INVALID_INPUT", saying="reason"):
        review.agent.reply(mark="A", state="declined")
    assert review.agent.reply(mark="A", state="declined", text="It would break")["mark"]["state"] == "declined"


def test_a_reopening_reaches_the_agent_through_send(review):
    review.agent.reply(mark="A", state="addressed")
    review.person.reply(mark="A", state="open", text="Still sharp")
    assert (state(review), review.person.status()["unsent_replies"]) == ("open", 1)
    assert review.agent.wait(timeout=0)["submission"] is None
    review.person.submit()
    (reply,) = review.agent.read()["submission"]["replies"]
    assert (reply["mark"], reply["text"], reply["state"]) == ("A", "Still sharp", "open")
    with refused("NOT_FOUND"):
        review.person.retract(mark="A", reply=reply["id"])


def test_a_newer_mark_supersedes_an_older_one_once_it_is_sent(review):
    review.pin(supersedes="A")
    assert state(review) == "open"
    assert review.person.submit()["submission"]["marks"][0]["supersedes"] == "A"
    assert state(review) == "superseded"
    with refused("INVALID_INPUT", saying="not newer"):
        review.person.reply(mark="B", state="superseded", superseded_by="A")


def test_an_agent_retracts_only_what_is_its_own(review):
    reply = review.agent.reply(mark="A", state="addressed")["mark"]["thread"][0]
    mark = review.agent.retract(mark="A", reply=reply["id"])["mark"]
    assert (mark["state"], "thread" in mark) == ("open", False)
    with refused("FORBIDDEN"):
        review.agent.retract(mark="A")
    review.publish(box(11), marks=[{"point": [0, 5, 5], "note": "Is this side seen?", "topic": "question"}])
    question = review.person.marks()["marks"][1]
    assert (question["topic"], question["by_agent"], question["version"]) == ("question", True, "v2")
    review.agent.retract(mark="B")
    assert len(review.person.marks()["marks"]) == 1


def test_an_agents_requirement_is_a_proposal_until_a_person_accepts_it(review):
    wanted = {"quantity": "thickness", "min": 12}
    assert review.agent.reply(mark="A", requirement=wanted)["mark"]["requirement"]["proposed"] is True
    with refused("FORBIDDEN"):
        review.agent.reply(mark="A", accept=True)
    accepted = review.person.reply(mark="A", accept=True)["mark"]["requirement"]
    assert accepted == {"quantity": "thickness", "min": 12, "unit": "mm", "value": 10, "verdict": "fail"}
    with refused("FORBIDDEN"):
        review.agent.reply(mark="A", requirement=wanted | {"min": 1})


def test_accepting_never_takes_numbers_that_the_agent_slipped_in_meanwhile(review):
    seen, slipped = ({"quantity": "thickness", "min": least} for least in (12, 1))
    review.agent.reply(mark="A", requirement=seen)
    review.agent.reply(mark="A", requirement=slipped)
    for named in ({"requirement": seen}, {}):
        with refused("CONFLICT", saying="thickness from 1 mm"):
            review.person.reply(mark="A", accept=True, **named)
    assert "proposed" not in review.person.reply(mark="A", accept=True, requirement=slipped)["mark"]["requirement"]


def test_retracting_a_reply_undoes_all_that_it_did(review):
    def replying(caller, **fields):
        return caller.reply(mark="A", **fields)["mark"]["thread"][-1]["id"]

    proposal = replying(review.agent, requirement={"quantity": "thickness", "min": 12})
    replying(review.person, accept=True)
    with refused("CONFLICT", saying="changed since"):
        review.agent.retract(mark="A", reply=proposal)
    removal = replying(review.person, accept=False)
    assert review.person.retract(mark="A", reply=removal)["mark"]["requirement"]["min"] == 12
    review.send()
    review.person.retract(mark="A", reply=replying(review.person, state="superseded", superseded_by="B"))
    assert [(mark["state"], "supersedes" in mark) for mark in review.agent.marks()["marks"]] == [("open", False)] * 2


def test_an_echo_can_show_the_places_that_it_means(review):
    review.agent.echo(summary="This face", regions=[{"point": [5, 5, 11]}, {"point": [-1, 2, 2], "radius": 3}])
    face, spot = review.person.submissions()["submissions"][0]["echo_regions"]
    assert (face["point"], "feature" in face, spot["radius"]) == (approx([5, 5, 10]), True, 3)

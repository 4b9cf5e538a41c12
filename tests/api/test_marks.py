"""Marks on later versions, and their requirements."""

import pytest
from pytest import approx

from tests import cad_builder
from tests.servers import refused
from tests.stl_builder import box

ON_THE_HOLE, ON_THE_TOP = (22.4, 10, 3), (5, 5, 6)
WIDER = {"quantity": "diameter", "value": 6.6, "tolerance": 0.1}


@pytest.fixture
def publish(review, tmp_path):
    def with_hole(diameter, part="plate", **fields):
        shape = cad_builder.plate_with_hole(diameter) if diameter else cad_builder.box(40, 20, 6)
        cad_builder.write_step(tmp_path / "plate.step", shape, part)
        return review.publish((tmp_path / "plate.step").read_bytes(), "plate.step", **fields)

    with_hole(5)
    review.pin(ON_THE_HOLE, requirement=WIDER)
    review.pin(ON_THE_TOP, requirement={"quantity": "keep"})
    review.person.submit()
    return with_hole


def marks(review, **fields):
    return review.agent.marks(**fields)["marks"]


def test_publishing_answers_whether_each_request_was_met(review, publish):
    original = marks(review)
    assert (original[0]["requirement"]["value"], original[0]["requirement"]["verdict"]) == (5, "fail")
    answer = publish(6.6)
    hole, top = answer.get("marks") or review.agent.job(job=answer["marks_job"], timeout=40)["job"]["answer"]["marks"]
    assert hole["carry"] == {"from": "v1", "status": "changed", "text": "Ø5 → Ø6.6"}
    wanted = {"quantity": "diameter", "target": 6.6, "min": 6.5, "max": 6.7, "unit": "mm"}
    assert hole["requirement"] == wanted | {"value": 6.6, "verdict": "pass"}
    assert (top["carry"]["status"], top["requirement"]["verdict"]) == ("unchanged", "pass")
    assert marks(review)[0]["point"] == approx([23.3, 10, 3], abs=0.2)
    assert marks(review, version="v1") == original


def test_a_change_stays_told_on_versions_that_keep_it(review, publish):
    publish(6.6)
    marks(review)
    assert publish(6.6, name="renamed part", part="cover")["reused"] is False
    assert marks(review)[0]["carry"] == {"from": "v1", "status": "changed", "text": "Ø5 → Ø6.6"}


def test_a_lost_mark_has_no_place_and_no_verdict_until_a_person_puts_it_back(review, publish):
    publish(None)
    lost = marks(review)[0]
    assert (lost["carry"]["status"], lost["requirement"]["verdict"], "point" in lost) == ("lost", "unknown", False)
    with refused("FORBIDDEN"):
        review.agent.place_mark(mark="A", point=[20, 10, 6])
    review.person.place_mark(mark="A", point=[20, 10, 6])
    placed = marks(review)[0]
    assert (placed["point"], placed["carry"]["placed_by"]) == (approx([20, 10, 6]), "reviewer")
    assert placed["requirement"]["verdict"] == "unknown"


def test_a_regression_reopens_a_verified_mark_only_in_an_activated_descendant(review, publish):
    publish(6.6)
    review.person.reply(mark="A", state="verified", version="v2")
    publish(4, parent="v1")
    publish(7, parent="v2", activate=False)
    for version in ("v3", "v4"):
        mark = marks(review, version=version)[0]
        assert (mark["requirement"]["verdict"], mark["state"]) == ("fail", "verified")
    review.agent.activate(version="v4")
    mark = marks(review)[0]
    assert (mark["state"], mark["thread"][-1]["author"]) == ("open", "MeshCue")
    assert "7" in mark["thread"][-1]["text"]


def test_a_mark_sent_late_is_carried_forward_but_none_is_carried_back(review, publish):
    publish(6.6)
    review.pin((35, 5, 6), version="v1")
    review.person.submit(version="v1")
    review.send()
    assert [mark["label"] for mark in marks(review)] == ["A", "B", "C", "D"]
    assert [mark["label"] for mark in marks(review, version="v1")] == ["A", "B", "C"]


def test_a_requirement_keeps_its_unit_and_needs_the_files(review):
    review.publish(box(25.4))
    review.pin((5, 5, 26), requirement={"quantity": "thickness", "value": 1, "unit": "in"})
    review.person.submit()
    assert marks(review)[0]["requirement"]["verdict"] == "unknown"
    review.person.declare(units="mm")
    requirement = marks(review)[0]["requirement"]
    assert (requirement["value"], requirement["unit"], requirement["verdict"]) == (approx(1), "in", "pass")
    assert (requirement["min"], requirement["max"]) == (0.998, 1.002)
    with refused("INVALID_INPUT", saying="thickness"):
        review.pin(requirement=WIDER)


def test_the_gate_fails_until_the_reviews_requirements_are_met(review, publish):
    def checked():
        return next(check for check in review.agent.validate()["checks"] if check["id"] == "REQ-001")

    failing = checked()
    assert (failing["status"], failing["places"][0]["point"]) == ("fail", approx([22.5, 10, 3], abs=0.1))
    publish(6.6)
    assert checked()["status"] == "pass"
    review.person.reply(mark="A", requirement=WIDER | {"value": 7})
    assert checked()["status"] == "fail"


def test_keeping_survives_a_shift_of_the_whole_model_but_not_a_thicker_wall(review):
    review.publish(box((40, 20, 4)), units="mm")
    review.pin((10, 10, 0), requirement={"quantity": "keep"})
    review.person.submit()
    review.publish(box((40, 20, 4), (100, 0, 0)))
    shifted = marks(review)[0]
    assert (shifted["carry"]["status"], shifted["requirement"]["verdict"]) == ("moved", "pass")
    review.publish(box((40, 20, 6)), parent="v1")
    thicker = marks(review)[0]
    assert thicker["carry"] == {"from": "v1", "status": "unchanged", "text": "wall 4 → 6"}
    assert thicker["requirement"]["verdict"] == "fail"

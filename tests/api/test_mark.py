import numpy as np
import pytest
from pytest import approx

from tests.servers import refused
from tests.stl_builder import box


@pytest.fixture(autouse=True)
def _published(review):
    review.publish()


def test_a_point_lands_on_the_nearest_surface(review):
    mark = review.pin((-3, 4, 6), note="<b>flatter</b> 平\n ")
    assert (mark["point"], mark["normal"]) == (approx([0, 4, 6]), approx([-1, 0, 0]))
    assert (mark["label"], mark["part"], mark["part_id"], mark["state"]) == ("A", "box", 0, "unsent")
    assert mark["note"] == "<b>flatter</b> 平\n "


def test_an_anchor_gives_the_same_place_and_must_name_its_version(review):
    first = review.pin((2, 7, 11))
    anchor = {name: first[name] for name in ("part_id", "face", "barycentric")}
    assert review.person.mark(version="v1", **anchor)["mark"]["point"] == approx([2, 7, 10])
    with refused("INVALID_INPUT", saying="version"):
        review.person.mark(**anchor)


@pytest.mark.parametrize(
    ("fields", "code", "saying"),
    [
        ({}, "INVALID_INPUT", "point"),
        ({"point": [1, 2]}, "INVALID_INPUT", "point"),
        ({"point": [1, 2, float("nan")]}, "INVALID_INPUT", "finite"),
        ({"point": [1e300, 0, 0]}, "NO_SURFACE", "units"),
        ({"point": [5000, 0, 0]}, "NO_SURFACE", "units"),
        ({"point": [1, 2, 3], "part_id": 4}, "INVALID_INPUT", "part 4"),
        ({"point": [1, 2, 3], "colour": "red"}, "INVALID_INPUT", "barycentric"),
        ({"point": [1, 2, 3], "note": "x" * 4_001}, "INVALID_INPUT", "4000"),
        ({"point": [1, 2, 3], "note": "\ud800"}, "INVALID_INPUT", ""),
        ({"version": "v1", "face": 12, "barycentric": [1, 0, 0]}, "INVALID_INPUT", "triangle 12"),
        ({"version": "v1", "face": 0, "barycentric": [1, 1, 1]}, "INVALID_INPUT", "add up"),
    ],
)
def test_bad_input_is_refused_and_leaves_no_mark(review, fields, code, saying):
    with refused(code, 422, saying):
        review.person.mark(**fields)
    assert review.person.marks(state="unsent")["marks"] == []


def test_unsent_marks_are_each_persons_own(review):
    review.pin()
    for other in (review.teammate, review.agent):
        assert other.marks(state="unsent")["marks"] == other.marks()["marks"] == []
        with refused("NOT_FOUND"):
            other.edit_mark(mark="A", note="mine")
        with refused("NOT_FOUND"):
            other.delete_mark(mark="A")


def test_a_mark_can_change_until_it_is_sent(review):
    review.pin(note="first")
    moved = review.person.edit_mark(mark="a", point=[11, 1, 2])["mark"]
    assert (moved["note"], moved["point"]) == ("first", approx([10, 1, 2]))
    assert "note" not in review.person.edit_mark(mark="A", note="")["mark"]
    review.person.submit()
    with refused("CONFLICT"):
        review.person.edit_mark(mark="A", note="late")
    with refused("CONFLICT"):
        review.person.delete_mark(mark="A")


def test_a_submitted_label_is_never_given_again(review):
    review.send()
    review.person.delete_mark(mark=review.pin()["label"])
    review.publish(box(11))
    assert review.pin()["label"] == "B"


def test_a_retried_write_is_applied_once(review, person):
    once = person.having({"Idempotency-Key": review.project})
    answers = [once.mark(project=review.project, point=[1, 2, 3]) for _ in range(2)]
    assert answers[0] == answers[1]
    assert len(review.person.marks(state="unsent")["marks"]) == 1
    with refused("CONFLICT"):
        once.mark(project=review.project, point=[3, 2, 1])


def test_geometry_adds_the_triangle_that_the_weights_refer_to(review):
    review.pin((2, 7, 11))
    review.person.submit()
    assert "triangle" not in review.agent.read()["submission"]["marks"][0]
    mark = review.agent.read(geometry=True)["submission"]["marks"][0]
    assert np.dot(mark["barycentric"], mark["triangle"]) == approx(mark["point"])


def test_an_agents_mark_shows_at_once_and_wakes_nobody(review):
    review.agent.mark(point=[0, 0, 0], note="Is this edge visible?")
    assert review.person.marks()["marks"][0]["by_agent"] is True
    assert review.agent.wait(timeout=0)["submission"] is None


def test_a_place_from_the_checks_is_taken_as_it_is(review):
    place = {"part": "box", "part_id": 0, "point": [5, 5, 10], "value": 0.4, "other_part_id": 1}
    review.publish(marks=[place | {"note": "Thin"}])
    review.agent.mark(**place)
    assert [mark["point"] for mark in review.agent.marks()["marks"]] == [[5, 5, 10]] * 2

import numpy as np
import trimesh
from pytest import approx

from tests.servers import refused
from tests.stl_builder import box

OBJ = b"v 0 0 0\nv 11 0 0\nv 0 11 0\nf 1 2 3\n"


def notice(answer, code):
    return next((notice for notice in answer["notices"] if notice["code"] == code), None)


def test_declaring_changes_no_number_and_makes_no_version(review):
    before = review.publish()["version"]
    after = review.person.declare(units="in", up="y")["version"]
    assert (after["name"], after["model"]["units"], after["model"]["up"]) == ("v1", "in", "y")
    assert after["model"]["bounds"] == before["model"]["bounds"]


def test_the_project_remembers_the_frame_for_that_format(review):
    review.publish(units="cm", up="y")
    model = review.publish(box(400))["version"]["model"]
    assert (model["units"], model["up"]) == ("cm", "y")
    assert review.publish(OBJ, "other.obj")["version"]["model"]["units"] == "unspecified"


def test_a_unitless_file_of_its_parents_size_takes_its_units(review):
    review.publish(units="mm")
    answer = review.publish(OBJ, "box.obj")
    assert answer["version"]["model"]["units"] == "mm"
    assert notice(answer, "UNITS_INHERITED")


def test_an_implausible_size_comes_with_its_remedy(review):
    doubt = notice(review.publish(box(120), units="m"), "IMPLAUSIBLE_SIZE")
    assert "120 m" in doubt["message"]
    assert not review.agent.declare(units=doubt["suggested_units"])["notices"]


def test_a_large_model_in_assumed_units_is_told_how_to_confirm_its_size(review):
    balloon = trimesh.creation.box((18, 18, 18)).export(file_type="glb")
    doubt = notice(review.publish(balloon, "balloon.glb"), "IMPLAUSIBLE_SIZE")
    assert doubt["message"].endswith("If that size is right, declare them as m.")
    review.agent.declare(units="m")
    assert {check["id"]: check["status"] for check in review.agent.validate()["checks"]}["FILE-004"] == "pass"


def test_a_tiny_model_without_units_is_offered_metres(review):
    assert notice(review.publish(box(0.06)), "TINY_WITHOUT_UNITS")["suggested_units"] == "m"


def publish_two(review, **fields):
    rest = review.agent.rest
    return review.agent.open(file=[rest.upload(box(), "a.stl"), rest.upload(box(4, (50, 0, 7)), "b.stl")], **fields)


def test_several_files_stand_20_mm_apart_and_answer_in_their_own_frames(review):
    model = publish_two(review, units="mm")["version"]["model"]
    assert (model["triangles"], model["part_count"], model["area"]) == (24, 2, approx(696))
    assert [file["name"] for file in model["files"]] == ["a.stl", "b.stl"]
    stage = np.reshape(review.agent.scene()["files"][1]["stage"], (4, 4)).T
    assert stage @ (50, 0, 7, 1) == approx((30, 3, 0, 1))
    mark = review.pin((52, 2, 12), file="b.stl")
    assert (mark["file"], mark["part"], mark["part_id"], mark["point"]) == ("b.stl", "b", 1, approx([52, 2, 11]))
    with refused("INVALID_INPUT", saying="a.stl, b.stl"):
        review.pin()


def test_files_can_be_shown_in_place(review):
    publish_two(review, layout="in_place")
    assert review.agent.scene()["stage_bounds"] == [[0, 0, 0], [54, 10, 11]]


def test_replace_swaps_one_file_and_keeps_the_rest(review):
    before = publish_two(review)["version"]["model"]["files"]
    after = review.publish(box(7), "a.stl", replace=True)["version"]["model"]["files"]
    assert (after[0]["bounds"][1], after[1]) == ([7, 7, 7], before[1])
    assert review.agent.describe(version="v1")["model"]["files"] == before
    assert review.publish(box(7), "a.stl", replace=True)["reused"]
    with refused("INVALID_INPUT", saying="a.stl, b.stl"):
        review.publish(box(7), "c.stl", replace=True)


def test_parts_are_paged_across_files_and_found_by_name_or_id(review):
    publish_two(review)
    first = review.agent.describe(limit=1)
    # The longer list decides, and that is the two boxes' twelve faces.
    assert first["more"] == {"left_out": 11, "offset": 1, "version": "v1"}
    assert [part["name"] for part in review.agent.describe(limit=1, offset=1)["parts"]] == ["b"]
    for wanted in ("b", "B", "1"):
        assert [part["id"] for part in review.agent.describe(part=wanted)["parts"]] == [1]
    with refused("NOT_FOUND", saying="b, a"):
        review.agent.describe(part="bb")

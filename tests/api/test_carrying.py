"""Marks of every kind on the next version."""

import numpy as np
import pytest
from pytest import approx

from tests.cad_builder import box, cut, cylinder, plate_with_hole, write_step
from tests.designs.building import write_stl
from tests.designs.solids import filleted


@pytest.fixture(params=["step", "stl"])
def publish(request, review, tmp_path):
    def shape_as_version(shape, sides=36):
        path = tmp_path / f"plate.{request.param}"
        write_step(path, shape) if request.param == "step" else write_stl(path, shape, sides)
        review.publish(path.read_bytes(), path.name, **({"units": "mm"} if request.param == "stl" else {}))

    return shape_as_version


def carried(review, publish, shape, *marks):
    made = [review.person.mark(version="v1", **fields)["mark"] for fields in marks]
    review.person.submit()
    publish(shape, 48)
    return made, review.agent.marks()["marks"]


def told(marks):
    return [(mark["carry"]["status"], mark["carry"].get("text")) for mark in marks]


def test_edges_follow_their_two_faces(review, publish):
    publish(plate_with_hole())
    longer = filleted(cut(box(50, 20, 6), cylinder(7, 6, (20, 10, 0))), 2, (0, 0, 3))
    places = [(22.6, 10, 6), (39.9, 10, 6), (10, 19.9, 6), (0.05, 20, 3), (0.05, 0, 3)]
    _, marks = carried(review, publish, longer, *({"kind": "edge", "point": point} for point in places))
    assert told(marks) == [
        ("changed", "Ø5 → Ø7"),
        ("moved", "moved 10"),
        ("changed", "length 40 → 50"),
        ("unchanged", None),
        ("changed", "edge → R2 outside fillet"),
    ]


def test_regions_and_parts_change_with_whatever_they_cover(review, publish):
    publish(plate_with_hole())
    ball = {"kind": "region", "point": (6, 10, 6), "radius": 3}
    coverage = review.person.mark(**ball, geometry=True)["mark"]["region"]["coverage"]
    wanted = [
        {"kind": "region", "coverage": coverage},
        {"kind": "region", "point": (6, 10, 6)},
        {"kind": "region", "point": (22.5, 10, 3)},
        {"kind": "part", "point": (6, 10, 6)},
    ]
    made, marks = carried(review, publish, cut(plate_with_hole(), cylinder(0.5, 6, (33, 10, 0))), *wanted)
    drilled, same = ("changed", "Ø0.5 through hole added"), ("unchanged", None)
    assert told(marks) == [same, same, drilled, same, drilled]
    assert marks[1]["region"]["area"] == approx(made[0]["region"]["area"], rel=0.05)
    assert np.array(marks[1]["region"]["bounds"]) == approx(np.array(made[0]["region"]["bounds"]), abs=0.4)


def test_an_arrow_keeps_its_tip_and_a_sketch_goes_with_its_face(review, publish):
    publish(box(40, 20, 6))
    arrow = {"kind": "arrow", "point": (5, 5, 6), "to": (5, 5, 9)}
    sketch = {"kind": "sketch", "sketch": {"shapes": [{"type": "circle", "points": [(9, 9, 6)], "radius": 2}]}}
    _, marks = carried(review, publish, box(40, 20, 8), arrow, sketch)
    assert (marks[0]["arrow"]["to"], marks[0]["arrow"]["distance"]) == (approx([5, 5, 9]), approx(1))
    assert marks[1]["sketch"]["shapes"][0]["points"][0] == approx([9, 9, 8])


def test_a_measurement_is_made_again_and_judged(review, publish):
    def holes(x):
        return cut(box(40, 20, 6), cylinder(4, 6, (8, 10, 0)), cylinder(4, 6, (x, 10, 0)))

    publish(holes(28))
    pitch = {"kind": "measure", "a": "feature:10,10,3", "b": "feature:30,10,3"}
    corners = {"kind": "measure", "a": "0,0,6", "b": "40,0,6"}
    _, marks = carried(
        review, publish, holes(33), pitch | {"requirement": {"quantity": "distance", "value": 25}}, corners
    )
    assert told(marks) == [("changed", "distance 20 → 25, clearance 16 → 21"), ("unchanged", None)]
    assert marks[0]["requirement"]["verdict"] == "pass"


def test_equal_changes_in_a_part_are_counted(review, publish):
    publish(box(40, 20, 6))
    drilled = box(40, 20, 6)
    for x, diameter in ((8, 3), (16, 3), (24, 3), (32, 5)):
        drilled = cut(drilled, cylinder(diameter, 6, (x, 10, 0)))
    _, (mark,) = carried(review, publish, drilled, {"kind": "part", "point": (2, 2, 6)})
    assert sorted(mark["carry"]["text"].split(", ")) == ["Ø3 through hole added (3×)", "Ø5 through hole added"]


def test_a_distance_between_corners_is_exact_only_on_cad(review, publish, request):
    publish(box(40, 20, 6))
    longer, corners = box(50, 20, 6), {"kind": "measure", "a": "0,0,6", "b": "40,20,6"}
    made, marks = carried(review, publish, longer, corners, {"kind": "measure", "a": "1,1,9", "b": "5,4,9"})
    is_cad = request.node.callspec.params["publish"] == "step"
    assert [mark["measure"]["exact"] for mark in (*made, *marks)] == [is_cad, True] * 2


def test_a_measured_thickness_is_told_when_only_the_far_side_moves(review, publish):
    publish(plate_with_hole())
    things = ("feature:5,5,0", "surface:5,5,0", "feature:22.5,10,3", "feature:5,0,3")
    thicker = cut(box(50, 20, 8), cylinder(5, 8, (20, 10, 0)))
    _, marks = carried(review, publish, thicker, *({"kind": "measure", "a": thing} for thing in things))
    assert told(marks) == [*[("changed", "thickness 6 → 8")] * 2, ("changed", "depth 6 → 8"), ("unchanged", None)]


def test_a_clearance_between_faceted_rods_does_not_pass_on_the_strength_of_their_flats(review, tmp_path):
    for name, x in (("left", 0), ("right", 20.5)):
        rod = cylinder(20, 10, (x * 0.966, x * 0.259, 0))
        write_stl(tmp_path / f"{name}.stl", rod, 12)
    files = [
        review.agent.rest.upload((tmp_path / f"{name}.stl").read_bytes(), f"{name}.stl") for name in ("left", "right")
    ]
    review.agent.open(file=files, units="mm", layout="in_place")
    wanted = {"quantity": "clearance", "min": 0.8}
    requirement = review.person.mark(kind="measure", a="left", b="right", requirement=wanted)["mark"]["requirement"]
    assert (requirement["value"] > 0.8, requirement["verdict"]) == (True, "unknown")

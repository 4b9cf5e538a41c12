import trimesh

from tests import stl_builder
from tests.servers import refused


def test_a_small_section_lists_its_corners_in_the_world_and_in_the_plane(review):
    review.publish()
    answer = review.agent.section(point=(4, 0, 0), normal=(2, 0, 0))
    assert answer["parts"] == [{"part": "box", "part_id": 0, "area": 100, "perimeter": 40, "exact": False}]
    (outline,) = answer["outlines"]
    assert sorted(outline["points"]) == [[4, 0, 0], [4, 0, 10], [4, 10, 0], [4, 10, 10]]
    assert outline["plane_points"] == [point[1:] for point in outline["points"]]


def test_long_outlines_are_left_out_until_asked_for(review):
    review.publish(stl_builder.stl(trimesh.creation.annulus(3, 5, 10, sections=200).triangles))
    plane = {"point": (0, 0, 1), "normal": (0, 0, 1)}
    brief = review.agent.section(**plane, drawing_format="svg")
    assert [(outline["kind"], "points" in outline) for outline in brief["outlines"]] == [
        ("outer", False),
        ("hole", False),
    ]
    assert "400 points" in brief["note"]
    assert brief["drawing"].count("Z") == 2
    assert len(review.agent.section(**plane, geometry=True)["outlines"][1]["points"]) == 200


def test_a_plane_that_misses_says_so(review):
    review.publish()
    answer = review.agent.section(point=(0, 0, 50), normal=(0, 0, 1), drawing_format="dxf")
    assert (answer["outlines"], "drawing" in answer) == ([], False)
    assert "cuts nothing" in answer["note"]
    with refused("INVALID_INPUT", saying="no length"):
        review.agent.section(point=(0, 0, 5), normal=(0, 0, 0))

import numpy as np
import pytest
import trimesh
from pytest import approx

from tests import stl_builder
from tests.servers import refused


@pytest.mark.parametrize(
    ("kind", "point", "sizes"),
    [
        ("cylinder", (3, 0.2, 0), {"diameter": 6}),
        ("circle", (4.9, 0.2, 5), {"radius": 5, "center": [0, 0, 5]}),
        ("plane", (4, 0, 5), {"normal": [0, 0, 1]}),
        ("torus", (40, 0, 2), {"diameter": 20, "radius": 2}),
        ("cone", (0, 32, 5), {"angle": 2 * np.degrees(np.arctan(0.4)), "apex": [0, 30, 10]}),
    ],
)
def test_an_element_grows_from_a_place_and_can_be_measured(review, kind, point, sizes):
    ring = trimesh.creation.torus(10, 2).apply_translation((30, 0, 0))
    cone = trimesh.creation.revolve([(0, 0), (4, 0), (2, 5), (1, 7.5), (0, 7.5)]).apply_translation((0, 30, 0))
    review.publish(stl_builder.stl((trimesh.creation.annulus(3, 5, 10) + ring + cone).triangles))
    element = review.agent.fit(kind=kind, point=point)["element"]
    assert {name: element[name] for name in sizes} == {name: approx(size, abs=1e-3) for name, size in sizes.items()}
    assert review.agent.measure(a=element)["a"]["text"] == kind
    assert review.agent.measure(a=element).get("radius") == element.get("radius")


def test_a_region_may_keep_to_one_side(review):
    review.publish()
    answer = review.agent.fit(kind="plane", box=[(-1, -1, -1), (11, 11, 11)], facing=(1, 0, 0))
    assert (answer["element"]["center"], answer["point_count"], answer["form_error"]) == ([10, 5, 5], 4, 0)


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"kind": "sphere", "point": (5, 5, 10)}, "UNDETERMINED"),
        ({"kind": "plane", "points": [(0, 0, 0), (1, 1, 1), (2, 2, 2)]}, "UNDETERMINED"),
        ({"kind": "plane", "point": (5, 5, 10), "radius": 1}, "UNDETERMINED"),
        ({"kind": "plane", "point": (500, 5, 10)}, "NO_SURFACE"),
    ],
)
def test_points_that_determine_nothing_give_no_number(review, fields, code):
    review.publish()
    with refused(code):
        review.agent.fit(**fields)

import numpy as np
import pytest
from OCP.BRepBuilderAPI import BRepBuilderAPI_GTransform
from OCP.BRepPrimAPI import BRepPrimAPI_MakePrism
from OCP.gp import gp_GTrsf, gp_Mat, gp_Vec, gp_XYZ
from pytest import approx

from models3d.geometry.features.describing import patterns
from models3d.geometry.features.parts import features_of
from models3d.geometry.features.wording import text_of
from tests.cad_builder import box, cut, cylinder
from tests.designs.checking import feature_near
from tests.designs.solids import ball, chamfered, filleted, fuse, obround, polygon, prism, turned


def plate(*tools):
    return cut(box(40, 40, 10, (-20, -20, 0)), *tools)


def texts(scene):
    """Of all but plain planes."""
    listed = patterns(features_of(scene, 0), 0, 10)
    return [feature.text for feature in listed if feature.kind != "plane" or feature.across_flats]


CASES = {
    "a counterbore at each end": (
        lambda: plate(cylinder(4, 10), cylinder(8, 2), cylinder(8, 2, (0, 0, 8))),
        ["Ø4 through hole, counterbore Ø8 × 2 at both ends"],
    ),
    "different mouths": (
        lambda: plate(turned([(4, 0), (2, 2), (2, 7), (3.5, 7), (3.5, 10)])),
        ["Ø4 through hole, counterbore Ø7 × 3, countersink Ø8 × 90° at the back"],
    ),
    "a blind counterbore with a chamfer": (
        lambda: plate(turned([(2, 2), (2, 7), (4, 7), (4, 9.5), (4.5, 10)])),
        ["Ø4 blind hole, 8 deep, counterbore Ø8 × 3, 0.5 chamfer"],
    ),
    "a hole in a round pocket": (
        lambda: plate(cylinder(3, 10), cylinder(30, 2, (0, 0, 8))),
        ["Ø30 blind hole, 2 deep", "Ø3 through hole"],
    ),
    "a filleted floor": (
        lambda: filleted(plate(cylinder(12, 6, (0, 0, 4))), 2, (0, 6, 4)),
        ["Ø12 blind hole, 6 deep", "R2 inside fillet"],
    ),
    "a slit clamp": (lambda: plate(cylinder(10, 10), box(20, 1, 10, (0, -0.5, 0))), ["Ø10 through hole"]),
    "a hole across a bore": (
        lambda: plate(cylinder(12, 10), cylinder(4, 40, (-20, 0, 5), (1, 0, 0))),
        ["2 × Ø4 through hole", "Ø12 through hole"],
    ),
    "a washer": (
        lambda: cut(cylinder(12, 2), cylinder(6, 2)),
        ["Ø6 through hole", "Ø12 outside cylinder, 2 long"],
    ),
    "a groove inside a bore": (
        lambda: plate(cylinder(6, 10), cylinder(9, 2, (0, 0, 4))),
        ["2 × Ø6 through hole", "Ø9 inside cylinder, 2 long"],
    ),
    "a screw boss": (
        lambda: cut(fuse(plate(), cylinder(8, 6, (0, 0, 10))), cylinder(2.5, 5, (0, 0, 11))),
        ["Ø2.5 blind hole, 5 deep", "Ø8 boss, 6 high"],
    ),
    "an open slot": (lambda: plate(obround(6, 30, 10, (0, 20, 0))), ["through slot 6 × 15, round at one end"]),
    "a square-ended slot": (lambda: plate(box(3, 12, 10)), ["through slot 3 × 12, square ends"]),
    "two blind square-ended slots": (
        lambda: plate(box(12, 3, 4, (0, 0, 6)), box(3, 12, 4, (-9, 0, 0))),
        ["2 × slot 3 × 12, 4 deep, square ends"],
    ),
    "a square window": (lambda: plate(box(8, 9, 10)), []),
    "the inside of a box": (lambda: cut(box(80, 30, 20), box(76, 26, 18, (2, 2, 2))), []),
    "a port in a box": (
        lambda: cut(box(80, 30, 20), box(76, 26, 18, (2, 2, 2)), box(9, 2, 3.5, (20, 0, 8))),
        ["through slot 3.5 × 9, square ends"],
    ),
    "a half-round notch": (lambda: plate(cylinder(6, 10, (0, 20, 0))), ["Ø6 inside cylinder, 10 long"]),
    "a nut trap": (lambda: plate(prism(6, 5.5, 3)), ["6 × flat of a hexagonal pocket, 5.5 across flats"]),
    "a thin side between chamfers": (
        lambda: chamfered(chamfered(box(30, 30, 2.4), 1, (0, 15, 0)), 1, (0, 15, 2.4)),
        ["2 × chamfer 1 × 45°"],
    ),
    "an uneven chamfer": (
        lambda: cut(box(), BRepPrimAPI_MakePrism(polygon([(0, 0, 0), (1, 0, 0), (0, 2, 0)]), gp_Vec(0, 0, 30)).Shape()),
        ["chamfer 1 × 2"],
    ),
    "a rounded block": (lambda: filleted(box(), 2), ["20 × R2 outside fillet"]),
}


@pytest.mark.parametrize("case", CASES)
def test_shapes_read_as_on_a_drawing(as_scene, case):
    shape, expected = CASES[case]
    assert texts(as_scene(shape())) == expected


def test_an_ellipsoid_is_freeform(as_scene):
    stretch = gp_GTrsf(gp_Mat(1, 0, 0, 0, 1.4, 0, 0, 0, 2.3), gp_XYZ())
    features = features_of(as_scene(BRepBuilderAPI_GTransform(ball(10), stretch).Shape()), 0)
    assert {feature.kind for feature in features} == {"freeform"}


def test_a_blind_holes_axis_points_out_of_its_mouth(as_scene):
    hole = feature_near(as_scene(plate(cylinder(5, 4))), (0, 0, 4))
    assert (hole.axis, hole.center) == (approx([0, 0, -1], abs=1e-5), approx([0, 0, 2], abs=1e-5))


@pytest.mark.parametrize("point", [(1, 6, 8), (4, 6, 8), (2, 2, 8), (2, 14, 8), (2, 6, 6)])
def test_every_wall_and_the_floor_of_a_square_ended_slot_give_its_middle(as_scene, point):
    slot = feature_near(as_scene(plate(box(3, 12, 4, (1, 2, 6)))), point)
    assert np.array([slot.center, slot.axis, slot.direction]) == approx(np.array([(2.5, 8, 8), (0, 0, 1), (0, 1, 0)]))


def test_a_flat_face_says_where_it_lies(as_scene):
    assert text_of(feature_near(as_scene(plate()), (-20, 0, 5))) == "flat face at x = -20"


def test_each_triangle_is_in_one_feature(as_scene):
    scene = as_scene(plate(turned([(2, 2), (2, 5), (4, 5), (4, 8), (6, 8), (6, 10)]), obround(4, 12, 3, (12, 0, 0))))
    triangles = np.concatenate([feature.triangles for feature in features_of(scene, 0)])
    assert sorted(triangles) == list(range(len(scene.meshes[0].triangles)))

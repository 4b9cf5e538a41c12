"""Spots on parts that moved, whatever the units and the up axis."""

import numpy as np
import pytest
from pytest import approx

from models3d.geometry.anchors import place_of
from models3d.geometry.carrying.fates import Lost
from models3d.geometry.carrying.spots import follow
from models3d.geometry.matching import Model, match
from models3d.geometry.nearest import nearest_anchor
from models3d.geometry.placements import place_points
from tests.geometry.matching.test_parts import BRACKET, CORNERS, assembly, matched, merged
from tests.geometry.meshes import alone, placement

OLD, SPOT = alone(BRACKET), np.array([30.0, 3, 14])


def test_a_move_is_told_in_the_new_units_without_the_change_of_frame():
    new = alone(BRACKET, placement(0.001, turn=(-90, 0, 0)) @ placement(move=(30, 0, 40)))
    matching = match([Model(OLD, millimetres=1)], [Model(new, millimetres=1000, up="y")])
    fate = follow(matching, 0, nearest_anchor(OLD, SPOT)[0])
    assert (fate.status, fate.distance, fate.pair.unit_scale) == ("moved", approx(0.05), approx(0.001))
    assert place_of(new, fate.anchor).point == approx((0.06, 0.054, -0.003))


@pytest.mark.parametrize("is_freeform", [False, True])
def test_a_spot_keeps_its_face_on_a_part_that_was_turned_and_meshed_again(is_freeform):
    pose = placement(move=(30, -70, 5), turn=(100, 0, 0))
    new = merged(alone(BRACKET, pose))
    fate = follow(matched(OLD, new), 0, nearest_anchor(OLD, SPOT)[0], is_freeform=is_freeform)
    place = place_of(new, fate.anchor)
    assert (fate.status, fate.changes) == ("moved", ())
    assert (place.point, place.normal) == (approx(place_points(pose, SPOT), abs=1e-3), approx(pose[:3, 2], abs=1e-4))


def test_a_spot_on_a_part_that_could_be_either_of_two_is_lost():
    old = assembly([(70, 0, 0), *CORNERS[2:]])
    fate = follow(matched(old, assembly()), 0, nearest_anchor(old, (70, 0, 6))[0])
    assert isinstance(fate, Lost)
    assert "several equal" in fate.text

"""Normals point out of the material, however a part is turned, scaled or mirrored."""

import numpy as np
import pytest
from pytest import approx

from models3d.geometry.checks.prn.pieces import pieces_of
from models3d.geometry.importing import read_model
from models3d.geometry.nearest import closest_points, nearest_anchor, true_nearest
from models3d.geometry.placements import place_points
from models3d.geometry.source import Source
from tests import cad_builder
from tests.geometry.checks.judging import block, mesh, subject
from tests.geometry.meshes import alone, box, placement

pytestmark = pytest.mark.parametrize("scale", [(2, 2, 2), (-2, 2, 2)], ids=["plain", "mirrored"])
MOVE, TURN = (5, -7, 9), (20, 65, -25)


def test_of_closest_points(scale):
    pose, sides = placement(scale, MOVE, TURN), np.vstack([np.eye(3), -np.eye(3)])
    hits = closest_points(alone(box(), pose), place_points(pose, 1.5 * sides))
    assert hits.normals == approx(sides @ pose[:3, :3].T / 2)


def test_on_a_true_face(scale, tmp_path):
    path, pose = tmp_path / "plate.brep", placement(scale, MOVE, TURN)
    cad_builder.write_brep(path, cad_builder.plate_with_hole())
    scene = alone(read_model(Source(path.name, path, {}))[1].meshes[0], pose)
    in_hole = place_points(pose, np.array([22.4, 10, 3]))
    point, normal = true_nearest(scene, nearest_anchor(scene, in_hole)[0], in_hole)
    assert point == approx(place_points(pose, np.array([22.5, 10, 3])))
    assert normal == approx(-pose[:3, 0] / 2)


def test_of_a_printed_piece_whose_bodies_overlap(scale):
    bodies = mesh(block((20, 20, 4)), block((4, 4, 8), (8, 8, 2)))
    (piece,) = pieces_of(subject(alone(bodies, placement(scale, MOVE))))
    assert piece.buried(np.array([[4.01, 0, 6], [4.01, 0, 12]])).tolist() == [True, False]

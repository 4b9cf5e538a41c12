"""Meshes of several shells, some of which are wound backwards."""

import numpy as np
import pytest
from pytest import approx

from models3d.geometry.anchors import place_of
from models3d.geometry.features.parts import feature_at
from models3d.geometry.features.wording import text_of
from models3d.geometry.mass import mass_of
from models3d.geometry.nearest import nearest_anchor
from models3d.geometry.rays import cast, thickness_at
from models3d.geometry.scene import Mesh
from tests.geometry.checks.judging import block, mesh, rod
from tests.geometry.comparing.cases import compare
from tests.geometry.meshes import alone, unwelded

HOLLOW = block(10) - block(4, (3, 3, 3))
DRILLED = block(6, (20, 0, 0)) - rod(2, 6, (23, 3, 0))


def turned(solids, backwards):
    whole = mesh(*solids)
    is_turned = np.repeat(backwards, [solid.num_tri() for solid in solids])
    return Mesh(whole.vertices, np.where(is_turned[:, None], whole.triangles[:, ::-1], whole.triangles))


def normal_near(scene, point):
    return place_of(scene, nearest_anchor(scene, point)[0]).normal


@pytest.mark.parametrize("backwards", [(False, False), (False, True), (True, False), (True, True)])
@pytest.mark.parametrize("stored", [unwelded, lambda mesh: mesh])
def test_each_shell_faces_out_of_the_material_and_a_cavity_stays_one(backwards, stored):
    scene = alone(stored(turned([HOLLOW, DRILLED], backwards)))
    normals = [normal_near(scene, point) for point in [(5, 5, 10), (5, 5, 3), (21, 1, 6)]]
    assert np.array(normals) == approx(np.array([(0, 0, 1)] * 3))
    assert cast(scene, [(1, 1, 20), (21, 1, 20)], (0, 0, -1)).normals == approx(np.array([(0, 0, 1)] * 2))
    assert thickness_at(scene, 0, (21, 1, 6), (0, 0, 1)) == approx(6)
    assert mass_of(scene, 0).volume == approx(HOLLOW.volume() + DRILLED.volume())
    assert text_of(feature_at(scene, 0, nearest_anchor(scene, (24, 3, 3))[0].face)) == "Ø2 through hole"


def test_a_backwards_shell_that_is_mostly_sunk_in_another_is_no_cavity():
    scene = alone(turned([block(10), block((2, 2, 9), (4, 4, 2))], (False, True)))
    assert normal_near(scene, (5, 5, 11)) == approx((0, 0, 1))


def test_material_that_is_added_to_a_backwards_shell_is_added():
    before, after = ([block(10), block((6, 6, height), (20, 0, 0))] for height in (6, 7))
    found = compare(alone(mesh(*before)), alone(turned(after, (False, True))))
    assert [(change.kind, change.distance) for change in found.changes] == [("added", approx(1))]
    assert found.volume == approx((1216, 1252))


def test_material_that_two_shells_share_is_weighed_once():
    mass = mass_of(alone(mesh(block(10), block((10, 4, 4), (5, 3, 3)))), 0)
    assert (mass.volume, mass.center[0]) == approx((1080, (1000 * 5 + 80 * 12.5) / 1080))

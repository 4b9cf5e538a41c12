"""Which part is which, and how it moved."""

import numpy as np
import pytest
from pytest import approx

from benchmarks.meshes import lumpy_torus
from models3d.geometry.matching import Model, match
from models3d.geometry.placements import place_points
from models3d.geometry.scene import Mesh, Part, Scene
from tests.geometry import meshes

BRACKET = meshes.prism([(0, 0), (40, 0), (40, 6), (9, 6), (9, 25), (0, 25)], 14)
SCREW = meshes.cylinder(2, 12)
CORNERS = [(60, 0, 0), (80, 0, 0), (80, 20, 0), (60, 20, 0)]
POSE = meshes.placement(move=(30, -70, 5), turn=(20, 65, -25))


def assembly(places=CORNERS, pose=None):
    pose = np.eye(4) if pose is None else pose
    screws = [Part("screw", 1, pose @ meshes.placement(move=at)) for at in places]
    return Scene([BRACKET, SCREW], [Part("bracket", 0, pose), *screws])


def merged(scene):
    corners = np.concatenate([meshes.placed_corners(scene, part) for part in scene.parts])
    corners = np.random.default_rng(0).permutation(corners).reshape(-1, 3)
    return meshes.alone(Mesh(corners.astype(np.float32), np.arange(len(corners), dtype=np.int32).reshape(-1, 3)))


def matched(old, new):
    return match([Model(old, millimetres=1)], [Model(new, millimetres=1)])


def test_reordered_equal_parts_keep_to_their_places_and_are_never_sampled():
    found = matched(assembly(), assembly(CORNERS[::-1]))
    assert {pair.old.part: pair.new.part for pair in found.pairs} == {0: 0, 1: 4, 2: 3, 3: 2, 4: 1}
    assert all(pair.identical and "samples" not in vars(pair.old) for pair in found.pairs)


def test_one_of_four_screws_is_removed_and_none_takes_its_place():
    found = matched(assembly(), assembly(CORNERS[1:]))
    assert ([body.part for body in found.removed], found.added) == ([1], [])


def test_a_screw_halfway_between_two_that_are_gone_could_be_either():
    found = matched(assembly(), assembly([(70, 0, 0), *CORNERS[2:]]))
    assert [len(pair.rivals) for pair in found.pairs if pair.moved] == [1]


def test_placings_of_an_edited_mesh_are_fitted_once_and_each_gets_its_own_motion():
    # The new mesh is also drawn 3 mm off its origin, so every motion must be fitted.
    longer = meshes.prism([(3, 0), (45, 0), (45, 6), (12, 6), (12, 25), (3, 25)], 14)
    places = [meshes.placement(move=(200 * index, 0, 0), turn=(0, 0, 90 * (index % 2))) for index in range(20)]
    steps = [meshes.placement(move=(0, 0, 5 * (index == 18))) for index in range(20)]
    old = Scene([BRACKET], [Part(f"p{index}", 0, place) for index, place in enumerate(places)])
    new = Scene([longer], [Part(f"p{index}", 0, steps[index] @ place) for index, place in enumerate(places)])
    pairs = matched(old, new).pairs
    assert sorted((pair.old.part, pair.new.part) for pair in pairs) == [(index, index) for index in range(20)]
    for pair in pairs:
        place, step = places[pair.old.part], steps[pair.old.part]
        assert pair.transform == approx(
            step @ place @ meshes.placement(move=(3, 0, 0)) @ np.linalg.inv(place), abs=1e-3
        )
    assert sum("samples" in vars(pair.old) for pair in pairs) <= 6


def test_an_assembly_is_found_in_one_merged_mesh_that_was_turned():
    found = matched(assembly(), merged(assembly(pose=POSE)))
    assert (len(found.pairs), found.removed, found.added) == (5, [], [])
    for pair in found.pairs:
        assert pair.with_model
        assert pair.transform == approx(POSE, abs=1e-3)


def test_a_round_part_turned_about_its_own_axis_has_not_moved():
    (pair,) = matched(meshes.alone(SCREW), meshes.alone(SCREW, meshes.placement(turn=(0, 0, 50)))).pairs
    assert not pair.moved


@pytest.mark.parametrize("factor", [1, 25.4, 1000, 0.001])
def test_a_file_without_units_is_taken_at_the_scale_that_agrees(factor):
    other = merged(meshes.alone(BRACKET, meshes.placement(scale=1 / factor)))
    (pair,) = match([Model(meshes.alone(BRACKET))], [Model(other)]).pairs
    assert (pair.moved, pair.unit_scale) == (False, approx(1 / factor))


def test_a_freeform_part_is_found_though_turned_dented_and_meshed_again():
    (vertices, triangles), (later, others) = lumpy_torus(6000), lumpy_torus(7000)
    for points in (vertices, later):
        points[:, 0] *= 1.3
        points[:, 2] += 0.004 * (points[:, 0] + points[:, 1] / 2 + 15) ** 2
    later[:, 2] += 2 * np.exp(-(((later - (45, 0, 28)) / 6) ** 2).sum(axis=1))
    old, new = Mesh(vertices, triangles.astype(np.int32)), Mesh(place_points(POSE, later), others.astype(np.int32))
    (pair,) = matched(meshes.alone(old), meshes.alone(new)).pairs
    assert place_points(pair.transform, vertices) == approx(place_points(POSE, vertices), abs=0.1)


def test_a_flat_sheet_is_not_taken_for_a_round_part():
    sheet = meshes.alone(Mesh(np.array([[0, 0, 0], [9, 0, 0], [0, 5, 0.0]]), np.array([[0, 1, 2]], np.int32)))
    (pair,) = matched(sheet, merged(meshes.alone(sheet.meshes[0], POSE))).pairs
    assert pair.transform == approx(POSE, abs=1e-3)

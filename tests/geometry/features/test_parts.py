import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from meshcue.contract.errors import MeshCueError
from models3d.geometry.features.describing import describe
from models3d.geometry.features.parts import feature_at, features_of, look_ahead, surface_at
from models3d.geometry.nearest import nearest_anchor
from models3d.geometry.pointing.coverage import runs_of
from models3d.geometry.scene import Mesh, Part, Scene
from tests.cad_builder import box, cut, cylinder, plate_with_hole
from tests.designs.building import read, write_stl
from tests.designs.checking import feature_near
from tests.designs.solids import turned


def placed(scene, *scales, shift=(0, 0, 0)):
    placement = np.diag([*scales, 1.0])
    placement[:3, 3] = shift
    return replace(scene, parts=[Part("", 0, placement)])


def blind_plate():
    return cut(box(40, 20, 6), cylinder(5, 4, (20, 10, 2)))


def test_a_mirrored_and_scaled_part_has_its_own_dimensions(as_scene):
    hole = feature_near(placed(as_scene(blind_plate()), 2, 2, -2, shift=(1, 0, 0)), (46, 20, -8))
    assert hole.dimensions == approx({"diameter": 10, "depth": 8}, rel=1e-5)
    assert (hole.center, hole.axis) == (approx([41, 20, -8], abs=1e-4), approx([0, 0, -1], abs=1e-5))
    assert hole.surface.radius == approx(5, rel=1e-5)


def test_a_stretch_along_a_hole_deepens_it_and_one_across_it_leaves_no_hole(as_scene):
    scene = as_scene(blind_plate())
    assert feature_near(placed(scene, 1, 1, -3), (22.5, 10, -12)).dimensions == approx(
        {"diameter": 5, "depth": 12}, rel=1e-5
    )
    assert "hole" not in {feature.kind for feature in features_of(placed(scene, 2, 1, 1), 0)}


def test_a_mesh_that_is_inside_out_has_the_same_hole(tmp_path):
    mesh = read(write_stl(tmp_path / "a.stl", plate_with_hole())).meshes[0]
    scene = Scene([Mesh(mesh.vertices, mesh.triangles[:, ::-1].copy())], [Part("", 0)])
    assert describe(feature_near(scene, (22.5, 10, 3)), 0).text == "Ø5 through hole"


def test_every_triangle_of_a_feature_gives_its_id_and_its_runs_give_them_back(as_scene):
    scene = as_scene(blind_plate())
    hole = feature_near(scene, (20, 10, 2))
    runs = np.reshape(runs_of(hole.triangles), (-1, 2))
    triangles = [first + step for first, count in runs for step in range(count)]
    assert triangles == hole.triangles.tolist()
    assert {describe(feature_at(scene, 0, triangle), 7).id for triangle in triangles} == {f"7:{hole.triangle}"}


def test_a_holes_floor_keeps_its_own_surface(as_scene):
    scene = as_scene(blind_plate())
    assert surface_at(scene, 0, nearest_anchor(scene, (20, 10, 2))[0].face).normal == approx([0, 0, 1], abs=1e-6)


def test_a_neighbourhood_of_a_large_mesh_gives_what_the_whole_gives(tmp_path):
    profile = [(2.5, 0), (2, 0.5), (2, 6), (4, 6), (4, 9.5), (4.5, 10)]
    shape = cut(box(120, 12, 10), *(turned(profile, 6 + 12 * step, 6) for step in range(10)))
    path = write_stl(tmp_path / "a.stl", shape, sides=200)
    whole = read(path)
    assert len(whole.meshes[0].triangles) > 20_000
    look_ahead(whole, feature_near(whole, (6, 8, 3)))
    assert [feature.kind for feature in features_of(whole, 0)].count("hole") == 10
    for radius, z in [(2.25, 0.25), (2, 3), (3, 6), (4, 8), (4.25, 9.75)]:
        local, wanted = (describe(feature_near(scene, (30, 6 + radius, z)), 0) for scene in (read(path), whole))
        assert (local.id, local.text) == (wanted.id, wanted.text)
        assert local.counterbore.depth == approx(4, rel=1e-4)


def test_a_triangle_that_is_not_there_is_refused(as_scene):
    with pytest.raises(MeshCueError, match="no triangle 12"):
        feature_at(as_scene(box()), 0, 12)


def test_what_is_known_goes_with_its_mesh(as_scene):
    scene = as_scene(blind_plate())
    features_of(scene, 0)
    mesh = weakref.ref(scene.meshes[0])
    del scene
    gc.collect()
    assert mesh() is None

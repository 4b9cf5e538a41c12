import gc
import weakref

import numpy as np
from pytest import approx

from models3d.geometry.connectivity import connectivity, flood
from models3d.geometry.scene import Mesh
from tests.geometry.segmentation.meshes import as_stl, prism

SQUARE = [(0, 0), (2, 0), (2, 2), (0, 2)]


def mesh_of(vertices, triangles):
    return Mesh(np.array(vertices, dtype=float), np.array(triangles, dtype=np.int32))


def test_each_neighbour_shares_the_side_that_names_it():
    surface = connectivity(as_stl(prism(SQUARE, 2)))
    assert len(surface.vertices) == 8
    assert surface.areas == approx(2, rel=1e-4)
    for triangle, corners in enumerate(surface.triangles):
        for side, other in enumerate(surface.neighbours[triangle]):
            assert set(corners) & set(surface.triangles[other]) == {corners[side], corners[side - 2]}


def test_open_and_non_manifold_edges_have_no_neighbour():
    fins = mesh_of([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1)], [(0, 1, 2), (1, 0, 3), (0, 1, 4)])
    assert (connectivity(fins).neighbours == -1).all()


def test_triangles_without_area_do_not_cut_a_surface():
    vertices = [(0, 0, 0), (2, 0, 0), (1, 1, 0), (1, 0, 0), (1, -1, 0)]
    surface = connectivity(mesh_of(vertices, [(0, 1, 2), (1, 0, 3), (3, 0, 4), (1, 3, 4), (0, 1, 1)]))
    assert sorted(flood(surface.neighbours, np.array([0]), 10)) == [0, 1, 2, 3]
    assert surface.normals[:4] == approx(np.tile([0, 0, 1], (4, 1)))


def test_sides_a_rounding_error_apart_are_joined():
    vertices = [(0, 0, 0), (9, 0, 0), (0, 9, 0), (9, 1e-15, 0), (0, 0, 1e-15), (0, -9, 0)]
    assert connectivity(mesh_of(vertices, [(0, 1, 2), (3, 4, 5)])).neighbours[:, 0].tolist() == [1, 0]


def test_it_is_kept_as_long_as_its_mesh():
    mesh = prism(SQUARE)
    kept = weakref.ref(connectivity(mesh))
    assert connectivity(mesh) is kept()
    del mesh
    gc.collect()
    assert kept() is None

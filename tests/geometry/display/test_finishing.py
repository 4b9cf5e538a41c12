from dataclasses import replace

import numpy as np
import pytest
import trimesh

from models3d.geometry.scene import Mesh, Part, Scene
from tests.geometry.display.reading import displayed
from tests.geometry.meshes import alone, box, cylinder, mesh_of, prism, sphere, unwelded


def edges_of(mesh):
    return displayed(alone(mesh)).meshes[0].edges


def shading_of(mesh):
    """Corners, their normals, and each triangle's own normal."""
    (piece,) = displayed(alone(mesh)).meshes[0].pieces
    corners = piece.positions[piece.triangles]
    return corners, piece.normals[piece.triangles], trimesh.triangles.normals(corners)[0][:, None]


def roughened(mesh, depth):
    return replace(mesh, vertices=mesh.vertices + np.random.default_rng(0).normal(0, depth, mesh.vertices.shape))


@pytest.mark.parametrize("mesh", [box(), unwelded(box()), box((1e-6, 1e-6, 1e-6)), box((1e6, 1e6, 1e3))])
def test_box_has_flat_faces_and_twelve_edges(mesh):
    _, normals, faces = shading_of(mesh)
    assert np.allclose(normals, faces, atol=1e-4)
    assert len(edges_of(mesh)) == 12


@pytest.mark.parametrize("sides", [12, 200])
def test_long_cylinder_is_round_with_crisp_rims(sides):
    rod = unwelded(cylinder(1, 500, sides))
    corners, normals, faces = shading_of(rod)
    wall = np.abs(faces[:, 0, 2]) < 0.5
    assert np.allclose(normals[wall], corners[wall] * (1, 1, 0), atol=1e-3)
    assert np.allclose(normals[~wall], faces[~wall], atol=1e-4)
    assert len(edges_of(rod)) == 2 * sides


def test_flat_faces_stay_flat_beside_a_fillet():
    arc = [(8 + 2 * np.cos(angle), 8 + 2 * np.sin(angle)) for angle in np.linspace(0, np.pi / 2, 7)]
    block = prism([(0, 0), (10, 0), *arc, (0, 10)], 30)
    corners, normals, faces = shading_of(block)
    flat = np.abs(faces[:, 0]).max(axis=1) > 0.9999
    assert np.allclose(normals[flat], faces[flat], atol=1e-4)
    assert np.allclose(normals[~flat], (corners[~flat] - (8, 8, 0)) * (0.5, 0.5, 0), atol=1e-3)
    assert len(edges_of(block)) == 2 * 10 + 3


def test_shallow_ridge_between_flat_faces_is_an_edge():
    house = prism([(0, 0), (20, 0), (20, 10), (10, 12), (0, 10)], 30)
    _, normals, faces = shading_of(house)
    assert np.allclose(normals, faces, atol=1e-4)
    assert len(edges_of(house)) == 15


def test_tip_of_a_cone_is_shaded_like_its_sides():
    _, normals, faces = shading_of(mesh_of(trimesh.creation.cone(1, 3, 32)))
    assert (normals * faces).sum(axis=2).min() > 0.99


def test_sphere_is_smooth_and_its_texture_seams_are_no_edges():
    ball = unwelded(sphere(), uvs=np.random.default_rng(0).random((3840, 2), np.float32))
    corners, normals, _ = shading_of(ball)
    assert np.allclose(normals, corners, atol=0.02)
    assert len(edges_of(ball)) == 0


def test_open_boundary_is_an_edge_whichever_way_its_triangles_are_wound():
    square = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], float)
    assert len(edges_of(Mesh(square, np.int32([[0, 1, 2], [0, 2, 3]])))) == 4
    assert len(edges_of(Mesh(square, np.int32([[0, 1, 2], [0, 3, 2], [0, 0, 2]])))) == 4


def test_surface_stored_once_for_each_side_gets_no_extra_edges():
    cube = box()
    assert len(edges_of(replace(cube, triangles=np.vstack([cube.triangles, cube.triangles[:, ::-1]])))) == 12


@pytest.mark.parametrize("depth", [0.003, 0.006, 0.02])
def test_noise_on_a_scan_is_not_drawn(depth):
    scan = roughened(sphere(5), depth)
    sharp = (trimesh.Trimesh(scan.vertices, scan.triangles).face_adjacency_angles > np.radians(32)).sum()
    assert len(edges_of(scan)) <= sharp / 100


def test_real_edges_of_a_scan_are_drawn():
    cube = trimesh.creation.box((2, 2, 2))
    for _ in range(5):
        cube = cube.subdivide()
    edges = edges_of(roughened(mesh_of(cube), 0.002))
    assert len(edges) == 12 * 32
    assert ((np.abs(edges) > 0.98).sum(axis=2) >= 2).all()


def test_coarse_curve_that_the_file_shades_smoothly_has_no_edges():
    ball = sphere(0)
    assert len(edges_of(ball)) == 30
    assert len(edges_of(replace(ball, normals=ball.vertices.astype(np.float32)))) == 0


def test_cad_edges_are_the_boundaries_of_its_faces():
    rod = cylinder(sides=6)
    faces = np.sign(rod.vertices[rod.triangles, 2].sum(axis=1) / 3 // 0.7 + 0.5).astype(np.int32)
    faces[np.ptp(rod.vertices[rod.triangles, 2], axis=1) > 0] = 0
    assert len(edges_of(unwelded(rod, triangle_faces=faces + 1))) == 12
    assert len(edges_of(unwelded(rod, triangle_faces=0 * faces))) == 18


def test_meshes_are_finished_alike_together_and_alone():
    meshes = [box(), box(), sphere(1), cylinder(), replace(box(), triangles=box().triangles[:2])]
    together = displayed(Scene(meshes, [Part("", index) for index in range(len(meshes))])).meshes
    for mesh, joint in zip(meshes, together, strict=True):
        (piece,) = joint.pieces
        assert np.allclose(piece.normals[piece.triangles], shading_of(mesh)[1], atol=1e-4)
        assert sorted(joint.edges.sum(axis=1).tolist()) == sorted(edges_of(mesh).sum(axis=1).tolist())


def test_cracks_all_over_a_surface_are_not_drawn():
    assert len(edges_of(roughened(unwelded(sphere(6)), 1e-6))) == 0

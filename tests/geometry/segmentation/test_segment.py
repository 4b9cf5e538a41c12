import numpy as np
import pytest
import trimesh
from OCP.BRepAlgoAPI import BRepAlgoAPI_Fuse
from OCP.BRepFilletAPI import BRepFilletAPI_MakeFillet
from OCP.TopAbs import TopAbs_EDGE
from OCP.TopExp import TopExp_Explorer
from OCP.TopoDS import TopoDS
from pytest import approx

from models3d.geometry.brep.meshing import mesh_shape
from models3d.geometry.primitives import Cone, Cylinder, Plane, Sphere, Torus
from models3d.geometry.scene import Mesh
from models3d.geometry.segmentation import segment
from tests.cad_builder import box, cut, cylinder
from tests.geometry.segmentation.meshes import arc, as_stl, census, height_field, lathe, prism, surfaces

either_precision = pytest.mark.parametrize("digits", [None, 6])


def rounded(shape, radius):
    fillet = BRepFilletAPI_MakeFillet(shape)
    edges = TopExp_Explorer(shape, TopAbs_EDGE)
    while edges.More():
        fillet.Add(radius, TopoDS.Edge(edges.Current()))
        edges.Next()
    return fillet.Shape()


def radii(patches, kind):
    return sorted(surface.radius for surface in surfaces(patches, kind))


@either_precision
@pytest.mark.parametrize("sides", [9, 12, 50, 360])
def test_a_tube_has_the_radii_of_its_vertices(sides, digits):
    patches = segment(as_stl(lathe([(3, 0), (8, 0), (8, 20), (3, 20), (3, 0)], sides), sides, digits))
    assert census(patches) == {"plane": 2, "cylinder": 2}
    assert radii(patches, Cylinder) == approx([3, 8], rel=1e-4)


@pytest.mark.parametrize("sides", [4, 6, 8])
def test_up_to_eight_sides_are_planes(sides):
    assert census(segment(as_stl(lathe([(0, 0), (5, 0), (5, 4), (0, 4)], sides)))) == {"plane": sides + 2}


@pytest.mark.parametrize("width", [4, 20])
def test_a_face_between_shallow_chamfers_is_no_cylinder(width):
    rise = 2 * np.tan(np.radians(30))
    outline = [(0, 0), (width + 4, 0), (width + 4, 5), (width + 2, 5 + rise), (2, 5 + rise), (0, 5)]
    assert census(segment(as_stl(prism(outline)))) == {"plane": 8}


def test_a_shaft_with_shallow_chamfers_is_no_torus_or_sphere():
    patches = segment(as_stl(lathe([(0, 0), (4, 0), (5, 1.732), (5, 6), (4, 7.732), (0, 7.732)], 24)))
    assert census(patches) == {"plane": 2, "cone": 2, "cylinder": 1}
    assert [cone.half_angle for cone in surfaces(patches, Cone)] == approx([np.pi / 6] * 2, rel=1e-4)


def test_a_flat_on_a_shaft_stays_a_plane():
    patches = segment(as_stl(prism(arc((0, 0), 5, 25, 335, 40))))
    assert census(patches) == {"plane": 3, "cylinder": 1}


@either_precision
@pytest.mark.parametrize(("sides", "steps"), [(12, 3), (24, 6), (96, 16)])
def test_a_boss_with_fillets_at_its_foot_and_top(sides, steps, digits):
    outline = [(0, -3), (15, -3), (15, 0), *arc((8, 2), 2, 270, 180, steps), *arc((5, 9), 1, 0, 90, steps), (0, 10)]
    patches = segment(as_stl(lathe(outline, sides), steps, digits))
    assert census(patches) == {"plane": 3, "cylinder": 2, "torus": 2}
    sizes = sorted((torus.major_radius, torus.minor_radius) for torus in surfaces(patches, Torus))
    assert np.array(sizes) == approx(np.array([(5, 1), (8, 2)]), rel=2e-3)


@pytest.mark.parametrize("length", [1.3, 20])
def test_a_capsule_is_two_spheres_and_a_cylinder(length):
    patches = segment(as_stl(lathe([*arc((0, 0), 5, -90, 0, 6), *arc((0, length), 5, 0, 90, 6)], 24)))
    assert census(patches) == {"sphere": 2, "cylinder": 1}
    assert radii(patches, Sphere) == approx([5, 5], rel=1e-5)


@either_precision
@pytest.mark.parametrize("seed", range(3))
def test_a_rounded_box_has_its_corners_and_edges(seed, digits):
    patches = segment(as_stl(mesh_shape(rounded(box(), 1 + seed)).mesh, seed, digits))
    assert census(patches) == {"plane": 6, "cylinder": 12, "sphere": 8}
    assert radii(patches, Cylinder) + radii(patches, Sphere) == approx([1 + seed] * 20, rel=2e-3)


@either_precision
def test_a_slot_has_two_ends_and_two_walls(digits):
    tool = BRepAlgoAPI_Fuse(cylinder(6, 5, (10, 10, 0)), box(12, 6, 5, (10, 7, 0))).Shape()
    patches = segment(as_stl(mesh_shape(cut(box(40, 20, 5), tool, cylinder(6, 5, (22, 10, 0)))).mesh, 1, digits))
    assert census(patches) == {"plane": 8, "cylinder": 2}


@pytest.mark.parametrize("bore", [2, 6, 9])
def test_a_cross_drilled_shaft_is_two_cylinders(bore):
    patches = segment(as_stl(mesh_shape(cut(cylinder(10, 30), cylinder(bore, 20, (-10, 0, 15), (1, 0, 0)))).mesh))
    assert census(patches) == {"plane": 2, "cylinder": 2}
    assert radii(patches, Cylinder) == approx([bore / 2, 5], rel=1e-4)


@pytest.mark.parametrize("scale", [1e-3, 1e3])
def test_units_do_not_matter(scale):
    mesh = as_stl(lathe([(0, 0), (5, 0), (5, 4), (0, 7)], 20))
    assert census(segment(Mesh(mesh.vertices * scale, mesh.triangles))) == {"plane": 1, "cylinder": 1, "cone": 1}


def test_planes_face_outwards_and_every_triangle_has_one_patch():
    mesh = lathe([(0, 0), (5, 0), (5, 4), (0, 4)], 20)
    patches = segment(mesh)
    assert {(round(plane.point[2]), round(plane.normal[2])) for plane in surfaces(patches, Plane)} == {(0, -1), (4, 1)}
    assert patches.of_triangle.min() == 0
    for number, patch in enumerate(patches.patches):
        assert np.array_equal(patch.triangles, np.flatnonzero(patches.of_triangle == number))


@pytest.mark.parametrize("subdivisions", [2, 3, 5])
def test_a_symmetric_blob_is_freeform(subdivisions):
    ball = trimesh.creation.icosphere(subdivisions)
    x, y, z = ball.vertices.T
    vertices = ball.vertices * (10 + 2 * np.cos(3 * x) * np.sin(2 * y + 1) + np.sin(4 * z))[:, None]
    assert set(census(segment(as_stl(Mesh(vertices, ball.faces))))) == {"freeform"}


def test_a_fine_smooth_landscape_is_freeform():
    landscape = height_field(lambda x, y: 2 * np.sin(x / 7) * np.cos(y / 5 + x / 20), 20, 120)
    assert set(census(segment(as_stl(landscape)))) == {"freeform"}


def test_an_extruded_ellipse_has_flat_ends_and_a_freeform_side():
    outline = np.array(arc((0, 0), 1, 0, 360, 60)[:-1]) * (12, 7)
    assert census(segment(as_stl(prism(outline)))) == {"plane": 2, "freeform": 1}


@pytest.mark.parametrize("corners", [[(0, 0, 0)] * 3, [(0, 0, 0), (1, 1, 1), (2, 2, 2)]])
def test_a_triangle_without_area_is_no_plane(corners):
    mesh = Mesh(np.array(corners, dtype=np.float32), np.array([[0, 1, 2]], dtype=np.int32))
    assert census(segment(mesh)) == {"freeform": 1}


@pytest.mark.parametrize("sides", [24, 160])
def test_the_flat_ring_at_the_bottom_of_a_groove_is_part_of_it(sides):
    outline = [(0, -5), (15, -5), (15, 0), *arc((8, 0), 2, 0, -180, 9), (0, 0)]
    assert census(segment(as_stl(lathe(outline, sides)))) == {"plane": 3, "cylinder": 1, "torus": 1}


def test_a_small_flat_within_a_large_fillet_stays_a_plane():
    patches = segment(as_stl(lathe([(0, -5), (5, -5), *arc((0.8, 0), 4.2, 0, 90, 6), (0, 4.2)], 24)))
    assert census(patches) == {"plane": 2, "cylinder": 1, "torus": 1}


@pytest.mark.parametrize("sides", [12, 40])
def test_a_fillet_thinner_than_the_sag_of_its_chords_is_one_torus(sides):
    patches = segment(as_stl(lathe([(0, -5), (20, -5), *arc((19.7, 0), 0.3, 0, 90, 6), (0, 0.3)], sides)))
    assert census(patches) == {"plane": 2, "cylinder": 1, "torus": 1}
    assert surfaces(patches, Torus)[0].minor_radius == approx(0.3, rel=1e-3)


def tube():
    return as_stl(lathe([(3, 0), (8, 0), (8, 20), (3, 20), (3, 0)], 24))


def test_vertices_on_chords_do_not_hide_a_cylinder():
    vertices, triangles = trimesh.remesh.subdivide(tube().vertices.astype(float), tube().triangles)
    patches = segment(Mesh(vertices.astype(np.float32), triangles.astype(np.int32)))
    assert census(patches) == {"plane": 2, "cylinder": 2}
    assert radii(patches, Cylinder) == approx([3, 8], rel=1e-5)


def test_reversed_and_repeated_triangles_change_nothing():
    mesh = tube()
    triangles = mesh.triangles.copy()
    triangles[::5] = triangles[::5, ::-1]
    patches = segment(Mesh(mesh.vertices, np.concatenate([triangles, triangles[::7, [1, 2, 0]]])))
    assert census(patches) == {"plane": 2, "cylinder": 2}
    for plane in surfaces(patches, Plane):
        assert (plane.point - mesh.vertices.mean(axis=0)) @ plane.normal == approx(10, rel=1e-3)


def test_a_rod_cut_aslant_as_a_mesh_is_one_cylinder():
    rod = lathe([(5, height) for height in (0, 20)], 24)
    cut_rod = trimesh.intersections.slice_faces_plane(rod.vertices, rod.triangles, [-0.95, 0.1, -0.3], [1, 0, 12])
    patches = segment(as_stl(Mesh(*cut_rod[:2])))
    assert census(patches) == {"cylinder": 1}
    assert radii(patches, Cylinder) == approx([5], rel=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_corners_of_three_steps_are_cylinders(seed):
    centres = [(20, 10), (0, 10), (0, 0), (20, 0)]
    outline = [point for n, centre in enumerate(centres) for point in arc(centre, 3, 90 * n, 90 * n + 90, 3)]
    assert census(segment(as_stl(prism(outline), seed))) == {"plane": 6, "cylinder": 4}

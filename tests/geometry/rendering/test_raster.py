from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from meshcue.contract.drawing.views import Camera, Cut
from models3d.geometry.importing import read_model
from models3d.geometry.rendering.buffers import NOTHING, buffers_of
from models3d.geometry.rendering.drawable import drawable_of
from models3d.geometry.rendering.lens import unit
from models3d.geometry.scene import Mesh, Part, Scene
from models3d.geometry.source import Source
from tests import cad_builder
from tests.geometry import meshes
from tests.geometry.rendering.drawing import Drawn

SIZE = (64, 48)


def rays_of(camera):
    forward = np.subtract(camera.target, camera.position)
    forward /= np.linalg.norm(forward)
    right = np.cross(forward, (0, 0, 1))
    right /= np.linalg.norm(right)
    y, x = np.indices(SIZE[::-1]).reshape(2, -1, 1) + 0.5
    offsets = ((x - SIZE[0] / 2) * right + (y - SIZE[1] / 2) * np.cross(forward, right)) / SIZE[1]
    if camera.height:
        return offsets * camera.height, np.tile(forward, (len(x), 1))
    return np.zeros_like(offsets), forward + offsets * 2 * np.tan(np.radians(camera.fov / 2))


def brute_force(scene, camera, near, cut):
    """(parts, pixels): the depth of each part's nearest triangle."""
    origins, ways = (rays[:, None] for rays in rays_of(camera))
    nearest = []
    for part in scene.parts:
        a, b, c = (meshes.placed_corners(scene, part) - camera.position).transpose(1, 0, 2)
        normal, across = np.cross(b - a, c - a), np.cross(origins - a, ways)
        with np.errstate(all="ignore"):
            facing = -(ways * normal).sum(axis=2)
            u, v = (across * (c - a)).sum(axis=2) / facing, -(across * (b - a)).sum(axis=2) / facing
            depth = ((origins - a) * normal).sum(axis=2) / facing
            hit = (u >= 0) & (v >= 0) & (u + v <= 1) & (depth > near) & (np.linalg.norm(normal, axis=1) > 1e-7)
            if cut:
                hit &= (origins + depth[..., None] * ways + camera.position - cut.point) @ cut.normal < 0
        nearest.append(np.where(hit, depth, np.inf).min(axis=1))
    return np.array(nearest)


@pytest.mark.parametrize("seed", range(24))
def test_parts_and_depths_agree_with_brute_force_rays(seed):
    random = np.random.default_rng(seed)
    scene, far = meshes.random_scene(random), (5e6 if seed % 2 else 0) * np.array([1, -1, 0.5])
    moved = [replace(part, placement=meshes.placement(move=far) @ part.placement) for part in scene.parts]
    scene, inside, flat = replace(scene, parts=moved), seed % 3 == 1, seed % 3 == 2
    centre = meshes.placed_corners(scene, scene.parts[0]).mean(axis=(0, 1))
    position = centre + random.normal(size=3) * (0.7 if inside else 12)
    camera = Camera(position=tuple(position), target=tuple(centre), **({"height": 14} if flat else {"fov": 70}))
    cut = Cut(point=tuple(centre), normal=tuple(random.normal(size=3))) if seed % 4 == 3 else None
    setup = Drawn(scene, SIZE, camera=camera, section=cut).setup
    buffers = buffers_of(setup.staging.loads, setup.lens, setup.window)
    depths = brute_force(scene, camera, -np.inf if flat else setup.lens.near, cut)
    covered = buffers.parts != NOTHING
    assert covered.any()
    assert buffers.depths == approx(depths.min(axis=0), rel=1e-5, abs=1e-5)
    assert depths[buffers.parts[covered], covered] == approx(depths.min(axis=0)[covered], rel=1e-5, abs=1e-5)


@pytest.mark.parametrize("seed", range(12))
def test_leaving_out_the_backs_of_cad_solids_changes_no_depth(seed, tmp_path):
    random = np.random.default_rng(seed)
    tube = cad_builder.cut(cad_builder.cylinder(8, 6), cad_builder.cylinder(3, 6))
    cad_builder.write_step(path := tmp_path / "tube.step", tube)
    solid = read_model(Source(path.name, path))[1].meshes[0]
    inside_out, opened = (replace(solid, triangles=solid.triangles[:, ::-1]), floorless(solid))
    places = [meshes.placement((sign, 1, 1), (10 * x, 0, 0)) for x, sign in enumerate((1, -1, 1, 1))]
    scene = Scene([solid, inside_out, opened], [Part("", *each) for each in zip((0, 0, 1, 2), places, strict=True)])
    assert drawable_of(scene).sealed.tolist() == [True, False, False]
    target, within, flat = np.array([15, 0, 3]), seed % 3 == 1, seed % 3 == 2
    position = (2.7, 0.1 * seed - 0.5, 3) if within else target + 60 * unit(random.normal(size=3))
    camera = Camera(position=tuple(position), target=tuple(target), **({"height": 32} if flat else {"fov": 35}))
    cut = Cut(point=(0, 0.3, 3), normal=tuple(position - target)) if seed > 8 and not within else None
    setup = Drawn(scene, SIZE, camera=camera, section=cut).setup
    depths = brute_force(scene, camera, -np.inf if flat else setup.lens.near, cut).min(axis=0)
    assert np.isfinite(depths).any()
    assert buffers_of(setup.staging.loads, setup.lens, setup.window).depths == approx(depths, rel=1e-5, abs=1e-5)


def floorless(mesh):
    kept = mesh.vertices[mesh.triangles][:, :, 2].max(axis=1) > 1e-6
    return replace(mesh, triangles=mesh.triangles[kept], triangle_faces=mesh.triangle_faces[kept])


def test_a_closed_surface_of_many_pieces_has_no_gap_and_shows_no_back():
    sphere = meshes.sphere(6)
    buffers = Drawn(meshes.alone(sphere, meshes.placement((-1, 1, 1))), (400, 300), heading="top").buffers
    y, x = np.indices((300, 400)).reshape(2, -1)
    inside = np.flatnonzero(np.hypot(x - 199.5, y - 149.5) < 0.999 * buffers.lens.scale)
    assert (buffers.parts[inside] == 0).all()
    assert not buffers.backs(np.arange(400 * 300)).any()
    centres = sphere.vertices[sphere.triangles[buffers.faces[inside]]].mean(axis=1) * (-1, 1, 1)
    assert np.abs(centres - buffers.points(inside)).max() < 0.02


def test_an_inside_out_surface_shows_its_backs():
    box = meshes.box()
    buffers = Drawn(meshes.alone(replace(box, triangles=box.triangles[:, ::-1]))).buffers
    assert np.array_equal(buffers.backs(np.arange(200 * 150)), buffers.parts == 0)


def test_two_huge_triangles_that_reach_behind_the_eye_fill_the_ground():
    corners = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]) * 1e4
    ground = meshes.alone(Mesh(corners, np.array([[0, 1, 2], [0, 2, 3]], np.int32)))
    parts = Drawn(ground, camera=Camera(position=(0, 0, 1), target=(0, 5, 1))).buffers.parts.reshape(150, 200)
    assert (parts[:75] == NOTHING).all()
    assert (parts[75:] == 0).all()


def test_each_of_many_instances_is_in_its_place():
    cells = [(x, y, 0) for y in range(50) for x in range(50)]
    parts = [Part("", index % 2, meshes.placement(0.4, cell)) for index, cell in enumerate(cells)]
    buffers = Drawn(Scene([meshes.box(), meshes.cylinder()], parts), (400, 400), heading="top").buffers
    x, y = np.rint(buffers.lens.project(cells)[:2]).astype(int)
    assert buffers.parts[y * 400 + x].tolist() == list(range(2500))

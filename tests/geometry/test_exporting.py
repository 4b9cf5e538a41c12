import io

import numpy as np
import pytest
import trimesh
from PIL import Image as Pillow
from pytest import approx

from meshcue.contract.files.materials import Material, Texture
from models3d.geometry.exporting import glb, stl, threemf
from models3d.geometry.exporting.items import items_of
from models3d.geometry.importing import read_model
from models3d.geometry.mass import mass_of
from models3d.geometry.negatives import with_negatives_cut
from models3d.geometry.scene import Group, Image, Mesh, Part, Scene
from models3d.geometry.source import Source
from models3d.geometry.summary import summarise
from tests.geometry.meshes import box, placement, unwelded

WRITERS = {"3mf": threemf.write, "stl": stl.write, "glb": glb.write}
NAME = 'lid <"&"> 蓋'


def round_trip(scene, format, folder):
    path = folder / f"model.{format}"
    with path.open("wb") as file:
        WRITERS[format](list(items_of(scene, range(len(scene.parts)), np.eye(4), "unnamed")), file)
    return read_model(Source(path.name, path))[1], path


@pytest.mark.parametrize("format", WRITERS)
def test_mirrored_and_sheared_parts_stay_closed_and_face_out(format, tmp_path):
    sheared = placement(move=(0, 40, 0))
    sheared[:3, :3] = [[-1, 0.5, 0], [0, 2, 0], [0, 0, 1]]
    turned = placement(move=(20, 0, 0), turn=(0.3, 0.5, 0.7))
    matrices = [
        np.eye(4),
        turned,
        np.diag([1, -3, 1, 1]) @ placement(move=(0, 9, 0)),
        np.diag([-2, 2, 2, 1]) @ turned,
        sheared,
    ]
    mesh = unwelded(box((1, 2, 3)))
    ours, path = round_trip(Scene([mesh], [Part(NAME, 0, matrix) for matrix in matrices]), format, tmp_path)
    theirs = trimesh.load_scene(path, process=format != "3mf").to_mesh()
    corners = np.concatenate([trimesh.transform_points(mesh.vertices, matrix) for matrix in matrices])
    assert theirs.volume == approx(6 * (1 + 1 + 3 + 8 + 2), rel=1e-5)
    assert theirs.bounds == approx(np.array([corners.min(axis=0), corners.max(axis=0)]), abs=1e-5)
    assert format == "glb" or theirs.is_watertight
    assert format == "stl" or ([part.name for part in ours.parts], len(ours.meshes)) == ([NAME] * 5, 4)


@pytest.mark.parametrize("format", ["3mf", "glb"])
def test_colours_of_parts_triangles_and_vertices_come_back(format, tmp_path):
    painted = np.repeat(np.array([[255, 0, 0, 255], [10, 20, 200, 255]], np.uint8), 6, axis=0)
    shaded = np.column_stack([np.arange(24).reshape(8, 3) * 10, np.full(8, 255)]).astype(np.uint8)
    meshes = [box(), box(triangle_colors=painted), box(vertex_colors=shaded)]
    parts = [Part("plain", 0, material=0), Part("painted", 1), Part("shaded", 2)]
    scene, _ = round_trip(Scene(meshes, parts, materials=[Material(color=(0.2, 0.4, 0.6, 1))]), format, tmp_path)
    assert scene.materials[scene.parts[0].material].color == approx((0.2, 0.4, 0.6, 1), abs=1e-6)
    for part, expected in zip(
        scene.parts[1:], [painted.repeat(3, axis=0), shaded[box().triangles.ravel()]], strict=True
    ):
        mesh = scene.meshes[part.mesh]
        own = mesh.vertex_colors
        found = mesh.triangle_colors.repeat(3, axis=0) if own is None else own[mesh.triangles.ravel()]
        assert found.tolist() == expected.tolist()


@pytest.mark.parametrize("encoding", ["png", "webp"])
def test_a_glb_keeps_textures_and_far_coordinates(encoding, tmp_path):
    output = io.BytesIO()
    Pillow.new("RGB", (3, 2), "teal").save(output, encoding)
    image = Image(output.getvalue(), f"image/{encoding}", 3, 2)
    texture = Texture(image=0, wrap=("clamp", "mirror"), nearest=True, offset=(0.5, 0), rotation=1)
    material = Material(name="wood", color_texture=texture, normal_texture=Texture(image=0), normal_scale=2, unlit=True)
    mesh = box((0.01, 0.01, 0.01), uvs=np.linspace(0, 1, 16, dtype=np.float32).reshape(8, 2))
    far = Mesh(mesh.vertices.astype(np.float64) + 1e6, mesh.triangles, uvs=mesh.uvs)
    scene, _ = round_trip(
        Scene([far], [Part("a", 0, material=0)], materials=[material], images=[image]), "glb", tmp_path
    )
    assert (scene.materials, scene.images, scene.meshes[0].uvs.tolist()) == ([material], [image], mesh.uvs.tolist())
    assert scene.meshes[0].vertices + scene.parts[0].placement[:3, 3] == approx(far.vertices, abs=1e-8, rel=0)


@pytest.mark.parametrize("encoding", ["png", "jpeg", "webp"])
@pytest.mark.parametrize("mirror", [1, -1])
def test_a_3mf_keeps_colour_textures_with_their_tint_and_transform(encoding, mirror, tmp_path):
    output = io.BytesIO()
    Pillow.new("RGB", (8, 8), (200, 100, 40)).save(output, encoding, quality=100)
    texture = Texture(image=0, wrap=("clamp", "mirror"), offset=(0.5, 0), scale=(2, 1))
    materials = [Material(color=(0.5, 1, 1, 1), color_texture=texture), Material(color=(0, 0, 1, 1))]
    uvs = (box().vertices[:, :2] / 4 + 0.3).astype(np.float32)
    mesh = box(uvs=uvs, triangle_materials=np.repeat(np.array([0, 1], np.int32), [8, 4]))
    images = [Image(output.getvalue(), f"image/{encoding}", 8, 8)]
    parts = [Part("a", 0, placement((1, 1, mirror)))]
    scene, path = round_trip(Scene([mesh], parts, materials=materials, images=images), "3mf", tmp_path)
    [found], [image] = scene.meshes, scene.images
    assert Pillow.open(io.BytesIO(image.data)).getpixel((4, 4)) == approx((100, 100, 40), abs=3)
    assert scene.materials[found.triangle_materials[0]].color_texture.wrap == ("clamp", "mirror")
    corners = found.triangles[:8].ravel()
    placed = trimesh.transform_points(found.vertices, scene.parts[0].placement)
    assert found.uvs[corners] == approx((placed[corners, :2] / 4 + 0.3) * (2, 1) + (0.5, 0), abs=1e-6)
    assert found.triangle_colors[8:].tolist() == [[0, 0, 255, 255]] * 4
    assert trimesh.load_scene(path, process=False).to_mesh().is_watertight


def test_a_negative_part_is_cut_from_its_own_object_only_and_paint_stays():
    painted = box((10, 10, 10), triangle_colors=np.tile(np.array([255, 0, 0, 255], np.uint8), (12, 1)))
    parts = [
        Part("cut", 0, placement((-2, 1, 1)), group=0),
        Part("drill", 1, placement(move=(1, 1, 0), turn=(0, 0, 30)), group=0, role="negative"),
        Part("whole", 0, group=1),
    ]
    scene = with_negatives_cut(Scene([painted, box((2, 3, 20))], parts, [Group("a"), Group("b")]), [0, 2])
    assert [mass_of(scene, part).volume for part in (0, 2)] == approx([2000 - 60, 1000])
    assert (scene.meshes[scene.parts[0].mesh].triangle_colors == (255, 0, 0, 255)).all()


@pytest.mark.parametrize(("format", "alone"), [("glb", ("frame", "cover")), ("3mf", ("frame",))])
def test_the_assembly_tree_comes_back(format, alone, tmp_path):
    groups = [Group("frame"), Group(NAME, 0), Group("unused", 0), Group("cover", 0), Group("frame")]
    holders = {"pin": 1, "leaf": 1, "lid": 3, "loose": None, "left": 4, "right": 4}
    parts = [
        Part(name, 0, placement(move=(9 * number, 0, 0), turn=(0, 0, number)), group)
        for number, (name, group) in enumerate(holders.items())
    ]
    written = summarise(scene := Scene([box((1, 2, 3))], parts, groups))
    read, path = round_trip(scene, format, tmp_path)
    found = summarise(read).parts
    assert [part.name for part in found] == list(holders)
    assert [part.path for part in found] == [("frame", NAME)] * 2 + [alone, (), ("frame",), ("frame",)]
    assert read.parts[2].group != read.parts[4].group
    assert np.array([part.bounds for part in found]) == approx(np.array([part.bounds for part in written.parts]))
    assert trimesh.load_scene(path).to_mesh().bounds == approx(np.array(written.bounds))


def test_translucent_paint_stays_translucent_in_a_glb(tmp_path):
    glass = box(triangle_colors=np.tile(np.array([0, 0, 255, 90], np.uint8), (12, 1)))
    scene, _ = round_trip(Scene([glass], [Part("pane", 0)]), "glb", tmp_path)
    assert (scene.materials[0].alpha_mode, scene.meshes[0].vertex_colors[0, 3]) == ("blend", 90)

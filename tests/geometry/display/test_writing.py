import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image as Pillow

from meshcue.contract.files.materials import Material
from models3d.geometry.images import read_image
from models3d.geometry.scene import Group, Part, Scene
from tests.geometry.display.reading import displayed
from tests.geometry.meshes import alone, box, random_scene

MATERIALS = [Material(color=(1, 0, 0, 1), metallic=1), Material(color=(0, 0, 1, 1))]


def decorated(mesh, random):
    colors = random.integers(256, size=(len(mesh.triangles), 4), dtype=np.uint8)
    colors[:, 3] = random.choice([0, 128, 255], len(colors))
    attributes = {
        "uvs": random.random((len(mesh.vertices), 2), np.float32),
        "normals": np.tile(np.float32([0, 0.6, -0.8]), (len(mesh.vertices), 1)),
        "triangle_materials": random.integers(-1, 2, len(colors), dtype=np.int32),
        "triangle_faces": random.integers(3, size=len(colors), dtype=np.int32),
        "triangle_colors": colors,
    }
    return replace(mesh, **{name: value for name, value in attributes.items() if random.integers(2)})


@pytest.mark.parametrize("seed", range(25))
def test_both_copies_draw_every_triangle_once_with_its_corners_in_order(seed):
    random = np.random.default_rng(seed)
    scene = random_scene(random)
    scene = replace(scene, meshes=[decorated(mesh, random) for mesh in scene.meshes], materials=MATERIALS)
    first, finished = displayed(scene, finished=False), displayed(scene)
    assert (first.manifest.finished, finished.manifest.finished) == (False, True)
    assert first.manifest.materials == finished.manifest.materials
    assert np.array_equal(first.placements, [part.placement for part in scene.parts])
    for mesh, quick, full in zip(scene.meshes, first.meshes, finished.meshes, strict=True):
        assert sorted(np.concatenate([piece.ids for piece in quick.pieces])) == list(range(len(mesh.triangles)))
        for one, other in zip(quick.pieces, full.pieces, strict=True):
            assert (one.material, one.ids.tolist()) == (other.material, other.ids.tolist())
            assert (one.normals is None) == (mesh.normals is None)
            assert np.allclose(np.linalg.norm(other.normals, axis=1), 1, atol=1e-4)
            for piece in (one, other):
                corners = mesh.triangles[piece.ids]
                assert np.allclose(piece.positions[piece.triangles], mesh.vertices[corners], atol=1e-6)
                assert mesh.uvs is None or np.array_equal(piece.uvs[piece.triangles], mesh.uvs[corners])
                assert mesh.normals is None or np.allclose(piece.normals, (0, 0.6, -0.8), atol=1e-4)


def test_far_vertices_keep_their_precision():
    cube = box((0.002, 0.002, 0.002))
    far = replace(cube, vertices=np.vstack([cube.vertices + 5e6, [0, 0, 0]]))
    piece = displayed(alone(far), finished=False).meshes[0].pieces[0]
    assert np.allclose(piece.positions[piece.triangles], far.vertices[far.triangles], rtol=0, atol=1e-9)


def test_coloured_triangles_get_a_material_that_does_not_tint_them():
    colors = np.zeros((12, 4), np.uint8)
    colors[[1, 2, 7]] = (9, 200, 9, 255), (1, 2, 3, 255), (4, 5, 6, 99)
    display = displayed(
        alone(box(triangle_colors=colors, triangle_materials=np.zeros(12, np.int32)), materials=MATERIALS)
    )
    plain, opaque, translucent = display.meshes[0].pieces
    assert (plain.material, plain.colors) == (0, None)
    for piece, mode in ((opaque, "opaque"), (translucent, "blend")):
        assert (piece.colors[piece.triangles] == colors[piece.ids, None]).all()
        assert display.manifest.materials[piece.material] == Material(metallic=1, alpha_mode=mode)


def test_parts_groups_and_pictures_reach_the_page():
    picture = io.BytesIO()
    Pillow.new("RGB", (3, 3)).save(picture, "PNG")
    parts = [Part("平", 0, group=1, material=1, role="negative", plate=2)]
    display = displayed(Scene([box()], parts, [Group("a"), Group("b", 0)], MATERIALS, [read_image(picture.getvalue())]))
    part = {"name": "平", "mesh": 0, "group": 1, "material": 1, "role": "negative", "plate": 2}
    assert [entry.wire() for entry in display.manifest.parts] == [part]
    assert [(group.name, group.parent) for group in display.manifest.groups] == [("a", None), ("b", 0)]
    assert display.images == [picture.getvalue()]

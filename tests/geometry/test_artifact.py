import io
import json
import zipfile
from dataclasses import fields, replace

import numpy as np
import pytest

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.files.materials import Material, Texture
from meshcue.contract.notices import Notice
from models3d.geometry.artifact import read_artifact, write_artifact
from models3d.geometry.scene import Group, Image, Part, Scene
from tests.geometry.meshes import alone, box, random_mesh, random_placement


def stored(scene):
    file = io.BytesIO()
    write_artifact(scene, file)
    return io.BytesIO(file.getvalue())


def with_some_attributes(mesh, random):
    vertices, triangles = len(mesh.vertices), len(mesh.triangles)
    attributes = {
        "normals": random.random((vertices, 3), np.float32),
        "uvs": random.random((vertices, 2), np.float32),
        "second_uvs": random.random((vertices, 2), np.float32),
        "vertex_colors": random.integers(256, size=(vertices, 4), dtype=np.uint8),
        "triangle_colors": random.integers(256, size=(triangles, 4), dtype=np.uint8),
        "triangle_materials": random.integers(-1, 1, size=triangles, dtype=np.int32),
        "triangle_faces": random.integers(9, size=triangles, dtype=np.int32),
        "brep": random.bytes(int(random.integers(3))),
    }
    assert len(attributes) + 2 == len(fields(mesh))
    return replace(mesh, **{name: value for name, value in attributes.items() if random.integers(2)})


@pytest.mark.parametrize("seed", range(10))
def test_scene_comes_back_bit_for_bit(seed):
    random = np.random.default_rng(seed)
    meshes = [with_some_attributes(random_mesh(random), random) for _ in range(1 + seed)]
    scene = Scene(
        meshes,
        [Part("蓋 <b>", index, random_placement(random), 1, 0, "negative", 2) for index in range(len(meshes))],
        [Group("case"), Group("", 0)],
        [Material(name="wood", color=(0.1, 0.2, 1 / 3, 1), color_texture=Texture(image=1, wrap=("clamp", "mirror")))],
        [Image(b"one", "image/png", 1, 2, "maps/oak.png"), Image(b"\0two\0", "image/webp", 3, 4)],
        [Notice(code="SOMETHING", message="Here.", point=(0.1, 2, 3))],
    )
    back = read_artifact(stored(scene))
    for one, other in zip([*scene.meshes, *scene.parts], [*back.meshes, *back.parts], strict=True):
        for field in fields(one):
            np.testing.assert_array_equal(getattr(other, field.name), getattr(one, field.name), strict=True)
    for name in ("groups", "materials", "images", "notices"):
        assert getattr(back, name) == getattr(scene, name)


def test_equal_scenes_give_equal_uncompressed_bytes():
    file = stored(alone(box()))
    assert file.getvalue() == stored(alone(box())).getvalue()
    assert {member.compress_type for member in zipfile.ZipFile(file).infolist()} == {zipfile.ZIP_STORED}


def spelled_out(version):
    manifest = {"version": version, "meshes": 1, "parts": [["lid", 0, None, None, "model", None]]}
    manifest |= {"groups": [], "materials": [], "images": [], "notices": []}
    arrays = {
        "manifest": np.frombuffer(json.dumps(manifest).encode(), np.uint8),
        "placements": np.eye(4)[None],
        "vertices32": np.eye(3, dtype="<f4"),
        "vertices32.rows": [3],
        "triangles": np.array([[2, 0, 1]], "<i4"),
        "triangles.rows": [1],
    }
    file = io.BytesIO()
    np.savez(file, **arrays)
    return io.BytesIO(file.getvalue())


def test_version_1_stays_readable():
    scene = read_artifact(spelled_out(1))
    assert (scene.parts[0].name, scene.meshes[0].triangles.tolist()) == ("lid", [[2, 0, 1]])


def test_artifact_of_a_newer_release_is_refused():
    with pytest.raises(MeshCueError, match="newer release") as refusal:
        read_artifact(spelled_out(99))
    assert refusal.value.code == Code.DATA_FOLDER

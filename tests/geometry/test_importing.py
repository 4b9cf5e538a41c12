import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import trimesh

from meshcue.contract.errors import Code, MeshCueError
from models3d.geometry.importing import checked
from models3d.geometry.scene import Group, Mesh, Part, Scene
from tests.geometry.meshes import alone, box, placement, sphere

NOTHING = Mesh(np.empty((0, 3)), np.empty((0, 3), np.int32))


def spoiled(field, value, dtype=None):
    values = getattr(box(), field).astype(dtype or getattr(box(), field).dtype)
    values[3, 1] = value
    return alone(replace(box(), **{field: values}))


def test_mesh_file_is_read_without_loading_the_cad_kernel(tmp_path):
    (tmp_path / "hash").write_bytes(trimesh.creation.box().export(file_type="stl"))
    script = (
        "import sys, pathlib; from models3d.geometry.importing import read_model, Source;"
        "found, scene = read_model(Source('box.stl', pathlib.Path(sys.argv[1])));"
        "print(found.name, len(scene.meshes[0].triangles), 'OCP' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", script, tmp_path / "hash"], text=True)
    assert output.split() == ["stl", "12", "False"]


def test_empty_and_unplaced_meshes_are_dropped():
    kept = box()
    scene = checked(Scene([NOTHING, sphere(), kept], [Part("empty", 0), Part("a\0b\ud800", 2)]))
    assert scene.meshes == [kept]
    assert [(part.name, part.mesh) for part in scene.parts] == [("ab", 0)]


def test_a_part_with_a_scale_of_zero_is_left_out_but_a_flattened_or_tiny_one_stays():
    scales = {"hidden": 0, "flat": (1, 1, 0), "tiny": 1e-9}
    scene = checked(Scene([box()], [Part(name, 0, placement(scale)) for name, scale in scales.items()]))
    assert [part.name for part in scene.parts] == ["flat", "tiny"]
    assert [notice.code for notice in scene.notices] == ["ZERO_SCALE"]


@pytest.mark.parametrize(
    ("scene", "code", "cause"),
    [
        (alone(NOTHING), Code.MODEL_EMPTY, "no triangles"),
        (Scene([box()], [Part("", 0, role="modifier")]), Code.MODEL_EMPTY, "only modifiers"),
        (alone(box(), placement(scale=0)), Code.MODEL_EMPTY, "scale of zero"),
        (alone(box(), placement((0, 2, 0), turn=(10, 20, 30))), Code.MODEL_EMPTY, "scale of zero"),
        (alone(Mesh(np.ones((8, 3)), box().triangles)), Code.MODEL_EMPTY, "has any area"),
        (spoiled("vertices", np.nan), Code.MODEL_FORMAT, "NaN"),
        (spoiled("vertices", -np.inf, "f4"), Code.MODEL_FORMAT, "infinite"),
        (spoiled("vertices", 1e200), Code.MODEL_FORMAT, "beyond"),
        (spoiled("triangles", 8), Code.MODEL_FORMAT, "out of range"),
        (spoiled("triangles", -1), Code.MODEL_FORMAT, "out of range"),
        (alone(box(), placement(move=(0, np.nan, 0))), Code.MODEL_FORMAT, "placement"),
        (Scene([box()], [Part("", 0)] * 50_001), Code.MODEL_LIMIT, "parts"),
        (Scene([sphere()], [Part("", 0)] * 40_000), Code.MODEL_LIMIT, "draws 51,200,000"),
        (alone(box(), groups=[Group(""), *(Group("", above) for above in range(64))]), Code.MODEL_LIMIT, "nested"),
    ],
)
def test_bad_scene_is_refused_by_its_cause(scene, code, cause):
    with pytest.raises(MeshCueError, match=cause) as refusal:
        checked(scene)
    assert refusal.value.code == code

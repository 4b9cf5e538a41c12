import copy
import json
import random
from collections import Counter

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from meshcue.contract.errors import MeshCueError
from tests.geometry.formats.gltf import samples
from tests.geometry.formats.gltf.samples import TRIANGLE, drawn
from tests.gltf_builder import BOX_CORNERS, BOX_TRIANGLES, GltfBuilder, pack_glb

VALUES = [None, True, -1, 0, 1, 2, 3, 7, 5121, 5126, 2**31, 2**47, 10**400, 0.5, 1e308, float("nan")]
VALUES += ["", "x", "VEC4", "data:", "a\0%ff\ud800", [], [0], [[]], [1e308] * 3, {}, {"index": 0}]


def random_mesh(builder, generator):
    primitives, corners = [], []
    for _ in range(generator.integers(1, 4)):
        vertices = generator.normal(size=(generator.integers(3, 200), 3)).astype(np.float32)
        triangles = generator.integers(len(vertices), size=(generator.integers(1, 40), 3))
        indices = builder.accessor(triangles.ravel(), generator.choice(["uint8", "uint16", "uint32"]))
        primitives.append(builder.primitive(vertices, indices=indices))
        corners.append(vertices[triangles])
    return builder.mesh(*primitives), np.concatenate(corners)


def random_node(builder, generator, meshes, depth):
    """Its index, and the triangles that it draws in its parent's frame."""
    mesh, corners = meshes[generator.integers(len(meshes))]
    children = [random_node(builder, generator, meshes, depth - 1) for _ in range(generator.integers(depth + 1))]
    rotation = Rotation.from_quat(generator.normal(size=4))
    scale, translation = generator.normal(size=(2, 3))
    transform = {"rotation": rotation.as_quat().tolist(), "scale": scale.tolist(), "translation": translation.tolist()}
    if generator.random() < 0.5:
        columns = np.vstack([rotation.apply(np.diag(scale)), translation])
        transform = {"matrix": np.column_stack([columns, [0, 0, 0, 1]]).ravel().tolist()}
    node = builder.node(mesh=mesh, children=[child for child, _ in children], **transform)
    points = np.concatenate([corners, *(below for _, below in children)]).reshape(-1, 3)
    return node, (rotation.apply(points * scale) + translation).reshape(-1, 3, 3)


@pytest.mark.parametrize("seed", range(20))
def test_random_scenes_round_trip(builder, load, seed):
    generator = np.random.default_rng(seed)
    _, expected = random_node(builder, generator, [random_mesh(builder, generator) for _ in range(3)], 3)
    for scene in (load(builder), load(builder.gltf()), load(builder.gltf("a.bin"), {"a.bin": builder.binary})):
        assert drawn(scene).ravel() == pytest.approx(expected.ravel(), abs=1e-9)


def every_feature():
    builder = GltfBuilder()
    info = {"index": builder.texture(samples.picture(), sampler=builder.add("samplers", wrapS=33071)), "texCoord": 0}
    glossy = {"diffuseFactor": [1, 1, 1, 1], "specularFactor": [0.5, 0.5, 0.5], "glossinessFactor": 1}
    builder.material(normalTexture=info, extensions={"KHR_materials_pbrSpecularGlossiness": glossy})
    places = {"bufferView": builder.view(b"\1"), "componentType": 5121}
    sparse = {"count": 1, "indices": places, "values": {"bufferView": builder.view(bytes(12))}}
    attributes = {
        "NORMAL": builder.accessor(BOX_CORNERS, sparse=sparse),
        "TEXCOORD_0": builder.accessor(np.ones((8, 2)), "uint16", normalized=True),
        "COLOR_0": builder.accessor(np.ones((8, 4))),
        "JOINTS_0": builder.accessor(np.ones((8, 4)), "uint8"),
        "WEIGHTS_0": builder.accessor(np.ones((8, 4))),
    }
    body = builder.primitive(BOX_CORNERS, BOX_TRIANGLES, attributes, material=0, mode=4, targets=[{"POSITION": 0}])
    packed = builder.accessor(TRIANGLE, bufferView=samples.meshopt_view(builder, TRIANGLE.astype("<f4"), "ATTRIBUTES"))
    builder.add("skins", joints=[1, 2], inverseBindMatrices=builder.accessor([np.eye(4)] * 2))
    builder.node("body", mesh=builder.mesh(body, weights=[0.5]), skin=0)
    builder.node(
        mesh=builder.mesh(samples.draco_box(builder), builder.primitive(packed, mode=5)),
        rotation=samples.QUARTER_TURN,
        extensions={"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": builder.accessor(TRIANGLE)}}},
    )
    builder.node(children=[0, 1], matrix=np.diag([2, 2, 2, 1]).ravel().tolist())
    return builder


def slots(tree):
    for key in list(tree) if isinstance(tree, dict) else range(len(tree)):
        yield tree, key
        if isinstance(tree[key], dict | list):
            yield from slots(tree[key])


def with_changed_values(document, generator):
    document = copy.deepcopy(document)
    for holder, key in generator.sample(list(slots(document)), generator.choice([1, 1, 2])):
        holder[key] = generator.choice(VALUES)
    return document


def with_changed_bytes(data, generator):
    data = bytearray(data)
    for _ in range(generator.randint(1, 4)):
        data[generator.randrange(len(data))] = generator.randrange(256)
    return bytes(data)


def mutants(kind, seed, count):
    generator, builder = random.Random(seed), every_feature()
    document, binary = builder.finished(), bytes(builder.binary)
    old = samples.version1_document(samples.data_uri(samples.VERSION1_BUFFER))
    mutate = {
        "values": lambda: pack_glb(with_changed_values(document, generator), binary),
        "version 1": lambda: json.dumps(with_changed_values(old, generator)).encode(),
        "file": lambda: with_changed_bytes(builder.glb(), generator),
        "binary": lambda: pack_glb(document, with_changed_bytes(binary, generator)),
    }[kind]
    return (mutate() for _ in range(count))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", ["values", "version 1", "file", "binary"])
def test_mutated_files_give_a_scene_or_a_named_error(load, kind):
    outcomes = Counter()
    for data in mutants(kind, seed=0, count=300):
        try:
            assert np.isfinite(drawn(load(data))).all()
            outcomes["scene"] += 1
        except MeshCueError as error:
            outcomes[error.code.partition("_")[0]] += 1
    assert set(outcomes) - {"TEXTURE"} == {"scene", "MODEL"}

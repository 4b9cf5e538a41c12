import numpy as np
import pytest

from meshcue.contract.errors import Code
from models3d.geometry.scene import Group
from tests.geometry.formats.gltf.samples import BOX, QUARTER_TURN, TRIANGLE, drawn


def instanced(**attributes):
    return {"EXT_mesh_gpu_instancing": {"attributes": attributes}}


def test_ancestors_become_groups_and_a_mirrored_mesh_is_stored_once(builder, load):
    mesh = builder.mesh(builder.primitive(TRIANGLE), name="plate")
    pair = builder.node("pair", children=[builder.node(mesh=mesh), builder.node("left", mesh=mesh, scale=[-1, 1, 1])])
    builder.node("base", mesh=mesh, children=[builder.node("camera"), pair], translation=[0, 0, 5])
    scene = load(builder)
    assert len(scene.meshes) == 1
    assert scene.groups == [Group("base"), Group("pair", 0)]
    assert [(part.name, part.group) for part in scene.parts] == [("base", 0), ("plate", 1), ("left", 1)]
    assert drawn(scene)[2].tolist() == [[0, 0, 5], [-1, 0, 5], [0, 1, 5]]


@pytest.mark.parametrize(
    ("change", "names", "notices"),
    [
        ({"scenes": [{"nodes": [0]}, {"nodes": [2]}], "scene": 1}, ["c"], ["OTHER_SCENES"]),
        ({"scenes": [{}, {"nodes": [1, 2]}]}, ["b", "a", "c"], []),
        ({"scenes": [{"nodes": [0, 1, 1]}]}, ["b", "a"], []),
        ({"scenes": []}, ["b", "a", "c"], []),
        ({"scenes": [], "nodes": []}, [""], []),
    ],
)
def test_the_scene_that_is_shown(builder, load, change, names, notices):
    mesh = builder.box()
    builder.node("b", mesh=mesh, children=[builder.node("a", mesh=mesh)])
    builder.node("c", mesh=mesh)
    builder.document |= change
    scene = load(builder)
    assert [part.name for part in scene.parts] == names
    assert [notice.code for notice in scene.notices] == notices


def test_a_hidden_node_hides_its_children(builder, load):
    builder.node("shown", mesh=builder.box())
    builder.node(children=[builder.node(mesh=0)], extensions={"KHR_node_visibility": {"visible": False}})
    assert [part.name for part in load(builder).parts] == ["shown"]


def test_instances_are_placed_inside_their_node(builder, load):
    extensions = instanced(
        TRANSLATION=builder.accessor([[0, 0, 0], [3, 0, 0]]),
        ROTATION=builder.accessor([[0, 0, 0, 127], [0, 0, 90, 90]], "int8", normalized=True),
    )
    builder.node(mesh=builder.mesh(builder.primitive(TRIANGLE)), scale=[2, 1, 1], extensions=extensions)
    assert drawn(load(builder)) == pytest.approx(np.array([TRIANGLE * [2, 1, 1], [[6, 0, 0], [6, 1, 0], [4, 0, 0]]]))


def test_a_cycle_is_refused(builder, refused):
    builder.node(mesh=builder.box(), children=[1])
    builder.node(children=[0])
    refused(builder, "cycle")


def test_exponential_sharing_is_refused_unless_it_draws_nothing(builder, load, refused):
    builder.node(mesh=builder.box())
    leaf = node = builder.node()
    for _ in range(60):
        node = builder.node(children=[node, node])
    assert drawn(load(builder)) == pytest.approx(BOX)
    builder.document["nodes"][leaf]["mesh"] = 0
    refused(builder, "parts; the limit is 50,000", Code.MODEL_LIMIT)


def test_too_many_instances_are_refused(builder, refused):
    builder.node(mesh=builder.box(), extensions=instanced(SCALE=builder.accessor(np.ones((50_001, 3)))))
    refused(builder, "50,001 parts", Code.MODEL_LIMIT)


def test_nesting_is_limited_for_parts_but_not_for_bones(builder, load, refused):
    part, bone = builder.node(mesh=builder.box()), builder.node()
    for _ in range(2_000):
        bone = builder.node(children=[bone])
    for _ in range(64):
        part = builder.node(children=[part])
    assert len(load(builder).groups) == 64
    builder.node(children=[part])
    refused(builder, "64 deep", Code.MODEL_LIMIT)


def skinned(builder, joints, **skin):
    attributes = {
        "NORMAL": builder.accessor([[1, 0, 0]] * 3),
        "JOINTS_0": builder.accessor([[0, 1, 9, 9]] * 3, "uint8"),
        "WEIGHTS_0": builder.accessor([[1, 0, 0, 0], [0, 1, 0, 0], [0.5, 0.5, 0, 0]]),
    }
    mesh = builder.mesh(builder.primitive(TRIANGLE, attributes=attributes))
    builder.node(mesh=mesh, skin=builder.add("skins", joints=joints, **skin), translation=[100, 0, 0])


def test_a_skinned_mesh_follows_its_joints_and_ignores_its_own_transform(builder, load):
    elbow = builder.node(rotation=QUARTER_TURN)
    skinned(builder, [builder.node(children=[elbow], translation=[0, 0, 2]), elbow])
    scene = load(builder)
    assert drawn(scene)[0] == pytest.approx(np.array([[0, 0, 2], [0, 1, 2], [-0.5, 0.5, 2]]))
    assert scene.meshes[0].normals[1] == pytest.approx([0, 1, 0])


def test_the_bind_pose_keeps_the_vertices_exactly(builder, load):
    inverse = np.eye(4)
    inverse[:3, 3] = (0, 0, -0.1)
    joints = [builder.node(translation=[0, 0, 0.1]), builder.node()]
    skinned(builder, joints, inverseBindMatrices=builder.accessor([inverse.T, np.eye(4)]))
    scene = load(builder)
    assert np.array_equal(scene.meshes[0].vertices, TRIANGLE)
    assert drawn(scene)[0] == pytest.approx(TRIANGLE, abs=1e-7)


def test_morphs_take_the_default_weights_of_their_node_or_mesh(builder, load):
    primitive = builder.primitive(TRIANGLE, targets=[{"POSITION": builder.accessor(TRIANGLE)}])
    builder.node(mesh=builder.mesh(primitive))
    builder.node(mesh=builder.mesh(primitive, weights=[0.5]))
    builder.node(mesh=1, weights=[1])
    assert drawn(load(builder)) == pytest.approx(np.array([TRIANGLE, 1.5 * TRIANGLE, 2 * TRIANGLE]))

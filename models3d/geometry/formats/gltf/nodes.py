"""The node graph: its order, its transforms and the nodes that a scene draws."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from models3d.geometry.formats.gltf.accessors import Accessors
from models3d.geometry.formats.gltf.pose import Matrices
from models3d.geometry.formats.gltf.schema import Document, Node, lookup
from models3d.geometry.refusals import malformed


def parents_first(nodes: Sequence[Node]) -> list[int]:
    waiting = [0] * len(nodes)
    for node in nodes:
        for child in node.children:
            waiting[child] = lookup(waiting, child, "node") + 1
    order = [index for index, parents in enumerate(waiting) if not parents]
    for index in order:
        for child in nodes[index].children:
            waiting[child] -= 1
            if not waiting[child]:
                order.append(child)
    if len(order) < len(nodes):
        raise malformed("Its nodes form a cycle: a node is its own ancestor.")
    return order


def scene_roots(document: Document, nodes: Sequence[Node], order: list[int]) -> list[int]:
    """The default scene, else the first with nodes, else every node."""
    if document.scenes and document.scene is not None:
        listed: Sequence[int] = lookup(document.scenes, document.scene, "scene").nodes
    else:
        listed = next((scene.nodes for scene in document.scenes if scene.nodes), range(len(nodes)))
    # Some exporters list a child beside its ancestor, and do not mean a second copy of it.
    below = descendants(nodes, order, listed)
    return [index for index in dict.fromkeys(listed) if index not in below]


def descendants(nodes: Sequence[Node], order: list[int], roots: Sequence[int]) -> set[int]:
    found = {child for root in set(roots) for child in lookup(nodes, root, "node").children}
    for index in order:
        if index in found:
            found.update(nodes[index].children)
    return found


def local_matrices(nodes: Sequence[Node]) -> Matrices:
    matrices = _composed(
        [node.translation for node in nodes], [node.rotation for node in nodes], [node.scale for node in nodes]
    )
    # An identity matrix beside a translation is an exporter's default, and the translation is what it means.
    identity = tuple(np.eye(4).ravel().tolist())
    given = [index for index, node in enumerate(nodes) if node.matrix not in (None, identity)]
    by_columns = np.array([nodes[index].matrix for index in given]).reshape(-1, 4, 4)
    matrices[given, :3] = by_columns.transpose(0, 2, 1)[:, :3]
    return matrices


def world_matrices(nodes: Sequence[Node], order: list[int], local: Matrices) -> Matrices:
    world = local.copy()
    for index in order:
        if children := list(nodes[index].children):
            world[children] = world[index] @ local[children]
    return world


def instance_count(node: Node, accessors: Accessors) -> int:
    return accessors.count(next(iter(node.instances.values()))) if node.instances else 1


def instance_matrices(node: Node, accessors: Accessors) -> Matrices:
    count, attributes = instance_count(node, accessors), node.instances or {}

    def read(name: str, default: tuple[float, ...]) -> ArrayLike:
        if name not in attributes:
            return np.tile(default, (count, 1))
        return accessors.floats(attributes[name], f"instance {name}", len(default), count)

    return _composed(read("TRANSLATION", (0, 0, 0)), read("ROTATION", (0, 0, 0, 1)), read("SCALE", (1, 1, 1)))


def _composed(translations: ArrayLike, rotations: ArrayLike, scales: ArrayLike) -> Matrices:
    x, y, z, w = np.asarray(rotations, np.float64).reshape(-1, 4).T
    squares = x * x + y * y + z * z + w * w
    # Dividing by the length keeps a rounded quaternion from scaling its node. All zeros mean no rotation.
    twice = 2 / np.where(squares == 0, 1, squares)
    turn = twice * np.array(
        [
            [-y * y - z * z, x * y - z * w, x * z + y * w],
            [x * y + z * w, -x * x - z * z, y * z - x * w],
            [x * z - y * w, y * z + x * w, -x * x - y * y],
        ]
    )
    matrices = np.tile(np.eye(4), (len(x), 1, 1))
    matrices[:, :3, :3] = (np.eye(3) + turn.transpose(2, 0, 1)) * np.asarray(scales, np.float64).reshape(-1, 1, 3)
    matrices[:, :3, 3] = np.asarray(translations, np.float64).reshape(-1, 3)
    return matrices

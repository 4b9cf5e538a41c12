"""Counts what a scene draws, in one pass over the nodes, so that limits are checked before anything is built."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from models3d.geometry.formats.gltf.accessors import Accessors
from models3d.geometry.formats.gltf.nodes import instance_count
from models3d.geometry.formats.gltf.primitives import POINTS, TRIANGLES, shape_count
from models3d.geometry.formats.gltf.schema import Document, Mesh, Node, Primitive, lookup
from models3d.geometry.refusals import check_nesting, check_parts, check_triangles

# A node with several parents is placed once under each, so a few nodes can ask for 2^n parts. Counts stop here.
_COUNT_CAP = 10**9
_REPEATED_GROUPS = 4 * limits.PARTS


@dataclass(frozen=True, slots=True)
class Content:
    drawn: list[Primitive]
    """The primitives that have triangles."""
    triangles: int
    points: int
    lines: int


@dataclass(frozen=True)
class Census:
    contents: dict[int, Content]
    """By mesh index, for the meshes in the scene."""
    parts: set[int]
    """The nodes that draw triangles themselves."""
    groups: set[int]
    """The nodes with a part somewhere below them."""
    points: int
    lines: int


def default_weights(document: Document, node: Node) -> tuple[float, ...]:
    weights = node.weights or document.meshes[node.mesh or 0].weights
    return weights if any(weights) else ()


def take_census(
    document: Document, nodes: Sequence[Node], order: list[int], roots: list[int], accessors: Accessors
) -> Census:
    placed = [0] * len(nodes)
    depths = [0] * len(nodes)
    for root in roots:
        placed[root] = 1
    contents: dict[int, Content] = {}
    stored: dict[Hashable, int] = {}
    parts: set[int] = set()
    part_count = drawn = points = lines = 0
    for index in order:
        node = nodes[index]
        if not node.visible:
            placed[index] = 0
        if not placed[index]:
            continue
        for child in node.children:
            placed[child] = min(placed[child] + placed[index], _COUNT_CAP)
            depths[child] = max(depths[child], depths[index] + 1)
        if node.mesh is None:
            continue
        if node.mesh not in contents:
            contents[node.mesh] = _content(lookup(document.meshes, node.mesh, "mesh"), accessors)
        content, copies = contents[node.mesh], placed[index] * instance_count(node, accessors)
        points += copies * content.points
        lines += copies * content.lines
        if content.triangles and copies:
            parts.add(index)
            part_count += copies
            drawn += copies * content.triangles
            stored[node.mesh, node.skin, default_weights(document, node)] = content.triangles
    check_parts(part_count)
    check_nesting(max((depths[index] for index in parts), default=0))
    check_triangles(sum(stored.values()), drawn)

    groups: set[int] = set()
    for index in reversed(order):
        if placed[index] and any(child in parts or child in groups for child in nodes[index].children):
            groups.add(index)
    if sum(placed[index] - 1 for index in groups) > _REPEATED_GROUPS:
        cause = f"Its shared nodes unfold into more than {_REPEATED_GROUPS:,} groups."
        raise MeshCueError(Code.MODEL_LIMIT, cause, "Flatten the hierarchy and export it again.")
    return Census(contents, parts, groups, points, lines)


def _content(mesh: Mesh, accessors: Accessors) -> Content:
    drawn = []
    triangles = points = lines = 0
    for primitive in mesh.primitives:
        count = shape_count(primitive, accessors)
        if primitive.mode == POINTS:
            points += count
        elif primitive.mode < TRIANGLES:
            lines += count
        elif count:
            triangles += count
            drawn.append(primitive)
    return Content(drawn, triangles, points, lines)

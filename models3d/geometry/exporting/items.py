"""Parts as a file takes them: a mesh at its final size and handedness, and a rigid placement.

Slicers and viewers disagree about mirroring and shearing transforms, so those go into the vertices.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.box_tree import norms
from models3d.geometry.placements import Floats, keeps_shape, normal_matrix, squared_scale
from models3d.geometry.scene import NO_MATERIAL, Matrix, Mesh, Scene


@dataclass(frozen=True, eq=False)
class Body:
    """Shared by the parts that differ only in where they stand."""

    scene: Scene
    source: Mesh
    linear: Floats
    material: int | None

    def mesh(self) -> Mesh:
        """Made on request, so that only one is in memory at a time."""
        source, normals = self.source, self.source.normals
        if normals is not None:
            turned = normals @ normal_matrix(self.linear).T
            normals = (turned / np.maximum(norms(turned), 1e-300)[:, None]).astype(np.float32)
        triangles = source.triangles[:, [0, 2, 1]] if np.linalg.det(self.linear) < 0 else source.triangles
        return replace(source, vertices=source.vertices @ self.linear.T, triangles=triangles, normals=normals)

    def materials(self) -> NDArray[np.int32]:
        """(m,) each triangle's, or NO_MATERIAL."""
        own, usual = self.source.triangle_materials, NO_MATERIAL if self.material is None else self.material
        if own is None:
            return np.full(len(self.source.triangles), usual, np.int32)
        return np.where(own == NO_MATERIAL, np.int32(usual), own)


@dataclass(frozen=True, eq=False)
class Item:
    name: str
    body: Body
    placement: Matrix
    groups: tuple["Branch", ...]
    """Those that hold it, outermost first."""


@dataclass(frozen=True, eq=False)
class Branch:
    """A group of the assembly tree. It has no transform: each part carries its whole placement."""

    name: str


Tree = dict[Branch | None, list[Branch | Item]]
"""What each group holds, in order, with the top level under None. A group comes before those within it."""


def items_of(scene: Scene, parts: Iterable[int], frame: Matrix, unnamed_part: str) -> Iterator[Item]:
    """`frame` leads from the scene's frame and units to those of the file to write."""
    bodies: dict[tuple[int, int | None, str], Body] = {}
    paths: dict[int | None, tuple[Branch, ...]] = {None: ()}
    for index, group in enumerate(scene.groups):
        paths[index] = (*paths[group.parent], Branch(group.name))
    for index in parts:
        part = scene.parts[index]
        placement = frame @ part.placement
        linear, rotation = placement[:3, :3].copy(), np.eye(3)
        if keeps_shape(linear):
            scale = float(f"{np.sqrt(squared_scale(linear)):.7g}")
            scales = np.array([np.sign(np.linalg.det(linear)), 1, 1]) * scale
            linear, rotation = np.diag(scales), linear / scales
        placement[:3, :3] = rotation
        body = Body(scene, scene.meshes[part.mesh], linear, part.material)
        shared = bodies.setdefault((part.mesh, part.material, linear.tobytes().hex()), body)
        yield Item(part.name or unnamed_part, shared, placement, paths[part.group])


def tree_of(items: Sequence[Item], *, fewest_parts: int = 1) -> Tree:
    """Only the groups that hold at least so many of the items, at any depth."""
    counts = Counter(group for item in items for group in item.groups)
    tree: Tree = {None: []}
    for item in items:
        parent = None
        for group in item.groups:
            if counts[group] >= fewest_parts:
                if group not in tree:
                    tree[parent].append(group)
                    tree[group] = []
                parent = group
        tree[parent].append(item)
    return tree

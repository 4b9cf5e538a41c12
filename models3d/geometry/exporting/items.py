"""Parts as a file takes them: a mesh at its final size and handedness, and a rigid placement.

Slicers and viewers disagree about mirroring and shearing transforms, so those go into the vertices.
"""

from collections.abc import Iterable, Iterator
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


def items_of(scene: Scene, parts: Iterable[int], frame: Matrix, unnamed_part: str) -> Iterator[Item]:
    """`frame` leads from the scene's frame and units to those of the file to write."""
    bodies: dict[tuple[int, int | None, str], Body] = {}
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
        yield Item(part.name or unnamed_part, shared, placement)

"""A placed part as a mesh and a placement that keeps its shape, so that what is measured on the mesh only scales."""

from weakref import WeakKeyDictionary

import numpy as np

from models3d.geometry.anchors import part_at
from models3d.geometry.placements import keeps_shape
from models3d.geometry.scene import Matrix, Mesh, Scene

_stretched: WeakKeyDictionary[Mesh, dict[bytes, Mesh]] = WeakKeyDictionary()


def unstretched(scene: Scene, part: int) -> tuple[Mesh, Matrix]:
    """A stretch makes other shapes, so it goes into the vertices of a new mesh, which has no B-rep."""
    placed = part_at(scene, part)
    mesh, linear = scene.meshes[placed.mesh], placed.placement[:3, :3]
    if keeps_shape(linear):
        return mesh, placed.placement
    left, factors, right = np.linalg.svd(linear)
    known = _stretched.setdefault(mesh, {})
    if linear.tobytes() not in known:
        # At the file's precision, which tells the segmentation how far to trust the vertices.
        vertices = (mesh.vertices @ (right.T * factors @ right)).astype(mesh.vertices.dtype)
        known[linear.tobytes()] = Mesh(vertices, mesh.triangles)
    placement = placed.placement.copy()
    placement[:3, :3] = left @ right
    return known[linear.tobytes()], placement

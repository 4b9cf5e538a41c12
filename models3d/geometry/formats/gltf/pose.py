"""The rest pose: morph targets at their default weights, then joints where their nodes stand before any animation."""

from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.formats.gltf.accessors import Accessors
from models3d.geometry.formats.gltf.primitives import Vertices
from models3d.geometry.formats.gltf.schema import Skin, lookup
from models3d.geometry.placements import normal_matrix
from models3d.geometry.refusals import malformed
from models3d.geometry.scene import Matrix, Points

Matrices = NDArray[np.float64]
"""(k, 4, 4)."""

_VERTICES_AT_ONCE = 1 << 15


@dataclass(frozen=True, eq=False)
class Skeleton:
    """A skinned mesh ignores its node's transform, and is placed by its first joint instead."""

    placement: Matrix
    joints: Matrices | None
    """Relative to the placement. None in the bind pose, where the vertices stay exactly as the file has them."""


def read_skeleton(skin: Skin, accessors: Accessors, world: Matrices) -> Skeleton:
    lookup(range(len(world)), max(skin.joints), "joint node")
    joints = world[list(skin.joints)]
    if skin.inverse_bind_matrices is not None:
        inverse_binds = accessors.floats(skin.inverse_bind_matrices, "inverse bind matrix", 16, len(joints))
        joints = joints @ inverse_binds.reshape(-1, 4, 4).transpose(0, 2, 1)
    joints[:, 3] = (0, 0, 0, 1)
    placement = joints[0] if abs(np.linalg.det(joints[0])) > 1e-30 else np.eye(4)
    relative = np.linalg.inv(placement) @ joints
    return Skeleton(placement, None if np.allclose(relative, np.eye(4), rtol=0, atol=1e-6) else relative)


def posed(vertices: Vertices, weights: tuple[float, ...], joints: Matrices | None) -> tuple[Points, Points | None]:
    """Positions and normals. The normals are not of unit length."""
    positions = _morphed(vertices, "POSITION", weights)
    assert positions is not None
    normals = _morphed(vertices, "NORMAL", weights)
    if joints is None or "JOINTS_0" not in vertices.primitive.attributes:
        return positions, normals
    return _skinned(vertices, positions, normals, joints)


def _morphed(vertices: Vertices, name: str, weights: tuple[float, ...]) -> Points | None:
    values: Points | None = vertices.attribute(name, 3)
    if values is None or not weights:
        return values
    for target, weight in zip(vertices.primitive.targets, weights, strict=False):
        if weight and (displacement := vertices.displacement(target, name)) is not None:
            vertices.accessors.buffers.spend(displacement.nbytes)
            values = values + np.float64(weight) * displacement
    return values


def _influences(vertices: Vertices, joint_count: int) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """Joints and their weights, both (n, 4 × sets)."""
    index_sets, weight_sets = [], []
    for number in count():
        indices, weights = vertices.attribute(f"JOINTS_{number}", 4), vertices.attribute(f"WEIGHTS_{number}", 4)
        if indices is None or weights is None:
            break
        vertices.accessors.buffers.spend(indices.nbytes + weights.nbytes)
        index_sets.append(np.where(weights == 0, 0, indices))
        weight_sets.append(weights)
    if not index_sets:
        raise malformed("A skinned mesh has joints but no weights.")
    all_indices = np.hstack(index_sets)
    if not 0 <= all_indices.min() <= all_indices.max() < joint_count:
        raise malformed(f"A skinned mesh has a joint index out of range: its skin has {joint_count:,} joints.")
    return all_indices.astype(np.intp), np.hstack(weight_sets)


def _skinned(
    vertices: Vertices, positions: Points, normals: Points | None, joints: Matrices
) -> tuple[Points, Points | None]:
    indices, weights = _influences(vertices, len(joints))
    moved = np.empty(positions.shape)
    turned = None if normals is None else np.empty(normals.shape, np.float32)
    for start in range(0, len(positions), _VERTICES_AT_ONCE):
        rows = slice(start, start + _VERTICES_AT_ONCE)
        blended = np.einsum("vj,vjab->vab", weights[rows], joints[indices[rows]])
        # The corner holds the sum of the weights, which quantisation leaves off 1. An unweighted vertex stays put.
        blended[blended[:, 3, 3] == 0] = np.eye(4)
        blended /= blended[:, 3:, 3:].copy()
        linear = blended[:, :3, :3]
        moved[rows] = np.einsum("vab,vb->va", linear, positions[rows]) + blended[:, :3, 3]
        if normals is not None and turned is not None:
            turned[rows] = np.einsum("vab,vb->va", normal_matrix(linear), normals[rows])
    return moved, turned

"""From a spot on a triangle of a placed part to a point and a normal in the file's frame."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.message import Point
from models3d.geometry.areas import area_vectors, chunks, lengths
from models3d.geometry.enclosure import outward_signs
from models3d.geometry.placements import Floats, normal_matrix, place_points
from models3d.geometry.scene import Mesh, Part, Scene

# A triangle whose height is less than this share of its size has no direction but that of rounding errors.
_FLATTEST = 1e-12
# Weights come from float32 ray casts and from people who round them.
_WEIGHT_SLACK = 0.02


@dataclass(frozen=True)
class Anchor:
    part: int
    face: int
    """The triangle's index in the part's mesh."""
    barycentric: tuple[float, float, float]
    """The weights of the triangle's corners, in the mesh's order."""


@dataclass(frozen=True)
class Place:
    anchor: Anchor
    point: Point
    normal: Point
    """A unit vector that points out of the part."""


def place_of(scene: Scene, anchor: Anchor) -> Place:
    """For CAD, the point lies on the true face and not on the triangle that stands in for it."""
    part = part_at(scene, anchor.part)
    mesh = scene.meshes[part.mesh]
    check_triangle(mesh, anchor.face)
    corners = mesh.vertices[mesh.triangles[anchor.face]].astype(np.float64)
    # Measured from one corner, so that far coordinates do not multiply the weights' rounding.
    point = corners[0] + _weights(anchor) @ (corners - corners[0])
    if mesh.brep is not None and mesh.triangle_faces is not None:
        from models3d.geometry.brep.faces import project_onto_face

        projection = project_onto_face(mesh.brep, int(mesh.triangle_faces[anchor.face]), _as_point(point))
        point, normal = np.array(projection, dtype=np.float64)
    else:
        normal = _triangle_normal(mesh, anchor.face, point)
    normal = normal * outward_signs(mesh, anchor.face)
    placed_normal = normal_matrix(part.placement[:3, :3]) @ normal
    if not placed_normal.any():
        placed_normal = normal
    # Scaled first, since the square of a tiny or huge normal leaves float64's range.
    placed_normal = placed_normal / np.abs(placed_normal).max()
    unit_normal = placed_normal / np.linalg.norm(placed_normal)
    return Place(anchor, _as_point(place_points(part.placement, point)), _as_point(unit_normal))


def part_at(scene: Scene, index: int) -> Part:
    if not 0 <= index < len(scene.parts):
        raise MeshCueError(
            Code.INVALID_INPUT,
            f"There is no part {index}: the file has {len(scene.parts):,}, counted from 0.",
            "Take a part from `describe`.",
        )
    return scene.parts[index]


def check_triangle(mesh: Mesh, triangle: int) -> None:
    if not 0 <= triangle < len(mesh.triangles):
        raise MeshCueError(
            Code.INVALID_INPUT,
            f"There is no triangle {triangle}: the part has {len(mesh.triangles):,}, counted from 0.",
            "Give a triangle of this part in this version, or give a point instead.",
        )


def _weights(anchor: Anchor) -> Floats:
    weights = np.array(anchor.barycentric, dtype=np.float64)
    if not (weights.min() >= -_WEIGHT_SLACK and abs(weights.sum() - 1) <= _WEIGHT_SLACK):
        raise MeshCueError(
            Code.INVALID_INPUT,
            f"The barycentric weights {list(anchor.barycentric)} are not on the triangle.",
            "Give three weights from 0 to 1 that sum to 1.",
        )
    weights = np.maximum(weights, 0)
    return np.asarray(weights / weights.sum())


def _triangle_normal(mesh: Mesh, face: int, point: Floats) -> Floats:
    """A triangle without area takes the normal of the nearest one that has some."""
    vector = area_vectors(mesh.vertices, mesh.triangles[face : face + 1])
    if _has_area(vector, mesh.vertices[mesh.triangles[face : face + 1]].astype(np.float64))[0]:
        return vector[:, 0]
    vertices = np.ascontiguousarray(mesh.vertices)
    normal, least = np.array([0.0, 0.0, 1.0]), (np.inf, np.inf)
    for chunk in chunks(len(mesh.triangles)):
        vectors = area_vectors(vertices, mesh.triangles[chunk])
        offsets = vertices[mesh.triangles[chunk]] - point
        usable = _has_area(vectors, offsets)
        if not usable.any():
            continue
        distances = np.where(usable, np.einsum("ijk,ijk->ij", offsets, offsets).min(axis=1), np.inf)
        # Of the triangles around the nearest corner, the one whose plane passes closest to the point.
        near = np.flatnonzero(distances == distances.min())
        heights = np.abs(np.einsum("ij,ji->i", offsets[near, 0], vectors[:, near])) / lengths(vectors[:, near])
        if (found := (distances.min(), heights.min())) < least:
            normal, least = vectors[:, near[heights.argmin()]], found
    return normal


def _has_area(vectors: Floats, corners: Floats) -> NDArray[np.bool_]:
    sides = corners[:, 1:] - corners[:, :1]
    return np.asarray(lengths(vectors) > _FLATTEST * np.einsum("ijk,ijk->i", sides, sides))


def _as_point(vector: Floats) -> Point:
    # Adding zero turns -0.0 into 0.0.
    x, y, z = (vector + 0.0).tolist()
    return x, y, z

"""Regions that grow from one triangle. Each gives its triangles in ascending order."""

import numpy as np
from numpy.typing import NDArray

from meshcue.contract.feedback.coverage import MOST_DIVISIONS
from models3d.geometry.anchors import Anchor
from models3d.geometry.box_tree import dots, norms
from models3d.geometry.connectivity import NO_NEIGHBOUR, connectivity, distinct, flood
from models3d.geometry.features.feature import PlacedFeature
from models3d.geometry.features.parts import feature_at
from models3d.geometry.placements import Floats, normal_matrix, place_points
from models3d.geometry.pointing.coverage import Strips
from models3d.geometry.ragged import spread
from models3d.geometry.scene import Mesh, Scene
from models3d.geometry.topology import Indices
from models3d.geometry.triangle_search import nearest_weights

# What float32 vertices leave of a flat face's flatness.
_FLAT_DEGREES = 0.05
# Two facets of a coarse mesh's curve differ by up to 30°, and those beside a tangent CAD edge by half of that.
_SMOOTH_MESH = np.cos(np.radians(32))
_SMOOTH_CAD = np.cos(np.radians(16))
_MOST_BLENDS = 400
_CELLS_IN_A_RADIUS = 16


def spreading(scene: Scene, anchor: Anchor, degrees: float) -> Indices:
    """What is connected to the triangle and faces within so many degrees of its way."""
    part = scene.parts[anchor.part]
    surface, turn = connectivity(scene.meshes[part.mesh]), normal_matrix(part.placement[:3, :3]).T
    seed = surface.normals[anchor.face] @ turn
    least = (np.cos(np.radians(min(degrees + _FLAT_DEGREES, 180))) - 1e-12) * norms(seed)

    def is_flat(ring: Indices) -> NDArray[np.bool_]:
        normals = surface.normals.take(ring, axis=0) @ turn
        return np.asarray(normals @ seed >= least * norms(normals))

    return np.sort(flood(surface.neighbours, np.array([anchor.face], np.int32), len(surface.areas), is_flat))


def tangent_chain(scene: Scene, anchor: Anchor) -> Indices:
    """From a fillet, the blends of its radius that run on from it; from anything else, all up to the sharp edges."""
    mesh = scene.meshes[scene.parts[anchor.part].mesh]
    start = feature_at(scene, anchor.part, anchor.face)
    radius = _blend_radius(start)
    if start.kind != "fillet" or radius is None:
        smooth = _smooth_neighbours(mesh, np.arange(len(mesh.triangles), dtype=np.int32))
        return np.sort(flood(smooth, np.array([anchor.face], np.int32), len(smooth)))
    seen = np.zeros(len(mesh.triangles) + 1, bool)
    seen[NO_NEIGHBOUR] = seen[start.triangles] = True
    chain = [start]
    for blend in chain:
        beside = distinct(_smooth_neighbours(mesh, blend.triangles))
        while len(beside := beside[~seen[beside]]) and len(chain) < _MOST_BLENDS:
            other = feature_at(scene, anchor.part, int(beside[0]))
            seen[beside[0]] = seen[other.triangles] = True
            if abs((_blend_radius(other) or 0) - radius) < 0.02 * radius:
                chain.append(other)
    return distinct(np.concatenate([blend.triangles for blend in chain]))


def _blend_radius(feature: PlacedFeature) -> float | None:
    if feature.kind not in ("fillet", "sphere", "torus"):
        return None
    return feature.dimensions.get("radius") or feature.dimensions.get("diameter", 0) / 2 or None


def _smooth_neighbours(mesh: Mesh, triangles: Indices) -> Indices:
    surface = connectivity(mesh)
    neighbours, normals = surface.neighbours[triangles], surface.normals[triangles]
    for across in neighbours.T:
        alike = dots(normals, surface.normals.take(across, axis=0))
        if (faces := mesh.triangle_faces) is None:
            across[alike < _SMOOTH_MESH] = NO_NEIGHBOUR
        else:
            across[(alike < _SMOOTH_CAD) & (faces[triangles] != faces[across])] = NO_NEIGHBOUR
    return neighbours


def within(scene: Scene, anchor: Anchor, radius: float) -> tuple[Indices, Strips]:
    """The connected surface in a ball around the anchor: whole triangles, and strips of those that its border cuts."""
    part = scene.parts[anchor.part]
    surface = connectivity(scene.meshes[part.mesh])

    def placed(triangles: Indices) -> Floats:
        return place_points(part.placement, surface.vertices[surface.triangles[triangles].ravel()]).reshape(-1, 3, 3)

    seed = np.array([anchor.face], np.int32)
    centre = np.array(anchor.barycentric) @ placed(seed)[0]

    def is_near(ring: Indices) -> NDArray[np.bool_]:
        return np.asarray(norms(nearest_weights(placed(ring) - centre, np.zeros((len(ring), 3)))[1]) <= radius)

    reached = np.sort(flood(surface.neighbours, seed, len(surface.areas), is_near))
    corners = placed(reached) - centre
    inside = (norms(corners) <= radius).all(axis=1)
    return reached[inside], _cut(reached[~inside], corners[~inside], radius)


def _cut(faces: Indices, corners: Floats, radius: float) -> Strips:
    """A ball around the origin takes one stretch of each row: where it holds the row's middle line."""
    longest = norms(corners - corners[:, [1, 2, 0]]).max(axis=1)
    counts = np.clip(np.ceil(longest * _CELLS_IN_A_RADIUS / radius), 1, MOST_DIVISIONS).astype(np.int64)
    rows, divisions = spread(np.zeros_like(counts), counts)[1], np.repeat(counts, counts)
    first, second, third = np.repeat(corners, counts, axis=0).transpose(1, 0, 2)
    starts = first + (second - first) * ((rows + 0.5) / divisions)[:, None]
    steps = (third - first) / (2 * divisions)[:, None]
    square = np.maximum(dots(steps, steps), 1e-200)
    middle = -dots(starts, steps) / square
    half = np.sqrt(np.maximum(radius**2 - norms(starts + middle[:, None] * steps) ** 2, 0) / square)
    firsts, ends = np.rint(np.clip([middle - half, middle + half], 0, 2 * divisions)).astype(np.int64)
    return Strips(np.repeat(faces, counts), divisions, rows, firsts, ends).filled()

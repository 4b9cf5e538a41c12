"""How far flat triangles may lie from the curved surface that they stand for."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from models3d.geometry.anchors import Anchor
from models3d.geometry.box_tree import norms
from models3d.geometry.connectivity import NO_NEIGHBOUR, connectivity
from models3d.geometry.features.parts import feature_at, surface_at
from models3d.geometry.fitting import distances, normals_at
from models3d.geometry.nearest import nearest_anchor
from models3d.geometry.placements import Floats, squared_scale
from models3d.geometry.primitives import Plane
from models3d.geometry.rays import hits_along
from models3d.geometry.scene import Scene

# A sharper bend is taken for an edge, so that a 45° chamfer is not a curve.
_SMOOTH = np.radians(42)


def facet_errors(scene: Scene, part: int, triangles: NDArray[np.integer]) -> tuple[Floats, Floats]:
    """For each triangle: the most that its points may be off, in the file's units, and its normal, in radians.

    A chord of width w that bends by a from its neighbour sags by w·a/8. Bends in two directions add up.
    """
    placed = scene.parts[part]
    surface = connectivity(scene.meshes[placed.mesh])
    across = surface.neighbours[triangles]
    corners = surface.vertices[surface.triangles[triangles]]
    sides = np.maximum(np.linalg.norm(corners[:, [1, 2, 0]] - corners, axis=2), 1e-300)
    cosines = np.einsum("ij,ikj->ik", surface.normals[triangles], surface.normals[across])
    bends = np.arccos(np.clip(cosines, -1, 1))
    bends[(across == NO_NEIGHBOUR) | (bends > _SMOOTH)] = 0
    widths = 2 * np.minimum(surface.areas[triangles, None], surface.areas[across]) / sides
    scale = np.sqrt(squared_scale(placed.placement[:3, :3]))
    return scale * (widths * bends).sum(axis=1) / 5, bends.max(axis=1)


def error_at(scene: Scene, part: int, triangle: int, *, may_be_flat: bool = True) -> tuple[float, float]:
    """As `facet_errors`, but none on CAD, whose places are on the true faces, or on a flat face beside a curved one."""
    if scene.meshes[scene.parts[part].mesh].brep is not None:
        return 0.0, 0.0
    (sag,), (tilt,) = facet_errors(scene, part, np.array([triangle]))
    if tilt < 1e-3 or (may_be_flat and isinstance(surface_at(scene, part, triangle), Plane)):
        return 0.0, 0.0
    return float(sag), float(tilt)


def sag_near(scene: Scene, part: int, point: ArrayLike) -> float:
    """The most among the triangles that meet the nearest one, since a least distance often ends on a corner."""
    face = nearest_anchor(scene, point, part)[0].face
    mesh = scene.meshes[scene.parts[part].mesh]
    around = [face, *(int(other) for other in connectivity(mesh).neighbours[face] if other != NO_NEIGHBOUR)]
    if mesh.brep is not None:
        return float(facet_errors(scene, part, np.array(around))[0].max())
    return max(error_at(scene, part, triangle)[0] for triangle in around)


def thickness_error(
    scene: Scene, part: int, triangle: int, ray: tuple[ArrayLike, ArrayLike], thickness: float, *, may_be_flat: bool
) -> float:
    """Of a wall that was measured from the `ray`'s point on that triangle, against its normal."""
    if scene.meshes[scene.parts[part].mesh].brep is not None:
        return 0.0
    point, normal = np.array(ray, np.float64)
    sag, tilt = error_at(scene, part, triangle, may_be_flat=may_be_flat)
    far = hits_along(scene, part, point - 0.999 * thickness * normal, -normal / norms(normal))
    if not len(far.faces):
        return sag
    far_sag, far_tilt = error_at(scene, part, int(far.faces[0]), may_be_flat=may_be_flat)
    slant = np.arccos(min(abs(float(far.normals[0] @ normal / norms(normal))), 1))
    steepest = min(slant + (tilt + far_tilt) / 4, 1.5)
    # The ray itself leans by up to half the bend, which matters most where it meets the far side at a slant.
    return float(sag + far_sag / np.cos(steepest) + thickness * tilt / 2 * np.tan(steepest))


def gap_error(scene: Scene, anchor: Anchor, ends: tuple[ArrayLike, ArrayLike], *, of_feature: bool) -> float:
    """Of a least distance, at its first end. It has none where it stands square on a feature's fitted surface."""
    start, end = np.array(ends, np.float64)
    surface = feature_at(scene, anchor.part, anchor.face).surface if of_feature else None
    sag = sag_near(scene, anchor.part, start)
    if surface and abs(distances(surface, start)[0]) < sag / 100:
        way = end - start
        return 0.0 if abs(normals_at(surface, start)[0] @ way) >= (1 - 1e-6) * norms(way) else sag
    return sag

"""A part's volume, area, centre of mass and size along its own axes."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np
from scipy.spatial import ConvexHull

from models3d.geometry.areas import area_vectors, lengths
from models3d.geometry.batches import used_vertices
from models3d.geometry.enclosure import is_closed, triangle_integrals
from models3d.geometry.fitting.shapes import frames
from models3d.geometry.placements import Floats, place_points, squared_scale
from models3d.geometry.primitives import Vector
from models3d.geometry.scene import Mesh, Scene
from models3d.geometry.solids import material_of
from models3d.geometry.unstretching import unstretched

# How many vertices and triangles choose the box's axes, and how many of the commonest normals are tried as one.
_SAMPLES = 10_000
_NORMALS_TRIED = 6


@dataclass(frozen=True, eq=False)
class Mass:
    area: float
    volume: float | None
    """None where the part is not closed."""
    center: Vector | None
    """At uniform density."""
    size: Vector
    """The sides of a tight box at any angle, the longest first."""


_known: WeakKeyDictionary[Mesh, Mass] = WeakKeyDictionary()


def mass_of(scene: Scene, part: int) -> Mass:
    """In the file's frame; for CAD, of the true faces."""
    mesh, placement = unstretched(scene, part)
    if mesh not in _known:
        _known[mesh] = _measure(mesh)
    own, scale = _known[mesh], float(np.sqrt(squared_scale(placement[:3, :3])))
    placed = replace(own, area=own.area * scale**2, size=own.size * scale)
    if own.volume is None or own.center is None:
        return placed
    return replace(placed, volume=own.volume * scale**3, center=place_points(placement, own.center))


def _measure(mesh: Mesh) -> Mass:
    points = mesh.vertices[used_vertices(mesh.triangles, len(mesh.vertices))].astype(np.float64)
    points -= points.mean(axis=0)
    axes = _box_axes(mesh, points[:: 1 + len(points) // _SAMPLES])
    if mesh.brep is None:
        (area, volume, center), size = triangle_integrals(mesh), np.ptp(axes @ points.T, axis=1)
        if (closed := is_closed(mesh)) and (material := material_of(mesh)) is not mesh:
            _, volume, center = triangle_integrals(material)
    else:
        from models3d.geometry.brep import validity
        from models3d.geometry.brep.integrals import extents, integrals

        (area, volume, center), size = integrals(mesh.brep), extents(mesh.brep, axes)
        # Loose faces, as IGES files hold, can enclose a space too.
        closed = validity.is_closed(mesh.brep) or is_closed(mesh)
    # A sheet with triangles on both sides is closed, and holds nothing.
    if not closed or abs(volume) <= 1e-12 * area**1.5:
        return Mass(area, None, None, np.sort(size)[::-1])
    return Mass(area, abs(volume), center, np.sort(size)[::-1])


def _box_axes(mesh: Mesh, points: Floats) -> Floats:
    """(3, 3) rows. One axis is a common normal, a principal axis or the mesh's own; the other two are then the best."""
    vectors = area_vectors(mesh.vertices, mesh.triangles[:: 1 + len(mesh.triangles) // _SAMPLES])
    areas = lengths(vectors)
    normals = (vectors[:, areas > 0] / areas[areas > 0]).T
    _, firsts, bins = np.unique(normals.round(3) + 0.0, axis=0, return_index=True, return_inverse=True)
    common = normals[firsts[np.argsort(-np.bincount(bins.ravel(), areas[areas > 0]))[:_NORMALS_TRIED]]]
    # Of the normals too: a rod's are all square to its axis, however its vertices are spread.
    principal = [np.linalg.eigh(rows.T @ rows)[1].T for rows in (points, normals)]
    boxes = [_turned_best(frame, points) for frame in frames(np.vstack([np.eye(3), common, *principal]))]
    sides = np.array([np.ptp(box @ points.T, axis=1) for box in boxes])
    # The margin lets a flat part's area decide, and the tolerance gives a tie to the earliest.
    volumes = (sides + 1e-6 * sides.max()).prod(axis=1)
    return boxes[int(np.argmax(volumes <= volumes.min() * (1 + 1e-9)))]


def _turned_best(frame: Floats, points: Floats) -> Floats:
    """The least rectangle around a polygon has a side on one of its edges."""
    flat = points @ frame[:2].T
    if len(flat) < 3 or np.linalg.matrix_rank(flat - flat[0], rtol=1e-9) < 2:
        return frame
    hull = flat[ConvexHull(flat).vertices]
    edges = (hull - np.roll(hull, 1, axis=0))[:: 1 + len(hull) // 200]
    along = edges / np.linalg.norm(edges, axis=1, keepdims=True)
    across = along[:, ::-1] * (-1, 1)
    best = (np.ptp(along @ hull.T, axis=1) * np.ptp(across @ hull.T, axis=1)).argmin()
    return np.array([along[best] @ frame[:2], across[best] @ frame[:2], frame[2]])

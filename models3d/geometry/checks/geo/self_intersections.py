from collections.abc import Iterator
from dataclasses import replace

import igl.predicates
import numpy as np

from models3d.findings import Finding, check
from models3d.geometry.areas import chunks
from models3d.geometry.batches import compact
from models3d.geometry.box_tree import Rows, dots
from models3d.geometry.checks.shells import shells_of
from models3d.geometry.checks.subject import Subject
from models3d.geometry.checks.tally import Faults, tally
from models3d.geometry.connectivity import Connectivity
from models3d.geometry.placements import Floats
from models3d.geometry.scene import Mesh

# Of the mesh's size. Files with six digits make surfaces that touch cross by this much.
_GRAZE = 2e-5
# Triangles. libigl's tree takes 250 bytes for each, and is faster while it fits the processor's cache.
_CELL = 1 << 15
_MOST_SHARED = 0.1


@check(
    "GEO-005",
    "Self-intersections",
    "Unite the overlapping volumes with a boolean, or pull the surfaces apart.",
    slow=True,
    waits_for_full=lambda level: level == "info",
)
def self_intersections(subject: Subject) -> Finding:
    """Finds pairs of one mesh's triangles that meet, with exact predicates, and keeps those that pass through each
    other by more than rounding. Touching is no intersection. Closed bodies that overlap only each other are told and
    not warned of, as slicers unite them. CAD parts are left to GEO-007. At the level `info` it waits for
    `mode: full`."""
    own_bodies = []

    def faults(mesh: Mesh) -> Faults | None:
        if mesh.brep is not None:
            return None
        shells = shells_of(mesh)
        surface = shells.surface
        live = np.flatnonzero(~shells.idle & (surface.areas > 0))
        if len(live) < 2:
            return None
        found = np.concatenate([_meeting(surface, cell) for cell in _cells(surface, live)])
        pairs = np.unique(np.sort(found, axis=1), axis=0)
        graze = _GRAZE * max(float(np.ptp(column)) for column in surface.vertices.T)
        lengths, points = _crossings(surface.vertices[surface.triangles[pairs]], surface.normals[pairs], graze)
        crossing = lengths > graze
        own_bodies.append((np.diff(shells.bodies[pairs[crossing]]) == 0).any())
        return Faults(int(crossing.sum()), points[crossing], lengths[crossing])

    finding = tally(subject, faults, "crossing triangle pair")
    return replace(finding, intended=not any(own_bodies))


def _cells(surface: Connectivity, rows: Rows) -> Iterator[Rows]:
    """Halved by planes until they are small. A triangle that a plane meets is on both sides, so no pair is parted."""
    if len(rows) > _CELL:
        some = surface.vertices[surface.triangles[rows[:: len(rows) // 1000], 0]]
        axis = int(some.std(axis=0).argmax())
        plane, heights = np.median(some[:, axis]), surface.vertices[:, axis]
        below, above = np.empty((2, len(rows)), bool)
        for chunk in chunks(len(rows)):
            corners = heights[np.ascontiguousarray(surface.triangles.take(rows[chunk], axis=0).T)]
            below[chunk], above[chunk] = corners.min(axis=0) <= plane, corners.max(axis=0) >= plane
        # Long slivers that cross the plane would only be tested twice.
        if np.count_nonzero(below & above) < _MOST_SHARED * len(rows) and not (below.all() or above.all()):
            for side in (below, above):
                yield from _cells(surface, rows[side])
            return
    yield rows


def _meeting(surface: Connectivity, rows: Rows) -> Rows:
    """(k, 2)."""
    if len(rows) < 2:
        return np.zeros((0, 2), np.intp)
    used, triangles = compact(surface.triangles.take(rows, axis=0), len(surface.vertices))
    found = igl.predicates.find_self_intersections(surface.vertices[used], triangles.astype(np.int64))[1]
    return np.asarray(rows[found.reshape(-1, 2)])


def _crossings(corners: Floats, normals: Floats, graze: float) -> tuple[Floats, Floats]:
    """For (k, 2, 3, 3) pairs: the length and the middle of the line along which they pass through each other."""
    heights = dots(corners - corners[:, ::-1, :1], normals[:, ::-1, None])
    straddle = ((heights.min(axis=2) < -graze) & (heights.max(axis=2) > graze)).all(axis=1)
    way = np.cross(normals[:, 0], normals[:, 1])
    following, next_heights = np.roll(corners, -1, axis=2), np.roll(heights, -1, axis=2)
    cut = (heights > 0) != (next_heights > 0)
    shares = np.where(cut, heights, 0) / np.where(cut, heights - next_heights, 1)
    points = corners + shares[..., None] * (following - corners)
    way /= np.maximum(np.linalg.norm(way, axis=1, keepdims=True), 1e-300)
    base = points[np.arange(len(points)), 0, cut[:, 0].argmax(axis=1)]
    along = dots(points - base[:, None, None], way[:, None, None])
    start = np.where(straddle, np.where(cut, along, np.inf).min(axis=2).max(axis=1), 0)
    end = np.where(straddle, np.where(cut, along, -np.inf).max(axis=2).min(axis=1), 0)
    return end - start, base + way * ((start + end) / 2)[:, None]

"""Whether a region or a whole part has changed anywhere, and painting a brushed region onto a new mesh."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from meshcue.contract.feedback.coverage import Cells, Patch
from models3d.geometry.box_tree import dots, norms
from models3d.geometry.carrying.departures import departure, noise_of, normals_of, probes_on
from models3d.geometry.carrying.fates import abridged, changed_sizes, number
from models3d.geometry.features.wording import text_of
from models3d.geometry.matching import Body, FeaturePair, Pair, match_features
from models3d.geometry.measuring.separation import Sheet
from models3d.geometry.placements import Floats, place_points
from models3d.geometry.pointing.coverage import runs_of, strips_of, triangles_in
from models3d.geometry.ragged import spread
from models3d.geometry.segmentation.neighbourhood import SMALL
from models3d.geometry.triangle_search import nearest_weights

_ALIGNED = np.cos(np.radians(40))
_CELLS_ACROSS = 32
_MOST_DIVISIONS = 256
_MOST_CELLS = 200_000


@dataclass(frozen=True, eq=False)
class Pieces:
    """Covered surface as (k, 3, 3) corners in its file's frame, with the triangle that each piece is of."""

    corners: Floats
    triangles: NDArray[np.integer]

    @property
    def sheet(self) -> Sheet:
        return Sheet(self.corners.reshape(-1, 3), np.arange(3 * len(self.corners), dtype=np.int32).reshape(-1, 3))


def pieces_of(body: Body, patch: Patch | None = None) -> Pieces:
    """Without a patch, the whole body."""
    if patch is None:
        own = np.arange(len(body.mesh.triangles)) if body.triangles is None else body.triangles
        return Pieces(body.corners(own), own)
    runs, strips = np.array(patch.runs, np.int64), strips_of(patch.partial or [])
    whole, outlines = triangles_in(runs), strips.weights() @ body.corners(strips.faces)
    corners = np.concatenate([body.corners(whole), outlines[:, :3], outlines[:, 1:]])
    return Pieces(corners, np.concatenate([whole, strips.faces, strips.faces]))


def changes_within(pair: Pair, before: Pieces, after: Pieces | None, shift: Floats) -> list[str]:
    """In words; empty if nothing has. `after` is the new region, where it was grown again and not painted over."""
    if pair.same_mesh:
        return []
    # Probes can miss a small hole in a large face. A large mesh has small triangles, each with its probe.
    if not shift.any() and all(body.mesh.brep or len(body.mesh.triangles) <= SMALL for body in (pair.old, pair.new)):
        sheet = before.sheet
        if words := abridged(word for found in match_features(pair) if (word := _told(pair, found, sheet))):
            return words
    gap = departure(pair, probes_on(before.corners, before.triangles), shift=shift)
    if after:
        gap = max(gap, departure(pair, probes_on(after.corners, after.triangles), backwards=True, shift=shift))
    return [f"surface changed by up to {number(gap, 3)}"] if gap else []


def _told(pair: Pair, found: FeaturePair, region: Sheet) -> str | None:
    """What happened to a feature that reaches into the region. Plain faces are left to the probes."""
    feature = found.old or found.new
    assert feature
    if not feature.dimensions or (found.old and found.new and not found.changes and not found.shift.any()):
        return None
    body = pair.old if found.old else pair.new
    probes = probes_on(body.corners(feature.triangles), feature.triangles)
    is_measured = any(None not in sizes for sizes in found.changes.values()) or found.shift.any()
    if not is_measured and not (found.old and found.new) and not departure(pair, probes, backwards=not found.old):
        return None
    points = body.corners(feature.triangles).reshape(-1, 3)
    if not found.old:
        points = place_points(np.linalg.inv(pair.transform).astype(np.float64), points)
    if region.distances(points).min() > noise_of(pair) / pair.unit_scale:
        return None
    if not (found.old and found.new):
        return f"{text_of(feature)} {'removed' if found.old else 'added'}"
    if found.shift.any() and not found.changes:
        return f"{text_of(feature)} moved {number(float(norms(found.shift)))}"
    # A hole that only got deeper still meets the face around it as it did.
    borders_only = region.distances(probes.points).min() > noise_of(pair) / pair.unit_scale
    changes = {
        name: sizes for name, sizes in found.changes.items() if not (borders_only and name in ("depth", "height"))
    }
    return ", ".join(changed_sizes(changes)) or None


def repainted(body: Body, part_id: int, corners: Floats, normals: Floats, reach: float) -> Patch:
    """What of the body lies over or under the (k, 3, 3) pieces, within `reach` of them, and faces their way."""
    sheet = Pieces(corners, np.arange(len(corners))).sheet
    area = norms(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])).sum() / 2
    cell = float(np.sqrt(area)) / _CELLS_ACROSS + 1e-300
    reach += 2 * cell
    own = pieces_of(body)
    low, high = sheet.vertices.min(axis=0) - reach, sheet.vertices.max(axis=0) + reach
    near = ((own.corners.max(axis=1) >= low) & (own.corners.min(axis=1) <= high)).all(axis=1)
    triangles, placed = own.triangles[near], own.corners[near]
    wanted = np.linalg.norm(placed - placed[:, [1, 2, 0]], axis=2).max(axis=1, initial=0) / cell
    wanted = np.minimum(wanted, _MOST_DIVISIONS)
    counts = np.ceil(wanted * min(1, np.sqrt(_MOST_CELLS / ((wanted**2).sum() + 1)))).astype(np.int64).clip(1)
    owner, cells, points = _cells(placed, counts)
    rows = np.flatnonzero(((points >= low) & (points <= high)).all(axis=1))
    pieces = sheet.search.nearest(points[rows] - sheet.vertices[0])[1]
    offsets = points[rows] - nearest_weights(corners[pieces], points[rows])[1]
    heights = dots(offsets, normals[pieces])
    is_over = (norms(offsets - heights[:, None] * normals[pieces]) <= cell / 20 + 0.3 * np.abs(heights)) & (
        np.abs(heights) <= reach
    )
    rows = rows[is_over & (dots(normals_of(body, triangles[owner[rows]]), normals[pieces]) > _ALIGNED)]
    taken = np.bincount(owner[rows], minlength=len(triangles))
    starts = np.cumsum(taken) - taken
    partial = [
        Cells(
            face=int(triangles[row]), divisions=int(counts[row]), runs=runs_of(cells[rows[starts[row] :][: taken[row]]])
        )
        for row in np.flatnonzero((taken > 0) & (taken < counts**2))
    ]
    return Patch(part_id=part_id, runs=runs_of(triangles[taken == counts**2]), partial=partial or None)


def _cells(corners: Floats, counts: NDArray[np.int64]) -> tuple[NDArray[np.integer], NDArray[np.integer], Floats]:
    """For every cell of every triangle: the triangle's row, the cell's number, and its centre."""
    owner, numbers = spread(0 * counts, 2 * counts**2)
    divisions = counts[owner]
    row, column, odd = numbers // (2 * divisions), numbers // 2 % divisions, numbers % 2
    inside = row + column + odd < divisions
    second, third = (((index + (1 + odd) / 3) / divisions)[inside, None] for index in (row, column))
    a, b, c = corners[owner[inside]].transpose(1, 0, 2)
    return owner[inside], numbers[inside], a + second * (b - a) + third * (c - a)

"""The outlines in which a plane cuts parts.

Vertices in the plane are counted as above it, so every triangle is either cut in one segment or not at all. Where there
are such vertices the cut is made again with them below, and the two are united: a plane that lies in a face then gives
that face, whichever way it looks.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from manifold3d import CrossSection
from numpy.typing import ArrayLike, NDArray

from models3d.geometry.box_tree import norms
from models3d.geometry.placements import Floats
from models3d.geometry.polylines import length_of, without_collinear
from models3d.geometry.primitives import Vector
from models3d.geometry.rays import unit_vectors
from models3d.geometry.scene import Mesh, Scene
from models3d.geometry.scene_search import checked_points, scene_search
from models3d.geometry.sections.tracing import trace
from models3d.geometry.topology import following_corners

# Of a part's size, or of its float32 coordinates: closer than this is the same place.
_TOLERANCE = 2e-7


@dataclass(frozen=True, eq=False)
class Frame:
    """The plane's point (u, v) is `origin + u * u_axis + v * v_axis`, and `normal` looks at the viewer."""

    origin: Vector
    normal: Vector
    u_axis: Vector
    v_axis: Vector

    def to_world(self, points: Floats) -> Floats:
        return np.asarray(self.origin + points @ np.array([self.u_axis, self.v_axis]))


@dataclass(frozen=True, eq=False)
class Outline:
    part: int
    points: Floats
    """(k, 2) in the plane. A closed one does not repeat its start, and runs clockwise if it is a hole."""
    closed: bool
    area: float
    """Negative for a hole, and zero for an open chain."""
    length: float
    exact: bool
    """Cut from CAD faces, not from triangles."""


def frame_of(point: ArrayLike, normal: ArrayLike) -> Frame:
    """V is as near to +Z as it can be; in a level plane, U is +X. The origin is the point nearest to the file's."""
    unit = unit_vectors(normal)[0]
    x, y, z = unit.tolist()
    # Written out, because `np.cross` on single vectors would be a fifth of a small section's time.
    across = (1 - x * x, -x * y, -x * z) if math.hypot(x, y) < 1e-6 else (-y, x, 0)
    a, b, c = u_axis = np.array(across) / math.hypot(*across)
    v_axis = np.array([y * c - z * b, z * a - x * c, x * b - y * a])
    return Frame(unit * (checked_points(point)[0] @ unit), unit, u_axis, v_axis)


def section(scene: Scene, frame: Frame, parts: Sequence[int] | None = None) -> list[Outline]:
    """Of the given parts, or else of all whose role is `model`. Each part's largest outline comes first."""
    search = scene_search(scene)
    chosen = search.model_parts if parts is None else np.array(parts, np.intp)
    low, high = search.boxes[chosen].transpose(1, 0, 2)
    reach = (high - low) @ np.abs(frame.normal) / 2 + _TOLERANCE * (norms(low) + norms(high))
    near = np.abs(((low + high) / 2 - frame.origin) @ frame.normal) <= reach
    return [outline for part in chosen[near].tolist() for outline in _outlines(scene, frame, part)]


def _outlines(scene: Scene, frame: Frame, index: int) -> list[Outline]:
    part, size = scene.parts[index], scene_search(scene).size(index)
    mesh, linear = scene.meshes[part.mesh], part.placement[:3, :3]
    axes = np.array([frame.u_axis, frame.v_axis, frame.normal])
    rows, shift = axes @ linear, axes @ (part.placement[:3, 3] - frame.origin)
    tolerance = _TOLERANCE * size
    if mesh.vertices.dtype == np.float32:
        reach = max(mesh.vertices.max(), -mesh.vertices.min()) * float(np.abs(linear).max())
        tolerance = max(tolerance, _TOLERANCE * float(reach))
    heights = _along(mesh.vertices, rows[2]) + shift[2]
    in_plane = np.abs(heights) <= tolerance
    heights[in_plane] = 0
    grazing = not heights.min() < 0 < heights.max()
    regions, chains = [], list[Floats]()
    for above in (heights >= 0, heights > 0) if in_plane.any() else (heights > 0,):
        loops, ends = trace(_segments(mesh, heights, above, rows[:2]), 4 * tolerance, grazing=grazing)
        regions.append(loops)
        chains = max(chains, ends, key=lambda found: sum(map(length_of, found)))
    if in_plane.any() and not any(regions):
        # A sheet that lies in the plane has nothing on either side.
        flat = mesh.triangles[in_plane[mesh.triangles].all(axis=1)]
        regions = [list(mesh.vertices[flat] @ rows[:2].T)]
    loops, chains = ([line + shift[:2] for line in lines] for lines in (_united(regions), chains))
    return outlines_of(index, loops, chains, tolerance)


def outlines_of(
    part: int, loops: list[Floats], chains: list[Floats], tolerance: float, *, exact: bool = False
) -> list[Outline]:
    outlines = []
    for closed, lines in ((True, loops), (False, chains)):
        for line in lines:
            points = without_collinear(line, tolerance, closed=closed)
            area, length = _signed_area(points) if closed else 0.0, length_of(points, closed=closed)
            if abs(area) > tolerance * length or not closed:
                outlines.append(Outline(part, points, closed, area, length, exact))
    return sorted(outlines, key=lambda outline: -abs(outline.area))


def _along(vertices: NDArray[np.floating], row: Floats) -> Floats:
    """Not a matrix product, whose rounding depends on the row: copies of a vertex must get equal values."""
    x, y, z = vertices[..., 0], vertices[..., 1], vertices[..., 2]
    return np.asarray(x * row[..., 0] + y * row[..., 1] + z * row[..., 2], np.float64)


def _segments(mesh: Mesh, heights: Floats, above: NDArray[np.bool_], rows: Floats) -> Floats:
    """(k, 2, 2), all with the material on the same hand."""
    sides = above.view(np.uint8).take(mesh.triangles)
    counts = sides[:, 0] + sides[:, 1] + sides[:, 2]
    cut = np.flatnonzero((counts == 1) | (counts == 2))
    triangles, sides = mesh.triangles[cut], sides[cut]
    following, firsts = following_corners(sides), 3 * np.arange(len(cut))[:, None]
    crossed = firsts + np.array([sides > following, sides < following]).argmax(axis=2).T
    # From the upper end to the lower in both triangles on an edge, so that both get the very same point.
    ends = np.array([triangles.take(crossed), following_corners(triangles).take(crossed)])
    ends[:, :, 1] = ends[::-1, :, 1]
    upper, lower = heights.take(ends)
    share = (upper / (upper - lower))[..., None]
    start, end = _along(mesh.vertices.take(ends, axis=0)[..., None, :], rows)
    return np.asarray(np.where(share == 1, end, start + share * (end - start)))


def _united(regions: list[list[Floats]]) -> list[Floats]:
    """By the nonzero rule, so that shells which overlap count once and one that is inside out still counts."""
    first, *others = (CrossSection.non_zero(loops) for loops in regions)
    return [np.asarray(loop) for loop in sum(others, first).to_polygons()]


def _signed_area(points: Floats) -> float:
    u, v = (points - points[0]).T
    return float(u[:-1] @ v[1:] - u[1:] @ v[:-1]) / 2

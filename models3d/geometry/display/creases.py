"""Which edges of a mesh a person would call edges.

An angle alone does not tell. Noise bends a scan sharply all over, but in short, ragged runs; a designed edge is long,
runs on cleanly, or borders a flat face.
"""

import numpy as np

from models3d.geometry.display.surface import Flags, Surface
from models3d.geometry.placements import Floats
from models3d.geometry.topology import Indices, connected_labels, side_ends

# Just over the 30° between the sides of a 12-sided hole, the coarsest that is meant to look round.
_CREASE = np.cos(np.radians(32))
_SHALLOW_CREASE = np.cos(np.radians(8))
_RUNS_ON = np.cos(np.radians(40))
_CLEAN_RUN = 8
# In a smaller mesh, every triangle is there by design.
_SMALLEST_SCAN = 2_000
_FLAT_SHARE_OF_A_SCAN = 0.2
# As shares of a mesh's size: a long edge, and the width of a drawn line when the mesh fills the window.
_LONG = 1 / 20
_LINE_WIDTH = 1 / 1000
_MOST_INK = 0.25


def find_creases(surface: Surface) -> tuple[Flags, Flags]:
    """For each edge: whether shading breaks there, and whether it is drawn as a line."""
    edges, mesh_count = surface.edges, len(surface.sizes)
    sharp = (surface.cosines < _CREASE) | (edges.counts == 1) | _shallow_creases(surface)
    found = np.flatnonzero(sharp)
    left, right = edges.first[found] // 3, edges.last[found] // 3
    owners = surface.owners[left]
    ends = side_ends(surface.triangles, edges.first[found])
    spans = (surface.points[ends[:, 1]] - surface.points[ends[:, 0]]).astype(np.float64)
    lengths = np.linalg.norm(spans, axis=1)
    directions = spans / np.where(lengths > 0, lengths, 1)[:, None]
    evident = (lengths > _LONG * surface.sizes[owners]) | _in_clean_run(ends, directions)

    triangle_counts = np.bincount(surface.owners)
    large = triangle_counts >= _SMALLEST_SCAN
    scanned = large & (np.bincount(surface.owners, surface.flat) < _FLAT_SHARE_OF_A_SCAN * triangle_counts)
    doubtful = scanned[owners] & ~evident & (edges.counts[found] > 1)
    # A scan's flat base is far larger than the triangles along its rim; a chance pair of coplanar triangles is not.
    doubtful &= np.maximum(surface.facet_areas[left], surface.facet_areas[right]) < 50 * lengths**2
    sharp[found[doubtful]] = False

    # Voxel steps and loose triangles are real edges, but so many that they would hide the surface.
    ink = np.bincount(owners[~doubtful], lengths[~doubtful], mesh_count) * _LINE_WIDTH * surface.sizes
    blackened = large & (ink > _MOST_INK * np.bincount(surface.owners, surface.areas))
    drawn = sharp.copy()
    drawn[found[blackened[owners] & ~evident]] = False
    return sharp, drawn


def _shallow_creases(surface: Surface) -> Flags:
    """A ridge or a shallow chamfer. A curve bends again at a facet's far side; these bend once and stop."""
    edges = surface.edges
    bent = np.flatnonzero(surface.joined & (surface.cosines >= _CREASE))
    bent = bent[surface.flat[edges.first[bent] // 3] | surface.flat[edges.last[bent] // 3]]
    left, right = edges.first[bent] // 3, edges.last[bent] // 3
    apart = surface.facets[left] != surface.facets[right]
    bent, left, right = bent[apart], left[apart], right[apart]
    facets = surface.facets[np.concatenate([left, right])]
    neighbours = surface.facets[np.concatenate([right, left])]
    some_neighbour = np.zeros(len(surface.facets), dtype=np.int32)
    some_neighbour[facets] = neighbours
    curves_on = np.zeros(len(surface.facets), dtype=bool)
    curves_on[facets[some_neighbour[facets] != neighbours]] = True
    left_stops, right_stops = ~curves_on[facets].reshape(2, -1)
    left_areas, right_areas = surface.facet_areas[left], surface.facet_areas[right]
    stops = left_stops & right_stops
    stops |= left_stops & (right_areas > 4 * left_areas) | right_stops & (left_areas > 4 * right_areas)
    shallow = np.zeros(len(edges.first), dtype=bool)
    shallow[bent] = stops & surface.flat[left] & surface.flat[right] & (surface.cosines[bent] < _SHALLOW_CREASE)
    return shallow


def _in_clean_run(ends: Indices, directions: Floats) -> Flags:
    """Whether each edge is one of several in a row that neither branch nor turn sharply."""
    vertices = ends.ravel()
    plain = np.flatnonzero(np.bincount(vertices)[vertices] == 2).astype(np.int32)
    one, other = plain[np.argsort(vertices[plain])].reshape(-1, 2).T
    cosines = np.einsum("ij,ij->i", directions[one // 2], directions[other // 2])
    onward = np.where(one % 2 == other % 2, -cosines, cosines) > _RUNS_ON
    runs = connected_labels(len(ends), one[onward] // 2, other[onward] // 2)
    return np.asarray(np.bincount(runs)[runs] >= _CLEAN_RUN)

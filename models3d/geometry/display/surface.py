"""A batch of meshes as welded surfaces: what both the feature edges and the smooth normals are worked out from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.areas import area_vectors, chunks, lengths
from models3d.geometry.batches import Batch
from models3d.geometry.placements import Floats
from models3d.geometry.scene import Points, Triangles
from models3d.geometry.topology import Edges, Indices, connected_labels, find_edges
from models3d.geometry.weld import weld

Flags = NDArray[np.bool_]

_COPLANAR = np.cos(np.radians(0.1))
# A triangle lower than this share of its mesh's size is a line as far as float32 can tell, and faces nowhere.
_THINNEST = 2e-7


@dataclass(frozen=True, eq=False)
class Surface:
    points: Points
    triangles: Triangles
    """In the batch's order. Different meshes share no point."""
    owners: Indices
    """(m,) each triangle's mesh."""
    sizes: Floats
    """(k,) the diagonal of each mesh's box."""
    normals: NDArray[np.float32]
    """(m, 3) unit vectors, or zero for a triangle without area."""
    areas: Floats
    edges: Edges
    cosines: NDArray[np.float32]
    """(e,) of the angle by which the surface bends at an edge; the sharpest, where more than two triangles meet."""
    joined: Flags
    """(e,) whether just two triangles meet at an edge, both with area and wound the same way."""
    facets: Indices
    """(m,) equal for neighbours in one plane."""
    facet_areas: Floats
    """(m,) the area of each triangle's whole facet."""
    flat: Flags
    """(m,) whether a triangle shares its facet with another."""


def surface_of(batch: Batch) -> Surface:
    points, triangles = _welded(batch)
    owners = batch.triangle_owners()
    sizes = np.linalg.norm(np.diff(batch.bounds(), axis=1)[:, 0], axis=1)
    edges = find_edges(triangles)
    normals, areas = _normals_and_areas(points, triangles, sizes, owners)
    cosines, joined = _bends(triangles, edges, normals, areas > 0)
    coplanar = joined & (cosines > _COPLANAR)
    facets = connected_labels(len(triangles), edges.first[coplanar] // 3, edges.last[coplanar] // 3)
    facet_areas = np.asarray(np.bincount(facets, areas), dtype=np.float64)[facets]
    flat = (np.bincount(facets) > 1)[facets]
    return Surface(points, triangles, owners, sizes, normals, areas, edges, cosines, joined, facets, facet_areas, flat)


def _welded(batch: Batch) -> tuple[Points, Triangles]:
    points, numbers = weld(batch.vertices)
    if len(batch.meshes) > 1:
        owners = np.repeat(np.arange(len(batch.meshes)), np.diff(batch.vertex_starts))
        keys, inverse = np.unique(owners * len(points) + numbers, return_inverse=True)
        points, numbers = points[keys % len(points)], inverse.astype(np.int32)
    return np.ascontiguousarray(points), numbers[batch.triangles]


def _normals_and_areas(
    points: Points, triangles: Triangles, sizes: Floats, owners: Indices
) -> tuple[NDArray[np.float32], Floats]:
    normals, areas = np.empty(triangles.shape, dtype=np.float32), np.empty(len(triangles))
    for chunk in chunks(len(triangles)):
        vectors = area_vectors(points, triangles[chunk])
        area = lengths(vectors)
        a, b, c = points.take(triangles[chunk].T, axis=0)
        span = np.maximum(lengths((b - a).T.astype(np.float64)), lengths((c - a).T.astype(np.float64)))
        # The second bound spares the small but well-shaped triangles of a very large mesh.
        area[2 * area <= span * np.minimum(_THINNEST * sizes[owners[chunk]], span / 100)] = 0
        areas[chunk] = area
        normals[chunk] = (vectors / np.where(area > 0, area, np.inf)).T
    return normals, areas


def _bends(
    triangles: Triangles, edges: Edges, normals: NDArray[np.float32], has_area: Flags
) -> tuple[NDArray[np.float32], Flags]:
    cosines, joined = np.empty(len(edges.first), dtype=np.float32), edges.counts == 2
    corners = triangles.reshape(-1)
    for chunk in chunks(len(cosines)):
        first, last = edges.first[chunk], edges.last[chunk]
        left, right = first // 3, last // 3
        cosine = np.einsum("ij,ij->i", normals.take(left, axis=0), normals.take(right, axis=0))
        agree = corners.take(first) != corners.take(last)
        solid = has_area.take(left) & has_area.take(right)
        cosines[chunk] = np.where(solid, np.where(agree, cosine, -cosine), 1)
        joined[chunk] &= agree & solid
    if (crowded := edges.counts > 2).any():
        # Without the sign, so that a sheet which is stored once for each side has no crease within it.
        members, counts = edges.sides[np.repeat(crowded, edges.counts)] // 3, edges.counts[crowded]
        references = np.repeat(edges.first[crowded] // 3, counts)
        cosine = np.abs(np.einsum("ij,ij->i", normals[members], normals[references]))
        cosine[~(has_area[members] & has_area[references])] = 1
        cosines[crowded] = np.minimum.reduceat(cosine, np.cumsum(counts) - counts)
    return cosines, joined

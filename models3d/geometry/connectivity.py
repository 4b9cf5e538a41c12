"""A mesh as a surface to walk over: welded, with each triangle's neighbours."""

from collections.abc import Callable
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from models3d.geometry.areas import area_vectors, chunks, lengths
from models3d.geometry.placements import Floats
from models3d.geometry.scene import Mesh, Triangles
from models3d.geometry.topology import Edges, Indices, connected_labels, find_edges, side_ends
from models3d.geometry.weld import weld

NO_NEIGHBOUR = -1
_FLOAT32_STEP = float(np.finfo(np.float32).eps)


@dataclass(frozen=True, eq=False)
class Connectivity:
    vertices: Floats
    """(n, 3): each position once."""
    triangles: Triangles
    """(m, 3) into `vertices`, in the mesh's order."""
    neighbours: Indices
    """(m, 3): the triangle across the side from corner i to the next; NO_NEIGHBOUR at open and non-manifold edges.

    A triangle that names a vertex twice, or repeats another, has none and does not come between the rest.
    """
    normals: Floats
    """(m, 3) unit vectors. A triangle without area has that of a neighbour, or zero if it has none.

    Where triangles are wound against most of their surface, their normals agree with that surface all the same.
    """
    areas: Floats
    repeats: Indices
    """(2, k): triangles that the file has again, and their first occurrences."""


_known: WeakKeyDictionary[Mesh, Connectivity] = WeakKeyDictionary()


def connectivity(mesh: Mesh) -> Connectivity:
    if mesh not in _known:
        _known[mesh] = _connect(mesh)
    return _known[mesh]


def flood(
    neighbours: Indices, seeds: Indices, limit: int, accepts: Callable[[Indices], NDArray[np.bool_]] | None = None
) -> Indices:
    """The seeds, then ring after ring of the neighbours that `accepts` lets in, until there are `limit` or more."""
    # The extra slot is the one that NO_NEIGHBOUR names.
    unseen = np.ones(len(neighbours) + 1, dtype=bool)
    unseen[NO_NEIGHBOUR] = unseen[seeds] = False
    rings, count = [seeds], len(seeds)
    # With int32 indices and mixed masks, `take`, `put` and `compress` are twice as fast as brackets.
    while len(rings[-1]) and count < limit:
        ring = neighbours.take(rings[-1], axis=0).ravel()
        ring = distinct(ring.compress(unseen.take(ring)))
        unseen.put(ring, False)
        rings.append(ring if accepts is None else ring.compress(accepts(ring)))
        count += len(rings[-1])
    return np.concatenate(rings)


def distinct(indices: Indices) -> Indices:
    """Ascending. `np.unique` hashes integers before it sorts them, which is several times slower."""
    ordered = indices.flatten()
    ordered.sort()
    is_new = np.empty(len(ordered), dtype=bool)
    is_new[:1], is_new[1:] = True, ordered[1:] != ordered[:-1]
    return ordered.compress(is_new)


def _connect(mesh: Mesh) -> Connectivity:
    positions, indices = weld(mesh.vertices)
    vertices = positions.astype(np.float64)
    triangles, edges = _close_cracks(vertices, indices[mesh.triangles])
    repeats = _repeats(triangles, edges)
    if repeats.size:
        single = triangles.copy()
        single[repeats[0]] = 0
        edges = find_edges(single)
    first, last = edges.first, edges.last
    if not (paired := edges.counts == 2).all():
        first, last = first[paired], last[paired]
    del edges
    neighbours = np.full(triangles.shape, NO_NEIGHBOUR, dtype=np.int32)
    for chunk in chunks(len(first)):
        neighbours.reshape(-1)[first[chunk].astype(np.intp)] = last[chunk] // 3
        neighbours.reshape(-1)[last[chunk].astype(np.intp)] = first[chunk] // 3
    normals, areas = np.empty(triangles.shape), np.empty(len(triangles))
    for chunk in chunks(len(triangles)):
        vectors = area_vectors(vertices, triangles[chunk])
        areas[chunk] = lengths(vectors)
        np.divide(vectors, np.maximum(areas[chunk], np.finfo(float).tiny), out=normals[chunk].T)
    surface = Connectivity(vertices, triangles, neighbours, normals, areas, repeats)
    _orient(surface, first, last)
    _lend_normals(surface)
    return surface


def _rounding(vertices: Floats) -> float:
    """How far float32 moves a vertex, but never a share of the mesh's size that could be a real detail."""
    if not len(vertices):
        return 0.0
    size = max(float(np.ptp(column)) for column in vertices.T)
    return min(_FLOAT32_STEP * float(max(vertices.max(), -vertices.min())), 1e-6 * size)


def _close_cracks(vertices: Floats, triangles: Triangles) -> tuple[Triangles, Edges]:
    """Exporters that mesh each face alone leave the two sides of an edge a rounding error apart."""
    edges = find_edges(triangles)
    loose = distinct(side_ends(triangles, edges.first[edges.counts == 1]))
    if not len(loose):
        return triangles, edges
    pairs = KDTree(vertices[loose]).query_pairs(2 * _rounding(vertices), output_type="ndarray").astype(np.int32)
    if not len(pairs):
        return triangles, edges
    labels = connected_labels(len(loose), pairs[:, 0], pairs[:, 1])
    renamed = np.arange(len(vertices), dtype=np.int32)
    renamed[loose] = loose[np.unique(labels, return_index=True)[1]][labels]
    triangles = renamed[triangles]
    return triangles, find_edges(triangles)


def _repeats(triangles: Triangles, edges: Edges) -> Indices:
    if not (edges.counts > 2).any():
        return np.empty((2, 0), dtype=np.int32)
    suspects = distinct(edges.sides[(edges.counts > 2).repeat(edges.counts)] // 3)
    corners = triangles[suspects]
    turned = np.take_along_axis(corners, (corners.argmin(axis=1)[:, None] + np.arange(3)) % 3, axis=1)
    numbers = weld(turned)[1]
    originals = suspects[np.unique(numbers, return_index=True)[1]][numbers]
    return np.stack([suspects, originals])[:, suspects != originals]


def _orient(surface: Connectivity, first: Indices, last: Indices) -> None:
    """Each triangle has a front and a back, and shared sides link those that lie on one side of the surface."""
    corners, count = surface.triangles.reshape(-1), len(surface.triangles)
    disagree = corners.take(first) == corners.take(last)
    if not disagree.any():
        return
    one, other = first // 3, last // 3
    across = np.concatenate([other + count * disagree, other + count * ~disagree]).astype(np.int32)
    labels = connected_labels(2 * count, np.concatenate([one, one + count]), across)
    fronts = np.bincount(labels[:count], surface.areas, 2 * count)
    surface.normals[fronts[labels[:count]] < fronts[labels[count:]]] *= -1
    surface.normals[surface.repeats[0]] = surface.normals[surface.repeats[1]]


def _lend_normals(surface: Connectivity) -> None:
    """A triangle whose corners are in line lies along the neighbour across its longest side."""
    rounding = _rounding(surface.vertices)
    suspects = np.flatnonzero(surface.areas <= rounding * np.ptp(surface.vertices)) if rounding else np.empty(0, int)
    corners = surface.vertices[surface.triangles[suspects]]
    sides = np.linalg.norm(corners[:, [1, 2, 0]] - corners, axis=2)
    in_line = 2 * surface.areas[suspects] <= rounding * sides.max(axis=1)
    waiting, sides = suspects[in_line], sides[in_line]
    has_normal = np.ones(len(surface.areas) + 1, dtype=bool)
    has_normal[NO_NEIGHBOUR] = has_normal[waiting] = False
    while len(waiting):
        around = surface.neighbours[waiting]
        lenders = around[np.arange(len(waiting)), np.where(has_normal[around], sides, -1).argmax(axis=1)]
        served = has_normal[lenders]
        if not served.any():
            break
        surface.normals[waiting[served]] = surface.normals[lenders[served]]
        has_normal[waiting[served]] = True
        waiting, sides = waiting[~served], sides[~served]

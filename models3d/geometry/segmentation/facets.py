"""Facets: the connected sets of triangles in one plane. A facet is a plane of the part, or one step of a curve."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.areas import chunks
from models3d.geometry.connectivity import Connectivity
from models3d.geometry.placements import Floats
from models3d.geometry.segmentation.groups import Groups, largest_by, sum_by
from models3d.geometry.segmentation.precision import Precision
from models3d.geometry.topology import Indices, connected_labels

CREASE = np.radians(41)
"""A polygon of nine sides or more is a circle. An octagon is planes, since a square with 45° chamfers is one."""
_NEARLY_FLAT = np.radians(1)
_WIDE = 200
"""A facet of this many triangles is no step of a curve."""


@dataclass(frozen=True, eq=False)
class Facets:
    surface: Connectivity
    precision: Precision
    of_triangle: Indices
    triangles: Groups
    vertices: Groups
    neighbours: Groups
    turns: Floats
    """Radians between a facet and each of `neighbours.members`."""
    normals: Floats
    centroids: Floats
    areas: Floats
    residuals: Floats
    is_plane: NDArray[np.bool_]
    """Those that are planes whatever lies around them."""
    regions: Indices
    """Equal for facets that are connected without crossing a crease or a sure plane."""
    region_facets: Groups


def shared_sides(surface: Connectivity, triangles: Indices, precision: Precision) -> tuple[Indices, Indices, Floats]:
    """Each pair of neighbours once, and how far they are from one plane: up to 1, rounding explains it."""
    around = surface.neighbours[triangles]
    rows, sides = np.nonzero(around > triangles[:, None])
    first, second = triangles[rows], around[rows, sides]
    bends = np.empty(len(first))
    for chunk in chunks(len(first)):
        one, other, side = first[chunk], second[chunk], sides[chunk]
        edge = surface.vertices.take(surface.triangles[one, side], axis=0)
        edge -= surface.vertices.take(surface.triangles[one, side - 2], axis=0)
        turn = _chord(surface.normals.take(one, axis=0) - surface.normals.take(other, axis=0))
        height = 2 * np.minimum(surface.areas[one], surface.areas[other]) / _chord(edge)
        bends[chunk] = turn * np.maximum(height / (4 * precision.rounding), 1 / _NEARLY_FLAT)
    return first, second, bends


def find_facets(surface: Connectivity, precision: Precision) -> Facets:
    total = len(surface.triangles)
    first, second, bends = shared_sides(surface, np.arange(total, dtype=np.int32), precision)
    # Steps that are each too small to see can add up to a curve. Such a facet is split more finely, then altogether.
    for strictness in (0.25, -1.0, -1.0):
        flat = bends <= 1
        labels = connected_labels(total, first[flat], second[flat])
        count = int(labels.max()) + 1
        vertices = Groups.of_pairs(labels.repeat(3), surface.triangles.ravel(), count)
        normals, centroids, areas = _planes(surface, labels, count)
        owners = np.arange(count, dtype=np.int32).repeat(vertices.sizes)
        offsets = surface.vertices.take(vertices.members, axis=0) - centroids.take(owners, axis=0)
        away = np.einsum("ij,ij->i", offsets, normals.take(owners, axis=0))
        is_bent = (largest_by(owners, np.abs(away), count) > precision.tolerance) & (vertices.sizes > 3)
        if not is_bent.any():
            break
        bends[is_bent[labels[first]] & (bends > strictness)] = np.inf
    one, other = labels[first[~flat]], labels[second[~flat]]
    one, other = one[one != other], other[one != other]
    neighbours = Groups.of_pairs(np.concatenate([one, other]), np.concatenate([other, one]), count)
    one, other = np.arange(count, dtype=np.int32).repeat(neighbours.sizes), neighbours.members
    turns = 2 * np.arcsin(np.minimum(_chord(normals.take(one, axis=0) - normals.take(other, axis=0)) / 2, 1))
    triangles = Groups.by_label(labels, count)
    is_smooth = turns < CREASE
    is_plane = (triangles.sizes >= _WIDE) | ((triangles.sizes > 4) & (sum_by(one, is_smooth, count) == 0))
    is_smooth &= ~is_plane[one] & ~is_plane[other]
    regions = connected_labels(count, one[is_smooth], other[is_smooth])
    residuals = np.sqrt(sum_by(owners, away * away, count) / vertices.sizes)
    region_facets = Groups.by_label(regions, int(regions.max()) + 1)
    return Facets(
        surface,
        precision,
        labels,
        triangles,
        vertices,
        neighbours,
        turns,
        normals,
        centroids,
        areas,
        residuals,
        is_plane,
        regions,
        region_facets,
    )


def _planes(surface: Connectivity, labels: Indices, count: int) -> tuple[Floats, Floats, Floats]:
    # Never zero, so that a triangle without area still has a place and a direction.
    weights = surface.areas + 1e-100
    areas = sum_by(labels, weights, count)
    normals = sum_by(labels, surface.normals * weights[:, None], count) / areas[:, None]
    normals /= np.maximum(_chord(normals), 1e-100)[:, None]
    corners = sum(surface.vertices.take(column, axis=0) for column in surface.triangles.T)
    return normals, sum_by(labels, corners * weights[:, None], count) / (3 * areas[:, None]), areas


def _chord(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)))

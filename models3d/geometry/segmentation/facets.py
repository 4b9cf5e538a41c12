"""Facets: the connected sets of triangles in one plane. A facet is a plane of the part, or one step of a curve."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.areas import chunks
from models3d.geometry.box_tree import norms
from models3d.geometry.connectivity import Connectivity
from models3d.geometry.placements import Floats
from models3d.geometry.segmentation.groups import Groups, largest_by, sum_by, where
from models3d.geometry.segmentation.precision import Precision
from models3d.geometry.topology import Indices, connected_labels, side_ends

CREASE = np.radians(41)
"""A polygon of nine sides or more is a circle. An octagon is planes, since a square with 45° chamfers is one."""
_NEARLY_FLAT = np.radians(1)
_PARINGS = 2
_WIDE = 200
"""A facet of this many triangles is no step of a curve."""


@dataclass(frozen=True, eq=False)
class Facets:
    surface: Connectivity
    precision: Precision
    of_triangle: Indices
    triangles: Groups
    examples: Indices
    """Each facet's largest triangle."""
    vertices: Groups
    """Those that a curved surface must pass through."""
    neighbours: Groups
    turns: Floats
    """Radians between a facet and each of `neighbours.members`."""
    contacts: Floats
    """The length of the sides that they share."""
    normals: Floats
    centroids: Floats
    areas: Floats
    residuals: Floats
    is_plane: NDArray[np.bool_]
    """Those that are planes whatever lies around them."""
    regions: Indices
    """Equal for facets that are connected without crossing a crease or a sure plane."""
    region_facets: Groups


@dataclass(frozen=True, eq=False)
class Sides:
    """Each pair of neighbouring triangles once."""

    first: Indices
    second: Indices
    sides: Indices
    """Of `first`, numbered as in `topology`."""
    lengths: Floats
    bends: Floats
    """How far the two are from one plane. Up to 1, rounding explains it."""


def shared_sides(surface: Connectivity, triangles: Indices, precision: Precision) -> Sides:
    around = surface.neighbours[triangles]
    rows, sides = np.nonzero(around > triangles[:, None])
    first, second = triangles[rows], around[rows, sides]
    spans, bends = np.empty((2, len(first)))
    for chunk in chunks(len(first)):
        one, other, side = first[chunk], second[chunk], sides[chunk]
        edge = surface.vertices.take(surface.triangles[one, side], axis=0)
        edge -= surface.vertices.take(surface.triangles[one, side - 2], axis=0)
        turn = norms(surface.normals.take(one, axis=0) - surface.normals.take(other, axis=0))
        spans[chunk] = norms(edge)
        height = 2 * np.minimum(surface.areas[one], surface.areas[other]) / spans[chunk]
        bends[chunk] = turn * np.maximum(height / (4 * precision.rounding), 1 / _NEARLY_FLAT)
    return Sides(first, second, (3 * first + sides).astype(np.int32), spans, bends)


def find_facets(surface: Connectivity, precision: Precision) -> Facets:
    total = len(surface.triangles)
    sides = shared_sides(surface, np.arange(total, dtype=np.int32), precision)
    first, second, flat = sides.first, sides.second, sides.bends <= 1
    # Steps that are each too small to see can add up to a curve. What strays from a facet's plane is cut loose.
    for attempt in range(_PARINGS + 2):
        labels = connected_labels(total, *np.concatenate([[first[flat], second[flat]], surface.repeats], axis=1))
        count = int(labels.max()) + 1
        vertices = Groups.of_pairs(labels.repeat(3), surface.triangles.ravel(), count)
        normals, centroids, areas = _planes(surface, labels, count)
        owners = np.arange(count, dtype=np.int32).repeat(vertices.sizes)
        offsets = surface.vertices.take(vertices.members, axis=0) - centroids.take(owners, axis=0)
        away = np.einsum("ij,ij->i", offsets, normals.take(owners, axis=0))
        is_bent = (largest_by(owners, np.abs(away), count) > 0.7 * precision.tolerance) & (vertices.sizes > 3)
        if not is_bent.any():
            break
        loose = where(is_bent[labels])
        if attempt < _PARINGS:
            corners = surface.vertices[surface.triangles[loose]] - centroids[labels[loose], None]
            heights = np.abs(np.einsum("tci,ti->tc", corners, normals[labels[loose]])).max(axis=1)
            loose = loose[heights > precision.tolerance / 2]
        flat &= ~np.isin(first, loose, kind="table") & ~np.isin(second, loose, kind="table")
    apart = labels[first] != labels[second]
    one, other = labels[first[apart]].astype(np.int64), labels[second[apart]].astype(np.int64)
    pairs, places = np.unique(np.concatenate([one << 32 | other, other << 32 | one]), return_inverse=True)
    contacts = np.bincount(places, np.tile(sides.lengths[apart], 2)).astype(np.float64)
    inner, outer = (pairs >> 32).astype(np.int32), pairs.astype(np.int32)
    neighbours = Groups.of_sorted(inner, outer, count)
    turns = 2 * np.arcsin(np.minimum(norms(normals.take(inner, axis=0) - normals.take(outer, axis=0)) / 2, 1))
    triangles = Groups.by_label(labels, count)
    is_smooth = turns < CREASE
    is_strip = (sum_by(inner, is_smooth, count) == 2) & (vertices.sizes > 4)
    soft = where(apart)[is_smooth[places[: len(one)]]]
    # The crown of a torus can be a flat ring of many equal triangles.
    largest = largest_by(labels, surface.areas, count)
    is_even = (largest * triangles.sizes < 1.5 * areas) & (vertices.sizes >= triangles.sizes)
    is_plane = ((triangles.sizes >= _WIDE) & ~is_even) | (
        (triangles.sizes > 4) & (sum_by(inner, is_smooth, count) == 0)
    )
    is_smooth &= ~is_plane[inner] & ~is_plane[outer]
    regions = connected_labels(count, inner[is_smooth], outer[is_smooth])
    examples = np.empty(count, dtype=np.int32)
    is_largest = surface.areas == largest[labels]
    examples[labels[is_largest]] = where(is_largest)
    residuals = np.sqrt(sum_by(owners, away * away, count) / vertices.sizes)
    region_facets = Groups.by_label(regions, int(regions.max()) + 1)
    return Facets(
        surface,
        precision,
        labels,
        triangles,
        examples,
        _on_curves(surface, vertices, labels, sides.sides[soft], second[soft], is_strip),
        neighbours,
        turns,
        contacts,
        normals,
        centroids,
        areas,
        residuals,
        is_plane,
        regions,
        region_facets,
    )


def _on_curves(
    surface: Connectivity,
    vertices: Groups,
    labels: Indices,
    sides: Indices,
    across: Indices,
    is_strip: NDArray[np.bool_],
) -> Groups:
    """Where meshes are cut by meshes, as in OpenSCAD, new vertices lie on the chords of a cylinder or cone.

    Those on the two rulings of a strip are still on the true surface, so only they are kept.
    """
    if not is_strip.any():
        return vertices
    count = len(is_strip)
    owners = np.concatenate([labels[sides // 3], labels[across]])
    ends = np.tile(side_ends(surface.triangles, sides), (2, 1))[is_strip[owners]]
    rulings = Groups.of_pairs(owners[is_strip[owners]].repeat(2), ends.ravel(), count)
    is_cut = rulings.sizes >= 4
    return Groups(
        np.concatenate([vertices.members, rulings.members]),
        np.where(is_cut, rulings.starts + np.int32(len(vertices.members)), vertices.starts),
        np.where(is_cut, rulings.sizes, vertices.sizes),
    )


def _planes(surface: Connectivity, labels: Indices, count: int) -> tuple[Floats, Floats, Floats]:
    # Never zero, so that a triangle without area still has a place and a direction.
    weights = surface.areas + 1e-100
    areas = sum_by(labels, weights, count)
    normals = sum_by(labels, surface.normals * weights[:, None], count) / areas[:, None]
    normals /= np.maximum(norms(normals), 1e-100)[:, None]
    corners = sum(surface.vertices.take(column, axis=0) for column in surface.triangles.T)
    return normals, sum_by(labels, corners * weights[:, None], count) / (3 * areas[:, None]), areas

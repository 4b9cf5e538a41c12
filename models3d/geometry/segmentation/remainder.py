"""What becomes of the facets that no curved surface took: strays of a neighbour, planes, or freeform."""

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.placements import Floats
from models3d.geometry.segmentation.curves import Curves
from models3d.geometry.segmentation.facets import CREASE
from models3d.geometry.segmentation.groups import largest_by, mean_by, sum_by, where
from models3d.geometry.segmentation.hypotheses import CURVED
from models3d.geometry.segmentation.sheet import Sheet
from models3d.geometry.segmentation.spreading import FREE
from models3d.geometry.topology import Indices, connected_labels

_STRAY_RINGS = 12
_GENTLE = np.radians(20)
_FEW_FACETS = 4
_PROMINENT = 5
_MANY_CORNERS = 8
_ISLAND = 100
_CONVINCING_VERTICES = 20


def adopt_strays(sheet: Sheet, curves: Curves) -> None:
    """Along a trimmed edge, slivers face any way and vertices lie a little off. They join the surface beside them."""
    precision = sheet.facets.precision
    is_changed = np.ones(len(sheet), dtype=bool)
    for _ in range(_STRAY_RINGS):
        links = where((curves.owners[sheet.second] == FREE) & is_changed[sheet.first])
        kinds = curves.facet_kinds()[sheet.first[links]]
        is_changed[:] = False
        for rank in np.unique(kinds[kinds >= 0]):
            inner, strays = sheet.first[links[kinds == rank]], sheet.second[links[kinds == rank]]
            shapes, kind = curves.shapes[curves.owners[inner]], CURVED[rank]
            sag, facing = sheet.sag_and_facing(kind, shapes, strays)
            inner_sag = sheet.sag_and_facing(kind, shapes, inner)[0]
            away = sheet.farthest(kind, shapes, strays)
            is_triangle = sheet.corner_counts[strays] == 3
            joins = (away <= precision.slack) & (sag <= 4 * inner_sag + precision.slack)
            joins &= is_triangle | ((np.abs(facing) > np.cos(_GENTLE)) & (sheet.corner_counts[strays] < _MANY_CORNERS))
            # The first row of a tangent neighbour can be as near, but it is as far off as its own width makes it.
            joins &= (away <= precision.tolerance) | (away <= 0.002 * np.sqrt(sheet.areas[strays]))
            curves.owners[strays[joins]] = curves.owners[inner[joins]]
            is_changed[strays[joins]] = True
        if not is_changed.any():
            break


def join_planes(sheet: Sheet, curves: Curves) -> Indices:
    """For each facet, the larger neighbour in whose plane it lies, or else itself."""
    planes = np.arange(len(sheet), dtype=np.int32)
    is_free = curves.owners == FREE
    links = where(is_free[sheet.first] & is_free[sheet.second])
    shapes = np.concatenate([sheet.facets.centroids[sheet.ids], sheet.normals, np.zeros((len(sheet), 2))], axis=1)
    for _ in range(_STRAY_RINGS):
        hosts, guests = planes[sheet.first[links]], sheet.second[links]
        usable = (sheet.corner_counts[hosts] > 4) & (sheet.areas[hosts] > sheet.areas[planes[guests]])
        hosts, guests = hosts[usable], guests[usable]
        away = sheet.farthest("plane", shapes[hosts], guests)
        precision = sheet.facets.precision
        joins = away <= np.clip(2e-4 * np.sqrt(sheet.areas[guests]), precision.tolerance, precision.slack)
        if not joins.any():
            break
        planes[guests[joins]] = hosts[joins]
        planes = planes[planes]
    return planes


def find_freeform(sheet: Sheet, curves: Curves, planes: Indices, errors: Floats) -> NDArray[np.bool_]:
    """Every facet is flat, so a plane has to stand out: by its creases, by its size, or by its company."""
    count = len(sheet) + len(curves.shapes)
    patches = np.where(curves.owners == FREE, planes, curves.owners + len(sheet)).astype(np.int32)
    apart = patches[sheet.first] != patches[sheet.second]
    one, other, turns = patches[sheet.first[apart]], patches[sheet.second[apart]], sheet.turns[apart]
    corners = sheet.vertices_of(patches, np.arange(len(sheet), dtype=np.int32), count).sizes
    areas = sum_by(patches, sheet.areas, count)
    is_flat = np.arange(count) < len(sheet)

    is_soft = (turns < CREASE) & is_flat[one] & is_flat[other]
    soft_neighbours = sum_by(one, is_soft, count)
    usual_area = sum_by(one, areas[other] * is_soft, count) / np.maximum(soft_neighbours, 1)
    is_prominent = is_flat & (((corners > 3) & (areas > _PROMINENT * usual_area)) | (corners >= _MANY_CORNERS))
    is_step = is_soft & ~is_prominent[one] & ~is_prominent[other]
    runs = connected_labels(count, one[is_step], other[is_step])
    is_gentle = sum_by(one, is_step & (turns < _GENTLE), count) > 0
    is_freeform = is_gentle & (np.bincount(runs)[runs] > _FEW_FACETS)

    is_freeform[: len(sheet)] |= ~sheet.normals.any(axis=1)

    is_weak = np.where(is_flat, ~is_prominent, corners < _CONVINCING_VERTICES)
    is_rough = np.concatenate([np.zeros(len(sheet)), errors]) > 0.3 * sheet.tolerance
    neighbours = np.bincount(one, minlength=count)
    for _ in range(_STRAY_RINGS):
        touches = sum_by(one, is_freeform[other], count)
        blends = sum_by(one, is_freeform[other] & (turns < CREASE), count)
        falls = is_weak & np.where(is_flat, (blends > 0) | (touches >= corners - 1), blends > 0.6 * neighbours)
        falls |= is_rough & (
            sum_by(one, (is_freeform | is_rough)[other] & (turns < _GENTLE), count) > 0.35 * neighbours
        )
        falls |= is_rough & is_weak & (blends > 1)
        if not (falls & ~is_freeform).any():
            break
        is_freeform |= falls

    is_sure = np.where(is_flat, is_prominent, ~is_weak)
    is_sure &= (
        ~is_flat | (corners > 4) | (areas > _PROMINENT * largest_by(one, areas[other] * is_freeform[other], count))
    )
    is_solid = ~is_freeform[one] & ~is_freeform[other]
    islands = connected_labels(count, one[is_solid], other[is_solid])
    shore = where(~is_freeform[one] & is_freeform[other])
    coast = islands[one[shore]]
    # An island in a freeform surface is chance, unless it has a sure patch and either creases or size to show.
    is_large = sum_by(islands, areas, count) > _ISLAND * mean_by(coast, areas[other[shore]], count)
    is_real = (sum_by(islands, is_sure, count) > 0) & (is_large | (mean_by(coast, turns[shore] >= CREASE, count) > 0.4))
    is_real |= sum_by(islands[patches], sheet.is_by_plane, count) > 0
    is_real |= sum_by(islands, ~is_flat & ~is_rough & ~is_freeform & (corners > 2 * _CONVINCING_VERTICES), count) > 0
    is_real |= np.bincount(coast, minlength=count) == 0
    return np.asarray((is_freeform | ~is_real[islands])[patches])

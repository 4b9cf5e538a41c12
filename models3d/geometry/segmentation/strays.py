"""Facets that were missed by the surface that they belong to."""

import numpy as np

from models3d.geometry.segmentation.curves import Curves
from models3d.geometry.segmentation.groups import where
from models3d.geometry.segmentation.hypotheses import CURVED
from models3d.geometry.segmentation.sheet import Sheet
from models3d.geometry.segmentation.spreading import FREE
from models3d.geometry.topology import Indices

_STRAY_RINGS = 12
_FACING = np.cos(np.radians(20))
_MOST_CORNERS = 7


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
            joins &= is_triangle | ((np.abs(facing) > _FACING) & (sheet.corner_counts[strays] <= _MOST_CORNERS))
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

"""Facets that were missed by the surface that they belong to."""

import numpy as np

from models3d.geometry.connectivity import distinct
from models3d.geometry.segmentation.curves import Curves
from models3d.geometry.segmentation.facets import CREASE
from models3d.geometry.segmentation.groups import Groups, largest_by, mean_by, sum_by, where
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


def adopt_cut_facets(sheet: Sheet, curves: Curves) -> None:
    """What a mesh boolean leaves of a facet has corners just under the surface, no deeper than whole facets sag."""
    is_cut = (sheet.plane_contacts > 0) | (sum_by(sheet.first, sheet.turns >= CREASE, len(sheet)) > 0)
    # With so few neighbours, it has an open border.
    is_cut |= sheet.smooth.sizes < 3
    links = where((curves.owners[sheet.second] == FREE) & is_cut[sheet.second] & (sheet.turns < CREASE))
    for rank in distinct(curves.facet_kinds()[sheet.first[links]]).tolist():
        if rank == FREE:
            continue
        kind, owners = CURVED[rank], curves.owners_of_kind(rank)
        members = where(owners >= 0)
        sags = sheet.sag_and_facing(kind, curves.shapes[owners[members]], members)[0]
        depths = 1.3 * largest_by(owners[members], sags, len(curves.shapes))
        for _ in range(_STRAY_RINGS):
            open_links = links[(owners[sheet.first[links]] >= 0) & (curves.owners[sheet.second[links]] == FREE)]
            takers, pieces = owners[sheet.first[open_links]], sheet.second[open_links]
            shapes = curves.shapes[takers]
            sag, facing = sheet.sag_and_facing(kind, shapes, pieces)
            joins = (np.abs(facing) > _FACING) & (sag <= depths[takers] + sheet.tolerance)
            joins &= sheet.farthest(kind, shapes, pieces, depths[takers] / 2) <= depths[takers] / 2 + sheet.tolerance
            if not joins.any():
                break
            owners[pieces[joins]] = curves.owners[pieces[joins]] = takers[joins]


def join_curves(sheet: Sheet, curves: Curves) -> None:
    """Neighbours that were found apart but lie on one surface take the larger one's shape."""
    kinds, count = curves.facet_kinds(), len(curves.shapes)
    one, other = curves.owners[sheet.first], curves.owners[sheet.second]
    links = (one != other) & (one != FREE) & (kinds[sheet.first] == kinds[sheet.second]) & (sheet.turns < CREASE)
    if not links.any():
        return
    facets = Groups.by_label(curves.owners, count)
    pairs = Groups.of_pairs(one[links], other[links], count)
    larger, smaller = pairs.expand(np.arange(count, dtype=np.int32))
    ranks = facets.sizes.astype(np.int64) * count + np.arange(count)
    larger, smaller = larger[ranks[larger] > ranks[smaller]], smaller[ranks[larger] > ranks[smaller]]
    renamed = np.arange(count, dtype=np.int32)
    for rank in distinct(curves.kinds[larger]).tolist():
        hosts, guests = larger[curves.kinds[larger] == rank], smaller[curves.kinds[larger] == rank]
        positions, members = facets.expand(guests)
        away, own = (sheet.farthest(CURVED[rank], curves.shapes[of[positions]], members) for of in (hosts, guests))
        agree = mean_by(positions, away <= own + 2 * sheet.tolerance, len(guests)) > 0.9
        renamed[guests[agree]] = hosts[agree]
    while (renamed[renamed] != renamed).any():
        renamed = renamed[renamed]
    curves.owners[curves.owners >= 0] = renamed[curves.owners[curves.owners >= 0]]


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

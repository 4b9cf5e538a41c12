"""Segmenting a whole mesh, or only as much of a large one as a question about one triangle needs."""

from collections import deque
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.connectivity import connectivity, distinct, flood
from models3d.geometry.features.patches import UNVISITED, Patch, Patches
from models3d.geometry.fitting.shapes import TINY, normalised
from models3d.geometry.fitting.starts import cyclide_terms
from models3d.geometry.scene import Mesh
from models3d.geometry.segmentation.assembling import patches_of
from models3d.geometry.segmentation.facets import Facets, Sides, find_facets, shared_sides
from models3d.geometry.segmentation.precision import Precision, precision_of
from models3d.geometry.topology import Indices

SMALL = 20_000
"""Triangles. Up to here a mesh is segmented whole, once."""
_GLANCE = 200
_COPLANAR = 0.08
_SLIVER = 8
_SCAN_PATCH = 1000
_FACETS = 800
"""Of one smooth region, at first."""
_MOST_FACETS = 200_000
_STEPS = 3
_KEPT = 8
_CROWD = 12
"""A plane with more neighbouring regions than this is no floor, slot wall or chamfer, and is not looked beyond."""


@dataclass(eq=False)
class _Known:
    precision: Precision
    is_drawn: bool
    facets: Facets | None = None
    whole: Patches | None = None
    around: deque[tuple[Patches, int]] = field(default_factory=lambda: deque(maxlen=_KEPT))
    """Recent neighbourhoods, each with the exact patch that it surrounds."""


_known: WeakKeyDictionary[Mesh, _Known] = WeakKeyDictionary()


def segment(mesh: Mesh) -> Patches:
    if not len(mesh.triangles):
        return Patches([], np.empty(0, dtype=np.int32))
    known = _about(mesh)
    if known.whole is None:
        facets = _facets(mesh)
        known.whole = patches_of(facets, np.arange(len(facets.areas), dtype=np.int32))
        known.around.clear()
    return known.whole


def segment_around(mesh: Mesh, triangle: int) -> Patches:
    """At least the triangle's patch and those within two steps of it. A large freeform patch is cut short."""
    if len(mesh.triangles) <= SMALL or _about(mesh).whole is not None:
        return segment(mesh)
    for found, number in _about(mesh).around.copy():
        if found.of_triangle[triangle] == number:
            return found
    if not may_be_exact(mesh, triangle):
        near = np.sort(_near(mesh, triangle, _SCAN_PATCH))
        labels = np.full(len(mesh.triangles), UNVISITED, dtype=np.int32)
        labels[near] = 0
        return Patches([Patch(None, near, None)], labels)
    facets = _facets(mesh)
    own, budget = facets.of_triangle[[triangle]], _FACETS
    while True:
        ids, rim = _surroundings(facets, own, budget)
        found = patches_of(facets, ids, int(facets.of_triangle[triangle]))
        number = int(found.of_triangle[triangle])
        is_cut = number in found.of_triangle[facets.examples[rim]]
        if found.patches[number].surface is None:
            return found
        if not is_cut or budget >= _MOST_FACETS:
            _about(mesh).around.appendleft((found, number))
            return found
        own, budget = distinct(facets.of_triangle[found.patches[number].triangles]), 4 * budget


def may_be_exact(mesh: Mesh, triangle: int) -> bool:
    """False on a scan or a sculpture, which a glance at the nearest triangles tells from a mesher's work."""
    if len(mesh.triangles) <= SMALL or _about(mesh).is_drawn:
        return True
    surface, precision = connectivity(mesh), _about(mesh).precision
    near = _near(mesh, triangle, _GLANCE)
    if len(near) < _GLANCE:
        return True
    sides = shared_sides(surface, near, precision)
    if _looks_drawn(sides) or sides.lengths.max() > _SLIVER * np.median(sides.lengths):
        return True
    # Any smooth surface is within the tolerance over a small enough area, so there the fit must be as good as rounding.
    if _cyclide_miss(mesh, [near], _GLANCE // 2) < precision.tolerance:
        return True
    return _cyclide_miss(mesh, [_near(mesh, int(start), 50) for start in near[::50]], 32) < 3 * precision.rounding


def _cyclide_miss(mesh: Mesh, areas: list[Indices], count: int) -> float:
    """The least, over `count` vertices of each area. All five kinds are cyclides, so one linear fit tries them all."""
    surface = connectivity(mesh)
    points, scale, _ = normalised(
        np.array([surface.vertices[np.resize(distinct(surface.triangles[area]), count)].T for area in areas])
    )
    misses = np.linalg.svd(cyclide_terms(points), compute_uv=False)[:, -1]
    # On a nearly flat patch the height times anything is small, so the fit is judged against the height.
    heights = np.linalg.svd(points, compute_uv=False)[:, -1]
    return float((misses * scale / (heights + TINY)).min())


def _looks_drawn(sides: Sides) -> bool:
    """Meshers cut planes and quads into coplanar triangles, which a scan has only by chance."""
    return int(np.count_nonzero(sides.bends <= 1)) > _COPLANAR * len(sides.bends)


def _near(mesh: Mesh, triangle: int, count: int) -> Indices:
    return flood(connectivity(mesh).neighbours, np.array([triangle], dtype=np.int32), count)


def _about(mesh: Mesh) -> _Known:
    if mesh not in _known:
        surface = connectivity(mesh)
        precision = precision_of(surface.vertices)
        some = np.random.default_rng(0).integers(len(mesh.triangles), size=2000, dtype=np.int32)
        _known[mesh] = _Known(precision, _looks_drawn(shared_sides(surface, some, precision)))
    return _known[mesh]


def _facets(mesh: Mesh) -> Facets:
    known = _about(mesh)
    if known.facets is None:
        known.facets = find_facets(connectivity(mesh), known.precision)
    return known.facets


def _surroundings(facets: Facets, own: Indices, budget: int) -> tuple[Indices, Indices]:
    """The facets of the smooth regions within a few steps, and those of them at which a region was cut short."""
    is_taken = np.zeros(len(facets.areas), dtype=bool)
    entries, rims = own, []
    for step in range(_STEPS + 1):
        regions = facets.regions[entries]
        is_large = facets.region_facets.sizes[regions] > budget
        part, rim = _part_of_regions(facets, entries[is_large], budget if step == 0 else budget // 8, is_taken)
        taken = np.concatenate([facets.region_facets.expand(distinct(regions[~is_large]))[1], part])
        is_taken[taken] = True
        rims.append(rim)
        if step == _STEPS:
            break
        taken = taken[~facets.is_plane[taken] | (facets.neighbours.sizes[taken] <= 200 * _CROWD)]
        positions, others = facets.neighbours.expand(taken)
        inner = taken[positions]
        is_new = ~is_taken[others] & (facets.regions[others] != facets.regions[inner])
        inner, others = inner[is_new], others[is_new]
        pairs = np.unique(inner.astype(np.int64) << 32 | facets.regions[others]) >> 32
        crowded = pairs[_CROWD:][pairs[_CROWD:] == pairs[:-_CROWD]]
        entries = distinct(others[~np.isin(inner, crowded)])
        if step == _STEPS - 1:
            # The last step only shows what a hole opens into.
            entries = entries[facets.region_facets.sizes[facets.regions[entries]] <= budget // 8]
        if step and np.count_nonzero(is_taken) > 2 * budget:
            break
    return np.flatnonzero(is_taken).astype(np.int32), np.concatenate(rims)


def _part_of_regions(
    facets: Facets, entries: Indices, budget: int, is_taken: NDArray[np.bool_]
) -> tuple[Indices, Indices]:
    rings, count = [entries], 0
    is_taken[entries] = True
    while len(rings[-1]) and count < budget:
        positions, others = facets.neighbours.expand(rings[-1])
        ring = distinct(others[~is_taken[others] & (facets.regions[others] == facets.regions[rings[-1][positions]])])
        is_taken[ring] = True
        rings.append(ring)
        count += len(ring)
    return np.concatenate(rings), rings[-1]

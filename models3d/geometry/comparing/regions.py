"""Joining the points that differ, on both skins, into one region an edit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import KDTree

from models3d.geometry.box_tree import Rows, groups
from models3d.geometry.comparing.gauging import Gauge, Gauged
from models3d.geometry.comparing.sampling import Samples, sample, unshared
from models3d.geometry.comparing.skins import Mask
from models3d.geometry.comparing.strays import scan_noise
from models3d.geometry.placements import Floats
from models3d.geometry.topology import connected_labels
from models3d.geometry.triangle_search import nearest_weights
from models3d.geometry.weld import weld

# In sizes of the skin: points that are this near belong to one edit.
_JOINED = 0.008
# A point that facets might explain cannot start a region, but it extends one if it needs this share of its allowance.
_EXTENDS = 0.3
_NEIGHBOURS = 16
# In standard deviations of a scan's samples.
_NOISE_REACH = 3
_CLIMBS, _TRIES, _MOST_CLIMBED = 3, 40, 100


@dataclass(frozen=True, eq=False)
class Points:
    """Those that differ, from both sides."""

    is_new: Mask
    triangles: Rows
    """Of its own side's skin."""
    across: Rows
    """The nearest of the other side's."""
    points: Floats
    feet: Floats
    values: Floats
    excess: Floats
    areas: Floats

    def only(self, rows: Rows) -> "Points":
        return Points(**{name: column[rows] for name, column in vars(self).items()})

    @classmethod
    def joined(cls, several: Sequence["Points"]) -> "Points":
        return cls(**{name: np.concatenate([vars(one)[name] for one in several]) for name in vars(several[0])})

    @property
    def peak(self) -> int:
        return int(self.excess.argmax())

    @property
    def area(self) -> float:
        """On the side where it is larger."""
        return float(np.bincount(self.is_new, self.areas).max())

    def on(self, *, new: bool) -> Rows:
        """The triangles of that side which have left their place."""
        return np.asarray(self.triangles[self.is_new == new])

    def under(self, *, new: bool) -> Rows:
        """For each point, its own or its nearest triangle on that side."""
        return np.where(self.is_new == new, self.triangles, self.across)


@dataclass(frozen=True, eq=False)
class Regions:
    found: list[Points]
    spacing: float


def edits(gauge: Gauge, floor: float, budget: int) -> Regions:
    """Both ways."""
    gauges, found, spacing = (gauge, gauge.reverse()), [], 0.0
    for one, triangles in zip(gauges, unshared(gauge.source, gauge.target, gauge.resolution / 4), strict=True):
        if len(triangles):
            samples = sample(one.source, budget, triangles, vertices=True)
            gauged = one.measure(samples.triangles, samples.points)
            rows = np.flatnonzero(np.abs(gauged.values) > floor + _EXTENDS * gauged.allowances)
            found.append(_points(one, samples, gauged).only(rows))
            spacing = max(spacing, samples.spacing)
    if not found:
        return Regions([], spacing)
    regions = _regions(gauge, Points.joined(found), floor, spacing)
    return Regions(_climbed(gauges, regions, spacing), spacing)


def outliers(gauge: Gauge, samples: Samples, gauged: Gauged, tolerance: float) -> Regions:
    """Of a scan, one way. Each point is judged with those around it, so that noise makes no region."""
    everything = _points(gauge, samples, gauged)
    everything = everything.only(np.flatnonzero(~np.isnan(gauged.values)))
    points = everything.only(np.flatnonzero(everything.excess > tolerance / 2))
    if not len(points.values):
        return Regions([], samples.spacing)
    count = min(_NEIGHBOURS, len(everything.values))
    around = KDTree(everything.points, balanced_tree=False).query(points.points, range(1, count + 1))[1]
    means, allowances = everything.values[around].mean(axis=1), np.abs(points.values) - points.excess
    # A mean flattens a narrow dent, so a point keeps as much of its own depth as noise cannot explain.
    sure = np.abs(points.values) - _NOISE_REACH * scan_noise(everything.values)
    values = np.where(sure > np.abs(means), np.copysign(sure, points.values), means)
    points = replace(points, values=values, excess=np.abs(values) - allowances)
    points = points.only(np.flatnonzero(np.abs(means) - allowances > tolerance))
    from_new = gauge if gauge.sign > 0 else gauge.reverse()
    regions = _regions(from_new, points, tolerance, samples.spacing)
    return Regions(
        [region for region in regions if len(np.unique(region.triangles)) > 2 or _wide(region)], samples.spacing
    )


def _wide(region: Points) -> bool:
    return len(region.values) > 4 * _NEIGHBOURS


def cells_of(points: Floats, side: float) -> tuple[Floats, Rows]:
    """The occupied cells of a grid, in sides, and each point's cell."""
    cells, numbers = weld(np.floor((points - points[0]) / side) + 0.0)
    return cells, numbers.astype(np.intp)


def _points(gauge: Gauge, samples: Samples, gauged: Gauged) -> Points:
    is_new = np.full(len(samples.areas), gauge.sign > 0)
    places = samples.triangles, gauged.triangles, samples.points, gauged.feet
    return Points(is_new, *places, gauged.values, gauged.excess, samples.areas)


def _regions(gauge: Gauge, points: Points, floor: float, spacing: float) -> list[Points]:
    """The deepest first."""
    count = len(points.values)
    if not (points.excess > floor).any():
        return []
    side = max(1.5 * spacing, _JOINED * min(gauge.source.size, gauge.target.size))
    cells, numbers = cells_of(np.vstack([points.points, points.feet]), side)
    touching = KDTree(cells).query_pairs(1.8, output_type="ndarray")
    # A point is tied to its foot, which brings together a face and the place that it has left.
    links, nodes = [touching, numbers.reshape(2, count).T], len(cells)
    for is_new, skin, faceting in zip((True, False), (gauge.source, gauge.target), gauge.facetings, strict=True):
        # On a coarse curved mesh, an edit may show only at the vertices.
        rows = np.flatnonzero((points.is_new == is_new) & (points.excess > floor))
        rows = rows[faceting.bounds(points.triangles[rows]) > np.abs(points.values[rows]) / 2]
        links.append(np.column_stack([numbers[rows].repeat(3), nodes + skin.triangles[points.triangles[rows]].ravel()]))
        nodes += len(skin.vertices)
    first, second = np.vstack(links).astype(np.int32).T
    labels = connected_labels(nodes, first, second)[numbers[:count]]
    kept = np.flatnonzero(np.isin(labels, labels[points.excess > floor]))
    return sorted((points.only(kept[rows]) for rows in groups(labels[kept])), key=lambda one: -one.excess.max())


def _climbed(gauges: tuple[Gauge, Gauge], regions: list[Points], spacing: float) -> list[Points]:
    """With points tried ever closer around each peak, since the deepest spot lies between the samples."""
    random = np.random.default_rng(0)
    for gauge in gauges:
        is_new, skin = gauge.sign > 0, gauge.source
        own = [index for index, one in enumerate(regions[:_MOST_CLIMBED]) if one.is_new[one.peak] == is_new]
        if not own:
            continue
        best = Points.joined([regions[index].only(np.array([regions[index].peak])) for index in own])
        for climb in range(_CLIMBS):
            steps = random.normal(0, spacing / 3**climb, (len(own), _TRIES, 3))
            steps[:, 0] = 0
            triangles = best.triangles.repeat(_TRIES)
            spots = nearest_weights(skin.corners(triangles), (best.points[:, None] + steps).reshape(-1, 3))[1]
            tried = _points(gauge, Samples(triangles, spots, np.zeros(len(spots)), 0), gauge.measure(triangles, spots))
            best = tried.only(tried.excess.reshape(-1, _TRIES).argmax(axis=1) + _TRIES * np.arange(len(own)))
        for row, index in enumerate(own):
            regions[index] = Points.joined([regions[index], best.only(np.array([row]))])
    return regions

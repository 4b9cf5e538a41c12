"""Signed distances from points on one skin to another, less what their facets account for."""

from dataclasses import dataclass

import numpy as np

from models3d.geometry.box_tree import Rows, dots, norms
from models3d.geometry.comparing.faceting import Faceting
from models3d.geometry.comparing.folds import are_folded
from models3d.geometry.comparing.layers import layers_at
from models3d.geometry.comparing.skins import Mask, Nearest, Skin
from models3d.geometry.placements import Floats

# In sizes of the skin: the least difference that counts, between CAD files and between any others.
_FINEST_CAD = 3e-5
_FINEST = 1e-4
_FLOAT32 = 4e-7
# How many times as deep as the sag of a mesh's round surfaces a fold may be.
_FOLDED = 4


@dataclass(frozen=True, eq=False)
class Gauged:
    values: Floats
    """Positive where the newer side has more material."""
    allowances: Floats
    """How much of each value may be due to facets."""
    triangles: Rows
    """The nearest of the other skin."""
    weights: Floats
    feet: Floats

    @property
    def excess(self) -> Floats:
        return np.asarray(np.abs(self.values) - self.allowances)


@dataclass(frozen=True, eq=False)
class Gauge:
    source: Skin
    target: Skin
    facetings: tuple[Faceting, Faceting]
    sign: int
    """1 from the newer side, and -1 from the older."""
    resolution: float
    """Nearer points are taken as they are, which spares recognising a part that has not changed."""

    @classmethod
    def between(cls, new: Skin, old: Skin, *, literal: bool = False) -> "Gauge":
        facetings = Faceting(new, literal=literal), Faceting(old, literal=literal)
        return cls(new, old, facetings, 1, _resolution(new, old))

    def reverse(self) -> "Gauge":
        return Gauge(self.target, self.source, self.facetings[::-1], -self.sign, self.resolution)

    def measure(self, triangles: Rows, points: Floats) -> Gauged:
        """`points` lie on those triangles of the source."""
        gauged = self._against(triangles, points, self.target.nearest(points, self.resolution / 2))
        own, other = self.facetings
        reach = own.deepest_sags(triangles) + other.deepest_sags(gauged.triangles)
        doubted = np.flatnonzero((gauged.excess > self.resolution / 2) & (np.abs(gauged.values) < reach))
        if len(doubted):
            normals = self.source.normals[triangles[doubted]]
            rows, layers = layers_at(self.target, points[doubted], normals, reach[doubted], self.resolution / 2)
            rows = doubted[rows]
            behind = self._against(triangles[rows], points[rows], layers)
            # The last write stands, and that is the layer which leaves the least unexplained.
            better = np.flatnonzero(behind.excess < gauged.excess[rows])
            better = better[np.argsort(-behind.excess[better])]
            for name, column in vars(gauged).items():
                column[rows[better]] = vars(behind)[name][better]
        return gauged

    def _against(self, triangles: Rows, points: Floats, opposite_spots: Nearest) -> Gauged:
        nearest, weights, feet = opposite_spots
        offsets = points - feet
        values, allowances = norms(offsets), np.zeros(len(points))
        far = np.flatnonzero(values > self.resolution / 2)
        facing = self.target.normals.take(nearest, axis=0)
        facing[far] = self.target.pseudonormals(nearest[far], weights[far])
        values *= np.where(dots(offsets, facing) < 0, -1, 1)
        if len(far):
            outwards = offsets[far] / values[far, None]
            own, other = (
                self.facetings[0].at(triangles[far], points[far]),
                self.facetings[1].at(nearest[far], feet[far]),
            )
            values[far] += dots(own.offsets - other.offsets, outwards)
            # Square on to a recognised surface, the distance to it is exact, whereas a facet's normal leans.
            direct = self.facetings[1].onto_surfaces(nearest[far], points[far] + own.offsets)[0]
            is_square = direct.any(axis=1) & (-dots(direct, offsets[far]) > 0.96 * norms(direct) * norms(offsets[far]))
            unconfirmed, is_same = ~own.confirms(other), other.is_round & (norms(direct) < self.resolution / 2)
            # On the very surface of the facet under it, `direct` has no direction to go by.
            is_square |= is_same & ~unconfirmed & (norms(offsets[far]) <= own.guesses + other.guesses)
            is_square &= dots(outwards, self.target.normals[nearest[far]]) > 0.99
            cosines, sags = dots(own.normals, other.normals), norms(own.offsets) + 1.5 * norms(other.offsets)
            is_square |= direct.any(axis=1) & (cosines > 0.95) & (norms(offsets[far]) <= norms(direct) + sags)
            values[far[is_square]] = (norms(direct) * np.sign(-dots(direct, outwards)))[is_square]
            allowances[far] = own.doubts + other.doubts + unconfirmed * (own.guesses + other.guesses)
            # Where the surfaces do not face each other, the gap may be one between two outlines of a round edge.
            squareness = np.clip(np.minimum(cosines, dots(outwards, self.target.normals[nearest[far]])), 0, 1)
            askew = np.minimum(1.5 * np.sqrt(1 - squareness**2), 1.2)
            # A narrow fillet that follows a round edge is as far off as the facets beside it.
            is_suspect = unconfirmed & (own.is_round | other.is_round) & (own.guesses + other.guesses > 0)
            askew = np.maximum(askew, 0.4 * is_suspect)
            rows = far[askew > 0.01]
            if len(rows):
                outlines = self.facetings[0].nearby(triangles[rows]) + self.facetings[1].nearby(nearest[rows])
                allowances[rows] += askew[askew > 0.01] * outlines
            sides = (self, triangles, nearest, own, other), (self.reverse(), nearest, triangles, other, own)
            for gauge, facets, across, near, opposite in sides:
                rows = far[opposite.is_round]
                sags, is_arc, is_cut = gauge.facetings[0].spans(
                    facets[rows], gauge.facetings[1], across[rows], self.resolution
                )
                gaps = np.abs(values[rows])
                is_cut &= near.is_flat[opposite.is_round] & (gaps > 2 * sags)
                allowances[rows] = np.where(is_cut | (is_arc & (gaps <= sags)), sags, allowances[rows])
                rows = far[(opposite.kinds == 0) & (np.abs(values[far]) > allowances[far] + self.resolution / 2)]
                sags = gauge._freeform_sags(facets[rows], across[rows], np.abs(values[rows]))
                allowances[rows] = np.maximum(allowances[rows], sags)
        return Gauged(self.sign * values, allowances, nearest, weights, feet)

    def _freeform_sags(self, facets: Rows, across: Rows, gaps: Floats) -> Floats:
        """Where a facet of the source has its corners on the target and may sag by the gap: the most that it may."""
        (own, other), sags = self.facetings, np.zeros(len(gaps))
        rows = np.flatnonzero(own.may_be_chords(facets))
        if len(rows):
            around = own.nearby(facets[rows]) + other.nearby(across[rows])
            deepest = _FOLDED * own.deepest_sags(facets[rows])
            beyond = np.flatnonzero((gaps[rows] > around) & (gaps[rows] <= deepest) & own.is_loose(facets[rows]))
            if len(beyond):
                folds = beyond[are_folded(self.source, facets[rows[beyond]], self.target)]
                around[folds] = deepest[folds]
            rows, around = rows[gaps[rows] <= around], around[gaps[rows] <= around]
            corners = self.source.corners(facets[rows]).reshape(-1, 3)
            nearest, _, feet = self.target.nearest(corners)
            truth = other.at(nearest, feet)
            doubts = truth.guesses * (truth.kinds == 0)
            is_on = np.abs(dots(corners - feet - truth.offsets, truth.normals)) < self.resolution + doubts
            sags[rows] = around * is_on.reshape(-1, 3).all(axis=1)
        return np.where(gaps <= sags, sags, 0)

    def beyond_rim(self, gauged: Gauged) -> Mask:
        return self.target.on_rim(gauged.triangles, gauged.weights) & (np.abs(gauged.values) > self.resolution)


def _resolution(*skins: Skin) -> float:
    bodies = [body for skin in skins for body in skin.bodies]
    share = _FINEST_CAD if all(body.mesh.brep is not None for body in bodies) else _FINEST
    rounding = max(
        _FLOAT32
        * float(np.abs(body.mesh.vertices[body.mesh.triangles[0]]).max() * norms(body.placement[0, :3]))
        * (body.mesh.vertices.dtype == np.float32)
        for body in bodies
    )
    return share * min(skin.size for skin in skins) + rounding

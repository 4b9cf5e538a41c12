"""Growing fitted seeds of one kind, all together, over the facets that lie on them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.fitting.refining import refine
from models3d.geometry.fitting.shapes import gaps, normalised, rescaled
from models3d.geometry.placements import Floats
from models3d.geometry.primitives import Kind
from models3d.geometry.segmentation.groups import Groups, mean_by, sum_by, where
from models3d.geometry.segmentation.hypotheses import FEWEST_VERTICES
from models3d.geometry.segmentation.sheet import Sheet
from models3d.geometry.topology import Indices, connected_labels

FREE = -1
_FACING = np.cos(np.radians(25))
_SAMPLE = 64
_REFITS = 5
_CONTRAST = 25
_DEEPEST = 0.13
"""Of the radius: the sag of a 60° step."""
_DEEPER = 5
"""A flat cut into a shaft has its corners on the shaft too, but sags this many times more than the shaft's facets."""


@dataclass(eq=False)
class Growth:
    sheet: Sheet
    kind: Kind
    shapes: Floats
    sides: Floats
    """1 where the material is inside the shape, and -1 where it is outside."""
    sags: Floats
    """The usual distance between a shape and the middle of its facets."""
    owners: Indices
    """For each facet, its shape or FREE."""

    def holds(self, owners: Indices, members: Indices) -> NDArray[np.bool_]:
        sheet, shapes = self.sheet, self.shapes[owners]
        tolerance = sheet.tolerance
        sag, facing = sheet.sag_and_facing(self.kind, shapes, members)
        holds = facing * self.sides[owners] > _FACING
        holds &= (sag <= _DEEPER * self.sags[owners] + tolerance) | (
            sheet.corner_counts[members] <= (4 if self.kind == "torus" else 3)
        )
        if self.kind != "cone":
            holds &= sag <= _DEEPEST * (np.abs(shapes[:, 6]) + 2 * np.abs(shapes[:, 7]))
        if self.kind == "torus":
            # A floor within a fillet has every corner on the torus, and unlike its crown it fills the circle.
            filled = sheet.areas[members] / (np.pi * np.square(shapes[:, 6]) + 1e-100)
            holds &= (sheet.corner_counts[members] <= 4) | (filled < 0.9) | (filled > 1.001)
        holds[holds] = sheet.farthest(self.kind, shapes[holds], members[holds]) <= tolerance
        return np.asarray(holds)


def spread(
    sheet: Sheet, kind: Kind, shapes: Floats, labels: Indices, members: Indices, may_take: NDArray[np.bool_]
) -> tuple[Floats, Indices]:
    """The grown shapes, and each facet's shape or FREE. Where seeds overlap, the later one has the facet."""
    count = len(shapes)
    sag, facing = sheet.sag_and_facing(kind, shapes[labels], members)
    # Each facet counts by its area, but none for much more than the others: that one may be the flat.
    weights = np.minimum(sheet.areas[members], mean_by(labels, sheet.areas[members], count)[labels])
    sags = np.exp(sum_by(labels, weights * np.log(sag + 1e-100), count) / sum_by(labels, weights, count))
    sides = np.sign(sum_by(labels, facing, count))
    growth = Growth(sheet, kind, shapes, sides, sags, np.full(len(sheet), FREE, dtype=np.int32))
    holds = growth.holds(labels, members) & may_take[members]
    holds &= (mean_by(labels, holds, count) > 0.7)[labels]
    if not holds.any():
        return shapes, growth.owners
    growth.owners[members[holds]] = labels[holds]
    for attempt in range(_REFITS):
        has_grown = _advance(growth, may_take)
        if attempt and not has_grown:
            break
        refit(sheet, kind, growth.shapes, growth.owners)
    _drop_doubtful(growth)
    return growth.shapes, growth.owners


def refit(sheet: Sheet, kind: Kind, shapes: Floats, owners: Indices) -> None:
    """Improves, in place, the shapes that own facets."""
    members = where(owners >= 0)
    if not len(members):
        return
    used, labels = np.unique(owners[members], return_inverse=True)
    vertices = sheet.vertices_of(labels.astype(np.int32), members, len(used))
    points, scale, shift = normalised(sheet.points(vertices.sample(_SAMPLE)))
    start = rescaled(kind, shapes[used], 1 / scale, -shift / scale[:, None])
    shapes[used] = rescaled(kind, refine(kind, start, points, steps=5, settled=0.01, enough=1e-12)[0], scale, shift)


def residuals(sheet: Sheet, kind: Kind, shapes: Floats, owners: Indices) -> tuple[Floats, Indices]:
    """Each shape's rms distance from its vertices, and their number."""
    members, count = where(owners >= 0), len(shapes)
    vertices = sheet.vertices_of(owners[members], members, count)
    labels = np.arange(count, dtype=np.int32).repeat(vertices.sizes)
    away = gaps(kind, shapes[labels], sheet.points(vertices.members[:, None]))[:, 0]
    return np.sqrt(mean_by(labels, away * away, count)), vertices.sizes


def _border(sheet: Sheet, owners: Indices, members: Indices) -> tuple[Indices, Indices]:
    """Pairs of a shape and a facet that adjoins it smoothly, once each."""
    positions, others = sheet.smooth.expand(members)
    inner = owners[members[positions]]
    outside = owners[others] != inner
    pairs = Groups.of_pairs(inner[outside], others[outside], 0)
    return np.arange(len(pairs.sizes), dtype=np.int32).repeat(pairs.sizes), pairs.members


def _advance(growth: Growth, may_take: NDArray[np.bool_]) -> bool:
    """Takes ring after ring. Shapes that meet on one surface become the largest of them."""
    owners, count = growth.owners, len(growth.shapes)
    frontier, has_grown = where(owners >= 0), False
    meetings = [np.empty((2, 0), dtype=np.int32)]
    while len(frontier):
        takers, others = _border(growth.sheet, owners, frontier)
        takers, others = takers[may_take[others]], others[may_take[others]]
        holds = growth.holds(takers, others)
        takers, others = takers[holds], others[holds]
        is_free = owners[others] == FREE
        frontier = others[is_free]
        owners[frontier] = takers[is_free]
        meetings.append(np.array([takers, owners[others]]))
        has_grown |= len(frontier) > 0
    first, second = np.concatenate(meetings, axis=1)
    if (first != second).any():
        joined = connected_labels(count, first, second)
        order = np.argsort(np.bincount(owners[owners >= 0], minlength=count))
        largest = np.empty(count, dtype=np.int32)
        largest[joined[order]] = order
        members = where(owners >= 0)
        members = members[largest[joined[owners[members]]] != owners[members]]
        takers = largest[joined[owners[members]]]
        # Tangent surfaces can share a facet without being one.
        holds = (mean_by(owners[members], growth.holds(takers, members), count) > 0.5)[owners[members]]
        owners[members[holds]] = takers[holds]
        has_grown |= bool(holds.any())
    return has_grown


def _drop_doubtful(growth: Growth) -> None:
    """A true surface ends abruptly. A fit to a freeform one drifts out to the tolerance, and a little beyond next."""
    sheet, owners, count = growth.sheet, growth.owners, len(growth.shapes)
    members = where(owners >= 0)
    away = sheet.farthest(growth.kind, growth.shapes[owners[members]], members)
    owners[members[away > 1.5 * sheet.tolerance]] = FREE
    members = where(owners >= 0)
    errors, vertex_counts = residuals(sheet, growth.kind, growth.shapes, owners)
    inner, others = _border(sheet, owners, members)
    beyond = sheet.farthest(growth.kind, growth.shapes[inner], others)
    drifts = mean_by(inner, beyond < _CONTRAST * errors[inner], count) > 0.5
    # A few stray facets along a long border say nothing.
    drifts &= np.bincount(inner, minlength=count) ** 2 >= 0.5 * np.bincount(owners[members], minlength=count)
    drifts &= errors > sheet.tolerance / 8
    is_doubtful = drifts | (vertex_counts < FEWEST_VERTICES[growth.kind])
    owners[members[is_doubtful[owners[members]]]] = FREE

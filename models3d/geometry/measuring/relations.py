"""What lies between two things."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from models3d.geometry.box_tree import norms
from models3d.geometry.fitting import distances
from models3d.geometry.measuring.ideals import (
    angle_between,
    between_cores,
    between_surfaces,
    centre_of,
    core_of,
    project,
)
from models3d.geometry.measuring.overlaps import Overlap, overlap_of
from models3d.geometry.measuring.separation import Span, separation, shortest
from models3d.geometry.measuring.things import Thing
from models3d.geometry.placements import Floats
from models3d.geometry.primitives import Circle, Cylinder, Line, Plane, Primitive, Sphere

# Degrees within which directions count as parallel.
_PARALLEL_IF_EXACT = 1e-4
_PARALLEL_IF_FITTED = 0.5
# Of the radius: how far a twelve-sided mesh lies from its circle, and a little more.
_CHORD = 0.04
_STARTS = 16
_STEPS = 200


@dataclass(frozen=True, eq=False)
class Relation:
    least: Span | None
    """None for unbounded planes and axes that meet somewhere, which says nothing about the model."""
    centers: Span | None
    """Between their centres, axes or planes."""
    angle: float | None
    exact: bool
    overlap: Overlap | None = None
    """For two parts."""


def between(first: Thing, second: Thing) -> Relation:
    exact = first.exact and second.exact
    parallel = _PARALLEL_IF_EXACT if exact else _PARALLEL_IF_FITTED
    centers = between_cores(first.core, second.core, parallel) if first.core and second.core else None
    angle = angle_between(first.direction, second.direction) if first.direction and second.direction else None
    if first.sheet and second.sheet:
        least, exact = _between_sheets(first, second, parallel)
        relation = Relation(least, centers, angle, exact)
        return _with_overlap(first, second, relation, least) if first.kind == second.kind == "part" else relation
    if not first.sheet and not second.sheet and centers is None:
        return Relation(None, None, angle, False)
    return Relation(_with_unbounded(first, second, parallel), centers, angle, False)


def _between_sheets(first: Thing, second: Thing, parallel: float) -> tuple[Span, bool]:
    assert first.sheet and second.sheet  # noqa: PT018
    exact = first.exact and second.exact
    if across := _across_flats(first, second):
        return across, exact
    rough = separation(first.sheet, second.sheet)
    ideal = _ideal_near(first, second, rough, parallel)
    if not exact:
        return ideal or rough, False
    if ideal and all(isinstance(thing.shape, Plane | Line) or thing.is_point for thing in (first, second)):
        return ideal, True
    from models3d.geometry.brep.extrema import nearest_points

    slack = first.slack + second.slack
    points = nearest_points(first.cad_near(second.sheet, 2 * slack), second.cad_near(first.sheet, 2 * slack))
    if points and abs(Span(*points).length - rough.length) <= 2 * slack + 1e-9 * rough.length:
        return Span(*points), True
    return ideal or rough, False


def _across_flats(first: Thing, second: Thing) -> Span | None:
    """Nothing on two parallel faces is nearer than their planes, so one spot where they face each other settles it."""
    if not isinstance(first.shape, Plane) or not isinstance(second.shape, Plane):
        return None
    assert first.sheet and second.sheet  # noqa: PT018
    if angle_between(first.shape, second.shape) > _PARALLEL_IF_EXACT:
        return None
    some = first.sheet.triangles[:: 1 + len(first.sheet.triangles) // _STARTS]
    starts = project(first.shape, first.sheet.vertices[some].mean(axis=1))
    ends = project(second.shape, starts)
    misses = second.sheet.distances(ends)
    row = misses.argmin()
    return Span(starts[row], ends[row]) if misses[row] <= 4 * second.residual + 1e-9 * norms(ends[row]) else None


def _ideal_near(first: Thing, second: Thing, rough: Span, parallel: float) -> Span | None:
    """The span between the true surfaces, of which triangles are only chords, if it ends on the things themselves."""
    if not first.shape or not second.shape:
        return None
    ideal = between_surfaces(first.shape, second.shape, parallel, rough.start)
    if ideal is None:
        return None
    slacks = [
        _CHORD * thing.shape.radius if thing.sheet and isinstance(thing.shape, Sphere | Cylinder) else 0
        for thing in (first, second)
    ]
    noise = 4 * (first.residual + second.residual) + 1e-9 * (rough.length + float(norms(rough.start)))
    for thing, end, slack in zip((first, second), (ideal.start, ideal.end), slacks, strict=True):
        if thing.sheet and thing.sheet.distances(end[None])[0] > slack + noise:
            return None
    return ideal if abs(ideal.length - rough.length) <= sum(slacks) + noise else None


def _with_unbounded(first: Thing, second: Thing, parallel: float) -> Span:
    """Without a closed form: from the best few starts, each point goes to and fro to the other's nearest."""
    if second.sheet:
        return _with_unbounded(second, first, parallel).reversed()
    assert second.shape
    if first.sheet:
        starts, onto_first = _starts_on(first, second.shape), first.sheet.nearest
    else:
        assert first.shape
        if ideal := between_surfaces(first.shape, second.shape, parallel):
            return ideal
        centres = np.array([centre_of(core_of(shape)) for shape in (first.shape, second.shape)])
        size = norms(centres[0] - project(first.shape, centres)).max()
        onto_first = partial(project, first.shape)
        starts = onto_first(centres[0] + np.random.default_rng(0).normal(size=(512, 3)) * (size or 1))
    ours = starts[np.argsort(norms(project(second.shape, starts) - starts))[:_STARTS]]
    best = shortest(ours, project(second.shape, ours))
    for _ in range(_STEPS):
        ours = onto_first(project(second.shape, ours))
        before, best = best, shortest(ours, project(second.shape, ours))
        if before.length - best.length <= 1e-10 * before.length:
            break
    return (first.sheet and _ideal_near(first, second, best, parallel)) or best


def _starts_on(thing: Thing, shape: Primitive) -> Floats:
    """Its vertices, the points where its edges cross the shape, and the point nearest to the shape's centre."""
    assert thing.sheet
    vertices, triangles = thing.sheet.vertices, thing.sheet.triangles
    starts = [vertices, thing.sheet.nearest(centre_of(core_of(shape))[None])]
    if not isinstance(shape, Line | Circle):
        heights, ends = distances(shape, vertices), triangles[:, [1, 2, 0]]
        crosses = heights[triangles] * heights[ends] < 0
        here, there = triangles[crosses], ends[crosses]
        shares = (heights[here] / (heights[here] - heights[there]))[:, None]
        starts.append(vertices[here] + shares * (vertices[there] - vertices[here]))
    return np.concatenate(starts)


def _with_overlap(first: Thing, second: Thing, relation: Relation, least: Span) -> Relation:
    overlap = overlap_of(first, second, least.length)
    if overlap.contact == "overlapping" and overlap.point is not None:
        least = Span(overlap.point, overlap.point)
    elif overlap.contact == "touching":
        least = Span(least.start, least.start)
    return replace(relation, least=least, overlap=overlap, exact=relation.exact and overlap.exact)

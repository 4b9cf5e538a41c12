"""Deviations at places of the new version as it is drawn, and the stretches of a section that are out of tolerance."""

from dataclasses import dataclass

import numpy as np

from models3d.geometry.box_tree import Rows, groups, norms
from models3d.geometry.comparing.study import Study
from models3d.geometry.nearest import closest_points
from models3d.geometry.placements import Floats, place_points
from models3d.geometry.ragged import spread
from models3d.geometry.sections.cutting import Frame, section

# In sizes of the part: the step along an outline, and the gap that does not end a stretch.
_STEP = 1 / 1000
_BRIDGED = 0.015
# A scan's values are averaged over so many steps.
_SMOOTHED = 21


@dataclass(frozen=True, eq=False)
class Stretch:
    """In its file's frame."""

    part: int
    points: Floats
    peak: Floats
    value: float
    """At the peak, in the common frame."""


def deviations_at(study: Study, file: int, part: int, triangles: Rows, points: Floats) -> Floats:
    """For points in the file's frame. Values are in the common frame, and NaN where there is none."""
    values = np.full(len(points), np.nan)
    for body, gauge, owner in study.by_part.get((file, part), ()):
        own = np.flatnonzero(np.isin(triangles, body.triangles)) if body.triangles is not None else slice(None)
        if gauge is None:
            values[own] = 0
        elif len(spots := place_points(body.frame, points[own])):
            values[own] = study.deviations(gauge, gauge.source.rows_of(owner, triangles[own]), spots)
    return values


def stretches_of(study: Study, file: int, frame: Frame, parts: list[int], tolerance: float) -> list[Stretch]:
    scene, found = study.models[1][file].scene, []
    changed = [part for part in parts if any(gauge for _, gauge, _ in study.by_part.get((file, part), ()))]
    for outline in section(scene, frame, changed):
        corners = frame.to_world(outline.points)
        step = _STEP * max(float(norms(np.ptp(corners, axis=0))), 1e-100)
        points = _stepped(np.vstack([corners, corners[:1]]) if outline.closed else corners, step)
        hits = closest_points(scene, points, outline.part)
        values = np.nan_to_num(deviations_at(study, file, outline.part, hits.faces, hits.points))
        if study.is_noisy and len(values) > _SMOOTHED:
            values = np.convolve(values, np.full(_SMOOTHED, 1 / _SMOOTHED), "same")
        out = np.flatnonzero(np.abs(values) > tolerance)
        if outline.closed and len(out):
            # From the end of the longest good stretch, so that no bad one is cut in two.
            start = out[np.diff(out, prepend=out[-1] - len(values)).argmax()]
            points, values = np.roll(points, -start, axis=0), np.roll(values, -start)
            out = np.flatnonzero(np.abs(values) > tolerance)
        along = np.concatenate([[0], np.cumsum(norms(np.diff(points, axis=0)))])[out]
        for rows in groups(np.cumsum(np.diff(along, prepend=0) > _BRIDGED / _STEP * step)):
            peak = out[rows[np.abs(values[out[rows]]).argmax()]]
            line = points[out[rows[0]] : out[rows[-1]] + 1]
            found.append(Stretch(outline.part, line, points[peak], float(values[peak])))
    return found


def _stepped(corners: Floats, step: float) -> Floats:
    """At the middles of steps, since a corner belongs to two faces."""
    sides = np.diff(corners, axis=0)
    counts = np.maximum(np.ceil(norms(sides) / step), 1).astype(np.intp)
    owners, steps = spread(np.zeros(len(counts), np.intp), counts)
    return np.asarray(corners[owners] + sides[owners] * ((steps + 0.5) / counts[owners])[:, None])

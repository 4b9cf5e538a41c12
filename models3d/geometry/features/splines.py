"""Seeing a plane, cylinder, cone, sphere or torus in a surface that a CAD file states as a spline or a sweep."""

import numpy as np

from models3d.geometry.areas import lengths
from models3d.geometry.fitting.refining import refine
from models3d.geometry.fitting.shapes import as_primitive, gaps, normalised, rescaled
from models3d.geometry.fitting.starts import axes_from_normals, direct_start, start_about
from models3d.geometry.placements import Floats
from models3d.geometry.primitives import Circle, Kind, Line, Surface

# The farthest sample, as a share of the face's spread, simplest shape first. A torus can follow almost any small
# patch closely, so it must follow more closely still.
_TOLERANCES: dict[Kind, float] = {"plane": 2e-5, "cylinder": 2e-5, "sphere": 2e-5, "cone": 2e-5, "torus": 1e-6}
_WORTH_REFINING = 1e-2


def surfaces_through(points: Floats, normals: Floats) -> list[Surface | None]:
    """For each of b faces, from (b, 3, n) samples and their normals of any length; None where it is freeform."""
    found: list[Surface | None] = [None] * len(points)
    waiting = np.flatnonzero(np.isfinite(points + normals).all(axis=(1, 2)))
    local, scale, shift = normalised(points)
    normals = normals / np.maximum(lengths(normals), np.finfo(float).tiny)[:, None]
    for kind, tolerance in _TOLERANCES.items():
        if not len(waiting):
            break
        shapes = _start(kind, local[waiting], normals[waiting])
        near = np.abs(gaps(kind, shapes, local[waiting])).max(axis=1) < _WORTH_REFINING
        if not near.any():
            continue
        rows = waiting[near]
        shapes = refine(kind, shapes[near], local[rows], steps=5)[0]
        fits = np.abs(gaps(kind, shapes, local[rows])).max(axis=1) < tolerance
        for row, shape in zip(rows[fits], rescaled(kind, shapes, scale[rows], shift[rows])[fits], strict=True):
            surface = as_primitive(kind, shape)
            assert not isinstance(surface, Line | Circle)
            found[row] = surface
        waiting = np.setdiff1d(waiting, rows[fits])
    return found


def _start(kind: Kind, points: Floats, normals: Floats) -> Floats:
    if kind in ("plane", "sphere"):
        return direct_start(kind, points)
    return start_about(kind, axes_from_normals(kind, points, normals)[:, 0], points, points, normals)

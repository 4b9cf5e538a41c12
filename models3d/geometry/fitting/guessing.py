"""A first shape for one set of normalised points, good enough for least squares to find the true minimum."""

import numpy as np
from scipy.spatial import KDTree

from models3d.geometry.fitting.refining import refine
from models3d.geometry.fitting.shapes import FREEDOMS, gaps
from models3d.geometry.fitting.starts import (
    QUADRIC_FORM,
    axes_from_normals,
    direct_start,
    principal_axes,
    quadric_terms,
    scatter,
    start_about,
    start_from_cyclide,
    start_from_spine,
)
from models3d.geometry.placements import Floats
from models3d.geometry.primitives import Kind

_SAMPLE = 128
_SUBSETS = 48
_FINALISTS = 4
_DIRECTIONS = 32
_NEAREST = 12
_HAS_AXIS = ("cylinder", "cone", "torus")


def guess(kind: Kind, points: Floats, normals: Floats | None, robust: bool) -> Floats:
    """(1, 8), from (1, 3, n) points and normals. A robust guess is the one with the least median distance."""
    if kind not in _HAS_AXIS and not robust:
        return direct_start(kind, points)
    # Seeded, so that one question always has one answer.
    random = np.random.default_rng(0)
    chosen = random.choice(points.shape[2], min(_SAMPLE, points.shape[2]), replace=False)
    sample = points[:, :, chosen]
    if kind in _HAS_AXIS:
        normals = _estimated_normals(points, sample) if normals is None else normals[:, :, chosen]
        candidates = _about_many_axes(kind, sample, normals)
    else:
        candidates = direct_start(kind, sample)
    if not robust:
        return candidates[:1]
    subsets = random.random((_SUBSETS, len(chosen))).argsort(axis=1)[:, : FREEDOMS[kind] + (kind in _HAS_AXIS) * 3]
    few = sample[0][:, subsets].swapaxes(0, 1)
    if kind in _HAS_AXIS and normals is not None:
        facing = normals[0][:, subsets].swapaxes(0, 1)
        axes = axes_from_normals(kind, few, facing)[:, 0]
        axes[::3] = candidates[0, 3:6]
        drawn = refine(kind, start_about(kind, axes, few, few, facing), few, steps=6, settled=0.05)[0]
    else:
        drawn = direct_start(kind, few)
    candidates = np.concatenate([candidates, drawn])
    # Past the middle by the shape's freedoms, since a subset's own points always fit.
    rank = min((len(chosen) + FREEDOMS[kind]) // 2 + 1, len(chosen) - 1)
    scores = np.partition(np.abs(gaps(kind, candidates, sample)), rank, axis=1)[:, rank]
    return np.asarray(candidates[[np.nanargmin(scores)]])


def _about_many_axes(kind: Kind, sample: Floats, normals: Floats) -> Floats:
    """The best few fits, best first."""
    outward = normals * np.where((normals * sample).sum(axis=1, keepdims=True) < 0, -1, 1)
    axes = np.concatenate(
        [
            axes_from_normals(kind, sample, normals)[0],
            axes_from_normals(kind, sample, outward)[0],
            principal_axes(sample)[0],
            _quadric_axes(sample),
            _half_sphere(),
        ]
    )
    shapes = start_about(kind, axes, sample, sample, normals)
    shapes = shapes[np.argsort(np.square(gaps(kind, shapes, sample)).sum(axis=1))[:_FINALISTS]]
    if kind == "torus":
        # Estimated normals point either way, so they are also tried all to one side.
        alike = normals * np.sign(principal_axes(np.concatenate([normals, -normals], axis=2))[:, 2:] @ normals)
        thrice = sample.repeat(3, axis=0)
        shapes = np.concatenate(
            [
                shapes,
                start_from_cyclide(sample),
                start_from_spine(thrice, thrice, np.concatenate([normals, outward, alike])),
            ]
        )
    shapes, errors = refine(kind, shapes, sample.repeat(len(shapes), axis=0), steps=15, settled=1e-2)
    return np.asarray(shapes[np.argsort(errors)])


def _quadric_axes(sample: Floats) -> Floats:
    """The axes of the two quadrics nearest to the points: two, because two rings lie on a whole family of them."""
    quadrics = np.linalg.eigh(scatter(quadric_terms(sample))[0])[1].T[:2]
    return np.asarray(np.linalg.eigh(quadrics[:, QUADRIC_FORM])[1].swapaxes(1, 2).reshape(-1, 3))


def _half_sphere() -> Floats:
    heights = (np.arange(_DIRECTIONS) + 0.5) / _DIRECTIONS
    turns = np.arange(_DIRECTIONS) * np.pi * (3 - np.sqrt(5))
    radii = np.sqrt(1 - heights * heights)
    return np.stack([radii * np.cos(turns), radii * np.sin(turns), heights], axis=1)


def _estimated_normals(points: Floats, sample: Floats) -> Floats:
    # Thinned, so that each neighbourhood is wide compared with a dense scan's noise.
    cloud = points[0].T[:: max(1, points.shape[2] // 600)]
    nearest = KDTree(cloud).query(sample[0].T, min(_NEAREST, len(cloud)))[1]
    return np.asarray(principal_axes(cloud[nearest].swapaxes(1, 2))[:, 0].T[None])

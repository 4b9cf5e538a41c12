"""Fitting all seeds at once, and telling a true fit from one that few or symmetric vertices allow by accident."""

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.areas import lengths
from models3d.geometry.fitting.refining import refine
from models3d.geometry.fitting.shapes import frames, gaps, normalised, rescaled
from models3d.geometry.fitting.starts import (
    axes_from_normals,
    direct_start,
    principal_axes,
    quadric_terms,
    scatter,
    start_about,
    start_from_spine,
)
from models3d.geometry.placements import Floats
from models3d.geometry.primitives import Kind
from models3d.geometry.segmentation.facets import CREASE
from models3d.geometry.segmentation.groups import Groups, where
from models3d.geometry.segmentation.sheet import Sheet
from models3d.geometry.topology import Indices

CURVED: tuple[Kind, ...] = ("cylinder", "cone", "sphere", "torus")
"""Simplest first: two rings lie on a sphere too, but they make a cone."""
FEWEST_VERTICES: dict[Kind, int] = {"cylinder": 7, "cone": 8, "sphere": 10, "torus": 16}
_FLATTEST_CONE = np.cos(np.radians(89))
_POINTS = 32
_NORMALS = 16
_HOPELESS = 0.04
"""A start that misses by this share of the seed's spread is not refined."""


def fit_seeds(sheet: Sheet, seeds: Groups, kinds: tuple[Kind, ...]) -> list[tuple[Kind, Indices, Floats]]:
    """For each kind, the seeds that it is the simplest to fit, and their shapes."""
    count = len(seeds.sizes)
    if not count:
        return []
    vertices = sheet.vertices_of(*seeds.expand(np.arange(count, dtype=np.int32)), count)
    points, scale, shift = normalised(sheet.points(vertices.sample(_POINTS)))
    sites, corners, normals = _normal_lines(sheet, seeds.sample(_NORMALS), scale, shift)
    tolerance = sheet.tolerance / scale
    # What curves little more than the tolerance fits anything.
    is_open = np.linalg.eigvalsh(scatter(points))[:, 0] > _POINTS * np.square(3 * tolerance)
    found = []
    for kind in kinds:
        tried = where(is_open & (vertices.sizes >= FEWEST_VERTICES[kind]))
        if not len(tried):
            continue
        shapes, misses = _start(kind, points[tried], sites[tried], corners[tried], normals[tried], tolerance[tried])
        tried, shapes = tried[misses < _HOPELESS], shapes[misses < _HOPELESS]
        if not len(tried):
            continue
        shapes, errors = refine(
            kind, shapes, points[tried], steps=12, settled=0.2, leaps=7, enough=tolerance[tried] / 30
        )
        fits = errors <= tolerance[tried] / 2
        tried, shapes = tried[fits], shapes[fits]
        if not len(tried):
            continue
        is_open[tried] = False
        is_true = _is_no_accident(kind, shapes, points[tried], tolerance[tried])
        tried = tried[is_true]
        if len(tried):
            found.append((kind, tried, rescaled(kind, shapes[is_true], scale[tried], shift[tried])))
    return found


def _normal_lines(sheet: Sheet, members: Indices, scale: Floats, shift: Floats) -> tuple[Floats, Floats, Floats]:
    """For one triangle of each facet: its circumcentre, one corner and its normal.

    Where two corners share a ring, the normal through the circumcentre meets the axis, however coarse the mesh.
    """
    facets = sheet.facets
    triangles = facets.examples[sheet.ids[members]]
    corners = facets.surface.vertices[facets.surface.triangles[triangles]]
    corners = (corners - shift[:, None, None]) / scale[:, None, None, None]
    squares = np.square(corners[:, :, [1, 2, 0]] - corners[:, :, [2, 0, 1]]).sum(axis=3)
    weights = squares * (squares.sum(axis=2, keepdims=True) - 2 * squares)
    # A very blunt triangle's circumcentre is far away, and its centroid serves instead.
    is_blunt = weights.sum(axis=2) <= 0.2 * np.abs(weights).sum(axis=2)
    weights[is_blunt] = 1
    sites = np.einsum("bkc,bkci->bik", weights / weights.sum(axis=2, keepdims=True), corners)
    return sites, corners[:, :, 0].swapaxes(1, 2), np.ascontiguousarray(sheet.normals[members].swapaxes(1, 2))


def _start(
    kind: Kind, points: Floats, sites: Floats, corners: Floats, normals: Floats, tolerance: Floats
) -> tuple[Floats, Floats]:
    """The best of a few starts for each seed, and its rms distance."""
    count = len(points)
    if kind == "sphere":
        shapes = direct_start(kind, points)
    else:
        likeliest = axes_from_normals(kind, sites, normals)
        axes = [likeliest[:, 0]]
        if kind == "cylinder":
            # On a shallow arc, irregular triangles tilt as much along the axis as around it.
            axes.append(likeliest[:, 1])
        else:
            # On a small piece of a torus, the tube's own axis is nearly as good as the true one.
            axes.append(axes_from_normals("torus", sites, normals)[:, int(kind == "torus")])
            # A narrow band lies nearly in a plane square to its axis.
            axes.append(principal_axes(points)[:, 0])
        repeated = (np.tile(values, (len(axes), 1, 1)) for values in (points, sites, normals))
        shapes = start_about(kind, np.concatenate(axes), *repeated)
        if kind == "torus":
            shapes = np.concatenate([shapes, start_from_spine(points, corners, normals)])
    misses = np.sqrt(np.square(gaps(kind, shapes, np.tile(points, (len(shapes) // count, 1, 1)))).mean(axis=1))
    # Of several that fit, the likeliest: a few symmetric vertices also lie on a cylinder that runs across them.
    best = np.maximum(misses.reshape(-1, count), tolerance).argmin(axis=0) * count + np.arange(count)
    return shapes[best], misses[best]


def _is_no_accident(kind: Kind, shapes: Floats, points: Floats, tolerance: Floats) -> NDArray[np.bool_]:
    if kind == "sphere":
        # Any two rings about one axis lie on a sphere, and then on a second quadric too: their pair of planes.
        terms = quadric_terms(points)
        return np.asarray(np.linalg.eigvalsh(scatter(terms))[:, 1] > points.shape[2] * np.square(tolerance / 2) + 1e-12)
    local = frames(shapes[:, 3:6]) @ (points - shapes[:, :3, None])
    radial = lengths(local[:, :2])
    widest = radial.argmax(axis=1)[:, None]
    around = np.arctan2(local[:, 1], local[:, 0])
    # An apex has no angle of its own.
    around = np.where(radial > 10 * tolerance[:, None], around, np.take_along_axis(around, widest, axis=1))
    is_round = _has_enough_steps(around, tolerance / radial.mean(axis=1))
    if kind != "torus":
        return np.asarray(is_round & (np.abs(np.cos(shapes[:, 7])) > _FLATTEST_CONE))
    across = np.arctan2(local[:, 2], radial - shapes[:, 6:7])
    return is_round & _has_enough_steps(across, tolerance / np.abs(shapes[:, 7]))


def _has_enough_steps(angles: Floats, blur: Floats) -> NDArray[np.bool_]:
    """Any three points lie on a circle, and so do the four of a face between two equal chamfers.

    So it takes five different angles, or four that are evenly spaced.
    """
    angles = np.sort(angles, axis=1)
    steps = np.sort(np.diff(angles, axis=1, append=angles[:, :1] + 2 * np.pi), axis=1)[:, :-1]
    count = (steps > np.maximum(4 * blur, 0.01 * steps[:, -1])[:, None]).sum(axis=1)
    is_even = (steps[:, -1] < 1.05 * steps[:, -3]) & (steps[:, -1] < CREASE)
    return np.asarray((count > 3) | ((count == 3) & is_even))

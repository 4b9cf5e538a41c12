"""Closed-form first guesses for batches of normalised points. All are exact on exact data."""

import numpy as np

from models3d.geometry.areas import lengths
from models3d.geometry.fitting.shapes import frames
from models3d.geometry.placements import Floats
from models3d.geometry.primitives import Kind

QUADRIC_FORM = [[0, 3, 4], [3, 1, 5], [4, 5, 2]]


def scatter(rows: Floats) -> Floats:
    return np.asarray(rows @ rows.swapaxes(1, 2))


def principal_axes(points: Floats) -> Floats:
    """(b, 3, 3): rows from the direction of least spread to that of most."""
    return np.asarray(np.linalg.eigh(scatter(points - points.mean(axis=2, keepdims=True)))[1].swapaxes(1, 2))


def regress(rows: Floats, values: Floats) -> Floats:
    """(b, k, j) least-squares weights of (b, k, n) rows for (b, j, n) values; zero for rows that add nothing."""
    products = scatter(rows)
    ridge = 1e-13 * np.trace(products, axis1=1, axis2=2) + 1e-100
    return np.asarray(
        np.linalg.solve(products + ridge[:, None, None] * np.eye(rows.shape[1]), rows @ values.swapaxes(1, 2))
    )


def _round(points: Floats) -> tuple[Floats, Floats]:
    """The centres and radii of circles or spheres, by the number of rows."""
    middle = points.mean(axis=2, keepdims=True)
    centred = points - middle
    centres = regress(centred, (centred * centred).sum(axis=1, keepdims=True)) / 2
    return (centres + middle)[:, :, 0], lengths(centred - centres).mean(axis=1)


def direct_start(kind: Kind, points: Floats) -> Floats:
    """For the kinds that need no axis to be given: plane, line, circle and sphere."""
    shapes = np.zeros((len(points), 8))
    if kind == "sphere":
        shapes[:, :3], shapes[:, 6] = _round(points)
        shapes[:, 5] = 1
        return shapes
    axes = principal_axes(points)[:, 2 if kind == "line" else 0]
    if kind == "circle":
        return start_about("cylinder", axes, points, points, points)
    shapes[:, :3], shapes[:, 3:6] = points.mean(axis=2), axes
    return shapes


def axes_from_normals(kind: Kind, sites: Floats, normals: Floats) -> Floats:
    """(b, 3, 3): candidate axes as rows, the likeliest first.

    A cylinder's normals are square to its axis, a cone's keep one angle to it, and a torus's normal lines all meet it.
    """
    if kind == "cone":
        return principal_axes(normals)
    if kind == "torus":
        moments = np.cross(sites, normals, axis=1)
        normals = moments - regress(normals, moments).swapaxes(1, 2) @ normals
    return np.asarray(np.linalg.eigh(scatter(normals))[1].swapaxes(1, 2))


def start_from_spine(points: Floats, sites: Floats, normals: Floats) -> Floats:
    """Tori, for a tube so thin that its normal lines say little about the axis.

    Going back along the normals by the tube's radius reaches one circle, and that radius enters linearly.
    """
    rows = np.concatenate([(sites * normals).sum(axis=1, keepdims=True), sites, normals], axis=1)
    rows -= rows.mean(axis=2, keepdims=True)
    radii = regress(rows, (sites * sites).sum(axis=1, keepdims=True))[:, :1] / 2
    return _with_tube(direct_start("circle", sites - radii * normals), points)


def cyclide_terms(points: Floats) -> Floats:
    """(b, 14, n). Every plane, cylinder, cone, sphere and torus is where one sum of these is zero."""
    square = (points * points).sum(axis=1, keepdims=True)
    return np.concatenate([square * square, square * points, quadric_terms(points)], axis=1)


def quadric_terms(points: Floats) -> Floats:
    """(b, 10, n), the six of second degree first, as QUADRIC_FORM arranges them."""
    x, y, z = points.swapaxes(0, 1)
    return np.stack([x * x, y * y, z * z, 2 * x * y, 2 * x * z, 2 * y * z, x, y, z, np.ones_like(x)], axis=1)


def start_from_cyclide(points: Floats) -> Floats:
    """Tori from points alone. It takes little noise to mislead it."""
    terms = cyclide_terms(points)
    weights = np.linalg.svd(terms, full_matrices=terms.shape[2] < 14)[0][:, :, -1]
    weights = weights / np.where(np.abs(weights[:, :1]) < 1e-12, 1e-12, weights[:, :1])
    shapes = np.zeros((len(points), 8))
    shapes[:, :3] = centres = -weights[:, 1:4] / 4
    forms = weights[:, 4:][:, QUADRIC_FORM] - 4 * centres[:, :, None] * centres[:, None]
    shapes[:, 3:6] = np.linalg.eigh(forms)[1][:, :, -1]
    return _with_tube(shapes, points)


def _with_tube(shapes: Floats, points: Floats) -> Floats:
    local = frames(shapes[:, 3:6]) @ (points - shapes[:, :3, None])
    tube, shapes[:, 7] = _round(np.stack([lengths(local[:, :2]), local[:, 2]], axis=1))
    shapes[:, 6] = tube[:, 0]
    shapes[:, :3] += shapes[:, 3:6] * tube[:, 1:]
    return shapes


def start_about(kind: Kind, axes: Floats, points: Floats, sites: Floats, normals: Floats) -> Floats:
    """The cylinders, cones or tori with these (b, 3) axes. Only a torus needs the normals at their sites."""
    frame = frames(axes)
    local = frame @ points
    across, height = local[:, :2], local[:, 2:]
    shapes, centre = np.zeros((len(axes), 8)), np.zeros((len(axes), 3))
    centre[:, 2] = height.mean(axis=(1, 2))
    height = height - centre[:, 2:, None]
    if kind == "cylinder":
        centre[:, :2], shapes[:, 6] = _round(across)
    elif kind == "cone":
        rows = np.concatenate([across, height, height * height, np.ones_like(height)], axis=1)
        centre[:, :2] = regress(rows, (across * across).sum(axis=1, keepdims=True))[:, :2, 0] / 2
        radial = lengths(across - centre[:, :2, None])
        shapes[:, 6] = radial.mean(axis=1)
        spread = scatter(np.concatenate([height, (radial - shapes[:, 6:7])[:, None]], axis=1))
        shapes[:, 7] = np.arctan2(2 * spread[:, 0, 1], spread[:, 0, 0] - spread[:, 1, 1]) / 2
    else:
        sideways = (frame @ normals)[:, [1, 0]] * np.array([[1.0], [-1.0]])
        centre[:, :2] = regress(sideways, ((frame @ sites)[:, :2] * sideways).sum(axis=1, keepdims=True))[:, :, 0]
        radial = lengths(across - centre[:, :2, None])
        tube, shapes[:, 7] = _round(np.concatenate([radial[:, None], height], axis=1))
        shapes[:, 6] = tube[:, 0]
        centre[:, 2] += tube[:, 1]
    shapes[:, :3], shapes[:, 3:6] = (centre[:, None] @ frame)[:, 0], axes
    return shapes

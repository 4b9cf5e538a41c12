"""A fit that spreads over a mesh from one triangle, as far as the surface keeps its shape."""

import numpy as np
from numpy.typing import NDArray

from meshcue.contract.errors import MeshCueError

# As a module, because segmentation is itself built on this package's solver.
from models3d.geometry import segmentation
from models3d.geometry.areas import chunks
from models3d.geometry.box_tree import dots
from models3d.geometry.connectivity import Connectivity, connectivity, distinct, flood
from models3d.geometry.fitting.evaluation import as_batch, distances, normals_at
from models3d.geometry.fitting.points import OUTLIER, Fit, deviation, fit, undetermined
from models3d.geometry.fitting.refining import refine
from models3d.geometry.fitting.shapes import as_primitive, as_shape, normalised, rescaled
from models3d.geometry.fitting.starts import principal_axes, regress
from models3d.geometry.primitives import KINDS, Circle, Kind, Line, Primitive, Surface
from models3d.geometry.scene import Mesh
from models3d.geometry.topology import Indices

_FIRST = 120
"""Triangles from which the noise is estimated."""
_SAMPLE = 600
_ROUNDS = 16
# The share of its triangles that a patch loses to noise alone.
_NO_BORDER = 0.002
_BLOCK_BITS = 12
_WIDEST_TURN = np.cos(np.radians(60))


def grow(kind: Kind, mesh: Mesh, seed_triangle: int) -> tuple[Fit, Indices]:
    """The fit in the mesh's frame, and its triangles. `inliers` follows their welded vertices in ascending order."""
    if kind in ("line", "circle"):
        raise undetermined(kind, "it does not grow over a surface", "Give points along an edge.")
    surface = connectivity(mesh)
    near = flood(surface.neighbours, np.array([seed_triangle], dtype=np.int32), _FIRST)
    patch = None
    if segmentation.may_be_exact(mesh, seed_triangle):
        patches = segmentation.segment_around(mesh, seed_triangle)
        patch = patches.patches[patches.of_triangle[seed_triangle]]
    if patch is None or patch.surface is None:
        triangles = np.sort(_spread(kind, surface, near))
        return _fit_triangles(kind, surface, triangles, robust=True), triangles
    found = KINDS[type(patch.surface)]
    if found != kind:
        raise undetermined(kind, f"the surface here is a {found}", f"Fit a {found}, or give a region.")
    away = distances(patch.surface, surface.vertices[distinct(surface.triangles[patch.triangles])])
    residual = float(np.sqrt(np.mean(away * away)))
    return Fit(patch.surface, residual, float(np.ptp(away)), np.ones(len(away), dtype=bool)), patch.triangles


def _fit_triangles(kind: Kind, surface: Connectivity, triangles: Indices, robust: bool) -> Fit:
    owner = np.full(len(surface.vertices), -1, dtype=np.int32)
    owner.put(surface.triangles.take(triangles, axis=0), triangles.repeat(3))
    vertices = np.flatnonzero(owner >= 0)
    points, normals = surface.vertices.take(vertices, axis=0), surface.normals.take(owner[vertices], axis=0)
    return fit(kind, points, normals, robust=robust)


def _noise(surface: Connectivity, near: Indices) -> float:
    """The scatter about a quadratic height field, which any smooth surface is over a small area."""
    points, scale, _ = normalised(as_batch(surface.vertices[distinct(surface.triangles[near])]))
    height, x, y = (principal_axes(points) @ points)[0]
    terms = np.array([np.ones_like(x), x, y, x * x, x * y, y * y])
    kept = np.ones(len(x), dtype=bool)
    for _ in range(3):
        away = height - regress(terms[None, :, kept], height[None, None, kept])[0, :, 0] @ terms
        kept = np.abs(away) <= 3 * deviation(away) + 1e-9
    return max(1.1 * deviation(away), 1e-6) * float(scale[0])


def _spread(kind: Kind, surface: Connectivity, near: Indices) -> Indices:
    """Fits, lets in up to four times as many triangles that agree, and fits again."""
    noise = _noise(surface, near)
    triangles, primitive = near, None
    for _ in range(_ROUNDS):
        # While the area is small, its noise hides which way it curves, so the shape is sought afresh.
        is_small = len(triangles) < 20 * _FIRST
        some = triangles[:: max(1, len(triangles) // _SAMPLE)]
        points = surface.vertices[distinct(surface.triangles[some, 0])]
        if primitive is None or is_small or KINDS[type(primitive)] != kind:
            primitive = _first_shape(kind, surface, some)
        else:
            local, scale, shift = normalised(as_batch(points))
            start = rescaled(kind, as_shape(primitive)[None], 1 / scale, -shift / scale[:, None])
            primitive = as_primitive(kind, rescaled(kind, refine(kind, start, local, settled=1e-3)[0], scale, shift)[0])
        # Bounded by the noise, or a shape that fits ever worse would let in ever more.
        reach = OUTLIER * float(np.clip(deviation(distances(primitive, points)), noise, 1.5 * noise))
        before = len(triangles)
        triangles, is_all = _agreeing(surface, primitive, reach, triangles, 4 * before, seeds_face_it=not is_small)
        if not len(triangles):
            raise undetermined(kind, "the surface here has another shape")
        if is_all or len(triangles) <= 1.02 * before:
            break
    return triangles


def _first_shape(kind: Kind, surface: Connectivity, triangles: Indices) -> Primitive:
    try:
        return _fit_triangles(kind, surface, triangles, robust=True).primitive
    except MeshCueError:
        return _fit_triangles("plane", surface, triangles, robust=True).primitive


def _agreeing(
    surface: Connectivity, primitive: Primitive, reach: float, seeds: Indices, limit: int, *, seeds_face_it: bool
) -> tuple[Indices, bool]:
    """And whether they are all that there is, as on a ball, so that a better shape could let in no more."""
    assert not isinstance(primitive, Line | Circle)
    is_near = _Nearness(surface, primitive, reach)
    seeds = seeds[is_near(seeds)]
    found = flood(surface.neighbours, seeds, limit, is_near)
    first = len(seeds) if seeds_face_it else 0
    # A coarse face across a crease can have all its corners on the surface. Small triangles' normals are noise.
    large = first + np.flatnonzero(surface.areas.take(found[first:]) > 8 * reach * reach)
    kept = np.ones(len(found), dtype=bool)
    for chunk in chunks(len(large)):
        some = found.take(large[chunk])
        expected = normals_at(primitive, surface.vertices.take(surface.triangles.take(some, axis=0)[:, 0], axis=0))
        kept[large[chunk]] = np.abs(dots(expected, surface.normals.take(some, axis=0))) >= _WIDEST_TURN
    return found[kept], len(found) < limit and is_near.refused < _NO_BORDER * len(found)


class _Nearness:
    """Whether triangles have all their corners within reach of a shape.

    A flood asks in hundreds of small rings, so vertices are measured in blocks, each when it is first touched.
    """

    _UNKNOWN, _FAR, _NEAR = range(3)

    def __init__(self, surface: Connectivity, shape: Surface, reach: float) -> None:
        self._surface, self._shape, self._reach = surface, shape, reach
        self._states = np.zeros(len(surface.vertices), dtype=np.uint8)
        self.refused = 0

    def __call__(self, triangles: Indices) -> NDArray[np.bool_]:
        corners = self._surface.triangles.take(triangles, axis=0)
        states = self._states.take(corners)
        if np.count_nonzero(states) < states.size:
            for number in distinct(corners[states == self._UNKNOWN] >> _BLOCK_BITS).tolist():
                block = slice(number << _BLOCK_BITS, number + 1 << _BLOCK_BITS)
                away = np.abs(distances(self._shape, self._surface.vertices[block]))
                self._states[block] = np.where(away <= self._reach, self._NEAR, self._FAR)
            states = self._states.take(corners)
        is_near: NDArray[np.bool_] = states[:, 0] & states[:, 1] & states[:, 2] == self._NEAR
        self.refused += len(is_near) - int(np.count_nonzero(is_near))
        return is_near

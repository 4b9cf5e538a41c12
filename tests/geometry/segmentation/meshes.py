"""Meshes as exporters write them, of shapes whose dimensions are known."""

from collections import Counter

import numpy as np
from scipy.spatial.transform import Rotation

from models3d.geometry.primitives import KINDS
from models3d.geometry.scene import Mesh


def grid_triangles(rows, columns, closed):
    row, column = np.mgrid[: rows - 1, : columns - (not closed)].reshape(2, -1)
    a, b = row * columns + column, row * columns + (column + 1) % columns
    return np.stack([a, b, b + columns, a, b + columns, a + columns], axis=1).reshape(-1, 3).astype(np.int32)


def lathe(outline, sides):
    """(radius, height) points turned about Z, as OpenSCAD does it. Points on the axis leave collapsed triangles."""
    radius, height = np.array(outline, dtype=float).T[:, :, None]
    turn = np.arange(sides) * 2 * np.pi / sides
    vertices = np.stack(np.broadcast_arrays(radius * np.cos(turn), radius * np.sin(turn), height), axis=2)
    return Mesh(vertices.reshape(-1, 3), grid_triangles(len(outline), sides, closed=True))


def arc(center, radius, start, end, steps):
    angles = np.radians(np.linspace(start, end, steps + 1))
    return (center + radius * np.stack([np.cos(angles), np.sin(angles)], axis=1)).round(12).tolist()


def prism(outline, height=10):
    """Of a convex outline that runs counter-clockwise."""
    count = len(outline)
    vertices = np.array([(x, y, z) for z in (0, height) for x, y in outline], dtype=float)
    fan = np.array([(0, corner, corner + 1) for corner in range(1, count - 1)], dtype=np.int32)
    return Mesh(vertices, np.concatenate([grid_triangles(2, count, closed=True), fan[:, ::-1], fan + count]))


def height_field(function, half_width, count):
    y, x = np.meshgrid(*[np.linspace(-half_width, half_width, count)] * 2, indexing="ij")
    return Mesh(np.stack([x, y, function(x, y)], axis=2).reshape(-1, 3), grid_triangles(count, count, closed=False))


def as_stl(mesh, seed=0, digits=None):
    """Turned, moved, rounded and unwelded."""
    random = np.random.default_rng(seed)
    vertices = Rotation.random(random_state=seed).apply(np.array(mesh.vertices)) + random.uniform(-50, 50, 3)
    if digits:
        vertices = np.char.mod(f"%.{digits}g", vertices).astype(float)
    corners = vertices.astype(np.float32)[mesh.triangles].reshape(-1, 3)
    return Mesh(corners, np.arange(len(corners), dtype=np.int32).reshape(-1, 3))


def census(patches):
    return dict(Counter(KINDS.get(type(patch.surface), "freeform") for patch in patches.patches))


def surfaces(patches, kind):
    return [patch.surface for patch in patches.patches if isinstance(patch.surface, kind)]

"""What a placement does to points, normals and boxes. Functions that take `(..., 3, 3)` work on many at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.scene import Matrix, Part, Points

Floats = NDArray[np.float64]

# Files round their rotations to float32 or to about seven digits, and these still count as rotations.
_ROUNDING = 1e-6


def stack_placements(parts: Sequence[Part]) -> Floats:
    """(k, 4, 4)."""
    return np.array([part.placement for part in parts], dtype=np.float64).reshape(-1, 4, 4)


def place_points(placement: Matrix, points: Points) -> Floats:
    return np.asarray(points, dtype=np.float64) @ placement[:3, :3].T + placement[:3, 3]


def normal_matrix(linear: Floats) -> Floats:
    """Takes an outward normal as long as its triangle's area to that of the placed triangle, mirrored or not.

    It is the cofactor matrix, which exists for a flattening placement too, unlike the inverse transpose.
    """
    cofactors = np.cross(linear[..., [1, 2, 0], :], linear[..., [2, 0, 1], :])
    determinant = (cofactors[..., 0, :] * linear[..., 0, :]).sum(axis=-1)
    return np.where(determinant[..., None, None] < 0, -cofactors, cofactors)


def keeps_shape(linear: Floats) -> NDArray[np.bool_]:
    """Whether it only rotates, mirrors and scales alike in all directions."""
    metric = np.swapaxes(linear, -1, -2) @ linear
    square = squared_scale(linear)
    error = np.abs(metric - square[..., None, None] * np.eye(3)).max(axis=(-1, -2))
    return np.asarray(error < _ROUNDING * square)


def squared_scale(linear: Floats) -> Floats:
    return np.asarray((linear * linear).sum(axis=(-1, -2)) / 3)


def place_boxes(placements: Floats, boxes: Floats) -> Floats:
    """(k, 2, 3) boxes around placed boxes. They are tight only where a placement takes axes to axes."""
    terms = placements[:, None, :3, :3] * boxes[:, :, None, :]
    corners = np.stack([terms.min(axis=1).sum(axis=-1), terms.max(axis=1).sum(axis=-1)], axis=1)
    return np.asarray(corners + placements[:, None, :3, 3])

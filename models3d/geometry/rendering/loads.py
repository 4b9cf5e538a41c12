"""Placed pieces, gathered into loads of about equal size, so that no cost is paid once a part."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meshcue.contract.drawing.shots import Color
from models3d.geometry.areas import chunks
from models3d.geometry.placements import Floats, normal_matrix, squared_scale
from models3d.geometry.ragged import Rows, portions, spread
from models3d.geometry.rendering.drawable import PIECE, Drawable, Pool
from models3d.geometry.rendering.lens import Lens

# From this many points a piece, a matrix product for each is faster than a matrix for each point.
_LARGE_PIECE = 200


@dataclass(frozen=True, eq=False)
class Placed:
    """Some parts of one drawable, standing in the world."""

    drawable: Drawable
    parts: Rows
    ids: Rows
    placements: Floats
    color: Color | None = None
    is_cap: bool = False

    @cached_property
    def mirrored(self) -> NDArray[np.bool_]:
        return np.asarray(np.linalg.det(self.placements[:, :3, :3]) < 0)

    @cached_property
    def normal_matrices(self) -> Floats:
        """Scaled to fit float32."""
        matrices = normal_matrix(self.placements[:, :3, :3])
        return np.asarray(matrices / np.maximum(np.abs(matrices).max(axis=(1, 2), keepdims=True), 1e-300))

    @cached_property
    def sizes(self) -> Floats:
        """The diagonal of each part's box, in the world."""
        boxes, own = self.drawable.boxes[self.parts], self.drawable.placements[self.parts]
        scales = squared_scale(self.placements[:, :3, :3]) / np.maximum(squared_scale(own[:, :3, :3]), 1e-300)
        return np.asarray(np.linalg.norm(boxes[:, 1] - boxes[:, 0], axis=1) * np.sqrt(scales))


@dataclass(frozen=True, eq=False)
class Load:
    """At most `PIECE` triangles or edges."""

    placed: Placed
    pool: Pool
    members: Rows
    """For each placed piece, its part's position in `placed`."""
    pieces: Rows

    @property
    def placements(self) -> Floats:
        return self.placed.placements[self.members]

    def point_values(self, values: NDArray[Any]) -> NDArray[Any]:
        """The load's columns of an array with one for each point of the pool."""
        return self._columns(values, self.pool.point_starts)

    def item_values(self, values: NDArray[Any]) -> NDArray[Any]:
        return self._columns(values, self.pool.item_starts)

    def item_owners(self) -> Rows:
        """Each item's position in `pieces`."""
        return np.repeat(np.arange(len(self.pieces)), self._counts(self.pool.item_starts))

    def corners(self) -> Rows:
        """(3 or 2, m), as columns of `points`."""
        corners = self.item_values(self.pool.corners).astype(np.intp)
        if len(self.pieces) > 1:
            counts = self._counts(self.pool.point_starts)
            corners += np.repeat(np.cumsum(counts) - counts, self._counts(self.pool.item_starts))
        return corners

    def points(self, matrices: Floats) -> Floats:
        """(r, n) under an (r, 4) matrix for each placed piece."""
        moved = self.turned(matrices[:, :, :3], self.point_values(self.pool.points).astype(np.float64, copy=False))
        moved += matrices[0, :, 3:] if len(self.pieces) == 1 else self._by_point(matrices[:, :, 3].T)
        return moved

    def in_view(self, lens: Lens) -> Floats | None:
        """(4, n) clip coordinates of its points; None if every piece's box is out of view."""
        matrices, boxes = lens.clip_matrices(self.placements), self.pool.boxes[self.pieces]
        beyond = lens.borders @ matrices
        nearest = np.minimum(beyond[..., :3] * boxes[:, :1], beyond[..., :3] * boxes[:, 1:]).sum(axis=2)
        return None if (nearest + beyond[..., 3] > 0).any(axis=1).all() else self.points(matrices)

    def turned(self, matrices: NDArray[Any], vectors: NDArray[Any]) -> NDArray[Any]:
        """(r, n) from a (3, n) vector for each point and an (r, 3) matrix for each placed piece."""
        if len(self.pieces) == 1 or vectors.shape[1] >= _LARGE_PIECE * len(self.pieces):
            turned = np.empty((matrices.shape[1], vectors.shape[1]), vectors.dtype)
            ends = pairwise([0, *self._counts(self.pool.point_starts).cumsum().tolist()])
            for matrix, (start, end) in zip(matrices, ends, strict=True):
                # A larger product would wake BLAS's threads, which then spin for longer than a picture takes.
                for chunk in chunks(end - start):
                    np.matmul(matrix, vectors[:, start:end][:, chunk], out=turned[:, start:end][:, chunk])
            return turned
        return np.asarray(sum(self._by_point(matrices[:, :, axis].T) * vectors[axis] for axis in range(3)))

    def _by_point(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.repeat(values, self._counts(self.pool.point_starts), axis=-1)

    def _counts(self, starts: Rows) -> Rows:
        return starts[self.pieces + 1] - starts[self.pieces]

    def _columns(self, values: NDArray[Any], starts: Rows) -> NDArray[Any]:
        first, last = self.pieces[0], self.pieces[-1]
        if len(self.pieces) == 1 or (np.diff(self.pieces) == 1).all():
            return values[..., starts[first] : starts[last + 1]]
        return values.take(spread(starts[self.pieces], self._counts(starts))[1], axis=-1)


def triangle_loads(placings: Sequence[Placed]) -> list[Load]:
    return [load for placed in placings for load in _loads(placed, placed.drawable.triangles)]


def edge_loads(placings: Sequence[Placed]) -> list[Load]:
    return [load for placed in placings for load in _loads(placed, placed.drawable.edges)]


def _loads(placed: Placed, pool: Pool) -> Iterator[Load]:
    meshes = placed.drawable.part_meshes[placed.parts]
    members, pieces = spread(pool.piece_starts[meshes], np.diff(pool.piece_starts)[meshes])
    for portion in portions(np.diff(pool.item_starts)[pieces], PIECE):
        yield Load(placed, pool, members[portion], pieces[portion])

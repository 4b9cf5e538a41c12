"""From the triangles that won their pixels to where each pixel's ray meets its triangle."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.areas import chunks
from models3d.geometry.placements import Floats
from models3d.geometry.ragged import Rows
from models3d.geometry.rendering.drawable import PIECE, PIECE_BITS
from models3d.geometry.rendering.lens import Lens
from models3d.geometry.rendering.loads import Load
from models3d.geometry.rendering.raster import Raster

Singles = NDArray[np.float32]


class _Seen:
    """A load through a lens."""

    def __init__(self, load: Load, lens: Lens) -> None:
        self._load, self._lens, drawable = load, lens, load.placed.drawable
        self.owners, self.faces = load.item_owners(), load.item_values(drawable.faces)
        self.flat = load.item_values(drawable.flat)
        self.mirrored = load.placed.mirrored[load.members]

    @cached_property
    def clip(self) -> Floats:
        return self._load.points(self._lens.clip_matrices(self._load.placements))

    @cached_property
    def corners(self) -> Rows:
        return self._load.corners()

    @cached_property
    def normals(self) -> Singles | None:
        load, normals = self._load, self._load.placed.drawable.normals
        if normals is None:
            return None
        turns = self._lens.axes @ load.placed.normal_matrices[load.members]
        return load.turned(turns.astype(np.float32), load.point_values(normals))


@dataclass(eq=False)
class Samples:
    """Some pixels that show one load."""

    load: Load
    lens: Lens
    _seen: _Seen
    pixels: Rows
    _items: Rows

    @cached_property
    def y(self) -> Rows:
        return self.pixels // self.lens.width

    @cached_property
    def x(self) -> Rows:
        return self.pixels - self.y * self.lens.width

    @cached_property
    def owners(self) -> Rows:
        """Positions in the load's `pieces`."""
        return self._seen.owners.take(self._items)

    @cached_property
    def _corners(self) -> Rows:
        return self._seen.corners.take(self._items, axis=1)

    @cached_property
    def _w(self) -> Floats:
        return np.asarray(self._seen.clip[3].take(self._corners))

    @cached_property
    def _areas(self) -> Floats:
        # Without a division by W, these hold for a triangle that reaches behind the eye too.
        u, v = (self._seen.clip[axis].take(self._corners) for axis in (0, 1))
        u -= self._w * self.x.astype(np.float64)
        v -= self._w * self.y.astype(np.float64)
        areas = np.empty_like(u)
        for area, one, other in zip(areas, (1, 2, 0), (2, 0, 1), strict=True):
            np.multiply(u[one], v[other], out=area)
            area -= u[other] * v[one]
        return np.asarray(areas)

    @cached_property
    def _total(self) -> Floats:
        return np.asarray(self._areas[0] + self._areas[1] + self._areas[2])

    @cached_property
    def _runs(self) -> "tuple[Samples, Rows] | None":
        """The first of each run of pixels on a flat triangle, and the runs' lengths; None where that saves little."""
        begins = ~self._seen.flat.take(self._items)
        begins[1:] |= self._items[1:] != self._items[:-1]
        begins[:1] = True
        if np.count_nonzero(begins) >= 0.8 * len(begins):
            return None
        firsts = np.flatnonzero(begins)
        return self.only(firsts), np.diff(firsts, append=len(begins))

    def by_facing(self, values_of: Callable[["Samples"], NDArray[Any]]) -> NDArray[Any]:
        """(..., n) values that depend only on how the surface faces, worked out once a run."""
        return values_of(self._runs[0]).repeat(self._runs[1], axis=-1) if self._runs else values_of(self)

    def only(self, rows: Rows) -> "Samples":
        if len(rows) == len(self.pixels):
            return self
        return Samples(self.load, self.lens, self._seen, self.pixels[rows], self._items[rows])

    @property
    def parts(self) -> Rows:
        return self.load.placed.ids[self.load.members].take(self.owners)

    @property
    def faces(self) -> NDArray[np.int32]:
        return self._seen.faces.take(self._items)

    @cached_property
    def backs(self) -> NDArray[np.bool_]:
        """Whether a triangle is seen from inside."""
        return np.asarray((self._total > 0) != self._seen.mirrored.take(self.owners))

    @property
    def weights(self) -> Floats:
        """(3, n) barycentric."""
        return np.asarray((self._areas / (self._total + 1e-300)).clip(0, 1))

    @cached_property
    def _single_weights(self) -> Singles:
        return self.weights.astype(np.float32)

    def interpolated(self, values: NDArray[Any]) -> Singles:
        """(k, n) from a column for each of the load's points."""
        return np.asarray(np.einsum("kcn,cn->kn", values.take(self._corners, axis=1), self._single_weights))

    def footprints(self, uvs: Singles) -> Floats:
        """How much of the UV square each pixel covers."""
        u, v = uvs.take(self._corners, axis=1)
        area = (u[1] - u[0]) * (v[2] - v[0]) - (u[2] - u[0]) * (v[1] - v[0])
        w = (self._w * self._single_weights).sum(axis=0)
        return np.asarray(np.abs(area) * w * w / np.maximum(np.abs(self._total), 1e-100))

    def normals(self) -> Singles:
        """(3, n) unit vectors along the camera's axes, on the side that is seen."""
        smooth = self._seen.normals
        normals = np.zeros((3, len(self.pixels)), np.float32) if smooth is None else self.interpolated(smooth)
        lengths = np.sqrt(np.einsum("kn,kn->n", normals, normals))
        if len(flat := np.flatnonzero(~(lengths > 1e-6))):
            normals[:, flat], lengths[flat] = self._flat_normals(flat), 1
        normals /= np.copysign(lengths, np.float32(0.5) - self.backs)
        # Some files' normals oppose their winding. A smooth normal looks away only slightly, and only at the outline.
        away = np.flatnonzero(normals[2] > 0.3)
        if self.lens.far is None:
            (x, y), scale = self.lens.centre, self.lens.scale
            sideways = normals[0, away] * (self.x[away] - x) + normals[1, away] * (self.y[away] - y)
            away = away[normals[2, away] + sideways / scale > 0.2]
        normals[:, away] *= -1
        return normals

    def _flat_normals(self, rows: Rows) -> Floats:
        first, second, third = self._seen.clip.take(self._corners[:, rows], axis=1).transpose(1, 0, 2)
        back = self.lens.unprojection[:3]
        normals = np.cross(back @ (second - first), back @ (third - first), axis=0)
        outward = np.where(self._seen.mirrored[self.owners[rows]], -1, 1)
        return np.asarray(normals * (outward / np.maximum(np.linalg.norm(normals, axis=0), 1e-300)))


def samples_of(raster: Raster, loads: Sequence[Load], lens: Lens, pixels: Rows | None = None) -> Iterator[Samples]:
    """Of all pixels that show something, or of some of those."""
    by_load = [pixels := np.flatnonzero(raster.keys != 0) if pixels is None else pixels]
    if len(loads) > 1:
        # Small integers are sorted in linear time.
        indices = ((raster.keys.take(pixels) & raster.number_mask) >> PIECE_BITS).astype(np.min_scalar_type(len(loads)))
        order = indices.argsort(kind="stable")
        starts = indices.take(order).searchsorted(np.arange(1, len(loads), dtype=indices.dtype))
        by_load = np.split(pixels.take(order), starts)
    for load, own in zip(loads, by_load, strict=False):
        if len(own):
            seen = _Seen(load, lens)
            for chunk in chunks(len(own), PIECE):
                yield Samples(load, lens, seen, own[chunk], raster.keys.take(own[chunk]) & (PIECE - 1))
